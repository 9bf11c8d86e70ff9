package workbench_test

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"

	"gzl/analysis/diag"
	"gzl/internal/analysis/grammar"
	"gzl/internal/analysis/pipeline"
	"gzl/internal/analysis/syntax"
	"gzl/internal/dev/oracle"
	"gzl/internal/workbench"
	"gzl/parser"
)

var randomGrammars = flag.Int("grammars", 40, "how many random grammars to refactor and fix")

var (
	slotNames  = []string{"x", "y", "r1", "r2", "string"}
	labelNames = []string{"one", "two", "number"}
	newNames   = []string{"x", "y", "r1", "r3", "_r1", "_new", "new", "one", "string"}
)

func pick[T any](rng *rand.Rand, from []T) T { return from[rng.IntN(len(from))] }

// decorated draws a grammar with levels, ranks or trivia, and adds slots, labels, parameters, hidden rules, selectors and comments.
func decorated(rng *rand.Rand) string {
	features := oracle.Features{Rules: 2, Repeats: true, Ranks: rng.IntN(2) == 0, Levels: rng.IntN(2) == 0}
	features.Lexical = !features.Levels && rng.IntN(3) == 0
	text := oracle.Random(rng, features).String()
	rules := []string{"r0", "r1", "r2", "r3"}
	// Most drawn rules are recursive, so parts of them are made into rules that are not.
	for _, name := range rules[2:] {
		file, _ := syntax.Parse(&diag.File{Text: text})
		part := anyTerm(rng, file)
		call, head, body := name, name, text[part.Start:part.End]
		if rng.IntN(5) == 0 {
			call, head, body = name+"<"+body+">", name+"<p>", pick(rng, []string{`p`, `p "c"`, `p | "c" p`, `p?`})
		}
		text = fmt.Sprintf("%s %s %s%s -> %s;\n", text[:part.Start], call, text[part.End:], head, body)
	}
	for i := 1; i < len(rules); i++ {
		name := pick(rng, []string{rules[i], rules[i], "_" + rules[i], "_" + rules[i], rules[i] + "_comment"})
		text, rules[i] = strings.ReplaceAll(text, rules[i], name), name
	}
	labelled := rng.IntN(2) == 0
	text = insertInto(text, func(file *syntax.File, insert func(int, string)) {
		for _, statement := range file.Statements {
			if rule, ok := statement.(*syntax.Rule); ok {
				rule.Body.Walk(func(e *syntax.Expr) {
					if (e.Op == syntax.Term || e.Op == syntax.Group) && rng.IntN(5) == 0 {
						insert(e.Span.Start, "."+pick(rng, slotNames)+"=")
					} else if e.Op == syntax.Alternative && labelled && rng.IntN(3) == 0 {
						insert(e.Span.End, " #"+pick(rng, labelNames)+" ")
					}
				})
			}
		}
	})
	nodes, leaves := slices.Concat(rules, rules, labelNames), []string{`"a"`, `"b"`, `"c"`}
	slot := func() string { return pick(rng, nodes) + "." + pick(rng, slices.Concat(slotNames, rules, leaves)) }
	for range rng.IntN(16) {
		selector := pick(rng, []string{slot(), slot(), slot(), slot(), pick(rng, nodes), pick(rng, leaves), pick(rng, nodes) + " " + slot(), slot() + " " + pick(rng, leaves)})
		if rng.IntN(6) == 0 {
			selector += " &" + pick(rng, leaves)
		}
		more := text + fmt.Sprintf("@highlight %s %s;\n", pick(rng, grammar.HighlightTypes), selector)
		if _, found := grammar.FromText(more); len(found) == 0 || !diag.HasErrors(found) && rng.IntN(8) == 0 {
			text = more
		}
	}
	text = insertInto(text, func(file *syntax.File, insert func(int, string)) {
		for i, t := range file.Tokens {
			if i > 0 && file.Tokens[i-1].Span.End < t.Span.Start && rng.IntN(8) == 0 {
				insert(t.Span.Start, fmt.Sprintf(pick(rng, []string{"/* note%d */ ", "// note%d\n"}), i))
			}
		}
	})
	// White space matters in a few places, so some grammars have little.
	if rng.IntN(3) == 0 {
		text = spacedSign.ReplaceAllString(text, "$1")
	}
	return strings.ReplaceAll(text, "\n", pick(rng, []string{"\n", "\r\n"}))
}

var spacedSign = regexp.MustCompile(` *([()|;]) *`)

