package graph_test

import (
	"context"
	"fmt"
	"strings"
	"testing"

	"gzl/analysis/diag"
	"gzl/internal/analysis/grammar"
	"gzl/internal/analysis/graph"
	"gzl/internal/dev/testenv"
)

func build(t *testing.T, source string) (*graph.Network, []diag.Diagnostic) {
	t.Helper()
	g, faults := grammar.FromText(source)
	if diag.HasErrors(faults) {
		t.Fatalf("%s: %s", source, faults[0].Message)
	}
	return graph.Build(t.Context(), g)
}

func TestMachines(t *testing.T) {
	for _, c := range []struct{ source, want string }{
		{`s -> "x" +(",");`, `s [] 3: open:s>4 4: "x">5 5: ",">6 close>7 6: "x">5 7: return`},
		{`s -> ("x"*)*;`, `s [] 3: open:s>4 4: "x">5 close>6 5: "x">5 close>6 6: return`},
		{`s -> "a"? | "b"?;`, `s [] 3: open:s>4 4: "a">5 close>7 "b">6 5: close>7 6: close>7 7: return`},
		{`s -> "a"?- "b";`, `s [] 3: open:s>4 4: "b">5 "a">6 [0/1] 5: close>7 6: "b">5 7: return`},
		{`s -> "a" / "b" | "c";`, `s [] 3: open:s>4 4: "a">5 "b">6 "c">7 [0/1] 5: close>8 6: close>8 7: close>8 8: return`},
		// Only an empty repeat could lead round to the end, so the end does not outrank "a".
		{`s -> ("a"?-)*+;`, `s [] 3: open:s>4 4: "a">5 close>6 [0/1] 5: "a">5 close>6 [0/1] 6: return`},
		{
			`@precedence sum left; e -> e "+" e %sum | "n";`,
			`e [] 3: open:e>4 4: "n">6 5: "+">7 6: close>9 7: e%sum>8 8: close>9 9: wrap:e%sum>5 return`,
		},
		{
			`p -> c | "n"; c -> p "!";`,
			`p [] 3: open:p>4 4: "n">6 5: close>7 6: close>7 7: wrap:c>8 return 8: "!">9 9: close>10 10: wrap:p>5`,
		},
	} {
		net, _ := build(t, c.source)
		_, got, _ := strings.Cut(strings.Join(strings.Fields(net.String()), " "), "2: return ")
		if got != c.want {
			t.Errorf("%s\n got %s\nwant %s", c.source, got, c.want)
		}
	}
}

func TestAMachineForEachScope(t *testing.T) {
	net, _ := build(t, `@allow gap in s, sub ... text; s -> x text; text -> x sub; sub -> x; x -> "x"; gap -> " " x;`)
	var got []string
	for _, m := range net.Machines[1:] {
		got = append(got, fmt.Sprint(net.Grammar.Rules[m.Rule].Name, net.Scopes[net.States[m.Start].Scope]))
	}
	if want := "s[0] gap[] x[0] text[] x[] sub[0]"; strings.Join(got, " ") != want {
		t.Errorf("got %v, want %s", got, want)
	}
}

func TestBind(t *testing.T) {
	net, _ := build(t, `@precedence a right > b left > c; @precedence d; e -> e "a" e %a | e "b" e %b | e "c" e %c | e "d" e %d | "n";`)
	var got []byte
	for wrap := range grammar.LevelID(4) {
		for operand := grammar.NoLevel; operand < 4; operand++ {
			got = append(got, "-WR"[net.Bind(wrap, operand)])
		}
		got = append(got, ' ')
	}
	if want := "-WWW- -RRW- -RR-- ----- "; string(got) != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestRefusals(t *testing.T) {
	testenv.Cap(t, 1024)
	for _, c := range []struct {
		source  string
		code    diag.Code
		message string
	}{
		{`s -> &t "x"; t -> s "y" | "z";`, diag.Unproductive, "this predicate can never finish: it leads back to s, and so to itself, before any token is read"},
		{`s -> &"y" s "x" | &"y" !"y" "z";`, diag.Unproductive, "s can never finish: every way through it needs two predicates that cannot both hold"},
		{`s -> !"1" !"2" !"3" !"4" !"5" !"6" !"7" !"8" !"9" s "x" | "y";`, diag.Limit, "more than 8 different predicates stand before the left recursion of s"},
		{`s -> (` + strings.Repeat(`"x" | `, 2000) + `"y")*;`, diag.Limit, "at s, the grammar passes the limit of 3000000 options"},
		{`s -> ` + strings.Repeat(`"x"?+ `, 1000) + `;`, diag.Limit, "at s, the grammar passes the limit of 10000000 steps to connect its terms"},
	} {
		net, faults := build(t, c.source)
		if net != nil || len(faults) != 1 || faults[0].Code != c.code || faults[0].Message != c.message {
			t.Errorf("%.60s: got %+v", c.source, faults)
		}
	}
}

func TestCancelled(t *testing.T) {
	g, _ := grammar.FromText(`s -> "x";`)
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if net, faults := graph.Build(ctx, g); net != nil || faults != nil {
		t.Errorf("got %v, %v", net, faults)
	}
}
