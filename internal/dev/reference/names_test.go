package reference_test

import (
	"cmp"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"gzl/highlight"
	"gzl/internal/dev/reference"
	"gzl/internal/names"
	"gzl/internal/pieces"
	"gzl/internal/runtime/output"
	"gzl/parser"
)

// folders are those of a text and of the two before it, which make a project.
var folders = []string{"here", "here", "there"}

// judgeNames reads each text whole. It also takes one file from each text to the next, in pieces of a few bytes.
func (t *trial) judgeNames(samples []sample) *fault {
	if !t.reference.HasNames() {
		return nil
	}
	lang := names.Of(t.Parser).WithStep(1 + int(t.seed%4))
	var got names.Project
	var want []*reference.NamedFile
	var file *names.File
	for _, s := range samples {
		if len(s.Allowed) != 1 || t.reference.Cyclic() {
			continue
		}
		t.current = s.text
		old, wanted := file, s.Allowed[0].Names()
		t.countNames(wanted)
		if f := t.judgeWholeNames(s.text, wanted); f != nil {
			return f
		}
		file, _ = lang.Update(t.ctx, old, pieces.Bytes(s.text), pieces.Unlimited)
		t.counts["texts with names"]++
		t.counts["pieces of those"] += file.Pieces()
		got = slices.Insert(got[:min(len(got), len(folders)-1)], 0, names.Member{File: file})
		want = slices.Insert(want[:min(len(want), len(folders)-1)], 0, wanted)
		for i := range got {
			got[i].Folder, want[i].Folder = folders[i], folders[i]
		}
		if a, b := describeNames(got), describeWanted(want); !slices.Equal(a, b) {
			var texts []string
			for _, m := range got {
				texts = append(texts, string(m.Bytes()))
			}
			return faultf("wrong names in pieces", s.text, "in %q\n got %q\nwant %q\n  of %s", texts, a, b, s.Allowed[0].Detailed())
		}
		if old != nil && !keepsOtherColours(old, file) {
			return faultf("names change colour outside the range of an edit", s.text, "after %q", old.Bytes())
		}
	}
	return nil
}

func (t *trial) countNames(f *reference.NamedFile) {
	for _, n := range f.Names {
		d := n.Declaration(nil)
		t.counts["names"]++
		t.counts["names that declare"] += count(d == n)
		t.counts["names that use a declaration"] += count(d != n && d != nil)
	}
}

// judgeWholeNames asks the Go API, which reads a text this short as one piece.
func (t *trial) judgeWholeNames(text string, f *reference.NamedFile) *fault {
	list, _ := highlight.Names(t.ctx, t.Parser, []byte(text))
	var got, want []string
	for _, n := range list {
		meaning := ""
		if n.Declaration >= 0 {
			meaning = fmt.Sprint(list[n.Declaration].Start, " ", cmp.Or(highlight.StyleName(n.Kind), "none"))
		}
		got = append(got, fmt.Sprint(n.Start, "-", n.End, ">", meaning, " ", n.Fault))
	}
	for _, n := range sure(f) {
		meaning := ""
		if d := n.Declaration(nil); d != nil {
			meaning = fmt.Sprint(d.Start, " ", d.Kind())
		}
		want = append(want, fmt.Sprint(n.Start, "-", n.End, ">", meaning, " ", n.Fault(nil)))
	}
	if !slices.Equal(got, want) {
		return faultf("wrong names", text, " got %q\nwant %q", got, want)
	}
	return nil
}

func sure(f *reference.NamedFile) []*reference.Name {
	return slices.DeleteFunc(slices.Clone(f.Names), (*reference.Name).Unsure)
}

// syntacticStyle stands for what syntax makes of the token at an offset.
func syntacticStyle(offset int) string { return []string{"function", "macro"}[offset%2] }

// describeNames gives for each name of a project's first file its place, colour, fault and declaration.
// For a declaration it adds the references, and whether it may be renamed.
func describeNames(p names.Project) (all []string) {
	place := func(n names.Name) string {
		return fmt.Sprint(slices.IndexFunc(p, func(m names.Member) bool { return m.File == n.File }), ":", n.Range().Start)
	}
	faults := map[names.Name]string{}
	for _, f := range p.Faults(p[0].File) {
		faults[f.Name] += string(f.Code)
	}
	colours := nameColours(p[0].File)
	for n := range p[0].All() {
		style := output.StyleID(parser.Style{Type: syntacticStyle(n.Range().Start)})
		if i := slices.IndexFunc(colours, func(c names.Colour) bool { return c.Range == n.Range() }); i >= 0 {
			style = colours[i].Over(style)
		}
		facts := []string{place(n), highlight.StyleName(output.Styles()[style]), faults[n]}
		d, ok := p.Declaration(n)
		if ok {
			facts = append(facts, ">"+place(d))
		}
		if d == n {
			_, err := p[:1].Renamable(n)
			facts = append(facts, fmt.Sprint(err == nil))
			for _, use := range p.References(n) {
				facts = append(facts, place(use))
			}
		}
		all = append(all, strings.Join(facts, " "))
	}
	return all
}

