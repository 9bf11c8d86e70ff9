package server

import (
	"context"
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/fsnotify/fsnotify"
	"go.uber.org/zap"

	"gzl/analysis"
	"gzl/highlight"
	"gzl/internal/workspace"
)

func compiled(t *testing.T, source string) string {
	result, err := analysis.CompileText(t.Context(), source)
	if err != nil || result.Parser == nil {
		t.Fatal(err, result)
	}
	return string(result.Parser.Encode())
}

// withoutEvents makes a server whose watches never report anything.
func withoutEvents() Options {
	return Options{hooks: workspace.Hooks{AddWatch: func(*fsnotify.Watcher, string) error { return nil }}}
}

func TestACheckThatPanicsIsNoPass(t *testing.T) {
	broken := func(context.Context, string) { panic("on purpose") }
	e := setup{files: []string{"w.gzl", words("type")}, options: Options{hooks: workspace.Hooks{BeforeCheck: broken}}}.start(t)
	doc := e.open("w.gzl", words("type"))
	e.equal(codes(e.pull(doc)), "unchecked")
	e.equal(e.Call("gzl/ambiguities", doc.Params(nil), nil), "the check of w.gzl did not finish: internal error in gzl: on purpose")
	e.awaitStatus("w.gzl", "error")
	e.equal(e.colours(e.open("a.w", "one")), asType)
	for _, m := range e.Take() {
		if strings.Contains(string(m.Params), `"state":"ok"`) {
			t.Errorf("it was sent %s", m.Params)
		}
	}
	e.must(e.Shutdown())
	e.must(e.ended())
	e.equal(e.logs.FilterLevelExact(zap.ErrorLevel).Len() > 0, true)
	e.logs.TakeAll()
}

func TestNoAmbiguityMeansThatTheCheckRan(t *testing.T) {
	e := openEditor(t)
	err := e.Call("gzl/ambiguities", e.open("s.gzl", `s -> "x" | "x" | gone;`).Params(nil), nil)
	e.equal(strings.HasPrefix(fmt.Sprint(err), "s.gzl was not checked, because it has errors: "), true)
}

func TestAnImportedFileIsSeenThroughItsImporter(t *testing.T) {
	const part = `item -> word | word;`
	e := openEditor(t,
		"a_middle.gzl", `@import "part.gzl"; list -> item*;`,
		"part.gzl", part,
		"top.gzl", `@language top "*.top"; @import "a_middle.gzl"; s -> list; word: /[a-z]/;`,
	)
	doc := e.open("part.gzl", part)
	e.equal(codes(e.pull(doc)), "ambiguous")
	var st status
	e.ask(doc, "gzl/status", nil, &st)
	e.equal([]any{e.short(string(st.Grammar)), e.short(string(st.Importer)), st.Errors}, "[part.gzl top.gzl 1]")

	sample := e.open("a.top", "x")
	for _, from := range []string{doc.URI, sample.URI} {
		var found []ambiguity
		e.must(e.Call("gzl/ambiguities", object{"textDocument": object{"uri": from}}, &found))
		e.equal([]any{len(found), e.short(string(found[0].Location.URI)), found[0].Trees[0].Caption != ""}, "[1 part.gzl true]")
	}
	var pictures []picture
	e.ask(doc, "gzl/railroad", nil, &pictures)
	e.equal([]any{len(pictures), strings.Contains(pictures[0].SVG, `class="undefined`)}, "[1 false]")

	e.must(doc.Edit(nil, `item -> word;`))
	e.equal(e.awaitStatus("part.gzl", "ok").Errors, 0)
}

func TestARenamedGrammarIsNotShadowedByItsTab(t *testing.T) {
	e := openEditor(t, "a.gzl", words("type"))
	sample, tab := e.open("x.w", "one"), e.open("a.gzl", words("type"))
	e.equal(e.colours(sample), asType)
	e.must(os.Rename(e.path("a.gzl"), e.path("b.gzl")))
	renamed := e.open("b.gzl", words("macro"))
	e.awaitColours(sample, asMacro)
	e.equal(codes(e.pull(renamed))+codes(e.pull(tab)), "")
}

