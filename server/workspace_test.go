package server

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"
	"syscall"
	"testing"

	"github.com/fsnotify/fsnotify"

	"gzl/internal/dev/lsptest"
	"gzl/internal/workspace"
)

const (
	asType  = "0:0+3 type"
	asMacro = "0:0+3 macro"
)

func (e *editor) awaitStatus(name, state string) status {
	e.t.Helper()
	return awaitMessage(e, "gzl/status", func(s status) bool { return string(s.Grammar) == e.uri(name) && s.State == state })
}

func TestEditingAGrammar(t *testing.T) {
	e := openEditor(t, "w.gzl", words("type"))
	sample := e.open("a.w", "one")
	e.equal(e.colours(sample), asType)
	g := e.open("w.gzl", words("macro"))
	e.awaitColours(sample, asMacro)
	if got := e.colours(g); !strings.HasPrefix(got, "0:0+9 ") {
		t.Errorf("the grammar's own colours are %s", got)
	}

	e.must(g.Edit(between(2, 8, 2, 8), "word | "))
	if found := e.awaitCodes(g.URI, 2, "ambiguous")[0]; found.Range.Start.Line != 2 || found.Severity != 1 {
		t.Errorf("got %+v", found)
	}

	e.must(g.Edit(nil, "text -> (( oops"))
	awaitMessage(e, "gzl/status", func(s status) bool { return s.State == "error" && s.Stale && s.Language == "words" })
	e.equal(e.colours(sample), asMacro)

	e.must(g.Edit(nil, words("macro")+"word: /x/;"))
	e.equal(e.showPlace(e.awaitCodes(g.URI, 4, "duplicate")[0].RelatedInformation[0].Location), "w.gzl 3:0-3:4")

	e.Take()
	e.must(g.Close()) // without saving
	e.awaitColours(sample, asType)
	e.awaitCodes(g.URI, 0, "")
}

func TestGrammarsOnDisk(t *testing.T) {
	e := openEditor(t)
	sample := e.open("a.w", "one")
	rename := func(from, to string) { e.must(os.Rename(e.path(from), e.path(to))) }
	for _, step := range []struct {
		name   string
		change func()
		want   string
	}{
		{"nothing", func() {}, ""},
		{"created in new folders", func() { e.write("a/b/w.gzl", words("type")) }, asType},
		{"saved", func() { e.write("a/b/w.gzl", words("macro")) }, asMacro},
		{"saved atomically", func() {
			e.write("a/b/tmp", words("type"))
			rename("a/b/tmp", "a/b/w.gzl")
		}, asType},
		{"saved in a renamed folder", func() {
			rename("a", "c")
			e.awaitStatus("c/b/w.gzl", "ok")
			e.write("c/b/w.gzl", words("macro"))
		}, asMacro},
		{"renamed away", func() { rename("c/b/w.gzl", "c/b/w.txt") }, ""},
		{"renamed back", func() { rename("c/b/w.txt", "c/v.gzl") }, asMacro},
		{"replaced by a branch switch", func() {
			e.must(os.RemoveAll(e.path("c")))
			e.write("c/v.gzl", words("type"))
		}, asType},
		{"ignored", func() { e.write(".gitignore", "c/\n") }, ""},
		{"no longer ignored", func() { e.must(os.Remove(e.path(".gitignore"))) }, asType},
		{"given another glob", func() { e.write("c/v.gzl", strings.Replace(words("type"), "*.w", "*.v", 1)) }, ""},
		{"compiled", func() { e.write("w.gzc", compiled(t, words("macro"))) }, asMacro},
		{"deleted", func() { e.must(os.Remove(e.path("w.gzc"))) }, ""},
	} {
		t.Log(step.name)
		step.change()
		e.awaitColours(sample, step.want)
	}
}

