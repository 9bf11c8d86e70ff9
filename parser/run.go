package parser

import "gzl/parser/internal/lex"

// A Span is a coloured range of bytes.
type Span struct {
	Start, End uint32
	Style      StyleID
}

// A slot is an entry of the stack: a place to come back to. Places that have
// nothing left to read, as right recursion leaves them, are counted.
type slot struct {
	row     rowID
	repeats uint32
}

// A lexeme is a token that has been found and not yet taken.
type lexeme struct {
	start, end int
	column     column
}

// A cursor is where a walker is in the text.
type cursor struct {
	row     rowID
	pos     int
	indent  *indentation
	edit    int  // the repairs before this one have been applied
	ended   bool // the end of input has stood for an $eol
	pending bool
	next    lexeme
}

// A walker runs an automaton over the text: the parse itself, a lookahead, or a trivia rule.
type walker struct {
	*automaton
	cursor
	action uint32 // if not 0, the action for the pending token
	text   []byte // as much of the input as the hot loop may read
	until  int    // pause at the first token that ends here or later

	stack []slot // its capacity is where the hot loop stops for more
	slots []slot // its storage
	under *floor // what lies beneath stack[0], which is the engine's bottom

	// out has a record for each coloured token, or for each step if frames are traced.
	out  []Span
	mark int // the records from here on are the last token's and those of trivia

	owner   *walker // of a lookahead: whose stack it reads
	peeked  int     // how many of the owner's own slots it has read
	beneath *floor  // and the next floor to read
	idle    int     // tokens in a row that had no text
	idleAt  int
	counted int // tokens that a lookahead has dropped from out
}

type stop uint8

const (
	stopToScan  stop = iota // the next token needs the scanner
	stopToAct               // the pending token needs the driver
	stopForRoom             // out or the stack is full
	stopAtUntil
)

// run is the hot loop. For each token it runs the lexer's automaton, looks up
// one action, and writes at most one record and one stack slot. All that it
// can leave in w stays there, which keeps the rest in registers.
func (p *Parser) run(w *walker) stop {
	row, start, end, col, id := w.row, w.next.start, w.next.end, w.next.column, w.action
	if !w.pending {
		end, col = w.pos, lex.Slow
	}
	for lexer := w.rows[row]; ; id = 0 {
		if col == lex.Slow {
			if col, start, end = p.lexer.Next(lexer, w.text, end); col == lex.Slow {
				return w.rest(row, start, stopToScan)
			}
		}
		if id == 0 {
			id = w.rows[row+col]
		}
		act := &w.actions[id]
		for act.op >= opPop {
			switch {
			case act.op == opPop:
				top := len(w.stack) - 1
				row, w.stack = w.stack[top].row, w.stack[:top]
				id = w.rows[row+col]
			case act.op == opClose && len(w.out) < cap(w.out):
				w.write(start, start, act.record)
				row = w.popSlot()
				id = w.rows[row+col]
			case act.op == opClose:
				return w.hold(row, lexeme{start, end, col}, id, stopForRoom)
			default:
				answered := p.glance(w, act, start, end, col)
				if answered == 0 {
					return w.hold(row, lexeme{start, end, col}, id, stopToAct)
				}
				id = answered
			}
			act = &w.actions[id]
		}
		if act.awaited != 0 {
			p.patch(w.out[w.mark:], act.awaited)
		}
		records := len(w.out)
		if records >= cap(w.out) || len(w.stack)+2 > cap(w.stack) {
			return w.hold(row, lexeme{start, end, col}, id, stopForRoom)
		}
		w.write(start, end, act.record)
		if row, col, lexer = act.next, act.then, act.lexer; act.op == opTrivia {
			// The lexer may as well have skipped trivia with no record, so that is no place to pause.
			if end < w.until || act.record == 0 && end > start {
				continue
			}
			return w.rest(row, end, stopAtUntil)
		}
		w.mark = records
		if depth := len(w.stack); act.depth < 0 {
			row, w.stack = w.stack[depth-1].row, w.stack[:depth-1]
			lexer = w.rows[row]
		} else if act.op == opRepeat && w.stack[depth-1].row == act.push[0] {
			w.stack[depth-1].repeats++
		} else if act.depth > 0 {
			stack := w.stack[:depth+2]
			stack[depth], stack[depth+1] = slot{row: act.push[0]}, slot{row: act.push[1]}
			w.stack = w.stack[:depth+int(act.depth)]
		}
		if start = end; end >= w.until && col == lex.Slow {
			return w.rest(row, end, stopAtUntil)
		}
	}
}

// write adds a record unless its style is 0, without a branch. There must be room for one.
func (w *walker) write(start, end int, style StyleID) {
	n := len(w.out)
	w.out[:n+1][n] = Span{uint32(start), uint32(end), style}
	w.out = w.out[:n+int(bit(style != 0))]
}

func (w *walker) rest(row rowID, pos int, why stop) stop {
	w.row, w.pos, w.pending, w.action = row, pos, false, 0
	return why
}

func (w *walker) hold(row rowID, next lexeme, action uint32, why stop) stop {
	w.row, w.pos, w.pending, w.next, w.action = row, next.start, true, next, action
	return why
}

// maxGlance bounds the tokens that glance reads. Nearly all questions need two.
const maxGlance = 12

// glance answers a question if a few cached steps of lookahead do, and returns
// the action for the answer. Otherwise it returns 0, and the driver starts over.
func (p *Parser) glance(w *walker, ask *action, start, end int, col column) uint32 {
	if ask.op != opAsk {
		return 0
	}
	q := w.questions[ask.next]
	row := q.start
	if q.decision == nil {
		end, col = start, lex.Slow
	}
	for range p.glances {
		if col == lex.Slow {
			if col, _, end = p.lexer.Next(p.ahead.rows[row], w.text, end); col == lex.Slow {
				break
			}
		}
		act := &p.ahead.actions[p.ahead.rows[row+col]]
		if act.op == opDecide {
			p.in.Reach = max(p.in.Reach, end+1)
			return q.actions[act.next]
		}
		if act.op > opTrivia || act.then != 0 || act.depth != 0 {
			break
		}
		row, col = act.next, lex.Slow
	}
	return 0
}

func (w *walker) popSlot() rowID {
	top := &w.stack[len(w.stack)-1]
	if top.repeats == 0 {
		w.stack = w.stack[:len(w.stack)-1]
	} else {
		top.repeats--
	}
	return top.row
}
