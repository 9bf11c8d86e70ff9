package pipeline_test

import (
	"flag"
	"slices"
	"strings"
	"testing"

	"gzl/analysis/diag"
	"gzl/internal/dev/oracle"
	"gzl/parser"
)

var fixGrammars = flag.Int("fixes", 100, "how many random grammars to try the sure fixes of")

// Each fix must leave a clean grammar, which gives the example the tree that its title promises.
func TestFixes(t *testing.T) {
	for _, c := range []struct {
		source, text string
		trees        []string
	}{
		{`s -> "i" s ("e" s)? | "x";`, "iixex", []string{
			`(s "i" (s "i" (s "x") "e" (s "x")))`, `(s "i" (s "i" (s "x")) "e" (s "x"))`,
		}},
		{`s -> a | "y" | b #other; a -> "x" | "a"; b -> "x" | "b";`, "x", []string{`(s (a "x"))`, `(other (b "x"))`}},
		{`s -> ((a) | .n=b) "!"; a -> "x" | "a"; b -> "x" | "b";`, "x!", []string{`(s (a "x") "!")`, `(s (b "x") "!")`}},
		{`s -> "x" | "x";`, "x", []string{`(s "x")`}},
		{`e -> e "+" e | "n";`, "n+n+n", []string{
			`(e (e (e "n") "+" (e "n")) "+" (e "n"))`, `(e (e "n") "+" (e (e "n") "+" (e "n")))`,
		}},
		{`@precedence a; e -> e "+" e %a | "n";`, "n+n+n", []string{
			`(e (e (e "n") "+" (e "n")) "+" (e "n"))`, `(e (e "n") "+" (e (e "n") "+" (e "n")))`,
		}},
		{`e -> "-" e | e "+" e #sum | "(" e ")" | "n";`, "-n+n", []string{
			`(sum (e "-" (e "n")) "+" (e "n"))`, `(sum (e "-" (e "n")) "+" (e "n"))`, `(e "-" (sum (e "n") "+" (e "n")))`,
		}},
		{`@precedence a left; @precedence b left; e -> e "+" e %a | e "&" e %b | "n";`, "n+n&n", []string{
			`(e (e (e "n") "+" (e "n")) "&" (e "n"))`, `(e (e "n") "+" (e (e "n") "&" (e "n")))`,
		}},
		{`s -> a?(b)?; a -> "x"; b -> "x";`, "x", []string{`(s (a "x"))`, `(s (b "x"))`}},
		{`s -> "a" / "b";`, "b", []string{`(s "b")`}},
		{`s -> "a"*+;`, "a", []string{`(s "a")`}},
	} {
		_, report := check(t, c.source)
		var trees []string
		for _, fix := range report.Diagnostics[0].Fixes {
			source := apply(c.source, fix.Edits)
			result, fixed := check(t, source)
			if codes(fixed) != "" {
				t.Fatalf("%s: %s gives [%s]", fix.Title, source, codes(fixed))
			}
			tree, err := result.Parser.Parse([]byte(c.text), parser.Options{})
			if err != nil {
				t.Fatalf("%s: %v", source, err)
			}
			trees = append(trees, tree.String())
		}
		if !slices.Equal(trees, c.trees) {
			t.Errorf("%s: the fixes give %q", c.source, trees)
		}
	}
}

func apply(text string, edits []diag.Edit) string {
	for _, e := range slices.SortedFunc(slices.Values(edits), func(a, b diag.Edit) int { return b.Span.Start - a.Span.Start }) {
		text = text[:e.Span.Start] + e.Text + text[e.Span.End:]
	}
	return text
}

// The editor offers a sure fix without a second check, so here that check is made.
func TestSureFixesEndTheirFault(t *testing.T) {
	tried := 0
	for seed := range uint64(*fixGrammars) {
		source := oracle.Seeded(seed).String()
		_, report := check(t, source)
		for _, d := range report.Diagnostics {
			for _, fix := range d.Fixes {
				if !fix.Sure {
					continue
				}
				tried++
				fixed := apply(source, fix.Edits)
				_, after := check(t, fixed)
				for _, left := range after.Diagnostics {
					if blames(fix, d, left, report.Diagnostics) {
						t.Errorf("seed %d: %s leaves %q in\n%s", seed, fix.Title, left.Message, fixed)
					}
				}
			}
		}
	}
	if tried < *fixGrammars/4 {
		t.Errorf("only %d fixes were tried", tried)
	}
}

