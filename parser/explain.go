package parser

import (
	"fmt"
	"slices"

	"gzl/parser/internal/lex"
	"gzl/parser/table"
)

// An Explanation says how a token was found and coloured.
type Explanation struct {
	Start, End int
	Token      TokenID
	Tried      []Attempt
	Reason     string // why it won
	Style      StyleID
	Selector   int // index into the grammar's selectors, or -1 for a default or no colour
}

// An Attempt is a candidate, and how much it matched.
type Attempt struct {
	Token  TokenID
	Length int // -1 if it did not match
}

// Explain says how the token at an offset was found and coloured. It reports
// false for trivia and for text that a repair skipped.
func (g *Grammar) Explain(text []byte, offset int) (Explanation, bool) {
	var events []Event
	p := g.NewParser(Events, Options{Recover: true}, func(b *Batch) error {
		for _, ev := range b.Events {
			ev.Start, ev.End = ev.Start+uint32(b.Offset), ev.End+uint32(b.Offset)
			events = append(events, ev)
		}
		return nil
	})
	p.in.Text, p.watched = text, &watch{offset: int64(offset)}
	_ = p.Close() // with Recover, only the sink could fail
	seen := p.watched

	leaves := slices.DeleteFunc(slices.Clone(events), func(ev Event) bool { return ev.Kind != Token && ev.Kind != Missing })
	index := slices.IndexFunc(leaves, func(ev Event) bool { return int(ev.Start) <= offset && offset < int(ev.End) })
	if index < 0 || seen.site == nil {
		return Explanation{}, false
	}
	x := Explanation{Start: int(leaves[index].Start), End: int(leaves[index].End), Token: leaves[index].Token}
	p.mu.Lock()
	defer p.mu.Unlock()
	p.paintEvents(events, 0, table.EOF, func(i int, style StyleID, selector int) {
		if i == index {
			x.Style, x.Selector = style, selector
		}
	})
	p.in.Reset(text, true)
	p.explainRivals(&x, seen.site)
	return x, true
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
