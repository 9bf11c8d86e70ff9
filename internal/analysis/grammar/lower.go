package grammar

import (
	"fmt"
	"slices"
	"strings"

	"gzl/analysis/diag"
	"gzl/internal/analysis/syntax"
)

const (
	// MaxExpansionDepth is how long a chain of new expansions may be, each called for
	// by the last. A flag passed down a language's whole expression grammar makes about 50.
	MaxExpansionDepth = 500

	// MaxExpandedSize is how many terms and operators expansions may add to a grammar.
	// JavaScript with its flags adds a few thousand.
	MaxExpandedSize = 200_000

	// maxDisplay is the length in characters at which an argument is cut short in messages.
	maxDisplay = 60
)

// An expansion is a rule with its arguments, waiting to be lowered.
type expansion struct {
	rule  *Rule
	def   *syntax.Rule
	args  []*Expr
	depth int
}

type expansions struct {
	expanded map[string]RuleID // by name and arguments
	queue    []*expansion
	size     int
	halted   bool // a limit was passed
}

func newExpansions() expansions { return expansions{expanded: map[string]RuleID{}} }

// defineRules lowers the rules without parameters, the root file's first, and each expansion that they need.
func (r *resolver) defineRules() {
	for _, file := range r.Syntax {
		for def := range only[*syntax.Rule](file.Statements) {
			if symbol := r.names.globals[def.Name.Text]; symbol != nil && symbol.Statement == def && len(def.Params) == 0 {
				r.addRule(symbol, &expansion{def: def})
			}
		}
	}
	for i := 0; i < len(r.expansions.queue); i++ {
		x := r.expansions.queue[i]
		x.rule.Body = r.lowerRule(x)
		index := 0
		x.rule.Body.Walk(func(e *Expr) {
			if e.Op == Alternative {
				e.Index, index = index, index+1
			}
		})
	}
}

func (r *resolver) addRule(symbol *Symbol, x *expansion) *Rule {
	x.rule = &Rule{
		ID: RuleID(len(r.Rules)), Name: symbol.Name, Display: symbol.Name,
		Span: symbol.Span, Whole: x.def.Span, Doc: x.def.Doc, Hidden: isHidden(symbol.Name),
	}
	r.Rules = append(r.Rules, x.rule)
	r.expansions.queue = append(r.expansions.queue, x)
	symbol.Rules = append(symbol.Rules, x.rule.ID)
	return x.rule
}

func newExpr(op Op, span diag.Span, kids ...*Expr) *Expr {
	return &Expr{Op: op, Span: span, Kids: kids, Token: NoToken, Rule: NoRule, Level: NoLevel}
}

var (
	plainOps   = map[syntax.Op]Op{syntax.Sequence: Sequence, syntax.Choice: Choice, syntax.Priority: Priority, syntax.Alternative: Alternative}
	repeatOps  = map[string]Op{"?": Optional, "*": Star, "+": Plus}
	builtinOps = map[string]Op{"$never": Choice, "$break": AtBreak, "$eof": AtEnd, "$adjacent": Adjacent}
	greeds     = map[string]Greed{"+": Greedy, "-": NonGreedy}
)

// lower translates an expression of x's rule. Until liftPredicates, an Ahead holds its term as a kid.
func (r *resolver) lower(x *expansion, e *syntax.Expr) *Expr {
	if x.args != nil {
		r.expansions.size++
	}
	kids := make([]*Expr, len(e.Kids))
	for i, kid := range e.Kids {
		kids[i] = r.lower(x, kid)
	}
	switch e.Op {
	case syntax.Term:
		return r.lowerTerm(x, e, kids)
	case syntax.Group:
		return kids[0]
	case syntax.Slot:
		nameSlots(kids[0], e.Token.Text)
		return kids[0]
	case syntax.Predicate:
		out := newExpr(Ahead, e.Span, kids...)
		out.Negate = e.Token.Is("!")
		return out
	case syntax.Repeat:
		out := newExpr(repeatOps[e.Token.Text], e.Span, kids...)
		out.Marks = []diag.Span{e.Token.Span}
		if e.Greed.Present() {
			out.Marks = append(out.Marks, e.Greed.Span)
			out.Greed = greeds[e.Greed.Text]
		}
		if e.Sep != nil {
			out.Sep = r.lower(x, e.Sep)
		}
		return out
	default:
		out := newExpr(plainOps[e.Op], e.Span, kids...)
		out.Marks, out.Label = slices.Clone(e.Marks), e.Label.Text
		if level := r.names.bound[e.Level.Span]; level != nil {
			out.Marks, out.Level = []diag.Span{e.Level.Span}, level.Level
		}
		return out
	}
}

func nameSlots(e *Expr, slot string) {
	e.Walk(func(term *Expr) {
		if (term.Op == TokenRef || term.Op == RuleRef || term.Op == anyToken) && !term.Named {
			term.Slot, term.Named = slot, true
		}
	})
}

