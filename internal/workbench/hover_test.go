package workbench_test

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"

	"gzl/analysis/diag"
	"gzl/grammars"
	"gzl/internal/analysis/grammar"
	"gzl/internal/workbench"
	"gzl/parser"
)

func TestHover(t *testing.T) {
	for text, want := range map[string]string{
		"s -> ‸r \"z\";\n// A <script> *tag*.\nr -> \"```\" \"x\"* | \"<b>\" r;": "````gzl\nr -> \"```\" \"x\"* | \"<b>\" r;\n````\n\n" +
			"A \\<script\\> \\*tag\\*.\n\n**Starts with** ````\"```\"```` `\"<b>\"`\n\n**Example**\n````text\n```\n````",
		`s -> ‸r "z"; r -> "a"?;`:  "```gzl\nr -> \"a\"?;\n```\n\n**Starts with** `\"a\"`\n\nIt can be empty.",
		`s -> ‸t; t: /a{2}/;`:      "```gzl\nt: /a{2}/;\n```\n\n**Example**\n```text\naa\n```",
		`s -> ‸r (; r -> "a";`:     "```gzl\nr -> \"a\";\n```",
		`s -> l<"a">; l<x> -> ‸x;`: "`x`: a parameter of `l`",
		`s -> "a" ‸$eof;`:          "```gzl\n$eof\n```\n\nHolds at the end of the input. It consumes nothing.",
		`s -> "a" ‸| "b";`:         "",
		`s -> a ‸/ b; a -> "x"; b -> "x" | "y";`: "**This text has two parses**\n```text\nx\n```\n\n" +
			"**This one wins**\n```text\n(s (a \"x\"))\n```\n\n**over**\n```text\n(s (b \"x\"))\n```",
	} {
		f := open(t, text)
		if got, _ := f.Hover(f.start); got != want {
			t.Errorf("%s\n got %q\nwant %q", text, got, want)
		}
	}
}

func TestHoverOnEachKindOfOperator(t *testing.T) {
	for text, want := range map[string]string{
		`s -> "i" s ("e" s)‸?+ | "x";`:                `(s "i" (s "i" (s "x") "e" (s "x")))`,
		`s -> "i" s ("e" s)?‸- | "x";`:                `(s "i" (s "i" (s "x")) "e" (s "x"))`,
		`@precedence p left; e -> e "+" e ‸%p | "n";`: `(e (e (e "n") "+" (e "n")) "+" (e "n"))`,
	} {
		f := open(t, text)
		if got, _ := f.Hover(f.start); !strings.Contains(got, "**This one wins**\n```text\n"+want) {
			t.Errorf("%s: got\n%s", text, got)
		}
	}
}

// A number passes for a target in the shortest derivation, and only a predicate refuses it.
func TestHoverExampleInPythonParses(t *testing.T) {
	source, _ := grammars.Source("python")
	source = strings.ReplaceAll(source, "@embed", "// @embed") // its guest is not beside it
	f := open(t, strings.Replace(source, "\nfor ", "\n‸for ", 1))
	hover, _ := f.Hover(f.start)
	_, text, _ := strings.Cut(hover, "**Example**\n```text\n")
	python, _ := grammars.Load("python")
	if _, err := python.Parse([]byte(strings.TrimSuffix(text, "```")), parser.Options{}); err != nil || !strings.HasPrefix(text, "for ") {
		t.Errorf("%q: %v", text, err)
	}
}

func TestHints(t *testing.T) {
	f := open(t, `s -> l<"a"> ";" l<"b"+> ("x" | "y"); l<x> -> x "c" | x "d";`)
	var got []string
	for _, d := range f.Hints(0, len(f.File().Text)) {
		got = append(got, fmt.Sprint(d.Span.Text(), " ", d.Class))
	}
	if strings.Join(got, "; ") != `x "c" | x "d" LL(*)` || len(f.Hints(0, 5)) > 0 {
		t.Error(got)
	}
}

// BenchmarkRequests times each feature on the largest bundled grammar, at every name in turn.
func BenchmarkRequests(b *testing.B) {
	text, err := grammars.Source("javascript")
	if err != nil {
		b.Fatal(err)
	}
	f := open(b, text)
	entries := f.Outline()
	for _, request := range []struct {
		name string
		ask  func(start, end int)
	}{
		{"hover", func(at, _ int) { f.Hover(at) }},
		{"references", func(at, _ int) { f.References(at) }},
		{"rename", func(at, _ int) { _, _ = f.Rename(at, "renamed") }},
		{"complete", func(_, end int) { f.Complete(end - 1) }},
		{"inline", func(at, _ int) { f.Inline(b.Context(), at) }},
		{"outline", func(_, _ int) {
			f.Outline()
			f.Folds()
		}},
	} {
		b.Run(request.name, func(b *testing.B) {
			for i := 0; b.Loop(); i++ {
				whole := entries[i%len(entries)].Whole
				request.ask(whole.Start, whole.End)
			}
		})
	}
}

func TestAHintIsNoPartOfTheNotation(t *testing.T) {
	f := open(t, `s -> a "x" | a "y"; a -> "(" a? ")";`)
	hint := f.Hints(0, len(f.File().Text))[0]
	label := workbench.HintLabel(hint)
	_, found := grammar.FromText("s -> " + label + "; nested -> ;")
	if !strings.Contains(label, hint.Class.String()) || len(found) == 0 || found[0].Code != diag.Syntax {
		t.Errorf("%s reads as a term: %v", label, found)
	}
}

func TestHoverShowsUnlikeTextsOfOneOperator(t *testing.T) {
	for text, want := range map[string][]string{
		`s -> decl ‸/ e ";"; decl -> "a" d? ";"; d -> "(" d ")" | "a" | "*" d; e -> "a" | call | "1"; call -> e "(" e ")";`: {"a;", "a(a);"},
		`s -> "(" item ")" ‸/ group; item -> _e; group -> "(" _e ")"; _e -> "a" | "b" | text; text -> "'" "'";`:             {"(a)"},
		`s -> "i" e s "e" s ‸/ "i" e s | "x"; e -> "a" | "b" | "(" e ")";`:                                                  {"iaiaxex"},
	} {
		f := open(t, text)
		hover, _ := f.Hover(f.start)
		var got []string
		for _, match := range regexp.MustCompile("(?:two parses|has this)\\*\\*\n```text\n(.*)").FindAllStringSubmatch(hover, -1) {
			got = append(got, match[1])
		}
		if !slices.Equal(got, want) {
			t.Errorf("%s: got %q", text, got)
		}
	}
}
