package server

import (
	"encoding/xml"
	"fmt"
	"regexp"
	"strings"
	"testing"

	"gzl/internal/dev/lsptest"
	"gzl/internal/ide"
)

const blocks = `@language blocks "*.b";
@allow space, comment in program;
program   -> items;
items     -> item*;
item      -> function | class | variable;
function  -> "def" .name=name "(" (.parameter=name)? ")" body;
class     -> "class" .name=name body;
body      -> "{" items "}";
variable  -> "let" .name=name "=" (.value=name | "<script>") ";";
name:    /\p{L}+/;
space:   /\s+/;
comment: /#[^\r\n]*/;
@highlight function.declaration function.name;
@highlight class.declaration class.name;
@highlight variable.declaration variable.name;
@highlight parameter.declaration function.parameter;
`

const program = `# one
# two
let é = <script>;
class A {
  let field = b;
  def f(p) {
    let local = p;
  }
}
def g() {
}
`

func TestFoldsOutlineAndSelections(t *testing.T) {
	e := setup{files: []string{"b.gzl", blocks}, params: object{"capabilities": object{"textDocument": object{
		"documentSymbol": object{"hierarchicalDocumentSymbolSupport": true},
	}}}}.start(t)
	for _, lineEnd := range []string{"\n", "\r\n", "\r"} {
		doc := e.open("a.b", strings.ReplaceAll(program, "\n", lineEnd))
		var folds []struct {
			StartLine, EndLine int
			Kind               string
		}
		e.ask(doc, "textDocument/foldingRange", nil, &folds)
		e.equal(folds, "[{0 1 comment} {3 7 } {5 6 }]")

		type symbol struct {
			Name     string
			Kind     int
			Range    struct{ End struct{ Line int } }
			Children []symbol
		}
		var symbols []symbol
		e.ask(doc, "textDocument/documentSymbol", nil, &symbols)
		e.equal(symbols, "[{é 13 {{2}} []} {A 5 {{8}} [{field 13 {{4}} []} {f 12 {{7}} []}]} {g 12 {{10}} []}]")

		type selection struct {
			Range  lsptest.Range
			Parent *selection
		}
		var selections []*selection
		e.ask(doc, "textDocument/selectionRange", object{"positions": []any{at(6, 9)}}, &selections)
		var steps []string
		for s := selections[0]; s != nil; s = s.Parent {
			steps = append(steps, showRange(s.Range))
		}
		e.equal(steps, "[6:8-6:13 6:4-6:18 5:11-7:3 5:2-7:3 4:2-7:3 3:8-8:1 3:0-8:1 2:0-10:1 0:0-10:1]")
	}
}

func TestIndentedBlockFoldsWithoutTheCommentsAfterIt(t *testing.T) {
	e := openEditor(t)
	var folds []struct{ StartLine, EndLine int }
	e.ask(e.open("a.py", "def f():\n    if x:\n        a\n    b\n\n# about g\ndef g(): pass\n"), "textDocument/foldingRange", nil, &folds)
	e.equal(folds, "[{0 3} {1 2}]")
}

func TestFlatOutlineAndFoldLimit(t *testing.T) {
	e := setup{files: []string{"b.gzl", blocks}, params: object{"capabilities": object{"textDocument": object{
		"foldingRange": object{"rangeLimit": 1},
	}}}}.start(t)
	doc := e.open("a.b", program)
	var symbols []struct{ Name, ContainerName string }
	e.ask(doc, "textDocument/documentSymbol", nil, &symbols)
	e.equal(symbols, "[{é } {A } {field A} {f A} {g }]")
	var folds []struct{ StartLine int }
	e.ask(doc, "textDocument/foldingRange", nil, &folds)
	e.equal(folds, "[{3}]")
}

