"""Nobody loses on time for a reason that is not their own, and an honest claim wins everywhere."""

import json
import shutil
import time

from tests.relay import HOUR, start_relay
from tests.timing import START, Rivals, stamp


class Claiming(Rivals):
    def test_the_clock_starts_when_the_move_is_delivered(self):
        self.start(folder=True)
        self.alice.configure({"claim.auto": "yes"})
        away = self.folder.rename(self.scratch / "away")
        self.on(0, "move", "3", status=3)
        self.assertIsNone(self.state(4.5)["claimable_at"])
        self.assertIn("has not been told", self.alice.run("status", "alice-bob").out)
        away.rename(self.folder)
        self.assertNotIn("Overdue", self.alice.run("sync", env=self.day(5)).out)
        state = self.state(5)
        self.assertEqual((state["deadline"], state["claimable_at"]), (stamp(8), stamp(9)))
        error = self.alice.refused("claim", env=self.day(8.9))
        self.assertEqual(error["code"], "too-early")
        self.assertIn(stamp(9)[:10], error["hint"])
        self.assertEqual(self.on(9, "sync")[0]["result"], "white")
        self.check(self.bobs(20, "sync")[0], "white", False)

    def test_a_route_to_onlookers_does_not_start_it(self):
        self.start("--webhook", self.receiver().url, folder=True)
        away = self.folder.rename(self.scratch / "away")
        self.on(0, "move", "3", status=3)
        away.rename(self.folder)
        self.on(5, "send")
        self.assertEqual(self.state(5)["claimable_at"], stamp(9))

    def test_a_resumption_counts_from_its_delivery_too(self):
        self.start(folder=True)
        self.on(0, "move", "3")
        self.on(1, "pause")
        away = self.folder.rename(self.scratch / "away")
        self.on(2, "resume", status=3)
        away.rename(self.folder)
        self.on(10, "send")
        self.assertEqual(self.state(10)["deadline"], stamp(12))

    def test_a_player_who_was_shown_a_pause_can_rely_on_it(self):
        self.start(folder=True)
        self.on(0, "move", "3")
        self.on(1, "pause", "--until", "14d")
        shown = self.bobs(1, "sync")[0]["deadline"]
        self.on(1, "sync")
        state = self.on(2, "resume")
        self.assertEqual((state["phase"], state["deadline"]), ("playing", shown))
        self.assertEqual(self.refusal(9, "claim"), "too-early")
        self.assertEqual(self.bobs(9, "sync")[0]["deadline"], stamp(11))
        self.on(9, "sync")
        self.assertEqual(self.state(9)["claimable_at"], stamp(12))

    def test_nor_is_a_chat_enough_to_claim_by_itself(self):
        self.start("--webhook", f"slack+{self.receiver().url}")
        self.alice.configure({"claim.auto": "yes"})
        self.on(0, "move", "3")
        self.assertEqual(self.on(5, "sync"), [])
        self.assertEqual(self.on(5, "claim")["result"], "white")

    def test_a_win_is_kept_on_the_relay_for_a_loser_who_is_long_away(self):
        relay = self.receiver()
        self.start()
        self.on(0, "move", "3")
        self.on(5, "claim")
        self.on(5, "route", "add", "--webhook", f"ntfy+{relay.url}")
        self.on(5, "sync")
        for day, methods in (30, {"GET", "POST"}), (99, {"GET"}), (100, set()):
            relay.requests.clear()
            self.on(day, "sync")
            self.assertEqual({request.method for request in relay.requests}, methods, day)

    def test_without_a_route_only_a_person_can_claim(self):
        self.start()
        self.alice.configure({"claim.auto": "yes"})
        self.on(0, "move", "3")
        self.assertEqual(self.on(5, "sync"), [])
        asked = self.alice.on_terminal("claim", typed="no\n", env=self.day(5))
        self.assertIn("cannot know when bob got your last turn", asked.out)
        self.assertEqual(self.state(5)["claimable_at"], stamp(4))
        self.assertEqual(self.on(5, "claim")["result"], "white")

    def test_only_the_time_for_which_a_relay_kept_the_move_counts(self):
        relay = start_relay(self)

        def on(day, *args, **options):
            relay.ahead = int(START.timestamp() + day * 24 * HOUR - time.time())
            return self.alice.run(*args, env=self.day(day), **options).out

        self.start()
        on(0, "route", "add", "--webhook", f"{relay.url}/topic")
        self.alice.configure({"claim.auto": "yes"})
        on(0, "move", "3")
        self.assertEqual(self.state(3.4)["claimable_at"], stamp(4))
        self.assertIsNone(self.state(3.6)["claimable_at"])
        refusal = json.loads(on(20, "claim", "--json", status=1))["error"]
        self.assertEqual(refusal["code"], "too-early")  # an answer may have come and gone
        said = [on(day, "sync") for day in range(20, 28)]
        self.assertEqual([text.count("wins on time") for text in said], [0] * 4 + [1] + [0] * 3)
        self.assertEqual([text.count("to move") for text in said], [0, 0, 1, 1] + [0] * 4)

    def test_no_claim_is_made_while_a_turn_is_known_to_be_missing(self):
        self.start()
        self.on(0, "move", "3")
        self.hand(0, self.alice, self.bob)
        laptop = self.backup(self.alice)
        self.bobs(1, "move", "4")
        self.hand(1, self.bob, laptop)
        self.on(1, "say", "hm", home=laptop)
        self.hand(1, laptop, self.bob)
        self.bobs(1, "say", "well?")
        self.hand(1, self.bob, self.alice, status=1)
        self.assertIsNone(self.state(9)["claimable_at"])
        self.assertEqual(self.refusal(9, "claim"), "behind")

    def test_a_dead_source_holds_up_only_its_own_matches(self):
        self.start(folder=True)
        self.alice.configure({"claim.auto": "yes"})
        self.on(0, "move", "3")
        dead = f"ntfy+http://127.0.0.1:{self.closed_port()}/topic"
        self.on(0, "invite", "carol", "--webhook", dead, status=3)
        self.assertEqual(self.on(5, "sync", status=3)[0]["result"], "white")


