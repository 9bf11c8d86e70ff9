package network

import (
	"slices"

	"gzl/internal/table"
)

// A Mode is what the last token means for line breaks.
type Mode uint16

// The modes.
const (
	InLine        Mode = iota
	LineStart          // after $eol: blank lines are skipped, and indentation is measured
	AfterFallback      // a fallback token never comes twice in a row
	FirstForced        // and above: a line break now inserts Forced[mode-FirstForced]
)

// Layout is how a grammar uses lines, columns and the tokens that the scanner supplies.
type Layout struct {
	Lines   bool // $eol is used
	Indents bool // $indent is used
	Blocks  bool // $align or a prefix token is used

	Scanned   bool // some tokens change the scanner's state
	LooksBack bool // some token depends on the character before it

	Align, Margin table.TokenID // or None

	Modes     []Mode          // by token: the mode after it
	Forced    []table.TokenID // the tokens that a line break always inserts
	Fallbacks []table.TokenID // the tokens inserted when nothing else goes on, other than $dedent
	atBreak   []table.TokenID // those of them that a line break allows
	Owes      []table.TokenID // by token: the token that reading it makes owed, or 0

	// Offered are the empty tokens that stand because they are candidates: $align, $margin, a block's $dedent and owed tokens.
	Offered TokenSet
	// Eager are those of them that can stand in the middle of a line.
	Eager TokenSet
	// StartsBranches are the tokens at which the parser's state is kept for later branches.
	StartsBranches TokenSet
	// Effects are the tokens that change the scanner's state when they are read.
	Effects TokenSet
}

func newLayout(n *Network, shifted TokenSet) Layout {
	l := Layout{
		Lines: shifted.Has(table.EOL), Indents: shifted.Has(table.Indent), Align: table.None, Margin: table.None,
		Modes: make([]Mode, n.Stop+1), Owes: make([]table.TokenID, n.Stop+1), Offered: n.NewTokenSet(), Effects: n.NewTokenSet(),
	}
	for id := range n.Stop {
		t := &n.Tokens[id]
		if shifted.Has(id) && !l.Indents {
			l.addBlockToken(id, t.Layout)
		}
		if t.Capture != nil && t.Recall == nil || t.Ends != 0 {
			l.Effects.Add(id)
		}
		for _, opener := range t.InsertFor {
			l.Owes[opener] = id
			l.Effects.Add(opener)
			l.Offered.Add(id)
		}
		l.addInserted(n, id)
		l.LooksBack = l.LooksBack || len(t.NotAfter) > 0
	}
	l.Eager = slices.Clone(l.Offered)
	if l.Margin != table.None {
		l.Offered.Add(l.Margin)
	}
	if l.Blocks {
		l.Offered.Add(table.Dedent)
	}
	l.StartsBranches = n.NewTokenSet()
	for _, embed := range n.Grammar.Embeds {
		if embed.Branch != table.None {
			l.StartsBranches.Add(embed.Branch)
		}
	}
	l.Effects.AddAll(l.StartsBranches)
	l.Effects.AddAll(l.Offered)
	l.Scanned = slices.Max(l.Effects) != 0
	if l.Lines || l.Indents {
		l.Modes[table.EOL] = LineStart
	}
	if l.Indents {
		l.Modes[table.Indent], l.Modes[table.Dedent] = LineStart, LineStart
	}
	return l
}

func (l *Layout) addBlockToken(id table.TokenID, part table.Layout) {
	switch part {
	case table.Align:
		l.Blocks, l.Align = true, id
		l.Offered.Add(id)
	case table.Margin:
		l.Margin = id
	case table.Prefix:
		l.Blocks = true
		l.Effects.Add(id)
	case table.NoLayout:
	}
}

func (l *Layout) addInserted(n *Network, id table.TokenID) {
	t := &n.Tokens[id]
	if len(t.InsertAfter) > 0 {
		for _, before := range t.InsertAfter {
			if n.HasText(before) {
				l.Modes[before] = FirstForced + Mode(len(l.Forced))
			}
		}
		l.Forced = append(l.Forced, id)
	}
	if len(t.InsertBefore) > 0 || t.InsertAtBreak {
		l.Modes[id] = AfterFallback
		l.Fallbacks = append(l.Fallbacks, id)
	}
	if t.InsertAtBreak {
		l.atBreak = append(l.atBreak, id)
	}
}

// Measures reports whether a line's indentation is due to be compared with the open blocks.
func (l *Layout) Measures(m Mode) bool { return l.Indents && m == LineStart }

// ForcedIn returns the token that a line break inserts in a mode.
func (l *Layout) ForcedIn(m Mode) (table.TokenID, bool) {
	if m < FirstForced {
		return 0, false
	}
	return l.Forced[m-FirstForced], true
}

// Imposed reports whether a token stands because of the text alone, whatever the candidates are.
func (l *Layout) Imposed(t table.TokenID) bool {
	return l.Indents && (t == table.Indent || t == table.Dedent) || slices.Contains(l.Forced, t)
}

// MayFallBack reports whether one of some candidates can stand where nothing else goes on.
func (l *Layout) MayFallBack(candidates TokenSet) bool {
	return slices.ContainsFunc(l.Fallbacks, candidates.Has) || l.Blocks && candidates.Has(table.Dedent)
}

// FallsBackAtBreak reports whether a line break lets one of some candidates stand where nothing else goes on.
func (l *Layout) FallsBackAtBreak(candidates TokenSet) bool {
	return slices.ContainsFunc(l.atBreak, candidates.Has)
}

// HasText reports whether a token is found by a pattern. It is false for anything that is not a token.
func (n *Network) HasText(t table.TokenID) bool {
	return uint(t) < uint(n.Stop) && (len(n.Tokens[t].Pattern) > 0 || n.Tokens[t].Recall != nil)
}
