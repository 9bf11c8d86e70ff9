package engine

import (
	"gzl/internal/runtime/repair"
	"gzl/internal/runtime/run"
)

// A cutter divides the output into batches.
type cutter struct {
	target int          // try to cut at the first token that ends here or later
	base   run.Snapshot // no repair begins before it

	next    run.Snapshot // the end of the next batch, once the parse reaches safeAt
	hasNext bool
	safeAt  int
	unsure  bool // the text before next has yet to be searched for doubts

	flushes   bool // also cut where the input pauses
	triedLast int  // the machine's LastToken when a cut was last tried
}

// until returns where the machine should next pause.
func (c *cutter) until(m *run.Machine) int {
	switch {
	case m.EditsPassed() < len(m.Edits):
		return run.Unlimited // it pauses by itself after the last edit
	case len(m.Edits) > 0:
		return 0
	case c.hasNext:
		return c.safeAt
	}
	return c.target
}

// cut follows each pause of the machine, and returns the extent of a batch if one is final.
func (c *cutter) cut(m *run.Machine, o run.Outcome, recovers, doubts bool) (run.Extent, bool) {
	repaired := len(m.Edits) > 0
	if repaired {
		if o != run.Paused || m.EditsPassed() < len(m.Edits) {
			return run.Extent{}, false
		}
		m.DropEdits()
		c.base = m.Save()
	}
	// Input that pauses is flushed, unless much is held and no token has come since the last try,
	// as in a long run of comments. Trying after each chunk would then take quadratic time.
	due, mayFlush := m.Pos() >= c.target, m.Pos() < readBytes || m.LastToken() != c.triedLast
	if !c.hasNext && (o == run.Paused && due || o == run.Starved && c.flushes && (due || mayFlush)) {
		c.triedLast = m.LastToken()
		c.choose(m, recovers && !repaired)
	}
	if doubts && c.hasNext && c.unsure && m.Pos() >= c.safeAt {
		finalAt, ok := repair.FinalAt(m, c.base.Pos(), c.next.Pos())
		c.safeAt, c.unsure = finalAt, !ok
		if !ok {
			c.safeAt = len(m.In.Text) + 1
		}
	}
	if !c.hasNext || m.Pos() < c.safeAt {
		return run.Extent{}, false
	}
	c.base, c.hasNext = c.next.AfterDiscard(), false
	return c.next.Final, true
}

// choose takes the present point as the end of the next batch, if it can be one.
func (c *cutter) choose(m *run.Machine, mayBeRepaired bool) {
	// A string that turns out not to be closed is repaired from its start.
	if m.BetweenTokens() && (!mayBeRepaired || !m.InQuotes()) {
		if final := m.Boundary(); final.Bytes > 0 {
			c.next, c.hasNext = m.SaveAt(final), true
		}
	}
	c.safeAt, c.unsure = 0, mayBeRepaired
	if mayBeRepaired {
		c.safeAt = m.In.Reach + repair.Backup
	}
	if !c.hasNext && m.Pos() >= c.target {
		c.target = m.Pos() + 1 + m.Pos()/16
	}
}
