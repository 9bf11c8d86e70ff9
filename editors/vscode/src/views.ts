// What each kind of panel asks of the server.
import type { Content } from "./messages";
import type { Position } from "./protocol";
import type { Server } from "./server";

/** The document that a panel shows, and the places in it that matter. */
export interface Subject {
  textDocument: { uri: string };
  cursor: Position;
  /** Where to expand a tree that is too large to show whole. */
  focus?: Position;
}

export interface View {
  title: string;
  /** Its content, and not only what is marked in it, depends on the cursor. */
  followsCursor?: boolean;
  load(server: Server, subject: Subject): Promise<Content>;
}

/** How much of a large file's tree is expanded, from the focus on. */
const focusLines = 100;

/** The views, by the command that opens each. */
export const views: Record<string, View> = {
  "gzl.showTree": {
    title: "Tree",
    async load(server, { textDocument, focus }) {
      const range = focus && { start: focus, end: { line: focus.line + focusLines, character: 0 } };
      return { kind: "tree", tree: await server.request("gzl/parseTree", { textDocument, range }) };
    },
  },
  "gzl.showAmbiguities": {
    title: "Ambiguities",
    async load(server, { textDocument, cursor }) {
      const ambiguities = await server.request("gzl/ambiguities", { textDocument, position: cursor });
      return ambiguities.length > 0 ? { kind: "ambiguities", ambiguities } : { kind: "notice", text: "No ambiguity was found." };
    },
  },
  "gzl.showRailroad": {
    title: "Railroad",
    async load(server, { textDocument }) {
      const diagrams = await server.request("gzl/railroad", { textDocument });
      return diagrams.length > 0 ? { kind: "diagrams", diagrams } : { kind: "notice", text: "The grammar has no rules." };
    },
  },
  "gzl.showLookahead": {
    title: "Lookahead",
    followsCursor: true,
    async load(server, { textDocument, cursor }) {
      const diagrams = await server.request("gzl/lookahead", { textDocument, position: cursor });
      return diagrams.length > 0 ? { kind: "diagrams", diagrams } : { kind: "notice", text: "The parser makes no decision here." };
    },
  },
};
