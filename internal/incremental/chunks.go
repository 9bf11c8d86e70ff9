package incremental

import (
	"slices"

	"gzl/internal/runtime/engine"
)

// chunkBytes is the usual length of a chunk. A keystroke reparses one or two,
// and each costs a few hundred bytes besides its text and tokens. Only tests change it.
var chunkBytes = 2 << 10

// groupChunks is the usual length of a group. An edit copies one group and the list of groups.
const groupChunks = 64

// A body is the text of a chunk, and its tokens. Equal pointers mean that nothing has changed.
type body struct {
	text   []byte
	packed []byte
	tokens int
	extent extent
}

// A chunk is immutable. Its stretch is zero until it has been parsed.
type chunk struct {
	*body
	stretch engine.Stretch
}

func (c *chunk) plain() *chunk { return &chunk{body: &body{text: c.text, extent: c.extent}} }

// A sum describes a run of chunks.
type sum struct {
	extent
	chunks, tokens, errors int
	reach                  int // the furthest that any of them examined
}

func (s *sum) add(next *sum) {
	if next.reach > 0 {
		s.reach = max(s.reach, s.bytes+next.reach)
	}
	s.extent.add(&next.extent)
	s.chunks, s.tokens, s.errors = s.chunks+next.chunks, s.tokens+next.tokens, s.errors+next.errors
}

func (c *chunk) sum() *sum {
	return &sum{c.extent, 1, c.tokens, len(c.stretch.Errors), c.stretch.Reach}
}

// A group is an immutable run of chunks.
type group struct {
	list []*chunk
	sum
	linked bool // each was parsed from where the one before ends
}

func newGroup(list []*chunk) *group {
	g := &group{list: list, linked: true}
	for i, c := range list {
		g.add(c.sum())
		g.linked = g.linked && c.stretch.Start != nil && (i == 0 || c.stretch.Start == list[i-1].stretch.End)
	}
	return g
}

// A chunkList is an immutable sequence of chunks in two levels, so that copies share all that an edit leaves alone.
type chunkList []*group

func (l chunkList) total() sum {
	_, total := l.find(func(*sum) bool { return false })
	return total
}

// find returns the index of the first chunk with which the running sum passes a
// test, or the number of chunks, and the sum before it.
func (l chunkList) find(passes func(*sum) bool) (int, sum) {
	var before, with sum
	for _, g := range l {
		if with.add(&g.sum); !passes(&with) {
			before = with
			continue
		}
		with = before
		for _, c := range g.list {
			if with.add(c.sum()); passes(&with) {
				return before.chunks, before
			}
			before = with
		}
	}
	return before.chunks, before
}

// splice returns the list with the chunks from i up to j replaced.
func (l chunkList) splice(i, j int, chunks []*chunk) chunkList {
	first, last := l.reader(i), l.reader(j)
	if first.group == len(l) && len(l) > 0 {
		first.group, first.index = len(l)-1, len(l[len(l)-1].list)
	}
	var head, tail []*chunk
	if first.group < len(l) {
		head = l[first.group].list[:first.index]
	}
	if last.group < len(l) {
		tail, last.group = l[last.group].list[last.index:], last.group+1
	}
	var groups []*group
	for rest := slices.Concat(head, chunks, tail); len(rest) > 0; {
		n := len(rest)
		if n > 2*groupChunks {
			n = groupChunks
		}
		groups, rest = append(groups, newGroup(slices.Clone(rest[:n]))), rest[n:]
	}
	return slices.Concat(l[:first.group], groups, l[last.group:])
}

// A reader steps through a chunkList.
type reader struct {
	list         chunkList
	group, index int
	passed       int // chunks before this one
}

func (l chunkList) reader(i int) reader {
	r := reader{list: l, index: i, passed: i}
	for ; r.group < len(l) && r.index >= len(l[r.group].list); r.group++ {
		r.index -= len(l[r.group].list)
	}
	return r
}

// chunk returns the current chunk, or nil at the end.
func (r reader) chunk() *chunk {
	if r.group == len(r.list) {
		return nil
	}
	return r.list[r.group].list[r.index]
}

func (r *reader) next() {
	r.passed++
	if r.index++; r.index == len(r.list[r.group].list) {
		r.group, r.index = r.group+1, 0
	}
}

// shared returns how many chunks at the start of two lists, and then at the end, have the same body.
func shared(a, b chunkList) (prefix, suffix int) {
	most := min(a.total().chunks, b.total().chunks)
	prefix = sharedRun(a, b, most, func(i, _ int) int { return i })
	return prefix, sharedRun(a, b, most-prefix, func(i, n int) int { return n - 1 - i })
}

// sharedRun counts equal bodies from the end that nth picks.
func sharedRun(a, b chunkList, most int, nth func(i, n int) int) (count int) {
	var ga, gb, ia, ib int
	for count < most {
		x, y := a[nth(ga, len(a))].list, b[nth(gb, len(b))].list
		step := 1
		if ia == 0 && ib == 0 && &x[0] == &y[0] {
			step = len(x)
		} else if x[nth(ia, len(x))].body != y[nth(ib, len(y))].body {
			break
		}
		count += step
		if ia += step; ia == len(x) {
			ga, ia = ga+1, 0
		}
		if ib += step; ib == len(y) {
			gb, ib = gb+1, 0
		}
	}
	return min(count, most)
}
