package importer

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"gzl/internal/analysis/grammar"
)

// An antlrTranslator writes the draft of some ANTLR files.
type antlrTranslator struct {
	*draft
	lexerRules map[string]node
	visible    []string // the tokens that reach the parser, in order
	supplied   map[string]bool
	fold       bool // the file being read ignores case

	wildcards []wildcard
	literals  []string // those in parser rules
}

// A wildcard is a "." or "~", to be filled in once all tokens are known.
type wildcard struct {
	choice *expr
	except []string
}

func translateANTLR(d *draft, files []node) {
	t := &antlrTranslator{draft: d, lexerRules: map[string]node{}, supplied: map[string]bool{}}
	for _, file := range files {
		for _, r := range file.all("lexer_rule") {
			if name := r.one("head").text(); !t.lexerRules[name].present() {
				t.lexerRules[name] = r
			}
		}
	}
	for _, file := range files {
		t.file(file, files)
	}
	if len(d.rules) == 0 && len(t.visible) > 0 { // a lexer grammar
		d.rules = []*rule{{name: d.fresh("tokens"), origin: files[0].one("name").span(), body: &expr{form: choice}}}
		d.rules[0].body.kids = []*expr{{form: sequence, kids: []*expr{repeated(t.anyToken(nil), "*", "")}}}
	}
	if len(d.rules) > 0 {
		t.chooseStart()
		t.fillWildcards()
	}
	// Of two tokens that match alike, ANTLR takes the earlier; literals in parser rules come first.
	d.reserves = func(regex, word *grammar.Token) bool {
		return word.Name == "" || slices.Contains(t.visible, word.Name) && word.Span.Start < regex.Span.Start
	}
}

func (t *antlrTranslator) file(file node, all []node) {
	given := func(name string) bool {
		return slices.ContainsFunc(all, func(f node) bool { return f.one("name").text() == name })
	}
	t.fold = false
	for _, options := range file.all("options") {
		t.fold = ignoresCase(options, t.fold)
		for _, option := range options.all("option") {
			if name := option.one("value").text(); option.one("key").text() == "tokenVocab" && !given(name) {
				t.lose(option.span(), "the tokens are in %s.g4; name that file too", name)
			}
		}
	}
	for _, statement := range file.all("import") {
		if slices.ContainsFunc(statement.all("name"), func(name node) bool { return !given(name.text()) }) {
			t.lose(statement.span(), "imports are not followed; name those files too")
		}
	}
	comments := file.comments()
	for _, n := range file.all("parser_rule", "lexer_rule", "mode") {
		name := n.one("head").text()
		switch comment := comments[n.span().Start]; {
		case n.Slot() == "mode":
			t.lose(n.span(), "modes are dropped: a token is tried wherever a rule can take it, and trivia is allowed everywhere")
		case n.Slot() == "lexer_rule" && t.lexerRules[name].span() == n.span():
			t.lexerRule(n, comment)
		case n.Slot() == "parser_rule" && !slices.ContainsFunc(t.rules, func(r *rule) bool { return r.name == t.name(name) }):
			t.parserRule(n, comment)
		}
	}
}

func ignoresCase(options node, otherwise bool) bool {
	for _, option := range options.all("option") {
		if option.one("key").text() == "caseInsensitive" {
			return option.one("value").text() == "true"
		}
	}
	return otherwise
}

func (t *antlrTranslator) parserRule(n node, comment []string) {
	head := n.one("head")
	r := &rule{name: t.name(head.text()), origin: head.span(), comment: comment, body: t.block(n)}
	t.rules = append(t.rules, r)
	alternatives := n.all("alternative")
	isOperand := func(e *expr) bool { return e.form == atom && e.text == r.name }
	leftRecursive := slices.ContainsFunc(r.body.kids, func(e *expr) bool { return len(e.kids) > 0 && isOperand(e.kids[0]) })
	var order []*level
	for i, e := range r.body.kids {
		if label := alternatives[i].one("label"); label.present() {
			e.label = validName(label.text())
		}
		if !leftRecursive || len(e.kids) < 2 {
			continue
		}
		left, right := isOperand(e.kids[0]), isOperand(e.kids[len(e.kids)-1])
		if left || right {
			e.level = &level{name: t.fresh(cmp.Or(strings.ToLower(e.label), r.name+strconv.Itoa(len(order)+1)))}
			order = append(order, e.level)
		}
		if left && right {
			e.level.assoc = associativity(alternatives[i])
		}
	}
	t.levels = append(t.levels, order)
}

