"""What a store signs unasked comes out the same on every device."""

import shutil

from tests.harness import sweep
from tests.routing import RouteCase


class TwoDevices(RouteCase):
    """A sync tool lags, so each of Alice's devices acts before it sees what the other has done."""

    def act_apart(self, first, second):
        """Both sync with the folder as it is now, an hour apart. Then they see each other."""
        before = shutil.copytree(self.folder, self.scratch / "before")
        self.day(0.1, first)
        self.folder.rename(self.scratch / "first")
        before.rename(self.folder)
        self.day(0.15, second)
        self.assertEqual(first.matches(), second.matches())
        for path in (self.scratch / "first").iterdir():
            shutil.copy(path, self.folder / f"{path.stem} (conflicted copy).txt")
        self.day(0.2, *self.everyone, *self.everyone)
        for home in self.everyone:
            self.assertEqual({state["warning"] for state in home.json("status", "--all")}, {None})

    def test_both_play_the_same_planned_move(self):
        self.start("--clock", "3d")
        self.alice.run("move", "3")
        self.alice.run("plan", "4", "3/9")
        laptop = self.second_device(self.alice)
        self.bob.run("move", "4")
        self.act_apart(self.alice, laptop)
        self.assertEqual(self.agreed()["last_move"], "3/9")

    def check_next_game(self, loser):
        self.start("--series", 3, "--clock", "3d")
        laptop = self.second_device(self.alice)
        loser.run("resign")
        self.sync(self.bob)
        self.act_apart(self.alice, laptop)
        self.assertEqual(self.agreed(self.later_game(self.bob))["phase"], "playing")

    def test_both_begin_the_same_next_game_of_a_series(self):
        self.check_next_game(self.bob)

    @sweep
    def test_also_where_one_of_them_ended_the_last(self):
        self.check_next_game(self.alice)

    def test_both_begin_the_same_game_of_an_event(self):
        amy, ben = self.start_event("--double", "--rounds", "--clock", "3d")
        self.everyone.remove(self.bob)
        laptop = self.second_device(amy)
        ben.run("resign")
        self.sync(self.alice, ben)
        self.act_apart(amy, laptop)
        self.assertEqual(self.state(laptop, "cup-ben-amy")["phase"], "playing")

    @sweep
    def test_both_pause_a_game_alike_that_begins_in_a_holiday(self):
        self.start("--series", 3, "--clock", "3d")
        self.alice.run("pause", "--all", "--until", "14d")
        laptop = self.second_device(self.alice)
        self.bob.run("resign")
        self.act_apart(self.alice, laptop)
        self.assertEqual(self.agreed(self.later_game(self.bob))["phase"], "paused")
