"""Each step of move, receive, sync, link and backup fails in turn, and nothing may be lost."""

import json
import os
import resource
import shutil
from pathlib import Path

from tests.cli.test_backup import Moved, with_checksum
from tests.harness import BUILD, GAMES, PROGRAM, THOROUGH, Case, PairCase, sweep, wait_until
from tests.linking import LinkCase
from tests.mailing import GuestCase, body, reply

# A quick run fails every 41st allocation, and `make torture` each one.
FAULTS = {"KILL": 1, "ENOSPC": 1, "EIO": 1, "ENOMEM": 1 if THOROUGH else 41}
if "coverage" in BUILD.parts:
    del FAULTS["ENOMEM"]  # gcov's own code, which is linked in, does not check its allocations


class Faulty(Case):
    def each_failure(self, home, *command, **options):
        """Yields how the command went for each fault, always starting from the same files."""
        saved = self.scratch.with_suffix(".saved")
        shutil.copytree(self.scratch, saved)
        self.addCleanup(shutil.rmtree, saved)
        for fault, stride in FAULTS.items():
            for env in self.each_fault(fault, stride):
                done = home.run(*command, env=env, status=None, **options)
                with self.subTest(fault=fault, step=env["FAULT_STEP"], said=done.err):
                    self.assertIn(done.status, (0, 3, 4, -9 * (fault == "KILL")))
                    yield done
                for folder in filter(os.path.isdir, saved.iterdir()):
                    shutil.rmtree(self.scratch / folder.name)
                    shutil.copytree(folder, self.scratch / folder.name)


class TwoStores(Faulty, PairCase):
    def setUp(self):
        super().setUp()
        (self.scratch / "shared").mkdir()
        folder = "--folder", self.scratch / "shared"
        self.begin(*folder, accept=folder)

    def check_catching_up(self, ply):
        self.alice.run("sync")
        self.assertEqual([state["ply"] for state in self.bob.json("sync")], [ply])
        self.agreed()

    @sweep
    def test_move(self):
        for done in self.each_failure(self.alice, "move", "3", "--say", "hello"):
            if self.alice.json("status", "alice-bob")["ply"] == 0:
                self.assertNotIn(done.status, (0, 3))
                self.assertNotIn("played", done.out)
                self.alice.run("move", "3")
            self.check_catching_up(1)

    def plan_an_answer(self):
        self.exchange("3")
        self.alice.run("plan", "4", "3/9")
        return self.bob.json("move", "4")["code"]

    @sweep
    def test_receive(self):
        code = self.plan_an_answer()
        for done in self.each_failure(self.alice, "receive", input=code):
            if done.status in (0, 3):
                self.assertEqual(self.alice.json("status", "alice-bob")["ply"], 3)
            self.check_catching_up(3)

    @sweep
    def test_sync(self):
        self.plan_an_answer()
        for _ in self.each_failure(self.alice, "sync"):
            self.check_catching_up(3)

    def test_sync_does_not_call_a_message_undelivered_that_another_command_is_sending(self):
        hook, posted = self.receiver(), self.scratch / "posted"
        self.alice.run("route", "add", "--webhook", hook.url)
        self.exchange("3")
        self.bob.run("move", "4")
        hook.answer = lambda handler: (posted.touch(), hook.hang(handler))
        say = f"{PROGRAM} say alice-bob hello >/dev/null 2>&1 & echo $! > {self.scratch}/pid"
        # The alert comes between the sending and the report.
        self.alice.configure(
            {"notify.command": f"{say}; until [ -e {posted} ]; do sleep 0.05; done"}
        )
        done = self.alice.run("sync", status=None)
        hook.closing.set()
        saying = Path("/proc", (self.scratch / "pid").read_text().strip(), "fd/0")
        wait_until(lambda: not saying.exists(), "the end of say")
        self.assertEqual((done.status, done.err), (0, ""))

    def test_remarks_made_at_once_are_all_delivered(self):
        hook, home = self.receiver(), self.new_home("carol")
        home.run("new", "carol", "dan", "--webhook", hook.url)
        rounds = 20 if THOROUGH else 5
        for _ in range(rounds):
            for process in [home.start("say", "carol-dan", "hello") for _ in range(4)]:
                _, err = process.communicate(timeout=120)
                self.assertEqual((process.returncode, err), (0, b""))
        self.assertEqual(len(hook.requests), 1 + 4 * rounds)

    def test_move_receive_and_sync_racing(self):
        rounds = 1000 if THOROUGH else 12
        moves = next(
            game["moves"] for game in GAMES if game["checkers"] == 14 and len(game["moves"]) > 42
        )
        for number in range(rounds):
            name, ply = f"m{number // 20}", 2 * (number % 20)
            if ply == 0:
                self.alice.run("invite", "bob", "--as", "white", "--name", name)
                self.bob.run("sync")
                self.bob.run("accept", name)
                self.alice.run("sync")
            code = self.scratch / "code"
            code.write_text(self.bob.json("say", name, f"round {number}")["code"])
            commands = ("move", name, moves[ply]), ("receive", code), ("sync",), ("sync",)
            for process in [self.alice.start(*command) for command in commands]:
                _, err = process.communicate(timeout=120)
                self.assertEqual(process.returncode, 0, err)
            self.bob.run("sync")
            self.bob.run("move", name, moves[ply + 1], "--ply", ply + 1)
            self.alice.run("sync")
            self.assertEqual(self.agreed(name)["ply"], ply + 2)


