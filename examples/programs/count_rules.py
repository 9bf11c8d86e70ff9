"""Count the nodes of each kind in a file, from streamed events: count_rules.py FILE"""

import collections
import json
import subprocess
import sys

counts: collections.Counter[str] = collections.Counter()
command = ["gzl", "parse", "--format", "events", "--", sys.argv[1]]
with subprocess.Popen(command, stdout=subprocess.PIPE) as gzl:
    assert gzl.stdout
    for line in gzl.stdout:
        event = json.loads(line)
        if event["event"] == "close" and not event.get("hidden"):
            counts[event.get("label", event["rule"])] += 1

for name, count in counts.most_common(3):
    print(count, name)
sys.exit(gzl.returncode)