class HonestClaims(Rivals):
    def test_it_wins_against_a_player_who_looked_and_did_not_move(self):
        self.start(folder=True)
        self.bobs(0.9, "sync")
        self.on(1, "move", "3")
        self.assertEqual(self.bobs(3, "sync")[0]["deadline"], stamp(4))
        self.on(5, "claim")
        self.check(self.bobs(5, "sync")[0], "white", False)
        self.assertEqual(self.bobs(5, "stats")["games"], 1)

    def test_it_is_disputed_where_the_turn_is_pasted_with_it(self):
        self.start()
        codes = self.on(0, "move", "3")["code"], self.on(5, "claim")["code"]
        for pastes in codes, codes[1:], [codes[0] + codes[1]]:
            bob = self.backup(self.bob)
            states = [self.on(6, "receive", input=pasted, home=bob) for pasted in pastes]
            self.check(states[-1], None, True)
            shutil.rmtree(bob.path)

    def test_it_wins_once_the_time_that_a_late_code_gave_is_gone_too(self):
        self.start()
        self.on(0, "move", "3")
        self.assertEqual(self.hand(1, self.alice, self.bob)["deadline"], stamp(4))
        self.on(4, "claim")
        self.check(self.hand(4.5, self.alice, self.backup(self.bob)), None, True)
        self.check(self.hand(5, self.alice, self.bob), "white", False)

    def test_a_late_move_that_is_confirmed_afterwards_changes_nothing(self):
        self.start(folder=True)
        self.on(0, "move", "3")
        self.bobs(0, "sync")
        self.on(5, "claim")
        with self.out_of_reach("white"):
            self.bobs(6, "move", "4")
        for home in self.alice, self.bob, self.alice, self.bob:
            self.on(6, "sync", home=home)
        self.check(self.state(6, self.bob), "white", False)
