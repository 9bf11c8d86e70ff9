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

// Batch writes a batch's events, and then its errors.
func (w *EventWriter) Batch(b *parser.Batch) error {
	for i := range b.Events {
		w.event(b, &b.Events[i])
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

func (w *EventWriter) event(b *parser.Batch, e *parser.Event) {
	out, g := &w.out, w.grammar
	w.begin(eventNames[e.Kind])
	isLeaf := false
	switch e.Kind {
	case parser.Open, parser.Wrap, parser.Close:
		out.name("rule", g.RuleName(e.Rule))
		out.flag("hidden", e.Kind == parser.Close && e.Label == 0 && g.RuleHidden(e.Rule))
		out.flag("trivia", e.Kind == parser.Open && e.Trivia)
		out.flag("before", e.Kind == parser.Open && g.RuleBefore(e.Rule))
		if e.Kind == parser.Close && e.Label != 0 {
			out.name("label", g.Name(e.Label))
		}
	case parser.Skipped:
		isLeaf = true
	default:
		isLeaf = true
		if e.Kind == parser.Trivia && e.Token == 0 {
			out.name("token", "$bom")
		} else {
			out.name("token", g.TokenName(e.Token))
		}
	}
	if e.Named && e.Kind != parser.Close {
		out.name("slot", g.Name(e.Slot))
	}
	if isLeaf {
		out.number("start", b.Offset+int64(e.Start))
		out.number("end", b.Offset+int64(e.End))
		out.text("text", b.Text[e.Start:e.End])
	}
	out.raw("}\n")
}

func (e *encoder) errorFields(err *parser.Error) {
	e.number("start", err.Start)
	e.number("end", err.End)
	e.number("line", int64(err.Line))
	e.number("column", int64(err.Column))
	e.name("message", err.Message)
}
