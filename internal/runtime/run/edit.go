package run

import (
	"unicode/utf8"

	"gzl/internal/runtime/output"
	"gzl/internal/runtime/tables"
	"gzl/internal/table"
)

// An Edit is one step of a repair. Every walker's scanner applies the edits as it meets them.
type Edit struct {
	Kind     EditKind
	Pos, End int
	Token    table.TokenID
	Adopts   bool          // an ignored $dedent that matches no block gives the open one its width
	Error    *output.Error // to report once the parse itself gets here
}

// EditKind says what an Edit does.
type EditKind uint8

// The kinds of edit.
const (
	Insert EditKind = iota
	Delete
	Ignore // do without the token that a line break or an indentation would insert
	Resync // skip text, at least up to End, and abandon frames until something can go on
)

// EditsPassed returns how many of the edits the parse has applied.
func (m *Machine) EditsPassed() int { return m.main.edit }

// EditsChanged must follow a change to the edits from pos on, unless Restore does.
func (m *Machine) EditsChanged(pos int) {
	if w := &m.main; w.pending && w.pos >= pos {
		w.moveTo(w.row)
	}
	m.forgetLookahead()
}

// EndHere makes the end of the text no error, and reports false if it has done so already.
func (m *Machine) EndHere() bool {
	end := Edit{Kind: Resync, Pos: len(m.In.Text), End: len(m.In.Text)}
	if n := len(m.Edits); n > 0 && m.Edits[n-1] == end {
		return false
	}
	m.Edits = append(m.Edits, end)
	m.EditsChanged(end.Pos)
	return true
}

// DropEdits forgets the edits, all of which the parse must have applied.
func (m *Machine) DropEdits() {
	m.Edits, m.main.edit = m.Edits[:0], 0
	m.forgetLookahead()
}

func (m *Machine) editAt(w *walker) *Edit {
	if w.edit < len(m.Edits) && m.Edits[w.edit].Pos <= w.pos {
		return &m.Edits[w.edit]
	}
	return nil
}

// isInserted reports whether a walker's pending token comes from an edit.
func (m *Machine) isInserted(w *walker) bool {
	if w.edit == 0 || w.next.Start != w.next.End {
		return false
	}
	e := &m.Edits[w.edit-1]
	return e.Kind == Insert && e.Pos == w.pos && tables.ColumnOf(e.Token) == w.next.Column
}

// pass moves a walker past an edit. After the last one, the parse pauses as soon as it can.
func (m *Machine) pass(w *walker, e *Edit) {
	w.edit++
	if w.role != parsing || m.Trying {
		return
	}
	if e.Error != nil && (len(m.Errors) == 0 || m.Errors[len(m.Errors)-1] != e.Error) {
		output.SetAnchor(e.Error, m.Offset+int64(e.Pos))
		m.Errors = append(m.Errors, e.Error)
	}
	if w.edit == len(m.Edits) {
		w.until = 0
	}
}

func (m *Machine) apply(w *walker, e *Edit) Outcome {
	if e.Kind == Resync {
		return m.resync(w, e)
	}
	if e.Kind == Delete && w.pos < e.End && !m.skip(w, e.End) {
		return Starved
	}
	m.pass(w, e)
	switch e.Kind {
	case Insert:
		w.record(m.Tables.Missing(e.Token))
		if m.layout.Indents {
			m.insertIndentation(&w.scanner, e.Token)
		}
		w.scanner.ended = false
		return m.found(w, tables.ColumnOf(e.Token), w.pos)
	case Ignore:
		m.leaveMode(w)
	default:
	}
	return goOn
}

// skip moves a walker over text that is not parsed, and colours it by its tokens. It reports false if it needs more text.
func (m *Machine) skip(w *walker, end int) bool {
	kept := len(w.out)
	w.recordRange(w.pos, end, m.Tables.Records.Skipped)
	for pos := w.pos; pos < end && m.Tables.Form == output.Spans && w.writes() && !m.Trying && !m.In.Starved; {
		tokenEnd, records := m.looseToken(pos)
		if tokenEnd <= end {
			w.out = append(w.out, m.Tables.Records.Spans(records, len(records), m.In.Text)...)
		}
		pos = tokenEnd
	}
	if m.In.Starved {
		w.out = w.out[:kept]
		return false
	}
	if m.layout.Blocks && end > w.pos && m.In.Text[end-1] == '\n' {
		w.scanner.line = line{due: true}
	}
	w.pos = end
	return true
}

// LooseEnd returns the end of the token, string or character at pos, read with no regard to its context. Pos is not the end of the text.
func (m *Machine) LooseEnd(pos int) int {
	end, _ := m.looseToken(pos)
	return end
}

// looseToken is LooseEnd that also gives the records, which are valid until the next parsing.
func (m *Machine) looseToken(pos int) (end int, records []tables.Record) {
	vocabulary, lexer := m.Tables.Vocabulary(), m.Tables.Lexer
	match, ok := lexer.Match(vocabulary.Loose, &m.In, pos, nil)
	if word := lexer.WordEnd(&m.In, pos); !ok || match.End == pos || match.End < word {
		_, size := utf8.DecodeRune(m.In.Text[pos:])
		return max(pos+size, word), nil
	}
	failure, observer := m.Failure, m.Observer
	m.Observer = Observer{}
	defer func() { m.Failure, m.Observer = failure, observer }()
	for _, atom := range vocabulary.Atoms {
		if atom.First.Has(match.Token) {
			from := walker{cursor: cursor{pos: pos, edit: len(m.Edits)}}
			if b, o := m.subParse(&from, atom.Machine, nil); o == Accepted && b.pos >= match.End {
				return b.pos, b.out
			}
		}
	}
	m.scratch.loose[0] = tables.Record{Start: uint32(pos), End: uint32(match.End), Style: m.Tables.TriviaCode(nil, match.Token)}
	return match.End, m.scratch.loose[:]
}
