package ll

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"gzl/analysis/diag"
	"gzl/internal/analysis/flat"
	"gzl/internal/analysis/grammar"
	"gzl/internal/analysis/graph"
	"gzl/internal/analysis/phrase"
	"gzl/internal/analysis/sample"
)

// maxListed is how many tokens a message lists before it trails off.
const maxListed = 12

// A Decision is a place in the grammar as written that has several ways on.
type Decision struct {
	State  graph.StateID // the costliest of the states that stand for it
	Rule   grammar.RuleID
	Span   diag.Span // the choice or repetition
	Class  Class
	Reason string // why it needs that class; empty for LL(1)

	context flat.ContextID
}

// Decisions lists the decisions of the rules that the start rule leads to, in source order.
func (a *Analysis) Decisions() []Decision {
	net := a.net.Graph
	var list []Decision
	bySpan := map[diag.Span]int{}
	for _, state := range a.net.Decisions {
		d, classed := a.costliest(state)
		if !classed {
			continue
		}
		at, known := bySpan[d.Span]
		if !known {
			bySpan[d.Span], list = len(list), append(list, d)
		} else if d.Class.Compare(list[at].Class) > 0 {
			list[at] = d
		}
	}
	files := net.Grammar.Files
	slices.SortFunc(list, func(x, y Decision) int {
		return cmp.Or(slices.Index(files, x.Span.File)-slices.Index(files, y.Span.File),
			x.Span.Start-y.Span.Start, y.Span.End-x.Span.End)
	})
	return list
}

func (a *Analysis) costliest(state graph.StateID) (d Decision, classed bool) {
	net, contexts := a.net.Graph, a.net.ContextsOf(state)
	d = Decision{State: state, Rule: net.States[state].Rule, Class: Class{K: 1}, context: contexts[0]}
	rivals := [2]int{0, len(net.States[state].Options) - 1}
	for _, c := range contexts {
		v := a.verdicts[use{state, c}]
		if v != nil && v.repeat && d.Class.Strategy != Nested {
			return d, false
		}
		if v != nil && v.class.Compare(d.Class) > 0 {
			d.Class, d.context, rivals = v.class, c, v.rivals
		}
	}
	if d.Class != (Class{K: 1}) {
		d.Reason = a.reason(state, a.verdicts[use{state, d.context}])
	}
	d.Span = net.Fork(state, rivals[0], rivals[1]).Span
	for _, i := range slices.Backward(rivals[:]) {
		if o := net.States[state].Options[i]; o.Kind == graph.Wrap {
			d.Rule = o.Rule
		}
	}
	return d, true
}

func (a *Analysis) reason(state graph.StateID, v *verdict) string {
	names := Describe(a.net.Graph, state, v.rivals)
	both := names[0] + " and " + names[1]
	start := both + " can begin alike"
	if len(v.tokens) > 0 {
		start = both + " are both possible on " + a.list(v.tokens, " ")
	}
	strategy := v.class.Strategy
	switch {
	case strategy == Fixed:
		return start
	case strategy == Cyclic:
		return start + ", which can repeat"
	case strategy == Full:
		return start + ", until the caller is known"
	case strategy == Superset:
		return start + "; that nests, but the deciding token can be found without counting"
	case v.why == collided:
		return start + ", and on whatever follows; only the real stack or a rank can decide"
	case v.why == nests:
		return start + "; that nests, and no automaton was found that sees past it"
	}
	return start + "; an automaton for that would be too large"
}

func (a *Analysis) list(tokens []grammar.TokenID, sep string) string {
	var names []string
	for _, token := range tokens[:min(len(tokens), maxListed)] {
		names = append(names, a.net.Graph.Grammar.Tokens[token].Display)
	}
	if len(tokens) > maxListed {
		names = append(names, "...")
	}
	return strings.Join(names, sep)
}

// Describe says what two options of a state do, in words that tell them apart.
func Describe(net *graph.Network, id graph.StateID, options [2]int) [2]string {
	names := [2]string{describe(net, id, options[0]), describe(net, id, options[1])}
	if names[0] != names[1] {
		return names
	}
	for side, option := range options {
		if term := net.States[id].Options[option].Term; term != nil {
			start, _ := term.Span.Range()
			names[side] += fmt.Sprintf(" at %d:%d", start.Line, start.Column)
		}
	}
	return names
}

func describe(net *graph.Network, id graph.StateID, option int) string {
	state := &net.States[id]
	o := state.Options[option]
	switch {
	case o.Kind == graph.Open:
		return "starting " + net.Grammar.Rules[o.Rule].Display
	case o.Kind == graph.Close && o.Term.Label != "" && state.Alt == nil:
		return "an empty " + o.Term.Label
	case o.Kind == graph.Close, o.Kind == graph.Return:
		return "ending " + net.Grammar.Rules[state.Rule].Display
	case o.Kind == graph.Wrap, state.Alt == nil && net.States[o.To].Alt != nil && net.States[o.To].Alt.Span.Start == o.Term.Span.Start:
		return phrase.Code(net.States[o.To].Alt.Span)
	default:
		return phrase.Code(o.Term.Span)
	}
}

// Require reports the decisions that break an @require ll.
func (a *Analysis) Require(decisions []Decision, texts *sample.Sampler) []diag.Diagnostic {
	var strictest *grammar.Require
	limit := Class{Strategy: Nested}
	for i, r := range a.net.Graph.Grammar.Requires {
		class := Class{K: r.K}
		if r.K == 0 {
			class.Strategy = Cyclic
		}
		if r.Class == "ll" && class.Compare(limit) < 0 {
			strictest, limit = &a.net.Graph.Grammar.Requires[i], class
		}
	}
	var faults []diag.Diagnostic
	for _, d := range decisions {
		if d.Class.Compare(limit) > 0 {
			faults = append(faults, a.breach(d, limit, strictest.Span, texts))
		}
	}
	return faults
}

func (a *Analysis) breach(d Decision, limit Class, required diag.Span, texts *sample.Sampler) diag.Diagnostic {
	v := a.verdicts[use{d.State, d.context}]
	prefix, _ := a.net.Paths.Prefix(d.State)
	text, _ := texts.Render(append(prefix, v.tokens...))
	fault := diag.Diagnostic{
		Code: diag.Class, Span: d.Span, Example: &text,
		Message: fmt.Sprintf("this decision in %s is %s, but the grammar requires %s", a.net.Graph.Grammar.Rules[d.Rule].Display, d.Class, limit),
		Notes:   []string{d.Reason, "it is still open after reading:  " + phrase.Text(text)},
		Related: []diag.Related{{Span: required, Message: "required here"}},
		Help:    "write what the options begin with once, and choose after it; or relax the @require",
	}
	if stacks, _ := a.net.Starts(d.State, d.context); limit == (Class{K: 1}) {
		shared := a.net.Next(stacks[v.rivals[0]], d.context).Common(a.net.Next(stacks[v.rivals[1]], d.context))
		fault.Notes = append(fault.Notes, "both can begin with:  "+a.list(shared.List(), ", "))
	}
	return fault
}
