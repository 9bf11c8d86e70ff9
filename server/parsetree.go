package server

import (
	"context"
	"strings"

	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"

	"gzl/internal/ide"
	"gzl/internal/lists"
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
	Around   *protocol.Position `json:"around"`
	Path     []int              `json:"path"`
	Children struct {
		From int `json:"from"`
		To   int `json:"to"`
	} `json:"children"`
	MaxNodes int  `json:"maxNodes"`
	Trivia   bool `json:"trivia"`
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
	Kind          string         `json:"kind"`
	Name          string         `json:"name"`
	Language      string         `json:"language,omitempty"` // of the root of a guest
	Slot          string         `json:"slot,omitempty"`
	Range         protocol.Range `json:"range"`
	Text          *string        `json:"text,omitzero"`
	Children      []*treeNode    `json:"children,omitempty"`
	Omitted       int            `json:"omitted,omitzero"`
	OmittedBefore int            `json:"omittedBefore,omitzero"`
}

func parseTree(ctx context.Context, r *request, params *parseTreeParams) (*parseTreeResult, error) {
	lang, err := r.latestLanguage(ctx)
	if err != nil {
		return nil, err
	}
	tree, err := lang.Parser.Parse(r.doc.Text().Text(), parser.Options{Context: ctx, Recover: true})
	if err != nil {
		return nil, err
	}
	window := params.window(r.text.Len())
	if params.Range != nil {
		window.Within.Start, window.Within.End = r.offsets(*params.Range)
	}
	if params.Around != nil {
		window.Focus = r.offset(*params.Around)
	}
	result, err := writeTree(tree, window, r.byteRange)
	if err != nil {
		return nil, err
	}
	result.Language, result.Version = r.doc.Entry.Name, r.doc.Version
	if g := r.snapshot.Grammar(r.doc.Entry.Path); g != nil {
		result.Grammar, result.Stale = uriOf(r.snapshot, g.Entry.Path), g.Stale()
	}
	return result, nil
}

func (p *parseTreeParams) window(length int) ide.Window {
	window := ide.Window{
		Path: p.Path, From: p.Children.From, To: p.Children.To,
		Within: ide.Range{End: length}, Focus: -1, MaxNodes: defaultTreeNodes, Trivia: p.Trivia,
	}
	if p.MaxNodes > 0 {
		window.MaxNodes = min(p.MaxNodes, maxTreeNodes)
	}
	return window
}

// writeTree converts what a window shows. place converts a range of the parsed text.
func writeTree(tree *parser.Tree, window ide.Window, place func(start, end int) protocol.Range) (*parseTreeResult, error) {
	root := ide.View(tree, window)
	if root == nil {
		return nil, failed("the tree has changed, and that node is gone")
	}
	result := &parseTreeResult{}
	var convert func(b *ide.Branch) *treeNode
	convert = func(b *ide.Branch) *treeNode {
		n := b.Node
		node := &treeNode{
			Kind: kindName(n.Kind()), Name: n.Name(), Range: place(n.Range()),
			Children: lists.Map(b.Children, convert), Omitted: b.Before + b.After, OmittedBefore: b.Before,
		}
		if n.Tree() != tree && n == n.Tree().Root() {
			node.Language = n.Language()
		}
		if n.Named() {
			node.Slot = n.Slot()
		}
		if n.Kind() != parser.Open {
			node.Text = new(excerpt(n.Text()))
		}
		result.Truncated = result.Truncated || node.Omitted > 0
		return node
	}
	result.Root = convert(root)
	for _, fault := range tree.Errors[:min(len(tree.Errors), maxDiagnostics)] {
		result.Errors = append(result.Errors, treeError{place(int(fault.Start), int(fault.End)), fault.Message})
	}
	return result, nil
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
