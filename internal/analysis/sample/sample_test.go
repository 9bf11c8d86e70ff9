package sample_test

import (
	"fmt"
	"math/rand/v2"
	"os"
	"slices"
	"strings"
	"testing"

	"gzl/grammars"
	"gzl/internal/analysis/facts"
	"gzl/internal/analysis/grammar"
	"gzl/internal/analysis/graph"
	"gzl/internal/analysis/pipeline"
	"gzl/internal/analysis/sample"
	"gzl/internal/dev/oracle"
	"gzl/internal/dev/reference"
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
	example, _ := s.Example(result.Grammar.Start)
	if got := example.Text + s.Random(rand.New(rand.NewPCG(0, 0))); got != "" {
		t.Errorf("got %d bytes", len(got))
	}
}

func TestPathsAgreeWithBruteForce(t *testing.T) {
	texts := oracle.Texts("abc", 4)
	for seed := range uint64(200) {
		source := oracle.Seeded(seed).String()
		result, _ := pipeline.CompileText(t.Context(), source)
		o := reference.Must(source)
		if result.Parser == nil || o.Cyclic() {
			continue
		}
		s := sample.New(result.Network, result.Parser)
		valid := o.Accepts
		isPlain := func(text string) bool {
			reading, _ := o.Read(text)
			return len(reading.Parses) == 1
		}
		example, _ := s.Example(result.Grammar.Start)
		shortest := example.Text
		if i := slices.IndexFunc(texts, valid); !valid(shortest) || i >= 0 && len(texts[i]) != len(shortest) {
			t.Errorf("%s%q is not a shortest text", source, shortest)
		}
		for state := range graph.StateID(len(result.Network.States)) {
			if s.Paths().PrefixLength(state) == facts.Endless {
				continue
			}
			prefix, stack := s.Paths().Prefix(state)
			text, ok := s.Render(append(prefix, s.Paths().Completion(state, stack)...))
			// The parse of a very ambiguous text can pass the Sampler's cap on steps.
			if !valid(text) || !ok && isPlain(text) {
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

// hasNode reports whether a tree has a node of a rule whose tokens are a text's, whatever the white space.
func hasNode(n parser.Node, rule grammar.RuleID, text string) bool {
	squeeze := func(text string) string { return strings.Join(strings.Fields(text), "") }
	if n.Kind() == parser.Open && grammar.RuleID(n.Rule()) == rule && squeeze(string(n.Text())) == squeeze(text) {
		return true
	}
	return slices.ContainsFunc(slices.Collect(n.Children()), func(child parser.Node) bool { return hasNode(child, rule, text) })
}

func TestExamplesOfBundledGrammarsParse(t *testing.T) {
	for _, name := range grammars.Names() {
		result, err := pipeline.Compile(t.Context(), os.DirFS("../../../grammars"), name+"/"+name+".gzl")
		if err != nil {
			t.Fatal(err)
		}
		s := sample.New(result.Network, result.Parser)
		var missing []string
		for _, rule := range result.Grammar.Rules {
			example, ok := s.Example(rule.ID)
			if !ok && !rule.Predicate && len(rule.Body.Kids) > 0 {
				missing = append(missing, rule.Display)
			}
			if example.Input == "" {
				continue
			}
			tree, err := result.Parser.Parse([]byte(example.Input), parser.Options{})
			if err != nil || !rule.Hidden && !hasNode(tree.Root(), rule.ID, example.Text) {
				t.Errorf("%s: %s is not %q in %q: %v", name, rule.Display, example.Text, example.Input, err)
			}
		}
		t.Logf("%s: %d of %d rules have no example: %v", name, len(missing), len(result.Grammar.Rules), missing)
		if len(missing) > len(result.Grammar.Rules)/4 {
			t.Errorf("%s: too few examples", name)
		}
	}
}

func TestAnExampleIsNotOneThatIsRefused(t *testing.T) {
	for text, want := range map[string]string{
		`s -> "(" r ")"; r -> !"a" ("a" | "b" "c");`:      "bc",
		`s -> "a" / r; r -> "a" | "b" "c";`:               "bc",
		`s -> "x" r "b" | "ab"; r -> "a" !"b" | "c" "c";`: "cc",
		`s -> r?; r -> !"a" "a";`:                         "",
	} {
		result, s := compile(t, text)
		if got, _ := s.Example(1); got.Text != want {
			t.Errorf("%s: got %q for %s, want %q", text, got, result.Grammar.Rules[1].Name, want)
		}
	}
}

func TestScannerStateIsWritten(t *testing.T) {
	for name, source := range map[string]string{
		"captures": `e -> o e* c; o: /< (?<t> [a-z]+) >/; c: /<\/ \k<t> >/ ends t;`,
		"owed":     `s -> (o "\n" body c)+; @insert body for o; o: /<< (?<t> [A-Z]+)/; c: /\k<t> \n/ ends t;`,
		"columns":  `@allow w in s; s -> m; m -> $align p ($margin p)* $dedent; p -> "k" ":" ("v" | &"k" m); w: /[ \n]+/;`,
		"prefixes": `@prefix q; s -> b+; b -> "x" "\n" | q b+ $dedent; q: "> ";`,
		"gaps":     `@allow w in s; s -> ("a" $adjacent "-" | "-" !$adjacent "-" | m)+; m: $bol "#"; w: /[ \n]/;`,
	} {
		_, s := compile(t, source)
		rng, longest := rand.New(rand.NewPCG(0, 0)), 0
		for range 20 {
			text, ok := s.Sentence(rng, 20)
			if !ok {
				t.Fatalf("%s: no sentence", name)
			}
			longest = max(longest, len(text))
		}
		if longest < 20 {
			t.Errorf("%s: the longest sentence has %d bytes", name, longest)
		}
	}
}

// This predicate calls itself for ever behind an empty token.
func TestAParseThatPassesACapCostsItsWholeAllowance(t *testing.T) {
	_, s := compile(t, `s -> !(em s) "a"*; em: /b*/;`)
	if read, steps := s.Read("a", nil); read != nil || steps != s.Options("a").MaxSteps {
		t.Errorf("got %v in %d steps", read, steps)
	}
}

func TestALeftRecursiveTriviaRuleIsReadAsTrivia(t *testing.T) {
	result, s := compile(t, `@allow note in s; s -> "1" "2"; note -> "#" | note "!";`)
	if r, _ := s.Read("1#!!2", tokens(result.Grammar, "1 2")); r == nil || r.Tokens[1].Gap != 1 {
		t.Errorf("the reading is %+v", r)
	}
}
