package tables

import (
	"sync/atomic"

	"gzl/internal/runtime/lex"
	"gzl/internal/runtime/store"
)

// An Op is what an action does. The hot loop runs those up to Close, and simple cases of the next two.
type Op uint8

// The operations.
const (
	Shift   Op = iota // take the token, move the stack by Depth and go to Next, or to the place popped
	Skip              // take the trivia and go to Next
	Repeat            // Shift that pushes a place with nothing left to read, counting repeats
	Pop               // pop a place and try the same token there
	Close             // record closed nodes, then Pop
	Ask               // the answer to question Next picks the action
	Measure           // compare the line's indentation, and go to Next if it is the same
	Fill              // not worked out yet
	Carry             // Close that keeps the gap
	Nest              // the token begins a trivia rule; Next, if not 0, is the action for the token alone
	Refill            // the walker's own stack is empty
	Peek              // lookahead needs the next place on the real stack
	Rejoin            // lookahead needs the next place on its own stack
	Decide            // lookahead has settled on option Next
	Accept
	Refuse
	Loop     // the grammar takes too many steps without reading
	Overflow // the tables have passed their bound
)

// An Action is all that a token does at a place: every return, call and choice up to its shift.
type Action struct {
	Op      Op
	Depth   int8   // how many of Push to push; -1 pops
	Awaited uint16 // 1 + the token's index in Network.Awaited, or 0
	Next    Row
	Lexer   lex.Row // that of Next, which spares the hot loop a look-up
	Push    [2]Row
	Then    Column // if not 0, a step with no text follows, in this column
	Record  Code   // for the output, or 0; in lookahead, 1 to count the token
	_       uint32 // two actions fill a cache line
}

// A Row is the offset of a place's entries.
type Row = uint32

// An Automaton is a table of actions by place and column, which the hot loop runs.
type Automaton struct {
	Bottom Row // the place under a walker's own stack

	rows      store.List[uint32] // numbers of actions
	actions   store.List[Action]
	questions store.List[*Question]
	places    store.List[*Place]
	width     int
	placeSlab store.Slab[Place]

	ahead *lookahead // nil in the automaton of the parse itself
	bytes atomic.Int64
}

// newAutomaton leaves room for some places. Row 0 is no place, and action 0 is
// yet to be worked out. The actions that are only an Op come next.
func newAutomaton(width, room int) *Automaton {
	a := &Automaton{width: width}
	a.rows.Reserve(width * (room + 2))
	a.actions.Reserve(2*room + 2*int(Overflow))
	a.places.Reserve(room + 2)
	a.questions.Reserve(16)
	a.addPlace()
	a.Bottom = a.addPlace().Row
	a.actions.Add(Action{Op: Fill})
	for op := range Overflow + 1 {
		a.actions.Add(Action{Op: op})
	}
	return a
}

// A View is what the hot loop reads of an automaton. An old one only gives Fill more often.
type View struct {
	Rows    []uint32
	Actions []Action
}

// View returns the present rows and actions.
func (a *Automaton) View() View { return View{a.rows.View(), a.actions.View()} }

// Entry returns the number of the action for a column at a place, or the row of its lexer for column 0.
func (v *View) Entry(row Row, col Column) uint32 { return store.Entry(v.Rows, row+col) }

// Action returns an action by its number.
func (v *View) Action(id uint32) *Action {
	if uint(id) < uint(len(v.Actions)) {
		return &v.Actions[id]
	}
	return &unfilled
}

var unfilled = Action{Op: Fill}

// Place returns the place of a row.
func (a *Automaton) Place(row Row) *Place { return a.places.View()[row/uint32(a.width)] }

// Question returns the question of an Ask.
func (a *Automaton) Question(ask *Action) *Question { return a.questions.View()[ask.Next] }

// IsLookahead reports whether the automaton is not that of the parse itself.
func (a *Automaton) IsLookahead() bool { return a.ahead != nil }

// Bytes returns about how much memory a lookahead automaton takes.
func (a *Automaton) Bytes() int { return int(a.bytes.Load()) }

func (a *Automaton) ownBytes() int { return 4*a.rows.Len() + 256*a.places.Len() + 32*a.actions.Len() }

func (a *Automaton) addPlace() *Place {
	p := &a.placeSlab.Make(1)[0]
	p.Row = Row(a.rows.Extend(a.width))
	// Fresh memory that is read before it is written faults twice.
	a.publish(p.Row, 0, 0)
	a.places.Add(p)
	return p
}

func (a *Automaton) publish(row Row, col Column, entry uint32) {
	atomic.StoreUint32(&a.rows.View()[row+col], entry)
}

func (a *Automaton) add(act Action) uint32 {
	if a.ahead != nil {
		a.bytes.Store(int64(a.ownBytes() + a.ahead.stacks.Bytes()))
	}
	if act == (Action{Op: act.Op}) {
		return 1 + uint32(act.Op)
	}
	return uint32(a.actions.Add(act))
}
