package names

import (
	"cmp"
	"slices"
	"strings"
	"sync"

	"gzl/internal/pieces"
	"gzl/internal/table"
)

// A walker matches the selectors against a piece's tree, from the top down.
type walker struct {
	*Language
	tree     *pieces.Tree
	text     string // the tree's, which the keys share
	part     *part
	mentions []mention // the part's, until they are copied

	path     []frame
	progress []int32  // by step: the depth of its innermost match that follows those of the steps before it, or 0
	undo     []change // to progress
	matched  []int32  // scratch
}

type change struct{ step, was int32 }

// A frame is a node on the path, and what it passes to its children.
type frame struct {
	node  *pieces.Node
	undo  int
	scope int32
	own   match // of this node, and of the one-token nodes around it
	above match // of the nearest larger node
}

// A match is a selector that ends at a node. The zero match is none.
type match struct {
	rank    int32 // a slot beats a node's name, which beats a token's
	context int32 // the depth of the step before the last, or 0
	asks    int32 // how many steps and conditions it has
	rule    int32
	depth   int32 // of the node
}

const (
	byToken = 1 + iota
	byName
	bySlot
)

// or returns the match that wins.
func (m match) or(other match) match {
	if cmp.Or(m.rank-other.rank, m.context-other.context, m.asks-other.asks, m.rule-other.rule) >= 0 {
		return m
	}
	return other
}

var walkers = sync.Pool{New: func() any { return new(walker) }}

func (l *Language) analyse(tree *pieces.Tree) *part {
	w := walkers.Get().(*walker)
	p := &part{scopes: scopeTree{{scopeNode: scopeNode{class: l.fileClass}}}, comments: tree.Comments}
	w.Language, w.tree, w.text, w.part = l, tree, string(tree.Text), p
	w.progress = append(w.progress[:0], make([]int32, len(l.steps))...)
	w.path = append(w.path[:0], frame{node: &tree.Nodes[0]})
	for n, enters := range tree.Walk() {
		if enters {
			w.enter(n)
		} else {
			w.leave()
		}
	}
	p.mentions = slices.Clone(w.mentions)
	w.Language, w.tree, w.text, w.part, w.mentions = nil, nil, "", nil, w.mentions[:0]
	walkers.Put(w)
	l.bind(p)
	return p
}

func (w *walker) leave() {
	f := &w.path[len(w.path)-1]
	for _, c := range slices.Backward(w.undo[f.undo:]) {
		w.progress[c.step] = c.was
	}
	w.undo, w.path = w.undo[:f.undo], w.path[:len(w.path)-1]
}

func (w *walker) enter(n *pieces.Node) {
	parent := &w.path[len(w.path)-1]
	f := frame{node: n, undo: len(w.undo), scope: parent.scope, own: parent.own, above: parent.above}
	w.matched = w.matched[:0]
	if n.Token != table.None {
		w.matched = append(w.matched, w.byToken[n.Token]...)
	} else {
		w.matched = append(append(w.matched, w.byName[n.Name]...), w.byName[n.Label]...)
	}
	for _, s := range w.bySlot[n.Slot] {
		if w.isChildOf(n, w.steps[s].Name) {
			w.matched = append(w.matched, s)
		}
	}
	if len(w.matched) > 0 {
		w.apply(n, &f)
	}
	w.path = append(w.path, f)
	if n.Token != table.None && f.own.rank != 0 && n.Start < n.End {
		w.mention(n, &f)
	}
}

// isChildOf reports whether the node that is being entered stands in a node of some name. The children
// of a hidden node count as its parent's too, unless they are hidden themselves and have no written slot.
func (w *walker) isChildOf(n *pieces.Node, name table.NameID) bool {
	for _, f := range slices.Backward(w.path) {
		parent := f.node
		if parent.Name == name || parent.Label == name {
			return true
		}
		if !parent.Hidden || n.Underscore && !n.Named {
			return false
		}
	}
	return false
}

