package automaton_test

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"testing"

	. "gzl/internal/analysis/lr/automaton"
)

const (
	// crossed is LR(1) but not LALR(1).
	crossed = `s: 'a' p 'c' | 'a' q 'd' | 'b' q 'c' | 'b' p 'd'; p: 'x'; q: 'x';`
	// silent is the first figure of Denny and Malloy: merging lets %left refuse "baab".
	silent = `s: 'a' t 'a' | 'b' t 'b'; t: 'a' | 'a' 'a';`
)

func TestStatesAndConflicts(t *testing.T) {
	for _, c := range []struct{ grammar, want string }{
		{`%% s: c c; c: 'c' c | 'd';`, "8/0 8/0 8/0 11/0"},
		{`%% ` + crossed, "14/2 15/0 15/0 15/0"},
		{`%left 'a' %% ` + silent, "10/0 10/0 12/0 12/0"},
		{`%% e: e '+' e | 'n';`, "6/1 6/1 6/1 6/1"},
		{`%nonassoc '<' %% e: e '<' e | 'n';`, "6/0 6/0 6/0 6/0"},
		{`%left 'a' %% top: s | 'y' z; z: 'a' u 'a' | 'b' u 'b'; u: 'a' | 'a' 'a'; ` + crossed, "24/2 25/0 27/0 27/0"},
	} {
		var got []string
		b := newBuilder(readYacc(t, c.grammar))
		for _, algorithm := range Algorithms {
			a := build(t, b, algorithm)
			got = append(got, fmt.Sprintf("%d/%d", len(a.States), len(conflicts(a))))
		}
		if strings.Join(got, " ") != c.want {
			t.Errorf("%s: states/conflicts %v, want %s", c.grammar, got, c.want)
		}
	}
}

// exponential needs a core for each subset of its n rules (Ukkonen 1983).
func exponential(n int) string {
	var tokens, rules strings.Builder
	for i := range n {
		fmt.Fprintf(&tokens, "%%token A%d B%d\n", i, i)
		fmt.Fprintf(&rules, "s: r%d; r%d: B%d", i, i, i)
		for j := range n {
			if j != i {
				fmt.Fprintf(&rules, " | A%d r%d", j, i)
			}
		}
		rules.WriteString(";\n")
	}
	return tokens.String() + "%%\n" + rules.String()
}

func TestBudgetAndCancellation(t *testing.T) {
	g := readYacc(t, exponential(30))
	if _, err := NewBuilder(g, NewBudget(t.Context(), 1_000_000)).Build(LALR); !errors.Is(err, ErrLimit) {
		t.Errorf("past the budget: %v", err)
	}
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := NewBuilder(g, NewBudget(ctx, MaxSteps)).Build(IELR); !errors.Is(err, context.Canceled) {
		t.Errorf("cancelled: %v", err)
	}
}

func TestABudgetCanRunOutAtAnyStep(t *testing.T) {
	g := readYacc(t, `%left 'a' %% `+silent)
	for _, algorithm := range Algorithms {
		want := build(t, newBuilder(g), algorithm).String()
		for steps := 0; ; steps++ {
			a, err := NewBuilder(g, NewBudget(t.Context(), steps)).Build(algorithm)
			if err == nil {
				if a.String() != want {
					t.Errorf("%s with %d steps:\n%s", algorithm, steps, a)
				}
				break
			}
		}
	}
}
