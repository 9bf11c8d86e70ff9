package editing_test

import (
	"encoding/json"
	"strings"
	"testing"
	"testing/fstest"

	"gzl/analysis"
	"gzl/grammars"
	"gzl/internal/table"
	"gzl/internal/table/editing"
	"gzl/parser"
)

func tablesOf(t *testing.T, g *parser.Grammar) *table.Grammar {
	t.Helper()
	tables, err := table.Decode(g.Encode())
	if err != nil {
		t.Fatal(err)
	}
	return tables
}

func compile(t *testing.T, source string) *table.Grammar {
	t.Helper()
	result, err := analysis.Compile(t.Context(), fstest.MapFS{"g.gzl": {Data: []byte(source)}}, "g.gzl")
	if err != nil || result.Parser == nil {
		t.Fatalf("%s does not compile: %v, %v", source, err, result)
	}
	return tablesOf(t, result.Parser)
}

// dump gives the rules as JSON without its quotes and outer braces.
func dump(t *testing.T, rules *editing.Rules) string {
	t.Helper()
	var text strings.Builder
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	if err := encoder.Encode(rules); err != nil {
		t.Fatal(err)
	}
	inner := text.String()[1 : text.Len()-len("}\n")]
	return strings.NewReplacer(`\"`, `"`, `"`, "", ",", " ").Replace(inner)
}

func TestGuesses(t *testing.T) {
	const spaced = `@allow space in s; space: /\s+/; `
	for source, want := range map[string]string{
		spaced + `s -> "a";`: ``,

		`@allow c in s; s -> "a"; c: /#[^\n]*/;`:                                            `lineComment:#`,
		`@allow c in s; s -> "a"; c: /#[^\n]*\n/;`:                                          `lineComment:#`,
		`@allow c in s; s -> "a"; c: /⍝[^\n]*/;`:                                            `lineComment:⍝`,
		`@allow c in s; s -> "a"; c: /REM [ ] [^\n]*/;`:                                     `lineComment:REM`,
		`@allow c, d in s; s -> "a"; d: /---[^\n]*/; c: /--([^-\n][^\n]*)?/;`:               `lineComment:--`,
		`@allow b, c in s; s -> "a"; b: /#![^\n]*/; c: /\/\/[^\n]*/;`:                       `lineComment://`,
		`@allow c in s; s -> "a"; c: /\/\/[^\n]* | \/\* [^*]* \*+ ([^*\/] [^*]* \*+)* \//;`: `lineComment:// blockComment:[/* */]`,
		`@allow c in s; s -> "a"; c: /<!-- .*? -->/;`:                                       `blockComment:[<!-- -->]`,
		`@allow c in s; s -> "a"; c -> "{-" (c | .t=/[^-{]+/)* "-}";`:                       `blockComment:[{- -}]`,
		`s -> ("a" | comment)*; comment: /;[^\n]*\n/;`:                                      `lineComment:;`,

		`s -> t; t: /"[^"]*"/;`:                                                                         `quotes:[[" "]]`,
		`s -> t; t: /«[^»]*»/;`:                                                                         `quotes:[[« »]]`,
		`s -> "'" _part* "'"; _part -> /[^'\\]+/ | /\\./;`:                                              `quotes:[[' ']]`,
		`s -> char | label; char: /'[^']'/; label: /'[a-z]+/;`:                                          ``,
		`s -> text; text: /[^<]+/;`:                                                                     ``,
		spaced + `s -> "x" | "(" s ")" | "[" s* "]" | "$(" s ")";`:                                      `brackets:[[( )] [[ ]]]`,
		spaced + `s -> "x" | "<" s ">" | "{%" s "%}" | "⟨" s "⟩";`:                                      `brackets:[[< >] [{% %}] [⟨ ⟩]]`,
		spaced + `s -> "x" ("<" s)? | "y" "<" s ">" | "(" "x";`:                                         ``,
		spaced + `s -> "let" "x" "=" s ";" | "x" "?" s ":" s | "go" "left";`:                            ``,
		spaced + `s -> "x" | "case"i s "esac"i ";";`:                                                    `blocks:[[case esac] [CASE ESAC]] indentAfter:[case CASE]`,
		spaced + `s -> "x" | "do" s "end" | "while" "x" "do" s "end" | "fn" b; b -> "=" s "end";`:       `blocks:[[do end] [fn end]] indentAfter:[do]`,
		spaced + `s -> "x" | "do" s* ("else" s*)? "end";`:                                               `blocks:[[do end]] indentAfter:[do else] outdent:[else]`,
		`@allow space in s; space: /[ ]+/; s -> ("x" $eol | "if" b)*; b -> ":" $eol $indent s $dedent;`: `indentAfter:[:] layout:true`,
	} {
		if got := dump(t, editing.Of(compile(t, source))); got != want {
			t.Errorf("%s\n got %s\nwant %s", source, got, want)
		}
	}
}

func TestCorrections(t *testing.T) {
	g := compile(t, `@allow c in s; s -> t | "(" s ")"; c: /#[^\n]* | \{ [^}]* \}/; t: /"[^"]*"/;`)
	for _, test := range []struct {
		settings string
		want     string
	}{
		{"comment; brackets; quotes", ``},
		{"comment //; brackets; quotes", `lineComment://`},
		{"comment //; comment /* */; brackets; quotes", `lineComment:// blockComment:[/* */]`},
		{"comment; brackets < > if fi; quotes | $", `brackets:[[< >]] blocks:[[if fi]] quotes:[[| |] [$ $]]`},
		{"indent then; indent do; outdent end", `lineComment:# blockComment:[{ }] brackets:[[( )]] quotes:[[" "]] indentAfter:[then do] outdent:[end]`},
	} {
		g.Editor = nil
		for setting := range strings.SplitSeq(test.settings, ";") {
			words := strings.Fields(setting)
			g.Editor = append(g.Editor, table.Setting{Key: words[0], Values: words[1:]})
		}
		if got := dump(t, editing.Of(g)); got != test.want {
			t.Errorf("%s\n got %s\nwant %s", test.settings, got, test.want)
		}
	}
}

func TestBundledLanguages(t *testing.T) {
	for name, parts := range map[string][]string{
		"go":         {"lineComment:// blockComment:[/* */]", "[( )]", "[{ }]", `[" "]`, "[' ']", "[` `]"},
		"javascript": {"lineComment:// blockComment:[/* */]", "[[ ]]", `[" "]`, "[' ']", "[` `]"},
		"json":       {"[{ }]", `quotes:[[" "]]`},
		"lua":        {"lineComment:-- ", "[do end]", "[if end]", "[function end]", "then", "elseif"},
		"python":     {"lineComment:# brackets:", `[" "]`, "[' ']", "indentAfter:[:] layout:true"},
		"toml":       {"lineComment:# brackets:", `[" "]`, "[' ']"},
	} {
		g, err := grammars.Load(name)
		if err != nil {
			t.Fatal(err)
		}
		got := dump(t, editing.Of(tablesOf(t, g)))
		for _, part := range parts {
			if !strings.Contains(got, part) {
				t.Errorf("%s: %s is not in %s", name, part, got)
			}
		}
	}
}
