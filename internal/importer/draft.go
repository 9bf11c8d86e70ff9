package importer

import (
	"fmt"
	"strconv"
	"strings"

	"gzl/analysis/diag"
	"gzl/internal/analysis/grammar"
	"gzl/internal/analysis/syntax"
)

// A draft is a .gzl grammar in the making.
type draft struct {
	start      string
	trivia     []string
	levels     [][]*level // each list is one order, tightest first
	directives [][]string // each as its words
	rules      []*rule
	tokens     []*token
	losses     []Loss
	commits    bool // the other tool never goes back into a choice that has matched

	// reserves says whether a regex token that matches a literal must leave it alone. It may be nil.
	reserves func(regex, literal *grammar.Token) bool

	names map[string]string // from the other notation's
	taken map[string]bool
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
}

type form int

const (
	atom      form = iota // text is a name, a literal or a builtin, as written in .gzl
	sequence              // kids
	choice                // kids
	repeat                // kids[0], then text is the sign; sep may be set
	predicate             // text is the sign, then kids[0]
)

type expr struct {
	form form
	text string
	kids []*expr
	sep  *expr
	slot string

	greed  string // of a repeat: "+", "-" or ""
	ranked bool   // of a choice's kid: the kid before it is ranked higher
	label  string // of a rule's own alternative
	level  *level // likewise
}

func newDraft() *draft {
	return &draft{names: map[string]string{}, taken: map[string]bool{}}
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
func (d *draft) fresh(like string) string {
	base := validName(like)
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
	d.trivia = append(d.trivia, name)
	d.tokens = append(d.tokens, &token{name: name, origin: origin, pattern: pattern})
}

func atomOf(text string) *expr { return &expr{form: atom, text: text} }

func literal(text string) *expr { return atomOf(syntax.Quote(strings.ToValidUTF8(text, "\uFFFD"))) }

// rankedChoice ranks the alternatives in their order.
func rankedChoice(alternatives []*expr) *expr {
	for _, alternative := range alternatives {
		alternative.ranked = true
	}
	return &expr{form: choice, kids: alternatives}
}

// unrank takes out every mark, for the term of a predicate, which has no tree to choose.
func (e *expr) unrank() *expr {
	e.ranked, e.greed = false, ""
	for _, kid := range e.kids {
		kid.unrank()
	}
	if e.sep != nil {
		e.sep.unrank()
	}
	return e
}

func repeated(item *expr, sign, greed string) *expr {
	return &expr{form: repeat, text: sign, kids: []*expr{item}, greed: greed}
}

// dropFinalEnd removes a test for the end of input that ends an alternative. The start rule has to reach it anyway.
func (r *rule) dropFinalEnd() {
	for _, alternative := range r.body.kids {
		if n := len(alternative.kids); n > 0 && alternative.kids[n-1].text == endOfInput {
			alternative.kids = alternative.kids[:n-1]
		}
	}
}

const endOfInput = "$eof"
