package engine

import (
	"errors"
	"io"
	"unsafe"

	"gzl/internal/runtime/lex"
	"gzl/internal/runtime/output"
	"gzl/internal/runtime/run"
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

// A source makes batches from the text that it holds.
type source interface {
	// held returns that text, which a stream adds to, and its offset in the input.
	held() (*lex.Input, int64)
	// next passes a batch to deliver if it can make one, with the error that follows it, and returns what deliver does.
	// Otherwise it returns how long the held text must grow before it is worth trying again.
	next(deliver func(*Batch, error) error) (retryAt int, err error)
	stats() run.Stats
	release()
}

// A Stream parses one input, fed in chunks cut at any byte, and hands its output to a sink.
type Stream struct {
	source  source // nil once it has ended
	sink    func(*Batch) error
	maxHeld int
	buffer  []byte // where Write keeps the held text
	retryAt int
	lines   locator
	err     error
	stats   run.Stats
}

// NewStream returns a stream. The sink may be nil to only check the input.
func (g *Grammar) NewStream(form output.Form, opts Options, sink func(*Batch) error) *Stream {
	if len(g.Table().Embeds) == 0 {
		return g.NewHostStream(form, opts, sink)
	}
	return &Stream{source: &hostSource{options: opts, at: g.begin(form, 0)}, sink: sink, maxHeld: opts.maxHeld()}
}

// NewHostStream returns a stream that leaves out guests.
func (g *Grammar) NewHostStream(form output.Form, opts Options, sink func(*Batch) error) *Stream {
	s := newSession(g.Tables(form), &opts)
	s.silent, s.cutter.flushes = sink == nil, true
	return &Stream{source: s, sink: sink, maxHeld: s.maxHeld}
}

// Run parses a whole text without copying it, and closes the stream.
func (s *Stream) Run(text []byte) error {
	s.lines.whole = text
	for s.err == nil {
		in, offset := s.source.held()
		rest := text[offset:]
		if len(rest) <= s.maxHeld {
			in.Text = rest
			return s.Close()
		}
		in.Text = rest[:min(max(s.maxHeld, len(in.Text)+1, s.retryAt), len(rest))]
		if len(in.Text) == len(rest) {
			return s.Close()
		}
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
	in, _ := s.source.held()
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
	in, _ := s.source.held()
	in.Text = in.Text[:len(in.Text)+n]
	if len(in.Text) >= s.retryAt {
		s.feed()
	}
}

// Close ends the input.
func (s *Stream) Close() error {
	if s.source != nil {
		in, _ := s.source.held()
		in.Final = true
		s.feed()
	}
	if errors.Is(s.err, errEnded) {
		return nil
	}
	return s.err
}

// Stats returns the peaks so far.
func (s *Stream) Stats() Stats {
	if s.source != nil {
		s.stats = s.source.stats()
	}
	stateBytes := s.stats.Depth*run.SlotBytes + s.stats.Held + int(unsafe.Sizeof(run.State{}))
	return Stats{s.stats.Depth, s.stats.Lookahead, stateBytes, s.stats.Steps}
}

func (s *Stream) finish(err error) {
	if s.source != nil {
		s.stats, s.err = s.source.stats(), err
		s.source.release()
		s.source = nil
		spareText.Put(&s.buffer)
		s.lines.release()
	}
}

// feed parses as far as the held text allows.
func (s *Stream) feed() {
	for s.retryAt = 0; s.source != nil && s.retryAt == 0; {
		var err error
		s.retryAt, err = s.source.next(s.deliver)
		if err != nil {
			s.finish(err)
		}
	}
}

// deliver hands a batch to the sink, and returns the sink's error or else the one that ends the parse.
func (s *Stream) deliver(b *Batch, end error) error {
	in, _ := s.source.held()
	s.lines.locate(b.Offset, in.Text, b.Errors...)
	if err, ok := errors.AsType[*output.Error](end); ok {
		s.lines.locate(b.Offset, in.Text, err)
	}
	if end == nil {
		s.lines.pass(b.Text)
	}
	if s.sink != nil {
		if err := s.sink(b); err != nil {
			return err
		}
	}
	return end
}

// retryAfter returns the length at which to try again, when some of the held text has been read in vain.
// Trying again after each small chunk would read a long token quadratically.
func retryAfter(held, inVain, maxHeld int) int {
	if inVain <= 1<<10 {
		return held + 1
	}
	return max(min(held+inVain/2, maxHeld+1), held+1)
}

func (s *session) held() (*lex.Input, int64) { return &s.machine.In, s.machine.Offset }

func (s *session) stats() run.Stats { return s.machine.Stats }

func (s *session) next(deliver func(*Batch, error) error) (retryAt int, err error) {
	ready, err := s.advance()
	if ready {
		return 0, deliver(&s.batch, err)
	}
	held := len(s.machine.In.Text)
	return retryAfter(held, held-s.machine.Pos(), s.maxHeld), err
}
