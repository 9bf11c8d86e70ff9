package lex

import (
	"slices"
	"sync/atomic"
	"unicode/utf8"

	"gzl/internal/table"
)

// A quest is what a walk looks for.
type quest uint8

const (
	everyEnd    quest = iota
	anyEnd            // only whether there is one
	lastEnd           // a state that loops on itself is visited only where the loop ends
	allowedEnds       // the same, unless a match may count within the loop and not at its end; the visitor may refuse an end by what follows it
)

// A visitor is told where a pattern ends, and returns the state to go on from; nil refuses that end.
type visitor func(s *State, end int) *State

// walk runs the automaton. It remembers where a long stretch led to nothing, and so never reads that again for the same quest.
// In text that is being read again, it also remembers the matches that a stretch led to.
func (a *Automaton) walk(s *State, in *Input, pos int, q quest, visit visitor) {
	trail, hits, text, reach, earlierReach := len(in.trail), len(in.hits), in.Text, pos, in.Reach
	keepsHits := q == anyEnd || q >= lastEnd && pos < in.Rereading
	in.Reach = 0 // to learn how far this walk looks, with those that its visitor makes
	for s != a.dead {
		if !s.matched || q == allowedEnds || q == lastEnd && !s.follows {
			limit := len(text)
			if !s.matched || s.follows || keepsHits {
				limit = min(limit, (pos+in.dropped+milestoneSpacing-1)&-milestoneSpacing-in.dropped)
			}
			pos = a.passLoop(s, text[:limit], pos)
		}
		reach = pos
		var next *State
		if s.matched {
			next = visit(s, pos)
		}
		if next != nil {
			if keepsHits {
				a.noteHits(in, hits, s, pos)
			} else {
				in.trail = in.trail[:trail]
			}
			s = next
		}
		if (next == nil || keepsHits) && (pos+in.dropped)%milestoneSpacing < utf8.UTFMax {
			here := milestone{s, pos + in.dropped, q}
			if known, ok := in.outcomes[here]; ok {
				reach = known.reach - in.dropped
				if reach <= len(text) { // a repair's trial may see less of the text, and is then starved
					in.replay(known, here, hits, visit)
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
		in.remember(in.trail[trail:], in.hits[hits:])
	}
	in.trail, in.hits = in.trail[:trail], in.hits[:hits]
	in.Reach = max(in.Reach, earlierReach)
}

// passLoop returns the end of the ASCII bytes from pos on that are known to leave a state as it is.
// Before each of them, whatever must not follow one of its matches does follow.
func (a *Automaton) passLoop(s *State, text []byte, pos int) int {
	row, loop := (*[rowRoom]uint32)(a.rows.View()[s.Row:]), live+s.Row
	end := pos
	for end < len(text) && text[end] < utf8.RuneSelf && atomic.LoadUint32(&row[a.groups[text[end]]]) == loop {
		if s.follows && !s.refused.meets(only(rune(text[end]))) {
			break
		}
		end++
	}
	return end
}

// noteHits records an end that a visitor has accepted. The walk's hits are those from first on.
func (a *Automaton) noteHits(in *Input, first int, s *State, end int) {
	note := func(c Candidate) { in.addHit(first, hit{c, s, end + in.dropped}) }
	note(Candidate{Token: table.None})
	for _, token := range s.vetoed {
		note(Candidate{token, observer})
	}
	for _, c := range s.matches {
		if a.counts(c.Token, in, end) {
			note(c)
		}
	}
}

// addHit adds a hit in place of any earlier one for the same candidate.
func (in *Input) addHit(first int, h hit) {
	others := slices.DeleteFunc(in.hits[first:], func(old hit) bool { return old.Candidate == h.Candidate })
	in.hits = append(in.hits[:first+len(others)], h)
}

// replay visits the ends that an earlier walk found after a milestone.
func (in *Input) replay(known outcome, from milestone, first int, visit visitor) {
	for _, h := range known.hits {
		if h.end > from.pos {
			visit(h.state, h.end-in.dropped)
			in.addHit(first, h)
		}
	}
}

// remember keeps the outcome of a walk for some milestones that it passed, if that stretch is long.
func (in *Input) remember(passed []milestone, hits []hit) {
	reach := in.Reach - 1
	if in.Starved || reach+in.dropped-passed[0].pos <= milestoneSpacing {
		return
	}
	if in.outcomes == nil {
		in.outcomes = map[milestone]outcome{}
	}
	known := outcome{reach + in.dropped, slices.Clone(hits)}
	for _, m := range passed {
		in.outcomes[m] = known
	}
	in.Rereading = max(in.Rereading, reach)
}

// Reread says that some text was read for a match that is not taken.
func (in *Input) Reread(start, end int) {
	if end-start > milestoneSpacing {
		in.Rereading = max(in.Rereading, end)
	}
}
