// Finds the tokens of Lua texts with luaparse's lexer. Lua itself judges their syntax.
import luaparse from "luaparse";
import { inBytes, serve } from "./exchange.mjs";

const { EOF, Keyword, NumericLiteral, StringLiteral } = luaparse.tokenTypes;
const kinds = { [Keyword]: "keyword", [NumericLiteral]: "number", [StringLiteral]: "string" };

await serve((text) => {
  const tokens = [];
  const add = ([start, end], kind) => tokens.push({ start, end, kind });
  // LuaJIT's lexer has all that the other versions have but the bitwise operators.
  const luaVersion = /\d(U?LL|i)\b/.test(text) ? "LuaJIT" : "5.3";
  const onCreateNode = (node) => add(node.range, "comment");
  const lexer = luaparse.parse(text.replace(/^\uFEFF/, " "), { wait: true, ranges: true, extendedIdentifiers: true, luaVersion, onCreateNode });
  for (let token = lexer.lex(); token.type !== EOF; token = lexer.lex()) {
    add(token.range, token.value === "goto" && token.type === Keyword ? "contextual" : (kinds[token.type] ?? "other"));
  }
  return { tokens: inBytes(text, tokens) };
});
