// The server's additions to LSP, as far as this client uses them. See docs/protocol.md.
import type { Location, Position, Range } from "vscode-languageclient";

export type { Location, Position, Range };

export interface Language {
  name: string;
  globs: string[];
  enabled: boolean;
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
}

export interface ParseTree {
  stale: boolean;
  root: TreeNode;
}

export interface Ambiguity {
  location: Location;
  message: string;
  example: string;
  trees: { svg: string }[];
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
  range?: Range;
}

/** The parameters and the result of each request. */
export interface Requests {
  "gzl/status": [Params, Status | null];
  "gzl/parseTree": [Params, ParseTree];
  "gzl/ambiguities": [Params, Ambiguity[]];
  "gzl/railroad": [Params, Diagram[]];
  "gzl/lookahead": [Params, Diagram[]];
}
