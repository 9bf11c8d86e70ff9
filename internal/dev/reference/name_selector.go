package reference

import (
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"
)

// A naming is what a grammar says of names.
type naming struct {
	scopes, names []*nameSelector
	settings      []string
}

// A nameSelector is one selector of a @scope, @declare or @use. Its style is the kind of a declaration.
type nameSelector struct {
	*selector
	declares bool
	options  map[string]string // with their operands
}

func (s *nameSelector) has(options ...string) bool {
	return s != nil && slices.ContainsFunc(options, func(option string) bool {
		_, ok := s.options[option]
		return ok
	})
}

func (g *Grammar) addNaming(st *statement) {
	if st.name == "@names" {
		for _, w := range withoutCommas(st.words) {
			g.naming.settings = append(g.naming.settings, w.text)
		}
		return
	}
	kind, words := "none", st.words
	if st.name == "@declare" {
		kind, words = readStyle(words)
	}
	options, words := readOptions(words)
	for _, s := range g.readSelectors(kind, words) {
		added := &nameSelector{s, st.name == "@declare", options}
		if st.name == "@scope" {
			g.naming.scopes = append(g.naming.scopes, added)
			continue
		}
		g.naming.names = append(g.naming.names, added)
		if t := s.path[len(s.path)-1].token; t != nil && !added.has("none") {
			t.isName = true
		}
	}
}

// readOptions returns those in the parentheses that some words may begin with, and the other words.
func readOptions(words []*expr) (map[string]string, []*expr) {
	options := map[string]string{}
	if len(words) == 0 || words[0].op != opName || words[0].text != "(" {
		return options, words
	}
	written := split(words[1:], ")")[0]
	for _, option := range split(written, ",") {
		if len(option) == 0 {
			failf("an option is empty")
		}
		options[option[0].text] = option[len(option)-1].text
	}
	return options, words[min(len(written)+2, len(words)):]
}

// HasNames reports whether the grammar has a selector for names or their scopes.
func (g *Grammar) HasNames() bool { return len(g.naming.names)+len(g.naming.scopes) > 0 }

func (n *node) depth() int {
	if n == nil {
		return 0
	}
	return 1 + n.parent.depth()
}

// tokens returns those beneath a node, without trivia.
func (n *node) tokens() (all []*node) {
	if n.token != nil && !n.trivia {
		return []*node{n}
	}
	for _, child := range n.realChildren() {
		all = append(all, child.tokens()...)
	}
	return all
}

func (n *node) realChildren() []*node {
	return slices.DeleteFunc(slices.Clone(n.children), func(child *node) bool { return child.trivia })
}

// fromLeftOperand returns a node's children, without the empty ones before a left-recursive operand.
func (n *node) fromLeftOperand() []*node {
	children, operand := n.realChildren(), 0
	for i, child := range children {
		if child.rule != nil && child.rule.leads[n.rule] {
			operand = i
		}
		if child.tokens() != nil {
			break
		}
	}
	return children[operand:]
}

// isOneToken reports whether a node counts as the token that it holds.
func (n *node) isOneToken() bool {
	children := n.realChildren()
	return n.token != nil || tokenCount(n.rule.body, []*rule{n.rule}) == 1 || n.label != "" && len(children) == 1 && children[0].token != nil
}

// follower returns the first token after a node, or nil at the end of the text.
func (n *node) follower() *token {
	if n.parent == nil {
		return nil
	}
	for _, sibling := range n.parent.children[slices.Index(n.parent.children, n)+1:] {
		if tokens := sibling.tokens(); !sibling.trivia && tokens != nil {
			return tokens[0].token
		}
	}
	return n.parent.follower()
}

// takes reports whether one step of a selector for names matches a node.
func (s selectorStep) takes(n *node) bool {
	isHiddenRule := n.rule != nil && strings.HasPrefix(n.rule.name, "_")
	if s.slot != "" && isHiddenRule && n.writtenSlot() == "" && (n.parent == nil || !n.parent.isCalled(s.name)) {
		return false
	}
	return matches([]selectorStep{s}, n)
}

// nearestMatch returns the innermost node, from n outwards, at which a path ends.
func nearestMatch(path []selectorStep, n *node) *node {
	last, rest := path[len(path)-1], path[:len(path)-1]
	for ; n != nil; n = n.parent {
		if last.takes(n) && (len(rest) == 0 || nearestMatch(rest, n.parent) != nil) {
			return n
		}
	}
	return nil
}

// winner returns the selector that counts among those that end at some nodes, and the node that its previous step matched.
func (in *input) winner(selectors []*nameSelector, nodes ...*node) (best *nameSelector, context *node) {
	var bestScore []int
	for i, s := range selectors {
		for _, n := range nodes {
			if nearestMatch(s.path, n) != n || s.next != nil && s.next != n.follower() {
				continue
			}
			if s.texts != nil && (!n.isOneToken() || !s.allowsText(in.nameText(n.tokens()[0]))) {
				continue
			}
			var previous *node
			if len(s.path) > 1 {
				previous = nearestMatch(s.path[:len(s.path)-1], n.parent)
			}
			last := s.path[len(s.path)-1]
			score := []int{flag(last.slot != ""), flag(last.token == nil), previous.depth(), len(s.path) + flag(s.next != nil) + flag(s.texts != nil), i}
			if slices.Compare(score, bestScore) > 0 {
				best, context, bestScore = s, previous, score
			}
		}
	}
	return best, context
}

// nameText returns a token's text, normalized if the grammar says so, or "" if that is blank.
func (in *input) nameText(leaf *node) string {
	text := in.text[leaf.start:leaf.end]
	if strings.TrimSpace(text) == "" {
		return ""
	}
	if slices.Contains(in.naming.settings, "normalize") {
		return norm.NFKC.String(text)
	}
	return text
}

// nameSelectorOf returns the selector that ends at a token, and the one that counts for it, which may end at a larger node.
func (in *input) nameSelectorOf(leaf *node) (own, counting *nameSelector) {
	var same []*node
	n := leaf
	for ; n != nil && n.isOneToken(); n = n.parent {
		same = append(same, n)
	}
	own, context := in.winner(in.naming.names, same...)
	if own == nil || own.declares || own.has("none") {
		return own, own
	}
	for n = leaf; n != context; n = n.parent {
		if larger, _ := in.winner(in.naming.names, n); larger != nil && !n.isOneToken() {
			isPlain := !larger.declares && len(larger.options) == 0
			if isPlain || own.has("as") && own.options["as"] != larger.options["as"] {
				break
			}
			return own, larger
		}
		if scope, _ := in.winner(in.naming.scopes, n); scope != nil && !scope.has("none", "dynamic", "optional") {
			break
		}
	}
	return own, own
}
