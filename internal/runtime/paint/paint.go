// Package paint matches highlight selectors from the top of a tree down. All
// that a node passes to its children is one Context, so a parser can carry it
// in its frames.
package paint

import (
	"cmp"
	"slices"

	"gzl/internal/runtime/store"
	"gzl/internal/table"
)

// A Context stands for what the selectors have seen of a node's ancestors. The zero Context is the top.
// A negative one is a list of contexts, which only Child, Enter, GapAt and the methods in late.go take.
type Context int32

type context struct {
	progress  []int32 // for each selector whose first steps have matched, the index of its next step
	slots     []int32 // the selectors that match this node by its slot, best first
	names     []int32 // and by its name
	inherited []int32 // and those of its ancestors, innermost first
	arriving  []int32 // progress from this node's slot, which only its descendants may use
	parents   []int32 // the names by which a slot step can know the parent
	fallback  table.StyleID
	settled   bool // the fallback came from this node's slot or from a one-token rule
}

type step struct {
	table.Step
	selector int32
	first    bool
	last     bool
}

// A move is a change of context.
type move struct {
	kind moveKind
	a, b int32
	from Context
}

type moveKind uint8

const (
	slotMove moveKind = iota
	hiddenSlotMove
	nodeMove
	gapMove
	enterMove
	childMove
)

type moved struct {
	move
	to Context
}

// A Painter is not safe for concurrent use.
type Painter struct {
	g        *table.Grammar
	steps    []step
	slotted  []bool    // by name: it has a slot step
	heeded   []bool    // by name: a step has it, or it has a default
	named    []bool    // by token: a step has it
	bits     []nameSet // by name
	reach    []nameSet // by state, see findReach
	contexts []context
	changed  context // scratch
	index    store.Table[Context]
	moves    store.Table[moved]
	colours  store.Table[Colour] // by context and token
	late
}

// New returns a Painter for a valid grammar.
func New(g *table.Grammar) *Painter {
	p := &Painter{g: g, slotted: make([]bool, len(g.Names)), heeded: make([]bool, len(g.Names)), named: make([]bool, len(g.Tokens))}
	for id, name := range g.Names {
		p.heeded[id] = name.Default != 0
	}
	for id, s := range g.Selectors {
		for i, st := range s.Path {
			p.heeded[st.Name] = st.Name != 0
			p.steps = append(p.steps, step{st, int32(id), i == 0, i == len(s.Path)-1})
			p.slotted[st.Name] = p.slotted[st.Name] || st.Slot != 0
			if st.Token != table.None {
				p.named[st.Token] = true
			}
		}
	}
	p.intern(&context{})
	return p
}

func (c *context) lists() [6][]int32 {
	return [...][]int32{c.progress, c.slots, c.names, c.inherited, c.arriving, c.parents}
}

func (p *Painter) intern(c *context) Context {
	key, lists := store.Key(c.fallback), c.lists()
	for _, list := range lists {
		key = store.Hash(key, list)
	}
	id, ok := p.index.Find(key, func(id Context) bool {
		known := &p.contexts[id]
		others := known.lists()
		return known.fallback == c.fallback && known.settled == c.settled && slices.EqualFunc(lists[:], others[:], slices.Equal)
	})
	if !ok {
		id = p.index.Add(key, Context(len(p.contexts)))
		p.contexts = store.Append(p.contexts, *c)
	}
	return id
}

func (p *Painter) remember(m move, workOut func() Context) Context {
	key := store.Pair(m.from, m.a).With(store.Pair(m.b, int32(m.kind)))
	known, ok := p.moves.Find(key, func(known moved) bool { return known.move == m })
	if !ok {
		known = p.moves.Add(key, moved{m, workOut()})
	}
	return known.to
}

// memo makes a move by changing a copy of the context.
func (p *Painter) memo(m move, change func(c *context)) Context {
	return p.remember(m, func() Context {
		p.changed = p.contexts[m.from]
		change(&p.changed)
		return p.intern(&p.changed)
	})
}

// match returns the selectors that end at a step that fits, best first, and the steps after the others.
func (p *Painter) match(c *context, fits func(table.Step) bool) (ended, next []int32) {
	for i := range p.steps {
		s := &p.steps[i]
		if !fits(s.Step) || !s.first && !slices.Contains(c.progress, int32(i)) {
			continue
		}
		if s.last {
			ended = append(ended, s.selector)
		} else {
			next = append(next, int32(i+1))
		}
	}
	slices.SortFunc(ended, func(a, b int32) int { return cmp.Or(p.asks(b)-p.asks(a), int(b-a)) })
	return ended, next
}

func (p *Painter) asks(selector int32) int {
	s := &p.g.Selectors[selector]
	return len(s.Path) + int(store.Bit(s.Next != table.None)+store.Bit(len(s.Text) > 0))
}

// rank joins lists of selectors, up to the first that asks nothing of the text or the next token.
func (p *Painter) rank(lists ...[]int32) []int32 {
	var all []int32
	for _, id := range slices.Concat(lists...) {
		if !slices.Contains(all, id) {
			all = append(all, id)
		}
		if p.asks(id) == len(p.g.Selectors[id].Path) {
			break
		}
	}
	return all
}

