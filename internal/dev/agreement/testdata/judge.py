"""Judges Python texts; oracle_test.go describes the exchange."""

import ast
import io
import itertools
import json
import keyword
import sys
import tokenize
import warnings

# Whole strings, and the pieces of formatted and template strings.
STRINGS = {kind for kind, name in tokenize.tok_name.items() if "STRING" in name}


def kind_of(token: tokenize.TokenInfo) -> str:
    if token.type in STRINGS:
        return "string"
    if token.type == tokenize.NAME and token.string not in ("True", "False", "None"):
        if keyword.iskeyword(token.string):
            return "keyword"
        if keyword.issoftkeyword(token.string):
            return "contextual"
    return {tokenize.COMMENT: "comment", tokenize.NUMBER: "number"}.get(token.type, "other")


def python_tokens(data: bytes) -> list[dict]:
    lines = io.BytesIO(data).readlines()
    starts = [0, *itertools.accumulate(map(len, lines))]
    if data.startswith(b"\xef\xbb\xbf"):
        starts[0], lines[0] = 3, lines[0][3:]
    decoded = [line.decode() for line in lines]

    def offset(line: int, column: int) -> int:
        return starts[line - 1] + len(decoded[line - 1][:column].encode())

    return [
        {"start": offset(*token.start), "end": offset(*token.end), "kind": kind_of(token)}
        for token in tokenize.generate_tokens(iter(decoded).__next__)
        if token.string.strip()
    ]


def judge(data: bytes, with_tokens: bool) -> dict:
    try:
        ast.parse(data.decode("utf-8-sig"))
    except (SyntaxError, ValueError, RecursionError, MemoryError) as error:
        return {"error": repr(error)}
    return {"tokens": python_tokens(data)} if with_tokens else {}


warnings.simplefilter("ignore")
print("{}", flush=True)
while header := sys.stdin.buffer.readline():
    size, wanted = header.split()
    print(json.dumps(judge(sys.stdin.buffer.read(int(size)), wanted == b"true")), flush=True)
