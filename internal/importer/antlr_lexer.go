package importer

import (
	resyntax "regexp/syntax"
	"slices"
	"strconv"
	"strings"

	"gzl/internal/analysis/pattern"
	"gzl/internal/lists"
)

// An antlrLexer holds the lexer rules of some ANTLR files.
type antlrLexer struct {
	*draft
	defs     []*definition
	byName   map[string]*definition
	kinds    map[string]string // from a literal's text to the rule that is just that literal
	modes    []*mode           // the first is the default
	lexemes  []*lexeme         // of two that match alike, ANTLR takes the earlier
	form     lexerForm
	layout   bool // the layout tokens stand for some of its own
	hostCode bool // code may change its tokens or its mode
}

// A mode is a set of lexemes that are tried together.
type mode struct {
	name   string
	number rune
	head   node // absent for the default
}

// A lexeme is one way in which ANTLR's lexer makes a token. It becomes a token of .gzl.
type lexeme struct {
	def   *definition
	mode  *mode
	kind  string // the token type that the parser sees
	body  *regex
	atEnd bool // it matches only at the end of the input

	joined      bool // body has a way that runs to the end of the input; see joinEnd
	atLineStart bool
	canBeEmpty  bool // body cannot, but the lexeme also changes the mode without reading

	hidden, more bool
	moves        []move

	name     string           // in .gzl; for a literal that only parser rules have, that literal
	source   string           // its pattern, as written in .gzl
	compiled *resyntax.Regexp // nil if source has an error
	pattern  *pattern.Pattern
	trivium  string  // what @allow names for it; "" for a visible one, or one within a trivia rule
	twin     *lexeme // an earlier one that stands for it
	head     *lexeme // the first part of one that "more" joined; it has only a body and a pattern
	hides    *lexeme // a visible one of another mode, with the same pattern
	mixed    bool    // it does not compete, as the parser's state does not tell whether the lexer would try it
}

// A move changes the stack of modes. With no mode it pops.
type move struct {
	to   *mode
	push bool
}

const defaultMode = "DEFAULT_MODE"

func readLexer(d *draft, files []node, form lexerForm) *antlrLexer {
	l := &antlrLexer{draft: d, form: form, byName: map[string]*definition{}, kinds: map[string]string{}}
	l.mode(defaultMode)
	type ruleInMode struct {
		rule node
		mode *mode
	}
	var sources []ruleInMode
	for _, file := range files {
		current, comments, fold := l.modes[0], file.comments(), foldsCase(file, files)
		for _, n := range file.all("lexer_rule", "mode") {
			head := n.one("head")
			if n.Slot() == "mode" {
				current = l.mode(head.text())
				current.head = head
			} else if l.byName[head.text()] == nil {
				def := &definition{name: head.text(), origin: head.span(), comment: comments[n.span().Start], fold: ignoresCase(n, fold)}
				l.byName[def.name] = def
				l.defs, sources = append(l.defs, def), append(sources, ruleInMode{n, current})
			}
		}
		if file.one("lexer_rule").present() {
			l.reportHostClass(file)
		}
	}
	for i, def := range l.defs {
		l.readRule(def, sources[i].rule, sources[i].mode)
	}
	if form.joinsEnds {
		l.joinEnds()
	}
	settle(l.defs, form.nesting)
	l.settleLexemes()
	return l
}

// mode returns the mode with a name or a number.
func (l *antlrLexer) mode(name string) *mode {
	at := slices.IndexFunc(l.modes, func(m *mode) bool { return m.name == name || strconv.Itoa(int(m.number)) == name })
	if at < 0 {
		at, l.modes = len(l.modes), append(l.modes, &mode{name: name, number: rune(len(l.modes))})
	}
	return l.modes[at]
}

// reportHostClass reports the code round a lexer, which can add, drop and change tokens.
func (l *antlrLexer) reportHostClass(file node) {
	if class := optionOf(file, "superClass"); class.present() && file.has("lexer") {
		l.hostCode = true
		l.lose(class.span(), "the lexer's base class is code, and is dropped; the tokens differ if it changes them")
	}
	for _, action := range file.all("named_action") {
		if text := action.text(); strings.Contains(text[:strings.IndexByte(text, '{')], "members") && (file.has("lexer") || action.has("lexer")) {
			l.hostCode = true
			l.lose(action.span(), "the lexer's members are code, and are dropped; the tokens differ if they change them")
		}
	}
}

