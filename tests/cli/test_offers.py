"""Takebacks, plans, automatic passes, confirmation, remembered routes and results."""

import time

from tests.harness import ABOUT_TO_WIN, Case, PairCase
from tests.mailing import GuestCase, body

# Black is stuck for as long as White's wall stands on 8.
STUCK = "b...../wW..../....../b.....:w:1-0:0-1:b"


class Takebacks(PairCase):
    def test_a_takeback_needs_consent_and_the_log_keeps_it(self):
        self.begin()
        self.assertEqual(self.alice.refused("takeback", "ask")["code"], "no-move")
        self.exchange("3", "4")
        self.alice.run("takeback", "ask")
        self.assertEqual(self.alice.refused("takeback", "accept")["code"], "no-offer")
        self.assertEqual(
            self.carry(self.alice, self.bob)["offers"], [{"kind": "takeback", "by": "white"}]
        )
        self.bob.run("takeback", "accept")
        self.assertEqual(self.carry(self.bob, self.alice)["ply"], 0)
        self.exchange("5")
        moves = [(e["move"], e["taken_back"]) for e in self.alice.json("log")["log"] if e["move"]]
        self.assertEqual(moves, [("bar/3", True), ("bar/4", True), ("bar/5", False)])
        self.assertEqual(self.agreed()["ply"], 1)

    def test_declining_or_playing_on_closes_it(self):
        self.begin()
        self.exchange("3")
        for answer in ("takeback", "decline"), ("move", "4"):
            self.alice.run("takeback", "ask")
            self.carry(self.alice, self.bob)
            self.assertEqual(self.bob.json(*answer)["offers"], [])
            self.carry(self.bob, self.alice)

    def test_a_request_outlives_a_reply_that_crossed_it(self):
        self.begin()
        self.exchange("3")
        self.alice.run("takeback", "ask")
        self.bob.run("move", "4")
        self.carry(self.alice, self.bob)
        self.assertEqual(self.bob.json("takeback", "accept")["ply"], 0)

    def test_a_move_that_crosses_the_consent_is_void_though_it_would_fit(self):
        self.begin()
        self.exchange("3", "4")
        self.alice.run("takeback", "ask")
        self.carry(self.alice, self.bob)
        self.bob.run("takeback", "accept")
        self.alice.run("move", "5")
        self.carry(self.alice, self.bob)
        self.carry(self.bob, self.alice)
        self.assertEqual(self.agreed()["ply"], 0)


class Plans(PairCase):
    def setUp(self):
        super().setUp()
        self.begin()
        self.exchange("3")

    def reply(self, move):
        """Bob moves. Returns Alice's state, and gives Bob any answer."""
        state = self.alice.json("receive", input=self.bob.json("move", move)["code"])
        if "code" in state:
            self.bob.run("receive", input=state["code"])
        return state

    def test_a_line_is_played_and_handed_over_move_by_move(self):
        self.alice.run("plan", "bob", "4", "3-9", "any", "bar/1")
        self.assertEqual(self.reply("4")["last_move"], "3/9")
        self.assertEqual(self.alice.json("plan", "list")["plans"], [["any", "bar/1"]])
        self.assertEqual(self.reply("5")["last_move"], "bar/1")
        self.assertEqual((self.agreed()["ply"], self.alice.json("plan")["plans"]), (5, []))

    def test_a_named_move_goes_before_any(self):
        self.alice.run("plan", "any", "3/7")
        self.alice.run("plan", "4", "3/8")
        self.assertEqual(self.reply("4")["last_move"], "3/8")

    def test_plans_are_checked_when_entered(self):
        self.alice.run("plan", "4", "5")
        for line, code in (
            ("3 5", "point-taken"),
            ("5 6 any 3/13", "wrong-quadrant"),
            ("5", "bad-plan"),
            ("5 any", "bad-plan"),
            ("5 sideways", "unreadable-move"),
            ("4 6", "bad-plan"),
            ("any 1 " * 11, "limit"),
        ):
            self.assertEqual(self.alice.refused("plan", *line.split())["code"], code, line)
        self.assertEqual(self.bob.refused("plan", "4", "5")["code"], "bad-plan")

    def test_a_deviation_ends_a_plan_for_good(self):
        self.alice.run("plan", "4", "3/9")
        self.assertEqual(self.reply("5")["ply"], 2)
        self.exchange("1")
        self.assertEqual(self.reply("4")["ply"], 4)
        self.assertEqual(self.alice.json("sync"), [])

    def test_a_takeback_ends_a_plan_though_the_same_board_returns(self):
        self.alice.run("plan", "4", "3/9")
        self.alice.run("takeback", "ask")
        self.carry(self.alice, self.bob)
        self.bob.run("takeback", "accept")
        self.carry(self.bob, self.alice)
        self.exchange("3")
        self.assertEqual(self.reply("4")["ply"], 2)

    def test_a_planned_move_that_has_become_illegal_is_left_to_the_player(self):
        self.alice.run("plan", "any", "4")
        self.assertEqual(self.alice.json("plan", "any", "4")["plans"], [["any", "bar/4"]])
        self.assertEqual((self.reply("4")["ply"], self.alice.json("plan")["plans"]), (2, []))

    def test_an_offer_holds_a_plan_back_until_it_is_answered(self):
        self.alice.run("plan", "4", "5")
        self.bob.run("draw", "offer")
        self.assertEqual(self.reply("4")["ply"], 2)
        self.assertEqual(self.alice.json("draw", "decline")["last_move"], "bar/5")

    def test_sync_plays_and_delivers_and_plans_stay_private(self):
        for home in self.alice, self.bob:
            home.run("route", "add", "--folder", self.scratch)
        self.alice.run("plan", "4", "3/11", "5", "11/17")
        self.assertNotIn("11/17", self.alice.file("alice-bob").read_text())
        self.bob.run("move", "4")
        said = self.alice.run("sync").out
        self.assertIn("after bar/4, 3/11 follows by plan", said)
        self.assertNotIn("Nothing has happened", said)
        self.assertEqual(self.bob.json("sync")[0]["last_move"], "3/11")

    def test_plans_can_be_cleared(self):
        for move in "456":
            self.alice.run("plan", move, "1")
        self.assertEqual(len(self.alice.json("plan", "clear", "2")["plans"]), 2)
        self.alice.refused("plan", "clear", "3")
        self.assertEqual(self.alice.json("plan", "clear")["plans"], [])
        self.assertEqual(self.reply("4")["ply"], 2)


