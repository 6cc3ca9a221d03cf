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
            three, four = form.format(3), form.format(4)
            self.home.run("import", "-", input="1. bar/1 bar/2")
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


class Keywords(Typing):
    def test_any_letter_case_will_do(self):
        self.assertEqual(self.type("Invite bob --AS White")["you"], ["white"])
        self.assertEqual(len(self.type("invite carol --as Random")["you"]), 1)
        self.type("new a b --name m")
        self.type("Move m 3 --color Never")
        self.assertEqual(self.type("draw m Offer --as BLACK")["offers"][0]["by"], "black")
        self.assertEqual(self.type("draw m Decline --as White")["offers"], [])
        self.assertEqual(len(self.type("plan m Any 3/9")["plans"]), 1)
        self.assertEqual(len(self.type("plan m List")["plans"]), 1)
        self.assertEqual(self.type("plan m CLEAR")["plans"], [])
        self.assertEqual(self.type("export m --format SVG")["format"], "svg")
        for command in "route m List", "contact List", "event Status", "config List":
            self.assertEqual(self.type(command), self.type(command.lower()))

    def test_settings_mean_the_same_in_any_letter_case(self):
        self.type("new a b --clock 1d")
        self.type("config Set remind.before OFF")
        self.assertEqual(self.home.run("sync", env=self.at("+25h")).out, "")
        self.type("config set confirm.moves Yes")
        self.assertIn("Play bar/3?", self.home.on_terminal("move", "3", typed="y\n").out)

    def test_the_computer_is_known_however_its_level_is_joined_on(self):
        for typed in "computer2", "Computer:2", "computer 2", "COMPUTER-2":
            self.assertEqual(self.type(f"new '{typed}' b")["ply"], 1, typed)
            self.assertIn("the engine's", self.refusal(f"invite '{typed}'", status=1))
        self.assertEqual(self.type("new a Computer")["players"]["black"], "computer:3")
        self.assertIn("levels are 1 to 6", self.refusal("new a computer7", status=1))
        self.assertEqual(self.type("new 'Computer Club' computers")["ply"], 0)
        players = self.type("event new cup alice Computer1")["players"]
        self.assertEqual(players[1]["kind"], "computer")
