package names

import (
	"slices"

	"gzl/internal/table"
)

// A Project is files of one language that may see each other's names. Where several declare one, the first counts.
type Project []Member

// A Member is a file of a Project.
type Member struct {
	*File
	Folder string
}

func (p Project) folderOf(f *File) string {
	for _, m := range p {
		if m.File == f {
			return m.Folder
		}
	}
	return ""
}

// exported returns the member's declaration of a name that a file in some folder sees.
func (m Member) exported(k key, folder string) (Name, bool) {
	for _, id := range m.index.scopes[0].declared[k] {
		if d := m.entryName(id); d.Reach().covers(m.Folder, folder) {
			return d, true
		}
	}
	return Name{}, false
}

// Declaration returns the declaration that a name means: in its own file, or else in another.
func (p Project) Declaration(n Name) (Name, bool) {
	if d, ok := n.Declaration(); ok {
		return d, true
	}
	return p.inOtherFile(n)
}

// inOtherFile returns a declaration of the same name in another file, if n's file sees one.
func (p Project) inOtherFile(n Name) (Name, bool) {
	k, folder := n.mention().key, p.folderOf(n.File)
	for _, m := range p {
		if d, ok := m.exported(k, folder); ok && m.File != n.File {
			return d, true
		}
	}
	return Name{}, false
}

// Occurrences returns the names in n's own file that mean the same. If the file does not declare n, those are the undeclared ones with its text.
func (n Name) Occurrences() (list []Name) {
	if d, ok := n.Declaration(); ok {
		return Project{{File: n.File}}.References(d)
	}
	for other := range n.File.unboundIn(&n.File.index.scopes[0], n.mention().key) {
		if _, ok := other.Declaration(); !ok && !other.rule().has(table.Unsure) {
			list = append(list, other)
		}
	}
	return list
}

// References returns a declaration and its uses, in order.
func (p Project) References(declaration Name) []Name {
	return slices.DeleteFunc(p.mentionsOf(declaration), func(n Name) bool { return n.rule().has(table.Unsure) })
}

// mentionsOf returns the mentions that are bound to a declaration.
func (p Project) mentionsOf(declaration Name) (list []Name) {
	home := declaration.home()
	if home.piece != none {
		for id, m := range declaration.part().mentions {
			if m.target == declaration.index {
				list = append(list, Name{declaration.File, declaration.piece, int32(id)})
			}
		}
		return list
	}
	for _, m := range p {
		if declaration.IsGlobal() {
			home.scope = &m.index.scopes[0]
		} else if m.File != declaration.File {
			continue
		}
		for n := range m.unboundIn(home.scope, declaration.mention().key) {
			if d, _ := p.Declaration(n); d == declaration {
				list = append(list, n)
			}
		}
	}
	return list
}
