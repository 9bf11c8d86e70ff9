package oracle

import (
	"math/rand/v2"
	"slices"
	"strconv"
)

// Features selects what a drawn grammar may hold, besides rules of plain
// alternatives that can be empty and left-recursive, directly or not.
type Features struct {
	Rules   int  // at most; 4 if zero
	Tokens  int  // letters from "a", at most; 3 if zero
	Repeats bool // groups, options, repetitions and separators
	Ranks   bool // "/" and greediness marks
	Levels  bool // @precedence, and alternatives shaped like operators
	Slots   bool // a slot for each term, so that a tree shows which one matched

	// Lexical draws overlapping tokens over LexicalAlphabet, scoped trivia and
	// predicates, and no left recursion.
	Lexical bool
}

// LexicalAlphabet holds the characters of a grammar drawn with Lexical.
const LexicalAlphabet = "ab+ "

var lexicalTokens = []string{`"a"`, `"b"`, `"ab"`, `"+"`, `"++"`, `"+a"`, `"+ "`, "as", "mixed"}

const lexicalDefinitions = "as: /a+/;\nmixed: /[+b] b*/;\nblank: \" \";\nnote: /\\+ b/;\n"

// Seeded returns the grammar of a seed, with features that vary by seed; never Lexical.
func Seeded(seed uint64) *Grammar {
	rng := rand.New(rand.NewPCG(seed, 0))
	return Random(rng, Features{Repeats: rng.IntN(3) > 0, Ranks: rng.IntN(2) == 0, Levels: rng.IntN(4) == 0, Slots: rng.IntN(2) == 0})
}

// Random draws a grammar in which every rule is used and can finish. It may be
// ambiguous, have operators that rank nothing, or hide left recursion behind an empty rule.
func Random(rng *rand.Rand, f Features) *Grammar {
	if f.Rules == 0 {
		f.Rules = 4
	}
	if f.Tokens == 0 {
		f.Tokens = 3
	}
	d := drawer{Rand: rng, Features: f, rules: 1 + rng.IntN(f.Rules)}
	for {
		if g := d.grammar(); g.sound() {
			return g
		}
	}
}

type drawer struct {
	*rand.Rand
	Features
	rules   int
	tokens  []string
	current int // the rule being drawn
}

func (d *drawer) oneIn(n int) bool { return d.IntN(n) == 0 }

func (d *drawer) pick(texts ...string) string { return texts[d.IntN(len(texts))] }

func (d *drawer) grammar() *Grammar {
	g := &Grammar{slots: d.Slots}
	d.tokens = nil
	for i := range d.Tokens {
		d.tokens = append(d.tokens, strconv.Quote(string(rune('a'+i))))
	}
	if d.Lexical {
		d.tokens, g.preamble = lexicalTokens, d.allows()+lexicalDefinitions
	}
	for d.current = 0; d.current < d.rules; d.current++ {
		g.rules = append(g.rules, d.choice(1+d.IntN(3), 2, true))
	}
	if d.Levels {
		d.addOperators(g)
	}
	return g
}

func (d *drawer) allows() string {
	text := ""
	for _, trivium := range []string{"blank", "note"} {
		if d.oneIn(3) {
			continue
		}
		in, stop := max(0, d.IntN(2*d.rules)-d.rules), d.IntN(d.rules)
		text += "@allow " + trivium + " in r" + strconv.Itoa(in)
		if stop != in {
			text += " ... r" + strconv.Itoa(stop)
		}
		text += ";\n"
	}
	return text
}

// choice draws alternatives. With first, they may stand at the very start of the rule.
func (d *drawer) choice(width, depth int, first bool) *term {
	t := &term{form: choice}
	for range width {
		kid := d.sequence(depth, first)
		kid.ranked = d.Ranks && d.oneIn(3)
		t.kids = append(t.kids, kid)
	}
	return t
}

func (d *drawer) sequence(depth int, first bool) *term {
	t := &term{form: sequence}
	lengths := []int{0, 1, 1, 1, 2, 2, 2, 2, 3, 3, 3, 4}
	for range lengths[d.IntN(len(lengths)-4*(2-depth))] {
		kid := d.term(depth, first)
		first = first && kid.form != token
		t.kids = append(t.kids, kid)
	}
	return t
}

