package ambiguity

import (
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"gzl/analysis/diag"
	"gzl/internal/analysis/facts"
	"gzl/internal/analysis/grammar"
	"gzl/internal/analysis/graph"
	"gzl/internal/analysis/ll"
	"gzl/internal/analysis/phrase"
)

func isChoice(e *grammar.Expr) bool { return e.Op == grammar.Choice || e.Op == grammar.Priority }

// An explanation is an ambiguous diagnostic in the making.
type explanation struct {
	diag.Diagnostic
	*witness
	g        *grammar.Grammar
	labels   [2]string // what each parse does
	rankings []ranking
}

func (c *checker) explain(q question, w *witness) diag.Diagnostic {
	fork := c.fork(q)
	e := &explanation{witness: w, g: c.net.Graph.Grammar}
	e.Code, e.Span, e.Example = diag.Ambiguous, fork.Span, &w.Text
	e.Trees = []*diag.Tree{w.treeOf(w.parses[0]), w.treeOf(w.parses[1])}
	for side, name := range ll.Describe(c.net.Graph, q.state, q.options) {
		e.labels[side] = "by " + name
	}
	switch {
	case q.cyclic:
		c.explainLoop(e, q)
	case fork.Expr != nil && isChoice(fork.Expr):
		e.choice(fork)
	case fork.Expr != nil:
		e.repetition(fork)
	case c.option(q, 1).Kind == graph.Return:
		e.grouping(q)
	case c.option(q, 0).Rule == c.option(q, 1).Rule && c.option(q, 0).Term == c.option(q, 1).Term:
		name := e.g.Rules[c.option(q, 0).Rule].Display
		e.labels = [2]string{"one way", "the other"}
		e.Message = fmt.Sprintf("%s is left-recursive, and counts as two rules here, so nothing ranks these parses", name)
		e.Help = fmt.Sprintf("a rule counts as another where it allows other trivia, or is settled as empty; give %s and the rules of its cycle the same trivia", name)
	default:
		e.Message = fmt.Sprintf("one text can be parsed %s and %s", e.labels[0], e.labels[1])
		e.Help = "these rules are left-recursive through each other, so no operator can rank them; make them match different texts"
	}
	sure := fork.Expr != nil && len(e.rankings) > 0 && !c.net.Graph.Tangled(fork)
	for _, r := range e.rankings {
		r.Sure = r.Sure || sure
		e.Fixes = append(e.Fixes, r.Fix)
	}
	e.showParses()
	return e.Diagnostic
}

// showParses brackets the node that differs, or if that covers the same text in both, gives the subtrees that do.
func (e *explanation) showParses() {
	shown := phrase.Differing(e.Trees[0], e.Trees[1])
	if a, b := e.node(0), e.node(1); a.from != b.from || a.to != b.to {
		shown = [2]string{phrase.Text(e.bracketed(a)), phrase.Text(e.bracketed(b))}
	}
	heads := []string{"this text has two parses:", "  " + e.labels[0] + ":", "  " + e.labels[1] + ":"}
	width := 0
	for _, head := range heads {
		width = max(width, utf8.RuneCountInString(head))
	}
	for i, text := range []string{phrase.Text(e.Text), shown[0], shown[1]} {
		e.Notes = append(e.Notes, fmt.Sprintf("%-*s  %s", width, heads[i], text))
	}
	e.Captions = []string{e.caption(0, shown[0]), e.caption(1, shown[1])}
}

// caption says what one parse does, and names the first fix that chooses it.
func (e *explanation) caption(side int, shown string) string {
	caption := strings.ToUpper(e.labels[side][:1]) + e.labels[side][1:] + ": " + shown
	for _, r := range e.rankings {
		if r.winner == side {
			return caption + "\nFix: " + r.Title
		}
	}
	return caption
}

// next names the token at which the parses part.
func (e *explanation) next() string {
	if id := e.Tokens[e.parses[0][e.parted].From.Token].Token; id != grammar.EOF {
		return e.g.Tokens[id].Display
	}
	return "the end of the text"
}

func (c *checker) explainLoop(e *explanation, q question) {
	o := c.option(q, 0)
	if !c.loops(q.state, q.options[0]) {
		o = c.option(q, 1)
	}
	if o.Kind == graph.Wrap || o.Kind == graph.Close {
		name := e.g.Rules[o.Rule].Display
		e.Message = name + " can consist of nothing but itself, so it nests any number of times"
		e.Help = fmt.Sprintf("make each way from %s back to %s read a token; no ranking resolves this", name, name)
		return
	}
	e.Message = fmt.Sprintf("%s can be empty, so it repeats any number of times", phrase.Code(o.Term.Span))
	e.Help = "make what repeats read at least one token; no ranking resolves this"
}

