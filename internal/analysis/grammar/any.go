package grammar

import (
	resyntax "regexp/syntax"
	"slices"

	"gzl/analysis/diag"
	"gzl/internal/table"
)

// expandAny makes each $any a choice of tokens.
func (r *resolver) expandAny() {
	var uses []*Expr
	for _, rule := range r.Rules {
		walkTerms(rule.Body, true, func(e *Expr) {
			if e.Op == anyToken {
				uses = append(uses, e)
			}
		})
	}
	if len(uses) == 0 {
		return
	}
	tokens := r.anyTokens()
	excepted := make([]map[TokenID]bool, len(uses))
	for i, use := range uses {
		excepted[i] = r.exceptions(use)
	}
	for i, use := range uses {
		use.Op, use.Any, use.Kids = Choice, true, nil
		for _, id := range tokens {
			if !excepted[i][id] && r.within(true, use.Span) {
				r.expansions.size++
				use.Kids = append(use.Kids, r.tokenRef(id, use.Span))
			}
		}
		if use.Named {
			nameSlots(use, use.Slot)
		}
		if len(use.Kids) == 0 && !r.broken {
			r.report(diag.Unproductive, use.Span, "this $any matches no token").Help =
				"it stands for the tokens that rules use where trivia is allowed"
		}
		use.Marks = slices.Repeat([]diag.Span{use.Span}, max(len(use.Kids)-1, 0))
	}
}

// walkTerms is Walk without the exceptions of $any, and optionally without the terms of predicates.
func walkTerms(e *Expr, predicates bool, visit func(*Expr)) {
	visit(e)
	if e.Op == anyToken || e.Op == Ahead && !predicates {
		return
	}
	for _, kid := range e.Kids {
		walkTerms(kid, predicates, visit)
	}
	if e.Sep != nil {
		walkTerms(e.Sep, predicates, visit)
	}
}

// exceptions returns the tokens in the arguments of an $any, through choices and the rules that they name.
func (r *resolver) exceptions(use *Expr) map[TokenID]bool {
	tokens, entered := map[TokenID]bool{}, map[RuleID]bool{}
	for _, arg := range use.Kids {
		for work := []*Expr{arg}; len(work) > 0; work = work[1:] {
			e := work[0]
			switch {
			case e.Op == TokenRef:
				tokens[e.Token] = true
			case e.Op == Choice || e.Op == Priority || e.Op == Alternative:
				work = append(work, e.Kids...)
			case e.Op == RuleRef && !entered[e.Rule]:
				entered[e.Rule] = true
				work = append(work, r.Rules[e.Rule].Body)
			case e.Op != RuleRef && !diag.HasErrors(r.found):
				r.report(diag.Syntax, arg.Span, "$any can only leave out tokens, and this is not a token or a choice of tokens").Help =
					"to leave out a longer text, put a predicate before $any"
			}
		}
	}
	return tokens
}

// anyTokens returns, in order, the tokens that $any stands for.
func (r *resolver) anyTokens() []TokenID {
	used := make([]bool, len(r.Tokens))
	for _, rule := range r.rulesWithTrivia() {
		walkTerms(rule.Body, false, func(e *Expr) {
			if e.Op == TokenRef {
				used[e.Token] = true
			}
		})
	}
	for _, t := range r.Tokens {
		if t.Insert != nil {
			for _, opener := range t.Insert.For {
				used[opener] = false
			}
		}
	}
	var tokens []TokenID
	for _, t := range r.Tokens {
		hasEffect := t.Capture != "" || t.Recall != "" || t.Ends != "" || t.Layout != table.NoLayout
		if used[t.ID] && t.Regex != nil && !hasEffect && !matchesEmpty(t.Regex) {
			tokens = append(tokens, t.ID)
		}
	}
	return tokens
}

// rulesWithTrivia returns the rules that the start rule can reach with some trivia
// allowed between their children. If there is no trivia, it returns all that it can reach.
func (r *resolver) rulesWithTrivia() []*Rule {
	if r.Start == NoRule {
		return nil
	}
	if len(r.Allows) == 0 {
		return r.rulesWithin([]RuleID{r.Start}, nil)
	}
	var rules []*Rule
	for _, allow := range r.Allows {
		var in, stop []RuleID
		for _, other := range r.Allows {
			if other.Token == allow.Token && other.Rule == allow.Rule {
				in = append(in, other.In...)
				stop = append(stop, other.Stop...)
			}
		}
		rules = append(rules, r.rulesWithin(in, stop)...)
	}
	return rules
}

// rulesWithin returns the rules that the start rule reaches below one of in, with no rule of stop in between.
func (r *resolver) rulesWithin(in, stop []RuleID) []*Rule {
	type visit struct {
		rule   RuleID
		inside bool
	}
	var rules []*Rule
	var work []visit
	seen := map[visit]bool{}
	enter := func(rule RuleID, inside bool) {
		v := visit{rule, slices.Contains(in, rule) || inside && !slices.Contains(stop, rule)}
		if !seen[v] {
			seen[v] = true
			work = append(work, v)
		}
	}
	for enter(r.Start, false); len(work) > 0; work = work[1:] {
		v := work[0]
		if v.inside {
			rules = append(rules, r.Rules[v.rule])
		}
		walkTerms(r.Rules[v.rule].Body, false, func(e *Expr) {
			if e.Op == RuleRef {
				enter(e.Rule, v.inside)
			}
		})
	}
	return rules
}

// matchesEmpty reports whether a simplified regex matches the empty text.
func matchesEmpty(re *resyntax.Regexp) bool {
	switch re.Op {
	case resyntax.OpEmptyMatch, resyntax.OpStar, resyntax.OpQuest:
		return true
	case resyntax.OpConcat, resyntax.OpPlus, resyntax.OpCapture:
		return !slices.ContainsFunc(re.Sub, func(sub *resyntax.Regexp) bool { return !matchesEmpty(sub) })
	default:
		return slices.ContainsFunc(re.Sub, matchesEmpty)
	}
}
