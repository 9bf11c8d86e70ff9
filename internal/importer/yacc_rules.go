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
	byText   map[string]*yaccSymbol                // the tokens
	longer   map[*yaccProduction][]*yaccProduction // those that become options of it
	operands map[string]string                     // the names of hidden rules, by their text
}

func (y *yaccFile) translate(ctx context.Context, d *draft) {
	t := &yaccTranslator{
		yaccFile: y, draft: d, supplied: map[*yaccSymbol]bool{}, literals: map[string]bool{},
		byText: map[string]*yaccSymbol{}, longer: map[*yaccProduction][]*yaccProduction{}, operands: map[string]string{},
	}
	for _, s := range y.symbols { // names that need no change come first
		if validName(s.name) == s.name {
			d.name(s.name)
		}
	}
	t.ranking = rankYacc(ctx, y, d)
	for _, p := range y.productions {
		t.longer[t.ranking.shorter[p]] = append(t.longer[t.ranking.shorter[p]], p)
	}
	if t.ranking.automaton != nil {
		d.settle = (&yaccJudge{yaccTranslator: t, above: map[*expr][]*expr{}, options: map[*expr]*expr{}}).settle
	}
	rules := map[*yaccSymbol]*rule{}
	for _, p := range y.productions {
		if p.left.midRule {
			continue
		}
		if rules[p.left] == nil {
			rules[p.left] = &rule{name: d.name(p.left.name), origin: p.left.span, comment: p.left.comment, body: &expr{form: choice}}
			d.rules = append(d.rules, rules[p.left])
		}
		if !t.recovers(p) && t.ranking.shorter[p] == nil {
			rules[p.left].body.kids = append(rules[p.left].body.kids, t.alternatives(p)...)
		}
	}
	if !d.chooseStart(func() *rule { return rules[y.start] }) {
		return
	}
	d.dropNever()
	t.allowSpace()
	if slices.ContainsFunc(y.symbols, t.isUsedLetter) { // the lexer hands these over one at a time, so "ab" is two tokens
		d.addList("@word", "", []string{never})
	}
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

// alternatives writes a production. One whose operators have several levels is written once for each.
func (t *yaccTranslator) alternatives(p *yaccProduction) []*expr {
	levels := t.extends(p)
	if len(levels) < 2 {
		own := t.ranking.holds[yaccOccurrence{p, len(p.right) - 1}]
		if len(levels) == 1 {
			own = levels[0]
		} else if own == t.ranking.named[nil] {
			own = nil
		}
		return []*expr{t.alternative(p, 0, own)}
	}
	tokens := map[*level][]*expr{}
	item := t.ranking.g.Item(slices.Index(t.productions, p)+1, 1)
	for _, s := range t.symbols {
		if s.token && t.ranking.g.Starts(item, s.id) {
			l := t.ranking.named[s.level]
			tokens[l] = append(tokens[l], t.term(s))
			if !slices.Contains(levels, l) {
				levels = append(levels, l)
			}
		}
	}
	var all []*expr
	for _, l := range levels {
		e := t.alternative(p, 0, l)
		e.kids = slices.Insert(e.kids, 1, &expr{form: predicate, text: "&", kids: []*expr{choiceOf(tokens[l]...)}})
		all = append(all, e)
	}
	return all
}

// extends returns the levels at which a production, with its options, extends its first symbol.
func (t *yaccTranslator) extends(p *yaccProduction) []*level {
	levels := slices.Clone(t.ranking.extends[p])
	for _, longer := range t.longer[p] {
		for _, l := range t.extends(longer) {
			if !slices.Contains(levels, l) {
				levels = append(levels, l)
			}
		}
	}
	return levels
}

// alternative writes a production from one of its written symbols on, as part of an alternative with a level.
func (t *yaccTranslator) alternative(p *yaccProduction, from int, own *level) *expr {
	t.reportHints(p)
	e := sequenceOf()
	for i, use := range p.right {
		if use.midRule {
			continue
		}
		term := t.term(use.yaccSymbol)
		if l := t.ranking.holds[yaccOccurrence{p, i}]; l != nil && !use.token && !t.standsAt(l, own, i == len(p.right)-1) {
			term = t.operand(term, l)
		}
		if label := use.node.one("label").one("name"); label.present() && use.yaccSymbol != t.end {
			term.slot = validName(label.text())
		}
		e.kids = append(e.kids, term)
	}
	e.kids = e.kids[from:]
	options := choiceOf()
	for _, longer := range t.longer[p] {
		options.kids = append(options.kids, t.alternative(longer, len(written(p)), own))
	}
	if len(options.kids) > 0 {
		e.kids = append(e.kids, repeated(options, "?", "+"))
	}
	if from == 0 {
		e.level = own
	}
	return e
}

// standsAt reports whether a term of an alternative is at a level without a rule to hold it there.
// One that is no operand, or whose alternative has no level, loses to every operator.
func (t *yaccTranslator) standsAt(l, own *level, last bool) bool {
	if last && own != nil {
		return l == own
	}
	return l == t.ranking.named[nil]
}

// operand returns a hidden rule that holds a term at a level, where its alternative's own will not do.
func (t *yaccTranslator) operand(term *expr, l *level) *expr {
	key := term.text + " " + l.name
	if t.operands[key] == "" {
		body := sequenceOf(term)
		body.level, t.operands[key] = l, t.hiddenName(term.text+"_at_"+l.name)
		t.rules = append(t.rules, &rule{name: t.operands[key], origin: t.rules[len(t.rules)-1].origin, body: choiceOf(body)})
	}
	return atomOf(t.operands[key])
}

func (t *yaccTranslator) reportHints(p *yaccProduction) {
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
}

// written returns a production's symbols without its actions.
func written(p *yaccProduction) []yaccUse {
	return slices.DeleteFunc(slices.Clone(p.right), func(use yaccUse) bool { return use.midRule })
}

func (t *yaccTranslator) term(s *yaccSymbol) *expr {
	switch {
	case s == t.end:
		return atomOf(endOfInput)
	case s.token && s.spellsItself():
		t.literals[s.text], t.byText[s.text] = true, s
		return literal(s.text)
	case s.token && !t.supplied[s]:
		t.supplied[s] = true
		standIn := s.text
		if standIn == "" || t.byText[standIn] != nil {
			standIn = s.name
		}
		t.byText[standIn] = s
		t.supply(t.name(s.name), standIn, s.span)
	}
	return atomOf(t.name(s.name))
}

// spellsItself reports whether a token's text is surely what the input holds. An alias such as "number" may only describe it.
func (s *yaccSymbol) spellsItself() bool {
	return s.text != "" && (s.quoted || isQuoted(s.name) || !strings.ContainsFunc(s.text, unicode.IsLetter))
}

// isUsedLetter reports a character token such as 'a' that a rule uses.
func (t *yaccTranslator) isUsedLetter(s *yaccSymbol) bool {
	return strings.HasPrefix(s.name, "'") && t.literals[s.text] && strings.ContainsFunc(s.text, unicode.IsLetter)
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
