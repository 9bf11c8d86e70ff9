"""Ask the language server for a file's parse tree and print its top level: server_tree.py FILE"""

import json
import pathlib
import subprocess
import sys

file = pathlib.Path(sys.argv[1]).resolve()
server = subprocess.Popen(["gzl", "lsp"], stdin=subprocess.PIPE, stdout=subprocess.PIPE)


def send(**message):
    body = json.dumps({"jsonrpc": "2.0", **message}).encode()
    server.stdin.write(b"Content-Length: %d\r\n\r\n%s" % (len(body), body))
    server.stdin.flush()


def request(method, **fields):
    send(id=method, method=method, **fields)
    while True:  # notifications may come before the answer
        headers = dict(line.split(b": ") for line in iter(lambda: server.stdout.readline().strip(), b""))
        message = json.loads(server.stdout.read(int(headers[b"Content-Length"])))
        if message.get("id") == method:
            if "error" in message:
                sys.exit(message["error"]["message"])
            return message["result"]


request("initialize", params={"processId": None, "rootUri": file.parent.as_uri(), "capabilities": {}})
send(method="initialized", params={})
document = {"uri": file.as_uri(), "languageId": "", "version": 1, "text": file.read_text("utf-8")}
send(method="textDocument/didOpen", params={"textDocument": document})

tree = request("gzl/parseTree", params={"textDocument": {"uri": file.as_uri()}})
for node in tree["root"].get("children", []):
    print(node["range"]["start"]["line"] + 1, node["name"])

request("shutdown")
send(method="exit")
sys.exit(server.wait())