func insertInto(text string, choose func(file *syntax.File, insert func(offset int, text string))) string {
	file, _ := syntax.Parse(&diag.File{Text: text})
	var edits []diag.Edit
	choose(file, func(offset int, text string) {
		edits = append(edits, diag.Edit{Span: diag.Span{File: file.Source, Start: offset, End: offset}, Text: text})
	})
	text, _ = workbench.Apply(file.Source, edits)
	return text
}

// A behaviour is what users can see of a grammar.
type behaviour struct {
	text     string
	result   *pipeline.Result
	report   *pipeline.Report
	verdicts []string
	colours  func() map[string]string // of each short text that it accepts
}

var shortTexts = slices.Concat(oracle.Texts("abc", 5), oracle.Texts(oracle.LexicalAlphabet, 3))

func observe(t *testing.T, text string) behaviour {
	t.Helper()
	result, err := pipeline.CompileText(t.Context(), text)
	if err != nil {
		t.Fatal(err)
	}
	b := behaviour{text: text, result: result}
	if b.report, err = result.Check(t.Context()); err != nil {
		t.Fatal(err)
	}
	for _, d := range b.report.Diagnostics {
		b.verdicts = append(b.verdicts, string(d.Code))
	}
	slices.Sort(b.verdicts)
	b.colours = sync.OnceValue(func() map[string]string { return colourAll(result) })
	return b
}

func colourAll(result *pipeline.Result) map[string]string {
	all := map[string]string{}
	for _, input := range shortTexts {
		if result.Parser == nil {
			break
		}
		colours := make([]string, len(input))
		err := result.Parser.Run([]byte(input), parser.Spans, parser.Options{}, func(batch *parser.Batch) error {
			for _, span := range batch.Spans {
				for i := span.Start; i < span.End; i++ {
					colours[i] = result.Parser.Styles()[span.Style].Type
				}
			}
			return nil
		})
		if err == nil {
			all[input] = strings.Join(colours, ",")
		}
	}
	return all
}

func (b behaviour) hasOneParse() bool {
	return !slices.Contains(b.verdicts, string(diag.Ambiguous)) && !slices.Contains(b.verdicts, string(diag.Unproven))
}

// shape prints the tree of an input without the names of its nodes, and without the nodes of one rule.
func (b behaviour) shape(input, without string) string {
	var shape func(parser.Node) string
	shape = func(n parser.Node) string {
		if n.Kind() != parser.Open {
			return string(n.Text())
		}
		var text strings.Builder
		for child := range n.Children() {
			text.WriteString(shape(child))
		}
		if b.result.Parser.RuleName(n.Rule()) == without {
			return text.String()
		}
		return "(" + text.String() + ")"
	}
	tree, _ := b.result.Parser.Parse([]byte(input), parser.Options{})
	return shape(tree.Root())
}

var notes = regexp.MustCompile(`note\d+\b`)

// differ says how a change broke what every change must keep, or returns "".
func differ(before, after behaviour) string {
	for _, note := range notes.FindAllString(before.text, -1) {
		if !slices.Contains(notes.FindAllString(after.text, -1), note) {
			return "it loses " + note
		}
	}
	if strings.Contains(before.text, "\r") && strings.Count(after.text, "\r\n") != strings.Count(after.text, "\n") {
		return "it mixes line ends"
	}
	for _, input := range shortTexts {
		old, accepted := before.colours()[input]
		colours, ok := after.colours()[input]
		if ok != accepted {
			return fmt.Sprintf("it changes whether %q is accepted", input)
		}
		if old != colours && before.hasOneParse() {
			return fmt.Sprintf("it colours %q as %s, not %s", input, colours, old)
		}
	}
	return ""
}

// judged draws grammars until one compiles. Most are mended by their first fixes, as few are clean by chance.
func judged(t *testing.T, rng *rand.Rand, mend bool) behaviour {
	for {
		b := observe(t, decorated(rng))
		for range 2 {
			faulty := slices.IndexFunc(b.report.Diagnostics, func(d diag.Diagnostic) bool { return d.Code.Severity() == diag.Error && len(d.Fixes) > 0 })
			if mend && faulty >= 0 && b.result.Parser != nil {
				text, _ := workbench.Apply(b.result.Grammar.Files[0], b.report.Diagnostics[faulty].Fixes[0].Edits)
				b = observe(t, text)
			}
		}
		if b.result.Parser != nil && (!mend || b.hasOneParse()) && len(b.colours()) > 1 {
			return b
		}
	}
}

func (b behaviour) view() *workbench.View {
	view := workbench.NewView(b.result, 0)
	view.Report = b.report
	return view
}

