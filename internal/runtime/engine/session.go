package engine

import (
	"bytes"
	"context"
	"errors"
	"slices"
	"sync"

	"gzl/internal/runtime/output"
	"gzl/internal/runtime/repair"
	"gzl/internal/runtime/run"
	"gzl/internal/runtime/tables"
)

// How much input goes into one batch: enough to hide the cost of a call, and little enough
// that its records stay in the processor's cache. Events are many times the size of their text.
const (
	spanBatchBytes  = 16 << 10
	eventBatchBytes = 2 << 10
)

var byteOrderMark = []byte("\xef\xbb\xbf")

// A Batch is that of package parser, which describes it.
type Batch struct {
	Offset int64
	Text   []byte
	Spans  []output.Span
	Events []output.Event
	Errors []*output.Error
	Guests []GuestEvent
}

type phase uint8

const (
	starting phase = iota
	parsing
	passing // a cap was passed, and the rest is plain text
)

// errEnded follows the last batch of an input.
var errEnded = errors.New("the parser is closed")

// A session drives a machine through the text that it holds, one batch at a time.
type session struct {
	machine      run.Machine
	context      context.Context // or nil
	recovers     bool
	maxHeld      int
	silent       bool // nobody reads the spans or events
	endsAnywhere bool // see request
	quiet        bool // see request
	phase        phase
	cutter       cutter

	batch    Batch
	marks    []output.Mark // those of the batch
	emitted  run.Extent    // the batch, until it is discarded
	expander tables.Expander

	// Buffers for the batch's guests.
	inputs     []*input
	guestSpans []output.Span
	merged     []output.Span // the batch's spans with those
}

// sessions keeps buffers between inputs. Most files are smaller than the buffers that they pass through.
var sessions = sync.Pool{New: func() any { return new(session) }}

// maxKeptRecords is the longest buffer that is kept. Only an unusual input needs more.
const maxKeptRecords = 256 << 10

func newSession(t *tables.Tables, opts *Options) *session {
	s := sessions.Get().(*session)
	s.machine.Reset(t, opts.limits())
	s.context, s.recovers, s.maxHeld, s.silent = opts.Context, opts.Recover, opts.maxHeld(), false
	s.phase, s.emitted, s.endsAnywhere, s.quiet = starting, run.Extent{}, false, false
	if m := &s.machine; opts.Trace != nil {
		m.Observer.Decision = func(q *tables.Question, pos, tokens int) {
			at := &t.Net.States[q.State()]
			opts.Trace(Lookahead{at.Rule, int(at.Line), m.Offset + int64(pos), tokens})
		}
	}
	s.cutter = cutter{target: batchBytes(t.Form)}
	return s
}

// release gives up a session, which must not be used again.
func (s *session) release() {
	if cap(s.machine.Records())+cap(s.batch.Events)+cap(s.guestSpans)+s.machine.Stats.Depth <= maxKeptRecords {
		s.machine.DropText()
		for _, in := range s.inputs {
			in.empty()
		}
		s.inputs = s.inputs[:0]
		s.batch = Batch{Events: s.batch.Events[:0]}
		sessions.Put(s)
	}
}

func batchBytes(form output.Form) int {
	if form == output.Events {
		return eventBatchBytes
	}
	return spanBatchBytes
}

func (s *session) cancelled() error {
	if s.context == nil {
		return nil
	}
	return s.context.Err()
}

