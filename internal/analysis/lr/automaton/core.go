package automaton

import (
	"cmp"
	"slices"

	"gzl/internal/bitset"
)

// A Core is an LR(0) state, with the flow of lookahead through it.
//
// Lookahead is kept in slots: one for each kernel item, then one for each
// nonterminal of the closure, shared by all its productions.
type Core struct {
	Kernel     []Item
	Edges      []Edge      // ordered by symbol
	Reductions []Reduction // ordered by production

	id      int
	symbol  Symbol // of the edges that lead here
	flows   []flow // by slot, after the kernel's
	parents []*Core
	sources [][]int32 // by parent: the slots of its edge to here
}

// An Edge leads to the next core.
type Edge struct {
	Symbol Symbol
	To     *Core
	slots  []int32 // by kernel item of To: where its lookahead comes from
}

// A Reduction is a finished item of a core.
type Reduction struct {
	Production int
	slot       int32
}

// A flow is the lookahead of a nonterminal of the closure.
type flow struct {
	always  Set // tokens
	inherit Set // kernel items whose lookahead it also has
}

// Edge returns the index of the edge for symbol, or -1.
func (c *Core) Edge(symbol Symbol) int {
	at, found := slices.BinarySearchFunc(c.Edges, symbol, func(e Edge, s Symbol) int { return cmp.Compare(e.Symbol, s) })
	if !found {
		return -1
	}
	return at
}

// after returns the core that symbol leads to, or nil.
func (c *Core) after(symbol Symbol) *Core {
	if at := c.Edge(symbol); at >= 0 {
		return c.Edges[at].To
	}
	return nil
}

// Shifts returns the items that read symbol.
func (c *Core) Shifts(symbol Symbol) []Item {
	to := c.after(symbol)
	if to == nil {
		return nil
	}
	items := slices.Clone(to.Kernel)
	for i := range items {
		items[i]--
	}
	return items
}

// fill computes the lookahead of every slot from the kernel's. Sets have the given width in words.
func (c *Core) fill(slots, kernel Set, width int) Set {
	size := len(kernel) + len(c.flows)*width
	slots = append(slices.Grow(slots[:0], size), kernel...)[:size]
	for i, f := range c.flows {
		f.into(slots[len(kernel):].Block(i, width), kernel)
	}
	return slots
}

// into writes the lookahead that a flow has, given the kernel's.
func (f flow) into(own, kernel Set) {
	copy(own, f.always)
	for k := range f.inherit.All() {
		own.AddAll(kernel.Block(k, len(own)))
	}
}

// carry gathers from filled slots the kernel lookahead of the core that e leads to.
func (e *Edge) carry(kernel, slots Set, width int) Set {
	kernel = kernel[:0]
	for _, slot := range e.slots {
		kernel = append(kernel, slots.Block(int(slot), width)...)
	}
	return kernel
}

// A coreBuilder makes the LR(0) automaton.
type coreBuilder struct {
	g        *Grammar
	cores    []*Core
	byKernel map[string]*Core

	// Scratch space for one core.
	closure []Symbol
	slotOf  []int32  // by symbol; 0 if it is not in the closure
	moves   [][]move // by symbol
	symbols Set      // those with moves
	work    bitset.Queue[Symbol]
	kernel  []Item
	key     []byte
}

type move struct {
	to   Item
	slot int32
}

// These stand for the memory that a core or a state takes, whatever its size, and that an edge takes.
const (
	stepsPerCore = 50
	stepsPerEdge = 24
)

func buildCores(g *Grammar, budget *Budget) []*Core {
	b := &coreBuilder{
		g:        g,
		byKernel: map[string]*Core{},
		slotOf:   make([]int32, len(g.Names)),
		moves:    make([][]move, len(g.Names)),
		symbols:  bitset.New[int](len(g.Names)),
	}
	b.core([]Item{0}, NoSymbol)
	for i := 0; i < len(b.cores); i++ {
		c := b.cores[i]
		items := b.close(c)
		b.findFlows(c)
		b.connect(c, items)
		for _, symbol := range b.closure {
			b.slotOf[symbol] = 0
		}
		if !budget.Spend(stepsPerCore + 8*items + stepsPerEdge*len(c.Edges) + len(c.flows)*bitset.Words(g.Tokens)) {
			return nil
		}
	}
	return b.cores
}

