"""How fast the daily commands are."""

import hashlib
import json
import subprocess

from tests.bench.measure import compare, peak_megabytes, report, timing
from tests.harness import GAMES, Home

MOVES = GAMES[0]["moves"]


def home_with_match(path, plies):
    home = Home(path, "alice")
    home.run("new", "alice", "bob", "--name", "m")
    home.play(*MOVES[:plies])
    return home


def against_git(scratch):
    home = home_with_match(scratch / "home", 40)
    path, repository = home.file("m"), scratch / "repository"
    saved = path.read_bytes()
    subprocess.run(["git", "init", "-q", repository], check=True)
    git = ["git", "-C", repository, "-c", "user.name=a", "-c", "user.email=a@example.org"]
    compare(
        "status MATCH after 40 moves / git status",
        timing(home, "grasshopper", "status", "m"),
        timing(home, *git, "status"),
        1,
    )
    compare(
        "move after 40 moves / git -c core.fsync=all commit --allow-empty",
        timing(
            home, "grasshopper", "move", "m", MOVES[40], prepare=lambda: path.write_bytes(saved)
        ),
        timing(home, *git, "-c", "core.fsync=all", "commit", "--allow-empty", "-m", "x"),
        1,
    )
    for words in ("status", "m"), ("move", "m", MOVES[41]):
        report(f"peak memory of {words[0]}", "megabytes", peak_megabytes(home, *words), 8)


def multiply(path, count, folder):
    """Copies a local match, each time with a nonce and so an id of its own."""
    folder.mkdir(parents=True, exist_ok=True)
    text = path.read_text()
    match = json.loads(text)
    for number in range(count):
        header = {**match["header"], "nonce": f"{number:032x}"}
        lines = "".join(f"{name} {value}\n" for name, value in header.items())
        copy = text.replace(match["id"], hashlib.sha256(lines.encode()).hexdigest()[:32])
        copy = copy.replace(match["header"]["nonce"], header["nonce"])
        (folder / f"{folder.name}-{number}.json").write_text(copy)


def listing(scratch):
    live = home_with_match(scratch / "live", 40).file("m")
    finished = home_with_match(scratch / "finished", len(MOVES)).file("m")

    def status(name, live_count, finished_count):
        multiply(live, live_count, scratch / name / live.parent.name)
        multiply(finished, finished_count, scratch / name / finished.parent.name)
        return timing(Home(scratch / name, "alice"), "grasshopper", "status")

    few = status("few", 200, 0)
    compare("status with 2,000 live matches / with 200", status("many", 2000, 0), few, 11, 20)
    compare(
        "status with 200 live and 10,000 finished / without",
        status("old", 200, 10000),
        few,
        1.5,
        50,
    )


def statistics(scratch):
    finished = home_with_match(scratch / "finished", len(MOVES)).file("m")

    def stats(count):
        multiply(finished, count, scratch / str(count) / finished.parent.name)
        return timing(Home(scratch / str(count), "alice"), "grasshopper", "stats")

    compare("stats with 10,000 matches / with 1,000", stats(10000), stats(1000), 12, 5)


def receiving(scratch):
    moves = max((game["moves"] for game in GAMES if game["checkers"] == 14), key=len)

    def at_ply(plies):
        homes = [Home(scratch / f"{name}{plies}", name) for name in ("alice", "bob")]
        code = homes[0].json("invite", "bob", "--as", "white")["code"]
        homes[1].run("receive", input=code)
        code = homes[1].json("accept")["code"]
        for ply in range(plies):
            homes[ply % 2].run("receive", input=code)
            code = homes[ply % 2].json("move", moves[ply])["code"]
        home, turn = homes[plies % 2], scratch / f"turn{plies}"
        turn.write_text(code)
        saved = {path: path.read_bytes() for path in home.path.rglob("*") if path.is_file()}

        def restore():
            for path, contents in saved.items():
                path.write_bytes(contents)

        return timing(home, "grasshopper", "receive", turn, prepare=restore)

    compare("receive after 100 moves / after 10", at_ply(100), at_ply(10), 2, 100)


BENCHMARKS = [against_git, listing, statistics, receiving]
