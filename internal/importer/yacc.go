package importer

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"gzl/analysis/diag"
	"gzl/internal/analysis/lr"
	"gzl/internal/analysis/lr/automaton"
	"gzl/internal/lists"
)

// A yaccFile is a grammar as bison understands it.
type yaccFile struct {
	root          node
	symbols       []*yaccSymbol
	byName        map[string]*yaccSymbol // names, aliases and characters
	productions   []*yaccProduction
	start, end    *yaccSymbol
	levels        []*yaccLevel // loosest first
	noDefaultPrec bool
	algorithm     automaton.Algorithm
	faults        []diag.Diagnostic
}

type yaccSymbol struct {
	name    string // as first written
	span    diag.Span
	token   bool
	text    string // of a character or a string, or its alias
	quoted  bool   // its alias has quotes of its own round the text
	level   *yaccLevel
	defined bool // it has productions
	midRule bool // it stands for an action between symbols
	comment []string
	id      automaton.Symbol
}

type yaccLevel struct {
	rank      int
	directive node
	first     *yaccSymbol
}

type yaccProduction struct {
	left  *yaccSymbol
	right []yaccUse
	prec  *yaccSymbol
	node  node
}

type yaccUse struct {
	*yaccSymbol
	node node
}

// ReadYacc reads a yacc or bison file for an LR report, with yacc's rules of precedence.
// The source is nil if there are diagnostics.
func ReadYacc(file *diag.File) (*lr.Source, []diag.Diagnostic, error) {
	root, faults, err := parse(Yacc, file)
	if err != nil || len(faults) > 0 {
		return nil, faults, err
	}
	y := readYacc(root, "")
	if len(y.faults) > 0 {
		return nil, y.faults, nil
	}
	source := y.source()
	if len(source.BNF.Derivations(y.start.id)) == 0 {
		y.fault(diag.Unproductive, y.start.span, "%s can never finish", y.start.name)
		return nil, y.faults, nil
	}
	return source, nil, nil
}

// readYacc starts at the rule with that name, if there is one.
func readYacc(root node, start string) *yaccFile {
	y := &yaccFile{root: root, byName: map[string]*yaccSymbol{}, algorithm: automaton.LALR}
	y.end = y.builtin("$end")
	y.byName["YYEOF"], y.byName["YYerror"] = y.end, y.builtin("error")
	for _, d := range root.all("declaration") { // an alias holds before its declaration too
		if kind := directiveOf(d); kind == "%token" || kind == "%term" {
			y.declareTokens(d)
		}
	}
	for _, d := range root.all("declaration") {
		y.declare(d)
	}
	comments := root.comments()
	for _, r := range root.all("rule") {
		y.readRule(r, comments[r.span().Start])
	}
	if s := y.byName[start]; s != nil && s.defined {
		y.start = s
	}
	for _, s := range y.symbols {
		if !s.token && !s.defined {
			y.fault(diag.Undefined, s.span, "%s is not a token and has no rules", s.name)
		}
	}
	if len(y.productions) == 0 {
		y.fault(diag.Syntax, root.one("%%").span(), "the grammar has no rules")
	} else if y.start.token {
		y.fault(diag.Syntax, y.start.span, "the start symbol %s is a token", y.start.name)
	}
	return y
}

func (y *yaccFile) fault(code diag.Code, at diag.Span, format string, args ...any) {
	y.faults = append(y.faults, diag.Diagnostic{Code: code, Span: at, Message: fmt.Sprintf(format, args...)})
}

func directiveOf(declaration node) string {
	return strings.ReplaceAll(declaration.one("directive").text(), "_", "-")
}

func (y *yaccFile) builtin(name string) *yaccSymbol {
	y.byName[name] = y.add(&yaccSymbol{name: name, token: true, span: diag.Span{File: y.root.file}})
	return y.byName[name]
}

func (y *yaccFile) add(s *yaccSymbol) *yaccSymbol {
	y.symbols = append(y.symbols, s)
	return s
}

// spelling returns what identifies a name, character or string, and the text of the last two.
func spelling(n node) (key, text string) {
	key = n.text()
	if isQuoted(key) {
		text = string(unquote(key))
		return key[:1] + text, text
	}
	return key, ""
}

func (y *yaccFile) symbol(n node) *yaccSymbol {
	key, text := spelling(n)
	if y.byName[key] == nil {
		y.byName[key] = y.add(&yaccSymbol{name: n.text(), span: n.span(), token: key != n.text(), text: text})
	}
	return y.byName[key]
}

func (y *yaccFile) declareTokens(d node) {
	var last *yaccSymbol
	for _, n := range d.all("symbol", "translated", "number") {
		if n.Slot() == "translated" {
			n = n.one("string")
		}
		key, text := spelling(n)
		switch {
		case n.Slot() == "number":
			if number, err := strconv.ParseUint(key, 0, 64); err == nil && number == 0 && last != nil && last != y.end {
				y.symbols = slices.DeleteFunc(y.symbols, func(s *yaccSymbol) bool { return s == last })
				for name, s := range y.byName {
					if s == last {
						y.byName[name] = y.end
					}
				}
				last = y.end
			}
		case key[0] == '"' && last != nil:
			y.byName[key] = last
			if last.name[0] != '\'' {
				last.text, last.quoted = unquoteAlias(text)
			}
			last = nil
		default:
			last = y.symbol(n)
			last.token = true
		}
	}
}

