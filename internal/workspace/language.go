package workspace

import (
	"context"
	"path"
	"reflect"
	"slices"
	"sync"

	"gzl/grammars"
	"gzl/internal/analysis/grammar"
	"gzl/internal/names"
	"gzl/internal/registry"
	"gzl/internal/runtime/engine"
	"gzl/internal/table/editing"
	"gzl/parser"
)

// A Language is one version of a grammar that can parse. It never changes.
type Language struct {
	Parser *parser.Grammar
	Source *grammar.Grammar // nil if it is bundled or came compiled

	namesOnce   sync.Once
	names       *names.Language
	editingOnce sync.Once
	editing     *editing.Rules
}

// Names returns the language's rules for names, or nil if it has none.
func (l *Language) Names() *names.Language {
	l.namesOnce.Do(func() { l.names = names.Of(l.Parser) })
	return l.names
}

func (l *Language) parser() *parser.Grammar {
	if l == nil {
		return nil
	}
	return l.Parser
}

// Editing returns the rules for editing a language, from the version that colours it. It waits for a grammar's
// first compilation, and gives nil if there is no such version.
func (w *Workspace) Editing(ctx context.Context, entry registry.Entry) *editing.Rules {
	var lang *Language
	_ = w.await(ctx, func() bool { // if it is cancelled, nobody reads the answer
		lang = w.languageOf(entry)
		g := w.grammars[entry.Path]
		return lang != nil || g == nil || g.installed
	})
	if lang == nil {
		return nil
	}
	lang.editingOnce.Do(func() { lang.editing = editing.Of((*engine.Grammar)(lang.Parser).Table()) })
	return lang.editing
}

// assignLanguages sorts out the languages after a grammar came, went or changed.
func (w *Workspace) assignLanguages() {
	previous := w.languages
	w.languages = w.registered()
	w.refreshGuests()
	if !reflect.DeepEqual(previous, w.languages) {
		w.opts.Listener.LanguagesChanged()
		for name, g := range w.grammars {
			if g.shown != nil && len(previous.Conflicts(g.Entry))+len(w.languages.Conflicts(g.Entry)) > 0 {
				w.opts.Listener.VerdictChanged(name, w.buffers[name] != nil)
			}
		}
	}
	for _, doc := range w.documents {
		if doc.Kind() == SampleFile && w.assignLanguage(doc) && doc.served {
			w.opts.Listener.ColoursChanged()
			w.opts.Listener.ErrorsChanged(doc.Identity)
		}
	}
}

// registered lists the languages. The open tab of a grammar whose file is gone yields to
// any other grammar with its name or one of its globs, since the file was most likely renamed.
func (w *Workspace) registered() registry.Set {
	entries := slices.Clone(registry.BundledSet())
	var deleted []registry.Entry
	for _, g := range w.grammars {
		if g.deleted {
			deleted = append(deleted, g.Entry)
		} else if !g.hidden {
			entries = append(entries, g.Entry)
		}
	}
	present := registry.NewSet(entries...)
	for _, entry := range deleted {
		namesake, named := present.Named(entry.Name)
		if (!named || namesake.Origin != entry.Origin) && len(present.Conflicts(entry)) == 0 {
			entries = append(entries, entry)
		}
	}
	return registry.NewSet(entries...)
}

// assignLanguage finds a document's language, and reports whether it changed.
func (w *Workspace) assignLanguage(doc *openDocument) bool {
	switch doc.Kind() {
	case GrammarFile:
		doc.Entry, _ = registry.BundledSet().Named(GrammarLanguage)
	case SampleFile:
		doc.Entry, _ = claiming(w.languages, doc.Identity, doc.start)
	}
	lang := w.languageOf(doc.Entry)
	if doc.Kind() == SampleFile {
		lang = w.guests.host(lang)
	}
	if lang == doc.Language && doc.parsing != nil {
		return false
	}
	doc.setLanguage(w.ctx, lang)
	return true
}

func claiming(languages registry.Set, id Identity, start func() []byte) (registry.Entry, bool) {
	entry, found := languages.Claiming(registry.File{Paths: []string{id.Path, id.Real}, Start: start})
	if !found && id.Storage != OnDisk {
		return languages.Named(id.LanguageID)
	}
	return entry, found
}

// Claiming returns the language that a document would have if it were opened.
func (s *Snapshot) Claiming(id Identity, firstLine string) (registry.Entry, bool) {
	if id.Kind() != SampleFile {
		return registry.BundledSet().Named(GrammarLanguage)
	}
	return claiming(s.languagesNear(id), id, func() []byte { return []byte(firstLine) })
}

// languagesNear adds the grammars beside and above a file that no scan has found: those that
// lie outside the workspace, or in a folder that scans pass over.
func (s *Snapshot) languagesNear(id Identity) registry.Set {
	if id.Storage != OnDisk {
		return s.Languages
	}
	return s.languagesAbove(path.Dir(id.Real))
}

func (s *Snapshot) languagesAbove(folder string) registry.Set {
	return s.Languages.With(folder, func(real string) bool { return s.grammars[real] != nil })
}

func (w *Workspace) languageOf(entry registry.Entry) *Language {
	if g := w.grammars[entry.Path]; g != nil {
		g.Build.hurry()
		return g.language
	}
	if entry.Origin != registry.Bundled {
		return nil
	}
	return w.bundledLanguage(entry.Name)
}

func (w *Workspace) bundledLanguage(name string) *Language {
	if w.bundled[name] == nil {
		g, err := grammars.Load(name)
		if err != nil {
			w.opts.Listener.Warn(err.Error())
			return nil
		}
		w.bundled[name] = &Language{Parser: g}
	}
	return w.bundled[name]
}

// settled reports whether a document's language is known, and ready if it ever will be.
func (w *Workspace) settled(doc *openDocument) bool {
	if doc.Kind() != SampleFile || doc.closed {
		return true
	}
	g := w.grammars[doc.Entry.Path]
	return !w.scanning() && !doc.searching && (g == nil || g.installed || g.language != nil)
}

// searchNearby keeps the grammar of a sample, if it is one that no scan finds.
func (w *Workspace) searchNearby(doc *openDocument) {
	doc.searching = true
	id, start := doc.Identity, doc.start()
	w.opts.Tasks.Spawn(func() {
		defer w.update(func() { doc.searching = false })
		s, err := w.Scanned(w.ctx)
		if err != nil {
			return
		}
		entry, _ := claiming(s.languagesNear(id), id, func() []byte { return start })
		if _, above := registry.Within(path.Dir(entry.Path), id.Real); !above || entry.Path == "" || id.Storage != OnDisk {
			return
		}
		if g := s.grammars[entry.Path]; g == nil || !g.scanned && !g.deleted && g.Entry.Origin == registry.Workspace {
			_, _ = w.keep(doc, entry) // if it was closed, nothing waits for the grammar
		}
	})
}

// keep follows a grammar for as long as a document is open, and returns its build.
func (w *Workspace) keep(doc *openDocument, entry registry.Entry) (b *Build, err error) {
	entry.Path = registry.Real(entry.Path)
	w.update(func() {
		if doc.closed {
			err = context.Canceled
			return
		}
		b = w.use(doc, entry).Build
	})
	return b, err
}
