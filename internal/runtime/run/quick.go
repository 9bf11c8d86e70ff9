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

// A quickLookahead takes only steps that are in the tables already, and that leave the stack and the scanner alone.
type quickLookahead struct {
	text  []byte // as much of the input as it may read
	fresh bool   // no token with text has been read on the line
	asks  int
	reach int // see Input.Reach

	// The token that a decision last found after the pending one, which ends at from. The candidates
	// of the option that it chose hold that token and no new ones, so it need not be found again.
	second Lexeme
	from   int
}

// quickAnswer answers a question if a few cached steps of lookahead do, and
// returns the action for the answer. Otherwise it returns nil, and the driver starts over.
func (m *Machine) quickAnswer(w *walker, ask *tables.Action, token Lexeme) *tables.Action {
	w.asks++
	if m.Observer.Decision != nil || m.Limits.Lookahead < maxQuickTokens {
		return nil
	}
	l := &m.looking.quick
	l.asks, l.reach = 0, 0
	action := m.answerQuickly(&w.view, ask, token)
	if action != nil {
		w.asks += l.asks
		m.In.Reach = max(m.In.Reach, l.reach)
	}
	return action
}

// answerQuickly returns the action for the answer to a question that is asked at a token, or nil.
func (m *Machine) answerQuickly(asked *tables.View, ask *tables.Action, token Lexeme) *tables.Action {
	l, view := &m.looking.quick, &m.looking.view
	act, isDecision := view.Actions.Find(tables.FirstStepKey(ask)), true
	if act != nil && act.Op == tables.Begin {
		// A predicate that may start with an empty token needs the scanner.
		if l.fresh && act.Depth != 0 || token.End == token.Start && m.predicatesSee(token.Column) {
			return nil
		}
		token, act = m.quickStep(act.Next, token.Start)
		isDecision = false
	}
	for tokens := 1; ; tokens++ {
		for act != nil && act.Op == tables.Ask && l.asks < maxQuickAsks {
			l.asks++
			act = m.answerQuickly(view, act, token)
		}
		switch {
		case act == nil:
			return nil
		case act.Op == tables.Decide:
			l.reach = max(l.reach, token.End+lex.MaxPast)
			return asked.Actions.Find(tables.AnswerKey(ask, act.Next))
		case act.Op > tables.Skip || act.Then != 0 || act.Depth != 0 || tokens == maxQuickTokens:
			return nil
		}
		row, from := act.Next, token.End
		isSecond := isDecision && tokens == 1
		if isSecond && from == l.from && m.lexer.PassesOver(view.Lexer(row), l.text, from, l.second.Start) {
			token = l.second
		} else {
			token.Column, token.Start, token.End = m.lexer.Next(view.Lexer(row), l.text, from)
		}
		act = view.Actions.Find(tables.ActionKey(row, token.Column))
		if act == nil {
			token, act = m.lookBack(view, row, token)
		}
		if isSecond && token.End > token.Start {
			l.second, l.from = token, from
		}
	}
}

// quickStep returns the token at a position, with its action at a place of the lookahead or nil.
func (m *Machine) quickStep(row tables.Row, pos int) (token Lexeme, act *tables.Action) {
	view := &m.looking.view
	token.Column, token.Start, token.End = m.lexer.Next(view.Lexer(row), m.looking.quick.text, pos)
	act = view.Actions.Find(tables.ActionKey(row, token.Column))
	if act == nil {
		return m.lookBack(view, row, token)
	}
	return token, act
}

// lookBack finds the action for a token that depends on the character before it, if that lets it stand.
func (m *Machine) lookBack(view *tables.View, row tables.Row, token Lexeme) (Lexeme, *tables.Action) {
	if token.Column&(lex.LooksBack|lex.ForScanner) != lex.LooksBack {
		return token, nil
	}
	plain := Lexeme{token.Start, token.End, token.Column &^ lex.LooksBack}
	if id, _ := m.tokenOf(plain); !m.Tables.Lexer.MayFollow(id, &m.In, token.Start) {
		return token, nil
	}
	return plain, view.Actions.Find(tables.ActionKey(row, plain.Column))
}
