package syntax

import (
	"slices"
	"strconv"
	"strings"

	"gzl/analysis/diag"
	"gzl/internal/spelling"
)

// Directives lists the directives.
var Directives = []string{
	"@alias", "@allow", "@assume", "@branches", "@compete", "@declare", "@editor", "@embed", "@first_line", "@highlight", "@import",
	"@insert", "@language", "@names", "@precedence", "@prefer", "@prefix", "@replace", "@require", "@reserve", "@scope", "@start",
	"@tie", "@use", "@word",
}

// EditorKeys lists what @editor can set.
var EditorKeys = []string{"comment", "brackets", "quotes", "indent", "outdent"}

// Classes lists what @require can name.
var Classes = []string{"ll", "lalr1", "pgm1", "ielr1", "lr1"}

// Suggest adds to d the correction of a mistyped word, unless that is empty.
func Suggest(d *diag.Diagnostic, word diag.Span, correction string) {
	if correction != "" {
		d.Help = "did you mean " + correction + "?"
		d.Fixes = append(d.Fixes, Replacement("Change to "+correction, word, correction)...)
	}
}

func (p *parser) directive() Statement {
	t := p.next()
	switch t.Text {
	case "@alias":
		return p.alias()
	case "@branches":
		return p.branches()
	case "@compete":
		return &Compete{Tokens: p.operands(",", "a token", Name, Literal, Builtin)}
	case "@declare", "@scope", "@use":
		return p.naming(t)
	case "@names":
		return p.names()
	case "@editor":
		return p.editor()
	case "@embed":
		return p.embed()
	case "@first_line":
		return &FirstLine{Pattern: p.pattern()}
	case "@prefix":
		return &Prefix{Tokens: p.operands(",", "a token", Name, Literal)}
	case "@replace":
		return p.replace()
	case "@tie":
		return &Tie{Tokens: p.ranking()}
	case "@allow":
		return p.allow()
	case "@assume":
		return &Assume{Rules: p.operands(",", "a rule", Name)}
	case "@highlight":
		return p.highlight()
	case "@import":
		return &Import{Path: p.operand("a path in quotes", Literal)}
	case "@insert":
		return p.insert()
	case "@language":
		return p.language()
	case "@precedence":
		return p.precedence()
	case "@prefer":
		return &Prefer{Tokens: p.ranking()}
	case "@require":
		return p.require()
	case "@reserve":
		return &Reserve{Token: p.operand("a token", Name), Words: p.words("a word", Literal, Name)}
	case "@start":
		return &Start{Rule: p.operand("a rule", Name)}
	case "@word":
		if p.seesWord(Builtin, "$never") {
			return &Word{Token: p.next()}
		}
		return &Word{Token: p.operand("a token or $never", Name)}
	default:
		d := p.report(t.Span, t.Text+" is not a directive")
		d.Help = "the directives are " + strings.Join(Directives, ", ")
		Suggest(d, t.Span, spelling.Closest(t.Text, slices.Values(Directives)))
		p.skipStatement()
		return nil
	}
}

// words takes one or more operands, with or without commas between them.
func (p *parser) words(what string, kinds ...Kind) []Token {
	list := p.operands(",", what, kinds...)
	for p.sees(kinds...) {
		list = append(list, p.operands(",", what, kinds...)...)
	}
	return list
}

// keyword takes one of some names, or reports it and returns an absent token.
func (p *parser) keyword(words ...string) Token {
	if p.sees(Name) && slices.Contains(words, p.peek(0).Text) {
		return p.next()
	}
	last := len(words) - 1
	d := p.expected(strings.Join(words[:last], ", ") + " or " + words[last])
	if p.sees(Name) {
		t := p.next()
		Suggest(d, t.Span, spelling.Closest(t.Text, slices.Values(words)))
	}
	return Token{}
}

func (p *parser) allow() *Allow {
	s := &Allow{Trivia: p.operands(",", "a token or rule", Name, Literal)}
	p.acceptWord("in")
	s.In = p.operands(",", "the rule that it is allowed in", Name)
	if p.accept("...") {
		s.Stop = p.operands(",", "a rule to stop at", Name)
	}
	return s
}

func (p *parser) highlight() *Highlight {
	s := &Highlight{}
	p.style(s)
	s.Selectors = p.selectors()
	return s
}

func (p *parser) style(s *Highlight) {
	s.Type = p.operand("a highlight type", Name)
	if p.accept(".") {
		s.Modifiers = p.operands(".", "a modifier", Name)
	}
}

func (p *parser) selectors() (list []Selector) {
	for more := true; more; more = p.accept(",") {
		if p.sees(Name, Literal, Builtin) {
			list = append(list, p.selector())
		} else {
			p.expected("a selector")
		}
	}
	return list
}

