package main

import (
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"gzl/internal/importer"
)

// sentencesPerGrammar are drawn for each random grammar.
const sentencesPerGrammar = 400

// compareRandomBison holds random yacc grammars to bison's tables. One that reports no loss must
// refuse what they refuse too.
func compareRandomBison(count int) {
	var imports, lossless, otherTrees, silent, faulty int
	for seed := range count {
		path := filepath.Join(*work, "random", fmt.Sprintf("%d.y", seed))
		check(os.MkdirAll(filepath.Dir(path), 0o777))
		check(os.WriteFile(path, []byte(drawYacc(rand.New(rand.NewPCG(uint64(seed), 2)))), 0o666))
		v, imported := bring(importer.Yacc, path, "")
		if v.Cause != "" {
			faulty++
			continue
		}
		imports++
		if slices.ContainsFunc(v.Losses, func(loss string) bool { return !strings.Contains(loss, "the lexer is not in this file") }) {
			if len(runBison(path).compare(imported.Parser, sentencesPerGrammar).differing) > 0 {
				otherTrees++
			}
			continue
		}
		lossless++
		c := runBison(path).compare(imported.Parser, sentencesPerGrammar)
		if faults := append(c.differing, c.extra...); len(faults) > 0 {
			silent++
			fmt.Printf("%s: %s\n", path, slices.MinFunc(faults, func(a, b string) int { return len(a) - len(b) }))
		}
	}
	fmt.Printf("%d grammars import with no loss, and %d of them differ from bison. %d report a loss, and %d of them give some other tree. %d report an error.\n",
		lossless, silent, imports-lossless, otherTrees, faulty)
}

// drawYacc makes a grammar with operators, optional tails, and rules that begin alike.
func drawYacc(rng *rand.Rand) string {
	pick := func(options ...string) string { return options[rng.IntN(len(options))] }
	signs := []string{"'+'", "'-'", "'*'", "'!'", "'='"}
	rng.Shuffle(len(signs), func(i, j int) { signs[i], signs[j] = signs[j], signs[i] })
	var source strings.Builder
	ranked := signs[:rng.IntN(len(signs)+1)]
	for i, sign := range ranked {
		if i == 0 || rng.IntN(4) > 0 {
			source.WriteString("\n" + pick("%left", "%left", "%left", "%right", "%right", "%precedence", "%nonassoc"))
		}
		source.WriteString(" " + sign)
	}
	source.WriteString("\n%%\n")
	rule := func(name, last string, most int, shapes ...string) {
		var alternatives []string
		for range 1 + rng.IntN(most) {
			alternative := pick(shapes...)
			for _, mark := range []string{"@", "#"} {
				alternative = strings.ReplaceAll(alternative, mark, pick(signs...))
			}
			if len(ranked) > 0 && rng.IntN(8) == 0 {
				alternative += " %prec " + pick(ranked...)
			}
			alternatives = append(alternatives, alternative)
		}
		fmt.Fprintf(&source, "%s: %s | %s;\n", name, strings.Join(slices.Compact(slices.Sorted(slices.Values(alternatives))), " | "), last)
	}
	rule("s", "e", 2, "'[' s", "'[' s | '[' s @ s", "s ';' e", "'[' e @ '2'", "'[' f @", "f ';'")
	rule("e", "'1'", 4, "e @ e", "e @ e", "e @ e", "@ e", "e @", "e @ e # e", "e @ f", "'(' e ')'", "'(' f", "e @ e | e @ e # '2'", "@ e {} #", "e e")
	rule("f", "'2'", 2, "'{' e", "f @ e", "'2' @", "'{' f", "'{' '}'", "'1' ':'", "%empty", "'{' s '}'")
	return source.String()
}
