package importer

import (
	"slices"

	"gzl/internal/analysis/pattern"
	"gzl/internal/lists"
)

// A triviaWriter says how each hidden lexeme becomes trivia: as a token, or as the start of a rule.
type triviaWriter struct {
	*antlrLexer
	parserTakes func(kind string) bool
	rules       []*rule
	openers     map[string]*lexeme // by the hidden mode that they enter, and their source
	modeRules   map[*mode]string
	nests       map[*definition]*lexeme // the opening of each that became a rule
}

// findTrivia sets the trivium of the hidden lexemes, and returns the rules that some of them need.
func (l *antlrLexer) findTrivia(parserTakes func(kind string) bool) []*rule {
	w := &triviaWriter{antlrLexer: l, parserTakes: parserTakes, modeRules: map[*mode]string{}, nests: map[*definition]*lexeme{}, openers: map[string]*lexeme{}}
	for _, x := range slices.Clone(l.lexemes) {
		switch {
		case !x.hidden:
		case w.isHidden(x.entered()) && !w.isHidden(x.mode) && x.body != nothing:
			w.open(x)
			if !x.moves[0].push && x.mode != l.modes[0] || len(x.moves) > 1 {
				l.lose(x.def.origin, "the lexer is taken to come back to this mode after the hidden text that %s begins", x.def.name)
			}
			x.moves = nil
		default:
			x.trivium = x.name
			w.unnest(x)
		}
	}
	for _, x := range l.lexemes {
		if w.modeRules[x.mode] != "" {
			x.trivium = ""
		}
	}
	return w.rules
}

// open makes the rule for a lexeme that enters a hidden mode, unless one for the same text in another mode will do.
func (w *triviaWriter) open(x *lexeme) {
	key := x.entered().name + " " + x.source
	x.twin = w.openers[key]
	if x.twin != nil && !w.overlapsOwn(x) {
		x.trivium = x.twin.trivium
		return
	}
	x.twin, w.openers[key] = nil, x
	x.trivium = w.addRule(w.hiddenName(x.name), x, sequenceOf(atomOf(x.name), w.rest(x.entered(), x)))
}

// isHidden reports whether the parser sees nothing of what a mode reads.
func (w *triviaWriter) isHidden(m *mode) bool {
	return m != nil && m != w.modes[0] && !slices.ContainsFunc(w.in(m), func(x *lexeme) bool { return !x.hidden })
}

func (w *triviaWriter) addRule(name string, from *lexeme, body *expr) string {
	w.rules = append(w.rules, &rule{name: name, origin: from.def.origin, body: choiceOf(body)})
	return name
}

// rest matches all that is read in a hidden mode, until the lexer leaves it.
func (w *triviaWriter) rest(m *mode, from *lexeme) *expr {
	if w.modeRules[m] != "" {
		return atomOf(w.modeRules[m])
	}
	w.modeRules[m] = w.hiddenName(m.name)
	stay, leave, greed := choiceOf(), choiceOf(), ""
	for _, x := range w.in(m) {
		way, next := sequenceOf(atomOf(x.name)), x.entered()
		if x.body == nothing {
			way.kids, greed = nil, "+"
		} else if x.canBeEmpty {
			way.kids[0], greed = repeated(way.kids[0], "?", "+"), "+"
		}
		pushes := next != nil && x.moves[0].push
		if w.isHidden(next) && (next != m || pushes) {
			way.kids = append(way.kids, w.rest(next, x))
		}
		if len(x.moves) == 0 || next == m || pushes && w.isHidden(next) {
			stay.kids = append(stay.kids, way)
		} else {
			leave.kids = append(leave.kids, way)
		}
		if len(x.moves) > 1 {
			w.lose(x.def.origin, "within hidden text, %s is taken to change the mode only once", x.def.name)
		}
		if next != nil && !w.isHidden(next) && next != w.modes[0] {
			w.lose(x.def.origin, "the lexer is taken to go back to the mode in which the hidden text began, not on to %s", next.name)
		}
	}
	leave.kids = append(leave.kids, atomOf(endOfInput))
	body := leave
	if len(stay.kids) > 0 {
		body = sequenceOf(repeated(stay, "*", greed), leave)
	}
	return atomOf(w.addRule(w.modeRules[m], from, body))
}

