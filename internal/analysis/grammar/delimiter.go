package grammar

import (
	resyntax "regexp/syntax"

	"gzl/analysis/diag"
	"gzl/internal/table"
)

// delimited splits a regex that has a group and its \k<name> into its opening and its closing.
func (r *resolver) delimited(s *source) (*resyntax.Regexp, *Delimiter) {
	back, name := s.backReference()
	refuse := func(message string) (*resyntax.Regexp, *Delimiter) {
		r.report(diag.Syntax, s.pieces[back].Span, "%s", message).Help =
			`a delimited token has an opening with one named group, then .*?, then a closing, as in /<(?<tag> \w+)> .*? <\/\k<tag>>/`
		return noMatch(), nil
	}
	gap := delimitedGap(s, back)
	if gap < 0 {
		return refuse(`\k must stand once, after .*?, and outside every group and choice`)
	}
	opening := r.parseRegex(s.part(0, gap), name)
	before := r.parseRegex(s.part(gap+len(".*?"), back), "")
	after := r.parseRegex(s.part(back+1, len(s.pieces)), "")
	if opening == nil || before == nil || after == nil {
		return noMatch(), nil
	}
	if table.Groups(opening) != 1 {
		return refuse("the opening must have exactly one group named " + name)
	}
	return opening, &Delimiter{Name: name, Before: before, After: after}
}

// delimitedGap returns the index of the ".*?" between the opening and the closing,
// or -1 if the regex does not have the form of a delimited token.
func delimitedGap(s *source, back int) int {
	gap, depth := -1, 0
	for i, piece := range s.pieces {
		switch {
		case piece.Text == "(":
			depth++
		case piece.Text == ")":
			depth--
		case piece.Text == "|" && depth == 0, isBackReference(piece) && (depth != 0 || i != back):
			return -1
		case depth == 0 && i+len(".*?") <= back && s.part(i, i+len(".*?")).text() == ".*?":
			gap = i
		}
	}
	return gap
}
