package tables

import (
	"slices"

	"gzl/internal/runtime/network"
	"gzl/internal/runtime/output"
	"gzl/internal/table"
)

// An embedRole is what the tokens of a child are to a guest. The zero value is nothing.
type embedRole struct {
	kind  output.MarkKind
	outer bool // see Mark
	embed int16
}

// embeds adds to records the marks that show where text is handed to another language.
type embeds struct {
	net      *network.Network
	hasSlots bool // some region is a slot of a node, and not a token
}

func newEmbeds(n *network.Network) embeds {
	return embeds{n, slices.ContainsFunc(n.Grammar.Embeds, func(e table.Embed) bool { return e.Token == table.None })}
}

// child returns the role of the child that a shift or a call reads. If that is
// the first of its node to have one of its own, the node opens a region.
func (e embeds) child(d *draft, parent *Frame, o *table.Option) embedRole {
	role := e.ownRole(o)
	switch {
	case role.kind == output.NoMark:
		role = parent.embed
		role.outer = role.kind != output.NoMark && (role.outer || parent.region)
	case !parent.region:
		parent.region = true
		d.marks = append(d.marks, output.Mark{Kind: output.OpenRegion, Outer: parent.embed.outer})
	}
	return role
}

// ownRole returns the role that a child has by its slot.
func (e embeds) ownRole(o *table.Option) (role embedRole) {
	g, at := e.net.Grammar, &e.net.States[o.To]
	for i := range g.Embeds {
		embed := &g.Embeds[i]
		switch {
		case embed.Token != table.None || at.Rule == table.None || embed.Node != at.Label && embed.Node != g.Rules[at.Rule].Name:
		case o.Slot == embed.Slot:
			return embedRole{kind: output.GuestText, embed: int16(i)}
		case o.Slot == embed.NameSlot && o.Slot != 0:
			role = embedRole{kind: output.GuestName, embed: int16(i)}
		}
	}
	return role
}

// token adds the marks of a token.
func (e embeds) token(d *draft, role embedRole, token table.TokenID) {
	add := func(kind output.MarkKind, embed int) {
		d.marks = append(d.marks, output.Mark{Kind: kind, Outer: role.outer, Embed: int32(embed)})
	}
	if role.kind != output.NoMark {
		add(role.kind, int(role.embed))
	}
	for i, embed := range e.net.Grammar.Embeds {
		switch {
		case embed.Token == token && role.kind == output.NoMark:
			add(output.GuestToken, i)
		case embed.Branch == table.None:
		case embed.Branch == token:
			add(output.BranchStart, i)
		case embed.BranchEnd == token:
			add(output.BranchEnd, i)
		}
	}
}
