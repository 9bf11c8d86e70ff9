package grammar

import (
	"fmt"
	"iter"
	"maps"
	"slices"
	"strings"

	"gzl/analysis/diag"
	"gzl/internal/analysis/syntax"
	"gzl/internal/spelling"
)

// Builtins lists the names that start with "$".
var Builtins = []string{"$adjacent", "$align", "$any", "$bol", "$break", "$dedent", "$eof", "$eol", "$indent", "$margin", "$never"}

// maxCorrections is how many undefined names get a suggestion. Each compares with
// every name in the grammar, and nobody reads further than this.
const maxCorrections = 50

// maxSlotOwners is how many rules are searched for a selector's slot, which only
// navigation needs. A node's hidden rules number a few.
const maxSlotOwners = 100

// bind finds the symbol of every name that is used.
func (r *resolver) bind() {
	for _, statement := range r.statements {
		r.names.binding = statement
		if name, _ := definedName(statement); r.names.replaced[statement] {
			r.bindAll("", name)
		}
		switch s := statement.(type) {
		case *syntax.Rule:
			r.bindRule(s)
		case *syntax.TokenDef:
			for _, pattern := range []syntax.Token{s.NotAfter, s.Pattern, s.Follow} {
				r.bindPattern(pattern, r.user(s, s.Name))
			}
		case *syntax.FirstLine:
			r.bindPattern(s.Pattern, &r.names.directives)
		case *syntax.Tie:
			r.bindAll(TokenSymbol, s.Tokens...)
		case *syntax.Prefix:
			r.bindAll(TokenSymbol, s.Tokens...)
		case *syntax.Compete:
			r.bindTerms(&r.names.directives, TokenSymbol, s.Tokens...)
		case *syntax.Start:
			r.bindAll(RuleSymbol, s.Rule)
		case *syntax.Word:
			r.bindParts(&r.names.directives, s.Token)
		case *syntax.Assume:
			r.bindAll(RuleSymbol, s.Rules...)
		case *syntax.Allow:
			r.bindTerms(&r.names.directives, "", s.Trivia...)
			r.bindAll(RuleSymbol, slices.Concat(s.In, s.Stop)...)
		case *syntax.Prefer:
			r.bindAll(TokenSymbol, s.Tokens...)
		case *syntax.Reserve:
			r.bindAll(TokenSymbol, s.Token)
			r.bindAll(TokenSymbol, s.Words...)
		case *syntax.Insert:
			r.bindAll(TokenSymbol, s.Tokens...)
		}
	}
	for _, statement := range r.statements { // last, as slots are sought through what rules use
		r.names.binding = statement
		switch s := statement.(type) {
		case *syntax.Highlight:
			for _, selector := range s.Selectors {
				r.bindSelector(selector)
			}
		case *syntax.Naming:
			r.bindNaming(s)
		case *syntax.Embed:
			r.bindSteps(s.Region, s.By)
		case *syntax.Branches:
			r.bindSteps(s.Region)
			r.bindAll(TokenSymbol, s.Opening, s.Closing)
		}
	}
}

// user returns the symbol that uses what a definition names. A replaced definition uses nothing.
func (r *resolver) user(definition syntax.Statement, name syntax.Token) *Symbol {
	if symbol := r.names.globals[name.Text]; symbol != nil && !r.names.replaced[definition] {
		return symbol
	}
	return &Symbol{}
}

// bindTerms binds operands that are read from the input.
func (r *resolver) bindTerms(user *Symbol, kind SymbolKind, operands ...syntax.Token) {
	for _, symbol := range r.bindAll(kind, operands...) {
		symbol.read = true
		user.uses = append(user.uses, symbol)
	}
}

// bindParts binds tokens of which only the pattern is used.
func (r *resolver) bindParts(user *Symbol, operands ...syntax.Token) {
	for _, symbol := range r.bindAll(TokenSymbol, operands...) {
		symbol.part = true
		user.uses = append(user.uses, symbol)
	}
}

func (r *resolver) mention(name syntax.Token, symbol *Symbol) {
	r.Mentions = append(r.Mentions, Mention{Span: name.NameSpan(), Symbol: symbol})
	r.names.bound[name.Span] = symbol
}

// undefined reports a name, with the candidate that it may be a slip for.
func (r *resolver) undefined(name syntax.Token, candidates iter.Seq[string], format string) *diag.Diagnostic {
	if r.partial {
		return &diag.Diagnostic{}
	}
	d := r.report(diag.Undefined, name.NameSpan(), format, name.Text)
	r.names.corrections++
	if r.names.corrections <= maxCorrections {
		syntax.Suggest(d, name.NameSpan(), spelling.Closest(name.Text, candidates))
	}
	return d
}

// bindAll binds the names among operands to rules or tokens, of one kind unless that is empty.
func (r *resolver) bindAll(kind SymbolKind, operands ...syntax.Token) []*Symbol {
	var symbols []*Symbol
	for _, t := range operands {
		if t.Kind == syntax.Builtin && !slices.Contains(Builtins, t.Text) {
			if d := r.undefined(t, slices.Values(Builtins), "%s is not defined"); d.Help == "" {
				d.Help = "the built-in names are " + strings.Join(Builtins, ", ")
			}
		}
		if t.Kind == syntax.Literal || t.Kind == syntax.Bare {
			if named := r.names.literals[spell(t)]; named != nil {
				symbols = append(symbols, named)
			}
		}
		if t.Kind != syntax.Name {
			continue
		}
		symbol := r.names.globals[t.Text]
		if symbol == nil {
			explainSlashes(r.undefined(t, r.visible, "%s is not defined"), t.Span)
			continue
		}
		r.mention(t, symbol)
		symbols = append(symbols, symbol)
		if kind != "" && symbol.Kind != kind {
			r.report(diag.Undefined, t.Span, "%s is a %s, but a %s is needed here", t.Text, symbol.Kind, kind)
			delete(r.names.bound, t.Span)
		}
	}
	return symbols
}

