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
}

// Folds returns at most one fold for each line, in order: the innermost node
// that starts there and ends on a later line, or a run of comments.
func (s *Structure) Folds() []Fold {
	folds := slices.Concat(s.nodeFolds(), s.commentFolds())
	slices.SortStableFunc(folds, byStart)
	return slices.CompactFunc(folds, func(a, b Fold) bool { return a.Start == b.Start })
}

// fold reports false for a range within one line.
func (s *Structure) fold(r Range) (Fold, bool) {
	lineEnd := r.Start + bytes.IndexAny(s.Text[r.Start:r.End], "\r\n")
	return Fold{Start: lineEnd, End: r.End}, lineEnd >= r.Start
}

func (s *Structure) nodeFolds() (folds []Fold) {
	for i, p := range s.Pieces {
		for _, n := range p.Value.nodes {
			if !n.lines || n.Earlier {
				continue
			}
			// The root's first line is a heading only if it is a bracket.
			if heads := s.headsOf(i, n); heads.isList() || n.parent < 0 && !heads.token {
				continue
			}
			r := s.trimmed(s.Range(i, n.Extent))
			fold, ok := s.fold(s.withoutClosingLine(r))
			if last := len(folds) - 1; ok && last >= 0 && folds[last].Start == fold.Start {
				folds[last] = fold
			} else if ok {
				folds = append(folds, fold)
			}
		}
	}
	return folds
}

func (s *Structure) commentFolds() (folds []Fold) {
	var run Range
	add := func() {
		if fold, ok := s.fold(run); ok {
			folds = append(folds, Fold{fold.Start, fold.End, true})
		}
	}
	for _, p := range s.Pieces {
		for _, comment := range p.Value.comments {
			r := s.trimmed(p.Place(comment))
			if !s.continues(run, r) {
				add()
				run = r
			}
			run.End = r.End
		}
	}
	add()
	return folds
}

// continues reports whether a comment follows others with no blank line between.
func (s *Structure) continues(run, next Range) bool {
	gap := s.Text[run.End:next.Start]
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
func (s *Structure) withoutClosingLine(r Range) Range {
	tail := max(r.Start, r.End-closerLength)
	lineBreak := bytes.LastIndexAny(s.Text[tail:r.End], "\r\n")
	if lineBreak < 0 || bytes.ContainsFunc(s.Text[tail+lineBreak:r.End], isWord) {
		return r
	}
	r.End = tail + lineBreak
	if r.End > r.Start && s.Text[r.End] == '\n' && s.Text[r.End-1] == '\r' {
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
