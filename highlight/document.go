package highlight

import (
	"context"

	"gzl/parser"
)

// Encoding is the unit of a Position's Character.
type Encoding uint8

const (
	UTF8 Encoding = iota
	UTF16
)

// A Position counts from 0. Lines end at LF, CRLF or a lone CR.
type Position struct{ Line, Character int }

// A Token is a coloured span within one line, in the document's Encoding.
type Token struct {
	Line, Character, Length int
	Style                   parser.StyleID
}

// A Document is a text that is parsed incrementally as it is edited. Parsing is
// lazy: queries do only the work they need. It is not safe for concurrent use.
type Document struct{}

// NewDocument: g may be nil, for a text with no colours.
func NewDocument(g *parser.Grammar, text []byte, enc Encoding) *Document { panic("pending") }
func (d *Document) SetGrammar(g *parser.Grammar)                         { panic("pending") }

// Snapshot returns an independent copy, in constant time.
func (d *Document) Snapshot() *Document { panic("pending") }
func (d *Document) Len() int            { panic("pending") }
func (d *Document) Text() []byte        { panic("pending") }

// Offset and Position clamp to the line and to the text.
func (d *Document) Offset(Position) int          { panic("pending") }
func (d *Document) Position(offset int) Position { panic("pending") }

// Edit replaces a range of bytes. It does no parsing.
func (d *Document) Edit(start, end int, text []byte) { panic("pending") }

// Tokens returns the tokens that overlap a range of bytes.
func (d *Document) Tokens(ctx context.Context, start, end int) ([]Token, error) { panic("pending") }

// Errors returns the syntax errors, with their repairs.
func (d *Document) Errors(ctx context.Context) ([]*parser.Error, error) { panic("pending") }

// A Delta turns one list of tokens into another: Delete tokens at Index are
// replaced by Insert. The first token after the change is included, so all later
// ones keep their relative positions. Before is the token at Index-1, or zero.
type Delta struct {
	Index, Delete int
	Insert        []Token
	Before        Token
}

// Since returns the change in all tokens since old, a Snapshot taken after a
// whole-text Tokens or a Since. Its cost follows the change, not the text.
func (d *Document) Since(ctx context.Context, old *Document) (Delta, error) { panic("pending") }
