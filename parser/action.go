package parser

import (
	"gzl/internal/table"
	"gzl/parser/internal/lex"
)

// An op is what an action does. The hot loop runs the first five; the driver runs the rest.
type op uint8

const (
	opShift   op = iota // take the token, move the stack by depth and go to next, or to the place popped
	opTrivia            // take the trivia and go to next
	opRepeat            // opShift that pushes a place with nothing left to read, counting repeats
	opPop               // pop a place and try the same token there
	opClose             // record closed nodes, then opPop
	opBuild             // not worked out yet
	opAsk               // the answer to question next picks the action
	opCarry             // opClose that keeps the gap
	opLeave             // record the end of a traced region, and try the same token at next
	opMeasure           // compare the line's indentation
	opNest              // the token begins a trivia rule
	opRefill            // the walker's own stack is empty
	opPeek              // lookahead needs the next place on the real stack
	opRejoin            // lookahead needs the next place on its own stack
	opDecide            // lookahead has settled on option next
	opAccept
	opRefuse
	opOverflow
)

// An action is all that a token does at a place: every return, call and choice up to its shift.
type action struct {
	op      op
	depth   int8   // how many of push to push; -1 pops
	awaited uint16 // 1 + the token's index in Grammar.awaited, or 0
	next    rowID
	lexer   lex.State // that of next, which spares the hot loop a look-up
	push    [2]rowID
	then    column  // if not 0, a step with no text follows, in this column
	record  StyleID // a style or a script for the output, or 0
}

// A question is something that an action needs to know about the text ahead.
type question struct {
	row     rowID
	column  column
	earlier []int32  // the answers that led here
	actions []uint32 // by answer

	predicate int32 // the machine to try, or atEnd; unused by a decision
	decision  *decision
	start     rowID // of its lookahead, once that has been run
}

// maxAnswers bounds the predicates and decisions that one token can meet. Only
// a huge tree of empty nodes comes near it.
const maxAnswers = 1000

// build works out the action for a column at a place, given the answers so far.
func (e *engine) build(a *automaton, row rowID, col column, answers []int32) uint32 {
	key := a.at(row).placeKey
	q := &e.inquirer
	*q = inquiry{engine: e, place: key, token: TokenID(col - 1), gap: key.gap, answers: answers, known: q.known[:0]}
	var act action
	switch {
	case key == placeKey{}:
		act.op = opRefill
	case len(answers) > maxAnswers:
		act.op = opOverflow
	case col == e.measure:
		act.op = opMeasure
	case col == e.readColumn && e.reachesUnread(key.prospect):
		act.op = opPeek
	case col == e.readColumn:
		act = action{op: opTrivia, next: row}
	case col >= e.modeColumn && col < e.readColumn:
		key.mode = mode(col - e.modeColumn)
		act = action{op: opTrivia, next: a.place(key)}
	case e.isTrivia(col):
		act = e.triviaAction(a, row, col)
	case key.prospect != nil:
		act = q.lookaheadAction(key)
	case !q.admits(e.follow(key)):
		act.op = opRefuse
	default:
		act = q.plan(key.segment)
	}
	if ask := q.asked; ask != nil {
		ask.row, ask.column, ask.earlier = row, col, answers
		act = action{op: opAsk, next: uint32(len(a.questions))}
		a.questions = append(a.questions, ask)
	}
	if act.op <= opRepeat && act.next != 0 {
		act.lexer = e.siteAt(a, act.next).quick
	}
	return a.add(act)
}

func (e *engine) triviaAction(a *automaton, row rowID, col column) action {
	token, broke := e.triviumAt(col)
	key, allowed := a.at(row).placeKey, e.siteAt(a, row).trivia
	var kind uint64
	for i, t := range e.tables.Trivia {
		if allowed>>i&1 == 0 || !e.triviumFirst[i].has(token) {
			continue
		}
		if t.Token == table.None {
			return action{op: opNest}
		}
		kind = 1 << i
	}
	act := action{op: opTrivia, next: a.place(e.widen(key, kind, broke))}
	if key.segment != nil {
		act.record = e.triviaRecord(key.segment, token)
	}
	return act
}
