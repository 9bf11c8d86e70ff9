package ambiguity

import (
	"fmt"
	"slices"
	"strings"

	"gzl/analysis/diag"
	"gzl/internal/analysis/grammar"
	"gzl/internal/analysis/phrase"
)

// A Resolution is an ambiguity that an operator ranks. A "/" can have several, which are neighbours in a list.
type Resolution struct {
	Span    diag.Span // the "/", greediness mark or %level
	Rule    grammar.RuleID
	Example string     // a whole input with two parses
	Winner  *diag.Tree // the tree that is chosen
	Loser   *diag.Tree
}

// An operator is a written mark, in all the scopes and expansions of its rule.
type operator struct {
	expr     *grammar.Expr
	rule     grammar.RuleID
	resolved bool
	example  *witness // the first that it resolves
	doubts   int      // questions about it that no proof settled
	kept     bool     // it is taken to be of use, and the search for its example is put off
}

// judgeOperators finds an example for each operator, or proves that it has none. Once the summaries are spent
// no slow proof follows, so an example cannot change a verdict. It returns the questions that were left for that reason.
func (c *checker) judgeOperators(ranked, unsettled []question) (postponed []question) {
	marks := c.listOperators()
	for _, q := range unsettled {
		c.doubt(q)
	}
	var open []question
	for _, q := range ranked {
		if !c.wanting(q, maxOperatorTries) {
			continue
		}
		if c.coarse.spent {
			if !c.clears(q) {
				postponed = append(postponed, q)
			}
		} else if a := c.answerQuickly(q); a.witness != nil {
			c.resolve(q, a.witness)
		} else if !a.proven {
			open = append(open, q)
		}
	}
	limit := c.steps + c.fine.steps + slowOperatorBudget
	for _, q := range open {
		if c.ambiguous > 0 || c.coarse.spent || !c.wanting(q, 1) || c.steps+c.fine.steps > limit {
			c.doubt(q)
		} else if a := c.answerSlowly(q); a.witness != nil {
			c.resolve(q, a.witness)
		} else if !a.proven {
			c.doubt(q)
		}
	}
	for _, mark := range marks {
		if op := c.operators[mark]; !op.resolved && !op.kept && op.doubts == 0 {
			c.Diagnostics = append(c.Diagnostics, c.ineffective(mark, op.expr))
		}
	}
	return postponed
}

// clears reports whether a question is proven to give its operators nothing to rank. If it is not, they are kept.
func (c *checker) clears(q question) bool {
	undecided := func(mark diag.Span) bool { return !c.operators[mark].resolved && !c.operators[mark].kept }
	methods := c.quickMethods(q)
	for i := range methods {
		methods[i].blind = true
	}
	if slices.ContainsFunc(q.marks, undecided) && c.try(q, methods...).proven {
		return true
	}
	for _, mark := range q.marks {
		c.operators[mark].kept = true
	}
	return false
}

// findExamples completes the resolutions.
func (c *checker) findExamples(ranked, postponed []question) []Resolution {
	for _, q := range postponed {
		if !c.wanting(q, maxOperatorTries) {
			continue
		}
		if a := c.answerQuickly(q); a.witness != nil {
			c.resolve(q, a.witness)
		}
	}
	c.addUnlikeExamples(ranked)
	return c.resolved
}

// wanting reports whether one of a question's operators has no example, and fewer than so many doubts.
func (c *checker) wanting(q question, doubts int) bool {
	return slices.ContainsFunc(q.marks, func(mark diag.Span) bool {
		return !c.operators[mark].resolved && c.operators[mark].doubts < doubts
	})
}

func (c *checker) doubt(q question) {
	for _, mark := range q.marks {
		c.operators[mark].doubts++
	}
}

func (c *checker) resolve(q question, w *witness) {
	for _, mark := range q.marks {
		if op := c.operators[mark]; !op.resolved {
			op.resolved, op.example = true, w
			c.resolved = append(c.resolved, resolution(mark, op.rule, q, w))
		}
	}
}

func resolution(mark diag.Span, rule grammar.RuleID, q question, w *witness) Resolution {
	winner, loser := w.treeOf(w.parses[q.winner]), w.treeOf(w.parses[1-q.winner])
	chosen := w.plain(w.Tree.Root()) // other ranks have a say in it too
	if chosen.Equal(loser) {
		loser = winner
	}
	return Resolution{mark, rule, w.Text, chosen, loser}
}

