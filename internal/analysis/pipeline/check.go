package pipeline

import (
	"context"
	"fmt"
	"runtime/debug"
	"slices"
	"sync"

	"gzl/analysis/diag"
	"gzl/internal/analysis/ambiguity"
	"gzl/internal/analysis/flat"
	"gzl/internal/analysis/grammar"
	"gzl/internal/analysis/graph"
	"gzl/internal/analysis/lexical"
	"gzl/internal/analysis/ll"
	"gzl/internal/analysis/lr"
	"gzl/internal/analysis/sample"
	"gzl/internal/analysis/tables"
)

// A Report holds every verdict on a grammar. If the grammar did not compile, it
// has only Diagnostics. It is safe for concurrent use.
type Report struct {
	Diagnostics []diag.Diagnostic // those of Compile too, in source order
	Class       ll.Class          // that of the costliest decision
	Decisions   []ll.Decision     // in source order
	Resolved    []ambiguity.Resolution

	mu      sync.Mutex // net and classes grow as they are asked
	net     *flat.Net
	classes *ll.Analysis
}

// Check runs the proofs and searches, on private guests too.
// An error says that they did not finish: ctx
// was cancelled, or a stage panicked. Either way there is no report that could be taken for a pass.
func (r *Result) Check(ctx context.Context) (*Report, error) { return r.check(ctx, true) }

// Diagnose is Check without Resolved, whose examples take a third of the time for the largest grammars.
func (r *Result) Diagnose(ctx context.Context) (*Report, error) { return r.check(ctx, false) }

func (r *Result) check(ctx context.Context, examples bool) (_ *Report, err error) {
	defer func() {
		if fault := recover(); fault != nil {
			err = fmt.Errorf("the check did not finish, which is a fault in gzl: %v\n%s", fault, debug.Stack())
		}
	}()
	report := &Report{Diagnostics: slices.Clone(r.Diagnostics), Class: ll.Class{K: 1}}
	if r.Parser != nil {
		r.judge(ctx, report, examples)
	}
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	sortDiagnostics(r.Grammar, report.Diagnostics)
	for i := 0; r.Parser != nil && i < len(r.Network.Guests); i++ {
		guest := &Result{Grammar: r.Grammar.Guests[i], Network: r.Network.Guests[i]}
		guest.Parser, guest.Diagnostics = tables.Build(guest.Network)
		verdicts, err := guest.Diagnose(ctx)
		if err != nil {
			return nil, err
		}
		report.Diagnostics = append(report.Diagnostics, verdicts.Diagnostics...)
	}
	return report, nil
}

func (r *Result) judge(ctx context.Context, report *Report, examples bool) {
	texts := sample.New(r.Network, r.Parser)
	texts.Context = ctx
	report.net = flat.New(texts.Paths())
	report.classes = ll.Analyze(ctx, report.net)
	if ctx.Err() != nil {
		return
	}
	report.Decisions = report.classes.Decisions()
	for _, d := range report.Decisions {
		if d.Class.Compare(report.Class) > 0 {
			report.Class = d.Class
		}
	}
	found := ambiguity.Check(ctx, report.net, report.classes, r.Parser, texts, r.Thorough)
	report.Diagnostics = slices.Concat(report.Diagnostics, lexical.Check(ctx, texts.Paths()), found.Diagnostics)

	// An ambiguous grammar is in no class, and saying so again would not help.
	if !slices.ContainsFunc(found.Diagnostics, func(d diag.Diagnostic) bool { return d.Code == diag.Ambiguous }) {
		report.Diagnostics = slices.Concat(report.Diagnostics, report.classes.Require(report.Decisions, texts), lr.Require(ctx, r.Network, texts))
	}
	if examples {
		report.Resolved = found.Examples()
	}
}

// Automaton returns the lookahead automaton of one of the report's decisions.
func (r *Report) Automaton(d ll.Decision) *ll.Automaton {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.classes.Automaton(d)
}

// FirstTokens returns the tokens that a rule can begin with, and whether it can
// be empty. It knows nothing of a rule that is never used.
func (r *Report) FirstTokens(rule grammar.RuleID) (tokens []grammar.TokenID, empty bool) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.net == nil {
		return nil, false
	}
	m := slices.IndexFunc(r.net.Graph.Machines, func(m graph.Machine) bool { return m.Rule == rule })
	if m < 0 {
		return nil, false
	}
	entry := r.net.States[r.net.Entry(graph.MachineID(m))]
	return entry.First.List(), entry.Empty
}
