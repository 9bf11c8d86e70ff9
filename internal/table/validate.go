package table

import (
	"fmt"
	"slices"
)

// Validate reports the first reason why running g could index out of range or
// recurse without end.
func Validate(g *Grammar) error {
	v := validator{g: g}
	v.require(len(g.Tokens) > int(Dedent) && len(g.Names) > 0 && len(g.Styles) > 0, "built-in entries")
	v.require(len(g.Scopes) > 0 && len(g.Scopes[0]) == 0, "the empty scope")
	v.require(len(g.Styles) <= MaxStyles, "counts")
	v.tokens()
	v.network()
	v.colours()
	v.embeds()
	v.naming()
	if v.fault == "" {
		_, classes := g.TriviaClasses()
		v.require(classes <= MaxTrivia, "counts")
		v.recursion()
	}
	if v.fault != "" {
		return fmt.Errorf("%w (%s)", errDamaged, v.fault)
	}
	for _, guest := range g.Guests {
		if err := Validate(guest); err != nil {
			return err
		}
	}
	return nil
}

type validator struct {
	g     *Grammar
	fault string
}

func (v *validator) require(ok bool, what string) {
	if !ok && v.fault == "" {
		v.fault = what
	}
}

func within[I ~int32 | ~uint32, T any](list []T, indexes ...I) bool {
	return !slices.ContainsFunc(indexes, func(i I) bool { return int64(i) < 0 || int64(i) >= int64(len(list)) })
}

func optional[I ~int32, T any](list []T, i I) bool { return i == None || within(list, i) }

func (v *validator) tokens() {
	g := v.g
	for _, class := range g.Classes {
		v.class(class)
	}
	for _, group := range g.Competitors {
		v.require(within(g.Tokens, group...), "a list of tokens")
	}
	v.pattern(g.Word)
	for id, t := range g.Tokens {
		v.pattern(t.Pattern)
		v.pattern(t.NotBefore)
		v.require(within(g.Styles, t.Default), "a token's style")
		v.require(within(g.Tokens, slices.Concat(t.Reserved, t.Beats, t.Ties, t.InsertAfter, t.InsertBefore, t.InsertFor)...), "a list of tokens")
		textless := len(t.InsertAfter)+len(t.InsertBefore)+len(t.InsertFor) > 0 || t.InsertAtBreak ||
			t.Layout == Align || t.Layout == Margin || id <= int(Dedent) && id != int(EOL)
		v.require(!textless || len(t.Pattern) == 0 && t.Capture == nil && t.Recall == nil, "an inserted token")
		v.require(t.Layout < Prefix || t.Layout == Prefix && len(t.Pattern) > 0, "a token's layout")
		v.class(t.NotAfter)
		v.captures(&t)
	}
}

func (v *validator) class(class []rune) {
	v.require(len(class)%2 == 0 && slices.IsSorted(class), "a class of runes")
}

func (v *validator) captures(t *Token) {
	v.require(within(v.g.Names, t.Ends), "a capture")
	if c := t.Capture; c != nil {
		v.require(within(v.g.Names, c.Name), "a capture")
		v.pattern(c.Before)
		v.pattern(c.Group)
		v.pattern(c.After)
	}
	if r := t.Recall; r != nil {
		v.require(within(v.g.Names, r.Name), "a capture")
		v.pattern(r.Before)
		v.pattern(r.After)
	}
}

func (v *validator) embeds() {
	g := v.g
	for _, e := range g.Embeds {
		v.require(optional(g.Tokens, e.Token) && within(g.Names, e.Node, e.Slot, e.NameSlot), "an embedding")
		v.require(optional(g.Guests, e.Guest) && optional(g.Tokens, e.Branch) && optional(g.Tokens, e.BranchEnd), "an embedding")
	}
}

func (v *validator) pattern(p Pattern) {
	for _, inst := range p {
		v.require(inst.Class == Fork || inst.Class == Match || within(v.g.Classes, inst.Class), "an instruction")
		v.require(within(p, inst.Next, inst.Alt), "an instruction")
	}
}

func (v *validator) network() {
	g := v.g
	v.require(within(g.States, g.Start), "the start state")
	v.require(len(g.Rules) > 0, "the rules")
	for _, r := range g.Rules {
		v.require(within(g.Names, r.Name), "a rule")
	}
	for _, m := range g.Machines {
		v.require(optional(g.Rules, m.Rule) && within(g.States, m.Start), "a machine")
	}
	for _, scope := range g.Scopes {
		v.require(within(g.Trivia, scope...), "a scope")
	}
	for _, t := range g.Trivia {
		v.require(within(g.Tokens, t.Token) || t.Token == None && within(g.Machines, t.Machine), "trivia")
	}
	for _, s := range g.States {
		v.require(optional(g.Rules, s.Rule) && within(g.Names, s.Label) && within(g.Scopes, s.Scope), "a state")
		for _, o := range s.Options {
			v.require(within(g.States, o.To) && within(g.Names, o.Slot) && optional(g.Levels, o.Level), "an option")
			switch o.Kind {
			case Shift:
				v.require(within(g.Tokens, o.Symbol), "a shift")
			case Call, Ahead:
				v.require(within(g.Machines, o.Symbol), "a call")
			case Open, Wrap:
				v.require(within(g.Rules, o.Symbol), "a node")
			case Close:
				v.require(within(g.Rules, s.Rule), "a node")
			default:
				v.require(o.Kind <= Adjacent, "an option")
			}
		}
	}
}

func (v *validator) colours() {
	g := v.g
	for _, n := range g.Names {
		v.require(within(g.Styles, n.Default), "a name's style")
	}
	for _, s := range g.Selectors {
		v.selector(&s)
	}
}

func (v *validator) selector(s *Selector) {
	g := v.g
	v.require(len(s.Path) > 0 && optional(g.Tokens, s.Next) && within(g.Styles, s.Style), "a selector")
	v.pattern(s.Text)
	for _, step := range s.Path {
		v.require(optional(g.Tokens, step.Token) && within(g.Names, step.Name, step.Slot), "a selector")
	}
}

// recursion refuses a machine that can call itself before reading a token.
func (v *validator) recursion() {
	const (
		unseen = iota
		active
		solid
		nullable
	)
	marks := make([]uint8, len(v.g.Machines))
	var visit func(m int32) bool
	visit = func(m int32) bool {
		if marks[m] != unseen {
			v.require(marks[m] != active, "left recursion")
			return marks[m] == nullable
		}
		marks[m] = active
		result := uint8(solid)
		work := []StateID{v.g.Machines[m].Start}
		seen := map[StateID]bool{}
		for i := 0; i < len(work); i++ {
			for _, o := range v.g.States[work[i]].Options {
				switch {
				case o.Kind == Return:
					result = nullable
				case o.Kind == Shift, o.Kind == Call && !visit(o.Symbol), seen[o.To]:
				default:
					seen[o.To] = true
					work = append(work, o.To)
				}
			}
		}
		marks[m] = result
		return result == nullable
	}
	for m := range marks {
		visit(int32(m))
	}
}
