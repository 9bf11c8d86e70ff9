package repair

import (
	"bytes"
	"fmt"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"gzl/internal/runtime/lex"
	"gzl/internal/runtime/network"
	"gzl/internal/runtime/output"
	"gzl/internal/runtime/run"
	"gzl/internal/runtime/tables"
	"gzl/internal/table"
)

// CanDescribe reports whether there is enough text to describe a machine's failure.
func CanDescribe(m *run.Machine) bool {
	if f := m.Failure; f.Column == m.Tables.Columns.NoToken && f.Start == f.End {
		m.LooseEnd(f.Start)
	}
	m.In.Touch(m.Failure.Start + utf8.UTFMax)
	return !m.In.Starved
}

// Describe returns the error for a failure, without its line and column.
func Describe(m *run.Machine, f run.Failure) *output.Error {
	err := &output.Error{Start: m.Offset + int64(f.Start), End: m.Offset + int64(f.End), Message: f.Reason, Limit: f.Candidates == nil}
	if err.Limit {
		return err
	}
	err.Expected = slices.DeleteFunc(writable(m.Tables.Net, f.Candidates.Tokens), func(t table.TokenID) bool { return t == tables.TokenAt(f.Column) })
	cause := encodingFault(m, f)
	if f.Reason == "" {
		found, end := describeFound(m, f)
		err.End, err.Message = m.Offset+int64(end), "unexpected "+found
	}
	if cause != "" {
		err.Message = cause
	} else if f.Reason == "" {
		err.Message += describeContext(m, f, err.Expected)
	}
	return err
}

// describeContext returns the end of the message for an unexpected token.
func describeContext(m *run.Machine, f run.Failure, expected []table.TokenID) string {
	// Aligned blocks close, one after another, for a token that none of them takes. What could follow them all is beside the point.
	if m.Tables.Net.Layout.Blocks && f.Candidates.Tokens.Has(table.EOF) && m.In.Column(f.Start) > 0 {
		return ""
	}
	if list := describeExpected(m, f, expected); list != "" {
		return "; expected " + list
	}
	return ""
}

// writable lists the tokens of a set that someone can write.
func writable(net *network.Network, tokens network.TokenSet) []table.TokenID {
	return slices.DeleteFunc(tokens.List(), func(t table.TokenID) bool {
		return t == net.Stop || slices.Contains(net.Layout.Fallbacks, t) || net.Layout.Offered.Has(t)
	})
}

func startsLikeUTF16(text []byte) bool {
	return len(text) >= 2 && (text[0] == 0xff && text[1] == 0xfe || text[0] == 0xfe && text[1] == 0xff || (text[0] == 0) != (text[1] == 0))
}

// encodingFault names the cause of a failure that comes from how the text was saved.
func encodingFault(m *run.Machine, f run.Failure) string {
	rest := m.In.Text[f.Start:]
	if m.Offset == 0 && !m.Resumed && f.Start < 4 && startsLikeUTF16(m.In.Text) {
		return "the input looks like UTF-16; save it as UTF-8"
	}
	if f.Column == m.Tables.Columns.NoToken && bytes.HasPrefix(rest, []byte("\r")) && !bytes.HasPrefix(rest, []byte("\r\n")) {
		return "this line ends with a lone CR; save the input with LF or CRLF line ends"
	}
	if r, size := utf8.DecodeRune(rest); r == utf8.RuneError && size == 1 {
		return fmt.Sprintf("byte %#x is not UTF-8; if the input is Latin-1 or another encoding, save it as UTF-8", rest[0])
	}
	return ""
}

func describeFound(m *run.Machine, f run.Failure) (found string, end int) {
	end = f.End
	if m.Embedded && f.Start == len(m.In.Text) {
		return embeddedEnd, end
	}
	if end == f.Start {
		if f.Column != m.Tables.Columns.NoToken {
			return strings.TrimPrefix(strings.TrimPrefix(describeToken(m, tables.TokenAt(f.Column)), "a "), "the "), end
		}
		end = m.LooseEnd(f.Start)
	}
	return quote(m.In.Text[f.Start:end]), end
}