// readRule makes a lexeme for each run of alternatives that have the same commands.
func (l *antlrLexer) readRule(def *definition, n node, m *mode) {
	var own []*lexeme
	var previous string
	def.written = nothing
	for _, alternative := range n.all("pattern") {
		var commands string
		for _, command := range alternative.all("command") {
			commands += command.text() + ","
		}
		for _, way := range (patternReader{l, def}).pattern(alternative).alternatives() {
			way, atLineStart := way.takeLineStart()
			if len(own) == 0 || commands != previous || atLineStart != own[len(own)-1].atLineStart {
				x := &lexeme{def: def, mode: m, kind: def.name, body: nothing, atLineStart: atLineStart}
				own, previous = append(own, l.command(x, alternative)), commands
			}
			def.written, own[len(own)-1].body = oneOf(def.written, way), oneOf(own[len(own)-1].body, way)
		}
	}
	if n.has("fragment") || len(own) == 0 {
		return
	}
	if len(own) == 1 {
		own[0].body = def.written
	}
	if def.pops {
		own[0].moves = append(own[0].moves, move{})
	}
	if text := string(def.written.text); isAlias(n.one("pattern")) && text != "" && l.kinds[text] == "" {
		l.kinds[text] = def.name
	}
	l.lexemes = append(l.lexemes, own...)
}

// isAlias reports whether a pattern has one of the forms in which ANTLR lets a parser rule write it as its literal.
func isAlias(pattern node) bool {
	parts := pattern.all("piece", "action")
	if len(parts) == 2 {
		return parts[0].Slot() == "piece" && parts[1].Slot() == "action" && !pattern.one("command").present()
	}
	return len(parts) == 1
}

// command applies an alternative's commands. Of skip, more and type the last one counts, as does the last channel.
func (l *antlrLexer) command(x *lexeme, alternative node) *lexeme {
	last, offChannel := "", false
	for _, command := range alternative.all("command") {
		key, value := command.one("key").text(), command.one("value").text()
		switch key {
		case "skip", "more":
			last = key
		case "channel":
			offChannel = value != "DEFAULT_TOKEN_CHANNEL" && value != "0"
		case "type":
			last, x.kind = key, value
			if value == "EOF" {
				l.lose(command.span(), "to ANTLR the input ends at this token; here it is an error")
			} else if _, err := strconv.Atoi(value); err == nil {
				l.lose(command.span(), "tokens have no numbers here, so no rule takes this one; write the name of the type")
			}
		case "mode", "pushMode":
			x.moves = append(x.moves, move{l.mode(value), key == "pushMode"})
		case "popMode":
			x.moves = append(x.moves, move{})
		default:
			l.lose(command.span(), "the lexer command %s is dropped", key)
		}
	}
	x.hidden, x.more = last == "skip" || offChannel, last == "more"
	return x
}

// settleLexemes gives each lexeme a body that a token can have. A way to end at EOF becomes a lexeme of its own.
// The empty text goes, since ANTLR would find it again and again.
func (l *antlrLexer) settleLexemes() {
	var settled []*lexeme
	for _, x := range l.lexemes {
		def := x.def
		if x.body != def.written {
			def = &definition{}
			def.define(x.body)
		}
		atEnd := *x
		x.body, atEnd.body, atEnd.atEnd = def.body.nonEmpty(), def.atEnd.nonEmpty(), true
		x.canBeEmpty = def.empty && x.hidden && len(x.moves) > 0
		settled = append(settled, x, &atEnd)
		if def.empty && !x.hidden && len(x.moves) > 0 {
			l.lose(x.def.origin, "%s no longer matches the empty text", x.def.name)
		}
	}
	l.lexemes = slices.DeleteFunc(settled, func(x *lexeme) bool { return x.body == nothing && !x.canBeEmpty })
	l.joinMore()
}

// literalKind returns the token type of a literal in a parser rule, defining it if no lexer rule does.
func (l *antlrLexer) literalKind(n node, fold bool) string {
	text := unquote(n.text())
	if l.kinds[string(text)] == "" {
		def := &definition{origin: n.span(), fold: fold, body: textOf(text)}
		x := &lexeme{def: def, mode: l.modes[0], kind: n.text(), body: def.body}
		x.name = x.body.asLiteral(fold)
		if x.name == "" {
			def.name = "text"
		}
		at := slices.IndexFunc(l.lexemes, func(x *lexeme) bool { return x.def.written != nil })
		if at < 0 {
			at = len(l.lexemes)
		}
		l.kinds[string(text)], l.lexemes = x.kind, slices.Insert(l.lexemes, at, x)
	}
	return l.kinds[string(text)]
}

func (l *antlrLexer) in(m *mode) []*lexeme {
	return lists.Filter(l.lexemes, func(x *lexeme) bool { return x.mode == m })
}

// entered returns the mode that a lexeme's last move enters, or nil.
func (x *lexeme) entered() *mode {
	if len(x.moves) == 0 {
		return nil
	}
	return x.moves[len(x.moves)-1].to
}

// dropIdleModes drops the lexemes of the modes that nothing enters.
func (l *antlrLexer) dropIdleModes(alsoEntered func(*mode) bool) {
	used := lists.Filter(l.modes, func(m *mode) bool { return m == l.modes[0] || alsoEntered(m) })
	for i := 0; i < len(used); i++ {
		for _, x := range l.in(used[i]) {
			for _, step := range x.moves {
				if step.to != nil && !slices.Contains(used, step.to) {
					used = append(used, step.to)
				}
			}
		}
	}
	l.lexemes = slices.DeleteFunc(l.lexemes, func(x *lexeme) bool { return !slices.Contains(used, x.mode) })
}
