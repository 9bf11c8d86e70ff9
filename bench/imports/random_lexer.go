package main

import (
	"fmt"
	"strings"
)

// lexerGrammar makes a random lexer, and a parser that takes any run of its tokens and shows their types.
func (d *drawer) lexerGrammar() (source, lexer string) {
	commands := []string{"", "", "", "", "", " -> skip", " -> channel(HIDDEN)", " -> type(T0)"}
	modes := d.IntN(3) == 0
	lexer = "lexer grammar RLexer;\n" + d.pick("", "", "", "options {caseInsensitive=true;}\n") + "fragment F: " + d.pattern(1, "'c'") + ";\n"
	var rules, uses []string
	count := 3 + d.IntN(2)
	for i := range count {
		command := d.pick(commands...)
		switch {
		case i == 0:
			command = ""
		case modes && i == 1:
			command = d.pick(" -> pushMode(M)", " -> mode(M)", " -> more, pushMode(M)", " -> skip, pushMode(M)")
		case modes && i == 2:
			lexer += "mode M;\n"
			command = d.pick(" -> mode(DEFAULT_MODE)", " -> popMode", " -> popMode", " -> skip, popMode")
		case d.IntN(20) == 0:
			command = " -> more"
		}
		lexer += fmt.Sprintf("T%d: (%s)%s;\n", i, d.pattern(1, "F"), command)
		if !strings.Contains(command, "type") && !strings.Contains(command, "more") {
			rules, uses = append(rules, fmt.Sprintf("t%d: T%[1]d;\n", i)), append(uses, fmt.Sprintf("t%d", i))
		}
	}
	body := strings.Join(uses, " | ")
	if modes && len(uses) == count {
		body = "t0 | t1 t2"
		if count > 3 {
			body = "t0 | t1 t3* t2"
		}
	}
	return "parser grammar R;\noptions {tokenVocab=RLexer;}\ns: (" + body + ")* EOF;\n" + strings.Join(rules, ""), lexer
}

// pattern makes one or two alternatives, none of which is empty.
func (d *drawer) pattern(depth int, fragment string) string {
	var alternatives []string
	for range 1 + d.IntN(5)/3 {
		pieces := d.pick("'a'", "'b'", "'c'", "[ab]", "'ab'", "~'a'", "[b-c]+", fragment)
		for range d.IntN(3) {
			atom := d.pick("'a'", "'b'", "'c'", "'A'", "[ab]", "'bc'", "~[b]", ".", ".", fragment)
			if depth > 0 && d.IntN(5) == 0 {
				atom = "(" + d.pattern(depth-1, fragment) + ")"
			}
			pieces += " " + atom + d.pick("", "", "", "?", "*", "+", "*?", "+?", "??")
		}
		alternatives = append(alternatives, pieces+d.pick("", "", "", "", "", "", "", "", "", "", " EOF", " ('c' | EOF)", " .*? ('b' | EOF)"))
	}
	return strings.Join(alternatives, " | ")
}

// letters makes a short text for a lexerGrammar.
func (d *drawer) letters() (text string) {
	for range 1 + d.IntN(6) {
		text += d.pick("a", "a", "a", "b", "b", "b", "c", "c", "A")
	}
	return text
}
