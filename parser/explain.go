package parser

import (
	"context"

	"gzl/internal/runtime/explain"
)

// An Explanation says how a token was found and coloured.
type Explanation struct {
	Grammar    *Grammar // that read it, which may be a guest; the numbers below are its own
	Start, End int
	Token      TokenID
	Within     []Ancestor // the nodes of the tree that hold it, innermost first
	Tried      []Attempt
	Reason     string // why it won
	Style      StyleID
	Selector   int // index into the grammar's selectors, or -1 for a default or no colour
}

type (
	// An Ancestor is a node around a token: its Rule, and its Name, which is its label or else its rule's name.
	Ancestor = explain.Ancestor
	// An Attempt is a candidate Token, and the Length of its match, which is -1 if it did not match.
	Attempt = explain.Attempt
)

// Explain says how the token at an offset was found and coloured. It reports false for
// trivia and for text that a repair skipped.
func (g *Grammar) Explain(text []byte, offset int) (Explanation, bool) {
	return g.ExplainContext(context.Background(), text, offset)
}

// ExplainContext is Explain that gives up, and reports false, when ctx is cancelled.
func (g *Grammar) ExplainContext(ctx context.Context, text []byte, offset int) (Explanation, bool) {
	x, ok := explain.Token(ctx, g.engine(), text, offset, nil)
	return Explanation{(*Grammar)(x.Grammar), x.Start, x.End, x.Token, x.Within, x.Tried, x.Reason, x.Style, x.Selector}, ok
}
