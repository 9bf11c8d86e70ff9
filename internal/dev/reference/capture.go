package reference

import (
	"regexp"
	"slices"
)

// A capture is text that a token has put by, for a later one to repeat.
type capture struct {
	name, text string
	block      *block // the innermost when it became live
	outer      *capture
}

// A debt is a token of an "@insert for" that has yet to stand.
type debt struct {
	token   *token
	capture *capture
	later   *debt
}

func (c *capture) find(name string) *capture {
	for c != nil && c.name != name {
		c = c.outer
	}
	return c
}

// without returns a copy of the captures that lacks one.
func (c *capture) without(gone *capture) *capture {
	if c == nil || gone == nil {
		return c
	}
	if c == gone {
		return c.outer
	}
	return &capture{c.name, c.text, c.block, c.outer.without(gone)}
}

func (d *debt) with(last *debt) *debt {
	if d == nil {
		return last
	}
	return &debt{d.token, d.capture, d.later.with(last)}
}

// bind returns a token as it is among some captures: with their text for its \k. It is nil if it cannot match.
func (t *token) bind(live *capture) *token {
	if t.repeats == "" {
		return t
	}
	found := live.find(t.repeats)
	if found == nil {
		return nil
	}
	bound := *t
	bound.pattern = backReference.ReplaceAllLiteralString(t.pattern, "(?:"+regexp.QuoteMeta(found.text)+")")
	bound.regex = anchored(bound.pattern, t.lazy)
	return &bound
}

// group returns the name of the capture that a token makes, if another token uses it.
func (g *Grammar) group(t *token) string {
	if t.regex == nil || t.closing != "" {
		return ""
	}
	for _, name := range t.regex.SubexpNames() {
		if name != "" && slices.ContainsFunc(g.tokens, func(u *token) bool { return u.repeats == name || u.ends == name }) {
			return name
		}
	}
	return ""
}

// affect changes the captures and the debts as a token is read.
func (g *Grammar) affect(l *layout, t *token, text string) {
	var made *capture
	if name := g.group(t); name != "" {
		whole := anchored(`(?:`+t.bind(l.captures).pattern+`)\z`, true)
		made = &capture{name: name, text: whole.FindStringSubmatch(text)[whole.SubexpIndex(name)]}
	}
	if t.ends != "" {
		l.captures = l.captures.without(l.captures.find(t.ends))
	}
	switch {
	case t.owes != nil:
		l.debts = l.debts.with(&debt{token: t.owes, capture: made})
		return
	case l.debts != nil && l.debts.token == t:
		made, l.debts = l.debts.capture, l.debts.later
	}
	if made != nil {
		l.captures = &capture{made.name, made.text, l.blocks, l.captures}
	}
}
