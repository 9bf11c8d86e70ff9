// Package specimen serves property tests with grammars, texts in their languages, and edits to those.
package specimen

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"sync"
	"testing"

	"gzl/grammars"
	"gzl/internal/analysis/pipeline"
	"gzl/internal/analysis/sample"
	"gzl/internal/dev/oracle"
	"gzl/parser"
)

// A Language is a grammar that can write texts.
type Language struct {
	Name    string
	Source  string
	Grammar *parser.Grammar
	sampler *sample.Sampler
}

// Compile returns the language of a grammar that must have no errors.
func Compile(t testing.TB, source string) Language {
	t.Helper()
	l, faults := compile(t, "grammar", source)
	if l.Grammar == nil {
		t.Fatalf("%s\ndoes not compile: %s", source, faults)
	}
	return l
}

func compile(t testing.TB, name, source string) (l Language, faults string) {
	t.Helper()
	r, err := pipeline.CompileText(t.Context(), source)
	if err != nil {
		t.Fatal(err)
	}
	if r.Parser == nil {
		return l, r.Diagnostics[0].Message
	}
	return Language{name, source, r.Parser, sample.New(r.Network, r.Parser)}, ""
}

// bundled keeps the bundled languages, since compiling them takes longer than most tests.
var bundled struct {
	sync.Mutex
	list []Language
}

// Bundled returns the bundled languages.
func Bundled(t testing.TB) []Language {
	t.Helper()
	bundled.Lock()
	defer bundled.Unlock()
	for _, name := range grammars.Names()[len(bundled.list):] {
		source, err := grammars.Source(name)
		if err != nil {
			t.Fatal(err)
		}
		r := CompileBundled(t, name)
		bundled.list = append(bundled.list, Language{name, source, r.Parser, sample.New(r.Network, r.Parser)})
	}
	return slices.Clone(bundled.list)
}

// CompileBundled compiles a bundled language from its source, with what it imports.
func CompileBundled(t testing.TB, name string) *pipeline.Result {
	t.Helper()
	files, path := grammars.Files(name)
	r, err := pipeline.Compile(t.Context(), files, path)
	if err != nil {
		t.Fatal(err)
	}
	if r.Parser == nil {
		t.Fatalf("%s does not compile: %s", name, r.Diagnostics[0].Message)
	}
	return r
}

// The most steps that a recovering parse of a real language may take: so many for each byte, after one whole search for a repair.
const (
	stepsPerByte = 100
	stepsAtFirst = 500_000
)

// CheckSteps fails a test if parsing a text with recovery is more work than its length accounts for.
func CheckSteps(t testing.TB, g *parser.Grammar, text []byte) {
	t.Helper()
	p := g.NewParser(parser.Spans, parser.Options{Recover: true}, nil)
	_, _ = p.Write(text) // Close gives the same error
	if err := p.Close(); err != nil || p.Stats().Steps > stepsAtFirst+stepsPerByte*len(text) {
		t.Errorf("%s: %d steps for %d bytes, and %v: %.300q", g.Language().Name, p.Stats().Steps, len(text), err, text)
	}
}

// Random returns n random grammars, in which every token has a colour. They may be ambiguous.
func Random(t testing.TB, n int) (list []Language) {
	t.Helper()
	for seed := uint64(0); len(list) < n; seed++ {
		features := oracle.Features{Repeats: true, Ranks: true, Levels: seed%2 == 0, Lexical: seed%2 == 1}
		source := oracle.Random(rand.New(rand.NewPCG(seed, 1)), features).String()
		if l, _ := compile(t, fmt.Sprint("random", seed), source); l.Grammar != nil {
			list = append(list, l)
		}
	}
	return list
}

// Text returns a text of about size tokens, which is nearly always valid.
func (l Language) Text(rng *rand.Rand, size int) []byte {
	text, _ := l.sampler.Sentence(rng, size)
	return []byte(text)
}

var typed = []string{
	"{", "}", "(", ")", "[", "]", `"`, "'", "`", "/*", "*/", "#", "--[[", `"""`, ",", ";", ":", "=", " ", "    ", "\t",
	"\n", "\r\n", "\r", "x", "a", "b", "1", "é", "😀", "\\",
}

// Edit draws a change to a text: a small deletion, something typed, or a piece of the text pasted.
func Edit(rng *rand.Rand, text []byte) (start, end int, insert []byte) {
	boundary := func(i int) int {
		for i = min(i, len(text)); i < len(text) && text[i]&0xc0 == 0x80; {
			i++
		}
		return i
	}
	start = boundary(rng.IntN(len(text) + 1))
	switch rng.IntN(8) {
	case 0, 1, 2:
		return start, boundary(start + 1 + rng.IntN(4)), nil
	case 3:
		from := boundary(rng.IntN(len(text) + 1))
		return start, boundary(start + rng.IntN(300)), text[from:boundary(from+rng.IntN(300))]
	}
	return start, start, []byte(typed[rng.IntN(len(typed))])
}
