// Command bench measures gzl beside its peers, and prints the tables of docs/performance.md.
// Run it from this folder, on Linux.
package main

import (
	"bytes"
	"errors"
	"flag"
	"fmt"
	"io"
	"log"
	"os"
	"regexp"
	"runtime"
	"runtime/pprof"
	"strings"
	"time"
)

// The tables replace all that follows the marker in the page.
const (
	page   = "../docs/performance.md"
	marker = "<!-- The rest of this page is written by bench. -->\n"
)

var (
	only     = flag.String("only", "", "measure only the rows whose \"TABLE: ROW\" matches this `regex`, in either case")
	update   = flag.Bool("update", false, "measure only the tables of "+page+", and write them there")
	profile  = flag.String("cpuprofile", "", "write a profile of the work done in this process to a `file`")
	projects = flag.String("projects", "", "a `folder` with a subfolder of real projects for each language, under the language's name")
	rounds   = flag.Int("rounds", 5, "turns that each side takes; the number of edits grows with it")
)

func main() {
	log.SetFlags(0)
	flag.Parse()
	if err := catch(measureAll); err != nil {
		log.Fatal("bench: ", err)
	}
}

func measureAll() {
	if *rounds < 1 || flag.NArg() > 0 || *update && *only != "" {
		check(errors.New("give no arguments, at least one round, and not both -update and -only"))
	}
	pick := must(regexp.Compile("(?i)" + *only))
	prose, _, found := strings.Cut(string(must(os.ReadFile(page))), marker)
	if !found {
		check(fmt.Errorf("%s lacks the line %q", page, marker))
	}
	l := newLab()
	defer l.close()
	useCores(1)
	if *profile != "" {
		check(pprof.StartCPUProfile(must(os.Create(*profile))))
		defer pprof.StopCPUProfile()
	}

	var report bytes.Buffer
	out, start, failures := io.MultiWriter(os.Stdout, &report), time.Now(), 0
	fmt.Fprintf(out, "\nMeasured on %s with %s, in %d rounds. The load average at the start was %s.\n",
		processorName(), runtime.Version(), *rounds, loadAverage())
	tables := l.headlineTables()
	if !*update {
		tables = append(tables, l.otherTables()...)
	}
	for _, t := range tables {
		failures += t.print(out, pick)
	}
	log.Printf("\nmeasured in %v", time.Since(start).Round(time.Second))
	if failures > 0 {
		check(fmt.Errorf("%d rows failed", failures))
	}
	if *update {
		check(os.WriteFile(page, []byte(prose+marker+report.String()), 0o666))
	}
}

// headlineTables are those that a user would decide by.
func (l *lab) headlineTables() []*table {
	mistakesByKind, mistakesByLanguage := l.mistakes()
	return []*table{
		l.realFolders(), l.oneSmallFile(), l.unseenTrees(), l.naturalGrammar(), l.manyFiles(), l.streaming(),
		l.keystrokes(), l.requestsAfterEdits(), l.grammarEdits(), mistakesByKind, mistakesByLanguage, l.missingRules(),
	}
}

func (l *lab) otherTables() []*table {
	return []*table{
		l.highlighting(), l.starting(), l.standardLibrary(), l.trees(),
		l.commandOnLargeFiles(), l.commandOnSmallFiles(), l.documents(), l.opening(),
		l.compiling(), l.recovery(), l.shapes(), l.otherCommands(), l.otherRequests(), l.agreement(),
	}
}

// A failure ends the row that is being measured, much as testing.B.Fatal would.
type failure struct{ error }

func check(err error) {
	if err != nil {
		panic(failure{err})
	}
}

func must[T any](value T, err error) T {
	check(err)
	return value
}

// catch runs work, and returns the error that a check within it met.
func catch(work func()) (err error) {
	defer func() {
		switch cause := recover().(type) {
		case nil:
		case failure:
			err = cause.error
		default:
			panic(cause)
		}
	}()
	work()
	return nil
}