// describeWanted is describeNames for the reference.
func describeWanted(files []*reference.NamedFile) (all []string) {
	place := func(n *reference.Name) string { return fmt.Sprint(slices.Index(files, n.File), ":", n.Start) }
	uses := map[*reference.Name][]string{}
	for _, f := range files {
		for _, n := range sure(f) {
			d := n.Declaration(files)
			uses[d] = append(uses[d], place(n))
		}
	}
	for _, n := range sure(files[0]) {
		facts := []string{place(n), n.Colour(syntacticStyle(n.Start)), n.Fault(files)}
		d := n.Declaration(files)
		if d != nil {
			facts = append(facts, ">"+place(d))
		}
		if d == n {
			facts = append(append(facts, fmt.Sprint(n.Renamable())), uses[n]...)
		}
		all = append(all, strings.Join(facts, " "))
	}
	return all
}

func nameColours(f *names.File) []names.Colour {
	return slices.Collect(f.Colouring().Within(0, f.Text().Len()))
}

// keepsOtherColours reports whether names have the same colours in two versions, outside the range that an editor is told of.
func keepsOtherColours(old, now *names.File) bool {
	changed, growth := now.Colouring().Since(old.Colouring(), now.Text().Len()), now.Text().Len()-old.Text().Len()
	prefix, suffix := pieces.Unchanged(old.Text(), now.Text())
	outside := func(f *names.File, shift int) (before, after []names.Colour) {
		for _, c := range nameColours(f) {
			if c.Start < changed.Start && c.End < prefix {
				before = append(before, c)
			}
			c.Start, c.End = c.Start+shift, c.End+shift
			if c.Start >= changed.End && c.Start > now.Text().Len()-suffix {
				after = append(after, c)
			}
		}
		return before, after
	}
	wasBefore, wasAfter := outside(old, growth)
	isBefore, isAfter := outside(now, 0)
	return slices.Equal(wasBefore, isBefore) && slices.Equal(wasAfter, isAfter)
}

// blocks has more nesting, and more tokens that are the same name, than most drawn grammars.
const blocks = `s -> _item*;
_item -> d | b ";" | c | e ";";
d -> "+" .n=x "=" .v=e? ";" | "*" .n=_names "," #many;
_names -> x | "(" _names _names ")";
b -> "{" _item* "}";
c -> "[" .h=x? ":" .v=s "]";
e -> w | e "-" w #minus | e b #call;
w -> x;
x: /[aAª] | b (\. a)?/;
@use x;
`

var blockSelectors = [][2]string{
	{"@scope", "b"}, {"@scope", "c"}, {"@scope", "c.v"}, {"@scope", "call.b"}, {"@use", "minus"}, {"@use", "c.h"}, {"@use", "many._names"},
	{"@declare variable", "d.n"}, {"@declare type", "many.n"}, {"@declare function", "c d.n"}, {"@declare parameter", "call.e"},
}

// TestNamesInBlocks draws only the options of some directives, so that those meet more often.
// Its texts are longer, and each is a small edit of the one before.
func TestNamesInBlocks(t *testing.T) {
	counts := tally{}
	for seed := *firstSeed; seed < *firstSeed+*seeds/2; seed++ {
		source := blocks + reference.DrawNaming(seed, blockSelectors)
		trial := &trial{ctx: t.Context(), source: source, seed: seed, counts: counts, reference: reference.Must(source)}
		trial.Result, _ = trial.compile(reference.RootFile)
		if f := trial.judgeNames(editedBlocks(trial.reference, seed)); f != nil {
			counts[f.kind]++
			if counts[f.kind] <= max(*perKind, 1) {
				t.Errorf("seed %d: %s on %q\n%s%s", seed, f.kind, f.text, source[len(blocks):], f.detail)
			}
		}
	}
	t.Logf("\n%s", counts)
	if counts["pieces of those"] < 4*counts["texts with names"] {
		t.Error("the texts are cut into too few pieces")
	}
}

// editedBlocks returns texts of blocks. Each has an item more than the one before, or one moved, or a block split in two.
func editedBlocks(g *reference.Grammar, seed uint64) (samples []sample) {
	const firstSize, edits = 12, 10
	rng := rand.New(rand.NewPCG(seed, 3))
	spell := func(patterns ...string) []string {
		pattern := patterns[rng.IntN(len(patterns))]
		for strings.Contains(pattern, "x") {
			pattern = strings.Replace(pattern, "x", []string{"a", "a", "a", "a", "a", "b", "b", "A", "ª", "b.a"}[rng.IntN(10)], 1)
		}
		return strings.Fields(pattern)
	}
	var parts []string
	for i := range firstSize + edits {
		edited, at := slices.Clone(parts), rng.IntN(len(parts)+1)
		switch {
		case i < firstSize || rng.IntN(3) == 0:
			edited = slices.Insert(edited, at, spell("x;", "x-x;", "+x=;", "+x=x;", "*(xx),", "{ };", "[: ]", "[x: ]", "+x=x{ };", "+x=x{ x; };", "x{ };")...)
		case rng.IntN(2) == 0 && 0 < at && at < len(parts):
			edited[at-1], edited[at] = edited[at], edited[at-1]
		default:
			edited = slices.Insert(edited, at, spell("}; x{", "}-x; x{", "}; {", "] [:")...)
		}
		if i < firstSize {
			parts = edited
		} else if s, _ := read(g, strings.Join(edited, "")); s.Accepted {
			parts, samples = edited, append(samples, s)
		}
	}
	return samples
}
