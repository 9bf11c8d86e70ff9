// Package digest lays out what `gzl analyze` prints: a grammar's decisions, its
// resolved ambiguities, and how far real input made the decisions look ahead.
package digest

import (
	"fmt"
	"slices"
	"strings"

	"gzl/analysis/diag"
	"gzl/internal/analysis/grammar"
	"gzl/internal/analysis/ll"
	"gzl/internal/analysis/phrase"
	"gzl/internal/analysis/pipeline"
	"gzl/internal/visible"
)

// A Digest is a report as scripts read it.
type Digest struct {
	Class     string       `json:"class"`
	Decisions []Decision   `json:"decisions"`
	Resolved  []Resolution `json:"resolved"`
}

// An Origin is where something is written.
type Origin struct {
	Rule string `json:"rule"`
	phrase.Location
}

func (p Origin) String() string { return p.Location.String() + ": " + p.Rule }

// A Decision is a choice or repetition with its class.
type Decision struct {
	Origin
	Class  string `json:"class"`
	Reason string `json:"reason,omitempty"`
}

// A Resolution is a text with two parses, and the operator that picks one.
type Resolution struct {
	Origin
	Operator string `json:"operator"`
	Example  string `json:"example"`
	Winner   string `json:"winner"`
	Loser    string `json:"loser"`

	differing [2]string
}

// New lays out a grammar's report; path gives the name to show for each file.
func New(g *grammar.Grammar, report *pipeline.Report, path func(string) string) Digest {
	origin := func(rule grammar.RuleID, span diag.Span) Origin {
		return Origin{g.Rules[rule].Name, phrase.Locate(span, path)}
	}
	d := Digest{Class: report.Class.String(), Decisions: []Decision{}, Resolved: []Resolution{}}
	for _, decision := range report.Decisions {
		d.Decisions = append(d.Decisions, Decision{origin(decision.Rule, decision.Span), decision.Class.String(), decision.Reason})
	}
	for _, r := range report.Resolved {
		d.Resolved = append(d.Resolved, Resolution{origin(r.Rule, r.Span), r.Span.Text(), r.Example, r.Winner.String(), r.Loser.String(), phrase.Differing(r.Winner, r.Loser)})
	}
	return d
}

// String lists the decisions that cost more than one token, and counts the rest.
func (d Digest) String() string {
	cheapest := ll.Class{K: 1}.String()
	costly := slices.DeleteFunc(slices.Clone(d.Decisions), func(d Decision) bool { return d.Class == cheapest })
	var out lines
	out.add("class: %s", d.Class)
	out.add("decisions: %d, of which %d %s", len(d.Decisions), len(d.Decisions)-len(costly), cheapest)
	for _, decision := range costly {
		out.add("")
		out.add("%s: %s", decision.Origin, decision.Class)
		out.add("  %s", decision.Reason)
	}
	for _, r := range d.Resolved {
		out.add("")
		out.add("%s: %q resolves  %s", r.Origin, r.Operator, phrase.Text(r.Example))
		out.add("  as      %s", r.differing[0])
		out.add("  not as  %s", r.differing[1])
	}
	return out.String()
}

// lines keeps control characters from a grammar or a file name off the terminal.
type lines struct{ strings.Builder }

func (l *lines) add(format string, args ...any) {
	l.WriteString(visible.String(fmt.Sprintf(format, args...)) + "\n")
}
