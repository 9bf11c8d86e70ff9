package main

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"time"

	"gzl/grammars"
	"gzl/highlight"
	"gzl/internal/dev/lsptest"
)

type object = lsptest.Object

// An editor is a client of a gzl lsp process of its own, on an empty workspace.
type editor struct {
	*lsptest.Client
	root string
}

// edit runs work in a new editor.
func (l *lab) edit(work func(editor)) {
	e := editor{must(lsptest.Start(l.gzlCommand("lsp"))), l.folder()}
	defer func() { check(e.Shutdown()) }()
	must(e.Initialize(object{
		"workspaceFolders":      []object{{"uri": e.uri(""), "name": "bench"}},
		"initializationOptions": object{"bundled": []string{"*"}},
		"capabilities":          object{"textDocument": object{"documentSymbol": object{"hierarchicalDocumentSymbolSupport": true}}},
	}))
	check(e.Call("gzl/languages", object{}, nil)) // waits for the scan of the workspace
	work(e)
}

func (e editor) uri(name string) string {
	return (&url.URL{Scheme: "file", Path: filepath.Join(e.root, name)}).String()
}

func (e editor) open(name string, text []byte) *lsptest.Document {
	return must(e.Open(e.uri(name), "plaintext", string(text)))
}

// awaitTokens waits for an answer that must hold tokens, and leaves it undecoded.
func awaitTokens(request *lsptest.Pending) json.RawMessage {
	answer := must(request.Wait())
	if !hasTokens.Match(answer) {
		check(errors.New("the server sent no tokens"))
	}
	return answer
}

var hasTokens = regexp.MustCompile(`"data":\[\d`)

// noteResult takes an answer's result id for the next request, and reports whether it is a delta.
func noteResult(doc *lsptest.Document, answer json.RawMessage) bool {
	var result struct {
		ResultID string
		Edits    json.RawMessage
	}
	check(json.Unmarshal(answer, &result))
	doc.ResultID = result.ResultID
	return result.Edits != nil
}

func (l *lab) keystrokes() *table {
	t := newTable("Keystroke to delta, over LSP", "Language and edits",
		"1 MB: median, ms", "99th percentile, ms", "10 MB: median, ms", "99th percentile, ms", "10 MB over 1 MB")
	for _, lang := range l.typists() {
		for i, kind := range []string{"harmless", "breaking"} {
			t.add(lang.name+", "+kind, func() cells {
				small, large := l.timeTyping(lang, megabyte, i == 1), l.timeTyping(lang, 10*megabyte, i == 1)
				return cells{
					atMost(millis(median(small)), 1), atMost(millis(percentile(small, 99)), 3),
					ms(median(large)), ms(percentile(large, 99)), atMost(ratio(median(large), median(small)), 2),
				}
			})
		}
	}
	return t
}

func (l *lab) timeTyping(lang typist, size int, breaking bool) (times []time.Duration) {
	text, edits := lang.prepare(size, breaking)
	mirror := highlight.NewDocument(nil, text, highlight.UTF16)
	position := func(offset int) lsptest.Position { return lsptest.Position(mirror.Position(offset)) }
	l.edit(func(e editor) {
		doc := e.open("typed"+lang.extension, text)
		noteResult(doc, awaitTokens(doc.RequestTokens()))
		for _, change := range edits {
			at := lsptest.Range{Start: position(change.start), End: position(change.end)}
			mirror.Edit(change.start, change.end, []byte(change.text))
			var answer json.RawMessage
			times = append(times, elapsed(func() {
				check(doc.Edit(&at, change.text))
				answer = must(doc.RequestTokens().Wait())
			}))
			if !noteResult(doc, answer) {
				check(errors.New("the server sent no delta"))
			}
		}
	})
	return withoutUndoing(times)
}

