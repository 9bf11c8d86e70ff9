package parser

import (
	"bytes"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"gzl/internal/table"
	"gzl/internal/tally"
)

// An Error is a syntax error or a passed cap.
type Error struct {
	Start, End   int64
	Line, Column int // from 1; columns count characters
	Message      string
	Expected     []TokenID
	Limit        bool   // a cap was passed
	Repaired     bool   // inserting and deleting tokens was enough to go on
	Repair       []Edit // text edits that apply the repair, if it can be written out
}

// An Edit replaces a range of the input.
type Edit struct {
	Start, End int64
	Text       string
}

func (e *Error) Error() string { return fmt.Sprintf("%d:%d: %s", e.Line, e.Column, e.Message) }

// A failure is a token that was refused, and where.
type failure struct {
	lexeme
	site   *site
	reason string // if it is not merely unexpected
}

// Messages stay one readable line.
const (
	maxListed = 8
	maxQuoted = 30
	maxNamed  = 3 // edits; a longer repair is more a guess than an explanation
)

// seesFailure reports whether there is enough text to describe the failure.
func (p *Parser) seesFailure() bool {
	if f := p.failure; f.column == p.noToken && f.start == f.end {
		p.junk(f.start)
	}
	p.in.Touch(p.failure.start + utf8.UTFMax)
	return !p.in.Starved
}

func (p *Parser) describe(f failure) *Error {
	err := &Error{Start: p.offset + int64(f.start), End: p.offset + int64(f.end), Message: f.reason}
	if f.site == nil {
		return err
	}
	err.Expected = slices.DeleteFunc(p.writable(f.site.tokens), func(t TokenID) bool { return t == TokenID(f.column-1) })
	if f.reason == "" {
		found, end := p.describeFound(f)
		err.End, err.Message = p.offset+int64(end), "unexpected "+found+p.describeExpected(err.Expected)
	}
	if cause := p.encodingFault(f.start); cause != "" {
		err.Message = cause
	}
	return err
}

// writable lists the tokens of a set that someone can write.
func (e *engine) writable(tokens tokenSet) []TokenID {
	return slices.DeleteFunc(tokens.list(), func(t TokenID) bool { return t == e.stop || slices.Contains(e.fallbacks, t) })
}

func startsLikeUTF16(text []byte) bool {
	return len(text) >= 2 && (text[0] == 0xff && text[1] == 0xfe || text[0] == 0xfe && text[1] == 0xff || (text[0] == 0) != (text[1] == 0))
}

// encodingFault names the cause of an error at pos that comes from how the text was saved.
func (p *Parser) encodingFault(pos int) string {
	text := p.in.Text
	if p.utf16 && p.offset+int64(pos) < 4 {
		return "the input looks like UTF-16; save it as UTF-8"
	}
	if rest := text[pos:]; p.Grammar.lines && bytes.HasPrefix(rest, []byte("\r")) && !bytes.HasPrefix(rest, []byte("\r\n")) {
		return "this line ends with a lone CR; save the input with LF or CRLF line ends"
	}
	if r, size := utf8.DecodeRune(text[pos:]); r == utf8.RuneError && size == 1 {
		return fmt.Sprintf("byte %#x is not UTF-8; if the input is Latin-1 or another encoding, save it as UTF-8", text[pos])
	}
	return ""
}

func (p *Parser) describeFound(f failure) (found string, end int) {
	if f.end == f.start && f.column != p.noToken {
		return p.describeToken(TokenID(f.column - 1)), f.end
	}
	if end = f.end; end == f.start {
		end = p.junk(f.start).end
	}
	return quote(p.in.Text[f.start:end]), end
}

func quote(text []byte) string {
	if len(text) > 0 && len(bytes.Trim(text, " \t\r\n")) == 0 && bytes.ContainsAny(text[:1], "\r\n") {
		return "line break"
	}
	if len(text) <= maxQuoted {
		return strconv.Quote(string(text))
	}
	n := maxQuoted
	for n > 0 && !utf8.RuneStart(text[n]) {
		n--
	}
	return strconv.Quote(string(text[:n])) + "..."
}

