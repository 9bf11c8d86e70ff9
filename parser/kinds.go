package parser

import (
	"slices"
	"sync"
)

// A nodeKind is all of a node but its place. A tree has few, and each node has the number of one.
type nodeKind struct {
	what        uint32 // the EventKind, and the flags below
	symbol      int32
	slot, label NameID
}

const (
	triviaFlag = 1 << (8 + iota)
	namedFlag
)

func (k nodeKind) kind() EventKind { return EventKind(k.what) }
func (k nodeKind) trivia() bool    { return k.what&triviaFlag != 0 }
func (k nodeKind) named() bool     { return k.what&namedFlag != 0 }

// A kindTable numbers kinds. It only grows, so one tree after another can use it, whatever their grammars.
type kindTable struct {
	list   []nodeKind
	index  map[nodeKind]uint32
	recent [1 << 12]uint32 // a cache in front of index
}

var kindTables = sync.Pool{New: func() any { return &kindTable{list: []nodeKind{{}}, index: map[nodeKind]uint32{{}: 0}} }}

// maxKeptKinds is the largest table that is used again. A large language has about a thousand kinds.
const maxKeptKinds = 1 << 13

func (t *kindTable) id(k nodeKind) uint32 {
	hash := (k.what*977 + uint32(k.symbol)*7919 + uint32(k.slot)*131 + uint32(k.label)) * 0x9e3779b1
	recent := &t.recent[hash>>20]
	if t.list[*recent] != k {
		id, ok := t.index[k]
		if !ok {
			id = uint32(len(t.list))
			t.list = append(t.list, k)
			t.index[k] = id
		}
		*recent = id
	}
	return *recent
}

// kinds returns the kinds so far, which never change.
func (t *kindTable) kinds() []nodeKind { return slices.Clip(t.list) }

func (t *kindTable) release() {
	if len(t.list) <= maxKeptKinds {
		kindTables.Put(t)
	}
}
