// What each kind of panel asks of the server.
import type * as vscode from "vscode";
import type { Content } from "./messages";
import type { Position } from "./protocol";
import type { Server } from "./server";

/** The document that a panel shows, and the place in it that matters. */
export interface Subject {
  textDocument: { uri: string };
  cursor: Position;
}

export interface View {
  title: string;
  /** Whether a panel that shows one document moves on to another that becomes active. */
  follows(active: vscode.TextDocument, shown: vscode.TextDocument | undefined): boolean;
  /** Whether its content, and not only what is marked in it, depends on the cursor. */
  dependsOnCursor?(document: vscode.TextDocument): boolean;
  load(server: Server, subject: Subject): Promise<Content>;
}

function isGrammar(document: vscode.TextDocument | undefined): boolean {
  return document?.languageId === "gzl";
}

/** The views, by the command that opens each. */
export const views: Record<string, View> = {
  "gzl.showTree": {
    title: "Tree",
    // A sample's tree stays while its grammar is edited, which is what it is for.
    follows: (active, shown) => !isGrammar(active) || isGrammar(shown),
    dependsOnCursor: ({ languageId }) => languageId === "gzltest",
    async load(server, { textDocument, cursor }) {
      return { kind: "tree", tree: await server.request("gzl/parseTree", { textDocument, around: cursor }) };
    },
  },
  "gzl.showAmbiguities": {
    title: "Ambiguities",
    follows: isGrammar,
    async load(server, { textDocument, cursor }) {
      const ambiguities = await server.request("gzl/ambiguities", { textDocument, position: cursor });
      return ambiguities.length > 0 ? { kind: "ambiguities", ambiguities } : { kind: "notice", text: "No ambiguity was found." };
    },
  },
  "gzl.showRailroad": {
    title: "Railroad",
    follows: isGrammar,
    async load(server, { textDocument }) {
      const diagrams = await server.request("gzl/railroad", { textDocument });
      return diagrams.length > 0 ? { kind: "diagrams", diagrams } : { kind: "notice", text: "The grammar has no rules." };
    },
  },
  "gzl.showLookahead": {
    title: "Lookahead",
    follows: isGrammar,
    dependsOnCursor: () => true,
    async load(server, { textDocument, cursor }) {
      const diagrams = await server.request("gzl/lookahead", { textDocument, position: cursor });
      return diagrams.length > 0 ? { kind: "diagrams", diagrams } : { kind: "notice", text: "The parser makes no decision here." };
    },
  },
};