class AutomaticPasses(PairCase):
    def test_the_other_player_goes_straight_on_and_a_takeback_steps_over_it(self):
        self.begin("--auto-pass", "--position", STUCK)
        state = self.alice.json("move", "2")
        self.assertEqual((state["ply"], state["turn"], state["last_move"]), (2, "white", "pass"))
        self.alice.run("move", "8/13")
        self.assertEqual(self.carry(self.alice, self.bob)["ply"], 3)
        self.assertEqual([e["automatic"] for e in self.bob.json("log")["log"][1:]], [0, 1, 0])
        for ply in 2, 0:
            self.alice.run("takeback", "ask")
            self.carry(self.alice, self.bob)
            self.bob.run("takeback", "accept")
            self.assertEqual(self.carry(self.bob, self.alice)["ply"], ply)

    def test_a_start_without_a_move_is_passed_too(self):
        state = self.home.json(
            "new", "a", "b", "--auto-pass", "--position", STUCK.replace(":w:", ":b:")
        )
        self.assertEqual((state["ply"], state["turn"]), (1, "white"))


class OneStore(Case):
    def test_a_plan_answers_within_the_move(self):
        self.home.run("new", "alice", "bob")
        self.home.run("plan", "3", "4")
        self.assertEqual(self.home.json("move", "3")["last_move"], "bar/4")

    def test_resigning_asks_on_a_terminal(self):
        self.home.run("new", "alice", "bob")
        for typed in "n\n", "\n", "\x04", "yesterday\n":
            done = self.home.on_terminal("resign", typed=typed)
            self.assertEqual(done.status, 1)
            self.assertIn("Resign alice-bob as alice (White)? [y/N]", done.out)
        self.assertIn("wins by resignation", self.home.on_terminal("resign", typed="Y\n").out)

    def test_an_unconfirmed_move_never_looks_played(self):
        self.home.run("new", "alice", "bob")
        self.home.configure({"confirm.moves": "yes"})
        shown = self.home.on_terminal("move", "3", typed="n\n").out
        self.assertIn("would stand like this after bar/3", shown)
        self.assertNotIn("played", shown)
        self.assertEqual(self.home.json("status")[0]["ply"], 0)
        self.assertIn("alice played bar/3", self.home.on_terminal("move", "3", typed="y\n").out)
        self.assertNotIn("[y/N]", self.home.on_terminal("move", "4", "--yes").out)
        self.assertEqual(self.home.json("move", "5")["ply"], 3)

    def test_a_rematch_swaps_colours_and_keeps_the_terms(self):
        hook = self.receiver()
        terms = "--checkers=6", "--clock=3d", "--auto-pass", "--leave=2", "--webhook", hook.url
        first = self.home.json("new", "alice", "bob", *terms)
        self.home.run("resign")
        second = self.home.json("rematch")
        self.assertEqual(second["players"], {"white": "bob", "black": "alice"})
        for key in "position", "clock", "auto_pass", "leave_left", "routes":
            self.assertEqual(second[key], first[key])

    def test_stats_count_rate_and_pair(self):
        self.assertEqual(self.home.json("stats")["white"], {"count": 0, "percent": 0})
        for day, players in enumerate((("alice", "bob"), ("carol", "Alice"), ("bob", "alice"))):
            env = self.at(f"+{day}d")
            self.home.run("new", *players, *(["--position", ABOUT_TO_WIN] * (day < 2)), env=env)
            if day < 2:
                self.home.run("move", "off", env=env)
        self.home.run("move", self.home.json("status")[0]["legal_moves"][0], env=env)
        self.home.run("draw", "offer", "--as", "white", env=env)
        self.home.run("draw", "accept", "--as", "black", env=env)
        self.home.run("new", "still", "playing")
        stats = self.home.json("stats")
        shares = [tuple(stats[key].values()) for key in ("white", "black", "draw")]
        self.assertEqual(shares, [(2, 66.67), (0, 0), (1, 33.33)])
        players = [
            (p["name"].lower(), p["won"], p["lost"], p["drawn"], p["elo"]) for p in stats["players"]
        ]
        self.assertEqual(
            players, [("carol", 1, 0, 0, 1517), ("alice", 1, 1, 1, 1499), ("bob", 0, 1, 1, 1485)]
        )
        first = stats["head_to_head"][0]
        self.assertEqual((first["against"], first["won"], first["drawn"]), ("bob", 1, 1))
        self.assertRegex(self.home.run("stats").out, r"Won by White +2 +66\.67%")
        tomorrow = time.strftime("%Y-%m-%d", time.gmtime(time.time() + 86400))
        for choice, games, names in (
            (["CAROL"], 1, [("carol", 1517), ("alice", 1499)]),
            (["--since", tomorrow, "bob"], 1, [("alice", 1499), ("bob", 1485)]),
            (["--until", tomorrow], 2, [("carol", 1517), ("alice", 1499), ("bob", 1484)]),
            (["--until", "1d"], 0, []),
        ):
            stats = self.home.json("stats", *choice)
            players = [(player["name"].lower(), player["elo"]) for player in stats["players"]]
            self.assertEqual((stats["games"], players), (games, names), choice)
        self.home.run("stats", "--since", "May", status=2)

    def test_stats_count_the_same_game_played_twice_but_no_imported_copy(self):
        for name in "one", "two":
            self.home.run("new", "alice", "bob", "--name", name, "--position", ABOUT_TO_WIN)
            self.home.run("move", "off")
        record = self.home.run("export", "one").out
        self.home.run("import", "-", input=record)
        self.home.run("import", "-", "--position", ABOUT_TO_WIN, input="19/off")
        self.assertEqual(self.home.json("stats")["games"], 2)
        for _ in range(2):
            self.home.run("import", "-", input=record.replace("bob", "carol"))
        self.assertEqual(self.home.json("stats")["games"], 3)


