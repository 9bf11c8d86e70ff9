package server

import (
	"maps"
	"path"
	"slices"

	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"

	"gzl/internal/registry"
	"gzl/parser"
)

// A unit is a grammar file that the session follows. The session's lock guards it.
type unit struct {
	entry   registry.Entry
	uri     uri.URI // as last announced; a closed untitled buffer has no other
	scanned bool    // the last scan found it
	hidden  bool    // it is a view of some other version of a file, and registers no language

	build    *build            // the latest
	compiled bool              // build has been installed
	reads    map[string]digest // of the last build that was installed
	shown    *build            // the one whose diagnostics are published
	language *language         // from the last build that gave a parser
}

func firstFolders(params *protocol.InitializeParams) []uri.URI {
	var list []uri.URI
	folders, _ := params.WorkspaceFolders.Get()
	for _, f := range folders {
		list = append(list, f.URI)
	}
	//nolint:staticcheck // Clients without workspace folders send only these.
	rootURI, rootPath := params.RootURI, params.RootPath
	if len(list) == 0 && rootURI != nil {
		list = append(list, *rootURI)
	}
	if root, _ := rootPath.Get(); len(list) == 0 && root != "" {
		list = append(list, uri.File(root))
	}
	return list
}

// addFolders adds workspace folders and starts a scan.
func (s *session) addFolders(added []uri.URI) {
	for _, u := range added {
		if u.IsFile() {
			s.folders = append(s.folders, folder{pathOf(u), registry.Real(pathOf(u))})
		}
	}
	s.scans.wanted++
	s.watcher.rescan()
}

func (s *session) didChangeWorkspaceFolders(params *protocol.DidChangeWorkspaceFoldersParams) error {
	for _, removed := range params.Event.Removed {
		s.folders = slices.DeleteFunc(s.folders, func(f folder) bool { return f.path == pathOf(removed.URI) })
	}
	var added []uri.URI
	for _, f := range params.Event.Added {
		added = append(added, f.URI)
	}
	s.addFolders(added)
	return nil
}

func (s *session) didChangeWatchedFiles(params *protocol.DidChangeWatchedFilesParams) error {
	for _, change := range params.Changes {
		s.watcher.look(registry.Real(pathOf(change.URI)))
	}
	return nil
}

func (s *session) scanning() bool { return s.scans.done < s.scans.wanted }

// setScanned takes in the grammars that a scan found.
func (s *session) setScanned(found map[string]registry.Entry) {
	for name, u := range s.units {
		_, u.scanned = found[name]
	}
	for _, entry := range found {
		u := s.ensureUnit(entry)
		u.scanned, u.entry.Origin = true, entry.Origin
	}
	s.dropUnwanted()
	s.retest()
}

// ensureUnit returns the unit of a grammar, and starts to follow it if it is new.
func (s *session) ensureUnit(entry registry.Entry) *unit {
	u := s.units[entry.Path]
	if u == nil {
		u = &unit{entry: entry}
		s.units[entry.Path] = u
		s.rebuild(u)
	}
	return u
}

// use keeps a grammar for the sake of a document.
func (s *session) use(doc *document, entry registry.Entry) *unit {
	changed := doc.uses != entry.Path
	doc.uses = entry.Path
	u := s.ensureUnit(entry)
	u.build.hurry()
	if changed {
		s.dropUnwanted()
	}
	return u
}

// searchNearby looks beside and above a file outside the workspace for its grammar.
func (s *session) searchNearby(doc *document) {
	inside := func(f folder) bool { _, ok := registry.Within(f.real, doc.real); return ok }
	if !doc.isFile() || slices.ContainsFunc(s.folders, inside) {
		return
	}
	doc.searching = true
	s.tasks.spawn(func() {
		defer s.update(func() { doc.searching = false })
		if entry, ok := registry.Nearby(path.Dir(doc.real)).Claiming(doc.path, doc.real); ok {
			entry.Path = registry.Real(entry.Path)
			s.update(func() {
				if doc.ctx.Err() == nil {
					s.use(doc, entry)
				}
			})
		}
	})
}

// inUse reports whether an open document depends on a unit.
func (s *session) inUse(u *unit) bool {
	for _, doc := range s.documents {
		_, read := u.reads[doc.real]
		if name := u.entry.Path; read || doc.real == name || doc.uses == name || doc.entry.Path == name {
			return true
		}
	}
	return false
}

// dropUnwanted forgets the grammars that nothing keeps, and then sorts out the languages.
func (s *session) dropUnwanted() {
	used := map[string]bool{}
	for _, doc := range s.documents {
		used[doc.uses] = true
	}
	for name, u := range s.units {
		if !u.scanned && !used[name] && s.buffers[name] == nil {
			u.build.cancel()
			delete(s.units, name)
			s.announceStatus(u)
			s.publishBuild(u.shown)
		}
	}
	s.reclaim()
}

// setBuffer makes a document's text the text of its grammar file.
func (s *session) setBuffer(doc *document) {
	doc.source = string(doc.text.Text())
	doc.digest = digestOf(doc.source)
	s.buffers[doc.real] = doc
	s.fileChanged(doc.real, doc.digest)
	u := s.ensureUnit(registry.Entry{Path: doc.real})
	u.hidden = !doc.isFile() && doc.scheme != "untitled"
	u.build.hurry()
}

func (s *session) openGrammars() registry.Files {
	files := make(registry.Files, len(s.buffers))
	for name, doc := range s.buffers {
		files[name] = doc.source
	}
	return files
}

// fileChanged rebuilds the grammars that read another text from a file.
func (s *session) fileChanged(real string, sum digest) {
	for name, u := range s.units {
		read, ok := u.reads[real]
		if !u.compiled {
			// Its imports are compared when it is installed; its own text need not wait.
			text, open := u.build.open[real]
			doc := s.buffers[real]
			if name == real && doc != nil && (!open || text != doc.source) {
				s.rebuild(u)
			}
		} else if ok && read != sum {
			s.rebuild(u)
		}
	}
}

// install puts a unit's freshly compiled build to use.
func (s *session) install(u *unit) {
	b := u.build
	u.compiled, u.reads = true, b.reads
	switch {
	case b.err != nil && b.reads[b.path] == 0:
		u.entry.Language = parser.Language{} // the file is gone
	case b.err != nil:
	case b.result.Parser != nil:
		u.language = newLanguage(b.result.Parser, b.result.Grammar)
		u.entry.Language = b.result.Parser.Language()
	case u.language == nil && b.result.Grammar != nil:
		// A broken grammar keeps its last good globs, if it has any.
		written := b.result.Grammar.Language
		u.entry.Language = parser.Language{Name: written.Name, Globs: written.Globs}
	}
	s.reclaim()
	s.retest()
	s.announceStatus(u)

	// Whatever it read may have changed while it compiled.
	s.watcher.look(slices.Collect(maps.Keys(b.reads))...)
	for name, sum := range b.reads {
		if doc := s.buffers[name]; doc != nil && doc.digest != sum {
			s.rebuild(u)
			return
		}
	}
}

// show publishes what is known about a unit's build.
func (s *session) show(u *unit) {
	if previous := u.shown; previous != u.build {
		s.publishBuild(previous)
	}
	u.shown = u.build
	s.publishBuild(u.shown)
	s.announceStatus(u)
	if s.inUse(u) {
		s.refresh(protocol.MethodWorkspaceInlayHintRefresh)
	}
}
