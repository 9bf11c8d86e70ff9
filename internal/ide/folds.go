package ide

import (
	"bytes"
	"cmp"
	"slices"
	"unicode"

	"gzl/internal/pieces"
	"gzl/internal/table"
)

// A Fold keeps one line in sight, and hides the lines after it through the last. Lines count from 0, and a lone CR ends one.
type Fold struct {
	Line, LastLine int
	Comment        bool

	start int // of its node or comment
}

// Folds returns at most one fold for each line, in order: the innermost node or run of comments
// that starts there and ends on a later line. Only those that reach into several pieces are worked out here.
func (s *Structure) Folds() []Fold {
	firstLines, count := s.firstLines(), 0
	for _, p := range s.Pieces {
		count += len(p.Value.folds) + len(p.Value.comments) + len(p.Value.begun)
	}
	f := folder{text: s.Text, folds: make([]Fold, 0, count), lineAt: func(offset int) int {
		i := s.Index(offset)
		return firstLines[i] + s.Pieces[i].Value.lineAt(offset-s.Pieces[i].Start)
	}}
	for i, p := range s.Pieces {
		for _, n := range p.Value.begun {
			n.heads = s.headsOf(i, n)
			f.addNode(n, s.Range(i, n.Extent))
		}
		for _, fold := range p.Value.folds {
			f.insert(Fold{firstLines[i] + fold.Line, firstLines[i] + fold.LastLine, fold.Comment, p.Start + fold.start})
		}
		for _, run := range p.Value.comments {
			f.addComment(Range{Start: p.Start + run.Start, End: p.Start + run.End})
		}
	}
	f.add(f.run, true)
	return f.folds
}

// firstLines returns the line that each piece starts on.
func (s *Structure) firstLines() []int {
	lines := make([]int, len(s.Pieces))
	for i := 1; i < len(lines); i++ {
		before := &s.Pieces[i-1].Value
		lines[i] = lines[i-1] + len(before.lineStarts)
		if before.endsWithCR && s.Pieces[i].Value.startsWithLF {
			lines[i]--
		}
	}
	return lines
}

// pieceFolds are what one piece can say of folds. Its lines and offsets count from its start.
type pieceFolds struct {
	folds    []Fold
	begun    []node  // those that begin here and end in a later piece
	comments []Range // the first and the last run, which may go on in other pieces

	lineStarts               []int32 // of all lines but the first
	startsWithLF, endsWithCR bool
}

func readFolds(t *pieces.Tree, nodes []node) pieceFolds {
	p := pieceFolds{startsWithLF: bytes.HasPrefix(t.Text, []byte("\n")), endsWithCR: bytes.HasSuffix(t.Text, []byte("\r"))}
	for i, b := range t.Text {
		if b == '\n' || b == '\r' && !bytes.HasPrefix(t.Text[i+1:], []byte("\n")) {
			p.lineStarts = append(p.lineStarts, int32(i+1))
		}
	}
	f := folder{text: pieces.Bytes(t.Text), lineAt: p.lineAt}
	for _, n := range nodes {
		if !n.Divided() {
			f.addNode(n, Range{Start: int(n.Start), End: int(n.End)})
		} else if !n.Earlier {
			p.begun = append(p.begun, n)
		}
	}
	for _, span := range t.Comments {
		comment := trimmed(f.text, Range{Start: int(span.Start), End: int(span.End)})
		if p.comments == nil && f.run.Start < f.run.End && !f.continuesRun(comment) {
			p.comments, f.run = []Range{f.run}, Range{}
		}
		f.addComment(comment)
	}
	if f.run.Start < f.run.End {
		p.comments = append(p.comments, f.run)
	}
	p.folds = f.folds
	return p
}

func (p *pieceFolds) lineAt(offset int) int {
	line, _ := slices.BinarySearch(p.lineStarts, int32(offset+1))
	return line
}

// A folder collects the folds of a piece, or of a whole text.
type folder struct {
	text   pieces.Text
	lineAt func(offset int) int
	folds  []Fold
	run    Range // of comments; it is added once it has ended
}

// addNode adds the fold of a node, if it has one. The root's first line is a heading only if it starts with a token, such as a bracket.
func (f *folder) addNode(n node, at Range) {
	if !n.heads.isList() && (n.parent >= 0 || n.heads.token) && f.lineAt(at.Start) < f.lineAt(at.End) {
		f.add(withoutClosingLine(f.text, trimmed(f.text, at)), false)
	}
}

func (f *folder) addComment(at Range) {
	if !f.continuesRun(at) {
		f.add(f.run, true)
		f.run = at
	}
	f.run.End = at.End
}

// continuesRun reports whether a comment follows others with no blank line between.
func (f *folder) continuesRun(next Range) bool {
	return f.run.Start < f.run.End && f.lineAt(next.Start) <= f.lineAt(f.run.End)+1 &&
		len(bytes.TrimSpace(f.text.Slice(f.run.End, next.Start))) == 0
}

// add adds nothing for a range within one line.
func (f *folder) add(at Range, comment bool) {
	if fold := (Fold{f.lineAt(at.Start), f.lineAt(at.End), comment, at.Start}); fold.Line < fold.LastLine {
		f.insert(fold)
	}
}

// insert keeps the innermost fold of each line. Folds come nearly in order, so it searches from the end.
func (f *folder) insert(fold Fold) {
	i := len(f.folds)
	for i > 0 && f.folds[i-1].Line > fold.Line {
		i--
	}
	if i == 0 || f.folds[i-1].Line < fold.Line {
		f.folds = slices.Insert(f.folds, i, fold)
	} else if rival := f.folds[i-1]; cmp.Or(fold.start-rival.start, rival.LastLine-fold.LastLine) > 0 {
		f.folds[i-1] = fold
	}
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
func withoutClosingLine(text pieces.Text, r Range) Range {
	tail := text.Slice(max(r.Start, r.End-closerLength), r.End)
	lineBreak := bytes.LastIndexAny(tail, "\r\n")
	if lineBreak >= 0 && !bytes.ContainsFunc(tail[lineBreak:], isWord) {
		r.End -= len(tail) - lineBreak // within a CRLF is still on the line before
	}
	return r
}

func isWord(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) }

// Largest returns the n folds that hide the most lines, in order.
func Largest(folds []Fold, n int) []Fold {
	sizes := make([]int, len(folds))
	for i, fold := range folds {
		sizes[i] = fold.LastLine - fold.Line
	}
	slices.Sort(sizes)
	least := sizes[len(sizes)-n]
	larger, _ := slices.BinarySearch(sizes, least+1)
	room := n - (len(sizes) - larger) // for those of the least size
	return slices.DeleteFunc(folds, func(fold Fold) bool {
		size := fold.LastLine - fold.Line
		if size == least {
			room--
		}
		return size < least || size == least && room < 0
	})
}
