package ide

import (
	"bytes"
	"cmp"
	"slices"
	"unicode"

	"gzl/internal/pieces"
	"gzl/internal/table"
)

// A Fold keeps the line of Start in sight, and hides the lines after it through that of End.
type Fold struct {
	Start, End int
	Comment    bool

	from int // where its node or comment starts
}

// Folds returns at most one fold for each line, in order: the innermost node
// or run of comments that starts there and ends on a later line.
func (s *Structure) Folds() []Fold {
	text := pieces.Bytes(s.Text.Slice(0, s.Text.Len()))
	var folds []Fold
	for i, p := range s.Pieces {
		for _, n := range p.Value.nodes {
			if n.Later && !n.Earlier {
				n.heads = s.headsOf(i, n)
				folds = n.addFold(folds, text, s.Range(i, n.Extent))
			}
		}
		for _, fold := range p.Value.folds {
			folds = append(folds, Fold{Start: p.Start + fold.Start, End: p.Start + fold.End, from: p.Start + fold.from})
		}
	}
	folds = append(folds, s.commentFolds(text)...)
	slices.SortFunc(folds, func(a, b Fold) int {
		return cmp.Or(byStart(a, b), cmp.Compare(b.from, a.from), cmp.Compare(a.End, b.End))
	})
	return slices.CompactFunc(folds, func(a, b Fold) bool { return a.Start == b.Start })
}

// wholeFolds returns those of the nodes that lie within one piece.
func wholeFolds(text pieces.Bytes, nodes []node) (folds []Fold) {
	for _, n := range nodes {
		if !n.Divided() {
			folds = n.addFold(folds, text, Range{Start: int(n.Start), End: int(n.End)})
		}
	}
	return folds
}

// addFold adds the fold of a node that lies at r, if it has one. The root's first line is a heading only if it starts with a token, such as a bracket.
func (n *node) addFold(folds []Fold, text pieces.Bytes, r Range) []Fold {
	if n.heads.isList() || n.parent < 0 && !n.heads.token {
		return folds
	}
	return addFold(folds, text, withoutClosingLine(text, trimmed(text, r)), false)
}

// addFold adds nothing for a range within one line.
func addFold(folds []Fold, text []byte, r Range, comment bool) []Fold {
	if lineEnd := bytes.IndexAny(text[r.Start:r.End], "\r\n"); lineEnd >= 0 {
		return append(folds, Fold{r.Start + lineEnd, r.End, comment, r.Start})
	}
	return folds
}

func (s *Structure) commentFolds(text pieces.Bytes) (folds []Fold) {
	var run Range
	for _, p := range s.Pieces {
		for _, comment := range p.Value.comments {
			r := trimmed(text, p.Place(comment))
			if !continues(text, run, r) {
				folds, run = addFold(folds, text, run, true), r
			}
			run.End = r.End
		}
	}
	return addFold(folds, text, run, true)
}

// continues reports whether a comment follows others with no blank line between.
func continues(text []byte, run, next Range) bool {
	gap := text[run.End:next.Start]
	return run.Start < run.End && len(bytes.TrimSpace(gap)) == 0 &&
		bytes.Count(gap, []byte("\n")) < 2 && bytes.Count(gap, []byte("\r")) < 2
}

// heads are the first children of a node.
type heads struct {
	token bool // the very first is a token
	count uint8
	rules [2]table.RuleID // of the first two that are not
}

func (h *heads) add(child *pieces.Node) {
	h.join(heads{token: child.Token != table.None, count: 1, rules: [2]table.RuleID{child.Rule}})
}

// join adds those of a later part of the node.
func (h *heads) join(later heads) {
	if h.count == 0 && !h.token {
		h.token = later.token
	}
	for _, rule := range later.rules[:later.count] {
		if rule != table.None && int(h.count) < len(h.rules) {
			h.rules[h.count] = rule
			h.count++
		}
	}
}

// isList reports whether a node starts with two of a kind, as a list of statements
// does. Its first line is then no heading for the others.
func (h *heads) isList() bool { return !h.token && h.count == 2 && h.rules[0] == h.rules[1] }

// headsOf returns those of a node that begins in a piece, with what its parts in later pieces add.
func (s *Structure) headsOf(piece int, n node) heads {
	h := n.heads
	for n.Later && !h.token && int(h.count) < len(h.rules) {
		piece++
		nodes := s.Pieces[piece].Value.nodes
		i := slices.IndexFunc(nodes, func(part node) bool { return part.Earlier && part.Depth == n.Depth })
		if i < 0 {
			break
		}
		n = nodes[i]
		h.join(n.heads)
	}
	return h
}

// closerLength is the length of the longest line that counts as closing brackets.
const closerLength = 80

// withoutClosingLine leaves a last line of nothing but punctuation in sight,
// since the next fold may start there, as in "} else {".
func withoutClosingLine(text []byte, r Range) Range {
	tail := max(r.Start, r.End-closerLength)
	lineBreak := bytes.LastIndexAny(text[tail:r.End], "\r\n")
	if lineBreak < 0 || bytes.ContainsFunc(text[tail+lineBreak:r.End], isWord) {
		return r
	}
	r.End = tail + lineBreak
	if r.End > r.Start && text[r.End] == '\n' && text[r.End-1] == '\r' {
		r.End--
	}
	return r
}

func isWord(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) }

// Largest returns the n largest folds, in order.
func Largest(folds []Fold, n int) []Fold {
	slices.SortStableFunc(folds, func(a, b Fold) int { return cmp.Compare(b.End-b.Start, a.End-a.Start) })
	return slices.SortedFunc(slices.Values(folds[:n]), byStart)
}

func byStart(a, b Fold) int { return cmp.Compare(a.Start, b.Start) }
