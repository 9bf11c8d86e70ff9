package server

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"testing"
	"unicode/utf16"

	"gzl/internal/dev/lsptest"
)

func TestEditsApplyInOrderAndRequestsSeeTheirOwn(t *testing.T) {
	e := openEditor(t)
	doc := e.open("a.json", "")
	var pending []*lsptest.Pending
	var text string
	var texts []string
	for i := range 2000 {
		digit := fmt.Sprint(i % 10)
		e.must(doc.Edit(between(0, i/2, 0, i/2), digit))
		text = text[:i/2] + digit + text[i/2:]
		texts, pending = append(texts, text), append(pending, e.Request("test/text", doc.Params(nil)))
		doc.RequestTokens() // each hands its parse back while later edits arrive
	}
	for i, p := range pending {
		if got, err := p.Wait(); err != nil || string(got) != `"`+texts[i]+`"` {
			t.Fatalf("request %d saw %s (%v), want %s", i, got, err, texts[i])
		}
	}
}

func TestOddRanges(t *testing.T) {
	e := openEditor(t)
	for _, c := range []struct {
		at   *lsptest.Range
		want string
	}{
		{nil, "X"},
		{between(0, 1, 0, 99), "aX\r\ncd"},
		{between(1, 1, 99, 0), "ab\r\ncX"},
		{between(1, 1, 0, 1), "aXd"},
		{between(-1, 0, 0, 1), "ab\r\ncd"},
	} {
		doc := e.open("a.txt", "ab\r\ncd")
		e.must(doc.Edit(c.at, "X"))
		e.equal(e.text(doc), c.want)
	}
	awaitMessage(e, "window/logMessage", func(p struct{ Message string }) bool { return strings.Contains(p.Message, "negative position") })
}

func TestEncodingsAndLineEnds(t *testing.T) {
	for encoding, want := range map[string]string{
		"utf-16": "0:0+1 type, 0:2+2 type, 1:0+1 type, 2:0+1 type, 3:0+1 type",
		"utf-8":  "0:0+2 type, 0:3+4 type, 1:0+1 type, 2:0+1 type, 3:0+1 type",
	} {
		e := setup{
			files:  []string{"w.gzl", words("type")},
			params: object{"capabilities": object{"general": object{"positionEncodings": []string{"utf-32", encoding}}}},
		}.start(t)
		e.equal(e.capabilities["positionEncoding"], encoding)
		e.equal(e.colours(e.open("a.w", "é 𝐀\r\na\rb\nc")), want)
	}
}

var lineEnd = regexp.MustCompile("\r\n|\r|\n")

// positionIn counts lines and UTF-16 units the slow way.
func positionIn(text []rune, offset int) lsptest.Position {
	lines := lineEnd.Split(string(text[:offset]), -1)
	return at(len(lines)-1, len(utf16.Encode([]rune(lines[len(lines)-1]))))
}

