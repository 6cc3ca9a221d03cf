"""The two promises, against each released program as built from git history (release.sh): what it
stored opens, and a script that was written for it still runs."""

import json
import shlex
import shutil
from datetime import datetime

from tests.cli import test_replies
from tests.cli.test_compat import FIXTURES, holds
from tests.harness import ABOUT_TO_WIN, BUILD, PROGRAM, RESULT, SHORT_GAME, SHORT_SETUP, Case
from tests.interop.servers import start_ntfy
from tests.linking import PAGE, Holder

FOLDER = FIXTURES[0]  # what the first release stored

# Words for people may change. So may what follows from a random number, the engine or the version.
UNPROMISED = {"message", "hint", "problem", "warning", "summary", "example", "usage", "version"}
RANDOM = {"id", "fingerprint"}

# Each line is a command, after the exit status that the release gives it.
LOCAL_PLAY = f"""
0 status
1 move 3
0 new ann ben --clock 1d --webhook HOOK
0 new a b --name short --position {ABOUT_TO_WIN}
1 new a b --name short
2 new a
1 move 3
1 move ann 7
1 move ann 3 --ply 5
0 move ann 3 --dry-run
0 move ann 3 --say hello
0 plan ann 4 3/9 any 1
0 plan ann list
1 plan ann 4 3/10
0 move ann 4
0 plan ann clear
0 moves ann
0 log ann
0 log ann --at 1
1 log ann --at 9
1 draw ann accept
0 draw ann offer
0 draw ann decline --as white
2 draw ann maybe
0 takeback ann ask --as white
0 takeback ann accept --as black
0 say ann well played
0 pause --all --until 2d
0 pause ann --until 3d
1 pause ann --until 99d
0 resume ann
0 resume --all
1 claim ann
1 hint ann
1 rematch ann
1 code ann
0 route ann list
0 route ann test
0 route ann add --mail ben@game.test
3 say ann anybody
3 send ann
0 route ann remove 2
1 route ann remove 7
0 send ann --again
0 send
0 route --default add --webhook slack+HOOK --mention U1
0 route --default test
0 route --default remove 1
0 move short off
1 move short pass
0 stats
0 rematch short --name again
0 new c d --name quit
0 move quit 3
0 resign quit
0 export short --format record
0 rename short brief
1 rename brief again
0 remove brief
0 restore
0 restore brief --name short
1 restore nothing
0 status --all
0 status --waiting
0 sync
2 sync --interval 5
0 verify
0 verify ann
0 config set remind.before 3h
0 config get remind.before
1 config set net.timeout soon
0 config unset remind.before
0 config list
0 perft 3
0 moves --position {ABOUT_TO_WIN}
0 complete -- move a
0 complete -- plan ann ''
0 complete -- route ''
0 complete -- config get mail
0 help log
2 nonsense
"""

# The rematch ends here, since games that end in one second are rated in the order of random ids.
LATER = """
0 move again off
0 sync
0 status
0 claim ann
0 rematch ann --continue
0 stats
0 status --all
"""

STORED = f"""
0 verify
0 status --all
0 log live
0 plan live
0 move live 6
0 route guest list
0 receive {FOLDER}/guest-reply.eml
0 receive {FOLDER}/guest-reply.eml
0 code remote --all
0 receive {FOLDER}/5-unreceived.txt
0 receive {FOLDER}/2-acceptance.txt
1 receive {FOLDER}/logs.json
0 move remote 4/10
1 move remote 1
1 accept remote
0 invite erin --name fresh
0 decline fresh
0 restore gone
0 sync
0 stats
"""

ADDED_IN_2 = f"""
0 new ann ben --name series --series 2 --position {ABOUT_TO_WIN}
0 move series off
0 status --all
0 resign series-2 --series
0 contact add erin --webhook HOOK
0 contact list
0 contact remove erin
0 event new cup alice gus --clock 3d
0 event status cup
0 event withdraw cup gus
0 event reopen cup gus
0 verify
"""


