package workbench

import (
	"slices"
	"strings"

	"gzl/grammars"
	"gzl/internal/analysis/grammar"
	"gzl/internal/analysis/syntax"
	"gzl/internal/lists"
)

// completeDirective returns what can follow some tokens, of which the first is a directive.
func (v *View) completeDirective(before []syntax.Token) []Completion {
	last := before[len(before)-1]
	wantsOperand := last.Kind == syntax.Directive || last.Kind == syntax.Sign
	switch before[0].Text {
	case "@highlight":
		return v.completeHighlight(before)
	case "@declare", "@scope", "@use":
		return v.completeNaming(before)
	case "@names":
		return keywords(syntax.NameSettings...)
	case "@start", "@assume":
		return v.symbols(grammar.RuleSymbol)
	case "@prefer", "@prefix", "@reserve", "@tie":
		return v.symbols(grammar.TokenSymbol)
	case "@word":
		return append(v.symbols(grammar.TokenSymbol), keywords("$never")...)
	case "@compete":
		return append(v.symbols(grammar.TokenSymbol), keywords("$any")...)
	case "@replace":
		return v.symbols(grammar.RuleSymbol, grammar.TokenSymbol)
	case "@editor":
		if len(before) == 1 {
			return keywords(syntax.EditorKeys...)
		}
	case "@embed":
		return v.completeEmbed(before)
	case "@branches":
		return v.completeBranches(before)
	case "@require":
		return keywords(syntax.Classes...)
	case "@allow":
		return v.completeAllow(before, wantsOperand)
	case "@precedence":
		if wantsOperand {
			return append(v.symbols(grammar.LevelSymbol), keywords("$rest")...)
		}
		return keywords("left", "right")
	case "@insert":
		if len(before) == 2 {
			return keywords("after", "before", "for")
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

// styleEnd returns the index after the "type.modifier" that follows a directive. It lies past the tokens if that is unfinished.
func styleEnd(before []syntax.Token) int {
	end := 2
	for end < len(before) && before[end].Is(".") {
		end += 2
	}
	return end
}

func (v *View) completeHighlight(before []syntax.Token) []Completion {
	last := before[len(before)-1]
	switch {
	case len(before) == 1:
		return words(Style, grammar.HighlightTypes)
	case len(before) < styleEnd(before):
		return words(Style, grammar.HighlightModifiers)
	case last.Is("&"):
		return v.symbols(grammar.TokenSymbol)
	default:
		return v.completeStep(before)
	}
}

func (v *View) completeNaming(before []syntax.Token) []Completion {
	directive, last := before[0].Text, before[len(before)-1]
	options := 1 // where their parenthesis would stand
	if directive == "@declare" {
		options = styleEnd(before)
	}
	inOptions := options < len(before) && before[options].Is("(") && !slices.ContainsFunc(before, func(t syntax.Token) bool { return t.Is(")") })
	switch {
	case len(before) < options:
		return v.completeHighlight(before)
	case inOptions && last.Kind == syntax.Sign:
		return keywords(syntax.NameOptions[directive]...)
	case inOptions && last.Text == "after":
		return v.symbols(grammar.RuleSymbol, grammar.LabelSymbol)
	case inOptions:
		return nil
	case last.Is("&"):
		return v.symbols(grammar.TokenSymbol)
	}
	return v.completeStep(before)
}

// completeStep returns what a selector can name, or after a ".", the slots of that name.
func (v *View) completeStep(before []syntax.Token) []Completion {
	if !before[len(before)-1].Is(".") {
		return v.symbols(grammar.RuleSymbol, grammar.TokenSymbol, grammar.LabelSymbol)
	}
	slots := v.grammar.Slots(before[len(before)-2].Text)
	return words(grammar.SlotSymbol, slices.DeleteFunc(slots, func(slot string) bool { return strings.ContainsAny(slot[:1], "/$") }))
}

func (v *View) completeEmbed(before []syntax.Token) []Completion {
	regionEnd := 2
	if len(before) > 2 && before[2].Is(".") {
		regionEnd = 4
	}
	switch {
	case len(before) < regionEnd || before[len(before)-1].Is(".") || len(before) == regionEnd+1 && before[regionEnd].Text == "by":
		return v.completeStep(before)
	case len(before) == regionEnd:
		return keywords(append(v.languages(), "by")...)
	default:
		return keywords("quietly")
	}
}

// languages returns the names of the bundled languages and of the linked ones, sorted.
func (v *View) languages() []string {
	names := slices.Clone(grammars.Names())
	for _, g := range v.grammars() {
		if g.Language.Name != "" {
			names = append(names, g.Language.Name)
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}

func (v *View) completeBranches(before []syntax.Token) []Completion {
	commas := len(lists.Filter(before, func(t syntax.Token) bool { return t.Is(",") }))
	switch {
	case commas == 1:
		return v.completeStep(before)
	case commas > 1 && !before[len(before)-1].Is(","):
		return keywords("quietly")
	default:
		return v.symbols(grammar.TokenSymbol)
	}
}
