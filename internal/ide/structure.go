// Package ide holds the editor features for a file in any language: folds, an outline, nested
// selections, keywords to complete and a view of its tree. Places are byte offsets.
// The features for writing a grammar are in package workbench.
package ide

import (
	"bytes"
	"context"
	"slices"

	"gzl/internal/pieces"
	"gzl/internal/table"
	"gzl/parser"
)

// A Range is a range of bytes.
type Range = pieces.Range

// A Structure is what the editor features keep of a text's tree, piece by piece. It never changes.
type Structure struct {
	*pieces.List[section]
	grammar *parser.Grammar
	cutter  *pieces.Cutter[section]
}

// A section is what a Structure keeps of one piece.
type section struct {
	nodes []node // the visible nodes that hold more than one token, each before its children
	pieceFolds
}

type node struct {
	pieces.Extent
	parent int32 // or -1 for the root
	heads  heads
}

// ReadStructure returns the Structure of a text, which it keeps. It reuses what it can of an earlier one, which may be nil.
func ReadStructure(ctx context.Context, g *parser.Grammar, old *Structure, text pieces.Text) (*Structure, error) {
	if old == nil || old.grammar != g {
		old = &Structure{cutter: pieces.NewCutter(g, readSection)}
	}
	list, err := old.cutter.Update(ctx, old.List, text, pieces.Unlimited)
	if err != nil {
		return nil, err
	}
	return &Structure{list, g, old.cutter}, nil
}

func readSection(t *pieces.Tree) section {
	var nodes []node
	var open []*pieces.Node
	current := int32(-1)
	for n, enters := range t.Walk() {
		if !enters {
			if len(open) > 0 && open[len(open)-1] == n {
				open, current = open[:len(open)-1], nodes[current].parent
			}
			continue
		}
		if current >= 0 && n.Hidden {
			continue
		}
		if current >= 0 && !n.Earlier {
			nodes[current].heads.add(n)
		}
		if current < 0 && n.Token == table.None || !n.Single {
			nodes = append(nodes, node{Extent: n.Extent, parent: current})
			open, current = append(open, n), int32(len(nodes)-1)
		}
	}
	return section{slices.Clone(nodes), readFolds(t, nodes)}
}

// trimmed returns a range without the blanks that its last token ends with.
func trimmed(text pieces.Text, r Range) Range {
	const mostBlanks = 256
	tail := text.Slice(max(r.Start, r.End-mostBlanks), r.End)
	r.End -= len(tail) - len(bytes.TrimRight(tail, " \t\r\n"))
	return r
}

// MaxSelections caps the steps of a selection, which LSP nests in JSON.
const MaxSelections = 100

// An Ancestor is a token, a comment or a visible node.
type Ancestor struct {
	Range
	Rule parser.RuleID // or table.None
}

// Ancestors returns what holds an offset, the innermost first and the root last. At the end of the text, that is the last byte.
func (s *Structure) Ancestors(ctx context.Context, offset int) (list []Ancestor, err error) {
	offset = min(offset, s.Text.Len()-1)
	piece := s.Index(offset)
	holds := func(r Range) bool { return r.Start <= offset && offset < r.End }
	err = s.Inspect(ctx, piece, func(t *pieces.Tree) {
		for n, enters := range t.Walk() {
			isRoot := enters && list == nil && n.Token == table.None
			if !enters || n.Hidden && !isRoot {
				continue
			}
			if r := s.Range(piece, n.Extent); isRoot {
				list = append(list, Ancestor{Range{End: s.Text.Len()}, n.Rule})
			} else if holds(r) {
				list = append(list, Ancestor{r, n.Rule})
			}
		}
		for _, comment := range t.Comments {
			if r := s.Pieces[piece].Place(comment); holds(r) {
				list = append(list, Ancestor{r, table.None})
			}
		}
	})
	slices.Reverse(list)
	return list, err
}

// Selections returns the ever larger ranges that hold an offset.
func (s *Structure) Selections(ctx context.Context, offset int) (list []Range, err error) {
	ancestors, err := s.Ancestors(ctx, offset)
	for _, a := range ancestors {
		if r := trimmed(s.Text, a.Range); r.Start < r.End && offset <= r.End {
			list = append(list, r)
		}
	}
	list = slices.Compact(list)
	return list[:min(len(list), MaxSelections)], err
}