class Disputed(Faulty, PairCase):
    def setUp(self):
        super().setUp()
        (self.scratch / "shared").mkdir()
        folder = "--folder", self.scratch / "shared"
        self.begin("--clock", "3d", *folder, accept=folder, env=self.at("-9d"))
        self.exchange("3", env=self.at("-9d"))
        self.alice.run("sync", env=self.at("-2d"))
        self.bob.run("move", "4", env=self.at("-9d"))
        self.bob.run("claim", env=self.at("-1d"))

    def test_the_claim_waits_while_the_last_look_cannot_be_read(self):
        looked = self.alice.path / "private/looked"
        saved = looked.rename(self.scratch / "looked")
        looked.mkdir()
        self.alice.run("sync", status=4)
        looked.rmdir()
        saved.rename(looked)
        self.assertTrue(self.alice.json("sync")[0]["disputed"])

    @sweep
    def test_a_claim_is_never_applied_without_the_notes_that_contradict_it(self):
        for _ in self.each_failure(self.alice, "sync"):
            self.alice.run("sync")
            state = self.alice.json("log", "alice-bob")
            self.assertEqual((state["disputed"], state["ply"]), (True, 2))
            self.assertEqual([entry["kind"] for entry in state["log"]].count("remark"), 1)


@sweep
class Guest(Faulty, GuestCase):
    def test_a_reply_is_played_once_and_confirmed(self):
        self.drop(reply(self.invite(), "3\nhello"))
        self.smtp.mails.clear()
        self.home.run("config", "unset", "tls.ca-file")
        self.home.run("config", "unset", "mail.password-command")
        for _ in self.each_failure(self.home, "sync"):
            self.home.run("sync")
            self.assertEqual(
                [entry["move"] for entry in self.home.json("log")["log"]], [None, "bar/3"]
            )
            self.assertTrue(any("bob played bar/3" in body(mail) for mail in self.smtp.mails))
            self.smtp.mails.clear()

    def test_a_yes_to_a_question_is_never_lost(self):
        self.invite()
        self.answer("Je joue 3")
        self.drop(reply(self.last_mail(), "yes"))
        self.home.configure({"mail.sendmail": "cat >/dev/null; :"})
        for _ in self.each_failure(self.home, "sync"):
            self.home.run("sync")
            self.assertEqual(self.home.json("status", "alice-bob")["ply"], 1)


