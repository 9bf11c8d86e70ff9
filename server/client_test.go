package server

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"os"
	"strings"
	"testing"
	"unicode/utf16"

	"gzl/highlight"
	"gzl/internal/dev/lsptest"
	"gzl/internal/lists"
)

func TestAPlainClientGetsOnlyWhatItCanTake(t *testing.T) {
	e := setup{files: []string{"w.gzl", words("type")}, params: object{
		"initializationOptions": nil,
		"capabilities":          object{"textDocument": object{"hover": object{"contentFormat": []string{"plaintext"}}, "diagnostic": object{}}},
	}}.start(t)
	e.equal([]any{e.capabilities["renameProvider"], e.capabilities["codeActionProvider"], e.capabilities["diagnosticProvider"]}, "[true true <nil>]")

	// It could not be told to pull again, so diagnostics are pushed.
	doc := e.open("a.json", "[1 2]")
	found := e.awaitCodes(doc.URI, 1, "syntax")
	var commands []struct {
		Command   string
		Arguments []json.RawMessage
	}
	e.ask(doc, "textDocument/codeAction", object{"range": found[0].Range, "context": object{}}, &commands)
	e.must(e.Call("workspace/executeCommand", object{"command": commands[0].Command, "arguments": commands[0].Arguments}, nil))
	applied := awaitMessage(e, "workspace/applyEdit", func(struct{ Edit editedFiles }) bool { return true })
	e.equal(json.Valid([]byte(withEdits("[1 2]", applied.Edit.Changes[doc.URI]))), true)

	var hover struct{ Contents struct{ Kind, Value string } }
	e.ask(e.open("g.gzl", "// A <b>_word_.\ns -> \"`\";"), "textDocument/hover", object{"position": at(1, 0)}, &hover)
	if text := hover.Contents.Value; hover.Contents.Kind != "plaintext" || !strings.Contains(text, "A <b>_word_.") || strings.Contains(text, "``") || strings.Contains(text, "**") {
		t.Errorf("the hover is %+v", hover)
	}
	e.equal(e.colours(e.open("a.w", "one")), asType)
	for _, m := range e.Take() {
		if strings.HasPrefix(m.Method, "gzl/") {
			t.Errorf("it was sent %s", m.Method)
		}
	}
}

func TestEditsNameTheirVersion(t *testing.T) {
	e := setup{
		files:  []string{"part.gzl", partText, "first.gzl", firstText},
		params: object{"capabilities": object{"workspace": object{"workspaceEdit": object{"documentChanges": true}}}},
	}.start(t)
	doc := e.open("first.gzl", "")
	e.must(doc.Edit(nil, firstText))
	var edit struct {
		DocumentChanges []struct{ TextDocument object }
	}
	e.ask(doc, "textDocument/rename", object{"position": at(1, 9), "newName": "entry"}, &edit)
	e.equal(e.short(fmt.Sprint(edit.DocumentChanges)), "[{map[uri:first.gzl version:2]} {map[uri:part.gzl version:<nil>]}]")
}

func TestNoEditIsMadeToAFileThatHasChangedUnseen(t *testing.T) {
	e := setup{files: []string{"part.gzl", partText, "first.gzl", firstText}, options: withoutEvents()}.start(t)
	doc := e.open("first.gzl", firstText)
	e.pull(doc)
	moved := "\r\n\r\n" + partText
	e.write("part.gzl", moved)
	e.eventually("the rename is made", func() bool {
		var edit editedFiles
		if e.Call("textDocument/rename", doc.Params(object{"position": at(1, 9), "newName": "entry"}), &edit) != nil {
			return false
		}
		e.equal(withEdits(moved, edit.Changes[e.uri("part.gzl")]), strings.ReplaceAll(moved, "item", "entry"))
		return true
	})
}

func TestMistakesInOptionsAreShown(t *testing.T) {
	e := setup{params: object{"initializationOptions": object{"bundled": []string{"json", "pyton"}, "packages": "x", "bundle": 1}}}.start(t)
	shown := func(want string) {
		t.Helper()
		awaitMessage(e, "window/showMessage", func(p struct{ Message string }) bool { return strings.Contains(p.Message, want) })
	}
	shown(`no bundled language is called "pyton"`)
	shown("the option packages must be a list of strings")
	shown(`there is no option "bundle"`)
	e.must(e.Notify("workspace/didChangeConfiguration", object{"settings": object{"gzl": object{"bundled": "lua", "server": object{}}}}))
	shown("the option bundled must be")
	e.equal(e.claims("a.json", "", "a.lua", ""), "[json -]")
}

// claims asks for the languages of files, given as name and first line in turn.
func (e *editor) claims(files ...string) []string {
	e.t.Helper()
	var documents []object
	for i := 0; i < len(files); i += 2 {
		documents = append(documents, object{"uri": e.uri(files[i]), "firstLine": files[i+1]})
	}
	var list []*languageInfo
	e.must(e.Call("gzl/claims", object{"documents": documents}, &list))
	return lists.Map(list, func(info *languageInfo) string {
		if info == nil {
			return "-"
		}
		return info.Name
	})
}

