package table

import "regexp/syntax"

// A delimiter is how format 1 holds a delimited token: three regexes in RE2's syntax.
type delimiter struct {
	token               *Token
	open, before, after string
}

func (c *codec) delimiter(t *Token) {
	d := delimiter{token: t}
	c.text(&d.open)
	c.text(&d.before)
	c.text(&d.after)
	if d.open != "" {
		c.delimiters = append(c.delimiters, d)
	}
}

// migrate gives the delimited tokens of format 1 their Capture and Recall, and reports whether they are sound.
func migrate(g *Grammar, delimiters []delimiter) bool {
	a := NewAssembler(g)
	for _, d := range delimiters {
		var regexes []*syntax.Regexp
		for _, text := range []string{d.open, d.before, d.after} {
			re, err := syntax.Parse(text, syntax.Perl)
			if err != nil {
				return false
			}
			regexes = append(regexes, re.Simplify())
		}
		if Groups(regexes[0]) != 1 {
			return false
		}
		name := NameID(len(g.Names))
		g.Names = append(g.Names, Name{})
		d.token.Capture = a.Capture(name, regexes[0])
		d.token.Recall = a.Recall(name, regexes[1], regexes[2])
	}
	return true
}
