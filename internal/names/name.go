package names

import (
	"bytes"
	"slices"
	"sort"

	"gzl/internal/table"
	"gzl/parser"
)

// A Name is one declaration or use in a File. Equal Names are the same token.
type Name struct {
	File         *File
	piece, index int32
}

// A Range is a range of bytes.
type Range struct{ Start, End int }

func (n Name) part() *part       { return n.File.list.Pieces[n.piece].Value }
func (n Name) base() int         { return n.File.list.Pieces[n.piece].Start }
func (n Name) mention() *mention { return &n.part().mentions[n.index] }
func (n Name) rule() *rule       { return &n.File.lang.rules[n.mention().rule] }

func (n Name) place(s span) Range { return Range{n.base() + int(s.start), n.base() + int(s.end)} }

// Range returns where the name is.
func (n Name) Range() Range { return n.place(n.mention().span) }

// Whole returns the smallest node that holds more than a declaration's name.
func (n Name) Whole() Range { return n.place(n.mention().whole) }

// Text returns the name as it is written.
func (n Name) Text() string {
	m := n.mention()
	if n.File.lang.table.Naming.IgnoreCase {
		at := n.Range()
		return string(n.File.Text()[at.Start:at.End])
	}
	return m.text
}

// Kind returns the style that a declaration gives its uses. It is zero for the kind "none".
func (n Name) Kind() parser.Style { return n.rule().kind }

// Writes reports whether the name is declared or assigned here.
func (n Name) Writes() bool { return n.rule().Role == table.Declare }

// IsGlobal reports whether a declaration is in the file's scope.
func (n Name) IsGlobal() bool { return n.mention().target == unbound }

// Reach returns which other files see a declaration.
func (n Name) Reach() Reach {
	if !n.IsGlobal() {
		return OwnFile
	}
	return n.rule().reach()
}

// isFixed reports whether a declaration may have uses that are not followed.
func (n Name) isFixed() bool {
	return n.rule().has(table.Member|table.Fixed) || n.part().scopes[n.mention().scope].traits&table.Fixed != 0
}

// Declares reports whether the name is a declaration.
func (n Name) Declares() bool {
	m := n.mention()
	if !m.declares || m.target != unbound || !n.rule().has(table.Assigns|table.Implicit) {
		return m.declares
	}
	return n == n.first()
}

// first returns the first declaration of a name that the file's scope has.
func (n Name) first() Name { return n.File.global(n.File.index.declared[n.mention().key][0]) }

// Declaration returns the declaration in the same file that the name means, which may be itself.
func (n Name) Declaration() (Name, bool) {
	m := n.mention()
	switch {
	case m.target != unbound:
		return Name{n.File, n.piece, m.target}, true
	case n.Declares():
		return n, true
	}
	return n.File.lookUp(m.key, n.base()+int(m.start))
}

// Style returns the colour that the name has from its declaration, or 0.
func (n Name) Style() parser.StyleID {
	d, ok := n.Declaration()
	switch {
	case !ok || n.rule().has(table.Unsure):
		return 0
	case d == n:
		return d.rule().declared
	}
	return d.rule().used
}

// maxLineBytes is the most of a line that is shown on each side of a name.
const maxLineBytes = 160

// Line returns the line of a name, without its indentation.
func (n Name) Line() string {
	text, at := n.File.Text(), n.Range()
	start, end := max(at.Start-maxLineBytes, 0), min(at.End+maxLineBytes, len(text))
	start += bytes.LastIndexAny(text[start:at.Start], "\r\n") + 1
	if i := bytes.IndexAny(text[at.End:end], "\r\n"); i >= 0 {
		end = at.End + i
	}
	return string(bytes.ToValidUTF8(bytes.TrimSpace(bytes.TrimPrefix(text[start:end], []byte("\ufeff"))), nil))
}

// Comments returns the comments that stand on lines of their own directly above a declaration's first line.
func (n Name) Comments() (list []string) {
	text, comments := n.File.Text(), n.part().comments
	lineStart := func(at int) int { return bytes.LastIndexAny(text[:at], "\r\n") + 1 }
	below := lineStart(n.Whole().Start)
	above := sort.Search(len(comments), func(i int) bool { return n.place(comments[i]).End > below })
	for _, comment := range slices.Backward(comments[:above]) {
		at := n.place(comment)
		written := bytes.TrimRight(text[at.Start:at.End], " \t\r\n")
		gap, start := text[at.Start+len(written):below], lineStart(at.Start)
		if !isBlank(gap) || max(bytes.Count(gap, []byte("\n")), bytes.Count(gap, []byte("\r"))) > 1 ||
			!isBlank(bytes.TrimPrefix(text[start:at.Start], []byte("\ufeff"))) {
			break
		}
		list, below = append(list, string(written)), start
	}
	slices.Reverse(list)
	return list
}
