package ambiguity

import (
	"fmt"
	"slices"
	"strings"

	"gzl/analysis/diag"
	"gzl/internal/analysis/grammar"
	"gzl/internal/analysis/phrase"
	"gzl/internal/analysis/syntax"
)

// A ranking is a fix that makes one of an example's two parses win.
type ranking struct {
	diag.Fix
	winner int // 0, 1 or noWinner
}

// noWinner marks a fix that does not rank the two.
const noWinner = -1

func insertAfter(span diag.Span, text string) diag.Edit {
	span.Start = span.End
	return diag.Edit{Span: span, Text: text}
}

func insertBefore(span diag.Span, text string) diag.Edit {
	span.End = span.Start
	return diag.Edit{Span: span, Text: text}
}

// markGreed puts a mark after a repetition. Before a parenthesis, "+" would start a list.
func markGreed(repetition diag.Span, mark string) diag.Edit {
	if strings.HasPrefix(repetition.File.Text[repetition.End:], "(") {
		mark += " "
	}
	return insertAfter(repetition, mark)
}

// addStatement puts a statement on a line after a rule; before it, it would take the rule's comment.
// A bundled grammar cannot be changed, so for one of its rules the statement ends the root file.
func addStatement(g *grammar.Grammar, rule *grammar.Rule, statement string) diag.Edit {
	if root := g.Syntax[0]; grammar.IsBundled(rule.Whole.Path()) {
		return root.InsertAfter(root.Statements[len(root.Statements)-1].Head().Span, statement)
	}
	return fileOf(g, rule.Whole).InsertAfter(rule.Whole, statement)
}

func fileOf(g *grammar.Grammar, span diag.Span) *syntax.File {
	return g.Syntax[slices.Index(g.Files, span.File)]
}

// rankChoice ranks two options of a choice either way, moving the later one next to the earlier.
func rankChoice(g *grammar.Grammar, lowered *grammar.Expr, ways [2]int) []ranking {
	choice := writtenChoice(g, lowered)
	if choice == nil {
		return nil
	}
	written := []int{writtenWay(choice, lowered, ways[0]), writtenWay(choice, lowered, ways[1])}
	first, second := slices.Min(written), slices.Max(written)
	if first < 0 {
		return nil
	}
	side := slices.Index(written, first)
	a, b := choice.Kids[first].Span, choice.Kids[second].Span
	removal := diag.Edit{Span: diag.Span{File: b.File, Start: choice.Kids[second-1].Span.End, End: b.End}}
	if len(fileOf(g, b).Comments(diag.Span{Start: removal.Span.Start, End: b.Start})) > 0 {
		removal.Text = strings.TrimRight(b.File.Text[removal.Span.Start:choice.Marks[second-1].Start]+b.File.Text[choice.Marks[second-1].End:b.Start], " \t")
	}
	if a.Text() == b.Text() {
		return []ranking{{diag.Fix{Title: "Remove the second " + phrase.Source(b), Edits: []diag.Edit{removal}}, side}}
	}
	keep := diag.Fix{Title: prefer(a, b), Edits: []diag.Edit{{Span: choice.Marks[first], Text: "/ "}}}
	if strings.HasPrefix(b.File.Text[choice.Marks[first].End:], " ") {
		keep.Edits[0].Text = "/"
	}
	if second > first+1 {
		keep.Edits = []diag.Edit{insertAfter(a, " / "+b.Text()), removal}
	}
	swap := diag.Fix{Title: prefer(b, a), Edits: []diag.Edit{insertBefore(a, b.Text()+" / "), removal}}
	return []ranking{{keep, side}, {swap, 1 - side}}
}

func prefer(winner, loser diag.Span) string {
	return fmt.Sprintf("Prefer %s to %s", phrase.Source(winner), phrase.Source(loser))
}

// writtenChoice returns a choice as it is written, with its parentheses, its slots and the options that $never dropped.
func writtenChoice(g *grammar.Grammar, lowered *grammar.Expr) (choice *syntax.Expr) {
	if len(lowered.Marks) != len(lowered.Kids)-1 {
		return nil
	}
	for _, statement := range fileOf(g, lowered.Marks[0]).Statements {
		if rule, ok := statement.(*syntax.Rule); ok {
			rule.Body.Walk(func(e *syntax.Expr) {
				if e.Op == syntax.Choice && slices.Contains(e.Marks, lowered.Marks[0]) {
					choice = e
				}
			})
		}
	}
	return choice
}

// writtenWay returns the place of an option among the written ones, or -1.
func writtenWay(choice *syntax.Expr, lowered *grammar.Expr, way int) int {
	if way > 0 {
		if mark := slices.Index(choice.Marks, lowered.Marks[way-1]); mark >= 0 {
			return mark + 1
		}
		return -1
	}
	if choice.Marks[0] == lowered.Marks[0] {
		return 0
	}
	span := lowered.Kids[0].Span
	return slices.IndexFunc(choice.Kids, func(kid *syntax.Expr) bool {
		return kid.Span.File == span.File && kid.Span.Start <= span.Start && span.End <= kid.Span.End
	})
}
