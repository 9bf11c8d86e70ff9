package peg

import (
	"slices"

	"gzl/internal/analysis/grammar"
	"gzl/internal/analysis/graph"
	"gzl/internal/runtime/output"
	"gzl/parser"
)

// An emitter turns the pieces of a parse into the runtime's events.
type emitter struct {
	*Parser
	out    []parser.Event
	caller *grammar.Expr // the term that the next Open matches
	offset uint32        // the end of the last token
	since  int           // where the events after it begin
}

func (p *Parser) events(last *piece) []parser.Event {
	e := emitter{Parser: p}
	var pending []*piece
	for {
		for ; last != nil; last = last.previous {
			pending = append(pending, last)
		}
		if len(pending) == 0 {
			return e.out
		}
		next := pending[len(pending)-1]
		pending, last = pending[:len(pending)-1], next.callee
		e.emit(next)
	}
}

func (e *emitter) emit(p *piece) {
	o := p.option
	switch o.Kind {
	case graph.Call:
		e.caller = o.Term
	case graph.Open:
		e.node(e.slotted(parser.Open, e.caller), o.Rule)
	case graph.Wrap:
		e.node(e.slotted(parser.Wrap, o.Term), o.Rule)
	case graph.Close:
		e.node(parser.Event{Kind: parser.Close, Label: e.runtime.NameID(o.Term.Label), Alternative: uint16(o.Term.Index)}, o.Rule)
	default:
		e.token(o, p.token)
	}
}

func (e *emitter) node(event parser.Event, rule grammar.RuleID) {
	event.Rule, event.Start, event.End = parser.RuleID(rule), e.offset, e.offset
	e.out = append(e.out, event)
}

// token puts a token's trivia before the nodes that open at the token.
func (e *emitter) token(o *graph.Option, t *token) {
	gap := e.since + output.TriviaIndex(e.out[e.since:])
	for i := gap; i < len(e.out); i++ {
		e.out[i].Start, e.out[i].End = uint32(t.Start), uint32(t.Start)
	}
	e.out = slices.Insert(e.out, gap, t.Trivia...)
	if o.Token != grammar.EOF {
		event := e.slotted(parser.Token, o.Term)
		event.Token, event.Start, event.End = t.Token, uint32(t.Start), uint32(t.End)
		e.out = append(e.out, event)
	}
	e.offset, e.since = uint32(t.End), len(e.out)
}

func (e *emitter) slotted(kind parser.EventKind, term *grammar.Expr) parser.Event {
	if term == nil {
		return parser.Event{Kind: kind}
	}
	return parser.Event{Kind: kind, Slot: e.runtime.NameID(term.Slot), Named: term.Named}
}
