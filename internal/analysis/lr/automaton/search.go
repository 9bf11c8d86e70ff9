package automaton

import (
	"slices"
	"strings"

	"gzl/internal/analysis/agenda"
	"gzl/internal/bitset"
)

// A fork is two actions of a core on one token.
type fork struct {
	core    *Core
	token   Symbol
	actions [2]Action
}

// A config, short for configuration, is two parsers that took the actions of a fork and have read the same
// symbols since. Their stacks share a bottom, which grows downwards on demand.
// This is the unifying search of Isradisaikul and Myers (2015), over cores.
type config struct {
	stacks  [2][]*Core
	owes    [2]bool // the side has yet to make the fork's reduction
	started bool    // the fork's token has been read
	allowed Set     // what may come next, given the reductions since the last symbol
	spent   int

	// How it came from its parent: side reduced by production, both read symbol, or the bottom grew.
	parent     *config
	side       int
	production int
	read       Symbol
}

// A search looks for an input that both sides of a fork accept.
type search struct {
	*Explainer
	fork
	open  agenda.Queue[*config]
	seen  map[string]bool
	key   []byte
	steps int
}

// meet returns a config whose sides have come together, within the given steps.
// If there is none, exhausted says that there cannot be one.
func (e *Explainer) meet(f fork, steps int) (met *config, exhausted bool) {
	s := &search{Explainer: e, fork: f, seen: map[string]bool{}}
	first := &config{stacks: [2][]*Core{{f.core}, {f.core}}, allowed: bitset.New[int](e.g.Tokens), read: NoSymbol}
	first.owes = [2]bool{f.actions[0] != Shift, f.actions[1] != Shift}
	first.allowed.Add(int(f.token))
	s.offer(first)
	for _, d := range s.open.Drain {
		if d.started && slices.Equal(d.stacks[0], d.stacks[1]) {
			return d, false
		}
		before := s.steps
		s.advance(d)
		if s.steps > steps || !e.budget.Spend(1+s.steps-before) {
			return nil, false
		}
	}
	return nil, true
}

func (s *search) offer(d *config) {
	s.key, s.steps = s.key[:0], s.steps+1+(len(d.stacks[0])+len(d.stacks[1]))/8
	estimate := 0
	for side, stack := range d.stacks {
		for _, c := range stack {
			s.key = bitset.AppendKey(s.key, c.id)
		}
		s.key = append(s.key, flag(d.owes[side]), flag(d.started), 0xff)
		estimate += len(stack) + 2*s.toFinish(stack[len(stack)-1])
	}
	s.key = d.allowed.AppendKey(s.key)
	if !s.seen[string(s.key)] {
		s.seen[string(s.key)] = true
		s.open.Add(d.spent+tokenCost*s.routes[d.stacks[0][0].id].length+estimate, d)
	}
}

// tokenCost weighs a token of the example against the height of the stacks, which steers towards a meeting.
const tokenCost = 4

func flag(set bool) byte {
	if set {
		return 0xfe
	}
	return 0xfd
}

// toFinish is the least number of tokens before some item of the kernel is finished.
func (s *search) toFinish(c *Core) int {
	least := long
	for _, item := range c.Kernel {
		least = min(least, s.g.restLength[item])
	}
	return least
}

func (d *config) child() *config {
	next := *d
	next.parent, next.production, next.read = d, 0, NoSymbol
	return &next
}

func (s *search) advance(d *config) {
	if shallow := [2]bool{s.reduce(d, 0), s.reduce(d, 1)}; shallow[0] || shallow[1] {
		s.deepen(d)
	}
	if !d.owes[0] && !d.owes[1] {
		s.shift(d)
	}
}