// scribble makes one random edit to a document and to its text.
func scribble(rng *rand.Rand, doc *lsptest.Document, text []rune) ([]rune, error) {
	pieces := []string{"", "", "{", "}", "[", "]", `"`, ",", ":", "12", "é😀", "\n", "\r\n", "\r", `"k": true,`, " ", `\`}
	start := rng.IntN(len(text) + 1)
	end := min(start+rng.IntN(4), len(text))
	for _, offset := range []*int{&start, &end} {
		if *offset > 0 && *offset < len(text) && text[*offset-1] == '\r' && text[*offset] == '\n' {
			*offset-- // no position lies within a line end
		}
	}
	piece := pieces[rng.IntN(len(pieces))]
	err := doc.Edit(&lsptest.Range{Start: positionIn(text, start), End: positionIn(text, end)}, piece)
	return slices.Replace(text, start, end, []rune(piece)...), err
}

func records(n int) string {
	return "[\n" + strings.Repeat(`{"name": "é\n", "size": [1, 2.5, null]},`+"\n", n) + "0]"
}

func TestDeltasRangesAndDiagnosticsEqualAFreshOpen(t *testing.T) {
	e := openEditor(t)
	rng := rand.New(rand.NewPCG(1, 2))
	var text []rune
	var doc *lsptest.Document
	for round := range 40 {
		if round%5 == 0 {
			text = []rune(records(300))
			doc = e.open("a.json", string(text))
			e.colours(doc)
		}
		for range 1 + rng.IntN(3) {
			var err error
			text, err = scribble(rng, doc, text)
			e.must(err)
		}
		line := rng.IntN(300)
		window := doc.RequestRange(*between(line, 0, line+5, 0))
		if delta, err := doc.Sync(); !delta {
			t.Fatalf("no delta: %v", err)
		}
		fresh := e.open("fresh.json", string(text))
		e.colours(fresh)
		if !slices.Equal(doc.Data, fresh.Data) || fmt.Sprint(e.pull(doc)) != fmt.Sprint(e.pull(fresh)) {
			t.Fatalf("the edited document differs from a fresh one: %q", string(text))
		}
		answer, err := window.Wait()
		e.must(err)
		_, err = fresh.Apply(answer)
		e.must(err)
		e.equal(lsptest.Decode(fresh.Data), slices.DeleteFunc(lsptest.Decode(doc.Data), func(t lsptest.Token) bool {
			return t.Line < line || t.Line >= line+5
		}))
	}
}

func TestDeltasAreSmall(t *testing.T) {
	e := openEditor(t)
	for name, text := range map[string]string{"lines": records(8000), "line": strings.ReplaceAll(records(8000), "\n", " ")} {
		doc := e.open(name+".json", text)
		e.colours(doc)
		for i := range 10 {
			e.must(doc.Edit(between(0, 1, 0, 1), "7,"))
			if i%2 == 0 {
				e.pull(doc)
			}
			answer, err := doc.RequestTokens().Wait()
			e.must(err)
			if delta, err := doc.Apply(answer); !delta || err != nil || len(answer) > len(text)/20 {
				t.Fatalf("%s: edit %d was answered with %d bytes (%v)", name, i, len(answer), err)
			}
		}
	}
}

func TestTextIsParsedOnce(t *testing.T) {
	e := openEditor(t)
	text := records(8000)
	doc := e.open("a.json", text)
	parsed := func() (n int) {
		e.ask(doc, "test/parsed", nil, &n)
		return n
	}
	_, err := doc.RequestRange(*between(0, 0, 60, 0)).Wait()
	e.must(err)
	firstScreen := parsed()
	e.pull(doc)
	e.colours(doc)
	whole := parsed()
	e.must(doc.Edit(between(4000, 0, 4000, 0), "{"))
	e.colours(doc)
	e.pull(doc)
	if keystroke := parsed() - whole; firstScreen == 0 || whole != len(text) || keystroke > len(text)/10 {
		t.Errorf("of %d bytes it parsed %d, then %d, then %d more", len(text), firstScreen, whole, keystroke)
	}
}

func TestResultIDs(t *testing.T) {
	e := openEditor(t, "w.gzl", words("type"))
	sync := func(doc *lsptest.Document) bool {
		delta, err := doc.Sync()
		e.must(err)
		return delta
	}
	doc := e.open("a.json", "[1]")
	e.awaitCodes(doc.URI, 1, "")
	e.equal([]bool{sync(doc), sync(doc)}, []bool{false, true})

	e.must(doc.Edit(between(0, 2, 0, 2), ",2"))
	_, err := doc.RequestTokens().Wait() // an answer that the client drops
	e.must(err)
	e.equal(sync(doc), true)
	e.equal(len(doc.Data), 2*tokenWidth)

	doc.ResultID = "stale"
	e.equal(sync(doc), false)

	// A refresh for one language ends the deltas of all.
	sample := e.open("a.w", "one")
	e.equal(e.colours(sample), "0:0+3 type")
	e.equal(sync(sample), true) // finding its grammar took no refresh
	e.write("w.gzl", words("macro"))
	e.awaitColours(sample, "0:0+3 macro")
	e.eventually("a full result follows the refresh", func() bool { return !sync(doc) })
}

func TestSyntaxErrorsAndTheirRepair(t *testing.T) {
	e := openEditor(t)
	doc := e.open("a.json", "[\n  \"😀\" 2\n]")
	found := e.awaitCodes(doc.URI, 1, "syntax")
	if !strings.Contains(found[0].Message, `missing ","`) || found[0].Range.Start.Line != 1 {
		t.Errorf("got %+v", found[0])
	}
	var actions []struct {
		Title string
		Edit  struct {
			Changes map[string][]struct {
				Range   lsptest.Range
				NewText string
			}
		}
	}
	e.ask(doc, "textDocument/codeAction", object{"range": found[0].Range, "context": object{"only": []string{"refactor"}}}, &actions)
	e.equal(len(actions), 0)
	e.ask(doc, "textDocument/codeAction", object{"range": found[0].Range, "context": object{}}, &actions)
	e.equal(actions[0].Title, `Insert ","`)
	edit := actions[0].Edit.Changes[doc.URI][0]
	e.must(doc.Edit(&edit.Range, edit.NewText))
	e.awaitCodes(doc.URI, 2, "")
	e.equal(json.Valid([]byte(e.text(doc))), true)

	e.must(doc.Edit(nil, "[1 2]"))
	e.awaitCodes(doc.URI, 3, "syntax")
	e.must(doc.Close())
	e.awaitCodes(doc.URI, 0, "")
}
