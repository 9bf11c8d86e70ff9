package tables

import (
	"slices"

	"gzl/internal/runtime/network"
	"gzl/internal/runtime/output"
	"gzl/internal/runtime/paint"
	"gzl/internal/runtime/predict"
	"gzl/internal/table"
)

// A plan walks the network from a place up to the shift of one token, which the stack is known to admit.
type plan struct {
	*query
	net     *network.Network
	frames  []Frame
	old     int             // frames from this index on were called on the way
	gap     predict.GapRule // whether the call that the last old frame made allows the gap
	record  draft
	visits  []visit // the choices made by the frames that are still there
	options []int32
	cycling bool // a frame has come back to a state; from then on, the choices of its callees are kept too
}

// maxPlanSteps bounds the steps before one token. Only a huge tree of empty nodes comes near it.
const maxPlanSteps = 1 << 15

// maxCyclingChoices bounds the choices of a plan that has gone round a loop that reads nothing, which is an
// error in the grammar. Each may be a question, and each answer makes the plan start again.
const maxCyclingChoices = 256

// parseAction works out the action of the token at a place of the parse itself.
func (q *query) parseAction() Action {
	p := &q.filler.plan
	*p = plan{
		query: q, net: q.filler.Net, frames: append(p.frames[:0], q.place.Segment.Frames...),
		record: p.record.emptied(), visits: p.visits[:0], options: p.options,
	}
	p.old = len(p.frames)
	for range maxPlanSteps {
		if len(p.frames) == 0 {
			return p.pop()
		}
		if p.cycling && len(p.visits) > maxCyclingChoices {
			break
		}
		o := p.choose()
		switch {
		case o == nil || p.asked != nil:
			return Action{Op: Refuse}
		case o.Kind == table.Shift:
			return p.shift(o)
		}
		p.take(o)
	}
	return Action{Op: Loop}
}

func (p *plan) top() *Frame { return &p.frames[len(p.frames)-1] }

// take follows an option that reads nothing.
func (p *plan) take(o *table.Option) {
	top := p.top()
	p.filler.note(&p.record, top, o)
	switch o.Kind {
	case table.Return:
		p.frames = p.frames[:len(p.frames)-1]
		p.old = min(p.old, len(p.frames))
		p.forgetVisits()
	case table.Call:
		if len(p.frames) == p.old {
			p.gap = predict.GapRefused
			if p.allowsGap(p.net.States[top.State].Scope) {
				p.gap = predict.GapAllowed
			}
		}
		callee := p.callee(top, o)
		top.State = o.To
		p.frames = append(p.frames, callee)
	case table.Open:
		top.State, top.slot, top.named = o.To, 0, false
	default:
		top.State = o.To
	}
}

func (p *plan) callee(caller *Frame, o *table.Option) Frame {
	f, machine := p.filler, table.MachineID(o.Symbol)
	role := f.embeds.child(&p.record, caller, o)
	callee := f.enter(&p.record, machine, f.childPaint(caller, o), f.sets.Push(caller.Below, o.To))
	callee.Level, callee.embed = o.Level, role
	if o.Inherit {
		callee.Level = caller.Level
	}
	if !f.colours() {
		callee.slot, callee.named = o.Slot, o.Named
	} else if f.embeds.hasSlots && callee.late == 0 {
		callee.outerGap = f.painter.Enter(f.gapPaint(caller, f.Net.Canonical(o.To)), f.Net.Grammar.Machines[machine])
	}
	return callee
}

// colours reports whether the tables give spans, and not events.
func (f *filler) colours() bool { return f.Form == output.Spans }

// childPaint returns the context on arriving at the child that a shift or a call reads.
func (f *filler) childPaint(parent *Frame, o *table.Option) paint.Context {
	if !f.colours() {
		return 0
	}
	hidden := o.Kind == table.Call && f.Net.RuleHidden(f.Net.Grammar.Machines[o.Symbol].Rule)
	return f.painter.Child(parent.paint, o, hidden)
}

// enter returns the frame at the start of a machine.
func (f *filler) enter(d *draft, machine table.MachineID, arriving paint.Context, below *predict.Summary) Frame {
	m := f.Net.Grammar.Machines[machine]
	frame := Frame{State: m.Start, Level: table.None, Below: below}
	if !f.colours() {
		return frame
	}
	frame.paint = f.painter.Enter(arriving, m)
	if m.Late {
		var ok bool
		frame.paint, frame.late, ok = f.painter.EnterLate(f.Net, frame.paint, m)
		f.overflowed = f.overflowed || !ok
	}
	if frame.late != 0 {
		d.steps = append(d.steps, lateStep{kind: lateBegin})
	}
	return frame
}

// note adds to a record what an option that reads nothing means for the output.
func (f *filler) note(d *draft, frame *Frame, o *table.Option) {
	switch {
	case !f.colours():
		d.addEvent(frame, &f.Net.States[frame.State], o)
	case frame.late == 0:
	case o.Kind == table.Return:
		d.steps = append(d.steps, lateStep{lateEnd, frame.late})
	case o.Kind == table.Wrap:
		if cases := f.painter.Wrap(f.Net, frame.paint, frame.State, o); cases != 0 {
			d.steps = append(d.steps, lateStep{lateWrap, cases})
		}
	}
	if o.Kind == table.Close && frame.region {
		frame.region = false
		d.marks = append(d.marks, output.Mark{Kind: output.CloseRegion})
	}
}

// pop ends a plan whose token belongs to a place further down.
func (p *plan) pop() Action {
	act := Action{Op: Pop, Record: p.filler.Records.intern(&p.record)}
	if act.Record != 0 {
		act.Op = Close
	}
	gap, below := p.place.Gap, p.place.Segment.below.All
	if gap.Trivia&^below.Common != 0 || gap.banned != "" || slices.ContainsFunc(below.Entries, func(e predict.Entry) bool {
		return e.Tokens.Has(p.token) && gap.Facts != 0 && gap.Facts&p.filler.sets.Heeds(e.Guard) != 0
	}) {
		act.Op = Carry
	}
	return act
}

func (p *plan) shift(o *table.Option) Action {
	f, top := p.filler, p.top()
	if p.token == table.EOF || p.token == p.net.Stop {
		if !f.colours() {
			p.record.endInput()
		}
		return Action{Op: Accept, Record: f.Records.intern(&p.record)}
	}
	f.embeds.token(&p.record, f.embeds.child(&p.record, top, o), p.token)
	if !f.colours() {
		p.record.addLeaf(output.Event{Kind: output.Token, Token: p.token, Slot: o.Slot, Named: o.Named})
	} else if p.net.HasText(p.token) {
		p.record.colour = f.Records.colourCode(f.childPaint(top, o), p.token)
	}
	if len(p.record.steps) > 0 {
		p.record.steps = append(p.record.steps, lateStep{kind: lateToken})
	}
	top.State = o.To
	p.finishEagerly()
	act := Action{Op: Shift, Awaited: uint16(slices.Index(p.net.Awaited, p.token) + 1), Record: f.Records.intern(&p.record)}
	p.restack(&act)
	return act
}

// finishEagerly closes the nodes that the token has completed.
func (p *plan) finishEagerly() {
	for steps := 0; len(p.frames) > 0 && steps < maxPlanSteps; steps++ {
		state := p.top().State
		options := p.net.States[state].Options
		if len(options) != 1 || options[0].Kind != table.Close && !p.net.Final(state) {
			return
		}
		p.take(&options[0])
	}
}
