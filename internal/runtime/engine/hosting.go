package engine

import (
	"cmp"
	"errors"
	"slices"
	"strings"

	"gzl/internal/runtime/output"
	"gzl/internal/runtime/repair"
	"gzl/internal/table"
)

// MaxGuestDepth bounds guests within guests, each of which reads the text again. Deeper ones are plain text.
const MaxGuestDepth = 50

// aheadBytes is the least that a host reads ahead for a guest, which must be repair.Backup past its checkpoint.
const aheadBytes = 320

// A GuestEvent is that of package parser, which describes it.
type GuestEvent struct {
	output.Event
	Grammar  *Grammar
	Depth    int
	Region   int
	From, To int64
	Text     []byte
}

// hosting adds the output of guests to one step of their host.
type hosting struct {
	request
	from *Checkpoint
	step *step
	collector

	// The host reads ahead of the step when a guest needs more text.
	ahead       *point
	aheadOffset int

	spans  []output.Span
	errors []*output.Error
	read   []regionReading
}

// addGuests changes the step's output, and fills in the guests' part of the checkpoint after it.
func (h *hosting) addGuests(end *Checkpoint) error {
	h.collector = collector{setting: h.from.setting.cloneSetting(), embeds: h.from.grammar.Table().Embeds, text: h.request.text, inputs: h.step.inputs}
	for _, r := range h.from.regions {
		r.errors = slices.Clip(r.errors)
		h.open = append(h.open, h.begin(r))
	}
	h.collect(h.step, 0, false)
	open := slices.Clone(h.open)
	for _, in := range h.inputs {
		in.whole = in.closed
	}
	h.ahead, h.aheadOffset, end.setting = h.step.end, h.step.length, h.cloneSetting()
	// A guest that goes on needs text beyond the step. Without it, it would parse all of its text in vain.
	if slices.ContainsFunc(open, h.needsText) {
		if err := h.readAhead(); err != nil {
			return err
		}
	}
	for _, in := range h.inputs {
		if err := h.runGuest(in); err != nil {
			return err
		}
	}
	for _, in := range open {
		end.regions = append(end.regions, in.region)
	}
	for i, r := range h.from.regions {
		read := regionReading{goesOn: i < len(open) && open[i] == h.inputs[i]}
		if r.guest != nil {
			read.places = max(r.guest.host.state.Depth()-h.inputs[i].lowest, 0)
		}
		h.read = append(h.read, read)
	}
	b := &h.step.batch
	h.step.inputs, h.step.guestSpans = h.inputs, h.spans
	if len(h.spans) > 0 {
		byStart := func(a, b output.Span) int { return cmp.Compare(a.Start, b.Start) }
		if !slices.IsSortedFunc(h.spans, byStart) {
			slices.SortFunc(h.spans, byStart)
		}
		h.step.merged = overlay(h.step.merged[:0], b.Spans, h.spans)
		b.Spans = h.step.merged
	}
	if len(h.errors) > 0 {
		b.Errors = append(b.Errors, h.errors...)
		slices.SortStableFunc(b.Errors, func(a, b *output.Error) int { return cmp.Compare(output.Anchor(a), output.Anchor(b)) })
	}
	return nil
}

// needsText reports whether an open input has a guest that has not yet read past the step.
func (h *hosting) needsText(in *input) bool {
	return in.guest != nil && in.parsed <= in.own || in.parsed == unstarted && h.from.grammar.guestOf(in) != nil
}

// guestOf returns the language of a region, or nil.
func (g *Grammar) guestOf(r *input) *Grammar {
	embed := &g.Table().Embeds[r.embed]
	switch {
	case embed.Branch != table.None:
		return g
	case embed.Guest != table.None:
		return g.private(embed.Guest)
	case g.guests == nil || len(r.name) > maxNameBytes:
		return nil
	case embed.NameSlot == 0:
		return g.guests(embed.Language)
	}
	if name := strings.TrimSpace(r.name); name != "" {
		return g.guests(name)
	}
	return nil
}

