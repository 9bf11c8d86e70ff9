// Ask the language server for a file's parse tree and print its top level: server_tree.mjs FILE
import { spawn } from "node:child_process";
import { readFileSync } from "node:fs";
import { pathToFileURL } from "node:url";

const uri = pathToFileURL(process.argv[2]);
const server = spawn("gzl", ["lsp"], { stdio: ["pipe", "pipe", "inherit"] });
const waiting = new Map();

let unread = Buffer.alloc(0);
server.stdout.on("data", (chunk) => {
  unread = Buffer.concat([unread, chunk]);
  for (let blank; (blank = unread.indexOf("\r\n\r\n")) >= 0; ) {
    const end = blank + 4 + Number(/Content-Length: (\d+)/.exec(unread.subarray(0, blank))[1]);
    if (end > unread.length) return;
    const message = JSON.parse(unread.subarray(blank + 4, end));
    unread = unread.subarray(end);
    waiting.get(message.id)?.(message);
  }
});

function send(message) {
  const body = JSON.stringify({ jsonrpc: "2.0", ...message });
  server.stdin.write(`Content-Length: ${Buffer.byteLength(body)}\r\n\r\n${body}`);
}

async function request(method, params) {
  send({ id: method, method, params });
  const { result, error } = await new Promise((resolve) => waiting.set(method, resolve));
  if (error) throw new Error(error.message);
  return result;
}

await request("initialize", { processId: null, rootUri: new URL(".", uri), capabilities: {} });
send({ method: "initialized", params: {} });
const textDocument = { uri, languageId: "", version: 1, text: readFileSync(uri, "utf8") };
send({ method: "textDocument/didOpen", params: { textDocument } });

const tree = await request("gzl/parseTree", { textDocument: { uri } });
for (const node of tree.root.children ?? []) console.log(node.range.start.line + 1, node.name);

await request("shutdown");
send({ method: "exit" });
