package engine

import (
	"slices"
	"sort"

	"gzl/internal/runtime/output"
	"gzl/internal/runtime/run"
	"gzl/internal/table"
)

// maxNameBytes bounds the name of a guest's language.
const maxNameBytes = 100

// A setting is what the marks so far mean for those to come.
type setting struct {
	outers   []int        // by open node that has regions, outermost first: the node that its other tokens belong to, or -1
	names    []guestName  // those of the open nodes, outermost first
	branches []*run.State // where each open set of branches began, outermost first
}

// A guestName is the text so far in a slot that names a guest.
type guestName struct {
	node int
	slot table.NameID
	text string
}

func (s *setting) cloneSetting() setting {
	return setting{append([]int(nil), s.outers...), append([]guestName(nil), s.names...), slices.Clip(s.branches)}
}

func (s *setting) equal(other *setting) bool {
	return slices.Equal(s.outers, other.outers) && slices.Equal(s.names, other.names) && slices.EqualFunc(s.branches, other.branches, sameState)
}

// nodeOf returns the open node that a mark belongs to, or -1. A branch does not know the nodes that began before it.
func (s *setting) nodeOf(mark output.Mark) int {
	last := len(s.outers) - 1
	if mark.Outer && last >= 0 {
		return s.outers[last]
	}
	return last
}

// findName returns the index of a name, or where it belongs.
func (s *setting) findName(node int, slot table.NameID) (int, bool) {
	i := sort.Search(len(s.names), func(i int) bool { return s.names[i].node > node || s.names[i].node == node && s.names[i].slot >= slot })
	return i, i < len(s.names) && s.names[i].node == node && s.names[i].slot == slot
}

// A collector gathers the inputs of guests from the marks of their host.
type collector struct {
	setting
	embeds []table.Embed
	text   []byte
	inputs []*input // in the order of their starts; any beyond its length can be used again
	open   []*input // in the order of their nodes
}

func (c *collector) begin(r region) *input {
	n := len(c.inputs)
	c.inputs = slices.Grow(c.inputs, 1)[:n+1]
	if c.inputs[n] == nil {
		c.inputs[n] = new(input)
	}
	in := c.inputs[n]
	in.empty()
	in.region, in.found, in.lowest = r, append(in.found, r.spans...), run.Unlimited
	return in
}

// collect takes the marks of a step that starts at an offset. If it is only read ahead, new regions are not wanted.
func (c *collector) collect(s *step, offset int, ahead bool) {
	for _, mark := range s.marks {
		start, end, node := offset+int(mark.Start), offset+int(mark.End), c.nodeOf(mark)
		switch {
		case mark.Kind == output.OpenRegion:
			c.outers = append(c.outers, node)
		case mark.Kind == output.CloseRegion && node >= 0:
			c.closeNodes(node, false)
		case mark.Kind == output.GuestText && node >= 0 && end > start:
			c.addText(node, mark.Embed, start, end, ahead)
		case ahead:
		case mark.Kind == output.GuestName && node >= 0:
			c.addName(node, c.embeds[mark.Embed].NameSlot, c.text[start:end])
		case mark.Kind == output.GuestToken && end > start:
			in := c.start(node, mark.Embed)
			in.add(c.text, start, end)
			in.own, in.closed = end-start, true
		case mark.Kind == output.BranchStart:
			c.branches = append(slices.Clip(c.branches), s.machine.Branches[int(mark.Start)])
		case mark.Kind == output.BranchEnd && len(c.branches) > 0:
			c.branches = c.branches[:len(c.branches)-1]
		}
	}
	if s.end == nil || s.end.phase != parsing {
		c.closeNodes(0, s.failure != nil)
	}
}

// closeNodes ends the regions of an open node, and of those within it.
func (c *collector) closeNodes(node int, cutOff bool) {
	for n := len(c.open) - 1; n >= 0 && c.open[n].node >= node; n-- {
		c.open[n].closed, c.open[n].cutOff = true, cutOff
		c.open = c.open[:n]
	}
	names, _ := c.findName(node, 0)
	c.outers, c.names = c.outers[:node], c.names[:names]
}

func (c *collector) addName(node int, slot table.NameID, text []byte) {
	i, found := c.findName(node, slot)
	if !found {
		c.names = slices.Insert(c.names, i, guestName{node: node, slot: slot})
	}
	if name := &c.names[i]; len(name.text) <= maxNameBytes {
		name.text += string(text[:min(len(text), maxNameBytes+1)])
	}
}

// start begins an input at its first token, which settles its guest.
func (c *collector) start(node int, embed int32) *input {
	in := c.begin(region{node: node, embed: embed, parsed: unstarted})
	if i, found := c.findName(node, c.embeds[embed].NameSlot); found {
		in.name = c.names[i].text
	}
	if n := len(c.branches); n > 0 {
		in.branch = c.branches[n-1]
	}
	return in
}

// addText adds a token to one of an open node's regions.
func (c *collector) addText(node int, embed int32, start, end int, ahead bool) {
	i := sort.Search(len(c.open), func(i int) bool { return c.open[i].node >= node })
	for i < len(c.open) && c.open[i].node == node && c.open[i].embed != embed {
		i++
	}
	if i == len(c.open) || c.open[i].node != node {
		if ahead {
			return
		}
		c.open = slices.Insert(c.open, i, c.start(node, embed))
	}
	in := c.open[i]
	in.add(c.text, start, end)
	if !ahead {
		in.own = len(in.Text)
	}
}
