package parser

import (
	"slices"

	"gzl/internal/table"
)

// A spine keeps, of all the events of a text, those of the token at an offset and
// of the nodes around it. They make a tree with one leaf.
type spine struct {
	offset int64
	events []Event
	closed Event // before the token: the Open of the node that closed last

	root     []Event
	depth    int
	inTrivia bool // the outermost node that is open, or closed last, is not the root

	found      bool
	token      TokenID
	start, end int
	next       TokenID // the token after it
	others     int     // the nodes that began after it and are open
	other      bool    // the node that closed last was one of those
}

func (s *spine) add(b *Batch) error {
	for i := range b.Events {
		ev := &b.Events[i]
		s.noteRoot(ev)
		if s.found {
			s.after(ev)
		} else {
			s.before(ev, b.Offset)
		}
	}
	return nil
}

func (s *spine) noteRoot(ev *Event) {
	switch ev.Kind {
	case Open, Wrap:
		s.depth++
		if s.depth == 1 {
			s.inTrivia = ev.Trivia || ev.Kind == Wrap && s.inTrivia
		}
	case Close:
		s.depth--
		if s.depth == 0 && !s.inTrivia {
			s.root = []Event{{Kind: Open, Rule: ev.Rule}, *ev}
		}
	default:
	}
}

// tree returns the events, with those of the root if the token is in trivia at an end of the text.
func (s *spine) tree() []Event {
	if s.events[0].Trivia {
		return slices.Concat(s.events, s.root)
	}
	return s.events
}

// path returns the nodes around the token, outermost first, each with its final slot and label, and then the token.
func (s *spine) path() []Event {
	token := slices.IndexFunc(s.events, func(ev Event) bool { return ev.Kind == Token })
	path := slices.Clone(s.events[:token+1])
	closed := token // the outermost node that has ended
	for _, ev := range s.events[token+1:] {
		if ev.Kind == Wrap {
			outer := path[closed]
			outer.Rule = ev.Rule
			path[closed].Slot, path[closed].Named, path[closed].Trivia = ev.Slot, ev.Named, false
			path = slices.Insert(path, closed, outer)
			closed++
		} else if closed > 0 {
			closed--
			path[closed].Label = ev.Label
		}
	}
	return path
}

func (s *spine) before(ev *Event, base int64) {
	start, end := base+int64(ev.Start), base+int64(ev.End)
	switch {
	case ev.Kind == Open:
		s.events = append(s.events, *ev)
	case ev.Kind == Wrap:
		s.closed.Rule = ev.Rule
		s.events = append(s.events, s.closed)
	case ev.Kind == Close && len(s.events) > 0:
		s.closed, s.events = s.events[len(s.events)-1], s.events[:len(s.events)-1]
	case ev.Kind == Token && start <= s.offset && s.offset < end:
		s.events, s.found = append(s.events, *ev), true
		s.token, s.start, s.end, s.next = ev.Token, int(start), int(end), table.None
	}
}

func (s *spine) after(ev *Event) {
	switch {
	case ev.Kind == Open, ev.Kind == Wrap && s.other:
		s.others++
	case ev.Kind == Close && s.others > 0:
		s.others, s.other = s.others-1, true
	case ev.Kind == Close, ev.Kind == Wrap:
		s.events, s.other = append(s.events, *ev), false
	case s.next == table.None && (ev.Kind == Token || ev.Kind == Missing):
		s.next = ev.Token
	}
}
