package repair

import (
	"bytes"
	"slices"

	"gzl/internal/runtime/output"
	"gzl/internal/runtime/run"
)

// A change replaces a range of a hindsight's text.
type change struct {
	start, end int
	text       string
}

// mend replaces the fix of an error by the first of some changes that lets the parser read on past the repair.
// If none does, the repair's own fix stays. The cause is the position of the mistake.
func (h *hindsight) mend(err *output.Error, cause int, changes ...change) {
	origin := output.Anchor(err) - int64(len(h.text))
	// The text may begin within a construct, so the parse may also begin at the last line that seems to be outside all.
	for _, from := range slices.Compact([]int{0, h.outermostLine(cause)}) {
		for _, c := range changes {
			if h.parsesWith(c, from) {
				err.Repair = []output.Edit{{Start: origin + int64(c.start), End: origin + int64(c.end), Text: c.text}}
				return
			}
		}
	}
}

// parsesWith reports whether the text from a position on can begin an input, once it is changed.
func (h *hindsight) parsesWith(c change, from int) bool {
	text := slices.Concat(h.text[from:c.start], []byte(c.text), h.text[c.end:], h.after)
	o := h.machineFor(text, h.endsInput).Drive(run.Unlimited)
	return o == run.Accepted || o == run.Starved
}

// outermostLine returns the start of the last line up to a position that is not indented and begins with no bracket, or else 0.
func (h *hindsight) outermostLine(pos int) int {
	for i, t := range slices.Backward(h.tokens) {
		if t.start <= pos && t.startsLine && t.indent == 0 && nesting(h.tables.Vocabulary().Pairs(), string(h.textOf(i))) == 0 {
			return t.start
		}
	}
	return 0
}

// closings returns the ways to put the missing closer after a token, the likeliest first. It takes a line of
// its own if the opener heads a block. It stands before a separator, and may begin the next line, as in "} else".
func (h *hindsight) closings(b *bracket, last int) (list []change) {
	closer, gap := h.lack.text, ""
	if isName(closer) {
		gap = " "
	}
	insert := func(at int, text string) { list = append(list, change{at, at, text}) }
	lineStart := bytes.LastIndexAny(h.text[:h.tokens[b.opener].start], "\r\n") + 1
	_, lineBreak := breakAfter(h.text, h.tokens[b.opener].end)
	lineEnd, _ := breakAfter(h.text, h.tokens[last].end)
	if lineEnd == len(h.text) && !h.isAtLineEnd {
		return nil
	}
	if (h.endsLine(b.opener) || isName(closer)) && lineBreak != "" {
		margin, _ := indentation(h.text, lineStart)
		insert(lineEnd, lineBreak+string(h.text[lineStart:margin])+closer)
	} else if h.isSeparator(last) {
		insert(h.tokens[last].start, gap+closer)
	}
	if last+1 < len(h.tokens) && h.endsLine(b.opener) {
		next := last + 1
		if isName(string(h.textOf(next))) {
			insert(h.tokens[next].start, closer+" ")
		} else {
			insert(h.tokens[next].start, closer)
		}
	}
	insert(h.tokens[last].end, gap+closer)
	if last > b.opener {
		insert(h.tokens[last].start, closer+gap)
	}
	return list
}

// isSeparator reports whether the token that ends a line is a mark that also ends the line before or after it, and no bracket.
func (h *hindsight) isSeparator(last int) bool {
	text := string(h.textOf(last))
	if len(text) > 1 || isName(text) || nesting(h.tables.Vocabulary().Pairs(), text) != 0 {
		return false
	}
	before, after := last, min(last+1, len(h.tokens)-1)
	for !h.tokens[before].startsLine {
		before--
	}
	for !h.endsLine(after) {
		after++
	}
	return before > 0 && string(h.textOf(before-1)) == text || after > last && string(h.textOf(after)) == text
}

// breakAfter returns the first line break from a position on, and where it is. That is the end of the text if there is none.
func breakAfter(text []byte, pos int) (int, string) {
	i := bytes.IndexAny(text[pos:], "\r\n")
	switch {
	case i < 0:
		return len(text), ""
	case bytes.HasPrefix(text[pos+i:], []byte("\r\n")):
		return pos + i, "\r\n"
	}
	return pos + i, string(text[pos+i])
}
