package engine

import (
	"context"
	"slices"

	"gzl/internal/runtime/lex"
	"gzl/internal/runtime/repair"
	"gzl/internal/runtime/run"
	"gzl/internal/runtime/tables"
	"gzl/internal/table"
)

// A Probe is a parse that has stopped at a place in a text, and tries what might be written there.
// It is not safe for concurrent use.
type Probe struct {
	machine *run.Machine
	text    []byte // up to the place
	before  lex.Before
	at      run.Snapshot
}

// Probe parses from c up to an offset of a text, which starts where c's Stretch does. What lies beyond
// the offset only helps to repair the errors before it. Probe returns nil if the parse cannot get there.
func (c *Checkpoint) Probe(ctx context.Context, text []byte, offset int) *Probe {
	if c.host.phase == passing {
		return nil
	}
	s := newSession(c.host.tables, &Options{Recover: true, Context: ctx})
	m := &s.machine
	p := &Probe{machine: m, text: slices.Clone(text[:offset]), before: c.host.before}
	m.In.Reset(text, true, p.before)
	if c.host.phase == parsing {
		s.cutter.base = m.Resume(&c.host.state)
	} else {
		s.begin()
	}
	p.read(p.text, false)
	for lastFailure := -1; m.Pos() <= offset; {
		switch o := m.Drive(run.Unlimited); {
		case o == run.Starved:
			p.at = m.Save()
			return p
		case o == run.Paused && m.EditsPassed() == len(m.Edits):
			m.DropEdits()
			s.cutter.base = m.Save()
		case o == run.Paused:
		case o != run.Refused || m.Failure.Start == lastFailure:
			return nil
		default:
			lastFailure = m.Failure.Start
			p.read(text, true)
			if repair.Repair(m, &s.cutter.base, false) != run.Paused {
				return nil
			}
			m.Edits = slices.DeleteFunc(m.Edits, func(e run.Edit) bool { return e.Pos >= offset })
			for i := range m.Edits {
				m.Edits[i].End = min(m.Edits[i].End, offset)
			}
			p.read(p.text, false)
		}
	}
	return nil // the offset is before the end of a byte order mark
}

func (p *Probe) read(text []byte, final bool) {
	in := &p.machine.In
	origin := in.Origin
	in.Reset(text, final, p.before)
	in.Origin = min(origin, len(text))
}

// drive parses with some more text, and returns the failure, if there is one.
func (p *Probe) drive(more string, see func(run.Lexeme, *tables.Candidates)) (run.Failure, bool) {
	m := p.machine
	p.text = slices.Grow(p.text, len(more))
	p.read(append(p.text, more...), false)
	m.Restore(&p.at)
	m.Observer = run.Observer{From: len(p.text), Token: see}
	o := run.Paused
	for o == run.Paused {
		o = m.Drive(run.Unlimited)
	}
	return m.Failure, o != run.Starved
}

// stranger is text that hardly any token starts with or goes on with.
const stranger = "\x00"

// Takes reports whether a literal can come next, and would be read as itself.
func (p *Probe) Takes(id table.TokenID) bool {
	text := p.machine.Tables.Net.Tokens[id].Text
	want := run.Lexeme{Start: len(p.text), End: len(p.text) + len(text), Column: tables.ColumnOf(id)}
	// A blank leaves open what follows. But it may also be part of a longer token, and then nothing is found.
	for _, after := range []string{" ", stranger} {
		var found run.Lexeme
		failure, failed := p.drive(text+after, func(l run.Lexeme, _ *tables.Candidates) {
			if l.Start <= want.Start && want.Start < l.End {
				found = l
			}
		})
		if failed || found != (run.Lexeme{}) {
			return found == want && (!failed || failure.Candidates != nil && failure.Start >= want.End)
		}
	}
	return false
}

// Only returns the token that must come after some more text, if there is just one.
func (p *Probe) Only(more string) (table.TokenID, bool) {
	failure, failed := p.drive(more+stranger, nil)
	if !failed || failure.Candidates == nil || failure.Start != len(p.text)+len(more) {
		return 0, false
	}
	tokens := failure.Candidates.Tokens.List()
	if len(tokens) != 1 || int(tokens[0]) >= len(p.machine.Tables.Net.Grammar.Tokens) {
		return 0, false
	}
	return tokens[0], true
}

// Candidates parses from c, and returns the tokens that were tried for the one at an offset of a text, and those that matched.
// The text starts where c's Stretch does. The candidates are nil if no token is read there.
func (c *Checkpoint) Candidates(opts Options, text []byte, offset int) (tried *tables.Candidates, matches []lex.Found) {
	for p, at := &c.host, 0; p != nil && tried == nil && at <= offset; {
		observe := func(m *run.Machine) {
			m.Observer = run.Observer{From: offset - at, Token: func(l run.Lexeme, candidates *tables.Candidates) {
				if tried == nil && at+l.Start <= offset && offset < at+l.End {
					tried, matches = candidates, m.Matches(l.Start, candidates)
					for i := range matches {
						matches[i].End += at
					}
				}
			}}
		}
		s, err := p.parse(request{Options: &opts, text: text[at:], final: true, until: eventBatchBytes, observe: observe})
		if err != nil {
			return nil, nil
		}
		p, at = s.end, at+s.length
		s.release()
	}
	return tried, matches
}

// Tables returns those that the checkpoint's parse uses.
func (c *Checkpoint) Tables() *tables.Tables { return c.host.tables }
