package workbench

import (
	"slices"
	"strings"
	"unicode/utf8"

	"gzl/analysis/diag"
	"gzl/grammars"
	"gzl/internal/analysis/grammar"
	"gzl/internal/analysis/syntax"
	"gzl/internal/lists"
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
	head, tail := strings.TrimRightFunc(text[:offset], syntax.IsNamePart), strings.TrimLeftFunc(text[offset:], syntax.IsNamePart)
	word := v.span(len(head), len(text)-len(tail))
	sign, _ := utf8.DecodeLastRuneInString(text[:word.Start])
	start := word.Start
	if strings.ContainsRune("@$%#", sign) {
		start--
	}
	if quoted := v.enclosing(start); quoted.Present() {
		return v.completeQuoted(quoted, text[quoted.Span.Start:word.Start]), word
	}
	before := v.statementBefore(start)
	switch {
	case sign == '%':
		return v.symbols(grammar.LevelSymbol), word
	case sign == '#':
		return v.symbols(grammar.LabelSymbol), word
	case sign == '$':
		return builtins(before), v.span(start, word.End)
	case sign == '@' || len(before) == 0:
		return keywords(syntax.Directives...), v.span(start, word.End)
	case before[0].Text == "@replace" && len(before) > 1:
		return v.completeDefinition(before[1:]), word
	case before[0].Kind == syntax.Directive:
		return v.completeDirective(before), word
	default:
		return v.completeDefinition(before), word
	}
}

// completeQuoted completes a word within a comment, literal or regex, after the text that it has so far.
func (v *View) completeQuoted(quoted syntax.Token, text string) []Completion {
	isRegex := quoted.Kind != syntax.Comment && strings.HasPrefix(text, "/")
	before := v.statementBefore(quoted.Span.Start)
	switch {
	case isRegex && strings.HasSuffix(text, "${"):
		return v.symbols(grammar.TokenSymbol)
	case isRegex && strings.HasSuffix(text, `\k<`):
		return v.symbols(grammar.CaptureSymbol)
	case len(before) == 1 && before[0].Text == "@import" && strings.TrimLeft(text, `"'`) == "gzl:":
		return keywords(grammars.Names()...)
	}
	return nil
}

// builtins returns the built-in names that can follow the start of a statement. $bol and $rest each have one place.
func builtins(before []syntax.Token) []Completion {
	if len(before) > 0 && before[len(before)-1].Is(":") {
		return keywords("$bol")
	}
	if len(before) > 0 && before[0].Text == "@precedence" {
		return keywords("$rest")
	}
	return keywords(lists.Filter(grammar.Builtins, func(name string) bool { return name != "$bol" })...)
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
	return withoutComments(v.file.Tokens[first:end])
}

func (v *View) completeDefinition(before []syntax.Token) []Completion {
	if len(before) < 2 || !before[1].Is(":") {
		return v.completeRule(before)
	}
	last := before[len(before)-1]
	switch {
	case last.Is(":"):
		return builtins(before)
	case last.Kind == syntax.Name && last.Text == "ends":
		return v.symbols(grammar.CaptureSymbol)
	case last.Kind == syntax.Literal || last.Kind == syntax.Regex:
		return keywords("ends")
	}
	return nil
}

func (v *View) completeRule(before []syntax.Token) []Completion {
	arrow := slices.IndexFunc(before, syntax.Token.IsArrow)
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
	return slices.Concat(params, v.symbols(grammar.RuleSymbol, grammar.TokenSymbol), builtins(before))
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
	return lists.Map(texts, func(text string) Completion { return Completion{Kind: kind, Text: text, Doc: manual[text].meaning} })
}
