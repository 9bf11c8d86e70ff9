package names

import (
	"gzl/internal/pieces"
	"gzl/internal/table"
	"gzl/parser"
)

// A Name is one declaration or use in a File. Equal Names are the same token.
type Name struct {
	File         *File
	piece, index int32
}

// A Range is a range of bytes.
type Range = pieces.Range

func (n Name) part() *part       { return n.File.list.Pieces[n.piece].Value }
func (n Name) mention() *mention { return &n.part().mentions[n.index] }
func (n Name) rule() *rule       { return &n.File.lang.rules[n.mention().rule] }

func (n Name) declaration() *declaration { return &n.part().declarations[n.mention().declaration] }

// Range returns where the name is.
func (n Name) Range() Range { return n.File.list.Pieces[n.piece].Place(n.mention().Span) }

// Whole returns the smallest node that holds more than a declaration's name.
func (n Name) Whole() Range { return n.File.list.Range(int(n.piece), n.declaration().whole) }

// visibleFrom returns where a declaration becomes visible, unless it is hoisted.
func (n Name) visibleFrom() int {
	after := n.declaration().after
	after.Earlier = false // only its end matters
	if !after.Later {
		return n.File.list.Range(int(n.piece), after).End
	}
	end, known := n.File.ends.Load(n)
	if !known {
		end = n.File.list.Range(int(n.piece), after).End
		n.File.ends.Store(n, end)
	}
	return end.(int)
}

// home returns the scope of a declaration.
func (n Name) home() view {
	if n.mention().deferred == none {
		return view{&n.part().scopes[n.mention().scope], n.File, n.piece}
	}
	return view{&n.File.index.scopes[n.entry().scope], n.File, none}
}

// Text returns the name as it is written.
func (n Name) Text() string {
	if n.mention().folded {
		at := n.Range()
		return string(n.File.Text().Slice(at.Start, at.End))
	}
	return n.mention().text
}

// Kind returns the style that a declaration gives its uses. It is zero for the kind "none".
func (n Name) Kind() parser.Style { return n.rule().kind }

// Writes reports whether the name is declared or assigned here.
func (n Name) Writes() bool { return n.rule().Role == table.Declare }

// IsGlobal reports whether a declaration is in the file's scope.
func (n Name) IsGlobal() bool { return n.mention().deferred != none && n.entry().scope == 0 }

// Reach returns which other files see a declaration.
func (n Name) Reach() Reach {
	if !n.IsGlobal() {
		return OwnFile
	}
	return n.rule().reach()
}

// isFixed reports whether a declaration may have uses that are not followed.
func (n Name) isFixed() bool {
	return n.rule().has(table.Member|table.Fixed) || n.home().traits&table.Fixed != 0
}

// isExposed reports whether a declaration is in a scope that holds a dynamic node.
func (n Name) isExposed() bool { return n.home().exposed }

// Declares reports whether the name is a declaration.
func (n Name) Declares() bool {
	m := n.mention()
	return m.target == n.index || m.deferred != none && n.entry().declares
}

// Declaration returns the declaration in the same file that the name means, which may be itself.
func (n Name) Declaration() (Name, bool) {
	m := n.mention()
	switch {
	case m.target != unbound:
		return Name{n.File, n.piece, m.target}, true
	case n.Declares():
		return n, true
	}
	return n.lookUp(m.key)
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
