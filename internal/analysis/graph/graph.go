// Package graph turns a grammar into a network of machines, whose edges are
// the written occurrences of tokens and rules. Left recursion becomes loops.
//
// Every machine has the same outline. Its start state has only Open options. A
// node's children follow, then a Close, which leads to a corner state. There a
// Return ends the call, or a Wrap makes the node just closed the first child of
// a new one. Only a left-recursive machine has Wraps, several Opens or several corners.
//
// The network is built in three steps. Each rule's body is wired into junctions, the
// forks between its occurrences as they are written (junction.go). Each junction is
// spread into a fan, the ranked list of what can come next (fan.go), and the fans make
// the rule's shape, an automaton with a state for each occurrence (shape.go). The
// shapes are then copied into a machine for each scope (machine.go).
package graph

import (
	"errors"

	"gzl/analysis/diag"
	"gzl/internal/analysis/grammar"
)

// Indexes into a Network's lists.
type (
	StateID   int32
	MachineID int32
	ScopeID   int32
)

// A Network holds a machine for each rule, in each scope that the rule is reached in.
type Network struct {
	Grammar  *grammar.Grammar
	Machines []Machine
	States   []State
	Scopes   []Scope   // Scopes[0] is empty
	Trivia   []Trivium // each token or rule that an @allow names, once

	// Start calls the start rule, shifts grammar.EOF and returns, with no Open
	// or Close. Its machine's Rule is grammar.NoRule and its scope the start rule's.
	Start StateID

	Guests []*Network // of Grammar.Guests

	// Hidden is a left-recursive call that is not the first term of its rule, or nil. If
	// there is one, Grammar is a copy with more rules, and some Terms are copies of the
	// written ones. Guarded says that predicates can stand before such a call.
	Hidden  *grammar.Expr
	Guarded bool

	entries []*junction                     // by rule
	written map[*grammar.Expr]*grammar.Expr // what each copy of a term stands for at its fork
}

// ErrHidden says why a network with a Hidden call has no LR or PEG parser.
var ErrHidden = errors.New("the grammar has left recursion behind a predicate or a rule that can be empty, which only the default algorithm can parse")

// A Machine parses one rule.
type Machine struct {
	Rule  grammar.RuleID
	Start StateID
}

// A Scope lists the trivia that may stand between a node's children, as indexes into Trivia.
type Scope []int

// A Trivium is a token or a rule that may stand as trivia.
type Trivium struct {
	Token   grammar.TokenID // or grammar.NoToken
	Machine MachineID       // parses the rule, if Token is grammar.NoToken
}

// A State is a point within a node. With more than one option it is a decision.
type State struct {
	Machine MachineID
	Rule    grammar.RuleID // of the open node; at a corner, of the node just closed
	Scope   ScopeID        // what may stand before the next token if this state's options lead to it without returning
	Alt     *grammar.Expr  // the Alternative that it lies in; nil before the first child and at a corner
	Options []Option       // ordered so that each winner in Ranks precedes its loser
	Ranks   []Rank         // what "/" and greediness marks say; transitive

	from *junction // nil at a start and at a corner
}

// Kind is what an option does.
type Kind uint8

// The kinds of option.
const (
	Shift  Kind = iota // match Token
	Call               // run Machine
	Test               // go on if the predicate Term holds; Machine parses an Ahead's term
	Open               // begin a node of Rule
	Close              // end the node; Term is the Alternative that it matched
	Wrap               // begin a node of Rule around the one just closed, which matches Term
	Return             // end the machine
)

// An Option is one way on from a state.
type Option struct {
	Kind    Kind
	To      StateID // unused by Return
	Token   grammar.TokenID
	Machine MachineID
	Rule    grammar.RuleID
	Term    *grammar.Expr

	// Level is, on a Wrap, the level of its alternative. On a Call that can be
	// the last child of an alternative with a level, it is that level: the
	// callee is then an operand, and ranks its Wraps against its Return by
	// comparing the two. Otherwise it is grammar.NoLevel.
	Level grammar.LevelID

	// Inherit marks a Call that can be the only child of an alternative with
	// no level. The callee is an operand at whatever level the caller is.
	Inherit bool
}

// A Rank says that one option of a state outranks another.
type Rank struct {
	Winner, Loser int         // indexes into Options
	By            []diag.Span // the marks that say so
}
