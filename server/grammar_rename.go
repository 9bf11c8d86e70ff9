package server

import (
	"context"

	"go.lsp.dev/protocol"
)

func prepareRename(ctx context.Context, r *request, params *protocol.PrepareRenameParams) (*protocol.Range, error) {
	view, err := r.view(ctx)
	if err != nil {
		return nil, err
	}
	if span, ok := view.Renamable(r.offset(params.Position)); ok {
		return new(r.spanRange(span)), nil
	}
	return nil, nil
}

func rename(ctx context.Context, r *request, params *protocol.RenameParams) (object, error) {
	view, err := r.linkedView(ctx)
	if err != nil {
		return nil, err
	}
	edits, err := view.Rename(r.offset(params.Position), params.NewName)
	if err != nil {
		return nil, failed("%v", err)
	}
	return r.grammarEdit(edits)
}
