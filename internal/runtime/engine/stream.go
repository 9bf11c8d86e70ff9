package engine

import (
	"errors"
	"io"
	"unsafe"

	"gzl/internal/runtime/output"
	"gzl/internal/runtime/run"
	"gzl/internal/runtime/tables"
	"gzl/internal/spare"
)

// readBytes is how much input is taken at a time.
const readBytes = 64 << 10

var spareText spare.Pool[byte]

// Stats are those of package parser, which describes them.
type Stats struct {
	Depth      int
	Lookahead  int
	StateBytes int
	Steps      int
}

// A Stream parses one input, fed in chunks cut at any byte, and hands its output to a sink.
type Stream struct {
	session *session // nil once it has ended
	sink    func(*Batch) error
	buffer  []byte // where Write keeps the held text
	retryAt int    // the length that the held text must reach before the parse can get further
	lines   locator
	err     error
	stats   run.Stats
}

// NewStream returns a stream. The sink may be nil to only check the input.
func (g *Grammar) NewStream(form output.Form, opts Options, sink func(*Batch) error) *Stream {
	s := newSession(g.Tables(form), &opts)
	s.silent, s.cutter.flushes = sink == nil, true
	if m := &s.machine; opts.Trace != nil {
		m.Observer.Decision = func(q *tables.Question, pos, tokens int) {
			at := &m.Tables.Net.States[q.State()]
			opts.Trace(Lookahead{at.Rule, int(at.Line), m.Offset + int64(pos), tokens})
		}
	}
	return &Stream{session: s, sink: sink}
}

// Machine returns the machine of a stream that has not ended, so that it can be observed.
func (s *Stream) Machine() *run.Machine { return &s.session.machine }

// Run parses a whole text without copying it, and closes the stream.
func (s *Stream) Run(text []byte) error {
	s.lines.whole = text
	for s.err == nil {
		m := s.Machine()
		rest := text[m.Offset:]
		if len(rest) <= s.session.maxHeld {
			m.In.Text = rest
			return s.Close()
		}
		m.In.Text = rest[:max(s.session.maxHeld, len(m.In.Text)+1)]
		s.feed()
	}
	return s.err
}

// Write parses the next chunk of input.
func (s *Stream) Write(chunk []byte) (int, error) {
	done := 0
	for s.err == nil && done < len(chunk) {
		n := copy(s.room(min(len(chunk)-done, readBytes)), chunk[done:])
		done += n
		s.add(n)
	}
	return done, s.err
}

// ReadFrom parses all that r holds.
func (s *Stream) ReadFrom(r io.Reader) (total int64, err error) {
	for s.err == nil {
		n, err := r.Read(s.room(readBytes))
		total += int64(n)
		s.add(n)
		if errors.Is(err, io.EOF) {
			break
		}
		if err != nil {
			s.finish(err)
		}
	}
	return total, s.err
}

// room returns space for n more bytes at the end of the held text.
func (s *Stream) room(n int) []byte {
	in := &s.Machine().In
	held := len(in.Text)
	if cap(in.Text)-held < n {
		if s.buffer == nil {
			s.buffer = spareText.Get()
		}
		if need := held + n; need+held/2 > cap(s.buffer) {
			s.buffer = make([]byte, 0, 2*need)
		}
		in.Text = append(s.buffer[:0], in.Text...)
	}
	return in.Text[held : held+n]
}

// add parses n bytes that have been put in the room.
func (s *Stream) add(n int) {
	in := &s.Machine().In
	in.Text = in.Text[:len(in.Text)+n]
	if len(in.Text) >= s.retryAt {
		s.feed()
	}
}

// Close ends the input.
func (s *Stream) Close() error {
	if s.session != nil {
		s.Machine().In.Final = true
		s.feed()
	}
	if errors.Is(s.err, errEnded) {
		return nil
	}
	return s.err
}

// Stats returns the peaks so far.
func (s *Stream) Stats() Stats {
	if s.session != nil {
		s.stats = s.Machine().Stats
	}
	stateBytes := s.stats.Depth*run.SlotBytes + s.stats.Held + int(unsafe.Sizeof(run.State{}))
	return Stats{s.stats.Depth, s.stats.Lookahead, stateBytes, s.stats.Steps}
}

func (s *Stream) finish(err error) {
	if s.session != nil {
		s.stats, s.err = s.Machine().Stats, err
		s.session.release()
		s.session = nil
		spareText.Put(&s.buffer)
	}
}

// feed parses as far as the held text allows.
func (s *Stream) feed() {
	for s.session != nil {
		m := s.Machine()
		ready, err := s.session.advance()
		if ready {
			err = s.deliver(err)
		}
		if err != nil {
			s.finish(err)
		} else if !ready {
			// Trying again after each small chunk would read a long token quadratically.
			s.retryAt = len(m.In.Text) + 1
			if stuck := len(m.In.Text) - m.Pos(); stuck > 1<<10 {
				s.retryAt = min(len(m.In.Text)+stuck/2, s.session.maxHeld+1)
			}
			return
		}
	}
}

// deliver hands the batch to the sink, and returns the sink's error or else the one that ends the parse.
func (s *Stream) deliver(end error) error {
	b, held := &s.session.batch, s.Machine().In.Text
	s.lines.locate(b.Offset, held, b.Errors...)
	if err, ok := errors.AsType[*output.Error](end); ok {
		s.lines.locate(b.Offset, held, err)
	}
	s.lines.pass(b.Text)
	if s.sink != nil {
		if err := s.sink(b); err != nil {
			return err
		}
	}
	return end
}
