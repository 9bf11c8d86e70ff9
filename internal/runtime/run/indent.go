package run

import (
	"unicode/utf8"

	"gzl/internal/runtime/network"
	"gzl/internal/runtime/tables"
	"gzl/internal/table"
)

// In a grammar with $indent, the first token of each line is measured against the open blocks, as in Python.

const wideTab = 8

func isBreak(b byte) bool { return b == '\n' || b == '\r' }

// startsLevelLine reports whether only spaces come before pos on its line, just as many as the innermost block has.
// It is the common case, which the hot loop handles.
func (w *walker) startsLevelLine(pos int) bool {
	top := w.scanner.blocks.orZero()
	start := pos - top.wide
	if start < 1 || pos >= len(w.text) || top.narrow != top.wide || w.text[start-1] != '\n' || isBreak(w.text[pos]) {
		return false
	}
	for _, b := range w.text[start:pos] {
		if b != ' ' {
			return false
		}
	}
	return true
}

// indentation returns the two widths of the text before pos on its line. At the end of input they are 0.
func (m *Machine) indentation(pos int) (line entryFields) {
	if pos == len(m.In.Text) {
		return line
	}
	for _, b := range m.In.Text[max(m.lineStart(pos), min(m.In.Origin, pos)):pos] {
		switch {
		case b == '\f':
			line = entryFields{}
		case b == '\t':
			line.wide = (line.wide/wideTab + 1) * wideTab
			line.narrow++
		case utf8.RuneStart(b):
			line.wide++
			line.narrow++
		}
	}
	return line
}

// measureLine compares the first token of a line with the open blocks. If it is level with the innermost, the walker goes to a row.
func (m *Machine) measureLine(w *walker, level tables.Row) Outcome {
	s, line := &w.scanner, m.indentation(w.pos)
	for s.blocks != nil && s.blocks.phantom && line.wide < s.blocks.wide {
		s.blocks = s.blocks.outer
	}
	top, e := s.blocks.orZero(), m.editAt(w)
	ignore := e != nil && e.Kind == Ignore
	if ignore {
		m.pass(w, e)
	}
	token, fault := table.Indent, ""
	switch {
	case line.wide == top.wide && line.narrow == top.narrow:
		if c := m.candidates(w); e == nil && c.Trivia != 0 && w.pos < len(m.In.Text) && isBreak(m.In.Text[w.pos]) {
			return m.scanText(w, c, true) // the line is blank after all if predicates refuse the token that won here
		}
		w.moveTo(level)
		return goOn
	case line.wide == top.wide || line.wide > top.wide && line.narrow <= top.narrow:
		fault = "tabs and spaces are mixed differently here than in the lines above"
	case line.wide > top.wide:
		line.phantom = ignore
		s.blocks = push(m, s.blocks, line, "")
	case line.wide > top.outer.orZero().wide:
		fault = "this indentation matches no enclosing block"
		if ignore && e.Adopts {
			line.phantom = top.phantom
			s.blocks = push(m, top.outer, line, "")
		}
	default:
		token, s.blocks = table.Dedent, top.outer
	}
	switch {
	case ignore && fault == "":
		w.moveTo(w.row)
		return goOn
	case ignore:
		w.moveTo(level)
		return goOn
	}
	o := m.found(w, tables.ColumnOf(token), w.pos)
	if fault != "" {
		return m.fail(w, fault)
	}
	return o
}

// insertIndentation keeps the open blocks in step with an $indent or a $dedent that a repair inserts.
func (m *Machine) insertIndentation(s *scanner, token table.TokenID) {
	top := s.blocks.orZero()
	block := entryFields{wide: top.wide, narrow: top.narrow}
	if token == table.Indent {
		s.blocks = push(m, s.blocks, block, "")
	} else if token == table.Dedent && s.blocks != nil {
		block.phantom = true
		s.blocks = push(m, top.outer, block, "")
	}
}

// leaveMode makes a walker forget what its last token means for line breaks.
func (m *Machine) leaveMode(w *walker) {
	place := w.place()
	w.moveTo(m.Tables.Variant(w.automaton, place, place.Gap, network.InLine))
}
