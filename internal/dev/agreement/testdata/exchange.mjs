// What the judges that run in Node.js share; oracle_test.go describes the exchange.

// Turns offsets in UTF-16 units into the bytes that an answer counts.
export function inBytes(text, tokens) {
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

function attempt(judge, text, withTokens) {
  try {
    return judge(text, withTokens);
  } catch (error) {
    return { error: String(error) };
  }
}

// Answers each text on standard input with judge(text, withTokens), which may refuse the text by throwing.
export async function serve(judge) {
  console.log("{}");
  let pending = Buffer.alloc(0);
  for await (const chunk of process.stdin) {
    pending = Buffer.concat([pending, chunk]);
    const start = pending.indexOf("\n") + 1;
    const [size, wanted] = pending.toString("utf8", 0, start).trim().split(" ");
    if (start > 0 && pending.length === start + Number(size)) {
      console.log(JSON.stringify(attempt(judge, pending.toString("utf8", start), wanted === "true")));
      pending = Buffer.alloc(0);
    }
  }
}
