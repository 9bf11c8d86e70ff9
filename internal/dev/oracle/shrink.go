package oracle

import "slices"

// Shrink returns a grammar that still fails, and from which no one part can be taken without mending it.
func (g *Grammar) Shrink(fails func(*Grammar) bool) *Grammar {
	for {
		candidates := g.smaller()
		i := slices.IndexFunc(candidates, func(c *Grammar) bool { return c.sound() && fails(c) })
		if i < 0 {
			return g
		}
		g = candidates[i]
	}
}

func (g *Grammar) smaller() []*Grammar {
	var all []*Grammar
	if g.slots {
		all = append(all, &Grammar{g.rules, g.levels, g.preamble, false})
	}
	for i, body := range g.rules {
		for _, less := range body.smaller() {
			c := &Grammar{slices.Clone(g.rules), g.levels, g.preamble, g.slots}
			c.rules[i] = less
			all = append(all, c.withoutUnused())
		}
	}
	return all
}

// withoutUnused drops one rule that nothing else names, and renumbers the rest. A preamble may name any.
func (g *Grammar) withoutUnused() *Grammar {
	named := make([]bool, len(g.rules))
	for i, body := range g.rules {
		body.walk(func(t *term) { named[t.rule] = named[t.rule] || t.rule != i })
	}
	named[0] = true
	gone := slices.Index(named, false)
	if gone < 0 || g.preamble != "" {
		return g
	}
	g.rules = slices.Delete(g.rules, gone, gone+1)
	for i, body := range g.rules {
		g.rules[i] = body.clone()
		g.rules[i].walk(func(t *term) {
			if t.rule > gone {
				t.rule--
			}
		})
	}
	return g.withoutUnused()
}

func (t *term) clone() *term {
	c := *t
	c.kids = nil
	for _, kid := range t.kids {
		c.kids = append(c.kids, kid.clone())
	}
	if t.sep != nil {
		c.sep = t.sep.clone()
	}
	return &c
}

// smaller returns copies of t that each lack one thing.
func (t *term) smaller() []*term {
	var all []*term
	change := func(applies bool, edit func(*term)) {
		if applies {
			c := *t
			c.kids = slices.Clone(t.kids)
			edit(&c)
			all = append(all, &c)
		}
	}
	for i, kid := range t.kids {
		change(t.form == sequence || len(t.kids) > 1, func(c *term) { c.kids = slices.Delete(c.kids, i, i+1) })
		change(kid.form == ruleRef, func(c *term) { c.kids[i] = &term{form: token, text: `"a"`} })
		if t.form == sequence && len(kid.kids) == 1 {
			change(true, func(c *term) { c.kids[i] = kid.kids[0] })
		}
	}
	change(t.sep != nil, func(c *term) { c.sep = nil })
	change(t.greed != "", func(c *term) { c.greed = "" })
	change(t.ranked, func(c *term) { c.ranked = false })
	change(t.level > 0, func(c *term) { c.level = 0 })
	for i, kid := range t.kids {
		for _, less := range kid.smaller() {
			change(true, func(c *term) { c.kids[i] = less })
		}
	}
	return all
}