// report makes the error for the failure, at the mistake that a candidate supposes.
func (s *search) report(c candidate) *output.Error {
	m, first := s.m, c.edits[0]
	m.In.Starved = false
	err := Describe(m, s.failure)
	s.touch(s.failure.Start)
	if first.Kind == run.Resync || c.mistake == unknownConstruct {
		return err
	}
	err.Repaired = true
	say := func(start, end int, format string, args ...any) {
		err.Start, err.End, err.Message = m.Offset+int64(start), m.Offset+int64(end), fmt.Sprintf(format, args...)
	}
	lack := s.lackOf(c)
	if c.mistake == wrongTokens && lack.closers == 0 && s.failure.Reason == "" && encodingFault(m, s.failure) == "" {
		if pos, ok := s.lostSpace(); ok {
			_, size := utf8.DecodeLastRune(m.In.Text[:pos])
			err.Repair = s.insertText(pos, " ")
			say(pos-size, pos, "missing a space after %s", quote(m.In.Text[pos-size:pos]))
			return err
		}
		if fix := s.lostBreak(c); fix != nil {
			err.Repair = fix
			say(c.at.Start, c.at.End, "expected a line break before %s", quote(s.textOf(c.at)))
			return err
		}
	}
	if s.isFarFetched(c, lack) {
		return err
	}
	invents := s.inventsOperand(c)
	if !invents {
		err.Repair = s.fix(c.edits)
	}
	switch {
	case c.mistake == unclosedText && isName(c.edits[len(c.edits)-1].Text):
		say(c.at.Start, s.lineEnd(c.at.Start, maxLineBytes), "this %s has no closing %s", c.what, output.Quote(c.edits[len(c.edits)-1].Text))
	case c.mistake == unclosedText:
		say(c.at.Start, s.lineEnd(c.at.Start, c.edits[len(c.edits)-1].End-c.at.Start), "this %s is not closed", c.what)
	case s.failure.Reason != "" || encodingFault(m, s.failure) != "":
	case c.mistake == misspeltKeyword:
		say(first.Pos, first.End, "%s", misspelt(s.textOf(c.at), c.edits[1].Text))
	case lack.opener != nil:
		say(lack.opener.Start, lack.opener.End, "%s", notClosed(s.textOf(lack.opener), lack.text))
	case invents && s.precedesKeyword(c):
		say(c.at.Start, c.at.End, "this %s is not finished", quote(s.textOf(c.at)))
	case first.Kind == run.Insert && m.Embedded && c.at.Start == len(m.In.Text) && !lex.HasBreak(m.In.Text[first.Pos:]):
		say(first.Pos, first.Pos, "%s at the %s", s.describeInsertion(c), embeddedEnd)
	case first.Kind == run.Insert && first.Pos == len(m.In.Text) && s.lineStart(first.Pos) == first.Pos:
		say(first.Pos, first.Pos, "%s at the end of the input", s.describeInsertion(c))
	case first.Kind == run.Insert && (s.followsLine(c.at) || c.at.End == c.at.Start):
		say(first.Pos, first.Pos, "%s", s.describeInsertion(c)+atLineEnd)
	case first.Kind == run.Insert:
		say(c.at.Start, c.at.End, "%s before %s", s.describeInsertion(c), quote(s.textOf(c.at)))
	case first.Pos == s.failure.Start:
	case first.Kind == run.Delete:
		say(first.Pos, first.End, "unexpected %s", quote(m.In.Text[first.Pos:first.End]))
	}
	if c.mistake == wrongTokens && first.Kind == run.Insert && s.failure.Reason == "" {
		s.leaveToHindsight(err, c, lack)
	}
	return err
}

// isFarFetched reports whether a repair that lets the parse go on is yet unlikely to be what was meant: it deletes
// a keyword before the failure, or words along with a sign that is out of place, or it closes a bracket
// before the failure on a line that has its closer.
func (s *search) isFarFetched(c candidate, l lack) bool {
	first := c.edits[0]
	if s.deletesRun(c) && !bytes.ContainsFunc(s.textOf(c.at), isWordRune) {
		return true
	}
	if c.mistake != wrongTokens || first.Pos >= s.failure.Start {
		return false
	}
	if first.Kind == run.Delete {
		return isName(s.literal(c.at.token()))
	}
	if l.opener == nil || isName(l.text) {
		return false
	}
	line := s.m.In.Text[s.lineStart(l.opener.Start):s.lineEnd(l.opener.Start, maxLineBytes)]
	return !lex.HasBreak(s.m.In.Text[l.opener.Start:s.failure.Start]) && c.at.Start < s.failure.Start &&
		bytes.Count(line, s.textOf(l.opener)) <= bytes.Count(line, []byte(l.text)) && bytes.Contains(s.m.In.Text[s.failure.Start:s.lineEnd(s.failure.Start, maxLineBytes)], []byte(l.text))
}

