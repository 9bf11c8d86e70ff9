package lr

import (
	"slices"

	"gzl/internal/analysis/grammar"
	"gzl/parser"
)

// A shape is what a production adds to the tree.
type shape struct {
	children []parser.Event // by symbol: its Token or Open event; zero for a part
	close    parser.Event   // if the production ends a node
	ends     bool
	part     bool // it continues a node that another production began
}

func (l *lowered) shapes(runtime *parser.Grammar) []shape {
	shapes := make([]shape, len(l.paths))
	for production, p := range l.paths {
		s, written := &shapes[production], l.bnf.Productions[production]
		s.children, s.part = make([]parser.Event, len(written.Right)), l.bnf.IsPart(written.Left)
		for _, step := range p.steps {
			term := step.term
			child := parser.Event{Slot: runtime.NameID(term.Slot), Named: term.Named}
			switch term.Op {
			case grammar.TokenRef:
				child.Kind, child.Token = parser.Token, parser.TokenID(term.Token)
				s.children[step.dot] = child
			case grammar.RuleRef:
				child.Kind, child.Rule = parser.Open, parser.RuleID(term.Rule)
				s.children[step.dot] = child
			case grammar.Alternative:
				s.ends = true
				s.close = parser.Event{Kind: parser.Close, Rule: parser.RuleID(p.rule), Label: runtime.NameID(term.Label), Alternative: uint16(term.Index)}
			}
		}
	}
	shapes[0].children[0] = parser.Event{Kind: parser.Open, Rule: parser.RuleID(l.net.Grammar.Start)}
	return shapes
}

// An unwinder turns the log into events, from the last to the first: only then
// is each parent known before its children.
type unwinder struct {
	*run
	out   []parser.Event
	open  []unwinding
	leaf  int // the token after the gap that is being passed
	depth int

	// The trivia of a gap goes in the outermost node that the gap passes through.
	gapAt, gapDepth int
}

type unwinding struct {
	shape *shape
	left  int // children not yet written
}

func (r *run) events() []parser.Event {
	u := &unwinder{run: r, leaf: len(r.leaves) - 1, gapAt: 1, gapDepth: 1}
	u.out = make([]parser.Event, 0, 2*len(r.log)+len(r.trivia)-len(r.leaves))
	u.open = []unwinding{{&r.shapes[0], 1}}
	for _, entry := range slices.Backward(r.log[:len(r.log)-1]) {
		if entry < 0 {
			u.token()
		} else {
			u.node(&r.shapes[entry])
		}
		for len(u.open) > 1 && u.open[len(u.open)-1].left == 0 {
			u.finish()
		}
	}
	u.fillGap()
	slices.Reverse(u.out)
	offset := uint32(0)
	for i := range u.out {
		if event := &u.out[i]; event.Kind == parser.Open || event.Kind == parser.Close {
			event.Start, event.End = offset, offset
		} else {
			offset = max(offset, event.End)
		}
	}
	return u.out
}

// child returns the event of the next child of the innermost production.
func (u *unwinder) child() parser.Event {
	parent := &u.open[len(u.open)-1]
	parent.left--
	return parent.shape.children[parent.left]
}

func (u *unwinder) token() {
	u.fillGap()
	u.leaf--
	event := u.child()
	event.Start, event.End = u.leaves[u.leaf].start, u.leaves[u.leaf].end
	u.out = append(u.out, event)
	u.gapAt, u.gapDepth = len(u.out), u.depth
}

func (u *unwinder) node(s *shape) {
	if s.ends {
		u.out = append(u.out, s.close)
		u.depth++
	}
	u.open = append(u.open, unwinding{s, len(s.children)})
}

func (u *unwinder) finish() {
	s := u.open[len(u.open)-1].shape
	u.open = u.open[:len(u.open)-1]
	if event := u.child(); !s.part {
		u.out = append(u.out, event)
		u.depth--
		if u.depth > 0 && u.depth < u.gapDepth {
			u.gapAt, u.gapDepth = len(u.out), u.depth
		}
	}
}

// fillGap adds the trivia before u.leaf.
func (u *unwinder) fillGap() {
	from := uint32(0)
	if u.leaf > 0 {
		from = u.leaves[u.leaf-1].trivia
	}
	trivia := u.trivia[from:u.leaves[u.leaf].trivia]
	slices.Reverse(trivia)
	u.out = slices.Insert(u.out, u.gapAt, trivia...)
}
