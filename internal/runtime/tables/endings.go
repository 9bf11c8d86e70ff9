package tables

import (
	"slices"

	"gzl/internal/table"
)

// Endings hold the cheapest way from each state to the end of its machine.
type Endings struct {
	grammar *table.Grammar
	cost    []int
	option  []*table.Option // the first step of that way; nil if there is none
}

// What a step costs an ending. Punctuation guesses least about what was meant, and then a name.
const (
	fallbackCost    = 1 // it stands by itself
	punctuationCost = 2
	nameCost        = 3
	patternCost     = 4
	wordCost        = 5
	doubtfulCost    = 20 // a quote, or a predicate that is unlikely to hold
	noEnding        = 1 << 20
)

func (t *Tables) newEndings(v *Vocabulary) *Endings {
	g := t.Net.Grammar
	e := &Endings{g, slices.Repeat([]int{noEnding}, len(g.States)), make([]*table.Option, len(g.States))}
	tokens := make([]int, len(g.Tokens))
	for id := range tokens {
		tokens[id] = t.tokenCost(v, table.TokenID(id))
	}
	for changed := true; changed; {
		changed = false
		for id, state := range slices.Backward(g.States) {
			for i := range state.Options {
				if cost := e.costBy(&state.Options[i], tokens); cost < e.cost[id] {
					e.cost[id], e.option[id], changed = cost, &state.Options[i], true
				}
			}
		}
	}
	return e
}

func (t *Tables) tokenCost(v *Vocabulary, id table.TokenID) int {
	token := &t.Net.Tokens[id]
	switch {
	case v.Opens.Has(id):
		return doubtfulCost
	case len(token.InsertBefore) > 0:
		return fallbackCost
	case token.Word:
		return wordCost
	case len(token.Text) == 1:
		return punctuationCost
	case token.Text == "" && len(token.Pattern) > 0 && t.Lexer.Matches(id, []byte("x")):
		return nameCost
	}
	return patternCost
}

func (e *Endings) costBy(o *table.Option, tokens []int) int {
	switch o.Kind {
	case table.Return:
		return 0
	case table.Shift:
		return tokens[o.Symbol] + e.cost[o.To]
	case table.Call:
		return e.cost[e.grammar.Machines[o.Symbol].Start] + e.cost[o.To]
	case table.Ahead:
		if !o.Negate {
			return doubtfulCost + e.cost[o.To]
		}
	default:
	}
	return e.cost[o.To]
}

// maxEndingSteps bounds the work for one ending. A real one takes a few dozen steps.
const maxEndingSteps = 1000

// Append adds the tokens of a state's ending to a list.
func (e *Endings) Append(tokens []table.TokenID, state table.StateID) []table.TokenID {
	stack := append(make([]table.StateID, 0, 32), state)
	for steps := 0; len(stack) > 0 && steps < maxEndingSteps; steps++ {
		top := len(stack) - 1
		if int(stack[top]) >= len(e.cost) || e.cost[stack[top]] == 0 || e.option[stack[top]] == nil {
			stack = stack[:top]
			continue
		}
		o := e.option[stack[top]]
		stack[top] = o.To
		switch o.Kind {
		case table.Shift:
			tokens = append(tokens, table.TokenID(o.Symbol))
		case table.Call:
			stack = append(stack, e.grammar.Machines[o.Symbol].Start)
		default:
		}
	}
	return tokens
}
