package parser

import (
	"runtime"
	"slices"
	"sync"

	"gzl/internal/table"
	"gzl/parser/internal/lex"
	"gzl/parser/internal/paint"
	"gzl/parser/internal/store"
)

// maxTableBytes bounds an engine's parse tables. The largest bundled language
// fills a few megabytes.
const maxTableBytes = 512 << 20

// An engine holds all that has been worked out about a grammar for one kind of
// Output. A parser locks it while it runs, and never while it calls its sink.
type engine struct {
	mu    sync.Mutex
	users int // guarded by the Grammar's mutex
	*Grammar
	traced bool // every frame records events

	lexer   *lex.Automaton
	painter *paint.Painter
	columns

	parse    automaton
	segments store.Table[*segment]
	silent   store.Table[uint64]  // see silentTrivia
	possible store.Table[[]int32] // see possibleOptions
	starts   map[TokenID]lex.State
	roots    map[stateID]rowID
	bottom   rowID // the place under a walker's own stack
	lookahead
	sets
	scripts
	colours
	indentations map[indentation]*indentation
	repairs      repairKit
	editor       *Parser // reused by every Checkpoint.Parse

	optionSlab  store.Slab[int32]
	segmentSlab store.Slab[segment]
	frameSlab   store.Slab[frame]
	siteSlab    store.Slab[site]

	inquirer   inquiry // reused for each action, as is the next
	planner    plan
	candidates []lex.Candidate // scratch
	overflow   bool            // a table has passed its bound, and results are void
}

// A column is a token's index in a row of actions. Column 0 holds the row's lexer.
type column = uint32

// columns numbers what the scanner can find: each token, the steps below, and
// each token that can be trivia, without and with a line break.
type columns struct {
	noToken      column
	modeColumn   column // and on, by mode: the last token has popped to this place
	readColumn   column // lookahead has left a sealed frame
	measure      column // the first token of a line is next
	triviaColumn map[TokenID]column
	triviaTokens []TokenID
	triviumFirst []tokenSet // by trivium
	width        int
}

func columnOf(t TokenID) column { return column(t) + 1 }

func (c *columns) isTrivia(col column) bool { return col > c.measure }

func (c *columns) triviumAt(col column) (token TokenID, broke bool) {
	i := col - c.measure - 1
	return c.triviaTokens[i/2], i%2 == 1
}

func (c *columns) column(token TokenID, trivia, broke bool) column {
	switch {
	case !trivia:
		return columnOf(token)
	case broke:
		return c.triviaColumn[token] + 1
	default:
		return c.triviaColumn[token]
	}
}

func newEngine(g *Grammar, out Output) *engine {
	e := &engine{
		Grammar: g, traced: out == Events, painter: paint.New(g.tables),
		starts: map[TokenID]lex.State{}, roots: map[stateID]rowID{}, indentations: map[indentation]*indentation{},
	}
	e.initSets()
	e.initColours()
	e.noToken = columnOf(g.stop) + 1
	e.modeColumn = e.noToken + 1
	e.readColumn = e.modeColumn + column(firstForced) + column(len(g.forced))
	e.measure = e.readColumn + 1
	e.triviaColumn = map[TokenID]column{}
	e.addTrivia(table.EOL)
	for _, t := range g.tables.Trivia {
		first := e.triviumStarts(t)
		e.triviumFirst = append(e.triviumFirst, first)
		for token := range first.all {
			e.addTrivia(token)
		}
	}
	e.width = int(e.measure) + 1 + 2*len(e.triviaTokens)
	e.lexer = lex.New(g.program, e.column, e.noToken)
	e.parse.reset(e.width, e.usualPlaces())
	e.resetLookahead()
	e.bottom = e.parse.addPlace(place{})
	return e
}

// usualPlaces is about how many places a large input needs. Room that is not used is never touched.
func (e *engine) usualPlaces() int { return min(3*len(e.states), 2<<10) }

func (e *engine) addTrivia(token TokenID) {
	if _, ok := e.triviaColumn[token]; !ok {
		e.triviaColumn[token] = e.measure + 1 + 2*column(len(e.triviaTokens))
		e.triviaTokens = append(e.triviaTokens, token)
	}
}

// triviumStarts returns the tokens that can begin a trivium.
func (e *engine) triviumStarts(t table.Trivium) tokenSet {
	if t.Token == table.None {
		return e.tokensOf(e.first(e.entrance(int32(t.Machine))).entries)
	}
	set := e.newTokenSet()
	set.add(t.Token)
	return set
}

func (e *engine) spent() bool {
	return e.overflow || e.lexer.Full || e.parse.bytes() > maxTableBytes
}

// acquire returns an idle engine, or the least busy one once there is one for each processor.
func (g *Grammar) acquire(out Output) *engine {
	g.mu.Lock()
	defer g.mu.Unlock()
	var best *engine
	for _, e := range g.engines[out] {
		if best == nil || e.users < best.users {
			best = e
		}
	}
	if best == nil || best.users > 0 && len(g.engines[out]) < runtime.GOMAXPROCS(0) {
		best = newEngine(g, out)
		g.engines[out] = append(g.engines[out], best)
	}
	best.users++
	return best
}

// pin returns the one engine that saved states of this grammar refer to.
func (g *Grammar) pin(out Output) *engine {
	g.mu.Lock()
	defer g.mu.Unlock()
	if g.pinned[out] == nil {
		g.pinned[out] = newEngine(g, out)
	}
	return g.pinned[out]
}

// release ends a use of an engine. Later parsers do not get one that is spent.
func (g *Grammar) release(e *engine, spent bool) {
	g.mu.Lock()
	defer g.mu.Unlock()
	e.users--
	for out := range g.engines {
		g.engines[out] = slices.DeleteFunc(g.engines[out], func(other *engine) bool { return spent && other == e })
	}
}
