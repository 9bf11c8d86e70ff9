package ide

import (
	"cmp"
	"context"
	"slices"
	"strings"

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

// Outline returns the declarations, nested as their nodes are. It leaves out
// parameters, and the variables within functions.
func (t *Text) Outline(ctx context.Context) ([]*Symbol, error) {
	symbols, err := t.declarations(ctx)
	if err != nil {
		return nil, err
	}
	rest := symbols
	t.walk(func(path []parser.Node) bool {
		node := path[len(path)-1]
		_, end := node.Range()
		if len(rest) == 0 || end <= rest[0].At.Start {
			return false
		}
		for ; node.Kind() != parser.Open && len(rest) > 0 && rest[0].At.Start < end; rest = rest[1:] {
			rest[0].Whole = t.holder(path, rest[0].At)
		}
		return true
	})
	return nest(symbols), nil
}

// NamesOutline returns the outline of a text whose grammar has names.
func NamesOutline(file *names.File) []*Symbol {
	var symbols []*Symbol
	for d := range file.Outline() {
		symbols = append(symbols, &Symbol{Name: d.Text(), Type: d.Kind().Type, At: Range(d.Range()), Whole: Range(d.Whole())})
	}
	return nest(symbols)
}

func (t *Text) declarations(ctx context.Context) ([]*Symbol, error) {
	styles := t.grammar.Styles()
	listed := make([]bool, len(styles))
	for i, style := range styles {
		declares := slices.Contains(style.Modifiers, "declaration") || slices.Contains(style.Modifiers, "definition")
		listed[i] = declares && style.Type != "parameter" && style.Type != "typeParameter"
	}
	var symbols []*Symbol
	err := t.grammar.Run(t.bytes, parser.Spans, parser.Options{Context: ctx, Recover: true}, func(batch *parser.Batch) error {
		for _, span := range batch.Spans {
			if !listed[span.Style] {
				continue
			}
			at := Range{int(batch.Offset) + int(span.Start), int(batch.Offset) + int(span.End)}
			if name := strings.TrimSpace(string(t.bytes[at.Start:at.End])); name != "" {
				symbols = append(symbols, &Symbol{Name: name, Type: styles[span.Style].Type, At: at, Whole: at})
			}
		}
		return ctx.Err()
	})
	return symbols, err
}

// holder returns the smallest node on a path that holds more than a name, unless that is the root.
func (t *Text) holder(path []parser.Node, name Range) Range {
	for _, node := range slices.Backward(path[1:]) {
		if r := t.extent(node); r != name && r.holds(name) {
			return r
		}
	}
	return name
}

func (r Range) holds(other Range) bool { return r.Start <= other.Start && other.End <= r.End }

func nest(symbols []*Symbol) []*Symbol {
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
	return s.Whole != other.Whole && s.Whole.holds(other.Whole)
}
func (s *Symbol) isFunction() bool { return s.Type == "function" || s.Type == "method" }
