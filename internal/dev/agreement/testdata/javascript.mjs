// Judges JavaScript texts with acorn; oracle_test.go describes the exchange.
import { parse, tokTypes } from "acorn";
import { inBytes, serve } from "./exchange.mjs";

const contextual = new Set(["as", "async", "await", "from", "get", "let", "meta", "of", "set", "static", "target", "yield"]);
const kinds = new Map([
  [tokTypes.string, "string"],
  [tokTypes.template, "string"],
  [tokTypes.invalidTemplate, "string"],
  [tokTypes.backQuote, "string"],
  [tokTypes.num, "number"],
  [tokTypes.regexp, "regexp"],
]);

function kindOf({ type, value }) {
  if (type.keyword && !["null", "true", "false"].includes(value)) return "keyword";
  if (type === tokTypes.name && contextual.has(value)) return "contextual";
  return kinds.get(type) ?? "other";
}

function judge(text, withTokens) {
  let error;
  for (const sourceType of ["script", "module"]) {
    const tokens = [];
    try {
      parse(text, {
        sourceType,
        ecmaVersion: 2025, // for import attributes
        allowReturnOutsideFunction: true, // as in CommonJS
        onToken: (token) => tokens.push({ start: token.start, end: token.end, kind: kindOf(token) }),
        onComment: (_block, _text, start, end) => tokens.push({ start, end, kind: "comment" }),
      });
      return withTokens ? { tokens: inBytes(text, tokens) } : {};
    } catch (thrown) {
      if (!error || thrown.pos > error.pos) error = thrown;
    }
  }
  return { error: error.message };
}

await serve(judge);
