package lexical

import (
	"slices"

	"gzl/internal/analysis/agenda"
	"gzl/internal/analysis/facts"
	"gzl/internal/analysis/grammar"
	"gzl/internal/analysis/graph"
)

// Whether two tokens can follow one prefix is undecidable, so the search is bounded.
// It ends by itself for most pairs, and finds a real prefix within a hundred steps
// or so. The pairs of a grammar share the steps, but each gets some.
const (
	sharedSteps  = 8_000
	minPairSteps = 200

	// Tokens that are used all over the grammar, as names are, start from thousands of
	// pairs of sides. They get so many more steps for each, while the spare ones last.
	stepsPerStart = 16
	spareSteps    = 250_000

	// maxPairings bounds one step. Past it, only sides at the same edge are paired.
	maxPairings = 100_000
)

// A frame is a Call whose callee the search has entered from its end.
type frame struct {
	call  graph.StateID // where the Call is made
	outer *frame        // nil if any caller will do
}

// A side is one parse of the prefix, read backwards. It stands just after a Shift or Call.
type side struct {
	edge  facts.Edge
	stack *frame
}

// A meeting is two parses that have read the same end of a prefix.
type meeting struct {
	sides    [2]side
	later    *meeting
	crossed  *graph.Option // what both read between this meeting and the later one, if anything
	read     int
	estimate int // of the whole prefix's length
}

// A prefixSearch walks backwards from two tokens at once, shortest prefix first
// (A*), until both parses come to one point. Whatever leads there leads to both.
type prefixSearch struct {
	paths       *facts.Paths
	net         *graph.Network
	competitors []facts.Tokens
	pruned      bool // some states cannot be reached
	steps       int  // for each pair of tokens
	spare       int
	frames      map[frame]*frame
	starts      map[grammar.TokenID][]side
	crossing    map[side][]side
	entering    map[side][]side

	// These are for the pair in hand.
	seen  map[[2]side]bool
	queue agenda.Queue[*meeting]
	met   *meeting
}

func newPrefixSearch(c *checker, pairs int) *prefixSearch {
	// No token with text comes after a $eof.
	paths := c.paths.Without(func(o graph.Option) bool {
		return o.Kind == graph.Test && o.Term.Op == grammar.AtEnd && !o.Term.Negate
	})
	return &prefixSearch{
		paths:       paths,
		net:         paths.Net,
		competitors: c.competitors,
		pruned:      paths != c.paths,
		steps:       max(sharedSteps/max(pairs, 1), minPairSteps),
		spare:       spareSteps,
		frames:      map[frame]*frame{},
		starts:      map[grammar.TokenID][]side{},
		crossing:    map[side][]side{},
		entering:    map[side][]side{},
		seen:        map[[2]side]bool{},
	}
}

// commonPrefix returns tokens after which both a and b can come.
func (s *prefixSearch) commonPrefix(a, b grammar.TokenID) ([]grammar.TokenID, bool) {
	clear(s.seen)
	s.queue, s.met = agenda.Queue[*meeting]{}, nil
	s.pair(s.start(a), s.start(b), nil, nil)
	usual := len(s.seen) + s.steps
	limit := usual + min(stepsPerStart*len(s.seen), s.spare/2)
	for _, m := range s.queue.Drain {
		if s.met != nil || len(s.seen) >= limit {
			break
		}
		s.expand(m)
	}
	s.spare -= min(max(len(s.seen)-usual, 0), s.spare)
	if s.met == nil {
		return nil, false
	}
	return s.prefix(s.met), true
}

func cached[K comparable, V any](cache map[K]V, key K, compute func() V) V {
	value, ok := cache[key]
	if !ok {
		value = compute()
		cache[key] = value
	}
	return value
}

func (s *prefixSearch) start(token grammar.TokenID) []side {
	return cached(s.starts, token, func() []side {
		var states []graph.StateID
		for t := range s.competitors[token].All() { // each makes it a candidate
			for _, e := range s.paths.Shifts(t) {
				states = append(states, e.From)
			}
		}
		for _, e := range s.paths.Shifts(token) {
			states = append(states, e.From)
		}
		return s.before(states, nil, true)
	})
}

// origin stands for the start of a machine that nothing calls: of the input, trivia or a predicate.
const origin = -1

// before returns the Shifts and Calls that can come just before some states of one
// stack. With leave, it looks past the start of their machine too.
func (s *prefixSearch) before(states []graph.StateID, stack *frame, leave bool) []side {
	var found []side
	seen := map[frame]bool{}
	var visit func(at graph.StateID, stack *frame)
	visit = func(at graph.StateID, stack *frame) {
		if seen[frame{at, stack}] {
			return
		}
		seen[frame{at, stack}] = true
		for _, e := range s.paths.Into(at) {
			o := s.paths.Option(e)
			if o.Kind == graph.Shift || o.Kind == graph.Call {
				found = append(found, side{e, stack})
			}
			if s.paths.OptionLength(o) == 0 {
				visit(e.From, stack)
			}
		}
		m := s.net.States[at].Machine
		switch {
		case !leave || s.net.Machines[m].Start != at:
		case stack != nil:
			visit(stack.call, stack.outer)
		case len(s.paths.Callers(m)) == 0:
			found = append(found, side{edge: facts.Edge{From: at, Option: origin}})
		default:
			for _, e := range s.paths.Callers(m) {
				visit(e.From, nil)
			}
		}
	}
	for _, at := range states {
		visit(at, stack)
	}
	return found
}

