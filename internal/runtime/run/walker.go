package run

import "gzl/internal/runtime/tables"

// A Lexeme is a token in the text.
type Lexeme struct {
	Start, End int
	Column     tables.Column
}

// A cursor is all of a walker's state but its stack.
type cursor struct {
	row     tables.Row
	pos     int
	scanner scanner
	edit    int  // the edits before this one have been applied
	pending bool // next has been found, and not yet taken
	next    Lexeme

	idle, idleAt int // tokens in a row that were taken with no text, and where: see countIdle
	idleLimit    int // how many there may be
}

func (c *cursor) idleHere() int {
	if c.idleAt != c.pos {
		return 0
	}
	return c.idle
}

// A role is what a walker is for.
type role uint8

const (
	parsing    role = iota
	inTrivia        // it reads a rule on a stack of its own
	deciding        // it looks ahead to choose among options
	predicting      // it tries a predicate's term
)

// A walker runs an automaton over the text.
type walker struct {
	cursor
	role      role
	automaton *tables.Automaton
	view      tables.View
	action    *tables.Action // if not nil, the action for the pending token
	text      []byte         // as much of the input as the hot loop may read
	until     int            // pause at the first token that ends here or later

	stack []slot // its capacity is where the hot loop stops for more
	slots []slot // its storage
	under *node  // what lies beneath stack[0], which is the automaton's Bottom

	// out has a record for each coloured token, or for each step if the output is events.
	out  []tables.Record
	mark int // the records from here on are the last token's and those of trivia

	// For lookahead.
	owner   *walker
	real    stackReader // of the owner's stack
	tokens  int         // those dropped from out
	asks    int         // its slow steps: questions, places of a stack that it has read, trivia rules and refused tokens
	scanned int         // the tokens that have changed its scanner
	charged int         // how much of its work is in the machine's Stats
}

func (w *walker) place() *tables.Place { return w.automaton.Place(w.row) }

// writes reports whether the walker's records are output.
func (w *walker) writes() bool { return w.role <= inTrivia }

// record adds a record with no text, unless its code is 0.
func (w *walker) record(code tables.Code) { w.recordRange(w.pos, w.pos, code) }

func (w *walker) recordRange(start, end int, code tables.Code) {
	if code != 0 && w.writes() {
		w.out = append(w.out, tables.Record{Start: uint32(start), End: uint32(end), Style: code})
	}
}

// moveTo goes to a place, and forgets the pending token.
func (w *walker) moveTo(row tables.Row) {
	w.row, w.pending, w.action = row, false, nil
}
