package importer

import (
	"slices"

	"gzl/internal/analysis/pattern"
)

// maxChains bounds the tokens that "more" gives. Real lexers have a few, and modes that enter one another could have a vast number.
const maxChains = 1000

// joinMore replaces the lexemes that leave their text to the next one by whole tokens.
func (l *antlrLexer) joinMore() {
	if !slices.ContainsFunc(l.lexemes, func(x *lexeme) bool { return x.more }) {
		return
	}
	j := &moreJoiner{antlrLexer: l, inside: map[*mode]bool{}, whole: map[*mode][]*lexeme{}}
	j.reportMore()
	var all []*lexeme
	for _, m := range l.modes {
		all = append(all, j.tokensFrom(m)...)
	}
	l.lexemes = all
	l.dropIdleModes(func(m *mode) bool { return l.hostCode && !j.inside[m] })
}

type moreJoiner struct {
	*antlrLexer
	inside map[*mode]bool      // modes that are entered within a token
	whole  map[*mode][]*lexeme // the tokens that can begin in a mode; nil while they are being found
	chains int
}

// reportMore reports what one regex for a whole token does not keep, at the first lexeme of each mode that has "more".
func (j *moreJoiner) reportMore() {
	for _, m := range j.modes {
		own := j.in(m)
		if at := slices.IndexFunc(own, func(x *lexeme) bool { return x.more }); at >= 0 {
			j.lose(own[at].def.origin, "the parts that \"more\" joins are now one regex, which need not take the longest for each part; "+
				"and a token that the input ends in is an error, where ANTLR drops its text")
		}
	}
}

func (j *moreJoiner) tokensFrom(m *mode) []*lexeme {
	if known, ok := j.whole[m]; ok {
		return known
	}
	j.whole[m] = nil
	loop := nothing
	var tokens []*lexeme
	for _, x := range j.in(m) {
		switch {
		case !x.more:
			tokens = append(tokens, x)
		case len(x.moves) == 0:
			loop = oneOf(loop, x.body)
		default:
			tokens = append(tokens, j.continued(x)...)
		}
	}
	for i, x := range tokens {
		longer := *x
		longer.body = allOf(repeatOf(loop, "*?"), x.body)
		tokens[i] = &longer
	}
	j.whole[m] = tokens
	return tokens
}

// continued returns the tokens that begin with a lexeme which changes the mode.
func (j *moreJoiner) continued(first *lexeme) (tokens []*lexeme) {
	var ends []*lexeme
	if next := first.entered(); next != nil {
		j.inside[next], ends = true, j.tokensFrom(next)
	}
	j.chains += len(ends)
	if len(ends) == 0 || j.chains > maxChains {
		j.lose(first.def.origin, "%s is dropped: the token that it continues has no regex", first.def.name)
		return nil
	}
	for _, end := range ends {
		whole := *end
		whole.mode, whole.body, whole.moves = first.mode, allOf(first.body, end.body), slices.Clone(first.moves)
		whole.head = &lexeme{body: first.body}
		for _, step := range end.moves {
			last := len(whole.moves) - 1
			switch {
			case last >= 0 && whole.moves[last].push && step.to == nil:
				whole.moves = whole.moves[:last]
			case last == 0 && !whole.moves[0].push && !step.push && step.to == first.mode:
				whole.moves = nil
			default:
				whole.moves = append(whole.moves, step)
			}
		}
		tokens = append(tokens, &whole)
	}
	return tokens
}

// rankHead ranks a token that "more" joined against another of its mode. ANTLR chooses by the length of its first part alone.
func (l *antlrLexer) rankHead(whole, rival *lexeme, rivalFirst bool) (ranked bool) {
	head := whole.head
	if head == nil || rival.head != nil || whole.mode != rival.mode || head.pattern == nil || rival.pattern == nil {
		return false
	}
	tie := overlap(head, rival)
	if !outruns(rival, head) && (!tie || !rivalFirst) {
		return false
	}
	if outruns(head, rival) || tie && !rivalFirst {
		l.lose(whole.def.origin, "%s is now one token, and competes with %s by its whole length", whole.def.name, rival.name)
		return false
	}
	l.addList("@prefer", " >", []string{rival.name, whole.name})
	return true
}

// outruns reports whether long matches some text of which short matches a shorter start.
func outruns(long, short *lexeme) bool {
	if !pattern.CanBeginAlike(long.pattern, short.pattern) {
		return false
	}
	_, _, found := pattern.Join(1, long.pattern, short.pattern).SearchPast(
		func(at pattern.Tuple) bool { return short.pattern.Accepts(at[1]) },
		func(at pattern.Tuple) bool { return long.pattern.Accepts(at[0]) },
	)
	return found
}
