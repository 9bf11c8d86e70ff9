// Package engine joins the parts of the runtime: it gives each parse its tables,
// drives it, repairs its errors and cuts its output into batches. Package parser is its public face.
package engine

import (
	"context"
	"sync"
	"sync/atomic"

	"gzl/internal/lazy"
	"gzl/internal/runtime/lex"
	"gzl/internal/runtime/network"
	"gzl/internal/runtime/output"
	"gzl/internal/runtime/run"
	"gzl/internal/runtime/tables"
	"gzl/internal/table"
)

// A Grammar is a compiled grammar with its tables. It is safe for concurrent use.
// A *parser.Grammar converts to a *Grammar and back.
type Grammar struct {
	shared *shared
	guests func(name string) *Grammar // or nil

	// A text may have a guest every few lines, so these are not made each time.
	privates lazy.Map[int32, *Grammar]
	begun    [2]atomic.Pointer[Checkpoint] // by form of output: the last that begin returned
}

type shared struct {
	net     *network.Network
	program func() *lex.Program
	nameIDs func() map[string]table.NameID
	private []func() *shared // by Guests
	mu      sync.Mutex
	tables  [2]atomic.Pointer[tables.Tables] // by form of output
}

// New checks a compiled grammar and prepares it for parsing. It keeps t.
func New(t *table.Grammar) (*Grammar, error) {
	net, err := network.New(t)
	if err != nil {
		return nil, err
	}
	s := &shared{net: net}
	s.program = sync.OnceValue(func() *lex.Program { return lex.NewProgram(net) })
	s.nameIDs = sync.OnceValue(func() map[string]table.NameID {
		ids := make(map[string]table.NameID, len(t.Names))
		for id := len(t.Names) - 1; id >= 0; id-- {
			ids[t.Names[id].Text] = table.NameID(id)
		}
		return ids
	})
	for _, guest := range t.Guests {
		s.private = append(s.private, sync.OnceValue(func() *shared {
			g, _ := New(guest) // checking the host has checked it
			return g.shared
		}))
	}
	return &Grammar{shared: s}, nil
}

// WithGuests returns the grammar with a way to find the languages that it embeds by name.
func (g *Grammar) WithGuests(find func(name string) *Grammar) *Grammar {
	return &Grammar{shared: g.shared, guests: find}
}

func (g *Grammar) private(guest int32) *Grammar {
	found, _ := g.privates.Get(guest, func() (*Grammar, error) {
		return &Grammar{shared: g.shared.private[guest](), guests: g.guests}, nil
	})
	return found
}

// Network returns the grammar as the runtime sees it.
func (g *Grammar) Network() *network.Network { return g.shared.net }

// Table returns the compiled grammar. The caller must not change it.
func (g *Grammar) Table() *table.Grammar { return g.shared.net.Grammar }

// NameID returns the number of a slot or label, or 0 if the grammar has none of that name.
func (g *Grammar) NameID(name string) table.NameID { return g.shared.nameIDs()[name] }

// Tables returns the tables for a new parse. Those that are spent are replaced; a parse that has them keeps them.
func (g *Grammar) Tables(form output.Form) *tables.Tables {
	s := g.shared
	t := s.tables[form].Load()
	if t != nil && !t.Spent() {
		return t
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.tables[form].Load() == t {
		s.tables[form].Store(tables.New(s.net, s.program(), form))
	}
	return s.tables[form].Load()
}

// Options are those of package parser, which describes them.
type Options struct {
	MaxDepth     int
	MaxLookahead int
	MaxHeld      int
	MaxSteps     int

	Recover bool
	Context context.Context
	Trace   func(Lookahead)
}

// A Lookahead is one decision that read past the next token.
type Lookahead struct {
	Rule   table.RuleID
	Line   int   // of the decision in the grammar's source
	Offset int64 // in the input
	Tokens int
}

// The default caps.
const (
	defaultMaxDepth = 100_000
	defaultMaxHeld  = 64 << 20
)

// liftedCap leaves room for sums of positions.
const liftedCap = run.Unlimited / 2

func capOf(given, standard int) int {
	switch {
	case given < 0 || given > liftedCap:
		return liftedCap
	case given == 0:
		return standard
	}
	return given
}

func (o *Options) maxHeld() int { return capOf(o.MaxHeld, defaultMaxHeld) }

func (o *Options) limits() run.Limits {
	limits := run.Limits{Depth: capOf(o.MaxDepth, defaultMaxDepth), Lookahead: capOf(o.MaxLookahead, run.DefaultLookahead), Steps: o.MaxSteps}
	if o.MaxSteps <= 0 {
		limits.Steps = int(^uint(0) >> 1)
	}
	if o.Context != nil {
		limits.Done = o.Context.Done()
	}
	return limits
}
