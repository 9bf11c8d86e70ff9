package format

import (
	"slices"
	"strings"

	"gzl/internal/analysis/syntax"
	"gzl/internal/visible"
)

const (
	// step is the indentation of a directive's later lines, and of a body that starts on a line of its own.
	step = 4
	// maxIndent keeps one huge line from indenting every later one as far.
	maxIndent = 80
)

// A margin says where the lines start that continue a statement or a bracket.
type margin struct {
	items  int // a "|" or "/" hangs two columns to the left
	closer int
}

type printer struct {
	file  *syntax.File
	roles []role
	pads  map[int]int

	lines   []line
	code    strings.Builder // the line so far
	comment string
	column  int
	indent  int      // of this line
	margins []margin // empty between statements
	ended   bool     // a statement ended on this line
}

func layOut(file *syntax.File) []line {
	p := &printer{file: file, roles: assignRoles(file)}
	p.pads = padding(file, p.roles)
	for i := range file.Tokens {
		p.separate(i)
		p.write(i)
		p.track(i)
	}
	p.endLine()
	return p.lines
}

func (p *printer) endLine() {
	if p.code.Len() > 0 {
		p.lines = append(p.lines, line{p.code.String(), p.comment})
	}
	p.code.Reset()
	p.comment, p.column, p.ended = "", 0, false
}

func (p *printer) add(text string) {
	p.code.WriteString(text)
	if i := strings.LastIndexAny(text, "\r\n"); i >= 0 {
		p.column, text = 0, text[i+1:]
	}
	p.column += visible.Cells(text)
}

// separate writes what goes before token i.
func (p *printer) separate(i int) {
	t := p.file.Tokens[i]
	if i == 0 || breaks(p.file, p.roles, i) || p.ended && t.Kind != syntax.Comment {
		p.endLine()
		if p.file.BreaksBefore(i) > 1 {
			p.lines = append(p.lines, line{})
		}
		p.indent = min(p.indentation(i), maxIndent)
		p.add(spaces(p.indent))
		return
	}
	last := p.file.Tokens[i-1]
	switch {
	case p.endsLine(i):
	case last.Is(":"):
		p.add(spaces(1 + p.pads[i-1]))
	case t.IsArrow():
		p.add(spaces(1 + p.pads[i]))
	case t.Kind == syntax.Comment, t.Is(";") && last.OpensTerm():
		p.add(" ")
	case p.roles[i]&tightBefore == 0 && p.roles[i-1]&tightAfter == 0:
		p.add(" ")
	}
}

// endsLine reports whether token i is a line comment after something else.
func (p *printer) endsLine(i int) bool {
	t := p.file.Tokens[i]
	return t.Kind == syntax.Comment && strings.HasPrefix(t.Text, "//") && p.file.BreaksBefore(i) == 0
}

// indentation returns the column of a line that starts with token i. A comment goes with what follows it.
func (p *printer) indentation(i int) int {
	if len(p.margins) == 0 {
		return 0
	}
	m, comment := p.margins[len(p.margins)-1], p.file.Tokens[i].Kind == syntax.Comment
	if comment && p.file.Tokens[i-1].Kind == syntax.Comment && p.file.BreaksBefore(i-1) > 0 {
		return p.indent // spares a long run of comments a search each
	}
	for p.file.Tokens[i].Kind == syntax.Comment {
		i++
	}
	t := p.file.Tokens[i]
	switch {
	case t.Is("|") || t.Is("/"):
		return m.items - len("| ")
	case t.IsArrow():
		return m.items - len(t.Text+" ")
	case p.roles[i]&closes != 0 && !comment:
		return m.closer
	default:
		return m.items
	}
}

func (p *printer) write(i int) {
	t := p.file.Tokens[i]
	text := t.Span.Text()
	switch {
	case p.endsLine(i):
		p.comment = strings.TrimRight(text, " \t\f")
	case t.Kind == syntax.Comment:
		p.add(strings.TrimRight(text, " \t\f"))
	case t.Kind == syntax.Regex && syntax.LineBreaks(text) > 0 && !slices.ContainsFunc(t.Pieces(), spansLines):
		start, _ := t.Span.Range()
		before := p.file.Source.Text[p.file.Source.Line(start.Line).Start:t.Span.Start]
		p.add(shift(text, p.column-visible.Cells(before)))
	default:
		p.add(text)
	}
}

// spansLines reports a line break within a class or an escape, where white space counts.
func spansLines(p syntax.Piece) bool { return syntax.LineBreaks(p.Text) > 0 }

// shift moves the indented later lines of a regex sideways, as far as its first line moved.
func shift(regex string, by int) string {
	var text strings.Builder
	for line := range strings.Lines(regex) {
		if rest := strings.TrimLeft(line, " "); rest != line && strings.TrimSpace(rest) != "" {
			line = spaces(max(1, min(len(line)-len(rest)+by, maxIndent))) + rest
		}
		text.WriteString(line)
	}
	return text.String()
}

// track follows statements and brackets, once token i is written.
func (p *printer) track(i int) {
	t, role := p.file.Tokens[i], p.roles[i]
	switch {
	case t.Kind == syntax.Comment:
	case t.Is(";"):
		p.margins, p.ended = nil, true
	case t.Kind == syntax.Directive:
		p.margins = []margin{{items: step}}
	case len(p.margins) == 0:
		p.margins = []margin{{items: step + 1}}
	case role&arrow != 0:
		p.margins[0].items = p.hang(i, 0, 1)
		if t.Is(":") && p.margins[0].items > step {
			p.margins[0].items += p.pads[i]
		}
	case role&opens != 0:
		m := margin{items: p.hang(i, p.indent, 0), closer: p.column - 1}
		if p.lastOnLine(i) {
			m.closer = p.indent
		}
		p.margins = append(p.margins, m)
	case role&closes != 0:
		p.margins = p.margins[:len(p.margins)-1]
	}
}

// hang returns the column of what follows token i on its line, or if nothing does, one step in from base.
func (p *printer) hang(i, base, gap int) int {
	if p.lastOnLine(i) {
		return base + step
	}
	return p.column + gap
}

func (p *printer) lastOnLine(i int) bool { return breaks(p.file, p.roles, i+1) || p.endsLine(i+1) }
