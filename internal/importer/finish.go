package importer

import (
	"context"
	"regexp"

	"gzl/analysis/diag"
	"gzl/internal/analysis/format"
	"gzl/internal/analysis/grammar"
	"gzl/internal/analysis/peg"
	"gzl/internal/analysis/pipeline"
)

// maxRounds bounds the checks of a draft. Taking out one mark can leave another with
// nothing to rank, or leave the budget to prove that. Most drafts need two or three.
const maxRounds = 12

// finish takes out the marks that rank nothing, and reports the errors that remain as losses.
func (d *draft) finish(ctx context.Context) (*Result, error) {
	g, _ := grammar.FromText(d.print().String())
	used := usedTokens(g)
	if d.reserves != nil {
		d.reserveKeywords(g, used)
	}
	d.guessColours(g, used)
	for round, searched := 1, false; ; round++ {
		p := d.print()
		compiled, found, err := check(ctx, p.String())
		if err != nil {
			return nil, err
		}
		if round < maxRounds && (d.settleAmbiguities(p, found) || p.dropIneffective(found)) {
			continue
		}
		// A thorough check can run out of budget where a plain one does not, so a plain one has the last word.
		if round < maxRounds && !searched {
			searched, compiled.Thorough = true, true
			report, err := compiled.Diagnose(ctx)
			if err != nil {
				return nil, err
			}
			if p.dropIneffective(report.Diagnostics) {
				continue
			}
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
		if d.commits && compiled.Parser != nil {
			err = d.compareWithPEG(ctx, compiled, p)
		}
		return &Result{Text: text, Losses: d.losses}, err
	}
}

func (d *draft) settleAmbiguities(p *printer, found []diag.Diagnostic) (changed bool) {
	for _, fault := range found {
		if fault.Code == diag.Ambiguous && d.settle != nil && d.settle(p, fault) {
			changed = true
		}
	}
	return changed
}

func check(ctx context.Context, text string) (*pipeline.Result, []diag.Diagnostic, error) {
	result, err := pipeline.CompileText(ctx, text)
	if err != nil {
		return nil, nil, err
	}
	report, err := result.Diagnose(ctx)
	if err != nil {
		return nil, nil, err
	}
	return result, report.Diagnostics, nil
}

// compareWithPEG reports the rules where going back into a choice was seen to change the parse of a text.
func (d *draft) compareWithPEG(ctx context.Context, compiled *pipeline.Result, p *printer) error {
	if compiled.Network.Hidden != nil {
		d.lose(p.originOf(compiled.Network.Hidden.Span.Start), "this left recursion stands behind a term that can be empty, so the grammar was not compared with a PEG")
		return nil
	}
	report, err := peg.New(compiled.Network, compiled.Parser).Analyze(ctx)
	if err != nil {
		return err
	}
	for _, difference := range report.Differences {
		verb := "reads otherwise"
		if difference.PEGTree == "" {
			verb = "refuses"
		}
		d.lose(p.originOf(difference.Span.Start), "the imported grammar accepts %q, which a PEG %s: %s", difference.Text, verb, difference.Cause)
	}
	return nil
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

// usedTokens returns the tokens that the rules have.
func usedTokens(g *grammar.Grammar) map[grammar.TokenID]bool {
	used := map[grammar.TokenID]bool{}
	for _, r := range g.Rules {
		if r.Body != nil {
			r.Body.Walk(func(e *grammar.Expr) { used[e.Token] = used[e.Token] || e.Op == grammar.TokenRef })
		}
	}
	return used
}

// reserveKeywords makes up for the other tool's lexer, which finds a keyword whether or not one can come next.
func (d *draft) reserveKeywords(g *grammar.Grammar, used map[grammar.TokenID]bool) {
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
				words = append(words, literal(word.Text).text+caseFlag(word.Fold))
			}
		}
		if len(words) > 2 {
			d.directives = append(d.directives, words)
		}
	}
}
