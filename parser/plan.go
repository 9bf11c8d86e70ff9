package parser

import (
	"slices"

	"gzl/internal/table"
	"gzl/parser/internal/paint"
	"gzl/parser/internal/store"
)

// A plan walks the network from a segment up to the shift of one token, which the stack is known to admit.
type plan struct {
	*inquiry
	segment *segment
	frames  []frame
	old     int  // frames from this index on were called on the way
	open    bool // the last old frame allows the gap
	script  script
	visits  []visit // the choices made by the frames that are still there
	options []int32
	cycling bool // a frame has come back to a state; from then on, the choices of its callees are kept too
}

type visit struct {
	depth  int
	state  stateID
	option int32
}

// maxPlanSteps bounds the steps before one token. Only a huge tree of empty nodes comes near it.
const maxPlanSteps = 1 << 15

// plan works out the action of the inquiry's token at a segment.
func (q *inquiry) plan(s *segment) action {
	p := &q.planner
	*p = plan{inquiry: q, segment: s, frames: append(p.frames[:0], s.frames...), visits: p.visits[:0], options: p.options, script: script{events: p.script.events[:0]}}
	p.resume()
	return p.action()
}

func (p *plan) top() *frame { return &p.frames[len(p.frames)-1] }

// resume makes the top frame the one that holds the gap.
func (p *plan) resume() {
	if p.old = len(p.frames); p.old > 0 {
		p.open = p.allows(p.states[p.canon[p.top().state]].Scope, p.gap)
	}
}

func (p *plan) action() action {
	for range maxPlanSteps {
		if len(p.frames) == 0 {
			return p.pop()
		}
		o := p.choose()
		switch {
		case o == nil || p.asked != nil:
			return action{op: opRefuse}
		case o.Kind == table.Shift:
			return p.shift(o)
		}
		leaves := o.Kind == table.Return && p.top().region
		fresh := len(p.frames) > p.old
		p.take(o)
		switch {
		case leaves && fresh:
			p.script = script{} // an empty region has nothing to colour
		case leaves:
			next := placeKey{segment: p.internSegment(p.frames, p.segment.below), gap: p.gap}
			p.script.events = append(p.script.events, Event{Kind: endRegion, Token: p.token})
			return action{op: opLeave, record: p.internScript(&p.script), next: p.parse.place(next)}
		}
	}
	return action{op: opOverflow}
}

// choose returns the top frame's option for the token.
func (p *plan) choose() *table.Option {
	f := p.top()
	options := p.states[f.state].Options
	if len(options) == 1 {
		return &options[0]
	}
	viable := p.viableOptions(p.possibleOptions(f.state, p.token))
	if len(viable) == 0 {
		return nil
	}
	if p.cycling = p.rotate(viable) || p.cycling; len(viable) > 1 && !p.cycling {
		viable = p.dropDominated(viable)
	}
	chosen := viable[0]
	if len(viable) > 1 {
		chosen = viable[p.answer(func() *question {
			d := &decision{frames: slices.Clone(p.frames), old: p.old, open: p.open, gap: p.gap, options: slices.Clone(viable)}
			return &question{decision: d, actions: make([]uint32, len(viable))}
		})]
	}
	p.visits = append(p.visits, visit{len(p.frames), f.state, chosen})
	return &options[chosen]
}

// possibleOptions lists the options of a state that could lead to a token on some stack.
func (e *engine) possibleOptions(s stateID, token TokenID) []int32 {
	key := store.Pair(s, token)
	if possible, ok := e.possible.Get(key); ok {
		return possible
	}
	possible := make([]int32, 0, 8)
	for i, o := range e.states[s].Options {
		if o.Kind == table.Shift && TokenID(o.Symbol) != token {
			continue
		}
		f := e.first(item{s, int32(i)})
		if len(f.empty) > 0 || slices.ContainsFunc(f.entries, func(en entry) bool { return en.tokens.has(token) }) {
			possible = append(possible, int32(i))
		}
	}
	return e.possible.Add(key, e.optionSlab.Clone(possible))
}