// lowerTerm gives the empty text for a name that is not bound, which has been reported.
func (r *resolver) lowerTerm(x *expansion, e *syntax.Expr, args []*Expr) *Expr {
	t, symbol := e.Token, r.names.bound[e.Token.Span]
	switch {
	case t.Kind == syntax.Builtin && t.Text == "$any":
		return newExpr(anyToken, e.Span, args...)
	case t.Kind == syntax.Builtin:
		return r.lowerBuiltin(t)
	case t.Kind != syntax.Name:
		return r.tokenRef(r.writtenToken(t), e.Span)
	case symbol == nil:
		return unbound(e.Span)
	case symbol.Kind == TokenSymbol:
		return r.tokenRef(symbol.Token, e.Span)
	case symbol.Kind == ParamSymbol:
		at := slices.IndexFunc(x.def.Params, func(param syntax.Token) bool { return param.Text == t.Text })
		return r.substitute(x.args[at], e.Span, 0)
	default:
		ref := newExpr(RuleRef, e.Span)
		ref.Rule, ref.Slot = r.expand(symbol, args, x.depth+1, e.Span), symbol.Name
		if ref.Rule == NoRule {
			return newExpr(Sequence, e.Span)
		}
		return ref
	}
}

func (r *resolver) lowerBuiltin(t syntax.Token) *Expr {
	if op, ok := builtinOps[t.Text]; ok {
		return newExpr(op, t.Span)
	}
	if id := r.builtinToken(t.Text); id != NoToken {
		return r.tokenRef(id, t.Span)
	}
	if t.Text == "$bol" {
		r.report(diag.Syntax, t.Span, "$bol can only stand before the pattern of a named token").Help = `define one, as in marker: $bol "---";`
	}
	return unbound(t.Span)
}

func unbound(span diag.Span) *Expr {
	e := newExpr(Sequence, span)
	e.Unbound = true
	return e
}

func (r *resolver) tokenRef(id TokenID, span diag.Span) *Expr {
	e := newExpr(TokenRef, span)
	e.Token, e.Slot = id, r.Tokens[id].Display
	return e
}

// within reports whether expansion may go on, and the first time that it may not, says so.
func (r *resolver) within(ok bool, span diag.Span) bool {
	if !r.expansions.halted && (!ok || r.expansions.size > MaxExpandedSize) {
		r.expansions.halted, r.broken = true, true
		r.report(diag.Limit, span, "rules with parameters expand without end here, or to more than %d terms", MaxExpandedSize).Help =
			"a recursive rule must pass on its parameters unchanged, or arguments that do not contain them"
	}
	return !r.expansions.halted
}

// substitute copies an argument, for one use of its parameter.
func (r *resolver) substitute(arg *Expr, use diag.Span, depth int) *Expr {
	r.expansions.size++
	if !r.within(depth <= syntax.MaxNesting, use) {
		return newExpr(Sequence, use)
	}
	e := *arg
	e.Marks, e.Kids = slices.Clone(arg.Marks), nil
	for _, kid := range arg.Kids {
		e.Kids = append(e.Kids, r.substitute(kid, use, depth+1))
	}
	if arg.Sep != nil {
		e.Sep = r.substitute(arg.Sep, use, depth+1)
	}
	return &e
}

// expand returns the rule for a symbol and its arguments, or NoRule past a limit.
func (r *resolver) expand(symbol *Symbol, args []*Expr, depth int, call diag.Span) RuleID {
	if len(args) == 0 {
		return symbol.Rules[0]
	}
	key := []byte(symbol.Name)
	for i := range args {
		args[i] = simplify(args[i], nil)
		key = appendKey(key, args[i])
	}
	if id, ok := r.expansions.expanded[string(key)]; ok {
		return id
	}
	if !r.within(depth <= MaxExpansionDepth, call) {
		return NoRule
	}
	x := &expansion{def: symbol.Statement.(*syntax.Rule), args: args, depth: depth}
	shown := make([]string, len(args))
	for i, arg := range args {
		shown[i] = r.Notation(arg)
		if runes := []rune(shown[i]); len(runes) > maxDisplay {
			shown[i] = string(runes[:maxDisplay]) + "..."
		}
	}
	rule := r.addRule(symbol, x)
	rule.Display += "<" + strings.Join(shown, ", ") + ">"
	r.expansions.expanded[string(key)] = rule.ID
	return rule.ID
}

// appendKey writes all that an argument means, and not where it was written.
func appendKey(key []byte, arg *Expr) []byte {
	arg.Walk(func(e *Expr) {
		key = fmt.Appendf(key, "(%d %d %t %d %d %d %t %t %q", e.Op, len(e.Kids), e.Sep != nil, e.Greed, e.Token, e.Rule, e.Negate, e.Named, e.Slot)
		if e.Unbound {
			key = append(key, e.Span.Text()...)
		}
	})
	return key
}

// liftPredicates makes a rule of each predicate's term. Equal terms share one,
// so later stages can tell that two predicates ask the same.
func (r *resolver) liftPredicates() {
	lifted := map[string]RuleID{}
	for i := 0; i < len(r.Rules); i++ {
		owner := r.Rules[i]
		owner.Body.Walk(func(e *Expr) {
			if e.Op != Ahead {
				return
			}
			term := e.Kids[0]
			key := string(appendKey(nil, term))
			id, known := lifted[key]
			e.Rule, e.Kids = id, nil
			if known {
				return
			}
			e.Rule, lifted[key] = RuleID(len(r.Rules)), RuleID(len(r.Rules))
			r.Rules = append(r.Rules, &Rule{
				ID: e.Rule, Name: owner.Name, Display: owner.Display, Span: e.Span, Whole: e.Span,
				Predicate: true, Assumed: owner.Assumed, Body: newExpr(Alternative, term.Span, term),
			})
		})
	}
}
