package ambiguity

import (
	"fmt"
	"slices"
	"strings"

	"gzl/analysis/diag"
	"gzl/internal/analysis/grammar"
	"gzl/internal/analysis/phrase"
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
func addStatement(g *grammar.Grammar, rule *grammar.Rule, statement string) diag.Edit {
	file := g.Syntax[slices.Index(g.Files, rule.Whole.File)]
	return insertAfter(rule.Whole, file.LineEnd()+statement)
}

// rankChoice ranks two options of a choice either way, moving the later one next to the earlier.
func rankChoice(choice *grammar.Expr, ways [2]int) []ranking {
	first, second := min(ways[0], ways[1]), max(ways[0], ways[1])
	side := slices.Index(ways[:], first)
	a, b := optionSpan(choice, first), optionSpan(choice, second)
	removal := diag.Edit{Span: diag.Span{File: b.File, Start: optionSpan(choice, second-1).End, End: b.End}}
	keep := diag.Fix{Title: prefer(a, b), Edits: []diag.Edit{{Span: choice.Marks[first], Text: "/"}}}
	if between := b.File.Text[removal.Span.Start:b.Start]; strings.TrimSpace(between) != "|" {
		// Moving it would lose a comment, or an option that needs a $never in this expansion.
		if second == first+1 {
			return []ranking{{keep, side}}
		}
		return nil
	}
	if second > first+1 {
		keep.Edits = []diag.Edit{insertAfter(a, " / "+b.Text()), removal}
	}
	if a.Text() == b.Text() {
		return []ranking{{diag.Fix{Title: "Remove the second " + phrase.Source(b), Edits: []diag.Edit{removal}}, side}}
	}
	swap := diag.Fix{Title: prefer(b, a), Edits: []diag.Edit{insertBefore(a, b.Text()+" / "), removal}}
	return []ranking{{keep, side}, {swap, 1 - side}}
}

func prefer(winner, loser diag.Span) string {
	return fmt.Sprintf("Prefer %s to %s", phrase.Source(winner), phrase.Source(loser))
}

// optionSpan returns one option of a choice with any parentheses or slot round it, which its own span leaves out.
func optionSpan(choice *grammar.Expr, way int) diag.Span {
	span, outer := choice.Kids[way].Span, choice.Span
	if way > 0 {
		outer.Start = choice.Marks[way-1].End
	}
	if way < len(choice.Marks) {
		outer.End = choice.Marks[way].Start
	}
	if choice.Kids[way].Op == grammar.Alternative || strings.Contains(outer.Text(), "//") {
		return span
	}
	outer.End = outer.Start + len(strings.TrimRight(outer.Text(), " \t\r\n"))
	outer.Start = outer.End - len(strings.TrimLeft(outer.Text(), " \t\r\n"))
	return outer
}
