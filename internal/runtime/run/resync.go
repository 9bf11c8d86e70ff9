package run

import (
	"iter"
	"slices"

	"gzl/internal/runtime/lex"
	"gzl/internal/runtime/network"
	"gzl/internal/runtime/predict"
	"gzl/internal/runtime/tables"
	"gzl/internal/table"
)

// maxAbandoned bounds the frames that resync looks at for each token.
const maxAbandoned = 24

// quietBytes is how soon after a resync an error is part of the same one.
const quietBytes = 20

// resync skips tokens until one of the top frames can go on, and abandons the frames above that one.
func (m *Machine) resync(w *walker, e *Edit) Outcome {
	switch w.role {
	case deciding:
		m.looking.answer = w.favourite()
		return decided
	case predicting:
		return Refused
	case inTrivia:
		return Accepted
	case parsing:
	}
	if e.Kind == Halt {
		m.pass(w, e)
		return Paused
	}
	places := m.resumePoints(w, make([]resumePoint, 0, maxAbandoned))
	for broke := w.place().Gap.Broke(); ; broke = false {
		m.In.Touch(w.pos)
		if m.In.Starved {
			return Starved
		}
		if w.pos == len(m.In.Text) {
			m.pass(w, e)
			m.Abandon()
			return Accepted
		}
		for _, point := range places {
			if w.pos < e.End {
				break
			}
			row, ok := m.resumesAt(w, point, broke)
			if m.In.Starved {
				return Starved
			}
			if ok {
				m.abandon(w, point.abandoned)
				m.pass(w, e)
				w.row = row
				m.noteResync(e, w.pos)
				// If the next token fails too, its repair must not have to repeat this one.
				if !m.Trying && w.edit == len(m.Edits) {
					return Paused
				}
				return goOn
			}
		}
		m.Stats.Steps += len(places)
		end, records := m.looseToken(w.pos)
		if m.In.Starved {
			return Starved
		}
		w.recordRange(w.pos, end, m.Tables.Records.Skipped)
		m.colourLoosely(w, records)
		m.passText(w, end)
		w.mark = len(w.out) // what is skipped counts as the next token, so no earlier colour waits any longer
		if m.Trying && w.pos > w.until {
			return m.fail(w, "")
		}
		w.row = m.Tables.Variant(w.automaton, w.place(), tables.Gap{}, network.InLine)
	}
}

// favourite returns the best option that a decision still has.
func (w *walker) favourite() int32 {
	if len(w.stack) > 1 {
		return w.automaton.Place(w.stack[1].row).Favourite()
	}
	return w.place().Favourite()
}

func (m *Machine) noteResync(e *Edit, pos int) {
	if m.Trying {
		return
	}
	m.Recovery.ResyncedAt = pos + 1
	if e.Error != nil {
		m.Recovery.QuietUntil = pos + quietBytes
	}
}

// resumesAt reports whether a place can take what is at the walker's position, and returns the row to go on from.
func (m *Machine) resumesAt(w *walker, point resumePoint, broke bool) (tables.Row, bool) {
	t, place, c := m.Tables, point.place, point.candidates
	if b := m.In.Text[w.pos]; broke || b == '\n' || b == '\r' {
		gap := tables.Gap{Facts: predict.Broke}
		if i := slices.IndexFunc(m.layout.Forced, c.Tokens.Has); i >= 0 {
			return t.Variant(t.Parse, place, gap, network.FirstForced+network.Mode(i)), true
		}
		if slices.ContainsFunc(m.layout.Fallbacks, c.Tokens.Has) || m.layout.Blocks && c.Tokens.Has(table.Dedent) && c.Trivia != 0 {
			return t.Variant(t.Parse, place, gap, network.InLine), true
		}
	}
	if !t.Lexer.MayStart(c.Start, m.In.Text[w.pos:]) {
		return 0, false
	}
	match, ok := t.Lexer.Match(c.Start, &m.In, w.pos, &w.scanner)
	return place.Row, ok && match.Role != lex.Trivia && match.End > w.pos && !match.Unclosed && c.Tokens.Has(match.Token)
}

// A resumePoint is what is left after abandoning some of the frames that have something to read.
type resumePoint struct {
	abandoned  int
	place      *tables.Place
	candidates *tables.Candidates
}

