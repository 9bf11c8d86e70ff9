package importer

import (
	"cmp"
	"maps"
	"slices"
	"strconv"
	"strings"
)

// rankOperators gives levels to the left-recursive rules, as ANTLR rewrites them (Parr, Harwell and Fisher 2014):
// an earlier alternative binds tighter, and any other use of the rule reads as far as it can.
func (t *antlrTranslator) rankOperators() {
	for _, r := range slices.Clone(t.rules) {
		left := func(e *expr) bool { return len(e.kids) > 1 && e.kids[0].form == atom && e.kids[0].text == r.name }
		right := func(e *expr) bool {
			return len(e.kids) > 1 && e.kids[len(e.kids)-1].form == atom && e.kids[len(e.kids)-1].text == r.name
		}
		if !slices.ContainsFunc(r.body.kids, left) {
			continue
		}
		var order []*level
		loosest := &level{name: t.fresh(r.name + "_whole")}
		for _, e := range r.body.kids {
			if !left(e) && !right(e) {
				continue
			}
			e.level = &level{name: t.fresh(cmp.Or(strings.ToLower(e.label), r.name+strconv.Itoa(len(order)+1)))}
			order = append(order, e.level)
			switch {
			case !right(e):
				t.shieldLast(sequenceOf(e.kids[1:]...), r, loosest)
			case left(e) && t.rightAssoc[e]:
				e.level.assoc = "right"
			case left(e):
				e.level.assoc = "left"
			}
		}
		t.levels = append(t.levels, append(order, loosest, &level{name: rest}))
		t.putBinaryFirst(r, left, right)
	}
}

// shieldLast keeps the level of a suffix operator from a use of r at its end, as in `e "=" e ";"?`, which is no operand to ANTLR.
func (t *antlrTranslator) shieldLast(e *expr, r *rule, loosest *level) {
	e.visitLast(func(last *expr) {
		if !t.canBeJust(t.ruleNamed[last.text], r, map[*rule]bool{}) {
			return
		}
		key := "_" + r.name + " " + last.text
		if t.names[key] == "" {
			whole := sequenceOf(atomOf(last.text))
			whole.level, t.names[key] = loosest, t.hiddenName("whole_"+last.text)
			t.addRule(&rule{name: t.names[key], origin: r.origin, body: choiceOf(whole)})
		}
		last.slot, last.text = cmp.Or(last.slot, last.text), t.names[key]
	})
}

// canBeJust reports whether a node of r can be goal, or have goal as its only child at some depth.
func (t *antlrTranslator) canBeJust(r, goal *rule, seen map[*rule]bool) (found bool) {
	if r == nil || r == goal || seen[r] {
		return r == goal
	}
	seen[r] = true
	first := map[*expr]bool{}
	r.body.visitFirst(func(e *expr) bool {
		first[e] = true
		return false
	})
	r.body.visitLast(func(e *expr) { found = found || first[e] && t.canBeJust(t.ruleNamed[e.text], goal, seen) })
	return found
}

// putBinaryFirst moves a suffix operator behind the binary ones that can begin alike, since ANTLR tries those first.
func (t *antlrTranslator) putBinaryFirst(r *rule, left, right func(*expr) bool) {
	starts := map[*expr]map[*lexeme]bool{}
	for _, e := range r.body.kids {
		if left(e) {
			starts[e] = map[*lexeme]bool{}
			t.addStarts(sequenceOf(e.kids[1:]...), starts[e], map[*rule]bool{})
		}
	}
	var kids, waiting []*expr
	for i, e := range r.body.kids {
		alike := func(other *expr) bool {
			return slices.ContainsFunc(slices.Collect(maps.Keys(starts[e])), func(x *lexeme) bool { return starts[other][x] })
		}
		binaryAlike := func(other *expr) bool { return right(other) && alike(other) }
		if left(e) && !right(e) && (slices.ContainsFunc(r.body.kids[i:], binaryAlike) || slices.ContainsFunc(waiting, alike)) {
			waiting = append(waiting, e)
		} else {
			kids = append(kids, e)
		}
	}
	r.body.kids = append(kids, waiting...)
}

// addStarts adds the lexemes that e can begin with, and reports whether it can be empty. For each rule that it has met, empty says the same.
func (t *antlrTranslator) addStarts(e *expr, starts map[*lexeme]bool, empty map[*rule]bool) bool {
	return e.visitFirst(func(e *expr) bool {
		if u := t.terminals[e]; u != nil {
			for _, x := range u.lexemes {
				starts[x] = true
			}
			return false
		}
		r := t.ruleNamed[e.text]
		if _, met := empty[r]; !met && r != nil {
			empty[r] = false
			empty[r] = t.addStarts(r.body, starts, empty)
		}
		return empty[r]
	})
}
