"""Checks the shape of the code, which CONTRIBUTING.md explains: python3 tests/layers.py [ROOT]"""

import graphlib
import re
import sys
from pathlib import Path

# What each folder may include, beside itself and all that those may include.
LAYERS = {
    "core/base": [],
    "core/text": ["core/base"],
    "core/rules": ["core/base"],
    "core/match": ["core/rules"],
    "core/protocol": ["core/match", "core/text"],
    "core/guest": ["core/protocol"],
    "core/link": ["core/guest"],
    "core/event": ["core/protocol"],
    "core/record": ["core/match", "core/text"],
    "core/engine": ["core/match"],
    "store": ["core/link", "core/event", "core/record", "core/engine"],
    "store/people": ["store"],
    "store/match": ["store/people", "store/delivery"],
    "store/delivery": ["store/match"],
    "store/event": ["store/match"],
    "store/backup": ["store/event"],
    "cmd/view": ["store/backup"],
    "cmd/cli": ["cmd/view"],
    "cmd/transport": ["cmd/view"],
    "cmd/transport/mail": ["cmd/transport"],
    "cmd/sync": ["cmd/cli", "cmd/transport/mail"],
    "cmd/train": ["core/engine"],
    "cmd": ["cmd/sync"],
    "cmd/event": ["cmd"],
    "cmd/play": ["cmd"],
}

# Calls, the places that alone may make them, and why.
CALLS = [
    ("store_(un)?lock", ("store/store.", "store/match/txn.c"), "only a transaction locks"),
    (
        "match_json_format|ledger_to_json",
        (
            "core/protocol/",
            "store/match/ledger.h",
            "store/match/match_files.c",
            "store/match/txn.c",
        ),
        "only a transaction saves a match",
    ),
    (
        r"f?open|time|clock_gettime|getenv|rand|randombytes_\w+",
        ("store/", "cmd/"),
        "the core has no files, clock or randomness",
    ),
    ("v?f?printf|f?puts|perror|_?exit|abort|assert", ("cmd/",), "only cmd prints or exits"),
]


def reachable(folder):
    found, queue = set(), [folder]
    while queue:
        if (name := queue.pop()) not in found:
            found.add(name)
            queue += LAYERS[name]
    return found


def check_includes(path, headers):
    folder = str(path.parent)
    if folder not in LAYERS:
        yield f"{path}: its folder is not in the table of tests/layers.py"
        return
    for header in headers:
        if str(header.parent) not in reachable(folder):
            yield f"{path}: {folder} may not include {header}"


def check_calls(path, code):
    for names, places, reason in CALLS:
        call = re.search(rf"\b({names})\(", code)
        if call and not str(path).startswith(places):
            yield f"{path}: calls {call[1]}, but {reason}"


def check_no_circle(graph, verb):
    try:
        graphlib.TopologicalSorter(graph).prepare()
    except graphlib.CycleError as cycle:
        yield f"these {verb} each other: " + ", ".join(map(str, cycle.args[1][1:]))


def call_graph(codes):
    """For each source file, the others of which it names a function."""
    definition = re.compile(r"^(?!static)\w[^(;{}=\n]*?\b(\w+)\([^;{]*\{$", re.M)
    homes = {name: path for path, code in codes.items() for name in definition.findall(code)}
    graph = {}
    for path, code in codes.items():
        own = set(re.findall(r"^static [^(;=]*?(\w+)\(", code, re.M))
        names = set(re.findall(r"(?<![.>\w])\w+", code)) - own
        graph[path] = {homes[name] for name in names & homes.keys()} - {path}
    return graph


def problems(root):
    uses, codes = {}, {}  # in the first, a source file and its header count as one
    for top in "cmd", "core", "store":
        for source in sorted((root / top).rglob("*.[ch]")):
            path, text = source.relative_to(root), source.read_text()
            code = re.sub(r'/\*.*?\*/|"(\\.|[^"\\\n])*"|\'(\\.|[^\\])\'', "", text, flags=re.S)
            headers = [Path(name) for name in re.findall(r'^#\s*include "(.*)"', text, re.M)]
            module = path.with_suffix("")
            uses.setdefault(module, set()).update({h.with_suffix("") for h in headers} - {module})
            if path.suffix == ".c" and not str(path).startswith("cmd/train"):
                codes[path] = code
            yield from check_includes(path, headers)
            yield from check_calls(path, code)
    yield from check_no_circle(uses, "include")
    yield from check_no_circle(call_graph(codes), "call")


if __name__ == "__main__":
    found = list(problems(Path(sys.argv[1] if sys.argv[1:] else Path(__file__).parent.parent)))
    sys.exit("\n".join(found) or None)
