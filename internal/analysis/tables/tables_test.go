package tables_test

import (
	"cmp"
	"os"
	"reflect"
	"slices"
	"testing"

	"gzl/analysis/diag"
	"gzl/internal/analysis/grammar"
	"gzl/internal/analysis/graph"
	"gzl/internal/analysis/tables"
	"gzl/internal/table"
)

func compile(t testing.TB, source string) *table.Grammar {
	t.Helper()
	g, found := grammar.FromText(source)
	if diag.HasErrors(found) {
		t.Fatalf("%s: %v", source, found)
	}
	net, found := graph.Build(t.Context(), g)
	if net == nil {
		t.Fatalf("%s: %v", source, found)
	}
	out, found := tables.Compile(net)
	if out == nil {
		t.Fatalf("%s: %v", source, found)
	}
	return out
}

func TestDefaultType(t *testing.T) {
	for name, want := range map[string]string{
		"line_comment": "comment", "stringLiteral": "string", "STRING_LIT": "string", "float64": "number", "EscapeSequence": "escape",
		"string_list": "", "substring": "", "literal": "", "": "", "größe_string": "string",
	} {
		if got := tables.DefaultType(name); got != want {
			t.Errorf("%s: got %q, want %q", name, got, want)
		}
	}
}

func TestARuleThatOnlyHasATypeInItsName(t *testing.T) {
	const tokens = `id: /[a-z]+/; number: /\d+/; digits: /\d+/; short_string: /'[a-z]*'/; open: /[rf]?"/;`
	for _, c := range []struct{ name, rules, want string }{
		{"expr_string", `expr_string -> atom ("||" atom)*; atom -> id | number;`, ""},
		{"expr_string", `s -> "-"? s "||" s #expr_string | number;`, ""},
		{"row_number", `row_number -> "ROW_NUMBER" "(" ")";`, ""},
		{"string", `string -> id+;`, "string"},
		{"string_literal", `string_literal -> id+;`, "string"},
		{"bare_string", `bare_string -> id;`, "string"},
		{"raw_string", `raw_string -> open id* '"';`, "string"},
		{"joined_string", `joined_string -> short_string+;`, "string"},
		{"line_comment", `line_comment -> "//" id*;`, "comment"},
		{"signed_integer", `signed_integer -> "-"? digits;`, "number"},
	} {
		g := compile(t, c.rules+tokens)
		name := g.Names[slices.IndexFunc(g.Names, func(n table.Name) bool { return n.Text == c.name })]
		if got := g.Styles[name.Default].Type; got != c.want {
			t.Errorf("%s: got %q, want %q", c.rules, got, c.want)
		}
	}
}

func TestEveryFieldSurvivesEncoding(t *testing.T) {
	g := compile(t, `@language a "*.a"; @alias b; @first_line /#!/; @editor comment "#"; @tie o > c; @compete o, "x"; @prefix ">";
		@insert body for o; @embed s.b by s.n; @embed d js quietly; @branches "if", "else", "fi"; @highlight tag o("p", /q+/);
		s -> .n=o body .b=c d ">" $align $margin $dedent $adjacent "x";
		o: $bol /<(?<t>\w+)>/; c: /-\k<t>-/i ends t; d: /\[(?<l>=*)\[ .*? \]\k<l>\]/;`)
	g.Guests = append(g.Guests, compile(t, `s -> "g";`))
	decoded, err := table.Decode(table.Encode(g))
	if err != nil || table.Validate(decoded) != nil || !reflect.DeepEqual(decoded, g) {
		t.Errorf("%v\n got %+v\nwant %+v", err, decoded, g)
	}
}

// Large grammars are compiled after every keystroke.
func BenchmarkCompile(b *testing.B) {
	source, err := os.ReadFile(cmp.Or(os.Getenv("GZL_BENCH_GRAMMAR"), "../../../grammars/go/go.gzl"))
	if err != nil {
		b.Fatal(err)
	}
	b.ReportAllocs()
	for b.Loop() {
		compile(b, string(source))
	}
}
