package editing

import (
	"slices"

	"gzl/internal/table"
)

// maxCalls is how deep a reader follows rules. Comments and strings are shallow, and each level multiplies the work.
const maxCalls = 3

// A thread is one way to have read some text: a place in a token's pattern, and where the rule goes on after the token.
type thread struct {
	token table.TokenID
	inst  int32
	then  continuation
}

// A continuation is a state with those that its callers go on from. The state is None where a token is read by itself.
type continuation struct {
	state   table.StateID
	callers [maxCalls]table.StateID
	depth   int
}

// A reader tries texts on one token or rule, a character at a time. It allows no trivia and heeds no predicate.
type reader struct {
	g        *table.Grammar
	threads  []thread // each at an instruction that reads a character
	complete bool     // the text so far is a whole match
}

func tokenReader(g *table.Grammar, token table.TokenID) reader {
	next := newStep(g)
	next.enterToken(token, continuation{state: table.None})
	return next.reader
}

// ruleReader follows calls to a depth before the first character.
func ruleReader(g *table.Grammar, start table.StateID, depth int) reader {
	next := newStep(g)
	next.maxDepth = depth
	next.enterState(continuation{state: start})
	return next.reader
}

// patternReader reads a part of a token's pattern.
func patternReader(g *table.Grammar, pattern table.Pattern) reader {
	r := tokenReader(&table.Grammar{Classes: g.Classes, Tokens: []table.Token{{Pattern: pattern}}}, 0)
	r.complete = r.complete || len(pattern) == 0
	return r
}

func (r reader) alive() bool { return r.complete || len(r.threads) > 0 }

func (r reader) read(text string) reader {
	for _, c := range text {
		if len(r.threads) == 0 {
			return reader{g: r.g}
		}
		next := newStep(r.g)
		for _, t := range r.threads {
			if inst := r.g.Tokens[t.token].Pattern[t.inst]; holds(r.g.Classes[inst.Class], c) {
				next.enterInst(thread{t.token, inst.Next, t.then})
			}
		}
		r = next.reader
	}
	return r
}

func holds(class []rune, c rune) bool {
	index, found := slices.BinarySearch(class, c)
	return found || index%2 == 1
}

// maxMarkClass is the size of the largest class that spells a marker, like [;#], and does not stand for any text.
const maxMarkClass = 4

// marks returns the characters that the next one of a marker can be.
func (r reader) marks() []rune {
	var marks []rune
	for _, t := range r.threads {
		class := r.g.Classes[r.g.Tokens[t.token].Pattern[t.inst].Class]
		var members []rune
		for bounds := range slices.Chunk(class, 2) {
			for c := bounds[0]; c <= bounds[1] && len(members) <= maxMarkClass; c++ {
				members = append(members, c)
			}
		}
		if len(members) <= maxMarkClass {
			marks = append(marks, members...)
		}
	}
	slices.Sort(marks)
	return slices.DeleteFunc(slices.Compact(marks), func(c rune) bool { return c <= ' ' })
}

// maxMarkers bounds a search. Only a pattern made of small classes, which is no comment, has this many beginnings.
const maxMarkers = 300

// walk visits the markers that a reader can begin with, the shortest first. It goes on from those for which visit returns true.
func (r reader) walk(visit func(text string, r reader) bool) {
	texts, readers := []string{""}, []reader{r}
	for i := 0; i < min(len(texts), maxMarkers); i++ {
		if !visit(texts[i], readers[i]) || len(texts) >= maxMarkers {
			continue
		}
		for _, c := range readers[i].marks() {
			texts = append(texts, texts[i]+string(c))
			readers = append(readers, readers[i].read(string(c)))
		}
	}
}

// ending returns the shortest marker that completes the match.
func (r reader) ending() (marker string, found bool) {
	r.walk(func(text string, r reader) bool {
		if r.complete && !found {
			marker, found = text, true
		}
		return !found
	})
	return marker, found
}

// A step gathers the reader that follows a character.
type step struct {
	reader
	maxDepth int
	seen     map[thread]bool
}

func newStep(g *table.Grammar) *step {
	return &step{reader: reader{g: g}, maxDepth: maxCalls, seen: map[thread]bool{}}
}

func (s *step) firstVisit(t thread) bool {
	seen := s.seen[t]
	s.seen[t] = true
	return !seen
}

func (s *step) enterToken(token table.TokenID, then continuation) {
	if len(s.g.Tokens[token].Pattern) > 0 {
		s.enterInst(thread{token, 0, then})
	}
}

func (s *step) enterInst(t thread) {
	if !s.firstVisit(t) {
		return
	}
	inst := s.g.Tokens[t.token].Pattern[t.inst]
	switch {
	case inst.Class == table.Fork:
		s.enterInst(thread{t.token, inst.Next, t.then})
		s.enterInst(thread{t.token, inst.Alt, t.then})
	case inst.Class != table.Match:
		s.threads = append(s.threads, t)
	case t.then.state == table.None:
		s.complete = true
	default:
		s.enterState(t.then)
	}
}

func (s *step) enterState(p continuation) {
	if !s.firstVisit(thread{token: table.None, then: p}) {
		return
	}
	for _, option := range s.g.States[p.state].Options {
		next := p
		next.state = option.To
		switch option.Kind {
		case table.Shift:
			s.enterToken(table.TokenID(option.Symbol), next)
		case table.Call:
			if p.depth < s.maxDepth {
				next.callers[p.depth] = option.To
				next.state, next.depth = s.g.Machines[option.Symbol].Start, p.depth+1
				s.enterState(next)
			}
		case table.Return:
			if p.depth == 0 {
				s.complete = true
				continue
			}
			next.depth--
			next.state, next.callers[next.depth] = p.callers[next.depth], 0
			s.enterState(next)
		default:
			s.enterState(next)
		}
	}
}
