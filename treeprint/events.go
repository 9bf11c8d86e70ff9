package treeprint

import (
	"io"

	"gzl/parser"
)

var eventNames = [...]string{
	parser.Open: "open", parser.Close: "close", parser.Wrap: "wrap", parser.Token: "token",
	parser.Trivia: "trivia", parser.Missing: "missing", parser.Skipped: "skipped",
}

// An EventWriter prints a parser's events as JSON Lines.
type EventWriter struct {
	out     encoder
	grammar *parser.Grammar
}

// NewEventWriter returns a writer whose Batch method is a sink for parser.Events.
func NewEventWriter(to io.Writer, g *parser.Grammar) *EventWriter {
	return &EventWriter{encoder{to: to}, g}
}

// File writes the line that tells one input's events from the next's.
func (w *EventWriter) File(path string) error {
	w.begin("file")
	w.out.name("path", path)
	w.out.raw("}\n")
	return w.out.flush()
}

// Batch writes a batch's events, then those of its guests, and then its errors.
func (w *EventWriter) Batch(b *parser.Batch) error {
	for i := range b.Events {
		e := &b.Events[i]
		w.event(w.grammar, e, b.Offset+int64(e.Start), b.Offset+int64(e.End), b.Text[e.Start:e.End], false)
		w.out.raw("}\n")
	}
	for i := range b.Guests {
		e := &b.Guests[i]
		w.event(e.Grammar, &e.Event, e.From, e.To, e.Text, true)
		w.out.name("language", e.Grammar.Language().Name)
		w.out.number("region", int64(e.Region))
		w.out.raw("}\n")
	}
	for _, err := range b.Errors {
		w.begin("error")
		w.out.errorFields(err)
		w.out.raw("}\n")
	}
	return w.out.flush()
}

func (w *EventWriter) begin(kind string) {
	w.out.begin()
	w.out.raw(`"event":"`)
	w.out.raw(kind)
	w.out.raw(`"`)
}

// event writes an event, all but the end of its line. A guest's is of a kind of its own, so that a reader of the host's tree can pass over it.
func (w *EventWriter) event(g *parser.Grammar, e *parser.Event, start, end int64, text []byte, guest bool) {
	out := &w.out
	if guest {
		w.begin("guest")
		out.name("kind", eventNames[e.Kind])
	} else {
		w.begin(eventNames[e.Kind])
	}
	switch e.Kind {
	case parser.Open, parser.Wrap, parser.Close:
		out.name("rule", g.RuleName(e.Rule))
		out.flag("hidden", e.Kind == parser.Close && e.Label == 0 && g.RuleHidden(e.Rule))
		out.flag("trivia", e.Kind == parser.Open && e.Trivia)
		out.flag("before", e.Kind == parser.Open && g.RuleBefore(e.Rule))
		if e.Kind == parser.Close && e.Label != 0 {
			out.name("label", g.Name(e.Label))
		}
	case parser.Token, parser.Trivia, parser.Missing:
		if e.Kind == parser.Trivia && e.Token == 0 {
			out.name("token", "$bom")
		} else {
			out.name("token", g.TokenName(e.Token))
		}
	}
	if e.Named && e.Kind != parser.Close {
		out.name("slot", g.Name(e.Slot))
	}
	if e.Kind != parser.Open && e.Kind != parser.Wrap && e.Kind != parser.Close {
		out.number("start", start)
		out.number("end", end)
		out.text("text", text)
	}
}

func (e *encoder) errorFields(err *parser.Error) {
	e.number("start", err.Start)
	e.number("end", err.End)
	e.number("line", int64(err.Line))
	e.number("column", int64(err.Column))
	e.name("message", err.Message)
}
