package engine

import (
	"reflect"
	"slices"
	"sort"

	"gzl/internal/runtime/output"
	"gzl/internal/runtime/run"
	"gzl/internal/table"
)

// A region is a node of the host whose tokens are one input for a guest.
//
// When the host stops at a checkpoint, the guest has read a little further, since it needs
// the text ahead to be sure of its output. The region keeps what it found there.
type region struct {
	embed  int32  // None before its first token
	name   string // of the guest's language, if the text gives it
	number int    // see request.regions

	guest  *Checkpoint // nil if the language is unknown, or the guest has ended
	parsed int         // how much of the guest's text that checkpoint is past
	spans  []output.Span
	errors []*output.Error
}

// sameOutput compares all of two regions but the states of their guests.
func (r region) sameOutput(other region) bool {
	return r.embed == other.embed && r.name == other.name && r.parsed == other.parsed && (r.guest == nil) == (other.guest == nil) &&
		slices.Equal(r.spans, other.spans) && (len(r.errors)+len(other.errors) == 0 || reflect.DeepEqual(r.errors, other.errors))
}

// A piece is one token of the host within a guest's text.
type piece struct {
	host, guest int // where it starts in each
}

// An Excerpt is the text that a guest reads, and where that lies in its host's.
type Excerpt struct {
	Text   []byte
	pieces []piece
	copied bool // Text is not a part of the host's
}

func (e *Excerpt) add(host []byte, start, end int) {
	e.pieces = append(e.pieces, piece{start, len(e.Text)})
	if first := e.pieces[0].host; !e.copied && start == first+len(e.Text) {
		e.Text = host[first:end:end]
		return
	}
	e.Text, e.copied = append(e.Text, host[start:end]...), true
}

// HostStart returns the place in the host of the guest's byte at an offset, or of its end.
func (e *Excerpt) HostStart(offset int) int {
	i := sort.Search(len(e.pieces), func(i int) bool { return e.pieces[i].guest > offset })
	p := e.pieces[max(i-1, 0)]
	return p.host + offset - p.guest
}

// HostRange returns the range of the host that holds a range of the guest.
func (e *Excerpt) HostRange(start, end int) (int, int) {
	if end <= start {
		return e.HostStart(start), e.HostStart(start)
	}
	return e.HostStart(start), e.HostStart(end-1) + 1
}

// guestOffset returns the place in the guest of the host's byte at an offset, if it is in the guest.
func (e *Excerpt) guestOffset(host int) (int, bool) {
	i := sort.Search(len(e.pieces), func(i int) bool { return e.pieces[i].host > host }) - 1
	if i < 0 {
		return 0, false
	}
	offset := e.pieces[i].guest + host - e.pieces[i].host
	return offset, offset < e.pieceEnd(i)
}

func (e *Excerpt) pieceEnd(i int) int {
	if i+1 < len(e.pieces) {
		return e.pieces[i+1].guest
	}
	return len(e.Text)
}

// An input is a region while a stretch of its host is parsed. Its offsets count from its first piece in that stretch.
type input struct {
	region
	Excerpt
	own    int        // how much of the text lies within the stretch; the rest has been read ahead
	lowest int        // see Machine.Lowest
	closed bool       // the text is complete
	cutOff bool       // because the host failed
	branch *run.State // where its parse starts, if it is a branch
}

// maxNameBytes bounds the name of a guest's language.
const maxNameBytes = 100

// A collector gathers the inputs of guests from the marks of their host.
type collector struct {
	text     []byte
	inputs   []*input // in the order of their starts
	open     []*input // nil for one that is not wanted
	branches []*run.State
}

func (c *collector) begin(r region) *input {
	in := &input{region: r, lowest: run.Unlimited}
	c.inputs = append(c.inputs, in)
	return in
}

func (c *collector) close(in *input) {
	if in != nil {
		in.closed = true
	}
}

// collect takes the marks of a step that starts at an offset. If it is only read ahead, new regions are not wanted.
func (c *collector) collect(s *step, offset int, ahead bool) {
	for _, mark := range s.marks {
		start, end, last := offset+int(mark.Start), offset+int(mark.End), len(c.open)-1
		switch {
		case mark.Kind == output.OpenRegion && ahead:
			c.open = append(c.open, nil)
		case mark.Kind == output.OpenRegion:
			c.open = append(c.open, c.begin(region{embed: table.None}))
		case mark.Kind == output.CloseRegion && last >= 0:
			c.close(c.open[last])
			c.open = c.open[:last]
		case mark.Kind == output.GuestText && last >= 0 && c.open[last] != nil:
			c.addText(last, mark.Embed, start, end, ahead)
		case ahead:
		case mark.Kind == output.GuestName && last >= 0 && len(c.open[last].name) <= maxNameBytes:
			c.open[last].name += string(c.text[start:min(end, start+maxNameBytes+1)])
		case mark.Kind == output.GuestToken && end > start:
			in := c.begin(region{embed: table.None})
			c.start(in, mark.Embed)
			in.add(c.text, start, end)
			in.own, in.closed = end-start, true
		case mark.Kind == output.BranchStart:
			c.branches = append(slices.Clip(c.branches), s.machine.Branches[int(mark.Start)])
		case mark.Kind == output.BranchEnd && len(c.branches) > 0:
			c.branches = c.branches[:len(c.branches)-1]
		}
	}
	if s.end == nil || s.end.phase != parsing {
		for _, in := range c.open {
			if in != nil {
				in.closed, in.cutOff = true, s.failure != nil
			}
		}
		c.open = nil
	}
}

func (c *collector) start(in *input, embed int32) {
	in.embed, in.parsed = embed, unstarted
	if n := len(c.branches); n > 0 {
		in.branch = c.branches[n-1]
	}
}

// unstarted is region.parsed before the guest has been chosen.
const unstarted = -1

// addText adds a token to an open region. One for another guest ends the input before it.
func (c *collector) addText(open int, embed int32, start, end int, ahead bool) {
	in := c.open[open]
	switch {
	case end == start, ahead && in.embed == table.None:
		return
	case in.embed == table.None:
		c.start(in, embed)
	case in.embed != embed && ahead:
		in.closed, c.open[open] = true, nil
		return
	case in.embed != embed:
		in.closed = true
		in = c.begin(region{name: in.name})
		c.start(in, embed)
		c.open[open] = in
	}
	in.add(c.text, start, end)
	if !ahead {
		in.own = len(in.Text)
	}
}