// viableOptions lists those of the top frame's options that lead to the token, best first. One always does.
func (p *plan) viableOptions(possible []int32) []int32 {
	f, viable, yielding := p.top(), p.options[:0], 0
	options := p.states[f.state].Options
	for _, i := range possible {
		o := &options[i]
		switch {
		case len(possible) > 1 && !p.viable(item{f.state, i}):
		case o.Kind == table.Wrap && f.level != table.None && slices.Contains(p.tables.Levels[f.level].Yields, o.Level):
			viable, yielding = append(viable, i), yielding+1
		default:
			viable = slices.Insert(viable, len(viable)-yielding, i)
		}
	}
	p.options = viable
	return viable
}

// rotate moves to the end the options that the top frame has already taken in
// this state, and reports whether there are any. A loop that reads nothing makes
// a grammar ambiguous, but the texts that show this must still parse.
func (p *plan) rotate(viable []int32) (again bool) {
	for _, v := range p.visits {
		if i := slices.Index(viable, v.option); i >= 0 && v.depth == len(p.frames) && v.state == p.top().state {
			copy(viable[i:], viable[i+1:])
			viable[len(viable)-1], again = v.option, true
		}
	}
	return again
}

// viable reports whether an option of the top frame can lead to the token.
func (p *plan) viable(it item) bool {
	for i := len(p.frames) - 1; ; i-- {
		f := p.first(it)
		switch {
		case p.open && p.starts(f):
			return true
		case !p.finishes(f):
			return false
		case i < p.old:
			return p.admits(p.frames[i].below.all)
		}
		it = whole(p.frames[i-1].state)
	}
}

// dropDominated settles, without lookahead, a choice between going on and
// finishing where the loser could only lead to what the winner leads to.
func (p *plan) dropDominated(viable []int32) []int32 {
	f := p.top()
	exit := slices.IndexFunc(viable, func(i int32) bool {
		o := &p.states[f.state].Options[i]
		return o.Kind == table.Return || shapesTree(o.Kind) && p.final(o.To)
	})
	switch {
	case exit < 0 || len(p.frames) > p.old:
		return viable
	case exit < len(viable)-1:
		// Precedence climbing: the loop just beneath takes whatever this one would.
		if f.below.adjacent == f.state {
			return viable[:exit+1]
		}
		return viable
	case p.admits(f.below.plain):
		return viable
	}
	// A greedy "else": only frames in this very state could take the token later.
	for _, s := range f.below.ranked {
		if p.guardedLoop(s).corner != f.state && p.starts(p.first(whole(s))) {
			return viable
		}
	}
	return viable[:exit]
}

// take follows an option that reads nothing.
func (p *plan) take(o *table.Option) {
	f := p.top()
	if f.traced {
		p.script.step(f, &p.states[f.state], o)
	}
	switch o.Kind {
	case table.Return:
		if p.frames = p.frames[:len(p.frames)-1]; len(p.frames) < p.old {
			p.resume()
		}
		for n := len(p.visits); n > 0 && p.visits[n-1].depth > len(p.frames) && !p.cycling; n-- {
			p.visits = p.visits[:n-1]
		}
	case table.Call:
		callee := p.callee(f, o)
		f.state = o.To
		p.frames = append(p.frames, callee)
	case table.Open:
		f.state, f.slot, f.named = o.To, 0, false
	default:
		f.state = o.To
	}
}

func (p *plan) callee(f *frame, o *table.Option) frame {
	m := p.tables.Machines[o.Symbol]
	callee := frame{state: m.Start, level: o.Level, below: p.push(f.below, o.To), traced: f.traced || m.Late}
	if o.Inherit {
		callee.level = f.level
	}
	if !p.traced {
		slot := p.painter.Slot(p.inside(f.paint, o.To), o.Slot, o.Named, m.Rule != table.None && p.RuleHidden(m.Rule))
		callee.paint = p.painter.Enter(slot, m)
	}
	if callee.traced {
		callee.slot, callee.named, callee.region = o.Slot, o.Named, !f.traced
	}
	if callee.region {
		p.script.events = append(p.script.events, Event{Kind: beginRegion, Slot: NameID(callee.paint)})
	}
	return callee
}

