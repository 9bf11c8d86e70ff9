package ide

import (
	"context"
	"slices"

	"gzl/internal/pieces"
	"gzl/internal/runtime/engine"
	"gzl/parser"
)

// A Structure is the folds of a text, kept piece by piece. It never changes.
type Structure struct {
	grammar *parser.Grammar
	cutter  *pieces.Cutter[section]
	list    *pieces.List[section]
}

// A section is what a Structure keeps of one piece.
type section struct {
	folds     []Fold
	inner     Range // its children of the root, without the trivia around them; Start is negative if it has none
	bracketed bool  // the first of those is a token
}

// ReadStructure returns the Structure of a text, which it keeps. It reuses what it can of an earlier one, which may be nil.
func ReadStructure(ctx context.Context, g *parser.Grammar, old *Structure, text []byte) (*Structure, error) {
	if old == nil || old.grammar != g {
		old = &Structure{cutter: pieces.NewCutter(g, nil, func(in pieces.Input) section {
			t := &Text{grammar: g, bytes: in.Text, solid: map[int]int{}}
			t.noteLayout(&parser.Batch{Text: in.Text, Events: in.Events})
			builder := g.NewBuilder(in.Text)
			builder.Add(0, in.Events)
			t.Tree = builder.Tree()
			return section{t.folds(), t.inner(t.Tree.Root()), isBracketed(t.Tree.Root())}
		})}
	}
	list, err := old.cutter.Update(ctx, old.list, text, pieces.Unlimited)
	if err != nil {
		return nil, err
	}
	return &Structure{g, old.cutter, list}, nil
}

// Text returns the text. The caller must not change it.
func (s *Structure) Text() []byte { return s.list.Text }

// CheckpointBefore is [pieces.List.CheckpointBefore].
func (s *Structure) CheckpointBefore(offset int) (*engine.Checkpoint, int) {
	return s.list.CheckpointBefore(offset)
}

// Folds returns at most one fold for each line, in order: the innermost node
// that starts there and ends on a later line, or a run of comments.
func (s *Structure) Folds() []Fold {
	var folds []Fold
	root := s.list.Pieces[0].Value.inner
	for _, p := range s.list.Pieces {
		for _, fold := range p.Value.folds {
			folds = append(folds, Fold{p.Start + fold.Start, p.Start + fold.End, fold.Comment})
		}
		if p.Value.inner.Start >= 0 {
			root.End = p.Start + p.Value.inner.End
		}
	}
	if !s.list.Pieces[0].Value.bracketed {
		return folds
	}
	whole := &Text{bytes: s.Text()}
	fold, ok := whole.fold(whole.withoutClosingLine(root), false)
	if i, taken := slices.BinarySearchFunc(folds, fold, byStart); ok && !taken {
		return slices.Insert(folds, i, fold)
	}
	return folds
}
