package reference

import "slices"

// These serve the tests of other packages, on grammars whose tokens are single letters.

// Must is New for a grammar that is known to be well formed.
func Must(text string) *Grammar {
	g, err := New(text)
	if err != nil {
		panic(err)
	}
	return g
}

// Accepts reports whether a text is in the language.
func (g *Grammar) Accepts(text string) bool {
	return g.newInput(text).wholeReader().run(nil)
}

// Derives is Accepts with every predicate taken to hold.
func (g *Grammar) Derives(text string) bool {
	in := g.newInput(text)
	in.ignoresPredicates = true
	return in.wholeReader().run(nil)
}

// Viable reports whether some text of the language begins with this one.
func (g *Grammar) Viable(text string) bool {
	r := g.newInput(text).wholeReader()
	return r.run(nil) || r.pos == len(text)
}

// LeftRecursive reports whether a node of some rule can begin with a node of the same rule.
func (g *Grammar) LeftRecursive() bool {
	return slices.ContainsFunc(g.rules, func(r *rule) bool { return r.leads[r] })
}
