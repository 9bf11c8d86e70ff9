package parser_test

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"hash/crc32"
	"math/rand/v2"
	"os"
	"slices"
	"strings"
	"testing"

	"gzl/grammars"
	"gzl/internal/dev/specimen"
	"gzl/internal/runtime/engine"
	"gzl/internal/table"
	"gzl/parser"
)

// version1.gzc was compiled from version1.gzl by the first release. It must never be made again.
func TestFormatVersion1StillLoads(t *testing.T) {
	data, err := os.ReadFile("testdata/version1.gzc")
	if err != nil {
		t.Fatal(err)
	}
	g, err := parser.Load(data)
	if err != nil {
		t.Fatal(err)
	}
	const text = "if a: # c\n  LET b = 1 + 2 * f(<x<y>x>)\n"
	const want = `(file (if "if" "a" ":" (let "LET" "b" "=" (sum "1" "+" (product "2" "*" (call "f" "(" "<x<y>x>" ")"))))))`
	if tree, err := g.Parse([]byte(text), parser.Options{}); err != nil || tree.String() != want {
		t.Errorf("got %v, %v", tree, err)
	}
	tr, _ := parseWhole(g, []byte(text), parser.Spans, parser.Options{})
	var types []string
	for _, s := range tr.spans {
		types = append(types, g.Styles()[s.Style].Type)
	}
	if got := strings.Join(types, " "); got != "keyword comment keyword variable number number function string" {
		t.Errorf("the colours are %s", got)
	}
}

func TestEncodingIsDeterministic(t *testing.T) {
	for _, l := range specimen.Bundled(t) {
		data := l.Grammar.Encode()
		loaded, err := parser.Load(data)
		if err != nil || !bytes.Equal(loaded.Encode(), data) || !bytes.Equal(specimen.CompileBundled(t, l.Name).Parser.Encode(), data) {
			t.Errorf("%s: %v", l.Name, err)
		}
	}
}

func TestDamageIsRefused(t *testing.T) {
	data := bundled(t, "json").Encode()
	for i := range data {
		flipped := slices.Clone(data)
		flipped[i] ^= 1 << (i % 8)
		for _, damaged := range [][]byte{data[:i], flipped} {
			if _, err := parser.Load(damaged); err == nil {
				t.Fatalf("damage at byte %d went unnoticed", i)
			}
		}
	}
}

// loadAndRun gives a file the right checksum, so that the damage reaches the validator and the runtime.
func loadAndRun(t *testing.T, data, text []byte) {
	if len(data) < crc32.Size {
		return
	}
	body := slices.Clone(data[:len(data)-crc32.Size])
	if g, err := parser.Load(binary.LittleEndian.AppendUint32(body, crc32.ChecksumIEEE(body))); err == nil {
		survive(t, g, text)
	}
}

// survive checks what must hold of any grammar on any bytes.
func survive(t *testing.T, g *parser.Grammar, text []byte) {
	tr, err := parseWhole(g, text, parser.Spans, parser.Options{Recover: true})
	if err != nil || !bytes.Equal(tr.text, text) {
		t.Fatalf("%q comes out as %q, with %v", text, tr.text, err)
	}
	end := uint32(0)
	for _, s := range tr.spans {
		if s.Start < end || s.End <= s.Start || int(s.End) > len(text) || int(s.Style) >= len(g.Styles()) {
			t.Fatalf("%q has the span %v after %d", text, s, end)
		}
		end = s.End
	}
	if tree, err := g.Parse(text, parser.Options{Recover: true}); err != nil || tree.String() == "" {
		t.Fatalf("%q has no tree: %v", text, err)
	}
	if x, ok := g.Explain(text, len(text)/2); ok && x.End <= x.Start {
		t.Fatalf("%q has the token %+v", text, x)
	}
}

const fixtureText = "if a:\n  let b = 1 + f(<x<y>x>) # c\nlet ) 2"

// compact returns small compiled grammars, without the Unicode classes that would take most mutations.
func compact(t testing.TB) (files [][]byte) {
	source, err := os.ReadFile("testdata/version1.gzl")
	if err != nil {
		t.Fatal(err)
	}
	for _, source := range append([]string{string(source)}, awkward[0]+"@word id;", awkward[1]+"@word id;") {
		files = append(files, specimen.Compile(t, source).Grammar.Encode())
	}
	return files
}

// With the first, each attempt to go on after an error fails before it begins. The second pops its last frame in a repair.
func TestDamagedFilesThatValidate(t *testing.T) {
	for _, name := range []string{"stuck.gzc", "ends_early.gzc"} {
		data, err := os.ReadFile("testdata/" + name)
		if err != nil {
			t.Fatal(err)
		}
		g, err := parser.Load(data)
		if err != nil {
			t.Fatal(err)
		}
		survive(t, g, []byte(fixtureText+" a(b).c; <d>"))
		survive(t, g, []byte(fixtureText[8:]+" a(b).c; <d>"))
	}
}

func TestAGrammarNeedsARuleForItsRoot(t *testing.T) {
	g, err := table.Decode(grammarOf(t, `s -> "a";`).Encode())
	if err != nil {
		t.Fatal(err)
	}
	g.Rules, g.Machines, g.Start, g.States = nil, nil, 0, []table.State{{Rule: table.None}}
	if _, err := engine.New(g); err == nil || !strings.Contains(err.Error(), "the rules") {
		t.Errorf("got %v", err)
	}
}

func TestCraftedFilesCannotBreakTheRuntime(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 1))
	for _, data := range compact(t) {
		for range 100 * *rounds {
			crafted := slices.Clone(data)
			for range 1 + rng.IntN(2) {
				crafted[rng.IntN(len(crafted))] = byte(rng.IntN(24))
			}
			loadAndRun(t, crafted, []byte(fixtureText[rng.IntN(2)*8:]+" a(b).c; <d>"))
		}
	}
}

func FuzzLoad(f *testing.F) {
	for _, data := range compact(f) {
		f.Add(data, []byte(fixtureText))
	}
	f.Fuzz(loadAndRun)
}

func FuzzRecovery(f *testing.F) {
	for _, c := range specimen.Cases(f, "../grammars", 4) {
		f.Add(c.Language, c.Text)
	}
	others := map[uint8]*parser.Grammar{}
	for i, source := range awkward {
		l, number := specimen.Compile(f, source), uint8(len(grammars.Names())+i)
		others[number] = l.Grammar
		f.Add(number, l.Text(rand.New(rand.NewPCG(1, 1)), 40))
	}
	f.Fuzz(func(t *testing.T, language uint8, text []byte) {
		language %= uint8(len(grammars.Names()) + len(others))
		g := cmp.Or(others[language], specimen.Load(t, language))
		specimen.CheckSteps(t, g, text)
		// Each check parses the text several times, so an input gets one of them.
		if rng := rand.New(rand.NewPCG(uint64(crc32.ChecksumIEEE(text)), 1)); rng.IntN(3) == 0 {
			survive(t, g, text)
		} else {
			checkChunksOf(t, rng, g, text, []parser.Output{parser.Spans, parser.Events}[rng.IntN(2)], parser.Options{Recover: rng.IntN(4) > 0})
		}
	})
}

func TestRandomBytesAreSurvived(t *testing.T) {
	text := make([]byte, 5_000)
	_, _ = rand.NewChaCha8([32]byte{}).Read(text)
	for _, name := range grammars.Names() {
		survive(t, bundled(t, name), text)
	}
}
