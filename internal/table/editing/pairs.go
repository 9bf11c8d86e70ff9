package editing

import (
	"slices"
	"strings"
	"unicode"

	"gzl/internal/table"
)

// guessBrackets finds the opening brackets that their mirror image follows in some rule. An angle is often an
// operator too, and is a bracket only if it is one wherever it is written.
func (r *Rules) guessBrackets(g *table.Grammar) {
	var operators []string
	for _, state := range g.States {
		for _, option := range state.Options {
			opener := literal(g, option)
			if isWord(opener) || !strings.ContainsFunc(opener, isOpeningBracket) {
				continue
			}
			rest := shortestRest(g, option.To)
			index := slices.IndexFunc(rest, func(later table.Option) bool { return mirrors(opener, literal(g, later)) })
			if index >= 0 {
				r.Brackets = add(r.Brackets, Pair{opener, literal(g, rest[index])})
			} else if strings.Contains(opener, "<") {
				operators = add(operators, opener)
			}
		}
	}
	r.Brackets = slices.DeleteFunc(r.Brackets, func(pair Pair) bool { return pair == r.BlockComment || slices.Contains(operators, pair[0]) })
	// The pair of { and } serves for ${ too, and would be confused by a rival.
	all := slices.Clone(r.Brackets)
	r.Brackets = slices.DeleteFunc(r.Brackets, func(pair Pair) bool {
		return slices.ContainsFunc(all, func(part Pair) bool {
			return part != pair && strings.HasSuffix(pair[0], part[0]) && strings.HasPrefix(pair[1], part[1])
		})
	})
	slices.SortFunc(r.Brackets, func(a, b Pair) int { return slices.Compare(a[:], b[:]) })
}

func isOpeningBracket(c rune) bool { return c == '<' || unicode.Is(unicode.Ps, c) && !IsQuoteMark(c) }

// mirrors reports whether a text holds the closing form of an opener's bracket. Unicode puts that one or two places after it.
func mirrors(opener, closer string) bool {
	return !isWord(closer) && strings.ContainsFunc(opener, func(open rune) bool {
		return isOpeningBracket(open) && strings.ContainsFunc(closer, func(c rune) bool {
			return (c == '>' || unicode.Is(unicode.Pe, c)) && (c == open+1 || c == open+2)
		})
	})
}

// A block is an alternative that starts with a word, and must end with another after some rule.
type block struct {
	opener, closer table.TokenID
	between        []table.Option
}

// guessBlocks finds pairs like "if" and "fi". Of "while" and "do" before one "end", it keeps the one that also opens a block alone.
func (r *Rules) guessBlocks(g *table.Grammar) {
	var blocks []block
	for _, machine := range g.Machines {
		for _, first := range next(g, machine.Start) {
			if b, ok := blockFrom(g, first); ok {
				blocks = append(blocks, b)
			}
		}
	}
	var closers []table.TokenID
	for _, b := range blocks {
		inner := slices.ContainsFunc(blocks, func(other block) bool {
			return other.closer == b.closer && slices.ContainsFunc(b.between, func(o table.Option) bool { return shifts(o, other.opener) })
		})
		if !inner {
			r.Blocks = add(r.Blocks, Pair{g.Tokens[b.opener].Text, g.Tokens[b.closer].Text})
			closers = add(closers, b.closer)
		}
	}
	for _, closer := range closers {
		r.guessClauses(g, closer)
	}
}

func blockFrom(g *table.Grammar, first table.Option) (block, bool) {
	if !isWord(literal(g, first)) {
		return block{}, false
	}
	from := first.To
	rest := shortestRest(g, from)
	// The closer may lie in a rule that is only the remainder, like a function's parameters and body.
	if last := len(rest) - 1; last >= 0 && rest[last].Kind == table.Call {
		from = g.Machines[rest[last].Symbol].Start
		tail := shortestRest(g, from)
		if len(tail) == 0 || isWord(literal(g, tail[0])) {
			return block{}, false
		}
		rest = append(rest[:last], tail...)
	}
	// A terminator may follow it.
	for len(rest) > 0 && rest[len(rest)-1].Kind == table.Shift && !isWord(literal(g, rest[len(rest)-1])) {
		rest = rest[:len(rest)-1]
	}
	if len(rest) == 0 || rest[len(rest)-1].Kind != table.Shift || rest[len(rest)-1].Symbol == first.Symbol {
		return block{}, false
	}
	b := block{table.TokenID(first.Symbol), table.TokenID(rest[len(rest)-1].Symbol), rest[:len(rest)-1]}
	hasBody := false
	stops := reach(g, from, func(option table.Option) (table.StateID, bool) {
		hasBody = hasBody || option.Kind == table.Call
		return option.To, option.Kind != table.Return && !shifts(option, b.closer)
	})
	return b, hasBody && !slices.ContainsFunc(stops, func(option table.Option) bool { return option.Kind == table.Return })
}

// shortestRest returns the tokens and calls on a shortest way from a state to the end of its rule.
func shortestRest(g *table.Grammar, from table.StateID) []table.Option {
	ways := map[table.StateID][]table.Option{from: nil}
	for queue := []table.StateID{from}; len(queue) > 0; queue = queue[1:] {
		way := slices.Clip(ways[queue[0]])
		for _, option := range next(g, queue[0]) {
			if option.Kind == table.Return {
				return way
			}
			if _, seen := ways[option.To]; !seen {
				ways[option.To] = append(way, option)
				queue = append(queue, option.To)
			}
		}
	}
	return nil
}

// addCapitals repeats in capitals the words whose case is ignored.
func (r *Rules) addCapitals(g *table.Grammar) {
	capitals := func(text string) string {
		if slices.ContainsFunc(g.Tokens, func(token table.Token) bool { return token.Fold && token.Text == text }) {
			return strings.ToUpper(text)
		}
		return text
	}
	for _, pair := range r.Blocks {
		r.Blocks = add(r.Blocks, Pair{capitals(pair[0]), capitals(pair[1])})
	}
	for _, words := range []*[]string{&r.IndentAfter, &r.Outdent} {
		for _, word := range *words {
			*words = add(*words, capitals(word))
		}
	}
}