func (l *lab) opening() *table {
	t := newTable("Opening 1 MB, over LSP", "Language",
		"First file: first screen, ms", "All tokens, ms", "Second file: first screen, ms", "All tokens, ms")
	for _, lang := range l.languages {
		t.add(lang.name, func() cells {
			text := lang.text(megabyte)
			var screens, wholes [2][]time.Duration
			for range *rounds {
				l.edit(func(e editor) {
					for i, name := range []string{"first", "second"} {
						screen, whole := e.timeOpening(name+lang.extension, text)
						screens[i], wholes[i] = append(screens[i], screen), append(wholes[i], whole)
					}
				})
			}
			var row cells
			for i := range screens {
				row = append(row, atMost(millis(median(screens[i])), 5), atMost(millis(median(wholes[i])), 40))
			}
			return row
		})
	}
	return t
}

// timeOpening starts its clock as the first byte of didOpen is written.
func (e editor) timeOpening(name string, text []byte) (screen, whole time.Duration) {
	const screenLines = 60
	doc := e.open(name, nil) // gives a handle; the message that counts is encoded beforehand
	check(doc.Close())
	item := object{"uri": doc.URI, "languageId": "plaintext", "version": 1, "text": string(text)}
	message := frame(object{"jsonrpc": "2.0", "method": "textDocument/didOpen", "params": object{"textDocument": item}})
	start := time.Now()
	must(e.Write(message))
	awaitTokens(doc.RequestRange(lsptest.Range{End: lsptest.Position{Line: screenLines}}))
	screen = time.Since(start)
	awaitTokens(doc.RequestTokens())
	return screen, time.Since(start)
}

func frame(message object) []byte {
	var body bytes.Buffer
	encoder := json.NewEncoder(&body)
	encoder.SetEscapeHTML(false)
	check(encoder.Encode(message))
	return fmt.Appendf(nil, "Content-Length: %d\r\n\r\n%s", body.Len(), body.Bytes())
}

func (l *lab) grammarEdits() *table {
	t := newTable("Editing a grammar, over LSP", "Grammar",
		"`tree-sitter generate` and `build`, ms", "To new colours, ms", "Share of the time", "To all diagnostics, ms")
	for _, lang := range l.languages {
		t.add(lang.name, func() (row cells) {
			l.edit(func(e editor) {
				var verdicts []time.Duration
				d := race(l.rebuildTrial(lang.peer), e.recolourTrial(lang, &verdicts))
				row = cells{ms(d[0]), ms(d[1]), atMost(ratio(d[1], d[0]), 0.1), atMost(millis(median(verdicts)), 500)}
			})
			return row
		})
	}
	return t
}

var highlightDirective = regexp.MustCompile(`(?m)^@highlight \w+`)

// recolourTrial times an edit of a grammar until a sample has other colours. It adds
// to verdicts the time until the grammar's diagnostics are complete.
func (e editor) recolourTrial(lang *language, verdicts *[]time.Duration) trial {
	source := must(grammars.Source(lang.name))
	for _, path := range must(filepath.Glob(filepath.Join("../grammars", lang.name, "*.gzl"))) {
		if name := filepath.Base(path); name != lang.name+".gzl" { // a private guest
			e.open(name, must(os.ReadFile(path)))
		}
	}
	grammar := e.open(lang.name+".gzl", []byte(source))
	diagnose := func() { check(e.Call("textDocument/diagnostic", grammar.Params(nil), nil)) }
	diagnose()
	sample := e.open("sample"+lang.extension, lang.inputs()[0].read())
	must(sample.Sync())
	return func() time.Duration {
		kind := []string{"macro", "event"}[grammar.Version%2]
		edited, before := highlightDirective.ReplaceAllString(source, "@highlight "+kind), slices.Clone(sample.Data)
		start := time.Now()
		check(grammar.Edit(nil, edited))
		for slices.Equal(sample.Data, before) {
			if must(sample.Sync()); time.Since(start) > lsptest.Timeout {
				check(errors.New("the colours never changed"))
			}
		}
		coloured := time.Since(start)
		diagnose()
		*verdicts = append(*verdicts, time.Since(start))
		return coloured
	}
}