func (h *hosting) startGuest(in *input) {
	c := h.from
	in.parsed = 0
	guest := c.grammar.guestOf(in)
	switch {
	case guest == nil || c.depth >= MaxGuestDepth:
	case c.grammar.Table().Embeds[in.embed].Branch == table.None:
		in.guest = guest.begin(c.host.tables.Form, c.depth+1)
	case in.branch != nil:
		in.guest = &Checkpoint{grammar: guest, host: point{tables: c.host.tables, phase: parsing, state: *in.branch}, depth: c.depth + 1}
	}
	if h.regions != nil {
		*h.regions++
		in.number = *h.regions
	}
}

// runGuest parses an input past the end of the step, or to its end if it is whole, and takes the output that lies within the step.
func (h *hosting) runGuest(in *input) error {
	if in.parsed == unstarted {
		h.startGuest(in)
	}
	embed := &h.from.grammar.Table().Embeds[in.embed]
	options := *h.Options
	options.Recover, options.Trace = true, nil
	for in.guest != nil && (in.whole || in.parsed <= in.own) {
		r := request{Options: &options, text: in.Text[min(in.parsed, len(in.Text)):], final: in.closed, until: max(in.own-in.parsed, 0) + 1, regions: h.regions}
		r.endsAnywhere, r.quiet = in.cutOff || embed.Branch != table.None, h.quiet || embed.Quiet
		r.embedded = h.embedded || embed.Branch == table.None
		stretch, err := in.guest.parse(r, func(s *step) { h.keepOutput(in, embed, s) })
		if errors.Is(err, ErrShortText) {
			err = h.readAhead()
		} else if err == nil {
			in.guest = stretch.End
			in.parsed += stretch.Length
		}
		if err != nil {
			return err
		}
	}
	for len(in.errors) > 0 && !in.closed && int64(len(in.Text)) <= max(int64(in.parsed), in.errors[len(in.errors)-1].End) {
		if err := h.readAhead(); err != nil {
			return err
		}
	}
	h.takeSpans(in)
	h.takeErrors(in)
	in.parsed = max(in.parsed-in.own, 0)
	return nil
}

// readAhead gives the open inputs more text. Each call reads several times as much, so a long guest token takes linear time.
func (h *hosting) readAhead() error {
	if h.ahead == nil {
		return ErrShortText
	}
	options := *h.Options
	options.Trace = nil
	r := h.request
	r.Options, r.text, r.until = &options, r.text[h.aheadOffset:], max(3*(h.aheadOffset-h.step.length), aheadBytes)
	if !r.final {
		r.until = max(min(r.until, len(r.text)-aheadBytes), aheadBytes)
	}
	s, err := h.ahead.parse(r)
	if err != nil {
		return err
	}
	defer s.release()
	h.collect(&s, h.aheadOffset, true)
	h.step.reach = max(h.step.reach, h.aheadOffset+s.reach)
	h.step.machine.Lowest = min(h.step.machine.Lowest, s.machine.Lowest)
	h.ahead = s.end
	h.aheadOffset += s.length
	return nil
}

// keepOutput adds the output of a guest's step to its region. Events are handed on at once.
func (h *hosting) keepOutput(in *input, embed *table.Embed, s *step) {
	at := uint32(in.parsed)
	for _, span := range s.batch.Spans {
		in.found = append(in.found, output.Span{Start: span.Start + at, End: span.End + at, Style: span.Style})
	}
	for _, err := range s.batch.Errors {
		if !embed.Quiet {
			err.Move(int64(in.parsed))
			err.Expected = nil            // they are the guest's tokens
			output.SetHindsight(err, nil) // the text before it is the host's
			if in.isCutBeforeBreak(int(err.Start)) {
				repair.AtEmbeddedEnd(err)
			}
			in.errors = append(in.errors, err)
		}
	}
	in.lowest = min(in.lowest, s.machine.Lowest)
	h.step.machine.Stats.Steps += s.machine.Stats.Steps
	// The nodes of a branch began before it, so they make no tree of their own.
	if embed.Branch != table.None || h.from.host.tables.Form != output.Events || len(in.pieces) == 0 {
		return
	}
	guests := &h.step.batch.Guests
	for _, ev := range s.batch.Events {
		start, end := in.HostRange(in.parsed+int(ev.Start), in.parsed+int(ev.End))
		*guests = append(*guests, GuestEvent{ev, in.guest.grammar, in.guest.depth, in.number, int64(start), int64(end), s.batch.Text[ev.Start:ev.End]})
	}
	for _, ev := range s.batch.Guests {
		start, end := in.HostRange(in.parsed+int(ev.From), in.parsed+int(ev.To))
		ev.From, ev.To = int64(start), int64(end)
		*guests = append(*guests, ev)
	}
}

