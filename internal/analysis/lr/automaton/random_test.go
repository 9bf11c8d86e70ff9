package automaton_test

import (
	"context"
	"flag"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"gzl/analysis/diag"
	. "gzl/internal/analysis/lr/automaton"
	"gzl/internal/dev/oracle"
	"gzl/internal/importer"
)

var grammarCount = flag.Int("grammars", 300, "how many random grammars each test draws")

func readYacc(t testing.TB, text string) *Grammar {
	t.Helper()
	source, faults, err := importer.ReadYacc(&diag.File{Path: "test.y", Text: text})
	if err != nil || len(faults) > 0 {
		t.Fatalf("%v %v\n%s", faults, err, text)
	}
	return source.BNF
}

func newBuilder(g *Grammar) *Builder { return NewBuilder(g, NewBudget(context.Background(), MaxSteps)) }

func build(t testing.TB, b *Builder, algorithm Algorithm) *Automaton {
	t.Helper()
	a, err := b.Build(algorithm)
	if err != nil {
		t.Fatal(err)
	}
	return a
}

// randomYacc draws a grammar over the tokens 'a' to 'e'. Few of the oracle's need
// any state split, so half are made to: they use a few like rules in crossed contexts.
func randomYacc(seed uint64) string {
	rng := rand.New(rand.NewPCG(seed, 7))
	if seed%2 == 0 {
		return oracle.Random(rng, oracle.Features{Rules: 5, Tokens: 4, Repeats: rng.IntN(3) == 0, Levels: rng.IntN(2) == 0}).Yacc()
	}
	pick := func(words ...string) string { return words[rng.IntN(len(words))] }
	token := func() string { return pick("'a'", "'b'", "'c'", "'d'", "'e'") }
	var text strings.Builder
	ranked := rng.IntN(2) == 0
	for _, i := range rng.Perm(5) {
		if ranked && rng.IntN(4) > 0 {
			fmt.Fprintf(&text, "%%%s '%c'\n", pick("left", "left", "right", "nonassoc", "precedence"), 'a'+i)
		}
	}
	rule := func(name string, count int, alternative func() string) {
		var alternatives []string
		for range count {
			if body := alternative(); ranked && rng.IntN(5) == 0 {
				alternatives = append(alternatives, body+" %prec "+token())
			} else if !slices.Contains(alternatives, body) {
				alternatives = append(alternatives, body)
			}
		}
		fmt.Fprintf(&text, "%s: %s;\n", name, strings.Join(alternatives, " | "))
	}
	text.WriteString("%%\n")
	rule("s", 3+rng.IntN(4), func() string {
		return pick("'a'", "'b'", "'c'", "'a'", "'b'", "") + " " + pick("p", "q", "p", "q", "r") + " " + pick(token(), token(), token(), "")
	})
	stem := pick("'e'", "'e'", "'e' 'a'", "")
	for i, name := range []string{"p", "q", "r"} {
		finishes := false
		rule(name, 1+rng.IntN(2), func() string {
			if finishes {
				return pick(stem+" "+token(), stem+" "+name, stem+" r", token()+" s", "r "+token(), name+" "+token())
			}
			finishes = true
			return pick(stem, stem, stem+" "+token(), []string{"r", "r", stem}[i], []string{stem + " r", stem + " r", ""}[i])
		})
	}
	return text.String()
}

// parse runs the tables with yacc's defaults for conflicts, and returns the reductions, or "" for a refusal.
func parse(a *Automaton, tokens []Symbol) string {
	stack, log := []StateID{0}, "accept"
	tokens = append(slices.Clip(tokens), End)
	for steps := 0; len(tokens) > 0; steps++ {
		s := a.States[stack[len(stack)-1]]
		actions := s.Actions(tokens[0])
		switch {
		case len(actions) == 0 || slices.Contains(s.Refused, tokens[0]) || steps > 300: // the defaults can loop
			return ""
		case actions[0] == Shift:
			stack, tokens = append(stack, s.After(tokens[0])), tokens[1:]
		default:
			p := a.Grammar.Productions[actions[0]]
			stack = stack[:len(stack)-len(p.Right)]
			stack, log = append(stack, a.States[stack[len(stack)-1]].After(p.Left)), fmt.Sprint(log, " ", actions[0])
		}
	}
	return log
}

