package importer

import (
	"fmt"
	resyntax "regexp/syntax"
	"slices"
	"strings"
	"unicode"

	"gzl/analysis/diag"
	"gzl/internal/analysis/grammar"
	"gzl/internal/analysis/pattern"
)

// A tokenWriter turns lexemes into tokens, with the fragments that they name.
type tokenWriter struct {
	*antlrLexer
	fragments map[*definition]string // the names of definitions
	named     map[string]bool        // tokens that a ${name} stands for

	passedLimit bool // some regex is too large
}

// nameLexemes gives each lexeme its name, its source and its automaton.
func (l *antlrLexer) nameLexemes() *tokenWriter {
	w := &tokenWriter{antlrLexer: l, fragments: map[*definition]string{}}
	seen := map[*definition]bool{}
	written := map[string]bool{} // a named token with the text of one of these would be taken for it
	for _, x := range l.lexemes {
		switch {
		case x.name != "":
			written[literalKey(x.name)] = true
		case seen[x.def] && x.atEnd:
			x.name = l.fresh(x.def.name + "_at_end")
		case seen[x.def] || x.def.written == nil:
			x.name = l.fresh(x.def.name)
		default:
			x.name = l.name(x.def.name)
		}
		seen[x.def] = true
		if x.body == x.def.body {
			w.fragments[x.def] = x.name
		}
	}
	for _, def := range l.defs {
		if !seen[def] {
			w.fragments[def] = l.name(def.name)
		}
	}
	for _, x := range l.lexemes {
		x.source = x.body.asLiteral(x.def.fold)
		if !x.isWritten() && written[literalKey(x.source)] {
			x.source = ""
		}
	}
	w.compile()
	return w
}

// compile gives each lexeme its regex and its automaton.
func (w *tokenWriter) compile() {
	trial := &draft{rules: []*rule{{name: "_", body: choiceOf()}}, start: "_", tokens: w.write(true)}
	g, faults := grammar.FromText(trial.print().String())
	w.passedLimit = slices.ContainsFunc(faults, func(fault diag.Diagnostic) bool { return fault.Code == diag.Limit })
	tokens := map[string]*grammar.Token{}
	for _, t := range g.Tokens {
		tokens[t.Name] = t
	}
	for _, x := range w.lexemes {
		if t := tokens[x.trialName()]; t != nil && t.Regex != nil { // else the check reports it
			x.compiled, x.pattern = t.Regex, pattern.Of(t)
			if x.atEnd { // a lazy loop in it goes on to the end
				x.pattern = pattern.New(t.Regex)
			}
		}
		if t := tokens["__"+x.name]; t != nil && t.Regex != nil {
			x.head.pattern = pattern.Of(t)
		}
	}
}

// literalKey is the same for two literals that are one token.
func literalKey(source string) string {
	if strings.HasSuffix(source, "i") {
		return strings.ToLower(source)
	}
	return source
}

// isWritten reports whether a lexeme has no name, and is written out in the rules.
func (x *lexeme) isWritten() bool { return isQuoted(x.name) }

func (x *lexeme) isLiteral() bool { return isQuoted(x.source) }

func (x *lexeme) trialName() string {
	if x.isWritten() {
		return fmt.Sprintf("_%x", x.name)
	}
	return x.name
}