func union(lists ...[]int32) []int32 {
	all := slices.Concat(lists...)
	slices.Sort(all)
	return slices.Compact(all)
}

// Slot steps from a node to its child in a slot. Node or Token must follow.
// The children of a hidden child count as the node's own.
func (p *Painter) Slot(from Context, slot table.NameID, named, hidden bool) Context {
	if c := &p.contexts[from]; c.parents == nil && c.arriving == nil && (!named || p.g.Names[slot].Default == 0) {
		return from
	}
	m := move{from: from, kind: slotMove, a: int32(slot)}
	if hidden {
		m.kind = hiddenSlotMove
	}
	if named {
		m.b = 1
	}
	return p.memo(m, func(c *context) {
		ended, next := p.match(c, func(s table.Step) bool {
			return s.Slot != 0 && s.Slot == slot && slices.Contains(c.parents, int32(s.Name))
		})
		c.slots, c.arriving = p.rank(c.slots, ended), next
		if style := p.g.Names[slot].Default; named && style != 0 && !c.settled {
			c.fallback, c.settled = style, true
		}
		if !hidden {
			c.parents = nil
		}
	})
}

// Child returns the context on arriving at the child that a shift, a call or a wrap takes, given that on arriving at its parent.
func (p *Painter) Child(parent Context, o *table.Option, hidden bool) Context {
	if parent < 0 {
		m := move{childMove, int32(o.To), int32(o.Slot)<<2 | int32(store.Bit(o.Named)<<1|store.Bit(hidden)), parent}
		return p.forEach(m, func(c Context) Context { return p.Child(c, o, hidden) })
	}
	// The state after a child has the parent's label, since the first child is what tells it.
	if after := &p.g.States[o.To]; after.Rule != table.None {
		parent = p.Node(parent, after.Rule, after.Label)
	}
	return p.Slot(parent, o.Slot, o.Named, hidden)
}

// Node enters a node.
func (p *Painter) Node(from Context, id table.RuleID, label table.NameID) Context {
	rule := p.g.Rules[id]
	if c := &p.contexts[from]; !p.heeded[rule.Name] && !p.heeded[label] && c.arriving == nil &&
		(rule.Single || c.slots == nil && c.names == nil && !c.settled) && (c.parents == nil || rule.Hidden && label == 0) {
		return from
	}
	return p.memo(move{nodeMove, int32(id), int32(label), from}, func(c *context) {
		ended, next := p.match(c, func(s table.Step) bool {
			return s.Token == table.None && s.Slot == 0 && (s.Name == rule.Name || s.Name == label)
		})
		c.progress, c.arriving = union(c.progress, c.arriving, next), nil
		c.names = p.rank(c.names, ended)
		if style := cmp.Or(p.g.Names[label].Default, p.g.Names[rule.Name].Default); style != 0 && !c.settled {
			c.fallback, c.settled = style, true
		}
		if !rule.Single {
			c.inherited, c.slots, c.names, c.settled = p.rank(c.slots, c.names, c.inherited), nil, nil, false
		}
		if !rule.Hidden || label != 0 {
			c.parents = nil
		}
		for _, name := range []table.NameID{rule.Name, label} {
			if p.slotted[name] {
				c.parents = union(c.parents, []int32{int32(name)})
			}
		}
	})
}

// GapAt returns the context of trivia in a state. Outside every node, it stands in the root.
func (p *Painter) GapAt(arriving Context, state table.StateID, at *table.State) Context {
	if arriving < 0 {
		return p.forEach(move{kind: gapMove, a: int32(state), from: arriving}, func(c Context) Context { return p.GapAt(c, state, at) })
	}
	rule := at.Rule
	if start := p.g.States[p.g.Start].Options; rule == table.None && len(start) > 0 && start[0].Kind == table.Call {
		rule = p.g.Machines[start[0].Symbol].Rule
	}
	if rule == table.None {
		return p.Gap(arriving) // only a damaged grammar has no root
	}
	return p.Gap(p.Node(arriving, rule, at.Label))
}

// Gap returns the context of trivia within a node. Trivia has ancestors, but inherits no colour.
func (p *Painter) Gap(from Context) Context {
	return p.memo(move{from: from, kind: gapMove}, func(c *context) { *c = context{progress: c.progress} })
}

// A Colour is a token's style, which may depend on its text and on the next token.
type Colour struct {
	Selectors []int32       // best first; the first whose Text and Next fit applies
	Fallback  table.StyleID // if none does
}

// Token returns the colour of a token.
func (p *Painter) Token(from Context, id table.TokenID) Colour {
	colour, ok := p.colours.Get(store.Pair(from, id))
	if ok {
		return colour
	}
	c := &p.contexts[from]
	var ended []int32
	if p.named[id] {
		ended, _ = p.match(c, func(s table.Step) bool { return s.Token == id })
	}
	colour = Colour{p.rank(c.slots, c.names, ended, c.inherited), c.fallback}
	if style := p.g.Tokens[id].Default; style != 0 && !c.settled {
		colour.Fallback = style
	}
	return p.colours.Add(store.Pair(from, id), colour)
}
