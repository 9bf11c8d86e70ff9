package importer

import (
	"slices"
	"strconv"
	"strings"
)

// A scope is the trivia of a mode, as their names with spaces between.
type scope string

// inherited is the scope of a gap where the mode depends on how the parser came there.
const inherited scope = "?"

// A scoper allows the hidden lexemes of each mode between just those tokens where the lexer is in that mode.
// Trivia belongs to a node, so a run of terms that lies in another mode than its rule becomes a hidden rule.
type scoper struct {
	*modeFlow
	ofMode map[*mode]scope
	ofRule map[*rule]scope
	parent *rule // of the hidden rules that are being made
	made   []*rule
}

func (f *modeFlow) allowTrivia() {
	s := &scoper{modeFlow: f, ofMode: map[*mode]scope{}, ofRule: map[*rule]scope{}}
	for _, m := range f.antlr.modes {
		s.ofMode[m] = scope(strings.Join(f.antlr.triviaOf(func(other *mode) bool { return f.linked.same(m, other) }), " "))
	}
	var rules []*rule
	for _, r := range f.antlr.rules {
		s.parent, s.made = r, nil
		s.ofRule[r] = s.choose(r)
		s.divide(r.body, s.ofRule[r])
		rules = append(append(rules, r), s.made...)
	}
	f.antlr.rules = rules
	s.writeAllows()
}

// triviaOf returns what @allow names for the hidden lexemes of some modes.
func (l *antlrLexer) triviaOf(wanted func(*mode) bool) (names []string) {
	for _, x := range l.lexemes {
		if x.trivium != "" && x.body != nothing && wanted(x.mode) {
			names = append(names, x.standsFor().trivium)
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// of returns the one scope of some modes, and whether there are any modes.
func (s *scoper) of(modes modeSet) (found scope, reached bool) {
	for m := range modes {
		if reached && s.ofMode[m] != found {
			return inherited, true
		}
		found, reached = s.ofMode[m], true
	}
	return found, reached
}

// gap returns the scope after e, and whether the parser can come there.
func (s *scoper) gap(e *expr) (found scope, reached bool) {
	if entry, _ := s.of(s.entries[s.parent]); !s.moved[e] {
		return entry, len(s.after[e]) > 0
	}
	return s.of(s.after[e])
}

// gaps lists the scopes between the children of e.
func (s *scoper) gaps(e *expr) (found []scope) {
	for i, kid := range e.kids {
		found = append(found, s.gaps(kid)...)
		if gap, reached := s.gap(kid); reached && (e.form == sequence && i < len(e.kids)-1 || e.loops()) {
			found = append(found, gap)
		}
	}
	return found
}

func (s *scoper) choose(r *rule) scope {
	gaps := s.gaps(r.body)
	entry, _ := s.of(s.entries[r])
	switch {
	case r.name == s.antlr.start:
		return s.ofMode[s.antlr.modes[0]]
	case len(gaps) == 0 || entry == inherited && len(r.body.kids) > 1:
		return inherited
	case slices.Contains(gaps, entry) || slices.Contains(gaps, inherited):
		return entry
	}
	return gaps[0]
}

// gapAfter returns the scope that e needs after it, in a node of the given scope.
func (s *scoper) gapAfter(e *expr, within scope) scope {
	if gap, reached := s.gap(e); reached && gap != inherited {
		return gap
	}
	return within
}

// divide moves the parts of e that need another scope into hidden rules.
func (s *scoper) divide(e *expr, within scope) {
	if e.loops() && s.gapAfter(e.kids[0], within) != within {
		loop := *e
		*e = *s.hide(s.gapAfter(e.kids[0], within), []*expr{&loop})
		return
	}
	var kids []*expr
	for rest := e.kids; len(rest) > 0; {
		n := 1
		for e.form == sequence && n < len(rest) && s.gapAfter(rest[n-1], within) != within {
			n++
		}
		if n == 1 {
			s.divide(rest[0], within)
			kids = append(kids, rest[0])
		} else {
			kids = append(kids, s.hide(s.gapAfter(rest[n-2], within), rest[:n]))
		}
		rest = rest[n:]
	}
	e.kids = kids
}

func (s *scoper) hide(within scope, terms []*expr) *expr {
	r := &rule{name: s.antlr.hiddenName(s.parent.name + "_" + strconv.Itoa(len(s.made)+1)), origin: s.parent.origin, body: choiceOf(sequenceOf(terms...))}
	s.made = append(s.made, r)
	s.ofRule[r], s.antlr.ruleNamed[r.name] = within, r
	s.divide(r.body, within)
	return atomOf(r.name)
}

// writeAllows names each rule whose scope is not that of all its parents.
func (s *scoper) writeAllows() {
	outer := map[*rule][]scope{}
	var enter func(r *rule, from scope)
	enter = func(r *rule, from scope) {
		if r == nil || slices.Contains(outer[r], from) {
			return
		}
		outer[r] = append(outer[r], from)
		if s.ofRule[r] != inherited {
			from = s.ofRule[r]
		}
		r.body.walk(func(e *expr) { enter(s.antlr.ruleNamed[e.text], from) })
	}
	enter(s.antlr.ruleNamed[s.antlr.start], "")
	for _, trivium := range s.antlr.triviaOf(func(*mode) bool { return true }) {
		allows := func(in scope) bool { return slices.Contains(strings.Fields(string(in)), trivium) }
		var in, stops []string
		for _, r := range s.antlr.rules {
			own := s.ofRule[r]
			switch {
			case own == inherited || !slices.ContainsFunc(outer[r], func(from scope) bool { return allows(from) != allows(own) }):
			case allows(own):
				in = append(in, r.name)
			default:
				stops = append(stops, r.name)
			}
		}
		if len(in) > 0 {
			s.antlr.allowIn(trivium, in, stops)
		}
	}
}
