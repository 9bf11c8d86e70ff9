package ll

import (
	"context"
	"slices"

	"gzl/analysis/diag"
	"gzl/internal/analysis/flat"
	"gzl/internal/analysis/grammar"
	"gzl/internal/analysis/graph"
)

// Budgets count configurations.
const (
	// grammarBudget is shared out among the decisions that one token does not settle,
	// so that a large language is classed in about a tenth of a second.
	grammarBudget = 100_000
	// leastBudget is enough for a few tokens of lookahead in a real language.
	leastBudget = 600
	// mostBudget keeps a small grammar whose lookahead explodes quick to check.
	mostBudget = 2_000
	// optionBudget is added for each option in the contest, so that width alone does not cost a class.
	optionBudget = 100
	// requiredBudget replaces them under @require ll, where giving up is an error.
	requiredBudget = 200_000

	// crowd is the number of such decisions from which one that passes its budget gets no second attempt.
	// Programming languages have a few hundred, and the largest dialects of SQL some thousands.
	crowd = 700

	// maxCallers is how many frames of the real stack full-LL may look at.
	maxCallers = 4
)

// An Analysis holds the class of every decision. It is not safe for concurrent use.
type Analysis struct {
	net      *flat.Net
	verdicts map[use]*verdict // for the sites that one token does not settle
	budget   int
	crowded  bool
}

// A use is a decision in one of its contexts.
type use struct {
	state   graph.StateID
	context flat.ContextID
}

// A verdict is a use's class, with the lookahead that shows why it is no cheaper.
type verdict struct {
	class    Class
	disjoint bool // no two options read the same text
	repeat   bool // it was not classed, as the same decision is nested elsewhere
	why      failure
	tokens   []grammar.TokenID
	rivals   [2]int // are both possible after tokens
}

// Analyze classes every decision. If ctx is cancelled the result is incomplete.
func Analyze(ctx context.Context, net *flat.Net) *Analysis {
	a := &Analysis{net: net, verdicts: map[use]*verdict{}}
	var hard []use
	for _, state := range net.Decisions {
		for _, c := range net.ContextsOf(state) {
			if _, contested := net.Starts(state, c); !contested.Empty() {
				hard = append(hard, use{state, c})
			}
		}
	}
	a.crowded = len(hard) >= crowd
	a.budget = min(max(grammarBudget/max(len(hard), 1), leastBudget), mostBudget)
	if slices.ContainsFunc(net.Graph.Grammar.Requires, func(r grammar.Require) bool { return r.Class == "ll" }) {
		a.budget, a.crowded = max(a.budget, requiredBudget/max(len(hard)/10, 1)), false
	}
	nested := map[[3]diag.Span]bool{}
	for _, s := range hard {
		if ctx.Err() != nil {
			break
		}
		// What is written once is listed once, so its other expansions and levels cannot make it costlier.
		if key := a.written(s.state); nested[key] {
			a.verdicts[s] = &verdict{repeat: true}
		} else {
			a.verdicts[s] = a.classify(s)
			nested[key] = a.verdicts[s].class.Strategy == Nested
		}
	}
	return a
}

// written identifies a decision in all the expansions of its rule.
func (a *Analysis) written(id graph.StateID) (key [3]diag.Span) {
	state := &a.net.Graph.States[id]
	key[0] = a.net.Graph.Grammar.Rules[state.Rule].Span
	for i, o := range []graph.Option{state.Options[0], state.Options[len(state.Options)-1]} {
		if o.Term != nil {
			key[i+1] = o.Term.Span
		}
	}
	return key
}

// Disjoint reports whether lookahead proves that no two options of a decision
// read the same text in a context, whatever their ranks.
func (a *Analysis) Disjoint(state graph.StateID, c flat.ContextID) bool {
	v := a.verdicts[use{state, c}]
	return v == nil || v.disjoint
}

func (a *Analysis) classify(s use) *verdict {
	start, allowance := a.start(s)
	budget := allowance
	exact := a.builder(s, flat.Exact, &budget)
	exact.ranked = len(start) < exact.options
	if exact.build(start) {
		v := &verdict{disjoint: !exact.ranked}
		v.class, v.tokens, v.rivals = exact.measure()
		return v
	}
	v := &verdict{class: Class{Strategy: Nested}, why: exact.failure, tokens: exact.stuck.path(), rivals: exact.stuck.rivals()}
	if a.crowded && exact.failure == tooLarge {
		return v
	}
	attempt := func(strategy Strategy, repeats int, byCaller bool) bool {
		t := &trial{Analysis: a, use: s, repeats: repeats, budget: allowance, ranked: len(start) < exact.options}
		t.tried = map[[2]int32]bool{}
		if byCaller && !t.eachCaller(start, 0) || !byCaller && !t.settles(start, 0) {
			return false
		}
		v.class, v.disjoint = Class{Strategy: strategy}, !t.ranked
		return true
	}
	if exact.escaped && attempt(Full, flat.Exact, true) {
		return v
	}
	if exact.failure != collided {
		attempt(Superset, 1, false)
	}
	return v
}

