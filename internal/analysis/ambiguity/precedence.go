package ambiguity

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"gzl/analysis/diag"
	"gzl/internal/analysis/grammar"
	"gzl/internal/analysis/graph"
)

// A rung is some operations that a fix puts on one level.
type rung struct {
	operations []*operation
	side       string // of a new level
}

// level returns the level that one of the operations has already, or NoLevel.
func (r rung) level() grammar.LevelID {
	for _, o := range r.operations {
		if o.alt.Level != grammar.NoLevel {
			return o.alt.Level
		}
	}
	return grammar.NoLevel
}

// A ladder is an order of levels, tightest first.
type ladder []rung

func (l ladder) String() string {
	var levels []string
	for _, r := range l {
		var names []string
		for _, o := range r.operations {
			names = append(names, o.String())
		}
		levels = append(levels, strings.Join(names, " "))
	}
	return strings.Join(levels, " > ")
}

func (l ladder) index(o *operation) int {
	return slices.IndexFunc(l, func(r rung) bool { return slices.Contains(r.operations, o) })
}

// oneEach gives each operation a level of its own.
func oneEach(operations ...*operation) (l ladder) {
	for _, o := range operations {
		l = append(l, rung{[]*operation{o}, "left"})
	}
	return l
}

// A leveller writes the fixes for two operators that nothing ranks. In the first
// parse of their example inner binds tighter, and in the second outer does.
type leveller struct {
	g            *grammar.Grammar
	rule         *grammar.Rule
	all          []*operation // of the rule, as written
	inner, outer *operation
	rankings     []ranking
}

// rankOperators offers the usual order of a rule's operators, and then other ways to rank the two.
func rankOperators(net *graph.Network, corner graph.StateID, inner, outer *grammar.Expr) []ranking {
	operand := net.States[corner].Rule
	l := &leveller{g: net.Grammar, rule: net.Grammar.Rules[operand]}
	l.all = describeOperations(l.g, operand, operatorAlternatives(net, corner, inner, outer))
	l.inner, l.outer = l.operation(inner), l.operation(outer)

	l.offerUsual()
	if len(l.all) > 1 && !slices.ContainsFunc(l.all, func(o *operation) bool { return o.alt.Level != grammar.NoLevel }) {
		written, level := oneEach(l.all...), ladder{{l.all, "left"}}
		l.offer("Use the written order: "+written.String(), written)
		l.offer(fmt.Sprintf("Put %s on one level, grouping to the left", level), level)
		if l.chooses(0) && l.chooses(1) {
			return l.rankings
		}
	}
	if l.inner == l.outer || inner.Level != grammar.NoLevel && inner.Level == outer.Level {
		l.offerSides()
	} else {
		l.offerOrders()
	}
	return l.rankings
}

func (l *leveller) operation(alt *grammar.Expr) *operation {
	return l.all[slices.IndexFunc(l.all, func(o *operation) bool { return o.alt.Span == alt.Span })]
}

func (l *leveller) chooses(side int) bool {
	return slices.ContainsFunc(l.rankings, func(r ranking) bool { return r.winner == side })
}

// operatorAlternatives returns some alternatives, and those that start or end with the operand at a corner, as written.
func operatorAlternatives(net *graph.Network, corner graph.StateID, alts ...*grammar.Expr) []*grammar.Expr {
	machine, operand := net.States[corner].Machine, net.States[corner].Rule
	closes := func(o graph.Option) bool { return o.Kind == graph.Close }
	for s := int(net.Machines[machine].Start); s < len(net.States) && net.States[s].Machine == machine; s++ {
		for _, o := range net.States[s].Options {
			if o.Kind != graph.Wrap && o.Kind != graph.Call || o.Term.Rule != operand {
				continue
			}
			after := net.States[o.To]
			if after.Alt.Kids[0] != o.Term && (o.Kind == graph.Wrap || slices.ContainsFunc(after.Options, closes)) {
				alts = append(alts, after.Alt)
			}
		}
	}
	slices.SortStableFunc(alts, func(a, b *grammar.Expr) int {
		return cmp.Or(cmp.Compare(a.Span.Path(), b.Span.Path()), cmp.Compare(a.Span.Start, b.Span.Start))
	})
	return slices.CompactFunc(alts, func(a, b *grammar.Expr) bool { return a.Span == b.Span })
}

// offerUsual gives each operator that has no level its usual one. Operators that
// no convention covers bind loosest, unless the author has begun to order them.
func (l *leveller) offerUsual() {
	sorted := slices.SortedStableFunc(slices.Values(l.all), func(a, b *operation) int { return a.usual - b.usual })
	begun := rung{operations: l.all}.level() != grammar.NoLevel
	if len(sorted) < 2 || !sorted[0].conventional() || l.inner.alt.Level != grammar.NoLevel && l.outer.alt.Level != grammar.NoLevel {
		return
	}
	var usual ladder
	for i, o := range sorted {
		switch {
		case !o.conventional() && begun:
		case !o.conventional():
			usual = append(usual, oneEach(o)...)
		case i > 0 && sorted[i-1].usual == o.usual:
			last := &usual[len(usual)-1]
			last.operations = append(last.operations, o)
		default:
			usual = append(usual, rung{[]*operation{o}, conventions[o.usual].side})
		}
	}
	if usual.index(l.inner) < 0 || usual.index(l.outer) < 0 {
		return
	}
	if begun {
		usual = aroundNewcomers(usual)
	}
	if len(usual) == 1 {
		l.offer(fmt.Sprintf("Put %s on one level, as is usual", usual), usual)
	} else {
		l.offer("Use the usual order: "+usual.String(), usual)
	}
}