// visible yields the names that the statement being bound can use.
func (r *resolver) visible(yield func(string) bool) {
	names := slices.Collect(maps.Keys(r.names.globals))
	switch s := r.names.binding.(type) {
	case *syntax.Rule:
		for _, param := range s.Params {
			names = append(names, param.Text)
		}
	case *syntax.Highlight, *syntax.Naming, *syntax.Embed, *syntax.Branches:
		names = slices.AppendSeq(names, maps.Keys(r.names.labels))
	}
	slices.Values(names)(yield)
}

// explainSlashes helps with `"a" /b+/`, which is a choice and not a regex.
func explainSlashes(d *diag.Diagnostic, name diag.Span) {
	if text := name.File.Text; d.Help == "" && strings.HasSuffix(text[:name.Start], "/") {
		d.Help = `a "/" after a term is a prioritized choice; for a regex write (/.../) or .name=/.../`
	}
}

func (r *resolver) bindPattern(pattern syntax.Token, user *Symbol) {
	for _, piece := range pattern.Pieces() {
		r.bindParts(user, piece.Reference())
	}
}

func (r *resolver) bindRule(rule *syntax.Rule) {
	if rule.Extends.Present() {
		r.bindExtension(rule)
	}
	user := r.user(rule, rule.Name)
	rule.Body.Walk(func(e *syntax.Expr) {
		if e.Level.Present() {
			r.bindLevel(e.Level)
		}
		if e.Op != syntax.Term {
			return
		}
		if param := r.names.params[scoped{rule, e.Token.Text}]; param != nil && e.Token.Kind == syntax.Name {
			r.mention(e.Token, param)
		} else {
			r.bindTerms(user, "", e.Token)
			r.bindPattern(e.Token, user)
		}
		if !r.names.replaced[rule] {
			r.checkArguments(e.Token, len(e.Kids))
		}
	})
}

func (r *resolver) bindLevel(name syntax.Token) {
	if level := r.names.levels[name.Text]; level != nil {
		r.mention(name, level)
	} else if d := r.undefined(name, maps.Keys(r.names.levels), "the level %s is not defined"); d.Help == "" {
		d.Help = fmt.Sprintf("declare it, as in @precedence %s left;", name.Text)
	}
}

// checkArguments unbinds a name that is given the wrong number of arguments.
func (r *resolver) checkArguments(name syntax.Token, given int) {
	symbol := r.names.bound[name.Span]
	if symbol == nil || len(symbol.Params()) == given {
		return
	}
	takes := count(len(symbol.Params()), "argument")
	r.report(diag.Undefined, name.Span, "the %s %s takes %s, but is given %d", symbol.Kind, name.Text, takes, given).Related =
		[]diag.Related{{Span: symbol.Span, Message: "it is defined here"}}
	delete(r.names.bound, name.Span)
}

func count(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", n, noun)
}

func (r *resolver) bindSelector(selector syntax.Selector) {
	r.bindSteps(selector.Steps...)
	for _, text := range selector.Texts {
		r.bindPattern(text, &r.names.directives)
	}
	r.bindAll(TokenSymbol, selector.Next)
}

func (r *resolver) bindSteps(steps ...syntax.Step) {
	for _, step := range steps {
		label := r.names.labels[step.Name.Text]
		if label != nil && step.Name.Kind == syntax.Name {
			r.mention(step.Name, label)
		}
		if r.names.bound[step.Name.Span] == nil || r.names.globals[step.Name.Text] != nil {
			r.bindAll("", step.Name)
		}
		if step.Slot.Kind == syntax.Name {
			r.bindSlot(step)
		}
	}
}

// bindSlot binds the slot of a step to each that is written in the step's rule or a hidden
// rule within it, else to the rule or token whose name is the slot by default.
func (r *resolver) bindSlot(step syntax.Step) {
	var owners []*Symbol
	if rule := r.names.globals[step.Name.Text]; rule != nil && rule.Kind == RuleSymbol {
		owners = append(owners, rule)
	}
	for _, rule := range r.names.labelled[step.Name.Text] {
		owners = append(owners, r.user(rule, rule.Name))
	}
	seen := map[*Symbol]bool{}
	for i := 0; i < min(len(owners), maxSlotOwners); i++ {
		rule, _ := owners[i].Statement.(*syntax.Rule)
		for _, rule := range append([]*syntax.Rule{rule}, owners[i].Extensions...) {
			if slot := r.names.slots[scoped{rule, step.Slot.Text}]; slot != nil {
				r.mention(step.Slot, slot)
			}
		}
		for _, used := range owners[i].uses {
			if isHidden(used.Name) && !seen[used] {
				seen[used] = true
				owners = append(owners, used)
			}
		}
	}
	if child := r.names.globals[step.Slot.Text]; child != nil && r.names.bound[step.Slot.Span] == nil {
		r.mention(step.Slot, child)
	}
}
