// Package oracle serves tests. It draws plain random grammars, also in yacc's notation,
// and lists short texts to try on them. Package reference says what a grammar makes of a text.
package oracle

import (
	"fmt"
	"strings"
)

// A Grammar is a drawn grammar. Rule i is named ri, and r0 is the start.
type Grammar struct {
	rules    []*term // each a choice of sequences
	levels   []level // tightest first
	preamble string  // directives and named tokens
	slots    bool    // every term gets a slot of its own
}

type level struct {
	assoc    string // "left", "right" or ""
	operator string
	apart    bool // it begins a new @precedence, unrelated to those before
}

type form int

const (
	token form = iota
	ruleRef
	sequence
	choice
	repeat
	predicate
)

type term struct {
	form   form
	text   string // a token as written, or the sign of a repeat or predicate
	rule   int
	kids   []*term
	sep    *term
	greed  string
	ranked bool // in a choice, "/" stands before it
	level  int  // of a rule's own alternative, from 1
}

// String returns the grammar as a .gzl file.
func (g *Grammar) String() string {
	w := gzlWriter{named: g.slots}
	for i, l := range g.levels {
		lead := " >"
		if i == 0 || l.apart {
			lead = "@precedence"
		}
		w.WriteString(strings.TrimRight(fmt.Sprintf("%s p%d %s", lead, i+1, l.assoc), " "))
		if i+1 == len(g.levels) || g.levels[i+1].apart {
			w.WriteString(";\n")
		}
	}
	for i, body := range g.rules {
		fmt.Fprintf(&w, "r%d ->", i)
		w.bare(body)
		w.WriteString(";\n")
	}
	return w.String() + g.preamble
}

type gzlWriter struct {
	strings.Builder
	named bool
	slots int
}

// bare writes a term with no brackets round it, after a space.
func (w *gzlWriter) bare(t *term) {
	switch t.form {
	case choice:
		for i, kid := range t.kids {
			if i > 0 {
				w.WriteString(map[bool]string{true: " /", false: " |"}[kid.ranked])
			}
			w.bare(kid)
		}
	case sequence:
		if len(t.kids) == 0 {
			w.WriteString(" ()")
		}
		for _, kid := range t.kids {
			w.WriteString(" ")
			w.term(kid)
		}
		if t.level > 0 {
			fmt.Fprintf(w, " %%p%d", t.level)
		}
	default:
		w.WriteString(" ")
		w.term(t)
	}
}

func (w *gzlWriter) term(t *term) {
	switch t.form {
	case token, ruleRef:
		if w.named {
			w.slots++
			fmt.Fprintf(w, ".s%d=", w.slots)
		}
		w.WriteString(t.name())
	case repeat:
		w.operand(t.kids[0])
		w.WriteString(t.text)
		if t.sep != nil {
			w.group(t.sep)
		}
		w.WriteString(t.greed)
	case predicate:
		w.WriteString(t.text)
		w.operand(t.kids[0])
	default:
		w.group(t)
	}
}

func (w *gzlWriter) operand(t *term) {
	if t.form <= ruleRef && !w.named {
		w.term(t)
	} else {
		w.group(t)
	}
}

func (w *gzlWriter) group(t *term) {
	w.WriteString("(")
	w.bare(t)
	w.WriteString(" )")
}

func (t *term) name() string {
	if t.form == ruleRef {
		return fmt.Sprintf("r%d", t.rule)
	}
	return t.text
}

// Yacc returns a yacc file for the same language; the grammar must be drawn
// without Lexical. Each group or repeat becomes a rule, "/" and greediness marks
// are dropped, and the levels form one order, each with its operator.
func (g *Grammar) Yacc() string {
	var w yaccWriter
	w.WriteString("%no-default-prec\n")
	for i := len(g.levels) - 1; i >= 0; i-- {
		assoc := g.levels[i].assoc
		if assoc == "" {
			assoc = "precedence"
		}
		fmt.Fprintf(&w, "%%%s %s\n", assoc, yaccToken(g.levels[i].operator))
	}
	w.WriteString("%start r0\n%%\n")
	w.levels = g.levels
	for i, body := range g.rules {
		w.rule(fmt.Sprintf("r%d", i), w.alternatives(body)...)
	}
	return w.String()
}

type yaccWriter struct {
	strings.Builder
	levels  []level
	helpers int
}

func yaccToken(literal string) string { return strings.ReplaceAll(literal, `"`, "'") }

func (w *yaccWriter) rule(name string, alternatives ...string) string {
	fmt.Fprintf(w, "%s: %s;\n", name, strings.Join(alternatives, " | "))
	return name
}

func (w *yaccWriter) helper() string {
	w.helpers++
	return fmt.Sprintf("h%d", w.helpers)
}

func (w *yaccWriter) alternatives(t *term) []string {
	texts := make([]string, len(t.kids))
	for i, kid := range t.kids {
		texts[i] = w.symbols(kid)
		if kid.level > 0 {
			texts[i] += " %prec " + yaccToken(w.levels[kid.level-1].operator)
		}
	}
	return texts
}

func (w *yaccWriter) symbols(t *term) string {
	switch t.form {
	case sequence:
		return strings.Join(w.alternatives(t), " ")
	case choice:
		return w.rule(w.helper(), w.alternatives(t)...)
	case repeat:
		item := w.symbols(t.kids[0])
		if t.text != "?" {
			list, sep := w.helper(), ""
			if t.sep != nil {
				sep = w.symbols(t.sep) + " "
			}
			item = w.rule(list, item, list+" "+sep+item)
		}
		if t.text == "+" {
			return item
		}
		return w.rule(w.helper(), "", item)
	default:
		return yaccToken(t.name())
	}
}
