package reference

import (
	"cmp"
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
)

var namingFeatures = []Feature{
	"@scope", "@declare", "@use", "names of guests", "names by text", "names by the next token", "@editor",
	"@scope none", "@scope as", "@scope closed", "@scope joins", "@scope optional", "@scope outside", "@scope fixed", "@scope dynamic",
	"@declare hoisted", "@declare after", "@declare outer", "@declare inner", "@declare in", "@declare assigns", "@declare implicit",
	"@declare shadows", "@declare unique", "@declare as", "@declare exported", "@declare nearby", "@declare member", "@declare fixed", "@declare optional",
	"@use none", "@use as", "@use in", "@use optional", "@use rebinds", "@use fixed", "@use unsure",
	"@names ignore_case", "@names normalize", "@names report_undefined", "@names report_duplicate", "@names report_unused",
}

// A namer draws the directives for the names of a grammar that is otherwise complete.
type namer struct {
	drawer
	nodes   []string            // the steps of selectors that match a rule's node
	slotsOf map[string][]string // and those that match a token
	classes []string
}

// AddNaming gives half of all grammars directives for names. It has a random stream of its own, so they do not change the rest.
func AddNaming(drawn Drawn, seed uint64, features []Feature) Drawn {
	rng := rand.New(rand.NewPCG(seed, 2))
	if rng.IntN(2) == 0 {
		return drawn
	}
	allowed, used := map[Feature]bool{}, map[Feature]bool{}
	for _, f := range namingFeatures {
		allowed[f] = slices.Contains(features, f) && (rng.IntN(5) < 2 || slices.Contains(namingFeatures[:3], f))
	}
	host := Must(drawn.Source)
	added := map[*file]string{}
	for _, root := range host.project.files {
		d := &namer{drawer: drawer{Rand: rng, allowed: allowed, used: used}, classes: []string{"file"}, slotsOf: map[string][]string{}}
		g := host.project.grammars[root]
		if g == nil || g != host && !d.uses("names of guests", 1) {
			continue
		}
		d.findSteps(g)
		d.drawNaming()
		for _, text := range d.directives {
			added[g.files[d.IntN(len(g.files))]] += text + "\n"
		}
	}
	var source strings.Builder
	for _, f := range host.project.files {
		source.WriteString(drawn.Source[f.start:f.end] + added[f])
	}
	return Drawn{source.String(), append(drawn.Uses, slices.Sorted(maps.Keys(used))...)}
}

// DrawNaming writes pairs of a directive and its selectors, with a few options that it uses often. "after" names a rule called d.
// It may add a directive that selects w or d.n by its text.
func DrawNaming(seed uint64, directives [][2]string) string {
	rng := rand.New(rand.NewPCG(seed, 2))
	d := &namer{drawer: drawer{Rand: rng, allowed: map[Feature]bool{}, used: map[Feature]bool{}, rules: []string{"d"}}, classes: []string{"file"}}
	for _, f := range namingFeatures {
		d.allowed[f] = d.oneIn(3) || slices.Contains(namingFeatures[:3], f)
	}
	for _, directive := range directives {
		d.direct(directive[0], directive[1])
	}
	if d.allowed["names by text"] {
		d.direct(d.pick("@scope", "@use", "@declare type"), d.pick("w", "d.n")+d.pick(`("a")`, `("A"i)`, `("ª")`, `(/[^a]+/)`))
	}
	d.drawSettings()
	return strings.Join(d.directives, "\n") + "\n"
}

// findSteps lists the ways to select each child of the rules.
func (d *namer) findSteps(g *Grammar) {
	for _, r := range g.rules {
		for _, p := range r.points[1:] {
			if r.name != "" && (p.term.op == opToken || p.term.op == opRule) {
				d.addSteps(r, p)
			}
		}
		if r.name != "" {
			d.rules, d.nodes = append(d.rules, r.name), append(d.nodes, r.name)
		}
	}
}

