package run

import (
	"gzl/internal/runtime/lex"
	"gzl/internal/runtime/tables"
)

// Bounds on a lookahead that is made without the driver. Nearly all questions need two tokens.
const (
	maxQuickTokens = 12
	maxQuickAsks   = 4 // the questions that it meets, and those that they meet in turn
)

// quickAnswer answers a question if a few cached steps of lookahead do, and
// returns the action for the answer. Otherwise it returns 0, and the driver starts over.
func (m *Machine) quickAnswer(w *walker, ask *tables.Action, token Lexeme) uint32 {
	if ask.Op != tables.Ask {
		return 0
	}
	w.asks++
	if m.Observer.Decision != nil || m.Limits.Lookahead < maxQuickTokens {
		return 0
	}
	quick := quickLookahead{machine: m, text: w.text}
	action := quick.answer(w.automaton.Question(ask), token)
	if action != 0 {
		w.asks += quick.asks
		m.In.Reach = max(m.In.Reach, quick.reach)
	}
	return action
}

// A quickLookahead takes only steps that are in the tables already, and that leave the stack and the scanner alone.
type quickLookahead struct {
	machine *Machine
	text    []byte
	asks    int
	reach   int // see Input.Reach
}

// answer returns the action for the answer to a question that is asked at a token, or 0.
func (l *quickLookahead) answer(q *tables.Question, token Lexeme) uint32 {
	m := l.machine
	view, row := &m.looking.view, q.KnownStart(m.looking.automaton)
	if !q.IsDecision() && (token.End > token.Start || !m.predicatesSee(token.Column)) {
		token.End, token.Column = token.Start, lex.Slow
	}
	for range maxQuickTokens {
		if token.Column == lex.Slow {
			token.Column, token.Start, token.End = m.lexer.Next(view.Entry(row, 0), l.text, token.End)
			if token.Column == lex.Slow {
				break
			}
		}
		act := view.Action(view.Entry(row, token.Column))
		for act.Op == tables.Ask && l.asks < maxQuickAsks {
			l.asks++
			act = view.Action(l.answer(m.looking.automaton.Question(act), token))
		}
		if act.Op == tables.Decide {
			l.reach = max(l.reach, token.End+1)
			return q.Known(act.Next)
		}
		if act.Op > tables.Skip || act.Then != 0 || act.Depth != 0 {
			break
		}
		row, token.Column = act.Next, lex.Slow
	}
	return 0
}
