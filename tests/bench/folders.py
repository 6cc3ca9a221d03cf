"""Reading a club's folder, whose cost must follow the news and not the past."""

from tests.bench.commands import home_with_match, multiply
from tests.bench.fetching import BEFORE
from tests.bench.measure import compare, timing
from tests.harness import PROGRAM, Home
from tests.peer import Peer

SLACK = 1.5  # over a cost that is exactly linear


def fill(folder, count, invited="dee"):
    """Invitations, each in a file of its own."""
    folder.mkdir(parents=True)
    for number in range(count):
        code = Peer().host(black=invited, nonce=f"{number:032}").code(f"name g{number}")
        (folder / f"grasshopper-{number:016}-white.txt").write_text(code)
    return folder


def first_reading(home, folder, program):
    """Times a sync of the store as it is now, to which the folder is new."""
    home.run("sync", executable=program)
    home.run("route", "--default", "add", "--folder", folder, executable=program)
    known = set(home.path.glob("private/*"))

    def forget():
        for path in set(home.path.glob("private/*")) - known:
            path.unlink()

    return timing(home, program, "sync", prepare=forget)


def with_matches(scratch, count, program=PROGRAM):
    home = home_with_match(scratch / "alice", 0)
    multiply(home.file("m"), count, home.path / "matches")
    return first_reading(home, fill(scratch / "club", count), program)


def with_removed_matches(scratch, count, program=PROGRAM):
    home, folder = Home(scratch / "alice", "alice"), fill(scratch / "club", count, "alice")
    files = sorted(folder.iterdir())
    for first in range(0, count, 50):
        codes = "".join(path.read_text() for path in files[first : first + 50])
        home.run("receive", input=codes, executable=program)
        for path in list(home.path.glob("matches/*.json")):
            home.run("remove", path.stem, executable=program)
    return first_reading(home, folder, program)


def check_linear(scratch, title, set_up, counts):
    small = set_up(scratch / "200", 200)
    for count in counts:
        large = set_up(scratch / str(count), count)
        compare(f"sync with {count} {title} / with 200", large, small, SLACK * count / 200, 3)


def folders_of_other_people(scratch):
    check_linear(scratch, "matches and as many files of others", with_matches, [800, 8000])


def folders_of_removed_matches(scratch):
    check_linear(scratch, "removed matches and their files", with_removed_matches, [800])


def folders_when_idle(scratch):
    folder = fill(scratch / "club", 16000)

    def idle(name, program):
        home = Home(scratch / name, "alice")
        home.run("route", "--default", "add", "--folder", folder, executable=program)
        return timing(home, program, "sync")

    ours, title = idle("now", PROGRAM), "an idle sync beside 16,000 old files"
    listing = timing(Home(scratch, "alice"), "ls", "-l", folder)
    compare(f"{title} / ls -l", ours, listing, 2, 9)
    if BEFORE.exists():
        compare(f"{title} / in 0.2.0", ours, idle("before", BEFORE), 0.5, 5)


BENCHMARKS = [folders_of_other_people, folders_of_removed_matches, folders_when_idle]
