package names

import (
	"bytes"

	"gzl/internal/pieces"
	"gzl/internal/table"
	"gzl/parser"
)

// A node is one of a piece's tree, in which hidden rules have nodes and trivia has none. Node 0 stands above the root.
type node struct {
	token             table.TokenID // or None
	name, label, slot table.NameID
	named             bool  // the slot was written
	underscore        bool  // its rule is hidden, though a label may show the node
	hidden, single    bool  // single: it stands for its one token
	first, next, last int32 // its children and its sibling, or 0
	span                    // of its tokens that are not blank
	follower          int32 // the index of the token after it
}

// A span is a range of bytes within a piece.
type span struct{ start, end int32 }

func (s *span) extend(by span) {
	if s.start == s.end {
		*s = by
	} else if by.start < by.end {
		s.end = by.end
	}
}

type tree struct {
	nodes    []node
	tokens   []table.TokenID
	comments []span
	open     []int32
}

func (t *tree) build(g *table.Grammar, in pieces.Input) {
	t.nodes, t.tokens, t.comments = append(t.nodes[:0], node{token: table.None}), t.tokens[:0], nil
	t.open = append(t.open[:0], 0)
	trivia := 0 // the depth within a trivia rule
	for i := range in.Events {
		ev := &in.Events[i]
		at := span{int32(ev.Start), int32(ev.End)}
		switch {
		case ev.Kind == parser.Open && ev.Trivia && trivia == 0:
			trivia, t.comments = 1, append(t.comments, at)
		case trivia > 0 && (ev.Kind == parser.Open || ev.Kind == parser.Wrap):
			trivia++
		case trivia > 0:
			t.comments[len(t.comments)-1].end = at.end
			if ev.Kind == parser.Close && (trivia > 1 || i+1 == len(in.Events) || in.Events[i+1].Kind != parser.Wrap) {
				trivia--
			} else if ev.Kind == parser.Close {
				trivia = -1 // the Wrap that follows is trivia too
			}
		case trivia < 0:
			trivia = 1
		case ev.Kind == parser.Trivia:
			if ev.Token != table.EOF && !isBlank(in.Text[at.start:at.end]) {
				t.comments = append(t.comments, at)
			}
		case ev.Kind == parser.Open:
			t.open = append(t.open, t.add(ruleNode(g, ev)))
		case ev.Kind == parser.Wrap:
			t.wrap(ruleNode(g, ev))
		case ev.Kind == parser.Close:
			t.close(ev.Label)
		case ev.Kind != parser.Skipped:
			if isBlank(in.Text[at.start:at.end]) {
				at = span{}
			}
			t.tokens = append(t.tokens, ev.Token)
			t.add(node{token: ev.Token, slot: ev.Slot, named: ev.Named, single: true, span: at, follower: int32(len(t.tokens))})
			t.nodes[t.open[len(t.open)-1]].extend(at)
		}
	}
	for len(t.open) > 1 {
		t.close(0)
	}
	t.tokens = append(t.tokens, in.Next)
}

func isBlank(text []byte) bool {
	return len(text) == 0 || text[0] <= ' ' && len(bytes.TrimSpace(text)) == 0
}

func ruleNode(g *table.Grammar, ev *parser.Event) node {
	r := &g.Rules[ev.Rule]
	return node{token: table.None, name: r.Name, slot: ev.Slot, named: ev.Named, underscore: r.Hidden, hidden: r.Hidden, single: r.Single}
}

func (t *tree) add(n node) int32 {
	id := int32(len(t.nodes))
	t.nodes = append(t.nodes, n)
	parent := &t.nodes[t.open[len(t.open)-1]]
	if parent.first == 0 {
		parent.first = id
	} else {
		t.nodes[parent.last].next = id
	}
	parent.last = id
	return id
}

// wrap opens a node in the place of the one just closed, which becomes its first child.
func (t *tree) wrap(outer node) {
	place := t.nodes[t.open[len(t.open)-1]].last
	if place == 0 {
		t.open = append(t.open, t.add(outer))
		return
	}
	inner := t.nodes[place]
	inner.slot, outer.slot = outer.slot, inner.slot
	inner.named, outer.named = outer.named, inner.named
	outer.first, outer.last, outer.span = int32(len(t.nodes)), int32(len(t.nodes)), inner.span
	t.nodes[place] = outer
	t.nodes, t.open = append(t.nodes, inner), append(t.open, place)
}

func (t *tree) close(label table.NameID) {
	if len(t.open) == 1 {
		return
	}
	n := &t.nodes[t.open[len(t.open)-1]]
	t.open = t.open[:len(t.open)-1]
	n.label, n.follower = label, int32(len(t.tokens))
	if label != 0 {
		n.hidden = false
		n.single = n.single || n.first != 0 && n.first == n.last && t.nodes[n.first].token != table.None
	}
	t.nodes[t.open[len(t.open)-1]].extend(n.span)
}
