package parser

import (
	"context"
	"fmt"
	"slices"

	"gzl/internal/runtime/engine"
	"gzl/internal/runtime/lex"
	"gzl/internal/runtime/paint"
	"gzl/internal/runtime/repair"
	"gzl/internal/runtime/run"
	"gzl/internal/runtime/tables"
	"gzl/internal/table"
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

// An Ancestor is a node around a token.
type Ancestor struct {
	Rule RuleID
	Name string // its label, or else its rule's name
}

// An Attempt is a candidate, and how much it matched.
type Attempt struct {
	Token  TokenID
	Length int // -1 if it did not match
}

// Explain says how the token at an offset was found and coloured. It reports false for
// trivia and for text that a repair skipped.
func (g *Grammar) Explain(text []byte, offset int) (Explanation, bool) {
	return g.ExplainContext(context.Background(), text, offset)
}

// ExplainContext is Explain that gives up, and reports false, when ctx is cancelled.
func (g *Grammar) ExplainContext(ctx context.Context, text []byte, offset int) (Explanation, bool) {
	return g.explain(ctx, text, offset, 0)
}

func (g *Grammar) explain(ctx context.Context, text []byte, offset, depth int) (Explanation, bool) {
	opts := engine.Options{Recover: true, Context: ctx}
	guest, excerpt, within := g.engine().GuestAt(opts, text, offset)
	if guest == nil || depth >= engine.MaxGuestDepth {
		return g.explainOwn(opts, text, offset)
	}
	x, ok := (*Grammar)(guest).explain(ctx, excerpt.Text, within, depth+1)
	if !ok || x.Style == 0 {
		// Where the guest gives no colour, the host's shows.
		if host, found := g.explainOwn(opts, text, offset); !ok || found && host.Style != 0 {
			return host, found
		}
	}
	x.Start, x.End = excerpt.HostRange(x.Start, x.End)
	return x, true
}

// explainOwn explains a token of the grammar itself, and looks into no guest.
func (g *Grammar) explainOwn(opts engine.Options, text []byte, offset int) (Explanation, bool) {
	s := spine{offset: int64(offset)}
	stream, m := g.engine().NewHostStream(Events, opts, adapt(s.add))
	lexer := m.Tables.Lexer
	var candidates *tables.Candidates
	var matches []lex.Found
	m.Observer = run.Observer{From: offset, Token: func(l run.Lexeme, c *tables.Candidates) {
		if at := int(s.offset - m.Offset); candidates == nil && l.Start <= at && at < l.End {
			candidates, matches = c, m.Matches(l.Start, c)
			for i := range matches {
				matches[i].End += int(m.Offset)
			}
		}
		if candidates != nil || m.Offset+int64(l.Start) > s.offset+repair.Backup {
			m.Observer.Token = nil
		}
	}}
	if stream.Run(text) != nil || !s.found || candidates == nil {
		return Explanation{}, false
	}
	x := Explanation{Grammar: g, Start: s.start, End: s.end, Token: s.token, Within: g.ancestors(s.tree())}
	g.explainColour(&x, &s, text)
	g.explainRivals(&x, lexer, candidates, matches)
	return x, true
}

// explainColour colours the one token of a spine from the finished tree, where the parser does so as it reads.
func (g *Grammar) explainColour(x *Explanation, s *spine, text []byte) {
	t, net := g.engine().Tables(Spans), g.engine().Network()
	var colour paint.Colour
	t.Paint(func(p *paint.Painter) {
		var at paint.Context
		path := s.path()
		for i, node := range path[:len(path)-1] {
			if i > 0 {
				at = p.Slot(at, node.Slot, node.Named, g.RuleHidden(node.Rule))
			}
			if node.Trivia {
				at = p.Gap(at)
			}
			at = p.Node(at, node.Rule, node.Label)
		}
		leaf := path[len(path)-1]
		colour = p.Token(p.Slot(at, leaf.Slot, leaf.Named, false), leaf.Token)
	})
	x.Style, x.Selector = net.Styles[colour.Fallback], table.None
	for _, id := range colour.Selectors {
		selector := &net.Grammar.Selectors[id]
		if (selector.Next == table.None || selector.Next == max(s.next, table.EOF)) && t.Records.HasText(int(id), text[x.Start:x.End]) {
			x.Style, x.Selector = net.Styles[selector.Style], int(id)
			return
		}
	}
}

// ancestors lists the nodes that a tree shows for the events of a spine.
func (g *Grammar) ancestors(events []Event) (list []Ancestor) {
	b := g.NewBuilder(nil)
	b.Add(0, events)
	// A node is stored after its children, and here each has one.
	for tree, i := b.Tree(), uint32(1); i < tree.count; i++ {
		node := Node{tree, i}
		list = append(list, Ancestor{node.Rule(), node.Name()})
	}
	return list
}

func (g *Grammar) explainRivals(x *Explanation, lexer *lex.Automaton, c *tables.Candidates, found []lex.Found) {
	for t := range c.Tokens.All {
		if !g.engine().Network().HasText(t) {
			continue
		}
		length := -1
		if i := slices.IndexFunc(found, func(f lex.Found) bool { return f.Token == t }); i >= 0 {
			length = found[i].End - x.Start
		}
		if t == x.Token {
			length = x.End - x.Start
		}
		x.Tried = append(x.Tried, Attempt{t, length})
	}
	slices.SortStableFunc(x.Tried, func(a, b Attempt) int { return b.Length - a.Length })

	rivals := slices.DeleteFunc(found, func(f lex.Found) bool { return f.Token == x.Token })
	if len(rivals) == 0 {
		x.Reason = "no other candidate matches here"
		return
	}
	rival := slices.MaxFunc(rivals, func(a, b lex.Found) int { return a.End - b.End })
	format := "a predicate refused %s"
	switch {
	case rival.End < x.End:
		format = "it is longer than the match of %s"
	case lexer.Beats(x.Token, rival.Token):
		format = "it has priority over %s"
	case rival.End == x.End && slices.Contains(g.table().Tokens[x.Token].Ties, rival.Token):
		format = "it ties with %s, and @tie puts it first"
	case rival.End == x.End && rival.Role == lex.Trivia:
		format = "it ties with %s, which is trivia"
	case rival.End == x.End && g.table().Tokens[x.Token].Text != "":
		format = "it ties with %s, and a literal wins"
	}
	x.Reason = fmt.Sprintf(format, g.TokenName(rival.Token))
}
