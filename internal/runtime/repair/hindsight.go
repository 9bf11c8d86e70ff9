package repair

import (
	"bytes"
	"slices"

	"gzl/internal/runtime/lex"
	"gzl/internal/runtime/output"
	"gzl/internal/runtime/run"
	"gzl/internal/runtime/store"
	"gzl/internal/runtime/tables"
	"gzl/internal/table"
	"gzl/internal/table/editing"
)

// A bracket that has lost its closer takes that of the one around it, and so on outwards. The parse fails
// where the last of them lacks one, and goes on well enough if it is closed there. Hindsight then moves only
// the error and its fix. It reads the earlier text again, and goes by the indentation.

// maxRereads bounds the work of hindsight, as a multiple of its text. Each string that is not closed is read to the end.
const maxRereads = 8

// A placedToken is one that is not trivia, in the text before an error.
type placedToken struct {
	start, end int
	indent     int // of its line
	startsLine bool
	token      table.TokenID // if the parser found it
	isText     bool          // it is known to be no bracket, whatever it holds
}

// A hindsight is the text before an error, and what its repair inserts.
type hindsight struct {
	tables         *tables.Tables
	lack           lack
	isAtLineEnd    bool   // the insertion is at the end of a line
	beforeComments string // the message, if the insertion belongs before comments that a repair cannot go back over
	after          []byte // some of the text that the repair lets the parser read
	endsInput      bool   // that is all the rest

	text   []byte
	tokens []placedToken
}

// leaveToHindsight marks the error of a candidate that inserts, if its cause may lie further back than a repair can go.
func (s *search) leaveToHindsight(err *output.Error, c candidate, l lack) {
	pos := c.edits[0].Pos
	h := hindsight{tables: s.m.Tables, isAtLineEnd: s.followsLine(c.at) || s.lineEnd(pos, 1) == pos}
	if l.opener == nil || lex.HasBreak(s.m.In.Text[l.opener.Start:pos]) {
		h.lack = l
		h.lack.opener = nil
	}
	isFirst := !slices.ContainsFunc(s.seen, func(t seenToken) bool { return t.Start < t.End && t.End <= pos })
	if isFirst && l.opener == nil {
		h.beforeComments = s.describeInsertion(c) + atLineEnd
	}
	if h.lack.text != "" || h.beforeComments != "" {
		end := min(s.goal(c)+32*nearBytes, c.reach)
		s.touch(end)
		h.after, h.endsInput = bytes.Clone(s.m.In.Text[pos:max(pos, min(end, len(s.m.In.Text)))]), end > len(s.m.In.Text)
		output.SetHindsight(err, h.settle)
	}
}

// settle moves an error to its cause.
func (h hindsight) settle(err *output.Error, before []byte) {
	h.text = before
	if !h.read() || len(h.tokens) == 0 {
		return
	}
	if h.lack.text != "" && (h.findMisspelling(err) || h.findOpener(err)) {
		return
	}
	if end := h.tokens[len(h.tokens)-1].end; h.beforeComments != "" && lex.HasBreak(h.text[end:]) {
		h.move(err, end, end, h.beforeComments)
		if len(err.Repair) == 1 {
			h.mend(err, end, change{end, end, err.Repair[0].Text})
		}
	}
}

// read finds the tokens, and reports false if that is too much work. It has the parser find them if the text begins as an input does.
func (h *hindsight) read() bool {
	m := h.machineFor(h.text, true)
	m.Observer.Token = func(l run.Lexeme, c *tables.Candidates) {
		v := h.tables.Vocabulary()
		h.add(placedToken{start: l.Start, end: l.End, token: tables.TokenAt(l.Column), isText: v.Spelling(tables.TokenAt(l.Column)) == ""}, v.Encloses(c))
	}
	if o := m.Drive(run.Unlimited); o == run.Accepted || o == run.Refused && len(bytes.TrimSpace(h.text[m.Failure.Start:])) == 0 {
		return true
	}
	h.tokens = h.tokens[:0]
	for pos, work := 0, 0; pos < len(h.text); {
		m.In.Reach = pos
		end, isTrivia := m.LooseToken(pos)
		work += m.In.Reach - pos
		if work > maxRereads*len(h.text) {
			return false
		}
		if !isTrivia {
			h.add(placedToken{start: pos, end: end, isText: end-pos > maxQuoted}, false)
		}
		pos = end
	}
	return true
}

