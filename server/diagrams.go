package server

import (
	"cmp"
	"context"
	"slices"

	"go.lsp.dev/protocol"

	"gzl/analysis/diag"
	"gzl/internal/lists"
	"gzl/internal/registry"
	"gzl/internal/workbench/diagram"
	"gzl/internal/workspace"
)

type diagramParams struct {
	Position *protocol.Position `json:"position"`
	Rule     string             `json:"rule"`
}

type picture struct {
	Rule     string            `json:"rule"`
	Anchor   string            `json:"anchor,omitempty"`
	Location protocol.Location `json:"location"`
	Class    string            `json:"class,omitempty"`
	SVG      string            `json:"svg"`
}

type ambiguity struct {
	Location protocol.Location `json:"location"`
	Message  string            `json:"message"`
	Example  string            `json:"example"`
	Trees    []rivalTree       `json:"trees"`
}

type rivalTree struct {
	Caption string        `json:"caption,omitempty"`
	Sexp    string        `json:"sexp"`
	Root    *diagram.Node `json:"root"`
	SVG     string        `json:"svg"`
}

// pointsAt reports whether a position in the grammar file lies within a span.
func (r *request) pointsAt(position *protocol.Position, span diag.Span) bool {
	if position == nil || registry.Real(span.Path()) != r.doc.Real {
		return false
	}
	offset := r.offset(*position)
	return span.Start <= offset && offset <= span.End
}

func ambiguities(ctx context.Context, r *request, params *diagramParams) ([]ambiguity, error) {
	_, report, err := r.checked(ctx)
	if err != nil {
		return nil, err
	}
	var here, elsewhere []ambiguity
	for _, d := range report.Diagnostics {
		if d.Code != diag.Ambiguous || len(d.Trees) == 0 {
			continue
		}
		found := ambiguity{Location: r.location(d.Span), Message: d.Message, Example: orZero(d.Example)}
		for i, root := range diagram.Rivals(d.Trees...) {
			tree := rivalTree{Sexp: d.Trees[i].String(), Root: root, SVG: root.SVG()}
			if i < len(d.Captions) {
				tree.Caption = d.Captions[i]
			}
			found.Trees = append(found.Trees, tree)
		}
		if r.pointsAt(params.Position, d.Span) {
			here = append(here, found)
		} else {
			elsewhere = append(elsewhere, found)
		}
	}
	return append(here, elsewhere...), nil
}

// chosen returns the definitions that a request names or points at, or else all. Of an imported file, all are its own.
func (r *request) chosen(root workspace.Root, params *diagramParams) ([]diagram.Definition, error) {
	all := diagram.Definitions(root.Result.Grammar)
	list := lists.Filter(all, func(d diagram.Definition) bool {
		if params.Rule != "" {
			return d.Name == params.Rule || d.Rule != nil && d.Rule.Name == params.Rule
		}
		return slices.ContainsFunc(d.Parts, func(part diag.Span) bool { return r.pointsAt(params.Position, part) })
	})
	switch {
	case len(list) > 0:
		return list, nil
	case params.Rule != "":
		return nil, failed("there is no rule %.100q", params.Rule)
	case root.File > 0:
		return slices.DeleteFunc(all, func(d diagram.Definition) bool { return d.Span.File != root.Result.Grammar.Files[root.File] }), nil
	default:
		return all, nil
	}
}

func railroads(ctx context.Context, r *request, params *diagramParams) ([]picture, error) {
	root, err := r.root(ctx)
	if err != nil {
		return nil, err
	}
	definitions, err := r.chosen(root, params)
	var list []picture
	for _, d := range definitions {
		list = append(list, picture{Rule: d.Name, Anchor: d.Anchor, Location: r.location(d.Span), SVG: d.SVG()})
	}
	return list, err
}

func lookaheads(ctx context.Context, r *request, params *diagramParams) ([]picture, error) {
	root, report, err := r.checked(ctx)
	if err != nil {
		return nil, err
	}
	definitions, err := r.chosen(root, params)
	var list []picture
	for _, d := range definitions {
		for _, decision := range report.Decisions {
			if d.Rule != nil && decision.Rule == d.Rule.ID && ctx.Err() == nil {
				svg := diagram.Lookahead(root.Result.Grammar, decision, report.Automaton(decision))
				list = append(list, picture{Rule: d.Name, Location: r.location(decision.Span), Class: decision.Class.String(), SVG: svg})
			}
		}
	}
	return list, cmp.Or(err, ctx.Err())
}