// blames reports whether a diagnostic that is left after a fix for d is d itself, or the fix's doing.
func blames(fix diag.Fix, d, left diag.Diagnostic, before []diag.Diagnostic) bool {
	edit := fix.Edits[0]
	switch {
	case left.Code == diag.IneffectiveOperator && d.Code == diag.Ambiguous:
		return len(fix.Edits) == 1 && left.Span.Start == edit.Span.Start
	case left.Code == diag.Ambiguous && d.Code == diag.Ambiguous:
		return left.Message == d.Message && left.Span.Start == d.Span.Start && slices.EqualFunc(left.Trees, d.Trees, (*diag.Tree).Equal) && len(fix.Edits) == 1
	case left.Code == diag.Ambiguous:
		return !slices.ContainsFunc(before, func(old diag.Diagnostic) bool { return old.Code == diag.Ambiguous || old.Code == diag.Unproven })
	}
	return false
}

func TestPrecedenceFixesNameTheirOperators(t *testing.T) {
	for source, want := range map[string][]string{
		`e -> e "+" e | e "-" e | e ("*" | "/") e | "-" e | e "^" e | "n";`: {
			`Use the usual order: "^" > prefix "-" > "*" "/" > "+" "-"`,
			`Use the written order: "+" > "-" > "*" "/" > prefix "-" > "^"`,
			`Put "+" "-" "*" "/" prefix "-" "^" on one level, grouping to the left`,
		},
		`e -> e "=" e | e eq e | e "and" e | "n"; eq -> "==" | "!=";`:                {`Use the usual order: "==" "!=" > "and" > "="`},
		`e -> e "or" e | e "=" e | "n";`:                                             {`Use the usual order: "=" > "or"`},
		`@precedence p left > s left; e -> e "+" e %s | e "*" e %p | e "-" e | "n";`: {`Put "+" "-" on one level, as is usual`},
		`@precedence p left > c left; e -> e "<" e %c | e "*" e %p | e "-" e | "n";`: {`Use the usual order: "*" > "-" > "<"`},
		`e -> e "@" e | "n";`: {`Group "@" to the left`, `Group "@" to the right`},
	} {
		_, report := check(t, source)
		fixes := report.Diagnostics[0].Fixes
		for i, title := range want {
			if i >= len(fixes) || fixes[i].Title != title {
				t.Fatalf("%s: fix %d is not %s: %v", source, i, title, fixes)
			}
			if _, fixed := check(t, apply(source, fixes[i].Edits)); codes(fixed) != "" {
				t.Errorf("%s gives [%s]", apply(source, fixes[i].Edits), codes(fixed))
			}
		}
	}
}

func TestTheFirstPrecedenceFixIsArithmetic(t *testing.T) {
	const source = `e -> e "+" e | e "*" e | e "-" e | "n";`
	_, report := check(t, source)
	result, _ := check(t, apply(source, report.Diagnostics[0].Fixes[0].Edits))
	tree, err := result.Parser.Parse([]byte("n-n+n*n"), parser.Options{})
	if want := `(e (e (e "n") "-" (e "n")) "+" (e (e "n") "*" (e "n")))`; err != nil || tree.String() != want {
		t.Errorf("got %v, %v", tree, err)
	}
}

// The fix that a caption names gives the example that caption's tree, if it leaves a clean grammar.
func TestCaptionsNameTheFixThatChoosesTheirTree(t *testing.T) {
	sources := []string{`e -> e "+" e | e "*" e | "n";`, `e -> "-" e | e "^" e | "n";`, `s -> "i" s ("e" s)? | "x";`}
	for seed := range uint64(3 * *fixGrammars) {
		sources = append(sources, oracle.Seeded(seed).String())
	}
	tried := 0
	for _, source := range sources {
		_, report := check(t, source)
		for _, d := range report.Diagnostics {
			for side, caption := range d.Captions {
				named := slices.IndexFunc(d.Fixes, func(fix diag.Fix) bool { return strings.HasSuffix(caption, "\nFix: "+fix.Title) })
				if named < 0 {
					continue
				}
				fixed := apply(source, d.Fixes[named].Edits)
				result, after := check(t, fixed)
				if diag.HasErrors(after.Diagnostics) {
					continue
				}
				tried++
				tree, err := result.Parser.Parse([]byte(*d.Example), parser.Options{})
				if err != nil || tree.String() != d.Trees[side].String() && tree.String() == d.Trees[1-side].String() {
					t.Errorf("%s\n%s\ngives %v, %v", fixed, caption, tree, err)
				}
			}
		}
	}
	if tried < 20 {
		t.Errorf("only %d captions were tried", tried)
	}
}
