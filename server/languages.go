package server

import (
	"context"
	"path/filepath"
	"reflect"
	"slices"
	"strings"

	"go.lsp.dev/uri"

	"gzl/internal/grammartest"
	"gzl/internal/lists"
	"gzl/internal/registry"
	"gzl/internal/table/editing"
	"gzl/internal/workspace"
)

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
	Aliases []string `json:"aliases,omitempty"`
	Origin  string   `json:"origin"`
	Grammar uri.URI  `json:"grammar,omitzero"`
	Enabled bool     `json:"enabled"`

	Editing *editing.Rules `json:"editing,omitzero"` // only in a claim, so that listing the languages loads none
}

// announced is what the client has been told. Only the task of LanguagesChanged uses it.
type announced struct {
	list      languageList
	synced    map[string]bool     // the globs that are registered for text sync
	selectors map[string][]object // of the registered features, by method
}

func listLanguages(ctx context.Context, r *request, _ *struct{}) (languageList, error) {
	err := r.awaitScan(ctx)
	return r.session.describeLanguages(r.snapshot), err
}

type claimsParams struct {
	Documents []struct {
		URI        string `json:"uri"`
		LanguageID string `json:"languageId"`
		FirstLine  string `json:"firstLine"`
	} `json:"documents"`
}

// claims returns, for each document, the language for which the client should open it, or nil.
func claims(ctx context.Context, r *request, params *claimsParams) ([]*languageInfo, error) {
	if err := r.awaitScan(ctx); err != nil {
		return nil, err
	}
	list := make([]*languageInfo, len(params.Documents))
	for i, doc := range params.Documents {
		id, err := identify(doc.URI, doc.LanguageID)
		if err != nil {
			continue // one odd name must not keep the others from being served
		}
		if entry, ok := r.snapshot.Claiming(id, doc.FirstLine); ok && r.session.settings.Load().enables(entry) {
			list[i] = new(r.session.describeLanguage(r.snapshot, entry))
			list[i].Editing = r.session.workspace.Editing(ctx, entry)
		}
	}
	return list, nil
}

func (s *session) describeLanguages(snapshot *workspace.Snapshot) languageList {
	return languageList{lists.Map(snapshot.Languages, func(entry registry.Entry) languageInfo { return s.describeLanguage(snapshot, entry) })}
}

func (s *session) describeLanguage(snapshot *workspace.Snapshot, entry registry.Entry) languageInfo {
	info := languageInfo{Name: entry.Name, Aliases: entry.Aliases, Origin: entry.Origin.String(), Enabled: s.settings.Load().enables(entry)}
	for _, anchor := range entry.Anchors() {
		if anchor.Dir != "" {
			anchor.Glob = folderGlob(filepath.ToSlash(registry.OSPath(snapshot.Alias(anchor.Dir)))) + anchor.Glob
		}
		info.Globs = append(info.Globs, anchor.Glob)
	}
	if entry.Origin != registry.Bundled {
		info.Grammar = uriOf(snapshot, entry.Path)
	} else if entry.Name == workspace.GrammarLanguage {
		info.Globs = append(info.Globs, testGlob)
	}
	return info
}

// folderGlob returns the start of a glob for the paths below a folder. It quotes in the one
// way that LSP's globs have, and takes a drive letter in either case, since editors differ.
func folderGlob(dir string) string {
	glob := strings.NewReplacer("[", "[[]", "*", "[*]", "?", "[?]", "{", "[{]", "}", "[}]").Replace(strings.TrimSuffix(dir, "/")) + "/"
	if len(glob) > 1 && glob[0] != '/' && glob[1] == ':' {
		return "[" + strings.ToLower(glob[:1]) + strings.ToUpper(glob[:1]) + "]" + glob[1:]
	}
	return glob
}

// LanguagesChanged tells the client which files to send, if that has changed.
func (s *session) LanguagesChanged() {
	s.tasks.Schedule(methodLanguages, 0, func() {
		if !s.mayWrite() {
			return
		}
		snapshot := s.workspace.Snapshot()
		list := s.describeLanguages(snapshot)
		if s.client.dynamic {
			s.register(list)
		}
		if slices.Contains(s.client.notifications, methodLanguages) && !snapshot.Scanning && !reflect.DeepEqual(list, s.announced.list) {
			s.announced.list = list
			s.notify(methodLanguages, list)
		}
	})
}
