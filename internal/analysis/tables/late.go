package tables

import (
	"slices"

	"gzl/internal/analysis/grammar"
	"gzl/internal/analysis/graph"
)

// The runtime colours a left operand as if nothing will wrap it: as the node that
// its machine was called for. A machine is late if that can give a wrong colour.

// A child is a term of an alternative.
type child struct {
	*graph.Option
	in          graph.MachineID
	rule, label string // of its parent
	exposed     bool   // the parent is hidden, so it also counts as a child of the node above
}

// inner returns the machine that makes the child's node, if it has one.
func (c child) inner() (graph.MachineID, bool) {
	if c.Kind == graph.Wrap {
		return c.in, true
	}
	return c.Machine, c.Kind == graph.Call
}

// A nesting is a left-recursive machine.
type nesting struct {
	rule    string
	mixed   bool            // its nodes are of several rules
	names   map[string]bool // their rules and labels
	callers []child
	wraps   []child
}

// A term is a step of a selector. Where only its slot matters, it has no name.
type term struct{ name, slot string }

// A lateness finds the late machines.
type lateness struct {
	*builder
	nestings map[graph.MachineID]*nesting
	byParent map[string][]child          // by the name of a rule or a label
	exposed  map[graph.MachineID][]child // by the machine that they are in

	steps, last map[term]bool
	after       map[term][]string // the names of the steps that directly follow one
}

// markLate finds the left-recursive machines whose tokens cannot be coloured as they are read.
func (b *builder) markLate() {
	l := lateness{builder: b}
	l.findNestings()
	l.readSelectors()
	for id, n := range l.nestings {
		b.out.Machines[id].Late = l.heedsCaller(n) || slices.ContainsFunc(n.wraps, func(wrap child) bool { return l.heedsWrap(n, wrap) })
	}
	for step := range l.steps {
		if step.slot != "" {
			l.markPassages(step)
		}
	}
}

func (l *lateness) children() (list []child) {
	seen := make([]bool, len(l.net.States)) // each child leads to a state of its own
	for _, s := range l.net.States {
		for i := range s.Options {
			o := &s.Options[i]
			if o.Kind == graph.Shift || o.Kind == graph.Call {
				if seen[o.To] {
					continue
				}
				seen[o.To] = true
			} else if o.Kind != graph.Wrap {
				continue
			}
			if to := &l.net.States[o.To]; o.Term != nil && to.Alt != nil && to.Rule != grammar.NoRule {
				rule := l.g.Rules[to.Rule]
				list = append(list, child{o, s.Machine, rule.Name, to.Alt.Label, rule.Hidden && to.Alt.Label == ""})
			}
		}
	}
	return list
}

func (l *lateness) findNestings() {
	l.nestings, l.byParent, l.exposed = map[graph.MachineID]*nesting{}, map[string][]child{}, map[graph.MachineID][]child{}
	children := l.children()
	for _, c := range children {
		if c.Kind == graph.Wrap && l.nestings[c.in] == nil {
			l.nestings[c.in] = &nesting{rule: l.g.Rules[l.net.Machines[c.in].Rule].Name, names: map[string]bool{}}
		}
	}
	for _, c := range children {
		l.byParent[c.rule] = append(l.byParent[c.rule], c)
		if c.label != "" {
			l.byParent[c.label] = append(l.byParent[c.label], c)
		}
		if c.exposed {
			l.exposed[c.in] = append(l.exposed[c.in], c)
		}
		if n := l.nestings[c.in]; n != nil {
			n.mixed, n.names[c.rule], n.names[c.label] = n.mixed || c.rule != n.rule, true, true
			if c.Kind == graph.Wrap {
				n.wraps = append(n.wraps, c)
			}
		}
		if n := l.nestings[c.Machine]; c.Kind == graph.Call && n != nil {
			n.callers = append(n.callers, c)
		}
	}
}

func (l *lateness) readSelectors() {
	l.steps, l.last, l.after = map[term]bool{}, map[term]bool{}, map[term][]string{}
	for _, h := range l.g.Highlights {
		for i, step := range h.Path {
			if step.Name == "" {
				continue // a token
			}
			loose := term{name: step.Name}
			l.steps[term{step.Name, step.Slot}] = true
			if step.Slot != "" {
				loose = term{slot: step.Slot}
			}
			if i == len(h.Path)-1 {
				l.last[loose] = true
			} else if next := h.Path[i+1]; next.Slot == "" && next.Name != "" {
				l.after[loose] = append(l.after[loose], next.Name)
			}
		}
	}
}

// heedsWrap reports whether the name or the slot of a wrap matters to its operand.
func (l *lateness) heedsWrap(n *nesting, wrap child) bool {
	marked := func(name string) bool { return l.steps[term{name: name}] || l.defaultFor(name) != 0 }
	// Within one rule, the operand is already a node of the rule's name.
	return marked(wrap.rule) && n.mixed || marked(wrap.label) || l.leadsInto(term{name: wrap.rule}, n) ||
		l.steps[term{wrap.rule, wrap.Term.Slot}] || l.steps[term{wrap.label, wrap.Term.Slot}] || l.hasDefault(wrap)
}

func (l *lateness) hasDefault(c child) bool { return c.Term.Named && l.defaultFor(c.Term.Slot) != 0 }

// heedsCaller reports whether it matters to an operand that the caller's slot is not its own.
// That slot beats the name of its own node, but not that of a node further in.
func (l *lateness) heedsCaller(n *nesting) bool {
	selected, defaulted := false, false
	for name := range n.names {
		selected, defaulted = selected || l.last[term{name: name}], defaulted || l.defaultFor(name) != 0
	}
	return slices.ContainsFunc(n.callers, func(c child) bool {
		slot := term{slot: c.Term.Slot}
		return selected && l.last[slot] || defaulted && l.hasDefault(c) || l.leadsInto(slot, n)
	})
}

// leadsInto reports whether a selector goes on from a step to one of a machine's nodes, which must then lie inside it.
func (l *lateness) leadsInto(from term, n *nesting) bool {
	return slices.ContainsFunc(l.after[from], func(name string) bool { return n.names[name] })
}

// markPassages marks the machines through whose hidden nodes a step finds its slot.
// Whose child that is depends on what wraps them.
func (l *lateness) markPassages(step term) {
	for id := range l.within(l.byParent[step.name]) {
		n := l.nestings[id]
		if n == nil || n.rule == step.name && !n.mixed {
			continue
		}
		below := l.within(l.exposed[id])
		below[id] = true
		for m := range below {
			if slices.ContainsFunc(l.exposed[m], func(c child) bool { return c.Term.Slot == step.slot }) {
				l.out.Machines[id].Late = true
			}
		}
	}
}

// within returns the machines of some children, and of all that count as children beside them.
func (l *lateness) within(children []child) map[graph.MachineID]bool {
	found := map[graph.MachineID]bool{}
	for work := slices.Clone(children); len(work) > 0; work = work[1:] {
		if m, ok := work[0].inner(); ok && !found[m] {
			found[m] = true
			work = append(work, l.exposed[m]...)
		}
	}
	return found
}
