package server

import (
	"context"
	"strings"

	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"

	"gzl/internal/ide"
	"gzl/parser"
)

// The bounds of a tree. A panel stays quick up to some thousands of rows.
const (
	defaultTreeNodes = 5_000
	maxTreeNodes     = 200_000
	maxLeafText      = 200
)

type parseTreeParams struct {
	Range    *protocol.Range    `json:"range"`
	Focus    *protocol.Position `json:"focus"`
	MaxNodes int                `json:"maxNodes"`
	Trivia   bool               `json:"trivia"`
}

type parseTreeResult struct {
	Language  string      `json:"language"`
	Grammar   uri.URI     `json:"grammar,omitzero"`
	Version   int32       `json:"version"`
	Stale     bool        `json:"stale"`
	Truncated bool        `json:"truncated"`
	Root      *treeNode   `json:"root"`
	Errors    []treeError `json:"errors"`
}

type treeError struct {
	Range   protocol.Range `json:"range"`
	Message string         `json:"message"`
}

type treeNode struct {
	Kind     string         `json:"kind"`
	Name     string         `json:"name"`
	Slot     string         `json:"slot,omitempty"`
	Range    protocol.Range `json:"range"`
	Text     *string        `json:"text,omitzero"`
	Children []*treeNode    `json:"children,omitempty"`
	Omitted  int            `json:"omitted,omitzero"`
}

func parseTree(ctx context.Context, r *request, params *parseTreeParams) (*parseTreeResult, error) {
	lang, err := r.latestLanguage(ctx)
	if err != nil {
		return nil, err
	}
	text, err := ide.Parse(ctx, lang.Parser, r.doc.Text().Text())
	if err != nil {
		return nil, err
	}
	window := params.window(r.text.Len())
	if params.Range != nil {
		window.Within.Start, window.Within.End = r.offsets(*params.Range)
	}
	w := treeWriter{place: r.byteRange, marksGaps: params.Focus != nil}
	var root *ide.Branch
	if params.Focus != nil {
		root = text.ViewAround(window, r.offset(*params.Focus))
	} else {
		root = text.View(window)
	}
	result := w.write(root, text.Errors)
	result.Language, result.Version = r.doc.Entry.Name, r.doc.Version
	if g := r.snapshot.Grammar(r.doc.Entry.Path); g != nil {
		result.Grammar, result.Stale = uriOf(r.snapshot, g.Entry.Path), g.Stale()
	}
	return result, nil
}

func (p *parseTreeParams) window(length int) ide.Window {
	window := ide.Window{Within: ide.Range{End: length}, MaxNodes: defaultTreeNodes, Trivia: p.Trivia}
	if p.MaxNodes > 0 {
		window.MaxNodes = min(p.MaxNodes, maxTreeNodes)
	}
	return window
}

type treeWriter struct {
	place     func(start, end int) protocol.Range
	marksGaps bool // as children of the kind "more", and not by a count
	truncated bool
}

func (w *treeWriter) write(root *ide.Branch, faults []*parser.Error) *parseTreeResult {
	result := &parseTreeResult{Root: w.node(root)}
	result.Truncated = w.truncated
	for _, fault := range faults[:min(len(faults), maxDiagnostics)] {
		result.Errors = append(result.Errors, treeError{w.place(int(fault.Start), int(fault.End)), fault.Message})
	}
	return result
}

func (w *treeWriter) node(b *ide.Branch) *treeNode {
	n := b.Node
	node := &treeNode{Kind: kindName(n.Kind()), Name: n.Name(), Range: w.place(n.Range())}
	if n.Named() {
		node.Slot = n.Slot()
	}
	if n.Kind() != parser.Open {
		node.Text = new(excerpt(n.Text()))
	}
	w.addGap(node, b.Before)
	for _, child := range b.Children {
		node.Children = append(node.Children, w.node(child))
	}
	w.addGap(node, b.After)
	return node
}

func (w *treeWriter) addGap(node *treeNode, gap ide.Gap) {
	if gap.Count == 0 {
		return
	}
	w.truncated = true
	if w.marksGaps {
		node.Children = append(node.Children, &treeNode{Kind: "more", Range: w.place(gap.Start, gap.End), Omitted: gap.Count})
	} else {
		node.Omitted += gap.Count
	}
}

func kindName(kind parser.EventKind) string {
	switch kind {
	case parser.Open:
		return "rule"
	case parser.Trivia:
		return "trivia"
	case parser.Missing:
		return "missing"
	case parser.Skipped:
		return "skipped"
	}
	return "token"
}

// excerpt returns the start of a token's text, as valid UTF-8.
func excerpt(text []byte) string {
	if len(text) > maxLeafText {
		return strings.ToValidUTF8(string(text[:maxLeafText]), "")
	}
	return strings.ToValidUTF8(string(text), "\uFFFD")
}
