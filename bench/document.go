package main

import (
	"context"
	"time"

	"gzl/highlight"
	"gzl/parser"
)

// viewport is the bytes on a screen, as in treesitter/driver.c.
const viewport = 2048

// parsedDocument returns a document that has been parsed to its end.
func parsedDocument(g *parser.Grammar, text []byte) *highlight.Document {
	doc := highlight.NewDocument(g, text, highlight.UTF16)
	must(doc.Errors(context.Background()))
	return doc
}

func (l *lab) documents() *table {
	t := newTable("An edit and its viewport, in process, on 1 MB", "Language",
		"tree-sitter, ms", "gzl, ms", "Share of the time", "Breaking: tree-sitter, ms", "gzl, ms", "Share of the time", "gzl, bytes per byte")
	for _, lang := range l.languages {
		t.add(lang.name, func() (row cells) {
			g, text := lang.grammar(), lang.text(megabyte)
			size := retained(func() any { return parsedDocument(g, text) })
			for _, breaking := range []bool{false, true} {
				theirs, ours := raceEdits(lang, text, typing(g, text, breaking))
				row = append(row, ms(theirs), ms(ours), atMost(ratio(ours, theirs), 0.5))
			}
			return append(row, atMost(ratio(size, len(text)), 3))
		})
	}
	return t
}

// raceEdits returns each side's median time for an edit and the colours around it.
func raceEdits(lang *language, text []byte, edits []edit) (theirs, ours time.Duration) {
	doc := parsedDocument(lang.grammar(), text)
	lang.peer.keep(text)
	var theirTimes, ourTimes []time.Duration
	for _, e := range edits {
		theirTimes = append(theirTimes, lang.peer.edit(e))
		ourTimes = append(ourTimes, onCPU(1, func() {
			doc.Edit(e.start, e.end, []byte(e.text))
			must(doc.Tokens(context.Background(), max(0, e.start-viewport/2), e.start+viewport/2))
		})())
	}
	return median(withoutUndoing(theirTimes)), median(withoutUndoing(ourTimes))
}
