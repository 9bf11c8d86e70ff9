// Package parser is gzl's runtime: a compiled grammar and bytes in; events,
// coloured spans or trees out.
//
// It is exact for any grammar: at each choice it takes the first option that
// leads to a parse. The tables that make this fast are filled in as the input
// first needs each entry, and are shared by all goroutines and later inputs.
package parser

import (
	"gzl/internal/runtime/engine"
	"gzl/internal/runtime/output"
	"gzl/internal/table"
)

type (
	// A RuleID numbers a rule, as in the grammar that was compiled.
	RuleID = table.RuleID
	// A TokenID numbers a token, as in the grammar that was compiled.
	TokenID = table.TokenID
	// A NameID numbers a slot or a label; 0 is none.
	NameID = table.NameID
	// A StyleID is an index into Grammar.Styles; 0 is no colour. A style has one number in all grammars.
	StyleID = table.StyleID
	// A Style is a highlight Type with its Modifiers.
	Style = table.Style
	// Language is a grammar's Name and Aliases, and the files that it claims by Globs or by their FirstLine.
	Language = table.Language
)

// A Grammar is a compiled grammar. It is safe for concurrent use.
type Grammar engine.Grammar

func (g *Grammar) engine() *engine.Grammar { return (*engine.Grammar)(g) }

func (g *Grammar) table() *table.Grammar { return g.engine().Table() }

// Load reads a .gzc file.
func Load(data []byte) (*Grammar, error) {
	t, err := table.Decode(data)
	if err != nil {
		return nil, err
	}
	g, err := engine.New(t)
	return (*Grammar)(g), err
}

// LoadLanguage reads only the Language of a .gzc file.
func LoadLanguage(data []byte) (Language, error) { return table.DecodeLanguage(data) }

// WithGuests returns the grammar with a way to find the languages that it embeds. The two share their tables.
// Parsers call find with a language's name, as the grammar or the text spells it, and it returns nil if there is none.
// It must be safe for concurrent use, and keep giving the same answers. If find is nil, only private guests are parsed.
func (g *Grammar) WithGuests(find func(name string) *Grammar) *Grammar {
	if find == nil {
		return (*Grammar)(g.engine().WithGuests(nil))
	}
	return (*Grammar)(g.engine().WithGuests(func(name string) *engine.Grammar { return find(name).engine() }))
}

// Encode returns the grammar as a .gzc file.
func (g *Grammar) Encode() []byte { return table.Encode(g.table()) }

// Language returns what the grammar's @language says.
func (g *Grammar) Language() Language { return g.table().Language }

// Styles lists the styles by StyleID. It holds those of every grammar loaded so far,
// so a later call may give a longer list. The caller must not change it.
func (g *Grammar) Styles() []Style { return output.Styles() }

// RuleName returns the name of a rule, and "" for the -1 that Node.Rule gives for a leaf.
func (g *Grammar) RuleName(r RuleID) string {
	if r == table.None {
		return ""
	}
	return g.Name(g.table().Rules[r].Name)
}

// RuleHidden reports whether a rule's children stand in its place in a tree.
func (g *Grammar) RuleHidden(r RuleID) bool { return r != table.None && g.table().Rules[r].Hidden }

// TokenName returns a token's name, or a literal in quotes, and "" for the -1 that Node.Token gives for no token.
func (g *Grammar) TokenName(t TokenID) string {
	if t == table.None {
		return ""
	}
	return g.table().Tokens[t].Display
}

// Name returns the text of a slot or label.
func (g *Grammar) Name(id NameID) string { return g.table().Names[id].Text }

// NameID returns the number of a slot or label, or 0 if the grammar has none of that name.
func (g *Grammar) NameID(name string) NameID { return g.engine().NameID(name) }
