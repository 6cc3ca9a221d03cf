"""`practice`, and playing on against the computer from an earlier board."""

from tests.bench.duel import after
from tests.harness import GAMES, SHORT_GAME, SHORT_SETUP, START, Case, PairCase

# White wins with either wall, and by any other move loses at once.
TWO_WAYS = "....../....../....../WW.bbB:w:2-0:0-1:b"


class Practice(Case):
    def blunder(self, *players):
        self.home.run("new", *players, "--position", TWO_WAYS)
        self.home.run("move", "bar/1")

    def practise(self, *lines, match=()):
        done = self.home.run("practice", *match, input="".join(f"{line}\n" for line in lines))
        return " ".join((done.out + done.err).split())

    def test_a_mistake_comes_back_until_it_is_solved_at_the_first_try(self):
        self.blunder("alice", "computer:5")
        shown = self.practise("7", "bar/2", "", "19/off")
        self.assertIn("White played bar/1 at move 1, and a proven win fell to a proven loss", shown)
        self.assertIn("a checker enters on 1-6", shown)
        self.assertIn("Not bar/2: it gives a proven loss", shown)
        self.assertIn("It lets Black score again and win, as in bar/2 24/off.", shown)
        self.assertNotRegex(shown.split("Not bar/2")[1].split("Right")[0], "(19|20)/off")
        self.assertIn("You solved 0 of 1", shown)
        self.assertIn("The answer:", self.practise("show"))
        self.assertRegex(self.practise("Hint", "19/off"), "move from (19|20). .*Right.*0 of 1")
        self.assertIn("You solved 1 of 1", self.practise("19/off"))
        self.assertEqual({puzzle["match"] for puzzle in self.home.json("practice")}, {None})
        self.assertEqual(len(self.home.json("practice", "alice-computer")), 1)

    def test_any_move_that_is_as_good_is_taken(self):
        self.blunder("alice", "computer:5")
        for move in "19/off", "20/off":
            shown = self.practise(move, match=["alice-computer"])
            self.assertIn(f"Right: {move} gives a proven win", shown)

    def test_the_worst_come_first(self):
        self.home.run("new", "alice", "bob", *SHORT_SETUP)
        self.home.play(*SHORT_GAME["moves"])
        self.blunder("alice", "computer:5")
        losses = [puzzle["loss"] for puzzle in self.home.json("practice")]
        self.assertEqual(losses, sorted(losses, reverse=True))
        self.assertEqual(losses[0], 1)
        self.assertGreater(len(set(losses)), 2)

    def test_without_games_it_finds_proven_wins(self):
        puzzles = self.home.json("practice")
        self.assertEqual(len({puzzle["position"] for puzzle in puzzles}), 5)
        for puzzle in puzzles:
            position = after(puzzle["position"], puzzle["better"])
            self.assertEqual(self.home.json("solve", "--position", position)["value"], "loss")
        self.assertIn("to play and win", self.practise("quit"))

    def test_a_live_match_gives_no_puzzle(self):
        self.blunder("alice", "bob")
        self.assertEqual({puzzle["match"] for puzzle in self.home.json("practice")}, {None})
        self.home.run("move", "24/off")
        self.assertEqual(self.home.json("practice")[0]["match"], "alice-bob")


class Opponents(PairCase):
    def test_a_mistake_is_a_puzzle_only_for_whoever_made_it(self):
        self.begin("--position", TWO_WAYS)
        self.exchange("bar/1", "24/off")
        for home, sources in (self.alice, {"alice-bob"}), (self.bob, {None}):
            self.assertEqual({puzzle["match"] for puzzle in home.json("practice")}, sources)


class PlayingOn(Case):
    def setUp(self):
        super().setUp()
        self.home.run("new", "alice", "bob")
        self.home.play(*next(game for game in GAMES if game["checkers"] == 14)["moves"][:6])

    def test_it_is_refused_in_a_live_match_against_a_person(self):
        done = self.home.run("play", "alice-bob", input="at 3\ncomputer\nhint\ntry 1\nsolve\n")
        self.assertEqual(done.err.count("--engine-allowed"), 3)
        self.assertEqual(len(self.home.json("status", "--all")), 1)

    def test_it_starts_from_the_board_shown_with_the_seat_that_is_to_move(self):
        self.home.run("resign")
        start = self.home.json("log", "--at", "3")["position"]
        self.home.run("play", "alice-bob", input="at 3\ncomputer 2\n")
        state = self.home.json("status", "bob-computer")
        self.assertEqual(state["position"], start)
        self.assertEqual(state["players"], {"white": "computer:2", "black": "bob"})

    def test_hint_and_computer_take_the_tried_board(self):
        self.home.run("resign")
        done = self.home.run("play", "alice-bob", input="at 0\ntry 5\nhint --depth 2\ncomputer\n")
        self.assertIn("Black's best moves", done.out)
        self.assertEqual(
            self.home.json("status", "bob-computer")["position"], after(START, "bar/5")
        )


class Chart(Case):
    def test_it_shows_the_users_own_chances(self):
        self.home.run("new", "computer:5", "alice", "--position", TWO_WAYS.replace(":w:", ":b:"))
        self.home.run("move", "24/off")
        chart = self.home.run("analyze").out.split("alice's chances as Black")[1]
        self.assertRegex(chart, "100% [|][#█]{2}\n")
