package pipeline_test

import (
	"strings"
	"testing"

	"gzl/parser"
)

func TestRest(t *testing.T) {
	const list = `s -> e+; e -> "-" e %negate | e "-" e %minus | "1";`
	const lambda = `sum -> product | sum "+" product %sum; product -> atom | product "*" atom %product; atom -> "1" | "fn" sum;`
	for _, c := range []struct{ source, codes, help, text, tree string }{
		{`@precedence negate > minus left;` + list, "ambiguous", "@precedence minus > $rest;", "", ""},
		{`@precedence negate > minus left > $rest;` + list, "", "", "1-1-1", `(s (e (e (e "1") "-" (e "1")) "-" (e "1")))`},
		{`@precedence product > sum > $rest;` + lambda, "", "", "fn1+1", `(sum (product (atom "fn" (sum (sum (product (atom "1"))) "+" (product (atom "1"))))))`},
		{`s -> e+; e -> e "!" | "!" | "1";`, "ambiguous", "@precedence e_level left > $rest;", "", ""},
		{`@precedence sum left > $rest; e -> e "+" e %sum | "1";`, "ineffective-operator", "remove it", "", ""},
		{`@precedence sum > $rest; e -> e "+" e %sum | "1";`, "ineffective-operator ambiguous", "write left or right", "", ""},
		{`@precedence $rest; e -> "1";`, "syntax", "", "", ""},
	} {
		result, report := check(t, c.source)
		help := ""
		for _, d := range report.Diagnostics {
			help += d.Help
		}
		if got := codes(report); !strings.HasPrefix(got, c.codes) || c.codes == "" && got != "" || !strings.Contains(help, c.help) {
			t.Errorf("%s gives %v, with the help %q", c.source, report.Diagnostics, help)
		} else if c.text != "" {
			if tree, err := result.Parser.Parse([]byte(c.text), parser.Options{}); err != nil || tree.String() != c.tree {
				t.Errorf("%s gives %v, %v", c.source, tree, err)
			}
		}
	}
}
