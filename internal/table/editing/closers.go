package editing

import (
	"cmp"
	"slices"
	"strings"

	"gzl/internal/table"
)

// Pairs returns the brackets and blocks of a grammar's Rules, for less than it costs to work out all of those.
func Pairs(g *table.Grammar) []Pair {
	r := &Rules{}
	r.guessBrackets(g)
	r.guessBlocks(g)
	guessed := r.Blocks
	r.correct(g.Editor)
	// A grammar may keep its blocks from editors, which would match their words wherever they stand.
	if len(r.Blocks) == 0 {
		r.Blocks = guessed
	}
	return append(r.Brackets, r.Blocks...)
}

// Clauses returns the words that go on with a block, as "else" does.
func Clauses(g *table.Grammar) []string {
	r := Of(g)
	return append(r.Outdent, r.IndentAfter...)
}

// Markers open and close text that can hold a line break.
type Markers struct {
	Pair         Pair
	Interpolates bool // they hold code within a string
}

// LineComment returns the opener of the comment that ends with its line, or "".
func LineComment(g *table.Grammar) string { return comments(g).LineComment }

func comments(g *table.Grammar) *Rules {
	r := &Rules{}
	r.guessComments(g, func(opener string) bool { return !isWord(opener) })
	return r
}

// Spanning returns the markers of the block comment, of the strings that can hold a line break, and of the interpolations in those.
// An interpolation follows the first string that can hold it.
func Spanning(g *table.Grammar) (pairs []Markers) {
	if block := comments(g).BlockComment; block[0] != "" {
		pairs = append(pairs, Markers{Pair: block})
	}
	quotes := make([][]rune, len(g.Tokens))
	for id := range quotes {
		quotes[id] = slices.DeleteFunc(tokenReader(g, table.TokenID(id)).marks(), func(c rune) bool { return !IsQuoteMark(c) })
	}
	for _, machine := range g.Machines {
		for _, option := range next(g, machine.Start) {
			if option.Kind != table.Shift || len(quotes[option.Symbol]) == 0 {
				continue
			}
			for _, then := range []table.StateID{table.None, option.To} {
				quoted := newStep(g)
				quoted.enterToken(table.TokenID(option.Symbol), continuation{state: then})
				pairs = addSpanning(pairs, quoted.reader, quotes[option.Symbol])
			}
		}
	}
	return pairs
}

// addSpanning adds those of some quotes, single or tripled, between which a reader takes a line break.
func addSpanning(list []Markers, quoted reader, quotes []rune) []Markers {
	for _, mark := range quotes {
		for _, quote := range []string{string(mark), strings.Repeat(string(mark), 3)} {
			markers := Markers{Pair: Pair{quote, quote}}
			if slices.Contains(list, markers) {
				break
			}
			if inside := quoted.read(quote + "x\nx"); !inside.complete && inside.read(quote).complete {
				list = addInterpolations(append(list, markers), inside)
				break
			}
		}
	}
	return list
}

// addInterpolations adds the literals that can come next in a string, and are a sign and a bracket.
func addInterpolations(list []Markers, inside reader) []Markers {
	for _, t := range inside.threads {
		text := inside.g.Tokens[t.token].Text
		if len(text) == 2 && (text[1] == '(' || text[1] == '{') {
			closer := strings.NewReplacer("(", ")", "{", "}").Replace(text[1:])
			list = add(list, Markers{Pair{text, closer}, true})
		}
	}
	return list
}

// Spellings returns the text of each token that has only one, whether it is a literal or a pattern.
func Spellings(g *table.Grammar) []string {
	texts := make([]string, len(g.Tokens))
	for id, token := range g.Tokens {
		if token.Recall == nil && len(token.Pattern) > 0 {
			texts[id] = cmp.Or(token.Text, onlyText(g, token.Pattern))
		}
	}
	return texts
}

func onlyText(g *table.Grammar, pattern table.Pattern) (text string) {
	for inst := pattern[0]; inst.Class != table.Match; inst = pattern[inst.Next] {
		if inst.Class == table.Fork || len(text) > len(pattern) {
			return ""
		}
		class := g.Classes[inst.Class]
		if len(class) != 2 || class[0] != class[1] {
			return ""
		}
		text += string(class[0])
	}
	return text
}

// Closers returns the markers that end the free text of a token, such as a string or a block comment.
// The empty one is among them if that text needs no end, and there are none if the token has no free text.
func Closers(g *table.Grammar, token table.TokenID) (closers []string) {
	for _, inst := range g.Tokens[token].Pattern {
		if inst.Class < 0 || !holds(g.Classes[inst.Class], ' ') || !holds(g.Classes[inst.Class], 'x') {
			continue
		}
		rest := newStep(g)
		rest.enterInst(thread{token, inst.Next, continuation{state: table.None}})
		if closer, ok := rest.ending(); ok {
			closers = add(closers, closer)
		}
	}
	return closers
}

// FirstMarks returns the characters that can begin a token's marker.
func FirstMarks(g *table.Grammar, token table.TokenID) string {
	return string(tokenReader(g, token).marks())
}

// Spell returns the shortest marker that a pattern matches, if it matches any.
func Spell(g *table.Grammar, pattern table.Pattern) (string, bool) {
	return patternReader(g, pattern).ending()
}
