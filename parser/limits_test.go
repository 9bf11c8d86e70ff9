package parser_test

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"gzl/internal/dev/testenv"
	"gzl/parser"
)

// TestCaps has the caps that Options set. These are the fixed ones, and the default for held text.
func TestLimits(t *testing.T) {
	chain := func(n int, format string) string {
		var out strings.Builder
		for i := range n {
			fmt.Fprintf(&out, format, i, i+1)
		}
		return out.String()
	}
	rng := rand.New(rand.NewPCG(1, 1))
	coins := make([]byte, 1<<20)
	for i := range coins {
		coins[i] = "ab"[rng.IntN(2)]
	}
	const tables, loops = "larger parse tables than the limit", "without reading anything"
	for _, c := range []struct {
		name, grammar, text, want string
		mebibytes                 int64
	}{
		{"held text", "json", `"` + strings.Repeat("a", 64<<20) + `"`, "the limit of 67108864 bytes", 64},
		{"lookahead tables", `s -> p "x" | q "y"; p -> (c | "a" ` + strings.Repeat("c ", 24) + `"!")*; q -> c*; c -> "a" | "b";`, string(coins), tables, 1024},
		{"combinations of predicates", "s -> " + chain(15, `(&"%[1]d" | &"-%[2]d") `) + `"x";`, "x", tables, 512},
		{"steps before a token", `s -> r0 "x"; r14 -> ;` + chain(14, "r%[1]d -> r%[2]d r%[2]d;"), "x", loops, 64},
		{"choices before a token", `s -> ` + strings.Repeat("r ", 1001) + `"x"; r -> e / e; e -> ;`, "x", loops, 1024},
	} {
		t.Run(c.name, func(t *testing.T) {
			text := []byte(c.text)
			testenv.Cap(t, c.mebibytes)
			err := grammarOf(t, c.grammar).Run(text, parser.Spans, parser.Options{}, nil)
			if fault, ok := errors.AsType[*parser.Error](err); !ok || !fault.Limit || !strings.Contains(fault.Message, c.want) {
				t.Errorf("got %v, want %q", err, c.want)
			}
		})
	}
}

// A row of actions for each place, with a column for each token, would take 576 MB here.
func TestTablesGrowWithWhatIsRead(t *testing.T) {
	var rule, text strings.Builder
	for i := range 12_000 {
		fmt.Fprintf(&rule, `"<%d>"`, i)
		fmt.Fprintf(&text, "<%d>", i)
	}
	g := grammarOf(t, "s -> "+rule.String()+";")
	testenv.Cap(t, 256)
	if err := g.Run([]byte(text.String()), parser.Spans, parser.Options{}, nil); err != nil {
		t.Error(err)
	}
}

func TestEmptyTokensAreBoundedByDepth(t *testing.T) {
	deep := []byte(strings.Repeat("(", 5000) + "x")
	for _, source := range []string{`s -> "(" s t t | "x";`, `top -> &s s; s -> "(" s t t | "x";`} {
		if err := grammarOf(t, source+` t: /a?/;`).Run(deep, parser.Spans, parser.Options{}, nil); err != nil {
			t.Errorf("%s: %v", source, err)
		}
	}
	events := 0
	err := grammarOf(t, `s -> t* "b"; t: /a?/;`).Run([]byte("c"), parser.Events, parser.Options{Recover: true}, func(b *parser.Batch) error {
		events += len(b.Events)
		if len(b.Errors) > 0 {
			return b.Errors[0]
		}
		return nil
	})
	if err == nil || !strings.Contains(err.Error(), "keeps matching nothing") || events > 500 {
		t.Errorf("a loop gave %d events and %v", events, err)
	}
}

// Each takes seconds if the lexer reads the long match again from every position.
func TestMatchThatIsNotTakenIsReadOnce(t *testing.T) {
	const n = 10_000
	for _, source := range []string{
		`s -> (t | u)*; @prefer t > u; u: /[aé]+/;`,
		`s -> (t | u)*; @prefer t > u; u: /(aé | éa)+/ !/b/;`,
		`s -> (t | u)*; @prefer t > u; u: /[aé]+? !/ !/b/;`,
		`s -> (t | &"b" u)*; @tie t > u; u: /[aé]+/;`,
	} {
		g := grammarOf(t, `top -> s "!"; `+source+` t: /[aé]/; @highlight type t;`)
		bytes := 0
		err := g.Run([]byte(strings.Repeat("aé", n)+"!"), parser.Spans, parser.Options{}, func(b *parser.Batch) error {
			for _, span := range b.Spans {
				bytes += int(span.End - span.Start)
			}
			return nil
		})
		if err != nil || bytes != len("aé")*n {
			t.Errorf("%s: %d bytes are of the short token: %v", source, bytes, err)
		}
	}
}

// Together these take hours if the lexer reads on to the end from every position.
func TestWhatMustNotFollowIsReadOnce(t *testing.T) {
	text := []byte(strings.Repeat("a", 30_000) + "b")
	for _, token := range []string{`/a+/ !/[ab]/`, `/a+/ !/a* b/`, `/a/ !/a* b/`, `/a/ !/a* c/`, `/a+? a/ !/[ab]/`} {
		g := grammarOf(t, `s -> (t | u)*; u: /[ab]/; @tie t > u; t: `+token+`;`)
		if err := g.Run(text, parser.Spans, parser.Options{}, nil); err != nil {
			t.Errorf("%s: %v", token, err)
		}
	}
}

// Each item begins a lookahead that reads all the later ones, and leaves the hot loop at each.
func TestSlowStepsCostMoreLookahead(t *testing.T) {
	for source, item := range map[string]string{
		`s -> line*; line -> "\n" | "\n"+ "!" | mark line* $dedent; mark: ">"; @prefix mark;`:         "\n",
		`s -> (!long "a")*; long -> "a"* "!"; note -> "<" ">"; @allow note in s;`:                     "a<>",
		`s -> (!long "a" end)*; long -> ("a" end)* "!"; @insert end before $break; @allow "\n" in s;`: "a\n",
	} {
		err := grammarOf(t, source).Run([]byte(strings.Repeat(item, 400)), parser.Spans, parser.Options{MaxLookahead: 10_000}, nil)
		if fault, ok := errors.AsType[*parser.Error](err); !ok || !fault.Limit {
			t.Errorf("%s: got %v, want a limit", source, err)
		}
	}
}
