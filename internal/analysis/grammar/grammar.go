// Package grammar resolves parsed files into one grammar: names are bound,
// imports merged, rules with parameters expanded and regexes parsed. Every part
// keeps the span that it was written at.
package grammar

import (
	resyntax "regexp/syntax"
	"slices"
	"strings"
	"sync"
	"unicode"

	"gzl/analysis/diag"
	"gzl/internal/analysis/syntax"
	"gzl/internal/table"
)

// Indexes into a Grammar's lists. Compiled tables use the same numbers for rules and tokens.
type (
	RuleID  int32
	TokenID int32
	LevelID int32
)

// Absent indexes.
const (
	NoRule  RuleID  = -1
	NoToken TokenID = -1
	NoLevel LevelID = -1
)

// Every grammar has these tokens first, used or not.
const (
	EOF    TokenID = iota // follows the start rule; never written as a term
	EOL                   // $eol
	Indent                // $indent
	Dedent                // $dedent
)

// A Grammar is a root file with everything that it imports.
type Grammar struct {
	Files    []*diag.File // the root first
	Doc      string       // the comment that opens the root file
	Language Language
	Rules    []*Rule
	Tokens   []*Token
	Levels   []*Level
	Start    RuleID
	Word     TokenID // from @word, or NoToken

	WordsTouch  bool        // @word $never: a word may match the front of a longer one
	Competitors [][]TokenID // from @compete: where one token of a group is a candidate, all are
	Embeds      []Embed
	Guests      []*Grammar // those that @embed names by a path
	Editor      []table.Setting

	Allows     []Allow
	Highlights []Highlight
	Requires   []Require

	NameRules    []NameRule
	NameSettings []string // from @names

	Diagnostics []diag.Diagnostic // what resolving it found
	Syntax      []*syntax.File    // the tree of each of Files
	Missing     []string          // the paths of imports and guests that could not be read
	Symbols     []*Symbol         // everything that is named, whether or not it is used
	Mentions    []Mention         // in order of place; a name in a selector can mention several symbols
}

var defaultWord = sync.OnceValue(func() *Token {
	regex, _ := resyntax.Parse(`[\p{L}\p{M}\p{N}_]+`, resyntax.Perl)
	return &Token{ID: NoToken, Kind: Regex, Regex: regex}
})

// WordToken returns the token that says what a word is: that of @word, or else one that is not among Tokens.
func (g *Grammar) WordToken() *Token {
	if g.Word == NoToken {
		return defaultWord()
	}
	return g.Tokens[g.Word]
}

// Language is the root file's @language. Its Name is empty if there is none.
type Language struct {
	Name      string
	Globs     []string
	Aliases   []string
	FirstLine string // in RE2's syntax
	Span      diag.Span
}

// Paths lists the files that the grammar depends on: its own, its guests', and those that could not be read.
func (g *Grammar) Paths() []string {
	paths := slices.Clone(g.Missing)
	for _, file := range g.Files {
		paths = append(paths, file.Path)
	}
	for _, guest := range g.Guests {
		paths = append(paths, guest.Paths()...)
	}
	return paths
}

// A Rule is a written rule, one expansion of a rule with parameters, or the term of a predicate.
type Rule struct {
	ID        RuleID
	Name      string    // names its nodes; expansions of one rule share it
	Display   string    // for messages: Name with the arguments, as in list<expr, ",">
	Span      diag.Span // the name at the definition
	Whole     diag.Span // the whole definition
	Doc       string    // the comment above the definition
	Hidden    bool      // the name starts with "_": its children stand in its place
	Predicate bool      // made for the term of a predicate; never a node
	Variant   bool      // a copy that the network makes for hidden left recursion
	Before    bool      // a Variant that matches no text, and whose node is made after the left operand that it stands before
	Assumed   bool      // named by @assume: no "unproven" warning

	// Body is an Alternative, or a tree of Choice and Priority over Alternatives. A rule
	// that $never leaves nothing of has an empty Choice, and no other rule refers to it.
	Body *Expr
}

// TokenKind says how a token is recognised.
type TokenKind uint8

// The kinds of token.
const (
	Builtin  TokenKind = iota // EOF, EOL, Indent, Dedent, $align or $margin
	Literal                   // matches Text
	Regex                     // matches Regex
	Inserted                  // defined by @insert; matches no text
)

