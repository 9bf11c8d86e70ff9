// Package pattern answers questions about the texts that tokens match. Its
// automata are built on demand over classes of runes, so \p{L} costs no more
// states than [a-z].
package pattern

import (
	"encoding/binary"
	"regexp/syntax"
	"slices"

	"gzl/internal/analysis/grammar"
)

// A State is a state of one Pattern's automaton.
type State int32

// Every Pattern has these two states.
const (
	Dead  State = iota // no text leads from it to a match
	Start              // before any text
)

const unknown State = -1

// A Pattern is a regex with a deterministic automaton. It is not safe for concurrent use.
type Pattern struct {
	prog    *syntax.Prog
	ending  ending
	prefix  string // of every match
	classes classes
	states  []state
	ids     map[string]State
	first   *[3]uint64 // see firstRunes

	seen []bool // scratch space for Step
	pcs  []uint32
	key  []byte
}

// An ending says which of a regex's matches a token takes.
type ending uint8

const (
	longest   ending = iota
	preferred        // the one that Go's regexp finds
	shortest
)

type state struct {
	pcs     []uint32 // instructions that wait for a rune; if their order matters, the preferred first
	accepts bool
	next    []State // by class
}

// Of returns the pattern of a literal or regex token; for a delimited token, of its opening.
func Of(token *grammar.Token) *Pattern {
	switch {
	case !token.Lazy || token.Delimiter != nil:
		return compile(token.Regex, longest)
	case token.NotBefore != nil:
		return compile(token.Regex, shortest)
	default:
		return compile(token.Regex, preferred)
	}
}

// New compiles a regex that takes its longest match.
func New(re *syntax.Regexp) *Pattern { return compile(re, longest) }

func compile(re *syntax.Regexp, ending ending) *Pattern {
	prog, _ := syntax.Compile(re.Simplify()) // it never fails
	p := &Pattern{
		prog:    prog,
		ending:  ending,
		classes: classify(prog),
		states:  []state{{}},
		ids:     map[string]State{"": Dead},
		seen:    make([]bool, len(prog.Inst)),
	}
	p.prefix, _ = prog.Prefix()
	p.follow(uint32(prog.Start))
	if p.intern() == Dead {
		p.states = append(p.states, state{})
	}
	return p
}

// Accepts reports whether the text that led to s matches.
func (p *Pattern) Accepts(s State) bool { return p.states[s].accepts }

// Step returns the state after one more rune.
func (p *Pattern) Step(s State, r rune) State {
	if len(p.states[s].pcs) == 0 {
		return Dead
	}
	class := p.classes.of(r)
	if p.states[s].next == nil {
		p.states[s].next = slices.Repeat([]State{unknown}, p.classes.count)
	}
	next := p.states[s].next
	if next[class] == unknown {
		for _, pc := range p.states[s].pcs {
			if inst := &p.prog.Inst[pc]; inst.MatchRune(r) {
				p.follow(inst.Out)
			}
		}
		next[class] = p.intern()
	}
	return next[class]
}

// Run returns the state after a text.
func (p *Pattern) Run(s State, text string) State {
	for _, r := range text {
		s = p.Step(s, r)
	}
	return s
}

// Matches reports whether the whole text matches.
func (p *Pattern) Matches(text string) bool { return p.Accepts(p.Run(Start, text)) }

// MatchesPrefix reports whether the text, or some start of it, matches.
func (p *Pattern) MatchesPrefix(text string) bool {
	s := Start
	for _, r := range text {
		if p.Accepts(s) {
			break
		}
		s = p.Step(s, r)
	}
	return p.Accepts(s)
}

// follow adds to p.pcs all that is reached from pc without reading.
func (p *Pattern) follow(pc uint32) {
	if p.seen[pc] {
		return
	}
	p.seen[pc] = true
	p.pcs = append(p.pcs, pc)
	inst := &p.prog.Inst[pc]
	switch inst.Op {
	case syntax.InstAlt, syntax.InstAltMatch:
		p.follow(inst.Out)
		p.follow(inst.Arg)
	case syntax.InstCapture, syntax.InstNop, syntax.InstEmptyWidth:
		p.follow(inst.Out)
	}
}

// intern turns what follow has gathered into a state.
func (p *Pattern) intern() State {
	waiting, accepts := p.pcs[:0], false
	for _, pc := range p.pcs {
		p.seen[pc] = false
		op := p.prog.Inst[pc].Op
		switch {
		case op == syntax.InstMatch:
			accepts = true
		case readsRune(op) && (!accepts || p.ending != preferred): // a match ends the ways that rank below it
			waiting = append(waiting, pc)
		}
	}
	p.pcs, p.key = p.pcs[:0], p.key[:0]
	if accepts {
		p.key = append(p.key, 0)
		if p.ending == shortest {
			waiting = nil
		}
	}
	if p.ending != preferred {
		slices.Sort(waiting)
	}
	for _, pc := range waiting {
		p.key = binary.AppendUvarint(p.key, uint64(pc)+1)
	}
	id, ok := p.ids[string(p.key)]
	if !ok {
		id = State(len(p.states))
		p.ids[string(p.key)] = id
		p.states = append(p.states, state{pcs: slices.Clone(waiting), accepts: accepts})
	}
	return id
}

func readsRune(op syntax.InstOp) bool {
	return op == syntax.InstRune || op == syntax.InstRune1 || op == syntax.InstRuneAny || op == syntax.InstRuneAnyNotNL
}
