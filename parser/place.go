package parser

import (
	"encoding/binary"
	"slices"

	"gzl/parser/internal/paint"
	"gzl/parser/table"
)

// A frame is a machine in progress.
type frame struct {
	state  stateID
	level  table.LevelID // of the operator whose operand it is
	paint  paint.Context // on arriving at its node
	below  *tail
	traced bool // its steps are recorded as events
	region bool // it is traced and its caller is not

	// The slot of a traced frame's node, until the node is opened.
	slot  NameID
	named bool
}

// A segment is the run of frames that one token began, outermost first. The
// stack holds segments, so a dozen nested rules cost one push and one pop.
type segment struct {
	frames []frame
	below  *tail
	places []rowID
}

func (e *engine) internSegment(frames []frame, below *tail) *segment {
	key := binary.LittleEndian.AppendUint32(e.key[:0], below.id)
	for _, f := range frames {
		flags := uint32(f.slot)<<3 | bit(f.traced)<<2 | bit(f.region)<<1 | bit(f.named)
		for _, n := range [...]uint32{uint32(f.state), uint32(f.level), uint32(f.paint), flags} {
			key = binary.LittleEndian.AppendUint32(key, n)
		}
	}
	e.key = key
	s := e.segments[string(key)]
	if s == nil {
		s = &segment{frames: slices.Clone(frames), below: below}
		e.segments[string(key)] = s
	}
	return s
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
}

// reset empties the automaton, leaving room for some places. Row 0 is no place,
// and action 0 is yet to be built. The actions that are only an op come next.
func (a *automaton) reset(width, room int) {
	*a = automaton{rows: make([]uint32, width, width*room), actions: []action{{op: opBuild}}, places: []*place{nil}, width: width}
	for o := range opOverflow + 1 {
		a.actions = append(a.actions, action{op: o})
	}
}

func (a *automaton) bytes() int { return 4*len(a.rows) + 256*len(a.places) }

func (a *automaton) at(row rowID) *place { return a.places[row/uint32(a.width)] }

func (a *automaton) place(key placeKey) rowID {
	var known *[]rowID
	if key.segment != nil {
		known = &key.segment.places
	} else {
		known = &key.prospect.places
	}
	for _, row := range *known {
		if p := a.at(row); p.mode == key.mode && p.gap == key.gap {
			return row
		}
	}
	row := a.addPlace(key)
	*known = append(*known, row)
	return row
}

func (a *automaton) addPlace(key placeKey) rowID {
	row := len(a.rows)
	if cap(a.rows)-row < a.width {
		a.rows = append(make([]uint32, 0, 2*row), a.rows...)
	}
	a.rows, a.places = a.rows[:row+a.width], append(a.places, &place{placeKey: key})
	return rowID(row)
}

func (a *automaton) add(act action) uint32 {
	if act == (action{op: act.op}) {
		return 1 + uint32(act.op)
	}
	a.actions = append(a.actions, act)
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
