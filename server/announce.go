package server

import (
	"context"
	"path/filepath"
	"reflect"
	"slices"
	"strings"

	"go.lsp.dev/uri"

	"gzl/internal/grammartest"
	"gzl/internal/registry"
)

const methodLanguages = "gzl/languages"

func init() { handle(methodLanguages, listLanguages, noDocument) }

// The globs of the files that are always served.
const (
	grammarGlob = "**/*" + registry.SourceExt
	testGlob    = "**/*" + grammartest.Extension
)

type languageList struct {
	Languages []languageInfo `json:"languages"`
}

type languageInfo struct {
	Name    string   `json:"name"`
	Globs   []string `json:"globs"`
	Origin  string   `json:"origin"`
	Grammar uri.URI  `json:"grammar,omitzero"`
	Enabled bool     `json:"enabled"`
}

// announced is what the client has been told. Only the task of announceLanguages uses it.
type announced struct {
	list       languageList
	registered map[string]bool // by glob
}

func listLanguages(ctx context.Context, snap *snapshot, _ *struct{}) (list languageList, err error) {
	err = snap.s.await(ctx, func() bool {
		list = snap.s.languageList()
		return !snap.s.scanning()
	})
	return list, err
}

// globEscaper quotes in the one way that LSP's globs have.
var globEscaper = strings.NewReplacer("[", "[[]", "*", "[*]", "?", "[?]", "{", "[{]", "}", "[}]")

func (s *session) languageList() languageList {
	var list languageList
	for _, entry := range s.languages {
		info := languageInfo{Name: entry.Name, Origin: entry.Origin.String(), Enabled: true}
		for _, anchor := range entry.Anchors() {
			if anchor.Dir != "" {
				dir := filepath.ToSlash(registry.OSPath(s.alias(anchor.Dir)))
				anchor.Glob = globEscaper.Replace(strings.TrimSuffix(dir, "/")) + "/" + anchor.Glob
			}
			info.Globs = append(info.Globs, anchor.Glob)
		}
		switch {
		case entry.Origin != registry.Bundled:
			info.Grammar = s.uriOf(entry.Path)
		case entry.Name == grammarLanguage:
			info.Globs = append(info.Globs, testGlob)
		default:
			info.Enabled = slices.Contains(s.bundled, entry.Name) || slices.Contains(s.bundled, "*")
		}
		list.Languages = append(list.Languages, info)
	}
	return list
}

// announceLanguages tells the client which files to send, if that has changed.
func (s *session) announceLanguages() {
	s.tasks.schedule(methodLanguages, 0, func() {
		if !s.mayWrite() {
			return
		}
		var list languageList
		scanned := locked(s, func() bool { list = s.languageList(); return s.scans.done > 0 })
		if s.client.dynamic {
			s.register(list)
		}
		if scanned && !reflect.DeepEqual(list, s.announced.list) {
			s.announced.list = list
			s.notify(methodLanguages, list)
		}
	})
}
