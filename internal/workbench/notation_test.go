package workbench_test

import (
	"slices"
	"strings"
	"testing"

	"gzl/analysis/diag"
	"gzl/grammars"
	"gzl/internal/analysis/grammar"
	"gzl/internal/analysis/syntax"
)

func TestEveryKeywordHasAHover(t *testing.T) {
	texts := []string{`s -> "a"; s ‸|-> "b";`, `s -> "a"; s ‸/-> "a";`, `s -> t; t: /(?<x>a)/ ‸ends x;`}
	for _, word := range slices.Concat(syntax.Directives, grammar.Builtins) {
		texts = append(texts, "‸"+word)
	}
	for _, text := range texts {
		f := open(t, text)
		word := strings.Fields(f.File().Text[f.start:])[0]
		if hover, _ := f.Hover(f.start); !strings.Contains(hover, word) {
			t.Errorf("%s: got %q", text, hover)
		}
	}
}

func TestHoverShowsAddedAlternatives(t *testing.T) {
	f := open(t, `@import "b.gzl"; ‸s |-> "b";`, `s -> "a";`)
	if hover, _ := f.Hover(f.start); !strings.Contains(hover, "s -> \"a\";\ns |-> \"b\";") || f.Outline()[0].Detail != "|->" {
		t.Errorf("got %q, %v", hover, f.Outline())
	}
}

func TestNavigationOfDialectsGuestsAndCaptures(t *testing.T) {
	checkMarked(t, func(f fixture) []diag.Span { return f.Definition(f.start) },
		`@import "b.gzl"; «r» |-> "b" ‸r; ¶ «r» -> "a";`,
		`s -> t; t: /t/; @embed t "‸b.gzl"; ¶ «»g -> "t";`,
		`s -> a b; a: /(?<«tag»>a)/; b: /b\k<‸tag>/;`,
		`@import "gzl:‸json";`,
		`@import "gzl:json"; @highlight type ‸string;`,
	)
	checkMarked(t, func(f fixture) []diag.Span { return spans(f.References(f.start)) },
		`s -> a b d; a: /(?<«‸tag»>a)/; b: /b\k<«tag»>/ ends «tag»; d: /\[(?<tag>=*)\[.*?\]\k<tag>\]/;`,
		`s -> «t» u; «‸t»: /t/; u: /u/; @tie «t» > u; @compete «t», u; @prefix «t»; @embed «t» json; @insert i for «t»;`,
		`s -> .«n»=t .body=t; t: /t/; @embed s.body by s.«‸n»;`,
		`@import "b.gzl"; @replace «‸r» -> "b"; ¶ s -> «r»; «r» -> "a";`,
	)
}

func TestRenamingInDialectsAndCaptures(t *testing.T) {
	for text, want := range map[string]string{
		`s -> a b; a: /(?<‸tag>a)/; b: /b\k<tag>/ ends tag;`:       `s -> a b; a: /(?<x>a)/; b: /b\k<x>/ ends x;`,
		`s -> r; ‸r -> "a"; ¶ @import "a.gzl"; @replace r -> "b";`: `s -> x; x -> "a"; ¶ @import "a.gzl"; @replace x -> "b";`,
		`s -> r; ‸r -> "a"; ¶ @import "a.gzl"; r |-> "b";`:         `s -> x; x -> "a"; ¶ @import "a.gzl"; x |-> "b";`,
		`s -> ‸t; t: /t/; @embed t "b.gzl"; ¶ g -> "t";`:           `s -> x; x: /t/; @embed x "b.gzl"; ¶ g -> "t";`,
		`@import "gzl:json"; @highlight type ‸string;`:             "string belongs to a bundled grammar, which cannot be changed",
	} {
		f := open(t, files(text)...)
		edits, err := f.Rename(f.start, "x")
		got := f.after(edits)
		if err != nil {
			got = err.Error()
		}
		if got != want {
			t.Errorf("%s\n got %s\nwant %s", text, got, want)
		}
	}
}

func TestRefactoringsHeedDialectsAndGuests(t *testing.T) {
	checkRefactoring(t, func(f fixture) (diag.Fix, bool) { return f.Inline(t.Context(), f.start) }, map[string]string{
		`s -> ‸r; r -> "a"; ¶ @import "a.gzl"; r |-> "b";`:           "",
		`s -> ‸r; r -> "a"; ¶ @import "a.gzl"; @replace r -> "b";`:   "",
		`s -> .body=‸r; r -> "a"; @embed s.body json;`:               "",
		`s -> ‸r t; r -> "a"; t: /t/; @embed t "b.gzl"; ¶ g -> "t";`: `s -> "a" t; t: /t/; @embed t "b.gzl"; ¶ g -> "t";`,
	})
	checkRefactoring(t, func(f fixture) (diag.Fix, bool) { return f.Extract(t.Context(), f.start, f.end) }, map[string]string{
		`@import "b.gzl"; s |-> ‸"b" "c"‸; ¶ s -> "a";`:   "@import \"b.gzl\"; s |-> s_part;\ns_part -> \"b\" \"c\"; ¶ s -> \"a\";",
		`s -> .body="a" ‸.body="b"‸; @embed s.body json;`: "",
	})
}

func TestCompletionOfDirectivesForTokensAndGuests(t *testing.T) {
	const rest = "\nr -> .x=t; t: /(?<tag>t)/;"
	bundled := strings.Join(slices.Sorted(slices.Values(grammars.Names())), " ")
	for text, want := range map[string]string{
		`@precedence p > $‸`: "$rest", `@tie ‸`: "t", `@prefix ‸`: "t", `@compete t, ‸`: "t $any", `@replace ‸`: "r t", `@replace q -> .‸`: "x", `r |-> .‸`: "x",
		`@editor ‸`: strings.Join(syntax.EditorKeys, " "), `@import "gzl:‸";`: strings.Join(grammars.Names(), " "), `s -> "gzl:‸";`: "",
		`@embed ‸`: "r t", `@embed r.‸`: "x", `@embed r.x ‸`: bundled + " by", `@embed t ‸`: bundled + " by",
		`@embed r.x by ‸`: "r t", `@embed r.x by r.‸`: "x", `@embed r.x json ‸`: "quietly",
		`@branches ‸`: "t", `@branches t, r.‸`: "x", `@branches t, r.x, ‸`: "t", `@branches t, r.x, t ‸`: "quietly",
		`u: ‸`: "$bol", `u: $‸`: "$bol", `u: "a" ‸`: "ends", `u: "a" ends ‸`: "tag", `u: /\k<‸>/;`: "tag",
	} {
		f := open(t, text+rest)
		list, _ := f.Complete(f.start)
		var got []string
		for _, c := range list {
			got = append(got, c.Text)
		}
		if strings.Join(got, " ") != want {
			t.Errorf("%s: got %v, want %s", text, got, want)
		}
	}
}