# What a post said in the releases, and what it says today. The rest of it is compared as it is.
REWORDED = {
    "Leave: 21 days each": "Pauses: up to 21 days a player",
    "went on leave": "paused the clocks",
    "came back from leave": "ended the pause",
    "its place, result included": "its place, so that one's result will not count",
}


def reworded(text):
    for old, new in REWORDED.items():
        text = text.replace(old, new)
    return text


def promised(value, ignored):
    if isinstance(value, list):
        return [promised(item, ignored) for item in value]
    if not isinstance(value, dict):
        return value
    if isinstance(value.get("text"), str):
        value = {**value, "text": reworded(value["text"])}
    # An error's code is promised. A turn's code names the version, and is tried by playing.
    free = ignored if "message" in value else ignored | {"code"}
    return {key: bool(v) if key in free else promised(v, ignored) for key, v in value.items()}


def released(commit):
    return BUILD / "releases" / commit / "build/grasshopper"


FIRST, SECOND = released("06c1bb6"), released("fcea693")  # 0.1.0 and 0.2.0


class ReleaseCase(Case):
    release = None

    def setUp(self):
        super().setUp()
        if not self.release.exists():
            self.skipTest(f"{self.release} needs git history, and is built by 'make interop'")


class SameAnswers:
    """The release runs a script. At the same instant, today's program must give each answer too:
    from the files that the release has written so far, and from those that it has written itself.
    """

    def setUp(self):
        super().setUp()
        self.hook = self.receiver()
        self.old_files, self.new_files = self.scratch / "old", self.scratch / "new"
        for folder in self.old_files, self.new_files:
            folder.mkdir()

    def answer(self, program, words, files, keep=True):
        """Runs the command on a copy of `files`, which then takes their place if `keep` is set."""
        shutil.copytree(files, self.home.path)
        self.hook.requests.clear()
        done = self.home.run("--json", *words, status=None, executable=program)
        shutil.rmtree(files if keep else self.home.path)
        if keep:
            self.home.path.rename(files)
        return done.status, [json.loads(done.out), [post.json for post in self.hook.requests]]

    def compare(self, script, moment):
        self.home.env.update(self.at(moment))
        for line in script.strip().splitlines():
            status, *words = shlex.split(line.replace("HOOK", self.hook.url))
            upgraded = self.answer(PROGRAM, words, self.old_files, keep=False)
            old = self.answer(self.release, words, self.old_files)
            new = self.answer(PROGRAM, words, self.new_files)
            self.assertEqual([old[0], upgraded[0], new[0]], [int(status)] * 3, line)
            creates = {"new", "invite", "rematch"} & set(words[:2])
            self.check(line, old[1], upgraded[1], UNPROMISED | RANDOM if creates else UNPROMISED)
            self.check(line, old[1], new[1], UNPROMISED | RANDOM)

    def check(self, line, old, new, ignored):
        old, new = promised(old, ignored), promised(new, ignored)
        self.assertTrue(holds(new, old), f"{line}\nreleased: {old}\nnow: {new}")

    def test_in_a_new_store(self):
        self.compare(LOCAL_PLAY, "2030-01-01 12:00:00")
        self.compare(LATER, "2030-01-05 12:00:00")

    def test_in_a_store_that_the_first_release_wrote(self):
        for files in self.old_files, self.new_files:
            shutil.copytree(FOLDER / "alice", files, dirs_exist_ok=True)
        self.compare(STORED, "2026-12-27 12:00:00")

    def test_every_command_option_and_setting_is_still_there(self):
        def options(program):
            commands = self.home.json("help", executable=program)
            return {
                (command["command"], word) for command in commands for word in command["options"]
            }

        programs = self.release, PROGRAM
        self.assertEqual(options(self.release) - options(PROGRAM), set())
        old, new = (self.home.json("config", "list", executable=p) for p in programs)
        self.assertTrue(holds(new, old))
        old, new = (self.home.json("--version", executable=p) for p in programs)
        self.assertLessEqual(old.keys(), new.keys())

    def test_a_match_goes_on_once_both_players_have_upgraded(self):
        white, black = self.home, self.new_home("bob")

        def act(program, player, *words):
            """The other player takes the turn with the same program."""
            code = player.json(*words, executable=program)["code"]
            other = black if player is white else white
            return other.json("receive", input=code, executable=program)

        first, second, *rest = SHORT_GAME["moves"]
        act(self.release, white, "invite", "bob", "--as", "white", "--clock", "3d", *SHORT_SETUP)
        act(self.release, black, "accept", "--say", "viel Glück")
        act(self.release, white, "move", first)
        on_its_way = black.json("move", second, executable=self.release)["code"]
        state = white.json("receive", input=on_its_way)
        for ply, move in enumerate(rest):
            state = act(PROGRAM, black if ply % 2 else white, "move", move)
        self.assertEqual([state[key] for key in RESULT], [SHORT_GAME[key] for key in RESULT])
        for home in white, black:
            self.assertEqual(home.json("verify")["sound"], 1)


