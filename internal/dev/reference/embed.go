package reference

import (
	"cmp"
	"slices"
	"strings"
)

// An embed is an @embed or a @branches.
type embed struct {
	selectorStep        // the region
	language     string // a fixed guest
	nameSlot     string
	private      *Grammar
	quiet        bool

	opening, closing *token // of @branches
}

// region returns the region of an @embed or a @branches, and the words after it.
func (st *statement) region() (region selectorStep, rest []*expr) {
	words := st.words
	if st.name == "@branches" {
		words = words[min(2, len(words)):]
	}
	return stepAt(words)
}

func stepAt(words []*expr) (selectorStep, []*expr) {
	switch {
	case len(words) == 0 || words[0].op != opName:
		failf("a region has no name")
	case len(words) > 2 && words[1].text == ".":
		return selectorStep{name: words[0].text, slot: words[2].text}, words[3:]
	}
	return selectorStep{name: words[0].text}, words[1:]
}

func (g *Grammar) addEmbed(st *statement) {
	e := &embed{}
	var rest []*expr
	e.selectorStep, rest = st.region()
	if n := len(rest); n > 0 && rest[n-1].text == "quietly" {
		e.quiet, rest = true, rest[:n-1]
	}
	switch {
	case st.name == "@branches" && len(rest) == 2:
		e.opening, e.closing = g.tokenOf(st.words[0]), g.tokenOf(rest[1])
	case st.name == "@branches":
		failf("@branches needs an opening, a region and a closing")
	case len(rest) == 1 && rest[0].op == opLiteral:
		e.private = g.project.grammar(g.project.fileNamed(st, rest[0].text))
	case len(rest) == 1:
		e.language = rest[0].text
	case len(rest) == 4 && rest[0].text == "by" && rest[1].text == e.name && rest[3].text != e.slot && e.slot != "":
		e.nameSlot = rest[3].text
	default:
		failf("@embed names no guest")
	}
	if e.slot == "" {
		if e.token = g.named[e.name]; e.token == nil || e.token.written == nil {
			failf("%s is not a token with text", e.name)
		}
	}
	g.embeds = append(g.embeds, e)
}

// checkEmbeds refuses each slot that the manual does not allow as a region, and some that it does.
func (g *Grammar) checkEmbeds() {
	for _, e := range g.embeds {
		for _, slot := range []string{e.slot, e.nameSlot} {
			if slot != "" && !g.writesPlainly(e.name, slot) {
				failf("%s.%s cannot be a region", e.name, slot)
			}
		}
	}
}

// writesPlainly reports whether a node has a slot, and never from a hidden rule or as a left operand.
func (g *Grammar) writesPlainly(name, slot string) (found bool) {
	for _, r := range g.rules {
		for _, p := range r.points[1:] {
			if r.name != name && p.alternative.label != name || p.term.isPredicate() {
				continue
			}
			leads := slices.ContainsFunc(r.start.movesPast((*expr).needsNoToken), func(m *move) bool { return m.to == p && r.isCalledBackBy(m) })
			if p.term.standsIn(slot) && leads || p.term.slot == "" && p.term.hides(slot, nil) {
				return false
			}
			found = found || p.term.standsIn(slot)
		}
	}
	return found
}

func (e *expr) standsIn(slot string) bool {
	return (e.op == opToken || e.op == opRule) && (&node{term: e, token: e.token, rule: e.rule}).slot() == slot
}

// hides reports whether an occurrence is of a hidden rule that has a slot.
func (e *expr) hides(slot string, within []*rule) (found bool) {
	if e.op == opRule && strings.HasPrefix(e.rule.name, "_") && !slices.Contains(within, e.rule) {
		e.rule.body.walk(func(kid *expr) { found = found || kid.standsIn(slot) || kid.hides(slot, append(within, e.rule)) })
	}
	return found
}

// Embeds reports whether the grammar has an @embed or a @branches.
func (g *Grammar) Embeds() bool { return g.embeds != nil }

// A Region is one input for a guest.
type Region struct {
	Text    string
	Offsets []int    // in the host's text, of each byte
	Guest   *Grammar // nil if it is not known, and for a branch with no open opening
	Quiet   bool

	embed *embed
	from  *reader // for a branch, the parse at its opening
	node  *node
}

// IsBranch reports whether the region is one of @branches.
func (r *Region) IsBranch() bool { return r.embed.opening != nil }

// A holder gathers the tokens in one slot of one node: a region, or the name of a guest.
type holder struct {
	node *node
	slot string
}

// A regionFinder reads a tree from left to right.
type regionFinder struct {
	*input
	regions  []*Region
	begun    map[holder]*Region
	names    map[holder]string
	openings []*reader // those that are not closed, outermost first
}

// Regions returns the regions that have text, in the order of their starts.
func (p *Parse) Regions() []*Region {
	if p.in.embeds == nil {
		return nil
	}
	f := regionFinder{input: p.in, begun: map[holder]*Region{}, names: map[holder]string{}}
	p.tree().walk(func(n *node) {
		if n.token != nil {
			f.read(n)
		}
	})
	return f.regions
}

func (f *regionFinder) read(leaf *node) {
	in, e := f.holderOf(leaf)
	switch {
	case leaf.start == leaf.end:
	case e != nil:
		if f.begun[in] == nil {
			f.begun[in] = f.begin(e, in.node)
		}
		f.begun[in].add(f.text, leaf.span)
	case in.node != nil:
		f.names[in] += f.text[leaf.start:leaf.end]
	default:
		if at := slices.IndexFunc(f.embeds, func(e *embed) bool { return e.token == leaf.token }); at >= 0 {
			f.begin(f.embeds[at], leaf).add(f.text, leaf.span)
		}
	}
	switch {
	case leaf.start < f.branchStart:
	case slices.ContainsFunc(f.embeds, func(e *embed) bool { return e.opening == leaf.token }):
		f.openings = append(f.openings, f.parseAfter(leaf))
	case slices.ContainsFunc(f.embeds, func(e *embed) bool { return e.closing == leaf.token }):
		f.openings = f.openings[:max(len(f.openings)-1, 0)]
	}
}

// holderOf returns the innermost slot around a token that is a region, with its embed, or that names a guest.
func (f *regionFinder) holderOf(leaf *node) (holder, *embed) {
	for n := leaf; n.term != nil; n = n.parent {
		in, names := holder{n.parent, n.slot()}, false
		for _, e := range f.embeds {
			if in.node.isCalled(e.name) && e.slot == in.slot {
				return in, e
			}
			names = names || in.node.isCalled(e.name) && e.nameSlot != "" && e.nameSlot == in.slot
		}
		if names {
			return in, nil
		}
	}
	return holder{}, nil
}

func (f *regionFinder) begin(e *embed, n *node) *Region {
	r := &Region{Guest: e.private, Quiet: e.quiet, embed: e, node: n}
	if root := f.project.language(cmp.Or(e.language, strings.TrimSpace(f.names[holder{n, e.nameSlot}]))); root != nil {
		r.Guest = f.project.grammar(root)
	}
	if e.opening != nil && len(f.openings) > 0 {
		r.Guest, r.from = f.Grammar, f.openings[len(f.openings)-1]
	}
	f.regions = append(f.regions, r)
	return r
}

func (r *Region) add(text string, at span) {
	r.Text += text[at.start:at.end]
	for i := at.start; i < at.end; i++ {
		r.Offsets = append(r.Offsets, i)
	}
}
