package importer

import (
	"regexp"
	resyntax "regexp/syntax"
	"slices"
	"strings"
)

// lexerRule defines a token, as a literal if it is one and otherwise as a regex.
func (t *antlrTranslator) lexerRule(n node, comment []string) {
	head, fold := n.one("head"), ignoresCase(n.one("options"), t.fold)
	defined := &token{name: t.name(head.text()), origin: head.span(), comment: comment}
	t.tokens = append(t.tokens, defined)
	w := regexWriter{t, head.text()}
	defined.pattern = "/" + w.patterns(n) + "/" + map[bool]string{true: "i"}[fold]
	if only := loneLiteral(n); only.present() {
		defined.pattern = t.quote(only, fold)
	}
	hidden := 0
	for _, pattern := range n.all("pattern") {
		if t.hides(pattern) {
			hidden++
		}
	}
	switch {
	case n.has("fragment"):
	case hidden == 0:
		t.visible = append(t.visible, defined.name)
	default:
		t.trivia = append(t.trivia, defined.name)
		if hidden < len(n.all("pattern")) {
			t.lose(head.span(), "only some alternatives of %s are skipped; all of it becomes trivia", head.text())
		}
	}
}

func loneLiteral(rule node) node {
	if patterns := rule.all("pattern"); len(patterns) == 1 {
		if pieces := patterns[0].all("piece"); len(pieces) == 1 && len(pieces[0].all()) == 1 && pieces[0].one("member").isLiteral() {
			return pieces[0].one("member")
		}
	}
	return node{}
}

func (n node) isLiteral() bool { return n.present() && n.Name() == "literal" }

// hides reports whether a pattern's commands keep it from the parser, and reports the other commands as lost.
func (t *antlrTranslator) hides(pattern node) (hidden bool) {
	for _, command := range pattern.all("command") {
		switch key := command.one("key").text(); key {
		case "skip":
			hidden = true
		case "channel":
			hidden = hidden || !strings.Contains(command.text(), "DEFAULT_TOKEN_CHANNEL")
		default:
			t.lose(command.span(), "the lexer command %s is dropped", key)
		}
	}
	return hidden
}

// A regexWriter writes the regex of one lexer rule.
type regexWriter struct {
	*antlrTranslator
	rule string
}

// nothing is a regex that matches no text at all.
const nothing = `[^\x{0}-\x{10FFFF}]`

// patterns writes the alternatives of a rule or group, but for those that a regex cannot hold.
func (w regexWriter) patterns(n node) string {
	var alternatives []string
	for _, pattern := range n.all("pattern") {
		w.dropActions(pattern)
		var pieces []string
		for _, piece := range pattern.all("piece") {
			pieces = append(pieces, w.piece(piece))
		}
		if text := strings.TrimSpace(strings.Join(pieces, " ")); text == "" {
			alternatives = append(alternatives, "()")
		} else if !slices.Contains(pieces, nothing) {
			alternatives = append(alternatives, text)
		}
	}
	if len(alternatives) == 0 {
		return nothing
	}
	return strings.Join(alternatives, " | ")
}

func (w regexWriter) piece(n node) string {
	suffix, atom := n.one("suffix").text(), n.one("member", "complement", "group", ".")
	var text string
	switch {
	case atom.Slot() == ".":
		text = "."
	case atom.Slot() == "group":
		text = "(" + w.patterns(atom) + ")"
	case atom.Slot() == "complement":
		text = w.class("^", atom.all("member"))
	case atom.Name() == "token_name":
		text = w.reference(atom)
	case atom.isLiteral():
		runes := unquote(atom.text())
		for _, r := range runes {
			text += regexCharacter(r, specialOutsideClass)
		}
		if len(runes) != 1 && suffix != "" {
			text = "(" + text + ")"
		}
	default:
		text = w.class("", []node{atom})
	}
	return text + suffix
}

func (w regexWriter) reference(n node) string {
	switch name := n.text(); {
	case name == "EOF":
		w.lose(n.span(), "a token cannot match the end of input; this way to end %s is dropped", w.rule)
	case w.leadsTo(name, map[string]bool{}):
		w.lose(n.span(), "a token cannot nest; this way to match %s is dropped, so write it as a rule", w.rule)
	default:
		return "${" + w.tokenReference(n).text + "}"
	}
	return nothing
}

// leadsTo reports whether a lexer rule is the one being written, or uses it.
func (w regexWriter) leadsTo(name string, seen map[string]bool) bool {
	if name == w.rule || seen[name] {
		return name == w.rule
	}
	seen[name] = true
	var uses func(n node) bool
	uses = func(n node) bool {
		if n.present() && n.Slot() == "member" && n.Name() == "token_name" {
			return w.leadsTo(n.text(), seen)
		}
		return slices.ContainsFunc(n.all(), uses)
	}
	return uses(w.lexerRules[name])
}

// class writes single characters, ranges and sets as one class.
func (w regexWriter) class(sign string, members []node) string {
	var items string
	for _, member := range members {
		switch member.Name() {
		case "set":
			items += w.set(member)
		case "range":
			ends := member.all("literal")
			items += w.character(ends[0]) + "-" + w.character(ends[1])
		default:
			items += w.character(member)
		}
	}
	if items == "" {
		return nothing
	}
	return "[" + sign + items + "]"
}

func (w regexWriter) character(n node) string {
	if n.isLiteral() {
		if runes := unquote(n.text()); len(runes) == 1 {
			return regexCharacter(runes[0], specialInClass)
		}
	}
	w.lose(n.span(), "%s is not one character, and is left out of the set", n.text())
	return ""
}

var propertyPattern = regexp.MustCompile(`^\\([pP])\{(?:\w+=)?([^}]*)\}`)

func (w regexWriter) set(n node) string {
	var items strings.Builder
	for text := n.text()[1 : len(n.text())-1]; text != ""; {
		if m := propertyPattern.FindStringSubmatch(text); m != nil {
			property := `\` + m[1] + "{" + m[2] + "}"
			if _, err := resyntax.Parse(property, resyntax.Perl); err != nil {
				property = `\` + m[1] + "{L}"
				w.lose(n.span(), "regexes have no property %s; %s stands in for it", m[2], property)
			}
			items.WriteString(property)
			text = text[len(m[0]):]
			continue
		}
		var r rune
		r, text = nextCharacter(text)
		items.WriteString(regexCharacter(r, specialInClass))
		if len(text) > 1 && text[0] == '-' {
			r, text = nextCharacter(text[1:])
			items.WriteString("-" + regexCharacter(r, specialInClass))
		}
	}
	return items.String()
}
