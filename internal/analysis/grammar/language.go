package grammar

import (
	"github.com/bmatcuk/doublestar/v4"

	"gzl/analysis/diag"
	"gzl/internal/analysis/syntax"
	"gzl/internal/table"
)

// applyLanguage reads the root file's @language, @alias and @first_line.
func (r *resolver) applyLanguage() {
	root := r.Syntax[0]
	if s := single[*syntax.Language](r, root, "@language"); s != nil {
		r.Language = Language{Name: s.Name.Text, Span: s.Span}
		for _, glob := range s.Globs {
			if glob.Text == "" || !doublestar.ValidatePattern(glob.Text) {
				r.report(diag.Syntax, glob.Span, "%s is not a valid glob", syntax.Quote(glob.Text))
				continue
			}
			r.Language.Globs = append(r.Language.Globs, glob.Text)
		}
	}
	for s := range only[*syntax.Alias](root.Statements) {
		r.needLanguage(s.Span, "@alias")
		for _, name := range s.Names {
			if name.Text == "" {
				r.report(diag.Syntax, name.Span, "an alias cannot be empty")
			}
			r.Language.Aliases = append(r.Language.Aliases, name.Text)
		}
	}
	if s := single[*syntax.FirstLine](r, root, "@first_line"); s != nil {
		r.needLanguage(s.Span, "@first_line")
		re := r.plainRegex(s.Pattern)
		if matchesEmpty(re) {
			r.report(diag.EmptyToken, s.Pattern.Span, "this pattern matches the empty text, so it would claim every file")
		}
		r.Language.FirstLine = re.String()
	}
}

func (r *resolver) needLanguage(span diag.Span, directive string) {
	if r.Language.Name == "" && !r.broken {
		r.report(diag.Undefined, span, "%s needs an @language in the same file", directive).Help = `write one, as in @language name "*.ext";`
	}
}

func (r *resolver) applyEditor(s *syntax.Editor) {
	setting := table.Setting{Key: s.Key.Text}
	for _, value := range s.Values {
		if value.Text == "" {
			r.report(diag.Syntax, value.Span, "this text cannot be empty").Help = "to say that there are none, write no text at all"
		}
		setting.Values = append(setting.Values, value.Text)
	}
	switch {
	case setting.Key == "comment" && len(s.Values) > 2:
		r.report(diag.Syntax, s.Values[2].Span, "a comment has an opening, and at most a closing").Help =
			"write one @editor comment for each kind of comment"
	case setting.Key == "brackets" && len(s.Values)%2 != 0:
		r.report(diag.Syntax, s.Values[len(s.Values)-1].Span, "this bracket has no partner").Help =
			`write each opening and then its closing, as in @editor brackets "(" ")" "[" "]";`
	}
	r.Editor = append(r.Editor, setting)
}