func TestADamagedCompiledGrammarTakesNoColoursAway(t *testing.T) {
	whole := compiled(t, words("macro"))
	for _, damaged := range []string{"", "junk", whole[:len(whole)-9], whole[:len(whole)-9] + "overwrite"} {
		beside := openEditor(t, "z/w.gzl", words("type"), "w.gzc", damaged)
		beside.awaitCodes(beside.uri("w.gzc"), 0, "unreadable")
		beside.awaitColours(beside.open("a.w", "one"), asType)

		replaced := openEditor(t, "w.gzc", whole)
		sample := replaced.open("a.w", "one")
		replaced.awaitColours(sample, asMacro)
		replaced.write("w.gzc", damaged)
		replaced.awaitCodes(replaced.uri("w.gzc"), 0, "unreadable")
		replaced.awaitColours(sample, asMacro)
		replaced.awaitColours(replaced.open("b.w", "one"), asMacro)
	}
}

func TestClosedGrammarsHaveDiagnostics(t *testing.T) {
	e := openEditor(t, "bad.gzl", "\uFEFFs -> t;", "junk.gzc", "junk")
	e.equal(showRange(e.awaitCodes(e.uri("bad.gzl"), 0, "undefined")[0].Range), "0:5-0:6")
	e.awaitCodes(e.uri("junk.gzc"), 0, "unreadable")
	e.must(os.Remove(e.path("bad.gzl")))
	e.awaitCodes(e.uri("bad.gzl"), 0, "")
	e.awaitStatus("bad.gzl", "removed")
}

func TestImports(t *testing.T) {
	const root = `@language words "*.w"; @import "../lib/word.gzl"; text -> item*; word: /\p{L}+/; @highlight type item;`
	e := setup{files: []string{"work/w.gzl", root, "lib/other", ""}}.connect(t)
	e.greet(object{"workspaceFolders": []object{e.folder("work")}})
	sample := e.open("work/a.w", "one!")
	e.awaitStatus("work/w.gzl", "error")

	e.write("lib/word.gzl", `item -> word "!";`) // outside the workspace, and not whole by itself
	e.awaitColours(sample, "0:0+3 type, 0:3+1 type")

	lib := e.open("lib/word.gzl", `item -> word "!" | nothing;`)
	e.equal(showRange(e.awaitCodes(lib.URI, 1, "undefined")[0].Range), "0:19-0:26")
	e.must(lib.Edit(nil, `item -> word "!"; @highlight macro "!";`))
	e.awaitCodes(lib.URI, 2, "")
	e.awaitColours(sample, "0:0+3 type, 0:3+1 macro")
}

func TestTwoGrammarsClaimOneGlob(t *testing.T) {
	e := openEditor(t, "a/w.gzl", words("type"), "b/w.gzl", words("macro"))
	e.awaitCodes(e.uri("a/w.gzl"), 0, "glob-conflict")
	found := e.awaitCodes(e.uri("b/w.gzl"), 0, "glob-conflict")[0]
	e.equal([]any{found.Severity, showRange(found.Range), e.short(found.RelatedInformation[0].Location.URI)}, "[2 0:0-0:22 a/w.gzl]")
	e.equal(e.colours(e.open("a/x.w", "one")), asType)
	e.equal(e.colours(e.open("b/x.w", "one")), asMacro)
	e.must(os.Remove(e.path("a/w.gzl")))
	e.awaitCodes(e.uri("b/w.gzl"), 0, "")
}

func TestPrecedenceAndFolders(t *testing.T) {
	forJSON := func(style string) string { return strings.Replace(words(style), "*.w", "*.json", 1) }
	user := t.TempDir() + "/gzl"
	e := setup{
		files:   []string{"one/x", "", "two/w.gzl", forJSON("macro")},
		options: Options{UserDir: user},
	}.connect(t)
	e.greet(object{"workspaceFolders": nil, "rootUri": e.uri("one")})
	sample := e.open("one/a.json", "null")
	e.equal(e.colours(sample), "0:0+4 constant")

	e.must(e.Call("gzl/languages", nil, nil))
	e.must(errors.Join(os.Mkdir(user, 0o777), os.WriteFile(user+"/w.gzl", []byte(forJSON("type")), 0o666)))
	e.awaitColours(sample, "0:0+4 type")

	e.must(e.Notify("workspace/didChangeWorkspaceFolders", object{"event": object{"added": []object{e.folder("two")}}}))
	e.awaitColours(sample, "0:0+4 macro")
	e.must(e.Notify("workspace/didChangeWorkspaceFolders", object{"event": object{"removed": []object{e.folder("two")}}}))
	e.awaitColours(sample, "0:0+4 type")
}