func (n *treeNode) String() string {
	text := n.Name
	if n.Slot != "" {
		text = n.Slot + "=" + text
	}
	if n.Kind != "rule" && n.Kind != "token" {
		text = n.Kind + ":" + text
	}
	if n.Children != nil {
		text += fmt.Sprint(n.Children)
	}
	if n.Omitted > 0 {
		text += fmt.Sprintf("+%d", n.Omitted)
	}
	return text
}

func TestParseTree(t *testing.T) {
	e := openEditor(t, "b.gzl", blocks)
	doc := e.open("a.b", "let a = b;\nlet c d;")
	tree := func(params object) (result parseTreeResult) {
		t.Helper()
		e.ask(doc, "gzl/parseTree", params, &result)
		return result
	}
	whole := tree(nil)
	e.equal(whole.Root, `program[items[item[variable["let" name=name "=" value=name ";"]] item[variable["let" name=name missing:"=" value=name ";"]]]]`)
	e.equal([]any{whole.Language, e.short(string(whole.Grammar)), whole.Version, whole.Truncated, len(whole.Errors)}, "[blocks b.gzl 1 false 1]")
	e.equal(tree(object{"maxNodes": 5}).Root, `program[items[item[variable["let"]+4]]+1]`)
	e.equal(tree(object{"range": between(0, 1, 0, 3), "trivia": true}).Root, `program[items[item[variable["let" trivia:space]+6]]+2]`)

	g := e.open("b.gzl", strings.ReplaceAll(blocks, "program", "unit"))
	e.equal(tree(nil).Root.Name, "unit") // at once, and unsaved
	e.must(g.Edit(nil, "unit -> (("))
	e.equal([]any{tree(nil).Root.Name, tree(nil).Stale}, "[unit true]")

	doc = e.open("deep.json", strings.Repeat("[", 5000)+strings.Repeat("]", 5000))
	deep := tree(nil)
	e.equal([]any{deep.Truncated, strings.Count(deep.Root.String(), "value")}, []any{true, ide.MaxTreeDepth / 2})

	err := e.Call("gzl/parseTree", e.open("a.txt", "").Params(nil), nil)
	e.equal(err, "no grammar claims a.txt; name it in a grammar's @language")
}

func TestFromATokenToItsGrammar(t *testing.T) {
	e := openEditor(t, "b.gzl", blocks)
	doc := e.open("a.b", program)
	var targets []place
	e.ask(doc, "textDocument/implementation", object{"position": at(2, 4)}, &targets)
	e.equal(e.showPlace(targets[0]), "b.gzl 8:0-8:8")

	var found struct {
		Token, Selector struct {
			Name     string
			Location place
		}
		Style string
		Tried []attempt
	}
	e.ask(doc, "gzl/explainToken", object{"position": at(2, 4)}, &found)
	e.equal([]any{found.Token.Name, e.showPlace(found.Token.Location), found.Style, found.Selector.Name},
		"[name b.gzl 9:0-9:4 variable.declaration variable.name]")
	e.equal(strings.Contains(fmt.Sprint(found.Tried), "{name 2}"), true)

	var hover struct{ Contents struct{ Value string } }
	e.ask(doc, "textDocument/hover", object{"position": at(2, 9)}, &hover)
	prose := regexp.MustCompile("`[^`]*`|\\\\.").ReplaceAllString(hover.Contents.Value, "")
	if !strings.HasPrefix(hover.Contents.Value, "`\"<script>\"` in `variable` in `item`") || strings.Contains(prose, "<") {
		t.Errorf("the hover is %s", hover.Contents.Value)
	}
}

