package parser

import (
	"math/bits"
	"slices"
	"strings"

	"gzl/internal/table"
	"gzl/parser/internal/lex"
	"gzl/parser/internal/paint"
	"gzl/parser/internal/store"
)

// A mode is what the last token means for line breaks.
type mode uint16

const (
	inLine      mode = iota
	lineStart        // after $eol: blank lines are skipped, and indentation is measured
	justFilled       // after a fallback token, which never comes twice in a row
	firstForced      // and above: a line break now inserts forced[mode-firstForced]
)

func (g *Grammar) prepareModes() {
	g.modes = make([]mode, g.stop+1)
	if g.lines || g.indents {
		g.modes[table.EOL], g.modes[table.Indent], g.modes[table.Dedent] = lineStart, lineStart, lineStart
	}
	for id, t := range g.tables.Tokens {
		if len(t.InsertAfter) > 0 {
			for _, before := range t.InsertAfter {
				if len(g.tables.Tokens[before].Pattern) > 0 {
					g.modes[before] = firstForced + mode(len(g.forced))
				}
			}
			g.forced = append(g.forced, TokenID(id))
		}
		if len(t.InsertBefore) > 0 || t.InsertAtBreak {
			g.modes[id] = justFilled
			g.fallbacks = append(g.fallbacks, TokenID(id))
		}
	}
}

// heedsBreaks reports whether a line break before the next token can change anything.
func (e *engine) heedsBreaks(f *followSet, m mode) bool {
	return f.breaks || m >= firstForced || slices.ContainsFunc(e.fallbacks, func(t TokenID) bool {
		return e.tables.Tokens[t].InsertAtBreak && f.tokens.has(t)
	})
}

// A site is what the scanner needs of a place.
type site struct {
	siteKey
	sibling *site    // the next with the same follow set
	tokens  tokenSet // the candidates, whatever their guards say
	trivia  uint64
	start   lex.State // among the candidates and the trivia
	quick   lex.State // for the hot loop
}

type siteKey struct {
	follow *followSet
	gap    gap
	mode   mode
	skips  uint64 // the trivia that need no token here
}

func (e *engine) siteAt(a *automaton, row rowID) *site {
	p := a.at(row)
	if p.site == nil {
		key := siteKey{follow: e.follow(p.placeKey), gap: p.gap, mode: p.mode, skips: ^uint64(0)}
		if p.segment != nil {
			key.skips = e.silentTrivia(p.segment)
		}
		for p.site = key.follow.sites; p.site != nil && p.site.siteKey != key; {
			p.site = p.site.sibling
		}
		if p.site == nil {
			p.site = e.newSite(key)
			p.site.sibling, key.follow.sites = key.follow.sites, p.site
		}
		a.rows[row] = p.site.quick
	}
	return p.site
}

func (e *engine) newSite(key siteKey) *site {
	s := e.siteSlab.New(site{siteKey: key, tokens: e.newTokenSet()})
	bare := e.newTokenSet()
	for _, en := range key.follow.entries {
		if e.allows(en.scope, key.gap) {
			s.tokens.addAll(en.tokens)
			if !key.gap.closed {
				s.trivia |= e.scopes[en.scope]
			}
			if en.bare {
				bare.addAll(en.tokens)
			}
		}
	}
	candidates, opts := e.triviaCandidates(s)
	for t := range s.tokens.all {
		if t == e.stop || strings.ContainsRune(key.gap.banned, rune(t)) {
			continue
		}
		role := lex.Plain
		if e.tables.Tokens[t].Word && !bare.has(t) {
			role = lex.Guarded
		}
		candidates = append(candidates, lex.Candidate{Token: t, Role: role})
	}
	if e.measures(key.mode) {
		opts.Otherwise = e.measure
	}
	s.start = e.lexer.Start(candidates, opts)
	s.quick, e.candidates = s.start, candidates
	if key.mode >= firstForced && key.gap.broke {
		s.quick = e.lexer.Start(nil, lex.Options{Otherwise: columnOf(e.forced[key.mode-firstForced])})
	}
	return s
}

func (e *engine) triviaCandidates(s *site) (candidates []lex.Candidate, opts lex.Options) {
	candidates, opts.SkipBreaks = e.candidates[:0], s.gap.broke || !e.heedsBreaks(s.follow, s.mode)
	for rest := s.trivia; rest != 0; rest &= rest - 1 {
		i := bits.TrailingZeros64(rest)
		for token := range e.triviumFirst[i].all {
			if e.tables.Trivia[i].Token != table.None && (s.skips&(s.follow.common|s.gap.trivia))>>i&1 != 0 {
				opts.SkipBlanks |= 1 << len(candidates)
			}
			candidates = append(candidates, lex.Candidate{Token: token, Role: lex.Trivia})
		}
	}
	if s.mode == lineStart && s.trivia != 0 {
		candidates = append(candidates, lex.Candidate{Token: table.EOL, Role: lex.Trivia})
	}
	return candidates, opts
}

func (e *engine) allows(scope table.ScopeID, g gap) bool { return g.trivia&^e.scopes[scope] == 0 }

func (e *engine) measures(m mode) bool { return e.indents && m == lineStart }

// triviaRecord returns what the hot loop records for a trivia token within a segment.
func (e *engine) triviaRecord(s *segment, token TokenID) StyleID {
	if e.traced {
		return e.leafScript(Event{Kind: Trivia, Token: token})
	}
	return e.colour(e.gapPaint(s), token)
}

func (e *engine) gapPaint(s *segment) paint.Context {
	if n := len(s.frames); n > 0 {
		return e.painter.Gap(e.inside(s.frames[n-1].paint, s.frames[n-1].state))
	}
	return 0
}

// silentTrivia returns the trivia tokens that leave no record within a segment.
func (e *engine) silentTrivia(s *segment) uint64 {
	if e.traced {
		return 0
	}
	within := e.gapPaint(s)
	silent, ok := e.silent.Get(store.Key(within))
	if !ok {
		for i, t := range e.tables.Trivia {
			if t.Token != table.None && e.colour(within, t.Token) == 0 {
				silent |= 1 << i
			}
		}
		e.silent.Add(store.Key(within), silent)
	}
	return silent
}
