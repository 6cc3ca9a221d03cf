"""Carol keeps a copy of Alice and Bob's match."""

from tests import peer
from tests.harness import ABOUT_TO_WIN, PairCase
from tests.relay import start_relay


class ObserverCase(PairCase):
    def setUp(self):
        super().setUp()
        self.carol, self.folder = self.new_home("carol"), self.scratch / "club"
        self.folder.mkdir()

    def observe(self):
        return self.carol.json("receive", "--observe", input=self.alice.run("code", "--all").out)

    def files(self):
        return {path.name: path.read_bytes() for path in self.folder.iterdir()}


class Copy(ObserverCase):
    def test_without_the_option_the_refusal_names_it(self):
        self.begin()
        error = self.carol.refused("receive", input=self.alice.run("code", "--all").out)
        self.assertEqual(error["code"], "seat-taken")
        self.assertIn("--observe", error["hint"])

    def test_it_takes_no_entry_and_never_waits(self):
        self.begin("--clock", "1d")
        self.exchange("3")
        state = self.observe()
        self.assertEqual((state["you"], state["waiting"], state["ply"]), ([], False, 1))
        later = self.at("+9d")
        for words in (
            "move 4",
            "say hi",
            "resign",
            "draw offer",
            "claim",
            "pause",
            "code",
            "rematch",
        ):
            error = self.carol.refused(*words.split(), env=later)
            self.assertIn("only observe", error["message"], words)
        self.assertEqual(self.carol.run("status", "--waiting").out, "")
        self.assertEqual(self.carol.run("sync", env=later).out, "")
        self.carol.run("verify")
        self.carol.run("invite", "dave")  # no key has been lost

    def test_an_open_invitation_stays_other_peoples(self):
        code = self.alice.json("invite", "bob")["code"]
        self.assertEqual(self.carol.json("receive", "--observe", input=code)["you"], [])
        self.assertIn("only observe", self.carol.refused("accept")["message"])
        self.bob.run("receive", input=code)
        state = self.carol.json("receive", input=self.bob.json("accept")["code"])
        self.assertEqual((state["phase"], state["you"]), ("playing", []))

    def test_ones_own_match_stays_ones_own(self):
        self.begin()
        whole = self.alice.run("code", "--all").out
        self.bob.run("remove", "alice-bob")
        self.assertEqual(self.bob.json("receive", "--observe", input=whole)["you"], ["black"])

    def test_an_altered_turn_is_refused(self):
        self.begin()
        self.observe()
        text = peer.unwrap(self.alice.json("move", "3")["code"])
        error = self.carol.refused("receive", input=peer.wrap(text.replace(b"bar/3", b"bar/4")))
        self.assertEqual(error["code"], "forged")

    def test_the_engine_waits_for_the_end_unless_the_players_allow_it(self):
        self.begin("--position", ABOUT_TO_WIN)
        self.observe()
        for words in "hint", "solve", "analyze", "export --format html --review":
            self.assertEqual(self.carol.refused(*words.split())["code"], "engine-not-allowed")
        self.carol.run("receive", input=self.alice.json("move", "off")["code"])
        self.carol.run("analyze")
        self.alice.run("remove", "alice-bob")
        self.alice.run("invite", "bob", "--engine-allowed", "--name", "open")
        self.observe()
        self.carol.run("hint", "open", "--depth", 1)

    def test_it_counts_for_its_players_alone(self):
        self.begin("--position", ABOUT_TO_WIN)
        self.exchange("off")
        self.observe()
        players = {p["name"]: (p["won"], p["lost"]) for p in self.carol.json("stats")["players"]}
        self.assertEqual(players, {"alice": (1, 0), "bob": (0, 1)})
        self.assertEqual(self.carol.json("stats", "carol")["games"], 0)
        self.assertEqual(self.carol.json("contact", "list"), [])

    def test_commands_without_a_name_mean_ones_own_match(self):
        self.begin()
        self.observe()
        self.carol.run("new", "carol", "bob")
        for words in ["say", "hello"], ["status", "bob"], ["resign"]:
            self.assertEqual(self.carol.json(*words)["match"], "carol-bob")

    def test_the_computer_does_not_move_in_a_copy(self):
        self.alice.run("new", "alice", "computer:1", "--name", "solo")
        self.carol.run("receive", "--observe", self.alice.file("solo"))
        self.alice.run("move", "3")
        state = self.carol.json("receive", self.alice.file("solo"))
        self.assertEqual((state["ply"], state["you"]), (2, []))


class Following(ObserverCase):
    def follow(self, *route):
        """Returns what a webhook on Carol's copy is told of two moves and a remark."""
        hook = self.receiver()
        self.begin(*route, accept=route)
        self.observe()
        self.carol.run("route", "add", *route, "--webhook", hook.url)
        for home, words in (self.alice, "move 3"), (self.bob, "move 4"), (self.bob, "say hi"):
            home.run("sync")
            home.run(*words.split())
        before = self.files()
        self.carol.run("sync")
        self.assertEqual(self.files(), before)
        bodies = [request.json for request in hook.requests]
        self.assertEqual(
            [(body["type"], body["data"]["last_move"]) for body in bodies],
            [("match.moved", "bar/3"), ("match.moved", "bar/4"), ("match.remarked", "bar/4")],
        )
        self.assertFalse(any("code" in body["data"] for body in bodies))

    def test_by_a_folder(self):
        self.follow("--folder", self.folder)

    def test_a_rematch_is_no_invitation_to_the_observer(self):
        self.follow("--folder", self.folder)
        self.bob.run("resign")
        self.bob.run("rematch")
        self.carol.run("sync")
        self.assertEqual([s["phase"] for s in self.carol.json("status", "--all")], ["finished"])

    def test_by_a_relay(self):
        relay = start_relay(self)
        self.follow("--webhook", relay.url + "/club")
        count = len(relay.messages)
        self.carol.run("send", "--again")
        self.assertEqual(len(relay.messages), count)

    def test_a_folder_that_was_read_before_is_read_again(self):
        self.carol.run("route", "--default", "add", "--folder", self.folder)
        self.begin("--folder", self.folder, accept=("--folder", self.folder))
        whole = self.alice.run("code", "--all").out
        self.alice.run("move", "3")
        self.carol.run("sync")
        self.carol.run("receive", "--observe", input=whole)
        self.carol.run("route", "add", "--folder", self.folder)
        self.assertEqual([state["ply"] for state in self.carol.json("sync")], [1])
