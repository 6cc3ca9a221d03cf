"""Two devices with one key do not fork by accident."""

import shutil

from tests.harness import PairCase
from tests.relay import HOUR, start_relay

RISK = "forks the match"


class Devices(PairCase):
    def second_device(self):
        self.laptop = self.new_home("alice", "laptop")
        self.laptop.run("backup", "load", "-", input=self.alice.run("backup", "save", "-").out)

    def check_script_needs_yes(self, cause, *command, status=0):
        error = self.laptop.refused(*command)
        self.assertEqual(error["code"], "behind")
        self.assertRegex(error["message"], f"{cause}.*{RISK}")
        self.assertRegex(error["hint"], "--yes.*key.shared no")
        self.assertNotIn(RISK, self.laptop.run(*command, "--yes", status=status).err)

    def check_taking_turns(self):
        """Each device in turn is behind, and nobody runs sync on either."""
        for first, second, ours, theirs in (
            (self.laptop, self.alice, "1", "2"),
            (self.alice, self.laptop, "3", "4"),
        ):
            first.run("move", ours)
            done = second.run("move", "6", status=1)
            self.assertIn(f"alice played bar/{ours}", done.out)
            self.assertIn("caught up", done.err)
            self.bob.run("sync")
            self.bob.run("move", theirs)
            first.run("say", "the answer that was awaited stops nothing")
            self.assertEqual(second.json("say", "blind", status=1)["error"]["code"], "behind")
        self.bob.run("say", "a remark stops nothing")
        self.assertEqual(self.laptop.run("move", "5").err, "")
        for home in self.alice, self.bob:
            home.run("sync")
        self.assertEqual((self.agreed()["ply"], self.agreed()["warning"]), (5, None))


class OverAFolder(Devices):
    def setUp(self):
        super().setUp()
        self.shared = self.scratch / "shared"
        self.shared.mkdir()
        self.begin("--folder", self.shared, accept=("--folder", self.shared))

    def test_the_one_that_is_behind_catches_up_in_place_of_acting(self):
        self.second_device()
        self.check_taking_turns()

    def test_neither_overwrites_the_others_turn_even_where_the_store_was_copied_by_hand(self):
        self.laptop = self.backup(self.alice)
        self.laptop.run("move", "3")
        self.alice.run("send", "--again")
        self.assertEqual(self.bob.json("sync")[0]["ply"], 1)
        self.assertEqual(self.alice.json("sync")[0]["ply"], 1)
        self.laptop.run("say", "more")  # alice's store knows of the other device by now
        self.assertEqual(self.alice.json("resign", status=1)["error"]["code"], "behind")

    def test_a_plan_that_both_have_is_played_once(self):
        self.alice.run("move", "3")
        self.alice.run("plan", "4", "3/9")
        self.second_device()
        self.bob.run("sync")
        code = self.bob.json("move", "4")["code"]
        self.alice.run("sync")
        later = self.at("+1h")
        away = self.shared.rename(self.scratch / "away")
        self.assertEqual(self.laptop.json("receive", input=code, env=later, status=3)["ply"], 2)
        self.laptop.run("sync", env=later, status=3)
        away.rename(self.shared)
        self.laptop.run("sync", env=later)
        self.assertEqual(self.laptop.matches(), self.alice.matches())

    def test_a_match_begun_on_one_goes_on_on_the_other(self):
        self.second_device()
        self.alice.run("invite", "bob", "--name", "ours", "--as=white")
        self.bob.run("sync")
        self.bob.run("accept", "ours")
        self.bob.run("invite", "alice", "--name", "theirs")
        for home in self.alice, self.laptop:
            home.run("sync")
        self.alice.run("accept", "theirs")
        self.assertIn(
            "caught up", self.laptop.run("accept", "theirs", status=1, env=self.at("+1h")).err
        )
        for name in "ours", "theirs":
            self.laptop.run("move", name, "3")
        self.assertEqual([state["ply"] for state in self.bob.json("sync")], [1, 1])

    def test_a_folder_that_has_been_emptied_proves_nothing(self):
        self.second_device()
        for path in self.shared.iterdir():
            path.unlink()
        self.check_script_needs_yes("forgotten", "move", "3")

    def test_pause_all_looks_first(self):
        self.second_device()
        self.alice.run("move", "3")
        self.laptop.run("pause", "--all")
        self.assertEqual(self.bob.json("sync")[0]["phase"], "paused")

    def test_without_a_fetch_a_terminal_asks_and_a_script_is_refused(self):
        self.second_device()
        shutil.rmtree(self.shared)
        done = self.laptop.on_terminal("move", "3", typed="no\n")
        self.assertRegex(done.out, "(?s)could not be fetched.*key.shared no.*Go on")
        self.assertEqual(self.laptop.json("status", "bob")["ply"], 0)
        self.check_script_needs_yes("could not be fetched", "move", "3", status=3)
        self.laptop.configure({"key.shared": "no"})
        self.assertNotIn(RISK, self.laptop.run("say", "hello", status=3).err)


class OverARelay(Devices):
    def setUp(self):
        super().setUp()
        self.relay = start_relay(self)
        self.begin("--webhook", self.relay.url)

    def test_the_one_that_is_behind_catches_up_in_place_of_acting(self):
        self.second_device()
        self.check_taking_turns()

    def test_accepting_on_both_leaves_both_with_the_route(self):
        carol = self.new_home("carol")
        self.alice.run(
            "receive", input=carol.run("invite", "alice", "--webhook", self.relay.url).out
        )
        self.second_device()
        self.alice.run("accept", "carol")
        self.assertEqual(self.laptop.json("accept", "carol", status=1)["error"]["code"], "behind")
        self.assertEqual(self.laptop.run("move", "carol", "3").err, "")
        self.assertEqual(carol.json("sync")[0]["ply"], 1)

    def test_a_store_that_was_never_copied_is_not_warned_of_a_fork(self):
        self.relay.script = [500]
        self.assertNotIn("fork", self.alice.run("move", "3").err)

    def test_the_risk_is_told_only_on_a_device_that_was_away_while_the_relay_forgot(self):
        self.second_device()
        for day in 2, 4, 6:
            self.relay.ahead = day * 24 * HOUR
            self.alice.run("sync", env=self.at(f"+{day}d"))
        self.laptop.run("sync", env=self.at("+6d"))
        self.assertIn(
            "forgotten", self.laptop.on_terminal("move", "3", typed="n\n", env=self.at("+6d")).out
        )
        self.assertEqual(self.alice.run("move", "3", env=self.at("+6d")).err, "")


class ByPaste(Devices):
    def test_the_risk_is_told_once_and_only_where_a_backup_was_loaded(self):
        self.begin()
        self.second_device()
        self.assertEqual(self.alice.run("say", "hello").err, "")
        said = [self.laptop.run("say", "hello", env=self.at("+1m")).err for _ in range(2)]
        self.assertEqual([RISK in text for text in said], [True, False])

    def test_play_does_not_clear_the_warning_off_the_screen(self):
        self.begin()
        self.second_device()
        shown = self.laptop.on_terminal("play", "bob", typed="3\nquit\n").out
        self.assertRegex(shown.split("\033[2J")[-1], "(?s)on one device only.*played bar/3")
