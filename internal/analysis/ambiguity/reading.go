package ambiguity

import (
	"slices"
	"strings"

	"gzl/analysis/diag"
	"gzl/internal/analysis/grammar"
	"gzl/internal/analysis/graph"
	"gzl/parser"
)

// A reading is an example as the runtime reads it.
type reading struct {
	net     *graph.Network
	runtime *parser.Grammar
	text    string
	tree    *parser.Tree // nil if only the lexer has read it
	tokens  []lexeme     // the last is grammar.EOF
	lexer   *parser.Lexer
}

// A lexeme is a token with the trivia before it.
type lexeme struct {
	id              grammar.TokenID
	gap, start, end int
	trivia          []trivium
}

// A trivium is a token or a rule.
type trivium struct {
	token grammar.TokenID
	rule  grammar.RuleID
}

// read returns nil unless the runtime accepts text as exactly the given tokens.
func read(net *graph.Network, runtime *parser.Grammar, text string, want []grammar.TokenID) *reading {
	tree, err := runtime.Parse([]byte(text), parser.Options{})
	if err != nil {
		return nil
	}
	r := &reading{net: net, runtime: runtime, text: text, tree: tree}
	var next lexeme
	r.collect(tree.Root(), &next)
	next.id, next.start, next.end = grammar.EOF, len(text), len(text)
	r.tokens = append(r.tokens, next)
	if !slices.EqualFunc(r.tokens, want, func(l lexeme, id grammar.TokenID) bool { return l.id == id }) {
		return nil
	}
	return r
}

// bare returns a reading of tokens that have no text, on which every predicate holds.
func bare(tokens []grammar.TokenID) *reading {
	r := &reading{tokens: make([]lexeme, len(tokens))}
	for i, id := range tokens {
		r.tokens[i].id = id
	}
	return r
}

func (r *reading) collect(node parser.Node, next *lexeme) {
	switch {
	case node.IsTrivia() && node.Kind() == parser.Open:
		next.trivia = append(next.trivia, trivium{grammar.NoToken, grammar.RuleID(node.Rule())})
	case node.IsTrivia():
		next.trivia = append(next.trivia, trivium{grammar.TokenID(node.Token()), grammar.NoRule})
	case node.Kind() == parser.Token:
		next.id = grammar.TokenID(node.Token())
		next.start, next.end = node.Range()
		r.tokens, *next = append(r.tokens, *next), lexeme{gap: next.end}
	default:
		for child := range node.Children() {
			r.collect(child, next)
		}
	}
}

// holds evaluates a Test before a token. Like the runtime, it looks past tokens that have no text.
func (r *reading) holds(test *graph.Option, token int) bool {
	if r.runtime == nil {
		return true
	}
	from, to := token, token
	for from > 0 && r.tokens[from-1].start == r.tokens[from-1].end {
		from--
	}
	for to+1 < len(r.tokens) && r.tokens[to].start == r.tokens[to].end {
		to++
	}
	next := r.tokens[to]
	broken := strings.ContainsAny(r.text[r.tokens[from].gap:next.start], "\r\n")
	switch test.Term.Op {
	case grammar.AtBreak:
		return broken != test.Term.Negate
	case grammar.AtEnd:
		return (next.id == grammar.EOF) != test.Term.Negate
	}
	if r.lexer == nil {
		r.lexer = r.runtime.NewLexer([]byte(r.text))
	}
	at := parser.Lexeme{Token: parser.TokenID(next.id), Start: next.start, End: next.end, Break: broken}
	return r.lexer.Ahead(int(test.Machine), at) != test.Term.Negate
}

// strayTrivia returns the tokens before which the text has trivia that a parse does not allow.
func (r *reading) strayTrivia(steps []*step) (tokens []int) {
	var depth, lowest int // of calls: now, and at least since the last token
	var scope graph.Scope
	for _, s := range steps {
		if depth <= lowest {
			lowest, scope = depth, r.net.Scopes[r.net.States[s.from.state].Scope]
		}
		switch s.option.Kind {
		case graph.Call:
			depth++
		case graph.Return:
			depth--
		case graph.Shift:
			lowest = depth
			if slices.ContainsFunc(r.tokens[s.from.token].trivia, func(t trivium) bool { return r.forbids(scope, t) }) {
				tokens = append(tokens, s.from.token)
			}
		}
	}
	return tokens
}

func (r *reading) forbids(scope graph.Scope, found trivium) bool {
	return found.token != grammar.EOL && !slices.ContainsFunc(scope, func(index int) bool {
		t := r.net.Trivia[index]
		return t.Token == found.token && (t.Token != grammar.NoToken || r.net.Machines[t.Machine].Rule == found.rule)
	})
}

// without returns the text less the trivia before some tokens.
func (r *reading) without(tokens []int) string {
	var text strings.Builder
	for i, t := range r.tokens {
		if slices.Contains(tokens, i) {
			t.gap = t.start
		}
		text.WriteString(r.text[t.gap:t.end])
	}
	return text.String()
}

// treeOf returns the tree of a parse.
func (r *reading) treeOf(steps []*step) *diag.Tree {
	var events []parser.Event
	for _, s := range steps {
		o := s.option
		at := uint32(r.tokens[min(s.from.token, len(r.tokens)-1)].gap)
		e := parser.Event{Rule: parser.RuleID(o.Rule), Start: at, End: at}
		switch {
		case o.Kind == graph.Open:
			e.Kind = parser.Open
		case o.Kind == graph.Wrap:
			e.Kind = parser.Wrap
		case o.Kind == graph.Close:
			e.Kind, e.Label = parser.Close, r.runtime.NameID(o.Term.Label)
		case o.Kind == graph.Shift && o.Token != grammar.EOF:
			t := r.tokens[s.from.token]
			if t.gap < t.start {
				events = append(events, parser.Event{Kind: parser.Trivia, Start: at, End: uint32(t.start)})
			}
			e = parser.Event{Kind: parser.Token, Token: parser.TokenID(t.id), Start: uint32(t.start), End: uint32(t.end)}
		default:
			continue
		}
		events = append(events, e)
	}
	builder := r.runtime.NewBuilder([]byte(r.text))
	builder.Add(0, events)
	return r.plain(builder.Tree().Root())
}

// plain copies a node without its trivia, or the tokens that layout inserts.
func (r *reading) plain(node parser.Node) *diag.Tree {
	if node.Kind() != parser.Open {
		return &diag.Tree{Name: node.String(), Leaf: true}
	}
	tree := &diag.Tree{Name: node.Name()}
	for child := range node.Children() {
		if !child.IsTrivia() && (child.Kind() == parser.Open || r.net.Grammar.Tokens[child.Token()].Regex != nil) {
			tree.Children = append(tree.Children, r.plain(child))
		}
	}
	return tree
}