// resumePoints returns the points that differ in what they can read, the innermost first.
func (m *Machine) resumePoints(w *walker, points []resumePoint) []resumePoint {
	abandoned := 0
	for whole, top := range m.unfinished(w) {
		place := m.Tables.Truncated(whole, top+1)
		c := m.Tables.Candidates(m.Tables.Parse, place)
		if !slices.ContainsFunc(points, func(p resumePoint) bool { return p.candidates.Follow == c.Follow }) {
			points = append(points, resumePoint{abandoned, place, c})
		}
		abandoned++
	}
	return points
}

// unfinished yields the top frames that have something to read, each as a place and an index in its segment.
func (m *Machine) unfinished(w *walker) iter.Seq2[*tables.Place, int] {
	return func(yield func(*tables.Place, int) bool) {
		reader, count := w.reader(), 0
		for row, ok := w.row, true; ok && count < maxAbandoned; row, ok = reader.next(m) {
			place := w.automaton.Place(row)
			for i, f := range slices.Backward(place.Segment.Frames) {
				if m.net.Final(f.State) {
					continue
				}
				if !yield(place, i) {
					return
				}
				count++
			}
		}
	}
}

// abandon gives up n frames that have something to read, and the finished ones
// above the next such frame. It closes their nodes.
func (m *Machine) abandon(w *walker, n int) {
	for {
		frames := w.place().Segment.Frames
		kept := len(frames)
		for ; kept > 0; kept-- {
			if !m.net.Final(frames[kept-1].State) {
				n--
			}
			if n < 0 {
				break
			}
		}
		w.record(m.Tables.Abandoned(w.place(), kept))
		for _, f := range slices.Backward(frames[kept:]) {
			m.endUnread(&w.scanner, f.State)
		}
		if n < 0 || len(w.stack) == 1 && w.under == nil {
			return
		}
		m.pop(w)
	}
}

// endUnread closes the blocks and drops the captures that a frame would have, had it gone on to its end.
func (m *Machine) endUnread(s *scanner, state table.StateID) {
	if !m.layout.Scanned && !m.layout.Indents {
		return
	}
	blocks, captures := 0, 0 // those that the rest of the frame would open itself
	for _, token := range m.Tables.Vocabulary().Endings().Append(nil, state) {
		t := &m.net.Tokens[token]
		switch {
		case token == table.Indent || t.Layout == table.Align || t.Layout == table.Prefix:
			blocks++
		case token == table.Dedent && blocks > 0:
			blocks--
		case token == table.Dedent && m.layout.Indents:
			s.blocks = m.withPhantom(s.blocks)
		case token == table.Dedent:
			s.closeBlock()
		}
		if t.Ends != 0 && captures > 0 {
			captures--
		} else if t.Ends != 0 {
			m.endCapture(s, t.Ends)
		}
		if t.Capture != nil && t.Recall == nil && m.layout.Owes[token] == 0 || len(t.InsertFor) > 0 {
			captures++
		}
	}
}

// withPhantom returns some indented blocks, with the innermost that would end with a $dedent ending without one.
func (m *Machine) withPhantom(blocks *entry) *entry {
	if blocks == nil {
		return nil
	}
	outer, block := blocks.outer, blocks.entryFields
	if block.phantom {
		outer = m.withPhantom(outer)
	}
	block.phantom = true
	return push(m, outer, block, "")
}

// InQuotes reports whether the parse is within a quoted string.
func (m *Machine) InQuotes() bool {
	return m.surface(&m.main) && m.Tables.InQuotes(m.candidates(&m.main))
}

// Ending returns the first few of the tokens that would soonest end the input where the parse is.
func (m *Machine) Ending(most int) (tokens []table.TokenID) {
	if !m.surface(&m.main) {
		return nil
	}
	endings := m.Tables.Vocabulary().Endings()
	for place, top := range m.unfinished(&m.main) {
		tokens = endings.Append(tokens, place.Segment.Frames[top].State)
		if len(tokens) >= most {
			return tokens[:most]
		}
	}
	return tokens
}

// Abandon closes every open node.
func (m *Machine) Abandon() {
	if m.surface(&m.main) {
		m.abandon(&m.main, Unlimited)
	}
}
