package importer

import (
	"slices"
	"strings"

	"gzl/internal/lists"
)

// An antlrTranslator writes the draft of some ANTLR files.
type antlrTranslator struct {
	*antlrLexer
	ruleNamed    map[string]*rule
	terminals    map[*expr]*terminal
	terminalList []*terminal
	rightAssoc   map[*expr]bool // alternatives

	current *rule
	fold    bool // the file being read ignores case
}

func translateANTLR(d *draft, files []node) {
	t := &antlrTranslator{
		antlrLexer: readLexer(d, files, fitLexer(files)),
		ruleNamed:  map[string]*rule{}, terminals: map[*expr]*terminal{}, rightAssoc: map[*expr]bool{},
	}
	t.readParser(files)
	if len(d.rules) == 0 || !d.chooseStart(t.likelyStart) {
		return
	}
	t.layout = t.useLayout()
	tokens := t.nameLexemes()
	tokens.keepLazyMatches()
	if t.layout {
		t.leaveLineBreaks()
	}
	triviaRules := t.findTrivia(t.takes)
	tokens.write(true) // for the sources of the lexemes that this made
	t.findLexemes()
	t.rankOperators()
	blended, endModes := t.placeModes()
	t.lexemes = slices.DeleteFunc(t.lexemes, func(x *lexeme) bool { return x.twin != nil || x.body == nothing })
	inRules := t.fillTerminals()
	d.dropFinalEnd()
	d.dropNever()
	d.rules = append(d.rules, triviaRules...)
	d.tokens = append(tokens.write(false), d.tokens...)
	if t.layout {
		t.freeBrackets()
	}
	if len(d.allows) > 0 {
		d.addList("@word", "", []string{never})
	}
	tokens.reportFolding()
	tokens.reportByteOrderMark(inRules)
	tokens.compete(inRules, endModes)
	t.breakTies(blended.same)
}

// takes reports whether a parser rule can take a kind of token.
func (t *antlrTranslator) takes(kind string) bool {
	return slices.ContainsFunc(t.terminalList, func(u *terminal) bool { return slices.Contains(u.kinds, kind) != u.negated })
}

// placeModes allows the trivia. It returns the modes that are not told apart, and those that the input can end in.
func (t *antlrTranslator) placeModes() (blended partition, endModes modeSet) {
	blended, endModes = partition{}, modeSet{t.modes[0]: true}
	if len(t.modes) > 1 {
		if flow := t.followModes(); flow != nil {
			blended = t.blendModes(flow)
			t.findTwins(blended, flow.linked)
			endModes = flow.after[t.ruleNamed[t.start].body]
			flow.allowTrivia()
			return blended, endModes
		}
		blended = t.ignoreModes()
		t.findTwins(blended, blended)
	}
	for _, trivium := range t.triviaOf(func(m *mode) bool { return m == t.modes[0] }) {
		t.allowIn(trivium, nil, nil)
	}
	return blended, endModes
}

func (t *antlrTranslator) readParser(files []node) {
	for _, file := range files { // so that no label or level takes these names
		for _, n := range file.all("parser_rule", "lexer_rule") {
			t.name(n.one("head").text())
		}
	}
	for _, file := range files {
		t.fold = foldsCase(file, files)
		comments := file.comments()
		for _, n := range file.all("parser_rule") {
			if head := n.one("head"); t.ruleNamed[t.name(head.text())] == nil {
				t.addRule(&rule{name: t.name(head.text()), origin: head.span(), comment: comments[n.span().Start]})
				t.current.body = t.block(n)
			}
		}
	}
	if len(t.rules) == 0 && len(t.lexemes) > 0 { // a lexer grammar
		name := files[0].one("name")
		t.addRule(&rule{name: t.fresh("tokens"), origin: name.span()})
		t.current.body = choiceOf(sequenceOf(repeated(t.terminal(name, true), "*", "")))
	}
}

func (t *antlrTranslator) addRule(r *rule) {
	t.current, t.ruleNamed[r.name] = r, r
	t.rules = append(t.rules, r)
}

