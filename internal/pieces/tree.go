package pieces

import (
	"bytes"
	"iter"

	"gzl/internal/runtime/output"
	"gzl/internal/table"
	"gzl/parser"
)

// A Tree is that of one piece, with all the nodes around it. Hidden rules have nodes in it, and trivia has none.
// Nor has an empty rule before a left operand, whose events come out of order.
// It is valid only during the call that it is passed to.
type Tree struct {
	Text     []byte
	Nodes    []Node // node 0 stands above the root
	Comments []Span // the trivia that is not blank; the caller may keep it

	tokens []table.TokenID
	open   []int32
}

// A Node is a token, or a rule's node.
type Node struct {
	Extent
	Token             table.TokenID // or None
	Rule              table.RuleID  // or None
	Name, Label, Slot table.NameID
	Named             bool  // the slot was written
	Underscore        bool  // its rule is hidden, though a label may show the node
	Hidden            bool  // it has no label, and its rule is hidden
	Single            bool  // it stands for its one token
	First, Next       int32 // its first child and its next sibling, or 0

	last     int32
	follower int32 // the index of the token after it
}

// A Span is a range of bytes within a piece.
type Span struct{ Start, End int32 }

// An Extent says where a node's tokens lie, without the blank ones. [List.Range] joins the parts of a node that cuts divide.
type Extent struct {
	Span                 // the part in this piece
	Depth          int16 // of a divided node; the root's is 0
	Earlier, Later bool  // it began in an earlier piece; it ends in a later one
}

// Divided reports whether the node reaches into another piece.
func (e Extent) Divided() bool { return e.Earlier || e.Later }

func (s *Span) extend(by Span) {
	if s.Start == s.End {
		*s = by
	} else if by.Start < by.End {
		s.End = by.End
	}
}

// Follower returns the token that comes after a node.
func (t *Tree) Follower(n *Node) table.TokenID { return t.tokens[n.follower] }

// Walk yields each node twice, in the order of the text: with true as it enters, and with false as it leaves.
// It does not recurse, because a long sum is a tree as deep as it is long.
func (t *Tree) Walk() iter.Seq2[*Node, bool] {
	return func(yield func(*Node, bool) bool) {
		path := t.open[:0]
		for id := t.Nodes[0].First; id != 0; {
			if !yield(&t.Nodes[id], true) {
				return
			}
			path, id = append(path, id), t.Nodes[id].First
			for id == 0 && len(path) > 0 {
				left := &t.Nodes[path[len(path)-1]]
				if !yield(left, false) {
					return
				}
				path, id = path[:len(path)-1], left.Next
			}
		}
	}
}

// build makes the tree of a piece from its own events.
func (t *Tree) build(g *table.Grammar, text []byte, o *syntax, events []parser.Event) {
	t.Text, t.Nodes, t.Comments = text, append(t.Nodes[:0], Node{Token: table.None}), nil
	t.tokens, t.open = t.tokens[:0], append(t.open[:0], 0)
	t.addEvents(g, o.open)
	for _, id := range t.open[1:] {
		t.Nodes[id].Earlier = true
	}
	t.addEvents(g, events)
	for _, id := range t.open[1:] {
		t.Nodes[id].Later = o.next != endOfText
	}
	t.tokens = append(t.tokens, max(o.next, table.EOF))
	for e := o.after; e != nil; e = e.next {
		if e.event.Kind == parser.Wrap {
			t.wrap(ruleNode(g, &e.event))
		} else {
			t.close(e.event.Label)
			t.tokens = append(t.tokens, e.follower)
		}
	}
	for len(t.open) > 1 { // a parse that met a limit leaves nodes open
		t.close(0)
	}
	t.tokens = append(t.tokens, table.EOF)
}

// edges numbers the divided nodes, and returns the spans of those that began earlier and of those that end later.
func (t *Tree) edges() (earlier, later []Span) {
	for n := &t.Nodes[t.Nodes[0].First]; n.Earlier; n = &t.Nodes[n.First] {
		n.Depth, earlier = int16(len(earlier)), append(earlier, n.Span)
	}
	for n := &t.Nodes[t.Nodes[0].last]; n.Later; n = &t.Nodes[n.last] {
		n.Depth, later = int16(len(later)), append(later, n.Span)
	}
	return earlier, later
}