func TestAClaimSaysHowToEdit(t *testing.T) {
	source := `@language notes "*.n"; @allow comment in s; s -> "a"; comment: /#[^\n]*/;`
	e := openEditor(t, "n.gzl", source)
	marker := func() string {
		var list []languageInfo
		e.must(e.Call("gzl/claims", object{"documents": []object{{"uri": e.uri("a.n")}}}, &list))
		return list[0].Editing.LineComment
	}
	e.equal(marker(), "#")
	e.open("n.gzl", source+`@editor comment "##";`)
	e.eventually("the directive is heeded", func() bool { return marker() == "##" })
}

func TestClaimsAgreeWithOpening(t *testing.T) {
	script := words("type") + "@first_line /one .* two/;\n"
	hidden := strings.NewReplacer("words", "hidden", "*.w", "*.h").Replace(words("macro"))
	e := openEditor(t, "w.gzl", script, ".hidden/h.gzl", hidden)
	e.equal(e.claims("OLD.W", "", "run", "one and two", "run", "two", ".hidden/a.h", "", "a.h", "", "A.GZL", ""), "[words words - hidden - gzl]")
	e.equal(e.colours(e.open("OLD.W", "one")), asType)
	e.equal(e.colours(e.open(".hidden/a.h", "one")), asMacro)

	doc := e.open("run", "one\ntwo")
	e.equal(e.colours(doc), "")
	e.must(doc.Edit(between(0, 3, 1, 0), " "))
	e.equal(e.colours(doc), asType+", 0:4+3 type")
}

func TestPackages(t *testing.T) {
	e := setup{files: []string{"work/x", "", "ext/w.gzc", compiled(t, strings.Replace(words("type"), "*.w", "data/*.w", 1))}}.connect(t)
	e.greet(object{"workspaceFolders": []object{e.folder("work")}, "initializationOptions": object{"packages": []string{e.path("ext")}}})
	doc := e.open("work/deep/data/a.w", "one")
	e.equal(e.colours(doc), asType)
	e.must(e.Notify("workspace/didChangeConfiguration", object{"settings": object{"gzl": object{"packages": []string{}}}}))
	e.awaitColours(doc, "")
}

func TestALoneCRAsText(t *testing.T) {
	const text = "// a\r// b\ns -> item\ritem;\r\nitem -> \"é\";"
	e := setup{params: object{"initializationOptions": object{"loneCRIsText": true}}, files: []string{"w.gzl", words("type")}}.start(t)
	var edit editedFiles
	doc := e.open("s.gzl", text)
	e.ask(doc, "textDocument/rename", object{"position": at(1, 11), "newName": "x"}, &edit)
	e.equal(withEdits(text, edit.Changes[doc.URI]), strings.ReplaceAll(text, "item", "x"))

	sample := e.open("a.w", "a\nb")
	e.colours(sample)
	e.must(sample.Edit(between(0, 1, 0, 1), "\rcc"))
	e.must(sample.Edit(between(0, 4, 0, 4), "c"))
	e.equal(e.colours(sample), "0:0+1 type, 0:2+3 type, 1:0+1 type")
}

func TestPositionsWithLoneCRsEqualACount(t *testing.T) {
	rng := rand.New(rand.NewPCG(5, 6))
	for range 300 {
		var text string
		for range rng.IntN(12) {
			text += []string{"a", "😀", "\r", "\r", "\n", "\r\n"}[rng.IntN(6)]
		}
		p := client{}.positionsOf(highlight.NewDocument(nil, []byte(text), highlight.UTF16))
		for offset := range text + " " {
			if strings.HasSuffix(text[:offset], "\r") && strings.HasPrefix(text[offset:], "\n") {
				continue
			}
			lines := strings.Split(text[:offset], "\n")
			want := highlight.Position{Line: len(lines) - 1, Character: len(utf16.Encode([]rune(lines[len(lines)-1])))}
			if got := p.position(offset); got != want || p.offset(want) != offset {
				t.Fatalf("in %q, %d is at %v, want %v, which is at %d", text, offset, got, want, p.offset(want))
			}
		}
	}
}

func TestRangeFormatting(t *testing.T) {
	const text = "s->a|b;\na->\"x\";\nb->\"y\";\n"
	e := openEditor(t)
	doc := e.open("s.gzl", text)
	for _, r := range []*lsptest.Range{between(1, 2, 1, 3), between(1, 0, 2, 0)} {
		var edits []textEdit
		e.ask(doc, "textDocument/rangeFormatting", object{"range": r}, &edits)
		e.equal(withEdits(text, edits), "s->a|b;\na -> \"x\";\nb->\"y\";\n")
	}
}

func TestGlobsTakeADriveLetterInEitherCase(t *testing.T) {
	if got := folderGlob("C:/me/[id]"); got != "[cC]:/me/[[]id]/" {
		t.Error(got)
	}
}

func TestTheOldSideOfADiff(t *testing.T) {
	e := openEditor(t, "part.gzl", partText, "first.gzl", firstText)
	old := e.open(strings.Replace(e.uri("first.gzl"), "file://", "git:", 1)+"?ref=HEAD", firstText+"spare -> gone;")
	e.equal(codes(e.pull(old)), "")
	e.equal(e.places(old, "textDocument/definition", object{"position": at(1, 9)}), "part.gzl 1:0-1:4")
	e.awaitStatus("first.gzl", "ok")
	e.must(os.Remove(e.path("first.gzl")))
	e.awaitStatus("first.gzl", "removed")
	e.equal(e.claims("a.first", ""), "[-]")
}
