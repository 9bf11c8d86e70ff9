package reference

import (
	"slices"
	"strings"
)

// Shrink returns a grammar and a text that still fail, and from which no one part can be taken without mending them.
// It offers fails only grammars that New reads.
func Shrink(source, text string, fails func(source, text string) bool) (string, string) {
	for size := -1; size != len(source)+len(text); {
		size = len(source) + len(text)
		source = shrink(source, smallerGrammars, func(s string) bool {
			_, err := New(s)
			return err == nil && fails(s, text)
		})
		text = shrink(text, smallerTexts, func(t string) bool { return fails(source, t) })
	}
	return source, text
}

// shrink goes once through the smaller forms of something, keeping each that fails.
func shrink(whole string, smaller func(string) []string, fails func(string) bool) string {
	candidates := smaller(whole)
	for i := 0; i < len(candidates); {
		if len(candidates[i]) < len(whole) && fails(candidates[i]) {
			whole = candidates[i]
			candidates = smaller(whole)
		} else {
			i++
		}
	}
	return whole
}

func smallerTexts(text string) (all []string) {
	runes := []rune(text)
	for _, n := range []int{len(runes) / 2, 3, 2, 1} {
		for i := 0; n > 0 && i+n <= len(runes); i += max(1, n/2) {
			all = append(all, string(runes[:i])+string(runes[i+n:]))
		}
	}
	return all
}

func smallerGrammars(text string) (all []string) {
	g, err := New(text)
	if err != nil {
		return nil
	}
	replace := func(at span, with string) {
		before := text[:at.start]
		if with == "" {
			before = strings.TrimSuffix(before, " ")
		}
		all = append(all, before+with+text[at.end:])
	}
	for _, f := range g.project.files[1:] {
		replace(f.span, "")
		replace(span{f.start, f.start + strings.Index(text[f.start:]+"\n", "\n")}, "")
	}
	for _, st := range g.project.all {
		replace(span{st.start, min(st.end+1, len(text))}, "")
	}
	for _, st := range g.project.all {
		for i, w := range st.words {
			replace(span{w.start, st.words[min(i+1, len(st.words)-1)].end}, "")
			replace(w.span, "")
		}
		if st.body != nil {
			st.body.walk(func(e *expr) { e.simplify(text, replace) })
		}
	}
	for _, mark := range g.project.marks {
		replace(mark, "")
	}
	return all
}

// simplify offers the ways to write less in the place of an expression.
func (e *expr) simplify(text string, replace func(at span, with string)) {
	switch e.op {
	case opChoice, opPriority:
		replace(span{e.kids[0].start, e.kids[1].start}, "")
		for i, kid := range e.kids[1:] {
			replace(span{e.kids[i].end, kid.end}, "")
		}
	case opSequence:
		for _, kid := range slices.Backward(e.kids) {
			replace(kid.span, "")
		}
	}
	if len(e.kids) == 1 || e.op == opName && len(e.kids) > 0 {
		replace(e.span, text[e.kids[0].start:e.kids[0].end])
	}
	if e.op == opName || e.op == opRegex {
		replace(e.span, `"a"`)
	}
}
