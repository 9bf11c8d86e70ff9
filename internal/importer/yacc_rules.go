package importer

import (
	"context"
	"slices"
	"strings"
	"unicode"
)

// A yaccTranslator writes a yacc file's draft.
type yaccTranslator struct {
	*yaccFile
	*draft
	ranking  *yaccRanking
	supplied map[*yaccSymbol]bool
	literals map[string]bool
}

func (y *yaccFile) translate(ctx context.Context, d *draft) {
	t := &yaccTranslator{yaccFile: y, draft: d, supplied: map[*yaccSymbol]bool{}, literals: map[string]bool{}}
	for _, s := range y.symbols { // names that need no change come first
		if validName(s.name) == s.name {
			d.name(s.name)
		}
	}
	t.ranking = rankYacc(ctx, y, d)
	rules := map[*yaccSymbol]*rule{}
	for _, p := range y.productions {
		if p.left.midRule {
			continue
		}
		if rules[p.left] == nil {
			rules[p.left] = &rule{name: d.name(p.left.name), origin: p.left.span, comment: p.left.comment, body: &expr{form: choice}}
			d.rules = append(d.rules, rules[p.left])
		}
		if !t.recovers(p) && !t.ranking.folded[p] {
			rules[p.left].body.kids = append(rules[p.left].body.kids, t.alternative(p))
		}
	}
	if !d.chooseStart(func() *rule { return rules[y.start] }) {
		return
	}
	t.allowSpace()
	for _, declaration := range y.root.all("declaration") {
		if starts := declaration.all("symbol"); directiveOf(declaration) == "%start" && len(starts) > 1 {
			d.lose(starts[1].span(), "a grammar has one start rule, which is %s", d.start)
		}
	}
}

// recovers reports a production that is only there for errors.
func (t *yaccTranslator) recovers(p *yaccProduction) bool {
	at := slices.IndexFunc(p.right, t.isError)
	if at >= 0 {
		t.lose(p.right[at].node.span(), "this alternative is dropped: recovery from errors needs no rules")
	}
	return at >= 0
}

func (y *yaccFile) isError(use yaccUse) bool { return use.yaccSymbol == y.byName["error"] }

func (t *yaccTranslator) alternative(p *yaccProduction) *expr {
	e := t.sequence(p.right)
	e.level = t.ranking.levels[p]
	var tails []*expr
	for _, longer := range t.ranking.tails[p] {
		tails = append(tails, t.sequence(written(longer)[len(written(p)):]))
	}
	if len(tails) > 0 {
		e.kids = append(e.kids, repeated(&expr{form: choice, kids: tails}, "?", "+"))
	}
	for _, hint := range p.node.all("hint") {
		if hint.has("%dprec") || hint.has("%merge") {
			t.lose(hint.span(), "%s chooses between parses as they run; rank the alternatives with \"/\"", hint.all()[0].text())
		}
	}
	for _, action := range p.node.all("action") {
		if action.has("%?") {
			t.lose(action.span(), "this predicate is code, and is taken to hold")
		}
	}
	return e
}

// written returns a production's symbols without its actions.
func written(p *yaccProduction) []yaccUse {
	return slices.DeleteFunc(slices.Clone(p.right), func(use yaccUse) bool { return use.midRule })
}

func (t *yaccTranslator) sequence(uses []yaccUse) *expr {
	e := &expr{form: sequence}
	for _, use := range uses {
		if use.midRule {
			continue
		}
		term := t.term(use.yaccSymbol)
		if label := use.node.one("label").one("name"); label.present() && use.yaccSymbol != t.end {
			term.slot = validName(label.text())
		}
		e.kids = append(e.kids, term)
	}
	return e
}

func (t *yaccTranslator) term(s *yaccSymbol) *expr {
	switch {
	case s == t.end:
		return atomOf(endOfInput)
	case s.token && s.spellsItself():
		t.literals[s.text] = true
		return literal(s.text)
	case s.token && !t.supplied[s]:
		t.supplied[s] = true
		standIn := s.text
		if standIn == "" || t.literals[standIn] {
			standIn = s.name
		}
		t.supply(t.name(s.name), standIn, s.span)
	}
	return atomOf(t.name(s.name))
}

// spellsItself reports whether a token's text is surely what the input holds. An alias such as "number" may only describe it.
func (s *yaccSymbol) spellsItself() bool {
	return s.text != "" && (s.quoted || s.name[0] == '\'' || s.name[0] == '"' || !strings.ContainsFunc(s.text, unicode.IsLetter))
}

// allowSpace lets white space stand between tokens, as nearly every lexer for yacc does.
func (t *yaccTranslator) allowSpace() {
	class := ""
	for _, r := range " \t\r\n" {
		if !t.literals[string(r)] {
			class += regexCharacter(r, specialInClass)
		}
	}
	if class == "" {
		return
	}
	at := t.root.one("%%").span()
	t.allow("space", "/["+class+"]+/", at)
	t.lose(at, "the lexer is not in this file; white space is allowed between tokens, and comments are not")
}
