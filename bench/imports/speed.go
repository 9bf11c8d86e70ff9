package main

import (
	"bytes"
	"cmp"
	"context"
	_ "embed"
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"time"

	"gzl/internal/analysis/pipeline"
	"gzl/parser"
)

//go:embed Timer.java
var timerSource []byte

const (
	timedGrammars = 10
	// Each half of a grammar's examples has between so many bytes. Less is too little to time, and ANTLR takes seconds for the most.
	minTimedBytes = 10_000
	maxTimedBytes = 50_000
	// rounds are the runs of gzl of which a figure is the median.
	rounds = 5
)

// largestFirst returns the entries that passed when the collection command last ran, by the size of their imports.
func largestFirst(entries []entry) []entry {
	entries = slices.DeleteFunc(entries, func(e entry) bool { return e.lastVerdict().Start == "" || e.lastVerdict().Cause != "" })
	if len(entries) == 0 {
		log.Fatal("imports: no grammar has passed; run the collection command first")
	}
	slices.SortStableFunc(entries, func(a, b entry) int { return cmp.Compare(fileSize(b.file(".gzl")), fileSize(a.file(".gzl"))) })
	return entries
}

// compareSpeed times the largest grammars that have enough examples, and that ANTLR can run.
// Each side warms up on half of the examples, and builds the trees of the rest: once unseen, and then again.
func compareSpeed(entries []entry) {
	fmt.Println("| Grammar | KB | ANTLR unseen, MB/s | gzl unseen, MB/s | Times as fast | ANTLR again, MB/s | gzl again, MB/s | Times as fast |")
	fmt.Println("|---|--:|--:|--:|--:|--:|--:|--:|")
	timed := 0
	for _, e := range largestFirst(entries) {
		compiled := must(pipeline.CompileText(context.Background(), string(must(os.ReadFile(e.file(".gzl")))))).Parser.Encode()
		seen, unseen := e.halves(must(parser.Load(compiled)))
		if min(totalSize(seen), totalSize(unseen)) < minTimedBytes {
			log.Printf("%s has too few examples", e.name)
			continue
		}
		theirs, unseen, err := timeANTLR(e, seen, unseen)
		if err != nil {
			log.Printf("%s: %v", e.name, err)
			continue
		}
		var ours [2][]time.Duration
		for range rounds {
			g := must(parser.Load(compiled))
			timeParses(g, seen)
			for i := range ours {
				ours[i] = append(ours[i], timeParses(g, unseen))
			}
		}
		fmt.Printf("| %s | %d |", e.name, totalSize(unseen)/1000)
		for i, other := range theirs {
			speed := func(d time.Duration) float64 { return float64(totalSize(unseen)) / 1e6 / d.Seconds() }
			fmt.Printf(" %.3f | %.2f | %.1f |", speed(other), speed(median(ours[i])), other.Seconds()/median(ours[i]).Seconds())
		}
		fmt.Println()
		timed++
		if timed == timedGrammars {
			return
		}
	}
}

func median(times []time.Duration) time.Duration {
	return slices.Sorted(slices.Values(times))[len(times)/2]
}

func fileSize(file string) int64 { return must(os.Stat(file)).Size() }

func totalSize(files []string) (total int64) {
	for _, file := range files {
		total += fileSize(file)
	}
	return total
}

// halves deals out the examples that parse, each to the smaller half. It fills g's tables, so g must not be the one that is timed.
func (e entry) halves(g *parser.Grammar) (seen, unseen []string) {
	for _, file := range e.allExamples {
		half := &seen
		if totalSize(unseen) < totalSize(seen) {
			half = &unseen
		}
		if totalSize(*half)+fileSize(file) > maxTimedBytes {
			continue
		}
		if _, err := g.Parse(must(os.ReadFile(file)), parser.Options{}); err == nil {
			*half = append(*half, file)
		}
	}
	return seen, unseen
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

// timeANTLR returns the times of two passes over the unseen files. It leaves out those in which ANTLR finds an error, and returns the rest.
func timeANTLR(e entry, seen, unseen []string) (times [2]time.Duration, parsed []string, err error) {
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
	if _, missing := os.Stat(filepath.Join(folder, name+"Parser.class")); missing != nil {
		check(os.MkdirAll(folder, 0o777))
		for _, grammar := range append(must(filepath.Glob(filepath.Join(source, name+"Lexer.g4"))), e.grammar) {
			run("java", "-XX:TieredStopAtLevel=1", "-jar", *jar, "-no-listener", "-Xexact-output-dir", "-o", ".", "-lib", source, grammar)
		}
		sources := append(must(filepath.Glob(filepath.Join(folder, "*.java"))), must(filepath.Glob(filepath.Join(source, "Java", "*.java")))...)
		run("javac", append([]string{"-J-XX:TieredStopAtLevel=1", "-nowarn", "-cp", *jar, "-d", "."}, sources...)...)
	}
	timer := filepath.Join(*work, "Timer.java")
	check(os.WriteFile(timer, timerSource, 0o666))
	check(os.WriteFile(filepath.Join(folder, "seen"), []byte(strings.Join(seen, "\n")), 0o666))
	check(os.WriteFile(filepath.Join(folder, "unseen"), []byte(strings.Join(unseen, "\n")), 0o666))
	run("javac", "-cp", *jar, "-d", ".", timer)
	output := run("java", "-Xss256m", "-XX:+UseSerialGC", "-cp", *jar+":.", "Timer", name+"Lexer", name+"Parser", e.lastVerdict().Start, "seen", "unseen")
	if err != nil {
		return times, nil, err
	}
	lines := bytes.NewReader(output)
	for pass := range times {
		parsed = nil
		for _, file := range unseen {
			var spent time.Duration
			var errors int
			must(fmt.Fscanln(lines, &spent, &errors))
			if errors == 0 {
				times[pass], parsed = times[pass]+spent, append(parsed, file)
			}
		}
	}
	return times, parsed, nil
}
