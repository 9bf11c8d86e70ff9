package sample

import (
	"cmp"
	"math/rand/v2"
	"regexp"
	"regexp/syntax"
	"slices"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"gzl/internal/analysis/facts"
	"gzl/internal/analysis/grammar"
	"gzl/internal/analysis/pattern"
)

// randomSpellings is how many texts are drawn from a regex besides its shortest:
// enough to get past reserved words and rival tokens, and to vary a sentence.
const randomSpellings = 24

// A speller finds texts for tokens.
type speller struct {
	grammar *grammar.Grammar

	mu       sync.Mutex
	found    map[grammar.TokenID][]string
	patterns map[grammar.TokenID]*pattern.Pattern
	groups   map[grammar.TokenID]*regexp.Regexp
	fusions  sync.Map // from two tokens to whether they fuse
}

func newSpeller(g *grammar.Grammar) *speller {
	return &speller{grammar: g, groups: map[grammar.TokenID]*regexp.Regexp{}, found: map[grammar.TokenID][]string{}, patterns: map[grammar.TokenID]*pattern.Pattern{}}
}

// spellings returns at least one text for a token, the plainest first.
func (s *speller) spellings(id grammar.TokenID) []string {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.found[id] == nil {
		token := s.grammar.Tokens[id]
		switch {
		case token.Kind == grammar.Regex:
			s.found[id] = s.spell(token)
		case id == grammar.EOL:
			s.found[id] = []string{"\n"}
		default:
			s.found[id] = []string{token.Text}
		}
	}
	return s.found[id]
}

// anyOf returns a function that spells tokens at random, leaning to the plain.
func (s *speller) anyOf(rng *rand.Rand) func(grammar.TokenID) string {
	return func(id grammar.TokenID) string {
		texts := s.spellings(id)
		return texts[rng.IntN(1+rng.IntN(len(texts)))]
	}
}

// matches reports whether a literal or regex token matches the whole of a text.
func (s *speller) matches(id grammar.TokenID, text string) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	token := s.grammar.Tokens[id]
	return token.Regex != nil && token.Delimiter == nil && s.pattern(token).Matches(text)
}

// Fuses reports whether the plainest texts of two tokens, side by side, start with a longer token than the first.
func (s *Sampler) Fuses(a, b grammar.TokenID) bool {
	fuses, known := s.speller.fusions.Load([2]grammar.TokenID{a, b})
	if !known {
		fuses = s.speller.fuses(s.Token(a), s.Token(b), s.paths())
		s.speller.fusions.Store([2]grammar.TokenID{a, b}, fuses)
	}
	return fuses.(bool)
}

func (s *speller) fuses(left, right string, paths *facts.Paths) bool {
	return left != "" && right != "" && slices.ContainsFunc(s.grammar.Tokens, func(t *grammar.Token) bool {
		if t.Kind == grammar.Regex && len(paths.Shifts(t.ID)) > 0 {
			return s.matchesPast(t, left, right)
		}
		return len(t.Text) > len(left) && strings.HasPrefix(left+right, t.Text)
	})
}

// matchesPast reports whether a token matches all of left and some of right.
func (s *speller) matchesPast(token *grammar.Token, left, right string) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	p := s.pattern(token)
	at := p.Run(pattern.Start, left)
	return strings.ContainsFunc(right, func(r rune) bool {
		at = p.Step(at, r)
		return p.Accepts(at)
	})
}

func (s *speller) pattern(token *grammar.Token) *pattern.Pattern {
	if s.patterns[token.ID] == nil {
		s.patterns[token.ID] = pattern.Of(token)
	}
	return s.patterns[token.ID]
}

// A clash is how likely a text is to be read as something other than its token.
type clash int

const (
	noClash clash = iota
	emptyText
	rivalled // a literal or a token of higher rank matches it
	refused  // the token itself does not
)

// spell returns a regex token's texts. If each that it draws clashes, it tries every readable character in turn.
func (s *speller) spell(token *grammar.Token) []string {
	texts := s.leastClashing(token, candidates(token))
	if s.clash(token, texts[0]) == noClash {
		return texts
	}
	for _, r := range pattern.Readable {
		texts = append(texts, (&drawing{favourite: r}).token(token))
	}
	return s.leastClashing(token, texts)
}

func (s *speller) leastClashing(token *grammar.Token, texts []string) []string {
	var byClash [refused + 1][]string
	for _, text := range texts {
		if c := s.clash(token, text); !slices.Contains(byClash[c], text) {
			byClash[c] = append(byClash[c], text)
		}
	}
	return byClash[slices.IndexFunc(byClash[:], func(texts []string) bool { return texts != nil })]
}

func (s *speller) clash(token *grammar.Token, text string) clash {
	if token.Delimiter != nil {
		return noClash
	}
	if !s.pattern(token).Matches(text) {
		return refused
	}
	worst := noClash
	if text == "" {
		worst = emptyText
	}
	for _, other := range s.grammar.Tokens {
		same := other.Kind == grammar.Literal && (other.Text == text || other.Fold && strings.EqualFold(other.Text, text))
		if same && slices.Contains(token.Reserved, other.ID) {
			return refused
		}
		tied := other.Kind == grammar.Regex && slices.Contains(other.Ties, token.ID) && s.pattern(other).Matches(text)
		if same || tied || other.Regex != nil && slices.Contains(other.Beats, token.ID) && s.pattern(other).MatchesPrefix(text) {
			worst = rivalled
		}
	}
	return worst
}

