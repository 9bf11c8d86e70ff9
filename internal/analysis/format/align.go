package format

import (
	"gzl/internal/analysis/syntax"
	"gzl/internal/visible"
)

// maxAligned is the widest head that others are padded to; a longer one would push their bodies far right.
const maxAligned = 24

// A head is what stands before the arrow of a rule, or the colon of a token.
type head struct {
	arrow int // index of the token
	width int
	rule  bool
}

// padding returns, by the index of each arrow or colon, the spaces that line it up with
// those of its neighbours. Definitions are neighbours unless a blank line or a comment's line parts them.
func padding(file *syntax.File, roles []role) map[int]int {
	pads := map[int]int{}
	var run []head
	flush := func() {
		widest := 0
		for _, h := range run {
			widest = max(widest, h.width)
		}
		for _, h := range run {
			pads[h.arrow] = widest - h.width
		}
		run = run[:0]
	}
	for _, statement := range file.Statements {
		h, ok := headOf(file, roles, statement)
		if !ok || len(run) > 0 && run[0].rule != h.rule || parted(file, file.TokenFrom(statement.Head().Span.Start)) {
			flush()
		}
		if ok {
			run = append(run, h)
		}
	}
	flush()
	return pads
}

// headOf reports false unless a statement is a definition whose short head and arrow stand on one line with what follows.
func headOf(file *syntax.File, roles []role, statement syntax.Statement) (head, bool) {
	first := file.TokenFrom(statement.Head().Span.Start)
	if file.Tokens[first].Kind == syntax.Directive {
		return head{}, false
	}
	h := head{arrow: first}
	for ; roles[h.arrow]&arrow == 0; h.arrow++ {
		t := file.Tokens[h.arrow]
		h.width += visible.Cells(t.Text)
		if t.Is(",") {
			h.width++
		}
		if file.Tokens[h.arrow+1].Kind == syntax.Comment || breaks(file, roles, h.arrow+1) {
			return h, false
		}
	}
	h.rule = file.Tokens[h.arrow].IsArrow()
	if h.rule {
		h.width += len(file.Tokens[h.arrow].Text) - len("->") // so that the arrows end in one column
	}
	return h, h.width <= maxAligned && !breaks(file, roles, h.arrow+1)
}

// parted reports whether a blank line or a comment's own line comes before token i.
func parted(file *syntax.File, i int) bool {
	for ; file.BreaksBefore(i) <= 1; i-- {
		if i == 0 || file.Tokens[i-1].Kind != syntax.Comment {
			return false
		}
		if file.BreaksBefore(i-1) > 0 {
			break
		}
	}
	return true
}

// breaks reports whether token i, within a statement, starts a line. It does if it
// did, unless it belongs against the token before it.
func breaks(file *syntax.File, roles []role, i int) bool {
	if file.BreaksBefore(i) == 0 {
		return false
	}
	return roles[i]&tightBefore == 0 || roles[i]&closes != 0 ||
		file.Tokens[i-1].Kind == syntax.Comment
}
