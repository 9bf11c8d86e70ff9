package automaton

import (
	"slices"

	"gzl/internal/analysis/agenda"
)

// An Example is a whole input, cut where the parser has to choose. It leaves out End.
type Example struct {
	Before, After []Symbol
}

// maxExpansion bounds the tokens that stand for one nonterminal in an example.
// Nobody reads more, so a nonterminal with no shorter text stays as it is.
const maxExpansion = 500

// expand replaces nonterminals by their shortest texts, and drops End.
func (g *Grammar) expand(tokens, symbols []Symbol) []Symbol {
	for _, symbol := range symbols {
		switch {
		case symbol == End, g.Nullable(symbol):
		case g.IsToken(symbol), g.length[symbol] > maxExpansion:
			tokens = append(tokens, symbol)
		default:
			tokens = g.expand(tokens, g.Productions[g.shortest[symbol]].Right)
		}
	}
	return tokens
}

// A route is the shortest way from the first core to another.
type route struct {
	from   *Core
	length int
}

func findRoutes(g *Grammar, cores []*Core) []route {
	routes := slices.Repeat([]route{{length: endless}}, len(cores))
	routes[0].length = 0
	var open agenda.Queue[*Core]
	open.Add(0, cores[0])
	for length, c := range open.Drain {
		if length > routes[c.id].length {
			continue
		}
		for _, edge := range c.Edges {
			if total := min(length+min(g.length[edge.Symbol], long), long); total < routes[edge.To.id].length {
				routes[edge.To.id] = route{c, total}
				open.Add(total, edge.To)
			}
		}
	}
	return routes
}

// symbolsOf returns the symbols that lead from the bottom of a stack to its top.
func symbolsOf(stack []*Core) []Symbol {
	var symbols []Symbol
	for _, c := range stack[1:] {
		symbols = append(symbols, c.symbol)
	}
	return symbols
}

// finish returns the shortest symbols that take a whole stack to the end of the input.
func (g *Grammar) finish(stack []*Core) []Symbol {
	type level struct {
		depth int // the entries of stack that lie under top
		top   *Core
	}
	type progress struct {
		level
		symbols []Symbol
	}
	var open agenda.Queue[progress]
	open.Add(0, progress{level: level{len(stack) - 1, stack[len(stack)-1]}})
	seen := map[level]bool{}
	for length, at := range open.Drain {
		if at.top == nil {
			return at.symbols
		}
		if seen[at.level] {
			continue
		}
		seen[at.level] = true
		for _, item := range at.top.Kernel {
			p, dot := g.Place(item)
			next := progress{symbols: slices.Concat(at.symbols, g.Productions[p].Right[dot:])}
			if p != 0 {
				next.level = level{at.depth - dot + 1, stack[at.depth-dot].after(g.Productions[p].Left)}
			}
			open.Add(length+min(g.restLength[item], long), next)
		}
	}
	return nil
}
