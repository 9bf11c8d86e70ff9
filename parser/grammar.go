// Package parser is gzl's runtime: a compiled grammar and bytes in; events,
// coloured spans or trees out.
//
// It is exact for any grammar: at each choice it takes the first option that
// leads to a parse. The tables that make this fast are filled in as the input
// first needs each entry, and are kept for later inputs.
package parser

import (
	"slices"
	"sync"

	"gzl/internal/table"
	"gzl/parser/internal/lex"
)

type (
	// A RuleID numbers a rule, as in the grammar that was compiled.
	RuleID = table.RuleID
	// A TokenID numbers a token, as in the grammar that was compiled.
	TokenID = table.TokenID
	// A NameID numbers a slot or a label; 0 is none.
	NameID = table.NameID
	// A StyleID is an index into Grammar.Styles; 0 is no colour.
	StyleID = table.StyleID
	// A Style is a highlight type with its modifiers. Two StyleIDs may have equal Styles.
	Style = table.Style
	// Language is a grammar's name and the files that it claims.
	Language = table.Language

	stateID = table.StateID
)

// A Grammar is a compiled grammar. It is safe for concurrent use.
type Grammar struct {
	tables  *table.Grammar
	program *lex.Program

	states    []table.State // those of the tables, then a stop state for each scope and one that returns
	canon     []stateID     // for each state, where its forced steps that read nothing lead
	finals    []bool        // see final
	optionsAt []int32       // for each state, how many options come before it
	scopes    []uint64      // for each scope, its trivia as bits
	stop      TokenID       // ends a predicate or a trivia rule, as EOF ends the input

	modes     []mode    // by token: the mode after it
	forced    []TokenID // the tokens that a line break always inserts
	fallbacks []TokenID // the tokens inserted when nothing else goes on
	awaited   []TokenID // the tokens that a selector asks for as the next
	lines     bool      // $eol is used
	indents   bool      // $indent is used
	late      bool      // some machine is Late

	nameIDs func() map[string]NameID

	mu      sync.Mutex
	engines [2][]*engine // by Output
	pinned  [2]*engine   // for checkpoints and cursors, which outlive a call
}

// Load reads a .gzc file.
func Load(data []byte) (*Grammar, error) {
	t, err := table.Decode(data)
	if err != nil {
		return nil, err
	}
	return New(t)
}

// LoadLanguage reads only the name and globs of a .gzc file.
func LoadLanguage(data []byte) (Language, error) { return table.DecodeLanguage(data) }

// New checks a grammar's tables and prepares them for parsing. It keeps t.
func New(t *table.Grammar) (*Grammar, error) {
	if err := table.Validate(t); err != nil {
		return nil, err
	}
	g := &Grammar{tables: t, program: lex.NewProgram(t), stop: TokenID(len(t.Tokens))}
	g.nameIDs = sync.OnceValue(g.indexNames)
	g.prepareStates()
	g.prepareModes()
	for _, s := range t.Selectors {
		if s.Next != table.None && !slices.Contains(g.awaited, s.Next) {
			g.awaited = append(g.awaited, s.Next)
		}
	}
	g.late = slices.ContainsFunc(t.Machines, func(m table.Machine) bool { return m.Late })
	return g, nil
}

func (g *Grammar) prepareStates() {
	t := g.tables
	done := stateID(len(t.States) + len(t.Scopes))
	g.states = append(make([]table.State, 0, done+1), t.States...)
	for id, scope := range t.Scopes {
		var bits uint64
		for _, trivium := range scope {
			bits |= 1 << trivium
		}
		g.scopes = append(g.scopes, bits)
		g.states = append(g.states, table.State{
			Rule: table.None, Scope: table.ScopeID(id),
			Options: []table.Option{{Kind: table.Shift, Symbol: int32(g.stop), To: done}},
		})
	}
	g.states = append(g.states, table.State{Rule: table.None, Options: []table.Option{{Kind: table.Return}}})

	g.canon, g.finals, g.optionsAt = make([]stateID, len(g.states)), make([]bool, len(g.states)), make([]int32, len(g.states)+1)
	for id := range g.states {
		s := stateID(id)
		// A chain is as long as a cycle of left-recursive rules; the bound is for damaged tables.
		for range 256 {
			options := g.states[s].Options
			if len(options) != 1 || !shapesTree(options[0].Kind) {
				break
			}
			s = options[0].To
		}
		options := g.states[s].Options
		g.canon[id], g.finals[id] = s, len(options) == 1 && options[0].Kind == table.Return
		g.optionsAt[id+1] = g.optionsAt[id] + int32(len(g.states[id].Options))
		for _, o := range g.states[id].Options {
			g.lines = g.lines || o.Kind == table.Shift && TokenID(o.Symbol) == table.EOL
			g.indents = g.indents || o.Kind == table.Shift && TokenID(o.Symbol) == table.Indent
		}
	}
}

func shapesTree(k table.Kind) bool { return k == table.Open || k == table.Close || k == table.Wrap }

func (g *Grammar) stopState(scope table.ScopeID) stateID {
	return stateID(len(g.tables.States)) + stateID(scope)
}

// final reports whether all that is left at s is to close nodes and return.
func (g *Grammar) final(s stateID) bool { return g.finals[s] }

// loops reports whether s is where a left-recursive machine either returns or
// goes round again. Two such frames in a row accept no more than one.
func (g *Grammar) loops(s stateID) bool {
	options := g.states[s].Options
	return len(options) > 1 && slices.ContainsFunc(options, func(o table.Option) bool { return o.Kind == table.Return })
}

// Encode returns the grammar as a .gzc file.
func (g *Grammar) Encode() []byte { return table.Encode(g.tables) }

// Language returns what the grammar's @language says.
func (g *Grammar) Language() Language { return g.tables.Language }

// Styles lists the styles by StyleID. The caller must not change it.
func (g *Grammar) Styles() []Style { return g.tables.Styles }

// RuleName returns the name of a rule.
func (g *Grammar) RuleName(r RuleID) string { return g.Name(g.tables.Rules[r].Name) }

// RuleHidden reports whether a rule's children stand in its place in a tree.
func (g *Grammar) RuleHidden(r RuleID) bool { return g.tables.Rules[r].Hidden }

// TokenName returns a token's name, or a literal in quotes.
func (g *Grammar) TokenName(t TokenID) string { return g.tables.Tokens[t].Display }

// Name returns the text of a slot or label.
func (g *Grammar) Name(id NameID) string { return g.tables.Names[id].Text }

// NameID returns the number of a slot or label, or 0 if the grammar has none of that name.
func (g *Grammar) NameID(name string) NameID { return g.nameIDs()[name] }

func (g *Grammar) indexNames() map[string]NameID {
	ids := make(map[string]NameID, len(g.tables.Names))
	for id, name := range slices.Backward(g.tables.Names) {
		ids[name.Text] = NameID(id)
	}
	return ids
}
