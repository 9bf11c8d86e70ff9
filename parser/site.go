package parser

import (
	"math/bits"
	"slices"
	"strings"

	"gzl/parser/internal/lex"
	"gzl/parser/internal/paint"
	"gzl/parser/table"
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
	tokens tokenSet // the candidates, whatever their guards say
	trivia uint64
	start  lex.State // among the candidates and the trivia
	quick  lex.State // for the hot loop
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
		key := siteKey{follow: e.follow(p.placeKey), gap: p.gap, mode: p.mode}
		for i, t := range e.tables.Trivia {
			if t.Token != table.None && (p.prospect != nil || e.triviaRecord(p.segment, t.Token) == 0) {
				key.skips |= 1 << i
			}
		}
		if p.site = e.sites[key]; p.site == nil {
			p.site = e.newSite(key)
			e.sites[key] = p.site
		}
		a.rows[row] = p.site.quick
	}
	return p.site
}

func (e *engine) newSite(key siteKey) *site {
	s := &site{siteKey: key, tokens: e.newTokenSet()}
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
	for _, t := range s.tokens.list() {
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
	s.quick = s.start
	if key.mode >= firstForced && key.gap.broke {
		s.quick = e.lexer.Start(nil, lex.Options{Otherwise: columnOf(e.forced[key.mode-firstForced])})
	}
	return s
}

func (e *engine) triviaCandidates(s *site) (candidates []lex.Candidate, opts lex.Options) {
	opts.SkipBreaks = s.gap.broke || !e.heedsBreaks(s.follow, s.mode)
	for rest := s.trivia; rest != 0; rest &= rest - 1 {
		i := bits.TrailingZeros64(rest)
		for _, token := range e.triviumFirst[i].list() {
			if (s.skips&(s.follow.common|s.gap.trivia))>>i&1 != 0 {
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
	var within paint.Context
	if n := len(s.frames); n > 0 {
		within = e.painter.Gap(e.inside(s.frames[n-1].paint, s.frames[n-1].state))
	}
	return e.colour(within, token)
}
