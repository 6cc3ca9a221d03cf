"""What the largest event costs its organiser."""

import shutil
import time

from tests.bench.measure import compare, report, timing
from tests.harness import Home
from tests.linking import PAGE
from tests.relay import Relay

MEMBERS = [f"member{number}" for number in range(19)]


def announce(path, route):
    """An event of twenty, which all have joined."""
    home = Home(path / "organiser", "alice")
    code = home.json("event", "new", "cup", "alice", *MEMBERS, "--clock", "3d", *route)["code"]
    for name in MEMBERS:
        member = Home(path / name, name)
        member.run("receive", input=code)
        member.run("event", "join", "cup")
    return home


def afresh(*paths):
    """A function that puts the folders back as they are now."""
    for path in paths:
        shutil.copytree(path, f"{path}-saved")

    def restore():
        for path in paths:
            shutil.rmtree(path)
            shutil.copytree(f"{path}-saved", path)

    return restore


def invitations(path, route, *paths):
    home = Home(path, "alice")
    home.run("invite", "nobody")
    restore = afresh(path, *paths)
    each = [timing(home, "grasshopper", "invite", name, "-y", *route) for name in MEMBERS]
    return lambda: restore() or sum(invite() for invite in each)


def event_start(scratch):
    folders = club, other = scratch / "club", scratch / "other"
    for folder in folders:
        folder.mkdir()
    nineteen = invitations(scratch / "inviter", ("--folder", other), other)
    members = announce(scratch / "members", ("--folder", club))
    guests = Home(scratch / "guests", "alice")
    guests.configure({"link.page": PAGE})
    players = [f"{name}=link" for name in MEMBERS]
    (scratch / "theirs").mkdir()
    guests.run("event", "new", "cup", "alice", *players, "--folder", scratch / "theirs")
    for kind, home, folder in ("members", members, club), ("guests", guests, scratch / "theirs"):
        restore = afresh(home.path, folder)
        start = timing(home, "grasshopper", "event", "start", "cup", prepare=restore)
        compare(f"event start, 190 games of {kind} / 19 invitations", start, nineteen, 10, 5)


def event_idle(scratch):
    relay = Relay()
    home = announce(scratch, ("--webhook", relay.url))
    home.run("event", "start", "cup")
    for _ in range(3):
        time.sleep(0.1)  # until the index may trust the files' times
        home.run("sync")
    before = len(relay.requests)
    milliseconds = timing(home, "grasshopper", "sync")() * 1000
    title = f"idle sync of an event of 190 games, in {milliseconds:.0f} ms"
    report(title, "requests", len(relay.requests) - before, 1)
    relay.stop()


BENCHMARKS = [event_start, event_idle]
