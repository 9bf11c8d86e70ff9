package reference_test

import (
	"cmp"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"

	"gzl/highlight"
	"gzl/internal/dev/reference"
)

const (
	longEvery = 8    // one grammar in so many gets a long document
	longBytes = 7000 // enough for a document to have several checkpoints
	longEdits = 4
)

var lineBreaks = regexp.MustCompile(`\r\n?|\n`)

// change takes a document to a text by the least edit.
func change(doc *highlight.Document, text string) {
	old, front, back := doc.Text(), 0, 0
	for front < min(len(old), len(text)) && old[front] == text[front] {
		front++
	}
	for front+back < min(len(old), len(text)) && old[len(old)-1-back] == text[len(text)-1-back] {
		back++
	}
	doc.Edit(front, len(old)-back, []byte(text[front:len(text)-back]))
}

// judgeEdits takes one document from each text to the next. Repairs are slow, so only one is broken.
func (t *trial) judgeEdits(samples []sample) *fault {
	doc, broken := highlight.NewDocument(t.Parser, nil, highlight.UTF8), 0
	for _, s := range samples {
		if broken += count(!s.Accepted); !s.Accepted && broken > 1 {
			continue
		}
		if f := t.judgeEdit(doc, s); f != nil {
			return f
		}
	}
	return nil
}

// judgeLongEdits joins sentences into a text that is too long for the reference, if that is in the language.
// After each edit a document must agree with a whole parse, which has been held to the reference on the pieces.
func (t *trial) judgeLongEdits(samples []sample) *fault {
	var pieces, parts []string
	for _, s := range samples {
		if s.Accepted && len(s.Parses) != 1 {
			return nil
		}
		if twice, _ := read(t.reference, s.text+s.text); s.text != "" && s.Accepted && len(twice.Parses) == 1 && len(pieces) < 3 {
			pieces = append(pieces, s.text)
		}
	}
	rng := rand.New(rand.NewPCG(t.seed, 0))
	for size := 0; size < longBytes && pieces != nil; size += len(parts[len(parts)-1]) {
		parts = append(parts, pieces[rng.IntN(len(pieces))])
	}
	doc := highlight.NewDocument(t.Parser, nil, highlight.UTF8)
	for range longEdits * count(pieces != nil) {
		text := strings.Join(parts, "")
		if whole, err := colour(t.Parser, text, 0); err == nil {
			t.counts["edits of long documents"]++
			if f := t.judgeEdit(doc, sample{text: text, Reading: reference.Reading{Accepted: true}, colourings: []colouring{{settled: whole}}}); f != nil {
				return faultf(f.kind+" of a long text", "", "of the pieces %q: %.300s", pieces, f.detail)
			}
		}
		at := rng.IntN(len(parts))
		parts = slices.Replace(parts, at, at+rng.IntN(2), pieces[rng.IntN(len(pieces))])
	}
	return nil
}

func (t *trial) judgeEdit(doc *highlight.Document, s sample) *fault {
	text, allowed := s.text, s.colourings
	t.current = text
	change(doc, text)
	tokens, err := doc.Tokens(t.ctx, 0, doc.Len())
	found, errorsErr := doc.Errors(t.ctx)
	switch {
	case err != nil || errorsErr != nil:
		return faultf("failed after an edit", text, "%v", cmp.Or(err, errorsErr))
	case len(found) > 0 && t.gaveUp(found[0]):
		return nil
	case len(found) > 0 && len(text) > longBytes/2 && strings.Contains(found[0].Message, "too many ways"):
		t.counts["long documents that met the limit on filling tables"]++ // which alone depends on what is filled already
		return nil
	case s.hosting == nil && s.Accepted != (len(found) == 0), s.hosting != nil && s.hosting.judgeErrors(found) != "":
		return faultf("wrong errors after an edit", text, "the document has the errors %v", found)
	case allowed == nil:
		return nil
	}
	var got []reference.Colour
	lineStarts := []int{0}
	for _, lineBreak := range lineBreaks.FindAllStringIndex(text, -1) {
		lineStarts = append(lineStarts, lineBreak[1])
	}
	for _, token := range tokens {
		start := lineStarts[token.Line] + token.Character
		got = append(got, reference.Colour{Start: start, End: start + token.Length, Style: highlight.StyleName(t.Parser.Styles()[token.Style])})
	}
	if s.hosting != nil {
		if wrong := s.hosting.judgeColours(text, got, "\r\n"); wrong != "" {
			return faultf("wrong colours of guests after an edit", text, "%s", wrong)
		}
		return nil
	}
	fits := func(want colouring) bool {
		return colouring{byLine(text, want.settled), byLine(text, want.unsettled)}.allows(got)
	}
	if !slices.ContainsFunc(allowed, fits) {
		return faultf("wrong colours after an edit", text, " got %v\nwant %v", got, byLine(text, allowed[0].settled))
	}
	return nil
}

// byLine cuts colours at line breaks, as an editor wants them.
func byLine(text string, colours []reference.Colour) (cut []reference.Colour) {
	for _, c := range colours {
		for c.Start < c.End {
			n := strings.IndexAny(text[c.Start:c.End]+"\n", "\r\n")
			if n > 0 {
				cut = append(cut, reference.Colour{Start: c.Start, End: c.Start + n, Style: c.Style})
			}
			c.Start += n + 1
		}
	}
	return cut
}
