package graph

import (
	"context"
	"fmt"

	"gzl/analysis/diag"
	"gzl/internal/analysis/grammar"
)

// The limits. A programming language takes a few thousand states, and some ten
// thousand options; these leave room for a hundred times that, in about 200 MiB.
const (
	// MaxStates bounds the states of all machines.
	MaxStates = 400_000
	// MaxOptions bounds the options and ranks of all states. A loop over n choices has n*n.
	MaxOptions = 3_000_000
	// maxWiring bounds the steps spent on finding what follows each occurrence.
	maxWiring = 10_000_000
)

// statesPerMachine counts the states that follow no occurrence: the start, the one before the first child, and the corner.
const statesPerMachine = 3

type builder struct {
	g        *grammar.Grammar
	net      *Network
	shapes   [][]*shape // by rule, then by the outcome of its guards
	guards   map[grammar.RuleID][]*grammar.Expr
	cycle    []int32 // by rule; shared by rules that are left-recursive through each other
	scopes   *scopes
	machines map[node]MachineID
	goals    []node // by machine
	options  int
}

// Build makes the network of a grammar that has no errors. The network is nil if
// there are diagnostics, or if ctx was cancelled.
func Build(ctx context.Context, g *grammar.Grammar) (*Network, []diag.Diagnostic) {
	b := &builder{g: g, machines: map[node]MachineID{}, guards: map[grammar.RuleID][]*grammar.Expr{}}
	b.net = &Network{Grammar: g, written: map[*grammar.Expr]*grammar.Expr{}}
	var written []*shape
	states := 0
	budget := maxWiring
	for _, rule := range g.Rules {
		s := newShape(rule, &budget)
		if s == nil {
			return nil, tooLarge(rule, fmt.Sprintf("%d steps to connect its terms", maxWiring))
		}
		if ctx.Err() != nil {
			return nil, nil
		}
		written = append(written, s)
		states += len(s.order) + statesPerMachine
		b.shapes = append(b.shapes, []*shape{s})
		b.net.entries = append(b.net.entries, s.first.from)
	}
	r, faults := findRecursion(g, written)
	if len(faults) == 0 && len(r.hidden) > 0 {
		faults = b.unhide(r)
	}
	if len(faults) > 0 {
		return nil, faults
	}
	b.findCycles()
	b.net.States = make([]State, 0, min(states, MaxStates))
	b.addRoots()
	for id := 1; id < len(b.goals); id++ {
		if ctx.Err() != nil {
			return nil, nil
		}
		b.fill(MachineID(id))
		rule := b.g.Rules[b.goals[id].rule]
		switch {
		case len(b.net.States) > MaxStates:
			return nil, tooLarge(rule, fmt.Sprintf("%d states", MaxStates))
		case b.options > MaxOptions:
			return nil, tooLarge(rule, fmt.Sprintf("%d options", MaxOptions))
		}
	}
	b.net.Scopes = b.scopes.list
	for _, guest := range g.Guests {
		net, faults := Build(ctx, guest)
		if net == nil {
			return nil, faults
		}
		b.net.Guests = append(b.net.Guests, net)
	}
	return b.net, nil
}

func tooLarge(rule *grammar.Rule, limit string) []diag.Diagnostic {
	return []diag.Diagnostic{{
		Code:    diag.Limit,
		Span:    rule.Span,
		Message: fmt.Sprintf("at %s, the grammar passes the limit of %s", rule.Display, limit),
		Help:    "move long choices and runs of options into rules of their own, or use fewer @allow scopes",
	}}
}

// addRoots makes machine 0, which reads a whole input, and asks for those of trivia.
func (b *builder) addRoots() {
	var trivia []grammar.Allow
	b.scopes, trivia = newScopes(b.g)
	start := b.scopes.enter(b.g.Start, 0)
	b.goals = []node{{grammar.NoRule, start.scope}}
	b.net.Machines = []Machine{{Rule: grammar.NoRule}}
	call, end := newOption(Call, 1), newOption(Shift, 2)
	call.Machine, call.Rule, end.Token = b.machine(start), start.rule, grammar.EOF
	for _, option := range []Option{call, end, newOption(Return, 0)} {
		b.setOptions(b.addState(0, b.goals[0], nil), []Option{option}, nil)
	}
	for _, allow := range trivia {
		trivium := Trivium{Token: allow.Token}
		if allow.Token == grammar.NoToken {
			trivium.Machine = b.machine(b.scopes.enter(allow.Rule, 0))
		}
		b.net.Trivia = append(b.net.Trivia, trivium)
	}
}

// machine returns the number of goal's machine, which is filled in later.
func (b *builder) machine(goal node) MachineID {
	id, known := b.machines[goal]
	if !known {
		id = MachineID(len(b.goals))
		b.machines[goal] = id
		b.goals = append(b.goals, goal)
		b.net.Machines = append(b.net.Machines, Machine{Rule: goal.rule})
	}
	return id
}

func (b *builder) addState(machine MachineID, n node, alt *grammar.Expr) StateID {
	b.net.States = append(b.net.States, State{Machine: machine, Rule: n.rule, Scope: n.scope, Alt: alt})
	return StateID(len(b.net.States) - 1)
}

func (b *builder) setOptions(id StateID, options []Option, ranks []Rank) {
	b.net.States[id].Options, b.net.States[id].Ranks = options, ranks
	b.options += len(options) + len(ranks)
}

func newOption(kind Kind, to StateID) Option {
	return Option{Kind: kind, To: to, Token: grammar.NoToken, Rule: grammar.NoRule, Level: grammar.NoLevel}
}
