"""What the daily commands cost with many live matches between two stores."""

import json
import time

from tests.bench.measure import compare, peak_megabytes, report, timing
from tests.harness import GAMES, Home, PairCase
from tests.interop.servers import start_ntfy
from tests.peer import OTHER, Peer, sha256, unb64
from tests.relay import Relay

MOVES = GAMES[0]["moves"]


def play(seed, number):
    """A timed match at ply 40 or 41. Returns its file, and its opponent's last turn."""
    eve = Peer().host(nonce=f"{number:032x}", white=f"eve{number}", clock="3d")
    alice = Peer(seed)
    alice.seat, alice.header, alice.chains, alice.keys = "black", eve.header, eve.chains, eve.keys
    eve.keys["black"] = alice.key
    peers, entries = {"white": eve, "black": alice}, []
    moves = MOVES[: 40 + number % 2]
    for ply, move in enumerate([None, *moves]):
        seat = "white" if ply % 2 else "black"
        peers[seat].add(f"move {move}" if move else "accept")
        n, seen, when, kind = eve.chains[seat][-1].split()[:4]
        date = time.strftime("%Y-%m-%dT%H:%M:%SZ", time.gmtime(int(when)))
        entry = dict(seat=seat, n=int(n), seen=int(seen), time=date, kind=kind)
        entries.append({**entry, "move": move} if move else entry)
    seals = {
        seat: dict(
            key=peers[seat].key,
            signature=peers[seat].sign(eve.statement(seat, len(eve.chains[seat]))),
        )
        for seat in OTHER
    }
    id = sha256(eve.header_text().encode())[:16].hex()
    return dict(format=1, id=id, header=eve.header, entries=entries, seals=seals), eve.code()


def store(path, count, folders=1, relay=None):
    home = Home(path / "home", "alice")
    home.run("invite", "nobody", "--name", "first")
    home.run("remove", "first")
    seed = unb64((home.path / "key").read_text().split()[-1])
    for number in range(count):
        match, code = play(seed, number)
        (home.path / "matches" / f"m{number}.json").write_text(json.dumps(match))
        folder = path / f"folder{number % folders}"
        folder.mkdir(exist_ok=True)
        (folder / f"grasshopper-{match['id'][:16]}-white.txt").write_text(code)
        route = ("--webhook", relay.url) if relay else ("--folder", folder)
        home.run("route", f"m{number}", "add", *route)
    for _ in range(3):
        home.run("sync")
    return home


def first_read(home):
    def forget():
        for cursor in home.path.rglob("*.listing"):
            cursor.unlink()

    return timing(home, "grasshopper", "sync", prepare=forget)


def signed_matches(scratch):
    def sync(home):
        return timing(home, "grasshopper", "sync")

    relay = Relay()
    one, one_relayed = store(scratch / "one", 1), store(scratch / "one-relayed", 1, relay=relay)
    homes = {}
    for count, scale in (50, 1), (500, 10):
        home = homes[count] = store(scratch / str(count), count)
        compare(
            f"status --waiting with {count} signed matches / status MATCH --offline",
            timing(home, "grasshopper", "status", "--waiting"),
            timing(home, "grasshopper", "status", "m0", "--offline"),
            3 * scale,
        )
        spread = count * 7 // 10
        for where, many, few in (
            ("in one folder", home, one),
            (f"in {spread} folders", store(scratch / f"{count}-spread", count, spread), one),
            ("on a relay", store(scratch / f"{count}-relayed", count, relay=relay), one_relayed),
        ):
            title = f"idle sync of {count} matches {where} / of one"
            compare(title, sync(many), sync(few), 2 * scale, 20)
    compare(
        "first read of a folder, 500 matches / 50", *map(first_read, (homes[500], homes[50])), 12, 3
    )
    for words in ("status", "--waiting"), ("sync",):
        megabytes = peak_megabytes(homes[500], *words)
        report(f"peak memory of {words[0]} with 500 matches", "megabytes", megabytes, 20)
    relay.stop()


def watching(_):
    """From the end of one player's command to the other's screen, through the real ntfy."""
    case = PairCase()
    case.setUp()
    try:
        case.begin("--webhook", f"ntfy+{start_ntfy(case).url}")
        watcher = case.alice.start("sync", "--watch")
        case.addCleanup(watcher.communicate)
        case.addCleanup(watcher.terminate)
        waits = []
        for number in range(20):
            time.sleep(number / 10)
            case.bob.run("say", f"number{number}")
            start = time.perf_counter()
            assert any(f"number{number}".encode() in line for line in watcher.stdout)
            waits.append(time.perf_counter() - start)
        report("sync --watch shows a turn, slowest of 20", "seconds", max(waits), 2)
    finally:
        case.doCleanups()


BENCHMARKS = [signed_matches, watching]
