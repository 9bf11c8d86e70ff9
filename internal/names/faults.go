package names

import (
	"fmt"
	"slices"
	"strings"

	"gzl/analysis/diag"
	"gzl/internal/table"
)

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
			!d.rule().has(table.Optional) && !d.isFixed() && !d.isExposed() && !strings.HasPrefix(d.mention().text, "_") {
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
	return p.inOtherFile(d)
}

// hiddenUnique returns a unique declaration of the same name in a scope around that of a declaration, or else that itself.
func (n Name) hiddenUnique() Name {
	if n.File.lang.traits&table.Unique == 0 || n.IsGlobal() {
		return n
	}
	found, k, home := n, n.mention().key, n.home()
	n.searchScopes(k, func(v view) bool {
		isUnique := func(id int32) bool { return v.name(id).rule().has(table.Unique) }
		if i := slices.IndexFunc(v.declared[k], isUnique); i >= 0 && v.scope != home.scope {
			found = v.name(v.declared[k][i])
		}
		return found == n
	})
	return found
}