// eachText calls visit on every run of tokens up to a length.
func eachText(g *Grammar, prefix []Symbol, length int, visit func([]Symbol)) {
	visit(prefix)
	for token := End + 2; length > 0 && g.IsToken(token); token++ { // past End and yacc's error token
		eachText(g, append(prefix, token), length-1, visit)
	}
}

func conflictKey(kernel []string, token string, actions []string) string {
	return fmt.Sprintf("%q on %s: %q", slices.Sorted(slices.Values(kernel)), token, slices.Sorted(slices.Values(actions)))
}

// conflicts lists an automaton's conflicts in a form that does not depend on how its states are split.
func conflicts(a *Automaton) []string {
	var keys []string
	for _, s := range a.States {
		for _, token := range s.Conflicts {
			var kernel, actions []string
			for _, item := range s.Core.Kernel {
				kernel = append(kernel, a.Grammar.ItemText(item))
			}
			for _, action := range s.Actions(token) {
				if action == Shift {
					actions = append(actions, "shift")
				} else {
					actions = append(actions, a.Grammar.ItemText(a.Grammar.LastItem(int(action))))
				}
			}
			keys = append(keys, conflictKey(kernel, a.Grammar.Names[token], actions))
		}
	}
	slices.Sort(keys)
	return slices.Compact(keys)
}

// differ walks two automata side by side, and describes a token on which the merged one does not do as the exact one does.
func differ(merged, exact *Automaton) string {
	seen, work := map[[2]StateID]bool{}, [][2]StateID{{0, 0}}
	for i := 0; i < len(work); i++ {
		m, e := merged.States[work[i][0]], exact.States[work[i][1]]
		for token := range Symbol(exact.Grammar.Tokens) {
			refused := slices.Contains(e.Refused, token)
			if want := e.Actions(token); (len(want) > 0 || refused) && (!slices.Equal(m.Actions(token), want) || refused != slices.Contains(m.Refused, token)) {
				return fmt.Sprintf("states %v on %s", work[i], exact.Grammar.Names[token])
			}
		}
		for edge, to := range e.Next {
			if pair := [2]StateID{m.Next[edge], to}; to != NoState && !seen[pair] {
				seen[pair], work = true, append(work, pair)
			}
		}
	}
	return ""
}

func TestIELRActsAsCanonical(t *testing.T) {
	split, allDiffer, changed := 0, 0, 0
	seeds := []uint64{1708} // a conflict whose lookahead comes only along an edge that precedence removes
	for seed := range uint64(*grammarCount) {
		seeds = append(seeds, seed)
	}
	for _, seed := range seeds {
		text := randomYacc(seed)
		g := readYacc(t, text)
		b := newBuilder(g)
		lalr, pgm, ielr, canonical := build(t, b, LALR), build(t, b, PGM), build(t, b, IELR), build(t, b, Canonical)
		if where := differ(ielr, canonical); where != "" {
			t.Fatalf("seed %d: IELR differs in %s\n%s", seed, where, text)
		}
		if got, want := conflicts(ielr), conflicts(canonical); !slices.Equal(got, want) {
			t.Fatalf("seed %d: IELR has %q, canonical %q\n%s", seed, got, want, text)
		}
		if !strings.Contains(text, "%left") && !strings.Contains(text, "%right") && !strings.Contains(text, "%nonassoc") &&
			!strings.Contains(text, "%precedence") && pgm.Conflicted() != canonical.Conflicted() {
			t.Fatalf("seed %d: PGM and canonical disagree on whether it is LR(1)\n%s", seed, text)
		}
		explainer, _ := b.Explainer(NewBudget(t.Context(), MaxExplainSteps))
		changes := explainer.Changes(lalr)
		if silent := differ(lalr, canonical) != ""; !lalr.Conflicted() && silent != (len(changes) > 0) {
			t.Fatalf("seed %d: LALR differs: %v, but the changes are %v\n%s", seed, silent, changes, text)
		}
		eachText(g, nil, 4, func(tokens []Symbol) {
			if got, want := parse(ielr, tokens), parse(canonical, tokens); got != want {
				t.Fatalf("seed %d: %v gives %q, canonical %q\n%s", seed, g.Spell(tokens), got, want, text)
			}
		})
		a, p, i := len(lalr.States), len(pgm.States), len(ielr.States)
		split, changed = split+min(max(i-a, 0), 1), changed+min(len(changes), 1)
		if a != p && p != i && a != i {
			allDiffer++
		}
	}
	t.Logf("of %d grammars, IELR split %d, LALR silently changed %d, and LALR, PGM and IELR all differed in %d", *grammarCount, split, changed, allDiffer)
	if split == 0 || changed == 0 || allDiffer == 0 {
		t.Error("the grammars are too easy")
	}
}

