package grammar

import (
	"slices"

	"gzl/analysis/diag"
	"gzl/internal/analysis/syntax"
)

// definedName returns the name that a statement defines, and whether it follows @replace.
// The name is absent for a directive, and for a rule that only adds to another.
func definedName(statement syntax.Statement) (name syntax.Token, replaces bool) {
	switch s := statement.(type) {
	case *syntax.Rule:
		if !s.Extends.Present() {
			return s.Name, s.Replaces
		}
	case *syntax.TokenDef:
		return s.Name, s.Replaces
	case *syntax.Insert:
		return s.Name, false
	}
	return syntax.Token{}, false
}

// isDialect reports whether a file replaces or adds to a definition.
func isDialect(file *syntax.File) bool {
	return slices.ContainsFunc(file.Statements, func(statement syntax.Statement) bool {
		rule, isRule := statement.(*syntax.Rule)
		_, replaces := definedName(statement)
		return replaces || isRule && rule.Extends.Present()
	})
}

// findReplaced notes the statements that an @replace takes the place of: all that
// define or add to its name in the files that its own file imports.
func (r *resolver) findReplaced() {
	byName := map[string][]syntax.Statement{}
	for _, statement := range r.statements {
		name, replaces := definedName(statement)
		if rule, ok := statement.(*syntax.Rule); ok {
			name = rule.Name
		}
		if replaces {
			r.replace(name, byName[name.Text])
		}
		byName[name.Text] = append(byName[name.Text], statement)
	}
}

func (r *resolver) replace(name syntax.Token, earlier []syntax.Statement) {
	found := false
	for _, statement := range earlier {
		if r.isImportedBy(statement.Head().Span.File, name.Span.File) {
			r.names.replaced[statement] = true
			found = true
		}
	}
	if !found && !r.partial {
		r.report(diag.Undefined, name.Span, "no imported file defines %s, so there is nothing to replace", name.Text).Help =
			"leave out @replace, or import the file that defines it"
	}
}

// bindExtension attaches "name |-> ..." to the rule that it adds to.
func (r *resolver) bindExtension(rule *syntax.Rule) {
	r.bindAll(RuleSymbol, rule.Name)
	symbol := r.names.bound[rule.Name.Span]
	if symbol == nil || r.names.replaced[rule] {
		return
	}
	if len(symbol.Params()) != len(rule.Params) {
		r.report(diag.Undefined, rule.Name.Span, "%s is defined with %s, so what adds to it must name as many", symbol.Name, count(len(symbol.Params()), "parameter")).Related =
			[]diag.Related{{Span: symbol.Span, Message: "it is defined here"}}
		return
	}
	symbol.Extensions = append(symbol.Extensions, rule)
}

// lowerRule translates a rule's definition and the alternatives that are added to it.
func (r *resolver) lowerRule(x *expansion) *Expr {
	body := r.lower(x, x.def.Body)
	for _, def := range r.names.globals[x.rule.Name].Extensions {
		x.def = def
		op := Choice
		if def.Extends.Is("/->") {
			op = Priority
		}
		mark := def.Extends.Span
		mark.End = mark.Start + len("|")
		body = newExpr(op, def.Span, body, r.lower(x, def.Body))
		body.Marks = []diag.Span{mark}
	}
	return body
}
