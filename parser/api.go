// Package parser is the runtime: compiled tables and bytes in, events, coloured spans or trees out.
package parser

import (
	"io"
	"iter"
)

type (
	RuleID  int32  // as in analysis/grammar
	TokenID int32  // as in analysis/grammar
	NameID  int32  // a slot or label; 0 is none
	StyleID uint32 // index into Grammar.Styles; 0 is no colour
)

// A Grammar is a compiled grammar. It is safe for concurrent use.
type Grammar struct{}

// Load reads a .gzc file.
func Load(data []byte) (*Grammar, error) { panic("pending") }

// LoadLanguage reads only the name and globs of a .gzc file.
func LoadLanguage(data []byte) (Language, error) { panic("pending") }

// Encode returns the grammar as a .gzc file.
func (g *Grammar) Encode() []byte { panic("pending") }

type Language struct {
	Name  string
	Globs []string
}

// A Style is a highlight type with its modifiers. Two StyleIDs may have equal Styles.
type Style struct {
	Type      string
	Modifiers []string
}

func (g *Grammar) Language() Language        { panic("pending") }
func (g *Grammar) Styles() []Style           { panic("pending") }
func (g *Grammar) RuleName(RuleID) string    { panic("pending") }
func (g *Grammar) RuleHidden(RuleID) bool    { panic("pending") }
func (g *Grammar) TokenName(TokenID) string  { panic("pending") } // for messages: a name, or a quoted literal
func (g *Grammar) Name(NameID) string        { panic("pending") }
func (g *Grammar) NameID(name string) NameID { panic("pending") }

// Options: a zero cap is the default, a negative one lifts the cap.
type Options struct {
	MaxDepth, MaxLookahead, MaxHeld int
	Recover                         bool            // go on after a syntax error; errors then arrive in batches
	Trace                           func(Lookahead) // called for each decision that reads past one token
}

type Lookahead struct {
	Rule   RuleID
	Line   int   // of the decision in the grammar's source
	Offset int64 // in the input
	Tokens int
}

// Output selects what batches carry.
type Output uint8

const (
	Spans Output = iota
	Events
)

// A Batch covers the next stretch of input. Batch texts join to the whole input
// (byte order mark included), no token is cut, and it is valid only during the call.
type Batch struct {
	Offset int64
	Text   []byte
	Spans  []Span  // ordered, not overlapping, not empty; relative to Text
	Events []Event // relative to Text
	Errors []*Error
}

type Span struct {
	Start, End uint32
	Style      StyleID
}

type EventKind uint8

const (
	Open    EventKind = iota // Rule, Slot
	Close                    // Rule, Label, Alternative
	Wrap                     // Rule: a new node takes the place and slot of the one just closed, which becomes its first child, in Slot
	Token                    // Token, Slot; empty if it was inserted
	Trivia                   // Token
	Missing                  // Token, Slot: inserted by a repair
	Skipped                  // text that a repair deleted
)

// An Event is a step in the tree. Hidden rules have events too; a Builder splices them.
type Event struct {
	Kind        EventKind
	Trivia      bool // on Open: the node is a rule that stands as trivia
	Named       bool // Slot was written
	Alternative uint16
	Rule        RuleID
	Token       TokenID
	Slot, Label NameID
	Start, End  uint32
}

// A Parser parses one input, fed in chunks cut at any byte.
type Parser struct{}

// NewParser: sink may be nil, to only check the input.
func (g *Grammar) NewParser(out Output, opts Options, sink func(*Batch) error) *Parser {
	panic("pending")
}
func (p *Parser) Write(chunk []byte) (int, error)     { panic("pending") }
func (p *Parser) ReadFrom(r io.Reader) (int64, error) { panic("pending") }

// Close ends the input. Like Write it returns the sink's error, or an *Error
// that stopped the parse. With Recover nothing stops it: after a passed cap the rest comes as plain text.
func (p *Parser) Close() error { panic("pending") }

// Stats returns peaks so far.
func (p *Parser) Stats() Stats { panic("pending") }

