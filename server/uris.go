package server

import (
	"path"
	"path/filepath"
	"strings"

	"go.lsp.dev/jsonrpc2"
	"go.lsp.dev/uri"

	"gzl/internal/registry"
	"gzl/internal/workspace"
)

// canonical returns the one spelling of a URI, for use as a key.
func canonical(spelled string) (uri.URI, error) {
	if spelled == "" {
		return "", jsonrpc2.NewError(jsonrpc2.InvalidParams, "textDocument.uri is missing")
	}
	u, err := uri.Parse(strings.Clone(spelled))
	if err != nil {
		return "", jsonrpc2.Errorf(jsonrpc2.InvalidParams, "%.200q is not a URI: %v", spelled, err)
	}
	return u, nil
}

func identify(spelled, languageID string) (workspace.Identity, error) {
	key, err := canonical(spelled)
	if err != nil {
		return workspace.Identity{}, err
	}
	id := workspace.Identity{URI: spelled, Key: string(key), Path: pathOf(key), LanguageID: languageID}
	id.Real = registry.Real(id.Path)
	if key.Scheme() == "untitled" {
		id.Storage = workspace.Unsaved
	} else if !key.IsFile() {
		id.Storage = workspace.Elsewhere
	}
	return id, nil
}

// pathOf returns a document's path in registry.Files.
func pathOf(u uri.URI) string {
	if !u.IsFile() {
		return workspace.VirtualPath(u.Scheme()+":"+u.Authority()+u.Query()+u.Fragment(), path.Clean("/"+u.Path()))
	}
	osPath := u.FsPath()
	if !filepath.IsAbs(osPath) {
		osPath = u.Path() // a drive letter, on a system without drives
	}
	return registry.FSPath(osPath)
}

// uriOf returns the URI by which the client knows a grammar file.
func uriOf(s *workspace.Snapshot, real string) uri.URI {
	if open := s.Buffers(real); len(open) > 0 {
		return uri.URI(open[0].URI)
	}
	return uri.File(registry.OSPath(s.Alias(real)))
}
