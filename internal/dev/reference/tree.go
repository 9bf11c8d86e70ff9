package reference

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
)

// A Parse is one way in which a text matches.
type Parse struct {
	in       *input
	root     *derivation
	trailing []*lexeme // the trivia after the last token
	read     []choice
	built    *node
}

// A node is a part of a tree. Hidden rules have nodes too.
type node struct {
	span
	parent   *node
	children []*node
	rule     *rule
	label    string
	token    *token
	term     *expr // the occurrence that it matched; nil for the root and for trivia
	trivia   bool
	taken    []step // by its rule, up to and including the step to it
	around   *node  // what selectors see as the parent of trivia
}

func (n *node) hidden() bool {
	return n.rule != nil && n.label == "" && strings.HasPrefix(n.rule.name, "_")
}

func (n *node) writtenSlot() string {
	if n.term == nil {
		return ""
	}
	return n.term.slot
}

func (n *node) walk(visit func(*node)) {
	visit(n)
	for _, child := range n.children {
		child.walk(visit)
	}
}

func (p *Parse) tree() *node {
	if p.built == nil {
		p.built = &node{}
		if p.root.tokens > 0 {
			p.built.addTrivia(step{node: p.root}.firstLexeme().trivia)
		}
		p.built.build(p.root)
		p.built.addTrivia(p.trailing)
	}
	return p.built
}

// build gives a node its children. The trivia before its first token belongs further out.
func (n *node) build(d *derivation) {
	ownsGap := false
	n.rule, n.label = d.rule, d.steps[len(d.steps)-1].label
	for i, s := range d.steps {
		if s.tokens() > 0 {
			if ownsGap {
				n.addTrivia(s.firstLexeme().trivia)
			}
			ownsGap = true
		}
		switch {
		case s.node != nil:
			n.add(&node{term: s.to.term, taken: d.steps[:i+1]}).build(s.node)
		case s.lexeme != nil:
			n.add(&node{term: s.to.term, taken: d.steps[:i+1], token: s.lexeme.token, span: s.lexeme.span})
		}
	}
}

func (s step) firstLexeme() *lexeme {
	for s.node != nil {
		s = s.node.steps[slices.IndexFunc(s.node.steps, func(s step) bool { return s.tokens() > 0 })]
	}
	return s.lexeme
}

func (n *node) add(child *node) *node {
	child.parent, n.children = n, append(n.children, child)
	return child
}

func (n *node) addTrivia(gap []*lexeme) {
	for _, l := range gap {
		child := n.add(&node{token: l.token, span: l.span, trivia: true})
		if l.node != nil {
			child.build(l.node)
		}
	}
}

// String returns the tree as gzl parse prints it.
func (p *Parse) String() string { return p.format(false) }

// Detailed returns the tree with all that it holds: "slot=" before a child whose slot is written,
// "~" before trivia, and "name:" before the text of a named token. A byte order mark and the blanks of an $align are left out.
func (p *Parse) Detailed() string { return p.format(true) }

func (p *Parse) format(detailed bool) string {
	var out strings.Builder
	var write func(n *node, slot string, trivia bool)
	write = func(n *node, slot string, trivia bool) {
		slot, trivia = cmp.Or(n.writtenSlot(), slot), trivia || n.trivia
		if trivia && n.token == p.in.align || !detailed && (trivia || n.token != nil && n.token.written == nil) {
			return
		}
		if n.hidden() && n.parent != nil {
			for _, child := range n.children {
				write(child, slot, trivia)
			}
			return
		}
		out.WriteString(" ")
		if detailed && trivia {
			out.WriteString("~")
		} else if detailed && slot != "" {
			out.WriteString(slot + "=")
		}
		if n.token != nil {
			if detailed && n.token.name != "" {
				out.WriteString(n.token.name + ":")
			}
			out.WriteString(strconv.Quote(p.in.text[n.start:n.end]))
			return
		}
		out.WriteString("(" + cmp.Or(n.label, n.rule.name))
		for _, child := range n.children {
			write(child, "", false)
		}
		out.WriteString(")")
	}
	write(p.tree(), "", false)
	return out.String()[1:]
}

// Uses reports whether a child matched an occurrence that is written within a range of the source.
func (p *Parse) Uses(start, end int) (found bool) {
	p.tree().walk(func(n *node) { found = found || n.term != nil && start <= n.term.start && n.term.end <= end })
	return found
}
