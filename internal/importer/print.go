package importer

import (
	"fmt"
	"slices"
	"strings"

	"gzl/analysis/diag"
	"gzl/internal/visible"
)

// lineWidth is where a rule's alternatives go on lines of their own, and where a long one is broken.
const lineWidth = 90

// A printer writes a draft, and remembers where things came from.
type printer struct {
	strings.Builder
	unmark  map[int]func() // by the offset of an operator: takes it out of the draft
	parts   []part         // inner ones before those that hold them
	origins []origin       // in order
	line    int            // the offset of the current line
}

// A part is an option of a choice, or a repetition, and where it was written.
type part struct {
	start, end int
	expr       *expr
	choice     *expr // nil for a repetition
}

// An origin says what the text from an offset on was translated from.
type origin struct {
	offset int
	span   diag.Span
}

func (d *draft) print() *printer {
	p := &printer{unmark: map[int]func(){}, origins: []origin{{0, d.rules[0].origin}}}
	for _, header := range d.headers {
		p.head(header, d.rules[0].origin)
		p.newLine()
	}
	if d.language != "" {
		fmt.Fprintf(p, "@language %s \"*.%[1]s\"; // fill in the language's name and its files\n", d.language)
	}
	if d.start != d.rules[0].name {
		fmt.Fprintf(p, "@start %s;\n", d.start)
	}
	for _, a := range d.allows {
		words := slices.Concat([]string{"@allow"}, separated(a.trivia, ","), []string{"in"}, separated(a.in, ","))
		if len(a.stops) > 0 {
			words = append(append(words, "..."), separated(a.stops, ",")...)
		}
		p.words(words)
	}
	users := d.levelUsers()
	for _, order := range d.levels {
		p.precedence(order, users)
	}
	for _, r := range d.rules {
		p.newLine()
		p.head(r.comment, r.origin)
		p.rule(r)
	}
	p.newLine()
	for _, t := range d.tokens {
		p.head(t.comment, t.origin)
		fmt.Fprintf(p, "%s: %s;", t.name, t.pattern)
		if t.standIn {
			p.WriteString(" // to be supplied")
		}
		p.newLine()
	}
	p.newLine()
	for _, directive := range d.directives {
		p.words(directive)
	}
	return p
}

func (p *printer) newLine() {
	p.WriteString("\n")
	p.line = p.Len()
}

// space separates two words, by a line break if the line is full.
func (p *printer) space() {
	if p.Len()-p.line > lineWidth {
		p.newLine()
	} else {
		p.WriteString(" ")
	}
}

func (p *printer) words(words []string) {
	p.line = p.Len()
	for _, word := range words {
		p.space()
		p.WriteString(word)
	}
	p.WriteString(";\n")
}

func (p *printer) head(comment []string, from diag.Span) {
	for _, line := range comment {
		p.WriteString("// " + visible.String(line))
		p.newLine()
	}
	p.origins = append(p.origins, origin{p.Len(), from})
}

// originOf returns what the text at an offset was translated from.
func (p *printer) originOf(offset int) diag.Span {
	after, _ := slices.BinarySearchFunc(p.origins, offset+1, func(o origin, offset int) int { return o.offset - offset })
	return p.origins[after-1].span
}

func (d *draft) levelUsers() map[*level][]*expr {
	users := map[*level][]*expr{}
	for _, r := range d.rules {
		for _, alternative := range r.body.kids {
			users[alternative.level] = append(users[alternative.level], alternative)
		}
	}
	return users
}

// precedence writes the levels of an order that some alternative has.
func (p *printer) precedence(order []*level, users map[*level][]*expr) {
	p.line = p.Len()
	lead := "@precedence"
	for _, l := range order {
		if len(users[l]) == 0 && (l.name != rest || l.idle || lead != " >") {
			continue
		}
		p.WriteString(lead)
		p.space()
		p.unmark[p.Len()] = func() {
			l.idle = true
			for _, alternative := range users[l] {
				alternative.level = nil
			}
		}
		p.WriteString(strings.TrimSpace(l.name + " " + l.assoc))
		lead = " >"
	}
	if lead == " >" {
		p.WriteString(";\n")
	}
}

func (p *printer) rule(r *rule) {
	trial := &printer{unmark: map[int]func(){}}
	trial.choice(r.body, false)
	p.WriteString(r.name + " -> ")
	words := !slices.ContainsFunc(r.body.kids, func(e *expr) bool { return e.bare().form != atom || e.label != "" })
	p.choice(r.body, !words && len(r.name)+trial.Len() > lineWidth*2/3)
	p.WriteString(";")
	p.newLine()
}

func (p *printer) choice(e *expr, tall bool) {
	if len(e.kids) == 0 {
		p.WriteString(never)
	}
	for i, kid := range e.kids {
		if i > 0 {
			if tall {
				p.newLine()
			} else {
				p.space()
			}
			if kid.ranked {
				p.unmark[p.Len()] = func() { kid.ranked = false }
				p.WriteString("/ ")
			} else {
				p.WriteString("| ")
			}
		}
		start := p.Len()
		p.sequence(kid)
		p.parts = append(p.parts, part{start, p.Len(), kid, e})
		if kid.level != nil {
			p.unmark[p.Len()+1] = func() { kid.level = nil }
			p.WriteString(" %" + kid.level.name)
		}
		if kid.label != "" {
			p.WriteString(" #" + kid.label)
		}
	}
}

func (p *printer) sequence(e *expr) {
	switch {
	case e.form != sequence:
		p.term(e)
	case len(e.kids) == 0:
		p.WriteString("()")
	default:
		for i, kid := range e.kids {
			if i > 0 {
				p.space()
			}
			p.term(kid)
		}
	}
}

func (p *printer) term(e *expr) {
	e = e.bare()
	switch e.form {
	case repeat:
		start := p.Len()
		defer func() { p.parts = append(p.parts, part{start, p.Len(), e, nil}) }()
		p.operand(e.kids[0])
		if e.sep != nil {
			p.WriteString(" " + e.text)
			p.group(e.sep)
		} else {
			p.WriteString(e.text)
		}
		if e.greed != "" {
			p.unmark[p.Len()] = func() { e.greed = "" }
			p.WriteString(e.greed)
		}
	case predicate:
		p.WriteString(e.text)
		p.operand(e.kids[0])
	default:
		p.operand(e)
	}
}

// bare takes off the brackets round a lone term.
func (e *expr) bare() *expr {
	for (e.form == sequence || e.form == choice) && len(e.kids) == 1 && e.slot == "" {
		e = e.kids[0]
	}
	return e
}

func (p *printer) operand(e *expr) {
	e = e.bare()
	if e.slot != "" {
		p.WriteString("." + e.slot + "=")
	}
	switch {
	case e.form == atom:
		p.WriteString(e.text)
	case e.argumentOf != "":
		p.WriteString(e.argumentOf + "<")
		p.sequence(e)
		p.WriteString(">")
	default:
		p.group(e)
	}
}

func (p *printer) group(e *expr) {
	p.WriteString("(")
	e = e.bare()
	if e.form == choice {
		p.choice(e, false)
	} else if e.argumentOf != "" {
		p.term(e)
	} else if e.form != sequence || len(e.kids) > 0 {
		p.sequence(e)
	}
	p.WriteString(")")
}
