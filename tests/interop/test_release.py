"""The two promises, against each released program as built from git history (release.sh)."""

import functools
import json
import shlex
import shutil

from tests.cli import test_replies
from tests.cli.test_compat import FIXTURES, holds
from tests.harness import (
    ABOUT_TO_WIN,
    PROGRAM,
    RELEASE,
    RELEASED,
    RESULT,
    SHORT_GAME,
    SHORT_SETUP,
    Case,
)
from tests.interop.mailhost import MailHost
from tests.interop.servers import start_ntfy
from tests.relay import start_relay
from tests.timing import Rivals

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
0 rematch short --name again
0 resign again
0 export short --format record
0 stats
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
0 --version
2 nonsense
"""

LATER = """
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


def promised(value, ignored):
    if isinstance(value, list):
        return [promised(item, ignored) for item in value]
    if not isinstance(value, dict):
        return value
    # An error's code is promised. A turn's code names the version, and is tried by playing.
    free = ignored if "message" in value else ignored | {"code"}
    return {key: bool(v) if key in free else promised(v, ignored) for key, v in value.items()}


class ReleaseCase(Case):
    def setUp(self):
        super().setUp()
        if not RELEASED.exists():
            self.skipTest(
                f"the release {RELEASE} needs git history, and is built by 'make interop'"
            )


class SameAnswers(ReleaseCase):
    """Both programs run each command on the same files at the same instant. The next command gets
    what one of them wrote, by turns, so each must also read the other's files."""

    def setUp(self):
        super().setUp()
        self.hook = self.receiver()
        self.home.path.mkdir()

    def answer(self, program, words, before):
        shutil.rmtree(self.home.path)
        shutil.copytree(before, self.home.path)
        self.hook.requests.clear()
        done = self.home.run("--json", *words, status=None, executable=program)
        return done.status, [json.loads(done.out), [post.json for post in self.hook.requests]]

    def compare(self, script, moment):
        self.home.env.update(self.at(moment))
        for number, line in enumerate(script.strip().splitlines()):
            status, *words = shlex.split(line.replace("HOOK", self.hook.url))
            before = shutil.copytree(self.home.path, self.scratch / "before")
            programs = (RELEASED, PROGRAM) if number % 2 else (PROGRAM, RELEASED)
            answers = {program: self.answer(program, words, before) for program in programs}
            shutil.rmtree(before)
            self.check(line, int(status), answers[RELEASED], answers[PROGRAM])

    def check(self, line, status, old, new):
        creates = line.split()[1] in ("new", "invite", "rematch")
        ignored = UNPROMISED | RANDOM if creates else UNPROMISED
        self.assertEqual((old[0], new[0]), (status, status), line)
        old, new = promised(old[1], ignored), promised(new[1], ignored)
        self.assertTrue(holds(new, old), f"{line}\nreleased: {old}\nnow: {new}")

    def test_in_a_new_store(self):
        self.compare(LOCAL_PLAY, "2030-01-01 12:00:00")
        self.compare(LATER, "2030-01-05 12:00:00")

    def test_in_a_store_that_the_release_wrote(self):
        shutil.copytree(FOLDER / "alice", self.home.path, dirs_exist_ok=True)
        self.compare(STORED, "2026-12-27 12:00:00")

    def test_every_command_option_and_setting_is_still_there(self):
        def options(program):
            commands = self.home.json("help", executable=program)
            return {
                (command["command"], word) for command in commands for word in command["options"]
            }

        self.assertEqual(options(RELEASED) - options(PROGRAM), set())
        old, new = (self.home.json("config", "list", executable=p) for p in (RELEASED, PROGRAM))
        self.assertTrue(holds(new, old))


class WholeMatch(ReleaseCase):
    """Every turn goes as the body of a webhook from one program to the other."""

    def play(self, inviting, invited):
        hook = self.receiver()
        white, black = (self.home, inviting), (self.new_home("bob"), invited)

        def act(player, *words):
            (home, program), (other, its_program) = player, black if player is white else white
            hook.requests.clear()
            home.run(*words, executable=program)
            (post,) = hook.requests
            return other.json("receive", input=post.body, executable=its_program)

        route = "--webhook", hook.url
        act(white, "invite", "bob", "--as", "white", "--clock", "3d", *SHORT_SETUP, *route)
        act(black, "accept", "--say", "viel Glück", *route)
        act(white, "move", SHORT_GAME["moves"][0])
        act(white, "takeback", "ask")
        act(black, "takeback", "accept")
        act(black, "draw", "offer")
        act(white, "draw", "decline")
        self.assertEqual(act(black, "pause")["phase"], "paused")
        act(black, "resume")
        for ply, move in enumerate(SHORT_GAME["moves"]):
            state = act(black if ply % 2 else white, "move", move)
        self.assertEqual([state[key] for key in RESULT], [SHORT_GAME[key] for key in RESULT])
        copies = [json.loads(home.file("alice-bob").read_text()) for home, _ in (white, black)]
        for key in "format", "id", "header", "entries", "seals":
            self.assertEqual(copies[0][key], copies[1][key])
        act(black, "rematch")
        self.assertEqual(act(white, "accept")["phase"], "playing")

    def test_the_release_invites(self):
        self.play(RELEASED, PROGRAM)

    def test_the_release_is_invited(self):
        self.play(PROGRAM, RELEASED)


