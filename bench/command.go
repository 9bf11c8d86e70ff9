package main

import (
	"io"
	"os"
	"os/exec"
	"time"

	"gzl/grammars"
)

var formats = []string{"ansi", "html"}

func (l *lab) commandOnLargeFiles() *table {
	t := newTable("`gzl highlight` on 1 MB", "Language and format", "Chroma, ms", "gzl, ms", "Times as fast")
	for _, lang := range l.languages {
		for _, format := range formats {
			t.add(lang.name+", "+format, func() cells {
				path := l.file("large"+lang.extension, lang.text(megabyte))
				chroma := func() time.Duration { return execute(command("", l.chroma, lang.name, format, path)) }
				d := race(chroma, l.gzlTrial("highlight", "--format", format, path))
				return cells{ms(d[0]), ms(d[1]), atLeast(ratio(d[0], d[1]), 20)}
			})
		}
	}
	return t
}

func (l *lab) commandOnSmallFiles() *table {
	t := newTable("`gzl highlight` on 1 KB", "Language", "ANSI, ms", "HTML, ms")
	add := func(name, extension string, read func() []byte) {
		t.add(name, func() (row cells) {
			path := l.file("small"+extension, read())
			for _, format := range formats {
				d := race(l.gzlTrial("highlight", "--format", format, path))
				row = append(row, atMost(millis(d[0]), 10))
			}
			return row
		})
	}
	for _, lang := range l.languages {
		add(lang.name, lang.extension, func() []byte { return lang.kilobyteOfCode() })
	}
	add("toml", ".toml", func() []byte { return must(os.ReadFile("testdata/small.toml")) })
	add("gzl", ".gzl", func() []byte { return []byte(must(grammars.Source("json"))) })
	return t
}

func (l *lab) manyFiles() *table {
	t := newTable("Many files in one command", "Files", "One core, ms", "Two cores, ms", "Times as fast")
	add := func(name string, list func() []string) {
		t.add(name, func() cells {
			defer useCores(1)
			args := append([]string{"highlight"}, list()...)
			on := func(cores int) trial {
				return func() time.Duration {
					useCores(cores)
					return elapsed(func() { execute(l.gzlCommand(args...)) })
				}
			}
			d := race(on(1), on(2))
			return cells{ms(d[0]), ms(d[1]), atLeast(ratio(d[0], d[1]), 1.8)}
		})
	}
	add("The Go tree", l.goTree)
	add("A few MB of each of five languages", func() (paths []string) {
		for range 4 {
			for _, lang := range l.languages {
				paths = append(paths, lang.paths()...)
			}
		}
		return paths
	})
	return t
}

func (l *lab) streaming() *table {
	t := newTable("Pipes and state", "Work", "Figure")
	t.add("1 GB of JSON from a pipe to ANSI: peak MiB resident", func() cells {
		item := append(l.language("json").text(megabyte), ',')
		peak, cpu := peakOnPipe(l.gzlCommand("highlight", "-l", "json", "-"), func(in io.Writer) {
			must(io.WriteString(in, "["))
			for sent := 0; sent < 1000*megabyte; {
				sent += must(in.Write(item))
			}
			must(io.WriteString(in, "0]"))
		})
		return cells{atMost(peak, 30) + ", at " + speed(1000*megabyte, cpu) + " MB/s"}
	})
	t.add("140 KB of JavaScript in one function: peak KB of parser state", func() cells {
		lang := l.language("javascript")
		text := joinLines([]byte("(function () {"), lang.text(140*kilobyte), []byte("})();"))
		return cells{atMost(ratio(peakState(lang.grammar(), text), kilobyte), 3.6)}
	})
	return t
}

// pipeCapacity is the most that Linux lets a pipe hold by default. A longer write waits for the reader.
const pipeCapacity = 1 << 20

// peakOnPipe feeds a command, and returns its peak memory up to then, and its CPU time.
func peakOnPipe(cmd *exec.Cmd, feed func(io.Writer)) (peak float64, cpu time.Duration) {
	in := must(cmd.StdinPipe())
	defer in.Close()
	cmd.Stderr = os.Stderr
	check(cmd.Start())
	feed(in)
	peak = peakMiB(cmd.Process)
	check(in.Close())
	check(cmd.Wait())
	return peak, cpuTime(cmd)
}