// inside returns the paint for the children of the node that is open in a state.
// For a child, that is the state after it: the first child is what tells the label.
func (e *engine) inside(arriving paint.Context, at stateID) paint.Context {
	s := &e.states[at]
	if s.Rule == table.None {
		return arriving
	}
	return e.painter.Node(arriving, s.Rule, s.Label)
}

// pop ends a plan whose token belongs to a place further down.
func (p *plan) pop() action {
	act := action{op: opPop, record: p.internScript(&p.script)}
	if act.record != 0 || p.traced || p.late {
		act.op = opClose
	}
	if slices.ContainsFunc(p.segment.below.all.entries, func(en entry) bool {
		narrowed := en.guard != 0 && !p.gap.wide()
		return en.tokens.has(p.token) && (narrowed || !p.allows(en.scope, p.gap) || p.gap.broke && p.heedsBreak(en.guard, 0))
	}) {
		act.op = opCarry
	}
	return act
}

func (p *plan) shift(o *table.Option) action {
	act := action{op: opShift, awaited: uint16(slices.Index(p.awaited, p.token) + 1)}
	if p.token == table.EOF || p.token == p.stop {
		if p.top().traced {
			p.script.end()
		}
		act.op, act.record = opAccept, p.internScript(&p.script)
		return act
	}
	f := p.top()
	traced := f.traced
	if traced {
		p.script.leaf(Event{Kind: Token, Token: p.token, Slot: o.Slot, Named: o.Named})
	} else if len(p.tables.Tokens[p.token].Pattern) > 0 {
		act.record = p.colour(p.painter.Slot(p.inside(f.paint, o.To), o.Slot, o.Named, false), p.token)
	}
	f.state = o.To
	p.finishEagerly()
	if traced {
		act.record = p.internScript(&p.script)
	}

	p.restack(&act)
	return act
}

// restack divides the frames that are left after a shift into places to push and the place to go to.
func (p *plan) restack(act *action) {
	old := len(p.trim(p.frames[:p.old]))
	frames := append(p.frames[:old], p.trim(p.frames[p.old:])...)
	mode := p.modes[p.token]
	if len(frames) == 0 && !p.traced && !p.late {
		if act.depth = -1; mode != inLine {
			act.then = p.modeColumn + column(mode)
		}
		return
	}
	seal := p.seal(frames)
	start := 0
	for _, cut := range [...]int{min(old, seal), max(old, seal)} {
		if cut > start && cut < len(frames) {
			row := p.parse.place(placeKey{segment: p.internSegment(frames[start:cut], frames[start].below)})
			act.push[act.depth], act.depth, start = row, act.depth+1, cut
		}
	}
	if act.depth == 1 && p.counts(act.push[0]) {
		act.op = opRepeat
	}
	below := p.segment.below
	if len(frames) > 0 {
		below = frames[start].below
	}
	act.next = p.parse.place(placeKey{segment: p.internSegment(frames[start:], below), mode: mode})
}

// seal finds the topmost frame that is inside brackets of its own, makes it
// forget what lies beneath, and returns its index. Then the places within a block
// are the same wherever the block stands: fewer to build, and more for an editor to reuse.
func (p *plan) seal(frames []frame) int {
	for i := len(frames) - 1; i >= 0 && !p.traced && !p.late; i-- {
		if p.sealed(frames[i].state) {
			frames[i].below = p.unread
			return i
		}
	}
	return 0
}

// finishEagerly closes the nodes that the token has completed.
func (p *plan) finishEagerly() {
	for steps := 0; len(p.frames) > 0 && steps < maxPlanSteps; steps++ {
		options := p.states[p.top().state].Options
		if len(options) != 1 || options[0].Kind != table.Close && (options[0].Kind != table.Return || p.top().region) {
			return
		}
		p.take(&options[0])
	}
}

// trim drops what untraced frames need not remember: a tail call leaves no frame.
func (p *plan) trim(frames []frame) []frame {
	kept := frames[:0]
	for _, f := range frames {
		if !f.traced {
			if f.state = p.canon[f.state]; p.final(f.state) {
				continue
			}
		}
		kept = append(kept, f)
	}
	return kept
}
