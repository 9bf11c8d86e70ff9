package grammar

import (
	"errors"
	"regexp"
	resyntax "regexp/syntax"
	"slices"
	"strings"

	"gzl/analysis/diag"
	"gzl/internal/analysis/syntax"
)

const (
	// MaxRegexSize bounds a regex: its bytes with every ${name} written out, and its
	// characters with every {n} multiplied out. A token for all of a language's numbers takes 500.
	MaxRegexSize = 100_000

	// maxRegexTotal bounds the bytes and class ranges of all regexes together, which
	// ${name} and \p{L} could otherwise make thousands of times larger than the file.
	maxRegexTotal = 2 * syntax.MaxFileSize
)

// patterns holds what is known of literals and regexes.
type patterns struct {
	written   map[spelled]TokenID
	sources   map[diag.Span]*source // by the span of the pattern; nil if it is faulty
	including map[*Symbol]bool      // the tokens whose ${name} is being written out
	regexes   []regexToken
	total     int
}

func newPatterns() patterns {
	return patterns{written: map[spelled]TokenID{}, sources: map[diag.Span]*source{}, including: map[*Symbol]bool{}}
}

// A source is a regex in plain RE2 syntax, as pieces that remember where they were written.
type source struct {
	pieces []syntax.Piece
	fold   bool
	whole  diag.Span
	regex  *resyntax.Regexp // unless it has a \k
}

func (s *source) text() string {
	var text strings.Builder
	for _, piece := range s.pieces {
		text.WriteString(piece.Text)
	}
	return text.String()
}

func (s *source) part(start, end int) *source {
	return &source{pieces: s.pieces[start:end], fold: s.fold, whole: s.whole}
}

// locate returns where the first occurrence of some text was written, or else the whole regex.
func (s *source) locate(text string) diag.Span {
	span, at := s.whole, 0
	start := strings.Index(s.text(), text)
	for _, piece := range s.pieces {
		if at <= start && start < at+len(piece.Text) {
			span.Start = piece.Span.Start
		}
		if start >= 0 && at < start+len(text) {
			span.End = piece.Span.End
		}
		at += len(piece.Text)
	}
	return span
}

func isBackReference(p syntax.Piece) bool { return strings.HasPrefix(p.Text, `\k<`) }

func noMatch() *resyntax.Regexp { return &resyntax.Regexp{Op: resyntax.OpNoMatch} }

// plainRegex returns what a literal or regex matches where it is no token: nothing, if it is faulty.
func (r *resolver) plainRegex(pattern syntax.Token) *resyntax.Regexp {
	s := r.source(pattern)
	if s == nil {
		return noMatch()
	}
	if s.regex == nil {
		r.report(diag.Syntax, pattern.Span, `only a token's own pattern can use \k`)
		return noMatch()
	}
	return s.regex
}

// source translates a literal or regex, once. It returns nil for a faulty one.
func (r *resolver) source(pattern syntax.Token) *source {
	s, done := r.patterns.sources[pattern.Span]
	if done || !pattern.Present() {
		return s
	}
	s = r.translate(pattern)
	if s != nil && !slices.ContainsFunc(s.pieces, isBackReference) {
		s.regex = r.parseRegex(s, "")
		if s.regex == nil {
			s = nil
		}
	}
	r.patterns.sources[pattern.Span] = s
	return s
}

// translate writes out each ${name}, and refuses anchors.
func (r *resolver) translate(pattern syntax.Token) *source {
	s := &source{pieces: pattern.Pieces(), fold: pattern.Fold, whole: pattern.Span}
	if pattern.Kind == syntax.Literal {
		s.pieces = []syntax.Piece{{Span: pattern.Span, Text: regexp.QuoteMeta(pattern.Text)}}
	}
	size, sound, quoted := 0, true, false
	for i, piece := range s.pieces {
		name := piece.Reference()
		switch {
		case quoted || piece.Text == `\Q`:
			quoted = piece.Text != `\E`
		case name.Present():
			s.pieces[i].Text = r.include(name)
			sound = sound && s.pieces[i].Text != ""
		case isAnchor(s.pieces, i):
			r.report(diag.Syntax, piece.Span, "a regex has no anchors such as %s", piece.Text).Help =
				`a token always matches where the last one ended; write \^ or \$ for the character, t: $bol /re/; for the start of a line, or t: /re/ !/follow/; for what must not follow`
			sound = false
		}
		size, r.patterns.total = size+len(s.pieces[i].Text), r.patterns.total+len(s.pieces[i].Text)
		if r.patterns.total > maxRegexTotal {
			r.report(diag.Limit, diag.Span{File: r.Files[0]}, "this grammar's regexes are too large together, once each ${name} and class is written out")
			return nil
		}
		if size > MaxRegexSize {
			r.report(diag.Limit, pattern.Span, "this regex is too large once each ${name} is written out")
			return nil
		}
	}
	if !sound {
		return nil
	}
	return s
}

