package graph

import (
	"slices"

	"gzl/internal/analysis/grammar"
)

// A Binding says whether an operand is extended or finished.
type Binding uint8

// The bindings.
const (
	Unranked Binding = iota
	WrapWins
	ReturnWins
)

// Bind ranks a Wrap of one level against the Return of its corner, in a call
// that is an operand at another. Either level may be grammar.NoLevel.
func (n *Network) Bind(wrap, operand grammar.LevelID) Binding {
	binding := n.bindByOrder(wrap, operand)
	if binding == Unranked && wrap != grammar.NoLevel && wrap != operand && n.Grammar.Levels[wrap].Rest.File != nil {
		return WrapWins
	}
	return binding
}

// BindsByRest reports whether only a $rest ranks the two.
func (n *Network) BindsByRest(wrap, operand grammar.LevelID) bool {
	return n.Bind(wrap, operand) != n.bindByOrder(wrap, operand)
}

func (n *Network) bindByOrder(wrap, operand grammar.LevelID) Binding {
	if wrap == grammar.NoLevel || operand == grammar.NoLevel {
		return Unranked
	}
	level := n.Grammar.Levels[wrap]
	switch {
	case wrap == operand && level.Assoc == grammar.Right, slices.Contains(level.Tighter, operand):
		return WrapWins
	case wrap == operand && level.Assoc == grammar.Left, slices.Contains(n.Grammar.Levels[operand].Tighter, wrap):
		return ReturnWins
	}
	return Unranked
}

// Operand returns the level at which a Call's callee is an operand, given the caller's.
func (o *Option) Operand(caller grammar.LevelID) grammar.LevelID {
	if o.Inherit {
		return caller
	}
	return o.Level
}

// Outranks reports whether one option of a state beats another, by marks or by
// levels, in a call that is an operand at the given level.
func (n *Network) Outranks(id StateID, winner, loser int, operand grammar.LevelID) bool {
	state := &n.States[id]
	a, b := &state.Options[winner], &state.Options[loser]
	switch {
	case a.Kind == Wrap && b.Kind == Return:
		return n.Bind(a.Level, operand) == WrapWins
	case a.Kind == Return && b.Kind == Wrap:
		return n.Yields(b, operand)
	case n.Yields(a, operand) != n.Yields(b, operand):
		return n.Yields(b, operand) && (state.marksRank(winner, loser) || state.marksRank(loser, winner))
	}
	return state.marksRank(winner, loser)
}

// Yields reports whether an option is a Wrap that loses to finishing its operand. It then comes last, whatever marks say.
func (n *Network) Yields(o *Option, operand grammar.LevelID) bool {
	return o.Kind == Wrap && n.Bind(o.Level, operand) == ReturnWins
}

func (s *State) marksRank(winner, loser int) bool {
	return slices.ContainsFunc(s.Ranks, func(r Rank) bool { return r.Winner == winner && r.Loser == loser })
}
