package diagram

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"gzl/internal/analysis/grammar"
	"gzl/internal/analysis/pipeline"
)

func TestRailroad(t *testing.T) {
	for _, c := range []struct{ grammar, boxes, notes, links string }{
		{`s -> "a" .x=r t; r -> "b"; t: /c/;`, `["a" x=r t]`, `[]`, `[#rule-r #token-t]`},
		{`s -> "a" / "b"?+ "c"*-;`, `["a" "b" "c"]`, `[1. 2. greedy non-greedy]`, `[]`},
		{`s -> "a" +("," ";");`, `["a" ";" ","]`, `[]`, `[]`}, // the way back runs from right to left
		{`s -> !("a" "b") &$break "a" $eol;`, `["a" "b" $break "a" $eol]`, `[unless next only if next]`, `[]`},
		{`@precedence p left; s -> s "+" s #sum %p | "x";`, `[s "+" s "x"]`, `[#sum %p]`, `[#rule-s #rule-s]`},
		{`s -> "<script>" '"/><a&amp;' "</svg>";`, `["<script>" '"/><a&amp;' "</svg>"]`, `[]`, `[]`},
		{`s -> ;`, `[]`, `[]`, `[]`},
	} {
		p := readPicture(t, Definitions(load(t, c.grammar))[0].SVG())
		expect(t, c.grammar, p.texts(), c.boxes)
		expect(t, c.grammar, p.notes, c.notes)
		expect(t, c.grammar, p.links, c.links)
	}
}

func TestEveryLinkHasOneDefinition(t *testing.T) {
	definitions := Definitions(load(t, `t: /x/; s -> list<t> list<"y"> 語 !t; list<x> -> x +(","); 語 -> u; u: "u" !/<b>/;`))
	var names, anchors []string
	for _, d := range definitions {
		names, anchors = append(names, d.Name), append(anchors, "#"+d.Anchor)
	}
	expect(t, "order", names, `[s list<t> list<"y"> 語 t u]`)
	if len(slices.Compact(slices.Sorted(slices.Values(anchors)))) != len(anchors) {
		t.Errorf("anchors repeat: %v", anchors)
	}
	for _, d := range definitions {
		for _, link := range readPicture(t, d.SVG()).links {
			if !slices.Contains(anchors, link) {
				t.Errorf("%s links to %s, which is not among %v", d.Name, link, anchors)
			}
		}
	}
}

// A grammar is drawn while it is being typed.
func TestRailroadOfEveryPrefix(t *testing.T) {
	const text = `@precedence p; s -> a<"x"> *(,) !(b | gone) .n=/x/ %p | $never / t %q; a<x> -> x?+ &$eof; b -> b; t: "t"; @insert i after t;`
	for end := range len(text) + 1 {
		g, _ := grammar.FromText(text[:end])
		for _, d := range Definitions(g) {
			readPicture(t, d.SVG())
		}
	}
}

func randomTerm(rng *rand.Rand, depth int, terms *int) string {
	if depth == 0 || rng.IntN(5) == 0 {
		*terms++
		return fmt.Sprintf(`"%s%d"`, strings.Repeat("w", rng.IntN(20)), *terms)
	}
	kids := make([]string, 1+rng.IntN(4))
	for i := range kids {
		kids[i] = randomTerm(rng, depth-1, terms)
	}
	pick := func(from ...string) string { return from[rng.IntN(len(from))] }
	group := "(" + strings.Join(kids, pick(" ", " ", " | ", " / ")) + pick("", "", "", " |") + ")"
	switch rng.IntN(6) {
	case 0:
		return group + pick("*(", "+(") + randomTerm(rng, depth-1, terms) + ")" + pick("", "+")
	case 1:
		return "!" + group
	default:
		return group + pick("", "", "?", "*", "+", "?-", "++")
	}
}

