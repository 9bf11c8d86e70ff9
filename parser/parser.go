package parser

import (
	"bytes"
	"errors"
	"io"
	"math"
	"slices"
	"unsafe"

	"gzl/internal/spare"
	"gzl/parser/internal/lex"
)

// The default caps.
const (
	defaultMaxDepth     = 100_000
	defaultMaxLookahead = 1_000_000
	defaultMaxHeld      = 64 << 20
)

// noLimit is a lifted cap. Positions within the held text must fit a Span.
const noLimit = math.MaxInt32

// spanBatchBytes is how much input goes into one Batch: enough to hide the cost of
// a call, and little enough that its records stay in the processor's cache.
const spanBatchBytes = 16 << 10

// eventBatchBytes is the same for events, which are many times the size of their text.
const eventBatchBytes = 2 << 10

// readBytes is how much input is taken at a time.
const readBytes = 64 << 10

var byteOrderMark = []byte("\xef\xbb\xbf")

// Options set up a parse. A zero cap is the default, and a negative one is lifted.
type Options struct {
	MaxDepth     int // frames on the stack; 100,000
	MaxLookahead int // tokens that one choice may read; 1,000,000
	MaxHeld      int // bytes of input held for a token or a choice; 64 MiB

	Recover bool            // go on after a syntax error; errors then arrive in batches
	Trace   func(Lookahead) // called for each decision that reads past one token
}

// A Lookahead is one decision that read past the next token.
type Lookahead struct {
	Rule   RuleID
	Line   int   // of the decision in the grammar's source
	Offset int64 // in the input
	Tokens int
}

// Output selects what batches carry.
type Output uint8

// The kinds of output.
const (
	Spans Output = iota
	Events
)

// A Batch covers the next stretch of input. The texts of all batches join to
// the whole input, and no token is cut. It is valid only during the sink's call.
type Batch struct {
	Offset int64 // of Text in the input
	Text   []byte
	Spans  []Span  // ordered, not overlapping and not empty; relative to Text
	Events []Event // relative to Text
	Errors []*Error
}

// Stats are the peaks of a parse so far.
type Stats struct {
	Depth      int // frames on the stack
	Lookahead  int // tokens read by one choice; a choice that the tables settle within 12 does not count
	StateBytes int // the stack, the text held for that choice, and the cursor
}

// A Parser parses one input, fed in chunks cut at any byte. Its memory does not
// grow with the input. It is not safe for concurrent use.
type Parser struct {
	*engine
	maxDepth, maxLookahead, maxHeld int
	recovers                        bool
	trace                           func(Lookahead)
	sink                            func(*Batch) error

	in      lex.Input
	buffer  []byte // where Write keeps in.Text
	offset  int64  // of in.Text in the input
	lines   lineCounter
	retryAt int // the length that in.Text must reach before the parse can get further
	phase   phase
	utf16   bool   // the input starts as if it were
	whole   []byte // the input, if Run has all of it
	counted int64  // how much of it lines has passed
	err     error

	main    walker
	spare   []*walker
	nesting int // spare walkers in use
	testing int // how many of them are predicates
	tested  map[testKey]int32
	answer  int32
	glances int // tokens that the hot loop may look ahead by itself
	failure failure

	reread, rereadEnd int
	stats             Stats
	heldPeak          int
	traces            []Lookahead
	watched           *watch

	cutter
	recovery

	untidy bool // a record may have no text
	batch  Batch
	held   []Event
}

type phase uint8

const (
	starting phase = iota
	parsing
	passing // a cap was passed, and the rest is plain text
	finished
)

func capOf(given, standard int) int {
	switch {
	case given < 0 || given > noLimit/2:
		return noLimit / 2
	case given == 0:
		return standard
	}
	return given
}

// NewParser returns a parser that hands its output to sink, which may be nil to only check the input.
func (g *Grammar) NewParser(out Output, opts Options, sink func(*Batch) error) *Parser {
	p := newParser(g.acquire(out), opts, sink)
	if p.main.out = spareRecords.Get(); out == Events {
		p.batch.Events = spareEvents.Get()
	}
	return p
}

