package oracle

import (
	"regexp"
	"slices"
	"unicode"

	"gzl/internal/analysis/grammar"
)

// A Scanner reads ASCII text as the manual says: at each place the longest match
// among the tokens that can come next. It keeps every possible stack, so the grammar
// must have no left recursion and no loop over an empty rule. Trivia must be tokens.
type Scanner struct {
	*Oracle
	regexes []*regexp.Regexp // by token
	stacks  map[stack]*stack

	// Unspecified says that the last Scan met a literal at the front of a longer word,
	// written both where trivia is allowed and where it is not. Either reading is right.
	Unspecified bool
}

// A scope has a bit for each of the grammar's Allows that is in force.
type scope uint64

// A stack is the open nodes of one partial parse. Equal stacks are one pointer.
type stack struct {
	at    *point
	scope scope
	outer *stack
}

// A candidate is a token that can come next, or the end of the rule being read.
type candidate struct {
	token grammar.TokenID
	gap   scope
	tests []test
	then  *stack
}

// A test is a predicate on the way to a candidate, with the scope that it is written in.
type test struct {
	term  *grammar.Expr
	scope scope
}

// Scanner returns a Scanner for the grammar.
func (o *Oracle) Scanner() *Scanner {
	s := &Scanner{Oracle: o, regexes: make([]*regexp.Regexp, len(o.grammar.Tokens)), stacks: map[stack]*stack{}}
	for i, t := range o.grammar.Tokens {
		if t.Regex != nil {
			s.regexes[i] = regexp.MustCompile(`\A(?:` + t.Regex.String() + `)`)
			s.regexes[i].Longest()
		}
	}
	return s
}

// Scan returns the texts of a text's tokens, without trivia, if it is in the language.
func (s *Scanner) Scan(text string) ([]string, bool) {
	s.Unspecified = false
	return s.read(s.grammar.Start, 0, text, false)
}

// read matches a rule against a text, or with prefix against some start of it.
func (s *Scanner) read(rule grammar.RuleID, around scope, text string, prefix bool) (words []string, ok bool) {
	root := s.push(s.starts[rule], s.within(around, rule), nil)
	outside := root.scope
	if prefix {
		outside = 0
	}
	next := s.candidates(nil, root, nil, outside)
	for {
		if prefix && slices.ContainsFunc(next, func(c candidate) bool { return c.token == grammar.EOF }) {
			return words, true
		}
		token, length, trivia := s.longest(next, text)
		s.Unspecified = s.Unspecified || s.readsDiffer(next, text)
		if trivia {
			next = slices.DeleteFunc(next, func(c candidate) bool { return !s.allows(c.gap, token) })
			text = text[length:]
			continue
		}
		next = slices.DeleteFunc(next, func(c candidate) bool { return c.token != token || !s.passes(c, text) })
		if len(next) == 0 || token == grammar.EOF {
			return words, len(next) > 0
		}
		words, text = append(words, text[:length]), text[length:]
		next = s.after(next, outside)
	}
}

func (s *Scanner) readsDiffer(next []candidate, text string) bool {
	lengths := map[grammar.TokenID]int{}
	return slices.ContainsFunc(next, func(c candidate) bool {
		for _, t := range c.tests {
			if (t.scope == 0) != (c.then.scope == 0) && isLetter(text, 0) && isLetter(text, 1) {
				return true
			}
		}
		earlier, known := lengths[c.token]
		lengths[c.token] = s.match(c, text)
		return known && earlier != lengths[c.token]
	})
}

func (s *Scanner) after(taken []candidate, outside scope) (next []candidate) {
	seen := map[*stack]bool{}
	for _, c := range taken {
		if !seen[c.then] {
			seen[c.then] = true
			next = s.candidates(next, c.then, c.then, outside)
		}
	}
	return next
}

func (s *Scanner) push(at *point, in scope, outer *stack) *stack {
	key := stack{at, in, outer}
	if s.stacks[key] == nil {
		s.stacks[key] = new(key)
	}
	return s.stacks[key]
}

