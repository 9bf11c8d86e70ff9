package names

import (
	"cmp"
	"slices"
	"sort"

	"gzl/internal/table"
)

// A part is the names of one piece. It never changes once it is bound.
type part struct {
	mentions  []mention // in order
	scopes    []scope   // in order of their starts; the first is the file's
	globals   []int32   // the mentions that declare in the file's scope, or assign there
	declaring []int32   // those that may declare in any scope
	comments  []span
	free      filter // the mentions that are left unbound
}

// A mention is a token that declares or uses a name.
type mention struct {
	span
	key
	rule     int32
	scope    int32 // where it is declared or looked up
	target   int32 // its declaration in the piece, which may be itself, or unbound
	from     int32 // where a declaration becomes visible, unless it is hoisted
	whole    span  // the node that declares it
	declares bool  // the File has the last word on those in its scope
	fixed    bool
	repeats  bool // it declares what its scope already has
}

// unbound is the target of a mention that is for the File to bind.
const unbound = -1

type scope struct {
	span
	parent   int32
	last     int32 // the last scope directly within it, or 0
	class    table.NameID
	traits   table.Traits
	declared map[key][]int32
	rebound  map[key]table.NameID // the class of scope that the name belongs to; 0 for any outer one
}

// addScope returns the scope of a node's children. An outside node is noted too, with the scope that it stands for as its parent.
func (p *part) addScope(r *rule, parent int32, at span) int32 {
	if r.has(table.Outside) {
		parent = p.scopes[parent].parent
		p.scopes = append(p.scopes, scope{span: at, parent: parent, traits: table.Optional})
		return parent
	}
	p.scopes = append(p.scopes, scope{span: at, parent: parent, class: r.As, traits: r.Traits})
	p.scopes[parent].last = int32(len(p.scopes) - 1)
	return p.scopes[parent].last
}

// nearest returns the innermost scope of a class from s outwards, or else the file's. Class 0 is any.
func (p *part) nearest(s int32, class table.NameID) int32 {
	for s != 0 && class != 0 && p.scopes[s].class != class {
		s = p.scopes[s].parent
	}
	return s
}

// bind binds the mentions that the piece's own scopes can.
func (l *Language) bind(p *part) {
	for i := range p.mentions {
		m := &p.mentions[i]
		if r, s := &l.rules[m.rule], &p.scopes[m.scope]; r.has(table.Rebinds) && m.scope != 0 {
			if s.rebound == nil {
				s.rebound = map[key]table.NameID{}
			}
			s.rebound[m.key] = r.In
		}
	}
	for i := range p.mentions {
		if p.mentions[i].declares {
			p.declaring = append(p.declaring, int32(i))
			l.declare(p, int32(i))
		}
	}
	for i := range p.mentions {
		m := &p.mentions[i]
		if !m.declares {
			if r := &l.rules[m.rule]; r.Role == table.Use {
				m.scope = p.nearest(m.scope, r.In)
			}
			m.target = l.lookUp(p, m.scope, m.key, m.start)
		}
		if m.target == unbound {
			p.free.add(m.key)
		}
	}
}

func (l *Language) declare(p *part, id int32) {
	m := &p.mentions[id]
	r := &l.rules[m.rule]
	switch {
	case r.has(table.Member):
		m.target = id
		return
	case r.has(table.Implicit) && l.lookUp(p, m.scope, m.key, m.start) != unbound:
		m.declares = false
		return
	case r.has(table.Inner) && m.scope != 0:
		m.scope = cmp.Or(p.scopes[m.scope].last, m.scope)
	case r.has(table.Outer):
		m.scope = p.scopes[m.scope].parent
	}
	m.scope = p.nearest(m.scope, r.In)
	if r.has(table.Implicit) {
		m.scope = 0
	}
	if class, ok := p.scopes[m.scope].rebound[m.key]; ok && class == 0 {
		m.declares = false
		return
	} else if ok {
		m.scope = p.nearest(m.scope, class)
	}
	s := &p.scopes[m.scope]
	earlier := s.declared[m.key]
	switch {
	case m.scope == 0:
		p.globals = append(p.globals, id)
	case len(earlier) > 0 && r.has(table.Assigns):
		m.declares = false
	default:
		if s.declared == nil {
			s.declared = map[key][]int32{}
		}
		m.target, m.repeats, s.declared[m.key] = id, len(earlier) > 0, append(earlier, id)
	}
}

// inView calls visit with each scope whose names are seen from s, innermost first, until it returns false.
// It leaves out the file's.
func (p *part) inView(s int32, visit func(*scope) bool) {
	for inner := false; s != 0; s = p.scopes[s].parent {
		scope := &p.scopes[s]
		hidden := inner && scope.traits&table.Closed != 0
		if !hidden && !visit(scope) {
			return
		}
		inner = inner || scope.traits&table.Optional == 0 || scope.declared != nil
	}
}

func (l *Language) lookUp(p *part, from int32, k key, at int32) int32 {
	target := int32(unbound)
	p.inView(from, func(s *scope) bool {
		if class := s.rebound[k]; class != 0 {
			if outer := p.nearest(s.parent, class); outer != 0 {
				target = l.lookUp(p, outer, k, at)
			}
			return false
		}
		target = l.visible(s.declared[k], int(at), p.get)
		return target == unbound
	})
	return target
}

func (p *part) get(id int32) (*mention, int) { return &p.mentions[id], 0 }

// visible picks among the declarations of one name in one scope: the last that has
// become visible at an offset, or else the first hoisted one. Get also says where one's piece starts.
func (l *Language) visible(list []int32, at int, get func(int32) (*mention, int)) int32 {
	isHoisted := func(id int32) bool {
		m, _ := get(id)
		return l.rules[m.rule].has(table.Hoisted)
	}
	before := sort.Search(len(list), func(i int) bool {
		m, base := get(list[i])
		return base+int(m.start) > at
	})
	for _, id := range slices.Backward(list[:before]) {
		if isHoisted(id) {
			break
		}
		if m, base := get(id); base+int(m.from) <= at {
			return id
		}
	}
	if i := slices.IndexFunc(list, isHoisted); i >= 0 {
		return list[i]
	}
	return unbound
}