func (h *hindsight) machineFor(text []byte, isFinal bool) *run.Machine {
	m := new(run.Machine)
	m.Reset(h.tables, run.Limits{Depth: len(text), Lookahead: run.DefaultLookahead, Steps: maxRereads * len(text)})
	m.In.Reset(text, isFinal, lex.Before{})
	return m
}

// add notes a token, in the place of any that a lookahead saw from there on. The lines of a string count as one.
func (h *hindsight) add(t placedToken, isInString bool) {
	for len(h.tokens) > 0 && h.tokens[len(h.tokens)-1].end > t.start {
		h.tokens = h.tokens[:len(h.tokens)-1]
	}
	if len(bytes.TrimSpace(h.text[t.start:t.end])) == 0 {
		return
	}
	var last placedToken
	if len(h.tokens) > 0 {
		last = h.tokens[len(h.tokens)-1]
	}
	t.indent = last.indent
	if i := bytes.LastIndexAny(h.text[last.end:t.start], "\r\n"); i >= 0 && !isInString || len(h.tokens) == 0 {
		_, t.indent = indentation(h.text, last.end+i+1)
		t.startsLine = true
	}
	h.tokens = append(h.tokens, t)
}

func (h *hindsight) textOf(i int) []byte { return h.text[h.tokens[i].start:h.tokens[i].end] }

func (h *hindsight) endsLine(i int) bool { return i+1 == len(h.tokens) || h.tokens[i+1].startsLine }

// nesting is that of a token among some pairs.
func (h *hindsight) nesting(pairs []editing.Pair, i int) int {
	if t := h.tokens[i].token; h.lack.endsCapture && h.tables.Net.HasText(t) {
		token := &h.tables.Net.Tokens[t]
		return int(store.Bit(token.Capture != nil && token.Recall == nil)) - int(store.Bit(token.Ends != 0))
	}
	if h.tokens[i].isText || h.lack.endsCapture {
		return 0
	}
	return nesting(pairs, string(h.textOf(i)))
}

// move puts an error at a range of the text.
func (h *hindsight) move(err *output.Error, start, end int, message string) {
	anchor := output.Anchor(err)
	origin := anchor - int64(len(h.text))
	err.Start, err.End, err.Message = origin+int64(start), origin+int64(end), message
	output.SetAnchor(err, anchor)
}

// findMisspelling moves an error to a word that ends a line and resembles the missing keyword, if the lines since then lie within it.
func (h *hindsight) findMisspelling(err *output.Error) bool {
	shallowest := run.Unlimited
	for i, t := range slices.Backward(h.tokens) {
		if t.end-t.start > 2 && h.endsLine(i) && t.indent < shallowest {
			if word := string(h.textOf(i)); resembles(word, h.lack.text) && isName(h.lack.text) && !isKeyword(h.tables.Net, word) {
				h.move(err, t.start, t.end, misspelt(h.textOf(i), h.lack.text))
				h.mend(err, t.start, change{t.start, t.end, h.lack.text})
				return true
			}
		}
		if t.startsLine {
			shallowest = min(shallowest, t.indent)
		}
	}
	return false
}

// A bracket is the indexes of an opener and of the closer that it took.
type bracket struct {
	opener, closer int
	level          int // no line that belongs within it is indented this little
	inner          []*bracket
}

