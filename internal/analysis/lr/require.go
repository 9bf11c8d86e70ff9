package lr

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"gzl/analysis/diag"
	"gzl/internal/analysis/grammar"
	"gzl/internal/analysis/graph"
	"gzl/internal/analysis/lr/automaton"
	"gzl/internal/analysis/sample"
)

// maxCauses bounds the diagnostics of one @require, which is more than an author mends at a time.
const maxCauses = 20

// Require checks the LR classes that the grammar's @require directives name. If ctx is cancelled it returns nothing.
func Require(ctx context.Context, net *graph.Network, sampler *sample.Sampler) []diag.Diagnostic {
	var found []diag.Diagnostic
	unchecked := slices.Clone(automaton.Algorithms)
	for _, require := range net.Grammar.Requires {
		at := slices.Index(unchecked, automaton.Algorithm(require.Class))
		if at < 0 {
			continue
		}
		unchecked = slices.Delete(unchecked, at, at+1)
		list, err := checkClass(ctx, net, sampler, require)
		if errors.Is(err, automaton.ErrLimit) {
			list = []diag.Diagnostic{{
				Code:    diag.Limit,
				Span:    require.Span,
				Message: fmt.Sprintf("checking %s passes the limit of %d steps", require.Class, automaton.MaxSteps),
				Help:    "require another class, or none",
			}}
		} else if err != nil {
			return nil
		}
		found = append(found, list...)
	}
	return found
}

func checkClass(ctx context.Context, net *graph.Network, sampler *sample.Sampler, require grammar.Require) ([]diag.Diagnostic, error) {
	if net.Hidden != nil {
		return []diag.Diagnostic{{
			Code:    diag.Class,
			Span:    net.Hidden.Span,
			Message: fmt.Sprintf("the grammar is not %s: a predicate or a rule that can be empty stands before this left-recursive call", require.Class),
			Help:    "make the call the first term of its alternative, or make what stands before it match a token",
		}}, nil
	}
	source, err := FromNetwork(ctx, net, sampler)
	if err != nil {
		return nil, err
	}
	class := automaton.Algorithm(require.Class)
	algorithm := class
	if class == automaton.Canonical {
		algorithm = automaton.IELR // it has the same conflicts, in far fewer states
	}
	report, err := source.report(ctx, algorithm, maxCauses)
	if err != nil {
		return nil, err
	}
	var found []diag.Diagnostic
	for _, f := range slices.Concat(report.Conflicts, report.Changes[:min(len(report.Changes), maxCauses)]) {
		d := diag.Diagnostic{
			Code:    diag.Class,
			Span:    f.Moves[0].Span,
			Message: fmt.Sprintf("the grammar is not %s: %s", class.Title(), f.Message),
			Notes:   f.Notes(),
			Help:    classHelp[f.Kind],
		}
		for _, move := range f.Moves[1:] {
			d.Related = append(d.Related, diag.Related{Span: move.Span, Message: move.Rule + " can finish here"})
		}
		d.Related = append(d.Related, diag.Related{Span: require.Span, Message: "required here"})
		if len(f.Examples) > 0 {
			d.Example = &f.Examples[0].Text
		}
		found = append(found, d)
	}
	return found, nil
}

var classHelp = map[automaton.Kind]string{
	automaton.Ambiguity: "rank the readings with @precedence or a greedy mark, or rewrite the rules so that one remains",
	automaton.Lookahead: "write out the rule that finishes too early where it is used, or drop the @require",
	automaton.Merge:     "require ielr1 instead",
	automaton.Undecided: "rewrite the rules so that one token tells them apart, or drop the @require",
}
