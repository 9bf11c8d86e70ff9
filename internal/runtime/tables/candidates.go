package tables

import (
	"iter"
	"slices"
	"sync/atomic"

	"gzl/internal/runtime/lex"
	"gzl/internal/runtime/network"
	"gzl/internal/runtime/paint"
	"gzl/internal/runtime/predict"
	"gzl/internal/runtime/store"
	"gzl/internal/table"
)

// Candidates are what the scanner needs of a place.
type Candidates struct {
	candidateKey
	Tokens network.TokenSet // those that some path can take, whatever its predicates say
	Trivia uint64           // the classes that may come first
	Start  *lex.State       // among all of these and their competitors, less those that were refused

	// Fragile says that a decision is being made, and that one option's candidates could make another
	// token win: what is trivia or refused here would be a competitor there, or a blank line an $eol.
	Fragile bool

	row lex.Row // where the hot loop starts; 0 leaves every token to the scanner
}

type candidateKey struct {
	Follow *predict.Follow
	Gap    Gap
	Mode   network.Mode
	silent uint64 // those of the first 64 trivia that leave no record here
	ahead  bool
}

// A lexerKey is what a start state of the lexer is made from. Many follow sets lead to one.
type lexerKey struct {
	tokens, bare network.TokenSet
	lexerFlags
}

type lexerFlags struct {
	trivia, blanks uint64
	skipBreaks     bool
	blankLines     bool // $eol is trivia
	otherwise      Column
}

type lexerStart struct {
	lexerKey
	state *lex.State
}

type candidateCache struct {
	known   store.Table[*Candidates]
	starts  store.Table[lexerStart]
	silent  store.Table[uint64] // by context
	slab    store.Slab[Candidates]
	scratch []lex.Candidate
}

// Candidates returns the candidates of a place.
func (t *Tables) Candidates(a *Automaton, p *Place) *Candidates {
	if c := p.candidates.Load(); c != nil {
		return c
	}
	f := t.lock()
	defer f.unlock()
	return f.candidatesAt(a, p)
}

func (f *filler) candidatesAt(a *Automaton, p *Place) *Candidates {
	if c := p.candidates.Load(); c != nil {
		return c
	}
	key := candidateKey{p.Follow, p.Gap, p.Mode, ^uint64(0), p.Segment == nil}
	if p.Segment != nil {
		key.silent = f.silentTrivia(p.Segment.gapPaint)
	}
	hash := store.Pair(p.Follow.ID, uint32(p.Mode)<<8|uint32(p.Gap.Facts)).With(store.Key(key.silent ^ p.Gap.Trivia))
	c, ok := f.candidates.known.Find(hash, func(c *Candidates) bool { return c.candidateKey == key })
	if !ok {
		c = f.candidates.known.Add(hash, f.newCandidates(key))
	}
	p.candidates.Store(c)
	atomic.StoreUint32(&a.lexers.View()[p.Row], c.row)
	return c
}

func (f *filler) newCandidates(key candidateKey) *Candidates {
	net, layout := f.Net, &f.Net.Layout
	c := f.candidates.slab.New(Candidates{candidateKey: key, Tokens: f.sets.NewTokenSet()})
	bare := f.sets.NewTokenSet()
	for _, e := range key.Follow.Entries {
		if !net.Allows(e.Scope, key.Gap.Trivia) {
			continue
		}
		c.Tokens.AddAll(e.Tokens)
		if !key.Gap.closed {
			c.Trivia |= net.ScopeTrivia[e.Scope]
		}
		if e.Bare {
			bare.AddAll(e.Tokens)
		}
	}
	unknown := f.heeds(key.Follow, key.Mode) &^ key.Gap.Facts
	flags := lexerFlags{trivia: c.Trivia, skipBreaks: unknown&predict.Broke == 0, blankLines: key.Mode == network.LineStart && c.Trivia != 0}
	for i, class := range net.TriviaClass[:min(len(net.TriviaClass), 64)] {
		if unknown&predict.Spaced == 0 && key.Gap.banned == "" && class&c.Trivia&(key.Follow.Common|key.Gap.Trivia) != 0 {
			flags.blanks |= key.silent & (1 << i)
		}
	}
	if layout.Measures(key.Mode) {
		flags.otherwise = f.Columns.Measure
	}
	c.Start = f.lexerStart(lexerKey{f.contenders(c, bare), bare, flags})
	c.row = c.Start.Row
	if forced, ok := layout.ForcedIn(key.Mode); ok && key.Gap.Broke() {
		c.row = f.Lexer.Start(nil, lex.Options{Otherwise: ColumnOf(forced)}).Row
	}
	competes, someTrivia := len(net.Grammar.Competitors) > 0, c.Trivia&^key.Follow.Common != 0
	c.Fragile = key.ahead && (competes && key.Gap.banned != "" || someTrivia && (competes || flags.blankLines))
	if c.Tokens.Meets(layout.Eager) || c.Fragile {
		c.row = 0
	}
	return c
}

