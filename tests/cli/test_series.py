"""Games that follow one another by themselves."""

import itertools
import json
import shutil

from tests import peer
from tests.harness import ABOUT_TO_WIN, Case, PairCase, sweep
from tests.linking import LinkCase
from tests.mailing import GuestCase, body, sentences
from tests.relay import start_relay


def games(home, **more):
    """The states, in the series' order."""
    return sorted(home.json("status", "--all", **more), key=lambda state: state["series"]["game"])


class Local(Case):
    def play(self, goal, results):
        """Each letter is a win for ann or ben, or a draw. Returns the states."""
        self.home.run("new", "ann", "ben", "--series", goal)
        for result in results:
            ann = "white" if games(self.home)[-1]["players"]["white"] == "ann" else "black"
            ben = {"white": "black", "black": "white"}[ann]
            if result == "d":
                self.home.run("draw", "offer", "--as", ann)
                self.home.run("draw", "accept", "--as", ben)
            else:
                self.home.run("resign", "--as", ben if result == "a" else ann)
        return games(self.home)

    def test_an_earlier_game_points_to_the_later_ones(self):
        self.play("2", "a")
        self.assertIn("later game", self.home.refused("move", "ann-ben", "3")["hint"])
        self.assertIn("not the last game", self.home.refused("rematch", "ann-ben")["message"])
        self.assertIn("then stood 1-0", self.home.run("status", "--all").out)

    def test_each_kind_ends_when_it_should(self):
        for goal, results, score, winner in (
            ("2", "adba", (2, 1), "ann"),
            ("1win", "ddb", (0, 1), "ben"),
            ("4games", "aaad", (3.5, 0.5), "ann"),
            ("2games", "ab", (1, 1), None),
            ("2points", "dbd", (1, 2), "ben"),
            ("1points", "dda", (2, 1), "ann"),
        ):
            self.home = self.new_home("ann", goal)
            states = self.play(goal, results)
            self.assertEqual(
                states[-1]["series"],
                dict(game=len(results), score=dict(zip(("ann", "ben"), score)), winner=winner),
            )
            self.assertEqual({state["phase"] for state in states}, {"finished"})
            whites = [state["players"]["white"] for state in states]
            self.assertEqual(whites, ["ann", "ben", "ann", "ben"][: len(results)])

    def test_boards_and_pages_show_the_score(self):
        self.play("3", "a")
        line = "Series, first to 3 wins. Game 2: ann 1, ben 0."
        for words in "status ann-ben-2", "log --at 0", "export --format html":
            self.assertIn(line, self.home.run(*words.split()).out, words)
        self.assertIn("game 2 of a series that stands 0-1", self.home.run("status").out)
        self.assertIn('height="716', self.home.run("export", "--format", "svg").out)

    def test_giving_up_ends_it_and_a_rematch_begins_another(self):
        self.play("3", "a")
        self.assertEqual(self.home.refused("rematch", "ann-ben")["code"], "not-over")
        state = self.home.json("resign", "--series", "--as", "black")
        self.assertEqual((state["series"]["winner"], len(games(self.home))), ("ben", 2))
        again = self.home.json("rematch", "ann-ben-2")["series"]
        self.assertEqual(again, dict(game=1, score=dict(ann=0, ben=0), winner=None))

    def test_refusals(self):
        for goal in "0", "51", "x", "3sets", "":
            self.home.refused("new", "ann", "ben", f"--series={goal}", status=2)
        self.assertEqual(self.home.refused("new", "ann", "ann", "--series", 2)["code"], "bad-name")
        self.assertIsNone(self.home.json("new", "ann", "ben")["series"])
        self.assertEqual(self.home.refused("resign", "--series")["code"], "no-series")

    def test_the_computer_opens_the_next_game(self):
        self.home.run("new", "ann", "computer:1", "--series", 2)
        self.home.run("resign")
        self.assertEqual(
            [(g["ply"], g["waiting"]) for g in games(self.home)], [(0, False), (1, True)]
        )

    def test_two_computers_play_it_out(self):
        self.home.run("new", "computer:1", "computer:2", "--series", "3games", "--checkers", 4)
        self.assertEqual([state["phase"] for state in games(self.home)], ["finished"] * 3)

    def test_enter_at_the_prompt_opens_the_next_game(self):
        self.home.run("new", "ann", "ben", "--series", 2, "--position", ABOUT_TO_WIN)
        self.home.run("play", "ann-ben", input="19/off\n\n19/off\n")
        self.assertEqual(games(self.home)[-1]["series"]["score"], dict(ann=1, ben=1))

    def test_a_kill_at_any_step_leaves_one_next_game(self):
        self.home.run("new", "ann", "ben", "--series", 2)
        for fault in self.each_fault("KILL"):
            home = self.backup(self.home)
            home.run("resign", "--as", "white", env=fault, status=None)
            home.run("status")
            phases = [state["phase"] for state in games(home)]
            self.assertIn(phases, (["playing"], ["finished", "playing"]))
            shutil.rmtree(home.path)


