package importer

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"gzl/analysis/diag"
	"gzl/internal/analysis/grammar"
	"gzl/internal/analysis/syntax"
)

// A draft is a .gzl grammar in the making.
type draft struct {
	files       []*diag.File // that were read
	wantedStart string       // as the other notation names it; "" leaves the choice to the translator

	headers    [][]string // the comments that the files begin with, which hold their licences
	language   string
	start      string
	allows     []allow
	levels     [][]*level // each list is one order, tightest first
	directives [][]string // those that follow the tokens, each as its words
	rules      []*rule
	tokens     []*token
	colours    map[string]string // the highlight types that are known, by token
	losses     []Loss
	commits    bool // the other tool never goes back into a choice that has matched

	// settle ranks an ambiguity that the check finds as the other tool does, and reports whether it could. It may be nil.
	settle func(p *printer, fault diag.Diagnostic) bool

	// reserves says whether a regex token that matches a literal must leave it alone. It may be nil.
	reserves func(regex, literal *grammar.Token) bool

	names map[string]string // from the other notation's
	taken map[string]bool
}

type allow struct {
	trivia, in, stops []string
}

type rule struct {
	name    string
	origin  diag.Span
	comment []string
	body    *expr // a choice
}

type token struct {
	name    string
	origin  diag.Span
	comment []string
	pattern string // as written in .gzl
	standIn bool   // the author has to supply the real pattern
}

type level struct {
	name  string
	assoc string // "left", "right" or ""
	idle  bool   // it ranks nothing
}

func newDraft() *draft {
	return &draft{names: map[string]string{}, taken: map[string]bool{}, colours: map[string]string{}}
}

func (d *draft) lose(at diag.Span, format string, args ...any) {
	d.losses = append(d.losses, Loss{at, fmt.Sprintf(format, args...)})
}

// name returns the .gzl name for a name of the other notation.
func (d *draft) name(theirs string) string {
	if d.names[theirs] == "" {
		d.names[theirs] = d.fresh(theirs)
	}
	return d.names[theirs]
}

// fresh returns a name like the given one that nothing has yet.
func (d *draft) fresh(like string) string { return d.take(validName(like)) }

// hiddenName is fresh for a rule that makes no node.
func (d *draft) hiddenName(like string) string { return d.take("_" + validName(like)) }

func (d *draft) take(base string) string {
	name := base
	for n := 2; d.taken[name]; n++ {
		name = base + "_" + strconv.Itoa(n)
	}
	d.taken[name] = true
	return name
}

// validName drops leading underscores too, since they would hide a rule.
func validName(like string) string {
	name := strings.TrimLeft(strings.Map(func(r rune) rune {
		if syntax.IsNamePart(r) {
			return r
		}
		return '_'
	}, like), "_")
	if !syntax.IsName(name) {
		return "n" + name
	}
	return name
}

// supply defines a token that the file leaves to a lexer elsewhere, as its own name.
func (d *draft) supply(name, standIn string, origin diag.Span) {
	d.tokens = append(d.tokens, &token{name: name, origin: origin, pattern: literal(standIn).text, standIn: true})
	d.lose(origin, "the token %s is not defined here; it matches %s until you give it a pattern", name, syntax.Quote(standIn))
}

// allow adds a token as trivia everywhere.
func (d *draft) allow(like, pattern string, origin diag.Span) {
	name := d.fresh(like)
	d.allowIn(name, nil, nil)
	d.tokens = append(d.tokens, &token{name: name, origin: origin, pattern: pattern})
}

// allowIn allows a token or rule as trivia. With no rules named, that is everywhere.
func (d *draft) allowIn(trivium string, in, stops []string) {
	if in == nil {
		in = []string{d.start}
	}
	at := slices.IndexFunc(d.allows, func(a allow) bool { return slices.Equal(a.in, in) && slices.Equal(a.stops, stops) })
	if at < 0 {
		at, d.allows = len(d.allows), append(d.allows, allow{in: in, stops: stops})
	}
	d.allows[at].trivia = append(d.allows[at].trivia, trivium)
}

// addList adds a directive whose operands have a sign between them.
func (d *draft) addList(directive, sign string, operands []string) {
	d.directives = append(d.directives, append([]string{directive}, separated(operands, sign)...))
}

func separated(words []string, sign string) []string {
	words = slices.Clone(words)
	for i := range len(words) - 1 {
		words[i] += sign
	}
	return words
}

// chooseStart takes the rule that the user named, or else the usual one. It fails if there is no such rule.
func (d *draft) chooseStart(usual func() *rule) bool {
	if d.wantedStart == "" {
		d.start = usual().name
	} else if name := d.names[d.wantedStart]; d.rule(name) != nil {
		d.start = name
	}
	return d.start != ""
}

func (d *draft) rule(name string) *rule {
	if at := slices.IndexFunc(d.rules, func(r *rule) bool { return r.name == name }); at >= 0 {
		return d.rules[at]
	}
	return nil
}

// dropNever takes out all that needs a token which the parser never sees, or a rule that cannot finish.
func (d *draft) dropNever() {
	dead := map[string]bool{never: true}
	for _, r := range d.endlessRules() {
		dead[r.name] = true
		d.lose(r.origin, "%s can never finish, and is dropped with all that needs it", r.name)
	}
	for known := -1; known < len(dead); {
		known = len(dead)
		d.rules = slices.DeleteFunc(d.rules, func(r *rule) bool {
			if !r.body.prune(func(name string) bool { return dead[name] }) && r.name != d.start {
				dead[r.name] = true
			}
			return dead[r.name]
		})
	}
	for i := range d.allows {
		d.allows[i].in = slices.DeleteFunc(d.allows[i].in, func(name string) bool { return dead[name] })
		d.allows[i].stops = slices.DeleteFunc(d.allows[i].stops, func(name string) bool { return dead[name] })
	}
	d.allows = slices.DeleteFunc(d.allows, func(a allow) bool { return len(a.in) == 0 })
}

// endlessRules returns the rules that always need themselves or another such.
func (d *draft) endlessRules() []*rule {
	open := map[string]bool{}
	for _, r := range d.rules {
		open[r.name] = true
	}
	rules := slices.Clone(d.rules)
	slices.Reverse(rules) // most rules come before those that they use
	for known := -1; known != len(rules); {
		known = len(rules)
		rules = slices.DeleteFunc(rules, func(r *rule) bool {
			open[r.name] = !r.body.visitFirst(func(e *expr) bool { return !open[e.text] })
			return !open[r.name]
		})
	}
	if open[d.start] {
		return nil // the check says so
	}
	return rules
}

// dropFinalEnd removes a test for the end of input that ends an alternative. The start rule has to reach it anyway.
// It stays if the rule is also used within the grammar.
func (d *draft) dropFinalEnd() {
	used := false
	for _, r := range d.rules {
		r.body.walk(func(e *expr) { used = used || e.text == d.start })
	}
	for _, alternative := range d.rule(d.start).body.kids {
		if n := len(alternative.kids); !used && n > 0 && alternative.kids[n-1].text == endOfInput {
			alternative.kids = alternative.kids[:n-1]
		}
	}
}
