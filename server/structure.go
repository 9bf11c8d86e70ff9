package server

import (
	"context"

	"go.lsp.dev/protocol"

	"gzl/internal/ide"
)

func sampleFolds(ctx context.Context, r *request, _ *protocol.FoldingRangeParams) ([]protocol.FoldingRange, error) {
	structure, err := r.structure(ctx)
	if structure == nil {
		return nil, err
	}
	return r.foldingRanges(structure.Folds()), nil
}

// foldingRanges converts as many folds as the client takes.
func (r *request) foldingRanges(folds []ide.Fold) []protocol.FoldingRange {
	if limit := r.client.maxFolds; limit > 0 && len(folds) > limit {
		folds = ide.Largest(folds, limit)
	}
	list := make([]protocol.FoldingRange, len(folds))
	starts := r.cursor()
	for i, fold := range folds {
		start := r.text.toClient(starts.position(fold.Start))
		ends := *starts
		ends.buffer = nil // it may read on without spoiling what lies ahead of starts
		list[i] = protocol.FoldingRange{StartLine: uint32(start.Line), EndLine: uint32(r.text.toClient(ends.position(fold.End)).Line)}
		if fold.Comment {
			list[i].Kind = protocol.FoldingRangeKindComment
		}
	}
	return list
}

func selectionRanges(ctx context.Context, r *request, params *protocol.SelectionRangeParams) ([]*protocol.SelectionRange, error) {
	structure, err := r.structure(ctx)
	if structure == nil {
		return nil, err
	}
	list := make([]*protocol.SelectionRange, len(params.Positions))
	for i, position := range params.Positions {
		ranges, err := structure.Selections(ctx, r.offset(position))
		if err != nil {
			return nil, err
		}
		link := &list[i]
		for _, at := range ranges {
			*link = &protocol.SelectionRange{Range: r.byteRange(at.Start, at.End)}
			link = &(*link).Parent
		}
		if list[i] == nil {
			list[i] = &protocol.SelectionRange{Range: protocol.Range{Start: position, End: position}}
		}
	}
	return list, nil
}
