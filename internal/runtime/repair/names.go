package repair

import (
	"bytes"
	"slices"
	"strings"

	"gzl/internal/runtime/network"
	"gzl/internal/runtime/output"
	"gzl/internal/runtime/run"
	"gzl/internal/runtime/tables"
	"gzl/internal/table"
)

// Messages name tokens as the language's user knows them, and stay one readable line.
const (
	maxListed = 5 // a longer list helps nobody, and is left out
	maxQuoted = 30
)

// embeddedEnd is where a guest's input ends. Its host's line and input may well go on.
const embeddedEnd = "end of the embedded text"

const atLineEnd = " at the end of the line"

// AtEmbeddedEnd rewords an error at the end of a guest's line, for one whose host's line goes on there.
func AtEmbeddedEnd(err *output.Error) {
	if missing, ok := strings.CutSuffix(err.Message, atLineEnd); ok {
		err.Message = missing + " at the " + embeddedEnd
	}
}

func quote(text []byte) string {
	if len(text) > 0 && len(bytes.Trim(text, " \t\r\n")) == 0 && bytes.ContainsAny(text[:1], "\r\n") {
		return "line break"
	}
	return output.Quote(string(text[:min(len(text), 8*maxQuoted)]))
}

// describeToken returns the name of a token, or "" if it is only a pattern.
func describeToken(m *run.Machine, t table.TokenID) string {
	net := m.Tables.Net
	switch {
	case (t == table.EOF || t == net.Stop) && m.Embedded:
		return "the " + embeddedEnd
	case t == table.EOF || t == net.Stop:
		return "the end of input"
	case t == table.EOL || slices.Contains(net.Layout.Forced, t) || net.Tokens[t].InsertAtBreak:
		return "a line break"
	case t == table.Indent || t == net.Layout.Align || t == net.Layout.Margin:
		return "indentation"
	case t == table.Dedent:
		return "the end of a block"
	case net.Tokens[t].Text == "\n" || net.Tokens[t].Text == "\r\n":
		return "a line break"
	case net.Tokens[t].Text != "":
		return output.Quote(net.Tokens[t].Text)
	case isName(net.Tokens[t].Display):
		return withArticle(plainName(net.Tokens[t].Display))
	}
	return ""
}

func isName(display string) bool {
	return display != "" && !strings.ContainsFunc(display, func(r rune) bool { return !isWordRune(r) })
}

// abbreviations are those that grammars commonly have in their names.
var abbreviations = map[string]string{
	"id": "name", "ident": "name", "identifier": "name", "expr": "expression", "exp": "expression",
	"stmt": "statement", "stat": "statement", "decl": "declaration", "arg": "argument", "param": "parameter",
}

// plainName turns the name of a rule or a token into words.
func plainName(name string) string {
	words := strings.Fields(strings.ReplaceAll(strings.ToLower(name), "_", " "))
	for i, word := range words {
		if whole, ok := abbreviations[word]; ok {
			words[i] = whole
		}
	}
	return strings.Join(words, " ")
}

func withArticle(noun string) string {
	switch {
	case len(noun) < 2 || strings.HasSuffix(noun, "s") && !strings.HasSuffix(noun, "ss") && len(noun) > 3 || strings.HasSuffix(noun, "text") || strings.HasSuffix(noun, "content"):
		return noun
	case strings.ContainsAny(noun[:1], "aeio") || strings.HasPrefix(noun, "u") && !strings.HasPrefix(noun, "uni") && !strings.HasPrefix(noun, "us"):
		return "an " + noun
	}
	return "a " + noun
}

// describeExpected lists some of the tokens of a place, with a rule's name for those that begin it. It returns "" if they are too many.
func describeExpected(m *run.Machine, f run.Failure, tokens []table.TokenID) string {
	t, c := m.Tables, f.Candidates
	v, left := t.Vocabulary(), slices.Clone(tokens)
	if v.Encloses(c) {
		left = slices.DeleteFunc(left, func(token table.TokenID) bool { return !v.Closes.Has(token) })
	}
	var names []string
	phrases := phrasesAt(t, c)
	for len(names) <= maxListed {
		phrase := coveringPhrase(t.Net, phrases, left)
		if phrase == nil {
			break
		}
		names = append(names, withArticle(plainName(phrase.Name)))
		left = slices.DeleteFunc(left, phrase.First.Has)
	}
	if len(left) > 0 && left[0] == table.EOF {
		left = append(left[1:], table.EOF)
	}
	for _, token := range left {
		name := describeToken(m, token)
		if text := m.SpellCaptured(token, f.Captures()); text != "" {
			name = output.Quote(text)
		}
		if name != "" && !slices.Contains(names, name) {
			names = append(names, name)
		}
		if len(names) > maxListed {
			return ""
		}
	}
	if last := len(names) - 1; last > 0 {
		return strings.Join(names[:last], ", ") + " or " + names[last]
	}
	return strings.Join(names, "")
}

// describeStarted names what a token would begin at a place.
func describeStarted(m *run.Machine, c *tables.Candidates, token table.TokenID) string {
	if phrase := coveringPhrase(m.Tables.Net, phrasesAt(m.Tables, c), c.Tokens.List()); phrase != nil && phrase.First.Has(token) {
		return withArticle(plainName(phrase.Name))
	}
	return describeToken(m, token)
}

func isNearly(part, whole int) bool { return 100*part >= 85*whole }

// phrasesAt returns the rules that can begin at a place with more than one token.
func phrasesAt(t *tables.Tables, c *tables.Candidates) (found []*tables.Phrase) {
	phrases := t.Vocabulary().Phrases()
	for i := range phrases {
		if p := &phrases[i]; p.Name == tables.Operators || p.Size > 1 && isNearly(p.First.CountCommon(c.Tokens), p.Size) && !lacksPattern(t.Net, p, c) {
			found = append(found, p)
		}
	}
	return found
}

// lacksPattern reports whether a rule can begin with a token that has no fixed text and is no candidate. A place may
// refuse a few of a rule's keywords and signs, but one that refuses a kind of name or literal is not that rule's.
func lacksPattern(net *network.Network, p *tables.Phrase, c *tables.Candidates) bool {
	return slices.ContainsFunc(p.First.List(), func(t table.TokenID) bool { return net.Tokens[t].Text == "" && !c.Tokens.Has(t) })
}

// coveringPhrase returns a rule that stands for many of some tokens. Of those that cover nearly
// the most, it takes the one that the grammar uses most: an expression, and not an argument.
func coveringPhrase(net *network.Network, phrases []*tables.Phrase, tokens []table.TokenID) (best *tables.Phrase) {
	listed, patterns := net.NewTokenSet(), net.NewTokenSet()
	for _, token := range tokens {
		listed.Add(token)
		if net.Tokens[token].Text == "" {
			patterns.Add(token)
		}
	}
	covered, most := make([]int, len(phrases)), 0
	for i, p := range phrases {
		// A few literals are clearer than their rule's name.
		if count := p.First.CountCommon(listed); count > 3 || count > 1 && p.First.Meets(patterns) && p.Name != tables.Operators {
			covered[i], most = count, max(most, count)
		}
	}
	// Among equals, a name of its own says more: a property, and not a list.
	for i, p := range phrases {
		if covered[i] > 0 && isNearly(covered[i], most) &&
			(best == nil || p.Callers > best.Callers || p.Callers == best.Callers && best.IsShared && !p.IsShared && covered[i] == most) {
			best = p
		}
	}
	return best
}
