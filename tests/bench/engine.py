"""The engine: its signature, its levels, its strength, its threads and its proofs.

RIVAL='COMMAND {}' adds duels against an outside engine that is set to take 100 ms a move.
"""

import json
import os
import resource
import statistics
import subprocess
import time
import unittest

from tests.bench.duel import duel
from tests.bench.measure import report, timing
from tests.harness import BUILD, GAMES, PROGRAM, RELEASE, RELEASED, ROOT, START, Home

GAME_COUNT = 200


def hint(*options, program=PROGRAM):
    return " ".join([str(program), "hint --position {}", *map(str, options)])


def report_duel(title, least, *engines, most=1, games=GAME_COUNT):
    share, tally = duel(games, *engines)
    verdict = "met" if least <= share <= most else "MISSED"
    print(
        f"{title}\n    {tally} = {share:.1%}, target {least:.0%} to {most:.0%}: {verdict}",
        flush=True,
    )


def by_both(*options):
    if not RELEASED.exists():
        raise unittest.SkipTest(f"the release {RELEASE} needs git history")
    return hint(*options), hint(*options, program=RELEASED)


def signature(scratch):
    nodes = Home(scratch, "alice").json("hint", "--position", START, "--depth", 20)["nodes"]
    print(f"hint --depth 20 from the start\n    {nodes} nodes; any change of behaviour shows here")


def levels(_):
    engines = [
        None,
        *(hint("--level", level) for level in range(1, 6)),
        hint("--level 6 --time 100"),
    ]
    for level in range(1, 7):
        title = f"level {level}{', held to 100 ms,' * (level == 6)} against the one below"
        report_duel(title, 0.65, engines[level], engines[level - 1])


def steady(_):
    for level in range(1, 6):
        title = f"level {level} against itself in {RELEASE}"
        report_duel(title, 0.4, *by_both("--level", level), most=0.6)


def strength(_):
    title = f"100 ms a move against {RELEASE}"
    report_duel(title, 0.65, *by_both("--level 6 --time 100"), games=400)


def selfplay(_):
    subprocess.run([BUILD / "tests/selfplay"], check=True)


def rival(_):
    for milliseconds, target in ((100, 0.9), (10, 0.5)) if os.environ.get("RIVAL") else ():
        ours = hint("--time", milliseconds)
        report_duel(f"{milliseconds} ms a move against RIVAL", target, ours, os.environ["RIVAL"])


def think(home, match, count):
    """The seconds that pass, the seconds of processor time, and the positions that are visited."""
    began, before = time.perf_counter(), resource.getrusage(resource.RUSAGE_CHILDREN)
    nodes = home.json("hint", match, "--depth", 30, "--threads", count)["nodes"]
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    used = after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime
    return time.perf_counter() - began, used, nodes


def threads(scratch):
    home, rows = Home(scratch, "alice"), []
    for number, game in enumerate([game for game in GAMES if game["checkers"] == 14][:24]):
        home.run("new", "a", "b", "--name", f"m{number}", "--engine-allowed")
        home.play(*game["moves"][:4], match=f"m{number}")
        for _ in range(5):
            one, two = think(home, f"m{number}", 1), think(home, f"m{number}", 2)
            rows.append([*(b / a for a, b in zip(one, two)), two[1] / two[0]])
    elapsed, used, nodes, cores = map(statistics.geometric_mean, zip(*rows))
    report("time to depth 30, two threads / one", "geometric mean of 24 positions", elapsed, 0.67)
    print(f"    positions {nodes:.2f}, cost of each {used / nodes:.2f}, cores at work {cores:.2f}")


def proofs(scratch):
    home = Home(scratch, "alice")
    cases = [
        json.loads(line) for line in (ROOT / "tests/cases/solved.jsonl").read_text().splitlines()
    ]
    for title, positions in (
        (f"solve, the {len(cases)} known positions", [case["position"] for case in cases]),
        ("solve, the four-checker start", [START.replace("14", "4")]),
    ):
        runs = [timing(home, "grasshopper", "solve", "--position", text) for text in positions]
        seconds = statistics.median(sum(run() for run in runs) for _ in range(5))
        print(f"{title}\n    {seconds:.2f} s", flush=True)


BENCHMARKS = [signature, proofs, threads, selfplay, levels, steady, strength, rival]
