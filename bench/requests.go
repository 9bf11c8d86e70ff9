package main

import (
	"bytes"
	"errors"
	"slices"
	"time"

	"gzl/highlight"
	"gzl/internal/dev/lsptest"
)

// requestsAfterEdits times what an editor asks for as one types, in the languages that have names.
func (l *lab) requestsAfterEdits() *table {
	t := newTable("A keystroke and then one request, over LSP: medians", "Text",
		"Colours, ms", "Completion, ms", "Definition, ms", "Outline, ms", "Folding, ms", "Hover, ms", "Selection, ms")
	javascript := l.language("javascript")
	typescript := &language{name: "typescript", extension: ".ts", root: l.npm, globs: []string{"vue/src/core/*/*.ts", "vue/src/compiler/*/*.ts"}, join: joinLines}
	bundle := &language{name: "javascript", extension: ".js", root: l.npm, globs: javascript.globs, join: joinBundle}
	for _, lang := range []*language{l.language("go"), l.language("python"), javascript, bundle, typescript, l.language("lua")} {
		name := lang.name
		if lang == bundle {
			name += " in one function"
		}
		t.add(name+", 1 MB", func() cells {
			d := l.timeRequests(lang, megabyte)
			row := cells{atMost(millis(d[0]), 1), atMost(millis(d[1]), 5), atMost(millis(d[2]), 5), atMost(millis(d[3]), 5)}
			return append(row, ms(d[4]), ms(d[5]), ms(d[6]))
		})
		t.add(name+", 10 MB", func() (row cells) {
			for _, d := range l.timeRequests(lang, 10*megabyte) {
				row = append(row, ms(d))
			}
			return row
		})
	}
	return t
}

func joinBundle(files ...[]byte) []byte {
	return slices.Concat([]byte("(function () {\n"), joinLines(files...), []byte("\n})();\n"))
}

// timeRequests types a letter into a name or a string, and times that with one request there. Hover is asked on the next sign.
func (l *lab) timeRequests(lang *language, size int) (medians []time.Duration) {
	text := lang.text(size)
	edits, mirror := typing(lang.grammar(), text, false), highlight.NewDocument(nil, text, highlight.UTF16)
	position := func(offset int) lsptest.Position { return lsptest.Position(mirror.Position(offset)) }
	l.edit(func(e editor) {
		doc := e.open("typed"+lang.extension, text)
		for _, method := range []string{"semanticTokens", "completion", "definition", "documentSymbol", "foldingRange", "hover", "selectionRange"} {
			ask := func(offset int) time.Duration {
				start := time.Now()
				if method == "semanticTokens" {
					answer := must(doc.RequestTokens().Wait())
					defer noteResult(doc, answer)
					return time.Since(start)
				}
				if method == "hover" {
					offset += max(bytes.IndexAny(text[offset:], "(,=:"), 0)
				}
				params := object{"position": position(offset), "positions": []lsptest.Position{position(offset)}}
				answer := must(e.Request("textDocument/"+method, doc.Params(params)).Wait())
				if len(answer) < len("[{}]") && (method == "documentSymbol" || method == "foldingRange") {
					check(errors.New("the server sent no " + method))
				}
				return time.Since(start)
			}
			check(e.Call("textDocument/definition", doc.Params(object{"position": position(0)}), nil)) // waits for the names
			var times []time.Duration
			for pair := range slices.Chunk(edits, 2) {
				at := position(pair[0].start)
				ask(pair[0].start) // takes in the last undoing
				typed := elapsed(func() { check(doc.Edit(&lsptest.Range{Start: at, End: at}, pair[0].text)) })
				times = append(times, typed+ask(pair[0].start+1))
				check(doc.Edit(&lsptest.Range{Start: at, End: lsptest.Position{Line: at.Line, Character: at.Character + 1}}, ""))
			}
			medians = append(medians, median(times))
		}
	})
	return medians
}
