package grammar

import (
	"fmt"
	"slices"
	"strings"

	"gzl/analysis/diag"
	"gzl/internal/analysis/syntax"
	"gzl/internal/table"
)

// applyEmbeds reads each @embed and @branches. Of two for one region, the importing file's replaces the imported one.
func (r *resolver) applyEmbeds() {
	for _, statement := range r.statements {
		e := Embed{Guest: -1, Branch: NoToken, BranchEnd: NoToken, Span: statement.Head().Span}
		ok := false
		switch s := statement.(type) {
		case *syntax.Embed:
			e.Quiet = s.Quiet
			e.Region, ok = r.lowerRegion(s.Region)
			r.chooseGuest(&e, s)
		case *syntax.Branches:
			e.Quiet = s.Quiet
			e.Region, ok = r.lowerRegion(s.Region)
			e.Branch, e.BranchEnd = r.textToken(s.Opening), r.textToken(s.Closing)
			if e.Branch == e.BranchEnd && e.Branch != NoToken {
				r.duplicate(s.Closing.Span, s.Opening.Span, "the branches must end with another token than the one that opens them")
			}
		}
		if !ok {
			continue
		}
		at := slices.IndexFunc(r.Embeds, func(other Embed) bool { return other.Region == e.Region })
		switch {
		case at < 0:
			r.Embeds = append(r.Embeds, e)
		case r.isImportedBy(r.Embeds[at].Span.File, e.Span.File):
			r.Embeds[at] = e
		default:
			r.duplicate(e.Span, r.Embeds[at].Span, "this region already has a guest")
		}
	}
}

// lowerRegion reports false unless a step is a token, or a slot that its node has.
func (r *resolver) lowerRegion(written syntax.Step) (Step, bool) {
	step, ok := r.lowerStep(written)
	switch {
	case !ok:
	case step.Token != NoToken && written.Slot.Present():
		r.report(diag.Undefined, written.Slot.Span, "%s is a token, which has no slots", written.Name.Text)
	case step.Token != NoToken:
		return step, r.textToken(written.Name) != NoToken
	case !written.Slot.Present():
		r.report(diag.Undefined, written.Name.Span, "%s is not a token, so it needs a slot here", step.Name).Help =
			"name the children that hold the guest's text, as in " + step.Name + ".body"
	default:
		return step, r.checkSlot(step, written.Slot)
	}
	return step, false
}

// checkSlot reports a slot that a node does not have. A dialect may have replaced the rule that an imported file meant.
func (r *resolver) checkSlot(step Step, written syntax.Token) bool {
	slots := r.Slots(step.Name)
	if hidden := r.hiddenHolder(step); hidden != "" {
		r.report(diag.Undefined, written.Span, "%s is written in the hidden rule %s, and a region needs a slot that %s itself writes", step.Slot, hidden, step.Name).Help =
			fmt.Sprintf("name the use of that rule, as in .%s=%s, or move the slot into %s", step.Slot, hidden, step.Name)
		return false
	}
	if slices.Contains(slots, step.Slot) {
		return true
	}
	if !r.broken && r.inRoot(written.Span) {
		written.Text = step.Slot
		d := r.undefined(written, slices.Values(slots), step.Name+" has no slot %s")
		d.Notes = []string{"it has " + strings.Join(slots, ", ")}
	}
	return false
}

// hiddenHolder returns the hidden rule that gives a node some children in a slot, or "". The runtime would leave those out of a region.
func (r *resolver) hiddenHolder(step Step) string {
	var uses []*Expr
	written := false
	for _, node := range r.nodesCalled(step.Name) {
		node.Walk(func(e *Expr) {
			switch {
			case e.Slot == step.Slot:
				written = true
			case e.Op == RuleRef && r.Rules[e.Rule].Hidden:
				uses = append(uses, e)
			}
		})
	}
	for _, use := range uses {
		rule := r.Rules[use.Rule]
		isElsewhere := use.Named && written // its children stand in the slot that names it
		if !isElsewhere && slices.Contains(r.slotsIn([]*Expr{rule.Body}), step.Slot) {
			return rule.Name
		}
	}
	return ""
}

func (r *resolver) chooseGuest(e *Embed, s *syntax.Embed) {
	switch {
	case s.Guest.Kind == syntax.Literal:
		e.Guest = r.loadGuest(s.Guest)
	case s.Guest.Present():
		e.Language = s.Guest.Text
	case !s.By.Slot.Present():
	case s.By.Name.Text != e.Region.Name:
		r.report(diag.Undefined, s.By.Name.Span, "the language must be named by a child of the node that holds the guest's text").Help =
			"write two slots of one rule, as in @embed fence.line by fence.info;"
	default:
		by, _ := r.lowerRegion(s.By)
		e.NameSlot = by.Slot
		if by == e.Region {
			r.duplicate(s.By.Slot.Span, s.Region.Slot.Span, "one slot cannot hold both the guest's text and its name")
		}
	}
}

// loadGuest resolves a private guest, and returns its index in Guests or -1. Its errors become the host's.
func (r *resolver) loadGuest(literal syntax.Token) int {
	name := FilePath(literal)
	if at := slices.IndexFunc(r.Guests, func(g *Grammar) bool { return g.Files[0].Path == name }); at >= 0 {
		return at
	}
	if slices.Contains(r.loader.hosts, name) {
		r.report(diag.Unproductive, literal.Span, "%s would be compiled into itself", syntax.Quote(literal.Text)).Help =
			"give it an @language, and embed it by that name"
		return -1
	}
	if len(r.loader.hosts) > table.MaxGuestDepth {
		r.report(diag.Limit, literal.Span, "private guests nest more than %d deep", table.MaxGuestDepth)
		return -1
	}
	source := r.open(literal, "embed")
	if source == nil {
		return -1
	}
	guest, found := resolve(r.loader, source)
	for _, d := range found {
		if diag.HasErrors([]diag.Diagnostic{d}) {
			r.found = append(r.found, d)
		}
	}
	r.Guests = append(r.Guests, guest)
	return len(r.Guests) - 1
}
