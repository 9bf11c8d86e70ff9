package automaton_test

import (
	"encoding/xml"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	. "gzl/internal/analysis/lr/automaton"
	"gzl/internal/dev/testenv"
)

// A bisonReport is the part of bison's XML report that is compared.
type bisonReport struct {
	Rules []struct {
		Number string   `xml:"number,attr"`
		Use    string   `xml:"usefulness,attr"`
		Left   string   `xml:"lhs"`
		Right  []string `xml:"rhs>symbol"`
	} `xml:"grammar>rules>rule"`
	States []struct {
		Items []struct {
			Rule int `xml:"rule-number,attr"`
			Dot  int `xml:"dot,attr"`
		} `xml:"itemset>item"`
		Shifts []struct {
			Symbol string `xml:"symbol,attr"`
		} `xml:"actions>transitions>transition"`
		Reductions []struct {
			Symbol string `xml:"symbol,attr"`
			Rule   string `xml:"rule,attr"`
		} `xml:"actions>reductions>reduction"`
	} `xml:"automaton>state"`
}

// writeBisonInput writes a grammar, and an empty skeleton so that bison spends no time on a parser's code.
func writeBisonInput(t testing.TB, dir, text string) {
	t.Helper()
	for name, content := range map[string]string{"g.y": text, "none.m4": ""} {
		if err := os.WriteFile(filepath.Join(dir, name), []byte(content), 0o644); err != nil {
			t.Fatal(err)
		}
	}
}

func runBison(t testing.TB, dir string, algorithm Algorithm, args ...string) (output string, err error) {
	kind := map[Algorithm]string{LALR: "lalr", IELR: "ielr", Canonical: "canonical-lr"}[algorithm]
	cmd := exec.CommandContext(t.Context(), "bison", append(args, "-Wnone", "--skeleton=./none.m4", "-Dlr.type="+kind, "g.y")...)
	cmd.Dir = dir
	out, err := cmd.CombinedOutput()
	return string(out), err
}

// askBison returns nil where bison 3.8 is known to be no witness.
func askBison(t *testing.T, dir string, algorithm Algorithm) *bisonReport {
	output, err := runBison(t, dir, algorithm, "-Dlr.default-reduction=accepting", "--xml=g.xml")
	if algorithm == IELR && strings.Contains(output, "Assertion") {
		return nil
	} else if err != nil {
		t.Fatal(err, output)
	}
	data, err := os.ReadFile(filepath.Join(dir, "g.xml"))
	report := &bisonReport{}
	if err == nil {
		err = xml.Unmarshal(data, report)
	}
	if err != nil {
		t.Fatal(err)
	}
	if algorithm == Canonical && report.Rules[len(report.Rules)-1].Use == "useless-in-grammar" {
		return nil // it loses lookahead, and misses conflicts that it finds once the useless rule is deleted
	}
	return report
}

func (r *bisonReport) conflicts() []string {
	item := func(rule, dot int) string {
		return r.Rules[rule].Left + " -> " + strings.Join(slices.Insert(slices.Clone(r.Rules[rule].Right), dot, "."), " ")
	}
	finished := map[string]string{}
	for i, rule := range r.Rules {
		finished[rule.Number] = item(i, len(rule.Right))
	}
	var keys []string
	for _, s := range r.States {
		var kernel []string
		for _, i := range s.Items {
			if i.Dot > 0 || i.Rule == 0 {
				kernel = append(kernel, item(i.Rule, i.Dot))
			}
		}
		actions := map[string][]string{}
		for _, shift := range s.Shifts {
			actions[shift.Symbol] = []string{"shift"}
		}
		for _, reduction := range s.Reductions {
			actions[reduction.Symbol] = append(actions[reduction.Symbol], finished[reduction.Rule])
		}
		for token, list := range actions {
			if len(list) > 1 {
				keys = append(keys, conflictKey(kernel, token, list))
			}
		}
	}
	slices.Sort(keys)
	return slices.Compact(keys)
}

func TestAgainstBison(t *testing.T) {
	testenv.Need(t, "bison")
	dir, tally := t.TempDir(), map[string]int{}
	for seed := range uint64(*grammarCount / 3) { // each takes three runs of bison
		text := randomYacc(seed)
		writeBisonInput(t, dir, text)
		b := newBuilder(readYacc(t, text))
		for _, algorithm := range []Algorithm{LALR, IELR, Canonical} {
			ours, theirs := build(t, b, algorithm), askBison(t, dir, algorithm)
			if theirs == nil {
				tally[fmt.Sprint(algorithm, " not answered")]++
				continue
			}
			got, want := conflicts(ours), theirs.conflicts()
			n, m := len(ours.States), len(theirs.States)
			same := slices.Equal(got, want)
			switch {
			case !same && algorithm == IELR && (len(got) == 0 || len(want) > 0):
				// Bison merges states whose conflicts its defaults settle alike, and counts lookahead
				// from states that precedence cut off. Ours are held to canonical LR(1) by another test.
				tally["ielr1 with other conflicts"]++
			case !same:
				t.Errorf("seed %d, %s: conflicts %q, bison's %q\n%s", seed, algorithm, got, want, text)
			case algorithm == LALR && n != m, len(got) == 0 && n > m:
				t.Errorf("seed %d, %s: %d states, bison %d\n%s", seed, algorithm, n, m, text)
			default:
				tally[fmt.Sprint(algorithm, " alike")]++
			}
		}
	}
	t.Log(tally)
}

// largeGrammar writes a language of many statements and operators, which needs states split.
func largeGrammar(families int) string {
	var tokens, rules strings.Builder
	tokens.WriteString("%token NAME NUMBER\n")
	rules.WriteString(`program: %empty | program statement;
block: '{' program '}';
list: e | list ',' e;
statement: e ';' | block;
e: NAME | NUMBER | '(' e ')' | NAME '(' list ')' | NAME '[' e ']';
`)
	for i := range families {
		n := fmt.Sprint(i)
		tokens.WriteString(strings.ReplaceAll("%token DO# WITH# AS# CALL#\n%left OP#\n", "#", n))
		rules.WriteString(strings.ReplaceAll(`e: e OP# e | CALL# '(' list ')';
statement: DO# clauses# block | DO# '(' ')' ';' | WITH# p# ',' e ';' | WITH# q# ';' | AS# p# ';' | AS# q# ',' block;
clauses#: clause# | clauses# ':' clause#;
clause#: WITH# e | AS# NAME '=' list;
p#: NAME;
q#: NAME;
`, "#", n))
	}
	return tokens.String() + "%%\n" + rules.String()
}

// BenchmarkIELRAgainstBison reads a yacc file and builds its IELR(1) automaton, in turns with bison.
func BenchmarkIELRAgainstBison(b *testing.B) {
	testenv.Need(b, "bison")
	for _, families := range []int{36, 108} {
		text, dir := largeGrammar(families), b.TempDir()
		writeBisonInput(b, dir, text)
		b.Run(fmt.Sprint(len(readYacc(b, text).Productions), "-productions"), func(b *testing.B) {
			var theirs time.Duration
			for b.Loop() {
				if a := build(b, newBuilder(readYacc(b, text)), IELR); a.Conflicted() {
					b.Fatal("the grammar has conflicts")
				}
				b.StopTimer()
				start := time.Now()
				if output, err := runBison(b, dir, IELR); err != nil {
					b.Fatal(err, output)
				}
				theirs += time.Since(start)
				b.StartTimer()
			}
			b.ReportMetric(float64(theirs)/float64(b.Elapsed()), "times-bison")
		})
	}
}