func (b *coreBuilder) core(kernel []Item, symbol Symbol) *Core {
	b.key = bitset.AppendKey(b.key[:0], kernel...)
	c := b.byKernel[string(b.key)]
	if c == nil {
		c = &Core{Kernel: slices.Clone(kernel), id: len(b.cores), symbol: symbol}
		b.byKernel[string(b.key)] = c
		b.cores = append(b.cores, c)
	}
	return c
}

// close finds the closure, moves and reductions of c, and returns the number of its items.
func (b *coreBuilder) close(c *Core) int {
	b.closure = b.closure[:0]
	count := 0
	add := func(item Item, slot int) {
		count++
		symbol := b.g.next[item]
		if symbol == NoSymbol {
			c.Reductions = append(c.Reductions, Reduction{int(b.g.production[item]), int32(slot)})
			return
		}
		b.symbols.Add(int(symbol))
		b.moves[symbol] = append(b.moves[symbol], move{item + 1, int32(slot)})
		if !b.g.IsToken(symbol) && b.slotOf[symbol] == 0 {
			b.slotOf[symbol] = int32(len(c.Kernel) + len(b.closure))
			b.closure = append(b.closure, symbol)
		}
	}
	for k, item := range c.Kernel {
		add(item, k)
	}
	for i := 0; i < len(b.closure); i++ {
		for _, p := range b.g.byLeft[b.closure[i]] {
			add(b.g.firstItem[p], len(c.Kernel)+i)
		}
	}
	slices.SortFunc(c.Reductions, func(a, b Reduction) int { return a.Production - b.Production })
	return count
}

func (b *coreBuilder) findFlows(c *Core) {
	if len(b.closure) == 0 {
		return
	}
	c.flows = make([]flow, len(b.closure))
	always, inherit := bitset.NewMany[int](len(c.flows), b.g.Tokens), bitset.NewMany[int](len(c.flows), len(c.Kernel))
	for i, symbol := range b.closure {
		c.flows[i] = flow{always[i], inherit[i]}
		for _, m := range b.moves[symbol] {
			always[i].AddAll(b.g.restFirst[m.to])
			if b.g.restLength[m.to] == 0 && int(m.slot) < len(c.Kernel) {
				inherit[i].Add(int(m.slot))
			}
		}
		b.work.Push(symbol)
	}
	flowOf := func(symbol Symbol) flow { return c.flows[int(b.slotOf[symbol])-len(c.Kernel)] }
	for symbol := range b.work.Drain {
		from := flowOf(symbol)
		for _, p := range b.g.byLeft[symbol] {
			item := b.g.firstItem[p]
			if inner := b.g.next[item]; int(inner) >= b.g.Tokens && b.g.restLength[item+1] == 0 {
				to := flowOf(inner)
				if tokens, items := to.always.AddAll(from.always), to.inherit.AddAll(from.inherit); tokens || items {
					b.work.Push(inner)
				}
			}
		}
	}
}

func (b *coreBuilder) connect(c *Core, items int) {
	slots := make([]int32, 0, items-len(c.Reductions))
	for symbol := range b.symbols.All() {
		moves, start := b.moves[symbol], len(slots)
		slices.SortFunc(moves, func(a, b move) int { return int(a.to - b.to) })
		b.kernel = b.kernel[:0]
		for _, m := range moves {
			b.kernel, slots = append(b.kernel, m.to), append(slots, m.slot)
		}
		to := b.core(b.kernel, Symbol(symbol))
		to.parents, to.sources = append(to.parents, c), append(to.sources, slots[start:])
		c.Edges = append(c.Edges, Edge{Symbol(symbol), to, slots[start:]})
		b.moves[symbol] = moves[:0]
	}
	clear(b.symbols)
}