// findOpener moves an error to the opener that lacks the missing closer, or to the block that lacks the missing keyword.
func (h *hindsight) findOpener(err *output.Error) bool {
	b := h.innermostOpen()
	isKeyword := h.lack.closers == 0 && !h.lack.endsCapture
	if b == nil || isKeyword && !h.awaitsClause(b) {
		return false
	}
	for inner := b; inner != nil && !isKeyword; inner = h.thief(b) {
		b = inner
	}
	h.move(err, h.tokens[b.opener].start, h.tokens[b.opener].end, notClosed(h.textOf(b.opener), h.lack.text))
	if last, ok := h.lastWithin(b); ok && h.lack.closers == 1 && (h.lack.isAlone || last+1 < len(h.tokens)) {
		h.mend(err, h.tokens[b.opener].start, h.closings(b, last)...)
	}
	return true
}

// awaitsClause reports whether the missing keyword goes on with a block that does not have it yet.
func (h *hindsight) awaitsClause(b *bracket) bool {
	return h.isClause(h.lack.text) && !slices.ContainsFunc(h.tokens[b.opener:], func(t placedToken) bool {
		return t.indent <= b.level && string(h.text[t.start:t.end]) == h.lack.text
	})
}

// thief returns the bracket within another that seems to have taken its closer, or nil. That closer then
// stands too far left, or else some line within the bracket does.
func (h *hindsight) thief(outer *bracket) *bracket {
	for _, b := range outer.inner {
		if indent := h.tokens[b.closer].indent; indent < b.level && indent <= outer.level {
			return b
		}
	}
	for _, b := range outer.inner {
		if last, ok := h.lastWithin(b); ok && last+1 < b.closer && !h.endsLine(b.opener) && !h.lack.endsCapture {
			return b
		}
	}
	return nil
}

// innermostOpen matches the pairs that the missing token closes, or for a keyword all blocks. It returns the last that is still open, or nil.
func (h *hindsight) innermostOpen() *bracket {
	pairs := slices.DeleteFunc(slices.Clone(h.tables.Vocabulary().Pairs()), func(p editing.Pair) bool {
		return p[1] != h.lack.text && (h.lack.closers > 0 || !isName(p[1]))
	})
	var open []*bracket
	for i := range h.tokens {
		step := h.nesting(pairs, i)
		switch {
		case step > 0:
			open = append(open, &bracket{opener: i, closer: len(h.tokens), level: h.levelOf(i)})
		case step < 0 && len(open) > 0:
			closed := open[len(open)-1]
			closed.closer, open = i, open[:len(open)-1]
			if len(open) > 0 {
				open[len(open)-1].inner = append(open[len(open)-1].inner, closed)
			}
		}
	}
	if len(open) == 0 {
		return nil
	}
	return open[len(open)-1]
}

// levelOf returns the indentation of the construct that has an opener. That is less than its line's if it ends a header of several lines.
func (h *hindsight) levelOf(opener int) int {
	level := h.tokens[opener].indent
	if next := opener + 1; next < len(h.tokens) && h.tokens[next].indent < level && string(h.textOf(next)) != h.lack.text {
		return max(h.tokens[next].indent-1, 0)
	}
	return level
}

// lastWithin returns the last token that a bracket holds, by the indentation.
func (h *hindsight) lastWithin(b *bracket) (int, bool) {
	next, depth, pairs := b.opener+1, 0, h.tables.Vocabulary().Pairs()
	// The cases of a switch, for one, may be level with their opener.
	isFlat := next < b.closer && h.tokens[next].startsLine && h.tokens[next].indent == b.level
	for ; next < b.closer; next++ {
		t := h.tokens[next]
		if t.startsLine && t.indent == b.level && !isFlat && depth <= 0 && !h.isClause(string(h.textOf(next))) {
			break
		}
		depth += h.nesting(pairs, next)
	}
	return next - 1, next == len(h.tokens) || h.tokens[next].startsLine
}

// isClause reports whether a word goes on with a block, as "else" does.
func (h *hindsight) isClause(word string) bool {
	return isName(h.lack.text) && slices.Contains(h.tables.Vocabulary().Clauses(), word)
}
