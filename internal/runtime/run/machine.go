// Package run is the running parser: it reads text through the tables, and writes records.
// Its whole state between two tokens is a State, which can be saved, restored and compared.
package run

import (
	"fmt"
	"math"

	"gzl/internal/runtime/lex"
	"gzl/internal/runtime/network"
	"gzl/internal/runtime/output"
	"gzl/internal/runtime/tables"
)

// Unlimited is a position or a count that is never reached. Positions within the held text must fit a Span.
const Unlimited = math.MaxInt32

// Limits bound a parse.
type Limits struct {
	Depth     int             // frames on the stack
	Lookahead int             // tokens that one choice may read
	Steps     int             // see Stats.Steps
	Done      <-chan struct{} // closed to cancel the parse; may be nil
}

// DefaultLookahead is the usual Limits.Lookahead. A higher one also lifts the bound on the lookahead tables.
const DefaultLookahead = 1_000_000

// Stats are the peaks and the work of a parse so far.
type Stats struct {
	Depth     int // frames on the stack
	Lookahead int // tokens read by one choice; a choice that the tables settle quickly does not count
	Held      int // bytes read by one choice

	// Steps counts the work of lookahead and predicates, all but the shortest. It does not
	// depend on which tables are filled. Apart from it, parsing takes constant time for each token.
	Steps int
}

// An Observer sees what the parser does. The zero Observer sees nothing and costs nothing.
type Observer struct {
	// Token is called for each token from the position From on that is found outside a predicate, in lookahead too.
	Token func(Lexeme, *tables.Candidates)
	From  int
	// Decision is called for each decision that reads past one token.
	Decision func(q *tables.Question, pos, tokens int)
}

// An Outcome is why a walker stopped.
type Outcome uint8

// The outcomes.
const (
	goOn     Outcome = iota
	Paused           // where it was asked to
	Starved          // it needs more input, and can be driven again
	Accepted         // the input or the trivia rule has ended
	decided          // a lookahead has its answer
	Refused          // a syntax error, in Machine.Failure
	Limited          // a limit was passed, or the parse was cancelled; see Machine.Failure
)

// A Failure is a token that was refused, and where.
type Failure struct {
	Lexeme
	Candidates *tables.Candidates // nil for a limit
	Reason     string             // if it is not merely unexpected
	captures   *entry
}

// Captures returns the captures that were live at the failure.
func (f *Failure) Captures() lex.Captures { return &scanner{captures: f.captures} }

// A Machine parses one input at a time. It is not safe for concurrent use.
type Machine struct {
	Tables   *tables.Tables
	Limits   Limits
	Observer Observer
	In       lex.Input
	Offset   int64 // of In.Text in the input, or in what is left of it if Resumed
	Resumed  bool  // the parse began at a saved State
	Embedded bool  // the input is a guest's, so its host's goes on after it
	Examined int   // like In.Reach, with the text that was read before a Restore

	Edits    []Edit          // applied to the text as the parser meets them
	Errors   []*output.Error // of the edits that the parse has passed
	Trying   bool            // the parse is a trial: it reports no errors, and colours no skipped text
	Recovery Recovery
	Failure  Failure
	Stats    Stats

	// Branches has, by the position of each token that starts a set of branches, the state in which each of them starts.
	Branches map[int]*State

	HasEmptyTokens bool // a record may have no text
	Lowest         int  // the nodes of the saved stack above this depth have been read

	net     *network.Network
	layout  *network.Layout
	columns *tables.Columns
	lexer   lex.View
	main    walker
	looking looking
	pins    []pin
	scratch scanScratch
}

// Reset prepares a machine, which may be zero, to start an input. It keeps only its buffers.
func (m *Machine) Reset(t *tables.Tables, limits Limits) {
	in, slots := m.In, m.main.slots
	if slots == nil {
		slots = make([]slot, 32)
	}
	*m = Machine{
		Tables: t, Limits: limits, In: in, Edits: m.Edits[:0],
		net: t.Net, layout: &t.Net.Layout, columns: t.Columns,
		main:    walker{automaton: t.Parse, slots: slots, out: m.main.out[:0]},
		looking: looking{automaton: t.Lookahead(), spare: m.looking.spare},
		scratch: m.scratch,
	}
	m.In.Reset(nil, false, lex.Before{})
	m.main.row = t.Start
	m.main.scanner.line.fresh = m.layout.Blocks
	m.main.emptyStack()
}

// SkipOrigin steps over the first n bytes of the input, which are a byte order mark.
func (m *Machine) SkipOrigin(n int) {
	m.In.Origin = n
	m.main.recordRange(0, n, m.Tables.Records.ByteOrderMark)
	m.main.pos = n
}

// SkipAll replaces the output with a record that skips all of the text.
func (m *Machine) SkipAll() {
	m.main.out = m.main.out[:0]
	if n := len(m.In.Text); n > 0 {
		m.main.recordRange(0, n, m.Tables.Records.Skipped)
	}
}

// DropText lets go of the input.
func (m *Machine) DropText() {
	m.In.Reset(nil, false, lex.Before{})
	m.main.text, m.looking.quick.text, m.scratch.line.Text = nil, nil, nil
	for _, w := range m.looking.spare {
		w.text = nil
	}
}

// Pos returns where the parse is in the text.
func (m *Machine) Pos() int { return m.main.pos }

// BetweenTokens reports whether no token has been found that is yet to be taken.
func (m *Machine) BetweenTokens() bool { return !m.main.pending }

// Records returns what the parse has written. It is valid until the parse goes on.
func (m *Machine) Records() []tables.Record { return m.main.out }

// LastToken returns the index of the last token's record. It changes with each token.
func (m *Machine) LastToken() int { return m.main.mark }

// Drive parses up to the first token that ends at until or later.
func (m *Machine) Drive(until int) Outcome {
	m.main.until = until
	return m.drive(&m.main)
}

// DriveWithin is Drive on the text before end. Wanting more of it counts as a pause.
func (m *Machine) DriveWithin(until, end int) Outcome {
	text, final := m.In.Text, m.In.Final
	end = max(end, m.main.pos)
	if end > len(text) {
		return m.Drive(until)
	}
	m.In.Text, m.In.Final = text[:end], false
	o := m.Drive(until)
	m.In.Text, m.In.Final, m.In.Starved = text, final, false
	if o == Starved {
		return Paused
	}
	return o
}

// Limit ends the parse where it is.
func (m *Machine) Limit(format string, args ...any) Outcome { return m.limit(&m.main, format, args...) }

func (m *Machine) limit(w *walker, format string, args ...any) Outcome {
	m.Failure = Failure{Lexeme: Lexeme{Start: w.pos, End: w.pos}, Reason: fmt.Sprintf(format, args...)}
	return Limited
}

func (m *Machine) fail(w *walker, reason string) Outcome {
	if m.looking.predicates == 0 {
		m.Failure = Failure{w.next, m.candidates(w), reason, w.scanner.captures}
	}
	return Refused
}

// checkCancelled ends the parse if it has been cancelled.
func (m *Machine) checkCancelled(w *walker) Outcome {
	select {
	case <-m.Limits.Done:
		return m.limit(w, "the parse was cancelled")
	default:
		return goOn
	}
}

func (m *Machine) candidates(w *walker) *tables.Candidates {
	return m.Tables.Candidates(w.automaton, w.place())
}
