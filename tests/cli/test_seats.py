"""Both seats in one store, of which one has the user's name."""

from tests.harness import Case


class OutOfTurn(Case):
    def setUp(self):
        super().setUp()
        self.home.run("new", "Alice", "bob", "--name=m")
        self.home.run("move", "3")

    def last_seat(self):
        return self.home.json("log", "m")["log"][-1]["seat"]

    def test_a_script_must_say_who_acts(self):
        for line in "resign", "resign --yes", "say hello", "draw offer", "takeback ask", "pause":
            self.assertIn(
                "--as white for Alice", self.home.refused(*line.split(), status=2)["hint"]
            )
        self.assertEqual(self.home.json("resign", "--as", "alice")["result"], "black")

    def test_a_terminal_asks(self):
        self.assertIn("--as black for bob", self.home.on_terminal("say", "hi", typed="n\n").out)
        self.assertIn("--as black for bob", self.home.on_terminal("resign", typed="n\n").out)
        self.assertEqual(len(self.home.json("log")["log"]), 1)
        self.assertIn("Is this for Alice", self.home.on_terminal("draw", "offer", typed="y\n").out)
        self.assertEqual(self.last_seat(), "white")
        self.assertIn("Resign m as Alice", self.home.on_terminal("resign", typed="y\n").out)
        self.assertEqual(self.home.json("status", "m")["result"], "black")

    def test_a_user_who_is_to_move_or_is_neither_player_is_not_asked(self):
        self.home.run("say", "hello", env={"USER": "carol"})
        self.assertEqual(self.last_seat(), "black")
        self.home.run("move", "4")
        self.home.run("say", "hello")
        self.assertEqual(self.last_seat(), "white")

    def test_a_holiday_from_all_matches_is_the_users_own(self):
        self.home.run("pause", "--all", "--until=2d")
        self.assertEqual(self.last_seat(), "white")

    def test_move_can_insist_on_a_side(self):
        for side in "white", "Alice":
            self.assertEqual(self.home.refused("move", "4", "--as", side)["code"], "not-your-turn")
        self.assertEqual(self.home.json("move", "4", "--as", "black")["ply"], 2)
