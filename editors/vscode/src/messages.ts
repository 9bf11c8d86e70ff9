// What the extension and the page in a panel say to each other.
import type { Ambiguity, Diagram, ParseTree, Position, Range } from "./protocol";

export type Content =
  | { kind: "tree"; tree: ParseTree }
  | { kind: "ambiguities"; ambiguities: Ambiguity[] }
  | { kind: "diagrams"; diagrams: Diagram[] }
  | { kind: "notice"; text: string };

export type ToPage = Content | { kind: "cursor"; uri: string; position: Position };

export type FromPage =
  | { kind: "ready" }
  /** Select a range, in the panel's own document if there is no URI. */
  | { kind: "select"; uri?: string; range: Range; focus: boolean }
  /** The cursor is in a node whose children were left out. */
  | { kind: "expand"; position: Position };
