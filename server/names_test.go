package server

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"gzl/internal/dev/lsptest"
	"gzl/internal/lists"
)

const namedGrammar = `@language n "*.n";
@allow space, comment in file;
@reserve ident "fn" "let" "go";
file -> (function | _statement)*;
function -> "fn" .name=ident "(" .parameter=ident *(",") ")" block;
block -> "{" _statement* "}";
_statement -> let | block | "go" "to" "sleep" ";" | _value ";";
let -> "let" .name=ident "=" _value ";";
_value -> ident | string | "(" _value* ")";
ident: /\pL+/; string: /"[^"\n]*"/; comment: /#[^\n]*/; space: /\s+/;
@scope function, block;
@use ident;
@declare function (outer, hoisted, exported) function.name;
@declare parameter function.parameter;
@declare variable (after let) let.name;
@names report_undefined, report_duplicate, report_unused;
`

const namedText = "# Twice.\nfn twice(é) {\n  let y = (é twice other);\n  y;\n}\n"

func openNamed(t *testing.T) (*editor, *lsptest.Document) {
	e := openEditor(t, "n.gzl", namedGrammar, "sub/b.n", "\ufefffn other() { twice; }\r\n")
	return e, e.open("a.n", namedText)
}

func TestANameLeadsToItsDeclarationAndUses(t *testing.T) {
	e, doc := openNamed(t)
	e.equal(e.places(doc, "textDocument/definition", object{"position": at(2, 11)}), "a.n 1:9-1:10")
	e.equal(e.places(doc, "textDocument/definition", object{"position": at(2, 20)}), "sub/b.n 0:3-0:8")
	e.equal(e.places(doc, "textDocument/definition", object{"position": at(2, 3)}), "")
	e.equal(e.places(doc, "textDocument/references", object{"position": at(1, 4), "context": object{}}), "a.n 2:13-2:18, sub/b.n 0:13-0:18")
	e.equal(e.places(doc, "textDocument/documentHighlight", object{"position": at(3, 3)}), " 2:6-2:7,  3:2-3:3")
	e.equal(strings.Contains(e.colours(doc), "2:11+1 parameter, 2:13+5 function"), true)

	var hover struct{ Contents struct{ Value string } }
	e.ask(doc, "textDocument/hover", object{"position": at(2, 14)}, &hover)
	e.equal(hover.Contents.Value, "```n\n# Twice.\nfn twice(é) {\n```\nfunction `twice`")

	var symbols []struct{ Location place }
	e.must(e.Call("workspace/symbol", object{"query": "othr"}, &symbols))
	e.equal(e.showPlace(symbols[0].Location), "sub/b.n 0:3-0:8")
}

func TestRenameKeepsEveryMeaning(t *testing.T) {
	e, doc := openNamed(t)
	rename := func(where lsptest.Position, name string) string {
		var edit struct{ Changes map[string][]place }
		if err := e.Call("textDocument/rename", doc.Params(object{"position": where, "newName": name}), &edit); err != nil {
			return err.Error()
		}
		var all []string
		for _, file := range slices.Sorted(maps.Keys(edit.Changes)) {
			all = append(all, e.short(file)+strings.Join(lists.Map(edit.Changes[file], e.showPlace), ""))
		}
		return strings.Join(all, ", ")
	}
	e.equal(rename(at(1, 4), "thrice"), "a.n 1:3-1:8 2:13-2:18, sub/b.n 0:13-0:18")
	e.equal(rename(at(1, 9), "twice"), `"twice" would clash with another name in: let y = (é twice other);`)
	e.equal(rename(at(1, 4), "other"), `"other" would clash with another name in: fn twice(é) {`)
	for _, name := range []string{"let", "a b", "", "a#"} {
		e.equal(rename(at(1, 9), name), fmt.Sprintf("%q cannot be a name here; it may be a reserved word, or not have the form of a name", name))
	}
	e.write("sub/b.n", "fn other( { twice; }")
	e.equal(rename(at(1, 4), "thrice"), `a syntax error may hide a use of "twice"; mend it first`)
	e.equal(rename(at(1, 9), "x"), "a.n 1:9-1:10 2:11-2:12")
}

func TestALocalRenameAsksOtherFilesWhatAKeyIs(t *testing.T) {
	e := openEditor(t, "a.go", "package p\nconst k = 1\ntype T struct{ size int }\n")
	doc := e.open("b.go", "package p\nfunc f(u int) { g(m{k: u}, T{size: u}, U{k: u}) }\ntype U struct{ k int }\n")
	for name, isSafe := range map[string]bool{"k": false, "size": true, "other": true} {
		var edit object
		if err := e.Call("textDocument/rename", doc.Params(object{"position": at(1, 7), "newName": name}), &edit); (err == nil) != isSafe {
			t.Errorf("renaming to %s: %v", name, err)
		}
	}
}

