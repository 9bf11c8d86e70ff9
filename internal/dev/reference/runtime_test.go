package reference_test

import (
	"cmp"
	"errors"
	"slices"
	"strconv"
	"strings"

	"gzl/highlight"
	"gzl/internal/dev/reference"
	"gzl/parser"
)

// judgeRuntime tries each text with tables that the others have filled, and some in every other way too.
func (t *trial) judgeRuntime() *fault {
	samples := slices.DeleteFunc(slices.Clone(t.samples), func(s sample) bool { return s.Tie })
	for _, s := range samples {
		if f := t.judgeText("", t.Parser, s, 0); f != nil {
			return f
		}
	}
	for i, s := range samples {
		if f := t.judgeText(" when warm, in chunks", t.Parser, s, 1+i%3); f != nil {
			return f
		}
		if i >= len(t.given) && i != len(samples)-1-int(t.seed%2) {
			continue
		}
		cold, err := parser.Load(t.Parser.Encode())
		if err != nil {
			return faultf("unloadable", s.text, "%v", err)
		}
		if f := t.judgeText(" when cold", t.withGuests(cold), s, int(t.seed/2%2)); f != nil {
			return f
		}
	}
	if f := t.judgeNames(samples); f != nil {
		return f
	}
	if f := t.judgeEdits(samples); f != nil || t.seed%longEvery != 0 {
		return f
	}
	return t.judgeLongEdits(samples)
}

// stream parses a text in chunks of a size, or whole if that is 0.
func stream(g *parser.Grammar, out parser.Output, text string, size int, sink func(*parser.Batch)) error {
	return streamWith(parser.Options{}, g, out, text, size, sink)
}

func streamWith(options parser.Options, g *parser.Grammar, out parser.Output, text string, size int, sink func(*parser.Batch)) error {
	each := func(b *parser.Batch) error {
		sink(b)
		return nil
	}
	if size == 0 {
		return g.Run([]byte(text), out, options, each)
	}
	p := g.NewParser(out, options, each)
	for chunk := range slices.Chunk([]byte(text), size) {
		if _, err := p.Write(chunk); err != nil {
			break
		}
	}
	return p.Close()
}

func colour(g *parser.Grammar, text string, chunk int) (colours []reference.Colour, err error) {
	err = stream(g, parser.Spans, text, chunk, func(b *parser.Batch) { colours = append(colours, coloursOf(g, b)...) })
	return colours, err
}

func coloursOf(g *parser.Grammar, b *parser.Batch) (colours []reference.Colour) {
	for _, span := range b.Spans {
		start, end := int(b.Offset)+int(span.Start), int(b.Offset)+int(span.End)
		colours = append(colours, reference.Colour{Start: start, End: end, Style: highlight.StyleName(g.Styles()[span.Style])})
	}
	return colours
}

// gaveUp reports whether the runtime met a cycle that reads nothing, which is an error in the grammar.
func (t *trial) gaveUp(err error) bool {
	stop, _ := errors.AsType[*parser.Error](err)
	return stop != nil && stop.Limit && t.reference.Cyclic()
}

func (t *trial) judgeText(how string, g *parser.Grammar, s sample, chunk int) *fault {
	t.current = s.text
	if s.hosting != nil {
		return t.judgeHosting(how, g, s, chunk)
	}
	builder := g.NewBuilder([]byte(s.text))
	treeErr := stream(g, parser.Events, s.text, chunk, func(b *parser.Batch) { builder.Add(b.Offset, b.Events) })
	colours, colourErr := colour(g, s.text, chunk)
	err := cmp.Or(treeErr, colourErr)
	switch {
	case t.gaveUp(err):
		t.counts["parses given up in a cycle"]++
		return nil
	case s.Accepted && err != nil:
		return faultf("wrongly refused"+how, s.text, "the runtime says %v; want %v", err, detailed(s.Allowed))
	case !s.Accepted && treeErr == nil:
		return faultf("wrongly accepted"+how, s.text, "the runtime gives %s", describe(builder.Tree().Root()))
	case !s.Accepted && colourErr == nil:
		return faultf("wrongly accepted"+how, s.text, "only when it colours")
	case s.Allowed == nil:
		return nil
	}
	if got, want := describe(builder.Tree().Root()), detailed(s.Allowed); !slices.Contains(want, got) {
		return faultf("wrong tree"+how, s.text, " got %s\nwant %s", got, strings.Join(want, "\n  or "))
	}
	if !slices.ContainsFunc(s.colourings, func(want colouring) bool { return want.allows(colours) }) {
		return faultf("wrong colours"+how, s.text, " got %v\nwant %v\n  of %s", colours, s.Allowed[0].Colours(), s.Allowed[0].Detailed())
	}
	return nil
}

// A colouring is the colours of one parse.
type colouring struct{ settled, unsettled []reference.Colour }

func (c colouring) allows(got []reference.Colour) bool {
	got = slices.DeleteFunc(slices.Clone(got), func(one reference.Colour) bool { return slices.Contains(c.unsettled, one) })
	return slices.Equal(got, c.settled)
}

func detailed(parses []*reference.Parse) (trees []string) {
	for _, p := range parses {
		trees = append(trees, p.Detailed())
	}
	return trees
}

// describe writes a tree as Parse.Detailed does.
func describe(n parser.Node) string { return describeWith(n, parser.Node.Text) }

func describeWith(n parser.Node, textOf func(parser.Node) []byte) string {
	text := strconv.Quote(string(textOf(n)))
	if n.Kind() == parser.Open {
		parts := []string{n.Name()}
		for child := range n.Children() {
			if !child.IsTrivia() || child.Name() == "$eol" || !strings.HasPrefix(child.Name(), "$") {
				parts = append(parts, describeWith(child, textOf))
			}
		}
		text = "(" + strings.Join(parts, " ") + ")"
	} else if !strings.ContainsAny(n.Name()[:1], `"'/`) {
		text = n.Name() + ":" + text
	}
	switch {
	case n.IsTrivia():
		return "~" + text
	case n.Named():
		return n.Slot() + "=" + text
	default:
		return text
	}
}