func TestABrokenGrammarKeepsItsDiagnosticsWhenClosed(t *testing.T) {
	e := openEditor(t, "bad.gzl", "s -> t;")
	doc := e.open("bad.gzl", "s -> t;")
	e.awaitCodes(doc.URI, 1, "undefined")
	e.must(doc.Close())
	awaitMessage(e, "textDocument/publishDiagnostics", func(p publication) bool { return p.Version == 0 && codes(p.Diagnostics) == "undefined" })
}

func TestAnImportComesBackWithItsFolder(t *testing.T) {
	const part = `word: /\p{L}+/;`
	e := setup{files: []string{"work/w.gzl", `@import "../lib/deep/part.gzl"; s -> word;`, "lib/deep/part.gzl", part}}.connect(t)
	e.greet(object{"workspaceFolders": []object{e.folder("work")}})
	for range 2 {
		e.awaitStatus("work/w.gzl", "ok")
		e.Take()
		e.must(os.RemoveAll(e.path("lib")))
		e.awaitStatus("work/w.gzl", "error")
		e.Take()
		e.write("lib/deep/part.gzl", part)
	}
	e.awaitStatus("work/w.gzl", "ok")
}

func TestACompiledGrammarIsKnownByItsContent(t *testing.T) {
	e := openEditor(t, "w.gzl", compiled(t, words("type")))
	e.equal(e.colours(e.open("a.w", "one")), asType)
}

func TestAStuckParseDoesNotOutliveItsGrammar(t *testing.T) {
	began := make(chan struct{}, 1)
	stuck := feature{method: "test/stuck", sample: on(func(ctx context.Context, r *request, _ *struct{}) (any, error) {
		return nil, r.session.workspace.Parse(ctx, r.doc, workspace.WholeText, func(ctx context.Context, _ *highlight.Document, lang *workspace.Language) error {
			if lang.Parser.Language().Name == "words" {
				began <- struct{}{}
				<-ctx.Done()
			}
			return ctx.Err()
		})
	})}
	e := setup{files: []string{"w.gzl", words("type")}, options: Options{features: []feature{stuck}}}.start(t)
	sample := e.open("a.w", "one")
	pending := e.Request("test/stuck", sample.Params(nil))
	<-began
	e.open("w.gzl", strings.Replace(words("macro"), "words", "mended", 1))
	e.awaitColours(sample, asMacro)
	_, err := pending.Wait()
	e.must(err)
}

func TestATestFileHasColoursAndPanels(t *testing.T) {
	e := openEditor(t, "w.gzl", words("type"))
	doc := e.open("w.gzltest", "note\r\n=== a\r\né\r\n# <- type\r\ntwo\r\n--- tree\r\n(text \"é\")\r\n=== b [each line]\r\nx\r\nyy\r\n")
	e.equal(e.colours(doc), "0:0+4 comment, 1:0+5 macro, 2:0+1 type, 3:0+9 comment, 4:0+3 type, 5:0+8 macro, "+
		"6:1+4 function, 6:6+3 string, 7:0+17 macro, 8:0+1 type, 9:0+2 type")
	for line, want := range map[int]string{0: "[é two] {{2 0} {4 3}}", 6: "[é two] {{2 0} {4 3}}", 7: "[x] {{8 0} {8 1}}", 9: "[yy] {{9 0} {9 2}}"} {
		var tree parseTreeResult
		e.ask(doc, "gzl/parseTree", object{"around": at(line, 1)}, &tree)
		e.equal(fmt.Sprint(tree.Root.leaves(), tree.Root.Range), want)
	}
	var pictures []picture
	e.ask(doc, "gzl/railroad", object{"rule": "text"}, &pictures)
	e.equal(len(pictures), 1)
	e.write("w.gzl", words("enum"))
	e.eventually("the inputs are coloured anew", func() bool { return strings.Contains(e.colours(doc), "2:0+1 enum") })
}
