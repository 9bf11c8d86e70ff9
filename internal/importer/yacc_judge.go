package importer

import (
	"encoding/json"
	"slices"
	"strconv"
	"strings"

	"gzl/analysis/diag"
	"gzl/internal/analysis/lr/automaton"
)

// A yaccJudge ranks the ambiguities that levels leave. Yacc settles them late, when one rule ends and another
// would go on, and .gzl at the choice between those rules. So it runs yacc's tables on the check's example.
type yaccJudge struct {
	*yaccTranslator
	above   map[*expr][]*expr // the options that outrank one
	options map[*expr]*expr   // of an alternative: the choice of the longer ones that it has taken in
}

func (j *yaccJudge) settle(p *printer, fault diag.Diagnostic) bool {
	betweenOptions := len(fault.Related) > 0 && (strings.HasPrefix(fault.Message, "one text") || strings.HasSuffix(fault.Message, "twice"))
	for _, later := range p.parts {
		if later.choice == nil && len(fault.Related) == 0 && later.end == fault.Span.End && later.expr.greed == "" {
			later.expr.greed = "+" // the first parse takes the repetition
			if j.winner(p, fault) == 1 {
				later.expr.greed = "-"
			}
			return true
		}
		if later.choice == nil || !betweenOptions || !later.holds(fault.Span) {
			continue
		}
		at := slices.IndexFunc(p.parts, func(other part) bool { return other.choice == later.choice && other.holds(fault.Related[0].Span) })
		if at < 0 || p.parts[at].expr == later.expr {
			continue
		}
		pair := []*expr{p.parts[at].expr, later.expr}
		if !slices.Contains(later.choice.kids, pair[0]) || !slices.Contains(later.choice.kids, pair[1]) {
			return false // it was taken in just now
		}
		if j.takeIn(later.choice, pair[0], pair[1]) || j.takeIn(later.choice, pair[1], pair[0]) {
			return true
		}
		winner := j.winner(p, fault)
		return j.rank(later.choice, pair[winner], pair[1-winner])
	}
	return false
}

func (p part) holds(span diag.Span) bool { return p.start <= span.Start && span.Start < p.end }

// takeIn makes an alternative an option of another that is its prefix. The choice then comes after what they share, as in yacc.
func (j *yaccJudge) takeIn(choice, short, long *expr) bool {
	n := len(short.kids)
	if j.options[short] != nil {
		n--
	}
	same := func(a, b *expr) bool { return a.form == atom && b.form == atom && a.text == b.text }
	if n == 0 || n >= len(long.kids) || !slices.EqualFunc(short.kids[:n], long.kids[:n], same) || short.level != nil || long.level != nil {
		return false
	}
	if j.options[short] == nil {
		j.options[short] = choiceOf()
		short.kids = append(short.kids, repeated(j.options[short], "?", ""))
	}
	j.options[short].kids = append(j.options[short].kids, sequenceOf(long.kids[n:]...))
	choice.kids = slices.DeleteFunc(choice.kids, func(e *expr) bool { return e == long })
	j.arrange(choice)
	return true
}

// rank puts one option above another, unless that is known or contradicts what is.
func (j *yaccJudge) rank(choice, winner, loser *expr) bool {
	if j.outranks(winner, loser) || j.outranks(loser, winner) {
		return false
	}
	j.above[loser] = append(j.above[loser], winner)
	j.arrange(choice)
	return true
}

func (j *yaccJudge) outranks(a, b *expr) bool {
	return slices.ContainsFunc(j.above[b], func(e *expr) bool { return e == a || j.outranks(a, e) })
}

// arrange gathers the options that are ranked against one another where the first of them stands, winners first.
func (j *yaccJudge) arrange(choice *expr) {
	var arranged []*expr
	var place func(e *expr)
	place = func(e *expr) {
		if slices.Contains(arranged, e) || !slices.Contains(choice.kids, e) {
			return
		}
		for _, winner := range j.above[e] {
			place(winner)
		}
		e.ranked, arranged = true, append(arranged, e)
	}
	for _, e := range choice.kids {
		if slices.Contains(arranged, e) {
			continue
		}
		first := len(arranged)
		place(e)
		for i := first; i < len(arranged); i++ {
			for _, loser := range choice.kids {
				if slices.Contains(j.above[loser], arranged[i]) {
					place(loser)
				}
			}
		}
		arranged[first].ranked = false
	}
	choice.kids = arranged
}

// winner returns the index of the example's parse that yacc follows further.
func (j *yaccJudge) winner(p *printer, fault diag.Diagnostic) int {
	first, tokens := j.moves(fault.Trees[0], nil, nil)
	second, _ := j.moves(fault.Trees[1], nil, nil)
	made := j.run(append(tokens, automaton.End))
	for i, move := range made {
		followsFirst, followsSecond := i < len(first) && first[i] == move, i < len(second) && second[i] == move
		if !followsFirst && !followsSecond {
			break
		} else if !followsSecond {
			return 0
		} else if !followsFirst {
			return 1
		}
	}
	j.lose(p.originOf(fault.Span.Start), "%q has two parses, and yacc takes neither; the one written first wins", *fault.Example)
	return 0
}

const shift = "shift"

func reduction(rule string, children int) string { return rule + "/" + strconv.Itoa(children) }

// moves appends the shifts and reductions that make a tree, and its tokens.
func (j *yaccJudge) moves(tree *diag.Tree, moves []string, tokens []automaton.Symbol) ([]string, []automaton.Symbol) {
	if !tree.Leaf {
		for _, child := range tree.Children {
			moves, tokens = j.moves(child, moves, tokens)
		}
		return append(moves, reduction(tree.Name, len(tree.Children))), tokens
	}
	var text string
	if json.Unmarshal([]byte(tree.Name), &text) != nil || j.byText[text] == nil {
		return moves, tokens
	}
	return append(moves, shift), append(tokens, j.byText[text].id)
}

// maxMovesPerToken ends the run of a grammar in which a rule derives itself.
const maxMovesPerToken = 1000

// run returns the moves that yacc makes on some tokens, as far as it gets. In a conflict it takes the first action.
func (j *yaccJudge) run(tokens []automaton.Symbol) (moves []string) {
	states := j.ranking.automaton.States
	stack := []*automaton.State{states[0]}
	for left := len(tokens) * maxMovesPerToken; len(tokens) > 0 && left > 0; left-- {
		top := stack[len(stack)-1]
		actions := top.Actions(tokens[0])
		switch {
		case len(actions) == 0 || slices.Contains(top.Refused, tokens[0]):
			return moves
		case actions[0] == automaton.Shift:
			stack, tokens, moves = append(stack, states[top.After(tokens[0])]), tokens[1:], append(moves, shift)
		default:
			p := j.productions[actions[0]-1]
			stack = stack[:len(stack)-len(p.right)]
			stack = append(stack, states[stack[len(stack)-1].After(p.left.id)])
			if !p.left.midRule {
				moves = append(moves, reduction(j.name(p.left.name), len(written(p))))
			}
		}
	}
	return moves
}
