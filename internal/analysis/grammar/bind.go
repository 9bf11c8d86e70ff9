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
var Builtins = []string{"$break", "$dedent", "$eof", "$eol", "$indent", "$never"}

// maxCorrections is how many undefined names get a suggestion. Each compares with
// every name in the grammar, and nobody reads further than this.
const maxCorrections = 50

// maxSlotOwners is how many rules are searched for a selector's slot, which only
// navigation needs. A node's hidden rules number a few.
const maxSlotOwners = 100

// bind finds the symbol of every name that is used.
func (r *resolver) bind() {
	for _, statement := range r.statements {
		r.binding = statement
		switch s := statement.(type) {
		case *syntax.Rule:
			r.bindRule(s)
		case *syntax.TokenDef:
			r.bindPattern(s.Pattern, r.globals[s.Name.Text])
			r.bindPattern(s.Follow, r.globals[s.Name.Text])
		case *syntax.Start:
			r.bindAll(RuleSymbol, s.Rule)
		case *syntax.Word:
			r.roots = append(r.roots, r.bindAll(TokenSymbol, s.Token)...)
		case *syntax.Assume:
			r.bindAll(RuleSymbol, s.Rules...)
		case *syntax.Allow:
			r.roots = append(r.roots, r.bindAll("", s.Trivia...)...)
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
	for s := range only[*syntax.Highlight](r.statements) { // last, as slots are sought through what rules use
		r.binding = s
		for _, selector := range s.Selectors {
			r.bindSelector(selector)
		}
	}
}

func (r *resolver) mention(name syntax.Token, symbol *Symbol) {
	r.Mentions = append(r.Mentions, Mention{Span: name.NameSpan(), Symbol: symbol})
	r.bound[name.Span] = symbol
}

// undefined reports a name, with the candidate that it may be a slip for.
func (r *resolver) undefined(name syntax.Token, candidates iter.Seq[string], format string) *diag.Diagnostic {
	if r.partial {
		return &diag.Diagnostic{}
	}
	d := r.report(diag.Undefined, name.NameSpan(), format, name.Text)
	if r.corrections++; r.corrections <= maxCorrections {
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
			if named := r.literals[spell(t)]; named != nil {
				symbols = append(symbols, named)
			}
		}
		if t.Kind != syntax.Name {
			continue
		}
		symbol := r.globals[t.Text]
		if symbol == nil {
			explainSlashes(r.undefined(t, r.visible, "%s is not defined"), t.Span)
			continue
		}
		r.mention(t, symbol)
		symbols = append(symbols, symbol)
		if kind != "" && symbol.Kind != kind {
			r.report(diag.Undefined, t.Span, "%s is a %s, but a %s is needed here", t.Text, symbol.Kind, kind)
			delete(r.bound, t.Span)
		}
	}
	return symbols
}

// visible yields the names that the statement being bound can use.
func (r *resolver) visible(yield func(string) bool) {
	names := slices.Collect(maps.Keys(r.globals))
	switch s := r.binding.(type) {
	case *syntax.Rule:
		for _, param := range s.Params {
			names = append(names, param.Text)
		}
	case *syntax.Highlight:
		names = slices.AppendSeq(names, maps.Keys(r.labels))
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
		user.uses = append(user.uses, r.bindAll(TokenSymbol, piece.Reference())...)
	}
}

func (r *resolver) bindRule(rule *syntax.Rule) {
	user := r.globals[rule.Name.Text]
	rule.Body.Walk(func(e *syntax.Expr) {
		if e.Level.Present() {
			r.bindLevel(e.Level)
		}
		if e.Op != syntax.Term {
			return
		}
		if param := r.params[scoped{rule, e.Token.Text}]; param != nil && e.Token.Kind == syntax.Name {
			r.mention(e.Token, param)
		} else {
			user.uses = append(user.uses, r.bindAll("", e.Token)...)
			r.bindPattern(e.Token, user)
		}
		r.checkArguments(e.Token, len(e.Kids))
	})
}

func (r *resolver) bindLevel(name syntax.Token) {
	if level := r.levels[name.Text]; level != nil {
		r.mention(name, level)
	} else if d := r.undefined(name, maps.Keys(r.levels), "the level %s is not defined"); d.Help == "" {
		d.Help = fmt.Sprintf("declare it, as in @precedence %s left;", name.Text)
	}
}

// checkArguments unbinds a name that is given the wrong number of arguments.
func (r *resolver) checkArguments(name syntax.Token, given int) {
	symbol := r.bound[name.Span]
	if symbol == nil || len(symbol.Params()) == given {
		return
	}
	takes := fmt.Sprintf("%d arguments", len(symbol.Params()))
	if len(symbol.Params()) == 1 {
		takes = "1 argument"
	}
	r.report(diag.Undefined, name.Span, "the %s %s takes %s, but is given %d", symbol.Kind, name.Text, takes, given).Related =
		[]diag.Related{{Span: symbol.Span, Message: "it is defined here"}}
	delete(r.bound, name.Span)
}

func (r *resolver) bindSelector(selector syntax.Selector) {
	for _, step := range selector.Steps {
		label := r.labels[step.Name.Text]
		if label != nil && step.Name.Kind == syntax.Name {
			r.mention(step.Name, label)
		}
		if r.bound[step.Name.Span] == nil || r.globals[step.Name.Text] != nil {
			r.bindAll("", step.Name)
		}
		if step.Slot.Kind == syntax.Name {
			r.bindSlot(step)
		}
	}
	r.bindAll(TokenSymbol, selector.Next)
}

// bindSlot binds the slot of a step to each that is written in the step's rule or a hidden
// rule within it, else to the rule or token whose name is the slot by default.
func (r *resolver) bindSlot(step syntax.Step) {
	var owners []*Symbol
	if rule := r.globals[step.Name.Text]; rule != nil && rule.Kind == RuleSymbol {
		owners = append(owners, rule)
	}
	for _, rule := range r.labelled[step.Name.Text] {
		owners = append(owners, r.globals[rule.Name.Text])
	}
	seen := map[*Symbol]bool{}
	for i := 0; i < min(len(owners), maxSlotOwners); i++ {
		rule, _ := owners[i].Statement.(*syntax.Rule)
		if slot := r.slots[scoped{rule, step.Slot.Text}]; slot != nil {
			r.mention(step.Slot, slot)
		}
		for _, used := range owners[i].uses {
			if isHidden(used.Name) && !seen[used] {
				seen[used], owners = true, append(owners, used)
			}
		}
	}
	if child := r.globals[step.Slot.Text]; child != nil && r.bound[step.Slot.Span] == nil {
		r.mention(step.Slot, child)
	}
}
