package ll

import (
	"cmp"
	"slices"

	"gzl/internal/analysis/facts"
	"gzl/internal/analysis/flat"
	"gzl/internal/analysis/grammar"
	"gzl/internal/bitset"
)

// maxRepeats is how often exact lookahead may enter one rule from one place before it is said to nest.
const maxRepeats = 4

// An escape says how a configuration's unknown stack relates to that of the decision.
type escape uint8

const (
	inside    escape = iota // it is that stack
	skippable               // it is that stack less frames that can all finish empty
	outside
)

// A config is one way for an option to have read the lookahead so far.
type config struct {
	option  int32
	stack   flat.StackID
	context flat.ContextID
	guard   flat.GuardID
	escape  escape
	tested  bool // it rests on a predicate, so it may not be there at run time
}

// A failure says why no automaton was found.
type failure uint8

const (
	succeeded failure = iota
	collided          // two options can go on in just the same way
	nests
	tooLarge
	chosen // the watched option can win
)

// A node is a state of an automaton.
type node struct {
	configs []config
	edges   []edge
	sure    []facts.Tokens // by option: the tokens that settle on it at once
	parent  *node
	via     grammar.TokenID
}

// An edge leads to a node, or if there is none settles on an option.
type edge struct {
	token  grammar.TokenID
	to     *node
	option int32
}

// A builder makes one lookahead automaton by subset construction.
type builder struct {
	net      *flat.Net
	outranks func(winner, loser int32) bool
	options  int
	repeats  int   // as for flat.PushFrame
	watch    int32 // an option whose winning ends the construction, or -1
	patient  bool  // go on past failures, to have something to draw
	budget   *int

	nodes   []*node
	byKey   map[string]*node
	failure failure
	stuck   *node // where it failed
	escaped bool  // tokens from an unknown caller took part
	ranked  bool  // a configuration was dropped for its rank

	contested facts.Tokens
	seen      map[config]bool
	returned  []config
	shifted   []shifted
}

type shifted struct {
	token  grammar.TokenID
	broken flat.Break
	config
}

// build goes depth first, which soon meets any nesting; when patient, breadth first.
func (b *builder) build(start []config) bool {
	b.byKey, b.seen = map[string]*node{}, map[config]bool{}
	var work []*node
	b.reach(nil, grammar.NoToken, start, &work)
	for len(work) > 0 && *b.budget > 0 && (b.failure == succeeded || b.patient) {
		var next *node
		if b.patient {
			next, work = work[0], work[1:]
		} else {
			next, work = work[len(work)-1], work[:len(work)-1]
		}
		b.expand(next, &work)
		if *b.budget <= 0 {
			b.fail(tooLarge, next)
		}
	}
	if len(work) > 0 {
		b.fail(tooLarge, work[0])
	}
	return b.failure == succeeded
}

func (b *builder) fail(why failure, at *node) {
	if b.failure == succeeded {
		b.failure, b.stuck = why, at
	}
}

// reach adds the edge from a node, which is nil for the start, to a set of configurations.
func (b *builder) reach(from *node, token grammar.TokenID, configs []config, work *[]*node) {
	slices.SortFunc(configs, func(x, y config) int {
		return cmp.Or(int(x.option-y.option), int(x.stack-y.stack), int(x.context-y.context),
			int(x.guard-y.guard), int(x.flags())-int(y.flags()))
	})
	configs = b.dropOutranked(slices.Compact(configs))
	to := edge{token: token, option: configs[0].option}
	watched := slices.ContainsFunc(configs, func(c config) bool { return c.option == b.watch })
	alone := to.option == configs[len(configs)-1].option
	switch {
	case alone && watched:
		b.fail(chosen, from)
	case from == nil || !alone && (watched || b.watch < 0):
		to.to = b.node(configs, from, token, work)
	}
	if from != nil {
		from.edges = append(from.edges, to)
	}
}

func (c config) flags() byte {
	if c.tested {
		return byte(c.escape) | 4
	}
	return byte(c.escape)
}

