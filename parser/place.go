package parser

import (
	"slices"

	"gzl/internal/table"
	"gzl/parser/internal/paint"
	"gzl/parser/internal/store"
)

// A frame is a machine in progress.
type frame struct {
	state stateID
	level table.LevelID // of the operator whose operand it is
	paint paint.Context // on arriving at its node

	// The slot of a traced frame's node, until the node is opened.
	slot  NameID
	named bool

	traced bool // its steps are recorded as events
	region bool // it is traced and its caller is not
	below  *tail
}

// A segment is the run of frames that one token began, outermost first. The
// stack holds segments, so a dozen nested rules cost one push and one pop.
type segment struct {
	frames []frame
	below  *tail
	place  rowID // the first of a list
}

func (e *engine) internSegment(frames []frame, below *tail) *segment {
	key := store.Key(below.id)
	for i := range frames {
		f := &frames[i]
		key = key.With(store.Pair(f.state, f.paint)).With(store.Pair(f.level, f.slot))
	}
	s, ok := e.segments.Find(key, func(s *segment) bool { return s.below == below && slices.EqualFunc(s.frames, frames, frame.same) })
	if !ok {
		s = e.segments.Add(key, e.segmentSlab.New(segment{frames: e.frameSlab.Clone(frames), below: below}))
	}
	return s
}

// same leaves out the tails, which follow from the frames beneath.
func (f frame) same(other frame) bool {
	other.below = f.below
	return f == other
}

// A gap is what has been passed since the last token, as far as it matters.
type gap struct {
	trivia uint64
	broke  bool
	closed bool   // no more trivia may come: a predicate starts at a real token
	banned string // tokens that matched here and were refused, as runes
}

// wide reports whether the gap leaves every token of a follow set a candidate.
func (g gap) wide() bool { return g.trivia == 0 && g.banned == "" }

// A placeKey is all that decides what the next token does. It has a segment
// when parsing, and a prospect when looking ahead.
type placeKey struct {
	segment  *segment
	prospect *prospect
	gap      gap
	mode     mode
}

type place struct {
	placeKey
	site    *site
	settled rowID // the same place once the line's indentation is dealt with
	sibling rowID // the next place of its segment or prospect
}

// A rowID is the offset of a place's row.
type rowID = uint32

// An automaton is a table of actions by place and column, which the hot loop runs.
type automaton struct {
	rows      []uint32 // action numbers
	actions   []action
	questions []*question
	places    []*place
	width     int
	placeSlab store.Slab[place]
}

// reset empties the automaton, leaving room for some places. Row 0 is no place,
// and action 0 is yet to be built. The actions that are only an op come next.
func (a *automaton) reset(width, room int) {
	*a = automaton{rows: make([]uint32, width, width*room), actions: make([]action, 0, 2*room+int(opOverflow)), places: make([]*place, 1, room), width: width}
	a.actions = append(a.actions, action{op: opBuild})
	for o := range opOverflow + 1 {
		a.actions = append(a.actions, action{op: o})
	}
}

func (a *automaton) bytes() int { return 4*len(a.rows) + 256*len(a.places) }

func (a *automaton) at(row rowID) *place { return a.places[row/uint32(a.width)] }

func (a *automaton) place(key placeKey) rowID {
	var first *rowID
	if key.segment != nil {
		first = &key.segment.place
	} else {
		first = &key.prospect.place
	}
	for row := *first; row != 0; row = a.at(row).sibling {
		if p := a.at(row); p.mode == key.mode && p.gap == key.gap {
			return row
		}
	}
	*first = a.addPlace(place{placeKey: key, sibling: *first})
	return *first
}

func (a *automaton) addPlace(p place) rowID {
	row := rowID(len(a.rows))
	a.rows, a.places = store.Extend(a.rows, a.width), store.Append(a.places, a.placeSlab.New(p))
	return row
}

func (a *automaton) add(act action) uint32 {
	if act == (action{op: act.op}) {
		return 1 + uint32(act.op)
	}
	a.actions = store.Append(a.actions, act)
	return uint32(len(a.actions) - 1)
}

// follow returns what can be read next at a place.
func (e *engine) follow(key placeKey) *followSet {
	if key.prospect != nil {
		return e.prospectFollow(key.prospect)
	}
	frames := key.segment.frames
	if len(frames) == 0 {
		return key.segment.below.all
	}
	top := &frames[len(frames)-1]
	return e.push(top.below, top.state).all
}

// widen returns a place after more trivia. It keeps of the gap only what some
// candidate heeds, so most trivia leads back to the same place.
func (e *engine) widen(key placeKey, trivia uint64, broke bool) placeKey {
	f := e.follow(key)
	key.gap = gap{trivia: (key.gap.trivia | trivia) &^ f.common, broke: (key.gap.broke || broke) && e.heedsBreaks(f, key.mode)}
	return key
}

// root returns the place where a machine starts, on top of a frame that stops after it.
func (e *engine) root(machine table.MachineID) rowID {
	start := e.tables.Machines[machine].Start
	row, ok := e.roots[start]
	if !ok {
		stop := frame{state: e.stopState(0), level: table.None, below: e.noTail, traced: e.traced}
		entered := frame{state: start, level: table.None, below: e.push(e.noTail, stop.state), traced: e.traced}
		row = e.parse.place(placeKey{segment: e.internSegment([]frame{stop, entered}, e.noTail)})
		e.roots[start] = row
	}
	return row
}

// start returns the place where the input starts.
func (e *engine) start() rowID {
	f := frame{state: e.tables.Start, level: table.None, below: e.noTail, traced: e.traced}
	return e.parse.place(placeKey{segment: e.internSegment([]frame{f}, e.noTail), mode: e.modes[table.EOL]})
}
