package lr

import (
	"context"
	"fmt"
	"math"
	"slices"
	"sync"

	"gzl/analysis/diag"
	"gzl/internal/analysis/expect"
	"gzl/internal/analysis/facts"
	"gzl/internal/analysis/flat"
	"gzl/internal/analysis/grammar"
	"gzl/internal/analysis/graph"
	"gzl/internal/analysis/lr/automaton"
	"gzl/internal/runtime/engine"
	"gzl/parser"
)

// A Parser drives LR tables with the runtime's lexer, and gives the runtime's events. It is safe for concurrent use.
type Parser struct {
	*lowered
	a        *automaton.Automaton
	runtime  *parser.Grammar
	expected *expect.Table
	shapes   []shape // by production
	scopes   map[nesting]graph.ScopeID
	guarded  bool // some production has a predicate

	mutex sync.Mutex
	idle  []*caches
}

// caches holds what parses learn about the tables. One parse uses it at a time.
type caches struct {
	*situations
	rows [][]cell // by state, then symbol
}

// A cell is a state to go to, a negated production to reduce by, or one of these.
type cell int32

const (
	fail   cell = 0
	choose cell = math.MaxInt32
)

// NewParser builds the tables. It fails with graph.ErrHidden, automaton.ErrLimit or the context's
// error. Conflicts do not make it fail; an input that runs into one gets an error.
func NewParser(ctx context.Context, net *graph.Network, runtime *parser.Grammar, algorithm automaton.Algorithm) (*Parser, error) {
	if net.Hidden != nil {
		return nil, graph.ErrHidden
	}
	budget := automaton.NewBudget(ctx, automaton.MaxSteps)
	l, err := lower(flat.New(facts.NewPaths(net)), budget)
	if err != nil {
		return nil, err
	}
	l.bnf.Rank = l.rank
	a, err := automaton.NewBuilder(l.bnf, budget).Build(algorithm)
	if err != nil {
		return nil, err
	}
	return &Parser{
		lowered: l, a: a, runtime: runtime, expected: expect.New(l.flat.Paths, runtime),
		shapes: l.shapes(runtime), scopes: innerScopes(net), guarded: slices.Contains(l.bnf.Guarded, true),
	}, nil
}

// Run parses a whole text, and gives sink its events in one batch. It returns a *parser.Error for the first fault.
func (p *Parser) Run(text []byte, sink func(*parser.Batch) error) error {
	if uint64(len(text)) > math.MaxUint32 {
		return &parser.Error{Line: 1, Column: 1, Limit: true, Message: "an LR parse takes less than 4 GiB of text"}
	}
	r := &run{Parser: p, caches: p.borrow(), text: text, lexer: (*engine.Grammar)(p.runtime).NewLexer(text, engine.Options{})}
	defer p.giveBack(r.caches)
	if err := r.parse(); err != nil {
		return err
	}
	events := r.events()
	if stray, found := p.strayTrivia(events); found {
		return r.errorAt(leaf{start: stray.Start, end: stray.End}, "trivia is not allowed here")
	}
	return sink(&parser.Batch{Text: text, Events: events})
}

func (p *Parser) borrow() *caches {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	if len(p.idle) == 0 {
		return &caches{newSituations(p.lowered, p.expected), make([][]cell, len(p.a.States))}
	}
	c := p.idle[len(p.idle)-1]
	p.idle = p.idle[:len(p.idle)-1]
	return c
}

func (p *Parser) giveBack(c *caches) {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	p.idle = append(p.idle, c)
}

func (p *Parser) makeRow(s *automaton.State) []cell {
	row := make([]cell, len(p.bnf.Names))
	for i, to := range s.Next {
		row[s.Core.Edges[i].Symbol] = cell(max(to, 0))
	}
	for i, tokens := range s.Lookahead {
		for token := range tokens.All() {
			row[token] = -cell(s.Core.Reductions[i].Production)
		}
	}
	for _, token := range s.Conflicts {
		row[token] = choose
	}
	return row
}

// A run is one parse.
type run struct {
	*Parser
	caches  *caches
	text    []byte
	lexer   *engine.Lexer
	stack   []frame
	log     []int32 // the parse in postorder: a production, or -1 for the next of leaves
	leaves  []leaf
	trivia  []parser.Event
	lexemes []engine.Lexeme // kept only for predicates
}

type frame struct {
	state automaton.StateID
	leaf  int32 // the number of tokens up to here
	at    *situation
}

type leaf struct {
	start, end uint32
	trivia     uint32 // where the trivia before it ends in run.trivia
}

func (r *run) parse() *parser.Error {
	r.stack = []frame{{at: r.caches.first}}
	for cursor := r.lexer.Start(); ; {
		next, err := r.lexer.Next(cursor, r.caches.candidatesAt(r.top().at))
		if err != nil {
			return err
		}
		r.trivia = append(r.trivia, next.Trivia...)
		r.leaves = append(r.leaves, leaf{uint32(next.Start), uint32(next.End), uint32(len(r.trivia))})
		if r.guarded {
			r.lexemes = append(r.lexemes, next)
		}
		if err := r.read(automaton.Symbol(next.Token)); err != nil || automaton.Symbol(next.Token) == automaton.End {
			return err
		}
		cursor = next.Next
	}
}

