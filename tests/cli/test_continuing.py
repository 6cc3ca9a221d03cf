"""A rematch that continues a match takes its place only once both agree."""

from tests.timing import Rivals


class Continuing(Rivals):
    def live(self, home):
        return sorted(state["match"] for state in self.on(1, "status", home=home))

    def test_a_match_goes_on_until_the_opponent_agrees(self):
        self.start()
        invitation = self.on(0, "rematch", "alice-bob", "--continue", "--name", "next")["code"]
        self.assertEqual(self.on(0, "move", "alice-bob", "3")["ply"], 1)
        self.assertIn("takes its place", self.bob.run("receive", input=invitation).out)
        for home in self.alice, self.bob:
            self.assertEqual(self.live(home), ["alice-bob", "next"])
        self.on(1, "receive", input=self.bobs(1, "accept")["code"])
        for home in self.alice, self.bob:
            self.assertEqual(self.live(home), ["next"])

    def test_a_second_one_is_asked_about(self):
        self.start()
        self.bob.run("rematch", "--continue", "alice-bob", env=self.day(0))
        self.bobs(0, "receive", input=self.on(0, "rematch", "alice-bob", "--continue")["code"])
        done = self.bob.on_terminal("accept", typed="no\n", env=self.day(0))
        self.assertEqual((done.status, "a rematch already" in done.out), (1, True))

    def test_a_loss_counts_while_the_offer_is_open_declined_or_withdrawn(self):
        self.start()
        self.on(0, "resign")
        self.hand(0, self.alice, self.bob)
        self.bobs(0, "receive", input=self.on(0, "rematch", "alice-bob", "--continue")["code"])
        self.assertEqual(self.on(0, "stats")["games"], 1)
        withdrawal, acceptance = self.on(1, "decline")["code"], self.bobs(1, "accept")["code"]
        self.assertEqual(self.bobs(1, "stats")["games"], 0)
        self.on(1, "receive", input=acceptance)
        self.bobs(1, "receive", input=withdrawal)
        for home in self.alice, self.bob:
            self.assertEqual(self.on(1, "stats", home=home)["games"], 1)