func TestRandomRailroadsAreWhole(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 2))
	for range 300 {
		terms := 0
		text := "s -> " + randomTerm(rng, 3, &terms) + ";"
		p := readPicture(t, Definitions(load(t, text))[0].SVG())
		if len(p.boxes) != terms {
			t.Fatalf("%s: %d boxes for %d terms", text, len(p.boxes), terms)
		}
		// Only the two end marks have loose ends.
		if loose := p.looseEnds(); len(loose) != 4 {
			t.Fatalf("%s: loose ends at %v", text, loose)
		}
	}
}

// looseEnds lists the ends of tracks, and the sides of boxes, that touch no other track or box.
func (p picture) looseEnds() (loose []point) {
	lines := slices.Clone(p.tracks)
	for _, b := range p.boxes {
		lines = append(lines, []point{{b.x, b.y + b.height/2}, {b.x + b.width, b.y + b.height/2}})
	}
	touches := func(line []point, at point) bool {
		for i := 1; i < len(line); i++ {
			a, b := line[i-1], line[i]
			straight := a.x == b.x || a.y == b.y
			if at == a || at == b || straight && min(a.x, b.x) <= at.x && at.x <= max(a.x, b.x) && min(a.y, b.y) <= at.y && at.y <= max(a.y, b.y) {
				return true
			}
		}
		return false
	}
	for i, line := range lines {
		others := slices.Concat(lines[:i], lines[i+1:])
		for _, end := range []point{line[0], line[len(line)-1]} {
			if !slices.ContainsFunc(others, func(other []point) bool { return touches(other, end) }) {
				loose = append(loose, end)
			}
		}
	}
	return loose
}

func TestLongSequencesFold(t *testing.T) {
	p := readPicture(t, Definitions(load(t, "s -> "+strings.Repeat(`"keyword" `, 40)+";"))[0].SVG())
	if p.width > pageWidth+60 || len(p.boxes) != 40 {
		t.Errorf("%d boxes in a width of %d", len(p.boxes), p.width)
	}
}

func TestAnUndefinedNameIsDrawn(t *testing.T) {
	for text, want := range map[string]string{
		`s -> "a" gone "b";`:                 `["a" gone "b"]`,
		`s -> gone* | $gone;`:                `[gone $gone]`,
		`s -> !gone "a" | &gone "b";`:        `[gone "a" gone "b"]`,
		`s -> !one "a" | !two "b";`:          `[one "a" two "b"]`,
		`s -> l<"a", "b">; l<x> -> x;`:       `[l<"a", "b">]`,
		`s -> l<one> l<two>; l<x> -> x "a";`: `[l<one> l<two>]`,
	} {
		g, _ := grammar.FromText(text)
		expect(t, text, readPicture(t, Definitions(g)[0].SVG()).texts(), want)
	}
}

func TestRailroadOfTheFormsThatAreExpanded(t *testing.T) {
	for text, want := range map[string]string{
		`s -> "(" .x=$any<")"> ")" "a";`:          `["(" x=$any<")"> ")" "a"]`,
		`s -> "a" $adjacent "b";`:                 `["a" $adjacent "b"]`,
		`s -> $align "a" ($margin "a")* $dedent;`: `[$align "a" $margin "a" $dedent]`,
		`s -> "a"; s |-> "b";`:                    `["a" "b"]`,
	} {
		g, _ := grammar.FromText(text)
		expect(t, text, readPicture(t, Definitions(g)[0].SVG()).texts(), want)
	}
}

// An imported file can use names that only its importer defines.
func TestRailroadOfAnImportedRule(t *testing.T) {
	result, err := pipeline.Compile(t.Context(), fstest.MapFS{
		"a.gzl": {Data: []byte(`@import "b.gzl"; s -> list; item: /x/;`)},
		"b.gzl": {Data: []byte(`list -> item +(comma); comma: ",";`)},
	}, "a.gzl")
	if err != nil {
		t.Fatal(err)
	}
	expect(t, "list", readPicture(t, Definitions(result.Grammar)[1].SVG()).links, `[#token-item #token-comma]`)
}
