// The server's additions to LSP, as far as this client uses them. See docs/protocol.md.
import type { Location, Position, Range } from "vscode-languageclient";

export type { Location, Position, Range };

export type Pair = [open: string, close: string];

export interface Editing {
  lineComment?: string;
  blockComment?: Pair;
  brackets?: Pair[];
  blocks?: Pair[];
  quotes?: Pair[];
  indentAfter?: string[];
  outdent?: string[];
  layout?: boolean;
}

export interface Language {
  name: string;
  origin: "workspace" | "user" | "package" | "bundled";
  /** A URI; none for a bundled language. */
  grammar?: string;
  enabled: boolean;
  editing?: Editing;
}

export interface Status {
  /** A URI; empty for a bundled language. */
  grammar: string;
  language?: string;
  state: "compiling" | "checking" | "ok" | "error" | "removed";
  stale: boolean;
  errors: number;
  warnings: number;
  class?: string;
}

export interface TreeNode {
  kind: "rule" | "token" | "trivia" | "missing" | "skipped";
  name: string;
  slot?: string;
  range: Range;
  text?: string;
  children?: TreeNode[];
  omitted?: number;
  omittedBefore?: number;
  /** Of embedded text, where it differs from the parent's. */
  language?: string;
}

export interface ParseTree {
  version: number;
  stale: boolean;
  root: TreeNode;
}

export interface Ambiguity {
  location: Location;
  message: string;
  example: string;
  trees: { svg: string; caption?: string }[];
}

export interface Diagram {
  rule: string;
  location: Location;
  anchor?: string;
  class?: string;
  svg: string;
}

interface Params {
  textDocument: { uri: string };
  position?: Position;
}

/** Some children of one node of a tree. */
export interface Branch {
  path: number[];
  children: { from: number; to: number };
  around?: Position;
}

/** The parameters and the result of each request. */
export interface Requests {
  "gzl/claims": [{ documents: { uri: string; firstLine: string }[] }, (Language | null)[]];
  "gzl/status": [Params, Status | null];
  "gzl/parseTree": [Params & Partial<Branch>, ParseTree];
  "gzl/ambiguities": [Params, Ambiguity[]];
  "gzl/railroad": [Params, Diagram[]];
  "gzl/lookahead": [Params, Diagram[]];
}
