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
		s = &segment{slices.Clone(frames), below}
		e.segments[string(key)] = s
	}
	return s
}

// A gap is what has been passed since the last token, as far as it matters.
type gap struct {
	trivia uint64
	broke  bool
	banned string // tokens that matched here and were refused, as runes
}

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
	index     map[placeKey]rowID
	shared    map[action]uint32
	width     int
}

// reset empties the automaton. Row 0 is no place, and action 0 is yet to be built.
func (a *automaton) reset(width int) {
	*a = automaton{
		rows: make([]uint32, width), actions: []action{{op: opBuild}}, places: []*place{nil},
		index: map[placeKey]rowID{}, shared: map[action]uint32{}, width: width,
	}
}

func (a *automaton) bytes() int { return 4*len(a.rows) + 256*len(a.places) }

func (a *automaton) at(row rowID) *place { return a.places[row/uint32(a.width)] }

func (a *automaton) place(key placeKey) rowID {
	row, ok := a.index[key]
	if !ok {
		row = rowID(len(a.rows))
		if cap(a.rows)-len(a.rows) < a.width {
			a.rows = slices.Grow(a.rows, max(len(a.rows), 32*a.width))
		}
		a.rows = a.rows[:len(a.rows)+a.width]
		a.places = append(a.places, &place{placeKey: key})
		a.index[key] = row
	}
	return row
}

func (a *automaton) add(act action) uint32 {
	id, ok := a.shared[act]
	if !ok {
		id = uint32(len(a.actions))
		a.actions = append(a.actions, act)
		a.shared[act] = id
	}
	return id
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
