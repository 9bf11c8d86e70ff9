package server

import (
	"context"
	"reflect"

	"go.lsp.dev/protocol"

	"gzl/internal/analysis/grammar"
	"gzl/internal/workspace"
)

// object is a JSON object. Capabilities and registrations take the same options
// in different unions of the protocol package, so they are built untyped.
type object = map[string]any

// A feature is a request that the server answers. A kind of document that has no handler is answered null.
type feature struct {
	method     string
	capability string // its name in the reply to initialize; "" if it needs none

	grammar, sample, test handler
	workspace             handler // for a request that names no document
}

// The methods that gzl adds to LSP and also sends as notifications.
const (
	methodLanguages = "gzl/languages"
	methodStatus    = "gzl/status"
)

// allFeatures lists every request that the server answers.
func allFeatures() []feature {
	return []feature{
		{method: "textDocument/semanticTokens/full", capability: "semanticTokensProvider",
			grammar: on(fullTokens), sample: on(fullTokens), test: on(testTokens)},
		{method: "textDocument/semanticTokens/full/delta", grammar: on(deltaTokens), sample: on(deltaTokens), test: on(testTokens)},
		{method: "textDocument/semanticTokens/range", grammar: on(rangeTokens), sample: on(rangeTokens), test: on(testTokens)},
		{method: "textDocument/diagnostic", capability: "diagnosticProvider",
			grammar: on(pullDiagnostics), sample: on(pullDiagnostics), test: on(pullDiagnostics)},
		{method: "textDocument/codeAction", capability: "codeActionProvider",
			grammar: on(grammarActions), sample: on(repairs), test: on(testUpdates)},
		{method: "textDocument/completion", capability: "completionProvider", grammar: on(complete), sample: on(sampleCompletions)},
		{method: "textDocument/definition", capability: "definitionProvider", grammar: on(grammarDefinition), sample: on(sampleDefinition)},
		{method: "textDocument/documentHighlight", capability: "documentHighlightProvider", grammar: on(grammarHighlights), sample: on(sampleHighlights)},
		{method: "textDocument/documentSymbol", capability: "documentSymbolProvider", grammar: on(grammarOutline), sample: on(sampleOutline)},
		{method: "textDocument/foldingRange", capability: "foldingRangeProvider", grammar: on(grammarFolds), sample: on(sampleFolds)},
		{method: "textDocument/formatting", capability: "documentFormattingProvider", grammar: on(formatGrammar)},
		{method: "textDocument/rangeFormatting", capability: "documentRangeFormattingProvider", grammar: on(formatRange)},
		{method: "textDocument/hover", capability: "hoverProvider", grammar: on(grammarHover), sample: on(sampleHover)},
		{method: "textDocument/implementation", capability: "implementationProvider", sample: on(matchedRule)},
		{method: "textDocument/inlayHint", capability: "inlayHintProvider", grammar: on(inlayHints)},
		{method: "textDocument/prepareRename", grammar: on(prepareRename), sample: on(prepareSampleRename)},
		{method: "textDocument/references", capability: "referencesProvider", grammar: on(grammarReferences), sample: on(sampleReferences)},
		{method: "textDocument/rename", capability: "renameProvider", grammar: on(rename), sample: on(sampleRename)},
		{method: "textDocument/selectionRange", capability: "selectionRangeProvider", grammar: on(selectionRanges), sample: on(selectionRanges)},
		{method: "workspace/executeCommand", capability: "executeCommandProvider", workspace: on(executeCommand)},
		{method: "workspace/symbol", capability: "workspaceSymbolProvider", workspace: on(workspaceSymbols)},

		{method: methodLanguages, workspace: on(listLanguages)},
		{method: "gzl/claims", workspace: on(claims)},
		{method: methodStatus, grammar: on(documentStatus), sample: on(documentStatus), test: on(documentStatus)},
		{method: "gzl/parseTree", grammar: on(parseTree), sample: on(parseTree), test: on(testTree)},
		{method: "gzl/explainToken", grammar: on(explainToken), sample: on(explainToken)},
		{method: "gzl/ambiguities", grammar: on(ambiguities), sample: on(ambiguities), test: on(ambiguities)},
		{method: "gzl/railroad", grammar: on(railroads), sample: on(railroads), test: on(railroads)},
		{method: "gzl/lookahead", grammar: on(lookaheads), sample: on(lookaheads), test: on(lookaheads)},
	}
}

// options returns how a feature is declared to the client, and whether it is at all.
func (c client) options(f feature) (options object, declared bool) {
	switch f.capability {
	case "semanticTokensProvider":
		legend := object{"tokenTypes": tokenTypes(), "tokenModifiers": grammar.HighlightModifiers}
		return object{"legend": legend, "range": true, "full": object{"delta": true}}, true
	case "diagnosticProvider":
		return object{"identifier": "gzl", "interFileDependencies": true, "workspaceDiagnostics": false}, c.pulls
	case "completionProvider":
		return object{"triggerCharacters": []string{"@", "$", "%", "."}}, true
	case "executeCommandProvider":
		return object{"commands": []string{applyCommand}}, !c.literalActions
	case "codeActionProvider":
		if c.literalActions {
			return object{"codeActionKinds": []string{"quickfix", "refactor.extract", "refactor.inline"}}, true
		}
	case "renameProvider":
		if c.preparesRename {
			return object{"prepareProvider": true}, true
		}
	}
	return nil, f.capability != ""
}

func (s *session) capabilities() object {
	caps := object{
		"positionEncoding": s.client.encodingName(),
		"workspace":        object{"workspaceFolders": object{"supported": true, "changeNotifications": true}},
	}
	if !s.client.dynamic {
		caps["textDocumentSync"] = object{"openClose": true, "change": protocol.TextDocumentSyncKindIncremental, "save": true}
	}
	for _, f := range s.features {
		options, declared := s.client.options(f)
		switch {
		case !declared || s.client.dynamic && f.workspace == nil:
		case options != nil:
			caps[f.capability] = options
		default:
			caps[f.capability] = true
		}
	}
	return caps
}

func (f feature) handlerFor(kind workspace.Kind) handler {
	return [...]handler{workspace.GrammarFile: f.grammar, workspace.SampleFile: f.sample, workspace.TestFile: f.test}[kind]
}

// A handler answers a request. It runs off the loop.
type handler func(ctx context.Context, r *request, params []byte) (any, error)

// on makes a handler of a function that takes decoded params.
func on[P, R any](answer func(context.Context, *request, *P) (R, error)) handler {
	return func(ctx context.Context, r *request, raw []byte) (any, error) {
		params, err := decode[P](raw)
		if err != nil {
			return nil, err
		}
		result, err := answer(ctx, r, params)
		if v := reflect.ValueOf(result); v.Kind() == reflect.Pointer && v.IsNil() {
			return nil, err
		}
		return result, err
	}
}
