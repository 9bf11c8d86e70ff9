// Judges JavaScript texts with acorn; oracle_test.go describes the exchange.
import { parse, tokTypes } from "acorn";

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

// acorn counts UTF-16 units; the answer counts bytes.
function inBytes(text, tokens) {
  let unit = 0;
  let byte = 0;
  const advance = (to) => {
    byte += Buffer.byteLength(text.slice(unit, to));
    unit = to;
    return byte;
  };
  return tokens
    .filter(({ start, end }) => start < end)
    .sort((a, b) => a.start - b.start)
    .map(({ start, end, kind }) => ({ start: advance(start), end: advance(end), kind }));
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

console.log("{}");
let pending = Buffer.alloc(0);
for await (const chunk of process.stdin) {
  pending = Buffer.concat([pending, chunk]);
  const start = pending.indexOf("\n") + 1;
  const [size, wanted] = pending.toString("utf8", 0, start).trim().split(" ");
  if (start > 0 && pending.length === start + Number(size)) {
    console.log(JSON.stringify(judge(pending.toString("utf8", start), wanted === "true")));
    pending = Buffer.alloc(0);
  }
}
