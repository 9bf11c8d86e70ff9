// Package table defines a compiled grammar as plain data, and its .gzc
// encoding. docs/gzc.md describes both for other runtimes.
package table

import "encoding/binary"

// Indexes into a Grammar's lists.
type (
	RuleID    int32
	TokenID   int32
	StateID   int32
	MachineID int32
	ScopeID   int32
	LevelID   int32
	NameID    int32  // a rule's name, a slot or a label; 0 is none
	StyleID   uint32 // 0 is no colour
)

// None is an absent index.
const None = -1

// Every grammar has these tokens first.
const (
	EOF TokenID = iota
	EOL
	Indent
	Dedent
)

// Limits of the format.
const (
	MaxTrivia     = 64        // classes of trivia; those in a gap are one machine word
	MaxGuestDepth = 16        // private guests within private guests; real languages have one or two
	MaxStyles     = 1<<16 - 1 // a span keeps its style in half a word while it waits for the next token
)

// A Grammar is everything that the runtime needs.
type Grammar struct {
	Language  Language
	Names     []Name
	Rules     []Rule
	Tokens    []Token
	Classes   [][]rune // each a sorted list of first and last runes, in pairs
	Word      Pattern  // what a word is
	Machines  []Machine
	States    []State
	Start     StateID
	Scopes    [][]int32 // indexes into Trivia; Scopes[0] is empty
	Trivia    []Trivium
	Levels    []Level
	Styles    []Style
	Selectors []Selector

	Competitors [][]TokenID // groups of tokens: where one is a candidate, all are
	Embeds      []Embed
	Guests      []*Grammar // the private guests of Embeds
	Editor      []Setting
	Naming      Naming
}

// An Embed hands some of the text to another language.
type Embed struct {
	// The region is each such Token. If that is None, it is the tokens in and
	// beneath the children in Slot of one node whose rule or label is Node.
	Token      TokenID
	Node, Slot NameID

	// One of these four says who the guest is.
	Language string  // a registered language
	NameSlot NameID  // the language that the node's child in this slot names
	Guest    int32   // an index into Guests, or None
	Branch   TokenID // this grammar, from its state at the innermost such token that no BranchEnd has ended; or None

	BranchEnd TokenID
	Quiet     bool // the guest's syntax errors are dropped
}

// A Setting corrects a guess about how editors should treat the language.
type Setting struct {
	Key    string
	Values []string
}

// Language is a grammar's name and the files that it claims.
type Language struct {
	Name      string
	Globs     []string
	Aliases   []string // other names
	FirstLine string   // in RE2's syntax; it claims a file whose first line starts with a match
}

// A Name is a rule's name, a slot or a label.
type Name struct {
	Text    string
	Default StyleID // for a rule of this name, or a child in this written slot
}

// A Rule names nodes.
type Rule struct {
	Name   NameID
	Hidden bool
	Single bool // it always matches exactly one token
	Before bool // it matches no text, and its node belongs before the left operand that it is made after
}

// A Token is a terminal.
type Token struct {
	Display   string // for messages
	Text      string // of a literal
	Fold      bool   // a literal, or the text that a Recall matches again, ignores case
	Word      bool   // a literal that may not match the front of a longer word
	Lazy      bool   // it has a lazy quantifier, so the order of its forks decides where it ends
	Default   StyleID
	Pattern   Pattern // empty for a token that matches no text
	NotBefore Pattern
	Reserved  []TokenID
	Beats     []TokenID // it wins over these whatever their lengths
	Ties      []TokenID // it wins over these at equal length
	NotAfter  []rune    // a class, as in Grammar.Classes: it does not match directly after one of these

	// A token with a Capture alone keeps that part of its text. One with a Recall
	// alone matches a kept text again; its Pattern is then unused. One with both is
	// delimited: Pattern and Capture are its opening, and Recall is its closing.
	Capture *Capture
	Recall  *Recall
	Ends    NameID // reading it drops the innermost capture of this name
	Layout  Layout

	InsertAfter   []TokenID
	InsertBefore  []TokenID
	InsertAtBreak bool
	InsertFor     []TokenID // each of these, when read, makes this token owed
}

