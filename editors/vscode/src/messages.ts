// What the extension and the page in a panel say to each other.
import type { Ambiguity, Branch, Diagram, ParseTree, Position, Range } from "./protocol";

export type Content =
  | { kind: "tree"; tree: ParseTree }
  | { kind: "ambiguities"; ambiguities: Ambiguity[] }
  | { kind: "diagrams"; diagrams: Diagram[] }
  | { kind: "notice"; text: string };

export type ToPage =
  | Content
  | { kind: "cursor"; uri: string; position: Position }
  /** The answer to "more". */
  | { kind: "branch"; branch: Branch; tree: ParseTree };

/** What VS Code keeps of a panel across a reload. */
export interface Saved {
  uri: string;
}

export type FromPage =
  | { kind: "ready" }
  /** Select a range, in the panel's own document if there is no URI. */
  | { kind: "select"; uri?: string; range: Range; focus: boolean }
  /** Add some children that were left out of a large tree. */
  | { kind: "more"; branch: Branch }
  /** Show the part of a large tree that lies around a position. */
  | { kind: "expand"; position: Position };
