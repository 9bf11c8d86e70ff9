package repair

import (
	"bytes"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"gzl/internal/runtime/network"
	"gzl/internal/runtime/output"
	"gzl/internal/runtime/run"
	"gzl/internal/runtime/tables"
	"gzl/internal/table"
)

// Messages stay one readable line.
const (
	maxListed = 8
	maxQuoted = 30
	maxNamed  = 3 // edits; a longer repair is more a guess than an explanation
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
	if f.Reason == "" {
		found, end := describeFound(m, f)
		err.End = m.Offset + int64(end)
		err.Message = "unexpected " + found + describeExpected(m.Tables, err.Expected)
	}
	if cause := encodingFault(m, f.Start); cause != "" {
		err.Message = cause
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
	if (layout.Lines || layout.Blocks) && bytes.HasPrefix(rest, []byte("\r")) && !bytes.HasPrefix(rest, []byte("\r\n")) {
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
			return describeToken(m.Tables.Net, tables.TokenAt(f.Column)), end
		}
		end = m.LooseEnd(f.Start)
	}
	return quote(m.In.Text[f.Start:end]), end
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

func describeToken(net *network.Network, t table.TokenID) string {
	switch {
	case t == table.EOF || t == net.Stop:
		return "end of input"
	case t == table.EOL || slices.Contains(net.Layout.Forced, t) || net.Tokens[t].InsertAtBreak:
		return "line break"
	case t == table.Indent:
		return "indentation"
	case t == table.Dedent:
		return "end of block"
	case net.Tokens[t].Text != "":
		return strconv.Quote(net.Tokens[t].Text)
	}
	return net.Tokens[t].Display
}

func describeExpected(t *tables.Tables, tokens []table.TokenID) string {
	tokens = slices.Clone(tokens)
	if len(tokens) > maxListed {
		t.Vocabulary().SortByUse(tokens)
	}
	if i := slices.Index(tokens, table.EOF); i >= 0 && len(tokens) <= maxListed {
		tokens = append(slices.Delete(tokens, i, i+1), table.EOF)
	}
	var names []string
	for _, token := range tokens[:min(len(tokens), maxListed)] {
		names = append(names, describeToken(t.Net, token))
	}
	if len(tokens) > maxListed {
		names[maxListed-1] = fmt.Sprintf("one of %d more", len(tokens)-maxListed+1)
	}
	switch len(names) {
	case 0:
		return ""
	case 1:
		return "; expected " + names[0]
	}
	last := len(names) - 1
	return "; expected " + strings.Join(names[:last], ", ") + " or " + names[last]
}

// report makes the error for a failure and the edits that repair it.
func report(m *run.Machine, f run.Failure, edits []run.Edit) *output.Error {
	err, net := Describe(m, f), m.Tables.Net
	var steps []string
	var repair []output.Edit
	canWrite := true
	for i, e := range edits {
		text := ""
		switch e.Kind {
		case run.Insert:
			steps = append(steps, "missing "+describeToken(net, e.Token))
			text = spell(m, e, i > 0 && edits[i-1].Kind == run.Insert)
			canWrite = canWrite && text != ""
		case run.Delete:
			steps = append(steps, "extra "+quote(m.In.Text[e.Pos:e.End]))
		case run.Ignore:
			steps = append(steps, "extra "+describeToken(net, e.Token))
			canWrite = false
		case run.Resync:
			return err
		}
		repair = append(repair, output.Edit{Start: m.Offset + int64(e.Pos), End: m.Offset + int64(e.End), Text: text})
	}
	err.Repaired = true
	if canWrite {
		err.Repair = repair
	}
	first := edits[0]
	if f.Reason != "" || encodingFault(m, f.Start) != "" || len(edits) > maxNamed || len(edits) == 1 && first.Kind != run.Insert && first.Pos == f.Start {
		return err
	}
	if between := bytes.Fields(m.In.Text[min(edits[len(edits)-1].End, f.Start):f.Start]); len(between) > 0 {
		steps[len(steps)-1] += " before " + quote(between[0])
	}
	found, _ := describeFound(m, f)
	err.Message = strings.Join(steps, ", ") + " (found " + found + describeExpected(m.Tables, err.Expected) + ")"
	return err
}

// spell returns the text to write for an inserted token, if there is just one.
func spell(m *run.Machine, e run.Edit, afterInsertion bool) string {
	t, text := &m.Tables.Net.Tokens[e.Token], m.In.Text
	if !t.Word {
		return t.Text
	}
	word := t.Text
	if afterInsertion || e.Pos > 0 && text[e.Pos-1] > ' ' {
		word = " " + word
	}
	if e.Pos < len(text) && text[e.Pos] > ' ' {
		word += " "
	}
	return word
}
