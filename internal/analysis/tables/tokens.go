package tables

import (
	"fmt"
	"regexp/syntax"
	"slices"
	"sync"
	"unicode"
	"unicode/utf8"

	"gzl/internal/analysis/grammar"
	"gzl/internal/table"
)

func builtIn(source string) func() *syntax.Regexp {
	return sync.OnceValue(func() *syntax.Regexp {
		re, _ := syntax.Parse(source, syntax.Perl) // a constant, and valid
		return re
	})
}

var (
	defaultWord = builtIn(`[\p{L}\p{M}\p{N}_]+`)
	lineEnd     = builtIn(`\r?\n`)
)

func (b *builder) addTokens() {
	word := defaultWord()
	if b.g.Word != grammar.NoToken {
		word = b.g.Tokens[b.g.Word].Regex
	}
	b.out.Word = b.pattern(word)
	for _, t := range b.g.Tokens {
		out := table.Token{
			Display: t.Display, Text: t.Text, Fold: t.Fold, Lazy: t.Lazy, Word: t.IsWord(),
			Pattern: b.pattern(t.Regex), NotBefore: b.pattern(t.NotBefore), Default: b.defaultFor(t.Name),
			Reserved: convert[table.TokenID](t.Reserved), Beats: convert[table.TokenID](t.Beats),
		}
		if t.ID == grammar.EOL {
			out.Pattern = b.pattern(lineEnd())
		}
		if out.Word && out.Default == 0 {
			out.Default = b.style("keyword", nil)
		}
		if d := t.Delimiter; d != nil {
			out.Open, out.Before, out.After = t.Regex.String(), source(d.Before), source(d.After)
		}
		if in := t.Insert; in != nil {
			out.InsertAfter, out.InsertBefore = convert[table.TokenID](in.After), convert[table.TokenID](in.Before)
			out.InsertAtBreak = in.AtBreak
		}
		b.out.Tokens = append(b.out.Tokens, out)
	}
}

func source(re *syntax.Regexp) string {
	if re == nil {
		return ""
	}
	return re.String()
}

// pattern compiles a regex, which has no anchors, to instructions that start at 0.
func (b *builder) pattern(re *syntax.Regexp) table.Pattern {
	if re == nil {
		return nil
	}
	prog, _ := syntax.Compile(re.Simplify()) // it never fails
	var order []uint32
	numbers := map[uint32]int32{}
	number := func(pc uint32) int32 {
		for op := prog.Inst[pc].Op; op == syntax.InstNop || op == syntax.InstCapture; op = prog.Inst[pc].Op {
			pc = prog.Inst[pc].Out
		}
		n, ok := numbers[pc]
		if !ok {
			n, order = int32(len(order)), append(order, pc)
			numbers[pc] = n
		}
		return n
	}
	number(uint32(prog.Start))
	var out table.Pattern
	for len(out) < len(order) {
		switch in := &prog.Inst[order[len(out)]]; in.Op {
		case syntax.InstAlt, syntax.InstAltMatch:
			out = append(out, table.Inst{Class: table.Fork, Next: number(in.Out), Alt: number(in.Arg)})
		case syntax.InstMatch:
			out = append(out, table.Inst{Class: table.Match})
		default:
			out = append(out, table.Inst{Class: b.class(in), Next: number(in.Out)})
		}
	}
	return out
}

func (b *builder) class(in *syntax.Inst) int32 {
	ranges := in.Rune
	if len(ranges) == 1 {
		r := ranges[0]
		ranges = []rune{r, r}
		for other := unicode.SimpleFold(r); other != r && syntax.Flags(in.Arg)&syntax.FoldCase != 0; other = unicode.SimpleFold(other) {
			ranges = append(ranges, other, other)
		}
		slices.Sort(ranges)
	}
	key := string(ranges)
	if slices.ContainsFunc(ranges, func(r rune) bool { return !utf8.ValidRune(r) }) {
		key = fmt.Sprint("\xff", ranges) // a string cannot hold a surrogate
	}
	id, ok := b.classes[key]
	if !ok {
		id = int32(len(b.out.Classes))
		b.classes[key] = id
		b.out.Classes = append(b.out.Classes, ranges)
	}
	return id
}
