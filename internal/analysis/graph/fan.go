package graph

import (
	"slices"

	"gzl/analysis/diag"
	"gzl/internal/analysis/grammar"
)

// A fan is everything that can come next at a junction: occurrences, and for
// each label at most one Alternative, which stands for the end of the node.
type fan struct {
	from    *junction
	targets []*grammar.Expr // winners first
	ranks   []Rank
}

// ends reports whether the node can end here.
func (f *fan) ends() bool {
	return slices.ContainsFunc(f.targets, func(e *grammar.Expr) bool { return e.Op == grammar.Alternative })
}

// A targetKey tells targets apart. Two ways to end a node differ only if their labels do.
type targetKey struct {
	occurrence *grammar.Expr
	label      string
}

func keyOf(target *grammar.Expr) targetKey {
	if target.Op == grammar.Alternative {
		return targetKey{label: target.Label}
	}
	return targetKey{occurrence: target}
}

// A flatJunction is a junction whose ways are indexes of earlier ones, or -1.
type flatJunction struct {
	target int // or -1
	ways   []int
	marks  []diag.Span
}

// A spreader lists what one junction leads to.
type spreader struct {
	flat    []flatJunction
	seen    map[*junction]int
	index   map[targetKey]int
	targets []*grammar.Expr
	ranked  bool
}

// spread makes the fan of a junction, spending from budget; it stops ranking once that is negative.
func spread(root *junction, budget *int) *fan {
	if root != nil && root.target != nil { // as after most terms
		*budget--
		return &fan{from: root, targets: []*grammar.Expr{root.target}}
	}
	s := spreader{seen: map[*junction]int{}, index: map[targetKey]int{}}
	s.flatten(root)
	*budget -= len(s.flat)
	f := &fan{from: root, targets: s.targets}
	if !s.ranked {
		return f
	}
	for winner := 0; winner < len(s.targets) && *budget >= 0; winner++ {
		f.ranks = append(f.ranks, s.beatenBy(winner)...)
		*budget -= len(s.flat)
	}
	return f.winnersFirst()
}

func (s *spreader) flatten(j *junction) int {
	if j == nil {
		return -1
	}
	if at, known := s.seen[j]; known {
		return at
	}
	flat := flatJunction{target: -1, marks: j.marks}
	if j.target != nil {
		flat.target = s.number(j.target)
	}
	for _, way := range j.ways {
		flat.ways = append(flat.ways, s.flatten(way))
	}
	s.ranked = s.ranked || len(j.marks) > 0
	s.seen[j] = len(s.flat)
	s.flat = append(s.flat, flat)
	return len(s.flat) - 1
}

func (s *spreader) number(target *grammar.Expr) int {
	key := keyOf(target)
	at, known := s.index[key]
	if !known {
		at = len(s.targets)
		s.index[key] = at
		s.targets = append(s.targets, target)
	}
	return at
}

// beatenBy ranks winner over each target whose every path passes a ranked fork
// where a better way leads to winner. Nested loops can give a target several paths.
func (s *spreader) beatenBy(winner int) []Rank {
	leads := make([]bool, len(s.flat))
	leadsOn := func(way int) bool { return way >= 0 && leads[way] }
	for i, j := range s.flat {
		leads[i] = j.target == winner || slices.ContainsFunc(j.ways, leadsOn)
	}
	free, by := make([]bool, len(s.flat)), make([][]diag.Span, len(s.flat))
	freeTarget, targetBy := make([]bool, len(s.targets)), make([][]diag.Span, len(s.targets))
	free[len(s.flat)-1] = true
	for i, j := range slices.Backward(s.flat) {
		if j.target >= 0 {
			freeTarget[j.target] = freeTarget[j.target] || free[i]
			targetBy[j.target] = union(targetBy[j.target], by[i])
		}
		best := slices.IndexFunc(j.ways, leadsOn)
		for n, way := range j.ways {
			if way < 0 {
				continue
			}
			by[way] = union(by[way], by[i])
			if free[i] && len(j.marks) > 0 && best >= 0 && n > best {
				by[way] = union(by[way], j.marks[best:n])
			} else if free[i] {
				free[way] = true
			}
		}
	}
	var ranks []Rank
	for loser := range s.targets {
		if !freeTarget[loser] && loser != winner {
			ranks = append(ranks, Rank{Winner: winner, Loser: loser, By: targetBy[loser]})
		}
	}
	return ranks
}

// union never writes to its arguments, which are shared.
func union(a, b []diag.Span) []diag.Span {
	if len(a) == 0 {
		return b
	}
	for _, span := range b {
		if !slices.Contains(a, span) {
			a = append(slices.Clip(a), span)
		}
	}
	return a
}

// winnersFirst keeps the written order as far as the ranks allow.
func (f *fan) winnersFirst() *fan {
	above := make([][]int, len(f.targets))
	for _, rank := range f.ranks {
		above[rank.Loser] = append(above[rank.Loser], rank.Winner)
	}
	var order []int
	placed := make([]bool, len(f.targets))
	var place func(int)
	place = func(i int) {
		if placed[i] {
			return
		}
		placed[i] = true
		for _, winner := range above[i] {
			place(winner)
		}
		order = append(order, i)
	}
	for i := range f.targets {
		place(i)
	}
	return f.pick(order)
}

// filter returns the part of the fan that keep accepts.
func (f *fan) filter(keep func(*grammar.Expr) bool) *fan {
	var kept []int
	for i, target := range f.targets {
		if keep(target) {
			kept = append(kept, i)
		}
	}
	if len(kept) == len(f.targets) {
		return f
	}
	return f.pick(kept)
}

func (f *fan) pick(order []int) *fan {
	picked := &fan{from: f.from}
	place := slices.Repeat([]int{-1}, len(f.targets))
	for to, from := range order {
		place[from] = to
		picked.targets = append(picked.targets, f.targets[from])
	}
	for _, rank := range f.ranks {
		rank.Winner, rank.Loser = place[rank.Winner], place[rank.Loser]
		if rank.Winner >= 0 && rank.Loser >= 0 {
			picked.ranks = append(picked.ranks, rank)
		}
	}
	return picked
}

func fanOf(targets ...*grammar.Expr) *fan { return &fan{targets: targets} }

// substitute puts a fan in place of each target. What comes of two targets ranks as they did.
func (f *fan) substitute(with func(*grammar.Expr) *fan) *fan {
	out := &fan{from: f.from}
	index, ranked := map[targetKey]int{}, map[[2]int]bool{}
	rank := func(winner, loser int, by []diag.Span) {
		if pair := [2]int{winner, loser}; winner < loser && !ranked[pair] {
			ranked[pair] = true
			out.ranks = append(out.ranks, Rank{winner, loser, by})
		}
	}
	parts := make([][]int, len(f.targets))
	for i, target := range f.targets {
		part := with(target)
		for _, term := range part.targets {
			if _, known := index[keyOf(term)]; !known {
				index[keyOf(term)] = len(out.targets)
				out.targets = append(out.targets, term)
			}
			parts[i] = append(parts[i], index[keyOf(term)])
		}
		for _, r := range part.ranks {
			rank(parts[i][r.Winner], parts[i][r.Loser], r.By)
		}
	}
	for _, r := range f.ranks {
		for _, winner := range parts[r.Winner] {
			for _, loser := range parts[r.Loser] {
				rank(winner, loser, r.By)
			}
		}
	}
	return out
}
