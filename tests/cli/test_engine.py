"""The computer as opponent, coach and solver."""

import json
import signal

from tests.bench.duel import after
from tests.harness import (
    ABOUT_TO_WIN,
    GAMES,
    SHORT_GAME,
    SHORT_SETUP,
    START,
    Case,
    catches_ctrl_c,
    wait_until,
)

WON_IN_FIVE = "....../....../.w..../Ww....:w:0-4:0-0:-"
DRAWN = "b.b.../....../bBwBWw/w.bw.W:w:2-0:2-3:b"
HARD_WIN = ".b..b./.w.bw./wbbwb./bWbw..:b:1-0:3-3:b"
THREATENED = "....../....../....../W....B:w:2-0:0-1:b"


class Opponent(Case):
    def test_it_answers_within_the_command_to_the_end_of_a_game(self):
        state = self.home.json("new", "alice", "computer:4", "--checkers", "8")
        self.assertEqual((state["match"], state["you"]), ("alice-computer", ["white"]))
        while not state["result"]:
            self.assertEqual(state["turn"], "white")
            state = self.home.json("move", "computer", state["legal_moves"][-1])
        self.assertEqual(state["result"], "black")
        stats = self.home.json("stats")
        self.assertEqual((stats["games"], stats["computer"]["games"]), (0, 1))
        self.assertEqual(self.home.json("rematch")["ply"], 1)

    def test_it_opens_as_white_and_varies(self):
        openings = {self.home.json("new", "computer:1", "alice")["last_move"] for _ in range(20)}
        self.assertGreater(len(openings), 1)

    def test_its_name_and_levels_are_checked(self):
        self.assertEqual(self.home.json("new", "a", "computer")["players"]["black"], "computer:3")
        for words in "new a computer:0", "new a computer:7", "new a computer:", "invite computer":
            self.assertEqual(self.home.refused(*words.split())["code"], "bad-name")
        self.assertEqual(self.home.refused("resign", "--as", "black")["code"], "not-your-seat")

    def test_it_grants_takebacks_and_takes_a_draw_only_when_no_better_off(self):
        self.home.run("new", "alice", "computer:1")
        self.home.run("move", "3")
        self.assertEqual(self.home.json("takeback", "ask")["ply"], 0)
        self.home.run("resign")
        self.home.run("new", "alice", "computer", "--position", ABOUT_TO_WIN)
        self.assertEqual(self.home.json("draw", "offer")["reason"], "agreement")
        self.home.run(
            "new", "alice", "computer", "--position", "....../....../w...../B.....:w:3-0:0-1:b"
        )
        self.assertIn("declined the draw", self.home.run("draw", "offer").out)


