// Package reference serves tests. It is a slow, plain interpreter of the notation,
// written from the manual, and a generator of grammars that mix all its features.
// It reads a grammar's source itself, and imports nothing of the compiler or the runtime.
//
// A text goes through these steps, each in a file of its own: read.go cuts it into tokens,
// asking chart.go which can come next; parses.go lists every parse; rank.go compares them
// in pairs; tree.go and colour.go turn one into what a user sees; embed.go finds its regions for guests;
// name_selector.go finds its scopes and names, and name_binding.go what each means.
// Before all that, files.go makes one list of statements out of imports and dialects.
//
// To add a feature, give it a place in syntax.go or directive.go and in the step whose meaning it
// changes, and have draw.go write it.
package reference

import (
	"fmt"
	"regexp/syntax"
	"slices"
	"strings"
)

// A Grammar is a source with its names resolved and its parameters expanded.
type Grammar struct {
	project    *project
	files      []*file
	statements []*statement
	written    map[string]*statement // the rules, by name
	expanded   map[string]*rule      // by name and arguments
	rules      []*rule               // those that the start or a trivia rule leads to
	start      *rule
	startName  string
	root       *rule // the start rule, as a child

	wildcards []*expr // each $any
	idleAny   bool    // one of them matches no token

	groups                   [][]*token // of @compete; nil stands for $any
	tokens                   []*token
	named                    map[string]*token
	end, eol, indent, dedent *token
	align, margin            *token
	aligns                   bool // blocks have prefixes
	word                     *token
	lines, indents           bool // some rule has $eol or $indent; some rule has $indent

	trivia        []*trivium
	allows, stops map[string]scope // by rule
	tighter       map[[2]string]bool
	associativity map[string]string
	aboveRest     []string // the levels of the statements that end in $rest
	selectors     []*selector
	embeds        []*embed
	naming        naming

	exits    map[*point]int            // for Sentence
	patterns map[string]*syntax.Regexp // for Sentence
}

// A rule is one expansion of a written rule, or the term of a predicate.
type rule struct {
	name       string
	body       *expr
	productive bool
	start      *point
	points     []*point
	empty      bool           // it can match no token, if its predicates hold
	textless   bool           // or only tokens that never have text
	leads      map[*rule]bool // the rules whose nodes can begin one of this rule
}

// maxExpansions stops parameters that grow without end.
const maxExpansions = 200

// New reads the grammar that starts at a source's first file; see RootFile. It knows
// literals in double quotes, and comments that start with "//".
func New(text string) (g *Grammar, err error) {
	defer func() {
		caught := recover()
		if m, ok := caught.(mistake); ok {
			g, err = nil, m.error
		} else if caught != nil {
			panic(caught)
		}
	}()
	p := newProject(text)
	for _, st := range p.all {
		if st.name == "@language" {
			p.grammar(st.file)
		}
	}
	return p.grammar(p.files[0]), nil
}

func (p *project) newGrammar(root *file) *Grammar {
	g := &Grammar{
		project: p, files: p.withImports(root), startName: p.startOf(root, nil),
		written: map[string]*statement{}, expanded: map[string]*rule{}, named: map[string]*token{},
		allows: map[string]scope{}, stops: map[string]scope{}, tighter: map[[2]string]bool{}, associativity: map[string]string{},
	}
	g.statements = p.merge(g.files)
	g.define()
	for _, st := range g.statements {
		if st.name[0] == '@' {
			g.direct(st)
		}
	}
	g.closeOrders()
	g.start = g.expand(g.startName, nil)
	if slices.ContainsFunc(g.groups, func(group []*token) bool { return slices.Contains(group, nil) }) {
		g.expandAll() // the tokens of unused rules compete too
	}
	g.root = g.anonymous(&expr{op: opRule, rule: g.start})
	g.findProductive()
	g.fillAny()
	g.findProductive()
	g.connect()
	g.checkEmbeds()
	return g
}

// define enters every name.
func (g *Grammar) define() {
	g.addBuiltInTokens()
	for _, st := range g.statements {
		switch {
		case g.written[st.name] != nil || g.named[st.name] != nil:
			failf("%s is defined twice", st.name)
		case st.body != nil:
			g.written[st.name] = st
		case st.name == "@insert" && len(st.words) > 0:
			g.addToken(&token{name: st.words[0].text})
		case st.name[0] != '@':
			g.addToken(&token{name: st.name, definition: st})
		}
	}
	for _, t := range g.tokens {
		if t.definition != nil {
			g.compile(t)
		}
	}
}

// An argument is an expression, with the arguments of the rule that it is written in.
type argument struct {
	*expr
	outer map[string]argument
}

// key is equal for arguments that are written alike.
func (a argument) key() string {
	bound, ok := a.outer[a.text]
	switch {
	case ok && a.op == opName:
		return bound.key()
	case a.op == opSequence && len(a.kids) == 1:
		return argument{a.kids[0], a.outer}.key()
	}
	parts := []string{fmt.Sprintf("%d %q %t %d %t", a.op, a.text, a.fold, a.greed, a.negate)}
	for _, kid := range append(slices.Clip(a.kids), a.sep) {
		if kid != nil {
			parts = append(parts, argument{kid, a.outer}.key())
		}
	}
	return "(" + strings.Join(parts, " ") + ")"
}

