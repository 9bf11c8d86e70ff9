package parser

import (
	"context"
	"io"

	"gzl/internal/runtime/engine"
)

// Options set up a parse. A zero cap is the default, and a negative one is lifted.
type Options struct {
	MaxDepth     int // frames on the stack; 100,000
	MaxLookahead int // tokens that one choice may read; 1,000,000
	MaxHeld      int // bytes of input held for a token or a choice; 64 MiB
	MaxSteps     int // see Stats.Steps; no cap

	Recover bool            // go on after a syntax error; errors then arrive in batches
	Context context.Context // if not nil, the parse ends with its error soon after it is cancelled
	Trace   func(Lookahead) // called for each decision that reads past one token
}

// A Lookahead is a decision of a Rule, written at a Line of the grammar, that read some Tokens from an Offset in the input.
type Lookahead = engine.Lookahead

// Stats are the peaks and the work of a parse so far.
type Stats struct {
	Depth      int // frames on the stack
	Lookahead  int // tokens read by one choice; a choice that the tables settle within 12 does not count
	StateBytes int // the stack, the text held for that choice, and the cursor
	Steps      int // the work of long lookahead, predicates and repairs, which is all that can grow faster than the input
}

// A Parser parses one input, fed in chunks cut at any byte. Its memory does not
// grow with the input. It is not safe for concurrent use.
type Parser struct {
	stream *engine.Stream
}

// NewParser returns a parser that hands its output to sink, which may be nil to only check the input.
func (g *Grammar) NewParser(out Output, opts Options, sink func(*Batch) error) *Parser {
	return &Parser{g.engine().NewStream(out, engine.Options(opts), adapt(sink))}
}

func adapt(sink func(*Batch) error) func(*engine.Batch) error {
	if sink == nil {
		return nil
	}
	var batch Batch
	return func(b *engine.Batch) error {
		batch = Batch{b.Offset, b.Text, b.Spans, b.Events, b.Errors, batch.Guests[:0]}
		for _, ev := range b.Guests {
			batch.Guests = append(batch.Guests, GuestEvent{ev.Event, (*Grammar)(ev.Grammar), ev.Depth, ev.Region, ev.From, ev.To, ev.Text})
		}
		return sink(&batch)
	}
}

// Run parses a whole text without copying it.
func (g *Grammar) Run(text []byte, out Output, opts Options, sink func(*Batch) error) error {
	return g.NewParser(out, opts, sink).stream.Run(text)
}

// Write parses the next chunk of input. It returns the sink's error, the context's, or an *Error that stopped the parse.
func (p *Parser) Write(chunk []byte) (int, error) { return p.stream.Write(chunk) }

// ReadFrom parses all that r holds. Close must still follow.
func (p *Parser) ReadFrom(r io.Reader) (int64, error) { return p.stream.ReadFrom(r) }

// Close ends the input. With Recover only the sink or the context can fail it: after a passed cap
// the rest of the input comes as plain text.
func (p *Parser) Close() error { return p.stream.Close() }

// Stats returns the peaks so far.
func (p *Parser) Stats() Stats { return Stats(p.stream.Stats()) }