func associativity(alternative node) string {
	for _, setting := range alternative.one("settings").all("setting") {
		if setting.one("key").text() == "assoc" && setting.one("value").text() == "right" {
			return "right"
		}
	}
	return "left"
}

func (t *antlrTranslator) block(n node) *expr {
	var alternatives []*expr
	for _, alternative := range n.all("alternative") {
		t.dropActions(alternative)
		e := &expr{form: sequence}
		for _, element := range alternative.all("element") {
			e.kids = append(e.kids, t.element(element))
		}
		alternatives = append(alternatives, e)
	}
	return rankedChoice(alternatives)
}

func (t *antlrTranslator) dropActions(n node) {
	for _, action := range n.all("action") {
		if action.has("?") {
			t.lose(action.span(), "this predicate is code, and is taken to hold")
		}
	}
}

func (t *antlrTranslator) element(n node) *expr {
	e := t.atom(n.one("rule_name", "token_name", "literal", "not", "block", "."))
	if label := n.one("label"); label.present() && e.text != endOfInput {
		e.slot = validName(label.text())
	}
	switch suffix := n.one("suffix").text(); len(suffix) {
	case 1:
		return repeated(e, suffix, "+")
	case 2:
		return repeated(e, suffix[:1], "-")
	}
	return e
}

func (t *antlrTranslator) atom(n node) *expr {
	switch n.Slot() {
	case "block":
		return t.block(n)
	case "rule_name":
		return atomOf(t.name(n.text()))
	case "token_name":
		return t.tokenReference(n)
	case "literal":
		text := t.quote(n, t.fold)
		if !slices.Contains(t.literals, text) {
			t.literals = append(t.literals, text)
		}
		return atomOf(text)
	}
	var except []string
	for _, member := range n.all("token_name", "literal") {
		except = append(except, t.atom(member).text)
	}
	return t.anyToken(except)
}

func (t *antlrTranslator) quote(n node, fold bool) string {
	text := string(unquote(n.text()))
	if fold && strings.ToLower(text) != strings.ToUpper(text) {
		return literal(text).text + "i"
	}
	return literal(text).text
}

func (t *antlrTranslator) tokenReference(n node) *expr {
	name := n.text()
	if name == "EOF" {
		return atomOf(endOfInput)
	}
	if !t.lexerRules[name].present() && !t.supplied[name] {
		t.supplied[name], t.visible = true, append(t.visible, t.name(name))
		t.supply(t.name(name), name, n.span())
	}
	return atomOf(t.name(name))
}

func (t *antlrTranslator) anyToken(except []string) *expr {
	e := &expr{form: choice}
	t.wildcards = append(t.wildcards, wildcard{e, except})
	return e
}

func (t *antlrTranslator) fillWildcards() {
	same := map[string]string{} // a literal and the token that it defines stand for each other
	for _, token := range t.tokens {
		same[token.name], same[token.pattern] = token.pattern, token.name
	}
	all := slices.Concat(t.visible, slices.DeleteFunc(t.literals, func(text string) bool { return same[text] != "" }))
	for _, w := range t.wildcards {
		for _, text := range all {
			if !slices.Contains(w.except, text) && !slices.Contains(w.except, same[text]) {
				w.choice.kids = append(w.choice.kids, atomOf(text))
			}
		}
	}
}

// chooseStart takes the first rule that ends in EOF, since ANTLR leaves the choice to the caller.
func (t *antlrTranslator) chooseStart() {
	at := slices.IndexFunc(t.rules, func(r *rule) bool {
		return slices.ContainsFunc(r.body.kids, func(e *expr) bool { return len(e.kids) > 0 && e.kids[len(e.kids)-1].text == endOfInput })
	})
	start := t.rules[max(at, 0)]
	t.start = start.name
	start.dropFinalEnd()
}