func (e *engine) describeToken(t TokenID) string {
	switch {
	case t == table.EOF || t == e.stop:
		return "end of input"
	case t == table.EOL || slices.Contains(e.forced, t) || e.tables.Tokens[t].InsertAtBreak:
		return "line break"
	case t == table.Indent:
		return "indentation"
	case t == table.Dedent:
		return "end of block"
	case e.tables.Tokens[t].Text != "":
		return strconv.Quote(e.tables.Tokens[t].Text)
	}
	return e.TokenName(t)
}

func (e *engine) describeExpected(tokens []TokenID) string {
	tokens = slices.Clone(tokens)
	if len(tokens) > maxListed {
		e.sortByUse(tokens)
	}
	if i := slices.Index(tokens, table.EOF); i >= 0 && len(tokens) <= maxListed {
		tokens = append(slices.Delete(tokens, i, i+1), table.EOF)
	}
	var names []string
	for _, t := range tokens[:min(len(tokens), maxListed)] {
		names = append(names, e.describeToken(t))
	}
	if len(tokens) > maxListed {
		names[maxListed-1] = fmt.Sprintf("one of %d more", len(tokens)-maxListed+1)
	}
	switch last := len(names) - 1; last {
	case -1:
		return ""
	case 0:
		return "; expected " + names[0]
	default:
		return "; expected " + strings.Join(names[:last], ", ") + " or " + names[last]
	}
}

// A lineCounter is the line and column, from 0, at the start of the held text.
type lineCounter struct {
	line, column int
	started      bool
	afterCR      bool
}

func (c *lineCounter) pass(text []byte) {
	if !c.started && len(text) > 0 {
		c.started, text = true, bytes.TrimPrefix(text, byteOrderMark)
	}
	if len(text) == 0 {
		return
	}
	breaks, lastLine := tally.Breaks(text)
	c.line += breaks - int(bit(c.afterCR && text[0] == '\n'))
	if c.afterCR = text[len(text)-1] == '\r'; breaks > 0 {
		c.column = 0
	}
	runes, _ := tally.Runes(text[lastLine:])
	c.column += runes
}

// locate gives errors their lines and columns. Where the whole input is at hand, lines are counted only now.
func (p *Parser) locate(errs []*Error) {
	if len(errs) > 0 && p.whole != nil {
		p.lines.pass(p.whole[p.counted:p.offset])
		p.counted = p.offset
	}
	at, pos := p.lines, 0
	for _, err := range errs {
		start := int(err.Start - p.offset)
		if start < pos {
			at, pos = p.lines, 0
		}
		at.pass(p.in.Text[pos:start])
		pos, err.Line, err.Column = start, at.line+1, at.column+1
	}
}

// report makes the error for a failure and the edits that repair it.
func (p *Parser) report(f failure, edits []edit) *Error {
	err := p.describe(f)
	var steps []string
	writable := true
	for _, e := range edits {
		at, text := p.offset+int64(e.pos), ""
		switch e.kind {
		case insertEdit:
			steps = append(steps, "missing "+p.describeToken(e.token))
			text = p.spell(e)
			writable = writable && text != ""
		case deleteEdit:
			steps = append(steps, "extra "+quote(p.in.Text[e.pos:e.end]))
		case ignoreEdit:
			steps, writable = append(steps, "extra "+p.describeToken(e.token)), false
		case resyncEdit:
			return err
		}
		err.Repair = append(err.Repair, Edit{at, p.offset + int64(e.end), text})
	}
	if err.Repaired = true; !writable {
		err.Repair = nil
	}
	first := edits[0]
	if f.reason != "" || p.encodingFault(f.start) != "" || len(edits) > maxNamed || len(edits) == 1 && first.kind != insertEdit && first.pos == f.start {
		return err
	}
	if between := bytes.Fields(p.in.Text[min(edits[len(edits)-1].end, f.start):f.start]); len(between) > 0 {
		steps[len(steps)-1] += " before " + quote(between[0])
	}
	found, _ := p.describeFound(f)
	err.Message = strings.Join(steps, ", ") + " (found " + found + p.describeExpected(err.Expected) + ")"
	return err
}

// spell returns the text to write for an inserted token, if there is just one.
func (p *Parser) spell(e edit) string {
	t := &p.tables.Tokens[e.token]
	if !t.Word {
		return t.Text
	}
	text := t.Text
	if e.touches {
		text = " " + text
	}
	if e.pos < len(p.in.Text) && p.in.Text[e.pos] > ' ' {
		text += " "
	}
	return text
}
