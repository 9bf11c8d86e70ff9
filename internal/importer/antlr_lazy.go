package importer

import (
	"fmt"
	resyntax "regexp/syntax"
	"slices"

	"gzl/internal/analysis/pattern"
	"gzl/internal/lists"
)

// Both tools try the ways through a lazy token in the order written, and drop later ways once an earlier one
// matches. Gzl drops them all, and ANTLR only those that have come to a lazy loop. So to ANTLR,
// `'""' | '"""' .*? '"""'` matches a long string. It does so in gzl too if its alternatives change places.

// keepLazyMatches reorders alternatives where that makes a token match as it did, and reports the tokens for which it does not.
func (w *tokenWriter) keepLazyMatches() {
	var differing []*lexeme
	original := map[*lexeme]*resyntax.Regexp{}
	for _, x := range w.lexemes {
		original[x] = x.compiled
		if x.body.reachesLazy() {
			if _, differs := lazyDifference(x.compiled, x.compiled); differs {
				differing = append(differing, x)
			}
		}
	}
	if len(differing) == 0 {
		return
	}
	for _, x := range differing {
		x.body.putLazyFirst(map[*definition]bool{})
	}
	w.compile()
	for _, x := range w.lexemes {
		if !x.body.reachesLazy() {
			continue
		}
		if text, differs := lazyDifference(original[x], x.compiled); differs {
			w.lose(x.def.origin, "%s has a lazy loop, and ends elsewhere than in ANTLR on a text that starts with %q", x.def.name, text)
		}
	}
}

func (re *regex) reachesLazy() bool {
	return re.has(func(re *regex) bool { return re.isLazy() || re.op == reNamed && re.def.lazy })
}

// putLazyFirst reorders in place the choices that come before the first lazy loop. A token with no such loop matches as before.
func (re *regex) putLazyFirst(seen map[*definition]bool) {
	switch {
	case re.op == reNamed && !seen[re.def]:
		seen[re.def] = true
		re.def.body.putLazyFirst(seen)
	case re.op == reOne:
		lazy := lists.Filter(re.kids, (*regex).reachesLazy)
		re.kids = append(lazy, slices.DeleteFunc(slices.Clone(re.kids), (*regex).reachesLazy)...)
	}
	for _, kid := range re.kids {
		if kid.isLazy() {
			return
		}
		kid.putLazyFirst(seen)
		if re.op == reAll && kid.reachesLazy() {
			return
		}
	}
}

// A thread is one way through a regex's program.
type thread struct {
	pc   uint32
	lazy bool // it has come to a lazy loop
}

// A lazyRun is the ways that are left after some text, best first.
type lazyRun struct {
	prog    *resyntax.Prog
	threads []thread
	accepts bool
}

// newLazyRun marks each lazy loop with an empty capture. With dropAll, every way counts as lazy from the start.
func newLazyRun(re *resyntax.Regexp, dropAll bool) lazyRun {
	var mark func(re *resyntax.Regexp) *resyntax.Regexp
	mark = func(re *resyntax.Regexp) *resyntax.Regexp {
		if re.Op == resyntax.OpCapture {
			return mark(re.Sub[0])
		}
		marked := *re
		marked.Sub = lists.Map(re.Sub, mark)
		repeats := re.Op == resyntax.OpStar || re.Op == resyntax.OpPlus || re.Op == resyntax.OpQuest
		toEnd := repeats && re.Sub[0].Op == resyntax.OpAnyChar // as joinEnd writes a lazy loop that EOF ends
		if !repeats || re.Flags&resyntax.NonGreedy == 0 && !toEnd {
			return &marked
		}
		parts := []*resyntax.Regexp{{Op: resyntax.OpCapture, Cap: 1, Sub: []*resyntax.Regexp{{Op: resyntax.OpEmptyMatch}}}, &marked}
		if re.Op == resyntax.OpPlus {
			marked.Op, parts = resyntax.OpStar, slices.Concat(marked.Sub, parts)
		}
		return &resyntax.Regexp{Op: resyntax.OpConcat, Sub: parts}
	}
	prog, _ := resyntax.Compile(mark(re.Simplify())) // it never fails
	run := lazyRun{prog: prog}
	run.add(thread{uint32(prog.Start), dropAll}, map[thread]bool{})
	return run
}

func (r *lazyRun) add(t thread, seen map[thread]bool) {
	if seen[t] || r.accepts && t.lazy {
		return
	}
	seen[t] = true
	inst := &r.prog.Inst[t.pc]
	switch inst.Op {
	case resyntax.InstMatch:
		r.accepts = true
	case resyntax.InstAlt, resyntax.InstAltMatch:
		r.add(thread{inst.Out, t.lazy}, seen)
		r.add(thread{inst.Arg, t.lazy}, seen)
	case resyntax.InstCapture, resyntax.InstNop:
		r.add(thread{inst.Out, t.lazy || inst.Op == resyntax.InstCapture}, seen)
	case resyntax.InstFail:
	default:
		r.threads = append(r.threads, t)
	}
}

func (r lazyRun) step(c rune) lazyRun {
	next, seen := lazyRun{prog: r.prog}, map[thread]bool{}
	for _, t := range r.threads {
		if inst := &r.prog.Inst[t.pc]; inst.MatchRune(c) {
			next.add(thread{inst.Out, t.lazy}, seen)
		}
	}
	return next
}

// maxLazySteps bounds the comparison. A token takes some dozens of states, unless it is written out for nesting, which is reported anyway.
const maxLazySteps = 2000

// lazyDifference returns a text after which ANTLR, with one regex, and gzl, with another, disagree on whether the token can end.
func lazyDifference(theirs, ours *resyntax.Regexp) (text string, differs bool) {
	if theirs == nil || ours == nil {
		return "", false
	}
	type point struct {
		text         string
		theirs, ours lazyRun
	}
	runes := pattern.Alphabet(pattern.New(theirs))
	queue, seen := []point{{"", newLazyRun(theirs, false), newLazyRun(ours, true)}}, map[string]bool{}
	for ; len(queue) > 0 && len(seen) < maxLazySteps; queue = queue[1:] {
		for _, c := range runes {
			next := point{queue[0].text + string(c), queue[0].theirs.step(c), queue[0].ours.step(c)}
			if next.theirs.accepts != next.ours.accepts {
				return next.text, true
			}
			if key := fmt.Sprint(next.theirs.threads, next.ours.threads); !seen[key] {
				seen[key], queue = true, append(queue, next)
			}
		}
	}
	return "", false
}
