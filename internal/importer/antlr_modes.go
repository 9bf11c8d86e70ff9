package importer

import (
	"maps"
	"slices"
	"unicode/utf8"
)

// The parser of .gzl has no stack of modes: its own state says which tokens are tried. A modeFlow
// finds the modes that ANTLR's lexer can be in at each place of the parser's rules, by running
// the rules on stacks of modes in place of text.
type modeFlow struct {
	antlr       *antlrTranslator
	lexemesIn   map[*mode][]*lexeme
	endsAtBreak modeSet
	results     map[call]stacks
	callers     map[call]map[call]bool
	current     call
	queue       []call
	queued      map[call]bool
	steps       int

	after   map[*expr]modeSet // where the lexer is once an expression is read
	moved   map[*expr]bool    // that can be another mode than its rule began in
	entries map[*rule]modeSet
	linked  partition // hidden lexemes lead from one to the other
}

// A stack holds the numbers of modes as runes, the current one last.
type stack string

type (
	stacks  map[stack]bool
	modeSet map[*mode]bool
)

type call struct {
	rule *rule
	from stack
}

const (
	// maxStack is how many modes are remembered. Deeper nesting repeats what shallower nesting does.
	maxStack = 4
	// maxModes is far more than any lexer has, and keeps their numbers valid as runes.
	maxModes = 1000
	// forgotten stands for the modes beneath those.
	forgotten = utf8.MaxRune
	// maxFlowSteps is some ten times what the largest known grammar with modes takes.
	maxFlowSteps = 5_000_000
)

// followModes returns nil if the commands do not tell the modes: code changes them too, or there are too many stacks.
func (t *antlrTranslator) followModes() *modeFlow {
	if len(t.modes) > maxModes {
		return nil
	}
	f := &modeFlow{
		antlr: t, lexemesIn: map[*mode][]*lexeme{}, results: map[call]stacks{}, callers: map[call]map[call]bool{},
		queued: map[call]bool{}, after: map[*expr]modeSet{}, entries: map[*rule]modeSet{}, linked: partition{}, endsAtBreak: modeSet{}, moved: map[*expr]bool{},
	}
	for _, x := range t.lexemes {
		if x.trivium != "" && len(x.moves) > 0 {
			f.lexemesIn[x.mode] = append(f.lexemesIn[x.mode], x)
		}
	}
	for _, m := range t.modes {
		f.endsAtBreak[m] = t.endsAtBreak(m)
	}
	f.call(call{t.ruleNamed[t.start], "\x00"})
	for len(f.queue) > 0 && f.steps < maxFlowSteps {
		f.current, f.queue = f.queue[len(f.queue)-1], f.queue[:len(f.queue)-1]
		f.queued[f.current] = false
		result := f.results[f.current]
		known := len(result)
		maps.Copy(result, f.run(f.current.rule.body, stacks{f.current.from: true}))
		if len(result) > known {
			for caller := range f.callers[f.current] {
				f.enqueue(caller)
			}
		}
	}
	stuck := func(u *terminal) bool { return len(u.modes) > 0 && len(u.lexemes) > 0 && len(u.feasible()) == 0 }
	if f.steps >= maxFlowSteps || t.hostCode && slices.ContainsFunc(t.terminalList, stuck) {
		return nil
	}
	return f
}

// endsAtBreak reports whether a hidden line break leaves a mode, as no other trivia does.
func (l *antlrLexer) endsAtBreak(m *mode) (found bool) {
	for _, x := range l.in(m) {
		if x.trivium == "" {
			continue
		}
		isBreak := x.isLineBreak()
		if isBreak != (len(x.moves) > 0) || x.trivium != x.name {
			return false
		}
		found = found || isBreak
	}
	return found
}

func (f *modeFlow) enqueue(c call) {
	if !f.queued[c] {
		f.queued[c], f.queue = true, append(f.queue, c)
	}
}

func (f *modeFlow) call(c call) stacks {
	if f.results[c] == nil {
		f.results[c], f.callers[c] = stacks{}, map[call]bool{}
		note(f.entries, c.rule, f.top(c.from))
		f.enqueue(c)
	}
	if f.current.rule != nil {
		f.callers[c][f.current] = true
	}
	return f.results[c]
}

