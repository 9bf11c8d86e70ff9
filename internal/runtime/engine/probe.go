package engine

import (
	"bytes"
	"context"
	"slices"
	"strings"
	"unicode"

	"gzl/internal/runtime/lex"
	"gzl/internal/runtime/repair"
	"gzl/internal/runtime/run"
	"gzl/internal/runtime/tables"
	"gzl/internal/table"
	"gzl/internal/table/editing"
)

// A Probe is a parse that has stopped at a place in a text, and tries what might be written there.
// It is not safe for concurrent use.
type Probe struct {
	machine *run.Machine
	text    []byte // up to the place
	before  lex.Before
	at      run.Snapshot

	// Dropped is the text that the parse has passed over to get here, if the repair of an error would have skipped the place too.
	Dropped struct{ Start, End int }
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
		o := m.Drive(run.Unlimited)
		switch {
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
			fixed := slices.Clone(m.Edits)
			p.read(text, true)
			if repair.Repair(m, &s.cutter.base, false) != run.Paused {
				return nil
			}
			// What the repair does after the last token is for the text that follows, which is yet to be typed.
			m.Edits = slices.DeleteFunc(m.Edits, func(e run.Edit) bool { return e.Pos >= min(max(p.lastTokenEnd(), lastFailure+1), offset) })
			if i := slices.IndexFunc(m.Edits, p.skipsPlace); i >= 0 {
				return p.readTail(&s.cutter.base, fixed, lastFailure, m.Edits[i].Pos)
			}
			for i := range m.Edits {
				m.Edits[i].End = min(m.Edits[i].End, offset)
			}
			p.read(p.text, false)
		}
	}
	return nil // the offset is before the end of a byte order mark
}

func (p *Probe) lastTokenEnd() int { return len(bytes.TrimRight(p.text, " \t")) }

// skipsPlace reports whether an edit may skip the text just before the place, and go on past it.
func (p *Probe) skipsPlace(e run.Edit) bool {
	return e.Kind == run.Delete && e.End >= p.lastTokenEnd() || e.Kind == run.Resync && !bytes.ContainsAny(p.text[e.Pos:], "\r\n")
}

// maxTail bounds the text that readTail tries, since it tries each suffix.
const maxTail = 300

// readTail goes on by dropping as little as lets the rest of the text parse: from the
// failure, or from where its repair began to skip. It returns nil if nothing does.
func (p *Probe) readTail(base *run.Snapshot, fixed []run.Edit, failure, skipped int) *Probe {
	m := p.machine
	p.read(p.text, false)
	var quote, previous rune
	for i, r := range string(p.text[failure:]) + " " {
		end, betweenTokens := failure+i, quote == 0 && (!isInWord(previous) || !isInWord(r))
		if r == quote || r == '\n' {
			quote = 0
		} else if quote == 0 && editing.IsQuoteMark(r) {
			quote = r
		}
		previous = r
		if i == 0 || !betweenTokens || end < len(p.text)-maxTail {
			continue
		}
		starts := []int{failure, min(skipped, failure)}
		if end >= p.lastTokenEnd() {
			starts = starts[1:] // no tail speaks against the repair
		}
		for _, start := range slices.Compact(starts) {
			m.Edits = append(slices.Clip(fixed), run.Edit{Kind: run.Delete, Pos: start, End: end})
			m.Restore(base)
			if p.finish() == run.Starved {
				p.at, p.Dropped.Start, p.Dropped.End = m.Save(), start, end
				return p
			}
		}
	}
	return nil
}

func isInWord(r rune) bool { return r == '_' || unicode.IsLetter(r) || unicode.IsDigit(r) }

// finish drives the machine until it has read all the text, or fails.
func (p *Probe) finish() run.Outcome {
	for {
		if o := p.machine.Drive(run.Unlimited); o != run.Paused {
			return o
		}
	}
}

func (p *Probe) read(text []byte, final bool) {
	in := &p.machine.In
	origin := in.Origin
	in.Reset(text, final, p.before)
	in.Origin = min(origin, len(text))
}

// drive parses with some more text, and returns the failure, if there is one.
func (p *Probe) drive(more string, final bool, see func(run.Lexeme, *tables.Candidates)) (run.Failure, bool) {
	m := p.machine
	p.text = slices.Grow(p.text, len(more))
	p.read(append(p.text, more...), final)
	m.Restore(&p.at)
	m.Observer = run.Observer{From: len(p.text), Token: see}
	o := p.finish()
	return m.Failure, o != run.Starved && o != run.Accepted
}

// stranger is text that hardly any token starts with or goes on with.
const stranger = "\x00"

// enders are the characters that may end a token which goes on over blanks, like the text of a template.
const enders = "\n!\"#$%&'()*+,-./:;<=>?@[\\]^`{|}~"

// Takes reports whether a literal can come after some more text, and would be read as itself.
func (p *Probe) Takes(more string, id table.TokenID) bool {
	text := p.machine.Tables.Net.Tokens[id].Text
	want := run.Lexeme{Start: len(p.text) + len(more), End: len(p.text) + len(more) + len(text), Column: tables.ColumnOf(id)}
	try := func(after string, final bool) (takes, known bool) {
		var found run.Lexeme
		failure, failed := p.drive(more+text+after, final, func(l run.Lexeme, _ *tables.Candidates) {
			if l.Start <= want.Start && want.Start < l.End {
				found = l
			}
		})
		return found == want && (!failed || failure.Start >= want.End), failed || found != (run.Lexeme{})
	}
	// A blank leaves open what follows. But it may also be part of a longer token, and then nothing is found.
	for _, after := range []string{" ", stranger} {
		if takes, known := try(after, false); known {
			return takes
		}
	}
	// The end of the text rules out most places at once. It proves nothing, since it also cuts a comment short.
	if takes, _ := try("", true); !takes {
		return false
	}
	for after := range strings.SplitSeq(enders, "") {
		if takes, _ := try(after, false); takes {
			return true
		}
	}
	return false
}

// Refuses reports whether the parse fails within some more text.
func (p *Probe) Refuses(more string) bool {
	failure, failed := p.drive(more+" ", false, nil)
	return failed && failure.Start < len(p.text)+len(more)
}

// Only returns the token that must come after some more text, if there is just one.
func (p *Probe) Only(more string) (table.TokenID, bool) {
	failure, failed := p.drive(more+stranger, false, nil)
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
