package server

import (
	"context"

	"go.lsp.dev/protocol"
)

func init() {
	handle(protocol.MethodTextDocumentPrepareRename, prepareRename, grammarFile)
	handle(protocol.MethodTextDocumentRename, rename, grammarFile)
}

func prepareRename(ctx context.Context, snap *snapshot, params *protocol.PrepareRenameParams) (*protocol.Range, error) {
	view, err := snap.view(ctx)
	if err != nil {
		return nil, err
	}
	if span, ok := view.Renamable(snap.offset(params.Position)); ok {
		return new(snap.spanRange(span)), nil
	}
	return nil, nil
}

func rename(ctx context.Context, snap *snapshot, params *protocol.RenameParams) (*protocol.WorkspaceEdit, error) {
	view, err := snap.linkedView(ctx)
	if err != nil {
		return nil, err
	}
	edits, err := view.Rename(snap.offset(params.Position), params.NewName)
	if err != nil {
		return nil, failed("%v", err)
	}
	return snap.workspaceEdit(edits), nil
}
