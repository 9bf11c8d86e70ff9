package ambiguity

import (
	"fmt"
	"slices"
	"strings"

	"gzl/analysis/diag"
	"gzl/internal/analysis/grammar"
	"gzl/internal/analysis/graph"
	"gzl/internal/analysis/phrase"
)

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
func rankChoice(choice *grammar.Expr, first, second int) []diag.Fix {
	a, b := optionSpan(choice, first), optionSpan(choice, second)
	removal := diag.Edit{Span: diag.Span{File: b.File, Start: optionSpan(choice, second-1).End, End: b.End}}
	keep := diag.Fix{Title: prefer(a, b), Edits: []diag.Edit{{Span: choice.Marks[first], Text: "/"}}}
	if between := b.File.Text[removal.Span.Start:b.Start]; strings.TrimSpace(between) != "|" {
		// Moving it would lose a comment, or an option that needs a $never in this expansion.
		if second == first+1 {
			return []diag.Fix{keep}
		}
		return nil
	}
	if second > first+1 {
		keep.Edits = []diag.Edit{insertAfter(a, " / "+b.Text()), removal}
	}
	if a.Text() == b.Text() {
		return []diag.Fix{{Title: "Remove the second " + phrase.Source(b), Edits: []diag.Edit{removal}}}
	}
	return []diag.Fix{keep, {Title: prefer(b, a), Edits: []diag.Edit{insertBefore(a, b.Text()+" / "), removal}}}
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

// A leveller writes the edits that give alternatives levels.
type leveller struct {
	g     *grammar.Grammar
	rule  *grammar.Rule
	names map[diag.Span]string
	edits []diag.Edit
}

// rankOperators orders two operators either way; all of a rule's, if none has a level yet.
func rankOperators(net *graph.Network, corner graph.StateID, wrap, outer *grammar.Expr) []diag.Fix {
	l := &leveller{g: net.Grammar, rule: net.Grammar.Rules[net.States[corner].Rule], names: map[diag.Span]string{}}
	all := operatorAlternatives(net, corner, outer)
	if len(all) > 1 && !slices.ContainsFunc(all, func(alt *grammar.Expr) bool { return alt.Level != grammar.NoLevel }) {
		var levels []string
		for _, alt := range all {
			levels = append(levels, l.name(alt)+" left")
		}
		down := l.fix("Add precedence levels: earlier operators bind tighter, and group to the left", strings.Join(levels, " > "))
		slices.Reverse(levels)
		return []diag.Fix{down, l.fix("Add precedence levels: later operators bind tighter, and group to the left", strings.Join(levels, " > "))}
	}
	a, b := l.name(wrap), l.name(outer)
	first, second := phrase.Source(wrap.Kids[0].Span), phrase.Source(outer.Kids[0].Span)
	if a != b {
		return []diag.Fix{
			l.fix(fmt.Sprintf("Bind %s tighter than %s", first, second), l.declared(wrap)+" > "+l.declared(outer)),
			l.fix(fmt.Sprintf("Bind %s tighter than %s", second, first), l.declared(outer)+" > "+l.declared(wrap)),
		}
	}
	var fixes []diag.Fix
	for _, side := range []string{"left", "right"} {
		fix := l.fix(fmt.Sprintf("Group %s to the %s", first, side), a+" "+side)
		if wrap.Level != grammar.NoLevel {
			fix.Edits = []diag.Edit{insertAfter(l.g.Levels[wrap.Level].Span, " "+side)}
		}
		fixes = append(fixes, fix)
	}
	return fixes
}

// operatorAlternatives returns outer, and the alternatives that start or end with the operand at a corner, as written.
func operatorAlternatives(net *graph.Network, corner graph.StateID, outer *grammar.Expr) []*grammar.Expr {
	alts := []*grammar.Expr{outer}
	machine, operand := net.States[corner].Machine, net.States[corner].Rule
	closes := func(o graph.Option) bool { return o.Kind == graph.Close }
	for s := int(net.Machines[machine].Start); s < len(net.States) && net.States[s].Machine == machine; s++ {
		for _, o := range net.States[s].Options {
			if o.Kind != graph.Wrap && o.Kind != graph.Call || o.Term.Rule != operand {
				continue
			}
			if after := net.States[o.To]; after.Alt.Kids[0] != o.Term && (o.Kind == graph.Wrap || slices.ContainsFunc(after.Options, closes)) {
				alts = append(alts, after.Alt)
			}
		}
	}
	slices.SortStableFunc(alts, func(a, b *grammar.Expr) int { return a.Span.Start - b.Span.Start })
	return slices.CompactFunc(alts, func(a, b *grammar.Expr) bool { return a.Span == b.Span })
}

// name returns an alternative's level, giving it a new one if it has none.
func (l *leveller) name(alt *grammar.Expr) string {
	if alt.Level != grammar.NoLevel {
		return l.g.Levels[alt.Level].Name
	}
	for n := len(l.names) + 1; l.names[alt.Span] == ""; n++ {
		name := fmt.Sprintf("%s_%d", strings.TrimLeft(l.rule.Name, "_"), n)
		inSource := slices.ContainsFunc(l.g.Files, func(f *diag.File) bool { return strings.Contains(f.Text, name) })
		if !inSource && !slices.ContainsFunc(l.edits, func(e diag.Edit) bool { return e.Text == " %"+name }) {
			l.names[alt.Span], l.edits = name, append(l.edits, insertAfter(alt.Span, " %"+name))
		}
	}
	return l.names[alt.Span]
}

// declared is name, with an associativity if the level is new.
func (l *leveller) declared(alt *grammar.Expr) string {
	if alt.Level == grammar.NoLevel {
		return l.name(alt) + " left"
	}
	return l.name(alt)
}

func (l *leveller) fix(title, levels string) diag.Fix {
	edits := append(slices.Clone(l.edits), addStatement(l.g, l.rule, "@precedence "+levels+";"))
	return diag.Fix{Title: title, Edits: edits, Sure: len(l.edits) == 0} // a new %level may rank nothing
}