// listOperators returns the marks in the rules that were analysed. Those that
// trivia uses too are in doubt, since its parses are not compared.
func (c *checker) listOperators() (marks []diag.Span) {
	parsed, inTrivia := c.rulesInUse()
	for _, rule := range c.net.Graph.Grammar.Rules {
		if !parsed[rule.ID] && !inTrivia[rule.ID] {
			continue
		}
		rule.Body.Walk(func(e *grammar.Expr) {
			for _, mark := range c.operatorsOf(e) {
				if c.operators[mark] == nil {
					c.operators[mark], marks = &operator{expr: e, rule: rule.ID}, append(marks, mark)
				}
				if inTrivia[rule.ID] {
					c.operators[mark].doubts++
				}
			}
		})
	}
	return marks
}

func (c *checker) operatorsOf(e *grammar.Expr) []diag.Span {
	levels := c.net.Graph.Grammar.Levels
	switch {
	case e.Op == grammar.Alternative && e.Level != grammar.NoLevel && levels[e.Level].Rest.File != nil:
		return append(slices.Clip(e.Marks), levels[e.Level].Rest)
	case e.Op == grammar.Priority, e.Op == grammar.Alternative:
		return e.Marks
	case e.Greed != grammar.Unmarked:
		return e.Marks[len(e.Marks)-1:]
	}
	return nil
}

// rulesInUse returns the rules that the start rule leads to, and those that trivia does.
func (c *checker) rulesInUse() (parsed, inTrivia map[grammar.RuleID]bool) {
	net := c.net.Graph
	parsed, inTrivia = map[grammar.RuleID]bool{}, map[grammar.RuleID]bool{}
	for _, state := range net.States {
		if c.net.Reached(state.Machine) {
			parsed[state.Rule] = true
		}
	}
	var visit func(grammar.RuleID)
	visit = func(rule grammar.RuleID) {
		if inTrivia[rule] {
			return
		}
		inTrivia[rule] = true
		net.Grammar.Rules[rule].Body.Walk(func(e *grammar.Expr) {
			if e.Op == grammar.RuleRef {
				visit(e.Rule)
			}
		})
	}
	for _, t := range net.Trivia {
		if t.Token == grammar.NoToken {
			visit(net.Machines[t.Machine].Rule)
		}
	}
	return parsed, inTrivia
}

func (c *checker) ineffective(mark diag.Span, e *grammar.Expr) diag.Diagnostic {
	d := diag.Diagnostic{Code: diag.IneffectiveOperator, Span: mark}
	edit := diag.Edit{Span: mark}
	var title string
	switch {
	case mark.Text() == "$rest":
		d.Message = "this $rest ranks nothing: the levels before it settle all that their operators can do"
		d.Help, title = "remove it", "Remove $rest"
		if before := strings.TrimRight(mark.File.Text[:mark.Start], " \t\r\n"); strings.HasSuffix(before, ">") {
			edit.Span.Start = len(strings.TrimRight(before[:len(before)-1], " \t"))
		}
	case e.Op == grammar.Priority:
		d.Message = `this "/" ranks nothing: no text can be parsed by the options on both sides of it`
		d.Help, title, edit.Text = `write "|"; the parser looks ahead as far as it must`, `Replace "/" with "|"`, "|"
	case e.Op == grammar.Alternative:
		d.Message = fmt.Sprintf("%s ranks nothing: no text can be grouped in two ways by this alternative", mark.Text())
		d.Help, title = "remove it", "Remove "+mark.Text()
		for text := mark.File.Text; edit.Span.Start > 0 && (text[edit.Span.Start-1] == ' ' || text[edit.Span.Start-1] == '\t'); {
			edit.Span.Start--
		}
	default:
		d.Message = fmt.Sprintf("this %q ranks nothing: no text can be parsed both by taking %s and by skipping it", mark.Text(), phrase.Code(e.Span))
		d.Help, title = "remove it; the parser looks ahead as far as it must", fmt.Sprintf("Remove the %q", mark.Text())
		if strings.IndexAny(mark.File.Text[mark.End:], "(+-") == 0 {
			edit.Text = " " // or what follows would become a separator, or a mark
		}
	}
	d.Fixes = []diag.Fix{{Title: title, Edits: []diag.Edit{edit}, Sure: true}}
	return d
}
