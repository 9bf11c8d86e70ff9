package repair

import (
	"bytes"
	"slices"
	"strings"
	"unicode/utf8"

	"gzl/internal/runtime/output"
	"gzl/internal/runtime/run"
)

// fix returns the changes to the text that apply some edits, or nil if they cannot be written.
// What is inserted may run into the text beside it, or have to start a line. So the parser reads each way to set it off.
func (s *search) fix(edits []run.Edit) []output.Edit {
	plain := s.spell(edits)
	if plain == nil {
		return nil
	}
	want := s.try(candidate{edits: edits}, 2*nearBytes)
	until, last := s.goal(want)+2*nearBytes, len(plain)-1
	s.touch(until + trialSlack)
	newline := s.newline(int(plain[last].End - s.m.Offset))
	for _, around := range [][2]string{{"", ""}, {" ", ""}, {"", " "}, {" ", " "}, {newline, ""}, {"", newline}, {newline, newline}} {
		fix := slices.Clone(plain)
		fix[last].Text = around[0] + fix[last].Text + around[1]
		if s.starved || s.readsAs(fix, want, until) {
			return fix
		}
	}
	return nil
}

// readsAs reports whether the parser, up to a position of the text as it is, fares with a fix as it did with a candidate.
func (s *search) readsAs(fix []output.Edit, want candidate, until int) bool {
	got := s.tryFixed(fix, until)
	if !want.survives() {
		return got.reach >= want.reach
	}
	return got.survives() && got.end.Position == want.end.Position
}

// tryFixed parses the text with a fix applied. The position that it goes up to, and its reach, are in the text as it is.
func (s *search) tryFixed(fix []output.Edit, until int) candidate {
	m, in := s.m, s.m.In
	end := min(until+trialSlack+1, len(in.Text))
	text, copied := make([]byte, 0, end+maxQuoted), 0
	for _, e := range fix {
		text = append(append(text, in.Text[copied:e.Start-m.Offset]...), e.Text...)
		copied = int(e.End - m.Offset)
	}
	text = append(text, in.Text[copied:end]...)
	shift := len(text) - end
	m.In.Reset(text, in.Final && end == len(in.Text), in.Before)
	m.In.Origin = in.Origin
	examined, starved := m.Examined, s.starved
	got := s.tryUntil(candidate{}, until+shift)
	m.In, m.Examined, s.starved = in, examined, starved
	if !got.survives() {
		got.reach -= shift
	}
	return got
}

// lostSpace looks near the failure for a place where a space alone mends the text: before the token
// that fails, or after the first sign within a token that has no fixed text, as in "key:value".
func (s *search) lostSpace() (pos int, ok bool) {
	until := s.failure.Start + 4*nearBytes
	for i, t := range s.editable(nil, s.seen, nearTokens) {
		pos = t.Start
		if i > 0 {
			pos += bytes.IndexFunc(s.textOf(&t), func(r rune) bool { return r < utf8.RuneSelf && r > ' ' && !isWordRune(r) }) + 1
			if pos == t.Start || pos == t.End || s.literal(t.token()) != "" {
				continue
			}
		}
		if text := s.m.In.Text; pos <= s.early.Pos() || pos == len(text) || text[pos-1] <= ' ' || text[pos] <= ' ' {
			continue
		}
		s.touch(until + trialSlack)
		if !s.starved && s.tryFixed(s.insertText(pos, " "), until).survives() {
			return pos, true
		}
	}
	return 0, false
}

// lostBreak returns the fix that puts on a line of their own the tokens that a candidate would delete, or nil if that mends nothing.
func (s *search) lostBreak(c candidate) []output.Edit {
	if !s.deletesRun(c) || c.at.Start != s.failure.Start {
		return nil
	}
	fix, until := s.insertText(c.at.Start, s.newline(c.at.Start)), s.goal(c)+4*nearBytes
	s.touch(until + trialSlack)
	if s.starved || !s.tryFixed(fix, until).survives() {
		return nil
	}
	return fix
}

// newline returns the kind of line break that ends the line at a position.
func (s *search) newline(pos int) string {
	if end := s.lineEnd(pos, maxLineBytes); end < len(s.m.In.Text) && s.m.In.Text[end] == '\r' {
		return "\r\n"
	}
	return "\n"
}

func (s *search) insertText(pos int, text string) []output.Edit {
	return []output.Edit{{Start: s.m.Offset + int64(pos), End: s.m.Offset + int64(pos), Text: text}}
}

// spell writes out some edits, unless one of them has no text.
func (s *search) spell(edits []run.Edit) (fix []output.Edit) {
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
	if s.m.Tables.Net.Tokens[e.Token].Fold && s.isInCapitals() {
		return strings.ToUpper(s.literal(e.Token))
	}
	return s.literal(e.Token)
}

// isInCapitals reports whether the last keyword before the failure is written in capitals.
func (s *search) isInCapitals() bool {
	for _, t := range slices.Backward(s.seen) {
		if text := string(s.textOf(&t)); s.literal(t.token()) != "" && isName(text) {
			return text == strings.ToUpper(text)
		}
	}
	return false
}
