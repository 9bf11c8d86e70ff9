package peg

import (
	"slices"

	"gzl/internal/analysis/grammar"
	"gzl/internal/analysis/graph"
)

// A memo is the result of one call at one token.
type memo struct {
	key  memoKey
	next *token
	last *piece // nil if it failed
}

// A memoKey holds all that a result depends on. What follows the call decides how its last token is read.
type memoKey struct {
	machine graph.MachineID
	level   grammar.LevelID
	gap     graph.ScopeID
	follow  *follow
}

func (r *run) call(o *graph.Option, at *position, f *frame) bool {
	first := at.next
	if !r.paths.Nullable(o.Machine) && (first.expected != nil || !r.paths.First(o.Machine).Has(grammar.TokenID(first.Token))) {
		r.failAt(first)
		return false
	}
	key := memoKey{o.Machine, o.Operand(f.level), at.gap, r.after(o.To, f.follow)}
	i := slices.IndexFunc(first.memos, func(m memo) bool { return m.key == key })
	if i < 0 {
		result := r.evaluate(key, first)
		i, first.memos = len(first.memos), append(first.memos, result)
	}
	result := first.memos[i]
	if result.last == nil {
		return false
	}
	at.advance(o, &piece{callee: result.last})
	if result.next != first {
		at.next, at.gap = result.next, r.net.States[o.To].Scope
	}
	return true
}

// evaluate runs a machine. Left recursion grows a seed: it matches an alternative
// that is not left-recursive, then wraps that for as long as it can.
func (r *run) evaluate(key memoKey, first *token) memo {
	if r.depth == r.maxDepth || r.nested > maxNesting {
		r.stop(first)
		return memo{key: key}
	}
	r.depth++
	defer func() { r.depth-- }()
	f := frame{key.follow, key.level, first}
	opens := r.net.States[r.net.Machines[key.machine].Start].Options
	for i := range opens {
		at := position{gap: key.gap, next: first}
		at.advance(&opens[i], &piece{})
		body := r.net.Grammar.Rules[opens[i].Rule].Body
		if !r.match(body, &at, &f) || !r.climb(&at, &f, nil) || i < len(opens)-1 && !r.commit(body, -1, first) {
			continue
		}
		for r.extend(&at, &f, nil) {
		}
		return memo{key, at.next, at.last}
	}
	return memo{key: key}
}

// A visit is a corner reached at a token. None is made twice in one extension, or a rule that derives itself would never end.
type visit struct {
	corner graph.StateID
	next   *token
}

// climb wraps the node just closed until it is one of the rule that was called.
func (r *run) climb(at *position, f *frame, path []visit) bool {
	if slices.Contains(path, visit{at.state, at.next}) {
		return false
	}
	options := r.net.States[at.state].Options
	return options[len(options)-1].Kind == graph.Return || r.extend(at, f, path)
}

// extend makes the node just closed the left operand of the first rule that takes it and can climb on.
func (r *run) extend(at *position, f *frame, path []visit) bool {
	options := r.net.States[at.state].Options
	if options[0].Kind != graph.Wrap {
		return false
	}
	if r.nested > maxNesting {
		r.stop(at.next)
		return false
	}
	r.nested++
	defer func() { r.nested-- }()
	before := *at
	path = append(path, visit{at.state, at.next})
	for i, o := range options {
		if o.Kind != graph.Wrap || i > 0 && options[i-1].Rule == o.Rule {
			continue
		}
		if r.match(r.net.Grammar.Rules[o.Rule].Body, at, f) && r.climb(at, f, path) {
			return true
		}
		*at = before
	}
	return false
}

// wrap takes the node just closed as a left operand, unless the levels say to finish it.
func (r *run) wrap(o *graph.Option, at *position, f *frame) bool {
	if (r.net.Bind(o.Level, f.level) == graph.ReturnWins) == r.commit(o.Term, 0, at.next) {
		return false
	}
	at.advance(o, &piece{})
	if at.next != f.first {
		at.gap = r.net.States[o.To].Scope
	}
	return true
}

func (p *Parser) isCorner(state graph.StateID) bool {
	return p.net.States[state].Options[0].Kind == graph.Wrap
}

// stop ends the parse at a token that lies too deep.
func (r *run) stop(at *token) {
	if r.tooDeep == nil {
		r.tooDeep = r.errorAt(at, "the input nests more than %d rules deep", r.depth)
		r.tooDeep.Limit = true
	}
}
