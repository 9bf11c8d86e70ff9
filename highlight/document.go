package highlight

import (
	"context"
	"iter"
	"slices"

	"gzl/internal/incremental"
	"gzl/parser"
)

// Encoding is the unit of a Position's Character.
type Encoding = incremental.Encoding

// The encodings.
const (
	UTF8  = incremental.UTF8
	UTF16 = incremental.UTF16
)

// A Position is a Line and a Character, which count from 0. Lines end at LF, CRLF or a lone CR.
type Position = incremental.Position

// A Token is a coloured span within one line. It has a Style, and a Line, a Character and a Length in the document's Encoding.
type Token = incremental.Token

// A Delta turns one list of tokens into another: Delete tokens at Index are
// replaced by Insert. All later ones keep their positions relative to the token
// before them. Before is the token at Index-1, or zero.
type Delta = incremental.Delta

// A Document is a text that is parsed incrementally as it is edited. It keeps no tree. Parsing is lazy,
// so a query does only the work that it needs, and the result always equals that of a parse from scratch.
//
// A Document is not safe for concurrent use, but each Snapshot is independent.
type Document incremental.Document

func (d *Document) inner() *incremental.Document { return (*incremental.Document)(d) }

// NewDocument returns a document that holds a copy of text. With a nil grammar it has no colours.
func NewDocument(g *parser.Grammar, text []byte, enc Encoding) *Document {
	return DocumentOwning(g, slices.Clone(text), enc)
}

// DocumentOwning is NewDocument without the copy. The caller must not change text afterwards.
func DocumentOwning(g *parser.Grammar, text []byte, enc Encoding) *Document {
	return (*Document)(incremental.New(g, text, enc))
}

// SetGrammar changes the grammar. It does no parsing.
func (d *Document) SetGrammar(g *parser.Grammar) { d.inner().SetGrammar(g) }

// Edit replaces a range of bytes, which it clamps to the text. It does no parsing.
func (d *Document) Edit(start, end int, text []byte) { d.inner().Edit(start, end, text) }

// Snapshot returns an independent copy, in constant time.
func (d *Document) Snapshot() *Document { return (*Document)(d.inner().Snapshot()) }

// Len returns the length of the text in bytes.
func (d *Document) Len() int { return d.inner().Len() }

// Parsed returns how many bytes the document has parsed so far, counting each time.
func (d *Document) Parsed() int { return d.inner().Parsed() }

// Text returns a copy of the text.
func (d *Document) Text() []byte { return d.AppendText([]byte{}, 0, d.Len()) }

// AppendText appends a range of bytes, which it clamps to the text.
func (d *Document) AppendText(out []byte, start, end int) []byte {
	return d.inner().AppendText(out, start, end)
}

// Position returns the position of an offset, which it clamps to the text.
func (d *Document) Position(offset int) Position { return d.inner().Position(offset) }

// Offset returns the offset of a position, which it clamps to the line and to the text.
func (d *Document) Offset(p Position) int { return d.inner().Offset(p) }

// Errors returns the syntax errors, with their repairs.
func (d *Document) Errors(ctx context.Context) ([]*parser.Error, error) { return d.inner().Errors(ctx) }

// Tokens returns the tokens that overlap a range of bytes.
func (d *Document) Tokens(ctx context.Context, start, end int) ([]Token, error) {
	return d.inner().Tokens(ctx, start, end)
}

// AllTokens returns how many tokens there are, and all of them a few at a time.
// Each list is valid until the next, so a large text needs no large list.
func (d *Document) AllTokens(ctx context.Context) (int, iter.Seq[[]Token], error) {
	return d.inner().AllTokens(ctx)
}

// Since returns the change in all tokens since an earlier Snapshot. Its cost
// follows the change, not the text, if the snapshot had been parsed to its end.
func (d *Document) Since(ctx context.Context, old *Document) (Delta, error) {
	return d.inner().Since(ctx, old.inner())
}
