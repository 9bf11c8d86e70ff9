package grammartest

import (
	"cmp"
	"context"
	"slices"
	"sort"
	"strings"

	"gzl/analysis/diag"
	"gzl/parser"
)

// InputAt returns the input at or before an offset of the test file, or else the first. It is nil if there is none.
func (s *Suite) InputAt(offset int) *Input {
	var found *Input
	for _, c := range s.Cases {
		for i, in := range c.inputs {
			if found == nil || in.whole.Start <= offset || i == 0 && c.Header.Start <= offset {
				found = in
			}
		}
	}
	return found
}

// Offset returns the offset in the input that is nearest to one in the test file.
func (in *Input) Offset(inFile int) int {
	for _, line := range slices.Backward(in.lines) {
		if line.span.Start <= inFile && line.quoted {
			return line.offset
		} else if line.span.Start <= inFile {
			return line.offset + min(inFile, line.span.End) - line.span.Start
		}
	}
	return 0
}

// Place returns the place in the test file of a range of the input.
func (in *Input) Place(start, end int) diag.Span {
	at := in.span(start, end)
	if end > start {
		at.End = in.span(end-1, end).End
	}
	return at
}

// Colours returns the spans of the test file in order, each within a line, and the styles that
// they refer to. The inputs have the colours of g, unless that is nil. The error is the context's.
func (s *Suite) Colours(ctx context.Context, g *parser.Grammar) ([]parser.Span, []parser.Style, error) {
	p := &painter{}
	for _, c := range s.Cases {
		for _, in := range c.inputs {
			if err := p.paintInput(ctx, g, in); err != nil {
				return nil, nil, err
			}
		}
	}
	if g != nil {
		p.styles = slices.Clone(g.Styles())
	}
	for _, line := range s.comments {
		p.paint(line, "comment")
	}
	p.paint(s.grammar, "string")
	for _, c := range s.Cases {
		p.paintCase(c)
	}
	slices.SortFunc(p.spans, func(a, b parser.Span) int { return cmp.Compare(a.Start, b.Start) })
	return p.spans, p.styles, nil
}

type painter struct {
	spans  []parser.Span
	styles []parser.Style
}

func (p *painter) add(start, end int, style parser.StyleID) {
	if start < end {
		p.spans = append(p.spans, parser.Span{Start: uint32(start), End: uint32(end), Style: style})
	}
}

// paint gives a highlight type to a part of one line.
func (p *painter) paint(at diag.Span, kind string) {
	i := slices.IndexFunc(p.styles, func(style parser.Style) bool { return style.Type == kind && len(style.Modifiers) == 0 })
	if i < 0 {
		i, p.styles = len(p.styles), append(p.styles, parser.Style{Type: kind})
	}
	p.add(at.Start, at.End, parser.StyleID(i))
}

func (p *painter) paintInput(ctx context.Context, g *parser.Grammar, in *Input) error {
	if g == nil || len(in.lines) == 0 || in.lines[0].quoted {
		return nil
	}
	return g.Run(in.Text, parser.Spans, parser.Options{Context: ctx, Recover: true}, func(b *parser.Batch) error {
		for _, span := range b.Spans {
			start, end := int(b.Offset)+int(span.Start), int(b.Offset)+int(span.End)
			first := sort.Search(len(in.lines), func(i int) bool { return in.lines[i].offset > start }) - 1
			for _, line := range in.lines[first:] {
				if line.offset >= end {
					break
				}
				shift := line.span.Start - line.offset
				p.add(max(start+shift, line.span.Start), min(end+shift, line.span.End), span.Style)
			}
		}
		return nil
	})
}

func (p *painter) paintCase(c *Case) {
	p.paint(c.Header, "macro")
	p.paint(c.marker, "macro")
	for _, in := range c.inputs {
		for _, line := range in.lines {
			if line.quoted {
				p.paint(line.span, "string")
			}
		}
	}
	if c.ending != hasTree {
		return
	}
	body := c.body.Text()
	for _, at := range atomPattern().FindAllStringIndex(body, -1) {
		atom := diag.Span{Start: c.body.Start + at[0], End: c.body.Start + at[1]}
		text := body[at[0]:at[1]]
		switch {
		case strings.ContainsAny(text, "\r") || text == "(" || text == ")":
		case text[0] == '"':
			p.paint(atom, "string")
		default:
			p.paint(atom, "function")
		}
	}
}
