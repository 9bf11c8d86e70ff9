package names

import (
	"bytes"
	"iter"
	"slices"

	"gzl/internal/tally"
)

// maxLineBytes is the most of a line that is shown on each side of a name.
const maxLineBytes = 160

// Line returns the line of a name, without its indentation.
func (n Name) Line() string {
	at := n.Range()
	before, rest := n.File.lineBefore(at.Start), n.File.Text().Slice(at.Start, at.End+maxLineBytes)
	if i := bytes.IndexAny(rest, "\r\n"); i >= 0 {
		rest = rest[:max(i, at.End-at.Start)]
	}
	return string(bytes.ToValidUTF8(bytes.TrimSpace(slices.Concat(before, rest)), nil))
}

// lineBefore returns the part of a line that comes before an offset, or its last maxLineBytes.
func (f *File) lineBefore(offset int) []byte {
	text := f.Text().Slice(offset-maxLineBytes, offset)
	return bytes.TrimPrefix(text[bytes.LastIndexAny(text, "\r\n")+1:], []byte("\ufeff"))
}

// Comments returns the comments that stand on lines of their own directly above a declaration's first line.
func (n Name) Comments() (list []string) {
	text, below := n.File.Text(), n.Whole().Start
	below -= len(n.File.lineBefore(below))
	for at := range n.File.commentsBefore(below) {
		written := bytes.TrimRight(text.Slice(at.Start, at.End), " \t\r\n")
		gap, indent := text.Slice(at.Start+len(written), below), n.File.lineBefore(at.Start)
		if breaks, _ := tally.Breaks(gap); breaks > 1 || !isBlank(gap) || !isBlank(indent) {
			break
		}
		list, below = append(list, string(written)), at.Start-len(indent)
	}
	slices.Reverse(list)
	return list
}

// commentsBefore yields the comments that end by an offset, the last first.
func (f *File) commentsBefore(offset int) iter.Seq[Range] {
	return func(yield func(Range) bool) {
		for _, p := range slices.Backward(f.list.Pieces[:f.list.Index(offset)+1]) {
			for _, comment := range slices.Backward(p.Value.comments) {
				if at := p.Place(comment); at.End <= offset && !yield(at) {
					return
				}
			}
		}
	}
}

func isBlank(text []byte) bool { return len(bytes.TrimSpace(text)) == 0 }
