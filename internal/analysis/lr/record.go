package lr

import (
	"fmt"
	"strings"

	"gzl/internal/analysis/lr/automaton"
	"gzl/internal/analysis/phrase"
	"gzl/internal/visible"
)

// A Record is a report as `gzl lr --format json` prints it.
type Record struct {
	Algorithm automaton.Algorithm `json:"algorithm"`
	States    int                 `json:"states"`
	Conflicts []FindingRecord     `json:"conflicts"`
	Changes   []FindingRecord     `json:"changes"`
}

// A FindingRecord is a Finding for scripts. Its place is that of its first action.
type FindingRecord struct {
	phrase.Location
	State    int            `json:"state"`
	Token    string         `json:"token"`
	Type     string         `json:"type,omitempty"`
	Kind     automaton.Kind `json:"kind"`
	Message  string         `json:"message"`
	Actions  []MoveRecord   `json:"actions"`
	Example  *string        `json:"example,omitempty"`
	Examples []Example      `json:"examples,omitempty"`
	Readings []string       `json:"readings,omitempty"`
}

// A MoveRecord is a Move for scripts.
type MoveRecord struct {
	Action string `json:"action"`
	Rule   string `json:"rule"`
	Item   string `json:"item"`
	phrase.Location
}

// Record returns the report in the form that scripts read; path turns a File's Path into the name that the user knows.
func (r *Report) Record(path func(string) string) Record {
	record := Record{r.Automaton.Algorithm, len(r.Automaton.States), []FindingRecord{}, []FindingRecord{}}
	for _, f := range r.Conflicts {
		record.Conflicts = append(record.Conflicts, f.record(f.Type(), path))
	}
	for _, f := range r.Changes {
		record.Changes = append(record.Changes, f.record("", path))
	}
	return record
}

func (f Finding) record(conflictType string, path func(string) string) FindingRecord {
	record := FindingRecord{
		Location: phrase.Locate(f.Moves[0].Span, path),
		State:    f.State, Token: f.Token, Type: conflictType, Kind: f.Kind, Message: f.Message,
		Examples: f.Examples, Readings: f.Readings,
	}
	for _, move := range f.Moves {
		record.Actions = append(record.Actions, MoveRecord{move.Action(), move.Rule, move.Item, phrase.Locate(move.Span, path)})
	}
	if len(f.Examples) > 0 {
		record.Example = &f.Examples[0].Text
	}
	return record
}

// Text returns the report for people. Conflicts with the same cause and kind are shown once.
func (r *Report) Text(path func(string) string) string {
	var out strings.Builder
	show := func(label string, f Finding, notes ...string) {
		fmt.Fprintln(&out, visible.String(fmt.Sprintf("%s: %s in state %d: %s", phrase.Locate(f.Moves[0].Span, path), label, f.State, f.Message)))
		for _, note := range append(f.Notes(), notes...) {
			fmt.Fprintln(&out, "  "+strings.ReplaceAll(visible.String(note), "\n", "\n    "))
		}
	}
	alike := map[string]int{}
	for _, f := range r.Conflicts {
		alike[f.Cause()+string(f.Kind)]++
	}
	for _, f := range r.Conflicts {
		key := f.Cause() + string(f.Kind)
		switch alike[key] {
		case 0:
		case 1:
			show(f.Type()+" conflict", f)
		default:
			show(f.Type()+" conflict", f, fmt.Sprintf("and %d more like it, on other tokens or in other states", alike[key]-1))
			alike[key] = 0
		}
	}
	for _, f := range r.Changes {
		show("silent change", f)
	}
	fmt.Fprintf(&out, "%s: %s, %s", r.Automaton.Algorithm.Title(), count(len(r.Automaton.States), "state"), count(len(r.Conflicts), "conflict"))
	if len(r.Changes) > 0 {
		out.WriteString(", " + count(len(r.Changes), "silent change"))
	}
	return out.String() + "\n"
}

func count(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", n, noun)
}
