package grammar

import (
	"slices"

	"gzl/analysis/diag"
	"gzl/internal/analysis/syntax"
	"gzl/internal/table"
)

// chooseStart takes the root file's @start, else its first rule. A root file that is a
// dialect, or has no rule of its own, only adds to what it imports, and starts where that does.
func (r *resolver) chooseStart() {
	for _, file := range r.Syntax {
		if s := single[*syntax.Start](r, file, "@start"); s != nil {
			r.checkArguments(s.Rule, 0)
			if symbol := r.names.bound[s.Rule.Span]; symbol != nil {
				r.Start = symbol.Rules[0]
			}
			return
		}
		if isDialect(file) && len(r.imports[file.Source.Path]) > 0 {
			continue
		}
		for rule := range only[*syntax.Rule](file.Statements) {
			symbol := r.names.globals[rule.Name.Text]
			if symbol != nil && symbol.Kind == RuleSymbol && len(symbol.Params()) == 0 {
				r.Start = symbol.Rules[0]
				return
			}
		}
	}
	if !r.broken {
		r.report(diag.Undefined, diag.Span{File: r.Files[0]}, "this grammar has no rule to start at").Help =
			`write one, as in start -> "text";`
	}
}

func (r *resolver) applyDirectives() {
	r.applyLanguage()
	r.rankTokens()
	for _, file := range slices.Backward(r.Syntax) { // so that the root file decides
		if s := single[*syntax.Word](r, file, "@word"); s != nil {
			r.Word = r.textToken(s.Token)
			r.WordsTouch = s.Token.Kind == syntax.Builtin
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
		case *syntax.Prefix:
			r.applyPrefix(s)
		case *syntax.Editor:
			r.applyEditor(s)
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
	for s := range only[*syntax.Compete](r.statements) { // last, as $any stands for the literals of other directives too
		r.applyCompete(s)
	}
}

// operandRules returns the rules that some names stand for, every expansion included.
func (r *resolver) operandRules(operands []syntax.Token) []RuleID {
	var ids []RuleID
	for _, t := range operands {
		if symbol := r.names.bound[t.Span]; symbol != nil {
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
		id := r.operandToken(word)
		switch {
		case id == NoToken:
		case r.Tokens[id].Kind != Literal:
			r.report(diag.Undefined, word.Span, "%s is not a literal, so it cannot be reserved", word.Text)
		default:
			t.Reserved = append(t.Reserved, id)
		}
	}
}

func (r *resolver) applyInsert(s *syntax.Insert) {
	symbol := r.names.globals[s.Name.Text]
	if symbol == nil || symbol.Token == NoToken || r.Tokens[symbol.Token].Insert == nil || r.names.replaced[s] {
		return
	}
	first := symbol.Statement.(*syntax.Insert)
	if (first.When.Text == "for") != (s.When.Text == "for") {
		r.duplicate(s.When.Span, first.When.Span, "%s is already inserted %s some tokens, so it cannot be inserted %s others", s.Name.Text, first.When.Text, s.When.Text)
		return
	}
	insert := r.Tokens[symbol.Token].Insert
	for _, t := range s.Tokens {
		id := r.operandToken(t)
		switch {
		case id != NoToken && s.When.Text == "before":
			insert.Before = append(insert.Before, id)
		case id != NoToken && id != EOF && s.When.Text == "after":
			insert.After = append(insert.After, id)
		case id != NoToken && t.Kind != syntax.Builtin && s.When.Text == "for":
			r.addOpener(symbol.Token, t)
		case t.Kind == syntax.Builtin && t.Text == "$break" && s.When.Text == "before":
			insert.AtBreak = true
		case isBuiltin(t):
			r.report(diag.Syntax, t.Span, "%s cannot stand in this list", t.Text).Help =
				`"after" takes tokens; "before" takes tokens, $break and $eof; "for" takes tokens that match text`
		}
	}
}

// addOpener makes a token owe an inserted one each time that it is read.
func (r *resolver) addOpener(owed TokenID, operand syntax.Token) {
	opener := r.textToken(operand)
	if opener == NoToken {
		return
	}
	for _, t := range r.Tokens {
		if t.Insert != nil && slices.Contains(t.Insert.For, opener) {
			r.duplicate(operand.Span, t.Span, "%s is already inserted for %s", t.Name, operand.Span.Text())
			return
		}
	}
	insert := r.Tokens[owed].Insert
	insert.For = append(insert.For, opener)
}

func isBuiltin(t syntax.Token) bool {
	return t.Kind == syntax.Builtin && slices.Contains(Builtins, t.Text)
}

func (r *resolver) applyCompete(s *syntax.Compete) {
	var group []TokenID
	for _, t := range s.Tokens {
		switch {
		case t.Kind != syntax.Builtin:
			group = append(group, r.textToken(t))
		case t.Text == "$any":
			group = append(append(group, EOF), r.wholeTokens()...)
		case t.Text == "$eof":
			group = append(group, EOF)
		case isBuiltin(t):
			r.report(diag.Syntax, t.Span, "%s cannot stand in this list", t.Text).Help = "@compete takes tokens that match text, $eof and $any"
		}
	}
	group = slices.DeleteFunc(group, func(id TokenID) bool { return id == NoToken })
	slices.Sort(group)
	r.Competitors = append(r.Competitors, slices.Compact(group))
}

// wholeTokens returns the tokens that match text, except those that are only parts of others, and counts them as used.
func (r *resolver) wholeTokens() []TokenID {
	var ids []TokenID
	for _, t := range r.Tokens {
		symbol := r.names.globals[t.Name]
		if t.Regex == nil || symbol != nil && symbol.part && !symbol.read {
			continue
		}
		ids = append(ids, t.ID)
		if symbol != nil {
			r.names.directives.uses = append(r.names.directives.uses, symbol)
		}
	}
	return ids
}

func (r *resolver) applyPrefix(s *syntax.Prefix) {
	for _, operand := range s.Tokens {
		id := r.textToken(operand)
		if id == NoToken {
			continue
		}
		t := r.Tokens[id]
		t.Layout = table.Prefix
		if t.Delimiter != nil || t.Capture != "" || t.Recall != "" || t.Ends != "" {
			r.report(diag.Syntax, operand.Span, "%s uses a capture, so it cannot be the prefix of a block", t.Display)
		}
		if matchesEmpty(t.Regex) {
			r.report(diag.EmptyToken, operand.Span, "%s can match the empty text, so it cannot be the prefix of a block", t.Display).Help =
				"for a block that is marked by its column alone, write $align"
		}
	}
}

// checkBlocks reports a grammar that has both kinds of block, which would both claim $dedent.
func (r *resolver) checkBlocks() {
	at := slices.IndexFunc(r.Tokens, func(t *Token) bool { return t.Layout != table.NoLayout })
	if at < 0 {
		return
	}
	for _, rule := range r.Rules {
		rule.Body.Walk(func(e *Expr) {
			if e.Op == TokenRef && e.Token == Indent {
				r.report(diag.Syntax, e.Span, "a grammar that has blocks made with $align, $margin or @prefix cannot use $indent").Help =
					"open the block with $align, and start its later lines with $margin"
			}
		})
	}
}