// The buffers of parsers that have finished.
var (
	spareText    spare.Pool[byte]
	spareRecords spare.Pool[Span]
	spareEvents  spare.Pool[Event]
)

func newParser(e *engine, opts Options, sink func(*Batch) error) *Parser {
	p := &Parser{
		engine: e, sink: sink, recovers: opts.Recover, trace: opts.Trace,
		maxDepth:     capOf(opts.MaxDepth, defaultMaxDepth),
		maxLookahead: capOf(opts.MaxLookahead, defaultMaxLookahead),
		maxHeld:      capOf(opts.MaxHeld, defaultMaxHeld),
	}
	p.main = walker{automaton: &e.parse, slots: make([]slot, 32)}
	p.main.stack = append(p.main.slots[:0:3], slot{row: e.bottom})
	p.target = p.batchBytes()
	if p.trace == nil && p.maxLookahead >= maxGlance {
		p.glances = maxGlance
	}
	return p
}

// Run parses a whole text without copying it.
func (g *Grammar) Run(text []byte, out Output, opts Options, sink func(*Batch) error) error {
	p := g.NewParser(out, opts, sink)
	p.whole = text
	for p.err == nil {
		rest := text[p.offset:]
		if len(rest) <= p.maxHeld {
			p.in.Text = rest
			return p.Close()
		}
		p.in.Text = rest[:max(p.maxHeld, len(p.in.Text)+1)]
		p.feed()
	}
	return p.err
}

// Write parses the next chunk of input. It returns the sink's error, or an *Error that stopped the parse.
func (p *Parser) Write(chunk []byte) (int, error) {
	for done := 0; ; {
		if p.err != nil || done == len(chunk) {
			return done, p.err
		}
		n := copy(p.room(min(len(chunk)-done, readBytes)), chunk[done:])
		p.in.Text, done = p.in.Text[:len(p.in.Text)+n], done+n
		p.feed()
	}
}

// ReadFrom parses all that r holds. Close must still follow.
func (p *Parser) ReadFrom(r io.Reader) (total int64, err error) {
	for p.err == nil {
		n, err := r.Read(p.room(readBytes))
		p.in.Text, total = p.in.Text[:len(p.in.Text)+n], total+int64(n)
		if p.feed(); errors.Is(err, io.EOF) {
			break
		} else if err != nil {
			p.finish(err)
		}
	}
	return total, p.err
}

// room returns space for n more bytes at the end of the held text.
func (p *Parser) room(n int) []byte {
	held := len(p.in.Text)
	if cap(p.in.Text)-held < n {
		if p.buffer == nil {
			p.buffer = spareText.Get()
		}
		if need := held + n; need+held/2 > cap(p.buffer) {
			p.buffer = make([]byte, 0, 2*need)
		}
		p.in.Text = append(p.buffer[:0], p.in.Text...)
	}
	return p.in.Text[held : held+n]
}

// Close ends the input. With Recover only the sink can fail: after a passed cap
// the rest of the input comes as plain text.
func (p *Parser) Close() error {
	p.in.Final = true
	p.feed()
	if errors.Is(p.err, errClosed) {
		return nil
	}
	return p.err
}

var errClosed = errors.New("the parser is closed")

// Stats returns the peaks so far.
func (p *Parser) Stats() Stats {
	s := p.stats
	s.StateBytes = s.Depth*int(unsafe.Sizeof(slot{})) + p.heldPeak + int(unsafe.Sizeof(cursor{}))
	return s
}

func (p *Parser) finish(err error) {
	if p.phase != finished {
		p.phase, p.err = finished, err
		p.mu.Lock()
		spent := p.spent()
		p.mu.Unlock()
		p.release(p.engine, spent)
		spareText.Put(&p.buffer)
		spareRecords.Put(&p.main.out)
		spareEvents.Put(&p.batch.Events)
	}
}