func note[K comparable](sets map[K]modeSet, key K, m *mode) {
	if sets[key] == nil {
		sets[key] = modeSet{}
	}
	sets[key][m] = true
}

func (f *modeFlow) top(s stack) *mode {
	number, _ := utf8.DecodeLastRuneInString(string(s))
	return f.antlr.modes[number]
}

// run returns the stacks that reading e can lead to.
func (f *modeFlow) run(e *expr, from stacks) stacks {
	f.steps++
	if len(from) == 0 || f.steps >= maxFlowSteps {
		return nil
	}
	to := stacks{}
	switch e.form {
	case atom:
		for s := range from {
			f.read(e, s, to)
		}
	case sequence:
		to = from
		for _, kid := range e.kids {
			to = f.run(kid, to)
		}
	case choice:
		for _, kid := range e.kids {
			maps.Copy(to, f.run(kid, from))
		}
	case repeat:
		if e.text != "+" {
			maps.Copy(to, from)
		}
		for fresh := from; len(fresh) > 0; {
			fresh = maps.Clone(f.run(e.kids[0], fresh))
			maps.DeleteFunc(fresh, func(s stack, _ bool) bool { return to[s] })
			maps.Copy(to, fresh)
			if e.text == "?" {
				break
			}
		}
	case predicate:
		to = from
	}
	for s := range to {
		f.steps++
		note(f.after, e, f.top(s))
		f.moved[e] = f.moved[e] || f.top(s) != f.top(f.current.from)
	}
	return to
}

func (f *modeFlow) read(e *expr, from stack, to stacks) {
	u := f.antlr.terminals[e]
	if callee := f.antlr.ruleNamed[e.text]; u == nil && callee != nil {
		maps.Copy(to, f.call(call{callee, from}))
		return
	}
	if u == nil || f.antlr.isUndefined(u) {
		to[from] = true
		return
	}
	for i, s := range f.pastTrivia(from) {
		m := f.top(s)
		u.modes[m] = true
		for _, x := range u.lexemes {
			if next, ok := s.after(x.moves); ok && x.mode == m {
				to[next] = true
				u.onSameLine = u.onSameLine || i == 0 || !f.endsAtBreak[f.top(from)]
				u.onNewLine = u.onNewLine || i > 0 || !f.endsAtBreak[m]
			}
		}
		f.steps += len(u.lexemes) / 16
	}
}

// pastTrivia returns the stacks that hidden lexemes can lead to.
func (f *modeFlow) pastTrivia(from stack) []stack {
	found := []stack{from}
	for i := 0; i < len(found) && f.steps < maxFlowSteps; i++ {
		for _, x := range f.lexemesIn[f.top(found[i])] {
			f.steps += len(found)
			if next, ok := found[i].after(x.moves); ok && !slices.Contains(found, next) {
				found = append(found, next)
				f.linked.join(x.mode, f.top(next))
			}
		}
	}
	return found
}

// after applies moves. It fails if they lead to a mode that is forgotten.
func (s stack) after(moves []move) (stack, bool) {
	if len(moves) == 0 {
		return s, true
	}
	numbers := []rune(s)
	for _, step := range moves {
		last := len(numbers) - 1
		switch {
		case step.push:
			numbers = append(numbers, step.to.number)
		case step.to != nil:
			numbers[last] = step.to.number
		case last > 0 && numbers[last-1] == forgotten:
			return "", false
		case last > 0:
			numbers = numbers[:last]
		}
	}
	if extra := len(numbers) - maxStack - 1; extra >= 0 {
		numbers = append([]rune{forgotten}, numbers[extra+1:]...)
	}
	return stack(numbers), true
}

// A partition puts modes into classes. Each maps to another of its class, and one of them to none.
type partition map[*mode]*mode

func (p partition) class(m *mode) *mode {
	for p[m] != nil {
		m = p[m]
	}
	return m
}

func (p partition) same(a, b *mode) bool { return p.class(a) == p.class(b) }

func (p partition) join(a, b *mode) {
	if !p.same(a, b) {
		p[p.class(b)] = p.class(a)
	}
}
