// Says which names of a JavaScript text mean one variable, by eslint-scope.
import { Parser } from "acorn";
import jsx from "acorn-jsx";
import { analyze } from "eslint-scope";
import { inBytes, serve } from "./exchange.mjs";

const parser = Parser.extend(jsx());

function parse(text) {
  const options = { ecmaVersion: 2026, ranges: true, allowReturnOutsideFunction: true };
  try {
    return parser.parse(text, { ...options, sourceType: "module" });
  } catch {
    return parser.parse(text, { ...options, sourceType: "script" });
  }
}

function bind(text) {
  const tree = parse(text);
  const sourceType = tree.sourceType === "module" ? "module" : "commonjs";
  const { scopes } = analyze(tree, { ecmaVersion: 2026, sourceType, ignoreEval: true, jsx: true, fallback: "iteration" });
  const tokens = new Map();
  for (const { identifiers, references } of scopes.flatMap((scope) => scope.variables)) {
    // A class has two variables, one for its body, with one declaration. `arguments` has none.
    for (const { start, end } of identifiers.length > 0 ? [...identifiers, ...references.map((r) => r.identifier)] : []) {
      tokens.set(start, { start, end, kind: String(identifiers[0].start) });
    }
  }
  return { tokens: inBytes(text, [...tokens.values()]) };
}

await serve(bind);
