package reference

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
)

// A Feature is a part of the notation that a drawn grammar may use.
type Feature string

// Features lists them all.
var Features = slices.Concat(syntaxFeatures, namingFeatures)

var syntaxFeatures = []Feature{
	"repetitions", "ranks", "levels", "levels across rules", "hidden left recursion",
	"slots", "labels", "hidden rules", "parameters", "$never",
	"overlapping tokens", "lazy tokens", "!follow", "ignoring case", "empty tokens", "delimited tokens",
	"@prefer", "@reserve", "@word",
	"trivia", "scopes", "token as trivia", "trivia rules", "token starts a trivia rule",
	"predicates", "$break", "$eof", "$eol", "$indent", "@insert after", "@insert before",
	"selectors", "default colours",
	"not after", "captures", "@insert for", "@tie", "@compete", "$adjacent", "$any", "selectors by text", "$rest", "$align", "@prefix",
	"${name}", "inline regexes", "bare separators", "$any but a rule",
	"@import", "dialects", "@embed", "guests by name", "private guests", "nested guests", "@branches",
}

// A Drawn grammar is likely to compile. It may be ambiguous, or have any other fault that a check finds.
type Drawn struct {
	Source string
	Uses   []Feature
}

// Draw returns the grammar of a seed, with a random mixture of some features.
// It keeps few of those that have a cycle, since most of their texts have endless parses.
func Draw(seed uint64, features []Feature) Drawn {
	rng := rand.New(rand.NewPCG(seed, 1))
	share := []float64{0.08, 0.12, 0.2, 0.3}[rng.IntN(4)]
	allowed := map[Feature]bool{}
	for _, f := range features {
		allowed[f] = slices.Contains(syntaxFeatures, f) && rng.Float64() < share
	}
	allowed["repetitions"] = rng.IntN(3) > 0 && slices.Contains(features, "repetitions")
	for _, f := range []Feature{"@embed", "guests by name", "private guests", "nested guests"} {
		allowed[f] = allowed[f] && rng.IntN(2) == 0 // each of them brings in guests
	}
	drawn := draw(rng, allowed, 0, func(g *Grammar) bool { return !g.Cyclic() || rng.IntN(8) == 0 })
	return AddNaming(drawn, seed, features)
}

func draw(rng *rand.Rand, allowed map[Feature]bool, depth int, suits func(*Grammar) bool) Drawn {
	for {
		drawn := (&drawer{Rand: rng, allowed: allowed, used: map[Feature]bool{}, depth: depth}).grammar()
		g, err := New(drawn.Source)
		if err == nil && g.Productive() && suits(g) {
			return drawn
		}
	}
}

func (d *drawer) grammar() Drawn {
	d.rankAll = d.allowed["ranks"] && d.oneIn(2)
	d.nameRules()
	d.drawTokens()
	d.drawTrivia()
	d.drawBranches()
	d.drawFence()
	d.drawRules()
	d.drawSelectors()
	d.drawEmbeds()
	source := d.spread(slices.Concat(d.bodies, d.directives))
	return Drawn{source + d.guests, slices.Sorted(maps.Keys(d.used))}
}

type drawer struct {
	*rand.Rand
	allowed, used map[Feature]bool
	rankAll       bool

	rules      []string // the first is the start
	tokens     []string // as rules write them
	extras     []string // trivia, which selectors may name too
	labels     []string
	slots      []string // as selectors write them
	enders     []string // the tokens without text that end a statement
	brackets   []string // formats that put tokens with effects around a sequence
	bodies     []string
	directives []string

	depth   int      // how many hosts the grammar is a guest of
	regions []string // as @embed writes them
	guests  string   // their files
	fenced  bool     // there is a rule called fence

	current  int  // the rule being drawn
	grounded bool // the alternative being drawn must not need this rule or an earlier one
}

func (d *drawer) oneIn(n int) bool { return d.IntN(n) == 0 }

func (d *drawer) pick(texts ...string) string { return texts[d.IntN(len(texts))] }

// uses decides whether to write a feature here: if the grammar may have it, then one time in n.
func (d *drawer) uses(f Feature, n int) bool {
	use := d.allowed[f] && d.oneIn(n)
	if use {
		d.used[f] = true
	}
	return use
}

func (d *drawer) state(format string, args ...any) {
	d.directives = append(d.directives, fmt.Sprintf(format, args...)+";")
}

func (d *drawer) nameRules() {
	for i := range 1 + d.IntN(4) {
		name := fmt.Sprint("r", i)
		switch {
		case i > 0 && d.uses("hidden rules", 2):
			name = "_" + name
		case !slices.Contains(d.rules, "string") && d.uses("default colours", 3):
			name = d.pick("string", fmt.Sprint("r", i, "_string"))
		}
		d.rules = append(d.rules, name)
	}
}

