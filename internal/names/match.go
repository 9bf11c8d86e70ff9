package names

import (
	"cmp"
	"slices"
	"sync"

	"gzl/internal/pieces"
	"gzl/internal/table"
)

// A walker matches the selectors against a piece's tree, from the top down.
type walker struct {
	*Language
	tree
	text []byte
	part *part

	path     []frame
	progress []int32  // by step: the depth of its innermost match that follows those of the steps before it, or 0
	undo     []change // to progress
	matched  []int32  // scratch
}

type change struct{ step, was int32 }

// A frame is a node on the path, and what it passes to its children.
type frame struct {
	node  int32
	undo  int
	scope int32
	own   match // of this node, and of the one-token nodes around it
	above match // of the nearest larger node
}

// A match is a selector that ends at a node. The zero match is none.
type match struct {
	rank    int32 // a slot beats a node's name, which beats a token's
	context int32 // the depth of the step before the last, or 0
	asks    int32
	rule    int32
	depth   int32
}

const (
	byToken = 1 + iota
	byName
	bySlot
)

func (m match) or(other match) match {
	if cmp.Or(m.rank-other.rank, m.context-other.context, m.asks-other.asks, m.rule-other.rule) >= 0 {
		return m
	}
	return other
}

var walkers = sync.Pool{New: func() any { return new(walker) }}

// maxKeptNodes is the largest tree whose room is kept for the next piece.
const maxKeptNodes = 64 << 10

func (l *Language) analyse(in pieces.Input) *part {
	w := walkers.Get().(*walker)
	w.build(l.table, in)
	p := &part{scopes: []scope{{class: l.fileClass, span: span{0, int32(len(in.Text))}}}, comments: w.comments}
	w.Language, w.text, w.part = l, in.Text, p
	w.progress = append(w.progress[:0], make([]int32, len(l.steps))...)
	w.path = append(w.path[:0], frame{})
	// A long sum is a tree as deep as it is long, so this does not recurse.
	for id := w.nodes[0].first; id != 0; {
		w.enter(id)
		for id = w.nodes[id].first; id == 0 && len(w.path) > 1; {
			id = w.leave()
		}
	}
	w.Language, w.text, w.part = nil, nil, nil
	if len(w.nodes) <= maxKeptNodes {
		walkers.Put(w)
	}
	p.mentions = slices.Clone(p.mentions)
	l.bind(p)
	return p
}

// leave returns the next sibling of the node that it leaves.
func (w *walker) leave() int32 {
	f := &w.path[len(w.path)-1]
	for _, c := range slices.Backward(w.undo[f.undo:]) {
		w.progress[c.step] = c.was
	}
	w.undo, w.path = w.undo[:f.undo], w.path[:len(w.path)-1]
	return w.nodes[f.node].next
}

func (w *walker) enter(id int32) {
	n, parent := &w.nodes[id], &w.path[len(w.path)-1]
	f := frame{node: id, undo: len(w.undo), scope: parent.scope, own: parent.own, above: parent.above}
	w.matched = w.matched[:0]
	if n.token != table.None {
		w.matched = append(w.matched, w.byToken[n.token]...)
	} else {
		w.matched = append(append(w.matched, w.byName[n.name]...), w.byName[n.label]...)
	}
	for _, s := range w.bySlot[n.slot] {
		if w.isChildOf(n, w.steps[s].Name) {
			w.matched = append(w.matched, s)
		}
	}
	if len(w.matched) > 0 {
		w.apply(n, &f)
	}
	w.path = append(w.path, f)
	if n.token != table.None && f.own.rank != 0 && n.start < n.end {
		w.mention(n, &f)
	}
}

// isChildOf reports whether the node that is being entered stands in a node of some name. The children
// of a hidden node count as its parent's too, unless they are hidden themselves and have no written slot.
func (w *walker) isChildOf(n *node, name table.NameID) bool {
	for _, f := range slices.Backward(w.path) {
		parent := &w.nodes[f.node]
		if parent.name == name || parent.label == name {
			return true
		}
		if !parent.hidden || n.underscore && !n.named {
			return false
		}
	}
	return false
}

