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
// one action, and writes at most one record and one stack slot.
func (w *walker) run(text []byte, lexer []uint32, patches []StyleID, awaited int) (why stop) {
	rows, actions := w.rows, w.actions
	stack, depth := w.stack[:cap(w.stack)], len(w.stack)
	out, n := w.out[:cap(w.out)], len(w.out)
	row, pos := w.row, w.pos
	start, col, id := w.next.start, w.next.column, w.action
	var entry, state uint32
	var act *action
	if w.pending {
		pos = w.next.end
		if id != 0 {
			goto perform
		}
		goto look
	}
	goto scan

token:
	if pos >= w.until {
		why = stopAtUntil
		goto rest
	}
scan:
	state = rows[row]
	for {
		if uint(pos) >= uint(len(text)) {
			why = stopToScan
			goto rest
		}
		if entry = lexer[state+uint32(text[pos])]; entry != lex.Skip {
			break
		}
		pos++
	}
	start = pos
	for entry >= lex.Live {
		inside := entry
		state = entry - lex.Live
		for entry == inside {
			if pos++; uint(pos) >= uint(len(text)) {
				entry = lex.Slow
				break
			}
			entry = lexer[state+uint32(text[pos])]
		}
	}
	if entry == lex.Slow {
		why, pos = stopToScan, start
		goto rest
	}
	col = entry - lex.Result

look:
	id = rows[row+col]
perform:
	act = &actions[id]
	if act.op == opPop {
		depth--
		row = stack[depth].row
		goto look
	}
	if uint(n) >= uint(len(out)) || uint(depth) >= uint(len(stack)) {
		why = stopForRoom
		goto hold
	}
	out[n] = Span{uint32(start), uint32(pos), act.record}
	if act.op != opShift {
		switch act.op {
		case opTrivia:
			if row = act.next; act.record == 0 {
				goto scan // the lexer may as well have skipped it, so it is no place to pause
			}
			n++
			goto token
		case opClose:
			n += int(bit(act.record != 0))
			row, depth = popSlot(stack, depth)
			goto look
		case opRepeat:
			if top := &stack[depth-1]; top.row == act.push {
				top.repeats++
				depth--
				goto shifted
			}
		default:
			why = stopToAct
			goto hold
		}
	}
	stack[depth] = slot{row: act.push}
shifted:
	if act.awaited != 0 {
		patch(out[w.mark:n], patches, awaited, act.awaited)
	}
	w.mark = n
	n += int(bit(act.record != 0))
	depth += int(act.depth)
	if row = act.next; row == 0 {
		row = stack[depth].row
	}
	goto token

hold:
	w.row, w.pos, w.stack, w.out = row, start, stack[:depth], out[:n]
	w.pending, w.next, w.action = true, lexeme{start, pos, col}, id
	return why
rest:
	w.row, w.pos, w.stack, w.out = row, pos, stack[:depth], out[:n]
	w.pending, w.action = false, 0
	return why
}

func popSlot(stack []slot, depth int) (rowID, int) {
	top := &stack[depth-1]
	if top.repeats == 0 {
		return top.row, depth - 1
	}
	top.repeats--
	return top.row, depth
}