func (d *drawer) drawRules() {
	home, helpers := d.IntN(len(d.rules)), len(d.directives)
	for i, name := range d.rules {
		d.current = i
		var alternatives []string
		for k := range 1 + d.IntN(3) {
			d.grounded = k == 0
			alternatives = append(alternatives, d.sequence(2))
		}
		if i+1 < len(d.rules) {
			k := d.IntN(len(alternatives))
			alternatives[k] = d.pick(alternatives[k]+" "+d.rules[i+1], d.token()+" "+d.rules[i+1], d.rules[i+1]+" "+alternatives[k])
		}
		if i == home {
			alternatives = d.addRecursion(alternatives)
		}
		if i == 0 && d.fenced {
			alternatives = append(alternatives, d.pick("fence", "fence "+d.token(), "fence fence"))
		}
		d.bodies = append(d.bodies, name+" -> "+d.alternatives(alternatives)+";")
	}
	d.drawTop()
	d.directives = append(d.directives[helpers:len(d.directives):len(d.directives)], d.directives[:helpers]...)
}

// alternatives shuffles and labels a rule's own alternatives.
func (d *drawer) alternatives(all []string) string {
	d.Shuffle(len(all), func(i, j int) { all[i], all[j] = all[j], all[i] })
	for i := range all {
		if d.uses("labels", 2) {
			label := d.pick("x", "y", "z")
			if d.uses("default colours", 4) {
				label = "escape"
			}
			all[i] += " #" + label
			d.labels = append(d.labels, label)
		}
	}
	return d.choice(all...)
}

func (d *drawer) choice(options ...string) string {
	text := options[0]
	for _, option := range options[1:] {
		if d.rankAll && d.uses("ranks", 1) || d.uses("ranks", 3) {
			text += " / " + option
		} else {
			text += " | " + option
		}
	}
	return text
}

// drawTop may put a rule of statements above the others, which gives layout and inserted tokens their usual work.
func (d *drawer) drawTop() {
	first := d.rules[0]
	switch {
	case d.allowed["$align"] || d.allowed["@prefix"]:
		d.drawBlocks(first)
	case d.uses("$indent", 1):
		d.state("top -> line%s", d.pick("*", "+"))
		d.state(`line -> %s $eol | %s $eol $indent line+ $dedent`, first, d.pick(`":"`, first+` ":"`, first))
	case len(d.enders) > 0 && !d.oneIn(4):
		ender := d.pick(d.enders...)
		d.state("top -> %s", d.pick("("+first+" "+ender+")*", "("+first+" ("+ender+` | ";"))+`, first+" +("+ender+")", "("+first+" "+ender+` | "(" top ")")*`))
	case d.uses("$eof", 3):
		d.state(`gap: /[ ]* ;/`)
		d.state(`ender: /[;,]/`)
		d.state("top -> (gap | %s (ender | $eof))*", first)
	case d.uses("repetitions", 6):
		d.state(`top -> (%s ";")*`, first)
	default:
		d.state("@start %s", first)
		d.replaceTop(first)
		return
	}
	d.state("@start top")
}

func (d *drawer) drawBlocks(first string) {
	if d.uses("@prefix", 1) {
		d.state("mark: %s", d.pick(`/> [ ]?/`, `">"`, `/[ ]? >/`))
		d.state("@prefix mark")
		d.state("top -> line*")
		line := first + ` "\n" | mark line* $dedent`
		if d.uses("$align", 1) {
			line += ` | ":" $align line* $dedent`
		}
		d.state("line -> %s", line+d.pick("", ` | "\n"`, ` | "[" ("\n" !"]" "[")* "\n" &"]" "]"`))
		return
	}
	d.uses("$align", 1)
	d.state("top -> $align line ($margin line)* $dedent")
	d.state(`line -> %s | ":" %s$align line ($margin line)* $dedent %s`, first, d.pick("", "", "&"+d.token()+" "), d.pick("", "", `";"`))
}

// replaceTop makes the directives that were drawn for the rule of statements speak of another.
func (d *drawer) replaceTop(name string) {
	d.directives = d.directives[:len(d.directives)-1]
	for i, text := range d.directives {
		d.directives[i] = strings.Replace(text, " in top", " in "+name, 1)
	}
}

func (d *drawer) sequence(depth int) string {
	lengths := []int{0, 1, 1, 1, 1, 2, 2, 2, 2, 3, 3, 3, 4}
	var terms []string
	for range lengths[d.IntN(len(lengths)-4*(2-depth))] {
		terms = append(terms, d.guarded(d.term(depth)))
	}
	if terms == nil {
		return "()"
	}
	return strings.Join(terms, " ")
}

