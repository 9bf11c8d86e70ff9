package lr

import (
	"context"
	"slices"

	"gzl/internal/analysis/flat"
	"gzl/internal/analysis/grammar"
	"gzl/internal/analysis/graph"
	"gzl/internal/analysis/lr/automaton"
)

// The budgets of a Proof are apart, so that an automaton that is too large leaves a smaller one usable.
// Each is ten times what a programming language takes, and about a second of work.
const (
	maxProofBuildSteps  = 40_000_000
	maxProofSearchSteps = 40_000_000
)

// A Proof answers which decisions of a network are certainly unambiguous. A "no"
// means only that no proof was found. It works on demand, and is not safe for concurrent use.
type Proof struct {
	flat             *flat.Net
	net              *graph.Network
	building, budget *automaton.Budget

	*lowered // nil until the first question
	builder  *automaton.Builder
	items    *itemIndex
	trackers map[automaton.Algorithm]*tracker
	callers  [][]call // by machine
	trivia   []bool   // by machine: it can run as trivia, which the proof does not cover
}

// A call is a written occurrence that runs a machine, and one level at which it does.
type call struct {
	term    *grammar.Expr // nil for the start rule
	operand grammar.LevelID
}

// Prove prepares proofs about a network. Once ctx is cancelled, nothing more is proven.
func Prove(ctx context.Context, net *flat.Net) *Proof {
	return &Proof{flat: net, net: net.Graph, building: automaton.NewBudget(ctx, maxProofBuildSteps), budget: automaton.NewBudget(ctx, maxProofSearchSteps)}
}

// Settles reports that two parses that nothing ranks cannot first part at the decision.
func (p *Proof) Settles(decision graph.StateID) bool {
	return p.Separates(decision, func(a, b int, operand grammar.LevelID) bool {
		return !p.net.Outranks(decision, a, b, operand) && !p.net.Outranks(decision, b, a, operand)
	})
}

// Separates reports that two parses cannot first part at the decision by any
// pair of options that asked accepts; a is less than b. Where b is a Return,
// asked is called for each level at which the call can be an operand, and
// otherwise with grammar.NoLevel. An operator ranks nothing if the pairs that it
// ranks are all separated.
func (p *Proof) Separates(decision graph.StateID, asked func(a, b int, operand grammar.LevelID) bool) bool {
	state := &p.net.States[decision]
	if !p.prepare() || p.trivia[state.Machine] {
		return false
	}
	for a := range state.Options {
		var rivals []automaton.Item
		for b := a + 1; b < len(state.Options); b++ {
			if state.Options[b].Kind != graph.Return {
				if asked(a, b, grammar.NoLevel) {
					rivals = append(rivals, p.itemsOf(decision, b)...)
				}
				continue
			}
			for _, c := range p.callers[state.Machine] {
				if asked(a, b, c.operand) {
					rivals = append(rivals, p.items.byWay[way{term: c.term}]...)
				}
			}
		}
		// The states of LALR(1) are split only if they are in the way.
		if own := p.itemsOf(decision, a); len(rivals) > 0 && !p.tracks(automaton.LALR, own, rivals) && !p.tracks(automaton.IELR, own, rivals) {
			return false
		}
	}
	return true
}

// itemsOf returns the items that stand for an option other than Return.
func (p *Proof) itemsOf(decision graph.StateID, option int) []automaton.Item {
	o := &p.net.States[decision].Options[option]
	if o.Kind != graph.Open {
		return p.items.byWay[way{p.points[decision], o.Term}]
	}
	var items []automaton.Item
	for _, first := range p.net.States[o.To].Options {
		items = append(items, p.items.byWay[way{p.points[o.To], first.Term}]...)
	}
	return items
}

// tracks proves that no input goes on by both these items and those.
func (p *Proof) tracks(algorithm automaton.Algorithm, these, those []automaton.Item) bool {
	t, tried := p.trackers[algorithm]
	if !tried {
		if a, err := p.builder.Build(algorithm); err == nil {
			t = newTracker(a, p.items, p.budget)
		}
		p.trackers[algorithm] = t
	}
	return t != nil && t.apart(these, those)
}

func (p *Proof) prepare() bool {
	if p.lowered != nil {
		return true
	}
	if p.net.Guarded { // a rule then begins differently in different machines, which BNF cannot say
		return false
	}
	l, err := lower(p.flat, p.building)
	if err != nil {
		return false
	}
	p.lowered, p.builder, p.items = l, automaton.NewBuilder(l.bnf, p.building), newItemIndex(l)
	p.trackers = map[automaton.Algorithm]*tracker{}
	p.findCallers()
	return true
}

func (p *Proof) findCallers() {
	calls := make([][]*graph.Option, len(p.net.Machines))
	for _, state := range p.net.States {
		for i, o := range state.Options {
			if o.Kind == graph.Call {
				calls[state.Machine] = append(calls[state.Machine], &state.Options[i])
			}
		}
	}
	p.callers, p.trivia = make([][]call, len(calls)), make([]bool, len(calls))
	type run struct {
		machine graph.MachineID
		operand grammar.LevelID
		trivia  bool
	}
	runs := []run{{p.net.States[p.net.Start].Machine, grammar.NoLevel, false}}
	for _, trivium := range p.net.Trivia {
		if trivium.Token == grammar.NoToken {
			runs = append(runs, run{trivium.Machine, grammar.NoLevel, true})
		}
	}
	seen := map[run]bool{}
	for i := 0; i < len(runs); i++ {
		r := runs[i]
		p.trivia[r.machine] = p.trivia[r.machine] || r.trivia
		for _, o := range calls[r.machine] {
			c := call{o.Term, o.Operand(r.operand)}
			if !slices.Contains(p.callers[o.Machine], c) {
				p.callers[o.Machine] = append(p.callers[o.Machine], c)
			}
			if next := (run{o.Machine, c.operand, r.trivia}); !seen[next] {
				seen[next], runs = true, append(runs, next)
			}
		}
	}
}