// feed parses as far as the held text allows.
func (p *Parser) feed() {
	if len(p.in.Text) < p.retryAt && !p.in.Final {
		return
	}
	for p.phase != finished {
		p.mu.Lock()
		ready, err := p.advance()
		p.mu.Unlock()
		if !ready {
			// Trying again after each small chunk would read a long token quadratically.
			stuck := len(p.in.Text) - p.main.pos
			if p.retryAt = len(p.in.Text) + 1; stuck > 1<<10 {
				p.retryAt = min(len(p.in.Text)+stuck/2, p.maxHeld+1)
			}
			return
		}
		for _, t := range p.traces {
			p.trace(t)
		}
		if p.traces = p.traces[:0]; p.sink != nil {
			if sinkErr := p.sink(&p.batch); sinkErr != nil {
				err = sinkErr
			}
		}
		if err != nil {
			p.finish(err)
		}
	}
}

// advance parses until a batch is ready. An error means that the batch is the last.
func (p *Parser) advance() (ready bool, err error) {
	p.in.Starved = false
	if p.phase == starting && !p.begin() {
		return false, nil
	}
	if p.phase == passing {
		return p.passText()
	}
	p.discard()
	for {
		p.aim()
		o := p.drive(&p.main)
		if o == refused && !p.seesFailure() {
			o = starved
		} else if o == refused && p.recovers {
			o = p.repair()
		}
		switch o {
		case goOn:
		case paused, starved:
			if p.consider(o) {
				return true, nil
			}
			if o == paused {
				continue
			}
			if len(p.in.Text) <= p.maxHeld {
				return false, nil
			}
			p.limit(&p.main, "a token or a choice here needs more text than the limit of %d bytes", p.maxHeld)
			return true, p.stopAt(limited)
		case accepted:
			p.emit(len(p.main.out), len(p.in.Text), len(p.errors))
			return true, errClosed
		default:
			return true, p.stopAt(o)
		}
	}
}

// begin steps over a byte order mark, once there is enough text to tell.
func (p *Parser) begin() bool {
	text, w := p.in.Text, &p.main
	if p.in.Touch(len(byteOrderMark) - 1); p.in.Starved {
		return false
	}
	p.phase, p.utf16, w.row = parsing, startsLikeUTF16(text), p.start()
	p.skipMark()
	p.base = p.save()
	return true
}

func (p *Parser) skipMark() {
	if w := &p.main; bytes.HasPrefix(p.in.Text, byteOrderMark) {
		if w.pos = len(byteOrderMark); p.traced {
			w.out = append(w.out, Span{0, uint32(w.pos), p.leafScript(Event{Kind: Trivia})})
		}
	}
}

// stopAt emits what was parsed before an error that ends the parse.
func (p *Parser) stopAt(o outcome) error {
	w := &p.main
	err := p.describe(p.failure)
	err.Limit = o == limited
	if !p.recovers {
		p.locate([]*Error{err})
		records, end := len(w.out), w.pos
		if p.traced {
			records, end = p.boundary()
		}
		p.emit(records, end, 0)
		return err
	}
	p.abandon(w)
	p.errors = append(p.errors, err)
	p.emit(len(w.out), w.pos, len(p.errors))
	p.phase = passing
	return nil
}

// passText hands on text that is not parsed.
func (p *Parser) passText() (bool, error) {
	p.discard()
	n := len(p.in.Text)
	if n == 0 && !p.in.Final {
		return false, nil
	}
	if p.main.out = p.main.out[:0]; p.traced && n > 0 {
		p.main.out = append(p.main.out, Span{0, uint32(n), p.leafScript(Event{Kind: Skipped})})
	}
	if p.emit(len(p.main.out), n, 0); p.in.Final {
		return true, errClosed
	}
	return true, nil
}

// emit makes the batch of the first records, bytes and errors. They are dropped by the next discard.
func (p *Parser) emit(records, length, errs int) {
	b := &p.batch
	b.Offset, b.Text, b.Errors = p.offset, p.in.Text[:length:length], slices.Clone(p.errors[:errs])
	p.locate(b.Errors)
	switch {
	case p.sink == nil:
	case p.traced:
		b.Events, _ = p.expand(b.Events[:0], p.main.out[:records], 0, &p.held)
	default:
		b.Spans = p.settle(p.main.out[:records:records])
	}
	p.emitted = extent{records, length, errs}
	p.offset += int64(length)
	if p.whole == nil {
		p.lines.pass(b.Text)
	}
	p.in.Drop(length)
}
