package main

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/spf13/pflag"

	"gzl/analysis/diag"
	"gzl/internal/analysis/syntax"
	"gzl/internal/dev/testenv"
)

// A block is a fenced example in a page. The words after the fence say how it is tested:
//
//	file=NAME         it is saved, for the page's later examples
//	gzl               a whole grammar with no diagnostic
//	gzl error=CODE    a grammar with that diagnostic
//	gzl fragment      it only has to parse
//	console           each "$ command" is run and prints the lines below it; "..." stands for any text
//	go                run, if it is a whole program; it prints what a last "// Output:" comment says
type block struct {
	line  int
	words []string
	text  string
}

func (b block) value(key string) string {
	for _, word := range b.words {
		if value, ok := strings.CutPrefix(word, key+"="); ok {
			return value
		}
	}
	return ""
}

var fence = regexp.MustCompile("(?ms)^( *)```(\\w[^\n]*)?\n(.*?)^ *```$")

func blocksOf(page string) (blocks []block) {
	for _, m := range fence.FindAllStringSubmatchIndex(page, -1) {
		if m[4] >= 0 {
			text := strings.ReplaceAll("\n"+page[m[6]:m[7]], "\n"+page[m[2]:m[3]], "\n")[1:]
			blocks = append(blocks, block{1 + strings.Count(page[:m[0]], "\n"), strings.Fields(page[m[4]:m[5]]), text})
		}
	}
	return blocks
}

func eachPage(t *testing.T, test func(t *testing.T, path, text string)) {
	top, _ := filepath.Glob("../../*.md")
	docs, _ := filepath.Glob("../../docs/*.md")
	if len(top) == 0 || len(docs) == 0 {
		t.Fatal("the manual is missing")
	}
	for _, path := range append(top, docs...) {
		t.Run(filepath.Base(path), func(t *testing.T) {
			t.Parallel()
			text, err := os.ReadFile(path)
			if err != nil {
				t.Fatal(err)
			}
			test(t, path, string(text))
		})
	}
}

func TestDocExamples(t *testing.T) {
	t.Setenv("GZL_CONFIG_DIR", t.TempDir())
	t.Setenv("GZL_THEME", "")
	eachPage(t, func(t *testing.T, _, text string) {
		dir := t.TempDir()
		if err := os.CopyFS(filepath.Join(dir, "examples"), os.DirFS("../../examples")); err != nil {
			t.Fatal(err)
		}
		for _, b := range blocksOf(text) {
			t.Run(fmt.Sprint("line", b.line), func(t *testing.T) { runBlock(t, dir, b) })
		}
	})
}

func runBlock(t *testing.T, dir string, b block) {
	save := func(path string) string {
		if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o777), os.WriteFile(path, []byte(b.text), 0o666)); err != nil {
			t.Fatal(err)
		}
		return path
	}
	if name := b.value("file"); name != "" {
		save(filepath.Join(dir, name))
	}
	kind := b.words[0]
	switch {
	case kind == "gzl" && slices.Contains(b.words, "fragment"):
		if _, found := syntax.Parse(&diag.File{Text: b.text}); len(found) > 0 {
			t.Error(found)
		}
	case kind == "gzl":
		path := save(filepath.Join(dir, "example-under-test"))
		g, err := checkGrammar(t.Context(), path)
		if err != nil {
			t.Fatal(err)
		}
		found, want := g.report.Diagnostics, diag.Code(b.value("error"))
		if want == "" && len(found) > 0 || want != "" && !slices.ContainsFunc(found, func(d diag.Diagnostic) bool { return d.Code == want }) {
			t.Errorf("want the code %q, got %v", want, found)
		}
	case kind == "console":
		runSession(t, dir, b.text)
	case kind == "go" && strings.Contains(b.text, "package main\n"):
		got := testenv.Run(t, ".", "go", "run", save(filepath.Join(t.TempDir(), "main.go")))
		if _, want, ok := strings.Cut(b.text, "// Output:"); ok && strings.ReplaceAll(want, "\n// ", "\n") != "\n"+got {
			t.Errorf("it prints:\n%s", got)
		}
	}
}

func runSession(t *testing.T, dir, session string) {
	testenv.Need(t, "sh")
	steps := strings.Split("\n"+session, "\n$ ")[1:]
	if len(steps) == 0 {
		t.Fatal(`no line starts with "$ "`)
	}
	for _, step := range steps {
		command, want, _ := strings.Cut(step, "\n")
		testenv.Need(t, strings.Fields(command)[0])
		cmd := exec.CommandContext(t.Context(), "sh", "-c", command)
		cmd.Dir = dir
		out, err := cmd.CombinedOutput()
		want, got := strings.TrimRight(want, "\n"), strings.TrimRight(string(out), "\n")
		pattern := "(?s)^" + strings.ReplaceAll(regexp.QuoteMeta(want), `\.\.\.`, ".*") + "$"
		if cmd.ProcessState.ExitCode() > int(errFault) && !strings.HasPrefix(want, "gzl:") || !regexp.MustCompile(pattern).MatchString(got) {
			t.Errorf("$ %s\n%s\n(%v) but the page says:\n%s", command, got, err, want)
		}
	}
}

func TestDocLinks(t *testing.T) {
	link := regexp.MustCompile(`\]\(([\w./-]+)(?:#[\w-]*)?\)`)
	eachPage(t, func(t *testing.T, path, text string) {
		for _, m := range link.FindAllStringSubmatch(fence.ReplaceAllString(text, ""), -1) {
			if _, err := os.Stat(filepath.Join(filepath.Dir(path), m[1])); err != nil {
				t.Error(err)
			}
		}
	})
}

func TestEveryCommandAndFlagIsDocumented(t *testing.T) {
	page, err := os.ReadFile("../../docs/cli.md")
	if err != nil {
		t.Fatal(err)
	}
	for _, cmd := range newRootCommand().Commands() {
		if cmd.Example == "" || cmd.GroupID == "" || !strings.Contains(string(page), cmd.CommandPath()) {
			t.Errorf("%s lacks an example, a group, or a place in docs/cli.md", cmd.CommandPath())
		}
		cmd.Flags().VisitAll(func(f *pflag.Flag) {
			if !f.Hidden && !strings.Contains(string(page), "--"+f.Name) {
				t.Errorf("docs/cli.md does not mention --%s of %s", f.Name, cmd.CommandPath())
			}
		})
	}
}
