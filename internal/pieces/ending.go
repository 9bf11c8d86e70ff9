package pieces

import (
	"gzl/internal/runtime/output"
	"gzl/internal/table"
	"gzl/parser"
)

// An ending lists the Close and Wrap events that are still to come for the nodes that are open at a cut, innermost first.
// A node's label, and what wraps it, are known only from these. The endings of neighbouring cuts share their tails.
type ending struct {
	event    parser.Event
	follower table.TokenID // the token after a Close
	depth    int           // how many nodes are open, up to this one
	length   int
	next     *ending
}

func (e *ending) len() int {
	if e == nil {
		return 0
	}
	return e.length
}

// outermost returns the ending of that many of the outermost nodes.
func (e *ending) outermost(nodes int) *ending {
	for e != nil && e.depth > nodes {
		e = e.next
	}
	return e
}

// prepend returns a copy of the first n events of a list, followed by a tail.
func (e *ending) prepend(n int, tail *ending) *ending {
	if n == 0 {
		return tail
	}
	list := make([]ending, n)
	for i := range list {
		list[i], e = *e, e.next
		list[i].length, list[i].next = n-i+tail.len(), tail
		if i > 0 {
			list[i-1].next = &list[i]
		}
	}
	return &list[0]
}

func (e *ending) equal(other *ending) bool {
	if e.len() != other.len() {
		return false
	}
	for ; e != other; e, other = e.next, other.next {
		if e.event != other.event || e.follower != other.follower || e.depth != other.depth {
			return false
		}
	}
	return true
}

// noteEndings finds, among a piece's events, those that end the nodes that are open at its start.
func (s *syntax) noteEndings(events []parser.Event) {
	link, depth := &s.before, len(s.open)
	s.kept = depth
	wrapsEarlier := false // a Wrap here would take in a node from an earlier piece
	for i := range events {
		ev := &events[i]
		isEnding := ev.Kind == parser.Close && depth == s.kept && depth > 0 || ev.Kind == parser.Wrap && wrapsEarlier
		wrapsEarlier = isEnding && ev.Kind == parser.Close
		change := output.DepthChange(ev.Kind)
		if isEnding {
			e := &ending{event: *ev, depth: max(depth, depth+change)}
			e.event.Start, e.event.End = 0, 0
			e.follower = nextToken(events[i+1:], max(s.next, table.EOF))
			*link, link = e, &e.next
			s.kept, s.ownEndings = s.kept+change, s.ownEndings+1
		}
		depth = max(depth+change, 0)
	}
}

// setAfter gives a piece the ending at its end, which completes the one at its start.
func (s *syntax) setAfter(after *ending) {
	s.after, s.before = after, s.before.prepend(s.ownEndings, after.outermost(s.kept))
}

// nextToken returns the first token that is no part of trivia, or else the fallback.
func nextToken(events []parser.Event, fallback table.TokenID) table.TokenID {
	for i := 0; i < len(events); i++ {
		ev := &events[i]
		switch {
		case ev.Kind == parser.Open && ev.Trivia:
			i += triviaLength(events[i:]) - 1
		case ev.Kind == parser.Token || ev.Kind == parser.Missing:
			return ev.Token
		}
	}
	return fallback
}