// guarded may put a predicate on either side of a term.
func (d *drawer) guarded(term string) string {
	var predicate string
	switch {
	case d.uses("predicates", 5):
		predicate = d.pick("&", "!", "!") + d.lookahead()
	case d.uses("$break", 5):
		predicate = d.pick("$break", "!$break", "&$break", "!$break")
	case d.uses("$adjacent", 5):
		predicate = d.pick("$adjacent", "!$adjacent")
	case d.uses("$eof", 8):
		return d.pick(term+" !$eof", "("+term+" | $eof)", term+" $eof", "!$eof "+term)
	default:
		return term
	}
	return d.pick(predicate+" "+term, predicate+" "+term, term+" "+predicate)
}

// lookahead draws the term of a predicate. It reads a token before any rule, so it cannot depend on itself.
func (d *drawer) lookahead() string {
	switch d.IntN(8) {
	case 0:
		return "(" + d.token() + " " + d.guarded(d.token()) + ")"
	case 1:
		return "(" + d.token() + " " + d.reference() + ")"
	case 2:
		return "(" + d.token() + d.pick("* ", " | ", "? ", " ") + d.token() + ")"
	default:
		return d.token()
	}
}

func (d *drawer) token() string { return d.pick(d.tokens...) }

// reference returns a rule that the current alternative may use, or a token if there is none.
func (d *drawer) reference() string {
	rules := d.rules
	if d.grounded {
		rules = rules[d.current+1:]
	}
	if len(rules) == 0 {
		return d.token()
	}
	return d.pick(rules...)
}

func (d *drawer) term(depth int) string {
	switch {
	case depth > 0 && d.uses("repetitions", 5):
		return d.repetition(depth)
	case depth > 0 && d.uses("repetitions", 12):
		return d.slotted("(" + d.choice(d.sequence(depth-1), d.sequence(depth-1)) + ")")
	case depth > 0 && d.uses("parameters", 5):
		return d.slotted(d.expansion())
	case depth > 0 && d.uses("$never", 10):
		return d.pick("("+d.token()+" $never)?", "("+d.token()+" | $never "+d.token()+")", "!$never "+d.token(), "&() "+d.token())
	case d.uses("inline regexes", 6):
		return d.slotted(d.pick(`(/[ab]+/)`, `(/1+/)`, `(/b a?/i)`, `(/< .*? >/)`))
	case d.uses("$any but a rule", 8):
		name := fmt.Sprint("but", len(d.directives))
		d.state("%s -> %s | %s", name, d.token(), d.token())
		return d.pick("$any<"+name+">", "$any<"+d.token()+" | "+name+">")
	case d.uses("$any", 6):
		return d.slotted(d.pick("$any", "$any<"+d.token()+">", "$any<"+d.token()+", "+d.token()+">"))
	case depth > 0 && len(d.brackets) > 0 && d.oneIn(4):
		return fmt.Sprintf(d.pick(d.brackets...), d.sequence(depth-1))
	case len(d.enders) > 0 && d.oneIn(12):
		return d.pick(d.enders...)
	case d.oneIn(4):
		return d.slotted(d.reference())
	default:
		return d.slotted(d.token())
	}
}

func (d *drawer) slotted(term string) string {
	if !d.uses("slots", 2) {
		return term
	}
	slot := d.pick("p", "q", "u", "v")
	if d.uses("default colours", 5) {
		slot = "number"
	}
	d.slots = append(d.slots, d.rules[d.current]+"."+slot)
	return "." + slot + "=" + term
}

func (d *drawer) repetition(depth int) string {
	item, sign := d.pick(d.token(), d.token(), d.reference()), d.pick("?", "?", "*", "+")
	if d.oneIn(3) {
		item = "(" + d.sequence(depth-1) + ")"
	}
	if sign != "?" && d.uses("bare separators", 2) {
		sign += d.pick("(,)", "(+)", "(;;)")
	} else if sign != "?" && d.oneIn(4) {
		sign += "(" + d.term(0) + ")"
	}
	if d.rankAll && d.uses("ranks", 1) || d.uses("ranks", 2) {
		sign += d.pick("+", "-")
	}
	return item + sign
}

// expansion defines a rule with parameters, and returns a use of it.
func (d *drawer) expansion() string {
	name := fmt.Sprint(d.pick("m", "m", "_m"), len(d.directives))
	first, second := d.pick(d.token(), d.reference(), "("+d.token()+" "+d.token()+")", "("+d.token()+" | "+d.token()+")"), d.token()
	if d.uses("$never", 2) {
		second = d.pick("$never", "()")
		d.state("%s<a, b> -> %s", name, d.pick("&b a | !b a a", "a (b "+d.token()+")?", "a | b "+d.token()))
	} else {
		d.state("%s<a, b> -> %s", name, d.pick("a +(b) b?", "a | b "+name+"<a, b>", ".p=a .q=b", "a | "+name+"<a, b> b", "!b a", "a | b "+name+"<b, a>"))
	}
	return name + "<" + first + ", " + second + ">"
}

