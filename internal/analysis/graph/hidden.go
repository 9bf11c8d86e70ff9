package graph

import (
	"fmt"
	"slices"

	"gzl/analysis/diag"
	"gzl/internal/analysis/grammar"
)

// Left recursion is hidden when terms that can match no token stand before the call, as
// in `e -> mark e "!"` where mark can be empty. A loop can only stand for a call that comes
// first, so such a rule gets a new shape with the same parses:
//
//   - Where mark matches some text, a variant of mark is called that cannot be empty.
//   - Where it does not, e comes first. A variant of mark that can only be empty is
//     called after it, and that variant's Before says that its node belongs in front.
//   - A predicate before the call cannot be moved behind it. The machine tests such guards as
//     it starts, and has a shape for each outcome, in which they are already decided (outcome.go).

// An extent says which of its rule's matches a variant keeps.
type extent uint8

const (
	anyText extent = iota
	someText
	noText
)

// A variant is a written rule with some of its matches.
type variant struct {
	rule   grammar.RuleID
	extent extent

	// These are only set for noText.
	outcome outcome // of the cycle that calls it
	depth   int     // how many more calls of its own cycle may nest, other than as first children
	before  bool    // it is called after a moved operand
}

// An unhider gives new shapes to the rules with hidden left recursion, and to their variants.
type unhider struct {
	*builder
	*recursion
	written  []*shape
	variants []variant // by rule
	ids      map[variant]grammar.RuleID
	remade   []grammar.RuleID
	depths   map[int32]int // by cycle: how many of its rules can be empty
	outcomes map[int32]int // by cycle: how many it has, if it has guards
	terms    int
}

// unhide removes hidden left recursion. The network then has its own copy of the grammar, with the variants as more rules.
func (b *builder) unhide(r *recursion) []diag.Diagnostic {
	g := *b.g
	g.Rules, g.Allows = slices.Clone(g.Rules), slices.Clone(g.Allows)
	b.g, b.net.Grammar, b.net.Hidden = &g, &g, r.first
	u := &unhider{builder: b, recursion: r, written: r.shapes, ids: map[variant]grammar.RuleID{}, depths: map[int32]int{}}
	u.outcomes = r.countOutcomes()
	for _, rule := range g.Rules {
		u.variants = append(u.variants, variant{rule: rule.ID})
		if _, hidden := r.hidden[r.cycle[rule.ID]]; hidden {
			u.remade = append(u.remade, rule.ID)
		}
		if r.nullable[rule.ID] {
			u.depths[r.cycle[rule.ID]]++
		}
	}
	for i := 0; i < len(u.remade); i++ {
		rule := u.remade[i]
		u.remake(rule)
		if u.terms > MaxStates {
			return tooLarge(g.Rules[rule], fmt.Sprintf("%d states", MaxStates))
		}
	}
	return u.trim()
}

// remake gives a rule its new shapes.
func (u *unhider) remake(rule grammar.RuleID) {
	v := u.variants[rule]
	outcomes := []outcome{v.outcome}
	if v.extent != noText {
		cycle := u.recursion.cycle[v.rule]
		u.guards[rule] = u.hidden[cycle]
		u.net.Guarded = u.net.Guarded || len(u.hidden[cycle]) > 0
		outcomes = nil
		for holds := range max(u.outcomes[cycle], 1) {
			outcomes = append(outcomes, outcome{cycle, holds})
		}
	}
	var shapes []*shape
	for _, o := range outcomes {
		shapes = append(shapes, u.reshape(v, o))
	}
	u.builder.shapes[rule] = shapes
}

// variant returns the rule that stands for v. Its nodes have the written rule's name and trivia.
func (u *unhider) variant(v variant) grammar.RuleID {
	if id, known := u.ids[v]; known {
		return id
	}
	rule := *u.g.Rules[v.rule]
	rule.ID = grammar.RuleID(len(u.g.Rules))
	rule.Variant, rule.Before = true, v.before
	u.ids[v] = rule.ID
	u.g.Rules = append(u.g.Rules, &rule)
	u.variants = append(u.variants, v)
	u.remade = append(u.remade, rule.ID)
	u.builder.shapes = append(u.builder.shapes, nil)
	u.net.entries = append(u.net.entries, u.net.entries[v.rule])
	for i := range u.g.Allows {
		for _, list := range []*[]grammar.RuleID{&u.g.Allows[i].In, &u.g.Allows[i].Stop} {
			if slices.Contains(*list, v.rule) {
				*list = append(slices.Clip(*list), rule.ID)
			}
		}
	}
	return rule.ID
}

// trim drops what can never match from the new shapes, such as the variant of `mark -> ();` that has text.
func (u *unhider) trim() []diag.Diagnostic {
	finishes := map[grammar.RuleID][]bool{} // by outcome
	for _, rule := range u.remade {
		finishes[rule] = make([]bool, len(u.builder.shapes[rule]))
	}
	trimmed := func(rule grammar.RuleID, holds int) *shape {
		usable := func(term *grammar.Expr) bool {
			return term.Op != grammar.RuleRef || finishes[term.Rule] == nil || slices.Contains(finishes[term.Rule], true)
		}
		// The guards of a cycle have the same outcome at the start of a node and of its first child.
		usableFirst := func(term *grammar.Expr) bool {
			return term.Op != grammar.RuleRef || !u.sharesGuards(rule, term.Rule) || finishes[term.Rule][holds]
		}
		return u.builder.shapes[rule][holds].trim(usable, usableFirst)
	}
	for changed := true; changed; {
		changed = false
		for _, rule := range slices.Backward(u.remade) {
			for holds, done := range finishes[rule] {
				if !done && len(trimmed(rule, holds).first.targets) > 0 {
					finishes[rule][holds], changed = true, true
				}
			}
		}
	}
	for _, rule := range u.remade {
		for holds := range finishes[rule] {
			u.builder.shapes[rule][holds] = trimmed(rule, holds)
		}
		possible := finishes[rule][:bothWays(u.guards[rule])]
		if r := u.g.Rules[rule]; u.variants[rule].extent == anyText && !slices.Contains(possible, true) {
			message := r.Display + " can never finish: every way through it needs two predicates that cannot both hold"
			return []diag.Diagnostic{{Code: diag.Unproductive, Span: r.Span, Message: message}}
		}
	}
	return nil
}

func (u *unhider) sharesGuards(a, b grammar.RuleID) bool {
	cycles := u.recursion.cycle
	return len(u.guards[a]) > 0 && len(u.guards[b]) > 0 && cycles[u.variants[a].rule] == cycles[u.variants[b].rule]
}