// deletesRun reports whether a candidate begins by deleting several tokens, with a word among them.
func (s *search) deletesRun(c candidate) bool {
	return s.removesWord(c) && c.edits[0].Kind == run.Delete && c.edits[0].End > c.at.End
}

// inventsOperand reports whether a candidate inserts a sign that is a whole phrase, only because that is the cheapest.
func (s *search) inventsOperand(c candidate) bool {
	e := c.edits[0]
	text := s.literal(e.Token)
	if len(c.edits) > 1 || e.Kind != run.Insert || c.mistake != wrongTokens || isName(text) || s.nesting(text) != 0 || s.vocabulary.Opens.Has(e.Token) {
		return false
	}
	phrase := coveringPhrase(s.m.Tables.Net, phrasesAt(s.m.Tables, c.at.candidates), c.at.candidates.Tokens.List())
	if phrase == nil || phrase.Name == tables.Operators || !phrase.First.Has(e.Token) {
		return false
	}
	// It is so if a name or a number would do as well.
	_, others := s.insertions(c.at)
	others = slices.DeleteFunc(others, func(other run.Edit) bool { return s.literal(other.Token) != "" || !phrase.First.Has(other.Token) })
	return slices.ContainsFunc(others[:min(len(others), maxFillers)], func(other run.Edit) bool {
		return s.try(candidate{edits: []run.Edit{insertion(other.Token, e.Pos)}}, 2*nearBytes).reach >= min(c.reach, s.goal(c)+2*nearBytes)
	})
}

// precedesKeyword reports whether a candidate edits before a keyword whose line the parse had passed. An operand
// there only makes the keyword mean something else, as "$" turns a shell's "if" into a command.
func (s *search) precedesKeyword(c candidate) bool {
	return isName(s.literal(c.at.token())) && s.lineEnd(c.at.Start, maxLineBytes) <= s.failure.Start
}

func misspelt(word []byte, keyword string) string {
	return quote(word) + " should be " + output.Quote(keyword)
}

func notClosed(opener []byte, closer string) string {
	if strings.ContainsFunc(closer, isWordRune) {
		return "this " + quote(opener) + " has no " + output.Quote(closer)
	}
	return "this " + quote(opener) + " is not closed"
}

// describeInsertion says what a candidate finds missing at its first edit.
func (s *search) describeInsertion(c candidate) string {
	if text := s.written(c.edits); text != "" && !s.inventsOperand(c) {
		return "missing " + output.Quote(text)
	}
	if token := c.edits[0].Token; s.m.Tables.Net.HasText(token) && token != table.EOL {
		if name := describeStarted(s.m, c.at.candidates, token); name != "" {
			return "expected " + name
		}
		return "something is missing"
	}
	return "expected " + describeToken(s.m, c.edits[0].Token)
}

// written returns the text of the first run of insertions among some edits.
func (s *search) written(edits []run.Edit) string {
	var texts []string
	for _, e := range edits {
		// What follows a keyword is only a filler.
		if e.Kind != run.Insert || e.Pos != edits[0].Pos || s.spelling(e) == "" || len(texts) == 1 && isName(texts[0]) && !isName(s.spelling(e)) {
			break
		}
		texts = append(texts, s.spelling(e))
	}
	return joinTokens(texts)
}

func joinTokens(texts []string) (joined string) {
	for _, text := range texts {
		last, _ := utf8.DecodeLastRuneInString(joined)
		if next, _ := utf8.DecodeRuneInString(text); joined != "" && isWordRune(next) && (isWordRune(last) || unicode.Is(unicode.Pe, last)) {
			joined += " "
		}
		joined += text
	}
	return joined
}