class NewerMatches(ReleaseCase):
    def test_it_refuses_a_series_or_an_event_by_naming_both_versions(self):
        self.home.run("invite", "bob", "--series", 2)
        self.home.run("event", "new", "cup", "alice", "computer:1")
        self.home.run("event", "start", "cup")
        bob, names = self.new_home("bob"), ("alice-bob", "cup-alice-computer1")
        inputs = [self.home.run("event", "code", "cup").out]
        for name in names:
            inputs += [self.home.run("code", name).out, self.home.file(name).read_text()]
        errors = [bob.refused("receive", input=text, executable=RELEASED) for text in inputs]
        for name in names:
            errors.append(self.home.refused("status", name, status=4, executable=RELEASED))
        for error in errors:
            self.assertIn(error["code"], ("newer-code", "newer-format"))
            self.assertRegex(error["message"], "format 2.*format 1")


class ByNtfy(ReleaseCase):
    def begin(self, url):
        self.bob = functools.partial(self.new_home("bob").run, executable=RELEASED)
        invitation = self.home.run("invite", "bob", "--as=white", *SHORT_SETUP, "--webhook", url)
        self.bob("receive", input=invitation.out)
        self.bob("accept")
        self.home.run("sync")

    def test_a_whole_game_through_the_real_server(self):
        self.begin(f"ntfy+{start_ntfy(self).url}")
        for ply, move in enumerate(SHORT_GAME["moves"]):
            mover, other = (self.bob, self.home.run) if ply % 2 else (self.home.run, self.bob)
            mover("move", move)
            (state,) = json.loads(other("sync", "--json").out)
            self.assertEqual(state["ply"], ply + 1)
        for run in self.home.run, self.bob:
            self.assertEqual(run("sync"), (0, "", ""))
            state = json.loads(run("status", "alice-bob", "--json").out)
            self.assertEqual([state[key] for key in RESULT], [SHORT_GAME[key] for key in RESULT])
            self.assertEqual(state["delivery"], "the opponent has it")

    def test_a_moved_store_plays_it_in_three_matches_on_one_topic_from_the_prompt(self):
        self.begin(f"ntfy+{start_ntfy(self).url}")
        laptop = self.new_home("alice", "laptop")
        laptop.run("backup", "load", "-", input=self.home.run("backup", "save", "-").out)
        laptop.run("play", input="invite bob --name b --as white\ninvite bob --name c --as white\n")
        self.bob("sync")
        for name in "b", "c":
            self.bob("accept", name)
        self.assertEqual(laptop.run("play", input="3\n\n" * 3).err, "")
        self.assertEqual(
            [state["ply"] for state in json.loads(self.bob("sync", "--json").out)], [1] * 3
        )
        log = self.bob("log", "b").out
        self.assertEqual(laptop.json("import", "-", input=log)["last_move"], "bar/3")

    def test_players_who_sync_daily_and_13_hours_apart_meet_on_the_second_day(self):
        relay = start_relay(self)
        self.begin(relay.url)
        self.home.run("move", "3")
        for hours, run in (13, self.bob), (24, self.home.run), (37, self.bob):
            relay.ahead = hours * 3600
            shown = run("sync", env=self.at(f"+{hours}h")).out
            self.assertEqual("played bar/3" in shown, hours == 37)


class ByMail(ReleaseCase):
    def test_each_program_finds_the_others_turns_in_its_mailbox(self):
        host = MailHost(self)
        players = [(self.home, PROGRAM), (self.new_home("bob"), RELEASED)]
        received = [0, 0]
        for home, _ in players:
            host.give_account(home)

        def act(seat, *words):
            (home, program), (other, its_program) = players[seat], players[1 - seat]
            home.run(*words, executable=program)
            received[1 - seat] += 1
            host.wait_for(other.env["USER"], received[1 - seat])
            other.run("sync", executable=its_program)
            return other.json("status", "alice-bob", executable=its_program)

        act(0, "invite", "bob", "--as", "white", "--mail", "bob@game.test", *SHORT_SETUP)
        act(1, "accept")
        act(0, "draw", "offer")
        act(1, "draw", "decline")
        self.home.configure({"mail.from": "lost@game.test", "mail.user": "alice@game.test"})
        act(0, "send")
        self.assertIn("now lost@game.test", players[1][0].run("log", executable=RELEASED).out)
        for ply, move in enumerate(SHORT_GAME["moves"]):
            state = act(ply % 2, "move", move)
        self.assertEqual([state[key] for key in RESULT], [SHORT_GAME[key] for key in RESULT])


class RepliesToTheRelease(ReleaseCase, test_replies.Cases):
    """The host upgrades while the guest is still writing."""

    writer = RELEASED


class TextOfTheRelease(ReleaseCase, test_replies.OurOwnText):
    writer = RELEASED


class Claims(ReleaseCase, Rivals):
    """Bob runs the release, which claims by the dates alone."""

    def setUp(self):
        super().setUp()
        self.bob.start = functools.partial(self.bob.start, executable=RELEASED)
        self.start(folder=True)

    def test_its_honest_claim_wins(self):
        self.bobs(4, "claim")
        self.check(self.on(5, "sync")[0], "black", False)

    def test_so_does_ours(self):
        self.on(0, "move", "3")
        self.on(4, "claim")
        self.assertEqual(self.bobs(5, "sync")[0]["result"], "white")

    def test_it_is_told_of_a_dispute_and_can_play_on(self):
        away = self.folder.rename(self.scratch / "away")
        self.on(1, "move", "3", status=3)
        away.rename(self.folder)
        self.bobs(4, "claim")
        self.check(self.on(5, "sync")[0], None, True)
        self.assertIn("I dispute this result", self.bob.run("sync", env=self.day(5)).out)
        self.on(5, "rematch", "--continue")
        self.bobs(5, "sync")
        self.bobs(5, "accept")
        self.bobs(5, "move", "4")
        self.on(5, "sync")
        self.assertEqual([state["last_move"] for state in self.on(5, "status")], ["bar/4"])
