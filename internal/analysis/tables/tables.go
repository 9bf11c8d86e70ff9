// Package tables turns a network into what the runtime runs. Machines, scopes,
// rules and tokens keep their numbers.
package tables

import (
	"fmt"
	"math"

	"gzl/analysis/diag"
	"gzl/internal/analysis/grammar"
	"gzl/internal/analysis/graph"
	"gzl/internal/runtime/engine"
	"gzl/internal/table"
	"gzl/parser"
)

type builder struct {
	net *graph.Network
	g   *grammar.Grammar
	out *table.Grammar

	names    map[string]table.NameID
	patterns *table.Assembler
	styles   map[string]table.StyleID
	named    map[string]bool // the rule names and labels that selectors and @embed mention
	misnamed map[string]bool // the rule names and labels that get no default colour
	single   []bool          // by rule: it always matches exactly one token
	lines    map[*diag.File][]int
}

// someLabel stands for a label that no selector mentions. It still makes a hidden rule's node visible.
const someLabel table.NameID = 1

// Build makes the parser for a network.
func Build(net *graph.Network) (*parser.Grammar, []diag.Diagnostic) {
	out, faults := Compile(net)
	if out == nil {
		return nil, faults
	}
	p, err := engine.New(out)
	if err != nil {
		return nil, limit(net.Grammar.Rules[net.Grammar.Start].Span, "the runtime refuses this grammar: %v", err)
	}
	return (*parser.Grammar)(p), nil
}

func limit(span diag.Span, format string, args ...any) []diag.Diagnostic {
	return []diag.Diagnostic{{Code: diag.Limit, Span: span, Message: fmt.Sprintf(format, args...)}}
}

// Compile makes the tables of a network and of its private guests. They are nil if there are diagnostics.
func Compile(net *graph.Network) (*table.Grammar, []diag.Diagnostic) {
	b := newBuilder(net)
	g := net.Grammar
	b.addTrivia()
	if _, classes := b.out.TriviaClasses(); classes > table.MaxTrivia {
		return nil, limit(g.Allows[len(g.Allows)-1].Span, "the grammar passes the limit of %d kinds of trivia that differ in where they are allowed", table.MaxTrivia)
	}
	for _, s := range net.States {
		if s.Alt != nil && s.Alt.Index > math.MaxUint16 {
			return nil, limit(g.Rules[s.Rule].Span, "%s passes the limit of %d alternatives", g.Rules[s.Rule].Display, math.MaxUint16+1)
		}
	}
	b.addSelectors()
	if faults := b.addEmbeds(); faults != nil {
		return nil, faults
	}
	b.addRules()
	b.addTokens()
	b.addNaming()
	b.addLevels()
	b.addStates()
	b.markLate()
	if len(b.out.Styles) > table.MaxStyles {
		// Style 0 is no colour.
		return nil, limit(g.Highlights[len(g.Highlights)-1].Span, "the grammar passes the limit of %d styles", table.MaxStyles-1)
	}
	for _, guest := range net.Guests {
		tables, faults := Compile(guest)
		if tables == nil {
			return nil, faults
		}
		b.out.Guests = append(b.out.Guests, tables)
	}
	return b.out, nil
}

func newBuilder(net *graph.Network) *builder {
	l := net.Grammar.Language
	out := &table.Grammar{
		Language: table.Language{Name: l.Name, Globs: l.Globs, Aliases: l.Aliases, FirstLine: l.FirstLine},
		Editor:   net.Grammar.Editor,
		Names:    make([]table.Name, someLabel+1),
		Styles:   make([]table.Style, 1),
	}
	single := net.Grammar.SingleTokenRules()
	return &builder{
		single: single, misnamed: findMisnamed(net.Grammar, single),
		net: net, g: net.Grammar, out: out, patterns: table.NewAssembler(out),
		names: map[string]table.NameID{"": 0}, styles: map[string]table.StyleID{},
		named: map[string]bool{}, lines: map[*diag.File][]int{},
	}
}

func (b *builder) addEmbeds() []diag.Diagnostic {
	for _, e := range b.g.Embeds {
		if operand := b.leftOperandIn(e); operand != nil {
			return []diag.Diagnostic{{
				Code: diag.Undefined, Span: e.Span,
				Message: fmt.Sprintf("%s.%s is a left operand, which has been read before its node begins, so it cannot hold a guest's text or name", e.Region.Name, operand.Slot),
				Related: []diag.Related{{Span: operand.Span, Message: "the left operand is here"}},
				Help:    "write the rule as a repetition, or embed a slot within the operand",
			}}
		}
		b.named[e.Region.Name] = e.Region.Name != ""
		b.out.Embeds = append(b.out.Embeds, table.Embed{
			Token: table.TokenID(e.Region.Token), Node: b.name(e.Region.Name), Slot: b.name(e.Region.Slot),
			Language: e.Language, NameSlot: b.name(e.NameSlot), Guest: int32(e.Guest),
			Branch: table.TokenID(e.Branch), BranchEnd: table.TokenID(e.BranchEnd), Quiet: e.Quiet,
		})
	}
	return nil
}

// leftOperandIn returns a left operand that stands in one of an embed's slots, or nil.
func (b *builder) leftOperandIn(e grammar.Embed) *grammar.Expr {
	for _, s := range b.net.States {
		for _, o := range s.Options {
			if o.Kind != graph.Wrap || e.Region.Slot == "" || o.Term == nil || o.Term.Slot != e.Region.Slot && o.Term.Slot != e.NameSlot {
				continue
			}
			if to := &b.net.States[o.To]; to.Alt != nil && (to.Alt.Label == e.Region.Name || b.g.Rules[to.Rule].Name == e.Region.Name) {
				return o.Term
			}
		}
	}
	return nil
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
	for _, r := range b.g.Rules {
		b.out.Rules = append(b.out.Rules, table.Rule{Name: b.name(r.Name), Hidden: r.Hidden, Single: b.single[r.ID], Before: r.Before})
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
