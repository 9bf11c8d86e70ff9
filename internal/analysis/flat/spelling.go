package flat

import (
	"slices"
	"strings"
	"sync"

	"gzl/internal/analysis/facts"
	"gzl/internal/analysis/grammar"
	"gzl/internal/analysis/pattern"
)

// spelling compares the texts of tokens.
type spelling struct {
	g           *grammar.Grammar
	patterns    []*pattern.Pattern // of regex tokens
	textless    facts.Tokens       // can be empty, so that a predicate looks past them
	unseen      facts.Tokens       // inserted only where the parser needs them, so that a predicate never sees them
	recalls     facts.Tokens       // have a \k
	competitors []facts.Tokens
	bare        facts.Tokens // words that some rule with no trivia reads
	word        func() *pattern.Pattern
	withinWord  map[[2]grammar.TokenID]bool
	overlaps    map[[2]grammar.TokenID]bool
}

func newSpelling(g *grammar.Grammar) *spelling {
	s := &spelling{g: g, patterns: make([]*pattern.Pattern, len(g.Tokens)), textless: facts.NewTokens(g)}
	s.overlaps, s.unseen = map[[2]grammar.TokenID]bool{}, facts.NewTokens(g)
	s.withinWord, s.word = map[[2]grammar.TokenID]bool{}, sync.OnceValue(func() *pattern.Pattern { return pattern.Of(g.WordToken()) })
	s.recalls, s.competitors = facts.NewTokens(g), facts.Competitors(g)
	for id, t := range g.Tokens {
		if t.Recall != "" {
			s.recalls.Add(t.ID)
		}
		empty := t.Textless() || t.Kind == grammar.Literal && t.Text == ""
		if t.Kind == grammar.Regex {
			s.patterns[id] = pattern.Of(t)
			empty = s.patterns[id].Matches("")
		}
		if t.Insert != nil && len(t.Insert.After)+len(t.Insert.For) == 0 {
			s.unseen.Add(t.ID)
		}
		if empty {
			s.textless.Add(t.ID)
		}
	}
	return s
}

// readAlike returns the tokens that the parser might find where a predicate finds one of these.
func (s *spelling) readAlike(tokens facts.Tokens) facts.Tokens {
	alike := slices.Clone(s.textless)
	for a := range tokens.All() {
		for _, b := range s.g.Tokens {
			if !alike.Has(b.ID) && s.overlap(a, b.ID) {
				alike.Add(b.ID)
			}
		}
	}
	return alike
}

// canBeat reports whether rival might be chosen where token matches.
func (s *spelling) canBeat(rival, token grammar.TokenID) bool {
	r, t := s.g.Tokens[rival], s.g.Tokens[token]
	shorter := r.Kind == grammar.Literal && t.Kind == grammar.Literal && len(r.Text) < len(t.Text) && len(r.Beats) == 0
	competes := s.competitors[token] != nil && s.competitors[token].Has(rival) && r.Regex != nil // so the parser chose between them too
	if shorter || competes || r.Delimiter == nil && slices.Contains(t.Beats, rival) {
		return false
	}
	return s.textless.Has(rival) || s.overlap(rival, token) && !s.staysWithinWord(r, t)
}

// staysWithinWord reports whether a regex can outdo a keyword only by matching a longer word. The parser reads no keyword there.
func (s *spelling) staysWithinWord(regex, keyword *grammar.Token) bool {
	ranked := slices.Contains(regex.Beats, keyword.ID) || slices.Contains(regex.Ties, keyword.ID) || regex.Delimiter != nil || regex.Recall != "" || regex.Lazy
	if regex.Kind != grammar.Regex || ranked || !keyword.IsWord() || s.g.WordsTouch || s.bare.Has(keyword.ID) {
		return false
	}
	key := [2]grammar.TokenID{regex.ID, keyword.ID}
	stays, known := s.withinWord[key]
	if !known {
		r, k, word := s.patterns[regex.ID], pattern.Of(keyword), s.word()
		product := pattern.Join(2, r, k, word)
		_, escapes := product.Search(pattern.Origin, func(at pattern.Tuple) bool {
			if !k.Accepts(at[1]) {
				return false
			}
			_, found := pattern.Join(1, r, word).Search(pattern.Tuple{at[0], at[2]}, func(at pattern.Tuple) bool { return r.Accepts(at[0]) && !word.Accepts(at[1]) })
			return found
		})
		stays = !escapes
		s.withinWord[key] = stays
	}
	return stays
}

// overlap reports whether two tokens might both match at one place.
func (s *spelling) overlap(a, b grammar.TokenID) bool {
	key := [2]grammar.TokenID{min(a, b), max(a, b)}
	if s.patterns[a] == nil && s.patterns[b] == nil {
		return s.compare(key[0], key[1])
	}
	answer, known := s.overlaps[key]
	if !known {
		answer = s.compare(key[0], key[1])
		s.overlaps[key] = answer
	}
	return answer
}

func (s *spelling) compare(a, b grammar.TokenID) bool {
	if a == grammar.EOF {
		return b <= grammar.EOL
	}
	if s.g.Tokens[a].Kind == grammar.Regex {
		a, b = b, a
	}
	first, second := s.g.Tokens[a], s.g.Tokens[b]
	switch {
	case a == b, s.textless.Has(a), s.textless.Has(b):
		return true
	case second.Kind == grammar.Regex && (first.Kind == grammar.Regex || first.Fold):
		alive := func(t pattern.Tuple) bool { return t[0] != pattern.Dead && t[1] != pattern.Dead }
		_, startAlike := pattern.Join(2, pattern.Of(first), s.patterns[b]).Search(pattern.Origin, alive)
		return startAlike
	case a == grammar.EOL:
		return s.canStart(second, "\n", false) || s.canStart(second, "\r", false)
	}
	return s.canStart(second, first.Text, first.Fold)
}

// canStart reports whether t might match at a place where text stands.
func (s *spelling) canStart(t *grammar.Token, text string, fold bool) bool {
	if p := s.patterns[t.ID]; p != nil {
		return p.Run(pattern.Start, text) != pattern.Dead || p.MatchesPrefix(text)
	}
	a, b := []rune(t.Text), []rune(text)
	a, b = a[:min(len(a), len(b))], b[:min(len(a), len(b))]
	return slices.Equal(a, b) || (fold || t.Fold) && strings.EqualFold(string(a), string(b))
}
