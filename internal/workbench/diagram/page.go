package diagram

import (
	"cmp"
	"context"
	_ "embed"
	"errors"
	"html/template"
	"io"
	"path"
	"slices"
	"strings"

	"gzl/internal/analysis/ambiguity"
	"gzl/internal/analysis/grammar"
	"gzl/internal/analysis/pipeline"
	"gzl/internal/analysis/sample"
	"gzl/internal/visible"
)

var (
	//go:embed page.html
	pageSource string
	//go:embed page.css
	pageStylesheet string
)

// The data of page.html.
type (
	page struct {
		Title, Doc, Class string
		Globs             []string
		Start             link
		Style             template.CSS
		Rules, Tokens     []entry
		Resolved          []resolution
	}
	link  struct{ Name, Anchor string }
	entry struct {
		link
		Doc, Source, Example string
		Diagram              template.HTML
		UsedBy               []link
	}
	resolution struct {
		Rule              link
		Operator, Example string
		Line              int
		Winner, Loser     template.HTML
	}
)

// WritePage writes one self-contained HTML page about a grammar that compiled: each
// rule's diagram, comment and example, the tokens, and the resolved ambiguities.
func WritePage(ctx context.Context, w io.Writer, result *pipeline.Result, report *pipeline.Report) error {
	if result.Network == nil {
		return errors.New("the grammar has errors")
	}
	g := result.Grammar
	p := page{
		Title: cmp.Or(g.Language.Name, path.Base(g.Files[0].Path)),
		Doc:   g.Doc,
		Class: report.Class.String(),
		Globs: g.Language.Globs,
		Start: ruleLink(g.Rules[g.Start]),
		Style: template.CSS(Stylesheet + pageStylesheet),
	}
	sampler, users := sample.New(result.Network, result.Parser), usersOf(g)
	for _, d := range Definitions(g) {
		if err := ctx.Err(); err != nil {
			return err
		}
		e := entry{link: link{d.Name, d.Anchor}, Doc: d.Doc, Source: d.Listing(), UsedBy: users[d.Anchor]}
		if d.Rule != nil {
			short, _ := sampler.Example(d.Rule.ID)
			e.Diagram, e.Example = template.HTML(d.SVG()), short.Text
			p.Rules = append(p.Rules, e)
			continue
		}
		if d.Token.Kind == grammar.Regex {
			e.Example = sampler.Token(d.Token.ID)
		}
		p.Tokens = append(p.Tokens, e)
	}
	for _, r := range report.Resolved {
		p.Resolved = append(p.Resolved, showResolution(g, r))
	}
	functions := template.FuncMap{"text": plainText, "sorted": sorted, "paragraphs": paragraphs}
	return template.Must(template.New("page").Funcs(functions).Parse(pageSource)).Execute(w, p)
}

// sorted returns entries in the order of an index, which heeds neither case nor a leading "_".
func sorted(entries []entry) []entry {
	key := func(e entry) string { return strings.ToLower(strings.TrimLeft(e.Name, "_")) }
	return slices.SortedStableFunc(slices.Values(entries), func(a, b entry) int { return cmp.Compare(key(a), key(b)) })
}

func ruleLink(rule *grammar.Rule) link { return link{rule.Display, ruleAnchor(rule)} }

// usersOf lists, by anchor, the rules that mention each rule and named token.
func usersOf(g *grammar.Grammar) map[string][]link {
	users := map[string][]link{}
	for _, d := range Definitions(g) {
		if d.Rule == nil {
			continue
		}
		user := ruleLink(d.Rule)
		var visit func(*grammar.Expr)
		visit = func(e *grammar.Expr) {
			switch e.Op {
			case grammar.Ahead:
				g.Rules[e.Rule].Body.Walk(visit)
			case grammar.RuleRef, grammar.TokenRef:
				used := railroad{grammar: g}.term(e).anchor
				if list := users[used]; len(list) == 0 || list[len(list)-1] != user {
					users[used] = append(list, user)
				}
			}
		}
		d.Rule.Body.Walk(visit)
	}
	return users
}

func showResolution(g *grammar.Grammar, r ambiguity.Resolution) resolution {
	trees := Rivals(r.Winner, r.Loser)
	// A predicate has no entry of its own, and bears the name of the rule that holds it.
	owner := slices.IndexFunc(g.Rules, func(rule *grammar.Rule) bool {
		return !rule.Predicate && rule.Display == g.Rules[r.Rule].Display
	})
	start, _ := r.Span.Range()
	return resolution{
		Rule: ruleLink(g.Rules[owner]), Operator: r.Span.Text(), Line: start.Line, Example: r.Example,
		Winner: template.HTML(trees[0].SVG()), Loser: template.HTML(trees[1].SVG()),
	}
}

// plainText gives text one kind of line end, and pictures for its control characters.
func plainText(text string) string { return visible.String(strings.ReplaceAll(text, "\r\n", "\n")) }

func paragraphs(doc string) []string {
	return slices.DeleteFunc(strings.Split(plainText(doc), "\n\n"), func(p string) bool { return p == "" })
}