// expand reads back over a token or rule that both sides have, or enters one side's rule.
func (s *prefixSearch) expand(m *meeting) {
	a, b := m.sides[0], m.sides[1]
	oa, ob := s.paths.Option(a.edge), s.paths.Option(b.edge)
	if oa.Kind == ob.Kind && (oa.Kind == graph.Shift || oa.Machine == ob.Machine) {
		s.pair(s.cross(a), s.cross(b), m, oa)
	}
	if oa.Kind == graph.Call {
		s.pair(s.enter(a), []side{b}, m, nil)
	}
	if ob.Kind == graph.Call {
		s.pair([]side{a}, s.enter(b), m, nil)
	}
}

func (s *prefixSearch) cross(d side) []side {
	return cached(s.crossing, d, func() []side { return s.before([]graph.StateID{d.edge.From}, d.stack, true) })
}

func (s *prefixSearch) enter(d side) []side {
	return cached(s.entering, d, func() []side {
		f := frame{d.edge.From, d.stack}
		stack := cached(s.frames, f, func() *frame { return new(f) })
		return s.before(s.paths.Returns(s.paths.Option(d.edge).Machine), stack, false)
	})
}

// pair queues each two sides that can end in the same token, and notes the shortest that meet.
func (s *prefixSearch) pair(as, bs []side, later *meeting, crossed *graph.Option) {
	read := 0
	if later != nil {
		read = later.read
	}
	if crossed != nil {
		read += s.paths.OptionLength(crossed)
	}
	partners := func(side) []side { return bs }
	if len(as)*len(bs) > maxPairings {
		byEdge := map[facts.Edge][]side{}
		for _, b := range bs {
			byEdge[b.edge] = append(byEdge[b.edge], b)
		}
		partners = func(a side) []side { return byEdge[a.edge] }
	}
	for _, a := range as {
		for _, b := range partners(a) {
			sides := [2]side{a, b}
			met := a.edge == b.edge && compatible(a.stack, b.stack)
			if !met && (!s.mayAgree(a.edge, b.edge) || s.seen[sides]) {
				continue
			}
			s.seen[sides] = true
			m := &meeting{sides, later, crossed, read, read + max(s.distance(a), s.distance(b))}
			if s.pruned && m.estimate >= facts.Endless {
				continue
			}
			if !met {
				s.queue.Add(m.estimate, m)
			} else if s.met == nil || m.estimate < s.met.estimate {
				s.met = m
			}
		}
	}
}

// compatible reports whether one real stack can be both of these.
func compatible(a, b *frame) bool {
	for ; a != nil && b != nil; a, b = a.outer, b.outer {
		if a.call != b.call {
			return false
		}
	}
	return true
}

func (s *prefixSearch) mayAgree(a, b facts.Edge) bool {
	if a.Option == origin || b.Option == origin {
		return false
	}
	oa, ob := s.paths.Option(a), s.paths.Option(b)
	switch {
	case oa.Kind == graph.Shift && ob.Kind == graph.Shift:
		return oa.Token == ob.Token
	case oa.Kind == graph.Shift:
		return s.paths.Last(ob.Machine).Has(oa.Token)
	case ob.Kind == graph.Shift:
		return s.paths.Last(oa.Machine).Has(ob.Token)
	default:
		return s.paths.Last(oa.Machine).Meets(s.paths.Last(ob.Machine))
	}
}

// distance returns the length of the shortest prefix that leads to a side.
func (s *prefixSearch) distance(d side) int {
	if d.edge.Option == origin {
		return 0
	}
	length, at := s.paths.OptionLength(s.paths.Option(d.edge)), d.edge.From
	for f := d.stack; f != nil; f = f.outer {
		length, at = length+s.paths.LeadLength(at), f.call
	}
	return length + s.paths.PrefixLength(at)
}

func (s *prefixSearch) prefix(m *meeting) []grammar.TokenID {
	var states []graph.StateID
	for _, d := range m.sides {
		own := []graph.StateID{d.edge.From}
		for f := d.stack; f != nil; f = f.outer {
			own = append(own, f.call)
		}
		if len(own) > len(states) {
			states = own
		}
	}
	slices.Reverse(states)
	tokens, _ := s.paths.Prefix(states[0])
	for _, at := range states[1:] {
		tokens = s.paths.Lead(tokens, at)
	}
	if edge := m.sides[0].edge; edge.Option != origin {
		tokens = s.paths.Across(tokens, s.paths.Option(edge))
	}
	for ; m != nil; m = m.later {
		if m.crossed != nil {
			tokens = s.paths.Across(tokens, m.crossed)
		}
	}
	return tokens
}
