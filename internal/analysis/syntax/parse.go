package syntax

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"gzl/analysis/diag"
)

// Parse reads a file. It always returns a tree, with every error in order of place.
func Parse(source *diag.File) (*File, []diag.Diagnostic) {
	r := &reporter{file: source}
	file := &File{Source: source}
	if r.readable() {
		file.Tokens = scan(r)
		file.Statements = newParser(r, file.Tokens).statements()
		attachDocs(file)
	}
	file.Broken = len(r.found) > 0
	slices.SortStableFunc(r.found, func(a, b diag.Diagnostic) int { return cmp.Compare(a.Span.Start, b.Span.Start) })
	return file, r.found
}

// errorGap is how many tokens must follow an error before another in the same statement is believed.
const errorGap = 3

type parser struct {
	*reporter
	tokens []Token // without comments, and ending in End
	at     int
	quiet  int // no error is reported before this token
	depth  int
	groups int // open parentheses
	angles int // open argument lists
}

func newParser(r *reporter, tokens []Token) *parser {
	p := &parser{reporter: r, tokens: make([]Token, 0, len(tokens)+1)}
	for _, t := range tokens {
		if t.Kind != Comment {
			p.tokens = append(p.tokens, t)
		}
	}
	p.tokens = append(p.tokens, Token{Kind: End, Span: r.span(len(r.file.Text), len(r.file.Text))})
	return p
}

func (p *parser) peek(ahead int) Token { return p.tokens[min(p.at+ahead, len(p.tokens)-1)] }

func (p *parser) next() Token {
	t := p.peek(0)
	if t.Kind != End {
		p.at++
	}
	return t
}

// accept takes the next token if it is the given sign.
func (p *parser) accept(sign string) bool {
	ok := p.peek(0).Is(sign)
	if ok {
		p.at++
	}
	return ok
}

// end returns where the last token taken ends.
func (p *parser) end() int { return p.tokens[max(p.at-1, 0)].Span.End }

// touching reports whether the next token directly follows the last.
func (p *parser) touching() bool { return p.peek(0).Span.Start == p.end() }

// since returns the span from start through the last token taken, or an empty one after it.
func (p *parser) since(start int) diag.Span { return p.span(min(start, p.end()), p.end()) }

// fail reports an error, unless it may follow from an earlier one.
func (p *parser) fail(span diag.Span, format string, args ...any) *diag.Diagnostic {
	consequent := p.at < p.quiet || p.peek(0).Kind == Invalid
	p.quiet = max(p.quiet, p.at+errorGap)
	if consequent {
		return &diag.Diagnostic{}
	}
	return p.report(span, fmt.Sprintf(format, args...))
}

// expected reports that the next token is not what was wanted.
func (p *parser) expected(what string) *diag.Diagnostic {
	if p.atBoundary() {
		return p.fail(p.span(p.end(), p.end()), "missing %s", what)
	}
	return p.fail(p.peek(0).Span, "expected %s, found %s", what, describe(p.peek(0)))
}

func describe(t Token) string {
	switch t.Kind {
	case Literal:
		return "a literal"
	case Regex:
		return "a regex"
	default:
		return Quote(t.Span.Text())
	}
}

// expect takes a sign, or reports that it is missing.
func (p *parser) expect(sign string) {
	if !p.accept(sign) {
		p.expected(Quote(sign)).Fixes = Replacement("Insert "+Quote(sign), p.span(p.end(), p.end()), sign)
	}
}

// sees reports whether the next token is of one of the kinds, and part of this statement.
func (p *parser) sees(kinds ...Kind) bool {
	return slices.Contains(kinds, p.peek(0).Kind) && !p.atBoundary()
}

// seesWord is sees for one name.
func (p *parser) seesWord(kind Kind, word string) bool { return p.sees(kind) && p.peek(0).Text == word }

// acceptWord takes the next token if it is the given name.
func (p *parser) acceptWord(word string) bool {
	ok := p.seesWord(Name, word)
	if ok {
		p.at++
	}
	return ok
}

// operand takes a token of one of the kinds, or reports it and returns an absent one.
func (p *parser) operand(what string, kinds ...Kind) Token {
	if p.sees(kinds...) {
		return p.next()
	}
	p.expected(what)
	return Token{}
}

// operands takes one or more operands with a sign between them, and returns those present.
func (p *parser) operands(sign, what string, kinds ...Kind) []Token {
	var list []Token
	for more := true; more; more = p.accept(sign) {
		if t := p.operand(what, kinds...); t.Present() {
			list = append(list, t)
		}
	}
	return list
}