// A Token is a named token, or a literal or regex written in a rule.
type Token struct {
	ID      TokenID
	Kind    TokenKind
	Name    string    // empty if it has none; such as "$eol" for a builtin
	Display string    // for messages: its name, else as written, such as "if" with its quotes
	Span    diag.Span // the name at the definition, else the first use; zero for a builtin
	Whole   diag.Span // the whole definition of a named token
	Doc     string

	Text string // a Literal's text
	Fold bool   // a Literal ignores case

	// Regex is what a Literal or Regex matches, with ${name} expanded. For a
	// token with a Delimiter it is the opening. It holds one group if there is a
	// Delimiter or a Capture. With a Recall, its one group stands for the \k, and
	// matches whatever can be captured under that name.
	Regex     *resyntax.Regexp
	Lazy      bool             // it has a lazy quantifier, and matches what Go's regexp would
	NotBefore *resyntax.Regexp // what must not follow it, or nil
	NotAfter  []rune           // what must not precede it, as sorted pairs of first and last runes
	Delimiter *Delimiter
	Insert    *Insert
	Layout    table.Layout

	Capture    string // the name that its group is kept under
	Recall     string // the name in its \k, unless it is delimited
	FoldRecall bool   // its \k ignores case
	Ends       string // the name of the capture that it drops

	Reserved []TokenID // literals that it never matches, from @reserve
	Beats    []TokenID // tokens that it beats whatever their length, from @prefer; transitive
	Ties     []TokenID // tokens that it beats at equal length, from @tie; transitive
}

// Textless reports whether the parser supplies t, as it does $indent, $align and inserted tokens.
func (t *Token) Textless() bool { return t.Regex == nil && t.ID != EOF && t.ID != EOL }

// IsWord reports whether t is a literal that, where trivia is allowed, does not match the front of a longer word.
func (t *Token) IsWord() bool { return strings.IndexFunc(t.Text, unicode.IsLetter) == 0 }

// A Delimiter ends a token at the first match of Before, the captured text and After.
type Delimiter struct {
	Name          string // of the group
	Before, After *resyntax.Regexp
}

// Insert says where an Inserted token stands.
type Insert struct {
	After   []TokenID // always, at a line break or the end of input after one of these
	Before  []TokenID // when nothing else can go on and one of these, EOF included, is next
	AtBreak bool      // when nothing else can go on and a line break came before
	For     []TokenID // once for each of these that was read, as soon as it is a candidate
}

// An Embed is an @embed or an @branches.
type Embed struct {
	Region Step // a token, or a node and its slot

	// One of these four says who the guest is.
	Language string
	NameSlot string  // the slot of Region's node whose text names the language
	Guest    int     // an index into Guests, or -1
	Branch   TokenID // the opening token of an @branches, or NoToken

	BranchEnd TokenID
	Quiet     bool
	Span      diag.Span
}

// Associativity ranks a level against itself.
type Associativity uint8

// The associativities.
const (
	Unassociated Associativity = iota
	Left
	Right
)

// A Level is a name from @precedence.
type Level struct {
	ID      LevelID
	Name    string
	Span    diag.Span
	Assoc   Associativity
	Tighter []LevelID // the levels that it binds tighter than; transitive
	Rest    diag.Span // the $rest that it binds tighter than, if any
}

// An Allow lets one token or rule stand as trivia below some rules.
type Allow struct {
	Token    TokenID // or NoToken
	Rule     RuleID  // or NoRule
	In, Stop []RuleID
	Span     diag.Span
}

// A Highlight is one selector of an @highlight, with its style.
type Highlight struct {
	Type      string // "none" takes an inherited colour away
	Modifiers []string
	Path      []Step           // outermost first; each is an ancestor of the next
	Text      *resyntax.Regexp // what the token's whole text must match, or nil
	Next      TokenID          // what the next token must be, or NoToken
	Span      diag.Span
}

// A Step of a selector matches a token, a node, or the child in a node's slot.
type Step struct {
	Token TokenID // or NoToken
	Name  string  // a rule's Name or a label, if Token is NoToken
	Slot  string  // if not empty, the step matches that child of Name
}

// A Require holds the grammar to a class.
type Require struct {
	Class string // "ll", "lalr1", "pgm1", "ielr1" or "lr1"
	K     int    // for "ll"; 0 is ll(*)
	Span  diag.Span
}
