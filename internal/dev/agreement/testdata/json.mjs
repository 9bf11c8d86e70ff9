// Judges json, jsonc or jsonl texts, as its argument says. JSON.parse reads the strict ones,
// and jsonc-parser, which is VS Code's, reads jsonc and finds the tokens.
import { createScanner, parse, printParseErrorCode } from "jsonc-parser";
import { inBytes, serve } from "./exchange.mjs";

const checks = {
  json: (text) => JSON.parse(text),
  jsonl: (text) => text.split("\n").forEach((line) => line.trim() && JSON.parse(line)),
  jsonc(text) {
    const errors = [];
    parse(text, errors, { allowTrailingComma: true, allowEmptyContent: true });
    if (errors.length > 0) throw new Error(printParseErrorCode(errors[0].error));
  },
};

function kindOf(source) {
  if (source.startsWith('"')) return "string";
  if (source.startsWith("/")) return "comment";
  return /^[-\d]/.test(source) ? "number" : "other";
}

function scan(text) {
  const tokens = [];
  const scanner = createScanner(text);
  let last;
  while (scanner.getPosition() < text.length) {
    scanner.scan();
    const [start, end] = [scanner.getTokenOffset(), scanner.getPosition()];
    const source = text.slice(start, end);
    if (source.trim() === "") continue;
    const token = { start, end, kind: kindOf(source) };
    if (source === ":") last.kind = "name";
    if (token.kind !== "comment") last = token;
    tokens.push(token);
  }
  return tokens;
}

await serve((text, withTokens) => {
  const unmarked = text.replace(/^\uFEFF/, " ");
  checks[process.argv[2]](unmarked);
  return withTokens ? { tokens: inBytes(text, scan(unmarked)) } : {};
});
