"""A claim or a late entry that contradicts what a store has seen is disputed, not applied."""

import shutil

from tests.harness import ABOUT_TO_WIN
from tests.timing import Rivals, stamp


class Disputes(Rivals):
    def cross(self):
        """Alice moves in time, and Bob claims before he has her code."""
        self.start()
        self.on(2, "move", "3")
        self.bobs(4, "claim")
        return self.hand(4, self.bob, self.alice)

    def test_a_move_in_time_stands_and_both_players_are_told(self):
        state = self.cross()
        self.check(state, None, True)
        self.assertEqual((state["ply"], state["waiting"], state["deadline"]), (1, True, None))
        shown = " ".join(self.alice.run("status", "alice-bob").out.split())
        self.assertRegex(shown, "Disputed: bob claimed.*made in time.*--continue.*resign")
        self.assertIn("disputed", self.alice.run("status").out)
        self.assertEqual(self.on(4, "log")["log"][-1]["disputed"], True)
        self.assertEqual(self.on(4, "stats")["games"], 0)
        self.assertEqual(self.refusal(30, "claim"), "disputed")
        self.assertEqual(self.refusal(5, "draw", "offer"), "disputed")
        told = self.bob.run("receive", input=state["code"], env=self.day(4)).out
        self.assertIn("I dispute this result", " ".join(told.split()))
        self.bobs(4, "say", "sorry")
        self.check(self.hand(5, self.bob, self.alice), None, True)
        self.check(self.on(5, "say", "no harm"), None, True)

    def test_resign_concedes(self):
        self.cross()
        self.check(self.on(5, "resign"), "black", False)
        self.hand(5, self.alice, self.bob)
        self.assertEqual(self.agreed()["reason"], "timeout")

    def test_a_rematch_plays_on_from_the_move(self):
        position = self.cross()["position"]
        self.bobs(5, "receive", input=self.on(5, "rematch", "--continue")["code"])
        self.on(5, "receive", input=self.bobs(5, "accept")["code"])
        for home in self.alice, self.bob:
            self.assertEqual([s["position"] for s in self.on(5, "status", home=home)], [position])
            self.assertEqual(self.on(5, "stats", home=home)["games"], 0)

    def test_so_does_one_that_the_claimant_offers(self):
        position = self.cross()["position"]
        self.hand(5, self.alice, self.bob)
        self.assertEqual(self.bobs(5, "rematch", "--continue")["position"], position)

    def test_a_turn_that_was_not_there_is_taken_without_its_claim(self):
        self.start(folder=True)
        self.on(0, "route", "remove", "1")
        self.on(0, "move", "3")
        self.bobs(3, "sync")
        self.on(5, "claim")
        self.on(5, "route", "add", "--folder", self.folder)
        self.on(5, "send")
        (state,) = self.bobs(5, "sync")
        self.check(state, None, True)
        self.assertEqual(state["ply"], 1)
        self.assertIn("I dispute", self.alice.run("sync", env=self.day(5)).out)

    def test_without_a_route_a_sync_is_a_look_too(self):
        self.start()
        self.on(0, "move", "3")
        copy = self.backup(self.bob)
        self.bobs(3, "sync")
        self.on(3, "invite", "carol", "--folder", self.folder, home=copy)
        shutil.rmtree(self.folder)
        self.on(3, "sync", home=copy, status=3)  # even where another match's source fails
        self.on(5, "claim")
        for home in self.bob, copy:
            self.check(self.hand(5, self.alice, home), None, True)

    def test_a_look_that_failed_is_no_defence(self):
        self.start(folder=True)
        self.on(0, "move", "3")
        away = self.folder.rename(self.scratch / "away")
        self.bobs(3, "sync", status=3)
        away.rename(self.folder)
        self.on(5, "claim")
        self.check(self.bobs(5, "sync")[0], "white", False)

    def overturn(self, *command, first=None):
        """Alice wins late, and Bob confirms it. Then he acts in an old copy."""
        self.start("--position", ABOUT_TO_WIN, folder=True)
        if first:
            self.on(0, *first)
            self.bobs(0, "sync")
        old = self.backup(self.bob)
        self.on(6, "move", "off")
        self.bobs(6, "sync")
        self.on(6, "sync")
        self.on(4, "route", "remove", "1", home=old)
        self.on(4, *command, home=old)
        self.check(self.hand(30, old, self.alice), "white", True)
        self.assertEqual(self.on(30, "stats")["white"]["count"], 1)

    def test_a_claim_from_an_old_copy_overturns_nothing(self):
        self.overturn("claim")

    def test_nor_does_one_from_a_copy_so_old_that_it_forks(self):
        self.start()
        old = self.backup(self.bob)
        self.exchange("3", "4", env=self.day(1))
        self.bobs(2, "resign")
        self.hand(2, self.bob, self.alice)
        self.on(20, "claim", home=old)
        self.assertEqual(self.hand(20, old, self.alice, status=1)["error"]["code"], "forked")
        self.check(self.state(20), "white", True)

    def test_nor_does_the_acceptance_of_an_old_draw_offer(self):
        self.overturn("draw", "accept", first=("draw", "offer"))

    def test_moves_that_are_dated_back_do_not_spend_the_other_bank(self):
        self.start(clock="10d+1h")
        for day, (white, black) in zip(range(0, 12, 3), ("12", "34", "56", ("1/7", "2/8"))):
            self.on(day, "move", white)
            self.hand(day, self.alice, self.bob)
            self.bobs(day, "move", black)
            state = self.hand(day + 3, self.bob, self.alice)
        self.assertEqual(state["time_left"]["white"], 10 * 86400 + 4 * 3600)
        self.assertIn("By the dates", self.alice.run("status", "alice-bob", env=self.day(12)).out)
        self.bobs(12, "claim")
        self.check(self.hand(12, self.bob, self.alice), None, True)

    def test_nor_does_a_resumption_that_is_dated_back(self):
        self.start(folder=True)
        self.bobs(0, "pause")
        self.on(9, "sync")
        self.on(10, "sync")
        with self.out_of_reach("white"):
            self.bobs(1, "resume")
        self.assertEqual(self.on(10.5, "sync")[0]["deadline"], stamp(13.5))
        self.bobs(11, "claim")
        self.check(self.on(11, "sync")[0], None, True)

    def test_a_claim_dated_ahead_waits_for_its_date_and_a_move_defeats_it(self):
        self.start(folder=True)
        self.on(0, "move", "3")
        self.on(9, "claim")
        (state,) = self.bobs(1, "sync")
        self.check(state, None, True)
        self.assertEqual((state["ply"], state["deadline"]), (1, stamp(3)))
        self.check(self.state(9, self.bob), "white", False)
        self.bobs(2, "move", "4")
        self.check(self.state(9, self.bob), None, True)

    def test_one_that_is_handed_over_is_refused_and_noted(self):
        self.start()
        code = self.bobs(400, "claim")["code"]
        error = self.alice.refused("receive", input=code, env=self.day(1))
        self.assertEqual(error["code"], "wrong-time")
        self.check(self.state(1), None, True)
        self.assertEqual(len(list(self.alice.path.rglob("*.evidence"))), 1)
        self.on(2, "move", "3")
        self.check(self.hand(401, self.bob, self.alice), None, True)

    def test_a_dispute_is_found_again_in_the_whole_match(self):
        self.cross()
        whole = self.alice.run("code", "--all").out
        shutil.rmtree(self.alice.path / "private")
        self.alice.run("remove", "alice-bob")
        self.check(self.on(9, "receive", input=whole), None, True)