func TestLoneFile(t *testing.T) {
	e := setup{files: []string{"w.gzl", words("type")}, params: object{"workspaceFolders": nil}}.start(t)
	sample := e.open("sub/a.w", "one")
	e.equal(e.colours(sample), asType)
	e.write("w.gzl", words("macro"))
	e.awaitColours(sample, asMacro)
	e.must(sample.Close())
	e.awaitStatus("w.gzl", "removed")
}

func TestUntitledBuffers(t *testing.T) {
	e := openEditor(t)
	g, err := e.Open("untitled:Untitled-1", "gzl", words("type")+"spare: /x/;")
	e.must(err)
	e.awaitCodes(g.URI, 1, "unused")
	sample, err := e.Open("untitled:Untitled-2", "words", "one")
	e.must(err)
	e.awaitColours(sample, asType)

	old := e.open("git:/w.gzl?ref=HEAD", words("macro")) // one side of a diff claims nothing
	e.awaitCodes(old.URI, 1, "")
	e.Take()
	e.must(g.Close())
	e.awaitCodes(g.URI, 0, "")
	e.awaitColours(sample, "")
	awaitMessage(e, "gzl/status", func(s status) bool { return string(s.Grammar) == g.URI && s.State == "removed" })
}

func TestURIsKeepTheirSpelling(t *testing.T) {
	e := openEditor(t)
	for _, spelled := range []string{"file:///C:/My%20Files/", "file:///d%3a/é/", "file://host/share/", "file:///no/such/a+b%5B/"} {
		e.awaitCodes(e.open(spelled+"a.json", "[1 2]").URI, 1, "syntax")
		g := e.open(spelled+"a.gzl", `s -> "x"; s -> "y";`)
		e.equal(e.awaitCodes(g.URI, 1, "duplicate")[0].RelatedInformation[0].Location.URI, g.URI)
	}
	e.equal(e.text(&lsptest.Document{URI: "file:///c%3A/My%20Files/a.json"}), "[1 2]")
}

