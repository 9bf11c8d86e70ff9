package main

import (
	"encoding/json"
	"errors"
	goparser "go/parser"
	"go/scanner"
	"go/token"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"gzl/parser"
)

func discard(*parser.Batch) error { return nil }

// colour parses a text that must be valid, and makes its spans.
func colour(g *parser.Grammar, text []byte) {
	check(g.Run(text, parser.Spans, parser.Options{}, discard))
}

// warm times colour once the grammar's tables hold all that the text needs.
func warm(g *parser.Grammar, text []byte) trial {
	colour(g, text)
	return onCPU(repeats(len(text)), func() { colour(g, text) })
}

// cold times colour with a grammar that has just been loaded.
func cold(g *parser.Grammar, text []byte) trial {
	return func() time.Duration {
		fresh := must(parser.Load(g.Encode()))
		return onCPU(1, func() { colour(fresh, text) })()
	}
}

func (l *lab) highlighting() *table {
	t := newTable("Parse and highlight", "Input", "KB", "tree-sitter, MB/s", "gzl warm, MB/s", "Times as fast", "gzl first parse, MB/s", "Times as fast")
	for _, lang := range l.languages {
		for _, in := range lang.inputs() {
			t.add(in.name, func() cells {
				g, text := lang.grammar(), in.read()
				d, n := race(lang.peer.trial("highlight", text), warm(g, text), cold(g, text)), len(text)
				return cells{
					number(ratio(n, kilobyte)), speed(n, d[0]),
					speed(n, d[1]), atLeast(ratio(d[0], d[1]), 10), speed(n, d[2]), number(ratio(d[0], d[2])),
				}
			})
		}
	}
	return t
}

func (l *lab) starting() *table {
	t := newTable("Load, parse and highlight", "Input", "tree-sitter, ms", "gzl, ms", "Times as fast")
	for _, lang := range l.languages {
		inputs := lang.inputs()
		for _, in := range []input{inputs[0], inputs[len(inputs)-1]} {
			t.add(in.name, func() cells {
				compiled, text := lang.grammar().Encode(), in.read()
				d := race(lang.peer.trial("start", text), onCPU(1, func() { colour(must(parser.Load(compiled)), text) }))
				return cells{ms(d[0]), ms(d[1]), number(ratio(d[0], d[1]))}
			})
		}
	}
	return t
}

func (l *lab) standardLibrary() *table {
	t := newTable("Against Go's standard library", "Input and peer", "Peer, MB/s", "gzl with colours, MB/s", "Times as fast")
	againstGo := func(peer func([]byte), judge func(float64) string) func() cells {
		return func() cells {
			size, theirs, ours := l.raceOnGoTree(peer)
			return cells{speed(size, theirs), speed(size, ours), judge(ratio(theirs, ours))}
		}
	}
	t.add("The Go tree, `go/parser`", againstGo(parseGo, func(x float64) string { return atLeast(x, 1.5) }))
	t.add("The Go tree, `go/scanner`", againstGo(scanGo, number))
	lang := l.language("json")
	minified := input{"json, large, minified", func() []byte { return compactJSON(lang.text(megabyte)) }}
	for _, in := range append(lang.inputs()[1:], minified) {
		t.add(in.name+", `json.Valid`", func() cells {
			text := in.read()
			d := race(onCPU(5, func() { validateJSON(text) }), onCPU(5, func() { colour(lang.grammar(), text) }))
			return cells{speed(len(text), d[0]), speed(len(text), d[1]), atLeast(ratio(d[0], d[1]), 1.25)}
		})
	}
	return t
}

// goTree lists every file of Go's source outside testdata.
func (l *lab) goTree() (paths []string) {
	check(filepath.WalkDir(l.language("go").root+"/", func(path string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() && filepath.Ext(path) == ".go" && !strings.Contains(path, "/testdata/") {
			paths = append(paths, path)
		}
		return err
	}))
	return paths
}

// raceOnGoTree goes once through the Go tree, taking turns by the hundred.
func (l *lab) raceOnGoTree(peer func([]byte)) (size int, theirs, ours time.Duration) {
	lang := l.language("go")
	g := must(parser.Load(lang.grammar().Encode()))
	for batch := range slices.Chunk(l.goTree(), 100) {
		texts := readAll(batch)
		each := func(work func([]byte)) time.Duration {
			return onCPU(1, func() {
				for _, text := range texts {
					work(text)
				}
			})()
		}
		size += len(slices.Concat(texts...))
		ours += each(func(text []byte) { colour(g, text) })
		theirs += each(peer)
	}
	return size, theirs, ours
}

func parseGo(text []byte) {
	must(goparser.ParseFile(token.NewFileSet(), "", text, goparser.ParseComments|goparser.SkipObjectResolution))
}

func scanGo(text []byte) {
	var s scanner.Scanner
	s.Init(token.NewFileSet().AddFile("", -1, len(text)), text, nil, scanner.ScanComments)
	for kind := token.ILLEGAL; kind != token.EOF; {
		_, kind, _ = s.Scan()
	}
}

func validateJSON(text []byte) {
	if !json.Valid(text) {
		check(errors.New("json.Valid refuses the input"))
	}
}

func (l *lab) trees() *table {
	t := newTable("Whole trees", "Input", "tree-sitter, MB/s", "gzl, MB/s", "Times as fast", "tree-sitter, bytes per byte", "gzl, bytes per byte", "Share of the memory")
	for _, lang := range l.languages {
		for _, in := range lang.inputs()[1:] {
			t.add(in.name, func() cells {
				text := in.read()
				build := func() any { return must(lang.grammar().Parse(text, parser.Options{})) }
				theirs, ours, n := lang.peer.keep(text), retained(build), len(text)
				d := race(lang.peer.trial("parse", text), onCPU(repeats(n), func() { build() }))
				return cells{
					speed(n, d[0]), speed(n, d[1]), atLeast(ratio(d[0], d[1]), 3),
					number(ratio(theirs, n)), number(ratio(ours, n)), atMost(ratio(ours, theirs), 0.5),
				}
			})
		}
	}
	return t
}

func (l *lab) naturalGrammar() *table {
	t := newTable("A natural grammar and its factored twin", "Input", "Factored, MB/s", "Natural, MB/s", "Share of the speed")
	for _, in := range []input{
		{"Ordinary statements", func() []byte { return statements(megabyte) }},
		{"Calls nested 1,000 deep", func() []byte { return nestedCalls(1000, 100*kilobyte) }},
	} {
		t.add(in.name, func() cells {
			text := in.read()
			d := race(warm(loadTwin("factored"), text), warm(loadTwin("natural"), text))
			return cells{speed(len(text), d[0]), speed(len(text), d[1]), atLeast(ratio(d[0], d[1]), 0.75)}
		})
	}
	return t
}

func loadTwin(name string) *parser.Grammar {
	return compile(string(must(os.ReadFile("testdata/" + name + ".gzl")))).Parser
}

// peakState returns the most bytes of state that the parser holds for a text.
func peakState(g *parser.Grammar, text []byte) int {
	p := g.NewParser(parser.Spans, parser.Options{}, discard)
	must(p.Write(text))
	check(p.Close())
	return p.Stats().StateBytes
}
