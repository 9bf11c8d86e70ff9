package server

import (
	"go.lsp.dev/protocol"

	"gzl/highlight"
)

// object is a JSON object. Capabilities and registrations take the same options
// in different unions of the protocol package, so they are built untyped.
type object = map[string]any

// A provider is how a request is declared to the client.
type provider struct {
	method     string
	capability string
	options    object
	register   string // the method to register, if it differs
}

// providers lists the standard requests. Those that have a handler are declared.
var providers = []provider{
	{protocol.MethodTextDocumentSemanticTokensFull, "semanticTokensProvider", object{
		"legend": object{"tokenTypes": tokenTypes, "tokenModifiers": tokenModifiers},
		"range":  true,
		"full":   object{"delta": true},
	}, "textDocument/semanticTokens"},
	{protocol.MethodTextDocumentDiagnostic, "diagnosticProvider", object{
		"identifier": "gzl", "interFileDependencies": true, "workspaceDiagnostics": false,
	}, ""},
	{protocol.MethodTextDocumentCodeAction, "codeActionProvider", object{
		"codeActionKinds": []string{"quickfix", "refactor.extract", "refactor.inline"},
	}, ""},
	{protocol.MethodTextDocumentCompletion, "completionProvider", object{
		"triggerCharacters": []string{"@", "$", "%", "."},
	}, ""},
	{protocol.MethodTextDocumentRename, "renameProvider", object{"prepareProvider": true}, ""},
	{method: protocol.MethodTextDocumentDefinition, capability: "definitionProvider"},
	{method: protocol.MethodTextDocumentDocumentHighlight, capability: "documentHighlightProvider"},
	{method: protocol.MethodTextDocumentDocumentSymbol, capability: "documentSymbolProvider"},
	{method: protocol.MethodTextDocumentFoldingRange, capability: "foldingRangeProvider"},
	{method: protocol.MethodTextDocumentFormatting, capability: "documentFormattingProvider"},
	{method: protocol.MethodTextDocumentHover, capability: "hoverProvider"},
	{method: protocol.MethodTextDocumentInlayHint, capability: "inlayHintProvider"},
	{method: protocol.MethodTextDocumentReferences, capability: "referencesProvider"},
	{method: protocol.MethodTextDocumentSelectionRange, capability: "selectionRangeProvider"},
	{method: protocol.MethodWorkspaceSymbol, capability: "workspaceSymbolProvider"},
}

// offers reports whether the client should hear of a request for some kind of document.
func (c client) offers(p provider, kinds ...kind) bool {
	if p.method == protocol.MethodTextDocumentDiagnostic && !c.pulls {
		return false
	}
	for _, k := range kinds {
		if handlers[p.method][k] != nil {
			return true
		}
	}
	return false
}

func (c client) capabilities() object {
	caps := object{
		"positionEncoding": protocol.PositionEncodingKindUTF16,
		"workspace":        object{"workspaceFolders": object{"supported": true, "changeNotifications": true}},
	}
	if c.encoding == highlight.UTF8 {
		caps["positionEncoding"] = protocol.PositionEncodingKindUTF8
	}
	kinds := []kind{noDocument}
	if !c.dynamic {
		kinds = append(kinds, grammarFile, sampleFile, testFile)
		caps["textDocumentSync"] = object{"openClose": true, "change": protocol.TextDocumentSyncKindIncremental, "save": true}
	}
	for _, p := range providers {
		if !c.offers(p, kinds...) {
			continue
		}
		caps[p.capability] = true
		if p.options != nil {
			caps[p.capability] = p.options
		}
	}
	return caps
}