// candidates draws texts from a token's regex, the plainest first.
func candidates(token *grammar.Token) []string {
	random := drawing{rng: rand.New(rand.NewPCG(0, 0))}
	texts := make([]string, randomSpellings)
	for i := range texts {
		texts[i] = random.token(token)
	}
	slices.SortStableFunc(texts, plainer)
	shortest := new(drawing).token(token)
	if !strings.ContainsFunc(shortest, isWordRune) { // "a" shows a string better than ""
		return slices.Insert(texts, 0, (&drawing{fill: true}).token(token), shortest)
	}
	return slices.Insert(texts, 0, shortest)
}

func isWordRune(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) }

// plainer orders texts by length, then by how readable their characters are.
func plainer(a, b string) int {
	return cmp.Or(cmp.Compare(len(a), len(b)), slices.CompareFunc([]rune(a), []rune(b), func(x, y rune) int {
		return cmp.Compare(uint(strings.IndexRune(pattern.Readable, x)), uint(strings.IndexRune(pattern.Readable, y)))
	}))
}

// A drawing picks one text of a regex: with no rng, the plainest.
type drawing struct {
	rng       *rand.Rand
	fill      bool // go once round each loop that gives a letter or digit
	favourite rune // taken from each class that has it
	captured  string
}

func (d *drawing) token(token *grammar.Token) string {
	text := d.draw(token.Regex)
	if delimiter := token.Delimiter; delimiter != nil {
		captured := d.captured
		text += "a" + d.draw(delimiter.Before) + captured + d.draw(delimiter.After)
	}
	return text
}

func (d *drawing) draw(re *syntax.Regexp) string {
	if re == nil {
		return ""
	}
	switch re.Op {
	case syntax.OpLiteral:
		return literal(re)
	case syntax.OpCharClass:
		return d.member(re.Rune)
	case syntax.OpAnyChar, syntax.OpAnyCharNotNL:
		return d.member([]rune{' ', '~'})
	case syntax.OpCapture:
		d.captured = d.draw(re.Sub[0])
		return d.captured
	case syntax.OpAlternate:
		if d.rng != nil {
			return d.draw(re.Sub[d.rng.IntN(len(re.Sub))])
		}
		return slices.MinFunc(d.drawEach(re.Sub), plainer)
	case syntax.OpStar, syntax.OpPlus, syntax.OpQuest, syntax.OpRepeat:
		return strings.Join(d.drawEach(slices.Repeat(re.Sub, d.repeats(re))), "")
	default:
		return strings.Join(d.drawEach(re.Sub), "")
	}
}

// literal spells a literal that ignores case in lower case.
func literal(re *syntax.Regexp) string {
	text := string(re.Rune)
	if lower := strings.ToLower(text); re.Flags&syntax.FoldCase != 0 && strings.EqualFold(lower, text) {
		return lower
	}
	return text
}

func (d *drawing) drawEach(res []*syntax.Regexp) []string {
	texts := make([]string, len(res))
	for i, re := range res {
		texts[i] = d.draw(re)
	}
	return texts
}

func (d *drawing) repeats(re *syntax.Regexp) int {
	least, most := 0, -1
	switch re.Op {
	case syntax.OpPlus:
		least = 1
	case syntax.OpQuest:
		most = 1
	case syntax.OpRepeat:
		least, most = re.Min, re.Max
	}
	n := least
	if d.fill && n == 0 && most < 0 && strings.ContainsFunc(new(drawing).draw(re.Sub[0]), isWordRune) {
		n = 1
	}
	for d.rng != nil && n != most && d.rng.IntN(2) == 0 {
		n++
	}
	return n
}

// member picks from a class, given as pairs of bounds, leaning to what is readable.
func (d *drawing) member(bounds []rune) string {
	var runes []rune
	for _, r := range pattern.Readable {
		if inClass(bounds, r) {
			runes = append(runes, r)
		}
	}
	if runes == nil {
		runes = writableBounds(bounds)
	}
	switch {
	case runes == nil:
		return ""
	case slices.Contains(runes, d.favourite):
		return string(d.favourite)
	case d.rng == nil:
		return string(runes[0])
	default:
		return string(runes[min(d.rng.IntN(len(runes)), d.rng.IntN(len(runes)))])
	}
}

// inClass reports whether a rune lies between one of some sorted pairs of bounds.
func inClass(bounds []rune, r rune) bool {
	at, isBound := slices.BinarySearch(bounds, r)
	return isBound || at%2 == 1
}

// writableBounds returns the bounds of a class that can be written: the visible ones, if there are any.
func writableBounds(bounds []rune) []rune {
	valid := slices.DeleteFunc(slices.Clone(bounds), func(r rune) bool { return !utf8.ValidRune(r) })
	if slices.ContainsFunc(valid, unicode.IsPrint) {
		return slices.DeleteFunc(valid, func(r rune) bool { return !unicode.IsPrint(r) })
	}
	return append([]rune(nil), valid...)
}
