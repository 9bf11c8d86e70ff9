package engine

import (
	"errors"
	"maps"

	"gzl/internal/runtime/lex"
	"gzl/internal/runtime/run"
	"gzl/internal/runtime/tables"
)

// A point is a saved state of one language's parse, without its guests.
type point struct {
	tables   *tables.Tables
	phase    phase
	state    run.State
	before   lex.Before
	branches map[int]*run.State // see Machine.Branches; only those whose marks are still to come
}

// A request is what to parse from a point.
type request struct {
	*Options
	text  []byte // it starts at the point
	final bool   // nothing follows it
	until int    // stop at about the first token that ends here or later

	observe      func(*run.Machine) // if not nil, it may set an Observer
	endsAnywhere bool               // the end of the text is no error, wherever it comes
	embedded     bool               // see Machine.Embedded
	quiet        bool               // the errors will be dropped
	regions      *int               // if not nil, it numbers the regions of guests, at any depth, for their events
}

// A step is the result of parsing from one point to the next. Its session holds the output, and must be released.
type step struct {
	*session
	length, reach int
	end           *point // nil if nothing follows
	failure       error  // the syntax error that ended a parse without recovery
}

// ErrShortText says that a result depends on text that was not given.
var ErrShortText = errors.New("the parse needs more text")

// parse fails with ErrShortText or the error of the context.
func (p *point) parse(r request) (step, error) {
	if !r.final && len(r.text) < p.state.Held() {
		return step{}, ErrShortText
	}
	s := newSession(p.tables, r.Options)
	m := &s.machine
	if p.phase == passing && r.until < len(r.text) {
		r.text, r.final = r.text[:r.until], false
	}
	m.In.Reset(r.text, r.final, p.before)
	m.Embedded = r.embedded
	s.phase, s.cutter.target, s.endsAnywhere, s.quiet = p.phase, r.until, r.endsAnywhere, r.quiet
	if p.phase == parsing {
		s.cutter.base = m.Resume(&p.state)
		m.Branches = maps.Clone(p.branches)
	}
	if r.observe != nil {
		r.observe(m)
	}
	ready, err := s.advance()
	if !ready {
		s.release()
		if err == nil {
			err = ErrShortText
		}
		return step{}, err
	}
	made := step{session: s, length: len(s.batch.Text)}
	made.reach = max(m.Examined, m.In.Reach, made.length+1)
	if err != nil {
		if !errors.Is(err, errEnded) {
			made.failure = err
		}
		return made, nil
	}
	made.end = &point{tables: p.tables, phase: s.phase}
	if s.phase == parsing {
		made.end.state, made.end.before = s.cutter.base.State, m.Before(made.length)
		for pos, state := range m.Branches {
			if pos -= made.length; 0 <= pos && pos < made.end.state.Pos() {
				if made.end.branches == nil {
					made.end.branches = map[int]*run.State{}
				}
				made.end.branches[pos] = state
			}
		}
	}
	return made, nil
}

// compare is State.Compare for points.
func (p *point) compare(other *point, top int) (alike, equal bool) {
	if p.tables != other.tables || p.phase != other.phase || p.before != other.before || !maps.EqualFunc(p.branches, other.branches, sameState) {
		return false, false
	}
	return p.state.Compare(&other.state, top)
}

func sameState(a, b *run.State) bool {
	if a == b || a == nil || b == nil {
		return a == b
	}
	_, equal := a.Compare(b, 0)
	return equal
}