type Stats struct{ Depth, Lookahead, StateBytes int }

// Run parses a whole text without copying it.
func (g *Grammar) Run(text []byte, out Output, opts Options, sink func(*Batch) error) error {
	panic("pending")
}

// An Error is a syntax error or a passed cap.
type Error struct {
	Start, End   int64
	Line, Column int // from 1; columns count characters
	Message      string
	Expected     []TokenID
	Limit        bool
	Repair       []Edit // text edits that apply the repair, if it can be written out
}

type Edit struct {
	Start, End int64
	Text       string
}

func (e *Error) Error() string { panic("pending") } // "line:column: message"

// Parse builds a tree. With Recover the error is nil and the tree lists its Errors.
func (g *Grammar) Parse(text []byte, opts Options) (*Tree, error) { panic("pending") }

type Tree struct{ Errors []*Error }

func (t *Tree) Root() Node             { panic("pending") }
func (t *Tree) Path(offset int) []Node { panic("pending") } // from the root to the leaf at offset
func (t *Tree) String() string         { panic("pending") } // the S-expression

// A Node is a rule's node or a leaf. Leaves, trivia included, give back the input.
type Node struct{}

func (n Node) Kind() EventKind          { panic("pending") } // Open for a rule's node, else the leaf's kind
func (n Node) IsTrivia() bool           { panic("pending") }
func (n Node) Rule() RuleID             { panic("pending") }
func (n Node) Token() TokenID           { panic("pending") }
func (n Node) Name() string             { panic("pending") } // label, else rule name, else token name
func (n Node) Label() string            { panic("pending") }
func (n Node) Slot() string             { panic("pending") }
func (n Node) Named() bool              { panic("pending") } // the slot was written
func (n Node) Range() (start, end int)  { panic("pending") }
func (n Node) Text() []byte             { panic("pending") }
func (n Node) Children() iter.Seq[Node] { panic("pending") }
func (n Node) String() string           { panic("pending") }

// A Builder makes a tree from events, whichever algorithm made them.
type Builder struct{}

func (g *Grammar) NewBuilder(text []byte) *Builder  { panic("pending") }
func (b *Builder) Add(offset int64, events []Event) { panic("pending") }
func (b *Builder) Tree() *Tree                      { panic("pending") }

// Explain says how the token at offset was found and coloured.
func (g *Grammar) Explain(text []byte, offset int) (Explanation, bool) { panic("pending") }

type Explanation struct {
	Start, End int
	Token      TokenID
	Tried      []Attempt
	Reason     string // why it won
	Style      StyleID
	Selector   int // index into the grammar's Highlights, or -1 for a default or no colour
}

type Attempt struct {
	Token  TokenID
	Length int // -1 if it did not match
}

// A Lexer gives other algorithms the runtime's tokens: contextual, with layout and inserted tokens.
type Lexer struct{}

// A Cursor is a comparable place between tokens, layout state included.
type Cursor struct{ Offset int }

// A Candidate is a token that can come next.
type Candidate struct {
	Token TokenID
	Scope int  // graph.ScopeID of the node that holds the gap before it
	Bare  bool // written where no trivia is allowed, so a word may match the front of a longer one
}

// Candidates is a prepared set, good for any Lexer of the same Grammar.
type Candidates struct{}

// A Lexeme is a token with the trivia before it.
type Lexeme struct {
	Token      TokenID
	Start, End int
	Break      bool    // a line break came before it
	Trivia     []Event // with offsets into the text; valid until the next call
	Next       Cursor
}

func (g *Grammar) Candidates(list []Candidate) *Candidates      { panic("pending") }
func (g *Grammar) NewLexer(text []byte) *Lexer                  { panic("pending") }
func (l *Lexer) Start() Cursor                                  { panic("pending") }
func (l *Lexer) Next(at Cursor, c *Candidates) (Lexeme, *Error) { panic("pending") }

// Ahead reports whether the term of a predicate (a graph.MachineID) matches where next starts.
func (l *Lexer) Ahead(machine int, next Lexeme) bool { panic("pending") }
