"""What the tests of routes share: two stores, a folder or a relay, and one calendar."""

import contextlib

from tests.harness import PairCase
from tests.relay import HOUR, start_relay

DAY = 24 * HOUR


class RouteCase(PairCase):
    """Alice and Bob share a folder. All the stores and the relay live by one calendar."""

    relay = None

    def setUp(self):
        self.everyone, self.clock = [], {}
        super().setUp()
        self.folder = self.scratch / "shared"
        self.folder.mkdir()
        self.route = ("--folder", self.folder)

    def new_home(self, user, folder=None):
        self.everyone.append(super().new_home(user, folder))
        self.everyone[-1].env.update(self.clock)
        return self.everyone[-1]

    def day(self, days, *homes):
        """Goes to that day, on which these stores sync."""
        self.clock = {**self.at(f"+{round(days * DAY)}"), "NO_FAKE_STAT": "1"}
        for home in self.everyone:
            home.env.update(self.clock)
        if self.relay:
            self.relay.ahead = round(days * DAY)
        self.sync(*homes)

    def sync(self, *homes):
        for home in homes:
            home.run("sync")

    def daily(self, first, last, *homes):
        for day in range(first, last + 1):
            self.day(day, *homes)

    def start(self, *options):
        self.begin(*options, *self.route, accept=self.route)
        self.sync(self.alice, self.bob)

    def start_event(self, *words):
        """Alice organises `cup`. Returns the stores of its members, Amy and Ben."""
        self.alice.run("event", "new", "cup", "amy", "ben", *words, *self.route)
        members = self.new_home("amy"), self.new_home("ben")
        for home in members:
            home.run("receive", input=self.alice.run("event", "code", "cup").out)
            home.run("event", "join", "cup", *self.route)
        self.alice.run("event", "start", "cup")
        self.sync(*members, *members, self.alice)
        return members

    def results(self, home):
        return [game["result"] for game in home.json("event", "status", "cup")["games"]]

    def state(self, home, name="alice-bob"):
        return home.json("status", name)

    def later_game(self, home, known="alice-bob"):
        (name,) = {state["match"] for state in home.json("status", "--all")} - {known}
        return name

    def claim_is_refused(self, home, name="alice-bob"):
        """A claim fetches first, and so may change the match although it is refused."""
        return home.json("claim", name, status=1)["error"]["code"]

    def second_device(self, home, backup=None):
        laptop = self.new_home(home.env["USER"], f"device{len(self.everyone)}")
        laptop.run("backup", "load", "-", input=backup or home.run("backup", "save", "-").out)
        return laptop

    def observer(self):
        carol = self.new_home("carol")
        carol.run("receive", "--observe", input=self.alice.run("code", "--all").out)
        carol.run("route", "add", *self.route)
        return carol

    def files(self):
        return sorted(path.name for path in self.folder.iterdir())

    def wipe(self):
        for path in self.folder.iterdir():
            path.unlink()

    @contextlib.contextmanager
    def cut_off(self):
        """Nobody can reach the route meanwhile."""
        away = self.route[1].rename(self.scratch / "away")
        yield
        away.rename(self.route[1])


class RelayCase(RouteCase):
    def setUp(self):
        super().setUp()
        self.relay = start_relay(self)
        self.route = ("--webhook", self.relay.url + "/club")

    def wipe(self):
        self.relay.restart()

    @contextlib.contextmanager
    def cut_off(self):
        self.relay.script = [(503, {}, b"")] * 20
        yield
        self.relay.script = []

    def cost(self, home, *words):
        """How many polls and posts the command makes."""
        self.relay.requests.clear()
        home.run(*words)
        methods = [request.method for request in self.relay.requests]
        return methods.count("GET"), methods.count("POST")
