// Judges typescript or tsx texts, as its argument says, with TypeScript's own parser. The tokens are those that it scanned.
import ts from "typescript";
import { inBytes, serve } from "./exchange.mjs";

const { SyntaxKind: Kind } = ts;
const fileName = { typescript: "a.ts", tsx: "a.tsx" }[process.argv[2]];
const constants = [Kind.NullKeyword, Kind.TrueKeyword, Kind.FalseKeyword];
const kinds = new Map([
  [Kind.StringLiteral, "string"],
  [Kind.NoSubstitutionTemplateLiteral, "string"],
  [Kind.NumericLiteral, "number"],
  [Kind.BigIntLiteral, "number"],
  [Kind.RegularExpressionLiteral, "regexp"],
  [Kind.EqualsGreaterThanToken, "contextual"], // it declares a function, as a keyword does
]);

// How many characters at each end of a template's piece belong to a substitution.
const delimiters = new Map([
  [Kind.TemplateHead, [0, 2]],
  [Kind.TemplateMiddle, [1, 2]],
  [Kind.TemplateTail, [1, 0]],
]);

function kindOf(node) {
  if (node.kind === Kind.ConstructorKeyword) return "contextual"; // it is also the name of a method
  if (ts.isMetaProperty(node.parent) && node.kind === Kind.Identifier) return "contextual"; // as in import.meta
  if (node.kind === Kind.Identifier) return ts.identifierToKeywordKind(node) ? "contextual" : "other";
  if (node.kind >= Kind.FirstKeyword && node.kind <= Kind.LastKeyword) return constants.includes(node.kind) ? "other" : "keyword";
  return kinds.get(node.kind) ?? "other";
}

function split(node, start) {
  if (!delimiters.has(node.kind)) return [{ start, end: node.end, kind: kindOf(node) }];
  const [before, after] = delimiters.get(node.kind);
  return [
    { start, end: start + before, kind: "other" },
    { start: start + before, end: node.end - after, kind: "string" },
    { start: node.end - after, end: node.end, kind: "other" },
  ];
}

function scan(file) {
  const tokens = [];
  const scanner = ts.createScanner(ts.ScriptTarget.Latest, false);
  const addComments = (from, to) => {
    scanner.setText(file.text, from, to - from);
    for (let kind = scanner.scan(); kind !== Kind.EndOfFileToken; kind = scanner.scan()) {
      if (kind === Kind.WhitespaceTrivia || kind === Kind.NewLineTrivia) continue;
      tokens.push({ start: scanner.getTokenStart(), end: scanner.getTokenEnd(), kind: "comment" });
    }
  };
  const visit = (node) => {
    if (ts.isJSDoc(node)) return;
    if (!ts.isToken(node)) return node.getChildren(file).forEach(visit);
    const start = node.getStart(file);
    addComments(node.pos, start);
    tokens.push(...split(node, start));
  };
  visit(file);
  return tokens;
}

await serve((text, withTokens) => {
  const file = ts.createSourceFile(fileName, text, ts.ScriptTarget.Latest, true);
  const [fault] = file.parseDiagnostics;
  if (fault) throw new Error(ts.flattenDiagnosticMessageText(fault.messageText, " "));
  return withTokens ? { tokens: inBytes(text, scan(file)) } : {};
});