// unnest makes a rule of each alternative of a hidden lexeme that is a comment which nests.
func (w *triviaWriter) unnest(x *lexeme) {
	if len(x.moves) > 0 || x.body != x.def.body {
		return
	}
	ways := x.def.written.alternatives()
	if x.def.cut {
		ways = []*regex{{op: reNamed, def: x.def}}
	}
	var openings []*lexeme
	rest := nothing
	for _, way := range ways {
		if opening := w.opening(way.def, x); opening != nil {
			openings = append(openings, opening)
		} else {
			rest = oneOf(rest, way)
		}
	}
	if len(openings) == 0 || rest.has(isEnd) {
		return
	}
	x.body = rest
	if rest != nothing {
		openings = append(openings, x)
	}
	at := slices.Index(w.lexemes, x)
	w.lexemes = slices.Replace(w.lexemes, at, at+1, openings...)
}

// opening returns the first token of the rule for def, if def is `open (def | text)* close` and within
// x's mode nothing else starts with open. A rule is chosen by its first token, and a token by its whole length.
func (w *triviaWriter) opening(def *definition, x *lexeme) *lexeme {
	if def == nil || !def.cut || def.written.op != reAll || len(def.written.kids) != 3 {
		return nil
	}
	open, loop, closing := def.written.kids[0], def.written.kids[1], def.written.kids[2]
	var text spelled
	if !text.add(open, def.fold) || closing.asLiteral(def.fold) == "" || loop.op != reRepeat || loop.sign[0] != '*' {
		return nil
	}
	inside := oneOf(lists.Filter(loop.kids[0].alternatives(), func(re *regex) bool { return re.def != def })...)
	nests := func(re *regex) bool { return isEnd(re) || re.op == reNamed && re.def.cut }
	unclosed := func(y *lexeme) bool { // it is read only where the rule finds an error too
		return y.mode == x.mode && y.source == open.asLiteral(def.fold) && !y.hidden && !w.parserTakes(y.kind)
	}
	rival := func(y *lexeme) bool {
		return y != x && !unclosed(y) && y.pattern != nil && y.pattern.Run(pattern.Start, string(text.text)) != pattern.Dead
	}
	takesAll := slices.Contains(inside.alternatives(), anyCharacter)
	if takesAll && (!loop.isLazy() || loop.kids[0].alternatives()[0] == anyCharacter) {
		return nil
	}
	if inside == nothing || inside.has(nests) || slices.ContainsFunc(w.in(x.mode), rival) {
		return nil
	}
	w.lexemes = slices.DeleteFunc(w.lexemes, unclosed)
	if w.nests[def] == nil {
		w.nests[def] = w.nestingRule(def, open, inside, closing)
	}
	opening := *w.nests[def]
	opening.mode = x.mode
	return &opening
}

func (w *triviaWriter) nestingRule(def *definition, open, inside, closing *regex) *lexeme {
	own := &mode{name: def.name}
	part := func(suffix string, body *regex) *lexeme {
		x := &lexeme{def: &definition{origin: def.origin, fold: def.fold}, mode: own, body: body, hidden: true, name: w.fresh(def.name + suffix)}
		x.source, w.colours[x.name] = body.asLiteral(def.fold), "comment"
		return x
	}
	takesAll := slices.Contains(inside.alternatives(), anyCharacter)
	var brackets spelled
	brackets.add(allOf(open, closing), false)
	if inside == anyCharacter && !brackets.exact { // one token for a run of text that can hold no bracket
		slices.Sort(brackets.text)
		inside = oneOf(repeatOf(classOf(true, textOf(slices.Compact(brackets.text))), "+"), anyCharacter)
	}
	first, text, last := part("_open", open), part("_text", inside.nonEmpty()), part("_close", closing)
	first.trivium = w.hiddenName(def.name)
	w.lexemes = append(w.lexemes, text, last)
	w.addRule(first.trivium, first, sequenceOf(atomOf(first.name), repeated(choiceOf(atomOf(first.trivium), atomOf(text.name)), "*", ""), atomOf(last.name)))
	if takesAll {
		w.lose(def.origin, "%s becomes a rule, in which every opening must be closed; ANTLR takes one that is not for text", def.name)
	}
	return first
}
