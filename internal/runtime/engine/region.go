package engine

import (
	"bytes"
	"reflect"
	"slices"
	"sort"

	"gzl/internal/runtime/lex"
	"gzl/internal/runtime/output"
	"gzl/internal/runtime/run"
)

// A region is a slot of one of the host's nodes, or a token, whose text is one input for a guest.
//
// When the host stops at a checkpoint, the guest has read a little further, since it needs
// the text ahead to be sure of its output. The region keeps what it found there.
type region struct {
	embed  int32
	node   int // see setting
	number int // see request.regions

	guest  *Checkpoint // nil if the language is unknown, or the guest has ended
	parsed int         // how much of the guest's text that checkpoint is past
	spans  []output.Span
	errors []*output.Error
}

// sameOutput compares all of two regions but the states of their guests.
func (r region) sameOutput(other region) bool {
	return r.embed == other.embed && r.node == other.node && r.parsed == other.parsed && (r.guest == nil) == (other.guest == nil) &&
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
	joined []byte // Text, unless that is a part of the host's
}

func (e *Excerpt) add(host []byte, start, end int) {
	e.pieces = append(e.pieces, piece{start, len(e.Text)})
	if first := e.pieces[0].host; len(e.joined) == 0 && start == first+len(e.Text) {
		e.Text = host[first:end:end]
		return
	}
	if len(e.joined) == 0 {
		e.joined = append(e.joined, e.Text...)
	}
	e.joined = append(e.joined, host[start:end]...)
	e.Text = e.joined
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

// isCutBeforeBreak reports whether text of the host comes between an offset and the line break that is next in the guest.
func (e *Excerpt) isCutBeforeBreak(offset int) bool {
	if offset < 0 || offset >= len(e.Text) {
		return false
	}
	rest := bytes.TrimLeft(e.Text[offset:], " \t")
	next := len(e.Text) - len(rest)
	return len(rest) > 0 && lex.HasBreak(rest[:1]) && e.HostStart(next)-e.HostStart(offset) > next-offset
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
	found  []output.Span // the region's spans, and those that the guest has given since
	name   string        // of the guest's language, if the text gives it
	own    int           // how much of the text lies within the stretch; the rest has been read ahead
	lowest int           // see Machine.Lowest
	closed bool          // the text is complete
	whole  bool          // and lies within the stretch
	cutOff bool          // because the host failed
	branch *run.State    // where its parse starts, if it is a branch
}

// empty forgets all of an input but its buffers.
func (in *input) empty() {
	*in = input{Excerpt: Excerpt{pieces: in.pieces[:0], joined: in.joined[:0]}, found: in.found[:0]}
}

// unstarted is region.parsed before the guest has been chosen.
const unstarted = -1
