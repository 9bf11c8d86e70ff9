package reference

import (
	"slices"
	"strings"
)

const byteOrderMark = "\uFEFF"

// MaxParses is the most parses of one text that are listed. Comparing them takes quadratic time.
const MaxParses = 40

// A Reading is what a grammar makes of a text.
type Reading struct {
	Accepted bool
	Parses   []*Parse // nil if there are more than MaxParses, or if those of a trivia rule have no one winner
	Endless  bool     // there is no end to its parses
	Tie      bool     // nothing chose between two tokens, so either may have been read
	Conflict bool     // those were real tokens, outside predicates and trivia rules

	Keywords []Keyword // those that were read, even if the text is refused later
	Read     int       // how far tokens were read

	uncertain bool
}

// A derivation is one way in which a rule matched.
type derivation struct {
	rule   *rule
	scope  scope
	steps  []step // the last ends the node
	tokens int
}

// A step is a move, with the node or token that it passed.
type step struct {
	*move
	node   *derivation
	lexeme *lexeme
}

// Read parses a text. Its only error is ErrEndless.
func (g *Grammar) Read(text string) (reading Reading, err error) {
	defer func() {
		caught := recover()
		if caught == any(ErrEndless) {
			err = ErrEndless
		} else if caught != nil {
			panic(caught)
		}
	}()
	in := g.newInput(text)
	r := in.wholeReader()
	if in.Accepted = r.run(nil); in.Accepted {
		in.Parses, in.Endless = in.list(r.result)
	}
	if in.uncertain {
		in.Parses = nil
	}
	return in.Reading, nil
}

func (g *Grammar) newInput(text string) *input {
	return &input{Grammar: g, text: text, answers: map[question]bool{}, asking: map[question]bool{}}
}

// wholeReader begins the start rule, after any byte order mark.
func (in *input) wholeReader() *reader {
	r := in.newReader(in.root, in.enter(0, in.start), wholeText, len(in.text)-len(strings.TrimPrefix(in.text, byteOrderMark)))
	r.layout.lineStart = in.lines
	return r
}

// soleWinner returns the node of a trivia rule.
func (in *input) soleWinner(ends []link) *derivation {
	parses, _ := in.list(ends)
	winners := Rank(parses).Winners
	if len(winners) != 1 {
		in.uncertain = true
		return nil
	}
	return winners[0].root
}

// list returns the parses that end by some links, unless there are too many.
func (in *input) list(ends []link) (parses []*Parse, endless bool) {
	c, total := counter{counts: map[*item]int{}}, 0
	for _, end := range ends {
		total += c.count(end.from)
	}
	if c.endless || total > MaxParses {
		return nil, c.endless
	}
	for _, end := range ends {
		for _, d := range derivations(&end) {
			parses = append(parses, &Parse{in: in, root: d.steps[0].node, trailing: end.lexeme.trivia})
		}
	}
	return parses, false
}

// A counter counts the ways to reach an item, up to just past MaxParses.
type counter struct {
	counts  map[*item]int // 0 while it is being counted
	endless bool
}

func (c *counter) count(it *item) int {
	total, met := c.counts[it]
	if met || it.links == nil {
		c.endless = c.endless || met && total == 0
		return max(total, 1)
	}
	c.counts[it] = 0
	for _, l := range it.links {
		ways := c.count(l.from)
		if l.child != nil {
			ways *= c.count(l.child.from)
		}
		total = min(total+ways, MaxParses+1)
	}
	c.counts[it] = total
	return total
}

// derivations returns every way to get from the start of a node over a link.
func derivations(l *link) (all []*derivation) {
	var before []*derivation
	for i := range l.from.links {
		before = append(before, derivations(&l.from.links[i])...)
	}
	if before == nil {
		before = []*derivation{{rule: l.from.rule, scope: l.from.scope}}
	}
	children := []*derivation{nil}
	if l.child != nil {
		children = derivations(l.child)
	}
	for _, d := range before {
		for _, child := range children {
			s := step{l.move, child, l.lexeme}
			all = append(all, &derivation{d.rule, d.scope, append(slices.Clip(d.steps), s), d.tokens + s.tokens()})
		}
	}
	return all
}

func (s step) tokens() int {
	if s.node != nil {
		return s.node.tokens
	}
	return flag(s.lexeme != nil)
}
