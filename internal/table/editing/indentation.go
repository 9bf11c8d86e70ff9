package editing

import (
	"slices"

	"gzl/internal/table"
)

// guessLayout finds the literals after which a line break and an indented block can follow.
func (r *Rules) guessLayout(g *table.Grammar) {
	opensBlock := func(option table.Option) bool {
		return shifts(option, table.Indent) || option.Kind == table.Shift && g.Tokens[option.Symbol].Layout == table.Align
	}
	r.Layout = slices.ContainsFunc(g.States, func(state table.State) bool { return slices.ContainsFunc(state.Options, opensBlock) })
	if !r.Layout {
		return
	}
	for _, state := range g.States {
		for _, option := range state.Options {
			if text := literal(g, option); text != "" && slices.ContainsFunc(beyondLineBreaks(g, option.To), opensBlock) {
				r.IndentAfter = add(r.IndentAfter, text)
			}
		}
	}
}

// beyondLineBreaks returns the options that can come next in a rule or in those that it calls, with or without $eol first.
func beyondLineBreaks(g *table.Grammar, state table.StateID) []table.Option {
	return reach(g, state, func(option table.Option) (table.StateID, bool) {
		if option.Kind == table.Call {
			return g.Machines[option.Symbol].Start, true
		}
		return option.To, !consumes(option) || shifts(option, table.EOL)
	})
}

// guessClauses finds the words that divide a block which ends with a word: those like "then" that a body follows,
// and those like "else" that can stand where the closer can and lead to another body.
func (r *Rules) guessClauses(g *table.Grammar, closer table.TokenID) {
	closes := func(options []table.Option) bool {
		return slices.ContainsFunc(options, func(option table.Option) bool { return shifts(option, closer) })
	}
	startsBody := func(word table.Option) bool {
		return isWord(literal(g, word)) && slices.ContainsFunc(next(g, word.To), func(body table.Option) bool {
			return body.Kind == table.Call && closes(next(g, body.To))
		})
	}
	for _, state := range g.States {
		for _, option := range state.Options {
			if startsBody(option) {
				r.IndentAfter = add(r.IndentAfter, literal(g, option))
			}
			if option.Kind != table.Call || !closes(next(g, option.To)) {
				continue
			}
			for _, word := range next(g, option.To) {
				if isWord(literal(g, word)) && !shifts(word, closer) && (startsBody(word) || slices.ContainsFunc(pastCalls(g, word.To), startsBody)) {
					r.Outdent = add(r.Outdent, literal(g, word))
				}
			}
		}
	}
}

// next returns the tokens and calls that can come next in a rule.
func next(g *table.Grammar, state table.StateID) []table.Option {
	return reach(g, state, func(option table.Option) (table.StateID, bool) { return option.To, !consumes(option) })
}

// pastCalls returns the tokens that can come next in a rule, after any calls.
func pastCalls(g *table.Grammar, state table.StateID) []table.Option {
	return reach(g, state, func(option table.Option) (table.StateID, bool) {
		return option.To, option.Kind == table.Call || !consumes(option)
	})
}

// reach goes from a state through the options that pass lets by, and returns those that it stops at.
func reach(g *table.Grammar, from table.StateID, pass func(table.Option) (table.StateID, bool)) []table.Option {
	var stops []table.Option
	seen := map[table.StateID]bool{from: true}
	for queue := []table.StateID{from}; len(queue) > 0; queue = queue[1:] {
		for _, option := range g.States[queue[0]].Options {
			to, passes := pass(option)
			if !passes {
				stops = append(stops, option)
			} else if !seen[to] {
				seen[to] = true
				queue = append(queue, to)
			}
		}
	}
	return stops
}

// consumes reports whether an option reads text or ends the rule.
func consumes(option table.Option) bool {
	return option.Kind == table.Shift || option.Kind == table.Call || option.Kind == table.Return
}

func shifts(option table.Option, token table.TokenID) bool {
	return option.Kind == table.Shift && table.TokenID(option.Symbol) == token
}

// literal returns the text that an option reads, if that is fixed.
func literal(g *table.Grammar, option table.Option) string {
	if option.Kind != table.Shift {
		return ""
	}
	return g.Tokens[option.Symbol].Text
}
