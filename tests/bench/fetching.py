"""The daily commands against the last release, which did not fetch first."""

import shutil
import statistics
import unittest
from pathlib import Path

from tests.bench.commands import MOVES, home_with_match, multiply
from tests.bench.measure import compare, report, timing
from tests.harness import BUILD, PROGRAM, Home
from tests.relay import Relay

BEFORE = BUILD / "releases/fcea693/build/grasshopper"
NOISE = 1.05  # two runs of one program differ by this much


def both(home, *words):
    """Timings of this program and of the release, each from the store as it is now."""
    if not BEFORE.exists():
        raise unittest.SkipTest("the release fcea693 needs git history")
    saved = {path: path.read_bytes() for path in home.path.rglob("*") if path.is_file()}

    def restore():
        for path, contents in saved.items():
            path.write_bytes(contents)

    prepare = restore if words[0] == "move" else None
    return [timing(home, program, *words, prepare=prepare) for program in (PROGRAM, BEFORE)]


def signed_match(scratch, *routes):
    """Alice's store, at ply 40 and with her to move."""
    homes = Home(scratch / "alice", "alice"), Home(scratch / "bob", "bob")
    code = homes[0].json("invite", "bob", "--as=white", "--name=m", *routes)["code"]
    for turn, words in enumerate([["accept"], *(["move", move] for move in MOVES[:40])]):
        home = homes[(turn + 1) % 2]
        home.run("receive", input=code)
        code = home.json(*words)["code"]
    homes[0].run("receive", input=code)
    homes[0].run("sync")
    homes[0].run("status", "m")
    return homes[0]


def fetching_nothing(scratch):
    local, pasted = home_with_match(scratch / "local", 40), signed_match(scratch)
    for kind, home in ("local", local), ("pasted", pasted):
        for words in ["status", "m"], ["status"], ["move", "m", MOVES[40]], ["move", MOVES[40]]:
            copy = Home(
                shutil.copytree(home.path, scratch / f"{kind} {len(words)}{words[0]}"), "alice"
            )
            compare(
                f"{' '.join(words)} of a {kind} match / in 0.2.0", *both(copy, *words), NOISE, 500
            )
    multiply(local.file("m"), 200, local.path / "matches")
    compare("status with 200 local matches / in 0.2.0", *both(local, "status"), NOISE, 50)


def fetching_when_idle(scratch):
    """Each program has a store of its own, in which it keeps its own index."""
    shared = scratch / "shared"
    shared.mkdir()
    one = signed_match(scratch, "--folder", shared)
    many = home_with_match(scratch / "many", 40)
    multiply(many.file("m"), 200, many.path / "matches")
    if not BEFORE.exists():
        raise unittest.SkipTest("the release fcea693 needs git history")
    for kind, home in ("a match in a folder", one), ("200 local matches", many):
        twin = Home(shutil.copytree(home.path, scratch / f"twin of {kind}"), "alice")
        for words in ["status", "--waiting"], ["sync"]:
            ours, theirs = timing(home, PROGRAM, *words), timing(twin, BEFORE, *words)
            compare(f"{' '.join(words)} with {kind} / in 0.2.0", ours, theirs, NOISE, 100)


def count_processes(run):
    """Linux numbers processes in order. Others may start meanwhile, so the fewest count."""

    def last_process():
        return int(Path("/proc/loadavg").read_text().split()[-1])

    def once():
        before = last_process()
        run()
        return last_process() - before

    return min(count for count in (once() for _ in range(9)) if count > 0)


def fetching_from_a_relay(scratch):
    relay = Relay()
    home = signed_match(scratch, "--webhook", relay.url)
    kept = list(relay.messages)

    def count_requests(run):
        relay.requests.clear()
        run()
        return len(relay.requests)

    def on_the_same_relay(run):
        def once():
            relay.messages[:] = kept
            return run()

        return once

    waiting = timing(home, "grasshopper", "status", "--waiting")
    report("status --waiting", "requests", count_requests(waiting), 0)
    ours, theirs = map(on_the_same_relay, both(home, "move", "m", MOVES[40]))
    added = count_requests(ours) - count_requests(theirs)
    report("move over a relay, against 0.2.0", "more requests", added, 1)
    threads = 1  # with which the stand-in answers that request
    added = count_processes(ours) - count_processes(theirs) - threads
    report("move over a relay, against 0.2.0", "more processes", added, 1)
    times = [statistics.median(run() for _ in range(50)) * 1000 for run in (ours, theirs)]
    print("move over a relay on loopback / in 0.2.0\n    {:.0f} ms / {:.0f} ms".format(*times))
    relay.stop()


BENCHMARKS = [fetching_nothing, fetching_when_idle, fetching_from_a_relay]
