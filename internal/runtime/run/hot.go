package run

import (
	"gzl/internal/runtime/lex"
	"gzl/internal/runtime/store"
	"gzl/internal/runtime/tables"
)

// A stop is why the hot loop has handed over to the driver.
type stop uint8

const (
	stopToScan  stop = iota // the next token needs the scanner
	stopToAct               // the pending token needs the driver
	stopForRoom             // out or the stack is full
	stopAtUntil
)

// hot is the hot loop. For each token it runs the lexer's automaton, looks up
// one action, and writes at most one record and two stack slots. All that it
// can leave in w stays there, which keeps the rest in registers.
func (m *Machine) hot(w *walker) stop {
	row, start, end, col, act := w.row, w.next.Start, w.next.End, w.next.Column, w.action
	if !w.pending {
		end, col = w.pos, lex.Slow
	}
	quick := &m.looking.quick
	quick.from = -1
	for {
		if act == nil {
			switch {
			case col != lex.Slow:
			case end == quick.from && w.text != nil && m.lexer.PassesOver(w.view.Lexer(row), w.text, end, quick.second.Start):
				start, end, col = quick.second.Start, quick.second.End, quick.second.Column
			default:
				col, start, end = m.lexer.Next(w.view.Lexer(row), w.text, end)
				if col == lex.Slow {
					return w.rest(row, start, stopToScan)
				}
			}
			act = w.view.Actions.Find(tables.ActionKey(row, col))
			if act == nil {
				token, found := m.lookBack(&w.view, row, Lexeme{start, end, col})
				if found == nil {
					return w.hold(row, token, nil, stopToAct)
				}
				col, act = token.Column, found
			}
		}
		if act.Op >= tables.Pop {
			switch {
			case act.Op == tables.Pop:
				row, act = w.popSlot(), nil
			case act.Op == tables.Close && len(w.out) < cap(w.out):
				w.write(start, start, act.Record)
				row, act = w.popSlot(), nil
			case act.Op == tables.Close:
				return w.hold(row, Lexeme{start, end, col}, act, stopForRoom)
			case act.Op == tables.Measure && w.startsLevelLine(start):
				row, col, act = act.Next, lex.Slow, nil
			case act.Op != tables.Ask:
				return w.hold(row, Lexeme{start, end, col}, act, stopToAct)
			default:
				answered := m.quickAnswer(w, act, Lexeme{start, end, col})
				if answered == nil {
					return w.hold(row, Lexeme{start, end, col}, act, stopToAct)
				}
				act = answered
			}
			continue
		}
		if act.Awaited != 0 && w.writes() {
			m.Tables.Records.Patch(w.out[w.mark:], act.Awaited)
		}
		records := len(w.out)
		if records >= cap(w.out) || len(w.stack)+2 > cap(w.stack) {
			return w.hold(row, Lexeme{start, end, col}, act, stopForRoom)
		}
		w.write(start, end, act.Record)
		row, col = act.Next, act.Then
		if act.Op == tables.Skip {
			// The lexer may as well have skipped trivia with no record, so that is no place to pause.
			if end >= w.until && (act.Record != 0 || end == start) {
				return w.rest(row, end, stopAtUntil)
			}
			act = nil
			continue
		}
		w.mark = records
		depth := len(w.stack)
		switch {
		case act.Depth == 0:
		case act.Depth < 0:
			row = w.popSlot()
		case act.Op == tables.Repeat && w.stack[depth-1].row == act.Push[0]:
			w.stack[depth-1].repeats++
		default:
			*(*[2]slot)(w.stack[depth : depth+2]) = [2]slot{{row: act.Push[0]}, {row: act.Push[1]}}
			w.stack = w.stack[:depth+int(act.Depth)]
		}
		start, act = end, nil
		if end >= w.until && col == lex.Slow {
			return w.rest(row, end, stopAtUntil)
		}
	}
}

// write adds a record unless its code is 0, without a branch. There must be room for one.
func (w *walker) write(start, end int, code tables.Code) {
	n := len(w.out)
	w.out[:n+1][n] = tables.Record{Start: uint32(start), End: uint32(end), Style: code}
	w.out = w.out[:n+int(store.Bit(code != 0))]
}

func (w *walker) rest(row tables.Row, pos int, why stop) stop {
	w.moveTo(row)
	w.pos = pos
	return why
}

func (w *walker) hold(row tables.Row, next Lexeme, action *tables.Action, why stop) stop {
	w.row, w.pos, w.pending, w.next, w.action = row, next.Start, true, next, action
	return why
}
