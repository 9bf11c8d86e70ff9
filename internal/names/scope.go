package names

import (
	"cmp"

	"gzl/internal/table"
)

// A scopeTree is scopes in the order of their starts. The first is the file's. A part has one, and so has the index.
type scopeTree []scope

type scope struct {
	scopeNode
	last     int32                // the last scope directly within it, or 0
	shared   int32                // in a part, its index among the shared scopes; otherwise none
	declared map[key][]int32      // in a part, mentions; in the index, entries
	firsts   []int32              // the first of each of those lists, in order
	rebound  map[key]table.NameID // the class of scope that the name belongs to; 0 for any outer one

	firstPiece, lastPiece int32 // in the index, those that may mention its names
}

// A scopeNode is what the syntax tree says of a scope.
type scopeNode struct {
	parent         int32
	class          table.NameID
	traits         table.Traits
	earlier, later bool // as in pieces.Extent
	exposed        bool // it holds a dynamic node
}

func (t *scopeTree) add(n scopeNode) int32 {
	id := int32(len(*t))
	*t = append(*t, scope{scopeNode: n, shared: none})
	(*t)[n.parent].last = id
	return id
}

// expose marks a scope and those around it.
func (t scopeTree) expose(s int32) {
	for ; !t[s].exposed; s = t[s].parent {
		t[s].exposed = true
	}
}

// nearest returns the innermost scope of a class from s outwards, or else the file's. Class 0 is any.
func (t scopeTree) nearest(s int32, class table.NameID) int32 {
	for s != 0 && class != 0 && t[s].class != class {
		s = t[s].parent
	}
	return s
}

// home returns the scope that a rule gives a mention that stands in s.
func (t scopeTree) home(s int32, r *rule) int32 {
	if r.has(table.Inner) && s != 0 {
		s = cmp.Or(t[s].last, s)
	} else if r.has(table.Outer) {
		s = t[s].parent
	}
	return t.nearest(s, r.In)
}

func (s *scope) rebind(k key, class table.NameID) {
	if s.rebound == nil {
		s.rebound = map[key]table.NameID{}
	}
	s.rebound[k] = class
}

// owner returns the scope that a declaration in s belongs to. It reports false if the name is rebound to any outer one.
func (t scopeTree) owner(s int32, k key) (int32, bool) {
	for s != 0 {
		class, rebound := t[s].rebound[k]
		if !rebound || class == 0 {
			return s, !rebound
		}
		s = t.nearest(t[s].parent, class)
	}
	return 0, true
}

// joins reports whether the scope has its names in common with the one around it, which is never so of the file's.
func (s *scope) joins() bool { return s.traits&table.Joins != 0 && s.parent != 0 }

// first returns the first declaration of a name in a scope, or in those that it joins.
func (t scopeTree) first(s *scope, k key) (id int32, ok bool) {
	for ; ; s = &t[s.parent] {
		if list := s.declared[k]; len(list) > 0 {
			id, ok = list[0], true
		}
		if !s.joins() {
			return id, ok
		}
	}
}

// declare adds a declaration. It reports false for one that only assigns to a name that the scope has.
func (t scopeTree) declare(s *scope, k key, r *rule, id int32) bool {
	if r.has(table.Assigns | table.Implicit) {
		if _, has := t.first(s, k); has {
			return false
		}
	}
	if s.declared == nil {
		s.declared = map[key][]int32{}
	}
	list := s.declared[k]
	if list == nil {
		s.firsts = append(s.firsts, id)
	}
	s.declared[k] = append(list, id)
	return true
}

func (s *scope) divided() bool { return s.earlier || s.later }