func (d *namer) addSteps(r *rule, p *point) {
	owners := []string{r.name, d.pick(append(d.rules, r.name)...)}
	if label := p.alternative.label; label != "" {
		owners, d.rules, d.nodes = append(owners, label), append(d.rules, label), append(d.nodes, label)
	}
	slots := func(name string) []string {
		slot := cmp.Or(p.term.slot, name)
		return []string{r.name + "." + slot, d.pick(owners...) + "." + slot}
	}
	if t := p.term.token; t == nil {
		d.nodes = append(d.nodes, slots(p.term.rule.name)...)
	} else if name := t.slot(); name != "" && name[0] != '$' {
		d.tokens, d.slotsOf[name] = append(d.tokens, name), append(d.slotsOf[name], slots(name)...)
	}
}

// drawNaming makes names of all the tokens, or of the one that the rules have most often.
func (d *namer) drawNaming() {
	if d.tokens == nil {
		return
	}
	names := slices.Sorted(maps.Keys(d.slotsOf))
	if !d.oneIn(3) {
		names = []string{slices.MaxFunc(names, func(a, b string) int { return len(d.slotsOf[a]) - len(d.slotsOf[b]) })}
	}
	for range 1 + d.IntN(4) {
		d.direct("@scope", d.selector(d.rules))
	}
	d.state("@use %s", strings.Join(names, ", "))
	for range 2 + d.IntN(3) {
		kind := d.pick("variable", "variable.readonly", "parameter", "type", "function", "none")
		d.direct("@declare "+kind, d.selector(d.slotsOf[d.pick(names...)]))
		if d.oneIn(3) {
			d.direct("@use", d.selector(d.slotsOf[d.pick(names...)]))
		}
	}
	d.drawSettings()
	if d.uses("@editor", 2) {
		d.state("@editor %s", d.pick(`comment "+"`, `comment "ab" "aa"`, `brackets "(" ")" "a" "b"`, `quotes "+"`, `indent "a"`, `outdent "b"`, "brackets"))
	}
}

func (d *namer) drawSettings() {
	if settings := d.options("@names", 1); settings != "" {
		d.state("@names %s", settings)
	}
}

// direct writes a directive, which may have a kind, with some options.
func (d *namer) direct(head, selectors string) {
	directive := strings.Fields(head)[0]
	if !d.uses(Feature(directive), 1) {
		return
	}
	options := d.options(directive, 3)
	if options != "" {
		options = " (" + options + ")"
	}
	d.state("%s%s %s", head, options, selectors)
}

// options draws each option of a directive one time in n, and those that make little of a name more rarely.
func (d *namer) options(directive string, n int) string {
	var all []string
	for _, f := range namingFeatures {
		option, ok := strings.CutPrefix(string(f), directive+" ")
		isRare := slices.Contains([]string{"none", "member", "unsure", "dynamic", "outside"}, option)
		if !ok || option == "after" && slices.Contains(all, "hoisted") || !d.uses(f, n+n*flag(isRare)) {
			continue
		}
		switch {
		case f == "@scope as":
			d.classes = append(d.classes, d.pick("c", "d"))
			option += " " + d.classes[len(d.classes)-1]
		case option == "as":
			option += " " + d.pick("m", "m", "n")
		case option == "in":
			option += " " + d.pick(d.classes...)
		case option == "after":
			option += " " + d.pick(d.rules...)
		}
		all = append(all, option)
	}
	return strings.Join(all, ", ")
}

func (d *namer) selector(likely []string) string {
	selector := d.pick(d.pick(likely...), d.pick(likely...), d.pick(d.pick(d.nodes...), d.pick(d.nodes...), d.token()))
	for d.oneIn(5) {
		selector = d.pick(d.nodes...) + " " + selector
	}
	if d.uses("names by text", 4) {
		selector += d.pick(`("a")`, `("b"i, "+")`, `(/[ab1]*/)`, fmt.Sprintf("(/[^%s]+/)", d.pick("a", "+")))
	}
	if d.uses("names by the next token", 4) {
		selector += " &" + d.token()
	}
	return selector
}
