package grammartest

import (
	"context"
	"fmt"
	"slices"

	"gzl/analysis/diag"
	"gzl/highlight"
	"gzl/parser"
)

// checkBindings returns a failure for each assertion about a name that does not hold.
func (c *Case) checkBindings(ctx context.Context, g *parser.Grammar, in *Input) (failures []diag.Diagnostic) {
	if len(in.bindings) == 0 {
		return nil
	}
	list, _ := highlight.Names(ctx, g, in.Text) // only ctx stops it, and Run reports that
	file := &diag.File{Text: string(in.Text)}
	for _, a := range in.bindings {
		i := slices.IndexFunc(list, func(n highlight.Name) bool { return n.Start <= a.start && a.end <= n.End })
		found, says := "none", "is not a name"
		switch {
		case i < 0:
		case list[i].Declaration < 0:
			says = "has no declaration"
		default:
			at := file.Position(list[list[i].Declaration].Start)
			found = fmt.Sprintf("%d:%d", at.Line, at.Column)
			says = "is declared at " + found
		}
		if found != a.written {
			message := fmt.Sprintf("%q %s; the test says %s", in.Text[a.start:a.end], says, a.written)
			failures = append(failures, c.failure(in.span(a.start, a.end), message))
		}
	}
	return failures
}
