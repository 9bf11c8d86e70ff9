package sample

import (
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"gzl/internal/analysis/facts"
	"gzl/internal/analysis/grammar"
	"gzl/internal/table"
)

// A writer lays tokens out. Tokens with no text shape the gap before the next one that has some.
type writer struct {
	strings.Builder
	*Sampler
	spacing spacing

	last     string    // the last token on this line
	gap      facts.Gap // all that is asked of the gap since then; its Scope is the latest that allows trivia
	level    int       // of $indent
	prefixes []string  // of the open blocks, outermost first
	aligns   int       // how many blocks open at the next token

	captures map[string][]string // by name, innermost last
	owed     []capture           // of the tokens that an inserted token is owed for
}

type capture struct{ name, text string }

func (s *Sampler) write(tokens []grammar.TokenID, gaps []facts.Gap, spell func(grammar.TokenID) string, spacing spacing) string {
	w := writer{Sampler: s, spacing: spacing, captures: map[string][]string{}}
	for i, id := range tokens {
		w.gap = w.gap.Join(gaps[i])
		token := s.net.Grammar.Tokens[id]
		switch {
		case id == grammar.EOL:
			w.WriteString("\n")
			w.last, w.gap = "", facts.Gap{}
		case id == grammar.Indent:
			w.level++
		case id == grammar.Dedent:
			w.dedent()
		case token.Layout == table.Align:
			w.aligns++
		case token.Layout == table.Margin:
			w.gap.Break = w.gap.Break || !w.atLineStart()
		case token.Kind == grammar.Inserted && len(token.Insert.For) > 0:
			if len(w.owed) > 0 {
				w.keep(w.owed[0])
				w.owed = w.owed[1:]
			}
		case token.Kind == grammar.Inserted:
			w.gap.Break = w.gap.Break || i+1 < len(tokens) && !slices.Contains(token.Insert.Before, tokens[i+1])
		default:
			w.token(token, w.withCaptures(token, spell(id)))
		}
	}
	return w.String()
}

func (w *writer) dedent() {
	switch {
	case w.aligns > 0:
		w.aligns--
	case len(w.prefixes) > 0:
		w.prefixes = w.prefixes[:len(w.prefixes)-1]
	default:
		w.level = max(w.level-1, 0)
	}
}

// line returns what is written of the current line.
func (w *writer) line() string { return w.String()[strings.LastIndexByte(w.String(), '\n')+1:] }

func (w *writer) atLineStart() bool { return w.Len() == 0 || w.String()[w.Len()-1] == '\n' }

func (w *writer) token(token *grammar.Token, text string) {
	if text == "" {
		return
	}
	f := &w.fillers()[w.gap.Scope]
	w.WriteString(w.trivia(f, token, text))
	if w.atLineStart() && w.Len()+w.level > 0 {
		w.WriteString(strings.Join(w.prefixes, "") + strings.Repeat(f.space[blank], 2*(w.level+min(w.aligns, 1))))
	}
	for ; w.aligns > 0; w.aligns-- {
		width := utf8.RuneCountInString(w.line()) - utf8.RuneCountInString(strings.Join(w.prefixes, ""))
		w.prefixes = append(w.prefixes, strings.Repeat(" ", max(width, 0)))
	}
	if token.Layout == table.Prefix {
		w.prefixes = append(w.prefixes, text)
	}
	w.WriteString(text)
	w.last, w.gap = text, facts.Gap{}
}

// trivia chooses what to put before a token: as its gap asks, and so that it does not follow a character that it must not.
func (w *writer) trivia(f *filler, token *grammar.Token, text string) string {
	var wanted string
	switch {
	case w.gap.Adjacent:
		return ""
	case w.gap.Break:
		return f.lineBreak
	case w.gap.Apart:
		wanted = f.space[separator]
	case w.last != "" && !w.atLineStart():
		wanted = f.space[w.spacing(w.last, text)]
	}
	for _, trivia := range []string{wanted, "", f.space[blank], f.lineBreak} {
		before, _ := utf8.DecodeLastRuneInString("\n" + w.String()[max(w.Len()-utf8.UTFMax, 0):] + trivia)
		if !inClass(token.NotAfter, before) {
			return trivia
		}
	}
	return wanted
}

// withCaptures puts the live capture in place of a token's \k, and applies the token's effects.
func (w *writer) withCaptures(token *grammar.Token, text string) string {
	var captured capture
	if token.Capture != "" || token.Recall != "" {
		start, end := w.speller.group(token, text)
		captured = capture{token.Capture, text[start:end]}
		if live := w.captures[token.Recall]; token.Recall != "" && len(live) > 0 {
			text = text[:start] + live[len(live)-1] + text[end:]
		}
	}
	if live := w.captures[token.Ends]; token.Ends != "" && len(live) > 0 {
		w.captures[token.Ends] = live[:len(live)-1]
	}
	if w.openers.Has(token.ID) {
		w.owed = append(w.owed, captured)
	} else {
		w.keep(captured)
	}
	return text
}

func (w *writer) keep(c capture) {
	if c.name != "" {
		w.captures[c.name] = append(w.captures[c.name], c.text)
	}
}

// group returns where a token's one group lies in a text of it.
func (s *speller) group(token *grammar.Token, text string) (start, end int) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.groups[token.ID] == nil {
		re, err := regexp.Compile(`^(?:` + token.Regex.String() + `)$`)
		if err != nil {
			return 0, 0
		}
		s.groups[token.ID] = re
	}
	if found := s.groups[token.ID].FindStringSubmatchIndex(text); len(found) > 2 && found[2] >= 0 {
		return found[2], found[3]
	}
	return 0, 0
}