func (d *drawer) term(depth int, first bool) *term {
	switch {
	case d.Repeats && depth > 0 && d.oneIn(5):
		return d.repeat(depth, first)
	case d.Repeats && depth > 0 && d.oneIn(12):
		return d.choice(2, depth-1, first)
	case d.Lexical && d.oneIn(10):
		inner := &term{form: sequence, kids: []*term{d.token(), d.token()}[:1+d.IntN(2)]}
		return &term{form: predicate, text: d.pick("&", "!", "!"), kids: []*term{inner}}
	case d.oneIn(3):
		if rule := d.IntN(d.rules); !d.Lexical || !first || rule > d.current {
			return &term{form: ruleRef, rule: rule}
		}
	}
	return d.token()
}

func (d *drawer) token() *term { return &term{form: token, text: d.pick(d.tokens...)} }

func (d *drawer) repeat(depth int, first bool) *term {
	t := &term{form: repeat, text: d.pick("?", "?", "*", "+"), kids: []*term{d.term(depth-1, first)}}
	if d.oneIn(3) {
		t.kids[0] = d.sequence(depth-1, first)
	}
	if t.text != "?" && d.oneIn(4) {
		t.sep = d.term(0, first)
	}
	if d.Ranks {
		t.greed = d.pick("", "", "+", "-")
	}
	return t
}

// addOperators gives one rule infix, prefix and postfix alternatives, with a level and a token each.
func (d *drawer) addOperators(g *Grammar) {
	home := d.IntN(d.rules)
	operand := func() *term {
		if d.oneIn(8) {
			return &term{form: ruleRef, rule: d.IntN(d.rules)}
		}
		return &term{form: ruleRef, rule: home}
	}
	body := g.rules[home]
	if !d.oneIn(3) {
		body.kids = append(body.kids[:d.IntN(2)], &term{form: sequence, kids: []*term{{form: token, text: d.tokens[0]}}})
	}
	for i := range 1 + d.IntN(len(d.tokens)-1) {
		l := level{assoc: d.pick("left", "left", "right", "right", ""), operator: d.tokens[len(d.tokens)-1-i], apart: d.oneIn(8)}
		g.levels = append(g.levels, l)
		for range 1 + d.IntN(4)/3 {
			op := &term{form: token, text: l.operator}
			infix := []*term{operand(), op, operand()}
			shapes := [][]*term{infix, infix, infix, infix[1:], infix[:2], {operand(), op, d.term(1, false), operand()}}
			body.kids = append(body.kids, &term{form: sequence, kids: shapes[d.IntN(len(shapes))], level: i + 1})
		}
	}
	d.Shuffle(len(body.kids), func(i, j int) { body.kids[i], body.kids[j] = body.kids[j], body.kids[i] })
}

// RankAll turns every "|" into "/", and gives every repetition a greediness mark.
func (g *Grammar) RankAll(seed uint64) {
	d := drawer{Rand: rand.New(rand.NewPCG(seed, 0))}
	for _, body := range g.rules {
		body.walk(func(t *term) {
			t.ranked = true
			if t.form == repeat {
				t.greed = d.pick("+", "-")
			}
		})
	}
}

// sound reports whether every rule is used and can finish.
func (g *Grammar) sound() bool {
	used, finishes := make([]bool, len(g.rules)), make([]bool, len(g.rules))
	used[0] = true
	for range g.rules {
		for i, body := range g.rules {
			finishes[i] = body.finishes(finishes)
			body.walk(func(t *term) { used[t.rule] = used[t.rule] || used[i] })
		}
	}
	return !slices.Contains(used, false) && !slices.Contains(finishes, false)
}

func (t *term) finishes(rules []bool) bool {
	switch {
	case t.form == ruleRef:
		return rules[t.rule]
	case t.form == choice:
		return slices.ContainsFunc(t.kids, func(kid *term) bool { return kid.finishes(rules) })
	case t.form == repeat && t.text != "+":
		return true
	default:
		return !slices.ContainsFunc(t.kids, func(kid *term) bool { return !kid.finishes(rules) })
	}
}

func (t *term) walk(visit func(*term)) {
	visit(t)
	for _, kid := range t.kids {
		kid.walk(visit)
	}
	if t.sep != nil {
		t.sep.walk(visit)
	}
}

// Texts returns every text over an alphabet up to a length, shortest first.
func Texts(alphabet string, length int) []string {
	texts := []string{""}
	for i := 0; len(texts[i]) < length; i++ {
		for _, r := range alphabet {
			texts = append(texts, texts[i]+string(r))
		}
	}
	return texts
}
