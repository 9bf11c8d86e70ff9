package parser

import (
	"bytes"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"gzl/internal/table"
)

// A footprint is a token on the way to an error, and what could have stood there.
type footprint struct {
	lexeme
	from    int // where to insert before it
	site    *site
	touches bool // from is the end of the token before
}

func (p *Parser) note(w *walker) {
	step := footprint{w.next, w.pos, p.siteAt(w.automaton, w.row), false}
	if step.site.tokens.has(p.stop) {
		return // a trivia rule ends here, and the text around it goes on
	}
	for _, seen := range slices.Backward(p.trail) {
		if seen.start > step.start || seen.lexeme == step.lexeme {
			return // a lookahead came by first, with more candidates
		}
		if seen.start < step.start {
			break
		}
	}
	if n := len(p.trail); n > 0 {
		switch last := p.trail[n-1]; {
		case last.column == p.noToken:
			step.from, step.touches, p.trail = last.from, last.touches, p.trail[:n-1]
		case last.end > last.start && last.column != columnOf(table.EOL) && last.end <= step.start:
			step.from, step.touches = last.end, true
		}
	}
	p.trail = append(p.trail, step)
}

// footprints returns the token that fails after some edits, and then up to back tokens before it.
func (s *search) footprints(after []edit, back int) []footprint {
	s.tracing, s.trail = true, s.trail[:0]
	s.try(after, maxHorizon)
	s.tracing = false
	floor := s.from.pos
	if all := slices.Concat(s.fixed, after); len(all) > 0 {
		floor = max(floor, all[len(all)-1].end)
	}
	var steps []footprint
	for _, step := range slices.Backward(slices.Clone(s.trail[max(len(s.trail)-back-1, 0):])) {
		if step.start < floor {
			break
		}
		if step.column == s.noToken && step.end == step.start && step.start < len(s.in.Text) {
			step.end = s.junk(step.start).end
			s.starved = s.starved || s.in.Starved
		}
		if step.from <= floor && len(s.fixed)+len(after) > 0 {
			step.from, step.touches = floor, true
		}
		steps = append(steps, step)
	}
	return steps
}

// withinText returns the places before the punctuation that an unclosed string ends with, as in `f("a);`.
func (s *search) withinText(steps []footprint) (inner []footprint) {
	if len(steps) < 2 || steps[0].site.follow.scopes != 0 || len(s.tables.Trivia) == 0 {
		return nil
	}
	text := steps[1]
	for at := text.end - 1; at > text.start && len(inner) < maxSkips; at-- {
		if c := rune(s.in.Text[at]); c >= utf8.RuneSelf || unicode.IsLetter(c) || unicode.IsDigit(c) {
			break
		}
		inner = append(inner, footprint{lexeme{at, at, s.noToken}, at, steps[0].site, false})
	}
	return inner
}

// insertions returns an edit for each token that could stand at a footprint, the likeliest first.
func (s *search) insertions(step footprint, at int) (punctuation, others []edit) {
	set := slices.Clone(step.site.tokens)
	for _, id := range s.fallbacks {
		for _, t := range s.tables.Tokens[id].InsertBefore {
			if step.site.tokens.has(id) {
				set.add(t) // it brings the fallback token with it
			}
		}
	}
	tokens := s.writable(set)
	s.sortByUse(tokens)
	for _, t := range tokens {
		e := edit{kind: insertEdit, pos: at, end: at, token: t, touches: step.touches && (at == step.from || step.from == step.start)}
		switch {
		case t == table.EOF:
		case s.tables.Tokens[t].Text != "" && !s.tables.Tokens[t].Word:
			punctuation = append(punctuation, e)
		default:
			others = append(others, e)
		}
	}
	return punctuation, others
}

// maxRun bounds the tokens that one deletion takes.
const maxRun = 32

// runs returns deletions of several tokens in a row on one line, as a stray paste needs.
func (s *search) runs(steps []footprint) (runs [][]edit) {
	for _, step := range steps {
		end := step.end
		for range maxRun {
			if s.in.Touch(end); step.end == step.start || end == len(s.in.Text) {
				break
			}
			next := s.junk(end).end
			if s.in.Starved || bytes.IndexByte(s.in.Text[end:next], '\n') >= 0 {
				break
			}
			if end = next; s.in.Text[end-1] > ' ' {
				runs = append(runs, []edit{{kind: deleteEdit, pos: step.start, end: end}})
			}
		}
		s.starved = s.starved || s.in.Starved
	}
	return runs
}

// A stray one of these makes one token of what were several, so it may be deleted alone.
const quotes = "\"'`/"

// changes returns the ways to extend some edits by one token, the likeliest
// first. A replacement counts as one change.
func (s *search) changes(after []edit, steps []footprint) [][]edit {
	var plain, replacing [][]edit
	for _, step := range steps {
		var removal []edit
		if step.end > step.start {
			removal = []edit{{kind: deleteEdit, pos: step.start, end: step.end}}
		} else if token := TokenID(step.column - 1); token == table.Indent || token == table.Dedent || slices.Contains(s.forced, token) {
			removal = []edit{{kind: ignoreEdit, pos: step.start, end: step.start, token: token}}
			if s.failure.reason != "" {
				removal = append(removal, edit{kind: ignoreEdit, pos: step.start, end: step.start, token: token, adopts: true})
			}
		}
		if step.end > step.start+1 && strings.IndexByte(quotes, s.in.Text[step.start]) >= 0 {
			removal = append(removal, edit{kind: deleteEdit, pos: step.start, end: step.start + 1})
		}
		punctuation, others := s.insertions(step, step.from)
		for _, e := range slices.Concat(punctuation, removal, others) {
			plain = append(plain, append(slices.Clip(after), e))
		}
		if step.end > step.start && len(after) == 0 {
			for _, e := range slices.Concat(s.insertions(step, step.end)) {
				replacing = append(replacing, []edit{removal[0], e})
			}
		}
	}
	return append(plain, replacing...)
}