// unquoteAlias takes off the inner quotes of an alias such as "'if'", which are there for messages.
func unquoteAlias(alias string) (text string, quoted bool) {
	if n := len(alias); n > 2 && strings.ContainsRune("'\"`", rune(alias[0])) && (alias[n-1] == alias[0] || alias[n-1] == '\'') {
		return alias[1 : n-1], true
	}
	return alias, false
}

func (y *yaccFile) declare(d node) {
	kind := directiveOf(d)
	switch kind {
	case "%left", "%right", "%nonassoc", "%binary", "%precedence":
		l := &yaccLevel{rank: len(y.levels), directive: d}
		y.levels = append(y.levels, l)
		for _, n := range d.all("symbol") {
			s := y.symbol(n)
			if s.level != nil {
				y.fault(diag.Duplicate, n.span(), "%s has a precedence already", n.text())
			}
			s.token, s.level = true, l
			if l.first == nil {
				l.first = s
			}
		}
	case "%start":
		if n := d.one("symbol"); n.present() && y.start == nil {
			y.start = y.symbol(n)
		}
	case "%define":
		if d.one("symbol").text() == "lr.type" && !strings.Contains(d.text(), "lalr") {
			y.algorithm = automaton.IELR // it acts as canonical LR does
		}
	case "%default-prec", "%no-default-prec":
		y.noDefaultPrec = kind == "%no-default-prec"
	}
}

func (y *yaccFile) readRule(r node, comment []string) {
	head := r.one("head")
	left := y.symbol(head)
	if left.token {
		y.fault(diag.Duplicate, head.span(), "%s is a token, and cannot have a rule", left.name)
	}
	if !left.defined {
		left.defined, left.span, left.comment = true, head.span(), comment
	}
	if y.start == nil {
		y.start = left
	}
	for _, alternative := range r.all("alternative") {
		p := &yaccProduction{left: left, node: alternative}
		parts := alternative.all("use", "action")
		for i, part := range parts {
			if part.Slot() == "use" {
				p.right = append(p.right, yaccUse{y.symbol(part.one("symbol")), part})
			} else if i < len(parts)-1 {
				s := y.add(&yaccSymbol{name: fmt.Sprintf("$@%d", len(y.productions)+1), span: part.span(), defined: true, midRule: true})
				y.productions = append(y.productions, &yaccProduction{left: s, node: part})
				p.right = append(p.right, yaccUse{s, part})
			}
		}
		if n := alternative.one("precedence").one("symbol"); n.present() {
			p.prec = y.symbol(n)
			p.prec.token = p.prec.token || !p.prec.defined
		}
		y.productions = append(y.productions, p)
	}
}

// levelOf returns a production's precedence: that of its %prec, or else of its last token.
func (y *yaccFile) levelOf(p *yaccProduction) *yaccLevel {
	if p.prec != nil {
		return p.prec.level
	}
	for _, use := range slices.Backward(p.right) {
		if use.token && !y.noDefaultPrec {
			return use.level
		}
	}
	return nil
}

func verdict(production, token *yaccLevel) automaton.Verdict {
	switch {
	case production == nil || token == nil:
		return automaton.Unresolved
	case token.rank > production.rank:
		return automaton.ShiftWins
	case token.rank < production.rank:
		return automaton.ReduceWins
	}
	return map[string]automaton.Verdict{
		"%left": automaton.ReduceWins, "%right": automaton.ShiftWins, "%nonassoc": automaton.NeitherWins, "%binary": automaton.NeitherWins,
	}[directiveOf(token.directive)]
}

// source numbers the symbols, tokens first, and makes production i the grammar's i+1.
func (y *yaccFile) source() *lr.Source {
	g := &automaton.Grammar{}
	tokens := lists.Filter(y.symbols, func(s *yaccSymbol) bool { return s.token })
	y.symbols = append(tokens, lists.Filter(y.symbols, func(s *yaccSymbol) bool { return !s.token })...)
	for i, s := range y.symbols {
		s.id = automaton.Symbol(i)
		g.Names = append(g.Names, s.name)
	}
	g.Tokens, g.Names = len(tokens), append(g.Names, "$accept")
	g.Productions = []automaton.Production{{Left: automaton.Symbol(len(y.symbols)), Right: []automaton.Symbol{y.start.id, automaton.End}}}
	for _, p := range y.productions {
		right := lists.Map(p.right, func(use yaccUse) automaton.Symbol { return use.id })
		g.Productions = append(g.Productions, automaton.Production{Left: p.left.id, Right: right})
	}
	g.Rank = func(_ *automaton.Core, production int, token automaton.Symbol) automaton.Verdict {
		return verdict(y.levelOf(y.productions[production-1]), y.symbols[token].level)
	}
	g.Prepare()
	return &lr.Source{BNF: g, Span: func(item automaton.Item) diag.Span {
		production, dot := g.Place(item)
		if production == 0 {
			return y.start.span
		}
		p := y.productions[production-1]
		if dot < len(p.right) {
			return p.right[dot].node.span()
		}
		return p.node.span()
	}}
}
