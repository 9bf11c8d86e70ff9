package sample_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"gzl/grammars"
	"gzl/internal/analysis/grammar"
	"gzl/internal/analysis/graph"
	"gzl/internal/analysis/pipeline"
	"gzl/internal/analysis/sample"
	"gzl/internal/dev/oracle"
	"gzl/internal/dev/specimen"
	"gzl/parser"
)

func compile(t testing.TB, text string) (*pipeline.Result, *sample.Sampler) {
	t.Helper()
	result, err := pipeline.CompileText(t.Context(), text)
	if err != nil || result.Parser == nil {
		t.Fatalf("%s\n%v %v", text, err, result)
	}
	return result, sample.New(result.Network, result.Parser)
}

// tokens finds tokens by their names or texts.
func tokens(g *grammar.Grammar, names string) (ids []grammar.TokenID) {
	for name := range strings.FieldsSeq(names) {
		ids = append(ids, grammar.TokenID(slices.IndexFunc(g.Tokens, func(t *grammar.Token) bool { return t.Name == name || t.Text == name })))
	}
	return ids
}

func TestToken(t *testing.T) {
	for _, c := range []struct{ grammar, want string }{
		{`t: /[\p{L}_] [\p{L}\d_]*/;`, "a"},
		{`t: /\d+ (\. \d+)?/;`, "1"},
		{`t: /" ([^"\\] | \\.)* "/;`, `"a"`},
		{`t: /\/\* .*? \*\//;`, "/*a*/"},
		{`t: /select \d{2}/i;`, "select11"},
		{`t: /\p{Cyrillic}/;`, "Ѐ"},
		{`t: /[ab]/; @reserve t "a";`, "b"},
		{`t: /[0-9A]/; @prefer u > t;`, "A"},
		{`t: /\[ (?<n> =+) \[ .*? \] \k<n> \]/;`, "[=[a]=]"},
	} {
		result, s := compile(t, `s -> t u?; u: /\d/;`+c.grammar)
		if got := s.Token(tokens(result.Grammar, "t")[0]); got != c.want {
			t.Errorf("%s: got %q, want %q", c.grammar, got, c.want)
		}
	}
}

func TestRender(t *testing.T) {
	const words = ` name: /[a-z]+/; w: /\s+/;`
	for _, c := range []struct {
		grammar, tokens, want string
		ok                    bool
	}{
		{`@allow w in s; s -> "let" name "(" name "," name ")";` + words, "let name ( name , name )", "let a (a, a)", true},
		{`@allow w in s ... q; s -> q q; q -> "'" name "'";` + words, "' name ' ' name '", "'a' 'a'", true},
		{`@allow w in s; s -> n "." n; n: /\d+ (\.\d+)?/;` + words, "n . n", "1 . 1", true},
		{`@allow c in s; s -> name name; c: /;+/;` + words, "name name", "a;a", true},
		{`@allow b in s; s -> l*; l -> "x" (":" $eol $indent l+ $dedent | $eol); b: / [ ]+/;`,
			"x : $eol $indent x $eol $dedent x $eol", "x:\n  x\nx\n", true},
		{`@allow w in s; @insert end after name; s -> (name end)*;` + words, "name end name end", "a\na", true},
		{`@allow w in s; @insert end before $break, "}"; s -> "{" (name end)* "}";` + words, "{ name end name end }", "{ a\na }", true},
		{`@allow w in s; s -> name $break name;` + words, "name name", "a\na", true},
		{`s -> "a" "b" | "ab";`, "a b", "ab", false},
		{`@allow w in p; s -> p; p -> "if" name "then";` + words, "if name", "if a", false},
	} {
		result, s := compile(t, c.grammar)
		if got, ok := s.Render(tokens(result.Grammar, c.tokens)); got != c.want || ok != c.ok {
			t.Errorf("%s: got %q, %v; want %q, %v", c.grammar, got, ok, c.want, c.ok)
		}
	}
}

func TestShortestTextThatIsTooLong(t *testing.T) {
	text := `r60 -> "x"; @start r0;`
	for i := range 60 {
		text += fmt.Sprintf("r%d -> r%d r%[2]d;", i, i+1)
	}
	result, s := compile(t, text)
	if got := s.Shortest(result.Grammar.Start) + s.Random(rand.New(rand.NewPCG(0, 0))); got != "" {
		t.Errorf("got %d bytes", len(got))
	}
}

func TestPathsAgreeWithBruteForce(t *testing.T) {
	texts := oracle.Texts("abc", 4)
	for seed := range uint64(200) {
		source := oracle.Seeded(seed).String()
		result, _ := pipeline.CompileText(t.Context(), source)
		o := oracle.New(result.Grammar)
		if result.Parser == nil || o.Cyclic() {
			continue
		}
		s := sample.New(result.Network, result.Parser)
		valid := func(text string) bool { return o.Parse(o.Tokens(text)).Count() > 0 }
		shortest := s.Shortest(result.Grammar.Start)
		if i := slices.IndexFunc(texts, valid); !valid(shortest) || i >= 0 && len(texts[i]) != len(shortest) {
			t.Errorf("%s%q is not a shortest text", source, shortest)
		}
		for state := range graph.StateID(len(result.Network.States)) {
			if s.Paths().PrefixLength(state) == sample.Endless {
				continue
			}
			prefix, stack := s.Paths().Prefix(state)
			if text, ok := s.Render(append(prefix, s.Paths().Completion(state, stack)...)); !ok || !valid(text) {
				t.Errorf("%sstate %d gives %q", source, state, text)
			}
		}
	}
}

func TestSentencesOfBundledGrammars(t *testing.T) {
	for _, name := range grammars.Names() {
		result := specimen.CompileBundled(t, name)
		s := sample.New(result.Network, result.Parser)
		rng, distinct := rand.New(rand.NewPCG(1, 0)), map[string]bool{}
		for range 50 {
			text, ok := s.Sentence(rng, sample.DefaultSize)
			if _, err := result.Parser.Parse([]byte(text), parser.Options{}); !ok || err != nil {
				t.Errorf("%s: %q: %v, %v", name, text, ok, err)
			}
			distinct[text] = true
		}
		if len(distinct) < 20 {
			t.Errorf("%s: only %d sentences of 50 differ", name, len(distinct))
		}
	}
}
