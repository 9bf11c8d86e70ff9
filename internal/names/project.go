package names

import (
	"fmt"
	"slices"
	"strings"

	"gzl/analysis/diag"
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

// shown returns the member's declaration that a file in some folder sees.
func (m Member) shown(k key, folder string) (Name, bool) {
	for _, id := range m.index.scopes[0].declared[k] {
		if d := m.entryName(id); d.Reach() == Workspace || d.Reach() == Folder && m.Folder == folder {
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
	return p.elsewhere(n)
}

// elsewhere returns a declaration of the same name that another file shows.
func (p Project) elsewhere(n Name) (Name, bool) {
	k, folder := n.mention().key, p.folderOf(n.File)
	for _, m := range p {
		if d, ok := m.shown(k, folder); ok && m.File != n.File {
			return d, true
		}
	}
	return Name{}, false
}

// Alike returns the names in n's own file that have its declaration, or if it has none there, its text and none either.
func (n Name) Alike() (list []Name) {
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
	return slices.DeleteFunc(p.meaning(declaration), func(n Name) bool { return n.rule().has(table.Unsure) })
}

// meaning returns the mentions that are bound to a declaration.
func (p Project) meaning(declaration Name) (list []Name) {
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

// A Fault is a name that is undefined, declared twice or unused.
type Fault struct {
	Name    Name
	Code    diag.Code
	Message string
	First   Name // of a duplicate
}

// Faults returns those that the grammar asks for in one file, in order. A text with a syntax error
// may have lost a declaration or a use to its repair, so nothing in it is undefined or unused.
func (p Project) Faults(f *File) (faults []Fault) {
	naming, sound := &f.lang.table.Naming, !f.list.Broken()
	used := map[Name]bool{}
	for n := range f.mentions() {
		d, ok := p.Declaration(n)
		switch {
		case ok && d == n:
			if first, repeats := p.repeated(n); repeats && naming.ReportDuplicate {
				faults = append(faults, Fault{n, diag.Duplicate, fmt.Sprintf("%q is already declared", n.Text()), first})
			}
		case ok && naming.ReportUnused && !n.Writes():
			used[d] = true
		case !ok && naming.ReportUndefined && sound && !n.rule().has(table.Optional|table.Unsure):
			faults = append(faults, Fault{Name: n, Code: diag.Undefined, Message: fmt.Sprintf("%q is not declared", n.Text())})
		}
	}
	if !naming.ReportUnused || !sound {
		return faults
	}
	for d := range f.Declarations() {
		_, repeats := p.repeated(d)
		if !used[d] && (!repeats || !naming.ReportDuplicate) && d.Reach() == OwnFile &&
			!d.rule().has(table.Optional) && !d.isFixed() && !d.isExposed() && !strings.HasPrefix(d.Text(), "_") {
			faults = append(faults, Fault{Name: d, Code: diag.Unused, Message: fmt.Sprintf("%q is never used", d.Text())})
		}
	}
	slices.SortStableFunc(faults, func(a, b Fault) int { return a.Name.Range().Start - b.Name.Range().Start })
	return faults
}

// repeated returns the declaration that another repeats, unless it may.
func (p Project) repeated(d Name) (Name, bool) {
	if d.rule().has(table.Shadows | table.Member) {
		return Name{}, false
	}
	first := d.home().first(d.mention().key)
	if first == d {
		first = d.hiddenUnique()
	}
	if first != d || d.Reach() == OwnFile || d.rule().has(table.Assigns|table.Implicit) {
		return first, first != d
	}
	return p.elsewhere(d)
}

// hiddenUnique returns a unique declaration of the same name in a scope around that of a declaration, or else that itself.
func (n Name) hiddenUnique() Name {
	if n.File.lang.traits&table.Unique == 0 || n.IsGlobal() {
		return n
	}
	found, k, home := n, n.mention().key, n.home()
	n.inView(k, func(v view) bool {
		isUnique := func(id int32) bool { return v.name(id).rule().has(table.Unique) }
		if i := slices.IndexFunc(v.declared[k], isUnique); i >= 0 && v.scope != home.scope {
			found = v.name(v.declared[k][i])
		}
		return found == n
	})
	return found
}
