// Package tables holds the parse tables of a grammar, and fills in each entry when an input first needs it.
//
// One Tables serves all goroutines. Whatever is already filled in is read without
// a lock: an entry is published by an atomic store, and nothing that it leads to changes afterwards.
package tables

import (
	"sync"
	"sync/atomic"

	"gzl/internal/runtime/lex"
	"gzl/internal/runtime/network"
	"gzl/internal/runtime/output"
	"gzl/internal/runtime/paint"
	"gzl/internal/runtime/predict"
	"gzl/internal/runtime/store"
	"gzl/internal/table"
	"gzl/internal/table/editing"
)

// Bounds on the tables, in bytes. The largest bundled language fills a few megabytes.
const (
	spentBytes = 128 << 20 // new parses get new tables
	maxBytes   = 512 << 20 // the parses that still use them fail

	keptLookaheadBytes = 32 << 20 // the next decision gets a new lookahead automaton
)

// Tables are all that has been worked out about a grammar for one form of output.
type Tables struct {
	Net     *network.Network
	Form    output.Form
	Columns *Columns
	Lexer   *lex.Automaton
	Parse   *Automaton
	Start   Row // the place where the input starts
	Records *Records

	Vocabulary  func() *Vocabulary
	Spanning    func() []editing.Markers // see editing.Spanning
	LineComment func() string
	Pairs       func() []editing.Pair

	ahead atomic.Pointer[Automaton]
	spent atomic.Bool

	roots       store.Cache[root] // by machine and context
	triviaCodes store.Cache[Code] // by context and token
	truncated   store.Cache[Row]  // by place and number of frames
	abandoned   store.Cache[Code] // by the same

	mu     sync.Mutex
	filler filler
}

// A filler works out entries. It is used only under the lock.
type filler struct {
	*Tables
	sets       *predict.Sets
	painter    *paint.Painter
	embeds     embeds
	overflowed bool // results are void

	segments   store.Table[*Segment]
	possible   store.Table[[]int32]         // see possibleOptions
	alike      store.Table[[]table.TokenID] // see startingAlike
	outranked  network.TokenSet             // see isOutranked
	sealing    sealing
	candidates candidateCache

	optionSlab  store.Slab[int32]
	segmentSlab store.Slab[Segment]
	frameSlab   store.Slab[Frame]

	query query // reused for each action, as is the next
	plan  plan
}

// New returns empty tables.
func New(n *network.Network, program *lex.Program, form output.Form) *Tables {
	t := &Tables{Net: n, Form: form}
	f := &t.filler
	*f = filler{Tables: t, sets: predict.New(n), painter: paint.New(n.Grammar), embeds: newEmbeds(n)}
	t.Columns = newColumns(n, f.sets)
	t.Lexer = lex.New(program, t.Columns)
	t.Records = newRecords(n, form, f.painter)
	t.Vocabulary = sync.OnceValue(t.newVocabulary)
	t.Spanning = sync.OnceValue(func() []editing.Markers { return editing.Spanning(t.Net.Grammar) })
	t.Pairs = sync.OnceValue(func() []editing.Pair { return editing.Pairs(t.Net.Grammar) })
	t.LineComment = sync.OnceValue(func() string { return editing.LineComment(t.Net.Grammar) })
	t.Parse = newAutomaton()
	t.ahead.Store(f.newLookahead(1))
	start := Frame{State: n.Grammar.Start, Level: table.None, Below: f.sets.Bottom}
	t.Start = f.place(t.Parse, placeKey{Segment: f.segment([]Frame{start}, f.sets.Bottom), Mode: n.Layout.Modes[table.EOL]})
	return t
}

// Spent reports whether the tables have grown so large that new parses should not use them.
func (t *Tables) Spent() bool { return t.spent.Load() || t.Lexer.Full() }

func (t *Tables) lock() *filler {
	store.Lock(&t.mu)
	return &t.filler
}

func (f *filler) unlock() {
	if f.isVoid() || f.bytes() > spentBytes {
		f.spent.Store(true)
	}
	f.mu.Unlock()
}

func (f *filler) bytes() int { return f.Parse.ownBytes() + f.sets.Bytes() }

func (f *filler) isVoid() bool { return f.overflowed || f.sets.Overflowed || f.bytes() > maxBytes }

// Lookahead returns the automaton for the next decision or predicate. One that has
// grown large is replaced, so that an endless input cannot fill the memory.
func (t *Tables) Lookahead() *Automaton {
	a := t.ahead.Load()
	if a.Bytes() <= keptLookaheadBytes {
		return a
	}
	f := t.lock()
	defer f.unlock()
	if t.ahead.Load() == a {
		t.ahead.Store(f.newLookahead(a.ahead.generation + 1))
	}
	return t.ahead.Load()
}

type root struct {
	row  Row
	code Code
}

// Root returns the place where a rule starts on a stack of its own, as trivia at a place or, if that
// is nil, with no ancestors. The code, if not 0, must be recorded before the rule's tokens.
func (t *Tables) Root(machine table.MachineID, at *Place) (Row, Code) {
	var around paint.Context
	if at != nil && at.Segment != nil {
		around = at.Segment.gapPaint
	}
	key := store.Pair(machine, around)
	if r, ok := t.roots.Get(key); ok {
		return r.row, r.code
	}
	f := t.lock()
	defer f.unlock()
	stop := Frame{State: t.Net.StopState(0), Level: table.None, Below: f.sets.Bottom}
	d := draft{}
	if t.Form == output.Events {
		d.kind = beginsTriviaRule
	}
	entered := f.enter(&d, machine, around, f.sets.Push(stop.Below, stop.State))
	r := t.roots.Add(key, root{f.place(t.Parse, placeKey{Segment: f.segment([]Frame{stop, entered}, stop.Below)}), t.Records.intern(&d)})
	return r.row, r.code
}

// An Offer is a token that can come next, for a parser with a stack of its own.
type Offer struct {
	Token table.TokenID
	Scope int  // of the node that holds the gap before it
	Bare  bool // written where no trivia is allowed, so a word may match the front of a longer one
}

// Offering returns a place with no frames, over a stack that reads just some tokens.
func (t *Tables) Offering(offers []Offer) Row {
	f := t.lock()
	defer f.unlock()
	var entries predict.Draft
	for _, o := range offers {
		f.sets.On(&entries, predict.Terms{Scope: table.ScopeID(o.Scope), Bare: o.Bare && t.Net.Tokens[o.Token].Word}).Add(o.Token)
	}
	return f.place(t.Parse, placeKey{Segment: f.segment(nil, f.sets.SummaryOf(f.sets.Finish(entries)))})
}

// Paint lends the painter, which is not safe for concurrent use.
func (t *Tables) Paint(use func(*paint.Painter)) {
	f := t.lock()
	defer f.unlock()
	use(f.painter)
}
