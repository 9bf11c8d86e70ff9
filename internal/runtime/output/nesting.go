package output

// These follow the nesting of events for those who build no tree.

// DepthChange returns how many more nodes are open after an event than before it.
func DepthChange(kind EventKind) int {
	switch kind {
	case Open, Wrap:
		return 1
	case Close:
		return -1
	default:
		return 0
	}
}

// OpenNodes follows the nodes that are open.
type OpenNodes struct {
	Stack  []Event // an Open for each, outermost first, without its position
	Closed Event   // the one that left the stack last
}

// Read takes the next event.
func (o *OpenNodes) Read(ev *Event) {
	switch {
	case ev.Kind == Open:
		o.Stack = append(o.Stack, Event{Trivia: ev.Trivia, Rule: ev.Rule, Slot: ev.Slot, Named: ev.Named})
	case ev.Kind == Wrap:
		o.Closed.Rule = ev.Rule
		o.Stack = append(o.Stack, o.Closed)
	case ev.Kind == Close && len(o.Stack) > 0:
		last := len(o.Stack) - 1
		o.Closed, o.Stack = o.Stack[last], o.Stack[:last]
	}
}

// A TriviaReader tells the events of trivia from those of the parse around it.
type TriviaReader struct {
	depth int  // of the open nodes of a trivia rule
	ended bool // the last event closed such a rule's outermost node, which a Wrap may yet go on from
}

// Read takes the next event. It reports whether that is part of some trivia, and whether it is the first part.
func (r *TriviaReader) Read(ev Event) (within, begins bool) {
	goesOn := r.depth > 0 || r.ended && ev.Kind == Wrap
	begins = !goesOn && (ev.Kind == Trivia || ev.Trivia)
	within = goesOn || begins
	if within {
		r.depth += DepthChange(ev.Kind)
	}
	r.ended = within && ev.Kind == Close && r.depth == 0
	return within, begins
}
