import assert from "node:assert/strict";
import * as fs from "node:fs/promises";
import * as path from "node:path";
import { test } from "node:test";
import { createOnigScanner, createOnigString, loadWASM } from "vscode-oniguruma";
import { INITIAL, parseRawGrammar, Registry } from "vscode-textmate";
import { root } from "../scripts/bundle";

const registry = new Registry({
  onigLib: fs
    .readFile(require.resolve("vscode-oniguruma/release/onig.wasm"))
    .then(loadWASM)
    .then(() => ({ createOnigScanner, createOnigString })),
  async loadGrammar() {
    const file = path.join(root, "syntaxes", "gzl.tmLanguage.json");
    return parseRawGrammar(await fs.readFile(file, "utf8"), file);
  },
});

/** Puts «» around each stretch that the TextMate grammar takes for a string, a regex or a comment. */
async function mark(text: string): Promise<string> {
  const grammar = await registry.loadGrammar("source.gzl");
  assert.ok(grammar);
  let state = INITIAL;
  const lines = text.split("\n").map((line) => {
    const { tokens, ruleStack } = grammar.tokenizeLine(line, state);
    state = ruleStack;
    const parts = tokens.map(({ startIndex, endIndex, scopes }) => {
      const part = line.slice(startIndex, endIndex);
      return scopes.some((scope) => /^(string|comment)/.test(scope)) ? `«${part}»` : part;
    });
    return parts.join("").replaceAll("»«", "");
  });
  return lines.join("\n");
}

for (const marked of [
  `s -> «"("» a «')'» «"\\"("»; «// (»`,
  `s -> a / b; a -> c / d;`,
  `s -> «/\\(/» / b / «/[/(]/» | .x=«/\\//» (c);`,
  `s -> «/a*/» / b; t -> (c);`,
  `s -> a\n  / b\n  / «/c/»;`,
  `s ->\n  «/\\(/» a;`,
  `s -> «// (»\n  «/a/» / b «/* ( */» / c;`,
  `s -> a *(/) b +(,) (c);`,
  `t:\n  «/\\[ (a»\n«  | b)/» !«/\\d/»; s -> a / b;`,
  `@first_line «/#! .* (sh|bash)/»; s -> a / b;`,
  `@highlight constant ident(«/[A-Z(]+/», «"x"») &«"("»; s -> a / b;`,
  `s |-> «/\\(/» / $any<«"("», a> / b;`,
  `@replace t: $bol !«/\\(/» «/\\k<tag>/» ends tag; s -> a / b;`,
  `s -> «"open»\nt -> (a);`,
]) {
  void test(marked, async () => {
    assert.equal(await mark(marked.replace(/[«»]/g, "")), marked);
  });
}