func (t *Tree) addEvents(g *table.Grammar, events []parser.Event) {
	for i := 0; i < len(events); i++ {
		ev := &events[i]
		at := Span{int32(ev.Start), int32(ev.End)}
		switch {
		case ev.Kind == parser.Open && ev.Trivia:
			i += triviaLength(events[i:]) - 1
			t.addTrivia(Span{at.Start, int32(events[i].End)})
		case ev.Kind == parser.Trivia && ev.Token != table.EOF:
			t.addTrivia(at)
		case ev.Kind == parser.Open && g.Rules[ev.Rule].Before:
			i += emptyLength(events[i:]) - 1
		case ev.Kind == parser.Open:
			t.open = append(t.open, t.add(ruleNode(g, ev)))
		case ev.Kind == parser.Wrap:
			t.wrap(ruleNode(g, ev))
		case ev.Kind == parser.Close:
			t.close(ev.Label)
		case ev.Kind == parser.Token || ev.Kind == parser.Missing:
			if t.isBlank(at) {
				at = Span{}
			}
			t.tokens = append(t.tokens, ev.Token)
			t.add(Node{Extent: Extent{Span: at}, Token: ev.Token, Rule: table.None, Slot: ev.Slot, Named: ev.Named, Single: true, follower: int32(len(t.tokens))})
			t.Nodes[t.open[len(t.open)-1]].extend(at)
		}
	}
}

// emptyLength returns how many events belong to the node that the first one opens, which holds no token.
func emptyLength(events []parser.Event) int {
	depth := 0
	for i := range events {
		depth += output.DepthChange(events[i].Kind)
		if depth == 0 && (i+1 == len(events) || events[i+1].Kind != parser.Wrap) {
			return i + 1
		}
	}
	return len(events)
}

// triviaLength returns how many events belong to the trivia rule that the first one opens.
func triviaLength(events []parser.Event) int {
	var trivia output.TriviaReader
	for i, ev := range events {
		if within, begins := trivia.Read(ev); i > 0 && (begins || !within) {
			return i
		}
	}
	return len(events)
}

func (t *Tree) addTrivia(at Span) {
	if !t.isBlank(at) {
		t.Comments = append(t.Comments, at)
	}
}

func (t *Tree) isBlank(at Span) bool {
	text := t.Text[at.Start:at.End]
	return len(text) == 0 || text[0] <= ' ' && len(bytes.TrimSpace(text)) == 0
}

func ruleNode(g *table.Grammar, ev *parser.Event) Node {
	r := &g.Rules[ev.Rule]
	return Node{Token: table.None, Rule: ev.Rule, Name: r.Name, Slot: ev.Slot, Named: ev.Named, Underscore: r.Hidden, Hidden: r.Hidden, Single: r.Single}
}

func (t *Tree) add(n Node) int32 {
	id := int32(len(t.Nodes))
	t.Nodes = append(t.Nodes, n)
	parent := &t.Nodes[t.open[len(t.open)-1]]
	if parent.First == 0 {
		parent.First = id
	} else {
		t.Nodes[parent.last].Next = id
	}
	parent.last = id
	return id
}

// wrap opens a node in the place of the one just closed, which becomes its first child.
func (t *Tree) wrap(outer Node) {
	place := t.Nodes[t.open[len(t.open)-1]].last
	if place == 0 {
		t.open = append(t.open, t.add(outer))
		return
	}
	inner := t.Nodes[place]
	inner.Slot, outer.Slot = outer.Slot, inner.Slot
	inner.Named, outer.Named = outer.Named, inner.Named
	outer.First, outer.last, outer.Extent = int32(len(t.Nodes)), int32(len(t.Nodes)), inner.Extent
	t.Nodes[place] = outer
	t.Nodes, t.open = append(t.Nodes, inner), append(t.open, place)
}

func (t *Tree) close(label table.NameID) {
	if len(t.open) == 1 {
		return
	}
	n := &t.Nodes[t.open[len(t.open)-1]]
	t.open = t.open[:len(t.open)-1]
	n.Label, n.follower = label, int32(len(t.tokens))
	if label != 0 {
		n.Hidden = false
		n.Single = n.Single || !n.Divided() && n.First != 0 && n.First == n.last && t.Nodes[n.First].Token != table.None
	}
	t.Nodes[t.open[len(t.open)-1]].extend(n.Span)
}
