package engine

import (
	"errors"
	"slices"

	"gzl/internal/runtime/lex"
	"gzl/internal/runtime/output"
	"gzl/internal/runtime/run"
)

// A hostSource streams a language that has guests. It goes from checkpoint to checkpoint, as a document does.
type hostSource struct {
	options Options
	step    Options // those of the present step
	at      *Checkpoint
	in      lex.Input
	offset  int64
	regions int
	peaks   run.Stats
}

// slackBytes is about how much text a parse needs beyond where it stops.
const slackBytes = 512

func (h *hostSource) held() (*lex.Input, int64) { return &h.in, h.offset }

func (h *hostSource) stats() run.Stats { return h.peaks }

func (h *hostSource) release() {}

func (h *hostSource) next(deliver func(*Batch, error) error) (retryAt int, err error) {
	h.step = h.options
	text, options := h.in.Text, &h.step
	r := request{Options: options, text: text, final: h.in.Final, until: batchBytes(h.at.host.tables.Form), regions: new(h.regions)}
	if !r.final {
		r.until = min(r.until, len(text)-slackBytes-min(len(text)/8, 3*slackBytes))
		if r.until <= h.at.Ahead() && len(text) <= options.maxHeld() {
			return max(h.at.Ahead()+slackBytes, len(text)) + 1, nil
		}
	}
	var traced []Lookahead
	if options.Trace != nil {
		options.Trace = func(l Lookahead) { traced = append(traced, l) }
	}
	if options.MaxSteps > 0 {
		options.MaxSteps = max(options.MaxSteps-h.peaks.Steps, 1)
	}
	var sinkErr error
	stretch, err := h.at.parse(r, func(s *step) {
		for _, l := range traced {
			if s.end == nil || int(l.Offset) < s.length+s.end.state.Pos() {
				l.Offset += h.offset
				h.options.Trace(l)
			}
		}
		stats := s.machine.Stats
		h.peaks = run.Stats{
			Depth: max(h.peaks.Depth, stats.Depth), Lookahead: max(h.peaks.Lookahead, stats.Lookahead),
			Held: max(h.peaks.Held, stats.Held), Steps: h.peaks.Steps + stats.Steps,
		}
		end := h.place(s)
		sinkErr = deliver(&s.batch, end)
	})
	if errors.Is(err, ErrShortText) {
		return max(retryAfter(len(text), len(text), options.maxHeld()), len(text)+len(text)/8), nil
	}
	if err != nil {
		return 0, err
	}
	h.at, h.regions, h.in.Text = stretch.End, *r.regions, text[stretch.Length:]
	h.offset += int64(stretch.Length)
	return 0, sinkErr
}

// place moves the output of a step to its place in the input, and returns the error that follows it, if any.
func (h *hostSource) place(s *step) error {
	b, end := &s.batch, s.failure
	if !h.options.Recover && len(b.Errors) > 0 {
		end = b.Errors[0]
		cutAt(b, uint32(max(output.Anchor(b.Errors[0]), 0)))
	}
	b.Offset = h.offset
	for _, err := range b.Errors {
		err.Move(h.offset)
	}
	if err, ok := errors.AsType[*output.Error](end); ok {
		err.Move(h.offset)
	}
	for i := range b.Guests {
		b.Guests[i].From += h.offset
		b.Guests[i].To += h.offset
	}
	if end == nil && s.end == nil {
		return errEnded
	}
	return end
}

// cutAt drops all of a batch from a guest's error on.
func cutAt(b *Batch, length uint32) {
	b.Text, b.Errors = b.Text[:min(int(length), len(b.Text))], nil
	b.Spans = slices.DeleteFunc(b.Spans, func(s output.Span) bool { return s.End > length })
	b.Events = slices.DeleteFunc(b.Events, func(ev output.Event) bool { return ev.End > length })
	b.Guests = slices.DeleteFunc(b.Guests, func(ev GuestEvent) bool { return ev.To > int64(length) })
}