func (g *Grammar) expand(name string, args []argument) *rule {
	st := g.written[name]
	if st == nil || len(st.params) != len(args) {
		failf("%s is not a rule with %d parameters", name, len(args))
	}
	key, bound := name, map[string]argument{}
	for i, arg := range args {
		key += arg.key()
		bound[st.params[i]] = arg
	}
	if g.expanded[key] == nil {
		if len(g.expanded) > maxExpansions {
			failf("the expansion of %s does not end", name)
		}
		r := &rule{name: name}
		g.expanded[key], g.rules = r, append(g.rules, r)
		r.body = g.resolve(st.body, bound, "")
	}
	return g.expanded[key]
}

// expandAll makes every rule that has no parameters, used or not.
func (g *Grammar) expandAll() {
	for _, st := range g.statements {
		if st.body != nil && st.params == nil {
			g.expand(st.name, nil)
		}
	}
}

func (g *Grammar) anonymous(term *expr) *rule {
	r := &rule{body: &expr{op: opAlternative, kids: []*expr{term}}}
	g.rules = append(g.rules, r)
	return r
}

// resolve copies an expression, with arguments for its parameters and a slot on each child.
func (g *Grammar) resolve(written *expr, bound map[string]argument, slot string) *expr {
	e := new(*written)
	e.kids, e.slot = nil, slot
	switch written.op {
	case opSlot:
		return g.resolve(written.kids[0], bound, written.text)
	case opLiteral, opRegex:
		e.op, e.token = opToken, g.tokenOf(written)
		e.token.whole = true
	case opName:
		if arg, ok := bound[written.text]; ok {
			return g.resolve(arg.expr, arg.outer, slot)
		}
		g.resolveName(e, written.kids, bound)
	case opAhead:
		return g.predicate(e, g.resolve(written.kids[0], bound, ""))
	default:
		for _, kid := range written.kids {
			e.kids = append(e.kids, g.resolve(kid, bound, slot))
		}
		if e.sep != nil {
			e.sep = g.resolve(e.sep, bound, slot)
		}
	}
	return e
}

func (g *Grammar) resolveName(e *expr, written []*expr, bound map[string]argument) {
	builtIn, ok := map[string]operator{"$never": opNever, "$break": opBreak, "$eof": opEnd, "$adjacent": opAdjacent}[e.text]
	switch {
	case ok:
		e.op = builtIn
	case e.text == "$any":
		e.op, g.wildcards = opAny, append(g.wildcards, e)
		for _, arg := range written {
			e.kids = append(e.kids, g.resolve(arg, bound, ""))
		}
	case g.named[e.text] != nil:
		e.op, e.token = opToken, g.named[e.text]
		e.token.whole = true
	default:
		var args []argument
		for _, arg := range written {
			args = append(args, argument{arg, bound})
		}
		e.op, e.rule = opRule, g.expand(e.text, args)
	}
}

func (g *Grammar) predicate(e, term *expr) *expr {
	for term.op == opSequence && len(term.kids) == 1 {
		term = term.kids[0]
	}
	switch {
	case term.isBuiltInPredicate():
		e.op, e.negate = term.op, e.negate != term.negate
	case term.op == opSequence && len(term.kids) == 0 && e.negate:
		e.op = opNever
	case term.op == opSequence && len(term.kids) == 0:
		e.op = opSequence
	default:
		e.rule = g.anonymous(term)
	}
	return e
}

// possible reports whether an expression can do without $never and the rules that cannot finish.
func (e *expr) possible() bool {
	switch e.op {
	case opNever:
		return false
	case opRule:
		return e.rule.productive
	case opAhead:
		return e.negate || e.rule.productive
	case opOptional, opStar, opAny:
		return true
	case opChoice, opPriority:
		return slices.ContainsFunc(e.kids, (*expr).possible)
	default:
		return !slices.ContainsFunc(e.kids, func(kid *expr) bool { return !kid.possible() })
	}
}

// settle repeats a step over all rules until it changes none.
func (g *Grammar) settle(change func(*rule) bool) {
	for changed := true; changed; {
		changed = false
		for _, r := range slices.Backward(g.rules) {
			changed = change(r) || changed
		}
	}
}

func (g *Grammar) findProductive() {
	for _, r := range g.rules {
		r.productive = false
	}
	g.settle(func(r *rule) bool {
		was := r.productive
		r.productive = r.body.possible()
		return r.productive != was
	})
}

// connect drops what cannot be matched, and works out the moves of the rest.
func (g *Grammar) connect() {
	g.rules = nil
	g.reach(g.root)
	for _, t := range g.trivia {
		if t.rule != nil {
			g.reach(t.rule)
		}
	}
	g.findLeads()
}

func (g *Grammar) reach(r *rule) {
	if r.start != nil {
		return
	}
	g.rules = append(g.rules, r)
	r.trace()
	for _, p := range r.points[1:] {
		if p.term.rule != nil {
			g.reach(p.term.rule)
		}
		g.aligns = g.aligns || p.term.token == g.align || p.term.token == g.margin || p.term.token != nil && p.term.token.prefix
		g.indents = g.indents || p.term.token == g.indent
		g.lines = g.lines || g.indents || p.term.token == g.eol
	}
}