class FirstRelease(SameAnswers, ReleaseCase):
    release = FIRST

    def test_it_refuses_what_is_written_today_by_naming_both_versions(self):
        self.home.run("invite", "carol")
        self.home.run("invite", "bob", "--series", 2)
        self.home.run("event", "new", "cup", "alice", "computer:1")
        self.home.run("event", "start", "cup")
        bob, names = self.new_home("bob"), ("alice-carol", "alice-bob", "cup-alice-computer1")
        inputs = [self.home.run("event", "code", "cup").out]
        for name in names:
            inputs += [self.home.run("code", name).out, self.home.file(name).read_text()]
        errors = [bob.refused("receive", input=text, executable=FIRST) for text in inputs]
        for name in names:
            errors.append(self.home.refused("status", name, status=4, executable=FIRST))
        for error in errors:
            self.assertIn(error["code"], ("newer-code", "newer-format"))
            self.assertRegex(error["message"], "format [23].*format 1")


class SecondRelease(SameAnswers, ReleaseCase):
    release = SECOND

    def test_in_series_contacts_and_events(self):
        self.compare(ADDED_IN_2, "2030-01-01 12:00:00")

    def test_its_backup_loads_and_its_link_stays_the_same(self):
        self.home.run("config", "set", "link.page", PAGE, executable=SECOND)
        self.home.run("invite", "bob", "--guest", "--link", executable=SECOND)
        backup = self.home.run("backup", "save", "-", executable=SECOND).out
        laptop = self.new_home("alice", "laptop")
        laptop.run("backup", "load", "-", input=backup)
        self.assertEqual(laptop.matches(), self.home.matches())
        old, new = self.home.json("link", executable=SECOND), laptop.json("link")
        self.assertEqual(new["url"].split(".state.")[0], old["url"].split(".state.")[0])


