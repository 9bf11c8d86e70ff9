package server

import (
	"context"
	"path"
	"slices"
	"strings"

	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"

	"gzl/analysis/diag"
	"gzl/internal/lists"
	"gzl/internal/workspace"
)

// A fileVersion is a file as the client knows it.
type fileVersion struct {
	URI     uri.URI `json:"uri"`
	Version *int32  `json:"version"` // nil if it is closed
}

func versionOf(doc workspace.Document) fileVersion {
	return fileVersion{uri.URI(doc.URI), &doc.Version}
}

// fileEdits are the edits to one version of a file.
type fileEdits struct {
	TextDocument fileVersion         `json:"textDocument"`
	Edits        []protocol.TextEdit `json:"edits"`
}

// workspaceEdit returns edits in the form that the client takes. With versions, it refuses them once the text has changed.
func (c client) workspaceEdit(files []fileEdits) object {
	if c.versionedEdits {
		return object{"documentChanges": files}
	}
	changes := object{}
	for _, file := range files {
		changes[string(file.TextDocument.URI)] = file.Edits
	}
	return object{"changes": changes}
}

// documentEdit returns edits to the request's document.
func (r *request) documentEdit(edits []protocol.TextEdit) object {
	return r.client.workspaceEdit([]fileEdits{{versionOf(r.doc), edits}})
}

// grammarEdit converts edits to any grammar files. It fails if one of them has changed since it was compiled.
func (r *request) grammarEdit(edits []diag.Edit) (object, error) {
	var files []fileEdits
	for _, e := range edits {
		mapped := r.file(e.Span.File)
		i := slices.IndexFunc(files, func(f fileEdits) bool { return f.TextDocument.URI == mapped.URI })
		if i < 0 {
			if !r.snapshot.Holds(e.Span.File) {
				r.session.workspace.Touch(e.Span.Path())
				return nil, failed("%s has changed or cannot be edited, so nothing was done; try again", path.Base(e.Span.Path()))
			}
			i, files = len(files), append(files, fileEdits{TextDocument: mapped.fileVersion})
		}
		files[i].Edits = append(files[i].Edits, protocol.TextEdit{Range: r.spanRange(e.Span), NewText: e.Text})
	}
	return r.client.workspaceEdit(files), nil
}

// textEdits converts edits to the request's document.
func (m *mapper) textEdits(edits []diag.Edit) []protocol.TextEdit {
	return lists.Map(edits, func(e diag.Edit) protocol.TextEdit {
		return protocol.TextEdit{Range: m.byteRange(e.Span.Start, e.Span.End), NewText: e.Text}
	})
}

// wantsKind reports whether the client asks for actions of a kind.
func wantsKind(params *protocol.CodeActionParams, kind protocol.CodeActionKind) bool {
	only := params.Context.Only
	return len(only) == 0 || slices.ContainsFunc(only, func(k protocol.CodeActionKind) bool {
		return k == "" || strings.HasPrefix(string(kind)+".", string(k)+".")
	})
}

// applyCommand carries the edit of an action, for a client that takes only commands.
const applyCommand = "gzl.applyEdit"

// action returns a code action in the form that the client takes.
func (c client) action(kind protocol.CodeActionKind, title string, edit object, fixes ...protocol.Diagnostic) object {
	if !c.literalActions {
		return object{"title": title, "command": applyCommand, "arguments": []object{edit}}
	}
	return object{"title": title, "kind": kind, "edit": edit, "diagnostics": fixes}
}

func executeCommand(_ context.Context, r *request, params *protocol.ExecuteCommandParams) (any, error) {
	if params.Command != applyCommand || len(params.Arguments) != 1 {
		return nil, failed("the only command is %s, with the argument that a code action gave", applyCommand)
	}
	if !r.session.call(protocol.MethodWorkspaceApplyEdit, object{"edit": params.Arguments[0]}) {
		return nil, failed("the editor did not take the edit")
	}
	return nil, nil
}
