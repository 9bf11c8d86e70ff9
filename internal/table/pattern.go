package table

import (
	"fmt"
	"regexp/syntax"
	"slices"
	"unicode"
	"unicode/utf8"
)

// An Assembler turns regexes into the Patterns of one grammar, and adds the classes that they read.
type Assembler struct {
	g       *Grammar
	classes map[string]int32
}

// NewAssembler returns an Assembler that adds to g.Classes.
func NewAssembler(g *Grammar) *Assembler { return &Assembler{g: g, classes: map[string]int32{}} }

// Pattern compiles a regex that has no anchors. A fork prefers Next to Alt, as Go's regexp would.
func (a *Assembler) Pattern(re *syntax.Regexp) Pattern {
	if re == nil {
		return nil
	}
	prog, _ := syntax.Compile(re.Simplify()) // it never fails
	var order []uint32
	numbers := slices.Repeat([]int32{None}, len(prog.Inst))
	number := func(pc uint32) int32 {
		for prog.Inst[pc].Op == syntax.InstNop || prog.Inst[pc].Op == syntax.InstCapture {
			pc = prog.Inst[pc].Out
		}
		if numbers[pc] == None {
			numbers[pc] = int32(len(order))
			order = append(order, pc)
		}
		return numbers[pc]
	}
	number(uint32(prog.Start))
	out := make(Pattern, 0, len(prog.Inst)-1)
	for len(out) < len(order) {
		in := &prog.Inst[order[len(out)]]
		switch in.Op {
		case syntax.InstAlt, syntax.InstAltMatch:
			out = append(out, Inst{Class: Fork, Next: number(in.Out), Alt: number(in.Arg)})
		case syntax.InstMatch:
			out = append(out, Inst{Class: Match})
		default:
			out = append(out, Inst{Class: a.class(ClassOf(in)), Next: number(in.Out)})
		}
	}
	return out
}

// ClassOf returns the runes that an instruction reads, in the form of Grammar.Classes.
func ClassOf(in *syntax.Inst) []rune {
	if len(in.Rune) != 1 {
		return in.Rune
	}
	first := in.Rune[0]
	class := []rune{first, first}
	if syntax.Flags(in.Arg)&syntax.FoldCase != 0 {
		for r := unicode.SimpleFold(first); r != first; r = unicode.SimpleFold(r) {
			class = append(class, r, r)
		}
		slices.Sort(class)
	}
	return class
}

func (a *Assembler) class(ranges []rune) int32 {
	key := string(ranges)
	if slices.ContainsFunc(ranges, func(r rune) bool { return !utf8.ValidRune(r) }) {
		key = fmt.Sprint("\xff", ranges) // a string cannot hold a surrogate
	}
	id, ok := a.classes[key]
	if !ok {
		id = int32(len(a.g.Classes))
		a.classes[key] = id
		a.g.Classes = append(a.g.Classes, ranges)
	}
	return id
}

// Capture divides a regex around its only group.
func (a *Assembler) Capture(name NameID, re *syntax.Regexp) *Capture {
	before, group, after := divide(re)
	return &Capture{Name: name, Before: a.sequence(before), Group: a.sequence(group), After: a.sequence(after)}
}

// Recall compiles what stands around a reference to a captured text.
func (a *Assembler) Recall(name NameID, before, after *syntax.Regexp) *Recall {
	return &Recall{Name: name, Before: a.sequence(parts{before}), After: a.sequence(parts{after})}
}

// RecallAt makes a Recall of a regex whose only group stands for the captured text.
func (a *Assembler) RecallAt(name NameID, re *syntax.Regexp) *Recall {
	before, _, after := divide(re)
	return a.Recall(name, before.regex(), after.regex())
}

// parts are regexes that match one after the other.
type parts []*syntax.Regexp

func (p parts) regex() *syntax.Regexp {
	if len(p) == 0 {
		return &syntax.Regexp{Op: syntax.OpEmptyMatch}
	}
	return &syntax.Regexp{Op: syntax.OpConcat, Sub: p}
}

func (p parts) optional() parts { return parts{{Op: syntax.OpQuest, Sub: parts{p.regex()}}} }

// sequence gives no instructions for parts that match only the empty text.
func (a *Assembler) sequence(p parts) Pattern {
	pattern := a.Pattern(p.regex())
	if pattern[0].Class == Match {
		return nil
	}
	return pattern
}

// divide returns what stands before, in and after the group of a regex. The group of a
// delimited token may lie within a choice or a loop. The parts then match more than the
// regex does, which is enough to find the group in a text that the regex has matched.
func divide(re *syntax.Regexp) (before, group, after parts) {
	if re.Op == syntax.OpCapture {
		return nil, re.Sub, nil
	}
	at := slices.IndexFunc(re.Sub, func(sub *syntax.Regexp) bool { return Groups(sub) > 0 })
	before, group, after = divide(re.Sub[at])
	switch re.Op {
	case syntax.OpConcat:
		return slices.Concat(re.Sub[:at], before), group, slices.Concat(after, re.Sub[at+1:])
	case syntax.OpAlternate:
		ways := slices.Clone(re.Sub)
		ways[at] = before.regex()
		return parts{{Op: syntax.OpAlternate, Sub: ways}}, group.optional(), after.optional()
	case syntax.OpQuest:
		return before.optional(), group.optional(), after.optional()
	default: // a loop, whose last round counts
		earlier := &syntax.Regexp{Op: syntax.OpStar, Flags: syntax.NonGreedy, Sub: re.Sub}
		return append(parts{earlier}, before.optional()...), group.optional(), after.optional()
	}
}

// Groups counts the capturing groups of a regex.
func Groups(re *syntax.Regexp) int {
	count := 0
	if re.Op == syntax.OpCapture {
		count++
	}
	for _, sub := range re.Sub {
		count += Groups(sub)
	}
	return count
}
