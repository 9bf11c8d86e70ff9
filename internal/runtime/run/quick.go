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
// returns the action for the answer. Otherwise it returns nil, and the driver starts over.
func (m *Machine) quickAnswer(w *walker, ask *tables.Action, token Lexeme) *tables.Action {
	if ask.Op != tables.Ask {
		return nil
	}
	w.asks++
	if m.Observer.Decision != nil || m.Limits.Lookahead < maxQuickTokens {
		return nil
	}
	quick := quickLookahead{machine: m, text: w.text}
	action := quick.answer(w.automaton, &w.view, ask, token)
	if action != nil {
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

// answer returns the action for the answer to a question that is asked at a token, or nil.
func (l *quickLookahead) answer(asker *tables.Automaton, asked *tables.View, ask *tables.Action, token Lexeme) *tables.Action {
	m, q := l.machine, asker.Question(ask)
	view, row := &m.looking.view, q.KnownStart(m.looking.automaton)
	if !q.IsDecision() && (token.End > token.Start || !m.predicatesSee(token.Column)) {
		token.End, token.Column = token.Start, lex.Slow
	}
	for range maxQuickTokens {
		if token.Column == lex.Slow {
			token.Column, token.Start, token.End = m.lexer.Next(view.Lexer(row), l.text, token.End)
			if token.Column == lex.Slow {
				break
			}
		}
		act := view.Actions.Find(tables.ActionKey(row, token.Column))
		for act != nil && act.Op == tables.Ask && l.asks < maxQuickAsks {
			l.asks++
			act = l.answer(m.looking.automaton, view, act, token)
		}
		if act == nil {
			break
		}
		if act.Op == tables.Decide {
			l.reach = max(l.reach, token.End+lex.MaxPast)
			return asked.Actions.Find(tables.AnswerKey(ask, act.Next))
		}
		if act.Op > tables.Skip || act.Then != 0 || act.Depth != 0 {
			break
		}
		row, token.Column = act.Next, lex.Slow
	}
	return nil
}