class TurnsOnTheirWay:
    """0.2.0 has left turns on a route when everybody upgrades."""

    release = SECOND

    def old(self, home, *words, **options):
        return home.json(*words, executable=SECOND, **options)

    def begin(self, *options):
        """Alice's first move is on the route."""
        self.alice, self.bob = self.home, self.new_home("bob")
        terms = "--as=white", "--clock=3d", *SHORT_SETUP, *options
        invitation = self.old(self.alice, "invite", "bob", *terms, *self.route)
        self.old(self.bob, "receive", input=invitation["code"])
        self.old(self.bob, "accept", *self.route)
        self.old(self.alice, "sync")
        return self.old(self.alice, "move", SHORT_GAME["moves"][0])

    def upgrade(self, *homes, hours=10):
        """0.2.0 counted a turn on ntfy as gone after 12 hours, and stopped the clock then."""
        for home in homes:
            home.env.update(self.at(f"+{hours}h"), NO_FAKE_STAT="1")
        for home in homes * 2:
            done = home.run("sync")
            self.assertEqual(("anew" in done.out, done.err), (False, ""), done.out)

    def check_deadline(self, before, *homes):
        for home in homes:
            deadlines = home.json("status", before["match"])["deadline"], before["deadline"]
            now, then = (datetime.fromisoformat(text).timestamp() for text in deadlines)
            self.assertAlmostEqual(now, then, delta=600)

    def play_to_the_end(self, first):
        for ply, move in list(enumerate(SHORT_GAME["moves"]))[first:]:
            self.assertEqual((self.bob if ply % 2 else self.alice).run("move", move).err, "")
        for home in self.alice, self.bob:
            home.run("sync")
            state = home.json("status", "alice-bob")
            self.assertEqual([state[key] for key in RESULT], [SHORT_GAME[key] for key in RESULT])
            home.run("verify")

    def test_a_turn_that_its_reader_fetches_first(self):
        before = self.begin()
        self.upgrade(self.bob, self.alice)
        self.check_deadline(before, self.alice, self.bob)
        self.play_to_the_end(1)

    def test_an_answer_whose_sender_syncs_first(self):
        self.begin()
        self.old(self.bob, "sync")
        before = self.old(self.bob, "move", SHORT_GAME["moves"][1])
        self.upgrade(self.bob, self.alice)
        self.check_deadline(before, self.alice, self.bob)
        self.play_to_the_end(2)

    def test_an_absent_opponent_can_be_claimed_on_as_early_as_before(self):
        self.begin()
        for hours in 10, 34, 58, 82, 97:
            self.upgrade(self.alice, hours=hours)
        self.assertEqual(self.alice.json("claim")["result"], "white")

    def test_an_event_and_its_game(self):
        bob = self.new_home("bob")
        self.old(self.home, "event", "new", "cup", "alice", "bob", "--clock=3d", *self.route)
        code = self.home.run("event", "code", "cup", executable=SECOND).out
        self.old(bob, "receive", input=code)
        self.old(bob, "event", "join", "cup")
        self.old(self.home, "sync")
        self.old(self.home, "event", "start", "cup")
        for home in bob, self.home:
            self.old(home, "sync")
        before = self.old(self.home, "move", "3")
        self.upgrade(self.home, bob)
        self.check_deadline(before, self.home, bob)
        bob.run("resign")
        self.home.run("sync")
        self.assertEqual(self.home.json("event", "status", "cup")["phase"], "finished")


class TurnsInAFolder(TurnsOnTheirWay, ReleaseCase):
    def setUp(self):
        super().setUp()
        (self.scratch / "shared").mkdir()
        self.route = "--folder", self.scratch / "shared"


class TurnsOnNtfy(TurnsOnTheirWay, ReleaseCase):
    def setUp(self):
        super().setUp()
        self.server = start_ntfy(self)
        self.route = "--webhook", f"ntfy+{self.server.url}/club"

    def test_a_guests_link_keeps_its_clock_and_its_tap(self):
        self.home.configure({"link.page": PAGE, "link.relay": self.server.url})
        words = "invite", "bob", "--guest", "--link", "--clock=3d"
        bob = Holder(self.home.run(*words, executable=SECOND).out)
        bob.wrap = "[grasshopper,{}]".format  # as its page did
        bob.tap("move", "bar/3")
        self.old(self.home, "sync")
        before = self.old(self.home, "move", "4")
        tap = bob.tap("remark", "Thinking")
        self.upgrade(self.home)
        self.check_deadline(before, self.home)
        self.assertEqual(bob.state()["seat"]["answers"][tap.split(",")[6]], "")


# In the rest, the host upgrades while the guest is still writing.


class RepliesToTheFirst(ReleaseCase, test_replies.Cases):
    release = writer = FIRST


class RepliesToTheSecond(ReleaseCase, test_replies.Cases):
    release = writer = SECOND


class TextOfTheFirst(ReleaseCase, test_replies.OurOwnText):
    release = writer = FIRST


class TextOfTheSecond(ReleaseCase, test_replies.OurOwnText):
    release = writer = SECOND
