package run

import (
	"unicode/utf8"

	"gzl/internal/runtime/lex"
	"gzl/internal/runtime/output"
	"gzl/internal/runtime/tables"
	"gzl/internal/table"
	"gzl/internal/table/editing"
)

// An Edit is one step of a repair. Every walker's scanner applies the edits as it meets them.
type Edit struct {
	Kind     EditKind
	Pos, End int
	Token    table.TokenID
	Trivia   bool          // a taken token stands as trivia
	Text     string        // what a fix would write, if the token does not say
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
	Take   // read the text up to End as the token, whatever it is
	Halt   // pause there, having made any choices that lie before it without looking further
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

// deletedBefore returns how many bytes the last edit has deleted just before a walker.
func (m *Machine) deletedBefore(w *walker) int {
	if w.edit == 0 || m.Edits[w.edit-1].Kind != Delete || m.Edits[w.edit-1].End != w.pos {
		return 0
	}
	return w.pos - m.Edits[w.edit-1].Pos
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
	if e.Kind >= Halt {
		return m.resync(w, e)
	}
	if e.Kind == Delete && w.pos < e.End && !m.skip(w, e.End) {
		return Starved
	}
	m.pass(w, e)
	switch e.Kind {
	case Insert:
		w.record(m.Tables.Missing(e.Token))
		if text := m.SpellCaptured(e.Token, &w.scanner); text != "" {
			e.Text = text
		}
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

// SpellRecall returns the shortest way to write the end of a token that matches a captured text again.
func (m *Machine) SpellRecall(token table.TokenID, captured string) string {
	recall := m.net.Tokens[token].Recall
	before, _ := editing.Spell(m.net.Grammar, recall.Before)
	after, _ := editing.Spell(m.net.Grammar, recall.After)
	return before + captured + after
}

// SpellCaptured returns the text of a token that matches a live capture again, and "" for any other.
func (m *Machine) SpellCaptured(token table.TokenID, captures lex.Captures) string {
	if t := &m.net.Tokens[token]; t.Recall != nil && t.Capture == nil {
		if captured, ok := captures.Captured(t.Recall.Name); ok {
			return m.SpellRecall(token, captured)
		}
	}
	return ""
}

// waitsForText reports whether the scanner must find a token before an edit is done: the one that it takes, or one that layout puts first.
func (m *Machine) waitsForText(w *walker, e *Edit, c *tables.Candidates) bool {
	if e.Kind == Insert && !c.Tokens.Has(e.Token) {
		_, ok := m.blockToken(w, c)
		return ok
	}
	return e.Kind == Take && w.pos < e.End
}

// editedMatch returns the match that an edit puts in the place of the text's own.
func (m *Machine) editedMatch(w *walker, c *tables.Candidates) (match lex.Found, ok, edited bool) {
	e := m.editAt(w)
	if e == nil || !m.waitsForText(w, e, c) {
		return match, false, false
	}
	if e.Kind == Insert {
		return match, false, true
	}
	match = lex.Found{Candidate: lex.Candidate{Token: e.Token}, End: e.End}
	if e.Trivia {
		match.Role, match.Broke = lex.Trivia, lex.HasBreak(m.In.Text[w.pos:e.End])
	}
	return match, true, true
}

// skip moves a walker over text that is not parsed, and colours it by its tokens. It reports false if it needs more text.
func (m *Machine) skip(w *walker, end int) bool {
	kept := len(w.out)
	w.recordRange(w.pos, end, m.Tables.Records.Skipped)
	for pos := w.pos; pos < end && m.colours(w) && !m.In.Starved; {
		tokenEnd, records := m.looseToken(pos)
		if tokenEnd <= end {
			m.colourLoosely(w, records)
		}
		pos = tokenEnd
	}
	if m.In.Starved {
		w.out = w.out[:kept]
		return false
	}
	m.passText(w, end)
	return true
}

func (m *Machine) colours(w *walker) bool {
	return m.Tables.Form == output.Spans && w.writes() && !m.Trying
}

// colourLoosely writes the spans for the records of a loose token.
func (m *Machine) colourLoosely(w *walker, records []tables.Record) {
	if len(records) > 0 && m.colours(w) {
		w.out = append(w.out, m.Tables.Records.Spans(records, len(records), m.In.Text)...)
	}
}

// passText moves a walker and its scanner over text that is not parsed.
func (m *Machine) passText(w *walker, end int) {
	if m.layout.Blocks && end > w.pos && m.In.Text[end-1] == '\n' {
		w.scanner.line = line{due: true}
	}
	if w.scanner.owed != nil && lex.HasBreak(m.In.Text[w.pos:end]) {
		w.scanner.owed = nil // the line on which they would have stood is past
	}
	w.pos = end
}

// LooseEnd returns the end of the token, string or character at pos, read with no regard to its context. Pos is not the end of the text.
func (m *Machine) LooseEnd(pos int) int {
	end, _ := m.looseToken(pos)
	return end
}

// LooseToken is LooseEnd that also tells whether that is trivia.
func (m *Machine) LooseToken(pos int) (end int, isTrivia bool) {
	end, _ = m.looseToken(pos)
	return end, m.scratch.looseIsTrivia
}

// looseToken is LooseEnd that also gives the records, which are valid until the next parsing.
func (m *Machine) looseToken(pos int) (end int, records []tables.Record) {
	vocabulary, lexer := m.Tables.Vocabulary(), m.Tables.Lexer
	m.In.Touch(pos)
	m.scratch.looseIsTrivia = false
	if b := m.In.Text[pos]; b < ' ' && !lexer.MayStart(vocabulary.Loose, m.In.Text[pos:]) {
		return pos + 1, nil
	}
	match, ok := lexer.Match(vocabulary.Loose, &m.In, pos, nil)
	if word := lexer.WordEnd(&m.In, pos); !ok || match.End == pos || match.End < word {
		_, size := utf8.DecodeRune(m.In.Text[pos:])
		return max(pos+size, word), nil
	}
	m.scratch.looseIsTrivia = vocabulary.Trivia.Has(match.Token)
	for _, atom := range vocabulary.Atoms {
		if atom.First.Has(match.Token) {
			if b, o := m.readAtom(atom, pos); o == Accepted && b.pos >= match.End {
				return b.pos, b.out
			}
		}
	}
	m.scratch.loose[0] = tables.Record{Start: uint32(pos), End: uint32(match.End), Style: m.Tables.TriviaCode(nil, match.Token)}
	return match.End, m.scratch.loose[:]
}

// readAtom parses an atom by itself, unseen.
func (m *Machine) readAtom(atom tables.Atom, pos int) (*walker, Outcome) {
	failure, observer := m.Failure, m.Observer
	m.Observer = Observer{}
	defer func() { m.Failure, m.Observer = failure, observer }()
	return m.subParse(&walker{cursor: cursor{pos: pos, edit: len(m.Edits)}}, atom.Machine, nil)
}
