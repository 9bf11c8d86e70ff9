package server

import (
	"slices"

	"go.lsp.dev/protocol"

	"gzl/highlight"
	"gzl/internal/markdown"
)

// client says what the client can do, and what it has asked for.
type client struct {
	encoding       highlight.Encoding
	loneCR         bool     // it ends a line at a lone CR, as LSP says
	dynamic        bool     // it wants the globs registered
	notifications  []string // those of gzl's own that it wants
	pulls          bool     // it asks for diagnostics, and can be told when to ask again
	watches        bool     // it can be asked to watch files
	progress       bool
	outlines       bool // it takes nested symbols
	plainHovers    bool
	literalActions bool
	preparesRename bool
	versionedEdits bool
	maxFolds       int             // 0 if it has no limit
	refresh        map[string]bool // by method
}

// orZero follows a pointer to something that the client may have left out.
func orZero[T any](p *T) (value T) {
	if p != nil {
		value = *p
	}
	return value
}

func describeClient(caps protocol.ClientCapabilities, options settings) client {
	text, workspace := orZero(caps.TextDocument), orZero(caps.Workspace)
	refreshesDiagnostics := orZero(orZero(workspace.Diagnostics).RefreshSupport)
	formats := orZero(text.Hover).ContentFormat
	c := client{
		encoding:      highlight.UTF16,
		loneCR:        !options.loneCRIsText,
		dynamic:       options.dynamicRegistration,
		notifications: options.notifications,
		// VS Code drops what it pulled when a tab closes, though the document stays open.
		pulls:          text.Diagnostic != nil && refreshesDiagnostics && !options.dynamicRegistration,
		watches:        orZero(orZero(workspace.DidChangeWatchedFiles).DynamicRegistration),
		progress:       orZero(orZero(caps.Window).WorkDoneProgress),
		outlines:       orZero(orZero(text.DocumentSymbol).HierarchicalDocumentSymbolSupport),
		plainHovers:    len(formats) > 0 && formats[0] != protocol.MarkupKindMarkdown,
		literalActions: orZero(text.CodeAction).CodeActionLiteralSupport.CodeActionKind.ValueSet != nil,
		preparesRename: orZero(orZero(text.Rename).PrepareSupport),
		versionedEdits: orZero(orZero(workspace.WorkspaceEdit).DocumentChanges),
		maxFolds:       int(orZero(orZero(text.FoldingRange).RangeLimit)),
		refresh: map[string]bool{
			protocol.MethodWorkspaceSemanticTokensRefresh: orZero(orZero(workspace.SemanticTokens).RefreshSupport),
			protocol.MethodWorkspaceDiagnosticRefresh:     refreshesDiagnostics,
			protocol.MethodWorkspaceInlayHintRefresh:      orZero(orZero(workspace.InlayHint).RefreshSupport),
		},
	}
	if slices.Contains(orZero(caps.General).PositionEncodings, protocol.PositionEncodingKindUTF8) {
		c.encoding = highlight.UTF8
	}
	return c
}

func (c client) encodingName() protocol.PositionEncodingKind {
	if c.encoding == highlight.UTF8 {
		return protocol.PositionEncodingKindUTF8
	}
	return protocol.PositionEncodingKindUTF16
}

// hover returns Markdown as a hover in the format that the client prefers.
func (c client) hover(text string, at protocol.Range) *protocol.Hover {
	content := &protocol.MarkupContent{Kind: protocol.MarkupKindMarkdown, Value: text}
	if c.plainHovers {
		content = &protocol.MarkupContent{Kind: protocol.MarkupKindPlainText, Value: markdown.Strip(text)}
	}
	return &protocol.Hover{Contents: content, Range: &at}
}
