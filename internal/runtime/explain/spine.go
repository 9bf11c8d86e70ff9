package explain

import (
	"slices"

	"gzl/internal/runtime/engine"
	"gzl/internal/runtime/output"
	"gzl/internal/table"
)

// A spine keeps, of all the events of a text, those of the token at an offset and
// of the nodes around it.
type spine struct {
	offset int64
	events []output.Event
	open   output.OpenNodes // before the token

	root   output.Event // its Close
	depth  int
	trivia output.TriviaReader

	found      bool
	token      table.TokenID
	start, end int
	next       table.TokenID // the token after it
	others     int           // the nodes that began after it and are open
	other      bool          // the node that closed last was one of those
}

func (s *spine) add(b *engine.Batch) error {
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

func (s *spine) noteRoot(ev *output.Event) {
	s.depth += output.DepthChange(ev.Kind)
	if inTrivia, _ := s.trivia.Read(*ev); !inTrivia && ev.Kind == output.Close && s.depth == 0 {
		s.root = *ev
	}
}

// path returns the nodes around the token, outermost first, each with its final slot and label, and then the token.
func (s *spine) path() []output.Event {
	token := slices.IndexFunc(s.events, func(ev output.Event) bool { return ev.Kind == output.Token })
	path := slices.Clone(s.events[:token+1])
	closed := token // the outermost node that has ended
	for _, ev := range s.events[token+1:] {
		if ev.Kind == output.Wrap {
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

func (s *spine) before(ev *output.Event, base int64) {
	start, end := base+int64(ev.Start), base+int64(ev.End)
	s.open.Read(ev)
	if ev.Kind == output.Token && start <= s.offset && s.offset < end {
		s.events, s.found = append(slices.Clone(s.open.Stack), *ev), true
		s.token, s.start, s.end, s.next = ev.Token, int(start), int(end), table.None
	}
}

func (s *spine) after(ev *output.Event) {
	switch {
	case ev.Kind == output.Open, ev.Kind == output.Wrap && s.other:
		s.others++
	case ev.Kind == output.Close && s.others > 0:
		s.others, s.other = s.others-1, true
	case ev.Kind == output.Close, ev.Kind == output.Wrap:
		s.events, s.other = append(s.events, *ev), false
	case s.next == table.None && (ev.Kind == output.Token || ev.Kind == output.Missing):
		s.next = ev.Token
	}
}