class Remote(PairCase):
    def settle(self):
        """Carries every code both ways, twice, and returns the games, on which both agree."""
        for sender, receiver in [(self.alice, self.bob), (self.bob, self.alice)] * 2:
            for state in games(sender):
                receiver.run("receive", input=sender.run("code", state["match"], "--all").out)
        return self.compare()

    def compare(self):
        ours, theirs = (
            [(g["id"], g["phase"], g["series"]) for g in games(home)]
            for home in (self.alice, self.bob)
        )
        self.assertEqual(ours, theirs)
        return games(self.alice)

    def test_by_paste_the_answer_to_the_last_turn_is_the_next_game(self):
        self.begin("--series", 2, "--position", ABOUT_TO_WIN)
        ended = self.alice.run("move", "off").out
        self.assertIn("The next game begins when bob has this result", ended)
        self.assertIn("the next is to come", self.alice.run("status").out)
        self.alice.run("receive", input=self.bob.run("receive", input=ended).out)
        last = self.compare()[-1]
        self.assertEqual((last["phase"], last["you"]), ("playing", ["black"]))
        self.assertEqual(last["series"], dict(game=2, score=dict(alice=1, bob=0), winner=None))
        self.assertFalse((self.alice.path / "private/devices").exists())

    @sweep
    def test_however_the_last_turns_cross_there_is_one_next_game_with_the_true_score(self):
        alices = "move off", "resign", "draw accept", "resign --series"
        bobs = "resign", "say hi", "resign --series"
        for number, (hers, his, first) in enumerate(itertools.product(alices, bobs, (0, 1))):
            self.alice, self.bob = (self.new_home(n, f"{n}{number}") for n in ("alice", "bob"))
            self.begin("--series", 3, "--position", ABOUT_TO_WIN)
            self.alice.run("receive", input=self.bob.json("draw", "offer")["code"])
            codes = [
                (self.bob, self.alice.json(*hers.split())["code"]),
                (self.alice, self.bob.json(*his.split())["code"]),
            ]
            receiver, code = codes[first]
            receiver.run("receive", input=code)
            states = self.settle()
            goes_on = states[0]["series"]["winner"] is None
            self.assertEqual([g["phase"] for g in states], ["finished"] + ["playing"] * goes_on)
            self.assertEqual(states[0]["series"]["score"], states[-1]["series"]["score"])

    def run_by_route(self, *route):
        self.begin("--series", 2, *route, accept=route)
        for _ in range(2):
            self.bob.run("resign")
            for home in self.alice, self.bob:
                home.run("sync")
        self.assertEqual([g["series"]["winner"] for g in self.compare()], [None, "alice"])

    def test_by_a_folder(self):
        self.run_by_route("--folder", self.scratch)

    def test_by_a_relay(self):
        relay = start_relay(self)
        self.run_by_route("--webhook", relay.url + "/ours")

    def test_it_waits_for_a_player_who_has_lost_on_time_and_is_still_away(self):
        self.begin(
            "--series",
            3,
            "--clock",
            "1d",
            "--folder",
            self.scratch,
            accept=["--folder", self.scratch],
        )
        self.alice.run("move", "3")
        self.alice.run("claim", env=self.at("+3d"))
        later = self.at("+200d")
        self.alice.run("sync", env=later)
        self.assertEqual(len(games(self.alice)), 1)
        for home in self.bob, self.alice:
            home.run("sync", env=later)
        self.assertGreater(games(self.bob, env=later)[-1]["time_left"]["white"], 86000)
        self.assertEqual(len(self.compare()), 2)

    def test_a_second_device_and_an_observer_get_the_same_game(self):
        route = "--folder", self.scratch
        self.begin("--series", 2, *route, accept=route)
        laptop, carol = self.new_home("alice", "laptop"), self.new_home("carol")
        laptop.run("backup", "load", "-", input=self.alice.run("backup", "save", "-").out)
        carol.run("receive", "--observe", input=self.alice.run("code", "--all").out)
        carol.run("route", "add", *route)
        self.bob.run("resign")
        for home in self.alice, laptop, self.bob, carol, self.alice:
            home.run("sync")
        copies = {
            home.file("alice-bob-2").read_text() for home in (self.alice, laptop, self.bob, carol)
        }
        self.assertEqual(len(copies), 1)
        self.assertEqual(games(carol)[-1]["you"], [])

    def test_a_next_game_with_a_false_score_or_no_series_behind_it_is_refused(self):
        eve = peer.Peer().host(series="3wins")
        self.alice.run("receive", input=eve.code(version="2 0.0-peer"))
        eve.read(self.alice.json("accept")["code"])
        self.alice.run("resign")
        first = json.loads(self.alice.file(games(self.alice)[0]["match"]).read_text())
        for follows, results, code in (
            (first["id"], "0-2-0", "forged"),
            ("0" * 32, "0-1-0", "no-match"),
            (first["id"], "0-1-0", None),
        ):
            header = {**eve.header, "white": eve.header["black"], "black": eve.header["white"]}
            del header["series"]
            header.update({"host": "black", "follows": follows, "invited-key": eve.keys["black"]})
            header.update({"series": "3wins", "series-results": results})
            again = peer.Peer().host()
            again.header, again.seat = header, "black"
            again.keys = {"black": eve.key, "white": eve.keys["black"]}
            again.add("accept")
            turn = again.code(version="2 0.0-peer")
            if code:
                self.assertEqual(self.alice.refused("receive", input=turn)["code"], code)
            else:
                self.assertEqual(self.alice.json("receive", input=turn)["series"]["game"], 2)


