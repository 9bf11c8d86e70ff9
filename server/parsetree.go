package server

import (
	"context"
	"strings"

	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"

	"gzl/parser"
	"gzl/server/internal/structure"
)

func init() { handle("gzl/parseTree", parseTree, sampleFile, grammarFile) }

// The bounds of a tree. A panel stays quick up to some thousands of rows, and
// Neovim's JSON decoder stops at a depth of 1,000, of which a level takes two.
const (
	defaultTreeNodes = 5_000
	maxTreeNodes     = 200_000
	maxTreeDepth     = 200
	maxLeafText      = 200
)

type parseTreeParams struct {
	Range    *protocol.Range `json:"range"`
	MaxNodes int             `json:"maxNodes"`
	Trivia   bool            `json:"trivia"`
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

var nodeKinds = map[parser.EventKind]string{
	parser.Open: "rule", parser.Token: "token", parser.Trivia: "trivia", parser.Missing: "missing", parser.Skipped: "skipped",
}

func parseTree(ctx context.Context, snap *snapshot, params *parseTreeParams) (*parseTreeResult, error) {
	lang, entry, err := snap.latestLanguage(ctx)
	if err != nil {
		return nil, err
	}
	text, err := structure.Parse(ctx, lang.parser, snap.text.Text())
	if err != nil {
		return nil, err
	}
	w := treeWriter{mapper: snap.mapper, end: snap.text.Len(), trivia: params.Trivia, room: defaultTreeNodes}
	if params.MaxNodes > 0 {
		w.room = min(params.MaxNodes, maxTreeNodes)
	}
	if params.Range != nil {
		w.start, w.end = snap.offsets(*params.Range)
	}
	result := &parseTreeResult{Language: entry.Name, Version: snap.version, Root: w.node(text.Tree.Root(), 1)}
	result.Truncated = w.truncated
	for _, fault := range text.Errors[:min(len(text.Errors), maxDiagnostics)] {
		result.Errors = append(result.Errors, treeError{snap.byteRange(int(fault.Start), int(fault.End)), fault.Message})
	}
	return locked(snap.s, func() *parseTreeResult {
		if u := snap.s.units[entry.Path]; u != nil {
			result.Grammar, result.Stale = snap.s.uriOf(entry.Path), u.stale()
		}
		return result
	}), nil
}

type treeWriter struct {
	*mapper
	start, end int
	trivia     bool
	room       int
	truncated  bool
}

func (w *treeWriter) node(n parser.Node, depth int) *treeNode {
	w.room--
	node := &treeNode{Kind: nodeKinds[n.Kind()], Name: n.Name(), Range: w.byteRange(n.Range())}
	if n.Named() {
		node.Slot = n.Slot()
	}
	if n.Kind() != parser.Open {
		node.Text = new(excerpt(n.Text()))
		return node
	}
	for child := range n.Children() {
		switch start, end := child.Range(); {
		case child.IsTrivia() && !w.trivia:
		case w.room <= 0 || depth >= maxTreeDepth || end < w.start || start > w.end:
			node.Omitted++
			w.truncated = true
		default:
			node.Children = append(node.Children, w.node(child, depth+1))
		}
	}
	return node
}

// excerpt returns the start of a token's text, as valid UTF-8.
func excerpt(text []byte) string {
	if len(text) > maxLeafText {
		return strings.ToValidUTF8(string(text[:maxLeafText]), "")
	}
	return strings.ToValidUTF8(string(text), "\uFFFD")
}