// contenders returns the real tokens that the lexer tries. Competitors are added to bare if the grammar has no trivia.
func (f *filler) contenders(c *Candidates, bare network.TokenSet) network.TokenSet {
	if len(f.Net.Grammar.Competitors) == 0 && c.Gap.banned == "" {
		return c.Tokens
	}
	all := slices.Clone(f.Net.WithCompetitors(c.Tokens))
	for i := range f.allowedTrivia(c.Trivia) {
		for k, word := range f.Columns.TriviaStarts[i] {
			all[k] &^= word &^ c.Tokens[k]
		}
	}
	if len(f.Net.Grammar.Trivia) == 0 {
		bare.AddAll(all)
	}
	if c.Gap.banned != "" {
		for t := range c.Tokens.All() {
			if c.Gap.Banned(t) {
				all.Remove(t)
			}
		}
	}
	return all
}

func (f *filler) lexerStart(key lexerKey) *lex.State {
	hash := store.Hash(store.Key(key.trivia).With(store.Key(key.blanks)), key.tokens)
	known, ok := f.candidates.starts.Find(hash, func(s lexerStart) bool {
		return s.lexerFlags == key.lexerFlags && slices.Equal(s.tokens, key.tokens) && slices.Equal(s.bare, key.bare)
	})
	if ok {
		return known.state
	}
	list := f.candidates.scratch[:0]
	opts := lex.Options{SkipBreaks: key.skipBreaks, Otherwise: key.otherwise}
	var nesting []table.TokenID
	for i := range f.allowedTrivia(key.trivia) {
		for token := range f.Columns.TriviaStarts[i].All() {
			if f.Net.Grammar.Trivia[i].Token == table.None {
				nesting = append(nesting, token)
			} else if key.blanks>>i&1 != 0 {
				opts.Blanks = append(opts.Blanks, token)
			}
			list = append(list, lex.Candidate{Token: token, Role: lex.Trivia})
		}
	}
	opts.Blanks = slices.DeleteFunc(opts.Blanks, func(t table.TokenID) bool { return slices.Contains(nesting, t) })
	if key.blankLines {
		list = append(list, lex.Candidate{Token: table.EOL, Role: lex.Trivia})
	}
	for t := range key.tokens.All() {
		switch {
		case t == f.Net.Stop, t == table.EOL && key.blankLines:
		case f.Net.Tokens[t].Word && !key.bare.Has(t):
			list = append(list, lex.Candidate{Token: t, Role: lex.WholeWord})
		default:
			list = append(list, lex.Candidate{Token: t})
		}
	}
	f.candidates.scratch = list
	return f.candidates.starts.Add(hash, lexerStart{key, f.Lexer.Start(list, opts)}).state
}

// allowedTrivia yields the trivia of some classes.
func (t *Tables) allowedTrivia(classes uint64) iter.Seq[int] {
	return func(yield func(int) bool) {
		for i, class := range t.Net.TriviaClass {
			if class&classes != 0 && !yield(i) {
				return
			}
		}
	}
}

// TriviaStartingWith yields the trivia among some candidates that a token can begin.
func (t *Tables) TriviaStartingWith(c *Candidates, token table.TokenID) iter.Seq[int] {
	return func(yield func(int) bool) {
		for i := range t.allowedTrivia(c.Trivia) {
			if t.Columns.TriviaStarts[i].Has(token) && !yield(i) {
				return
			}
		}
	}
}

// IsTrivia reports whether a token is itself trivia among some candidates.
func (t *Tables) IsTrivia(c *Candidates, token table.TokenID) bool {
	for i := range t.TriviaStartingWith(c, token) {
		if t.Net.Grammar.Trivia[i].Token == token {
			return true
		}
	}
	return false
}

// silentTrivia returns those of the first 64 trivia that are tokens and leave no record in a context.
func (f *filler) silentTrivia(within paint.Context) uint64 {
	key := store.Pair(within, int32(0))
	silent, ok := f.candidates.silent.Get(key)
	if !ok {
		for i, t := range f.Net.Grammar.Trivia {
			if i < 64 && t.Token != table.None && f.triviaRecord(within, t.Token) == 0 {
				silent |= 1 << i
			}
		}
		f.candidates.silent.Add(key, silent)
	}
	return silent
}
