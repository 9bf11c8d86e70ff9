package grammar

import "gzl/analysis/diag"

// reportUnused warns of the root file's rules and tokens that the start rule does
// not need. What only an unused rule uses is not reported until that rule is gone.
func (r *resolver) reportUnused() {
	if r.Start == NoRule {
		return
	}
	reached := map[*Symbol]bool{}
	reach := func(queue ...*Symbol) {
		for i := 0; i < len(queue); i++ {
			if symbol := queue[i]; !reached[symbol] {
				reached[symbol] = true
				queue = append(queue, symbol.uses...)
			}
		}
	}
	reach(&r.names.directives, r.names.globals[r.Rules[r.Start].Name])
	named := map[*Symbol]bool{}
	var candidates []*Symbol
	for _, symbol := range r.Symbols {
		if (symbol.Kind == RuleSymbol || symbol.Kind == TokenSymbol) && r.inRoot(symbol.Span) {
			candidates = append(candidates, symbol)
		}
		for _, used := range symbol.uses {
			named[used] = named[used] || used != symbol && r.inRoot(symbol.Span)
		}
	}
	for _, cycles := range []bool{false, true} {
		for _, symbol := range candidates {
			if !reached[symbol] && (cycles || !named[symbol]) {
				r.report(diag.Unused, symbol.Span, "the %s %s is never used", symbol.Kind, symbol.Name)
				reach(symbol)
			}
		}
	}
}