// within returns the scope inside a node of a rule.
func (s *Scanner) within(around scope, rule grammar.RuleID) scope {
	for i, allow := range s.grammar.Allows {
		if slices.Contains(allow.In, rule) {
			around |= 1 << i
		} else if slices.Contains(allow.Stop, rule) {
			around &^= 1 << i
		}
	}
	return around
}

func (s *Scanner) allows(in scope, token grammar.TokenID) bool {
	for i, allow := range s.grammar.Allows {
		if in&(1<<i) != 0 && allow.Token == token {
			return true
		}
	}
	return false
}

// candidates appends what can follow a stack. The nodes from holder outwards hold the
// last token, and the innermost that stays open gives the gap its scope.
func (s *Scanner) candidates(all []candidate, top, holder *stack, outside scope) []candidate {
	var visit func(top, holder *stack, tests []test)
	visit = func(top, holder *stack, tests []test) {
		gap := outside
		if holder != nil {
			gap = holder.scope
		}
		for _, m := range top.at.moves {
			for _, r := range m.routes {
				tests := r.tests(slices.Clip(tests), top.scope)
				switch {
				case m.to == nil && top.outer == nil:
					all = append(all, candidate{grammar.EOF, outside, tests, top})
				case m.to == nil && holder != nil && top.outer == holder.outer:
					visit(top.outer, top.outer, tests)
				case m.to == nil:
					visit(top.outer, holder, tests)
				case m.to.term.Op == grammar.TokenRef:
					all = append(all, candidate{m.to.term.Token, gap, tests, s.push(m.to, top.scope, top.outer)})
				default:
					callee := m.to.term.Rule
					visit(s.push(s.starts[callee], s.within(top.scope, callee), s.push(m.to, top.scope, top.outer)), holder, tests)
				}
			}
		}
	}
	visit(top, holder, nil)
	return all
}

func (r route) tests(tests []test, in scope) []test {
	for _, t := range r {
		if t.at.Op == grammar.Ahead {
			tests = append(tests, test{t.at, in})
		}
	}
	return tests
}

// longest returns the winning token: the longest, then a real one, then a literal.
// A token behind a predicate that fails here is no candidate.
func (s *Scanner) longest(next []candidate, text string) (token grammar.TokenID, length int, trivia bool) {
	token, length = grammar.NoToken, -1
	for _, c := range next {
		n := s.match(c, text)
		if better := n > length || n == length && n > 0 && s.grammar.Tokens[c.token].Kind == grammar.Literal; better && s.passes(c, text) {
			token, length = c.token, n
		}
	}
	for _, allow := range s.grammar.Allows {
		allowed := slices.ContainsFunc(next, func(c candidate) bool { return s.allows(c.gap, allow.Token) })
		if n := len(s.regexes[allow.Token].FindString(text)); allowed && n > max(length, 0) {
			token, length, trivia = allow.Token, n, true
		}
	}
	return token, length, trivia
}

// match returns the length of a candidate at the start of a text, or -1.
func (s *Scanner) match(c candidate, text string) int {
	if c.token == grammar.EOF {
		return -min(len(text), 1)
	}
	found := s.regexes[c.token].FindStringIndex(text)
	if found == nil {
		return -1
	}
	end := found[1]
	if s.grammar.Tokens[c.token].Kind == grammar.Literal && c.then.scope != 0 && isLetter(text, 0) && isLetter(text, end) {
		return -1 // the front of a longer word
	}
	return end
}

func isLetter(text string, i int) bool { return i < len(text) && unicode.IsLetter(rune(text[i])) }

func (s *Scanner) passes(c candidate, text string) bool {
	return !slices.ContainsFunc(c.tests, func(t test) bool {
		_, holds := s.read(t.term.Rule, t.scope, text, true)
		return holds == t.term.Negate
	})
}
