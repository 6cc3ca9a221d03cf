"""Lengths of time, moves and keywords are understood as people type them."""

import shlex

from tests.harness import Case

NOW = "@2030-01-01 12:00:00"


class Typing(Case):
    def type(self, line, **options):
        return self.home.json(*shlex.split(line), **options)

    def refusal(self, line, status=2):
        return self.home.refused(*shlex.split(line), status=status)["message"]


class Durations(Typing):
    def test_clocks(self):
        for typed, clock in (
            ("'3 days'", "3d"),
            ("3 Days", "3d"),
            ("1w", "7d"),
            ("two weeks", "14d"),
            ("a week", "7d"),
            ("1d12h", "36h"),
            ("1 day and 12 hrs", "36h"),
            ("1.5d", "36h"),
            ("120min", "2h"),
            ("'10d + 1d'", "10d+1d"),
            ("1 week + 12 hours", "7d+12h"),
            ("52w", "364d"),
        ):
            state = self.type(f"new --clock {typed} w b")
            self.assertEqual((state["clock"], state["players"]["white"]), (clock, "w"), typed)

    def test_what_is_unclear_or_too_long_is_refused(self):
        for typed in "3", "1m", "1 month", "90min", "0d", "53w", "3dd", "3d+", "1,5d", "9" * 30:
            self.assertIn("--clock takes", self.refusal(f"new a b --clock '{typed}'"))
        self.assertIn("whole days", self.refusal("new a b --leave 36h"))

    def test_leave_and_its_end(self):
        for typed, days in ("10", 10), ("10d", 10), ("2 weeks", 14), ("48h", 2):
            state = self.type(f"new --leave {typed} w b --clock 3d")
            self.assertEqual(state["leave_left"]["white"], days * 86400)
        self.type("new a b --name m", env=self.at(NOW))
        state = self.type("pause --until 2 weeks m", env=self.at(NOW))
        self.assertEqual(state["paused_until"][:13], "2030-01-15T12")

    def test_a_unit_is_never_taken_for_a_player(self):
        state = self.type("event new cup alice --leave 2 weeks computer:1")
        self.assertEqual([player["name"] for player in state["players"]], ["alice", "computer:1"])

    def test_periods_and_waits(self):
        self.type("new a b", env=self.at("-10d"))
        self.type("resign", env=self.at("-10d"))
        self.assertEqual([self.type(f"stats --since {n} weeks")["games"] for n in (1, 2)], [0, 1])
        self.type("config set net.timeout 2 minutes")
        self.assertEqual(self.type("sync --timeout 5s"), [])
        self.assertIn("1 to 300", self.refusal("config set net.timeout 6 min", status=1))
        self.assertEqual(len(self.type("analyze a-b --time 0.01s")["chances"]), 1)

    def test_reminders(self):
        for number, typed in enumerate(("2 days, 6 hours", "2d 6h", "1d24h and 6h")):
            self.home = self.new_home("alice", f"home{number}")
            self.type("new a b --clock 3d")
            self.type(f"config set remind.before {typed}")
            said = [self.home.run("sync", env=self.at(f"+{h}h")).out for h in (23, 25, 60, 67)]
            self.assertEqual(list(map(bool, said)), [False, True, False, True], typed)


class Moves(Typing):
    def test_each_spelling_works_wherever_a_move_is_typed(self):
        for number, form in enumerate(("b/{}", "B-{}", "b{}", "enter {}", "from bar to {}")):
            self.home = self.new_home("alice", f"home{number}")
            one, two, three, four = (form.format(point) for point in (1, 2, 3, 4))
            self.home.run("import", "-", input=f"1. {one} {two}")
            self.assertEqual(self.type(f"move {three}")["last_move"], "bar/3")
            self.assertEqual(self.type(f"plan '{four}' 5")["plans"], [["bar/4", "bar/5"]])
            self.home.run("play", input=f"{four}\n")
            self.assertEqual(self.type("status white-black")["ply"], 5)

    def test_a_match_whose_name_looks_like_a_move_is_still_found(self):
        for name in "b-3", "b3", "enter":
            self.type(f"new x y --name {name}")
            state = self.type(f"move {name} 4")
            self.assertEqual((state["match"], state["last_move"]), (name, "bar/4"))
            self.assertEqual(self.type(f"plan {name} 5 6")["match"], name)
