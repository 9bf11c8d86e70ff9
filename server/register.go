package server

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"go.lsp.dev/protocol"
)

// register brings the client's registrations in line with the languages. New
// globs go first, so that a file that moves from one to another stays open.
func (s *session) register(list languageList) {
	wanted := map[string]bool{grammarGlob: true, testGlob: true}
	for _, language := range list.Languages {
		for _, glob := range language.Globs {
			// In VS Code a glob for every file would replace the tokens of every other extension.
			if language.Enabled && strings.Trim(glob, "*/.") != "" {
				wanted[glob] = true
			}
		}
	}
	had := s.announced.registered
	s.announced.registered = wanted
	if added := s.client.registrations(wanted, had); len(added) > 0 {
		s.call(protocol.MethodClientRegisterCapability, object{"registrations": added})
	}
	if removed := s.client.registrations(had, wanted); len(removed) > 0 {
		for _, registration := range removed {
			delete(registration, "registerOptions")
		}
		s.call(protocol.MethodClientUnregisterCapability, object{"unregisterations": removed}) // so LSP spells it
	}
}

// registrations returns those for the globs that are in one set and not in another.
func (c client) registrations(globs, except map[string]bool) []object {
	var list []object
	for _, glob := range slices.Sorted(maps.Keys(globs)) {
		if except[glob] {
			continue
		}
		k, selector := sampleFile, []object{{"pattern": glob}}
		switch glob {
		case grammarGlob:
			k, selector = grammarFile, append(selector, object{"language": grammarLanguage})
		case testGlob:
			k = testFile
		}
		add := func(method string, options object) {
			all := object{"documentSelector": selector}
			maps.Copy(all, options)
			list = append(list, object{"id": method + " " + glob, "method": method, "registerOptions": all})
		}
		add(protocol.MethodTextDocumentDidOpen, nil)
		add(protocol.MethodTextDocumentDidChange, object{"syncKind": protocol.TextDocumentSyncKindIncremental})
		add(protocol.MethodTextDocumentDidSave, nil)
		add(protocol.MethodTextDocumentDidClose, nil)
		for _, p := range providers {
			if c.offers(p, k) {
				add(cmp.Or(p.register, p.method), p.options)
			}
		}
	}
	return list
}
