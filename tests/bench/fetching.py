"""The daily commands against the last release, which did not fetch first."""

import statistics
import unittest
from pathlib import Path

from tests.bench.commands import MOVES, multiply
from tests.bench.measure import compare, report, timing
from tests.harness import BUILD, PROGRAM, Home
from tests.relay import Relay

BEFORE = BUILD / "releases/fcea693/build/grasshopper"
NOISE = 1.05  # two runs of one program differ by this much


class Earlier(Home):
    """A store of the release, which cannot read what this program writes."""

    def start(self, *args, **options):
        return super().start(*args, executable=BEFORE, **options)


def for_both(make, scratch):
    """What `make` gives for each program, each in a folder of its own."""
    if not BEFORE.exists():
        raise unittest.SkipTest("the release fcea693 needs git history")
    return [make(kind, scratch / kind.__name__) for kind in (Home, Earlier)]


def timing_of(home, *words):
    """By the store's own program, and for a move from the store as it is now."""
    saved = {path: path.read_bytes() for path in home.path.rglob("*") if path.is_file()}

    def restore():
        for path, contents in saved.items():
            path.write_bytes(contents)

    program = BEFORE if isinstance(home, Earlier) else PROGRAM
    return timing(home, program, *words, prepare=restore if words[0] == "move" else None)


def both(homes, *words):
    return [timing_of(home, *words) for home in homes]


def local_match(kind, scratch):
    home = kind(scratch / "local", "alice")
    home.run("new", "alice", "bob", "--name", "m")
    home.play(*MOVES[:40])
    return home


def local_matches(kind, scratch):
    home = local_match(kind, scratch / "many")
    multiply(home.file("m"), 200, home.path / "matches")
    return home


def match_in_a_folder(kind, scratch):
    (scratch / "shared").mkdir(parents=True)
    return signed_match(kind, scratch, "--folder", scratch / "shared")


def signed_match(kind, scratch, *routes):
    """Alice's store, at ply 40 and with her to move."""
    homes = kind(scratch / "alice", "alice"), kind(scratch / "bob", "bob")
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
    for what, make in ("local", local_match), ("pasted", signed_match):
        for words in ["status", "m"], ["status"], ["move", "m", MOVES[40]], ["move", MOVES[40]]:
            homes = for_both(make, scratch / f"{what} {len(words)}{words[0]}")
            title = f"{' '.join(words)} of a {what} match / in 0.2.0"
            compare(title, *both(homes, *words), NOISE, 500)
    homes = for_both(local_matches, scratch)
    compare("status with 200 local matches / in 0.2.0", *both(homes, "status"), NOISE, 50)


def fetching_when_idle(scratch):
    stores = {"a match in a folder": match_in_a_folder, "200 local matches": local_matches}
    for what, make in stores.items():
        homes = for_both(make, scratch)
        for words in ["status", "--waiting"], ["sync"]:
            compare(f"{' '.join(words)} with {what} / in 0.2.0", *both(homes, *words), NOISE, 100)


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
    homes = for_both(lambda *where: signed_match(*where, "--webhook", relay.url), scratch)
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

    waiting = timing_of(homes[0], "status", "--waiting")
    report("status --waiting", "requests", count_requests(waiting), 0)
    ours, theirs = map(on_the_same_relay, both(homes, "move", "m", MOVES[40]))
    added = count_requests(ours) - count_requests(theirs)
    report("move over a relay, against 0.2.0", "more requests", added, 1)
    threads = 1  # with which the stand-in answers that request
    added = count_processes(ours) - count_processes(theirs) - threads
    report("move over a relay, against 0.2.0", "more processes", added, 1)
    times = [statistics.median(run() for _ in range(50)) * 1000 for run in (ours, theirs)]
    print("move over a relay on loopback / in 0.2.0\n    {:.0f} ms / {:.0f} ms".format(*times))
    relay.stop()


BENCHMARKS = [fetching_nothing, fetching_when_idle, fetching_from_a_relay]
