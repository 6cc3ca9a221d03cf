"""What the tests of clocks share: days counted from a fixed start, and two players with a clock."""

import contextlib
from datetime import datetime, timedelta, timezone

from tests.harness import Case, PairCase

START = datetime(2031, 3, 27, 12, tzinfo=timezone.utc)  # Europe's clocks change on the 30th


def stamp(days):
    return (START + timedelta(days=days)).strftime("%Y-%m-%dT%H:%M:%SZ")


class Timed(Case):
    def day(self, days, **more):
        """An environment in which the clock stands still, that many days after START."""
        moment = str(int((START + timedelta(days=days)).timestamp()))
        return {**self.at(moment), "FAKETIME_FMT": "%s", **more}

    def on(self, days, *args, home=None, **options):
        return (home or self.home).json(*args, env=self.day(days), **options)

    def refusal(self, days, *args):
        return self.home.refused(*args, env=self.day(days))["code"]


class Rivals(Timed, PairCase):
    """Alice is White. Each helper takes the day first."""

    def start(self, *options, clock="3d", folder=False):
        self.folder = self.scratch / "shared"
        self.folder.mkdir()
        route = ("--folder", self.folder) if folder else ()
        self.begin("--clock", clock, *options, *route, accept=route, env=self.day(0))

    def bobs(self, days, *args, **options):
        return self.on(days, *args, home=self.bob, **options)

    def state(self, days, home=None):
        return self.on(days, "status", "alice-bob", home=home)

    def hand(self, days, sender, receiver, **options):
        code = sender.run("code", "alice-bob", env=self.day(days)).out
        return self.on(days, "receive", input=code, home=receiver, **options)

    @contextlib.contextmanager
    def out_of_reach(self, colour):
        """That player's file is missing from the folder, as while a sync tool lags."""
        (path,) = self.folder.glob(f"*-{colour}.txt")
        aside = path.rename(self.scratch / path.name)
        yield
        aside.rename(path)

    def check(self, state, result, disputed):
        self.assertEqual((state["result"], state["disputed"]), (result, disputed))
