// Package explain says how a token was found and coloured. Package parser exports it.
package explain

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"gzl/internal/runtime/engine"
	"gzl/internal/runtime/lex"
	"gzl/internal/runtime/output"
	"gzl/internal/runtime/paint"
	"gzl/internal/runtime/tables"
	"gzl/internal/table"
)

// An Explanation is that of package parser, which describes it.
type Explanation struct {
	Grammar    *engine.Grammar
	Start, End int
	Token      table.TokenID
	Within     []Ancestor
	Tried      []Attempt
	Reason     string
	Style      table.StyleID
	Selector   int
}

// An Ancestor is a node around a token.
type Ancestor struct {
	Rule table.RuleID
	Name string // its label, or else its rule's name
}

// An Attempt is a candidate, and how much it matched.
type Attempt struct {
	Token  table.TokenID
	Length int // -1 if it did not match
}

// A Vicinity is what an earlier parse knows of the text around a token. It spares a parse of the whole text.
type Vicinity struct {
	From   *engine.Checkpoint // of events, within no guest's region; the text starts where its Stretch does
	Events []output.Event     // the token's, those of all the nodes around it, and the next token's
}

// Token explains the token at an offset. The vicinity may be nil. It reports
// false for trivia and for text that a repair skipped, and when ctx is cancelled.
func Token(ctx context.Context, g *engine.Grammar, text []byte, offset int, near *Vicinity) (Explanation, bool) {
	return explainer{g, engine.Options{Recover: true, Context: ctx}}.explain(text, offset, near, 0)
}

type explainer struct {
	*engine.Grammar
	opts engine.Options
}

func (g explainer) explain(text []byte, offset int, near *Vicinity, depth int) (Explanation, bool) {
	near = cmp.Or(near, &Vicinity{From: g.Begin(output.Events)})
	guest, excerpt, within := g.GuestAt(g.opts, text, offset, near.From)
	if guest == nil || depth >= engine.MaxGuestDepth {
		return g.explainOwn(text, offset, near)
	}
	x, ok := explainer{guest, g.opts}.explain(excerpt.Text, within, nil, depth+1)
	if !ok || x.Style == 0 {
		// Where the guest gives no colour, the host's shows.
		if host, found := g.explainOwn(text, offset, near); !ok || found && host.Style != 0 {
			return host, found
		}
	}
	x.Start, x.End = excerpt.HostRange(x.Start, x.End)
	return x, true
}

// explainOwn explains a token of the grammar itself, and looks into no guest.
func (g explainer) explainOwn(text []byte, offset int, near *Vicinity) (Explanation, bool) {
	s := spine{offset: int64(offset)}
	var err error
	if near.Events == nil {
		err = g.NewHostStream(output.Events, g.opts, s.add).Run(text)
	} else {
		err = s.add(&engine.Batch{Events: near.Events})
	}
	if err != nil || !s.found {
		return Explanation{}, false
	}
	candidates, matches := near.From.Candidates(g.opts, text, offset)
	if candidates == nil {
		return Explanation{}, false
	}
	x := Explanation{Grammar: g.Grammar, Start: s.start, End: s.end, Token: s.token, Within: g.ancestors(&s)}
	g.explainColour(&x, &s, text)
	g.explainRivals(&x, near.From.Tables().Lexer, candidates, matches)
	return x, true
}

// explainColour colours the one token of a spine from the finished tree, where the parser does so as it reads.
func (g explainer) explainColour(x *Explanation, s *spine, text []byte) {
	t, net := g.Tables(output.Spans), g.Network()
	var colour paint.Colour
	t.Paint(func(p *paint.Painter) {
		var at paint.Context
		path := s.path()
		for i, node := range path[:len(path)-1] {
			if i > 0 {
				at = p.Slot(at, node.Slot, node.Named, g.Table().Rules[node.Rule].Hidden)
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

// ancestors lists the nodes that a tree shows around the token of a spine, innermost first.
func (g explainer) ancestors(s *spine) (list []Ancestor) {
	t, path := g.Table(), s.path()
	if path[0].Trivia { // the root takes in the trivia at the ends of the text
		path = slices.Insert(path, 0, s.root)
	}
	for i, node := range slices.Backward(path[:len(path)-1]) {
		if rule := t.Rules[node.Rule]; i == 0 || node.Label != 0 || node.Trivia || !rule.Hidden {
			list = append(list, Ancestor{node.Rule, t.Names[cmp.Or(node.Label, rule.Name)].Text})
		}
	}
	return list
}

func (g explainer) explainRivals(x *Explanation, lexer *lex.Automaton, c *tables.Candidates, found []lex.Found) {
	for t := range c.Tokens.All() {
		if !g.Network().HasText(t) {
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
	case rival.End == x.End && slices.Contains(g.Table().Tokens[x.Token].Ties, rival.Token):
		format = "it ties with %s, and @tie puts it first"
	case rival.End == x.End && rival.Role == lex.Trivia:
		format = "it ties with %s, which is trivia"
	case rival.End == x.End && g.Table().Tokens[x.Token].Text != "":
		format = "it ties with %s, and a literal wins"
	}
	x.Reason = fmt.Sprintf(format, g.Table().Tokens[rival.Token].Display)
}
