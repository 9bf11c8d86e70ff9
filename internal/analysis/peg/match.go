package peg

import (
	"gzl/internal/analysis/grammar"
	"gzl/internal/analysis/graph"
	"gzl/internal/runtime/engine"
	"gzl/parser"
)

// A run is the parse of one text.
type run struct {
	*Parser
	text       []byte
	lexer      *engine.Lexer
	boundaries map[engine.Cursor]*boundary
	furthest   []*token // those that failed, all at one place

	depth, maxDepth int // of rules
	nested          int // of terms
	tooDeep         *parser.Error

	// overrule, if set, sees each commitment and may refuse it.
	overrule func(commitment) bool
}

// A commitment is an option that has matched, so that its rivals will not be tried.
type commitment struct {
	place  *grammar.Expr // a choice, a repetition or a left operand
	option int
	offset int
}

// A position is how far one call of a rule has come. The written terms give the
// order of trying, and the network's state says which of them are possible now.
type position struct {
	state graph.StateID
	gap   graph.ScopeID // of the innermost open node that holds the last token
	next  *token
	last  *piece
}

// A frame is what stays the same during one call of a rule.
type frame struct {
	follow *follow
	level  grammar.LevelID // at which the call is an operand
	first  *token
}

// A piece is an option taken, linked to the one before it in the same call.
type piece struct {
	previous *piece
	option   *graph.Option
	token    *token // for a Shift
	callee   *piece // for a Call, its last piece
}

func (at *position) advance(o *graph.Option, p *piece) {
	p.previous, p.option = at.last, o
	at.state, at.last = o.To, p
}

// match tries a term. If that fails, it leaves the position as it was.
func (r *run) match(e *grammar.Expr, at *position, f *frame) bool {
	if len(e.Kids) == 0 && e.Op != grammar.Sequence {
		return r.occurrence(e, at, f)
	}
	before := *at
	r.nested++
	ok := r.compound(e, at, f)
	r.nested--
	if !ok {
		*at = before
	}
	return ok
}

func (r *run) compound(e *grammar.Expr, at *position, f *frame) bool {
	switch e.Op {
	case grammar.Sequence:
		for _, kid := range e.Kids {
			if !r.match(kid, at, f) {
				return false
			}
		}
		return true
	case grammar.Alternative:
		return r.match(e.Kids[0], at, f) && r.close(e, at)
	case grammar.Choice, grammar.Priority:
		before := *at
		for i, kid := range e.Kids {
			if r.match(kid, at, f) && (i == len(e.Kids)-1 || r.commit(e, i, before.next)) {
				return true
			}
			*at = before
		}
		return false
	default:
		return r.repeat(e, at, f)
	}
}

func (r *run) commit(place *grammar.Expr, option int, at *token) bool {
	return r.overrule == nil || !r.overrule(commitment{place, option, at.Start})
}

// repeat matches an option or a loop. A non-greedy one tries leaving first, which always matches.
func (r *run) repeat(e *grammar.Expr, at *position, f *frame) bool {
	for round := 0; round == 0 || e.Op != grammar.Optional; round++ {
		required := round == 0 && e.Op == grammar.Plus
		if !required && e.Greed == grammar.NonGreedy && r.commit(e, 1, at.next) {
			break
		}
		before := *at
		ok := (round == 0 || e.Sep == nil || r.match(e.Sep, at, f)) && r.match(e.Kids[0], at, f)
		if required && !ok {
			return false
		}
		idle := at.next == before.next && e.Op != grammar.Optional && (round > 0 || e.Sep == nil) && (at.state == before.state || !r.isCorner(before.state))
		if !required && (!ok || idle || e.Greed != grammar.NonGreedy && !r.commit(e, 0, before.next)) {
			*at = before
			break
		}
	}
	return true
}

func (r *run) occurrence(e *grammar.Expr, at *position, f *frame) bool {
	o := r.option(at.state, e)
	switch {
	case o == nil || r.tooDeep != nil:
		return false
	case o.Kind == graph.Shift:
		return r.shift(o, at, f)
	case o.Kind == graph.Call:
		return r.call(o, at, f)
	case o.Kind == graph.Wrap:
		return r.wrap(o, at, f)
	default:
		return r.test(o, at)
	}
}

// close ends a node. The network has one Close for all of a rule's empty alternatives that share a label.
func (r *run) close(alt *grammar.Expr, at *position) bool {
	options := r.net.States[at.state].Options
	for i := range options {
		if options[i].Kind == graph.Close && options[i].Term.Label == alt.Label {
			at.advance(&options[i], &piece{})
			return true
		}
	}
	return false
}

// An occurrence is a written term at one state.
type occurrence struct {
	state graph.StateID
	term  *grammar.Expr
}

// wideState is the number of options from which a map finds one sooner than a scan.
const wideState = 24

func indexWideStates(net *graph.Network) map[occurrence]*graph.Option {
	index := map[occurrence]*graph.Option{}
	for s, state := range net.States {
		for i := 0; len(state.Options) >= wideState && i < len(state.Options); i++ {
			index[occurrence{graph.StateID(s), state.Options[i].Term}] = &state.Options[i]
		}
	}
	return index
}

// option returns the way that a term leads on from a state, or nil if it cannot come next.
func (p *Parser) option(state graph.StateID, term *grammar.Expr) *graph.Option {
	options := p.net.States[state].Options
	if len(options) >= wideState {
		return p.wide[occurrence{state, term}]
	}
	for i := range options {
		if options[i].Term == term {
			return &options[i]
		}
	}
	return nil
}
