package names

import (
	"slices"

	"gzl/internal/pieces"
	"gzl/internal/table"
)

// An index joins the shared scopes of all pieces, and declares the deferred mentions in them.
// It holds no offsets, so an edit that leaves those scopes and mentions as they were keeps the index.
type index struct {
	scopes   scopeTree
	entries  []entry // one for each deferred mention, in order
	scopeIDs []int32 // one for each shared scope of each piece
	starts   []start // by piece
}

type entry struct {
	piece, scope int32
	declares     bool
}

// A start says where a piece's entries and scopeIDs begin.
type start struct{ entry, scopeID int32 }

func (x *index) scopeID(piece, shared int32) int32 { return x.scopeIDs[x.starts[piece].scopeID+shared] }

func (f *File) entryName(id int32) Name {
	piece := f.index.entries[id].piece
	return Name{f, piece, f.list.Pieces[piece].Value.deferred[id-f.index.starts[piece].entry]}
}

// entry returns that of a deferred mention.
func (n Name) entry() *entry {
	return &n.File.index.entries[n.File.index.starts[n.piece].entry+n.mention().deferred]
}

func (f *File) buildIndex() {
	x := &index{scopes: scopeTree{{shared: none}}, starts: make([]start, len(f.list.Pieces))}
	f.index = x
	open := []int32{0}
	for i, p := range f.list.Pieces {
		x.starts[i] = start{int32(len(x.entries)), int32(len(x.scopeIDs))}
		open = x.addScopes(int32(i), p.Value, open)
		for _, id := range p.Value.deferred {
			m := &p.Value.mentions[id]
			s := x.scopeID(int32(i), p.Value.sharedAround(m))
			x.entries = append(x.entries, entry{piece: int32(i), scope: s})
			if r := &f.lang.rules[m.rule]; r.has(table.Rebinds) {
				x.scopes[s].rebind(m.key, r.In)
			}
		}
	}

	// The file's scope comes last, since an implicit declaration goes there only if no other scope has the name.
	var global []int32
	everywhere := map[key]bool{} // the names that are sure to be visible in all of the file
	for id := range int32(len(x.entries)) {
		if !f.declareEntry(id) {
			continue
		}
		global = append(global, id)
		if n := f.entryName(id); f.lang.traits&table.Implicit != 0 && n.rule().Traits&(table.Hoisted|table.Assigns|table.Implicit) == table.Hoisted {
			everywhere[n.mention().key] = true
		}
	}
	global = slices.DeleteFunc(global, func(id int32) bool {
		n := f.entryName(id)
		return n.rule().has(table.Implicit) && (n.seesLocal() || everywhere[n.mention().key])
	})
	x.scopes[0].declared = make(map[key][]int32, len(global))
	for _, id := range global {
		n, e := f.entryName(id), &x.entries[id]
		e.scope, e.declares = 0, x.scopes.declare(&x.scopes[0], n.mention().key, n.rule(), id)
	}
}

// addScopes takes the shared scopes of a piece. It is given those that are open at the piece's start, and returns those at its end.
func (x *index) addScopes(piece int32, p *part, open []int32) []int32 {
	x.scopes[0].class, x.scopes[0].traits = p.scopes[0].class, p.scopes[0].traits
	var stillOpen []int32
	for i, s := range p.shared {
		node, id := p.scopes[s].scopeNode, int32(0)
		if node.earlier {
			id = open[i]
		} else if i > 0 {
			node.parent = x.scopeID(piece, p.scopes[node.parent].shared)
			id = x.scopes.add(node)
			x.scopes[id].firstPiece = piece
		}
		x.scopes[id].exposed = x.scopes[id].exposed || node.exposed
		x.scopes[id].lastPiece, x.scopeIDs = piece, append(x.scopeIDs, id)
		if node.later || i == 0 {
			stillOpen = append(stillOpen, id)
		}
	}
	return stillOpen
}

// declareEntry puts a deferred mention in its scope, or else reports that this may be the file's.
func (f *File) declareEntry(id int32) (global bool) {
	n, e, scopes := f.entryName(id), &f.index.entries[id], f.index.scopes
	m, r := n.mention(), n.rule()
	if r.Role != table.Declare || r.has(table.Implicit) {
		return r.Role == table.Declare
	}
	if m.toInner {
		e.scope = scopes.home(e.scope, r)
		s := &scopes[e.scope]
		s.firstPiece, s.lastPiece = min(s.firstPiece, n.piece), max(s.lastPiece, n.piece)
	}
	var declares bool
	e.scope, declares = scopes.owner(e.scope, m.key)
	e.declares = declares && e.scope != 0 && scopes.declare(&scopes[e.scope], m.key, r, id)
	return e.scope == 0
}

// seesLocal reports whether a declaration of the name is visible in a scope other than the file's.
func (n Name) seesLocal() bool {
	d, found := n.lookUp(n.mention().key)
	return found && !d.IsGlobal()
}

// takeIndexOf gives a file the index of an earlier version, and reports whether that fits.
func (f *File) takeIndexOf(old *File) bool {
	d := diffOf(f, old)
	was, now := d.reversed().changed(), d.changed()
	if !slices.EqualFunc(was, now, sameForIndex) {
		return false
	}
	f.index = old.index
	for i, p := range now {
		for k, id := range p.Value.deferred {
			n, before := Name{f, d.first + int32(i), id}, Name{old, d.first + int32(i), was[i].Value.deferred[k]}
			if n.rule().has(table.Implicit) && n.seesLocal() != before.seesLocal() {
				return false
			}
		}
	}
	return true
}

// sameForIndex reports whether two pieces give an index the same, and leave a name visible from the same piece.
func sameForIndex(was, now pieces.Piece[*part]) bool {
	a, b := was.Value, now.Value
	sameScope := func(i, j int32) bool {
		x, y := a.scopes[i].scopeNode, b.scopes[j].scopeNode
		x.parent, y.parent = a.scopes[x.parent].shared, b.scopes[y.parent].shared
		return x == y
	}
	sameMention := func(i, j int32) bool {
		x, y := &a.mentions[i], &b.mentions[j]
		return x.key == y.key && x.rule == y.rule && a.sharedAround(x) == b.sharedAround(y) && a.pendingDepth(i) == b.pendingDepth(j)
	}
	return was.Spanning == now.Spanning && slices.EqualFunc(a.shared, b.shared, sameScope) && slices.EqualFunc(a.deferred, b.deferred, sameMention)
}

// pendingDepth returns the depth of the node whose end, in a later piece, makes a mention visible, or none.
func (p *part) pendingDepth(id int32) int16 {
	for _, d := range p.pending {
		if d.mention == id {
			return d.after.Depth
		}
	}
	return none
}

// sharedAround returns the innermost shared scope from a mention's outwards, as an index among those.
func (p *part) sharedAround(m *mention) int32 {
	s := m.scope
	for p.scopes[s].shared == none {
		s = p.scopes[s].parent
	}
	return p.scopes[s].shared
}
