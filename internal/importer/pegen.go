package importer

import (
	"cmp"
	"slices"
	"strings"

	"gzl/internal/analysis/grammar"
)

// pegenTerms holds the token names of pegen that .gzl has built in.
var pegenTerms = map[string]string{"NEWLINE": "$eol", "INDENT": "$indent", "DEDENT": "$dedent", "ENDMARKER": endOfInput}

// pegenPatterns holds a start for the tokens that nearly every pegen grammar takes from its tokenizer.
var pegenPatterns = map[string]string{
	"NAME":   `/[\p{L}_] [\p{L}\d_]*/`,
	"NUMBER": `/\d+ (\. \d+)?/`,
	"STRING": `/" ([^"\\\n] | \\.)* " | ' ([^'\\\n] | \\.)* '/`,
}

// errorRulePrefix starts the rules that pegen tries only after a parse has failed, to word the error.
const errorRulePrefix = "invalid_"

type pegenTranslator struct {
	*draft
	known    map[string]bool // the rules, and the tokens defined so far
	keywords map[string]bool // literals in single quotes, which pegen reserves
	lines    bool            // the grammar reads line ends
}

func translatePegen(d *draft, root node) {
	t := &pegenTranslator{draft: d, known: map[string]bool{}, keywords: map[string]bool{}}
	for _, r := range root.all("rule") {
		t.known[r.one("head").text()] = true
	}
	comments := root.comments()
	for _, r := range root.all("rule") {
		head := r.one("head")
		if strings.HasPrefix(head.text(), errorRulePrefix) {
			d.lose(head.span(), "%s only words an error, and is dropped with the alternatives that use it", head.text())
			continue
		}
		d.rules = append(d.rules, &rule{name: d.name(head.text()), origin: head.span(), comment: comments[r.span().Start], body: t.choice(r)})
	}
	if len(d.rules) == 0 || !d.chooseStart(func() *rule { return cmp.Or(d.rule("start"), d.rules[0]) }) {
		return
	}
	start := d.rule(d.start)
	d.dropFinalEnd()
	if t.lines {
		d.allow("space", `/[ \t]+/`, start.origin)
		d.lose(start.origin, "the tokenizer is not in this file; comments, and line breaks inside brackets, need an @allow")
	} else {
		d.allow("space", `/\s+/`, start.origin)
	}
	d.commits = true
	d.reserves = func(regex, word *grammar.Token) bool { return regex.Name == "NAME" && t.keywords[word.Text] }
}

func (t *pegenTranslator) choice(n node) *expr {
	var alternatives []*expr
	for _, alternative := range n.all("alternative") {
		parts := alternative.all("item", "lookahead", "forced", "cut", "$")
		if slices.ContainsFunc(parts, func(part node) bool { return strings.HasPrefix(part.text(), errorRulePrefix) }) {
			continue
		}
		e := &expr{form: sequence}
		for _, part := range parts {
			if part.Slot() == "cut" {
				t.lose(part.span(), "the cut is dropped: later alternatives are still tried")
			} else {
				e.kids = append(e.kids, t.part(part))
			}
		}
		alternatives = append(alternatives, e)
	}
	return rankedChoice(alternatives)
}

func (t *pegenTranslator) part(n node) *expr {
	sign := n.one("sign").text()
	optional, gather := n.one("optional"), n.one("gather").all("atom")
	switch {
	case n.Slot() == "$":
		return atomOf(endOfInput)
	case optional.present():
		return repeated(t.choice(optional), "?", "+")
	case len(gather) > 0:
		list := repeated(t.atom(gather[1]), "+", "+")
		list.sep = t.atom(gather[0])
		return list
	case n.Slot() == "lookahead":
		return &expr{form: predicate, text: sign, kids: []*expr{t.atom(n.one("atom")).unrank()}}
	case sign != "":
		return repeated(t.atom(n.one("atom")), sign, "+")
	}
	return t.atom(n.one("atom"))
}

func (t *pegenTranslator) atom(n node) *expr {
	name := n.text()
	switch {
	case n.Name() == "group":
		return t.choice(n)
	case n.Name() == "string":
		text := string(unquote(name))
		t.keywords[text] = t.keywords[text] || name[0] == '\''
		return literal(text)
	case strings.HasPrefix(name, errorRulePrefix):
		return atomOf(never)
	case t.known[name] || name != strings.ToUpper(name):
	case pegenTerms[name] != "":
		t.lines = t.lines || name != "ENDMARKER"
		return atomOf(pegenTerms[name])
	case pegenPatterns[name] != "":
		t.known[name] = true
		t.tokens = append(t.tokens, &token{name: t.name(name), origin: n.span(), pattern: pegenPatterns[name], standIn: true})
		t.lose(n.span(), "the token %s is not defined here; check the plain pattern that stands in for it", name)
	default:
		t.known[name] = true
		t.supply(t.name(name), name, n.span())
	}
	return atomOf(t.name(name))
}
