// Package syntax reads a grammar file into a tree. Parsing always gives a tree:
// it recovers from each error, and keeps every token and comment with its place.
package syntax

import "gzl/analysis/diag"

// A File is a parsed grammar file.
type File struct {
	Source     *diag.File
	Tokens     []Token // in order, comments included; only white space lies between them
	Statements []Statement
	Doc        string // the comments that open the file, unless they are a definition's Doc
	Broken     bool   // it has errors, so tokens in the tree may be absent
}

// A Statement is a *Rule, a *TokenDef or one of the directives.
type Statement interface{ Head() *Header }

// A Header is what every statement has.
type Header struct {
	Span diag.Span // from its first token through its ";"
	Doc  string    // the comments directly above it, without their signs
	Lead int       // where those comments start, else Span.Start
}

// Head returns the header.
func (h *Header) Head() *Header { return h }

// The statements. An operand is a Name, or where a token is meant, also a Literal or Builtin.
type (
	// A Rule is "name<params> -> body;".
	Rule struct {
		Header
		Replaces bool // it follows @replace
		Name     Token
		Params   []Token
		Extends  Token // the arrow, if it is "|->" or "/->"
		Body     *Expr // an Alternative, or Choice and Priority over them
	}
	// A TokenDef is "name: !notAfter pattern !follow ends capture;".
	TokenDef struct {
		Header
		Replaces bool // it follows @replace
		Name     Token
		NotAfter Token // a Literal, a Regex or $bol

		Pattern, Follow, Ends Token
	}
	// An Alias is "@alias names;".
	Alias struct {
		Header
		Names []Token
	}
	// A FirstLine is "@first_line pattern;".
	FirstLine struct {
		Header
		Pattern Token
	}
	// An Editor is "@editor key values;".
	Editor struct {
		Header
		Key    Token
		Values []Token
	}
	// A Tie is "@tie a > b;".
	Tie struct {
		Header
		Tokens []Token
	}
	// A Compete is "@compete tokens;".
	Compete struct {
		Header
		Tokens []Token
	}
	// A Prefix is "@prefix tokens;".
	Prefix struct {
		Header
		Tokens []Token
	}
	// An Embed is "@embed region guest quietly;" or "@embed region by step quietly;".
	Embed struct {
		Header
		Region Step
		Guest  Token // a language's Name, or a Literal that holds a path
		By     Step
		Quiet  bool
	}
	// A Branches is "@branches opening, region, closing quietly;".
	Branches struct {
		Header
		Opening, Closing Token
		Region           Step
		Quiet            bool
	}
	// A Language is "@language name globs;".
	Language struct {
		Header
		Name  Token
		Globs []Token
	}
	// An Import is "@import path;".
	Import struct {
		Header
		Path Token
	}
	// A Start is "@start rule;".
	Start struct {
		Header
		Rule Token
	}
	// A Word is "@word token;".
	Word struct {
		Header
		Token Token
	}
	// An Assume is "@assume rules;".
	Assume struct {
		Header
		Rules []Token
	}
	// An Allow is "@allow trivia in rules ... stops;".
	Allow struct {
		Header
		Trivia, In, Stop []Token
	}
	// A Precedence is "@precedence a right > b left;".
	Precedence struct {
		Header
		Levels []Rung
		Rest   Token // the $rest that may end it
	}
	// A Prefer is "@prefer a > b;".
	Prefer struct {
		Header
		Tokens []Token
	}
	// A Reserve is "@reserve token words;".
	Reserve struct {
		Header
		Token Token
		Words []Token
	}
	// An Insert is "@insert name when tokens;".
	Insert struct {
		Header
		Name   Token
		When   Token // "after", "before" or "for"
		Tokens []Token
	}
	// A Highlight is "@highlight type.modifiers selectors;".
	Highlight struct {
		Header
		Type      Token
		Modifiers []Token
		Selectors []Selector
	}
	// A Require is "@require class;" or "@require ll(k);".
	Require struct {
		Header
		Class Token
		K     int // 0 is ll(*)
	}
)

// A Rung is one level of an @precedence.
type Rung struct{ Name, Assoc Token }

// A Selector picks what an @highlight colours.
type Selector struct {
	Span  diag.Span
	Steps []Step  // outermost first
	Texts []Token // the literals and regexes in parentheses after the last step
	Next  Token   // the operand of a trailing &
}

// A Step is "name" or "name.slot" in a selector, an @embed or an @branches.
type Step struct{ Name, Slot Token }

// Op is the form of an expression.
type Op uint8

// The forms.
const (
	Sequence    Op = iota // none, or two or more Kids
	Choice                // Kids, with Marks at each "|"
	Priority              // Kids, with Marks at each "/"
	Alternative           // Kids[0], then Label and Level
	Group                 // (Kids[0])
	Repeat                // Kids[0], the sign in Token, Sep, and Greed
	Slot                  // .Token=Kids[0]
	Predicate             // Token is "&" or "!", before Kids[0]
	Term                  // Token, with any arguments in Kids
)

// An Expr is part of a rule's body, as written.
type Expr struct {
	Op    Op
	Span  diag.Span
	Token Token
	Kids  []*Expr
	Sep   *Expr
	Marks []diag.Span

	Greed, Label, Level Token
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
