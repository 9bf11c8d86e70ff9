package server

import (
	"maps"
	"reflect"
	"slices"
	"strings"

	"go.lsp.dev/protocol"

	"gzl/internal/lists"
	"gzl/internal/registry"
	"gzl/internal/workspace"
)

// register brings the client's registrations in line with the languages.
func (s *session) register(list languageList) {
	var globs []string
	for _, language := range list.Languages {
		for _, glob := range language.Globs {
			// In VS Code a glob for every file would replace the tokens of every other extension.
			if language.Enabled && strings.Trim(glob, "*/.") != "" && glob != grammarGlob && glob != testGlob {
				globs = append(globs, glob)
			}
		}
	}
	slices.Sort(globs)
	globs = slices.Compact(globs)
	if s.announced.synced == nil {
		s.announced.synced, s.announced.selectors = map[string]bool{}, map[string][]object{}
	}
	added, removed := s.featureRegistrations(globs)
	added = append(s.syncRegistrations(append(globs, grammarGlob, testGlob)), added...)
	if len(removed) > 0 {
		s.call(protocol.MethodClientUnregisterCapability, object{"unregisterations": removed}) // so LSP spells it
	}
	if len(added) > 0 {
		s.call(protocol.MethodClientRegisterCapability, object{"registrations": added})
	}
}

func selectorOf(globs ...string) []object {
	selector := lists.Map(globs, func(glob string) object { return object{"pattern": glob} })
	if slices.Contains(globs, grammarGlob) {
		selector = append(selector, object{"language": workspace.GrammarLanguage})
	}
	return selector
}

func registration(id, method string, selector []object, options object) object {
	all := object{"documentSelector": selector}
	maps.Copy(all, options)
	return object{"id": id, "method": method, "registerOptions": all}
}

// syncRegistrations returns those for the globs that are new. None is ever taken back,
// because VS Code would then close documents that another glob still matches.
func (s *session) syncRegistrations(globs []string) (added []object) {
	for _, glob := range globs {
		if s.announced.synced[glob] {
			continue
		}
		s.announced.synced[glob] = true
		add := func(method string, options object) {
			added = append(added, registration(method+" "+glob, method, selectorOf(glob), options))
		}
		add(protocol.MethodTextDocumentDidOpen, nil)
		add(protocol.MethodTextDocumentDidChange, object{"syncKind": protocol.TextDocumentSyncKindIncremental})
		add(protocol.MethodTextDocumentDidSave, nil)
		add(protocol.MethodTextDocumentDidClose, nil)
	}
	return added
}

// featureRegistrations replaces those whose globs have changed. A feature has
// one for all its globs, so a file that two of them match is served once.
func (s *session) featureRegistrations(sampleGlobs []string) (added, removed []object) {
	for _, f := range s.features {
		options, declared := s.client.options(f)
		if !declared || f.workspace != nil {
			continue
		}
		var globs []string
		if f.grammar != nil {
			globs = append(globs, grammarGlob)
		}
		if f.test != nil {
			globs = append(globs, testGlob)
		}
		if f.sample != nil {
			globs = append(globs, sampleGlobs...)
		}
		method, selector := strings.TrimSuffix(f.method, "/full"), selectorOf(globs...)
		before, registered := s.announced.selectors[method]
		if reflect.DeepEqual(before, selector) {
			continue
		}
		if registered {
			removed = append(removed, object{"id": method, "method": method})
		}
		s.announced.selectors[method] = selector
		added = append(added, registration(method, method, selector, options))
	}
	return added, removed
}

// registerWatcher asks the client to tell of new grammars, which polling would find later.
func (s *session) registerWatcher() {
	const method = protocol.MethodWorkspaceDidChangeWatchedFiles
	watchers := []object{{"globPattern": grammarGlob}, {"globPattern": "**/*" + registry.CompiledExt}}
	s.call(protocol.MethodClientRegisterCapability, object{"registrations": []object{
		{"id": method, "method": method, "registerOptions": object{"watchers": watchers}},
	}})
}