// anyTerm returns a part of one of the grammar's rules.
func anyTerm(rng *rand.Rand, file *syntax.File) diag.Span {
	var spans []diag.Span
	for _, statement := range file.Statements {
		if rule, ok := statement.(*syntax.Rule); ok {
			rule.Body.Walk(func(e *syntax.Expr) {
				spans = append(spans, e.Span)
				if n := len(e.Kids); n > 2 {
					first := rng.IntN(n - 1)
					spans = append(spans, diag.Span{Start: e.Kids[first].Span.Start, End: e.Kids[first+1].Span.End})
				}
			})
		}
	}
	return pick(rng, spans)
}

func TestRefactoringsKeepTheMeaning(t *testing.T) {
	t.Parallel()
	offered := map[string]int{}
	for seed := range uint64(*randomGrammars) {
		rng := rand.New(rand.NewPCG(seed, 1))
		before := judged(t, rng, seed%8 > 0)
		g, view := before.result.Grammar, before.view()
		for range 4 {
			var fixes []diag.Fix
			term, mention := anyTerm(rng, g.Syntax[0]), pick(rng, g.Mentions)
			if fix, ok := view.Extract(t.Context(), term.Start, term.End); ok {
				fixes = append(fixes, fix)
			}
			if fix, ok := view.Inline(t.Context(), pick(rng, g.Rules).Span.Start); ok {
				fixes = append(fixes, fix)
			}
			if fix, ok := view.Inline(t.Context(), mention.Span.Start); ok {
				fixes = append(fixes, fix)
			}
			if edits, err := view.Rename(mention.Span.Start, pick(rng, newNames)); err == nil {
				fixes = append(fixes, diag.Fix{Title: "Rename " + mention.Symbol.Name, Edits: edits})
			}
			for _, fix := range fixes {
				words := strings.Fields(fix.Title)
				kind, rule := words[0], words[len(words)-1]
				offered[kind]++
				text, _ := workbench.Apply(g.Files[0], fix.Edits)
				after := observe(t, text)
				fault := differ(before, after)
				if !slices.Equal(before.verdicts, after.verdicts) {
					fault = fmt.Sprintf("it turns the verdicts %v into %v", before.verdicts, after.verdicts)
				}
				for input := range before.colours() {
					if fault == "" && kind != "Rename" && before.hasOneParse() && !strings.Contains(text, "#") && before.shape(input, rule) != after.shape(input, rule) {
						fault = fmt.Sprintf("it parses %q as %s, not %s", input, after.shape(input, rule), before.shape(input, rule))
					}
				}
				if fault != "" {
					t.Errorf("seed %d: %s: %s\n%s\n%s", seed, fix.Title, fault, before.text, text)
				}
			}
		}
	}
	t.Log(offered)
	if min(offered["Extract"], offered["Inline"], offered["Rename"]) < *randomGrammars/10 {
		t.Errorf("too few were offered: %v", offered)
	}
}

// withoutUnused returns a grammar's text without the definition that is reported as unused, whose own comments may go.
func withoutUnused(g *grammar.Grammar, d diag.Diagnostic) string {
	file := g.Files[0]
	for _, symbol := range g.Symbols {
		if d.Code == diag.Unused && symbol.Span == d.Span {
			head := symbol.Statement.Head()
			return file.Text[:head.Lead] + file.Text[file.Line(file.Position(head.Span.End).Line).End:]
		}
	}
	return file.Text
}

func TestFixesKeepTheMeaning(t *testing.T) {
	t.Parallel()
	offered := map[diag.Code]int{}
	for seed := range uint64(*randomGrammars) {
		before := judged(t, rand.New(rand.NewPCG(seed, 2)), false)
		fixes, err := before.view().QuickFixes(t.Context(), 0, len(before.text))
		if err != nil {
			t.Fatal(err)
		}
		for _, fix := range fixes {
			offered[fix.Diagnostic.Code]++
			text, _ := workbench.Apply(before.result.Grammar.Files[0], fix.Edits)
			after := observe(t, text)
			rest := before
			rest.text = withoutUnused(before.result.Grammar, fix.Diagnostic)
			fault := differ(rest, after)
			if before.hasOneParse() && slices.Contains(after.verdicts, string(diag.Ambiguous)) {
				fault = "it makes the grammar ambiguous"
			}
			if fault != "" {
				t.Errorf("seed %d: %s: %s\n%s\n%s", seed, fix.Title, fault, before.text, text)
			}
		}
	}
	t.Log(offered)
	if min(offered[diag.Ambiguous], offered[diag.IneffectiveOperator], offered[diag.Unused]) < *randomGrammars/20 {
		t.Errorf("too few were offered: %v", offered)
	}
}