func (p *parser) selector() Selector {
	var s Selector
	start := p.peek(0).Span.Start
	for p.sees(Name, Literal, Builtin) {
		s.Steps = append(s.Steps, p.step("a selector", Name, Literal, Builtin))
	}
	if p.accept("(") {
		s.Texts = p.operands(",", "a literal or a regex", Literal, Regex)
		p.expect(")")
	}
	if p.accept("&") {
		s.Next = p.operand("a token", Name, Literal, Builtin)
	}
	s.Span = p.since(start)
	return s
}

// step takes an operand and, after a name, any slot.
func (p *parser) step(what string, kinds ...Kind) Step {
	step := Step{Name: p.operand(what, kinds...)}
	if step.Name.Kind == Name && p.accept(".") {
		step.Slot = p.operand("a slot", Name, Literal)
	}
	return step
}

func (p *parser) region() Step { return p.step("a token, or a rule and its slot", Name, Literal) }

func (p *parser) embed() *Embed {
	s := &Embed{Region: p.region()}
	switch {
	case p.acceptWord("by"):
		s.By = p.step("a rule and the slot that names the language", Name)
		if !s.By.Slot.Present() {
			p.expected(`"." and the slot that names the language`)
		}
	case p.sees(Literal):
		s.Guest = p.next()
	default:
		s.Guest = p.languageName(`a language, a path in quotes or "by"`)
	}
	s.Quiet = p.acceptWord("quietly")
	return s
}

func (p *parser) branches() *Branches {
	s := &Branches{Opening: p.operand("the token that opens the first branch", Name, Literal)}
	p.expect(",")
	s.Region = p.region()
	p.expect(",")
	s.Closing = p.operand("the token that ends the last branch", Name, Literal)
	s.Quiet = p.acceptWord("quietly")
	return s
}

func (p *parser) replace() Statement {
	if p.peek(0).Kind != Name {
		p.expected("a rule or a token with its new definition")
		p.skipStatement()
		return nil
	}
	statement := p.definition()
	switch s := statement.(type) {
	case *TokenDef:
		s.Replaces = true
	case *Rule:
		s.Replaces = !s.Extends.Present()
		if !s.Replaces {
			p.report(s.Extends.Span, Quote(s.Extends.Text)+" adds to a rule, so it cannot follow @replace").Help = `write "->", or leave out @replace`
		}
	}
	return statement
}

func (p *parser) alias() *Alias {
	s := &Alias{}
	for more := true; more; more = p.accept(",") {
		if p.sees(Literal) {
			s.Names = append(s.Names, p.next())
		} else if name := p.languageName("another name for the language"); name.Present() {
			s.Names = append(s.Names, name)
		}
	}
	return s
}

func (p *parser) editor() *Editor {
	s := &Editor{Key: p.keyword(EditorKeys...)}
	if !p.atStatementEnd() {
		s.Values = p.words("a text in quotes", Literal)
	}
	return s
}

func (p *parser) insert() *Insert {
	return &Insert{
		Name:   p.operand("the new token's name", Name),
		When:   p.keyword("after", "before", "for"),
		Tokens: p.operands(",", "a token", Name, Literal, Builtin),
	}
}

// languageName takes a name that may hold "-" and "+", as objective-c does.
func (p *parser) languageName(what string) Token {
	name := p.operand(what, Name)
	for name.Present() && p.touching() && (p.sees(Name, Number) || p.peek(0).Is("-") || p.peek(0).Is("+")) {
		name.Span.End = p.next().Span.End
		name.Text = name.Span.Text()
	}
	return name
}

func (p *parser) language() *Language {
	s := &Language{Name: p.languageName("the language's name")}
	if !p.atStatementEnd() {
		s.Globs = p.words("a glob in quotes", Literal)
	}
	return s
}

func (p *parser) precedence() *Precedence {
	s := &Precedence{}
	for more := true; more; more = p.accept(">") {
		if len(s.Levels) > 0 && p.seesWord(Builtin, "$rest") {
			s.Rest = p.next()
			break
		}
		rung := Rung{Name: p.operand("a level's name", Name)}
		if p.sees(Name) {
			rung.Assoc = p.keyword("left", "right")
		}
		if rung.Name.Present() {
			s.Levels = append(s.Levels, rung)
		}
	}
	return s
}

// ranking takes two or more tokens with ">" between them.
func (p *parser) ranking() []Token {
	tokens := p.operands(">", "a token", Name, Literal)
	if len(tokens) == 1 {
		p.expected(`">" and the token that loses`)
	}
	return tokens
}

func (p *parser) require() *Require {
	s := &Require{Class: p.keyword(Classes...)}
	if s.Class.Text != "ll" {
		return s
	}
	p.expect("(")
	if !p.accept("*") {
		number := p.operand(`a number or "*"`, Number)
		k, err := strconv.ParseInt(number.Text, 10, 32)
		s.K = int(k)
		if number.Present() && (err != nil || k == 0) {
			p.fail(number.Span, "ll(%s) is not a class", number.Text).Help = "write ll(1), ll(2) and so on, or ll(*)"
		}
	}
	p.expect(")")
	return s
}
