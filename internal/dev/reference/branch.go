package reference

import "slices"

// noteGap keeps the parse as it is after a piece of trivia, in case that opens branches.
func (r *reader) noteGap() {
	if r.goal == wholeText && r.embeds != nil {
		r.gaps = append(r.gaps, new(*r))
	}
}

// parseAfter returns the parse after the piece of trivia that holds a token.
func (in *input) parseAfter(leaf *node) *reader {
	for _, r := range in.gaps {
		if r.pos >= leaf.end {
			return r
		}
	}
	return nil
}

// A Branch is what a grammar makes of a region of @branches. Its parses also cover the text before the opening.
type Branch struct {
	Reading      // if it ends before the start rule does, its parses are the ways to begin with it, or nil if they are endless
	Whole   bool // the start rule ends with it
	Sure    bool // the parser can be in only one state at the opening; otherwise that depends on how far it has looked ahead
	Start   int  // of the region's text in that of the parses
	Settled int  // the colours from here on depend on what would follow
}

// ReadBranch parses a region of @branches that has a Guest.
func (r *Region) ReadBranch() (b Branch) {
	defer func() {
		if caught := recover(); caught == any(ErrEndless) {
			b = Branch{}
		} else if caught != nil {
			panic(caught)
		}
	}()
	if r.from == nil || !r.from.hasOneStack() {
		return Branch{}
	}
	b.Sure, b.Start = true, len(r.from.text)+1
	in := &input{Grammar: r.Guest, text: r.from.text + "\n" + r.Text, branchStart: b.Start, answers: map[question]bool{}, asking: map[question]bool{}}
	rest := *r.from
	rest.input, rest.pos, rest.gap.trivia, rest.gap.refused = in, b.Start, slices.Clip(rest.gap.trivia), nil
	rest.beginLine(rest.gap.trivia[len(rest.gap.trivia)-1].span)
	b.Whole, b.Settled = rest.run(nil), len(in.text)
	in.Accepted = b.Whole || rest.reachesEnd()
	switch {
	case b.Whole:
		in.Parses, _ = in.list(rest.result)
	case rest.pos == len(in.text):
		in.Parses, b.Settled = rest.unfinished(), b.Start
	}
	if b.Reading = in.Reading; in.uncertain {
		b.Parses = nil
	}
	if !b.Whole && b.Parses != nil {
		b.Parses[0].tree().walk(func(n *node) {
			if n.token != nil && n.end > n.start && !n.inTrivia() {
				b.Settled = max(b.Settled, n.start)
			}
		})
	}
	return b
}

// reachesEnd reports whether a reader that has stopped did so at the end of the text, or in a trivia rule that goes on to there.
func (r *reader) reachesEnd() bool {
	if r.pos == len(r.text) {
		return true
	}
	winner, found := r.choose(r.candidates())
	for i, t := range r.trivia {
		if found && winner.trivia>>i&1 != 0 && t.rule != nil {
			inner := r.newReader(t.rule, 0, mostTokens, r.pos)
			inner.layout = r.layout.within()
			if !inner.run(nil) && inner.reachesEnd() {
				return true
			}
		}
	}
	return false
}

func (n *node) inTrivia() bool { return n != nil && (n.trivia || n.parent.inTrivia()) }

// hasOneStack reports whether all the parses are in the same nodes, but for those that left recursion may put around them.
func (r *reader) hasOneStack() bool {
	for c := r.kernel[0].call; c.callers != nil; {
		others := slices.DeleteFunc(slices.Clone(c.callers), func(l link) bool { return l.from.call == c })
		if len(others) != 1 {
			return false
		}
		c = others[0].from.call
	}
	return len(r.kernel) == 1
}

// unfinished returns the parses so far, as if each node ended here. It is nil if there are too many.
func (r *reader) unfinished() []*Parse {
	var ends []link
	open, last := slices.Clone(r.kernel), &lexeme{trivia: r.gap.trivia}
	for i := 0; i < len(open); i++ {
		it := open[i]
		if len(open) > 10*MaxParses || it.at.alternative == nil {
			return nil
		}
		end := &link{from: it, move: &move{from: it.at, label: it.at.alternative.label}}
		if it.callers == nil {
			ends = append(ends, link{from: it, move: end.move, lexeme: last})
		}
		for _, l := range it.callers {
			open = append(open, &item{l.from.call, l.move.to, []link{{from: l.from, move: l.move, child: end}}})
		}
	}
	parses, _ := r.list(ends)
	return parses
}

// BeginsBefore reports whether the node that holds a region has a token before an offset.
func (r *Region) BeginsBefore(offset int) (found bool) {
	r.node.walk(func(n *node) { found = found || n.token != nil && n.start < offset })
	return found
}