// start returns a use's first configurations, and the budget for each attempt on them.
func (a *Analysis) start(s use) (configs []config, budget int) {
	stacks, contested := a.net.Starts(s.state, s.context)
	budget, guard := a.budget, a.net.GuardAt(s.state)
	for i, stack := range stacks {
		if a.climbs(s, i) {
			continue
		}
		configs = append(configs, config{option: int32(i), stack: stack, context: s.context, guard: guard})
		if a.net.Next(stack, s.context).Meets(contested) {
			budget += optionBudget
		}
	}
	return configs, budget
}

// climbs reports whether an option is a Wrap that loses to the Return, where every
// caller goes on to this same corner and so takes the operator that is refused here.
func (a *Analysis) climbs(s use, option int) bool {
	options, c := a.net.Graph.States[s.state].Options, a.net.Contexts[s.context]
	if !a.net.Graph.Yields(&options[option], c.Level()) {
		return false
	}
	return !slices.ContainsFunc(c.Callers, func(caller flat.Caller) bool { return caller.Frame != a.net.Of(s.state) })
}

func (a *Analysis) builder(s use, repeats int, budget *int) *builder {
	state, level := &a.net.Graph.States[s.state], a.net.Contexts[s.context].Level()
	b := &builder{net: a.net, options: len(state.Options), repeats: repeats, watch: -1, budget: budget}
	if len(state.Ranks) > 0 || level != grammar.NoLevel {
		b.outranks = func(winner, loser int32) bool {
			return a.net.Graph.Outranks(s.state, int(winner), int(loser), level)
		}
	}
	return b
}

// A trial looks for automata that together cover all the callers of a use.
type trial struct {
	*Analysis
	use     use
	repeats int
	budget  int
	ranked  bool
	tried   map[[2]int32]bool
}

// settles reports whether one automaton, or one for each caller, decides between the configurations.
func (t *trial) settles(start []config, depth int) bool {
	b := t.builder(t.use, t.repeats, &t.budget)
	if b.build(slices.Clone(start)) {
		t.ranked = t.ranked || b.ranked
		return true
	}
	return b.escaped && t.eachCaller(start, depth)
}

// eachCaller reports whether the configurations are settled once one more frame is known.
func (t *trial) eachCaller(start []config, depth int) bool {
	callers := t.net.Contexts[start[0].context].Callers
	for _, caller := range callers {
		next, deeper := slices.Clone(start), depth
		for i := range next {
			next[i].stack, next[i].context = t.net.Underlay(next[i].stack, caller.Frame, flat.Exact), caller.Context
		}
		if caller.Frame != flat.Done {
			deeper++
		}
		key := [2]int32{int32(next[0].stack), int32(caller.Context)}
		if t.tried[key] {
			continue
		}
		t.tried[key] = true
		t.budget -= len(next)
		if t.budget <= 0 || deeper > maxCallers || !t.settles(next, deeper) {
			return false
		}
	}
	return len(callers) > 0
}

// Shadowed reports whether an option is proven to lose, on every text, to those
// that outrank it, and returns one of those that competes with it.
func (a *Analysis) Shadowed(state graph.StateID, option int) (winner int, lost bool) {
	for _, c := range a.net.ContextsOf(state) {
		if a.Disjoint(state, c) {
			return 0, false
		}
		stacks, _ := a.net.Starts(state, c)
		start := []config{{option: int32(option), stack: stacks[option], context: c}}
		for _, rank := range a.net.Graph.States[state].Ranks {
			if rank.Loser == option && a.net.Next(stacks[rank.Winner], c).Meets(a.net.Next(stacks[option], c)) {
				winner = rank.Winner
				start = append(start, config{option: int32(winner), stack: stacks[winner], context: c})
			}
		}
		budget := a.budget
		b := a.builder(use{state, c}, flat.Exact, &budget)
		b.watch = int32(option)
		if !b.build(start) {
			return 0, false
		}
	}
	return winner, true
}
