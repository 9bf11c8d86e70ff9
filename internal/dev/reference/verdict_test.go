package reference_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"

	"gzl/analysis"
	"gzl/analysis/diag"
	"gzl/internal/dev/reference"
)

const verdictPrefix = "verdict: "

func isVerdict(f *fault) bool { return strings.HasPrefix(f.kind, verdictPrefix) }

func wrongVerdict(kind, text, format string, args ...any) *fault {
	return faultf(verdictPrefix+kind, text, format, args...)
}

func says(list []diag.Diagnostic, codes ...diag.Code) bool {
	return slices.ContainsFunc(list, func(d diag.Diagnostic) bool { return slices.Contains(codes, d.Code) })
}

// judgeRefusal looks at a grammar that did not compile.
func (t *trial) judgeRefusal() *fault {
	first := t.Diagnostics[slices.IndexFunc(t.Diagnostics, func(d diag.Diagnostic) bool { return d.Code.Severity() == diag.Error })]
	t.counts["not compiled: "+string(first.Code)]++
	if first.Code == diag.Unproductive && !t.reference.AllProductive() {
		return nil
	}
	return faultf("not compiled: "+string(first.Code), "", "%v", first)
}

func (t *trial) check() *analysis.Report {
	if t.report == nil {
		report, err := t.Check(t.ctx)
		if err != nil {
			panic(err)
		}
		t.report = report
	}
	return t.report
}

func (t *trial) judgeVerdicts() *fault {
	report := t.check()
	verdict := "unambiguous"
	for _, code := range []diag.Code{diag.Unproven, diag.Ambiguous, diag.Limit} {
		if says(report.Diagnostics, code) {
			verdict = string(code)
		}
	}
	t.counts["verdict "+verdict]++
	namesIndent := func(d diag.Diagnostic) bool { return strings.Contains(d.Message, "$indent") }
	if t.reference.IndentsWithoutTrivia() && !slices.ContainsFunc(report.Diagnostics, namesIndent) {
		return wrongVerdict("missed an $indent that cannot be read", "", "")
	}
	for _, s := range t.samples {
		switch {
		case s.Conflict && !says(report.Diagnostics, diag.TokenConflict):
			return wrongVerdict("missed token-conflict", s.text, "")
		case verdict == "unambiguous" && !s.Tie && s.Unranked:
			return wrongVerdict("missed ambiguity", s.text, "%s", strings.Join(detailed(s.Parses), "\n"))
		}
	}
	if verdict == "unproven" && t.findsAmbiguity() {
		t.counts["verdict unproven, though a text is ambiguous"]++
		if *strict {
			return wrongVerdict("unproven, though a text is ambiguous", "", "%v", report.Diagnostics)
		}
	}
	for _, d := range report.Diagnostics {
		judge := judges[d.Code]
		if judge == nil || !t.reference.Holds(d.Span.Start) {
			continue
		}
		t.counts["judged "+string(d.Code)]++
		if f := judge(t, d); f != nil {
			return f
		}
	}
	return nil
}

// findsAmbiguity reports whether a sample has two parses that nothing ranks. Under -strict it tries many short texts too, in which two sentences take turns.
func (t *trial) findsAmbiguity() bool {
	const shortTexts = 600
	isAmbiguous := func(s sample) bool { return !s.Tie && s.Unranked }
	rng := rand.New(rand.NewPCG(t.seed, 2))
	for i := range shortTexts * count(*strict) {
		a, b := t.reference.Sentence(rng, 3+i%4), t.reference.Sentence(rng, 3+i%4)
		text := a + strings.Repeat(b+a, 1+i%3)
		if len(text) > maxTextBytes/3 {
			continue
		}
		if s, ok := read(t.reference, text); ok && isAmbiguous(s) {
			return true
		}
	}
	return slices.ContainsFunc(t.samples, isAmbiguous)
}