// aroundNewcomers cuts a ladder down to the operations with no level, and the neighbours that a new level needs.
func aroundNewcomers(all ladder) ladder {
	first, last := len(all), 0
	for i, r := range all {
		if r.level() == grammar.NoLevel {
			first, last = min(first, i-1), i+1
		} else if slices.ContainsFunc(r.operations, func(o *operation) bool { return o.alt.Level == grammar.NoLevel }) {
			first, last = min(first, i), max(last, i)
		}
	}
	return all[max(first, 0):min(last+1, len(all))]
}

// offerSides groups one level to the left, or to the right.
func (l *leveller) offerSides() {
	for i, side := range []string{"left", "right"} {
		own := ladder{{slices.Compact([]*operation{l.outer, l.inner}), side}}
		title := fmt.Sprintf("Group %s to the %s", own, side)
		if level := l.inner.alt.Level; level != grammar.NoLevel {
			edit := insertAfter(l.g.Levels[level].Span, " "+side)
			l.rankings = append(l.rankings, ranking{diag.Fix{Title: title, Edits: []diag.Edit{edit}, Sure: true}, 1 - i})
		} else if !l.chooses(1 - i) {
			l.offer(title, own)
		}
	}
}

// offerOrders binds either operator tighter, the usual way first, or puts both on one level.
func (l *leveller) offerOrders() {
	a, b := l.inner, l.outer
	if b.usual < a.usual {
		a, b = b, a
	}
	l.offer(fmt.Sprintf("Bind %s tighter than %s", a, b), oneEach(a, b))
	l.offer(fmt.Sprintf("Bind %s tighter than %s", b, a), oneEach(b, a))
	if a.alt.Level == grammar.NoLevel || b.alt.Level == grammar.NoLevel {
		level := ladder{{[]*operation{a, b}, "left"}}
		l.offer(fmt.Sprintf("Put %s on one level", level), level)
	}
}

// offer adds the fix that builds a ladder, unless the levels that exist contradict it or an earlier fix does the same.
func (l *leveller) offer(title string, rungs ladder) {
	var edits []diag.Edit
	var names, declared []string
	for i, r := range rungs {
		name := l.levelName(r, names)
		names, declared = append(names, name), append(declared, name)
		level := r.level()
		if level == grammar.NoLevel {
			declared[i] += " " + r.side
		} else if slices.ContainsFunc(rungs[:i], func(above rung) bool { return above.level() == level || l.tighter(level, above.level()) }) {
			return
		}
		for _, o := range r.operations {
			if o.alt.Level == grammar.NoLevel {
				edits = append(edits, insertAfter(o.alt.Span, " %"+name))
			}
		}
	}
	sure := len(edits) == 0 // a new %level may rank nothing
	if len(rungs) > 1 || rungs[0].level() == grammar.NoLevel {
		edits = append(edits, addStatement(l.g, l.rule, "@precedence "+strings.Join(declared, " > ")+";"))
	}
	if !slices.ContainsFunc(l.rankings, func(r ranking) bool { return slices.Equal(r.Edits, edits) }) {
		l.rankings = append(l.rankings, ranking{diag.Fix{Title: title, Edits: edits, Sure: sure}, l.winner(rungs)})
	}
}

func (l *leveller) tighter(a, b grammar.LevelID) bool {
	return a != grammar.NoLevel && slices.Contains(l.g.Levels[a].Tighter, b)
}

// winner returns the parse that a ladder chooses.
func (l *leveller) winner(rungs ladder) int {
	inner, outer := rungs.index(l.inner), rungs.index(l.outer)
	switch {
	case inner < 0 || outer < 0:
		return noWinner
	case inner < outer:
		return 0
	case inner > outer:
		return 1
	}
	if level := rungs[inner].level(); level != grammar.NoLevel {
		return slices.Index([]grammar.Associativity{grammar.Right, grammar.Left}, l.g.Levels[level].Assoc)
	}
	return slices.Index([]string{"right", "left"}, rungs[inner].side)
}

// levelName returns a rung's level, or a name for a new one that is neither declared nor taken.
func (l *leveller) levelName(r rung, taken []string) string {
	if level := r.level(); level != grammar.NoLevel {
		return l.g.Levels[level].Name
	}
	first := r.operations[0]
	base := strings.TrimLeft(l.rule.Name, "_") + "_level"
	if first.conventional() && !slices.ContainsFunc(r.operations, func(o *operation) bool { return o.usual != first.usual }) {
		base = conventions[first.usual].name
	}
	return l.unusedName(base, taken)
}

func (l *leveller) unusedName(base string, taken []string) string {
	name := base
	declared := func(level *grammar.Level) bool { return level.Name == name }
	for n := 2; slices.Contains(taken, name) || slices.ContainsFunc(l.g.Levels, declared); n++ {
		name = fmt.Sprint(base, n)
	}
	return name
}
