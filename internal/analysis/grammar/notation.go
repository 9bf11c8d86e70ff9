package grammar

import "strings"

// How tightly each form binds.
const (
	bindsChoice = iota
	bindsPriority
	bindsSequence
	bindsPredicate
	bindsRepeat
)

// Notation writes an expression as it could stand in a grammar.
func (g *Grammar) Notation(e *Expr) string { return g.notation(e, bindsChoice) }

// notation puts e in parentheses if it binds less tightly than least.
func (g *Grammar) notation(e *Expr, least int) string {
	text, binds := g.bareNotation(e)
	if binds < least {
		return "(" + text + ")"
	}
	return text
}

func (g *Grammar) bareNotation(e *Expr) (text string, binds int) {
	slot, sign := "", "&"
	if e.Named {
		slot = "." + e.Slot + "="
	}
	if e.Negate {
		sign = "!"
	}
	if e.Unbound {
		return e.Span.Text(), bindsRepeat
	}
	switch e.Op {
	case anyToken:
		return slot + e.Span.Text(), bindsRepeat
	case Choice:
		if e.Any {
			return slot + e.Span.Text(), bindsRepeat
		}
		return g.joinNotation(e, " | ", "$never", bindsChoice)
	case Priority:
		return g.joinNotation(e, " / ", "$never", bindsPriority)
	case Sequence:
		return g.joinNotation(e, " ", "()", bindsSequence)
	case Alternative:
		text = g.notation(e.Kids[0], bindsSequence)
		if e.Label != "" {
			text += " #" + e.Label
		}
		if e.Level != NoLevel {
			text += " %" + g.Levels[e.Level].Name
		}
		return text, bindsSequence
	case TokenRef:
		if t := g.Tokens[e.Token]; t.Kind == Regex && t.Name == "" && !e.Named {
			return t.Display, bindsPriority // in a sequence it needs parentheses
		}
		return slot + g.Tokens[e.Token].Display, bindsRepeat
	case RuleRef:
		return slot + g.Rules[e.Rule].Display, bindsRepeat
	case Ahead:
		return sign + g.notation(g.term(e), bindsPredicate), bindsPredicate
	case AtBreak:
		return sign + "$break", bindsPredicate
	case Adjacent:
		return sign + "$adjacent", bindsPredicate
	case AtEnd:
		return sign + "$eof", bindsPredicate
	default:
		return g.repeatNotation(e), bindsRepeat
	}
}

// term returns what an Ahead looks for, before or after it is made a rule.
func (g *Grammar) term(e *Expr) *Expr {
	if e.Rule == NoRule {
		return e.Kids[0]
	}
	return g.Rules[e.Rule].Body.Kids[0]
}

func (g *Grammar) joinNotation(e *Expr, between, none string, binds int) (string, int) {
	if len(e.Kids) == 0 {
		return none, bindsRepeat
	}
	parts := make([]string, len(e.Kids))
	for i, kid := range e.Kids {
		parts[i] = g.notation(kid, binds+1)
	}
	return strings.Join(parts, between), binds
}

func (g *Grammar) repeatNotation(e *Expr) string {
	kid := e.Kids[0]
	text := g.notation(kid, bindsRepeat)
	if kid.Op == Optional || kid.Op == Star || kid.Op == Plus {
		text = "(" + text + ")"
	}
	sign := map[Op]string{Optional: "?", Star: "*", Plus: "+"}[e.Op]
	if e.Sep != nil {
		sign = " " + sign + "(" + g.Notation(e.Sep) + ")"
	}
	return text + sign + map[Greed]string{Greedy: "+", NonGreedy: "-"}[e.Greed]
}
