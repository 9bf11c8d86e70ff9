package workspace

import (
	"maps"
	"slices"

	"gzl/internal/registry"
	"gzl/parser"
)

// A Grammar is a grammar file that the workspace follows. A Snapshot holds copies.
type Grammar struct {
	Entry registry.Entry
	Build *Build // the latest

	scanned bool // the last scan found it
	deleted bool // a scan found it once, and now only an open document keeps it
	hidden  bool // it is a view of some other version of a file, and registers no language

	installed bool              // Build has compiled, and the fields below take it into account
	reads     map[string]digest // of the last build that was installed
	language  *Language         // from the last build that gave a parser
	shown     *Build            // the one whose diagnostics are published
}

// Stale reports whether the grammar does not compile, and an earlier version colours.
func (g *Grammar) Stale() bool {
	return g.installed && g.language != nil && (g.Build.err != nil || g.Build.result.Parser == nil)
}

// setScanned takes in the grammars that a scan found.
func (w *Workspace) setScanned(found map[string]registry.Entry) {
	for name, g := range w.grammars {
		_, present := found[name]
		g.deleted = !present && (g.scanned || g.deleted)
		g.scanned = present
	}
	for _, entry := range found {
		g := w.follow(entry)
		g.scanned, g.Entry.Origin = true, entry.Origin
	}
	w.dropUnwanted()
	w.retest()
}

// follow returns a grammar, and starts to build it if it is new.
func (w *Workspace) follow(entry registry.Entry) *Grammar {
	g := w.grammars[entry.Path]
	if g == nil {
		g = &Grammar{Entry: entry}
		w.grammars[entry.Path] = g
		w.rebuild(g)
	}
	return g
}

// use keeps a grammar for the sake of a document.
func (w *Workspace) use(doc *openDocument, entry registry.Entry) *Grammar {
	changed := doc.uses != entry.Path
	doc.uses = entry.Path
	g := w.follow(entry)
	g.Build.hurry()
	if changed {
		w.dropUnwanted()
	}
	return g
}

// inUse reports whether an open document depends on a grammar.
func (w *Workspace) inUse(g *Grammar) bool {
	name := g.Entry.Path
	for _, doc := range w.documents {
		_, read := g.reads[doc.Real]
		if read || doc.Real == name || doc.uses == name || doc.Entry.Path == name {
			return true
		}
	}
	return false
}

// dropUnwanted forgets the grammars that nothing keeps, and then sorts out the languages.
func (w *Workspace) dropUnwanted() {
	used := map[string]bool{}
	for _, doc := range w.documents {
		used[doc.uses] = true
	}
	for name, g := range w.grammars {
		if !g.scanned && !used[name] && w.buffers[name] == nil {
			g.Build.cancel()
			delete(w.grammars, name)
			w.opts.Listener.StatusChanged(name)
			w.announceVerdicts(g.shown)
		}
	}
	w.assignLanguages()
}

// setBuffer makes a document's text the text of its grammar file.
func (w *Workspace) setBuffer(doc *openDocument) {
	doc.source = string(doc.text.Text())
	doc.digest = digestOf(doc.source)
	w.buffers[doc.Real] = doc
	w.fileChanged(doc.Real, doc.digest)
	g := w.follow(registry.Entry{Path: doc.Real})
	g.hidden = doc.Storage == Elsewhere
	g.Build.hurry()
}

func (w *Workspace) openGrammars() registry.Files {
	files := make(registry.Files, len(w.buffers))
	for name, doc := range w.buffers {
		files[name] = doc.source
	}
	return files
}

// fileChanged rebuilds the grammars that read another text from a file.
func (w *Workspace) fileChanged(real string, sum digest) {
	for name, g := range w.grammars {
		read, known := g.reads[real]
		if g.installed {
			if known && read != sum {
				w.rebuild(g)
			}
			continue
		}
		// What a build reads from disk is compared once it is installed. An open text need not wait.
		text, open := g.Build.open[real]
		doc := w.buffers[real]
		if (name == real || known) && doc != nil && (!open || text != doc.source) {
			w.rebuild(g)
		}
	}
}

// install puts a grammar's freshly compiled build to use.
func (w *Workspace) install(g *Grammar) {
	b := g.Build
	g.installed, g.reads = true, b.reads
	switch {
	case b.err != nil && (b.reads[b.path] == 0 || g.language == nil):
		g.Entry.Language = parser.Language{} // the file is gone, or is damaged and must hide no other grammar
	case b.err != nil:
	case b.result.Parser != nil:
		g.language = &Language{Parser: b.result.Parser, Source: b.result.Grammar}
		g.Entry.Language = b.result.Parser.Language()
	case g.language == nil && b.result.Grammar != nil:
		// Only a grammar with no good version claims what its broken text says.
		g.Entry.Language = registry.Declared(b.result.Grammar.Files[0])
	}
	w.assignLanguages()
	w.retest()
	w.announceStatus(g)

	// Whatever it read may have changed while it compiled.
	w.watcher.look(slices.Collect(maps.Keys(b.reads))...)
	for name, sum := range b.reads {
		if doc := w.buffers[name]; doc != nil && doc.digest != sum {
			w.rebuild(g)
			return
		}
	}
}

// show publishes what is known about a grammar's build.
func (w *Workspace) show(g *Grammar) {
	if g.shown != g.Build {
		w.announceVerdicts(g.shown)
	}
	g.shown = g.Build
	w.announceVerdicts(g.shown)
	w.announceStatus(g)
	if w.inUse(g) {
		w.opts.Listener.HintsChanged()
	}
}

// announceStatus covers the files that a grammar imports too, since they share its status.
func (w *Workspace) announceStatus(g *Grammar) {
	w.opts.Listener.StatusChanged(g.Entry.Path)
	for name := range g.reads {
		if part := w.grammars[name]; part != nil && part != g && part.Entry.Name == "" {
			w.opts.Listener.StatusChanged(name)
		}
	}
}

// announceVerdicts covers each file that a build read.
func (w *Workspace) announceVerdicts(b *Build) {
	if b == nil {
		return
	}
	for name := range b.reads {
		w.opts.Listener.VerdictChanged(name, w.buffers[name] != nil)
	}
}
