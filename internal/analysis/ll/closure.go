package ll

import (
	"gzl/internal/analysis/flat"
	"gzl/internal/analysis/grammar"
	"gzl/internal/analysis/graph"
)

// close follows a configuration up to each contested token that it can read next.
func (b *builder) close(c config, at *node) {
	stack, allow := b.net.Stack(c.stack), b.net.Guard(c.guard).Allow
	if !b.contested.MeetsBoth(stack.First, allow) &&
		(!stack.Empty || !b.contested.MeetsBoth(b.net.Contexts[c.context].Follow, allow)) {
		return
	}
	if *b.budget <= 0 || b.seen[c] {
		return
	}
	b.seen[c] = true
	*b.budget--
	switch {
	case c.stack != flat.Bottom:
		b.step(c, b.net.States[stack.Top], stack.Below, at)
	case c.escape == inside:
		b.returned = append(b.returned, c)
	default:
		b.leave(c, at)
	}
}

func (b *builder) step(c config, state *flat.State, below flat.StackID, at *node) {
	for _, m := range state.Moves {
		next := c
		switch m.Kind {
		case graph.Shift:
			if *b.budget > 0 && b.contested.Has(m.Token) {
				b.shift(c, m, below)
			}
		case graph.Test:
			next.stack, next.guard = b.net.Push(m.To, below), b.net.Pass(c.guard, m)
			next.tested = c.tested || m.Term.Op != grammar.AtBreak || b.watch >= 0
			if next.guard != flat.Impossible {
				b.close(next, at)
			}
		case graph.Call:
			if callee := b.net.States[m.Callee]; !callee.Empty && !callee.First.Meets(b.contested) {
				continue
			}
			if b.repeats == flat.Exact && b.net.Count(m.To, below) >= maxRepeats {
				b.fail(nests, at)
				continue
			}
			next.stack = b.net.Enter(m, below, b.repeats)
			b.close(next, at)
		}
	}
	if state.Ends {
		c.stack = below
		b.close(c, at)
	}
}

func (b *builder) shift(c config, m flat.Move, below flat.StackID) {
	broken := b.net.Guard(c.guard).Break
	c.guard = b.net.Shift(c.guard, m.Token)
	if c.guard != flat.Impossible {
		*b.budget--
		c.stack = b.net.Push(m.To, below)
		b.shifted = append(b.shifted, shifted{m.Token, broken, c})
	}
}

// leave returns from a configuration with no frames left to every caller that it can have.
func (b *builder) leave(c config, at *node) {
	b.escaped = true
	for _, caller := range b.net.Contexts[c.context].Callers {
		next := c
		next.stack, next.context, next.escape = b.net.Push(caller.Frame, flat.Bottom), caller.Context, outside
		if b.outranks != nil && c.escape != outside && b.net.States[caller.Frame].SurelyEmpty {
			next.escape = skippable
		}
		b.close(next, at)
	}
}
