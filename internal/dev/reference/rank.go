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
	setting        // of the node that makes the move
	extends bool   // the move begins a node whose left operand has just ended
	level   string // of that node's alternative
	operand string // the level of which the spine is the right operand
}

// A setting is what is settled of a node before it begins. Nodes that differ in it count as those of different rules.
type setting struct {
	rule   *rule
	scope  scope
	extent extent
}

// An extent says whether a node is bound to hold a token, or to hold none.
type extent int

const (
	unbound extent = iota
	filled
	hollow
)

// extentOf returns the extent of a step's child, if no token comes before it in a node of some extent.
func (d *derivation) extentOf(s step, parent extent) extent {
	switch {
	case !s.node.rule.empty || parent == unbound && !slices.ContainsFunc(s.to.movesPast((*expr).needsNoToken), d.rule.isCalledBackBy):
		return unbound
	case s.tokens() > 0:
		return filled
	default:
		return hollow
	}
}

// leftOperand returns the index of the step whose child is left recursion, or -1.
// A child that is bound to be empty is passed over, unless it comes first in a node that is too.
func (d *derivation) leftOperand(own extent) int {
	for i, s := range d.steps {
		if s.node != nil && s.node.rule.leads[d.rule] && (own == hollow || d.extentOf(s, own) != hollow) {
			return i
		}
		if s.tokens() > 0 || own == hollow && s.node != nil {
			break
		}
	}
	return -1
}

func appendSpine(all []choice, d *derivation, own extent, operand string) []choice {
	return append(appendNode(all, d, own, operand), choice{})
}

func appendNode(all []choice, d *derivation, own extent, operand string) []choice {
	left, in := d.leftOperand(own), setting{d.rule, d.scope, own}
	first := choice{move: d.steps[0].move, setting: in}
	if left >= 0 {
		all = appendNode(all, d.steps[left].node, d.extentOf(d.steps[left], own), operand)
		first = choice{first.move, in, true, d.steps[left].to.alternative.level, operand}
	}
	all = append(all, first)
	leading, tokens := true, 0
	for i, s := range d.steps {
		if i > 0 {
			all = append(all, choice{move: s.move, setting: in})
		}
		if s.node != nil && i != left {
			bound := unbound
			if tokens == 0 {
				bound = d.extentOf(s, own)
			}
			all = appendSpine(all, s.node, bound, s.operandLevel(leading, operand))
		}
		leading, tokens = leading && s.to != nil && s.to.term.isPredicate(), tokens+s.tokens()
	}
	return all
}

// beginsLike reports whether marks can rank the choices of two nodes.
func (s setting) beginsLike(other setting) bool {
	return s == other || s.scope == other.scope && s.extent != unbound && other.extent != unbound && s.rule.firstChoiceRanksEmpty()
}

// firstChoiceRanksEmpty reports whether a rule's first choice tells if it is empty, and ranks every way with text alike against that.
func (r *rule) firstChoiceRanksEmpty() bool {
	orders := map[[2]bool]bool{}
	for _, m := range r.start.moves {
		if m.to != nil && m.to.term.needsNoToken() || r.isCalledBackBy(m) {
			return false
		}
		for _, end := range r.start.moves {
			if m.to != nil && end.to == nil {
				orders[[2]bool{m.outranks(end), end.outranks(m)}] = true
			}
		}
	}
	return len(orders) <= 1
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

// parting returns the index of the first choice that two parses of a text make differently.
func (p *Parse) parting(other *Parse) int {
	a, b := p.choices(), other.choices()
	i := 0
	for a[i].move == b[i].move && a[i].setting == b[i].setting {
		i++
	}
	return i
}

// Compare ranks a parse against another of the same text.
func (p *Parse) Compare(other *Parse) Order {
	i := p.parting(other)
	x, y, g := p.choices()[i], other.choices()[i], p.in.Grammar
	switch {
	case y.move == nil:
		return g.extending(x)
	case x.move == nil:
		return -g.extending(y)
	case x.move.from != y.move.from || !x.beginsLike(y.setting):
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
		p.read = appendSpine(nil, p.root, unbound, "")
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

// partsLater reports whether a parse that differs from p in predicates alone keeps to another for longer.
// If that holds both ways, the two first part at a choice that makes no difference.
func (p *Parse) partsLater(other *Parse, all []*Parse) bool {
	return slices.ContainsFunc(all, func(twin *Parse) bool { return !twin.Differs(p) && twin.parting(other) > p.parting(other) })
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
				ranking.Unranked = ranking.Unranked || p.Differs(q) && (!p.partsLater(q, parses) || !q.partsLater(p, parses))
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