class ByMail(GuestCase):
    def test_the_guest_is_mailed_the_next_game_and_can_give_the_series_up(self):
        self.assertIn("It opens a series, first to 2 wins", sentences(self.invite("--series", 2)))
        self.answer("3")
        self.answer("resign")
        self.assertIn("After game 1: bob 0, alice 1.", sentences(self.smtp.mails[-2]))
        for kind in "plain", "html":
            self.assertIn("Game 2: bob 0, alice 1.", " ".join(body(self.last_mail(), kind).split()))
        self.assertEqual(games(self.home)[-1]["phase"], "playing")
        self.home.run("move", "3")
        self.answer("I resign the series")
        self.assertEqual([g["series"]["winner"] for g in games(self.home)], [None, "alice"])

    def test_the_hosts_last_word_mails_the_next_game_too(self):
        self.invite("--series", 2)
        self.answer("3")
        self.assertEqual(self.home.run("resign").err, "")
        self.assertIn("Game 2: bob 1, alice 0.", sentences(self.last_mail()))

    def test_the_guests_clock_waits_for_the_mail_of_the_next_game(self):
        self.invite("--series", 2, "--clock", "1d", "--as", "white")
        self.answer("accept")
        self.smtp.refusals = {"MAIL": "451 later"}
        self.home.run("resign", status=3)
        self.assertEqual(
            self.home.refused("claim", "alice-bob-2", env=self.at("+5d"))["code"], "unreached"
        )

    def test_no_game_starts_for_a_guest_who_wants_no_mail(self):
        self.invite("--series", 2)
        self.answer("3")
        self.answer("stop")
        self.home.run("resign")
        self.assertEqual(len(games(self.home)), 1)


class ByLink(LinkCase):
    def test_the_page_gets_the_next_game_and_can_give_the_series_up(self):
        bob = self.invite("--series", 2)
        bob.tap("move", "bar/3")
        self.sync()
        bob.tap("resign")
        self.sync()
        self.assertNotIn("rematch", bob.state("alice-bob")["seat"]["can"])
        second = bob.state("alice-bob-2")
        self.assertIn("Game 2: bob 0, alice 1.", second["context"])
        self.assertIn("give-up", second["seat"]["can"])
        bob.tap("give-up", on=second)
        self.assertEqual(self.sync("alice-bob-2")["series"]["winner"], "alice")
