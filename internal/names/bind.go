package names

import (
	"gzl/internal/pieces"
	"gzl/internal/table"
)

// A part is the names of one piece. It never changes once it is bound.
type part struct {
	mentions     []mention     // in order
	declarations []declaration // of the mentions that may declare
	pending      []declaration // those that become visible in a later piece
	listed       []int32       // the mentions that may belong in an outline
	samples      []sample      // of the declarations, other than members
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
	fixed       bool  // it stops a rename
	folded      bool  // it is written otherwise than its key
	toInner     bool  // it belongs to the last scope within its own, which only the index knows
}

// A declaration is what more is known of a mention whose rule is a @declare.
type declaration struct {
	mention   int32
	writtenIn int32         // the scope that it is written in
	whole     pieces.Extent // the node that declares it
	after     pieces.Extent // the node after which it is visible, unless it is hoisted
	shape     shape
}

const (
	unbound = -1 // the target of a mention that the piece alone cannot bind
	none    = -1
)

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
		if m.target == unbound && !m.toInner {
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
	m.toInner = r.has(table.Inner) && !r.has(table.Member|table.Implicit) && p.scopes[m.scope].divided()
	switch {
	case r.has(table.Member):
		m.target = id
		return false
	case r.has(table.Implicit) || m.toInner:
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