func (r *run) top() *frame { return &r.stack[len(r.stack)-1] }

func (r *run) cell(symbol automaton.Symbol) cell {
	state := r.top().state
	if r.caches.rows[state] == nil {
		r.caches.rows[state] = r.makeRow(r.a.States[state])
	}
	return r.caches.rows[state][symbol]
}

// maxIdleReductions bounds the reductions before one token, beyond one for each
// frame and production. Only precedence in a rule that derives itself comes near.
const maxIdleReductions = 1 << 20

// read makes the reductions that a token calls for, and shifts it.
func (r *run) read(token automaton.Symbol) *parser.Error {
	for range maxIdleReductions + len(r.stack)*len(r.shapes) {
		c := r.cell(token)
		if c == choose {
			var err *parser.Error
			if c, err = r.choose(token); err != nil {
				return err
			}
		}
		switch {
		case c == fail:
			return r.errorAt(r.leaves[len(r.leaves)-1], "unexpected %s: precedence or a predicate rules it out in the %s tables", r.bnf.Names[token], r.a.Algorithm.Title())
		case c > 0:
			r.push(c, token, int32(len(r.leaves)))
			r.log = append(r.log, -1)
			return nil
		}
		if err := r.reduce(int(-c)); err != nil {
			return err
		}
	}
	return r.errorAt(r.leaves[len(r.leaves)-1], "the %s tables go round in a circle before %s", r.a.Algorithm.Title(), r.bnf.Names[token])
}

func (r *run) push(to cell, symbol automaton.Symbol, leaf int32) {
	r.stack = append(r.stack, frame{automaton.StateID(to), leaf, r.caches.advance(r.top().at, symbol)})
}

func (r *run) reduce(p int) *parser.Error {
	if r.bnf.Guarded[p] {
		if term, leaf := r.failedTest(r.bnf.LastItem(p)); term != nil {
			return r.errorAt(r.leaves[leaf], "unexpected %s: the predicate %s does not hold", r.bnf.Names[r.lexemes[leaf].Token], term.Span.Text())
		}
	}
	production, leaf := &r.bnf.Productions[p], r.top().leaf
	r.stack = r.stack[:len(r.stack)-len(production.Right)]
	r.push(r.cell(production.Left), production.Left, leaf)
	r.log = append(r.log, int32(p))
	return nil
}

// choose takes the one action of a conflict whose predicates hold.
func (r *run) choose(token automaton.Symbol) (cell, *parser.Error) {
	state := r.a.States[r.top().state]
	holds := func(item automaton.Item) bool {
		term, _ := r.failedTest(item)
		return term == nil
	}
	actions := state.Actions(token)
	live := slices.DeleteFunc(slices.Clone(actions), func(action automaton.Action) bool {
		if action == automaton.Shift {
			return !slices.ContainsFunc(state.Core.Shifts(token), holds)
		}
		return !holds(r.bnf.LastItem(int(action)))
	})
	switch {
	case len(live) == 0: // the last is a reduction, and reports its predicate
		return -cell(actions[len(actions)-1]), nil
	case len(live) > 1:
		moves := (&Source{BNF: r.bnf, Span: r.span}).moves(state, token, live)
		return fail, r.errorAt(r.leaves[len(r.leaves)-1], "the %s tables have a conflict here: %s", r.a.Algorithm.Title(), choiceText(r.bnf.Names[token], moves))
	case live[0] == automaton.Shift:
		return cell(state.After(token)), nil
	}
	return -cell(live[0]), nil
}

// failedTest returns a predicate up to the dot of an item of the top state that does not hold, and the token that it looked at.
func (r *run) failedTest(item automaton.Item) (*grammar.Expr, int) {
	production, dot := r.bnf.Place(item)
	for _, s := range r.paths[production].steps {
		if s.dot > dot || !s.term.IsPredicate() {
			continue
		}
		leaf := int(r.stack[len(r.stack)-1-dot+s.dot].leaf)
		if r.sees(s.term, r.lexemes[leaf]) == s.term.Negate {
			return s.term, leaf
		}
	}
	return nil, 0
}

func (r *run) sees(term *grammar.Expr, next engine.Lexeme) bool {
	switch term.Op {
	case grammar.AtBreak:
		return next.Break
	case grammar.Adjacent:
		return len(next.Trivia) == 0
	case grammar.AtEnd:
		return next.Start == len(r.text)
	}
	return r.lexer.Ahead(int(r.options[term].Machine), next)
}

func (r *run) errorAt(at leaf, format string, args ...any) *parser.Error {
	position := (&diag.File{Text: string(r.text)}).Position(int(at.start))
	return &parser.Error{
		Start: int64(at.start), End: int64(at.end), Line: position.Line, Column: position.Column,
		Message: fmt.Sprintf(format, args...),
	}
}
