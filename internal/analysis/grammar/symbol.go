package grammar

import (
	"strings"

	"gzl/analysis/diag"
	"gzl/internal/analysis/syntax"
)

// SymbolKind says what a name stands for.
type SymbolKind string

// The kinds of symbol, as messages call them.
const (
	RuleSymbol    SymbolKind = "rule"
	TokenSymbol   SymbolKind = "token"
	ParamSymbol   SymbolKind = "parameter"
	LevelSymbol   SymbolKind = "level"
	LabelSymbol   SymbolKind = "label"
	SlotSymbol    SymbolKind = "slot"
	CaptureSymbol SymbolKind = "capture"
)

// A Symbol is something that the author named.
type Symbol struct {
	Kind      SymbolKind
	Name      string
	Span      diag.Span        // the name where it is first defined
	Statement syntax.Statement // that holds Span

	Rules []RuleID // of a rule: itself, or its expansions
	Token TokenID  // of a token
	Level LevelID  // of a level

	Extensions []*syntax.Rule // of a rule: the statements that add alternatives to it

	uses []*Symbol // the rules and tokens that its definition names
	part bool      // a token that ${name} or @word names
	read bool      // a token that a rule, @allow or @compete names
}

// A Mention is one place where a symbol's name is written.
type Mention struct {
	Span    diag.Span
	Symbol  *Symbol
	Defines bool
}

// Params returns the parameters of a rule, and nil for any other symbol.
func (s *Symbol) Params() []syntax.Token {
	if s.Kind != RuleSymbol {
		return nil
	}
	return s.Statement.(*syntax.Rule).Params
}

func isHidden(name string) bool { return strings.HasPrefix(name, "_") }

// A scoped name belongs to one rule: a parameter or a slot.
type scoped struct {
	rule *syntax.Rule
	name string
}

// names holds the name spaces.
type names struct {
	globals     map[string]*Symbol // rules and tokens
	levels      map[string]*Symbol
	labels      map[string]*Symbol
	literals    map[spelled]*Symbol       // the token that a literal names; nil if several have its text
	labelled    map[string][]*syntax.Rule // the rules that use each label
	params      map[scoped]*Symbol
	slots       map[scoped]*Symbol
	bound       map[diag.Span]*Symbol     // by the span of each name that was found fit for its place
	replaced    map[syntax.Statement]bool // by an @replace
	directives  Symbol                    // stands for the directives, as a user of other symbols
	binding     syntax.Statement
	corrections int
}

func newNames() names {
	return names{
		globals: map[string]*Symbol{}, levels: map[string]*Symbol{}, labels: map[string]*Symbol{},
		labelled: map[string][]*syntax.Rule{}, params: map[scoped]*Symbol{}, slots: map[scoped]*Symbol{},
		bound: map[diag.Span]*Symbol{}, literals: map[spelled]*Symbol{}, replaced: map[syntax.Statement]bool{},
	}
}

// define records a definition, and makes its symbol unless space has one under key.
func define[K comparable](r *resolver, space map[K]*Symbol, key K, kind SymbolKind, name syntax.Token, in syntax.Statement) *Symbol {
	symbol := space[key]
	if symbol == nil {
		symbol = &Symbol{Kind: kind, Name: name.Text, Span: name.NameSpan(), Statement: in, Token: NoToken, Level: NoLevel}
		space[key] = symbol
		r.Symbols = append(r.Symbols, symbol)
	}
	r.Mentions = append(r.Mentions, Mention{Span: name.NameSpan(), Symbol: symbol, Defines: true})
	return symbol
}

// declare makes a symbol for everything that is defined.
func (r *resolver) declare() {
	r.findReplaced()
	for _, statement := range r.statements {
		switch s := statement.(type) {
		case *syntax.Rule:
			r.declareGlobal(RuleSymbol, s)
			r.declareWithin(s)
		case *syntax.TokenDef:
			r.declareGlobal(TokenSymbol, s)
			r.declareLiteral(s)
		case *syntax.Insert:
			r.declareGlobal(TokenSymbol, s)
		case *syntax.Precedence:
			for _, rung := range s.Levels {
				define(r, r.names.levels, rung.Name.Text, LevelSymbol, rung.Name, s)
			}
		}
	}
	for name, label := range r.names.labels {
		if other := r.names.globals[name]; other != nil && other.Kind == TokenSymbol {
			r.duplicate(label.Span, other.Span, "the label %s has the name of a token, so a selector could mean either", name)
		}
	}
}

func (r *resolver) declareGlobal(kind SymbolKind, in syntax.Statement) {
	name, _ := definedName(in)
	if !name.Present() || r.names.replaced[in] {
		return
	}
	first := define(r, r.names.globals, name.Text, kind, name, in)
	_, inserts := in.(*syntax.Insert)
	_, inserted := first.Statement.(*syntax.Insert)
	imported := first.Span.File != name.Span.File
	if first.Statement == in || inserts && inserted && imported {
		return
	}
	d := r.duplicate(name.Span, first.Span, "%s is already defined as a %s", name.Text, first.Kind)
	if !inserts && r.isImportedBy(first.Span.File, name.Span.File) {
		d.Help = "write @replace before it to replace the imported one"
	}
}

func (r *resolver) declareLiteral(def *syntax.TokenDef) {
	symbol := r.names.globals[def.Name.Text]
	if def.Pattern.Kind != syntax.Literal || def.Ends.Present() || symbol == nil || symbol.Statement != def {
		return
	}
	if _, taken := r.names.literals[spell(def.Pattern)]; taken {
		symbol = nil
	}
	r.names.literals[spell(def.Pattern)] = symbol
}

// declareWithin makes the symbols of a rule's parameters, slots and labels.
func (r *resolver) declareWithin(rule *syntax.Rule) {
	for _, param := range rule.Params {
		if first := define(r, r.names.params, scoped{rule, param.Text}, ParamSymbol, param, rule); first.Span != param.Span {
			r.duplicate(param.Span, first.Span, "%s already has a parameter %s", rule.Name.Text, param.Text)
		}
	}
	rule.Body.Walk(func(e *syntax.Expr) {
		if e.Op == syntax.Slot {
			define(r, r.names.slots, scoped{rule, e.Token.Text}, SlotSymbol, e.Token, rule)
		}
		if label := e.Label; label.Present() {
			define(r, r.names.labels, label.Text, LabelSymbol, label, rule)
			if users := r.names.labelled[label.Text]; len(users) == 0 || users[len(users)-1] != rule {
				r.names.labelled[label.Text] = append(users, rule)
			}
		}
	})
}