// addRecursion may give the current rule operators, and left recursion behind what can be empty.
func (d *drawer) addRecursion(alternatives []string) []string {
	self := d.rules[d.current]
	if len(d.extras) == 0 && d.uses("overlapping tokens", 2) { // trivia would keep the signs apart
		return []string{d.doubledSigns()}
	}
	if d.uses("hidden left recursion", 1) {
		d.state("blank -> %s", d.pick("()", "()", d.token()+"?"))
		front := "blank"
		if d.uses("predicates", 3) {
			front = d.pick("&", "!") + d.token()
		}
		alternatives = append(alternatives, front+" "+d.slotted(self)+" "+d.token())
	}
	if d.uses("levels", 1) || d.allowed["$rest"] || d.uses("levels across rules", 1) {
		if !d.oneIn(3) {
			alternatives = []string{d.pick(alternatives[0], d.tokens[0], d.tokens[0])}
		}
		alternatives = append(alternatives, d.operators(self)...)
	}
	return alternatives
}

// doubledSigns defines text with emphasis, whose shortest ambiguous runs of tokens are read as a longer token, and returns a use of it.
func (d *drawer) doubledSigns() string {
	sign, word := d.pick("+", "-", "*"), d.token()
	single, double := `"`+sign+`"`, `"`+sign+sign+`"`
	d.state("span -> %s | strong | light / %s", word, single)
	d.state("strong -> %s", d.pick(double+" "+word+" "+double, double+" "+word, word+" "+double+" "+word))
	d.state("light -> %s span%s %s", single, d.pick("+", "+", "*"), single)
	return "span" + d.pick("+", "*")
}

// operators declares some levels, and returns infix, prefix and postfix alternatives for them.
func (d *drawer) operators(self string) (alternatives []string) {
	order, left, right := "@precedence", self, self
	if d.uses("levels across rules", 5) {
		left = "left"
		d.state("left -> %s", self)
		if d.uses("scopes", 1) {
			d.state(`@allow " " in left`)
		}
	}
	if d.uses("levels across rules", 3) {
		right = d.pick("operand", "_operand")
		d.state("%s -> %s", right, self)
	}
	for i := range 1 + d.IntN(3) {
		level, sign := fmt.Sprint("l", i), d.tokens[max(1, len(d.tokens)-1-i)]
		if i > 0 {
			order += d.pick(" >", " >", " >", " >", " >", " >", " >", ";\n@precedence")
		}
		order += " " + level + d.pick(" left", " left", " left", " right", " right", "")
		for k := range 1 + d.IntN(4)/3 {
			a, op, b := d.slotted(left), d.guarded(sign), d.guarded(d.slotted(right))
			if strings.HasSuffix(b, right) && d.oneIn(2) {
				b = d.slotted(right)
			}
			infix := a + " " + op + " " + b
			alternative := d.pick(infix, infix, infix, op+" "+b, a+" "+op, a+" "+op+" "+d.token()+" "+b) + " %" + level
			if d.uses("levels across rules", 2) {
				name := fmt.Sprintf("op%d%d", i, k)
				d.state("%s -> %s", name, alternative)
				d.labels, alternative = append(d.labels, name), name
			}
			alternatives = append(alternatives, alternative)
		}
	}
	if d.uses("$rest", 1) {
		order += " > $rest"
	}
	d.state("%s", order)
	return alternatives
}

func (d *drawer) drawSelectors() {
	if !d.allowed["selectors"] && !d.allowed["selectors by text"] {
		return
	}
	d.used["selectors"] = true
	outer := slices.Concat(d.rules, d.labels, d.slots)
	for _, slot := range d.slots {
		outer = append(outer, d.pick(append(d.labels, d.rules...)...)+slot[strings.Index(slot, "."):])
	}
	for range 1 + d.IntN(4) {
		token := d.pick(slices.Concat(d.tokens, d.extras)...)
		selector := d.pick(token, d.pick(outer...), d.pick(outer...), d.pick(d.rules...)+"."+d.pick(d.token(), d.pick(d.rules...)))
		for d.oneIn(3) {
			selector = d.pick(outer...) + " " + selector
		}
		if d.uses("selectors by text", 2) {
			selector += d.pick(`("a")`, `("ab"i, "+")`, `(/[ab1]+/)`, `(/.. .*/, "b")`)
		}
		if d.oneIn(4) {
			selector += " &" + d.token()
		}
		d.state("@highlight %s %s", d.pick("type", "function", "variable.readonly", "operator", "macro", "none"), selector)
	}
}
