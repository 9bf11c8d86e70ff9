package importer

import (
	"context"
	"regexp"

	"gzl/analysis"
	"gzl/analysis/diag"
	"gzl/analysis/format"
	"gzl/analysis/grammar"
)

// maxRounds bounds the checks of a draft. Taking out one mark can leave another
// with nothing to rank, but hardly ever twice over.
const maxRounds = 4

// finish takes out the marks that rank nothing, and reports the errors that remain as losses.
func (d *draft) finish(ctx context.Context) (*Result, error) {
	d.reserveKeywords()
	for round := 1; ; round++ {
		p := d.print()
		found, err := check(ctx, p.String())
		if err != nil {
			return nil, err
		}
		if round < maxRounds && p.dropIneffective(found) {
			continue
		}
		text, faults := format.Source(&diag.File{Text: p.String()})
		if diag.HasErrors(faults) { // it passes a limit of the notation
			for i := range faults {
				faults[i] = diag.Diagnostic{Code: faults[i].Code, Span: p.originOf(faults[i].Span.Start), Message: "as .gzl: " + faults[i].Message}
			}
			return &Result{Errors: faults}, nil
		}
		for _, fault := range found {
			if fault.Code.Severity() == diag.Error {
				d.lose(p.originOf(fault.Span.Start), "the imported grammar has error[%s]: %s", fault.Code, fault.Message)
			}
		}
		return &Result{Text: text, Losses: d.losses}, nil
	}
}

func check(ctx context.Context, text string) ([]diag.Diagnostic, error) {
	result, err := analysis.CompileText(ctx, text)
	if err != nil {
		return nil, err
	}
	report, err := result.Check(ctx)
	if err != nil {
		return nil, err
	}
	return report.Diagnostics, nil
}

// dropIneffective takes the operators that diagnostics point at out of the draft, and reports whether there were any.
func (p *printer) dropIneffective(found []diag.Diagnostic) (dropped bool) {
	for _, fault := range found {
		if unmark := p.unmark[fault.Span.Start]; fault.Code == diag.IneffectiveOperator && unmark != nil {
			unmark()
			dropped = true
		}
	}
	return dropped
}

// reserveKeywords makes up for the other tool's lexer, which finds a keyword whether or not one can come next.
func (d *draft) reserveKeywords() {
	if d.reserves == nil {
		return
	}
	g, _ := grammar.FromText(d.print().String())
	used := map[grammar.TokenID]bool{}
	for _, r := range g.Rules {
		if r.Body != nil {
			r.Body.Walk(func(e *grammar.Expr) { used[e.Token] = used[e.Token] || e.Op == grammar.TokenRef })
		}
	}
	for _, t := range g.Tokens {
		if t.Kind != grammar.Regex || t.Name == "" || t.Regex == nil || !used[t.ID] {
			continue
		}
		whole, err := regexp.Compile(`^(?:` + t.Regex.String() + `)$`)
		if err != nil {
			continue // the check reports it
		}
		words := []string{"@reserve", t.Name}
		for _, word := range g.Tokens {
			if word.Kind == grammar.Literal && whole.MatchString(word.Text) && d.reserves(t, word) {
				words = append(words, literal(word.Text).text+map[bool]string{true: "i"}[word.Fold])
			}
		}
		if len(words) > 2 {
			d.directives = append(d.directives, words)
		}
	}
}