// A parseCounter counts the derivations of each range of some tokens, up to two.
type parseCounter struct {
	g      *Grammar
	tokens []Symbol
	counts map[[3]int]int // by nonterminal and range
}

func countParses(g *Grammar, tokens []Symbol) int {
	c := parseCounter{g, tokens, map[[3]int]int{}}
	for width := 0; width <= len(tokens); width++ {
		for from := 0; from+width <= len(tokens); from++ {
			for grew := true; grew; {
				grew = false
				for symbol := g.Tokens; symbol < len(g.Names); symbol++ {
					total := 0
					for _, p := range g.Derivations(Symbol(symbol)) {
						total += c.count(g.Productions[p].Right, from, from+width)
					}
					if key := [3]int{symbol, from, from + width}; min(total, 2) > c.counts[key] {
						c.counts[key], grew = min(total, 2), true
					}
				}
			}
		}
	}
	return c.count(g.Productions[0].Right[:1], 0, len(tokens))
}

func (c parseCounter) count(symbols []Symbol, from, to int) int {
	switch {
	case len(symbols) == 0 && from == to:
		return 1
	case len(symbols) == 0, c.g.IsToken(symbols[0]) && (from == to || c.tokens[from] != symbols[0]):
		return 0
	case c.g.IsToken(symbols[0]):
		return c.count(symbols[1:], from+1, to)
	}
	total := 0
	for cut := from; cut <= to; cut++ {
		if n := c.counts[[3]int{int(symbols[0]), from, cut}]; n > 0 {
			total += n * c.count(symbols[1:], cut, to)
		}
	}
	return min(total, 2)
}

func TestExplanationsHold(t *testing.T) {
	kinds := map[Kind]int{}
	for seed := range uint64(*grammarCount) {
		text := randomYacc(seed)
		g := readYacc(t, text)
		g.Rank = nil
		b := newBuilder(g)
		a, harmless := build(t, b, LALR), true
		explainer, _ := b.Explainer(NewBudget(t.Context(), 100_000))
		for id, s := range a.States {
			for _, token := range s.Conflicts {
				c := explainer.Conflict(a, StateID(id), token)
				kinds[c.Kind]++
				harmless = harmless && (c.Kind == Merge || c.Kind == Lookahead)
				for _, e := range c.Examples {
					n := countParses(g, slices.Concat(e.Before, e.After))
					if n == 0 || n == 1 && c.Kind == Ambiguity || append(e.After, End)[0] != token {
						t.Fatalf("seed %d: %s on %s: %v . %v has %d parses\n%s", seed, c.Kind, g.Names[token], g.Spell(e.Before), g.Spell(e.After), n, text)
					}
				}
			}
		}
		if harmless && a.Conflicted() {
			eachText(g, nil, 4, func(tokens []Symbol) {
				if countParses(g, tokens) > 1 {
					t.Fatalf("seed %d: no conflict is an ambiguity, but %v has two parses\n%s", seed, g.Spell(tokens), text)
				}
			})
		}
	}
	t.Log(kinds)
	if kinds[Ambiguity] == 0 || kinds[Lookahead] == 0 || kinds[Merge] == 0 {
		t.Errorf("some kind never came up: %v", kinds)
	}
}
