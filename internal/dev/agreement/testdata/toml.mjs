// Judges TOML 1.1 texts, and finds their tokens, with toml-eslint-parser.
import { parseTOML, traverseNodes } from "toml-eslint-parser";
import { inBytes, serve } from "./exchange.mjs";

function kindOf(type) {
  if (type === "Block") return "comment";
  if (type.endsWith("String")) return "string";
  return /Integer|Float|Date|Time/.test(type) ? "number" : "other";
}

await serve((text) => {
  const program = parseTOML(text.replace(/^\uFEFF/, " "), { tomlVersion: "1.1" });
  const keys = new Set();
  traverseNodes(program, { enterNode: (node) => node.type === "TOMLQuoted" && keys.add(node.range[0]), leaveNode() {} });
  const tokens = [...program.tokens, ...program.comments].map(({ type, range: [start, end] }) => ({
    start,
    end,
    kind: keys.has(start) ? "name" : kindOf(type),
  }));
  return { tokens: inBytes(text, tokens) };
});
