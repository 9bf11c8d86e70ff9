package reference

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
)

// A selector gives a style to the tokens that it matches.
type selector struct {
	span
	path  []selectorStep
	texts []*regexp.Regexp // one of which is the whole text of the token
	next  *token
	style string
}

// A selectorStep is a token, a rule or label, or a slot of one.
type selectorStep struct {
	token      *token
	name, slot string
}

// A Colour is the style of a token.
type Colour struct {
	Start, End int
	Style      string // a type and its modifiers, with dots between them
}

// readStyle returns the type and modifiers that some words begin with, and the other words.
func readStyle(words []*expr) (string, []*expr) {
	style := words[0].text
	for words = words[1:]; len(words) > 1 && words[0].op == opName && words[0].text == "."; words = words[2:] {
		style += "." + words[1].text
	}
	return style, words
}

func (g *Grammar) readSelectors(style string, words []*expr) (all []*selector) {
	known := len(g.tokens)
	parts := slices.DeleteFunc(slices.Clone(g.tokens), func(t *token) bool { return !t.part })
	for _, written := range splitSelectors(words) {
		halves := split(written, "&")
		asked := append(split(halves[0], "("), nil)
		if len(asked[0]) == 0 {
			failf("a selector is empty")
		}
		s := &selector{span: span{written[0].start, written[len(written)-1].end}, style: style, path: g.selectorPath(asked[0])}
		for _, w := range asked[1] {
			if w.op != opName {
				s.texts = append(s.texts, anchored(`(?:`+g.patternOf(w)+`)\z`, false))
			}
		}
		if len(halves) > 1 && len(halves[1]) > 0 {
			s.next = g.tokenOf(halves[1][0])
		}
		all = append(all, s)
	}
	for _, t := range slices.Concat(parts, g.tokens[known:]) {
		t.part = true
	}
	return all
}

// splitSelectors cuts at the commas that stand outside parentheses.
func splitSelectors(words []*expr) (all [][]*expr) {
	open := false
	for _, part := range split(words, ",") {
		if open {
			all[len(all)-1] = append(all[len(all)-1], part...)
		} else {
			all = append(all, part)
		}
		open = len(split(all[len(all)-1], "(")) > len(split(all[len(all)-1], ")"))
	}
	return all
}

func (g *Grammar) selectorPath(words []*expr) (path []selectorStep) {
	for i := 0; i < len(words); i++ {
		w := words[i]
		switch {
		case w.op == opName && w.text == "." && i > 0 && i+1 < len(words):
			i++
			path[len(path)-1].slot = words[i].text
			if words[i].op == opLiteral {
				path[len(path)-1].slot = g.tokenOf(words[i]).slot()
			}
		case w.op != opName || g.named[w.text] != nil:
			path = append(path, selectorStep{token: g.tokenOf(w)})
		default:
			path = append(path, selectorStep{name: w.text})
		}
	}
	return path
}

func (n *node) isCalled(name string) bool {
	return n.rule != nil && name != "" && (n.rule.name == name || n.label == name)
}

func (n *node) slot() string {
	if n.token != nil {
		return cmp.Or(n.writtenSlot(), n.token.slot())
	}
	return cmp.Or(n.writtenSlot(), n.rule.name)
}

// matches reports whether the last step of a path matches a node, and the others its ancestors.
func matches(path []selectorStep, n *node) bool {
	last, rest := path[len(path)-1], path[:len(path)-1]
	if last.slot == "" {
		return (last.token != nil && last.token == n.token || n.isCalled(last.name)) && matchesAbove(rest, n)
	}
	if n.term == nil || n.slot() != last.slot {
		return false
	}
	for owner := n.parent; ; owner = owner.parent {
		if owner.isCalled(last.name) {
			return matchesAbove(rest, n)
		}
		if !owner.hidden() || owner.term == nil {
			return false
		}
	}
}

func matchesAbove(path []selectorStep, n *node) bool {
	for outer := n.above(); outer != nil && len(path) > 0; outer = outer.above() {
		if matches(path, outer) {
			return true
		}
	}
	return len(path) == 0
}

// tokenCount returns how many tokens an expression always matches: 0, 1, or 2 for any other answer.
func tokenCount(e *expr, within []*rule) int {
	const other = 2
	count := 0
	switch e.op {
	case opToken:
		return 1
	case opRule:
		if slices.Contains(within, e.rule) {
			return other
		}
		return tokenCount(e.rule.body, append(within, e.rule))
	case opOptional, opStar, opPlus:
		if e.kids[0].possible() {
			return other
		}
	case opChoice, opPriority:
		var counts []int
		for _, kid := range e.kids {
			if kid.possible() {
				counts = append(counts, tokenCount(kid, within))
			}
		}
		if count = slices.Min(counts); count != slices.Max(counts) {
			return other
		}
	default:
		for _, kid := range e.kids {
			count += tokenCount(kid, within)
		}
	}
	return min(count, other)
}

// stops returns the nodes from a token up to the root, or to the trivium that it is part of. The first
// stop is the token with the one-token rules directly around it, outermost first.
func stops(leaf *node) [][]*node {
	all := [][]*node{{leaf}}
	for n := leaf; n.parent != nil && !n.trivia; n = n.parent {
		if r := n.parent.rule; len(all) == 1 && tokenCount(r.body, []*rule{r}) == 1 {
			all[0] = slices.Insert(all[0], 0, n.parent)
		} else {
			all = append(all, []*node{n.parent})
		}
	}
	return all
}