// write returns the tokens in the order of the files. In a trial, the literals of parser rules are among them.
func (w *tokenWriter) write(trial bool) []*token {
	var tokens []*token
	var wanted []*definition
	w.named = map[string]bool{}
	nameOf := func(def *definition) string {
		if w.fragments[def] == "" {
			w.fragments[def] = w.fresh(def.name)
		}
		if !w.named[w.fragments[def]] {
			w.named[w.fragments[def]], wanted = true, append(wanted, def)
		}
		return w.fragments[def]
	}
	defined := map[string]bool{}
	for _, x := range w.lexemes {
		if x.source == "" || !x.isLiteral() {
			x.source = x.body.asRegex(x.def.fold, nameOf)
		}
		if defined[x.name] || x.isWritten() && !trial {
			continue
		}
		t := &token{name: x.trialName(), origin: x.def.origin, comment: x.def.comment, pattern: x.source}
		if x.atLineStart {
			t.pattern = "$bol " + t.pattern
		}
		if x.atEnd {
			t.comment, t.pattern = nil, t.pattern+" !/./"
		}
		tokens, defined[x.name] = append(tokens, t), true
		if trial && x.head != nil {
			tokens = append(tokens, &token{name: "__" + x.name, origin: x.def.origin, pattern: x.head.body.asRegex(x.def.fold, nameOf)})
		}
		if !trial && x.body == x.def.body {
			w.reportCut(x.def)
		}
	}
	for i := 0; i < len(wanted); i++ {
		if def := wanted[i]; !defined[w.fragments[def]] {
			tokens = append(tokens, &token{name: w.fragments[def], origin: def.origin, comment: def.comment, pattern: def.body.asRegex(def.fold, nameOf)})
			if !trial {
				w.reportCut(def)
			}
		}
	}
	slices.SortStableFunc(tokens, func(a, b *token) int { return w.comparePlaces(a.origin, b.origin) })
	return tokens
}

func (w *tokenWriter) reportCut(def *definition) {
	if def.cut {
		w.lose(def.origin, "a token cannot nest; %s is written out to a depth of %d, and a rule could go deeper", def.name, w.form.nesting)
	}
}

// reportFolding reports the first token with a word that matches more than ANTLR's two cases of it.
func (w *tokenWriter) reportFolding() {
	for _, x := range w.lexemes {
		if letter, third := thirdCase(x.compiled); third != 0 {
			w.lose(x.def.origin, "words that ignore case do so as Unicode does; in %s, for one, %q also matches %#U", x.name, string(letter), third)
			return
		}
	}
}

// reportByteOrderMark reports the tokens that rules take and that are just the mark, which never reaches them.
func (w *tokenWriter) reportByteOrderMark(inRules map[*lexeme]bool) {
	for _, x := range w.lexemes {
		if inRules[x] && x.isLiteral() && x.pattern != nil && x.pattern.Matches(diag.ByteOrderMark) {
			w.lose(x.def.origin, "a byte order mark at the start of the input is skipped, so no rule finds this token there")
		}
	}
}

// thirdCase finds a letter in a word that ignores case, and another that it matches besides its lower and upper case.
func thirdCase(re *resyntax.Regexp) (letter, third rune) {
	if re == nil {
		return 0, 0
	}
	for i := 0; re.Op == resyntax.OpLiteral && re.Flags&resyntax.FoldCase != 0 && i < len(re.Rune); i++ {
		letter = unicode.ToLower(re.Rune[i])
		for third = unicode.SimpleFold(letter); third != letter; third = unicode.SimpleFold(third) {
			if third != unicode.ToUpper(letter) {
				return letter, third
			}
		}
	}
	for _, sub := range re.Sub {
		if letter, third = thirdCase(sub); third != 0 {
			return letter, third
		}
	}
	return 0, 0
}

// compete makes the tokens of each mode compete, since ANTLR's lexer does not ask what the parser can take.
// A token with a predicate is left out: that the parser can take it is the best guess at what the code tests.
func (w *tokenWriter) compete(inRules map[*lexeme]bool, endModes map[*mode]bool) {
	competes := func(x *lexeme) bool { return !x.mixed && !x.def.guarded && x.mode == w.modes[0] }
	if !w.layout && !slices.ContainsFunc(w.lexemes, func(x *lexeme) bool { return !competes(x) }) {
		group := []string{"$any"}
		for _, x := range w.lexemes {
			if w.named[x.name] && !inRules[x] && !x.hidden { // $any takes it for a fragment
				group = append(group, x.name)
			}
		}
		w.addList("@compete", ",", group)
		return
	}
	for _, m := range w.modes {
		var group []string
		for _, x := range w.in(m) {
			if !x.hidden && !x.mixed && !x.def.guarded {
				group = append(group, x.name)
			}
		}
		if len(endModes) == 1 && endModes[m] {
			group = append(group, endOfInput)
		}
		if len(group) > 1 {
			w.addList("@compete", ",", group)
		}
	}
}
