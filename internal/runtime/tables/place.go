package tables

import (
	"encoding/binary"
	"slices"
	"sync/atomic"

	"gzl/internal/runtime/network"
	"gzl/internal/runtime/paint"
	"gzl/internal/runtime/predict"
	"gzl/internal/runtime/store"
	"gzl/internal/table"
)

// A Frame is a machine in progress.
type Frame struct {
	State table.StateID
	Level table.LevelID    // of the operator whose operand it is
	Below *predict.Summary // of the frames beneath it

	paint paint.Context // on arriving at its node
	late  paint.Cases   // if its colours depend on what will wrap its nodes: see Painter.EnterLate

	// For events: the slot of its node, until that is opened.
	slot  table.NameID
	named bool

	embed    embedRole
	region   bool          // its node has marked the start of a region, so it outlasts its last child to mark the end
	outerGap paint.Context // for trivia after that child, which lies outside the node
}

// same leaves out the summaries, which follow from the frames beneath.
func (f Frame) same(other Frame) bool {
	other.Below = f.Below
	return f == other
}

// A Segment is the run of frames that one token began, outermost first. The
// stack holds segments, so a dozen nested rules cost one push and one pop.
type Segment struct {
	Frames   []Frame
	Late     int  // how many of them wait to know what will wrap their nodes
	Finished bool // its frames have nothing left to read

	below    *predict.Summary
	gapPaint paint.Context // for trivia
	places   atomic.Pointer[Place]
}

func (f *filler) segment(frames []Frame, below *predict.Summary) *Segment {
	key := store.Key(below.ID)
	for i := range frames {
		fr := &frames[i]
		key = key.With(store.Pair(fr.State, fr.paint)).With(store.Pair(fr.Level, fr.slot))
	}
	s, ok := f.segments.Find(key, func(s *Segment) bool { return s.below == below && slices.EqualFunc(s.Frames, frames, Frame.same) })
	if ok {
		return s
	}
	s = &f.segmentSlab.Make(1)[0]
	s.Frames, s.below = f.frameSlab.Clone(frames), below
	s.Finished = !slices.ContainsFunc(frames, func(fr Frame) bool { return !f.Net.Final(fr.State) })
	for i := range frames {
		s.Late += int(store.Bit(frames[i].late != 0))
	}
	if n := len(frames); n > 0 && f.colours() {
		s.gapPaint = f.gapPaint(&frames[n-1], frames[n-1].State)
	}
	return f.segments.Add(key, s)
}

// gapPaint returns the context of trivia while the innermost frame is in a state.
func (f *filler) gapPaint(frame *Frame, state table.StateID) paint.Context {
	if f.embeds.hasSlots && frame.late == 0 && f.Net.Final(state) {
		return frame.outerGap
	}
	return f.painter.GapAt(frame.paint, state, &f.Net.States[state])
}

// A Gap is what has been passed since the last token, as far as it matters.
type Gap struct {
	Trivia uint64 // its classes
	Facts  predict.GapFacts
	closed bool   // no more trivia may come: a predicate starts at a real token
	banned string // tokens that matched here and were refused, each as its banKey
}

// Broke reports whether the gap holds a line break.
func (g Gap) Broke() bool { return g.Facts&predict.Broke != 0 }

// Closed reports whether the gap is the one before a predicate's first token.
func (g Gap) Closed() bool { return g.closed }

// A token's text in a list of banned ones has this many bytes.
const banBytes = 4

func banKey(t table.TokenID) []byte {
	return binary.LittleEndian.AppendUint32(make([]byte, 0, banBytes), uint32(t))
}

// Banned reports whether a token has been refused here.
func (g Gap) Banned(t table.TokenID) bool {
	for rest := g.banned; rest != ""; rest = rest[banBytes:] {
		if rest[:banBytes] == string(banKey(t)) {
			return true
		}
	}
	return false
}

// Banning returns the gap with one more refused token.
func (g Gap) Banning(t table.TokenID) Gap {
	g.banned += string(banKey(t))
	return g
}

// allowsAll reports whether the gap leaves every token of a follow set a candidate.
func (g Gap) allowsAll() bool { return g.Trivia == 0 && g.banned == "" }

