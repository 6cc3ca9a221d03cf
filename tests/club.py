"""What the tests of events share: a club's stores, and a table worked out without the program."""

from tests.harness import Case

POINTS = {"1-0": (1, 0), "0-1": (0, 1), "draw": (0.5, 0.5), "0-0": (0, 0)}


def standings(names, results):
    """`results` maps (white, black) to a result. Gives the rows as `event status` should."""
    scores = [
        (pair[side], pair[1 - side], POINTS[result][side])
        for pair, result in results.items()
        for side in (0, 1)
    ]
    points = {name: sum(won for own, _, won in scores if own == name) for name in names}
    merit = {
        name: (points[name], sum(won * points[other] for own, other, won in scores if own == name))
        for name in names
    }
    rows = [
        dict(
            rank=1 + sum(other > merit[name] for other in merit.values()),
            name=name,
            points=points[name],
            played=sum(own == name for own, _, _ in scores),
            tiebreak=merit[name][1],
        )
        for name in names
    ]
    return sorted(rows, key=lambda row: row["rank"])


def rows_of(state):
    keys = "rank", "name", "points", "played", "tiebreak"
    return [{key: row[key] for key in keys} for row in state["standings"]]


class ClubCase(Case):
    """Alice organises the event `cup`. Every member's store is in `homes`, and hers too."""

    def setUp(self):
        super().setUp()
        self.folder = self.scratch / "club"
        self.folder.mkdir()
        self.homes = {"alice": self.home}
        self.route = ("--folder", self.folder)

    def announce(self, *words):
        return self.home.json("event", "new", "cup", *words, *self.route)

    def invite_member(self, name, folder=None):
        home = self.new_home(name, folder)
        home.run("receive", input=self.home.run("event", "code", "cup").out)
        return home

    def join(self, *names):
        for name in names:
            self.homes[name] = self.invite_member(name)
            self.homes[name].run("event", "join", "cup")

    def start(self, *words):
        """Announces it, has its members join, and starts it."""
        players = self.announce(*words)["players"]
        self.join(*(player["name"] for player in players if not player["joined"]))
        state = self.home.json("event", "start", "cup")
        self.sync_all()
        return state

    def sync_all(self, times=2):
        for home in list(self.homes.values()) * times:
            home.run("sync")

    def days_later(self, days):
        for home in self.homes.values():
            home.env.update(self.at(f"{round(days * 24):+}h"))

    def table(self, home=None):
        return (home or self.home).json("event", "status", "cup")

    def results(self, home=None):
        games = self.table(home)["games"]
        return {(game["white"], game["black"]): game["result"] for game in games if game["result"]}

    def check_tables(self, results):
        """Every store has just these results, and the standings that follow from them."""
        for name, home in self.homes.items():
            state = self.table(home)
            paired = {row["name"] for row in state["standings"]}
            names = [player["name"] for player in state["players"] if player["name"] in paired]
            self.assertEqual(self.results(home), results, name)
            self.assertEqual(rows_of(state), standings(names, results), name)
