package parser_test

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"gzl/internal/analysis/pipeline"
	"gzl/internal/analysis/sample"
	"gzl/parser"
)

// Some of these rules can hold one another, and some cannot.
const layered = `@allow ws in file; ws: /[ ]+/; id: /[a-z]/;
file -> _item*;
_item -> unit | "!" .value=_expr ";" #emit | "?" .body=_pair #ask;
unit -> "{" .name=leaf .body=_item* "}";
_pair -> .left=leaf ":" .right=_expr ";";
_expr -> _atom | .left=_expr "+" .right=_atom #sum;
_atom -> leaf | list | "-" .value=_atom #minus | "<" .value=path ">";
path -> leaf | "*" #star | field | "%" .right=_run "%" #span;
_run -> .name=leaf | "~" #tilde | .left=_run "," .body=leaf | .value=_run "^" #power;
field -> .left=path "." .name=leaf;
list -> "[" .value=_expr* "]";
leaf -> id;
`

// The parser colours an operand before it knows what wraps it, and forgets the
// selectors that cannot go on inside a rule. Explain has the tree, and forgets none.
func TestRandomSelectorsAgreeWithTheTree(t *testing.T) {
	steps := strings.Fields(`file unit emit ask sum minus list leaf _pair _expr _atom id "+"
		unit.name unit.body emit.value ask.body _pair.left _pair.right sum.left sum.right minus.value list.value
		path star field span tilde power _run _run.name _run.left span.name span.left span.body span.right power.name
		sum.value _expr.value emit.left _atom.value field.left field.name`)
	styles := []string{"type", "number", "string", "macro"}
	renamed := strings.Fields("none none none none value left right minus sum _expr leaf star field path list tilde _run")
	compared := 0
	for seed := range uint64(60 * *rounds) {
		rng, source := rand.New(rand.NewPCG(seed, 3)), layered
		// Some names get a default colour.
		rename := strings.NewReplacer(renamed[rng.IntN(len(renamed))], "comment", renamed[rng.IntN(len(renamed))], "escape").Replace
		var compiled *pipeline.Result
		for kept := 0; kept < len(styles); {
			line := "@highlight " + styles[kept]
			for range 1 + rng.IntN(3) {
				line += " " + steps[rng.IntN(len(steps))]
			}
			if rng.IntN(5) == 0 {
				line += ` &"+"`
			}
			r, err := pipeline.CompileText(t.Context(), rename(source+line+";\n"))
			if err != nil {
				t.Fatal(err)
			}
			if len(r.Diagnostics) == 0 { // otherwise the selector can match nothing
				source, compiled, kept = source+line+";\n", r, kept+1
			}
		}
		g := compiled.Parser
		text, _ := sample.New(compiled.Network, g).Sentence(rng, 80)
		tr, err := parseWhole(g, []byte(text), parser.Spans, parser.Options{})
		if err != nil {
			t.Fatal(err)
		}
		for offset := range len(text) {
			x, ok := g.Explain([]byte(text), offset)
			var style parser.StyleID
			if i := slices.IndexFunc(tr.spans, func(s parser.Span) bool { return int(s.Start) == offset }); i >= 0 {
				style = tr.spans[i].Style
			}
			if ok && style != x.Style {
				t.Fatalf("%s\n%q at %d is %v, and in the tree %v", rename(source), text, offset, g.Styles()[style], g.Styles()[x.Style])
			}
			if ok && x.Selector >= 0 {
				compared++
			}
		}
	}
	if compared < 100 {
		t.Errorf("only %d tokens were coloured by a selector", compared)
	}
}
