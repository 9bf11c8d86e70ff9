package workbench

import (
	"slices"
	"strings"
	"unicode/utf8"

	"gzl/analysis/diag"
	"gzl/internal/analysis/grammar"
	"gzl/internal/analysis/syntax"
)

// The kinds of Completion that are not symbols.
const (
	Keyword grammar.SymbolKind = "keyword" // a directive, a built-in name, or a word of a directive
	Style   grammar.SymbolKind = "style"   // a highlight type or modifier
)

// A Completion is a word that can stand at the cursor.
type Completion struct {
	Kind   grammar.SymbolKind
	Text   string
	Detail string
	Doc    string // plain text
}

// Complete returns what can stand at offset, and the word there that it would replace.
func (v *View) Complete(offset int) ([]Completion, diag.Span) {
	text := v.File().Text
	word := v.span(len(strings.TrimRightFunc(text[:offset], syntax.IsNamePart)), len(text)-len(strings.TrimLeftFunc(text[offset:], syntax.IsNamePart)))
	sign, _ := utf8.DecodeLastRuneInString(text[:word.Start])
	start := word.Start
	if strings.ContainsRune("@$%#", sign) {
		start--
	}
	if quoted := v.enclosing(start); quoted.Present() {
		if quoted.Kind != syntax.Comment && quoted.Span.Text()[0] == '/' && strings.HasSuffix(text[:word.Start], "${") {
			return v.symbols(grammar.TokenSymbol), word
		}
		return nil, word
	}
	before := v.statementBefore(start)
	switch {
	case sign == '%':
		return v.symbols(grammar.LevelSymbol), word
	case sign == '#':
		return v.symbols(grammar.LabelSymbol), word
	case sign == '$':
		return keywords(grammar.Builtins...), v.span(start, word.End)
	case sign == '@' || len(before) == 0:
		return keywords(syntax.Directives...), v.span(start, word.End)
	case before[0].Kind == syntax.Directive:
		return v.completeDirective(before), word
	default:
		return v.completeRule(before), word
	}
}

// enclosing returns the comment, literal or regex that offset is inside, or an absent token.
func (v *View) enclosing(offset int) syntax.Token {
	t := v.tokenAt(offset - 1)
	open := t.Kind == syntax.Invalid && strings.ContainsAny(t.Text[:1], `"'/`) || t.Kind == syntax.Comment && !strings.HasSuffix(t.Text, "*/")
	closed := t.Kind == syntax.Literal || t.Kind == syntax.Regex || t.Kind == syntax.Comment
	if open || closed && offset < t.Span.End {
		return t
	}
	return syntax.Token{}
}

// statementBefore returns the tokens of the statement that offset is in, up to there and without comments.
func (v *View) statementBefore(offset int) []syntax.Token {
	end := v.file.TokenFrom(offset)
	head := 0
	for _, statement := range v.file.Statements {
		if start := statement.Head().Span.Start; start < offset {
			head = v.file.TokenFrom(start)
		}
	}
	first := end
	for first > head && !v.file.Tokens[first-1].Is(";") {
		first--
	}
	return slices.DeleteFunc(slices.Clone(v.file.Tokens[first:end]), func(t syntax.Token) bool { return t.Kind == syntax.Comment })
}

func (v *View) completeRule(before []syntax.Token) []Completion {
	arrow := slices.IndexFunc(before, func(t syntax.Token) bool { return t.Is("->") })
	if arrow < 0 {
		return nil
	}
	if before[len(before)-1].Is(".") {
		return v.symbols(grammar.SlotSymbol)
	}
	var params []Completion
	for i, t := range before[:arrow] {
		if i > 0 && t.Kind == syntax.Name {
			params = append(params, Completion{Kind: grammar.ParamSymbol, Text: t.Text})
		}
	}
	return slices.Concat(params, v.symbols(grammar.RuleSymbol, grammar.TokenSymbol), keywords(grammar.Builtins...))
}

func (v *View) completeDirective(before []syntax.Token) []Completion {
	last := before[len(before)-1]
	wantsOperand := last.Kind == syntax.Directive || last.Kind == syntax.Sign
	switch before[0].Text {
	case "@highlight":
		return v.completeHighlight(before)
	case "@start", "@assume":
		return v.symbols(grammar.RuleSymbol)
	case "@word", "@prefer", "@reserve":
		return v.symbols(grammar.TokenSymbol)
	case "@require":
		return keywords(syntax.Classes...)
	case "@allow":
		return v.completeAllow(before, wantsOperand)
	case "@precedence":
		if wantsOperand {
			return v.symbols(grammar.LevelSymbol)
		}
		return keywords("left", "right")
	case "@insert":
		if len(before) == 2 {
			return keywords("after", "before")
		} else if len(before) > 2 {
			return append(v.symbols(grammar.TokenSymbol), keywords("$break", "$eof")...)
		}
	}
	return nil
}

func (v *View) completeAllow(before []syntax.Token, wantsOperand bool) []Completion {
	for i := 2; i < len(before); i++ {
		if before[i].Kind != syntax.Sign && before[i-1].Kind != syntax.Sign { // the trivia's list has ended
			return v.symbols(grammar.RuleSymbol)
		}
	}
	if wantsOperand {
		return v.symbols(grammar.TokenSymbol, grammar.RuleSymbol)
	}
	return keywords("in")
}

func (v *View) completeHighlight(before []syntax.Token) []Completion {
	styleEnd := 2
	for styleEnd < len(before) && before[styleEnd].Is(".") {
		styleEnd += 2
	}
	last := before[len(before)-1]
	switch {
	case len(before) == 1:
		return words(Style, grammar.HighlightTypes)
	case len(before) < styleEnd:
		return words(Style, grammar.HighlightModifiers)
	case last.Is("."):
		slots := v.grammar.Slots(before[len(before)-2].Text)
		return words(grammar.SlotSymbol, slices.DeleteFunc(slots, func(slot string) bool { return strings.ContainsAny(slot[:1], "/$") }))
	case last.Is("&"):
		return v.symbols(grammar.TokenSymbol)
	default:
		return v.symbols(grammar.RuleSymbol, grammar.TokenSymbol, grammar.LabelSymbol)
	}
}

// symbols lists the symbols of some kinds, each name once.
func (v *View) symbols(kinds ...grammar.SymbolKind) []Completion {
	var list []Completion
	seen := map[string]bool{}
	for _, symbol := range v.grammar.Symbols {
		if !slices.Contains(kinds, symbol.Kind) || seen[symbol.Name] {
			continue
		}
		seen[symbol.Name] = true
		c := Completion{Kind: symbol.Kind, Text: symbol.Name, Detail: string(symbol.Kind)}
		switch def := symbol.Statement.(type) {
		case *syntax.TokenDef:
			c.Detail, c.Doc = summary(def), def.Doc
		case *syntax.Rule:
			if symbol.Kind == grammar.RuleSymbol {
				c.Detail, c.Doc = c.Detail+parameters(def), def.Doc
			}
		}
		list = append(list, c)
	}
	return list
}

func keywords(texts ...string) []Completion { return words(Keyword, texts) }

func words(kind grammar.SymbolKind, texts []string) []Completion {
	list := make([]Completion, len(texts))
	for i, text := range texts {
		list[i] = Completion{Kind: kind, Text: text, Doc: manual[text].meaning}
	}
	return list
}
