package importer

import (
	resyntax "regexp/syntax"
	"strings"
	"unicode"

	"gzl/internal/lazy"
	"gzl/internal/lists"
)

// A patternReader reads the pattern of one lexer rule.
type patternReader struct {
	*antlrLexer
	def *definition
}

// columnTest matches the usual ways to ask whether a token starts its line.
var columnTest = lazy.Regexp(`(?i)^\{\s*[\w.>$-]*(column|charpositioninline)(zero\(\)|(\(\))?\s*===?\s*0)\s*\}`)

func (r patternReader) pattern(n node) *regex {
	var pieces []*regex
	for _, part := range n.all("piece", "action") {
		switch {
		case part.Slot() == "piece":
			pieces = append(pieces, repeatOf(r.atom(part.one("member", "complement", "group", ".")), part.one("suffix").text()))
		case !part.has("?"):
			r.hostCode, r.def.pops = true, r.def.pops || strings.Contains(strings.ToLower(part.text()), "popmode()")
			r.lose(part.span(), "this action is code, and is dropped; the tokens differ if it changes them")
		case columnTest().MatchString(part.text()):
			pieces = append([]*regex{lineStart}, pieces...)
			r.lose(part.span(), "this predicate is code, and is taken to ask whether the token starts a line")
		default:
			r.def.guarded = true
			r.lose(part.span(), "this predicate is code, and is taken to hold wherever a rule can take the token")
		}
	}
	return allOf(pieces...)
}

func (r patternReader) atom(n node) *regex {
	switch {
	case n.Slot() == ".":
		return anyCharacter
	case n.Slot() == "group":
		return oneOf(lists.Map(n.all("pattern"), r.pattern)...)
	case n.Slot() == "complement":
		return classOf(true, lists.Map(n.all("member"), r.characters)...)
	case n.Name() == "token_name":
		return r.reference(n)
	case n.Name() == "literal":
		return textOf(unquote(n.text()))
	}
	return r.characters(n)
}

func (r patternReader) reference(n node) *regex {
	if n.text() == "EOF" {
		return &regex{op: reEnd}
	}
	if def := r.byName[n.text()]; def != nil {
		return &regex{op: reNamed, def: def}
	}
	r.lose(n.span(), "no lexer rule is called %s, so this matches nothing", n.text())
	return nothing
}

// characters reads a single character, a range or a set as a plain class.
func (r patternReader) characters(n node) *regex {
	if n.Name() == "set" {
		return r.set(n)
	}
	ends := []node{n}
	if n.Name() == "range" {
		ends = n.all("literal")
	}
	var runes []rune
	for _, end := range ends {
		if end.Name() != "literal" || len(unquote(end.text())) != 1 {
			r.lose(end.span(), "%s is not one character, and is left out of the set", end.text())
			return nothing
		}
		runes = append(runes, unquote(end.text())...)
	}
	return r.between(n, runes[0], runes[len(runes)-1])
}

func (r patternReader) between(n node, first, last rune) *regex {
	if last < first {
		r.lose(n.span(), "a range here ends before it starts, and is left out")
		return nothing
	}
	return &regex{op: reClass, ranges: [][2]rune{{first, last}}}
}

// propertyPattern takes off only the prefixes that regexes leave unsaid: Block=Greek is not the script of that name.
var propertyPattern = lazy.Regexp(`^\\([pP])\{(?i:(?:gc|general_?category|sc|script)=)?([^}]*)\}`)

func (r patternReader) set(n node) *regex {
	var members []*regex
	for text := n.text()[1 : len(n.text())-1]; text != ""; {
		if m := propertyPattern().FindStringSubmatch(text); m != nil {
			members, text = append(members, r.property(n, m[1], m[2])), text[len(m[0]):]
			continue
		}
		var first rune
		first, text = nextCharacter(text)
		last := first
		if len(text) > 1 && text[0] == '-' {
			last, text = nextCharacter(text[1:])
		}
		members = append(members, r.between(n, first, last))
	}
	return classOf(false, members...)
}

// derivedProperties holds the parts of some properties that Unicode derives from others.
var derivedProperties = map[string][]string{
	"idstart":    {"L", "Nl", "Other_ID_Start"},
	"idcontinue": {"L", "Nl", "Other_ID_Start", "Mn", "Mc", "Nd", "Pc", "Other_ID_Continue"},
	"alphabetic": {"L", "Nl", "Other_Alphabetic"},
	"alpha":      {"L", "Nl", "Other_Alphabetic"},
	"lowercase":  {"Ll", "Other_Lowercase"},
	"uppercase":  {"Lu", "Other_Uppercase"},
	"whitespace": {"White_Space"},
}

func (r patternReader) property(n node, sign, name string) *regex {
	written := `\` + sign + "{" + name + "}"
	if _, err := resyntax.Parse(written, resyntax.Perl); err == nil {
		return &regex{op: reClass, properties: written}
	}
	key := strings.ToLower(strings.NewReplacer("_", "", "-", "").Replace(name))
	if strings.HasPrefix(key, "xid") {
		key = key[1:]
		r.lose(n.span(), "regexes have no property %s; %s, which has a few more characters, stands in for it", name, name[1:])
	}
	parts := derivedProperties[key]
	if unicode.Properties[name] != nil {
		parts = []string{name}
	}
	if parts == nil || sign == "P" {
		r.lose(n.span(), "regexes have no property %s; it is left out of the set", written)
		return nothing
	}
	class := &regex{op: reClass}
	for _, part := range parts {
		if table := unicode.Properties[part]; table != nil {
			class.ranges = append(class.ranges, rangesOf(table)...)
		} else {
			class.properties += `\p{` + part + "}"
		}
	}
	return class
}

func rangesOf(table *unicode.RangeTable) (ranges [][2]rune) {
	add := func(first, last, stride rune) {
		if stride == 1 {
			ranges = append(ranges, [2]rune{first, last})
			return
		}
		for r := first; r <= last; r += stride {
			ranges = append(ranges, [2]rune{r, r})
		}
	}
	for _, r := range table.R16 {
		add(rune(r.Lo), rune(r.Hi), rune(r.Stride))
	}
	for _, r := range table.R32 {
		add(rune(r.Lo), rune(r.Hi), rune(r.Stride))
	}
	return ranges
}
