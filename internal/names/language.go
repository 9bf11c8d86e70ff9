// Package names finds the declarations and uses of names in a text, as its grammar's
// @scope, @declare and @use say, and binds them. docs/names.md gives the rules.
//
// A text is read in pieces (see package pieces), so that an edit costs little. Places are byte offsets.
//
//   - A mention is a token that declares or uses a name. match.go finds those of a piece, and its scopes.
//   - A scope is shared if several pieces may declare in it. bind.go resolves the mentions of the other scopes.
//   - A mention is deferred if it declares in a shared scope. index.go joins those scopes for the whole file, and declares them there.
//   - Any other mention is looked up when it is asked for, in lookup.go. project.go goes on into other files.
//   - A placeholder is a declared name that complete.go reads in place of a word, to learn what can stand there. shape.go picks them.
package names

import (
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"

	"gzl/internal/pieces"
	"gzl/internal/runtime/engine"
	"gzl/internal/runtime/lex"
	"gzl/internal/runtime/output"
	"gzl/internal/table"
	"gzl/parser"
)

// A Language is a grammar's rules for names, ready to match. It is safe for concurrent use.
type Language struct {
	table *table.Grammar
	rules []rule
	steps []step

	byToken, byName, bySlot [][]int32 // the steps that can match
	texts                   *lex.Automaton
	textRules               []int32 // one for each distinct text that the selectors ask for
	fileClass               table.NameID
	traits                  table.Traits // of all the rules
	cutter                  *pieces.Cutter[*part]
}

type rule struct {
	*table.NameRule
	used, declared parser.StyleID
	kind           parser.Style
}

func (r *rule) has(traits table.Traits) bool { return r.Traits&traits != 0 }

// fixesUse reports whether a mention stops a rename even if it declares nothing. An implicit declaration is then a plain use.
func (r *rule) fixesUse() bool { return r.has(table.Fixed) && !r.has(table.Implicit) }

type step struct {
	table.Step
	rule        int32
	first, last bool
}

// Of returns a grammar's Language, or nil if it says nothing of names.
func Of(g *parser.Grammar) *Language {
	t := (*engine.Grammar)(g).Table()
	if len(t.Naming.Rules) == 0 {
		return nil
	}
	l := &Language{
		table: t, fileClass: g.NameID("file"),
		byToken: make([][]int32, len(t.Tokens)), byName: make([][]int32, len(t.Names)), bySlot: make([][]int32, len(t.Names)),
	}
	texts := &table.Grammar{Classes: t.Classes}
	for i := range t.Naming.Rules {
		r := &t.Naming.Rules[i]
		l.addRule(r)
		texts.Selectors = append(texts.Selectors, r.Selector)
		l.traits |= r.Traits
		if len(r.Text) > 0 && !slices.ContainsFunc(l.textRules, func(id int32) bool { return slices.Equal(l.rules[id].Text, r.Text) }) {
			l.textRules = append(l.textRules, int32(i))
		}
	}
	l.texts = lex.New(lex.NewTextProgram(texts), nil)
	l.cutter = pieces.NewCutter(g, l.analyse)
	return l
}

// WithStep is that of [pieces.Cutter].
func (l *Language) WithStep(bytes int) *Language {
	small := *l
	small.cutter = l.cutter.WithStep(bytes)
	return &small
}

func (l *Language) addRule(r *table.NameRule) {
	for i, s := range r.Path {
		id := int32(len(l.steps))
		l.steps = append(l.steps, step{s, int32(len(l.rules)), i == 0, i == len(r.Path)-1})
		switch {
		case s.Token != table.None:
			l.byToken[s.Token] = append(l.byToken[s.Token], id)
		case s.Slot != 0:
			l.bySlot[s.Slot] = append(l.bySlot[s.Slot], id)
		case s.Name != 0:
			l.byName[s.Name] = append(l.byName[s.Name], id)
		}
	}
	made := rule{NameRule: r, kind: l.table.Styles[r.Style]}
	if r.Style != 0 {
		modifiers := slices.DeleteFunc(slices.Clone(made.kind.Modifiers), func(m string) bool { return m == "declaration" })
		made.used = output.StyleID(parser.Style{Type: made.kind.Type, Modifiers: modifiers})
		made.declared = output.StyleID(parser.Style{Type: made.kind.Type, Modifiers: append([]string{"declaration"}, modifiers...)})
	}
	l.rules = append(l.rules, made)
}

// Reach says which other files can see a name.
type Reach uint8

// The reaches, from the least.
const (
	OwnFile Reach = iota
	Folder
	Workspace
)

// covers reports whether a name that is declared in one folder is seen by the other files of a second.
func (r Reach) covers(declaredIn, seenFrom string) bool {
	return r == Workspace || r == Folder && declaredIn == seenFrom
}

func (r *rule) reach() Reach {
	switch {
	case r.has(table.Exported):
		return Workspace
	case r.has(table.Nearby):
		return Folder
	}
	return OwnFile
}

// Reach returns the greatest reach of the language's names.
func (l *Language) Reach() (reach Reach) {
	for i := range l.rules {
		reach = max(reach, l.rules[i].reach())
	}
	return reach
}

// Reports reports whether the grammar asks for any fault in names to be reported.
func (l *Language) Reports() bool {
	n := &l.table.Naming
	return n.ReportUndefined || n.ReportDuplicate || n.ReportUnused
}

// A key is what a use must share with its declaration.
type key struct {
	space table.NameID
	text  string
}

// folds reports whether a name can be written in several ways.
func (l *Language) folds() bool { return l.table.Naming.IgnoreCase || l.table.Naming.Normalize }

// normal returns a name as selectors see it.
func (l *Language) normal(text []byte) []byte {
	if l.table.Naming.Normalize {
		return norm.NFKC.Bytes(text)
	}
	return text
}

// fold returns a name as it is compared with others.
func (l *Language) fold(text string) string {
	if l.table.Naming.Normalize {
		text = norm.NFKC.String(text)
	}
	if l.table.Naming.IgnoreCase {
		text = strings.ToLower(strings.ToUpper(text))
	}
	return text
}
