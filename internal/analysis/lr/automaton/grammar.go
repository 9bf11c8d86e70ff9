// Package automaton builds LR(1) automata for a grammar in plain BNF, by one
// construction with four rules for merging states, and explains their conflicts.
//
// A core is an LR(0) state. A state is a core with lookahead; the merge rule
// decides how many states each core gets.
package automaton

import (
	"math"
	"slices"
	"strings"

	"gzl/internal/bitset"
)

// A Symbol is a token or a nonterminal. Tokens come first.
type Symbol int32

// A Set holds small numbers, usually tokens.
type Set = bitset.Set[int]

// End is the token that ends the input.
const End Symbol = 0

// NoSymbol is what follows the dot of a finished item.
const NoSymbol Symbol = -1

// An Item is a production with a dot in it. Moving the dot adds one.
type Item int32

// A Production is one way to derive a nonterminal.
type Production struct {
	Left  Symbol
	Right []Symbol
}

// A Verdict is what explicit precedence says of shifting a token against a reduction.
type Verdict uint8

// The verdicts.
const (
	Unresolved Verdict = iota
	ShiftWins
	ReduceWins
	NeitherWins // the token is a syntax error there, as with yacc's %nonassoc
)

// A Grammar is plain BNF. Fill in its fields, then call Prepare.
type Grammar struct {
	Names  []string // by symbol
	Tokens int

	// Productions[0] derives the start symbol and End, and nothing uses its left side.
	Productions []Production

	// Part marks, by symbol, the nonterminals that stand for the rest of a rule and make no node. It may be nil.
	Part []bool

	// Guarded marks the productions that hold only under a condition that the tables do not know. It may be nil.
	Guarded []bool

	// Follows holds, by production, all the tokens that such conditions let come after it. It may be nil.
	Follows []Set

	// Rank applies precedence in a core that can both shift the token and reduce by the production. It may be nil.
	Rank func(c *Core, production int, token Symbol) Verdict

	firstItem  []Item   // by production
	production []int32  // by item
	next       []Symbol // by item
	byLeft     [][]int  // productions that can finish
	length     []int    // by symbol: the tokens in its shortest text
	shortest   []int    // by symbol: the production that gives that text
	first      []Set    // by symbol
	restFirst  []Set    // by item: what the symbols after the dot can start with
	restLength []int    // by item: the tokens in their shortest text
}

// Lengths of shortest texts stop growing at long, since they can double with each rule.
const (
	long    = 1 << 20
	endless = math.MaxInt32
)

// Prepare numbers the items and works out what each symbol can start with.
func (g *Grammar) Prepare() {
	for p, production := range g.Productions {
		g.firstItem = append(g.firstItem, Item(len(g.next)))
		g.next = append(append(g.next, production.Right...), NoSymbol)
		for len(g.production) < len(g.next) {
			g.production = append(g.production, int32(p))
		}
	}
	users := make([][]int, len(g.Names))
	for p, production := range g.Productions {
		for _, symbol := range production.Right {
			users[symbol] = append(users[symbol], p)
		}
	}
	g.measure(users)
	g.findFirsts(users)
}

// settle calls update on every production, and again on the users of each left side that it changes.
func (g *Grammar) settle(users [][]int, update func(p int) bool) {
	var work bitset.Queue[int]
	for p := range slices.Backward(g.Productions) {
		work.Push(p)
	}
	for p := range work.Drain {
		if update(p) {
			for _, user := range users[g.Productions[p].Left] {
				work.Push(user)
			}
		}
	}
}

func (g *Grammar) measure(users [][]int) {
	g.length, g.shortest = slices.Repeat([]int{endless}, len(g.Names)), make([]int, len(g.Names))
	for token := range g.Tokens {
		g.length[token] = 1
	}
	g.restLength = make([]int, len(g.next))
	g.settle(users, func(p int) bool {
		left, total := g.Productions[p].Left, 0
		for dot, symbol := range slices.Backward(g.Productions[p].Right) {
			if g.length[symbol] == endless {
				g.restLength[g.firstItem[p]] = endless
				return false
			}
			total = min(total+g.length[symbol], long)
			g.restLength[g.Item(p, dot)] = total
		}
		if total >= g.length[left] {
			return false
		}
		g.length[left], g.shortest[left] = total, p
		return true
	})
	g.byLeft = make([][]int, len(g.Names))
	for p, production := range g.Productions {
		if g.finishes(p) {
			g.byLeft[production.Left] = append(g.byLeft[production.Left], p)
		}
	}
}

func (g *Grammar) finishes(p int) bool { return g.restLength[g.firstItem[p]] != endless }

func (g *Grammar) findFirsts(users [][]int) {
	g.first, g.restFirst = bitset.NewMany[int](len(g.Names), g.Tokens), bitset.NewMany[int](len(g.next), g.Tokens)
	for token := range g.Tokens {
		g.first[token].Add(token)
	}
	g.settle(users, func(p int) bool {
		if !g.finishes(p) {
			return false
		}
		for dot, symbol := range slices.Backward(g.Productions[p].Right) {
			item := g.Item(p, dot)
			g.restFirst[item].AddAll(g.first[symbol])
			if g.Nullable(symbol) {
				g.restFirst[item].AddAll(g.restFirst[item+1])
			}
		}
		return g.first[g.Productions[p].Left].AddAll(g.restFirst[g.firstItem[p]])
	})
}

// IsToken reports whether symbol is a token.
func (g *Grammar) IsToken(symbol Symbol) bool { return int(symbol) < g.Tokens }

// IsPart reports whether symbol stands for the rest of a rule.
func (g *Grammar) IsPart(symbol Symbol) bool { return g.Part != nil && g.Part[symbol] }

// Nullable reports whether symbol derives the empty text.
func (g *Grammar) Nullable(symbol Symbol) bool { return g.length[symbol] == 0 }

// First returns the tokens that symbol can start with.
func (g *Grammar) First(symbol Symbol) Set { return g.first[symbol] }

// Starts reports whether the symbols after an item's dot can start with token.
func (g *Grammar) Starts(item Item, token Symbol) bool { return g.restFirst[item].Has(int(token)) }

// Derivations returns the productions of symbol, without those that can never finish.
func (g *Grammar) Derivations(symbol Symbol) []int { return g.byLeft[symbol] }

// Item returns the item with dot symbols of the production before its dot.
func (g *Grammar) Item(production, dot int) Item { return g.firstItem[production] + Item(dot) }

// LastItem returns the item with its dot at the end of the production.
func (g *Grammar) LastItem(production int) Item {
	return g.Item(production, len(g.Productions[production].Right))
}

// Place is the inverse of Item.
func (g *Grammar) Place(item Item) (production, dot int) {
	production = int(g.production[item])
	return production, int(item - g.firstItem[production])
}

// Next returns the symbol after the dot, or NoSymbol.
func (g *Grammar) Next(item Item) Symbol { return g.next[item] }

// ItemText writes an item as `sum -> sum . "+" term`.
func (g *Grammar) ItemText(item Item) string {
	p, dot := g.Place(item)
	words := slices.Insert(g.Spell(g.Productions[p].Right), dot, ".")
	return g.Names[g.Productions[p].Left] + " -> " + strings.Join(words, " ")
}

// Spell returns the names of symbols.
func (g *Grammar) Spell(symbols []Symbol) []string {
	names := make([]string, len(symbols))
	for i, symbol := range symbols {
		names[i] = g.Names[symbol]
	}
	return names
}
