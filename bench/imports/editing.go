package main

import (
	"fmt"
	"log"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"gzl/internal/dev/lsptest"
)

// editedGrammars is how many of the largest imports are checked and edited.
const editedGrammars = 3

// timeEditing prints what an author waits for in the largest imports, by the clock on the wall.
func timeEditing(entries []entry) {
	gzl := filepath.Join(*work, "gzl")
	must(exec.Command("go", "build", "-C", "..", "-o", must(filepath.Abs(gzl)), "./cmd/gzl").Output())
	fmt.Println("| Grammar | KB | `gzl check`, s | Its CPU time, s | Keystroke to the grammar's colours, ms | To an example's new colours, ms | The slowest, ms | The server's CPU time for those, ms |")
	fmt.Println("|---|--:|--:|--:|--:|--:|--:|--:|")
	entries = largestFirst(entries)
	for _, e := range entries[:min(len(entries), editedGrammars)] {
		var checks, cpu []time.Duration
		for range rounds {
			cmd, start := exec.Command(gzl, "check", e.file(".gzl")), time.Now()
			check(cmd.Run())
			checks, cpu = append(checks, time.Since(start)), append(cpu, cmd.ProcessState.UserTime()+cmd.ProcessState.SystemTime())
		}
		own, example, server := timeKeystrokes(gzl, e)
		fmt.Printf("| %s | %d | %.1f | %.1f | %d | %d | %d | %d |\n", e.name, fileSize(e.file(".gzl"))/1000, median(checks).Seconds(), median(cpu).Seconds(),
			median(own).Milliseconds(), median(example).Milliseconds(), slices.Max(example).Milliseconds(), median(server).Milliseconds())
	}
}

// timeKeystrokes changes the colour of a grammar's start rule again and again, each time while the last check is still running.
// It returns the times until the grammar has its colours, and until an open example has its new ones, with the server's CPU time for that.
func timeKeystrokes(gzl string, e entry) (own, example, cpu []time.Duration) {
	const keystrokes, pause = 15, 200 * time.Millisecond
	root := must(os.MkdirTemp("", "gzl-imports"))
	defer os.RemoveAll(root)
	uri := func(name string) string { return (&url.URL{Scheme: "file", Path: filepath.Join(root, name)}).String() }
	server := exec.Command(gzl, "lsp")
	client := must(lsptest.Start(server))
	must(client.Initialize(lsptest.Object{"rootUri": uri(""), "capabilities": lsptest.Object{}}))

	types := []string{"macro", "event"}
	_, rules, _ := strings.Cut(string(must(os.ReadFile(e.file(".gzl")))), "\n") // without its @language
	heading := fmt.Sprintf("@highlight %s %s;\n@language edited \"*.edited\";\n", types[0], e.lastVerdict().Start)
	grammar := must(client.Open(uri("edited.gzl"), "gzl", heading+rules))
	check(client.Call("textDocument/diagnostic", grammar.Params(nil), nil))
	longest := slices.MaxFunc(e.sample(), func(a, b string) int { return int(fileSize(a) - fileSize(b)) })
	sample := must(client.Open(uri("example.edited"), "plaintext", string(must(os.ReadFile(longest)))))
	must(grammar.Sync())
	must(sample.Sync())
	typeName := lsptest.Range{Start: lsptest.Position{Character: len("@highlight ")}, End: lsptest.Position{Character: len("@highlight macro")}}
	for i := range keystrokes {
		time.Sleep(pause)
		before, spent, start := slices.Clone(sample.Data), cpuTimeOf(server.Process.Pid), time.Now()
		check(grammar.Edit(&typeName, types[(i+1)%2]))
		must(grammar.Sync())
		own = append(own, time.Since(start))
		for must(sample.Sync()); slices.Equal(sample.Data, before); must(sample.Sync()) {
			if time.Since(start) > lsptest.Timeout {
				log.Fatalf("imports: the colours of %s never changed", longest)
			}
			time.Sleep(5 * time.Millisecond)
		}
		example, cpu = append(example, time.Since(start)), append(cpu, cpuTimeOf(server.Process.Pid)-spent)
	}
	check(client.Shutdown())
	return own, example, cpu
}