func TestFaultsInNamesFollowOtherFiles(t *testing.T) {
	e, doc := openNamed(t)
	e.equal(codes(e.pull(doc)), "")
	other := e.open("sub/b.n", "fn twice(unread) {}")
	e.awaitCodes(e.uri("a.n"), 1, "duplicate undefined")
	e.equal(codes(e.pull(other)), "duplicate unused")
}

func TestCompletionOfKeywordsAndNames(t *testing.T) {
	e, _ := openNamed(t)
	for i, c := range [][2]string{
		{"fn f(a) { let b = a; ‸ }", "a, b, f, other, twice, go to sleep, let"},
		{"fn f(a) { let b = ‸; }", "a, f, other, twice"},
		{"fn f(a) { let b = (o‸", "other"},
		{"let = a; fn f(a) { go t‸o sleep; }", "to sleep"},
		{"let ‸", ""},
		{"fn f(a) { let b ‸ }", ""},
		{"fn f(a) { let b = a ‸; }", ""},
		{"fn f(a) { let b = ) ) = ) (a o‸) ) = ; }", "other"},
		{"fn f(a) { ) = ) = ) = let b = ‸ ) = }", "a, f, other, twice"},
		{"fn f(a) { ) = ) = ) = go ‸ ) = }", "to sleep"},
		{"fn f(a) { ) = ) = ) = \"go ‸\" ) = }", ""},
		{"let a = \"x ‸\";", ""},
		{"let a = a; # a ‸\n", ""},
		{"fn f(a) {\nlet = ( a)\n‸\n}", "a, f, other, twice, go to sleep, let"},
	} {
		before, after, _ := strings.Cut(c[0], "‸")
		doc := e.open(fmt.Sprint("c", i, ".n"), before+after)
		var list struct{ Items []struct{ Label string } }
		e.ask(doc, "textDocument/completion", object{"position": at(strings.Count(before, "\n"), len(before)-strings.LastIndex(before, "\n")-1)}, &list)
		e.equal(c[0]+strings.Join(lists.Map(list.Items, func(i struct{ Label string }) string { return i.Label }), ", "), c[0]+c[1])
		e.must(doc.Close())
	}
}

func TestDeltasCarryTheColoursOfNames(t *testing.T) {
	e, _ := openNamed(t)
	random := rand.New(rand.NewPCG(1, 2))
	pieces := []string{"fn a(b) {", "fn c(a) { a; b; }", "}", "let a = b;", "let c = (a c);", "a;", "(b c);", "# é", "", "let é = é; é;"}
	var lines []string
	for range 200 {
		lines = append(lines, pieces[3+random.IntN(len(pieces)-3)])
	}
	doc := e.open("long.n", strings.Join(lines, "\n"))
	for range 60 {
		line := random.IntN(len(lines))
		lines[line] = pieces[random.IntN(len(pieces))]
		e.must(doc.Edit(between(line, 0, line, 100), lines[line]))
		fresh := e.open("fresh.n", strings.Join(lines, "\n"))
		if e.colours(doc) != e.colours(fresh) {
			t.Fatalf("the colours differ after line %d became %q", line, lines[line])
		}
		e.must(fresh.Close())
	}
}

func TestAVariableThatIsCalledStaysAFunction(t *testing.T) {
	e := openEditor(t, "n.gzl", namedGrammar+`@highlight function ident &"(";`)
	e.awaitColours(e.open("a.n", "fn f(g) { (g () g); }"), "0:0+2 keyword, 0:3+1 function, 0:5+1 parameter, 0:11+1 function, 0:16+1 parameter")
}

func TestColoursDoNotWaitForNames(t *testing.T) {
	e, _ := openNamed(t)
	doc := e.open("long.n", "fn f(a) {\na;\n"+strings.Repeat("# "+strings.Repeat("-", 1000)+"\n", 40)+"a; }")
	uses := func() string {
		list := strings.Split(e.colours(doc), ", ")
		return list[3] + ", " + list[len(list)-1]
	}
	e.equal(uses(), "1:0+1 variable, 42:0+1 variable")
	e.eventually("names are coloured", func() bool { return uses() == "1:0+1 parameter, 42:0+1 parameter" })

	// The one function is too long to read at once, so its names keep their colours for now.
	e.must(doc.Edit(between(1, 0, 1, 1), "f;\nf"))
	e.equal(strings.HasSuffix(uses(), "43:0+1 parameter"), true)
	e.eventually("the new name is coloured", func() bool { return uses() == "1:0+1 function, 43:0+1 parameter" })
}
