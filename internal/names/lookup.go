package names

import (
	"slices"
	"sort"

	"gzl/internal/table"
)

// A view is one scope, of a part or of the index.
type view struct {
	*scope
	file  *File
	piece int32 // or none for the index
}

// name returns one of the scope's declarations.
func (v view) name(id int32) Name {
	if v.piece == none {
		return v.file.entryName(id)
	}
	return Name{v.file, v.piece, id}
}

// first returns the first declaration of a name that the scope has.
func (v view) first(k key) Name {
	tree := v.file.index.scopes
	if v.piece != none {
		tree = v.file.list.Pieces[v.piece].Value.scopes
	}
	id, _ := tree.first(v.scope, k)
	return v.name(id)
}

// searchScopes calls visit with each scope in which a name in n's place is looked up, innermost first, until it returns false.
// In a File with no index, it stops at the first shared scope.
func (n Name) searchScopes(k key, visit func(view) bool) {
	if n.mention().toInner {
		n.File.searchFrom(none, n.File.index.scopes, n.entry().scope, k, visit)
	} else {
		n.File.searchFrom(n.piece, n.part().scopes, n.mention().scope, k, visit)
	}
}

// searchFrom is searchScopes from a scope of a piece, or of the index.
func (f *File) searchFrom(piece int32, tree scopeTree, s int32, k key, visit func(view) bool) {
	for nested := false; ; {
		if shared := tree[s].shared; shared != none {
			if f.index == nil {
				return
			}
			piece, tree, s = none, f.index.scopes, f.index.scopeID(piece, shared)
		}
		scope := &tree[s]
		hidden := nested && scope.traits&table.Closed != 0 && s != 0
		if class := scope.rebound[k]; class != 0 && !hidden {
			s, nested = tree.nearest(scope.parent, class), false
			continue
		}
		if !hidden && !visit(view{scope, f, piece}) || s == 0 {
			return
		}
		s, nested = scope.parent, nested || scope.traits&table.Optional == 0 || scope.declared != nil
	}
}

// lookUp returns the declaration that a name in n's place means.
func (n Name) lookUp(k key) (found Name, ok bool) {
	at := n.Range().Start
	n.searchScopes(k, func(v view) bool {
		found, ok = v.visible(v.declared[k], at)
		return !ok
	})
	return found, ok
}

// visible picks among the declarations of one name: the last that has become visible at an offset, or else the first hoisted one.
func (v view) visible(list []int32, at int) (Name, bool) {
	isHoisted := func(id int32) bool { return v.name(id).rule().has(table.Hoisted) }
	before := sort.Search(len(list), func(i int) bool { return v.name(list[i]).Range().Start > at })
	for _, id := range slices.Backward(list[:before]) {
		if isHoisted(id) {
			break
		}
		if d := v.name(id); d.visibleFrom() <= at {
			return d, true
		}
	}
	if i := slices.IndexFunc(list, isHoisted); i >= 0 {
		return v.name(list[i]), true
	}
	return Name{}, false
}
