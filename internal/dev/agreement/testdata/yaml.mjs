// Judges YAML texts with the package yaml. Only syntax counts, so a key may repeat and an alias may have no anchor.
import { isScalar, Lexer, CST, parseAllDocuments, visit } from "yaml";
import { inBytes, serve } from "./exchange.mjs";

function kindOf(scalar, key, path) {
  const inKey = key === "key" || path.some((node, i) => node.key !== undefined && node.key === path[i + 1]);
  if (inKey) return "name";
  if (scalar.type !== "PLAIN") return "string";
  // A tag can make any text a string or a number, which its colour need not follow.
  if (scalar.tag) return "name";
  return { string: "string", number: "number" }[typeof scalar.value] ?? "other";
}

// Gives each line of each scalar, without the white space around it. A block scalar's header is left out.
function scalars(text, document) {
  const tokens = [];
  visit(document, (key, node, path) => {
    if (!isScalar(node)) return;
    const [start, end] = node.range;
    const lines = [...text.slice(start, end).matchAll(/[^ \t\r\n]([^\r\n]*[^ \t\r\n])?/g)];
    for (const { 0: line, index } of lines.slice(node.type?.startsWith("BLOCK") ? 1 : 0)) {
      tokens.push({ start: start + index, end: start + index + line.length, kind: kindOf(node, key, path) });
    }
  });
  return tokens;
}

const marks = new Set(["seq-item-ind", "explicit-key-ind", "map-value-ind", "comma", "anchor", "alias", "tag"]);

// Gives the comments and the marks. The lexer puts a control character before a scalar, a document and an error.
function others(text) {
  const tokens = [];
  let start = 0;
  let isText = false;
  for (const lexeme of new Lexer().lex(text)) {
    const type = isText ? "text" : (CST.tokenType(lexeme) ?? "text");
    isText = type === "scalar";
    if (isText || type === "doc-mode" || type === "flow-error-end") continue;
    const end = start + lexeme.length;
    if (type === "comment") tokens.push({ start, end, kind: "comment" });
    if (marks.has(type) || type.startsWith("flow-")) tokens.push({ start, end, kind: "other" });
    start = end;
  }
  return tokens;
}

await serve((text, withTokens) => {
  const documents = parseAllDocuments(text, { uniqueKeys: false, schema: "core" });
  const [error] = documents.errors ?? documents.flatMap((document) => document.errors);
  if (error) throw error;
  if (!withTokens) return {};
  return { tokens: inBytes(text, [...documents.flatMap((document) => scalars(text, document)), ...others(text)]) };
});
