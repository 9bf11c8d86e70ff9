package importer

import (
	"cmp"
	resyntax "regexp/syntax"
	"slices"
	"strings"
	"unicode"

	"gzl/internal/analysis/grammar"
	"gzl/internal/analysis/pattern"
)

// guessColours adds a @highlight for the tokens whose patterns suggest a type that their names do not.
func (d *draft) guessColours(g *grammar.Grammar, used map[grammar.TokenID]bool) {
	byType := map[string][]string{}
	for _, t := range g.Tokens {
		trivia := slices.ContainsFunc(d.allows, func(a allow) bool { return slices.Contains(a.trivia, t.Name) })
		if t.Regex == nil || !used[t.ID] && !trivia {
			continue
		}
		if kind := cmp.Or(d.colours[t.Name], guessColour(t, trivia)); kind != "" && !strings.HasSuffix(strings.ToLower(t.Name), kind) {
			byType[kind] = append(byType[kind], t.Display)
		}
	}
	for _, kind := range []string{"comment", "string", "number", "keyword", "operator"} {
		if len(byType[kind]) > 0 {
			d.addList("@highlight "+kind, ",", byType[kind])
		}
	}
}

func guessColour(t *grammar.Token, trivia bool) string {
	switch {
	case strings.Contains(strings.ToLower(t.Name), "comment"):
		if t.IsWord() {
			return ""
		}
		return "comment"
	case t.Kind == grammar.Literal:
		if !trivia && t.Text != "" && strings.Trim(t.Text, "+-*/%=<>!&|^~") == "" {
			return "operator"
		}
		return ""
	case t.Name == "":
		return ""
	}
	matches := func(texts ...string) bool { return slices.ContainsFunc(texts, pattern.Of(t).Matches) }
	switch {
	case matches("a", "A", " ", "+"):
	case trivia:
		if matches("//a b", "//a b\n", "/*a b*/", "#a b", "#a b\n", "--a b", "--a b\n", ";a b", ";a b\n", "%a b", "%a b\n", "(*a b*)") {
			return "comment"
		}
	case matches(`"a"`, `'a'`, `"""a"""`):
		return "string"
	case matches("1", "1.5", "0x1F", "017", "0b1", "1e5"):
		return "number"
	case isWordList(t.Regex):
		return "keyword"
	}
	return ""
}

// isWordList reports whether a regex matches only a few words, as `true | false` does.
func isWordList(re *resyntax.Regexp) bool {
	switch re.Op {
	case resyntax.OpLiteral, resyntax.OpCharClass:
		few := re.Op == resyntax.OpLiteral || len(re.Rune) > 0 && len(re.Rune) <= 4 && re.Rune[0] == re.Rune[1]
		return few && !slices.ContainsFunc(re.Rune, func(r rune) bool { return !unicode.IsLetter(r) && r != '_' })
	case resyntax.OpConcat, resyntax.OpAlternate, resyntax.OpQuest, resyntax.OpCapture, resyntax.OpEmptyMatch:
		return !slices.ContainsFunc(re.Sub, func(sub *resyntax.Regexp) bool { return !isWordList(sub) })
	}
	return false
}