func (e *explanation) choice(fork graph.Fork) {
	first, second := min(fork.Ways[0], fork.Ways[1]), max(fork.Ways[0], fork.Ways[1])
	a, b := fork.Expr.Kids[first].Span, fork.Expr.Kids[second].Span
	for side, way := range fork.Ways {
		e.labels[side] = "by " + phrase.Code(fork.Expr.Kids[way].Span)
	}
	e.Span, e.Related = b, []diag.Related{{Span: a, Message: "the other option"}}
	e.Message = fmt.Sprintf("one text can be parsed by %s and by %s", phrase.Code(a), phrase.Code(b))
	if a.Text() == b.Text() {
		e.Message = phrase.Code(a) + " is written twice"
		e.labels = [2]string{"by the first", "by the second"}
	}
	e.Help = `put "/" between them to prefer the one before it, or make them match different texts`
	if fork.Expr.Op == grammar.Choice {
		e.rankings = rankChoice(e.g, fork.Expr, fork.Ways)
	}
}

func (e *explanation) repetition(fork graph.Fork) {
	take := slices.Index(fork.Ways[:], graph.Take)
	written, verbs := phrase.Source(fork.Span), [2]string{"repeating", "stopping"}
	e.Help = fmt.Sprintf("write %s+ to repeat for as long as it can, or %s- to stop as soon as it can", written, written)
	titles := [2]string{"Repeat %s for as long as possible", "Stop repeating %s as soon as possible"}
	if fork.Expr.Op == grammar.Optional {
		verbs, titles = [2]string{"taking the option", "skipping it"}, [2]string{"Take %s whenever possible", "Skip %s whenever possible"}
		e.Help = fmt.Sprintf("write %s+ to take it", written)
	}
	e.labels[take], e.labels[1-take] = verbs[0], verbs[1]

	taking, leaving := e.lead(take), e.lead(1-take)
	inner := e.node(take)
	again := func(s *facts.Step) bool { return s.Option.Term == taking[0].Option.Term }
	switch {
	case taking[0].Option.Kind == graph.Close || taking[0].ReadsNothing():
		e.Message = fmt.Sprintf("%s can match nothing whether it is taken or not", phrase.Code(fork.Span))
	case slices.ContainsFunc(leaving, again):
		e.Message = fmt.Sprintf("%s can belong to either %s", e.next(), e.name(inner))
	default:
		e.Message = fmt.Sprintf("%s can belong to %s or to what follows it", e.next(), phrase.Code(fork.Span))
	}
	if fork.Expr.Greed == grammar.Unmarked {
		for i, mark := range []string{"+", "-"} {
			fix := diag.Fix{Title: fmt.Sprintf(titles[i], written), Edits: []diag.Edit{markGreed(fork.Span, mark)}}
			e.rankings = append(e.rankings, ranking{fix, (take + i) % 2})
		}
	}
}

// name calls a node by the literal that its alternative starts with, or else by its rule.
func (e *explanation) name(node extent) string {
	if body := node.alt.Kids[0]; body.Op == grammar.Sequence && len(body.Kids) > 0 && body.Kids[0].Op == grammar.TokenRef {
		if token := e.g.Tokens[body.Kids[0].Token]; token.Kind == grammar.Literal {
			return token.Display
		}
	}
	return e.g.Rules[node.rule].Display
}

// grouping explains a Wrap against a Return.
func (e *explanation) grouping(q question) {
	wrap, outer := e.node(0), e.node(1)
	operand := e.g.Rules[e.net.States[q.state].Rule]
	e.labels = [2]string{"extending the " + operand.Display, "ending it"}
	if outer.alt == nil || outer.to != e.parses[1][e.parted].From.Token || !slices.ContainsFunc(e.lead(1), isWrap) {
		e.Message = fmt.Sprintf("%s can extend the %s before it, or belong to what follows", e.next(), operand.Display)
		e.Help = fmt.Sprintf("%s or else put a token between the two", e.offerRest(operand, wrap.alt))
		if after := e.lead(1); len(after) == 2 && len(e.net.States[after[1].From.State].Options) == 1 && !e.isOwnOperator(wrap, after[1]) {
			// The token must come next, as the "and" of SQL's "between" does, so a predicate would leave no parse.
			e.Related = []diag.Related{{Span: after[1].Option.Term.Span, Message: "it also belongs here"}}
			e.Help = fmt.Sprintf("before this %s, use a rule that cannot hold a bare %[1]s, such as %s with a parameter that drops it", e.next(), operand.Name)
		}
		return
	}
	e.labels = [2]string{"to the right", "to the left"}
	e.Message = fmt.Sprintf("%s can group to the left or to the right", e.next())
	e.Help = "end each operator's alternative with a %level, and order the levels with @precedence"
	if outer.alt.Span != wrap.alt.Span {
		e.Message = fmt.Sprintf("nothing says whether %s or %s binds tighter", phrase.Code(outer.alt.Kids[0].Span), phrase.Code(wrap.alt.Kids[0].Span))
		e.Related = []diag.Related{{Span: outer.alt.Span, Message: "the other operator"}}
	}
	a, b := wrap.alt.Level, outer.alt.Level
	switch {
	case a == grammar.NoLevel && b == grammar.NoLevel:
	case a == grammar.NoLevel:
		e.Help = fmt.Sprintf("%s has no level: end it with a %%level, and order that and %s with @precedence", phrase.Code(wrap.alt.Kids[0].Span), e.g.Levels[b].Name)
	case b == grammar.NoLevel:
		e.Help = fmt.Sprintf("%s can end in %s, so it is an operator too, but it has no level: end it with a %%level, and put that below %s in @precedence to make it reach as far right as it can",
			phrase.Code(outer.alt.Kids[0].Span), operand.Display, e.g.Levels[a].Name)
	case e.net.Bind(a, b) != graph.Unranked:
		e.Help = fmt.Sprintf("%%%s applies only to the last term of its alternative, and here a rule that can be empty comes after the %s; make that rule match some text, and write ? after it", e.g.Levels[b].Name, operand.Display)
	case a == b:
		e.Help = fmt.Sprintf("write left or right after %s in its @precedence", e.g.Levels[a].Name)
	default:
		e.Help = fmt.Sprintf("write @precedence %s > %s; or the other way round", e.g.Levels[a].Name, e.g.Levels[b].Name)
	}
	e.rankings = rankOperators(e.net, q.state, wrap.alt, outer.alt)
}

