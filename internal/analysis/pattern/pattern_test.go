package pattern

import (
	"math/rand/v2"
	"regexp"
	"regexp/syntax"
	"slices"
	"testing"
	"unicode/utf8"
)

func randomRegex(rng *rand.Rand, depth int) string {
	atoms := []string{"a", "é", "K", "(?i:k)", `\p{L}`, `\p{Lu}`, `[^a]`, ".", `\n`, "(?:)"}
	if depth == 0 {
		return atoms[rng.IntN(len(atoms))]
	}
	a, b := randomRegex(rng, rng.IntN(depth)), randomRegex(rng, depth-1)
	return "(?:" + []string{a + b, a + b, a + "|" + b, b + "*", b + "+", b + "?", b + "{2}"}[rng.IntN(7)] + ")"
}

// Go's regexp is the oracle, both for matching and for the shortest common text.
func TestAgreesWithRegexp(t *testing.T) {
	texts := []string{""}
	for i := 0; utf8.RuneCountInString(texts[i]) < 3; i++ {
		for _, r := range "aéKk\u212a\n1" {
			texts = append(texts, texts[i]+string(r))
		}
	}
	rng := rand.New(rand.NewPCG(1, 0))
	draw := func() (*Pattern, *regexp.Regexp) {
		source := randomRegex(rng, 3)
		re, err := syntax.Parse(source, syntax.Perl)
		if err != nil {
			t.Fatal(err)
		}
		return New(re), regexp.MustCompile(`\A` + source + `\z`)
	}
	for range 150 {
		p, wantP := draw()
		q, wantQ := draw()
		for _, text := range texts {
			if p.Matches(text) != wantP.MatchString(text) {
				t.Fatalf("%s on %q: got %v", wantP, text, p.Matches(text))
			}
		}
		both := func(text string) bool { return text != "" && wantP.MatchString(text) && wantQ.MatchString(text) }
		got, ok := Join(2, p, q).Search(Origin, func(at Tuple) bool { return p.Accepts(at[0]) && q.Accepts(at[1]) })
		if ok && !CanMatchAlike(p, q) {
			t.Fatalf("%s and %s both begin %q", wantP, wantQ, got)
		}
		first := slices.IndexFunc(texts, both)
		if ok && !both(got) || first >= 0 && (!ok || utf8.RuneCountInString(got) > utf8.RuneCountInString(texts[first])) {
			t.Fatalf("%s and %s: got %q, %v", wantP, wantQ, got, ok)
		}
	}
}

func TestALazyPatternEndsWhereRegexpDoes(t *testing.T) {
	for _, source := range []string{`a.*?b|c[^b]*`, `a(?:cb|.)*?b`, `(?:a|ab)+?c?`, `a??b*`, `(?:a*?b)*c`} {
		re, err := syntax.Parse(source, syntax.Perl)
		if err != nil {
			t.Fatal(err)
		}
		p, want := compile(re, preferred), regexp.MustCompile(`\A(?:`+source+`)`)
		for texts := []string{""}; len(texts[0]) <= 5; texts = texts[1:] {
			text, end := texts[0], -1
			texts = append(texts, text+"a", text+"b", text+"c")
			for i := range len(text) + 1 {
				if p.Matches(text[:i]) {
					end = i
				}
			}
			if match := want.FindStringIndex(text); match == nil && end >= 0 || match != nil && match[1] != end {
				t.Fatalf("%s on %q: ends at %d, want %v", source, text, end, match)
			}
		}
	}
}
