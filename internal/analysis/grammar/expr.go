package grammar

import "gzl/analysis/diag"

// Op is the form of an expression.
type Op uint8

// The forms.
const (
	Sequence    Op = iota // Kids in order; with none it matches the empty text
	Choice                // one of Kids, unranked; with none it matches nothing
	Priority              // one of Kids, the earlier ranked higher
	Optional              // Kids[0]?
	Star                  // Kids[0]*, with Sep between repeats if it is set
	Plus                  // Kids[0]+, likewise
	Alternative           // Kids[0], as one of a rule's own alternatives
	TokenRef              // Token
	RuleRef               // Rule
	Ahead                 // &term or !term; Rule holds the term
	AtBreak               // &$break or !$break
	AtEnd                 // &$eof or !$eof
	Adjacent              // &$adjacent or !$adjacent

	anyToken // $any with the exceptions in Kids, until it is expanded
)

// Greed ranks taking a repetition or option against leaving it.
type Greed uint8

// The greediness marks.
const (
	Unmarked Greed = iota
	Greedy
	NonGreedy
)

// An Expr is part of a rule's body. Each TokenRef, RuleRef and predicate is one
// written occurrence, and no Expr is shared: each expansion has its own copies.
type Expr struct {
	Op   Op
	Span diag.Span
	Kids []*Expr
	Sep  *Expr

	// Marks locate the operators: each "/" of a Priority, each "|" of a Choice,
	// the sign and then any greediness mark of a repetition, the %level of an Alternative.
	Marks []diag.Span
	Greed Greed
	Any   bool // a Choice that $any stands for

	Token  TokenID
	Rule   RuleID
	Negate bool   // the predicate is "!"
	Slot   string // of a TokenRef or RuleRef: as written, else the rule's Name or the token's Display
	Named  bool   // Slot was written

	// Unbound marks an empty Sequence that stands for a name which is undefined, or has the wrong arguments.
	Unbound bool

	Index int     // of an Alternative: its place among the rule's written ones, from 0
	Label string  // of an Alternative: its #label
	Level LevelID // of an Alternative: its %level, or NoLevel
}

// IsPredicate reports whether e is a test that matches no text.
func (e *Expr) IsPredicate() bool {
	return e.Op == Ahead || e.Op == AtBreak || e.Op == AtEnd || e.Op == Adjacent
}

// Walk calls visit on e and on everything within it, in written order.
func (e *Expr) Walk(visit func(*Expr)) {
	visit(e)
	for _, kid := range e.Kids {
		kid.Walk(visit)
	}
	if e.Sep != nil {
		e.Sep.Walk(visit)
	}
}
