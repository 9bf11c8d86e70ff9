package reference

import "slices"

// An Order says how one parse stands to another at the choice where they first part.
type Order int

// The orders.
const (
	Loses Order = iota - 1
	Unranked
	Wins
)

// A choice is a move made, in the order of reading. Nodes that are each the left
// operand of the next form a spine, and come innermost first.
type choice struct {
	move    *move  // nil where a spine is finished
	scope   scope  // of the node that makes the move
	extends bool   // the move begins a node whose left operand has just ended
	level   string // of that node's alternative
	operand string // the level of which the spine is the right operand
}

// leftOperand returns the index of the step whose child is left recursion, or -1.
// An empty child is passed over if another recursive call can follow it directly.
func (d *derivation) leftOperand() int {
	for i, s := range d.steps {
		if s.node != nil && s.node.rule.leads[d.rule] && (s.tokens() > 0 || !slices.ContainsFunc(s.to.movesPast((*expr).needsNoToken), d.rule.isCalledBackBy)) {
			return i
		}
		if s.tokens() > 0 {
			break
		}
	}
	return -1
}

func appendSpine(all []choice, d *derivation, operand string) []choice {
	return append(appendNode(all, d, operand), choice{})
}

func appendNode(all []choice, d *derivation, operand string) []choice {
	left := d.leftOperand()
	first := choice{move: d.steps[0].move, scope: d.scope}
	if left >= 0 {
		all = appendNode(all, d.steps[left].node, operand)
		first = choice{first.move, d.scope, true, d.steps[left].to.alternative.level, operand}
	}
	all = append(all, first)
	leading := true
	for i, s := range d.steps {
		if i > 0 {
			all = append(all, choice{move: s.move, scope: d.scope})
		}
		if s.node != nil && i != left {
			all = appendSpine(all, s.node, s.operandLevel(leading, operand))
		}
		leading = leading && s.to != nil && s.to.term.isPredicate()
	}
	return all
}

// operandLevel returns the level of which a step's child is the right operand. A child
// that can be all of an alternative without a level stands at the level of its parent.
func (s step) operandLevel(leading bool, parent string) string {
	switch {
	case !ends(s.to.movesPast((*expr).isPredicate)):
		return ""
	case s.to.alternative.level == "" && leading:
		return parent
	default:
		return s.to.alternative.level
	}
}

// Compare ranks a parse against another of the same text.
func (p *Parse) Compare(other *Parse) Order {
	a, b := p.choices(), other.choices()
	i := 0
	for a[i].move == b[i].move && a[i].scope == b[i].scope {
		i++
	}
	x, y, g := a[i], b[i], p.in.Grammar
	switch {
	case y.move == nil:
		return g.extending(x)
	case x.move == nil:
		return -g.extending(y)
	case x.move.from != y.move.from || x.scope != y.scope:
		return Unranked
	}
	marks := Order(flag(x.move.outranks(y.move)) - flag(y.move.outranks(x.move)))
	if yields := flag(g.extending(y) == Loses) - flag(g.extending(x) == Loses); marks != Unranked && yields != 0 {
		return Order(yields)
	}
	return marks
}

func (p *Parse) choices() []choice {
	if p.read == nil {
		p.read = appendSpine(nil, p.root, "")
	}
	return p.read
}

// outranks reports whether each way to make the other move is beaten by some way to make this one.
func (m *move) outranks(other *move) bool {
	return !slices.ContainsFunc(other.routes, func(loser route) bool {
		return !slices.ContainsFunc(m.routes, func(winner route) bool { return winner.beats(loser) })
	})
}

func (r route) beats(other route) bool {
	i := 0
	for r[i] == other[i] {
		i++
	}
	at := r[i].at
	if at.op == opPriority || at.greed == '+' {
		return r[i].option < other[i].option
	}
	return at.greed == '-' && r[i].option == leave
}

// extending ranks making an operand longer against finishing it.
func (g *Grammar) extending(c choice) Order {
	same := c.extends && c.level == c.operand
	switch {
	case g.tighter[[2]string{c.level, c.operand}], same && g.associativity[c.level] == "right":
		return Wins
	case g.tighter[[2]string{c.operand, c.level}], same && g.associativity[c.level] == "left":
		return Loses
	case !same && slices.Contains(g.aboveRest, c.level):
		return Wins
	default:
		return Unranked
	}
}

// Differs reports whether some child matches another occurrence, or some node has another label. Predicates do not count.
func (p *Parse) Differs(other *Parse) bool { return differ(p.tree(), other.tree()) }

func differ(a, b *node) bool {
	return a.term != b.term || a.label != b.label || !slices.EqualFunc(a.children, b.children, func(x, y *node) bool { return !differ(x, y) })
}

// A Ranking is what the operators make of all the parses of a text.
type Ranking struct {
	Winners  []*Parse // those that no other beats
	Allowed  []*Parse // those that no winner beats: the same, unless some two are not ranked
	Unranked bool     // nothing ranks some two parses that differ
}

// Rank compares each two parses.
func Rank(parses []*Parse) Ranking {
	var ranking Ranking
	beatenBy := make([][]int, len(parses))
	for i, p := range parses {
		for j, q := range parses[:i] {
			switch p.Compare(q) {
			case Wins:
				beatenBy[j] = append(beatenBy[j], i)
			case Loses:
				beatenBy[i] = append(beatenBy[i], j)
			case Unranked:
				ranking.Unranked = ranking.Unranked || p.Differs(q)
			}
		}
	}
	wins := func(i int) bool { return beatenBy[i] == nil }
	for i, p := range parses {
		if wins(i) {
			ranking.Winners = append(ranking.Winners, p)
		}
		if !slices.ContainsFunc(beatenBy[i], wins) {
			ranking.Allowed = append(ranking.Allowed, p)
		}
	}
	return ranking
}
