package tables

import (
	"regexp/syntax"
	"slices"
	"strings"
	"sync"

	"gzl/internal/analysis/grammar"
	"gzl/internal/table"
)

// DefaultType returns the highlight type that a name suggests, or "". Its last word
// counts, so line_comment and stringLiteral have one, and string_list has none.
func DefaultType(name string) string {
	kind, _ := suggestedType(name)
	return kind
}

// suggestedType also reports whether other words come before the one that counts.
func suggestedType(name string) (kind string, qualified bool) {
	for {
		var word string
		name, word = cutLastWord(name)
		qualified = strings.ContainsFunc(name, isLetter)
		switch word {
		case "comment", "string", "number", "escape":
			return word, qualified
		case "integer", "float":
			return "number", qualified
		case "literal", "lit", "sequence", "token":
		default:
			return "", false
		}
	}
}

func isLower(r rune) bool  { return 'a' <= r && r <= 'z' }
func isUpper(r rune) bool  { return 'A' <= r && r <= 'Z' }
func isLetter(r rune) bool { return isLower(r) || isUpper(r) }

// cutLastWord takes any capitals and then any small letters from the end of a name, and returns them in lower case.
func cutLastWord(name string) (rest, word string) {
	name = name[:strings.LastIndexFunc(name, isLetter)+1]
	rest = strings.TrimRightFunc(strings.TrimRightFunc(name, isLower), isUpper)
	return rest, strings.ToLower(name[len(rest):])
}

func (b *builder) defaultFor(name string) table.StyleID {
	if kind := DefaultType(name); kind != "" && !b.misnamed[name] {
		return b.style(kind, nil)
	}
	return 0
}

// findMisnamed returns the rules and labels that only have a type's word in their name, as
// an expr_string does that holds any expression: they can begin with a plain word of another type.
func findMisnamed(g *grammar.Grammar, single []bool) map[string]bool {
	misnamed := map[string]bool{}
	textless := sync.OnceValue(func() textless { return findTextless(g) })
	check := func(name string, body *grammar.Expr) {
		if kind, qualified := suggestedType(name); qualified && !misnamed[name] {
			o := opening{g: g, kind: kind, textless: textless(), entered: map[grammar.RuleID]bool{}}
			o.textless.visit(body, o.term)
			misnamed[name] = o.word
		}
	}
	for _, rule := range g.Rules {
		if rule.Predicate || single[rule.ID] {
			continue
		}
		check(rule.Name, rule.Body)
		rule.Body.Walk(func(e *grammar.Expr) {
			if e.Label != "" && e.Kids[0].Op != grammar.TokenRef {
				check(e.Label, e)
			}
		})
	}
	return misnamed
}

// An opening looks at the tokens that an expression can begin with.
type opening struct {
	g        *grammar.Grammar
	kind     string
	textless textless
	entered  map[grammar.RuleID]bool
	word     bool // one of the tokens can be a plain word, and is not of the type kind
}

func (o *opening) term(e *grammar.Expr) {
	if e.Op == grammar.TokenRef {
		t := o.g.Tokens[e.Token]
		o.word = o.word || t.Regex != nil && DefaultType(t.Name) != o.kind && matchesWord(t.Regex, o.kind != "number")
		return
	}
	rule := o.g.Rules[e.Rule]
	if kind, qualified := suggestedType(rule.Name); (kind != o.kind || qualified) && !o.entered[e.Rule] {
		o.entered[e.Rule] = true
		o.textless.visit(rule.Body, o.term)
	}
}

// textless knows which rules can match with no token that has text.
type textless struct {
	g     *grammar.Grammar
	rules []bool
}

func findTextless(g *grammar.Grammar) textless {
	t := textless{g, make([]bool, len(g.Rules))}
	users := make([][]*grammar.Rule, len(g.Rules))
	for _, rule := range g.Rules {
		rule.Body.Walk(func(e *grammar.Expr) {
			if e.Op == grammar.RuleRef {
				users[e.Rule] = append(users[e.Rule], rule)
			}
		})
	}
	for work := slices.Clone(g.Rules); len(work) > 0; work = work[1:] {
		if rule := work[0]; !t.rules[rule.ID] && t.visit(rule.Body, func(*grammar.Expr) {}) {
			t.rules[rule.ID] = true
			work = append(work, users[rule.ID]...)
		}
	}
	return t
}

// visit calls first for each token or rule that can come before any text, and reports whether e can match without text.
func (t textless) visit(e *grammar.Expr, first func(*grammar.Expr)) bool {
	switch e.Op {
	case grammar.TokenRef:
		first(e)
		return t.g.Tokens[e.Token].Textless()
	case grammar.RuleRef:
		first(e)
		return t.rules[e.Rule]
	case grammar.Choice, grammar.Priority:
		empty := false
		for _, kid := range e.Kids {
			empty = t.visit(kid, first) || empty
		}
		return empty
	default:
		needsText := slices.ContainsFunc(e.Kids, func(kid *grammar.Expr) bool { return !t.visit(kid, first) })
		if !needsText && e.Sep != nil {
			t.visit(e.Sep, first)
		}
		return !needsText || e.Op == grammar.Optional || e.Op == grammar.Star
	}
}

// matchesWord reports whether a regex matches some text of only ASCII letters, "_" and, if digits is set, digits.
func matchesWord(re *syntax.Regexp, digits bool) bool {
	inWord := func(first, last rune) bool {
		meets := func(low, high rune) bool { return first <= high && low <= last }
		return meets('a', 'z') || meets('A', 'Z') || meets('_', '_') || digits && meets('0', '9')
	}
	matches := func(sub *syntax.Regexp) bool { return matchesWord(sub, digits) }
	switch re.Op {
	case syntax.OpLiteral:
		return !slices.ContainsFunc(re.Rune, func(r rune) bool { return !inWord(r, r) })
	case syntax.OpCharClass:
		return slices.ContainsFunc(slices.Collect(slices.Chunk(re.Rune, 2)), func(pair []rune) bool { return inWord(pair[0], pair[1]) })
	case syntax.OpAlternate:
		return slices.ContainsFunc(re.Sub, matches)
	case syntax.OpStar, syntax.OpQuest:
		return true
	default:
		return !slices.ContainsFunc(re.Sub, func(sub *syntax.Regexp) bool { return !matches(sub) })
	}
}
