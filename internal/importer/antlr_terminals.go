package importer

import (
	"slices"
	"strings"

	"gzl/internal/lists"
)

// A terminal is a place in a parser rule that takes one token.
type terminal struct {
	expr    *expr
	node    node
	rule    *rule
	kinds   []string
	negated bool // it takes any kind but those

	lexemes []*lexeme // the visible ones that it takes
	modes   modeSet   // that the lexer can be in here; empty if that is unknown

	onSameLine, onNewLine bool // where its modes let it stand; neither if that is unknown
}

// feasible returns the lexemes that the lexer can find here.
func (u *terminal) feasible() []*lexeme {
	return lists.Filter(u.lexemes, func(x *lexeme) bool { return len(u.modes) == 0 || u.modes[x.mode] })
}

func (x *lexeme) standsFor() *lexeme {
	if x.twin != nil {
		return x.twin
	}
	return x
}

// findLexemes gives each terminal its lexemes. A token that no rule makes gets a stand-in.
func (t *antlrTranslator) findLexemes() {
	byKind := map[string][]*lexeme{}
	for _, x := range t.lexemes {
		if !x.hidden {
			byKind[x.kind] = append(byKind[x.kind], x)
		}
	}
	for _, u := range t.terminalList {
		if u.negated {
			u.lexemes = lists.Filter(t.lexemes, func(x *lexeme) bool { return !x.hidden && !slices.Contains(u.kinds, x.kind) })
		} else {
			u.lexemes = byKind[u.kinds[0]]
		}
	}
}

// blendModes finds the modes that the parser's state does not tell apart, and marks the lexemes that this touches.
func (t *antlrTranslator) blendModes(f *modeFlow) partition {
	blended := partition{}
	reported := modeSet{}
	for _, u := range t.terminalList {
		modes := lists.Filter(t.modes, func(m *mode) bool { return u.modes[m] })
		if len(modes) < 2 {
			continue
		}
		for _, x := range u.feasible() {
			x.mixed = true
		}
		for _, m := range modes[1:] {
			blended.join(modes[0], m)
			if !reported[m] && m.head.present() {
				reported[m] = true
				t.lose(m.head.span(), "in %s, the rules do not tell whether the lexer is in %s or in %s; there a token is read if the rule can take it",
					u.rule.name, modes[0].name, m.name)
			}
		}
	}
	for _, m := range t.modes {
		blended.join(m, f.linked.class(m))
	}
	return blended
}

// ignoreModes lets every token be read wherever a rule can take it.
func (t *antlrTranslator) ignoreModes() partition {
	blended := partition{}
	for _, u := range t.terminalList {
		u.modes, u.onSameLine, u.onNewLine = nil, false, false
	}
	for _, x := range t.lexemes {
		x.mixed = true
		if !x.hidden {
			blended.join(t.modes[0], x.mode)
		}
	}
	for _, m := range t.modes {
		if m.head.present() && len(t.in(m)) > 0 {
			t.lose(m.head.span(), "the commands do not tell when the lexer is in %s; a token is read if a rule can take it, and the default mode's trivia is allowed everywhere", m.name)
		}
	}
	return blended
}

// findTwins lets one token stand for the lexemes that repeat it in other modes, where nothing needs them apart.
func (t *antlrTranslator) findTwins(blended, linked partition) {
	earlier := map[string][]*lexeme{}
	for _, x := range t.lexemes {
		body := x.body
		for body.op == reNamed {
			body = body.def.body
		}
		key := body.asRegex(x.def.fold, func(def *definition) string { return def.name })
		for _, y := range earlier[key] {
			switch {
			case x.twin != nil || y.twin != nil || x.mode == y.mode || x.atEnd != y.atEnd || x.atLineStart != y.atLineStart:
			case x.hidden != y.hidden:
				if x.hidden && blended.same(x.mode, y.mode) && !linked.same(x.mode, y.mode) {
					x.hides = y
				}
			case !x.hidden && x.kind == y.kind && blended.same(x.mode, y.mode):
				x.twin, x.mixed, y.mixed = y, true, true
			case x.trivium == x.name && y.trivium == y.name && !t.overlapsOwn(x):
				x.twin = y
			}
		}
		earlier[key] = append(earlier[key], x)
	}
}

// fillTerminals writes each terminal as its token, or as a hidden rule that has them all. It returns the lexemes that it used.
func (t *antlrTranslator) fillTerminals() map[*lexeme]bool {
	used, texts := map[*lexeme]bool{}, map[string]int{}
	for _, x := range t.lexemes {
		texts[literalKey(x.source)]++
	}
	choices := map[string]string{}
	for _, u := range t.terminalList {
		var names []string
		var last *lexeme
		listed := map[*lexeme]bool{}
		for _, x := range u.feasible() {
			last = x.standsFor()
			if !listed[last] {
				listed[last], used[last] = true, true
				names = append(names, last.name)
			}
		}
		key := strings.Join(names, " ")
		switch {
		case len(names) == 0:
			u.expr.text = t.missing(u)
		case len(names) == 1 && u.node.Name() == "literal" && last.isLiteral() && !last.atLineStart && texts[literalKey(last.source)] == 1:
			u.expr.text = last.source
		case len(names) == 1:
			u.expr.text = key
		default:
			if choices[key] == "" {
				choices[key] = t.addChoice(u, names)
			}
			u.expr.text = choices[key]
		}
		u.testLine()
	}
	return used
}

// testLine lets a predicate tell the modes on the two sides of a line break apart.
func (u *terminal) testLine() {
	if u.onSameLine == u.onNewLine {
		return
	}
	token, test := *u.expr, atomOf("$break")
	if u.onSameLine {
		test = &expr{form: predicate, text: "!", kids: []*expr{test}}
	}
	*u.expr = *sequenceOf(test, &token)
}

// isUndefined reports whether no lexer rule makes a terminal's token, or has its name.
func (l *antlrLexer) isUndefined(u *terminal) bool {
	return !u.negated && len(u.lexemes) == 0 && l.byName[u.kinds[0]] == nil
}

// missing returns what stands for a terminal that no lexeme can match.
func (t *antlrTranslator) missing(u *terminal) string {
	if !t.isUndefined(u) {
		return never
	}
	kind := u.kinds[0]
	if t.names[kind] == "" {
		standIn := kind
		if len(t.defs) > 0 {
			standIn = "<" + kind + ">" // a bare word would be taken from the lexer's names
		}
		t.supply(t.name(kind), standIn, u.node.span())
	}
	return t.name(kind)
}

func (t *antlrTranslator) addChoice(u *terminal, names []string) string {
	like := "any"
	switch {
	case !u.negated:
		like = u.kinds[0]
	case len(u.kinds) > 0:
		like = "not_" + levelName(u.kinds[0])
	}
	r := &rule{name: t.hiddenName(like), origin: u.node.span(), body: choiceOf(lists.Map(names, atomOf)...)}
	t.rules = append(t.rules, r)
	return r.name
}