// apply takes the steps that match a node.
func (w *walker) apply(n *node, f *frame) {
	var asScope, asName match
	depth := int32(len(w.path))
	w.matched = slices.DeleteFunc(w.matched, func(s int32) bool { return !w.steps[s].first && w.progress[s-1] == 0 })
	for _, s := range w.matched {
		if m, ok := w.ends(n, s); ok && w.rules[m.rule].Role == table.Scope {
			asScope = asScope.or(m)
		} else if ok {
			asName = asName.or(m)
		}
	}
	for _, s := range w.matched {
		if !w.steps[s].last {
			w.undo, w.progress[s] = append(w.undo, change{s, w.progress[s]}), depth
		}
	}
	r := &w.rules[asScope.rule]
	switch {
	case asScope.rank == 0 || r.has(table.Ignored):
	case depth == 1: // the root is the file's scope
		w.part.scopes[0].traits = r.Traits
	default:
		f.scope = w.part.addScope(r, f.scope, n.span)
		if !r.has(table.Optional) {
			f.above = match{}
		}
	}
	if n.single {
		f.own = f.own.or(asName)
	} else if asName.rank != 0 {
		f.above = asName
	}
}

// ends reports whether a step that matches a node ends its selector, with all that this asks of the node.
func (w *walker) ends(n *node, id int32) (match, bool) {
	s := &w.steps[id]
	r := &w.rules[s.rule]
	if !s.last || r.Next != table.None && r.Next != w.tokens[n.follower] ||
		len(r.Text) > 0 && !w.texts.Matches(table.TokenID(s.rule), w.text[n.start:n.end]) {
		return match{}, false
	}
	m := match{rank: byName, asks: int32(len(r.Path) + min(len(r.Text), 1)), rule: s.rule, depth: int32(len(w.path))}
	if r.Next != table.None {
		m.asks++
	}
	if s.Token != table.None {
		m.rank = byToken
	} else if s.Slot != 0 {
		m.rank = bySlot
	}
	if !s.first {
		m.context = w.progress[id-1]
	}
	return m, true
}

// mention adds the token at the end of the path, unless it is no name after all.
func (w *walker) mention(n *node, f *frame) {
	m := mention{span: n.span, rule: f.own.rule, scope: f.scope, target: unbound}
	r := &w.rules[m.rule]
	m.fixed = r.has(table.Fixed)
	if outer := &w.rules[f.above.rule]; f.above.depth > f.own.context && r.Role == table.Use && !r.has(table.Ignored) &&
		(r.As == 0 || r.As == outer.As) && (outer.Role == table.Declare || outer.Traits != 0 || outer.As != 0) {
		m.rule, r = f.above.rule, outer
		m.fixed = m.fixed || r.has(table.Fixed)
	}
	if r.has(table.Ignored) {
		return
	}
	m.key = w.key(r, string(w.text[n.start:n.end]))
	if r.Role == table.Declare {
		m.declares, m.whole, m.from = true, w.holder(n), n.end
		if r.After != 0 {
			m.from = w.endOf(r.After, n)
		}
	}
	w.part.mentions = append(w.part.mentions, m)
}

// holder returns the smallest node of the tree that holds more than a name, unless that is the root.
func (w *walker) holder(name *node) span {
	for _, f := range slices.Backward(w.path[2:]) {
		if n := &w.nodes[f.node]; !n.hidden && n.span != name.span {
			return n.span
		}
	}
	return name.span
}

// endOf returns the end of the nearest node of some name around a token, or else that of the token.
func (w *walker) endOf(name table.NameID, token *node) int32 {
	for _, f := range slices.Backward(w.path) {
		if n := &w.nodes[f.node]; n.name == name || n.label == name {
			return n.end
		}
	}
	return token.end
}