// takeSpans moves the spans within the step from a region to the host, cut at the ends of the host's tokens.
func (h *hosting) takeSpans(in *input) {
	var rest []output.Span
	i, own := 0, uint32(in.own)
	for _, span := range in.found {
		for span.Start < min(span.End, own) {
			for in.pieceEnd(i) <= int(span.Start) {
				i++
			}
			end, shift := min(span.End, uint32(in.pieceEnd(i))), uint32(in.pieces[i].host-in.pieces[i].guest)
			h.spans = append(h.spans, output.Span{Start: span.Start + shift, End: end + shift, Style: span.Style})
			span.Start = end
		}
		if span.Start < span.End {
			rest = append(rest, output.Span{Start: span.Start - own, End: span.End - own, Style: span.Style})
		}
	}
	in.spans = rest
}

// takeErrors does the same for errors. Those at the guest's end go with its last token.
func (h *hosting) takeErrors(in *input) {
	var rest []*output.Error
	hasEnded := in.guest == nil && in.parsed <= in.own
	for _, kept := range in.errors {
		err := *kept
		if output.Anchor(&err) >= int64(in.own) && !hasEnded || len(in.pieces) == 0 {
			err.Move(int64(-in.own))
			rest = append(rest, &err)
			continue
		}
		output.MapRanges(&err, func(start, end int64) (int64, int64) {
			from, to := in.HostRange(int(start), int(end))
			return int64(from), int64(to)
		})
		h.errors = append(h.errors, &err)
	}
	in.errors = rest
}

// overlay appends some spans, and what they leave uncovered of others.
func overlay(out, under, over []output.Span) []output.Span {
	covered := uint32(0)
	for _, span := range under {
		for len(over) > 0 && over[0].Start < span.End {
			if start := max(span.Start, covered); start < over[0].Start {
				out = append(out, output.Span{Start: start, End: over[0].Start, Style: span.Style})
			}
			out, covered, over = append(out, over[0]), over[0].End, over[1:]
		}
		span.Start = max(span.Start, covered)
		if span.Start < span.End {
			out = append(out, span)
		}
	}
	return append(out, over...)
}

// GuestAt returns the guest whose text holds the byte at an offset, that text, and the byte's offset in it. The grammar is nil if there is none.
// It parses from a checkpoint within no region, whose Stretch starts where the text does.
func (g *Grammar) GuestAt(opts Options, text []byte, offset int, from *Checkpoint) (*Grammar, *Excerpt, int) {
	if len(g.Table().Embeds) == 0 {
		return nil, nil, 0
	}
	opts.Recover = true
	c := collector{setting: from.setting.cloneSetting(), embeds: g.Table().Embeds, text: text}
	for p, at := &from.host, 0; p != nil && (at <= offset || len(c.open) > 0); {
		s, err := p.parse(request{Options: &opts, text: text[at:], final: true, until: eventBatchBytes})
		if err != nil {
			return nil, nil, 0
		}
		c.inputs = slices.DeleteFunc(c.inputs, func(in *input) bool {
			_, holds := in.guestOffset(offset)
			return in.closed && !holds
		})
		c.collect(&s, at, false)
		p = s.end
		at += s.length
		s.release()
	}
	for _, in := range c.inputs {
		if within, ok := in.guestOffset(offset); ok && g.Table().Embeds[in.embed].Branch == table.None {
			return g.guestOf(in), &in.Excerpt, within
		}
	}
	return nil, nil, 0
}