// A Capture divides a token's pattern around a named group. Here and in a
// Recall, a part with no instructions matches the empty text.
type Capture struct {
	Name                 NameID
	Before, Group, After Pattern
}

// A Recall divides a token's pattern around a reference to a captured text.
type Recall struct {
	Name          NameID
	Before, After Pattern
}

// Layout is the part that a token plays in blocks.
type Layout uint8

// The parts that a token can play in blocks. Dedent closes them.
const (
	NoLayout Layout = iota
	Align           // it has no text, and opens a block at the column of the next token
	Margin          // it has no text, and stands where a line starts at its block's margin
	Prefix          // it opens a block, each line of which starts with it
)

// A Pattern is a nondeterministic automaton over runes that starts at instruction 0.
type Pattern []Inst

// An Inst reads a rune of Class and goes to Next, or is one of the two below.
type Inst struct {
	Class     int32
	Next, Alt int32
}

// Values of Inst.Class that read nothing.
const (
	Fork  = -1 // go to both Next and Alt; a lazy token prefers Next
	Match = -2
)

// A Machine parses a rule.
type Machine struct {
	Rule  RuleID
	Start StateID
	Late  bool // a Wrap in it can change the colours of what it wraps
}

// A State is a point in a machine. The first of its options that leads to a parse is taken.
type State struct {
	Rule    RuleID // of the open node
	Label   NameID // of the open node, if a selector needs it
	Scope   ScopeID
	Line    int32 // in the grammar's source
	Ranked  bool  // operators rank going on against finishing
	Options []Option
}

// Kind is what an option does.
type Kind uint8

// The kinds of option.
const (
	Shift    Kind = iota // match token Symbol
	Call                 // run machine Symbol
	Ahead                // go on if machine Symbol matches here
	AtBreak              // go on if a line break came before the next token
	AtEnd                // go on at the end of input
	Open                 // begin a node of rule Symbol
	Close                // end the node, which matched alternative Symbol; Slot is its label
	Wrap                 // begin a node of rule Symbol around the one just closed
	Return               // end the machine
	Adjacent             // go on if no trivia came before the next token
)

// An Option is one way on from a state.
type Option struct {
	Kind    Kind
	Negate  bool // a predicate must fail
	Named   bool // Slot was written
	Inherit bool // a Call passes its caller's level on
	Symbol  int32
	To      StateID
	Slot    NameID
	Level   LevelID // of a Wrap's operator or a Call's operand
}

// A Trivium is a token or a machine that may stand as trivia.
type Trivium struct {
	Token   TokenID
	Machine MachineID // if Token is None
}

// A Level ranks extending an operand against finishing it.
type Level struct {
	Yields []LevelID // the levels of the Wraps that rank below Return in an operand of this level
}

// A Style is a highlight type with its modifiers.
type Style struct {
	Type      string
	Modifiers []string
}

// A Selector colours the tokens that its path leads to.
type Selector struct {
	Path  []Step
	Text  Pattern // if not empty, what the token's whole text must match
	Next  TokenID // what the next token must be, or None
	Style StyleID
}

// A Step matches a token, a node, or the child in a node's slot.
type Step struct {
	Token TokenID
	Name  NameID // if Token is None
	Slot  NameID
}

// TriviaClasses numbers the trivia from 0 so that two share a number if they are in
// exactly the same scopes. It also returns how many numbers there are.
func (g *Grammar) TriviaClasses() (classes []int, count int) {
	scopes := make([][]byte, len(g.Trivia))
	for id, scope := range g.Scopes {
		for _, t := range scope {
			scopes[t] = binary.AppendUvarint(scopes[t], uint64(id))
		}
	}
	numbers := map[string]int{}
	for _, key := range scopes {
		class, known := numbers[string(key)]
		if !known {
			class = len(numbers)
			numbers[string(key)] = class
		}
		classes = append(classes, class)
	}
	return classes, len(numbers)
}
