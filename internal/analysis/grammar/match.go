package grammar

import (
	"fmt"
	"slices"
)

// maxMatchSteps bounds the searches below the outer steps of selectors, each of which can
// cover the whole grammar. A large language takes a tenth of it; past it, selectors are taken to match.
const maxMatchSteps = 2_000_000

// A matcher tells whether a selector can match in any tree. It errs towards yes:
// trivia counts as standing everywhere, and any token as able to come next.
type matcher struct {
	g      *Grammar
	trivia []*Expr
	all    contents
	steps  int
}

// contents are the tokens and nodes that can stand somewhere.
type contents struct {
	tokens map[TokenID]bool
	nodes  map[string][]*Expr // the bodies, by rule name or label
}

func newMatcher(g *Grammar) *matcher {
	m := &matcher{g: g}
	for _, allow := range g.Allows {
		if allow.Token != NoToken {
			m.trivia = append(m.trivia, &Expr{Op: TokenRef, Token: allow.Token})
		} else {
			m.trivia = append(m.trivia, &Expr{Op: RuleRef, Rule: allow.Rule})
		}
	}
	if g.Start != NoRule {
		m.all = m.below([]*Expr{{Op: RuleRef, Rule: g.Start}})
	}
	return m
}

// descend visits everything in some bodies, and in each rule that they call and enter accepts.
func (m *matcher) descend(bodies []*Expr, enter func(*Rule) bool, visit func(*Expr)) {
	seen := map[RuleID]bool{}
	queue := append([]*Expr(nil), bodies...)
	for i := 0; i < len(queue); i++ {
		queue[i].Walk(func(e *Expr) {
			m.steps++
			visit(e)
			if e.Op == RuleRef && !seen[e.Rule] {
				seen[e.Rule] = true
				if enter(m.g.Rules[e.Rule]) {
					queue = append(queue, m.g.Rules[e.Rule].Body)
				}
			}
		})
	}
}

func makesNoNode(rule *Rule) bool { return rule.Hidden }

// below returns what can stand at any depth within some bodies.
func (m *matcher) below(bodies []*Expr) contents {
	c := contents{tokens: map[TokenID]bool{}, nodes: map[string][]*Expr{}}
	if len(bodies) == 0 {
		return c
	}
	m.descend(append(bodies[:len(bodies):len(bodies)], m.trivia...), func(rule *Rule) bool {
		c.nodes[rule.Name] = append(c.nodes[rule.Name], rule.Body)
		return true
	}, func(e *Expr) {
		if e.Op == TokenRef {
			c.tokens[e.Token] = true
		} else if e.Label != "" {
			c.nodes[e.Label] = append(c.nodes[e.Label], e)
		}
	})
	return c
}

// inSlot returns the bodies of the rules in a slot of some nodes, and whether anything stands there.
func (m *matcher) inSlot(nodes []*Expr, slot string) (bodies []*Expr, found bool) {
	m.descend(nodes, makesNoNode, func(e *Expr) {
		if e.Slot == slot {
			found = true
			if e.Op == RuleRef {
				bodies = append(bodies, m.g.Rules[e.Rule].Body)
			}
		}
	})
	return bodies, found
}

// Slots returns, in order, the slots of the nodes that a rule's name or a label stands for.
func (g *Grammar) Slots(name string) []string { return g.slotsIn(g.nodesCalled(name)) }

// nodesCalled returns the alternatives that a rule's name or a label stands for.
func (g *Grammar) nodesCalled(name string) []*Expr {
	var nodes []*Expr
	for _, rule := range g.Rules {
		rule.Body.Walk(func(e *Expr) {
			if e.Op == Alternative && !rule.Predicate && (rule.Name == name || e.Label == name) {
				nodes = append(nodes, e)
			}
		})
	}
	return nodes
}

// slotsIn returns the slots of some bodies and of the hidden rules in them, sorted.
func (g *Grammar) slotsIn(nodes []*Expr) []string {
	var slots []string
	(&matcher{g: g}).descend(nodes, makesNoNode, func(e *Expr) {
		if e.Slot != "" {
			slots = append(slots, e.Slot)
		}
	})
	slices.Sort(slots)
	return slices.Compact(slots)
}

// overlapping returns the bodies that are one of some others, or hold one themselves or in a hidden rule.
func (m *matcher) overlapping(bodies, others []*Expr) []*Expr {
	return slices.DeleteFunc(slices.Clone(bodies), func(body *Expr) bool {
		holds := false
		m.descend([]*Expr{body}, makesNoNode, func(e *Expr) { holds = holds || slices.Contains(others, e) })
		return !holds
	})
}

// whyNot says why a selector can never match, or returns "".
func (m *matcher) whyNot(h Highlight) string {
	within, place := m.all, "in a tree"
	var outer []*Expr // the bodies that the step before matched
	for i, step := range h.Path {
		name, bodies := step.Name, within.nodes[step.Name]
		if step.Slot != "" && i > 0 { // the child lies inside the outer node if that is its parent, or a hidden node between the two
			bodies = slices.Concat(bodies, m.overlapping(m.all.nodes[step.Name], outer))
		}
		if step.Token != NoToken {
			name = m.g.Tokens[step.Token].Display
		}
		if len(bodies) == 0 && !within.tokens[step.Token] {
			return fmt.Sprintf("%s never stands %s", name, place)
		}
		if m.steps > maxMatchSteps {
			break
		}
		if step.Slot != "" {
			var found bool
			bodies, found = m.inSlot(bodies, step.Slot)
			if !found {
				return fmt.Sprintf("%s has no slot %s", name, step.Slot)
			}
			name += "." + step.Slot
		}
		if i+1 == len(h.Path) {
			break
		}
		outer = bodies
		within, place = m.below(bodies), "inside "+name
	}
	if h.Next != NoToken && h.Next != EOF && !m.all.tokens[h.Next] {
		return m.g.Tokens[h.Next].Display + " never stands in a tree"
	}
	return ""
}

// SingleTokenRules reports for each rule whether it always matches exactly one token.
func (g *Grammar) SingleTokenRules() []bool {
	const unknown, several = -1, 2
	counts := slices.Repeat([]int{unknown}, len(g.Rules))
	var count func(e *Expr) int
	ofRule := func(id RuleID) int {
		if counts[id] == unknown {
			counts[id] = several // if it is met again on the way
			counts[id] = count(g.Rules[id].Body)
		}
		return counts[id]
	}
	count = func(e *Expr) (n int) {
		switch e.Op {
		case TokenRef:
			return 1
		case RuleRef:
			return ofRule(e.Rule)
		case Optional, Star, Plus:
			return several
		case Choice, Priority:
			for i, kid := range e.Kids {
				k := count(kid)
				if i > 0 && k != n {
					return several
				}
				n = k
			}
		default:
			for _, kid := range e.Kids {
				n = min(n+count(kid), several)
			}
		}
		return n
	}
	single := make([]bool, len(g.Rules))
	for id := range single {
		single[id] = ofRule(RuleID(id)) == 1
	}
	return single
}
