package grammartest

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"gzl/analysis/diag"
	"gzl/parser"
)

// Run returns the failures of the suite's cases, at their places in the test file. One
// that Update can mend has a Fix. Coverage may be nil. The error is the context's.
func (s *Suite) Run(ctx context.Context, g *parser.Grammar, coverage *Coverage) ([]diag.Diagnostic, error) {
	var failures []diag.Diagnostic
	for _, c := range s.Cases {
		var results []result
		for _, in := range c.inputs {
			r, err := parse(ctx, g, in, coverage)
			if err != nil {
				return nil, err
			}
			results = append(results, r)
			failures = append(failures, c.checkColors(ctx, g, in)...)
			failures = append(failures, c.checkBindings(ctx, g, in)...)
		}
		failures = append(failures, c.check(results)...)
	}
	diag.Sort(failures)
	return failures, ctx.Err()
}

// A result is what became of an input.
type result struct {
	*Input
	tree   *parser.Tree
	errors []*parser.Error
}

func parse(ctx context.Context, g *parser.Grammar, in *Input, coverage *Coverage) (result, error) {
	r, builder := result{Input: in}, g.NewBuilder(in.Text)
	var taken []alternative
	err := g.Run(in.Text, parser.Events, parser.Options{Context: ctx, Recover: true}, func(b *parser.Batch) error {
		builder.Add(b.Offset, b.Events)
		r.errors = append(r.errors, b.Errors...)
		for _, e := range b.Events {
			if e.Kind == parser.Close {
				taken = append(taken, alternative{e.Rule, int(e.Alternative)})
			}
		}
		return nil
	})
	if err == nil && len(r.errors) == 0 {
		r.tree = builder.Tree()
		coverage.take(taken)
	}
	return r, err
}

func (c *Case) failure(span diag.Span, message string) diag.Diagnostic {
	if c.Name != "" {
		message = c.Name + ": " + message
	}
	return diag.Diagnostic{Code: Failed, Span: span, Message: message}
}

func (c *Case) check(results []result) (failures []diag.Diagnostic) {
	wantErrors := c.ending == hasErrors || c.ending == isRejected
	for _, r := range results {
		if wantErrors && len(r.errors) == 0 {
			failures = append(failures, c.failure(r.whole, "this parses, but should have a syntax error"))
		} else if !wantErrors && len(r.errors) > 0 {
			first := r.errors[0]
			failures = append(failures, c.failure(r.span(int(first.Start), int(first.End)), first.Message))
		}
	}
	switch {
	case len(failures) > 0:
		return failures
	case c.ending == hasTree:
		return c.checkTrees(results)
	case c.ending == hasErrors:
		return c.checkErrors(results)
	}
	return nil
}

func (c *Case) checkTrees(results []result) []diag.Diagnostic {
	var got []string
	for _, r := range results {
		got = append(got, atomsOf(r.tree.String())...)
	}
	want := atomsOf(c.body.Text())
	if slices.EqualFunc(got, want, sameAtom) {
		return nil
	}
	return c.mismatch("the tree", layOut(got), layOut(want))
}

func (c *Case) checkErrors(results []result) []diag.Diagnostic {
	var got, want []string
	for line := range strings.FieldsFuncSeq(c.body.Text(), func(r rune) bool { return r == '\n' || r == '\r' }) {
		if line = strings.TrimSpace(line); line != "" {
			want = append(want, line)
		}
	}
	for _, r := range results {
		for _, err := range r.errors {
			line, place := err.Error(), fmt.Sprintf("%d:%d", err.Line, err.Column)
			if len(got) < len(want) && !strings.Contains(want[len(got)], " ") {
				line = place
			}
			got = append(got, line)
		}
	}
	if slices.Equal(got, want) {
		return nil
	}
	return c.mismatch("the list of errors", got, want)
}

// mismatch reports the first lines of a case's body that differ, with a fix that rewrites it.
func (c *Case) mismatch(what string, got, want []string) []diag.Diagnostic {
	const shown = 8 // lines of each side: enough to see the difference, and to fit an editor's pop-up
	same := 0
	for same < min(len(got), len(want)) && got[same] == want[same] {
		same++
	}
	d := c.failure(c.marker, what+" is different")
	if len(want) == 0 {
		d = c.failure(c.marker, what+" is not written yet")
	}
	excerpt := func(label string, lines []string) {
		if lines = lines[max(0, same-1):]; len(lines) > shown {
			lines = append(lines[:shown:shown], "...")
		}
		if len(lines) > 0 {
			d.Notes = append(d.Notes, label+"\n"+strings.Join(lines, "\n"))
		}
	}
	excerpt("expected:", want)
	excerpt("found:", got)
	d.Help = "if what was found is right, run gzl test --update"
	newline := lineEnd(c.Header)
	d.Fixes = []diag.Fix{{Title: "Update " + what, Edits: []diag.Edit{{Span: c.body, Text: newline + strings.Join(got, newline)}}}}
	return []diag.Diagnostic{d}
}

// lineEnd returns the line end that follows a line.
func lineEnd(line diag.Span) string {
	rest := line.File.Text[line.End:]
	switch {
	case strings.HasPrefix(rest, "\r\n"):
		return "\r\n"
	case strings.HasPrefix(rest, "\r"):
		return "\r"
	}
	return "\n"
}

// Update returns the suite's text with the trees and error lists of Run's failures
// rewritten. All else stays byte for byte, and new lines end as their case's first does.
func (s *Suite) Update(failures []diag.Diagnostic) string {
	var b strings.Builder
	kept := 0
	for _, d := range failures {
		if len(d.Fixes) > 0 {
			edit := d.Fixes[0].Edits[0]
			b.WriteString(s.File.Text[kept:edit.Span.Start])
			b.WriteString(edit.Text)
			kept = edit.Span.End
		}
	}
	b.WriteString(s.File.Text[kept:])
	return b.String()
}
