// Judges SQL texts with PostgreSQL's own parser and scanner, by way of libpg_query.
import { loadModule, parseSync, scanSync } from "libpg-query";
import { serve } from "./exchange.mjs";

const reserved = 4;
const constants = /^(null|true|false)$/i;

// After "." or AS, even a reserved word can be a name.
function kindOf({ text, start, keywordKind }, before) {
  if (/^(--|\/\*)/.test(text)) return "comment";
  if (/^(([benx]|u&)?'|\$\D)/i.test(text)) return "string";
  if (before?.text.endsWith("?") && before.end === start) return "other"; // SQLite's `?1`
  if (/^\.?\d/.test(text)) return "number";
  if (keywordKind === reserved && !constants.test(text) && !/^(\.|as)$/i.test(before?.text)) return "keyword";
  return keywordKind > 0 ? "contextual" : "other";
}

await loadModule();
await serve((text, withTokens) => {
  // A byte order mark and the lines for psql are blanked, since the server never sees them.
  const sql = text.replace(/^\uFEFF|^\\[a-z].*/gm, (line) => " ".repeat(Buffer.byteLength(line)));
  parseSync(sql + "\n;");
  if (!withTokens) return {};
  const { tokens } = scanSync(sql || " ");
  return { tokens: tokens.map((token, i) => ({ start: token.start, end: token.end, kind: kindOf(token, tokens[i - 1]) })) };
});