// atBoundary reports whether the file ends here, or another statement plainly starts.
func (p *parser) atBoundary() bool {
	switch p.peek(0).Kind {
	case End, Directive:
		return true
	case Name:
		after := 1
		if p.peek(1).Is("<") {
			for after++; p.peek(after).Kind == Name || p.peek(after).Is(","); {
				after++
			}
			return p.peek(after).Is(">") && p.peek(after+1).IsArrow()
		}
		return p.peek(after).IsArrow() || p.peek(after).Is(":") || p.peek(after).Is("=") && p.startsLine()
	default:
		return false
	}
}

// startsLine reports whether the next token is in the first column, and is no slot's name.
func (p *parser) startsLine() bool {
	return p.at > 0 && !p.tokens[p.at-1].Is(".") && isLineEnd(p.file.Text[p.peek(0).Span.Start-1])
}

func (p *parser) atStatementEnd() bool { return p.peek(0).Is(";") || p.atBoundary() }

// skipStatement passes over the rest of a statement in silence, up to its ";".
func (p *parser) skipStatement() {
	for !p.atStatementEnd() {
		p.next()
	}
	p.quiet = p.at + 1
}

func (p *parser) statements() []Statement {
	var list []Statement
	for p.peek(0).Kind != End && !p.full() {
		start := p.peek(0).Span.Start
		p.quiet = 0
		statement := p.statement()
		if !p.atStatementEnd() {
			p.expected(`";"`)
			p.skipStatement()
		}
		p.expect(";")
		if statement != nil {
			*statement.Head() = Header{Span: p.since(start), Lead: start}
			list = append(list, statement)
		}
	}
	return list
}

// statement reads one statement up to its ";". It returns nil if nothing of it can be used.
func (p *parser) statement() Statement {
	switch p.peek(0).Kind {
	case Directive:
		return p.directive()
	case Name:
		return p.definition()
	default:
		p.expected("a rule, a token or a directive")
		p.skipStatement()
		return nil
	}
}

func (p *parser) definition() Statement {
	rule := &Rule{Name: p.next()}
	if p.peek(0).Is(":") && p.definesToken() {
		p.next()
		return p.tokenDef(rule.Name)
	}
	if !p.peek(1).Is("-") && p.accept("<") {
		rule.Params = p.operands(",", "a parameter's name", Name)
		p.expect(">")
	}
	switch {
	case p.accept("->"):
	case p.peek(0).IsArrow():
		rule.Extends = p.next()
	case !p.wrongArrow(rule.Name):
		return nil
	}
	rule.Body = p.choice(p.alternative)
	return rule
}

// definesToken reports whether what follows the ":" at the cursor is meant as a token.
func (p *parser) definesToken() bool {
	p.at++
	defer func(colon int) { p.at = colon }(p.at - 1)
	if p.seesWord(Builtin, "$bol") {
		return true
	}
	if p.sees(Literal, Regex, Invalid) {
		p.next()
	}
	return p.atStatementEnd() || p.peek(0).Is("!") || p.peek(0).Kind == Invalid || p.seesWord(Name, "ends")
}

func (p *parser) tokenDef(name Token) *TokenDef {
	def := &TokenDef{Name: name}
	if p.seesWord(Builtin, "$bol") {
		def.NotAfter = p.next()
	} else if p.accept("!") {
		def.NotAfter = p.pattern()
	}
	def.Pattern = p.pattern()
	if p.accept("!") {
		def.Follow = p.pattern()
	}
	if p.acceptWord("ends") {
		def.Ends = p.operand("a capture's name", Name)
	}
	return def
}

func (p *parser) pattern() Token { return p.operand("a literal or a regex", Literal, Regex) }

// wrongArrow reports what stands in place of "->", and whether a rule's body follows all the same.
func (p *parser) wrongArrow(name Token) bool {
	start := p.peek(0).Span.Start
	d := p.expected(`"->" or ":"`)
	for p.peek(0).Kind == Sign && strings.Contains(":=<->", p.peek(0).Text) {
		p.next()
	}
	arrow := p.since(start)
	if arrow.Text() == "" {
		if p.atStatementEnd() {
			return false
		}
		d.Fixes = Replacement(`Insert "->"`, arrow, " ->")
		return true
	}
	d.Span, d.Message = arrow, fmt.Sprintf(`a rule is defined with "->", not %s`, Quote(arrow.Text()))
	d.Help = fmt.Sprintf("write %s -> ...;", name.Text)
	if arrow.Text() == ":" {
		d.Message = `":" defines a token, which is one literal or one regex`
		d.Help = "for a rule, " + d.Help
	}
	text := "->"
	if start == name.Span.End {
		text = " ->"
	}
	d.Fixes = Replacement(`Define a rule with "->"`, arrow, text)
	return true
}
