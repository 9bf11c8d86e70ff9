package automaton

import "slices"

// apart proves that no input goes on from both actions of a fork. It follows two
// parsers that remember only their top core, and so accept more than the real ones.
func (e *Explainer) apart(f fork, steps int) bool {
	seen := map[[2]*Core]bool{}
	var work [][2]*Core
	pair := func(these, those []*Core) bool {
		steps -= 1 + len(these)*len(those)
		if steps < 0 || !e.budget.Spend(1) {
			return false
		}
		for _, a := range these {
			for _, b := range those {
				if a == b {
					return false
				}
				if p := [2]*Core{a, b}; !seen[p] {
					seen[p], work = true, append(work, p)
				}
			}
		}
		return true
	}
	if !pair(e.afterAction(f.core, f.token, f.actions[0]), e.afterAction(f.core, f.token, f.actions[1])) {
		return false
	}
	for i := 0; i < len(work); i++ {
		for token := range Symbol(e.g.Tokens) {
			if !pair(e.afterToken(work[i][0], token), e.afterToken(work[i][1], token)) {
				return false
			}
		}
	}
	return true
}

// afterAction returns the cores that can be on top once the token is read, if the action comes first.
func (e *Explainer) afterAction(c *Core, token Symbol, action Action) []*Core {
	if action == Shift {
		return []*Core{c.after(token)}
	}
	return e.read(e.afterReduction(c, int(action)), token)
}

type coreAnd struct {
	core   *Core
	number int
}

func (e *Explainer) afterToken(c *Core, token Symbol) []*Core {
	key := coreAnd{c, int(token)}
	cores, known := e.shifted[key]
	if !known {
		cores = e.read([]*Core{c}, token)
		e.shifted[key] = cores
	}
	return cores
}

// read returns where the token leads from some cores, after any reductions.
func (e *Explainer) read(from []*Core, token Symbol) []*Core {
	var tops, shifted coreList
	tops.add(from...)
	for i := 0; i < len(tops.list); i++ {
		c := tops.list[i]
		if to := c.after(token); to != nil {
			shifted.add(to)
		}
		for n, r := range c.Reductions {
			if e.lookahead[c.id][n].Has(int(token)) {
				tops.add(e.afterReduction(c, r.Production)...)
			}
		}
	}
	e.budget.Spend(len(tops.list))
	return shifted.list
}

func (e *Explainer) afterReduction(c *Core, p int) []*Core {
	key := coreAnd{c, p}
	if cores, known := e.reduced[key]; known {
		return cores
	}
	production, bases := e.g.Productions[p], []*Core{c}
	for range production.Right {
		var parents coreList
		for _, base := range bases {
			parents.add(base.parents...)
		}
		bases = parents.list
	}
	var tops coreList
	for _, base := range bases {
		tops.add(base.after(production.Left))
	}
	e.reduced[key] = slices.Clip(tops.list)
	return tops.list
}

// A coreList holds each core once.
type coreList struct {
	list []*Core
	has  map[*Core]bool
}

func (l *coreList) add(cores ...*Core) {
	if l.has == nil {
		l.has = map[*Core]bool{}
	}
	for _, c := range cores {
		if !l.has[c] {
			l.has[c], l.list = true, append(l.list, c)
		}
	}
}