// A placeKey has a Segment when parsing, and a configuration set when looking ahead.
type placeKey struct {
	Segment *Segment
	configs *configSet
	Gap     Gap
	Mode    network.Mode
}

// A Place is a state of the automaton: all that decides what the next token does.
type Place struct {
	placeKey
	Row    Row
	Follow *predict.Follow

	candidates atomic.Pointer[Candidates]
	sibling    *Place // the next place of its segment or configuration set
}

func (k *placeKey) siblings() *atomic.Pointer[Place] {
	if k.Segment != nil {
		return &k.Segment.places
	}
	return &k.configs.places
}

func (k *placeKey) find() *Place {
	p := k.siblings().Load()
	for p != nil && (p.Mode != k.Mode || p.Gap != k.Gap) {
		p = p.sibling
	}
	return p
}

func (f *filler) place(a *Automaton, key placeKey) Row {
	p := key.find()
	if p == nil {
		p = a.addPlace()
		p.placeKey, p.Follow, p.sibling = key, f.follow(a, key), key.siblings().Load()
		key.siblings().Store(p)
	}
	return p.Row
}

// follow returns what can be read next at a place.
func (f *filler) follow(a *Automaton, key placeKey) *predict.Follow {
	if key.configs != nil {
		return f.configFollow(a.ahead, key.configs)
	}
	frames := key.Segment.Frames
	if len(frames) == 0 {
		return key.Segment.below.All
	}
	top := &frames[len(frames)-1]
	return f.sets.Push(top.Below, top.State).All
}

// Variant returns a place with another gap and mode.
func (t *Tables) Variant(a *Automaton, p *Place, gap Gap, mode network.Mode) Row {
	key := placeKey{p.Segment, p.configs, gap, mode}
	if known := key.find(); known != nil {
		return known.Row
	}
	f := t.lock()
	defer f.unlock()
	return f.place(a, key)
}

// heeds returns the facts about the gap that can change anything at a place.
func (t *Tables) heeds(follow *predict.Follow, mode network.Mode) predict.GapFacts {
	if mode >= network.FirstForced || t.Net.Layout.FallsBackAtBreak(follow.Tokens) {
		return follow.Heeds | predict.Broke
	}
	return follow.Heeds
}

// Relevant keeps of a gap only what some candidate of a place heeds, so that most trivia leads back to the same place.
func (t *Tables) Relevant(p *Place, gap Gap) Gap {
	gap.Trivia &^= p.Follow.Common
	gap.Facts &= t.heeds(p.Follow, p.Mode)
	return gap
}

// Widened returns the gap of a place after more trivia.
func (t *Tables) Widened(p *Place, class uint64, broke bool) Gap {
	facts := p.Gap.Facts | predict.Spaced | predict.Broke*predict.GapFacts(store.Bit(broke))
	return t.Relevant(p, Gap{Trivia: p.Gap.Trivia | class, Facts: facts})
}

// Truncated returns the place that is left of a parse's place with only its first n frames.
func (t *Tables) Truncated(p *Place, n int) *Place {
	key := store.Pair(p.Row, int32(n))
	row, ok := t.truncated.Get(key)
	if !ok {
		f := t.lock()
		defer f.unlock()
		row = *t.truncated.Add(key, f.place(t.Parse, placeKey{Segment: f.segment(p.Segment.Frames[:n], p.Segment.below)}))
	}
	return t.Parse.Place(row)
}

// Abandoned returns the record that ends all but the first n frames of a parse's place before their time.
func (t *Tables) Abandoned(p *Place, n int) Code {
	key := store.Pair(p.Row, int32(n))
	if code, ok := t.abandoned.Get(key); ok {
		return code
	}
	f := t.lock()
	defer f.unlock()
	var d draft
	for _, fr := range slices.Backward(p.Segment.Frames[n:]) {
		s := &t.Net.States[fr.State]
		betweenNodes := slices.ContainsFunc(s.Options, func(o table.Option) bool {
			return o.Kind == table.Open || o.Kind == table.Wrap || o.Kind == table.Return
		})
		if s.Rule != table.None && !betweenNodes {
			f.note(&d, &fr, &table.Option{Kind: table.Close})
		}
		f.note(&d, &fr, &table.Option{Kind: table.Return})
	}
	return *t.abandoned.Add(key, t.Records.intern(&d))
}