func (t *antlrTranslator) block(n node) *expr {
	var alternatives []*expr
	for _, alternative := range n.all("alternative") {
		for _, action := range alternative.all("action") {
			if action.has("?") {
				t.lose(action.span(), "this predicate is code, and is taken to hold")
			}
		}
		e := sequenceOf(lists.Map(alternative.all("element"), t.element)...)
		if label := alternative.one("label"); label.present() && n.Slot() == "parser_rule" {
			e.label = t.label(label.text())
		}
		t.rightAssoc[e] = slices.ContainsFunc(alternative.one("settings").all("setting"), func(setting node) bool {
			return setting.one("key").text() == "assoc" && setting.one("value").text() == "right"
		})
		alternatives = append(alternatives, e)
	}
	return rankedChoice(alternatives)
}

// label keeps a label apart from a token of the same name.
func (t *antlrTranslator) label(theirs string) string {
	key := "#" + theirs
	if t.names[key] == "" {
		t.names[key] = validName(theirs)
		if t.ruleNamed[theirs] == nil && t.taken[t.names[key]] {
			t.names[key] = t.fresh(theirs + "_node")
		}
		t.taken[t.names[key]] = true
	}
	return t.names[key]
}

func (t *antlrTranslator) element(n node) *expr {
	e := t.atom(n.one("rule_name", "token_name", "literal", "not", "block", "."))
	if label := n.one("label"); label.present() && e.text != endOfInput {
		e.slot = validName(label.text())
	}
	suffix := n.one("suffix").text()
	switch len(suffix) {
	case 1:
		return repeated(e, suffix, "+")
	case 2:
		return repeated(e, suffix[:1], "-")
	}
	return e
}

func (t *antlrTranslator) atom(n node) *expr {
	switch {
	case n.Slot() == "block":
		return t.block(n)
	case n.Slot() == "rule_name":
		return atomOf(t.name(n.text()))
	case n.text() == "EOF":
		return atomOf(endOfInput)
	case n.text() == "''":
		return sequenceOf()
	case n.Slot() == "token_name" || n.Slot() == "literal":
		return t.terminal(n, false, n)
	}
	return t.terminal(n, true, n.all("token_name", "literal")...)
}

// terminal returns an atom that gets its text once the lexer is known.
func (t *antlrTranslator) terminal(n node, negated bool, members ...node) *expr {
	u := &terminal{expr: atomOf(""), node: n, rule: t.current, negated: negated, modes: modeSet{}}
	for _, member := range members {
		if strings.HasPrefix(member.text(), "'") {
			u.kinds = append(u.kinds, t.literalKind(member, t.fold))
		} else {
			u.kinds = append(u.kinds, member.text())
		}
	}
	t.terminals[u.expr], t.terminalList = u, append(t.terminalList, u)
	return u.expr
}

// likelyStart guesses at the start rule, which ANTLR leaves to the caller. It is one that no other rule
// uses and that has EOF, and of several the one that leads to the most rules. With none, it is the
// first rule, unless that is a small part of the grammar.
func (t *antlrTranslator) likelyStart() *rule {
	used, ends := map[*rule]bool{}, map[*rule]bool{}
	for _, r := range t.rules {
		r.body.walk(func(e *expr) {
			ends[r] = ends[r] || e.text == endOfInput
			if callee := t.ruleNamed[e.text]; callee != r {
				used[callee] = true
			}
		})
	}
	roots := lists.Filter(t.rules, func(r *rule) bool { return !used[r] || r == t.rules[0] })
	whole := lists.Filter(roots, func(r *rule) bool { return ends[r] })
	reach := map[*rule]int{}
	for _, r := range roots {
		reach[r] = t.countReached(r, map[*rule]bool{})
	}
	if len(whole) > 0 {
		roots = whole
	}
	best := slices.MaxFunc(roots, func(a, b *rule) int { return reach[a] - reach[b] })
	if 2*reach[roots[0]] > reach[best] {
		best = roots[0]
	}
	if len(whole) > 1 || len(whole) == 0 && best != t.rules[0] {
		t.lose(best.origin, "%s is taken to be the start rule; --start names another", best.name)
	}
	return best
}

func (t *antlrTranslator) countReached(r *rule, seen map[*rule]bool) int {
	if r != nil && !seen[r] {
		seen[r] = true
		r.body.walk(func(e *expr) { t.countReached(t.ruleNamed[e.text], seen) })
	}
	return len(seen)
}
