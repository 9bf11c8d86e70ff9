"""Judges SQL texts with SQLite, which compiles each statement and runs none; oracle_test.go describes the exchange."""

import json
import re
import sqlite3
import sys
from collections.abc import Iterator

SYNTAX = re.compile("syntax error|unrecognized token|incomplete input|one statement at a time")


def statements(text: str) -> Iterator[str]:
    start = 0
    for semicolon in re.finditer(";", text):
        if sqlite3.complete_statement(text[start : semicolon.end()]):
            yield text[start : semicolon.end()]
            start = semicolon.end()
    yield text[start:]


def judge(data: bytes) -> dict:
    for statement in statements(data.decode("utf-8-sig", "replace")):
        try:
            database.execute(statement)
        except sqlite3.Error as error:
            if SYNTAX.search(str(error)):
                return {"error": str(error)}
    return {}


# An ignored action compiles to nothing, so parsing goes on to the statement's end. The handler stops whatever is left to run.
database = sqlite3.connect(":memory:")
database.set_authorizer(lambda *_: sqlite3.SQLITE_IGNORE)
database.set_progress_handler(lambda: True, 1)
print("{}", flush=True)
while header := sys.stdin.buffer.readline():
    print(json.dumps(judge(sys.stdin.buffer.read(int(header.split()[0])))), flush=True)
