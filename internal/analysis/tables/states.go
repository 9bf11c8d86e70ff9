package tables

import (
	"encoding/binary"
	"slices"

	"gzl/analysis/diag"
	"gzl/internal/analysis/grammar"
	"gzl/internal/analysis/graph"
	"gzl/internal/table"
)

// Unranked options that begin alike are joined, by subset construction, so that
// the parser reads what they share once and decides afterwards. In an
// unambiguous grammar only one of them can lead to a parse, so no tree changes.
type joiner struct {
	*builder
	sets   [][]graph.StateID // by state of the tables
	index  map[string]table.StateID
	same   map[*graph.Option]graph.StateID
	levels *levelFlow
}

// joinFactor bounds the growth of subset construction. Past it, options stay apart and lookahead decides.
const joinFactor = 4

func (b *builder) addStates() {
	j := &joiner{builder: b, index: map[string]table.StateID{}, same: map[*graph.Option]graph.StateID{}}
	j.levels = newLevelFlow(b.net)
	b.out.Start = j.state([]graph.StateID{b.net.Start})
	for _, m := range b.net.Machines {
		b.out.Machines = append(b.out.Machines, table.Machine{Rule: table.RuleID(m.Rule), Start: j.state([]graph.StateID{m.Start})})
	}
	for len(b.out.States) < len(j.sets) {
		b.out.States = append(b.out.States, j.join(j.sets[len(b.out.States)]))
	}
}

func (j *joiner) state(set []graph.StateID) table.StateID {
	for i, s := range set {
		if options := j.net.States[s].Options; len(options) > 0 {
			if twin, ok := j.same[&options[0]]; ok {
				set[i] = twin
			} else {
				j.same[&options[0]] = s
			}
		}
	}
	slices.Sort(set)
	set = slices.Compact(set)
	var key []byte
	for _, s := range set {
		key = binary.AppendUvarint(key, uint64(s))
	}
	id, ok := j.index[string(key)]
	if !ok {
		id = table.StateID(len(j.sets))
		j.index[string(key)] = id
		j.sets = append(j.sets, set)
	}
	return id
}

// label returns the label of a state's alternative, if colours depend on which it is.
func (b *builder) label(s graph.StateID) table.NameID {
	if alt := b.net.States[s].Alt; alt != nil && alt.Label != "" && (b.named[alt.Label] || b.defaultFor(alt.Label) != 0) {
		return b.name(alt.Label)
	}
	return 0
}

func (j *joiner) join(set []graph.StateID) table.State {
	type way struct {
		option table.Option
		label  table.NameID
		scope  graph.ScopeID // left recursion can open or wrap nodes of one rule in several
	}
	type group struct {
		option  table.Option
		targets []graph.StateID
	}
	var winners, losers []group
	index := map[way]int{}
	first := &j.net.States[set[0]]
	out := table.State{Rule: table.RuleID(first.Rule), Label: j.label(set[0]), Scope: table.ScopeID(first.Scope), Line: j.line(first)}
	labelled := true
	for _, id := range set {
		s := &j.net.States[id]
		labelled = labelled && s.Alt != nil && s.Alt.Label != ""
		loses := make([]bool, len(s.Options))
		for _, r := range s.Ranks {
			loses[r.Loser] = true
			out.Ranked = out.Ranked || s.Options[r.Loser].Kind == graph.Close
		}
		for i := range s.Options {
			o := &s.Options[i]
			out.Ranked = out.Ranked || o.Kind == graph.Wrap && o.Level != grammar.NoLevel
			w := way{j.option(s.Machine, o), j.label(o.To), j.net.States[o.To].Scope}
			at, ok := index[w]
			switch {
			case loses[i] || o.Kind == graph.Return:
				losers = append(losers, group{w.option, []graph.StateID{o.To}})
			case ok && len(j.sets) < joinFactor*len(j.net.States):
				winners[at].targets = append(winners[at].targets, o.To)
			default:
				index[w] = len(winners)
				winners = append(winners, group{w.option, []graph.StateID{o.To}})
			}
		}
	}
	if labelled && out.Label == 0 && j.g.Rules[first.Rule].Hidden {
		out.Label = someLabel
	}
	// Among options that nothing outranks the order is free. Closing last lets the runtime settle more without lookahead.
	if i := slices.IndexFunc(winners, func(g group) bool { return g.option.Kind == table.Close }); i >= 0 {
		closing := winners[i]
		winners = append(slices.Delete(winners, i, i+1), closing)
	}
	for _, g := range append(winners, losers...) {
		if g.option.Kind != table.Return {
			g.option.To = j.state(g.targets)
		}
		out.Options = append(out.Options, g.option)
	}
	return out
}

func (j *joiner) option(caller graph.MachineID, o *graph.Option) table.Option {
	out := table.Option{Level: table.None}
	switch o.Kind {
	case graph.Shift:
		out.Kind, out.Symbol = table.Shift, int32(o.Token)
	case graph.Call:
		out.Kind, out.Symbol = table.Call, int32(o.Machine)
		if j.levels.matter(caller, o) {
			out.Level, out.Inherit = table.LevelID(o.Level), o.Inherit
		}
	case graph.Test:
		out.Kind, out.Negate = table.Ahead, o.Term.Negate
		switch o.Term.Op {
		case grammar.AtBreak:
			out.Kind = table.AtBreak
		case grammar.Adjacent:
			out.Kind = table.Adjacent
		case grammar.AtEnd:
			out.Kind = table.AtEnd
		default:
			out.Symbol = int32(o.Machine)
		}
		return out
	case graph.Open:
		out.Kind, out.Symbol = table.Open, int32(o.Rule)
	case graph.Close:
		out.Kind, out.Symbol, out.Slot = table.Close, int32(o.Term.Index), j.name(o.Term.Label)
		return out
	case graph.Wrap:
		out.Kind, out.Symbol, out.Level = table.Wrap, int32(o.Rule), table.LevelID(o.Level)
	case graph.Return:
		out.Kind = table.Return
	}
	if o.Term != nil {
		out.Slot, out.Named = j.name(o.Term.Slot), o.Term.Named
	}
	return out
}

// line returns where a state's choice is written.
func (b *builder) line(s *graph.State) int32 {
	var at diag.Span
	if s.Rule != grammar.NoRule {
		at = b.g.Rules[s.Rule].Span
	}
	if len(s.Options) > 0 && s.Options[0].Term != nil {
		at = s.Options[0].Term.Span
	}
	if at.File == nil {
		return 0
	}
	starts, ok := b.lines[at.File]
	if !ok {
		for i := range len(at.File.Text) {
			if at.File.Text[i] == '\n' {
				starts = append(starts, i+1)
			}
		}
		b.lines[at.File] = starts
	}
	line, _ := slices.BinarySearch(starts, at.Start+1)
	return int32(line + 1)
}
