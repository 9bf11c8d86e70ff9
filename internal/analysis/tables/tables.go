// Package tables turns a network into what the runtime runs. Machines, scopes,
// rules and tokens keep their numbers.
package tables

import (
	"fmt"
	"math"

	"gzl/analysis/diag"
	"gzl/internal/analysis/grammar"
	"gzl/internal/analysis/graph"
	"gzl/internal/table"
	"gzl/parser"
)

type builder struct {
	net *graph.Network
	g   *grammar.Grammar
	out *table.Grammar

	names   map[string]table.NameID
	classes map[string]int32
	styles  map[string]table.StyleID
	named   map[string]bool // the rule names and labels that selectors mention
	lines   map[*diag.File][]int
}

// someLabel stands for a label that no selector mentions. It still makes a hidden rule's node visible.
const someLabel table.NameID = 1

// Build makes the parser for a network.
func Build(net *graph.Network) (*parser.Grammar, []diag.Diagnostic) {
	g := net.Grammar
	b := &builder{
		net: net, g: g,
		out: &table.Grammar{
			Language: table.Language{Name: g.Language.Name, Globs: g.Language.Globs},
			Names:    make([]table.Name, someLabel+1), Styles: make([]table.Style, 1),
		},
		names: map[string]table.NameID{"": 0}, classes: map[string]int32{}, styles: map[string]table.StyleID{},
		named: map[string]bool{}, lines: map[*diag.File][]int{},
	}
	if len(net.Trivia) > table.MaxTrivia {
		message := fmt.Sprintf("the grammar passes the limit of %d kinds of trivia", table.MaxTrivia)
		return nil, []diag.Diagnostic{{Code: diag.Limit, Span: g.Allows[len(g.Allows)-1].Span, Message: message}}
	}
	for _, s := range net.States {
		if s.Alt != nil && s.Alt.Index > math.MaxUint16 {
			message := fmt.Sprintf("%s passes the limit of %d alternatives", g.Rules[s.Rule].Display, math.MaxUint16+1)
			return nil, []diag.Diagnostic{{Code: diag.Limit, Span: g.Rules[s.Rule].Span, Message: message}}
		}
	}
	b.addSelectors()
	b.addRules()
	b.addTokens()
	b.addTrivia()
	b.addLevels()
	b.addStates()
	b.markLate()
	if len(b.out.Styles) > table.MaxStyles {
		message := fmt.Sprintf("the grammar passes the limit of %d styles", table.MaxStyles-1) // style 0 is no colour
		return nil, []diag.Diagnostic{{Code: diag.Limit, Span: g.Highlights[len(g.Highlights)-1].Span, Message: message}}
	}
	p, err := parser.New(b.out)
	if err != nil {
		return nil, []diag.Diagnostic{{Code: diag.Limit, Span: g.Rules[g.Start].Span, Message: "the runtime refuses this grammar: " + err.Error()}}
	}
	return p, nil
}

func (b *builder) name(text string) table.NameID {
	id, ok := b.names[text]
	if !ok {
		id = table.NameID(len(b.out.Names))
		b.names[text] = id
		b.out.Names = append(b.out.Names, table.Name{Text: text, Default: b.defaultFor(text)})
	}
	return id
}

func (b *builder) addRules() {
	single := singleTokenRules(b.g)
	for _, r := range b.g.Rules {
		b.out.Rules = append(b.out.Rules, table.Rule{Name: b.name(r.Name), Hidden: r.Hidden, Single: single[r.ID]})
	}
}

func (b *builder) addTrivia() {
	for _, scope := range b.net.Scopes {
		b.out.Scopes = append(b.out.Scopes, convert[int32](scope))
	}
	for _, t := range b.net.Trivia {
		b.out.Trivia = append(b.out.Trivia, table.Trivium{Token: table.TokenID(t.Token), Machine: table.MachineID(t.Machine)})
	}
}

func (b *builder) addLevels() {
	for _, operand := range b.g.Levels {
		var level table.Level
		for _, wrap := range b.g.Levels {
			if b.net.Bind(wrap.ID, operand.ID) == graph.ReturnWins {
				level.Yields = append(level.Yields, table.LevelID(wrap.ID))
			}
		}
		b.out.Levels = append(b.out.Levels, level)
	}
}

func convert[To ~int32, From ~int32 | ~int](list []From) []To {
	var out []To
	for _, v := range list {
		out = append(out, To(v))
	}
	return out
}
