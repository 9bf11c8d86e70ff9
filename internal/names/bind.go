package names

import (
	"cmp"
	"slices"
	"sort"

	"gzl/internal/pieces"
	"gzl/internal/table"
)

// A part is the names of one piece. It never changes once it is bound.
type part struct {
	mentions     []mention     // in order
	declarations []declaration // of the mentions that may declare
	pending      []declaration // those that become visible in a later piece
	listed       []int32       // the mentions that may belong in an outline
	scopes       scopeTree
	shared       []int32 // the scopes that other pieces may declare in
	deferred     []int32 // the mentions that declare or rebind in those, which is left to the index
	comments     []pieces.Span
	unbound      filter // the keys of the mentions whose target is unbound
}

// A mention is a token that declares or uses a name.
type mention struct {
	pieces.Span
	key
	rule        int32
	scope       int32 // where it is declared or looked up
	target      int32 // its declaration in the piece, which may be itself, or unbound
	declaration int32 // its index among the part's declarations, if it may be one
	deferred    int32 // its index among the deferred, or none
	fixed       bool
	inward      bool // it belongs to the last scope within its own, which only the index knows
}

// A declaration is what more is known of a mention whose rule is a @declare.
type declaration struct {
	mention int32
	stands  int32         // the scope that it is written in
	whole   pieces.Extent // the node that declares it
	after   pieces.Extent // the node after which it is visible, unless it is hoisted
}

const (
	unbound = -1 // the target of a mention that the piece alone cannot bind
	none    = -1
)

// A scopeTree is scopes in the order of their starts. The first is the file's. A part has one, and so has the index.
type scopeTree []scope

type scope struct {
	scopeNode
	last     int32                // the last scope directly within it, or 0
	shared   int32                // in a part, its index among the shared scopes; otherwise none
	declared map[key][]int32      // in a part, mentions; in the index, entries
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
	s.declared[k] = append(s.declared[k], id)
	return true
}

// findShared marks the file's scope, those that cuts divide, and those that join these.
// If a rule says "inner", other pieces may also declare in the last scope within one.
func (p *part) findShared(hasInner bool) {
	for i := range p.scopes {
		s := &p.scopes[i]
		parent := &p.scopes[s.parent]
		isInner := hasInner && s.parent != 0 && parent.divided() && parent.last == int32(i)
		if i == 0 || s.divided() || isInner || s.joins() && parent.shared != none {
			s.shared, p.shared = int32(len(p.shared)), append(p.shared, int32(i))
		}
	}
}

func (s *scope) divided() bool { return s.earlier || s.later }

// bind binds the mentions that the piece's own scopes can.
func (l *Language) bind(p *part) {
	p.findShared(l.traits&table.Inner != 0)
	for i := range p.mentions {
		m := &p.mentions[i]
		if r, s := &l.rules[m.rule], &p.scopes[m.scope]; r.has(table.Rebinds) && s.shared == none {
			s.rebind(m.key, r.In)
		}
	}
	defers := make([]bool, len(p.mentions))
	for _, d := range p.declarations {
		defers[d.mention] = l.declare(p, d.mention)
		if d.after.Later {
			p.pending = append(p.pending, d)
		}
	}
	alone := &File{lang: l, list: &pieces.List[*part]{Pieces: []pieces.Piece[*part]{{Body: &pieces.Body[*part]{Value: p}}}}}
	for i := range p.mentions {
		n, m := Name{alone, 0, int32(i)}, &p.mentions[i]
		r := n.rule()
		if r.has(table.Rebinds) {
			defers[i] = m.scope != 0 && p.scopes[m.scope].shared != none
		} else if r.Role == table.Use {
			m.scope = p.scopes.nearest(m.scope, r.In)
		}
		if m.target == unbound && !m.inward {
			if d, ok := n.lookUp(m.key); ok {
				m.target, defers[i] = d.index, false
			}
		}
		if defers[i] {
			m.deferred, p.deferred = int32(len(p.deferred)), append(p.deferred, int32(i))
		}
		if m.target == unbound {
			p.unbound.add(m.key)
		}
		if n.mayBeListed() {
			p.listed = append(p.listed, n.index)
		}
	}
}

// declare puts a mention in its scope, or else reports that this is for the index to do.
func (l *Language) declare(p *part, id int32) (deferred bool) {
	m := &p.mentions[id]
	r := &l.rules[m.rule]
	m.inward = r.has(table.Inner) && !r.has(table.Member|table.Implicit) && p.scopes[m.scope].divided()
	switch {
	case r.has(table.Member):
		m.target = id
		return false
	case r.has(table.Implicit) || m.inward:
		return true
	}
	var declares bool
	m.scope, declares = p.scopes.owner(p.scopes.home(m.scope, r), m.key)
	s := &p.scopes[m.scope]
	if s.shared == none && declares && p.scopes.declare(s, m.key, r, id) {
		m.target = id
	}
	return s.shared != none
}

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

// inView calls visit with each scope in which a name in n's place is looked up, innermost first, until it returns false.
// In a File with no index, it stops at the first shared scope.
func (n Name) inView(k key, visit func(view) bool) {
	if n.mention().inward {
		n.File.outwards(none, n.File.index.scopes, n.entry().scope, k, visit)
	} else {
		n.File.outwards(n.piece, n.part().scopes, n.mention().scope, k, visit)
	}
}

// outwards is inView from a scope of a piece, or of the index.
func (f *File) outwards(piece int32, tree scopeTree, s int32, k key, visit func(view) bool) {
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
	n.inView(k, func(v view) bool {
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
