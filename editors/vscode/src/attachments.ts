// Registers the server's features for one document at a time. Selectors made of the grammars' globs would
// serve a file twice where two overlap, and could not follow a claim by first line.
import type * as vscode from "vscode";
import type { DynamicFeature, LanguageClient, SemanticTokensOptions, StaticFeature } from "vscode-languageclient/node";

/** Has the server push diagnostics. Pulled ones would leave Problems when a grammar's tab closes. */
export const pushedDiagnostics: StaticFeature = {
  fillClientCapabilities(capabilities) {
    delete capabilities.textDocument?.diagnostic;
    delete capabilities.workspace?.diagnostics;
  },
  initialize: () => undefined,
  getState: () => ({ kind: "static" }),
  clear: () => undefined,
};

/** The methods that are not named after their capability. */
const irregularMethods: Record<string, string | undefined> = {
  documentFormattingProvider: "textDocument/formatting",
  documentRangeFormattingProvider: "textDocument/rangeFormatting",
  documentOnTypeFormattingProvider: "textDocument/onTypeFormatting",
  referencesProvider: "textDocument/references",
};

/**
 * Standard token types whose default colours we change. Each is passed to VS Code as a subtype (see package.json),
 * so that the tokens of other extensions keep theirs.
 */
const subtypes: Record<string, string | undefined> = {
  regexp: "gzlRegexp",
  variable: "gzlVariable",
  keyword: "gzlKeyword",
};

interface Feature {
  feature: DynamicFeature<object>;
  options: object;
}

/** The documents that one run of the server is told of. */
export class Attachments {
  private readonly uris = new Set<string>();
  private features: Feature[] | undefined;

  constructor(private readonly client: LanguageClient) {}

  has(document: vscode.TextDocument): boolean {
    return this.uris.has(document.uri.toString());
  }

  add(document: vscode.TextDocument): void {
    if (this.has(document)) {
      return;
    }
    const id = document.uri.toString();
    this.uris.add(id);
    const documentSelector = [{ scheme: document.uri.scheme, pattern: globOf(document.uri) }];
    this.features ??= featuresOf(this.client);
    for (const { feature, options } of this.features) {
      feature.register({ id, registerOptions: { ...options, documentSelector } });
    }
  }

  remove(uri: string): void {
    if (this.uris.delete(uri)) {
      this.features?.forEach(({ feature }) => feature.unregister(uri));
    }
  }

  /** Makes the attached documents exactly these. */
  set(documents: vscode.TextDocument[]): void {
    const wanted = new Set(documents.map(({ uri }) => uri.toString()));
    [...this.uris].filter((uri) => !wanted.has(uri)).forEach((uri) => this.remove(uri));
    documents.forEach((document) => this.add(document));
  }
}

/** Lists what the server offers for documents. Opening comes first, since the rest may ask at once. */
function featuresOf(client: LanguageClient): Feature[] {
  const offered = new Map<string, object>([
    ["textDocument/didOpen", {}],
    ["textDocument/didChange", { syncKind: 2 }], // incremental
    ["textDocument/didSave", {}],
    ["textDocument/didClose", {}],
  ]);
  for (const [capability, options] of Object.entries(client.initializeResult?.capabilities ?? {})) {
    if (capability.endsWith("Provider") && options) {
      const method = irregularMethods[capability] ?? `textDocument/${capability.replace(/Provider$/, "")}`;
      offered.set(method, typeof options === "object" ? (options as object) : {});
    }
  }
  const tokens = offered.get("textDocument/semanticTokens") as SemanticTokensOptions | undefined;
  if (tokens) {
    const tokenTypes = tokens.legend.tokenTypes.map((type) => subtypes[type] ?? type);
    offered.set("textDocument/semanticTokens", { ...tokens, legend: { ...tokens.legend, tokenTypes } });
  }
  // The library has a signature of getFeature for each method, and none for a method in a variable.
  const finder = client as unknown as { getFeature(method: string): DynamicFeature<object> | undefined };
  return [...offered].flatMap(([method, options]) => {
    const feature = finder.getFeature(method);
    return feature ? [{ feature, options }] : [];
  });
}

/** A glob for one path. VS Code has no way to quote a brace. */
function globOf({ fsPath }: vscode.Uri): string {
  return fsPath.replaceAll("\\", "/").replace(/[[\]*?]/g, "[$&]").replace(/[{}]/g, "?");
}