// isOwnOperator reports whether a step reads the operator of a node that hidden left recursion can also make by extending.
func (e *explanation) isOwnOperator(wrap extent, step *facts.Step) bool {
	return e.net.Hidden != nil && e.net.States[step.Option.To].Alt.Span == wrap.alt.Span
}

// offerRest adds the fix that lets an alternative extend its operand wherever it can, and says the same in words.
func (e *explanation) offerRest(rule *grammar.Rule, alt *grammar.Expr) (help string) {
	title := fmt.Sprintf("Extend %s as far as possible", rule.Display)
	if alt.Level == grammar.NoLevel {
		name := (&leveller{g: e.g, rule: rule}).unusedName(strings.TrimLeft(rule.Name, "_")+"_level", nil)
		edits := []diag.Edit{insertAfter(alt.Span, " %"+name), addStatement(e.g, rule, "@precedence "+name+" left > $rest;")}
		e.rankings = append(e.rankings, ranking{diag.Fix{Title: title, Edits: edits}, 0})
		return fmt.Sprintf("to extend it, end %s with %%%s and write @precedence %[2]s left > $rest;", phrase.Code(alt.Kids[0].Span), name)
	}
	statement := "@precedence " + e.g.Levels[alt.Level].Name + " > $rest;"
	e.rankings = append(e.rankings, ranking{diag.Fix{Title: title, Edits: []diag.Edit{addStatement(e.g, rule, statement)}}, 0})
	return "to extend it, write " + statement
}

func isWrap(s *facts.Step) bool { return s.Option.Kind == graph.Wrap }

func (c *checker) unproven(q question, a answer) diag.Diagnostic {
	net := c.net.Graph
	rule, names := net.Grammar.Rules[net.States[q.state].Rule], ll.Describe(net, q.state, q.options)
	d := diag.Diagnostic{
		Code: diag.Unproven, Span: c.fork(q).Span,
		Message: fmt.Sprintf("could not prove that no text is parsed both by %s and by %s", names[0], names[1]),
		Help:    fmt.Sprintf("the grammar still parses exactly; rank the two options, or write @assume %s; if they never overlap", rule.Name),
		Fixes: []diag.Fix{{
			Title: fmt.Sprintf("Assume that %s is unambiguous", rule.Name),
			Edits: []diag.Edit{addStatement(net.Grammar, rule, "@assume "+rule.Name+";")},
		}},
	}
	switch {
	case a.unconfirmed:
		d.Notes = []string{"some runs of tokens have two parses, but each that was tried was too long to show, or ruled out by a predicate or the lexer"}
	case a.steps == 0:
		d.Notes = []string{fmt.Sprintf("no search was made: the grammar's budget of %d steps was spent", grammarBudget)}
	default:
		d.Notes = []string{fmt.Sprintf("no input of up to %d tokens has both parses; the search stopped after %d steps", a.searched, a.steps)}
	}
	return d
}

func (c *checker) tooManyQuestions(first question) diag.Diagnostic {
	return diag.Diagnostic{
		Code: diag.Unproven, Span: c.fork(first).Span,
		Message: fmt.Sprintf("more than %d pairs of options overlap, so from here on none were compared", maxQuestions),
		Help:    "write what the options of a large choice begin with once, and choose after it",
	}
}