class Screens(PairCase):
    def test_a_mover_is_told_that_a_takeback_has_made_the_move_void(self):
        self.begin()
        self.exchange("3", "4")
        self.bob.run("receive", input=self.alice.json("takeback", "ask")["code"])
        granted = self.bob.json("takeback", "accept")["code"]
        self.alice.run("move", "5")
        self.assertIn("Your bar/5 crossed it", self.alice.run("receive", input=granted).out)
        self.assertNotIn("void", self.alice.run("move", "6").out)

    def test_the_list_gives_the_winners_score_first_and_until_then_ones_own(self):
        self.begin("--position", "....../....../w...../B.....:b:3-0:0-1:b")
        self.assertRegex(self.bob.run().out, "your move .* 1-0 ")
        self.assertRegex(self.alice.run().out, "bob to move .* 0-1 ")
        self.exchange("off")
        self.assertRegex(self.bob.run("status", "--all").out, "you won .* 2-0 ")
        self.assertRegex(self.alice.run("status", "--all").out, "bob won .* 2-0 ")


class KnownOpponents(PairCase):
    def test_the_next_invitation_needs_only_the_name(self):
        folder = ("--folder", self.scratch)
        self.begin(*folder, accept=folder)
        self.alice.run("invite", "Bob", "--name", "again")
        self.bob.run("sync")
        self.bob.run("accept", "again")
        self.assertEqual(self.alice.json("sync")[0]["phase"], "playing")


class WithGuest(GuestCase):
    def test_an_answer_to_a_mail_from_before_a_takeback_plays_nothing(self):
        self.invite()
        self.answer("3")
        self.home.run("move", "4")
        old = self.last_mail()
        self.home.run("takeback", "ask")
        self.assertIn("accept takeback", body(self.last_mail(), "html"))
        self.assertEqual(self.answer("accept")["ply"], 1)
        self.home.run("move", "4")
        self.assertEqual(self.answer("5", old)["ply"], 2)
        self.assertEqual(self.answer("takeback")["offers"], [{"kind": "takeback", "by": "white"}])

    def test_a_plan_answers_a_guest_with_one_mail(self):
        self.invite()
        self.home.run("plan", "any", "6")
        self.assertEqual(self.answer("3")["ply"], 2)
        self.assertIn("alice played bar/6", body(self.last_mail()))
        self.assertEqual(self.answer("4")["ply"], 3)

    def test_a_guest_is_remembered_unless_they_said_stop(self):
        self.invite()
        self.home.run("invite", "bob", "--name", "again")
        self.assertEqual(len(self.smtp.mails), 2)
        self.answer("stop")
        self.assertEqual(self.home.json("invite", "bob", "--name", "third")["routes"], [])