// style returns the style of a token, given the next real one.
func (in *input) style(leaf *node, next *token) string {
	all := stops(leaf)
	for _, stop := range all {
		if s := in.bestSelector(leaf, stop, next); s != nil {
			return s.style
		}
	}
	for _, n := range slices.Concat(all...) {
		if style := n.defaultStyle(); style != "" {
			return style
		}
	}
	return "none"
}

// bestSelector prefers a slot to a name to a token, then the outer node, the selector that asks more, and the later one.
func (in *input) bestSelector(leaf *node, stop []*node, next *token) (best *selector) {
	var bestScore []int
	for depth, n := range stop {
		for i, s := range in.selectors {
			if s.next != nil && s.next != next || !s.allowsText(in.text[leaf.start:leaf.end]) || !matches(s.path, n) {
				continue
			}
			last := s.path[len(s.path)-1]
			score := []int{flag(last.slot != ""), flag(last.token == nil), -depth, len(s.path) + flag(s.next != nil) + flag(s.texts != nil), i}
			if slices.Compare(score, bestScore) > 0 {
				best, bestScore = s, score
			}
		}
	}
	return best
}

func (s *selector) allowsText(text string) bool {
	return s.texts == nil || slices.ContainsFunc(s.texts, func(re *regexp.Regexp) bool { return re.MatchString(text) })
}

func (n *node) defaultStyle() string {
	if n.rule != nil {
		return cmp.Or(suggested(n.writtenSlot()), suggested(n.label), n.rule.suggested())
	}
	style := cmp.Or(suggested(n.writtenSlot()), suggested(n.token.name))
	if style == "" && n.token.isWord() {
		return "keyword"
	}
	if style == "" && n.token.isName {
		return "variable"
	}
	return style
}

// suggested returns the type that a rule's name asks for. A name of several words asks
// for none if the rule is more than a token, and can begin with a plain word of another type.
func (r *rule) suggested() string {
	style := suggested(r.name)
	if style != r.name && tokenCount(r.body, []*rule{r}) != 1 && r.beginsWithWord(style, nil) {
		return ""
	}
	return style
}

// plainWords has a match for each drawn token that can be made of ASCII letters and digits alone.
var plainWords = []string{"a", "b", "c", "aa", "ab", "A", "B", "1", "g1"}

func (r *rule) beginsWithWord(style string, within []*rule) bool {
	return slices.ContainsFunc(r.start.movesPast((*expr).needsNoText), func(m *move) bool {
		if m.to == nil {
			return false
		}
		t, inner := m.to.term.token, m.to.term.rule
		if m.to.term.op == opRule {
			return inner.name != style && !slices.Contains(within, inner) && inner.beginsWithWord(style, append(within, inner))
		}
		return t != nil && t.regex != nil && suggested(t.name) != style &&
			slices.ContainsFunc(plainWords, func(word string) bool { return length(t.regex, word) == len(word) })
	})
}

// suggested returns the type that a name asks for by its last word.
func suggested(name string) string {
	last := name[strings.LastIndex(name, "_")+1:]
	if slices.Contains([]string{"comment", "string", "number", "escape"}, last) {
		return last
	}
	return ""
}

// leaves calls visit for each token, last first, with the real token after it.
func (p *Parse) leaves(visit func(leaf *node, next *token)) {
	var walk func(n *node, next *token) *token
	walk = func(n *node, next *token) *token {
		first := next
		if n.token != nil {
			visit(n, next)
			first = n.token
		}
		for _, child := range slices.Backward(n.children) {
			first = walk(child, first)
		}
		if n.trivia {
			return next
		}
		return first
	}
	walk(p.tree(), p.in.end)
}

// Colours returns the tokens that have a colour, in order. It leaves out those that are Unsettled.
func (p *Parse) Colours() (all []Colour) {
	p.leaves(func(leaf *node, next *token) {
		if styles := p.styles(leaf, next); len(styles) == 1 && styles[0] != "none" && leaf.end > leaf.start {
			all = append(all, Colour{leaf.start, leaf.end, styles[0]})
		}
	})
	slices.Reverse(all)
	return all
}

// Unsettled returns each colour that a piece of trivia may have, if the manual allows it several.
func (p *Parse) Unsettled() (all []Colour) {
	p.leaves(func(leaf *node, next *token) {
		if styles := p.styles(leaf, next); len(styles) > 1 {
			for _, style := range styles {
				all = append(all, Colour{leaf.start, leaf.end, style})
			}
		}
	})
	return all
}

func (p *Parse) styles(leaf *node, next *token) (all []string) {
	leaf.inEachPlace(func() { all = append(all, p.in.style(leaf, next)) })
	slices.Sort(all)
	return slices.Compact(all)
}

// Selects reports whether the selector written at an offset of the source decides the colour of some token.
func (p *Parse) Selects(offset int) (found bool) {
	p.leaves(func(leaf *node, next *token) {
		always := true
		leaf.inEachPlace(func() {
			always = always && slices.ContainsFunc(stops(leaf), func(stop []*node) bool {
				s := p.in.bestSelector(leaf, stop, next)
				return s != nil && s.start <= offset && offset < s.end
			})
		})
		found = found || always
	})
	return found
}
