package parser

import (
	"fmt"
	"slices"

	"gzl/internal/table"
	"gzl/parser/internal/lex"
)

// An Explanation says how a token was found and coloured.
type Explanation struct {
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

// Explain says how the token at an offset was found and coloured. It reports
// false for trivia and for text that a repair skipped.
func (g *Grammar) Explain(text []byte, offset int) (Explanation, bool) {
	s := spine{offset: int64(offset)}
	p := g.NewParser(Events, Options{Recover: true}, s.add)
	p.in.Text, p.whole, p.watched = text, text, &watch{offset: int64(offset)}
	_ = p.Close() // with Recover, only the sink could fail
	if !s.found || p.watched.site == nil {
		return Explanation{}, false
	}
	x := Explanation{Start: s.start, End: s.end, Token: s.token, Within: g.ancestors(s.tree())}
	p.mu.Lock()
	defer p.mu.Unlock()
	p.paintEvents(s.events, 0, max(s.next, table.EOF), func(_ int, style StyleID, selector int) { x.Style, x.Selector = style, selector })
	p.in.Reset(text, true)
	p.explainRivals(&x, p.watched.site)
	return x, true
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

// A watch catches the site at which the token at an offset is first scanned.
type watch struct {
	offset int64
	site   *site
}

func (p *Parser) explainRivals(x *Explanation, s *site) {
	found := slices.Clone(p.lexer.All(s.start, &p.in, x.Start))
	for _, t := range s.tokens.list() {
		if t == p.stop || len(p.tables.Tokens[t].Pattern) == 0 {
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
	case p.lexer.Beats(x.Token, rival.Token):
		format = "it has priority over %s"
	case rival.End == x.End && rival.Role == lex.Trivia:
		format = "it ties with %s, which is trivia"
	case rival.End == x.End && p.tables.Tokens[x.Token].Text != "":
		format = "it ties with %s, and a literal wins"
	}
	x.Reason = fmt.Sprintf(format, p.TokenName(rival.Token))
}
