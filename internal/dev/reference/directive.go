package reference

import "slices"

// A scope has a bit for each trivium that it allows.
type scope uint64

// A trivium is a token or a rule that @allow names.
type trivium struct {
	token *token
	rule  *rule // has the named rule as its one child
	name  string
}

// enter returns the scope of a rule's node, given its parent's.
func (g *Grammar) enter(outer scope, r *rule) scope { return outer&^g.stops[r.name] | g.allows[r.name] }

// split cuts a directive's words at each sign.
func split(words []*expr, sign string) [][]*expr {
	parts := [][]*expr{nil}
	for _, w := range words {
		if w.op == opName && w.text == sign {
			parts = append(parts, nil)
		} else {
			parts[len(parts)-1] = append(parts[len(parts)-1], w)
		}
	}
	return parts
}

func withoutCommas(words []*expr) []*expr { return slices.Concat(split(words, ",")...) }

func (g *Grammar) direct(st *statement) {
	switch st.name {
	case "@embed", "@branches":
		g.addEmbed(st)
	case "@allow":
		g.allow(withoutCommas(st.words))
	case "@precedence":
		g.orderLevels(split(st.words, ">"))
	case "@prefer":
		ranked := g.tokensOf(slices.Concat(split(st.words, ">")...))
		for i, t := range ranked {
			t.beats = append(t.beats, ranked[i+1:]...)
		}
	case "@tie":
		ranked := g.tokensOf(slices.Concat(split(st.words, ">")...))
		for i, t := range ranked {
			t.ties = append(t.ties, ranked[i+1:]...)
		}
	case "@prefix":
		for _, t := range g.tokensOf(withoutCommas(st.words)) {
			t.prefix = true
		}
	case "@compete":
		g.compete(withoutCommas(st.words))
	case "@reserve":
		listed := g.tokensOf(withoutCommas(st.words))
		listed[0].reserved = append(listed[0].reserved, listed[1:]...)
	case "@word":
		g.word = &token{regex: anchored("", false)}
		if named := g.named[st.words[0].text]; named != nil {
			g.word, named.part = named, true
		} else if st.words[0].text != "$never" {
			g.word = g.tokenOf(st.words[0])
		}
	case "@insert":
		g.insert(withoutCommas(st.words))
	case "@highlight":
		style, words := readStyle(st.words)
		g.selectors = append(g.selectors, g.readSelectors(style, words)...)
	case "@scope", "@declare", "@use", "@names":
		g.addNaming(st)
	case "@start", "@import", "@language", "@alias", "@require", "@assume", "@editor":
	default:
		failf("%s is unknown", st.name)
	}
}

func (g *Grammar) allow(words []*expr) {
	parts := split(words, "in")
	if len(parts) != 2 {
		failf(`@allow needs its "in"`)
	}
	var allowed scope
	for _, w := range parts[0] {
		allowed |= 1 << g.triviumOf(w)
	}
	rules := append(split(parts[1], "..."), nil)
	for _, w := range rules[0] {
		g.allows[w.text] |= allowed
	}
	for _, w := range rules[1] {
		g.stops[w.text] |= allowed
	}
}

func (g *Grammar) triviumOf(w *expr) int {
	t := trivium{name: w.text}
	if w.op != opName || g.written[w.text] == nil {
		t = trivium{token: g.tokenOf(w)}
	}
	known := slices.IndexFunc(g.trivia, func(u *trivium) bool { return u.token == t.token && u.name == t.name })
	if known >= 0 {
		return known
	}
	if t.token == nil {
		t.rule = g.anonymous(&expr{op: opRule, rule: g.expand(t.name, nil)})
	}
	g.trivia = append(g.trivia, &t)
	return len(g.trivia) - 1
}

func (g *Grammar) orderLevels(levels [][]*expr) {
	for i, level := range levels {
		if len(level) == 0 {
			failf("a level has no name")
		}
		if len(level) > 1 {
			g.associativity[level[0].text] = level[1].text
		}
		for _, tighter := range levels[:i] {
			if level[0].text == "$rest" {
				g.aboveRest = append(g.aboveRest, tighter[0].text)
			}
			g.tighter[[2]string{tighter[0].text, level[0].text}] = true
		}
	}
}

// closeOrders makes the orders of @precedence, @prefer and @tie transitive.
func (g *Grammar) closeOrders() {
	for size := -1; size != len(g.tighter); {
		size = len(g.tighter)
		for a := range g.tighter {
			for b := range g.tighter {
				if a[1] == b[0] {
					g.tighter[[2]string{a[0], b[1]}] = true
				}
			}
		}
	}
	for _, middle := range g.tokens {
		for _, t := range g.tokens {
			if slices.Contains(t.beats, middle) {
				t.beats = append(t.beats, middle.beats...)
			}
			if slices.Contains(t.ties, middle) {
				t.ties = append(t.ties, middle.ties...)
			}
			if slices.Contains(t.beats, t) || slices.Contains(t.ties, t) {
				failf("a token ranks above itself")
			}
		}
	}
}

func (g *Grammar) compete(words []*expr) {
	var group []*token
	for _, w := range words {
		switch {
		case w.op == opName && w.text == "$any":
			group = append(group, nil)
		case w.op == opName && w.text == "$eof":
			group = append(group, g.end)
		default:
			group = append(group, g.tokenOf(w))
		}
	}
	g.groups = append(g.groups, group)
}

func (g *Grammar) insert(words []*expr) {
	if len(words) < 3 {
		failf("@insert lists no token")
	}
	t := g.named[words[0].text]
	for _, w := range words[2:] {
		switch {
		case words[1].text == "after":
			t.after = append(t.after, g.tokenOf(w))
		case words[1].text == "for":
			g.tokenOf(w).owes = t
		case w.op == opName && w.text == "$break":
			t.atBreak = true
		case w.op == opName && w.text == "$eof":
			t.before = append(t.before, g.end)
		default:
			t.before = append(t.before, g.tokenOf(w))
		}
	}
}