// apply takes the steps that match a node.
func (w *walker) apply(n *pieces.Node, f *frame) {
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
	case r.has(table.Dynamic):
		w.part.scopes.expose(f.scope)
	case depth == 1: // the root is the file's scope
		w.part.scopes[0].traits = r.Traits
	default:
		if r.has(table.Outside) {
			f.scope = w.part.scopes[f.scope].parent
		} else {
			// A selector that asks for a text matches only in the piece that has the node's one token.
			divides := len(r.Text) == 0
			f.scope = w.part.scopes.add(scopeNode{parent: f.scope, class: r.As, traits: r.Traits, earlier: n.Earlier && divides, later: n.Later && divides})
		}
		if !r.has(table.Optional) {
			f.above = match{}
		}
	}
	if n.Single {
		f.own = f.own.or(asName)
	} else if asName.rank != 0 {
		f.above = asName
	}
}

// ends reports whether a step that matches a node ends its selector, with all that this asks of the node.
func (w *walker) ends(n *pieces.Node, id int32) (match, bool) {
	s := &w.steps[id]
	r := &w.rules[s.rule]
	if !s.last || r.Next != table.None && r.Next != w.tree.Follower(n) ||
		len(r.Text) > 0 && !w.hasText(n, s.rule) {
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

// hasText reports whether a node is one token, in this piece, with the text that a rule asks for.
func (w *walker) hasText(n *pieces.Node, rule int32) bool {
	isElsewhere := n.Divided() && n.Start == n.End
	return n.Single && !isElsewhere && w.texts.Matches(table.TokenID(rule), w.normal(w.tree.Text[n.Start:n.End]))
}

// mention adds the token at the end of the path, unless it is no name after all.
func (w *walker) mention(n *pieces.Node, f *frame) {
	m := mention{Span: n.Span, rule: f.own.rule, scope: f.scope, target: unbound, deferred: none}
	r := &w.rules[m.rule]
	m.fixed = r.fixesUse()
	if outer := &w.rules[f.above.rule]; f.above.depth > f.own.context && outer.overrides(r) {
		m.rule, r = f.above.rule, outer
		m.fixed = m.fixed || r.fixesUse()
	}
	if r.has(table.Ignored) {
		return
	}
	written := w.text[n.Start:n.End]
	text := w.fold(written)
	m.folded = text != written
	if r.has(table.Unsure) {
		text, _, _ = strings.Cut(text, ".") // the rest is members
	}
	m.key = key{r.As, text}
	if r.Role == table.Declare {
		m.declaration = int32(len(w.part.declarations))
		d := declaration{int32(len(w.mentions)), f.scope, w.holder(n), w.around(n, r.After), w.shapeOf(n.Token, w.tree.Text[n.Start:n.End])}
		w.part.declarations = append(w.part.declarations, d)
		if !r.has(table.Member) {
			w.part.samples = addSample(w.part.samples, sample{d.shape, Name{index: d.mention}, 1})
		}
	}
	w.mentions = append(w.mentions, m)
}

// overrides reports whether the rule of a larger node replaces that of a token within it.
func (r *rule) overrides(own *rule) bool {
	isPlainUse := r.Role == table.Use && r.Traits == 0 && r.As == 0 && r.In == 0
	return !isPlainUse && own.Role == table.Use && !own.has(table.Ignored) && (own.As == 0 || own.As == r.As)
}

// holder returns the smallest node of the tree that holds more than a name, unless that is the root.
func (w *walker) holder(name *pieces.Node) pieces.Extent {
	for _, f := range slices.Backward(w.path[2:]) {
		if !f.node.Hidden && f.node.Extent != name.Extent {
			return f.node.Extent
		}
	}
	return name.Extent
}

// around returns the nearest node of some name around a token, or else the token.
func (w *walker) around(token *pieces.Node, name table.NameID) pieces.Extent {
	if name != 0 {
		for _, f := range slices.Backward(w.path) {
			if f.node.Name == name || f.node.Label == name {
				return f.node.Extent
			}
		}
	}
	return token.Extent
}
