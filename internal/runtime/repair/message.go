package repair

import (
	"bytes"
	"fmt"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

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
	cause := encodingFault(m, f.Start)
	if f.Reason == "" {
		found, end := describeFound(m, f)
		err.End, err.Message = m.Offset+int64(end), "unexpected "+found
	}
	if cause != "" {
		err.Message = cause
	} else if expected := describeExpected(m, f, err.Expected); f.Reason == "" && expected != "" {
		err.Message += "; expected " + expected
	}
	return err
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

// encodingFault names the cause of an error at pos that comes from how the text was saved.
func encodingFault(m *run.Machine, pos int) string {
	rest, layout := m.In.Text[pos:], &m.Tables.Net.Layout
	if m.Offset == 0 && !m.Resumed && pos < 4 && startsLikeUTF16(m.In.Text) {
		return "the input looks like UTF-16; save it as UTF-8"
	}
	if layout.Blocks && bytes.HasPrefix(rest, []byte("\r")) && !bytes.HasPrefix(rest, []byte("\r\n")) {
		return "this line ends with a lone CR; save the input with LF or CRLF line ends"
	}
	if r, size := utf8.DecodeRune(rest); r == utf8.RuneError && size == 1 {
		return fmt.Sprintf("byte %#x is not UTF-8; if the input is Latin-1 or another encoding, save it as UTF-8", rest[0])
	}
	return ""
}

func describeFound(m *run.Machine, f run.Failure) (found string, end int) {
	end = f.End
	if end == f.Start {
		if f.Column != m.Tables.Columns.NoToken {
			return strings.TrimPrefix(strings.TrimPrefix(describeToken(m.Tables.Net, tables.TokenAt(f.Column)), "a "), "the "), end
		}
		end = m.LooseEnd(f.Start)
	}
	return quote(m.In.Text[f.Start:end]), end
}

// report makes the error for the failure, at the mistake that a candidate supposes.
func (s *search) report(c candidate) *output.Error {
	m, first := s.m, c.edits[0]
	err := Describe(m, s.failure)
	if first.Kind == run.Resync || c.mistake == unknownConstruct {
		return err
	}
	err.Repaired, err.Repair = true, s.fix(c.edits)
	say := func(start, end int, format string, args ...any) {
		err.Start, err.End, err.Message = m.Offset+int64(start), m.Offset+int64(end), fmt.Sprintf(format, args...)
	}
	opener, closer := s.openerOf(c)
	switch {
	case c.mistake == unclosedText:
		say(c.at.Start, s.lineEnd(c.at.Start, c.edits[len(c.edits)-1].End-c.at.Start), "this %s is not closed", c.what)
	case s.failure.Reason != "" || encodingFault(m, s.failure.Start) != "":
	case c.mistake == misspeltKeyword:
		say(first.Pos, first.End, "%s should be %s", quote(s.textOf(c.at)), output.Quote(c.edits[1].Text))
	case opener != nil && strings.ContainsFunc(closer, isWordRune):
		say(opener.Start, opener.End, "this %s has no %s", quote(s.textOf(opener)), output.Quote(closer))
	case opener != nil:
		say(opener.Start, opener.End, "this %s is not closed", quote(s.textOf(opener)))
	case first.Kind == run.Insert && (s.followsLine(c.at) || c.at.End == c.at.Start):
		say(first.Pos, first.Pos, "%s at the end of the line", s.describeInsertion(c))
	case first.Kind == run.Insert:
		say(c.at.Start, c.at.End, "%s before %s", s.describeInsertion(c), quote(s.textOf(c.at)))
	case first.Pos == s.failure.Start:
	case first.Kind == run.Delete:
		say(first.Pos, first.End, "unexpected %s", quote(m.In.Text[first.Pos:first.End]))
	}
	return err
}

// describeInsertion says what a candidate finds missing at its first edit.
func (s *search) describeInsertion(c candidate) string {
	t := s.m.Tables
	var texts []string
	for _, e := range c.edits {
		if e.Kind != run.Insert || e.Pos != c.edits[0].Pos || s.spelling(e) == "" {
			break
		}
		texts = append(texts, s.spelling(e))
	}
	if texts != nil {
		return "missing " + output.Quote(joinTokens(texts))
	}
	if token := c.edits[0].Token; t.Net.HasText(token) && token != table.EOL {
		if name := describeStarted(t, c.at.candidates, token); name != "" {
			return "expected " + name
		}
		return "something is missing"
	}
	return "expected " + describeToken(t.Net, c.edits[0].Token)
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

// fix returns the changes to the text that apply some edits, unless one of them cannot be written.
func (s *search) fix(edits []run.Edit) (fix []output.Edit) {
	text := s.m.In.Text
	before, _ := utf8.DecodeLastRune(text[s.early.Pos():edits[0].Pos])
	for i, e := range edits {
		change := output.Edit{Start: s.m.Offset + int64(e.Pos), End: s.m.Offset + int64(e.End)}
		switch e.Kind {
		case run.Take:
			change.Start, change.Text = change.End, e.Text
		case run.Insert:
			change.Text = s.spelling(e)
			if change.Text == "" {
				return nil
			}
			if i > 0 && edits[i-1].End < e.Pos {
				before, _ = utf8.DecodeLastRune(text[:e.Pos])
			}
			replaces := i > 0 && edits[i-1].Kind == run.Delete
			if s.m.Tables.Net.Tokens[e.Token].Word {
				if before > ' ' && before != utf8.RuneError && (!replaces || isWordRune(before)) {
					change.Text = " " + change.Text
				}
				if after, _ := utf8.DecodeRune(text[e.Pos:]); isWordRune(after) || !replaces && after > ' ' && after != utf8.RuneError {
					change.Text += " "
				}
			}
			before, _ = utf8.DecodeLastRuneInString(change.Text)
		case run.Delete:
		default:
			return nil
		}
		if n := len(fix); n > 0 && fix[n-1].End == change.Start {
			fix[n-1].End, fix[n-1].Text = change.End, fix[n-1].Text+change.Text
		} else if change.End > change.Start || change.Text != "" {
			fix = append(fix, change)
		}
	}
	return fix
}

// spelling returns the text to write for an inserted token, if there is just one.
func (s *search) spelling(e run.Edit) string {
	if e.Text != "" {
		return e.Text
	}
	return s.m.Tables.Net.Tokens[e.Token].Text
}
