package server

import (
	"context"
	"strconv"

	"go.lsp.dev/protocol"

	"gzl/highlight"
	"gzl/internal/ide"
)

func sampleFolds(ctx context.Context, r *request, _ *protocol.FoldingRangeParams) (any, error) {
	structure, err := r.structure(ctx)
	if structure == nil {
		return nil, err
	}
	return r.foldingRanges(structure.Folds()), nil
}

// foldingRanges converts as many folds as the client takes.
// It writes the JSON itself, since a large file has thousands and an editor asks after each edit.
func (r *request) foldingRanges(folds []ide.Fold) rawJSON {
	const usualFoldBytes = 40
	if limit := r.client.maxFolds; limit > 0 && len(folds) > limit {
		folds = ide.Largest(folds, limit)
	}
	out := append(make(rawJSON, 0, usualFoldBytes*len(folds)), '[')
	addLine := func(key string, line int) {
		out = strconv.AppendInt(append(out, key...), int64(r.text.toClient(highlight.Position{Line: line}).Line), 10)
	}
	for i, fold := range folds {
		if i > 0 {
			out = append(out, ',')
		}
		addLine(`{"startLine":`, fold.Line)
		addLine(`,"endLine":`, fold.LastLine)
		if fold.Comment {
			out = append(out, `,"kind":"comment"`...)
		}
		out = append(out, '}')
	}
	return append(out, ']')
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