func TestDiagrams(t *testing.T) {
	const source = "s -> a | b | \"(\" c;\na -> \"<script>\";\nb -> \"<script>\";\nc -> \"x\" \"y\" | \"x\" \"z\";\n"
	e := openEditor(t, "closed.gzl", source)
	g := e.open("a.gzl", source)
	checkSVG := func(svg string) {
		t.Helper()
		if err := xml.Unmarshal([]byte(svg), new(any)); err != nil || !strings.HasPrefix(svg, "<svg") || strings.Contains(svg, "<script") {
			t.Errorf("%v in %s", err, svg)
		}
	}
	draw := func(doc *lsptest.Document, method string, params object) (names []string) {
		var pictures []picture
		e.ask(doc, method, params, &pictures)
		for _, p := range pictures {
			checkSVG(p.SVG)
			names = append(names, p.Rule+p.Class)
		}
		return names
	}
	e.equal(draw(g, "gzl/railroad", nil), "[s a b c]")
	e.equal(draw(g, "gzl/railroad", object{"position": at(1, 7)}), "[a]")
	e.equal(draw(g, "gzl/lookahead", object{"rule": "c"}), "[cLL(2)]")
	e.equal(e.Call("gzl/railroad", g.Params(object{"rule": "z"}), nil), `there is no rule "z"`)
	e.awaitStatus("closed.gzl", "error")
	e.equal(draw(&lsptest.Document{URI: e.uri("closed.gzl")}, "gzl/railroad", object{"rule": "b"}), "[b]")

	var found []ambiguity
	e.ask(g, "gzl/ambiguities", nil, &found)
	e.equal([]any{len(found), found[0].Example, len(found[0].Trees)}, "[1 <script> 2]")
	for i, tree := range found[0].Trees {
		checkSVG(tree.SVG)
		e.equal([]any{tree.Root.Children[0].Name, tree.Root.Children[0].Differs}, []any{"ab"[i : i+1], true})
	}

	var st status
	e.ask(g, "gzl/status", nil, &st)
	e.equal([]any{st.State, st.Errors, st.Stale}, "[error 1 false]")
}

func (n *treeNode) leaves() (texts []string) {
	n.each(func(n *treeNode) {
		if n.Text != nil {
			texts = append(texts, *n.Text)
		}
	})
	return texts
}

func TestALargeTreeIsSeenThroughWindows(t *testing.T) {
	e := openEditor(t, "w.gzl", words("type"))
	doc := e.open("a.w", "a b c d e f g h i j")
	view := func(params object) string {
		t.Helper()
		var result parseTreeResult
		e.ask(doc, "gzl/parseTree", params, &result)
		return fmt.Sprint(result.Root.OmittedBefore, result.Root.leaves(), result.Root.Omitted-result.Root.OmittedBefore)
	}
	e.equal(view(object{"around": at(0, 8), "maxNodes": 6}), "2 [c d e f g] 3")
	e.equal(view(object{"around": at(0, 0), "maxNodes": 6}), "0 [a b c d e] 5")
	e.equal(view(object{"around": at(9, 0), "maxNodes": 6}), "5 [f g h i j] 0")
	e.equal(view(object{"around": at(0, 16), "maxNodes": 11}), "0 [a b c d e f g h i j] 0")
	e.equal(view(object{"children": object{"from": 7, "to": 10}, "maxNodes": 3}), "7 [h i] 1")
	e.equal(view(object{"children": object{"from": 0, "to": 5}, "around": at(0, 10), "maxNodes": 3}), "3 [d e] 5")
	e.equal(view(object{"path": []int{2}}), "0 [c] 0")
	e.equal(e.Call("gzl/parseTree", doc.Params(object{"path": []int{10}}), nil), "the tree has changed, and that node is gone")

	// Whatever the window, its leaves are one run of the text that holds the cursor.
	const text = `[[1,[2,3]],[[4]],5,[6,[7,[8,9]]]]`
	doc = e.open("a.json", text)
	for offset := range len(text) {
		for _, room := range []int{1, 20, 30, 1000} {
			var result parseTreeResult
			e.ask(doc, "gzl/parseTree", object{"around": at(0, offset), "maxNodes": room}, &result)
			shown := strings.Join(result.Root.leaves(), "")
			if !strings.Contains(text, shown) || !strings.Contains(shown, text[offset:offset+1]) || result.Truncated == (shown == text) {
				t.Errorf("%d nodes around %d show %s", room, offset, shown)
			}
		}
	}
}
