// Judges CSS texts. The tokens are those of CSS Syntax 3. Browsers refuse no text, so PostCSS says which is valid.
import { tokenize, TokenType } from "@csstools/css-tokenizer";
import postcss from "postcss";
import { inBytes, serve } from "./exchange.mjs";

const kinds = new Map([
  [TokenType.String, "string"],
  [TokenType.Comment, "comment"],
  [TokenType.Number, "number"],
  [TokenType.Percentage, "number"],
  [TokenType.Dimension, "number"],
  [TokenType.UnicodeRange, "number"],
  [TokenType.AtKeyword, "keyword"],
  [TokenType.Ident, "contextual"],
]);

function split([type, text, start]) {
  const part = (from, to, kind) => ({ start: start + from, end: start + to, kind });
  if (type === TokenType.Whitespace || type === TokenType.EOF) return [];
  if (type === TokenType.URL) {
    const [, [from, to]] = /\(\s*(.*?)\s*\)$/ds.exec(text).indices;
    return [part(0, from, "other"), part(from, to, "string"), part(to, text.length, "other")];
  }
  return [part(0, text.length, text === "!" ? "contextual" : (kinds.get(type) ?? "other"))];
}

function refuse(error) {
  throw error;
}

await serve((text, withTokens) => {
  const css = text.replace(/^\uFEFF/, " ");
  const tokens = tokenize({ css, unicodeRangesAllowed: true }, { onParseError: refuse });
  postcss.parse(css, { map: false }).each((node) => {
    if (node.type === "decl") refuse(new Error("a declaration outside any rule"));
  });
  return withTokens ? { tokens: inBytes(text, tokens.flatMap(split)) } : {};
});