// advance parses until a batch is ready, or more text is needed. An error means that nothing follows.
func (s *session) advance() (ready bool, err error) {
	m := &s.machine
	m.In.Starved = false
	s.discard()
	if s.phase == starting && !s.begin() {
		return false, nil
	}
	if s.phase == passing {
		return s.passText()
	}
	for {
		o := s.driveAndRepair()
		if err := s.cancelled(); err != nil {
			return false, err
		}
		switch o {
		case run.Accepted:
			s.emit(run.Extent{Records: len(m.Records()), Bytes: len(m.In.Text), Errors: len(m.Errors)})
			return true, errEnded
		case run.Refused, run.Limited:
			return true, s.stop()
		default:
		}
		if final, ok := s.cutter.cut(m, o, s.recovers, !s.quiet); ok {
			s.emit(final)
			return true, nil
		}
		if o == run.Starved && len(m.In.Text) <= s.maxHeld {
			return false, nil
		}
		if o == run.Starved {
			m.Limit("a token or a choice here needs more text than the limit of %d bytes", s.maxHeld)
			return true, s.stop()
		}
	}
}

// driveAndRepair drives the machine until it stops for anything but an error that can be repaired.
func (s *session) driveAndRepair() run.Outcome {
	m := &s.machine
	for s.cancelled() == nil {
		o := m.Drive(s.cutter.until(m))
		switch {
		case o != run.Refused:
			return o
		case s.endsAnywhere && m.In.Final && m.Failure.Start == len(m.In.Text) && m.EndHere():
			continue
		case !repair.CanDescribe(m):
			return run.Starved
		case !s.recovers:
			return o
		}
		s.cutter.hasNext = false
		if o = repair.Repair(m, &s.cutter.base, s.quiet); o != run.Paused {
			return o
		}
	}
	return run.Limited
}

// begin steps over a byte order mark, once there is enough text to tell.
func (s *session) begin() bool {
	m := &s.machine
	m.In.Touch(len(byteOrderMark) - 1)
	if m.In.Starved {
		return false
	}
	if bytes.HasPrefix(m.In.Text, byteOrderMark) {
		m.SkipOrigin(len(byteOrderMark))
	}
	if s.quiet {
		m.Recovery.FullCreditAt = repair.UnreadDebt
	}
	s.phase, s.cutter.base = parsing, m.Save()
	return true
}

// stop emits what was parsed before an error that ends the parse. It returns that error, unless the batch holds it.
func (s *session) stop() error {
	m := &s.machine
	err := repair.Describe(m, m.Failure)
	if s.recovers {
		m.Abandon()
		m.Errors = append(m.Errors, err)
		s.emit(run.Extent{Records: len(m.Records()), Bytes: m.Pos(), Errors: len(m.Errors)})
		s.phase = passing
		return nil
	}
	final := run.Extent{Records: len(m.Records()), Bytes: m.Pos()}
	if m.Tables.Form == output.Events {
		final = m.Boundary()
	}
	s.emit(final)
	return err
}

// passText hands on text that is not parsed.
func (s *session) passText() (ready bool, err error) {
	m := &s.machine
	if len(m.In.Text) == 0 && !m.In.Final {
		return false, nil
	}
	m.SkipAll()
	s.emit(run.Extent{Records: len(m.Records()), Bytes: len(m.In.Text)})
	if m.In.Final {
		return true, errEnded
	}
	return true, nil
}

// emit makes a batch of the start of the output. The next advance discards it.
func (s *session) emit(final run.Extent) {
	m, b := &s.machine, &s.batch
	all, records := m.Tables.Records, m.Records()[:final.Records:final.Records]
	b.Offset, b.Text, b.Errors = m.Offset, m.In.Text[:final.Bytes:final.Bytes], slices.Clone(m.Errors[:final.Errors])
	s.emitted = final
	if s.silent {
		return
	}
	s.marks = all.Marks(s.marks[:0], records)
	switch {
	case m.Tables.Form == output.Events:
		b.Events = s.expander.Expand(all, b.Events[:0], records, 0)
	case all.Direct && !m.HasEmptyTokens:
		b.Spans = records
	default:
		b.Spans = all.Spans(m.Records(), len(records), m.In.Text)
	}
}

func (s *session) discard() {
	if s.emitted != (run.Extent{}) {
		s.machine.Discard(s.emitted)
		s.emitted, s.cutter.target = run.Extent{}, batchBytes(s.machine.Tables.Form)
	}
}
