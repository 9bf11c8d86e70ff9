package grammar

import (
	"cmp"
	"maps"
	resyntax "regexp/syntax"
	"slices"
	"strings"

	"gzl/analysis/diag"
	"gzl/internal/analysis/syntax"
	"gzl/internal/lazy"
	"gzl/internal/table"
)

// A regexToken is a token that may capture or recall a text, with its pattern as written.
type regexToken struct {
	*Token
	source *source
}

// A group is a named group written in a regex, and not in one that it includes.
type group struct {
	name        string
	first, last int // the pieces that hold its name
}

// marker renames the group or \k that a token uses, so that parsing keeps no other group.
const marker = "gzl_marked_group"

var groupOpening = lazy.Regexp(`^\(\?P?<$`)

func (s *source) groups() []group {
	var groups []group
	for i, piece := range s.pieces {
		if piece.Text != "<" {
			continue
		}
		opens := func(length int) bool { return i >= length && groupOpening().MatchString(s.part(i-length, i+1).text()) }
		if !opens(len("(?")) && !opens(len("(?P")) {
			continue
		}
		if end := slices.IndexFunc(s.pieces[i:], func(p syntax.Piece) bool { return p.Text == ">" }); end > 1 {
			groups = append(groups, group{s.part(i+1, i+end).text(), i + 1, i + end - 1})
		}
	}
	return groups
}

func (s *source) span(g group) diag.Span {
	span := s.pieces[g.first].Span
	span.End = s.pieces[g.last].Span.End
	return span
}

// backReference returns the index of the first \k<name> among the pieces, and its name.
func (s *source) backReference() (int, string) {
	at := slices.IndexFunc(s.pieces, isBackReference)
	return at, strings.TrimSuffix(strings.TrimPrefix(s.pieces[at].Text, `\k<`), ">")
}

// replacing returns s with some text in place of the pieces from first to last.
func (s *source) replacing(first, last int, text string) *source {
	piece := syntax.Piece{Span: s.pieces[first].Span, Text: text}
	return &source{pieces: slices.Replace(slices.Clone(s.pieces), first, last+1, piece), fold: s.fold, whole: s.whole}
}

// setRegex gives a token its regex. A faulty one matches nothing.
func (r *resolver) setRegex(t *Token, pattern syntax.Token) {
	t.Kind, t.Regex = Regex, noMatch()
	s := r.source(pattern)
	if s == nil {
		return
	}
	if s.regex != nil {
		t.Regex = s.regex
	} else {
		t.FoldRecall = s.fold
		_, name := s.backReference()
		if text := s.text(); strings.Contains(text, "(?<"+name+">") || strings.Contains(text, "(?P<"+name+">") {
			t.Regex, t.Delimiter = r.delimited(s)
		} else {
			r.setRecall(t, s)
		}
	}
	t.Lazy = isLazy(t.Regex)
	r.patterns.regexes = append(r.patterns.regexes, regexToken{t, s})
}

// setRecall gives a token its regex, with an empty group in place of the \k.
func (r *resolver) setRecall(t *Token, s *source) {
	at, name := s.backReference()
	marked := s.replacing(at, at, "(?<"+marker+">)")
	if second := slices.IndexFunc(marked.pieces, isBackReference); second >= 0 {
		r.report(diag.Syntax, marked.pieces[second].Span, `a token can have only one \k`)
		return
	}
	re := r.parseRegex(marked, marker)
	if re == nil {
		return
	}
	if topGroup(re) == nil {
		r.report(diag.Syntax, s.pieces[at].Span, `\k must stand outside every choice and repetition`).Help = "make a token of each alternative"
		return
	}
	t.Regex, t.Recall = re, name
}

// topGroup returns the group of a regex, or nil if it lies within a choice or a repetition.
func topGroup(re *resyntax.Regexp) *resyntax.Regexp {
	if re.Op == resyntax.OpCapture {
		return re
	}
	if re.Op == resyntax.OpConcat {
		for _, sub := range re.Sub {
			if found := topGroup(sub); found != nil {
				return found
			}
		}
	}
	return nil
}

// linkCaptures makes a capture of each named group that a \k or an "ends" asks for,
// and lets each \k stand for whatever those groups match.
func (r *resolver) linkCaptures() {
	wanted := map[string]bool{}
	for _, t := range r.Tokens {
		wanted[t.Recall], wanted[t.Ends] = true, true
	}
	captors, written := map[string][]regexToken{}, map[string]bool{}
	for _, t := range r.patterns.regexes {
		if t.Delimiter != nil {
			continue
		}
		for _, g := range t.source.groups() {
			written[g.name] = true
			if wanted[g.name] && r.setCapture(t, g) {
				captors[g.name] = append(captors[g.name], t)
			}
		}
	}
	check := func(name syntax.Token) {
		if written[name.Text] || r.broken {
			return
		}
		if d := r.undefined(name, maps.Keys(written), "no token captures %s"); d.Help == "" {
			d.Help = "write the group (?<" + name.Text + "> ...) in the token whose text is to be kept"
		}
	}
	for _, t := range r.patterns.regexes {
		if t.Recall == "" {
			continue
		}
		at, name := t.source.backReference()
		span := t.source.pieces[at].Span
		span.Start, span.End = span.Start+len(`\k<`), span.End-len(">")
		check(syntax.Token{Kind: syntax.Name, Span: span, Text: name})
		topGroup(t.Regex).Sub = []*resyntax.Regexp{r.recallable(captors[name], t.FoldRecall)}
	}
	for def := range only[*syntax.TokenDef](r.statements) {
		if def.Ends.Present() && !r.names.replaced[def] {
			check(def.Ends)
		}
	}
}

// setCapture makes a token keep the text of one of its groups, or reports why it cannot.
func (r *resolver) setCapture(t regexToken, g group) bool {
	span := t.source.span(g)
	if t.Capture != "" {
		r.report(diag.Syntax, span, "a token can capture only one text, and this one already captures %s", t.Capture)
		return false
	}
	if t.source.regex == nil {
		r.report(diag.Syntax, span, `a token with \k cannot capture a text too`).Help = "make two tokens of it"
		return false
	}
	t.source = t.source.replacing(g.first, g.last, marker)
	re := r.parseRegex(t.source, marker)
	if re == nil || topGroup(re) == nil || table.Groups(re) != 1 {
		r.report(diag.Syntax, span, "the group %s must stand outside every choice and repetition", g.name).Help = "make a token of each alternative"
		return false
	}
	t.Regex, t.Capture = re, g.name
	return true
}

// recallable returns a regex for all that some tokens can capture.
func (r *resolver) recallable(captors []regexToken, fold bool) *resyntax.Regexp {
	choice := &resyntax.Regexp{Op: resyntax.OpAlternate}
	for _, t := range captors {
		re := t.Regex
		if fold && !t.source.fold {
			groups := t.source.groups()
			g := groups[slices.IndexFunc(groups, func(g group) bool { return g.name == t.Capture })]
			folded := t.source.replacing(g.first, g.last, marker)
			folded.fold = true
			re = cmp.Or(r.parseRegex(folded, marker), re)
		}
		choice.Sub = append(choice.Sub, topGroup(re).Sub[0])
	}
	if len(choice.Sub) == 0 {
		return noMatch()
	}
	return choice
}
