package parser

import "gzl/internal/table"

// hostText is the token of a leaf that stands for the host's text between two tokens of a guest.
const hostText TokenID = table.None

// A guestKey finds a guest's tree by where it starts and by how deep it is embedded.
type guestKey struct{ start, depth int }

// Guest returns the tree of the embedded language whose text starts with this leaf, or nil. That tree may cover
// later leaves too. Its offsets are those of the whole input, and what lies between the guest's tokens is trivia named $host.
func (n Node) Guest() *Tree {
	start, end := n.Range()
	if n.Kind() == Open || start == end || n.Token() == hostText {
		return nil
	}
	return n.tree.guests[guestKey{start, n.tree.depth + 1}]
}

// addGuests takes the next events of embedded languages.
func (b *Builder) addGuests(events []GuestEvent) {
	for _, ev := range events {
		guest := b.guests[ev.Region]
		if guest == nil {
			guest = b.newGuest(ev)
		}
		if from := uint32(ev.From); from > guest.end && ev.Kind != Close && ev.Kind != Wrap {
			guest.Add(0, []Event{{Kind: Trivia, Token: hostText, End: from}})
		}
		ev.End = uint32(ev.To)
		guest.Add(0, []Event{ev.Event})
	}
}

func (b *Builder) newGuest(first GuestEvent) *Builder {
	if b.guests == nil {
		b.guests, b.tree.guests = map[int]*Builder{}, map[guestKey]*Tree{}
	}
	guest := first.Grammar.newBuilder(b.tree.text, b.kinds)
	guest.end = uint32(first.From)
	guest.tree.start, guest.tree.depth, guest.tree.guests = int(first.From), first.Depth, b.tree.guests
	b.guests[first.Region] = guest
	b.tree.guests[guestKey{guest.tree.start, first.Depth}] = guest.tree
	return guest
}
