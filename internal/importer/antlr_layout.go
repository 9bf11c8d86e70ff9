package importer

import (
	"slices"
	"strings"
)

// ANTLR has no indentation of its own. By convention, code round the lexer makes the tokens INDENT and DEDENT
// as Python's tokenizer does, and drops the line ends within brackets. The layout tokens of .gzl do the same.
var layoutTokens = map[string]string{"INDENT": "$indent", "DEDENT": "$dedent"}

// useLayout puts layout tokens in the place of those that code makes, and reports whether the grammar has any.
func (t *antlrTranslator) useLayout() bool {
	kindOf := func(e *expr) string {
		if u := t.terminals[e]; u != nil && !u.negated {
			return u.kinds[0]
		}
		return ""
	}
	var lineEnd string // the token that comes before an INDENT
	var indent *terminal
	for _, r := range t.rules {
		r.body.walk(func(e *expr) {
			for i := 1; i < len(e.kids) && e.form == sequence && lineEnd == ""; i++ {
				e.kids[i].visitFirst(func(first *expr) bool {
					if strings.EqualFold(kindOf(first), "INDENT") {
						indent = t.terminals[first]
						e.kids[i-1].visitLast(func(last *expr) { lineEnd = kindOf(last) })
					}
					return false
				})
			}
		})
	}
	if lineEnd == "" || !t.hostCode || slices.ContainsFunc(t.lexemes, func(x *lexeme) bool { return x.kind == indent.kinds[0] }) {
		return false
	}
	t.lose(indent.node.span(), "code makes this token; %s, INDENT and DEDENT are taken to be as in Python, with line breaks free within brackets", lineEnd)
	t.terminalList = slices.DeleteFunc(t.terminalList, func(u *terminal) bool {
		u.expr.text = layoutTokens[strings.ToUpper(kindOf(u.expr))]
		if kindOf(u.expr) == lineEnd {
			u.expr.text = "$eol"
		}
		if u.expr.text != "" {
			delete(t.terminals, u.expr)
		}
		return u.expr.text != ""
	})
	t.lexemes = slices.DeleteFunc(t.lexemes, func(x *lexeme) bool { return x.kind == lineEnd })
	return true
}

// leaveLineBreaks keeps the lexemes that match a line break from taking it from $eol.
func (l *antlrLexer) leaveLineBreaks() {
	l.lexemes = slices.DeleteFunc(l.lexemes, func(x *lexeme) bool { return x.hidden && x.isLineBreak() })
	for _, x := range l.lexemes {
		x.mixed = x.pattern != nil && x.pattern.Matches("\n") // a catch-all must not compete
	}
}

func (x *lexeme) isLineBreak() bool {
	return x.pattern != nil && x.pattern.Matches("\n") && !x.pattern.Matches(" ")
}

var closingBrackets = map[string]string{`"("`: `")"`, `"["`: `"]"`, `"{"`: `"}"`}

// freeBrackets allows line breaks between each pair of brackets that one sequence holds.
func (t *antlrTranslator) freeBrackets() {
	source := func(e *expr) string {
		if u := t.terminals[e]; u != nil && len(u.lexemes) > 0 && !u.negated {
			return u.lexemes[0].source
		}
		return ""
	}
	name, used := t.hiddenName("bracketed"), false
	var blocks []string
	for _, r := range t.rules {
		r.body.walk(func(e *expr) {
			if e.text == "$indent" && !slices.Contains(blocks, r.name) {
				blocks = append(blocks, r.name)
			}
			for i := 0; i < len(e.kids) && e.form == sequence && e.argumentOf == ""; i++ {
				closing := closingBrackets[source(e.kids[i])]
				n := 1 + slices.IndexFunc(e.kids[i:], func(kid *expr) bool { return closing != "" && source(kid) == closing })
				if n > 0 {
					inner := sequenceOf(slices.Clone(e.kids[i : i+n])...)
					inner.argumentOf, used = name, true
					e.kids = slices.Replace(e.kids, i, i+n, inner)
				}
			}
		})
	}
	if !used {
		return
	}
	origin := t.ruleNamed[t.start].origin
	inside, lineBreak := t.fresh("inside"), t.fresh("line_break")
	t.rules = append(t.rules, &rule{name: name + "<" + inside + ">", origin: origin, body: choiceOf(atomOf(inside))})
	t.tokens = append(t.tokens, &token{name: lineBreak, origin: origin, pattern: `/\r? \n/`})
	t.allowIn(lineBreak, []string{name}, blocks)
}
