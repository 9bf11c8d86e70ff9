package main

import (
	"bytes"
	"fmt"
	"math/rand/v2"
	"strings"
)

// seeded returns a source that gives the same numbers in every run.
func seeded() *rand.Rand { return rand.New(rand.NewPCG(1, 2)) }

func oneOf[T any](rng *rand.Rand, list []T) T { return list[rng.IntN(len(list))] }

// fill repeats a text to about a size.
func fill(text string, size int) []byte { return bytes.Repeat([]byte(text), max(1, size/len(text))) }

// The forms of the language of testdata/natural.gzl. E is an expression, and N a name.
var (
	statementForms = []string{
		"N = E\n", "N = E\n", "N.N = E\n", "N[E] = E\n", "N.N(E).N[E] = E\n",
		"N(E, N=E)\n", "N.N(E)\n", "if E < E:\n    N.N = E\n    return E\n",
	}
	expressionForms = []string{
		"N", "N", "N", "N", "N.N", "N.N", "42", `"some text"`, "-N",
		"E + E", "E * (E - E)", "N(E)", "N.N(E, N=E)", "N[E]", "[E, E]",
	}
	names = []string{"self", "i", "value", "items", "result", "key", "make_node"}
)

// statements writes a random program of about a size.
func statements(size int) (text []byte) {
	rng := seeded()
	var expand func(form string)
	expand = func(form string) {
		for _, c := range []byte(form) {
			switch c {
			case 'E':
				expand(oneOf(rng, expressionForms))
			case 'N':
				text = append(text, oneOf(rng, names)...)
			default:
				text = append(text, c)
			}
		}
	}
	for len(text) < size {
		expand(oneOf(rng, statementForms))
	}
	return text
}

// nestedCalls writes statements whose kind shows only after calls nested to a depth.
func nestedCalls(depth, size int) []byte {
	call := strings.Repeat("f(a, key=g(", depth/2) + "x" + strings.Repeat("))", depth/2)
	return fill(call+".field = 1\n"+call+"\n", size)
}

// lateChoice writes a grammar of 26 alternatives that differ only at token 27.
func lateChoice() string {
	var prefix string
	var alternatives []string
	for c := 'a'; c <= 'z'; c++ {
		prefix += fmt.Sprintf(`"%c" `, c)
	}
	for c := 'A'; c <= 'Z'; c++ {
		alternatives = append(alternatives, fmt.Sprintf(`%s"%c"`, prefix, c))
	}
	return "s -> " + strings.Join(alternatives, "\n  | ") + ";\n"
}

// wideSample writes a text of about a size for every wideGrammar.
func wideSample(size int) []byte { return fill("aaaword kaaword x;\n", size) }

// foreignGrammar writes a chain of rules in the notation of a file's extension.
func foreignGrammar(extension string, rules int) []byte {
	form := map[string][2]string{
		".y":    {"%%\n", "r%d: 'a' r%d | 'b' r%[2]d 'c' | 'd';\n"},
		".g4":   {"grammar G;\n", "r%d: 'a' r%d | 'b' r%[2]d 'c' | 'd';\n"},
		".gram": {"", "r%d: 'a' r%d | 'b' r%[2]d 'c' | 'd'\n"},
	}[extension]
	text := []byte(form[0])
	for i := range rules {
		text = fmt.Appendf(text, form[1], i, (i+1)%rules)
	}
	return text
}

// jsonTests writes a test file of some cases for the bundled JSON grammar.
func jsonTests(cases int) (text []byte) {
	for i := range cases {
		text = fmt.Appendf(text, "=== case %d\n[%[1]d]\n--- tree\n(value (array \"[\" (value \"%[1]d\") \"]\"))\n\n", i)
	}
	return text
}

// wideGrammar writes a grammar in the manner of SQL, with 7 keywords to 20 rules. Each
// kind of statement has four rules. Many begin with the same word, and all share expressions.
func wideGrammar(rules int) string {
	keywords := make([]string, rules*7/20)
	for i := range keywords {
		keywords[i] = fmt.Sprintf(`"%c%c%cword"`, 'a'+i%26, 'a'+i/26%26, 'a'+i/676)
	}
	kinds := rules/4 - 1
	verbs, nouns, others := keywords[:10], keywords[10:11+kinds/10], keywords[11+kinds/10:]
	var body strings.Builder
	var alternatives []string
	for i := range kinds {
		word := func(n int) string { return others[(4*i+n)%len(others)] }
		alternatives = append(alternatives, fmt.Sprint("statement", i))
		fmt.Fprintf(&body, "statement%d -> %s %s name clause%[1]d* body%[1]d?;\n", i, verbs[i%10], nouns[i/10])
		fmt.Fprintf(&body, "clause%d -> %s expr | %s \"(\" item%[1]d +(\",\") \")\";\n", i, word(0), word(1))
		fmt.Fprintf(&body, "item%d -> name \"=\" expr | expr %s?;\n", i, word(2))
		fmt.Fprintf(&body, "body%d -> %s \"{\" script \"}\";\n", i, word(3))
	}
	return `@language wide "*.wide";
@allow space in script;
@word name;
@reserve name ` + strings.Join(keywords, " ") + `;
@precedence product left > sum left;
script -> (statement ";")*;
statement -> ` + strings.Join(alternatives, "\n  | ") + `;
expr -> expr "+" expr %sum | expr "*" expr %product | atom;
atom -> name | number | "(" expr ")";
` + body.String() + `name: /[a-z_]+/;
number: /\d+/;
space: /\s+/;
`
}
