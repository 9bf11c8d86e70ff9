package run

import (
	"gzl/internal/runtime/lex"
	"gzl/internal/runtime/store"
	"gzl/internal/runtime/tables"
	"gzl/internal/table"
)

// A scanner is what finding tokens must remember. Only reading a token changes it, so all the paths of a lookahead share it.
type scanner struct {
	blocks   *entry // innermost first
	captures *entry // innermost first
	owed     *entry // newest first
	line     line
	ended    bool // the end of input has stood for an $eol
}

// An entry is an item of one of a scanner's lists. It is immutable.
type entry struct {
	entryFields
	text     string // that was captured
	outer    *entry
	depth    int    // its own place in the list, from 1
	prefixes int    // how many of the blocks up to this one have a prefix token
	width    int    // the sum of wide over the blocks up to this one
	hash     uint32 // of the list from here on
}

type entryFields struct {
	token table.TokenID // a block's prefix, or the token that is owed
	name  table.NameID  // of a capture

	// An indented block has its width twice: as in Python, lines must compare alike whether a tab is eight columns or one.
	// An aligned block has its distance from the margin around it in wide, and a capture how many blocks were open.
	wide, narrow int
	phantom      bool // a repair made the block, and it ends without a $dedent
}

// orZero returns the entry, or an empty one for the end of a list.
func (e *entry) orZero() *entry {
	if e == nil {
		return &noEntry
	}
	return e
}

var noEntry entry

func (e *entry) equal(other *entry) bool {
	for ; e != other; e, other = e.outer, other.outer {
		if e == nil || other == nil || e.hash != other.hash || e.entryFields != other.entryFields || e.text != other.text {
			return false
		}
	}
	return true
}

func (s *scanner) equal(other *scanner) bool {
	return s.line == other.line && s.ended == other.ended &&
		s.blocks.equal(other.blocks) && s.captures.equal(other.captures) && s.owed.equal(other.owed)
}

func (s *scanner) hash() uint32 {
	return s.blocks.orZero().hash + 31*s.captures.orZero().hash + 961*s.owed.orZero().hash
}

// Captured returns the innermost capture of a name.
func (s *scanner) Captured(name table.NameID) (string, bool) {
	for e := s.captures; e != nil; e = e.outer {
		if e.name == name {
			return e.text, true
		}
	}
	return "", false
}

// scanScratch spares the scanner allocations.
type scanScratch struct {
	recent   *[256]*entry // by hash
	blocks   []*entry     // the open blocks as last listed, outermost first
	line     lex.Input
	openings []int // of branches, in the trivia being read
	loose    [1]tables.Record

	looseIsTrivia bool
}

// push returns a list with one more entry. Most have been made before.
func push[T string | []byte](m *Machine, outer *entry, fields entryFields, text T) *entry {
	below := outer.orZero()
	key := store.Pair(below.hash, fields.token).With(store.Pair(fields.name, int32(fields.wide)))
	hash := uint32(key)
	for i := range len(text) {
		hash = (hash ^ uint32(text[i])) * 16777619
	}
	if m.scratch.recent == nil {
		m.scratch.recent = new([256]*entry)
	}
	recent := &m.scratch.recent[byte(hash^hash>>16)]
	if e := *recent; e == nil || e.outer != outer || e.entryFields != fields || e.text != string(text) {
		*recent = &entry{fields, string(text), outer, below.depth + 1, below.prefixes + int(store.Bit(fields.token != 0)), below.width + fields.wide, hash}
	}
	return *recent
}

// without returns a list less one of its entries.
func (m *Machine) without(list, gone *entry) *entry {
	if list == gone {
		return list.outer
	}
	return push(m, m.without(list.outer, gone), list.entryFields, list.text)
}

// oldest returns the last entry of a list that is not empty.
func (e *entry) oldest() *entry {
	for e.outer != nil {
		e = e.outer
	}
	return e
}

// changesScanner reports whether a walker has a pending token that applyToken must follow.
func (m *Machine) changesScanner(w *walker) bool {
	if !m.layout.Scanned || !w.pending {
		return false
	}
	token, _ := m.tokenOf(w.next)
	hasText := w.next.End > w.next.Start && w.next.Column != m.columns.NoToken
	return m.layout.Effects.Has(token) || m.layout.Blocks && hasText && (w.scanner.line.fresh || m.In.Text[w.next.End-1] == '\n')
}

func (m *Machine) tokenOf(l Lexeme) (token table.TokenID, trivia bool) {
	if m.columns.IsTrivia(l.Column) {
		token, _ = m.columns.TriviaAt(l.Column)
		return token, true
	}
	return tables.TokenAt(l.Column), false
}

// endCapture drops the innermost capture of a name, if the name is not 0.
func (m *Machine) endCapture(s *scanner, name table.NameID) {
	for e := s.captures; e != nil && name != 0; e = e.outer {
		if e.name == name {
			s.captures = m.without(s.captures, e)
			return
		}
	}
}

// maxOwed bounds the tokens that can be owed at once. They are here-documents on one line.
const maxOwed = 1000

// applyToken changes the scanner for a token that has been taken.
func (m *Machine) applyToken(w *walker, l Lexeme) Outcome {
	s, text := &w.scanner, m.In.Text[l.Start:l.End]
	token, trivia := m.tokenOf(l)
	if m.layout.Blocks {
		m.applyToBlocks(s, token, trivia, l)
	}
	if !m.layout.Effects.Has(token) {
		return goOn
	}
	t := &m.net.Tokens[token]
	m.endCapture(s, t.Ends)
	var name table.NameID
	if t.Capture != nil && t.Recall == nil {
		name, text = t.Capture.Name, m.Tables.Lexer.Group(token, text)
	}
	if len(t.InsertFor) > 0 && s.owed != nil && s.owed.oldest().token == token {
		paid := s.owed.oldest()
		s.owed = m.without(s.owed, paid)
		name, text = paid.name, []byte(paid.text)
	}
	if name == 0 {
		text = nil
	}
	if owed := m.layout.Owes[token]; owed != 0 {
		s.owed = push(m, s.owed, entryFields{token: owed, name: name}, text)
	} else if name != 0 {
		s.captures = push(m, s.captures, entryFields{name: name, wide: s.blocks.orZero().depth}, text)
	}
	if m.layout.StartsBranches.Has(token) {
		m.scratch.openings = append(m.scratch.openings, l.Start)
		m.noteBranches(w, l.Start)
	}
	switch {
	case s.owed.orZero().depth > maxOwed:
		return m.limit(w, "more tokens are owed here than the limit of %d", maxOwed)
	case max(s.captures.orZero().depth, s.blocks.orZero().depth) > m.Limits.Depth:
		return m.tooDeep(w)
	}
	return goOn
}

// noteBranches keeps the state of the parse for the openings of branches in the trivia that a walker has just read.
func (m *Machine) noteBranches(w *walker, start int) {
	if w.role == inTrivia {
		return // the rule goes on
	}
	for _, pos := range m.scratch.openings {
		if w != &m.main || m.Trying || pos < start || pos >= w.pos || !m.surface(w) {
			continue
		}
		m.share()
		if m.Branches == nil {
			m.Branches = map[int]*State{}
		}
		m.Branches[pos] = &State{cursor: cursor{row: w.row, scanner: w.scanner}, stack: w.under}
		m.Lowest = 0 // a branch may read all of the stack
	}
	m.scratch.openings = m.scratch.openings[:0]
}
