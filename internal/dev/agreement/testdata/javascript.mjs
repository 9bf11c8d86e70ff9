// Judges JavaScript texts with acorn; oracle_test.go describes the exchange.
import { Parser, tokTypes } from "acorn";
import jsx from "acorn-jsx";
import { inBytes, serve } from "./exchange.mjs";

const parser = Parser.extend(jsx());
const contextual = new Set(["as", "async", "await", "from", "get", "let", "meta", "of", "set", "static", "target", "using", "yield"]);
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
  if (type === tokTypes.arrow) return "contextual"; // it declares a function, as a keyword does
  if (type === tokTypes.name && contextual.has(value)) return "contextual";
  return kinds.get(type) ?? "other";
}

function judge(text, withTokens) {
  let error;
  for (const sourceType of ["script", "module"]) {
    const tokens = [];
    try {
      parser.parse(text, {
        sourceType,
        ecmaVersion: 2026,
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