class Coach(Case):
    def test_a_hint_has_moves_chances_and_a_line(self):
        hint = self.home.json("hint", "--position", START, "--depth", "6")
        chances = [choice["chance"] for choice in hint["moves"]]
        self.assertEqual(len({choice["move"] for choice in hint["moves"]}), 3)
        self.assertEqual(chances, sorted(chances, reverse=True))
        self.assertEqual([choice["proven"] for choice in hint["moves"]], [None] * 3)
        self.home.run("new", "a", "b")
        self.assertGreater(len(hint["moves"][0]["line"]), 3)
        self.home.play(*hint["moves"][0]["line"])

    def test_a_level_gives_one_legal_move(self):
        shown = self.home.run("hint", "--position", START, "--level", "1").out
        self.assertRegex(shown, r"^bar/[1-6]\n$")

    def test_a_hint_says_what_is_proven(self):
        self.assertIn("proven win", self.home.run("hint", "--position", WON_IN_FIVE).out)

    def test_a_proven_draw_is_called_one(self):
        words = "hint", "--position", DRAWN, "--time", "600000", "--depth", "60"
        self.assertRegex(self.home.run(*words).out, r"half:\n  \S+ +proven draw")
        best = self.home.json(*words)["moves"][0]
        self.assertEqual((best["proven"], best["chance"], best["draw"]), ("draw", 0.5, 1))

    def test_the_top_level_keeps_a_win_that_takes_a_proof(self):
        move = self.home.json("hint", "--position", HARD_WIN, "--level=6", "--time=600000")["move"]
        proof = self.home.json("solve", "--position", after(HARD_WIN, move), "--time=600000")
        self.assertEqual(proof["value"], "loss")

    def test_a_hint_gives_its_reason(self):
        for position, why in (
            (ABOUT_TO_WIN, "It scores again, and wins."),
            (THREATENED, "It scores before Black can score again and win."),
        ):
            self.assertEqual(self.home.json("hint", "--position", position)["why"], why)
            self.assertIn(why, self.home.run("hint", "--position", position).out)

    def test_the_search_is_unchanged(self):
        """A change that is meant to alter the search or the weights puts its own count here."""
        self.assertEqual(
            self.home.json("hint", "--position", START, "--depth", "20")["nodes"], 5763
        )

    def test_a_live_match_against_a_person_is_refused_unless_allowed(self):
        self.home.run("new", "alice", "bob")
        self.home.run("new", "carol", "dave", "--engine-allowed")
        self.assertEqual(self.home.refused("practice", "bob")["code"], "engine-not-allowed")
        for command in "hint", "analyze", "solve":
            self.assertEqual(self.home.refused(command, "bob")["code"], "engine-not-allowed")
            self.home.run(command, "dave", "--time", "20")
        self.home.run("resign", "bob")
        self.home.run("hint", "bob", "--time", "20")

    def test_a_review_finds_the_win_that_was_thrown_away(self):
        self.home.run(
            "new", "alice", "bob", "--position", "....../....../w...../W....B:w:1-0:0-1:b"
        )
        self.home.play("bar/1", "24/off")
        review = self.home.json("analyze")
        self.assertEqual([(m["ply"], m["better"]) for m in review["mistakes"]], [(1, "19/off")])
        self.assertEqual((review["turning_point"], review["chances"][1:]), (1, [0, 0]))
        self.assertIn("The game turned at move 1, with bar/1", self.home.run("analyze").out)
        why = "It lets Black score again and win, as in bar/1 24/off."
        self.assertEqual(review["mistakes"][0]["why"], why)
        self.assertEqual(review["proven"][1:], ["black", "black"])
        self.assertIn(why, self.home.run("export", "--format=html", "--review").out)

    def test_a_review_opens_with_three_moments_and_lists_the_rest_on_request(self):
        game = next(game for game in GAMES if game["checkers"] == 14 and len(game["moves"]) > 60)
        self.home.run("new", "alice", "bob")
        self.home.play(*game["moves"])
        mistakes = self.home.json("analyze", "--time", "300")["mistakes"]
        self.assertGreater(len(mistakes), 3)
        for mistake in mistakes:
            self.assertRegex(mistake["why"], r"^(It|Play would then go) [^.]+\.$")
        short, whole = (self.home.run("analyze", "--time=300", *more).out for more in ([], ["-a"]))
        self.assertRegex(short, r"^alice-bob.*\n+What mattered most:\n")
        self.assertEqual(short.count(" was better: "), 3)
        self.assertGreater(whole.count(" was better: "), 3)

    def test_a_review_marks_where_the_draw_became_certain(self):
        self.home.run(
            "new", "alice", "bob", "--position", "w...../....../b.w.../wb.bbw:w:0-0:0-0:-"
        )
        self.home.play("1/7")
        self.home.run("resign", "--as=black")
        self.assertEqual(self.home.json("analyze")["proven"], ["draw", "draw"])
        self.assertIn("From move 0 on, it is a proven draw.", self.home.run("analyze").out)

    def test_a_review_that_is_cut_short_is_whole(self):
        self.home.run("new", "alice", "bob", *SHORT_SETUP)
        self.home.play(*SHORT_GAME["moves"])
        chances = self.home.json("analyze", "--time", "1", "--threads", "2")["chances"]
        self.assertEqual(len(chances), len(SHORT_GAME["moves"]) + 1)
        self.assertEqual(chances[-1], SHORT_GAME["result"] == "white")


class Solver(Case):
    def test_a_proof_comes_with_its_move(self):
        proof = self.home.json("solve", "--position", ABOUT_TO_WIN)
        self.assertEqual((proof["value"], proof["move"]), ("win", "19/off"))

    def test_the_four_checker_start_is_a_draw_on_two_threads_too(self):
        start = START.replace("14", "4")
        self.assertEqual(
            self.home.json("solve", "--position", start, "--threads=2")["value"], "draw"
        )

    def test_without_a_proof_it_says_unknown(self):
        proof = self.home.json("solve", "--position", START, "--time", "50", "--memory", "1")
        self.assertEqual((proof["value"], proof["move"]), ("unknown", None))

    def test_ctrl_c_ends_long_work_with_the_best_so_far(self):
        for command, key, expected in ("solve", "value", "unknown"), ("hint", "move", "bar/."):
            process = self.home.start(command, "--position", START, "--time=600000", "--json")
            self.addCleanup(process.kill)
            wait_until(lambda: catches_ctrl_c(process), "the engine to start")
            process.send_signal(signal.SIGINT)
            self.assertRegex(json.loads(process.communicate(timeout=60)[0])[key], expected)

    def test_progress_is_shown_on_a_terminal_only(self):
        words = "solve", "--position", START, "--time", "1200"
        self.assertIn("Thinking", self.home.on_terminal(*words).out)
        self.assertEqual(self.home.run(*words).err, "")
