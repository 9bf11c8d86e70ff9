package peg

import (
	"fmt"
	"strings"

	"gzl/internal/analysis/phrase"
	"gzl/internal/visible"
)

// A Record is a Report as `gzl analyze --peg` prints it.
type Record struct {
	Differences []DifferenceRecord `json:"differences"`
	OrderFree   []DecisionRecord   `json:"orderFree"`
	Undecided   []DecisionRecord   `json:"undecided"`
	Texts       int                `json:"texts"`
}

// A DecisionRecord is a Decision by its line and column.
type DecisionRecord struct {
	phrase.Location
	Rule string `json:"rule"`
}

// A DifferenceRecord is a Difference in a Record.
type DifferenceRecord struct {
	DecisionRecord
	Cause   string `json:"cause"`
	Text    string `json:"text"`
	Tree    string `json:"tree"`
	PEGTree string `json:"pegTree,omitempty"`
}

// Record returns the report for printing. path turns a file's Path into the name that the user knows.
func (r *Report) Record(path func(string) string) Record {
	record := Record{[]DifferenceRecord{}, []DecisionRecord{}, []DecisionRecord{}, r.Texts}
	place := func(p Decision) DecisionRecord {
		return DecisionRecord{phrase.Locate(p.Span, path), p.Rule.Name}
	}
	for _, d := range r.Differences {
		record.Differences = append(record.Differences, DifferenceRecord{place(d.Decision), d.Cause, d.Text, d.Tree, d.PEGTree})
	}
	for _, p := range r.OrderFree {
		record.OrderFree = append(record.OrderFree, place(p))
	}
	for _, p := range r.Undecided {
		record.Undecided = append(record.Undecided, place(p))
	}
	return record
}

func (p DecisionRecord) String() string { return p.Location.String() + ": " + p.Rule }

// String returns the record as text for people, with control characters made visible.
func (r Record) String() string {
	var b strings.Builder
	for _, d := range r.Differences {
		if d.PEGTree == "" {
			fmt.Fprintf(&b, "%v: a PEG loses %q\n  %s\n  the grammar: %s\n", d.DecisionRecord, d.Text, d.Cause, d.Tree)
		} else {
			fmt.Fprintf(&b, "%v: a PEG picks another tree for %q\n  %s\n  the grammar: %s\n  a PEG:       %s\n", d.DecisionRecord, d.Text, d.Cause, d.Tree, d.PEGTree)
		}
	}
	for _, p := range r.OrderFree {
		fmt.Fprintf(&b, "%v: the order does not matter\n", p)
	}
	for _, p := range r.Undecided {
		fmt.Fprintf(&b, "%v: the order may matter; no text tried was lost here\n", p)
	}
	fmt.Fprintf(&b, "places that differ: %d; choices free of order: %d; undecided: %d; texts tried: %d\n",
		len(r.Differences), len(r.OrderFree), len(r.Undecided), r.Texts)
	return visible.String(b.String())
}
