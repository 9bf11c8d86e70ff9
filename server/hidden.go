package server

import (
	"context"
	"fmt"

	"go.lsp.dev/protocol"

	"gzl/highlight"
	"gzl/internal/ide"
	"gzl/internal/markdown"
	"gzl/internal/workspace"
)

// hiddenTokenHover explains a syntax error that comes from a longer token hiding a shorter one. It returns nil if there is none.
func (r *request) hiddenTokenHover(ctx context.Context, position protocol.Position) (*protocol.Hover, error) {
	var split int
	var found bool
	err := r.session.workspace.Parse(ctx, r.doc, workspace.WholeText, func(ctx context.Context, text *highlight.Document, _ *workspace.Language) error {
		split, found = ide.HiddenToken(ctx, text, r.offset(position))
		return ctx.Err()
	})
	if err != nil || !found {
		return nil, err
	}
	sign := string(r.text.AppendText(nil, split-1, split+1))
	message := fmt.Sprintf("%s is read as one token here, which hides %s and causes a syntax error: the text parses with a blank between them.\n\n"+
		"One way of reading this text can take the longer token, and the longest wins. To let the grammar decide, write that token as two, with `$adjacent` between.",
		markdown.Code(sign), markdown.Code(sign[:1]))
	return r.client.hover(message, r.byteRange(split-1, split+1)), nil
}