func TestSymbolicLinks(t *testing.T) {
	e := setup{files: []string{"real/w.gzl", strings.Replace(words("type"), "*.w", "data/*.w", 1), "real/bad.gzl", "s -> t;"}}.connect(t)
	if err := errors.Join(os.Symlink("real", e.path("link")), os.Symlink("..", e.path("real/loop"))); err != nil {
		t.Skip(err)
	}
	e.greet(object{"workspaceFolders": []object{e.folder("link")}})
	e.awaitCodes(e.uri("link/bad.gzl"), 0, "undefined")
	sample := e.open("link/data/a.w", "one")
	e.equal(e.colours(sample), asType)
	list := awaitMessage(e, "gzl/languages", func(languageList) bool { return true })
	e.equal(list.Languages[0].Globs, []string{strings.ReplaceAll(e.path("link/data/*.w"), `\`, "/")})

	// It is one grammar under both names, so it has no conflict with itself.
	first, second := e.open("link/w.gzl", words("macro")), e.open("real/w.gzl", words("macro")+"spare: /x/;")
	e.awaitColours(sample, asMacro)
	e.equal(codes(e.pull(second))+"|"+codes(e.pull(first)), "unused|")
	var st status
	e.ask(second, "gzl/status", nil, &st) // asking about the other did not switch the grammar to its text
	e.equal([]any{st.State, st.Warnings}, "[ok 1]")
}

func TestExhaustedWatches(t *testing.T) {
	t.Parallel()
	e := setup{
		files:   []string{"w.gzl", words("type")},
		options: Options{hooks: workspace.Hooks{AddWatch: func(*fsnotify.Watcher, string) error { return syscall.ENOSPC }}},
	}.start(t)
	sample := e.open("a.w", "one")
	e.equal(e.colours(sample), asType)
	awaitMessage(e, "window/logMessage", func(p struct{ Message string }) bool { return strings.Contains(p.Message, "cannot watch") })
	e.must(os.Remove(e.path("w.gzl")))
	e.write("new/v.gzl", words("macro"))
	e.awaitColours(sample, asMacro)
}

func TestSlowScanDelaysNothingAndShowsProgress(t *testing.T) {
	t.Parallel()
	release := make(chan struct{})
	e := setup{
		files:  []string{"w.gzl", words("type")},
		params: object{"capabilities": object{"window": object{"workDoneProgress": true}}},
		options: Options{hooks: workspace.Hooks{AddWatch: func(w *fsnotify.Watcher, dir string) error {
			<-release
			return w.Add(dir)
		}}},
	}.start(t)
	sample := e.open("a.w", "one")
	waiting := sample.RequestTokens()
	e.equal(e.colours(e.open("a.json", "1")), "0:0+1 number")
	e.awaitCodes(e.open("b.gzl", "s -> t;").URI, 1, "undefined")

	type report struct {
		Token string
		Value struct{ Kind, Title string }
	}
	begun := awaitMessage(e, "$/progress", func(r report) bool { return r.Value.Title == "Looking for grammars" })
	awaitMessage(e, "window/workDoneProgress/create", func(r report) bool { return r.Token == begun.Token })
	close(release)
	awaitMessage(e, "$/progress", func(r report) bool { return r.Token == begun.Token && r.Value.Kind == "end" })
	answer, err := waiting.Wait()
	e.must(err)
	e.equal(strings.Contains(string(answer), `"data":[0,0,3,`), true)
}

func TestSlowGrammarBlocksNoOtherFile(t *testing.T) {
	stalled := make(chan string, 100)
	slow := func(ctx context.Context, name string) {
		if strings.Contains(name, "slow") {
			stalled <- name
			<-ctx.Done()
			stalled <- "cancelled"
		}
	}
	s := setup{options: Options{hooks: workspace.Hooks{BeforeCheck: slow}}, files: []string{"later/w.gzl", words("type")}}
	for i := range 20 {
		s.files = append(s.files, fmt.Sprintf("idle/slow%d.gzl", i), `s -> "x";`)
	}
	e := s.start(t)
	e.equal(e.colours(e.open("a.w", "one")), asType)
	e.awaitCodes(e.open("b.gzl", `s -> "x" | "x";`).URI, 1, "ambiguous")

	// Its own files are coloured, and the compiler's warnings shown, before the check ends.
	g := e.open("slow.gzl", strings.Replace(words("macro"), "*.w", "*.s", 1)+"spare: /x/;")
	e.awaitColours(e.open("a.s", "one"), asMacro)
	e.awaitCodes(g.URI, 1, "unused")
	e.must(g.Edit(nil, `s -> "y";`))
	for <-stalled != "cancelled" {
	}
}

func TestPulledDiagnostics(t *testing.T) {
	e := setup{
		files: []string{"w.gzl", words("type"), "bad.gzl", "s -> t;"},
		params: object{"capabilities": object{
			"textDocument": object{"diagnostic": object{}},
			"workspace":    object{"diagnostics": object{"refreshSupport": true}},
		}},
	}.start(t)
	e.equal(e.capabilities["diagnosticProvider"] != nil, true)
	e.awaitCodes(e.uri("bad.gzl"), 0, "undefined") // it would never ask about a closed file
	bad := e.open("bad.gzl", `s -> "x" | "x";`)
	e.awaitCodes(bad.URI, 0, "")
	e.equal(codes(e.pull(bad)), "ambiguous")

	sample := e.open("a.w", "one 2")
	e.equal(codes(e.pull(sample)), "syntax")
	e.Take()
	e.write("w.gzl", strings.Replace(words("type"), `\p{L}`, `\w`, 1))
	for len(e.pull(sample)) > 0 {
		_, err := e.Await("workspace/diagnostic/refresh", nil)
		e.must(err)
	}
	for _, m := range e.Take() {
		if m.Method == "textDocument/publishDiagnostics" {
			t.Errorf("pushed: %s", m.Params)
		}
	}
}

func TestLanguagesAreAnnounced(t *testing.T) {
	e := setup{files: []string{"w.gzl", words("type")}}.start(t)
	enabled := func(want string) {
		t.Helper()
		awaitMessage(e, "gzl/languages", func(list languageList) bool {
			var globs []string
			for _, language := range list.Languages {
				if language.Enabled {
					globs = append(globs, language.Globs...)
				}
			}
			return strings.Join(globs, " ") == want
		})
	}
	enabled("**/*.w **/*.gzl **/*.gzltest")
	e.must(e.Notify("workspace/didChangeConfiguration", object{"settings": object{"gzl": object{"bundled": []string{"json"}}}}))
	enabled("**/*.w **/*.gzl **/*.gzltest **/*.json")
	e.must(os.Remove(e.path("w.gzl")))
	enabled("**/*.gzl **/*.gzltest **/*.json")
}

func TestDynamicRegistration(t *testing.T) {
	e := setup{
		files:  []string{"w.gzl", strings.Replace(words("type"), `"*.w"`, `"*.w" "*"`, 1)},
		params: object{"initializationOptions": object{"dynamicRegistration": true}},
	}.start(t)
	e.equal([]any{e.capabilities["textDocumentSync"], e.capabilities["semanticTokensProvider"]}, []any{nil, nil})
	type change struct {
		Registrations, Unregisterations []struct {
			Method          string
			RegisterOptions struct{ DocumentSelector []struct{ Pattern string } }
		}
	}
	// live applies changes as a client does, until the hover has these globs. It returns those of didOpen.
	globs := map[string][]string{}
	live := func(hover string) []string {
		for fmt.Sprint(globs["textDocument/hover"]) != hover {
			for _, r := range awaitMessage(e, "client/registerCapability", func(change) bool { return true }).Registrations {
				if globs[r.Method] != nil && !strings.HasPrefix(r.Method, "textDocument/did") {
					awaitMessage(e, "client/unregisterCapability", func(c change) bool { return c.Unregisterations[0].Method != "textDocument/didOpen" })
					maps.DeleteFunc(globs, func(method string, _ []string) bool { return !strings.HasPrefix(method, "textDocument/did") })
				}
				for _, filter := range r.RegisterOptions.DocumentSelector {
					globs[r.Method] = append(globs[r.Method], strings.Fields(filter.Pattern)...)
				}
			}
		}
		return slices.Sorted(slices.Values(globs["textDocument/didOpen"]))
	}
	e.equal(live("[**/*.gzl **/*.w]"), "[**/*.gzl **/*.gzltest **/*.w]")

	doc := e.open("a.w", "")
	for range 2 { // as for a file that two globs match
		doc.Version = 1
		e.must(doc.Edit(between(0, 0, 0, 0), "x"))
	}
	e.equal(e.text(doc), "x")

	e.write("w.gzl", strings.Replace(words("type"), `"*.w"`, `"*.{w,x}" "a.*"`, 1))
	e.equal(live("[**/*.gzl **/*.{w,x} **/a.*]"), "[**/*.gzl **/*.gzltest **/*.w **/*.{w,x} **/a.*]")
}

func TestTestFiles(t *testing.T) {
	e := openEditor(t, "w.gzl", words("type"))
	suite := e.open("w.gzltest", "=== a word\none\n--- tree\n(text \"one\")\n")
	e.awaitCodes(suite.URI, 1, "")
	g := e.open("w.gzl", strings.ReplaceAll(words("type"), "text", "prose"))
	failure := e.awaitCodes(suite.URI, 1, "test")[0]
	var actions []any
	e.ask(suite, "textDocument/codeAction", object{"range": failure.Range, "context": object{}}, &actions)
	e.equal(strings.Contains(fmt.Sprint(actions), `(prose "one")`), true)
	e.Take()
	e.must(g.Edit(nil, words("type")))
	e.awaitCodes(suite.URI, 1, "")
	e.awaitCodes(e.open("orphan/a.gzltest", "=== a\nx\n").URI, 1, "test")
}
