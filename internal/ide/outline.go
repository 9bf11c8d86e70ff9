package ide

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"gzl/highlight"
	"gzl/internal/names"
	"gzl/parser"
)

const (
	// MaxSymbols caps an outline, which is drawn as a list and sent after every edit.
	MaxSymbols = 20_000

	// maxOutlineDepth caps its nesting, which LSP mirrors in JSON.
	maxOutlineDepth = 50
)

// A Symbol is a declaration, or in a grammar without names, a token that is coloured as one.
type Symbol struct {
	Name     string
	Type     string // its highlight type
	At       Range
	Whole    Range // the smallest node that holds more than the name
	Children []*Symbol
}

// isListed reports whether a style marks a token as a declaration that belongs in an outline.
func isListed(style parser.Style) bool {
	declares := slices.Contains(style.Modifiers, "declaration") || slices.Contains(style.Modifiers, "definition")
	return declares && style.Type != "parameter" && style.Type != "typeParameter"
}

// Outline returns the tokens of a document that are coloured as declarations, nested as their nodes are.
// It leaves out parameters, and the variables within functions. The document must have the Structure's text.
func (s *Structure) Outline(ctx context.Context, doc *highlight.Document) ([]*Symbol, error) {
	_, runs, err := doc.AllTokens(ctx)
	if err != nil {
		return nil, err
	}
	styles := s.grammar.Styles()
	listed := make([]bool, len(styles))
	for i, style := range styles {
		listed[i] = isListed(style)
	}
	var symbols []Symbol
	for tokens := range runs {
		for _, t := range tokens {
			if !listed[t.Style] {
				continue
			}
			start, end := highlight.Position{Line: t.Line, Character: t.Character}, highlight.Position{Line: t.Line, Character: t.Character + t.Length}
			at := Range{Start: doc.Offset(start), End: doc.Offset(end)}
			if name := strings.TrimSpace(string(s.Text.Slice(at.Start, at.End))); name != "" {
				symbols = append(symbols, Symbol{Name: name, Type: styles[t.Style].Type, At: at, Whole: s.holder(at)})
			}
		}
	}
	return nest(symbols), nil
}

// holder returns the smallest node that holds more than a name, unless that is the root.
func (s *Structure) holder(name Range) Range {
	piece := s.Index(name.Start)
	p := s.Pieces[piece]
	for _, n := range slices.Backward(p.Value.nodes) {
		if n.parent < 0 || !p.Place(n.Span).Holds(name) {
			continue
		}
		if r := trimmed(s.Text, s.Range(piece, n.Extent)); r != name {
			return r
		}
	}
	return name
}

// NamesOutline returns the outline of a text whose grammar has names.
func NamesOutline(file *names.File) []*Symbol {
	declarations := slices.Collect(file.Outline())
	symbols := make([]Symbol, len(declarations))
	for i, d := range declarations {
		symbols[i] = Symbol{Name: d.Text(), Type: d.Kind().Type, At: d.Range(), Whole: d.Whole()}
	}
	return nest(symbols)
}

func nest(flat []Symbol) []*Symbol {
	symbols := make([]*Symbol, len(flat))
	for i := range flat {
		symbols[i] = &flat[i]
	}
	slices.SortStableFunc(symbols, func(a, b *Symbol) int {
		return cmp.Or(cmp.Compare(a.Whole.Start, b.Whole.Start), cmp.Compare(b.Whole.End, a.Whole.End))
	})
	root := &Symbol{}
	open := []*Symbol{root}
	count := 0
	for _, symbol := range symbols {
		for len(open) > 1 && !open[len(open)-1].encloses(symbol) {
			open = open[:len(open)-1]
		}
		if symbol.Type == "variable" && slices.ContainsFunc(open, (*Symbol).isFunction) {
			continue
		}
		count++
		if count > MaxSymbols {
			break
		}
		parent := open[len(open)-1]
		parent.Children = append(parent.Children, symbol)
		if len(open) < maxOutlineDepth {
			open = append(open, symbol)
		}
	}
	return root.Children
}

func (s *Symbol) encloses(other *Symbol) bool {
	return s.Whole != other.Whole && s.Whole.Holds(other.Whole)
}
func (s *Symbol) isFunction() bool { return s.Type == "function" || s.Type == "method" }
