"""A holiday belongs to the player, and covers the games that begin before it ends."""

from tests.harness import sweep
from tests.routing import RelayCase, RouteCase


class Holidays:
    """A move may take three days, and the holiday lasts a fortnight."""

    def leave(self, home):
        home.run("pause", "--all", "--until", "14d")

    def hand_the_turn_over(self, stayer, name):
        if self.state(stayer, name)["waiting"]:
            stayer.run("move", name, "3")

    def check_covered(self, traveller, stayer, name, *syncing):
        """The traveller comes back in time, and plays on."""
        self.hand_the_turn_over(stayer, name)
        for day in 3, 6, 9, 12, 15:
            self.day(day, *syncing)
            self.claim_is_refused(stayer, name)
        self.sync(traveller, stayer, traveller)
        traveller.run("move", name, "4")
        self.sync(stayer)
        self.assertEqual(traveller.file(name).read_text(), stayer.file(name).read_text())
        for home in traveller, stayer:
            state = self.state(home, name)
            self.assertEqual((state["result"], state["last_move"]), (None, "bar/4"))

    def next_game(self, traveller, loser, syncs):
        stayer = self.bob if traveller is self.alice else self.alice
        syncing = [traveller, stayer] if syncs else [stayer]
        self.start("--series", 3, "--clock", "3d")
        self.leave(traveller)
        self.day(1)
        loser.run("resign")
        self.sync(*syncing, *syncing)
        return traveller, stayer, self.later_game(stayer), *syncing

    def test_the_next_game_of_a_series(self):
        self.check_covered(*self.next_game(self.alice, loser=self.bob, syncs=True))

    @sweep
    def test_the_next_game_waits_for_a_traveller_who_has_not_seen_the_last_one_end(self):
        self.start("--series", 3, "--clock", "3d")
        self.leave(self.alice)
        self.bob.run("resign")
        self.day(10, self.bob)
        self.assertEqual(len(self.bob.json("status", "--all")), 1)
        self.day(13, self.bob, self.alice, self.bob)
        self.bob.run("move", self.later_game(self.bob), "3")
        self.day(16, self.bob)
        self.claim_is_refused(self.bob, self.later_game(self.bob))

    @sweep
    def test_the_next_game_where_the_traveller_moves_first(self):
        self.check_covered(*self.next_game(self.bob, loser=self.alice, syncs=True))

    @sweep
    def test_the_next_game_where_the_traveller_moves_first_and_is_offline(self):
        self.check_covered(*self.next_game(self.bob, loser=self.bob, syncs=False))

    @sweep
    def test_the_next_game_where_the_traveller_ended_the_last(self):
        self.check_covered(*self.next_game(self.alice, loser=self.alice, syncs=True))

    def test_the_next_game_where_the_traveller_ended_the_last_and_went_offline(self):
        self.check_covered(*self.next_game(self.alice, loser=self.alice, syncs=False))

    @sweep
    def test_the_next_game_of_somebody_who_resigns_and_then_leaves(self):
        self.start("--series", 3, "--clock", "3d")
        self.alice.run("resign")
        self.leave(self.alice)
        self.day(1, self.bob)
        self.check_covered(self.alice, self.bob, self.later_game(self.bob), self.bob)

    def rematch(self, *syncing):
        self.start("--clock", "3d")
        self.alice.run("resign")
        self.alice.run("rematch")
        self.leave(self.alice)
        self.day(1, self.bob)
        self.bob.run("accept")
        self.sync(*syncing, *syncing)
        return self.alice, self.bob, self.later_game(self.bob), *syncing

    @sweep
    def test_a_rematch_that_is_accepted_meanwhile(self):
        self.check_covered(*self.rematch(self.alice, self.bob))

    def test_a_rematch_that_is_accepted_while_the_traveller_is_offline(self):
        self.check_covered(*self.rematch(self.bob))

    @sweep
    def test_an_invitation_that_the_traveller_accepts(self):
        self.leave(self.bob)
        self.begin("--clock", "3d", *self.route, accept=self.route)
        self.check_covered(self.bob, self.alice, "alice-bob", self.alice)

    def next_round(self, syncs):
        amy, ben = self.start_event("--clock", "3d", "--double", "--rounds")
        syncing = [self.alice, ben, amy] if syncs else [self.alice, ben]
        self.leave(amy)
        self.day(1)
        ben.run("resign")
        self.sync(*syncing, *syncing)
        return amy, ben, "cup-ben-amy", *syncing

    @sweep
    def test_the_next_round_of_an_event(self):
        self.check_covered(*self.next_round(syncs=True))

    def test_the_next_round_while_the_traveller_is_offline(self):
        self.check_covered(*self.next_round(syncs=False))
        self.sync(self.alice)
        self.assertEqual(self.results(self.alice), ["1-0", None])

    def check_claim_stands(self, day, traveller, stayer, name, *syncing):
        self.hand_the_turn_over(stayer, name)
        self.daily(2, day, *syncing)
        stayer.run("claim", name, status=None)  # unless that store has done it
        self.sync(traveller, traveller, stayer)
        for home in traveller, stayer:
            state = self.state(home, name)
            self.assertEqual((state["reason"], state["disputed"]), ("timeout", False))

    @sweep
    def test_whoever_never_comes_back_loses_the_next_game(self):
        self.check_claim_stands(19, *self.next_game(self.alice, loser=self.alice, syncs=False))

    @sweep
    def test_whoever_never_comes_back_loses_the_next_round(self):
        self.check_claim_stands(19, *self.next_round(syncs=False))

    @sweep
    def test_resume_all_ends_it_for_the_games_that_it_has_paused(self):
        traveller, stayer, name, *_ = self.next_game(self.alice, loser=self.bob, syncs=True)
        self.assertEqual(self.state(stayer, name)["phase"], "paused")
        traveller.run("resume", "--all")
        self.sync(stayer, traveller, stayer)
        self.assertEqual(self.state(stayer, name)["phase"], "playing")
        self.check_claim_stands(6, traveller, stayer, name, stayer)

    def test_resume_all_ends_it_for_later_games(self):
        self.start("--series", 3, "--clock", "3d")
        self.leave(self.alice)
        self.alice.run("resume", "--all")
        self.bob.run("resign")
        self.day(1, self.alice, self.bob)
        self.check_claim_stands(6, self.alice, self.bob, self.later_game(self.bob), self.bob)

    @sweep
    def test_resume_all_is_told_to_the_club(self):
        amy, ben = self.start_event("--clock", "3d", "--double", "--rounds")
        self.leave(amy)
        self.day(0.5, self.alice, ben)
        amy.run("resume", "--all")
        self.day(1)
        ben.run("resign")
        self.sync(self.alice, ben)
        self.check_claim_stands(6, amy, ben, "cup-ben-amy", self.alice, ben)

    @sweep
    def test_one_that_every_match_has_refused_is_not_kept(self):
        self.start("--series", 3, "--clock", "3d")
        self.alice.run("pause", "--all", "--until", "300d", status=1)
        self.bob.run("resign")
        self.sync(self.alice, self.bob, self.alice)
        self.assertIsNone(self.state(self.alice, self.later_game(self.alice))["paused_until"])

    def test_a_game_that_begins_after_it_is_not_paused(self):
        self.start("--series", 3, "--clock", "3d")
        self.leave(self.alice)
        self.day(15)
        self.bob.run("resign")
        self.sync(self.alice, self.bob, self.alice)
        state = self.agreed(self.later_game(self.bob))
        self.assertEqual((state["phase"], state["leave_left"]["black"]), ("playing", 21 * 86400))


class InAFolder(Holidays, RouteCase):
    pass


@sweep
class OnARelay(Holidays, RelayCase):
    pass
