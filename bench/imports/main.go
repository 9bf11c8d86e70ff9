// Command imports holds `gzl import` to other tools, on grammars that lie outside this repository.
// docs/import.md says how to run it.
package main

import (
	"flag"
	"log"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"time"

	"golang.org/x/sys/unix"
)

var (
	jar    = flag.String("jar", "", "ANTLR's complete jar `file`")
	only   = flag.String("only", "", "take only the folders that match this `regex`")
	failed = flag.Bool("failed", false, "take again only the grammars that failed or differed last time")
	kept   = flag.Bool("kept", false, "report from the last run, where there is one")
	work   = flag.String("work", filepath.Join(must(os.UserCacheDir()), "gzl-bench", "imports"), "the `folder` for results, imported grammars and ANTLR's answers")
)

const usage = `usage: imports -jar JAR collection FOLDER   import a checkout of antlr/grammars-v4, and compare with ANTLR's interpreter
       imports -jar JAR speed FOLDER        time the largest of those against ANTLR's generated parsers
       imports editing FOLDER               time checks of the largest, and keystrokes in them
       imports -jar JAR random COUNT        compare with the interpreter on random grammars
       imports -jar JAR random-lexers COUNT the same on random lexers
       imports bison FILE.y...              compare with bison on random sentences
       imports random-bison COUNT           compare with bison on random grammars`

func main() {
	log.SetFlags(0)
	flag.Parse()
	check(os.MkdirAll(*work, 0o777))
	command, pick := flag.Arg(0), must(regexp.Compile(*only))
	switch {
	case command == "collection" && flag.NArg() == 2 && *jar != "":
		judgeCollection(readCollection(flag.Arg(1), pick))
	case command == "bison" && flag.NArg() > 1:
		for _, path := range flag.Args()[1:] {
			compareWithBison(path)
		}
	case command == "speed" && flag.NArg() == 2 && *jar != "":
		compareSpeed(readCollection(flag.Arg(1), pick))
	case command == "editing" && flag.NArg() == 2:
		timeEditing(readCollection(flag.Arg(1), pick))
	case (command == "random" || command == "random-lexers") && flag.NArg() == 2 && *jar != "":
		compareRandom(must(strconv.Atoi(flag.Arg(1))), command == "random-lexers")
	case command == "random-bison" && flag.NArg() == 2:
		compareRandomBison(must(strconv.Atoi(flag.Arg(1))))
	default:
		log.Fatal(usage)
	}
}

func check(err error) {
	if err != nil {
		log.Fatal("imports: ", err)
	}
}

func must[T any](value T, err error) T {
	check(err)
	return value
}

// onCPU returns the CPU time that this process spends on some work.
func onCPU(work func()) time.Duration {
	start := cpuTimeOf(os.Getpid())
	work()
	return cpuTimeOf(os.Getpid()) - start
}

// cpuTimeOf reads a process's clock, which Linux numbers as clock_getcpuclockid(3) does here.
func cpuTimeOf(pid int) time.Duration {
	var now unix.Timespec
	check(unix.ClockGettime(int32(^pid<<3|2), &now))
	return time.Duration(now.Nano())
}