@sweep
class Links(Faulty, LinkCase):
    def each_failure(self, *command):
        """The relay, too, starts from the same messages."""
        messages = list(self.relay.messages)
        for done in super().each_failure(self.home, *command):
            yield done
            self.relay.messages[:] = messages

    def test_taps_are_played_once_and_answered(self):
        bob = self.invite()
        taps = bob.tap("move", "bar/3"), bob.tap("remark", "hello")
        for _ in self.each_failure("sync"):
            state = self.sync()
            self.assertEqual((state["ply"], state["unread"]), (1, 1))
            self.assertEqual([bob.answer_to(tap) for tap in taps], ["", ""])

    def test_a_link_that_was_shown_works(self):
        self.home.run("new", "alice", "computer:1", "--name=m")
        for done in self.each_failure("link", "--mine"):
            phone = self.link("--mine")
            self.assertTrue(done.status not in (0, 3) or phone.url in done.out)
            phone.tap("move", "bar/3")
            self.assertEqual(self.sync("m")["ply"], 2)

    def test_a_link_that_was_said_to_be_dead_is(self):
        self.invite().tap("move", "bar/3")
        for done in self.each_failure("link", "--revoke"):
            if done.status:
                self.home.run("link", "--revoke", status=None)
            self.assertEqual(self.sync()["ply"], 0)


class Surroundings(Case):
    def test_a_home_with_spaces_and_accents(self):
        home, hook = self.new_home("zoë", "Zoë's 100% $HOME *"), self.receiver()
        home.run("new", "a", "b", "--webhook", hook.url, "--folder", self.scratch)
        home.run("move", "3")
        self.assertEqual((len(hook.requests), home.json("verify")["sound"]), (2, 1))
        self.assertEqual(home.file("a-b"), home.path / "matches/a-b.json")

    def test_a_read_only_home_can_be_looked_at_and_refuses_a_move(self):
        self.home.run("new", "a", "b")
        program = shutil.copy(BUILD / "grasshopper", self.scratch)
        for path in self.scratch, *self.scratch.rglob("*"):
            self.addCleanup(path.chmod, 0o700)
            path.chmod(0o555)
        nobody = {"executable": program, **({"user": 65534} if os.geteuid() == 0 else {})}
        self.assertIn("a (White) to move", self.home.run("status", "a-b", **nobody).out)
        self.assertIn("Permission denied", self.home.run("move", "3", status=4, **nobody).err)

    def test_the_engine_makes_do_with_the_memory_that_there_is(self):
        def cap():
            if "sanitize" not in BUILD.parts:  # which reserves terabytes
                resource.setrlimit(resource.RLIMIT_AS, (24 << 20, 24 << 20))

        start = "....../....../....../......:w:4-4:0-0:-"
        self.assertEqual(
            self.home.json("solve", "--position", start, preexec_fn=cap)["value"], "draw"
        )


@sweep
class Backups(Moved, Faulty, PairCase):
    def test_loading_again_finishes_it(self):
        self.begin("--clock", "3d", "--webhook", self.receiver().url)
        laptop = self.move()
        self.alice.run("move", "3")
        self.alice.run("new", "c", "d")
        self.alice.configure({"name": "alice"})
        self.save()
        for _ in self.each_failure(laptop, "backup", "load", self.file):
            laptop.run("verify")
            laptop.run("backup", "load", self.file)
            self.assertEqual(laptop.matches(), self.alice.matches())
            self.assertEqual(laptop.json("status", "bob")["delivery"], "delivered")

    def test_a_failed_save_leaves_the_last_backup(self):
        self.begin()
        (self.scratch / "out").mkdir()
        path = self.scratch / "out/backup"
        self.alice.run("backup", "save", path)
        self.alice.run("move", "3")
        for done in self.each_failure(self.alice, "backup", "save", path):
            backup = json.loads(path.read_text())
            self.assertEqual(json.loads(with_checksum(backup)), backup)
            self.assertTrue(done.status or "bar/3" in path.read_text())