// judges look for a text that belies a diagnostic.
var judges = map[diag.Code]func(*trial, diag.Diagnostic) *fault{
	diag.Ambiguous:           (*trial).judgeAmbiguous,
	diag.IneffectiveOperator: (*trial).judgeIneffective,
	diag.NeverTaken:          (*trial).judgeNeverTaken,
	diag.TokenConflict:       (*trial).judgeConflict,
	diag.Unused:              (*trial).judgeUnused,
}

func (t *trial) judgeAmbiguous(d diag.Diagnostic) *fault {
	if d.Example == nil || len(d.Trees) != 2 {
		return wrongVerdict("no example", "", "%v", d)
	}
	s, ok := read(t.reference, *d.Example)
	switch {
	case !ok || s.Tie || s.Accepted && s.Parses == nil:
		return nil
	case !s.Unranked:
		return wrongVerdict("false ambiguity", "", "%v\n%q has the parses %v", d, s.text, s.Parses)
	}
	for _, a := range s.Parses {
		for _, b := range s.Parses {
			if a.Differs(b) && a.String() == fmt.Sprint(d.Trees[0]) && b.String() == fmt.Sprint(d.Trees[1]) && a.Compare(b) == reference.Unranked {
				return nil
			}
		}
	}
	return wrongVerdict("wrong pair of trees", "", "%v\n%q: %s are not an unranked pair among %v", d, s.text, d.Trees, s.Parses)
}

// judgeIneffective takes the operator out, and expects the same winners of every text.
func (t *trial) judgeIneffective(d diag.Diagnostic) *fault {
	plain := map[string]string{"/": "|", "$rest": "unused_level"}[d.Span.Text()]
	without, err := reference.New(t.source[:d.Span.Start] + plain + t.source[d.Span.End:])
	if err != nil {
		return wrongVerdict("not an operator", "", "%v: %v", d, err)
	}
	for _, s := range t.samples {
		if len(s.Parses) < 2 || s.Tie {
			continue
		}
		other, _ := read(without, s.text)
		got, want := distinct(other.Winners), distinct(s.Winners)
		if !slices.Equal(got, want) {
			return wrongVerdict("effective operator", s.text, "%v\nwithout it the winners are %s, not %s", d, got, want)
		}
	}
	return nil
}

func distinct(parses []*reference.Parse) []string {
	return slices.Compact(slices.Sorted(slices.Values(detailed(parses))))
}

// judgeConflict looks for the run of tokens that the note names, which has fewer tokens than the note has words,
// unless the note leaves out its start.
func (t *trial) judgeConflict(d diag.Diagnostic) *fault {
	words := strings.Fields(d.Notes[0])
	longest := len(words)
	if slices.Contains(words, "...") {
		longest = math.MaxInt
	}
	if t.reference.NeverTogether(d.Span.Start, d.Related[0].Span.Start, longest) {
		return wrongVerdict("false token-conflict", "", "%v\n%s", d, d.Notes[0])
	}
	return nil
}

// soleWinner returns the first text whose one winning parse has a property.
func (t *trial) soleWinner(has func(*reference.Parse) bool) (sample, bool) {
	for _, s := range t.samples {
		if !s.Tie && len(s.Allowed) == 1 && has(s.Allowed[0]) {
			return s, true
		}
	}
	return sample{}, false
}

func (t *trial) judgeNeverTaken(d diag.Diagnostic) *fault {
	if s, found := t.soleWinner(func(p *reference.Parse) bool { return p.Uses(d.Span.Start, d.Span.End) }); found {
		return wrongVerdict("taken after all", s.text, "%v\n%s", d, s.Allowed[0])
	}
	return nil
}

func (t *trial) judgeUnused(d diag.Diagnostic) *fault {
	if s, found := t.soleWinner(func(p *reference.Parse) bool { return p.Selects(d.Span.Start) }); found {
		return wrongVerdict("selector used after all", s.text, "%v\n%s", d, s.Allowed[0])
	}
	return nil
}
