package server

import (
	"net/url"
	"path"
	"path/filepath"
	"strings"

	"go.lsp.dev/jsonrpc2"
	"go.lsp.dev/uri"

	"gzl/internal/registry"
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

// pathOf returns a document's path in registry.Files. One that is not a file
// gets a path that no file has, and that still ends with its name.
func pathOf(u uri.URI) string {
	if !u.IsFile() {
		return path.Join(u.Scheme()+":"+url.QueryEscape(u.Authority()+u.Query()+u.Fragment()), path.Clean("/"+u.Path()))
	}
	osPath := u.FsPath()
	if !filepath.IsAbs(osPath) {
		osPath = u.Path() // a drive letter, on a system without drives
	}
	return registry.FSPath(osPath)
}

// A folder is a workspace folder.
type folder struct {
	path string // as the client knows it
	real string
}

// alias returns the path by which the client knows a real path: through the
// workspace folder, if that is a link.
func (s *session) alias(real string) string {
	for _, f := range s.folders {
		if rest, ok := registry.Within(f.real, real); ok {
			return path.Join(f.path, rest)
		}
	}
	return real
}

// uriOf returns the URI by which the client knows a grammar file.
func (s *session) uriOf(real string) uri.URI {
	if doc := s.buffers[real]; doc != nil {
		return doc.uri
	}
	return uri.File(registry.OSPath(s.alias(real)))
}
