package lex

import (
	"unicode/utf8"

	"gzl/internal/runtime/store"
)

// A quest is what a walk looks for.
type quest uint8

const (
	everyEnd    quest = iota
	anyEnd            // only whether there is one
	lastEnd           // a state that loops on itself is visited only where the loop ends
	allowedEnds       // the same, unless a match may count within the loop and not at its end; the visitor may refuse an end by what follows it
)

// walk runs the automaton. Wherever a pattern ends, it goes on from the state that visit returns; nil refuses that end.
// It remembers where a long stretch led to nothing, and so never reads that again for the same quest.
func (a *Automaton) walk(s *State, in *Input, pos int, q quest, visit func(s *State, end int) *State) {
	trail, text, reach, earlierReach, matched := len(in.trail), in.Text, pos, in.Reach, false
	in.Reach = 0 // to learn how far this walk looks, with those that its visitor makes
	for s != a.dead {
		if !s.matched || q == allowedEnds && s.follows {
			nextRemembered := (pos+in.dropped+milestoneSpacing-1)&-milestoneSpacing - in.dropped
			pos = a.passLoop(s, text[:min(len(text), nextRemembered)], pos)
		} else if q >= lastEnd && !s.follows {
			pos = a.passLoop(s, text, pos)
		}
		reach = pos
		var next *State
		if s.matched {
			next = visit(s, pos)
		}
		if next != nil {
			s, matched = next, q == anyEnd
			if !matched {
				in.trail = in.trail[:trail]
			}
		} else if (pos+in.dropped)%milestoneSpacing < utf8.UTFMax {
			here := milestone{s, pos + in.dropped, q}
			if known, ok := in.outcomes[here]; ok {
				reach, matched = known.reach-in.dropped, known.matched
				if matched {
					visit(s, pos)
				}
				break
			}
			in.trail = append(in.trail, here)
		}
		if len(s.threads) == 0 {
			break
		}
		if !utf8.FullRune(text[pos:]) {
			reach = len(text)
			if pos == len(text) || !in.Final {
				break
			}
		}
		r, size := utf8.DecodeRune(text[pos:])
		if size > 1 || r == utf8.RuneError {
			reach = max(reach, min(pos+utf8.UTFMax, len(text))-1)
		}
		s = a.step(s, r)
		pos += size
	}
	in.Touch(reach)
	if len(in.trail) > trail {
		in.remember(in.trail[trail:], matched)
		in.trail = in.trail[:trail]
	}
	in.Reach = max(in.Reach, earlierReach)
}

// passLoop returns the end of the ASCII bytes from pos on that are known to leave a state as it is.
// Before each of them, whatever must not follow one of its matches does follow.
func (a *Automaton) passLoop(s *State, text []byte, pos int) int {
	rows := a.rows.View()
	for pos < len(text) && s.refused.meets(only(rune(text[pos]))) && store.Entry(rows, s.Row+uint32(a.groups[text[pos]])) == live+s.Row {
		pos++
	}
	return pos
}

// remember keeps the outcome of a walk for the milestones that it passed after its last match, if that stretch is long.
func (in *Input) remember(passed []milestone, matched bool) {
	reach := in.Reach - 1
	if in.Starved || reach+in.dropped-passed[0].pos <= milestoneSpacing {
		return
	}
	if in.outcomes == nil {
		in.outcomes = map[milestone]outcome{}
	}
	for _, m := range passed {
		in.outcomes[m] = outcome{reach + in.dropped, matched}
	}
	in.Failing = max(in.Failing, reach)
}
