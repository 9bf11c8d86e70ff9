package grammar

import (
	"slices"

	"github.com/bmatcuk/doublestar/v4"

	"gzl/analysis/diag"
	"gzl/internal/analysis/syntax"
)

// chooseStart takes the root file's @start, else its first rule. A root file with
// no rule of its own only adds to what it imports, and starts where that does.
func (r *resolver) chooseStart() {
	for _, file := range r.Syntax {
		if s := single[*syntax.Start](r, file, "@start"); s != nil {
			r.checkArguments(s.Rule, 0)
			if symbol := r.bound[s.Rule.Span]; symbol != nil {
				r.Start = symbol.Rules[0]
			}
			return
		}
		if first := slices.IndexFunc(r.Rules, func(rule *Rule) bool {
			return rule.Span.File == file.Source && len(r.globals[rule.Name].Params()) == 0
		}); first >= 0 {
			r.Start = RuleID(first)
			return
		}
	}
	if !r.broken {
		r.report(diag.Undefined, diag.Span{File: r.Files[0]}, "this grammar has no rule to start at").Help =
			`write one, as in start -> "text";`
	}
}

func (r *resolver) applyDirectives() {
	r.applyLanguage()
	r.applyPrefers()
	for _, file := range slices.Backward(r.Syntax) { // so that the root file decides
		if s := single[*syntax.Word](r, file, "@word"); s != nil {
			r.Word = r.textToken(s.Token)
		}
	}
	for _, statement := range r.statements {
		switch s := statement.(type) {
		case *syntax.Allow:
			r.applyAllow(s)
		case *syntax.Assume:
			for _, id := range r.operandRules(s.Rules) {
				r.Rules[id].Assumed = true
			}
		case *syntax.Reserve:
			r.applyReserve(s)
		case *syntax.Insert:
			r.applyInsert(s)
		case *syntax.Require:
			if s.Class.Present() {
				r.Requires = append(r.Requires, Require{Class: s.Class.Text, K: s.K, Span: s.Span})
			}
		}
	}
	for _, t := range r.Tokens {
		slices.Sort(t.Reserved)
		t.Reserved = slices.Compact(t.Reserved)
	}
	for _, rule := range r.Rules {
		rule.Assumed = r.Rules[r.globals[rule.Name].Rules[0]].Assumed // a predicate goes with its rule
	}
}

func (r *resolver) applyLanguage() {
	s := single[*syntax.Language](r, r.Syntax[0], "@language")
	if s == nil {
		return
	}
	r.Language = Language{Name: s.Name.Text, Span: s.Span}
	for _, glob := range s.Globs {
		if glob.Text == "" || !doublestar.ValidatePattern(glob.Text) {
			r.report(diag.Syntax, glob.Span, "%s is not a valid glob", syntax.Quote(glob.Text))
			continue
		}
		r.Language.Globs = append(r.Language.Globs, glob.Text)
	}
}

// operandRules returns the rules that some names stand for, every expansion included.
func (r *resolver) operandRules(operands []syntax.Token) []RuleID {
	var ids []RuleID
	for _, t := range operands {
		if symbol := r.bound[t.Span]; symbol != nil {
			ids = append(ids, symbol.Rules...)
		}
	}
	return ids
}

// textToken returns the token that an operand names, or NoToken unless it is one that matches text.
func (r *resolver) textToken(t syntax.Token) TokenID {
	id := r.operandToken(t)
	if id != NoToken && r.Tokens[id].Kind == Inserted {
		r.report(diag.Undefined, t.Span, "%s is an inserted token, but one that matches text is needed here", t.Text)
		return NoToken
	}
	return id
}

func (r *resolver) applyAllow(s *syntax.Allow) {
	in, stop := r.operandRules(s.In), r.operandRules(s.Stop)
	for _, t := range s.Trivia {
		r.checkArguments(t, 0)
		allow := Allow{Token: r.textToken(t), Rule: NoRule, In: in, Stop: stop, Span: s.Span}
		if ids := r.operandRules([]syntax.Token{t}); len(ids) > 0 && !isNever(r.Rules[ids[0]].Body) {
			allow.Rule = ids[0]
		}
		if allow.Token != NoToken || allow.Rule != NoRule {
			r.Allows = append(r.Allows, allow)
		}
	}
}

func (r *resolver) applyReserve(s *syntax.Reserve) {
	owner := r.textToken(s.Token)
	if owner == NoToken {
		return
	}
	t := r.Tokens[owner]
	for _, word := range s.Words {
		switch id := r.operandToken(word); {
		case id == NoToken:
		case r.Tokens[id].Kind != Literal:
			r.report(diag.Undefined, word.Span, "%s is not a literal, so it cannot be reserved", word.Text)
		default:
			t.Reserved = append(t.Reserved, id)
		}
	}
}

func (r *resolver) applyInsert(s *syntax.Insert) {
	symbol := r.globals[s.Name.Text]
	if symbol == nil || symbol.Statement != s {
		return
	}
	insert := r.Tokens[symbol.Token].Insert
	for _, t := range s.Tokens {
		switch id := r.operandToken(t); {
		case id != NoToken && !s.After:
			insert.Before = append(insert.Before, id)
		case id != NoToken && id != EOF:
			insert.After = append(insert.After, id)
		case t.Text == "$break" && !s.After:
			insert.AtBreak = true
		case slices.Contains(Builtins, t.Text):
			r.report(diag.Syntax, t.Span, "%s cannot stand in this list", t.Text).Help =
				`"after" takes tokens; "before" takes tokens, $break and $eof`
		}
	}
}