func (b *builder) node(configs []config, from *node, token grammar.TokenID, work *[]*node) *node {
	key := make([]byte, 0, 18*len(configs))
	for _, c := range configs {
		key = append(bitset.AppendKey(key, c.option, int32(c.stack), int32(c.context), int32(c.guard)), c.flags())
	}
	if known := b.byKey[string(key)]; known != nil {
		return known
	}
	made := &node{configs: configs, parent: from, via: token}
	b.byKey[string(key)], b.nodes = made, append(b.nodes, made)
	if b.collides(configs) {
		b.fail(collided, made)
	} else {
		*work = append(*work, made)
	}
	return made
}

// dropOutranked drops a configuration only if, on every real stack, one of a
// higher rank can read all that it can.
func (b *builder) dropOutranked(configs []config) []config {
	if b.outranks == nil || configs[0].option == configs[len(configs)-1].option {
		return configs
	}
	*b.budget -= len(configs) * len(configs) / 32
	kept := make([]config, 0, len(configs))
	for _, loser := range configs {
		if loser.escape != outside && slices.ContainsFunc(configs, func(winner config) bool { return b.covers(winner, loser) }) {
			b.ranked = true
		} else {
			kept = append(kept, loser)
		}
	}
	return kept
}

func (b *builder) covers(winner, loser config) bool {
	return winner.option != loser.option && winner.escape == inside && !winner.tested &&
		b.net.Covers(winner.stack, loser.stack) && b.outranks(winner.option, loser.option)
}

func (b *builder) collides(configs []config) bool {
	owner := make(map[[2]int32]int32, len(configs))
	for _, c := range configs {
		if c.guard != flat.Open {
			continue
		}
		key := [2]int32{int32(c.stack), int32(c.context)}
		other, taken := owner[key]
		if taken && other != c.option && (b.watch < 0 || other == b.watch || c.option == b.watch) {
			return true
		}
		owner[key] = c.option
	}
	return false
}

// expand makes a node's edges. Only the tokens that several options can read are followed.
func (b *builder) expand(at *node, work *[]*node) {
	b.findContested(at)
	clear(b.seen)
	b.returned, b.shifted = b.returned[:0], b.shifted[:0]
	for _, c := range at.configs {
		b.close(c, at)
	}
	for _, c := range b.returned {
		if b.outranks != nil && slices.ContainsFunc(b.returned, func(winner config) bool { return b.covers(winner, c) }) {
			b.ranked = true
		} else {
			b.leave(c, at)
		}
	}
	if *b.budget <= 0 && len(b.shifted) > mostBudget {
		return // build gives up, and sorting them all would tell it little
	}
	slices.SortFunc(b.shifted, func(x, y shifted) int { return int(x.token - y.token) })
	for rest := b.shifted; len(rest) > 0 && (b.failure == succeeded || b.patient); {
		count := 1
		for count < len(rest) && rest[count].token == rest[0].token {
			count++
		}
		b.follow(at, rest[:count], work)
		rest = rest[count:]
	}
}

func (b *builder) findContested(at *node) {
	g := b.net.Graph.Grammar
	at.sure = make([]facts.Tokens, b.options)
	for _, c := range at.configs {
		if at.sure[c.option] == nil {
			at.sure[c.option] = facts.NewTokens(g)
		}
		at.sure[c.option].AddCommon(b.net.Next(c.stack, c.context), b.net.Guard(c.guard).Allow)
	}
	seen := facts.NewTokens(g)
	b.contested = facts.NewTokens(g)
	for _, next := range at.sure {
		if next != nil {
			b.contested.AddCommon(seen, next)
			seen.AddAll(next)
		}
	}
	if b.watch >= 0 && at.sure[b.watch] != nil && !at.sure[b.watch].Within(b.contested) {
		b.fail(chosen, at)
	}
}

// follow makes the edges for one token: two, if a line break before it matters.
func (b *builder) follow(from *node, group []shifted, work *[]*node) {
	cases := []flat.Break{0}
	if slices.ContainsFunc(group, func(s shifted) bool { return s.broken != 0 }) {
		cases = []flat.Break{flat.Broken, flat.Unbroken}
	}
	for _, broken := range cases {
		configs := make([]config, 0, len(group))
		for _, s := range group {
			if s.broken == 0 || s.broken == broken {
				configs = append(configs, s.config)
			}
		}
		if len(configs) > 0 {
			b.reach(from, group[0].token, configs, work)
		}
	}
}
