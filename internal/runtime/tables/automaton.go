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
	Carry             // Close that keeps the gap
	Nest              // the token begins a trivia rule; Next is 1 if the token alone has an action too
	Refill            // the walker's own stack is empty
	Peek              // lookahead needs the next place on the real stack
	Rejoin            // lookahead needs the next place on its own stack
	Decide            // lookahead has settled on option Next
	Begin             // a predicate reads the token again at Next; Depth is 1 if blocks could put a token before it
	Accept
	Refuse
	Loop     // the grammar takes too many steps without reading
	Overflow // the tables have passed their bound
)

// An Action is all that a token does at a place: every return, call and choice up to its shift.
// With its key it fills half a cache line.
type Action struct {
	Op      Op
	Depth   int8   // how many of Push to push; -1 pops; for an Ask, 1 if lookahead asks
	Awaited uint16 // 1 + the token's index in Network.Awaited, or 0
	Next    Row
	Push    [2]Row
	Then    Column // if not 0, a step with no text follows, in this column
	Record  Code   // for the output, or 0; in lookahead, 1 to count the token
}

// A Row is the number of a place. Row 0 is none.
type Row = uint32

// Bottom is the place under a walker's own stack.
const Bottom Row = 1

// An Automaton has the actions that the hot loop runs. A place meets only
// a few of a grammar's tokens, so all the actions share one hash table.
type Automaton struct {
	actions   store.Cache[Action] // by the keys below
	lexers    store.List[lex.Row] // by place, or 0
	questions store.List[*Question]
	places    store.List[*Place]
	placeSlab store.Slab[Place]

	ahead *lookahead // nil in the automaton of the parse itself
	bytes atomic.Int64
}

// ActionKey is the key of the action for a column at a place.
func ActionKey(row Row, col Column) store.Key { return store.Pair(row, col) }

// otherKey sets the next kinds of key apart from that.
const otherKey = 1 << 31

// AnswerKey is the key of the action that follows from an answer to the question of an Ask.
func AnswerKey(ask *Action, answer uint32) store.Key { return store.Pair(otherKey|ask.Next, answer) }

// FirstStepKey is the key, in a lookahead automaton, of its first action on the question of an Ask.
func FirstStepKey(ask *Action) store.Key {
	return store.Pair(otherKey|ask.Next, otherKey|uint32(ask.Depth))
}

func aloneKey(row Row, col Column) store.Key { return store.Pair(row, otherKey|col) }

func newAutomaton() *Automaton {
	a := new(Automaton)
	a.questions.Reserve(16)
	for range Bottom + 1 {
		a.addPlace()
	}
	return a
}

// A View is what the hot loop reads of an automaton. An old one only lacks later entries.
type View struct {
	Actions store.CacheView[Action] // by ActionKey or AnswerKey
	lexers  []lex.Row
}

// View returns the present entries.
func (a *Automaton) View() View { return View{a.actions.View(), a.lexers.View()} }

// Lexer returns where the lexer starts at a place, or 0.
func (v *View) Lexer(row Row) lex.Row { return store.Entry(v.lexers, row) }

// Alone returns the action of a token whose Nest has one, for when no trivia rule matches.
func (a *Automaton) Alone(row Row, col Column) *Action {
	return a.actions.View().Find(aloneKey(row, col))
}

// Place returns the place of a row.
func (a *Automaton) Place(row Row) *Place { return a.places.View()[row] }

// Question returns the question of an Ask.
func (a *Automaton) Question(ask *Action) *Question { return a.questions.View()[ask.Next] }

// IsLookahead reports whether the automaton is not that of the parse itself.
func (a *Automaton) IsLookahead() bool { return a.ahead != nil }

// Bytes returns about how much memory a lookahead automaton takes.
func (a *Automaton) Bytes() int { return int(a.bytes.Load()) }

func (a *Automaton) ownBytes() int { return 256*a.places.Len() + 96*a.actions.Len() }

func (a *Automaton) addPlace() *Place {
	p := &a.placeSlab.Make(1)[0]
	p.Row = Row(a.lexers.Extend(1))
	a.places.Add(p)
	return p
}

func (a *Automaton) add(key store.Key, act Action) *Action {
	if a.ahead != nil {
		a.bytes.Store(int64(a.ownBytes() + a.ahead.stacks.Bytes()))
	}
	return a.actions.Add(key, act)
}