// reduce offers each reduction of one side, and reports whether one needs a deeper stack.
func (s *search) reduce(d *config, side int) (shallow bool) {
	if !d.started && s.actions[side] == Shift {
		return false
	}
	stack := d.stacks[side]
	top := stack[len(stack)-1]
	for i, r := range top.Reductions {
		production, lookahead := s.g.Productions[r.Production], s.lookahead[top.id][i]
		if d.owes[side] && Action(r.Production) != s.actions[side] || !lookahead.Meets(d.allowed) {
			continue
		}
		height := len(stack) - len(production.Right)
		if height < 1 {
			shallow = true
			continue
		}
		next := d.child()
		next.side, next.production, next.owes[side] = side, r.Production, false
		next.stacks[side] = append(stack[:height:height], stack[height-1].after(production.Left))
		next.allowed = slices.Clone(d.allowed)
		next.allowed.Intersect(lookahead)
		s.offer(next)
	}
	return shallow
}

func (s *search) deepen(d *config) {
	bottom := d.stacks[0][0]
	for _, parent := range bottom.parents {
		next := d.child()
		next.spent += tokenCost * s.g.length[bottom.symbol]
		for side, stack := range d.stacks {
			next.stacks[side] = slices.Concat([]*Core{parent}, stack)
		}
		s.offer(next)
	}
}

func (s *search) shift(d *config) {
	a, b := d.stacks[0], d.stacks[1]
	for _, edge := range a[len(a)-1].Edges {
		other := b[len(b)-1].after(edge.Symbol)
		if other == nil || !s.g.first[edge.Symbol].Meets(d.allowed) || !d.started && edge.Symbol != s.token {
			continue
		}
		next := d.child()
		next.read, next.started, next.allowed = edge.Symbol, true, s.anything
		next.spent += tokenCost * max(s.g.length[edge.Symbol], 1)
		next.stacks = [2][]*Core{append(slices.Clip(a), edge.To), append(slices.Clip(b), other)}
		s.offer(next)
	}
}

// history returns the configs from the first to d, and the symbols that lay on the stack at the fork.
func (d *config) history() (steps []*config, base []Symbol) {
	for ; d.parent != nil; d = d.parent {
		steps = append(steps, d)
		if d.production == 0 && d.read == NoSymbol {
			base = append(base, d.parent.stacks[0][0].symbol)
		}
	}
	slices.Reverse(steps)
	return steps, base
}

// example puts the shortest context around a config whose sides have met.
func (e *Explainer) example(d *config) Example {
	var context []*Core
	for c := d.stacks[0][0]; c != nil; c = e.routes[c.id].from {
		context = append(context, c)
	}
	slices.Reverse(context)
	steps, base := d.history()
	var read []Symbol
	for _, step := range steps {
		if step.read != NoSymbol {
			read = append(read, step.read)
		}
	}
	return Example{
		Before: e.g.expand(nil, append(symbolsOf(context), base...)),
		After:  e.g.expand(nil, append(read, e.g.finish(append(context, d.stacks[0][1:]...))...)),
	}
}

// reading writes how one side grouped the symbols of a config, as in `e[e "+" e] "+" e`.
func (g *Grammar) reading(d *config, side int) string {
	steps, base := d.history()
	stack := g.Spell(base)
	for _, step := range steps {
		switch {
		case step.read > End:
			stack = append(stack, g.Names[step.read])
		case step.production != 0 && step.side == side:
			production := g.Productions[step.production]
			height := len(stack) - len(production.Right)
			text := joinWords(stack[height:])
			if !g.IsPart(production.Left) {
				text = g.Names[production.Left] + "[" + text + "]"
			}
			stack = append(stack[:height], text)
		}
	}
	return joinWords(stack)
}

func joinWords(words []string) string {
	return strings.Join(slices.DeleteFunc(slices.Clone(words), func(w string) bool { return w == "" }), " ")
}

// guarded reports whether the config used a production whose condition might not hold.
func (g *Grammar) guarded(d *config) bool {
	steps, _ := d.history()
	return g.Guarded != nil && slices.ContainsFunc(steps, func(step *config) bool { return g.Guarded[step.production] })
}
