package main

import (
	"crypto/sha256"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"

	"gzl/internal/importer"
)

// textsPerGrammar are tried on each random grammar.
const textsPerGrammar = 60

// compareRandom holds random ANTLR grammars to ANTLR's interpreter. They try the parser's rules, or else the lexer's.
func compareRandom(count int, lexers bool) {
	antlr := &reference{}
	var lossless, texts, parsed, differing int
	causes := map[string]int{}
	for seed := range count {
		d := &drawer{Rand: rand.New(rand.NewPCG(uint64(seed), 1))}
		draw, drawText := d.grammar, d.text
		if lexers {
			draw, drawText = d.lexerGrammar, d.letters
		}
		source, lexer := draw()
		folder := filepath.Join(*work, "random", fmt.Sprintf("%.8x", sha256.Sum256([]byte(source+lexer))))
		path := filepath.Join(folder, "R.g4")
		check(os.MkdirAll(folder, 0o777))
		check(os.WriteFile(path, []byte(source), 0o666))
		if lexer != "" {
			check(os.WriteFile(filepath.Join(folder, "RLexer.g4"), []byte(lexer), 0o666))
		}
		v, imported := bring(importer.ANTLR, path, "s")
		if len(v.Losses) > 0 || v.Cause != "" {
			causes[v.Cause]++
			if v.Cause != "" && antlr.tree(path, "s", "") != unknown {
				fmt.Printf("%s: %s\n", path, v.Detail)
			}
			continue
		}
		if antlr.tree(path, "s", "") == unknown { // ANTLR finds a fault in it
			continue
		}
		lossless++
		for range textsPerGrammar {
			text := drawText()
			ours, theirs := ourTree(imported.Parser, text), antlr.tree(path, "s", text)
			if theirs == unknown {
				break
			}
			texts++
			if theirs != refused {
				parsed++
			}
			if ours != theirs {
				differing++
				fmt.Printf("%s: %q: %s\n", path, text, firstDifference(ours, theirs))
				break
			}
		}
	}
	fmt.Printf("%d grammars import with no loss, and %d of them differ from ANTLR, on %d texts of which it parses %d. The others, by cause: %v\n", lossless, differing, texts, parsed, causes)
}

// A drawer makes a grammar with operators, ranked choices and tokens that overlap.
type drawer struct {
	*rand.Rand
	rules map[string]drawn
}

// A drawn is part of a rule, with a way to derive a text from it.
type drawn struct {
	source string
	derive func(depth int) string
}

func (d *drawer) pick(options ...string) string { return options[d.IntN(len(options))] }

func (d *drawer) grammar() (source, lexer string) {
	d.rules = map[string]drawn{}
	var operators []drawn
	for range 2 + d.IntN(4) {
		e, op := d.use("e"), d.token()
		shapes := [][]drawn{{e, op, e}, {e, op, e}, {op, e}, {e, op}, {e, op, e, d.token(), e}, {e, op, d.term(1, "e", "f")}, {e, e}, {e, op, e, d.term(1, "f")}}
		operator := d.sequence(shapes[d.IntN(len(shapes))]...)
		operator.source = d.pick("", "", "", "<assoc=right> ") + operator.source
		operators = append(operators, operator)
	}
	d.rules["e"] = d.choice(append(operators, d.sequence(d.token(), d.term(1, "e", "f")), d.token())...)
	d.rules["f"] = d.choice(d.sequence(d.term(1, "e"), d.term(2, "e", "f")), d.use("e"), d.token())
	d.rules["s"] = d.sequence(d.term(2, "e", "f"), d.use("e"), d.term(2, "e", "f"))
	source = fmt.Sprintf("grammar R;\ns: %s EOF;\ne: %s;\nf: %s;\n", d.rules["s"].source, d.rules["e"].source, d.rules["f"].source)
	tokens := []string{
		"A: " + d.pick("'a'", "'a'+", "[ab]+", "'a' 'b'?", "[aA] [bB]?", "'a' A?"),
		"B: " + d.pick("'b'", "'b' | 'ab'", "'b' .*? 'b' | 'b'", "[b-c]", "'b' ('c' | EOF)?"),
		"C: " + d.pick("'c' -> type(A)", "'c'+", "'cc' -> skip", "'c' ~' '* (' ' | EOF) -> skip", "'c' .*? ('c' | EOF) -> channel(HIDDEN)"),
		"S: " + d.pick("' ' -> skip", "' '+ -> skip", "[ ] -> channel(HIDDEN)"),
	}
	d.Shuffle(len(tokens), func(i, j int) { tokens[i], tokens[j] = tokens[j], tokens[i] })
	return source + strings.Join(tokens, ";\n") + ";\n" + d.pick("", "", "X: .;\n", "X: . -> skip;\n"), ""
}

func (d *drawer) token() drawn {
	source := d.pick("A", "B", "'+'", "'+'", "'-'", "'-'", "'++'", "'!'", "'n'", "'n'", "'ab'", "~A")
	text := strings.ToLower(strings.Trim(strings.Replace(source, "~A", "n", 1), "'"))
	return drawn{source, func(int) string { return text + d.pick(" ", " ", " ", "") }}
}

func (d *drawer) use(rule string) drawn {
	return drawn{rule, func(depth int) string { return d.rules[rule].derive(depth - 1) }}
}

func (d *drawer) sequence(parts ...drawn) drawn {
	var sources []string
	for _, part := range parts {
		sources = append(sources, part.source)
	}
	return drawn{strings.Join(sources, " "), func(depth int) (text string) {
		for _, part := range parts {
			text += part.derive(depth)
		}
		return text
	}}
}

// choice derives from its last option once the depth is spent.
func (d *drawer) choice(options ...drawn) drawn {
	var sources []string
	for _, option := range options {
		sources = append(sources, option.source)
	}
	return drawn{strings.Join(sources, " | "), func(depth int) string {
		if depth <= 0 {
			return options[len(options)-1].derive(depth)
		}
		return options[d.IntN(len(options))].derive(depth)
	}}
}

func (d *drawer) term(size int, rules ...string) drawn {
	item := d.token()
	if d.IntN(2) == 0 {
		item = d.use(d.pick(rules...))
	}
	if size > 0 && d.IntN(3) == 0 {
		item = d.choice(d.sequence(item, d.term(size-1, rules...)), d.token())
		item.source = "(" + item.source + ")"
	}
	sign := d.pick("", "", "", "?", "*", "+", "??", "*?", "+?")
	return drawn{item.source + sign, func(depth int) (text string) {
		if sign == "" || sign[0] == '+' || depth > 0 && d.IntN(2) == 0 {
			text = item.derive(depth)
		}
		if sign != "" && sign[0] != '?' && depth > 0 && d.IntN(2) == 0 {
			text += item.derive(depth)
		}
		return text
	}}
}

// text is derived from the rules, and half of the time damaged.
func (d *drawer) text() string {
	text := d.rules["s"].derive(1 + d.IntN(3))
	if at := d.IntN(len(text) + 1); d.IntN(2) == 0 {
		text = text[:at] + d.pick("a", "b", "c", "cc", " ", "+", "?") + text[at:]
	}
	return text
}