func isAnchor(pieces []syntax.Piece, i int) bool {
	if pieces[i].Text == "^" && i >= 2 && pieces[i-1].Text == "{" && strings.EqualFold(pieces[i-2].Text, `\p`) {
		return false // \p{^Greek}
	}
	return slices.Contains([]string{"^", "$", `\A`, `\z`, `\b`, `\B`}, pieces[i].Text)
}

// include returns the text that stands for ${name}, or "" if there is none.
func (r *resolver) include(name syntax.Token) string {
	symbol := r.names.bound[name.Span]
	if symbol == nil {
		return ""
	}
	def, ok := symbol.Statement.(*syntax.TokenDef)
	switch {
	case !ok:
		r.report(diag.Undefined, name.Span, "%s is an inserted token, which has no text for a regex to use", name.Text)
		return ""
	case r.patterns.including[symbol]:
		r.report(diag.Unproductive, name.Span, "the token %s is defined in terms of itself", name.Text).Help =
			"only a rule can be recursive"
		return ""
	case len(r.patterns.including) >= syntax.MaxNesting:
		r.report(diag.Limit, name.Span, "tokens include each other more than %d deep", syntax.MaxNesting)
		return ""
	}
	r.patterns.including[symbol] = true
	s := r.source(def.Pattern)
	delete(r.patterns.including, symbol)
	switch {
	case s == nil:
		return ""
	case s.regex == nil:
		r.report(diag.Syntax, name.Span, `%s uses \k, so it cannot be part of another token`, name.Text)
		return ""
	case s.fold:
		return "(?i:" + s.text() + ")"
	default:
		return "(?:" + s.text() + ")"
	}
}

// parseRegex returns a simplified tree with no capture but the one named, or nil after an error.
func (r *resolver) parseRegex(s *source, capture string) *resyntax.Regexp {
	flags := resyntax.Perl | resyntax.DotNL
	if s.fold {
		flags |= resyntax.FoldCase
	}
	re, err := resyntax.Parse(s.text(), flags)
	if fault, ok := errors.AsType[*resyntax.Error](err); ok {
		r.reportRegex(s, fault)
		return nil
	}
	r.patterns.total += classRanges(re)
	if regexSize(re) > MaxRegexSize {
		r.report(diag.Limit, s.whole, "this regex is too large once its repetitions are multiplied out")
		return nil
	}
	return dropCaptures(re, capture).Simplify()
}

func (r *resolver) reportRegex(s *source, fault *resyntax.Error) {
	span := s.locate(fault.Expr)
	d := r.report(diag.Syntax, span, "in this regex: %s", fault.Code)
	rest := span.File.Text[span.Start:]
	switch {
	case fault.Code == resyntax.ErrLarge || fault.Code == resyntax.ErrNestingDepth:
		d.Code = diag.Limit
	case fault.Code == resyntax.ErrInvalidRepeatSize:
		d.Help = "a count is at most 1000, nested ones multiplied, and the smaller comes first"
	case fault.Expr == `\u`:
		d.Help = `write a code point as \x{1F600}`
	case slices.ContainsFunc([]string{"(?=", "(?!", "(?<=", "(?<!"}, func(look string) bool { return strings.HasPrefix(rest, look) }):
		d.Message = "a regex cannot look ahead or behind"
		d.Help = "write t: !/before/ /re/ !/follow/; for what must not precede or follow a token, or use & and ! in a rule"
	}
}

func regexSize(re *resyntax.Regexp) int {
	size := 1
	if re.Op == resyntax.OpLiteral {
		size = len(re.Rune)
	}
	for _, sub := range re.Sub {
		size += regexSize(sub)
	}
	if re.Op == resyntax.OpRepeat {
		size *= max(re.Min, re.Max, 1)
	}
	return size
}

func classRanges(re *resyntax.Regexp) int {
	count := len(re.Rune) / 2
	for _, sub := range re.Sub {
		count += classRanges(sub)
	}
	return count
}

func dropCaptures(re *resyntax.Regexp, keep string) *resyntax.Regexp {
	for i, sub := range re.Sub {
		re.Sub[i] = dropCaptures(sub, keep)
	}
	if re.Op != resyntax.OpCapture {
		return re
	}
	if keep == "" || re.Name != keep {
		return re.Sub[0]
	}
	re.Cap = 1
	return re
}

func isLazy(re *resyntax.Regexp) bool {
	repeats := re.Op == resyntax.OpStar || re.Op == resyntax.OpPlus || re.Op == resyntax.OpQuest
	return repeats && re.Flags&resyntax.NonGreedy != 0 || slices.ContainsFunc(re.Sub, isLazy)
}
