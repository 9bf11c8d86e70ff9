package main

import (
	"context"
	_ "embed"
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"time"

	"gzl/internal/analysis/pipeline"
	"gzl/parser"
)

//go:embed Timer.java
var timerSource []byte

// maxTimedBytes bounds each half of a grammar's examples.
const maxTimedBytes = 200_000

// compareSpeed times the grammars that the collection command has imported. Each side warms
// up on every other example, and builds the trees of the rest: once unseen, and then again.
func compareSpeed(entries []entry) {
	fmt.Println("| Grammar | KB | ANTLR unseen, MB/s | gzl unseen, MB/s | Times as fast | ANTLR again, MB/s | gzl again, MB/s | Times as fast |")
	fmt.Println("|---|--:|--:|--:|--:|--:|--:|--:|")
	for _, e := range entries {
		imported := must(pipeline.CompileText(context.Background(), string(must(os.ReadFile(e.file(".gzl"))))))
		halves, sizes := e.halves(must(parser.Load(imported.Parser.Encode())))
		theirs, err := timeANTLR(e, imported.Grammar.Rules[imported.Grammar.Start].Name, halves)
		if err != nil {
			log.Printf("%s: %v", e.name, err)
			continue
		}
		timeParses(imported.Parser, halves[0])
		fmt.Printf("| %s | %d |", e.name, sizes[1]/1000)
		for _, other := range theirs {
			ours := timeParses(imported.Parser, halves[1])
			speed := func(d time.Duration) float64 { return float64(sizes[1]) / 1e6 / d.Seconds() }
			fmt.Printf(" %.2f | %.2f | %.1f |", speed(other), speed(ours), other.Seconds()/ours.Seconds())
		}
		fmt.Println()
	}
}

// halves deals out the examples that parse. It fills g's tables, so g must not be the one that is timed.
func (e entry) halves(g *parser.Grammar) (halves [2][]string, sizes [2]int) {
	for _, file := range e.examples {
		text, half := must(os.ReadFile(file)), 0
		if sizes[1] < sizes[0] {
			half = 1
		}
		if sizes[half]+len(text) > maxTimedBytes {
			continue
		}
		if _, err := g.Parse(text, parser.Options{}); err == nil {
			halves[half], sizes[half] = append(halves[half], file), sizes[half]+len(text)
		}
	}
	return halves, sizes
}

func timeParses(g *parser.Grammar, files []string) time.Duration {
	var texts [][]byte
	for _, file := range files {
		texts = append(texts, must(os.ReadFile(file)))
	}
	runtime.GC()
	return onCPU(func() {
		for _, text := range texts {
			must(g.Parse(text, parser.Options{}))
		}
	})
}

func timeANTLR(e entry, start string, halves [2][]string) (times [2]time.Duration, err error) {
	folder, source := e.file(".java"), filepath.Dir(e.grammar)
	name := strings.TrimSuffix(strings.TrimSuffix(filepath.Base(e.grammar), ".g4"), "Parser")
	run := func(program string, args ...string) (output []byte) {
		if err == nil {
			cmd := exec.Command(program, args...)
			cmd.Dir = folder
			if output, err = cmd.Output(); err != nil {
				err = fmt.Errorf("%s: %w", program, err)
			}
		}
		return output
	}
	if _, missing := os.Stat(filepath.Join(folder, "Timer.class")); missing != nil {
		check(os.MkdirAll(folder, 0o777))
		check(os.WriteFile(filepath.Join(folder, "Timer.java"), timerSource, 0o666))
		grammars := append(must(filepath.Glob(filepath.Join(source, name+"Lexer.g4"))), e.grammar)
		for _, grammar := range grammars {
			run("java", "-XX:TieredStopAtLevel=1", "-jar", *jar, "-no-listener", "-Xexact-output-dir", "-o", ".", "-lib", source, grammar)
		}
		sources := append(must(filepath.Glob(filepath.Join(folder, "*.java"))), must(filepath.Glob(filepath.Join(source, "Java", "*.java")))...)
		run("javac", append([]string{"-J-XX:TieredStopAtLevel=1", "-nowarn", "-cp", *jar, "-d", "."}, sources...)...)
	}
	for i, list := range []string{"seen", "unseen"} {
		check(os.WriteFile(filepath.Join(folder, list), []byte(strings.Join(halves[i], "\n")), 0o666))
	}
	output := run("java", "-Xss256m", "-XX:+UseSerialGC", "-cp", *jar+":.", "Timer", name+"Lexer", name+"Parser", start, "seen", "unseen")
	if err == nil {
		_, err = fmt.Sscan(string(output), &times[0], &times[1])
	}
	return times, err
}
