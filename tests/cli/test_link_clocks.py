"""The clock of a guest who plays by link."""

from datetime import datetime

from tests.linking import LinkCase


class Clocks(LinkCase):
    def begin(self):
        """Bob is to move, with a day for it."""
        bob = self.invite("--clock=1d")
        bob.tap("move", "bar/3")
        self.sync()
        self.home.run("move", "4")
        return bob

    def refusal_of_claim(self):
        """A claim fetches first, and so may change the match although it is refused."""
        return self.home.json("claim", status=1)["error"]["code"]

    def test_a_guests_clock_stops_when_the_relay_has_the_move(self):
        bob = self.begin()
        self.hours_later(20)
        bob.tap("move", "bar/5")
        self.hours_later(80)
        self.assertEqual(self.refusal_of_claim(), "too-early")
        log = self.home.json("log")
        self.assertEqual((log["ply"], log["result"]), (3, None))
        self.assertEqual(log["time_left"]["black"], 0)

    def test_a_tap_that_is_posted_again_counts_from_its_first_arrival(self):
        bob = self.begin()
        self.hours_later(2)
        taps = bob.tap("remark", "Off to the hills"), bob.tap("pause", 10)
        first = self.relay.messages[-2]["time"]
        self.hours_later(62)
        for tap in reversed(taps):
            bob.post(tap)
            bob.post(f"copy {tap}", Delay="3d")
        self.assertEqual(self.refusal_of_claim(), "too-early")
        remark, pause = self.home.json("log")["log"][-2:]
        self.assertEqual((remark["kind"], pause["kind"]), ("remark", "pause"))
        self.assertAlmostEqual(datetime.fromisoformat(pause["time"]).timestamp(), first, delta=60)

    def test_a_silent_guest_loses_on_time_but_not_unless_the_relay_is_read(self):
        bob = self.begin()
        self.hours_later(49)
        self.relay.script = [500] * 9
        self.assertEqual(self.refusal_of_claim(), "unreached")
        self.relay.script = []
        self.assertEqual(self.home.json("claim")["reason"], "timeout")
        self.assertTrue(bob.state()["over"])

    def test_after_a_week_away_the_guests_turn_begins_anew(self):
        bob = self.begin()
        tap = bob.tap("move", "bar/5")
        self.hours_later(7 * 24)
        self.assertEqual(self.refusal_of_claim(), "too-early")
        self.assertAlmostEqual(self.sync()["time_left"]["white"], 24 * 3600, delta=600)
        bob.post(tap)
        self.assertEqual(self.sync()["ply"], 3)

    def test_a_removed_match_says_so_and_restoring_it_finds_the_move(self):
        bob = self.begin()
        tap = bob.tap("move", "bar/5")
        self.home.run("remove", "alice-bob")
        self.assertEqual((bob.state()["over"], "seat" in bob.state()), (True, False))
        self.home.run("sync")
        self.home.run("restore", "alice-bob")
        self.assertEqual(bob.state()["over"], False)
        self.assertEqual((self.sync()["ply"], bob.answer_to(tap)), (3, ""))

    def test_the_time_for_which_a_match_was_removed_is_not_the_guests(self):
        self.begin()
        self.home.run("remove", "alice-bob")
        self.hours_later(60)
        self.home.run("sync")
        self.assertIn("starts anew", self.home.run("restore", "alice-bob").out)
        self.assertEqual(self.refusal_of_claim(), "too-early")
        self.assertAlmostEqual(self.sync()["time_left"]["white"], 24 * 3600, delta=600)

    def test_revoking_costs_the_guest_no_time_nor_does_the_wait_for_a_new_link(self):
        self.begin().tap("move", "bar/5")
        self.hours_later(40)
        self.assertIn("starts anew", self.home.run("link", "--revoke").out)
        self.assertAlmostEqual(self.sync()["time_left"]["white"], 24 * 3600, delta=600)
        for hours, words, status in (
            (80, "claim", 1),
            (100, "link", 0),
            (140, "claim", 1),
            (149, "claim", 0),
        ):
            self.hours_later(hours)
            self.home.run(words, status=status)

    def test_a_guests_clock_waits_while_the_relay_lacks_the_turn(self):
        bob = self.invite("--clock=1d")
        bob.tap("move", "bar/3")
        self.sync()
        self.relay.script = [self.relay.serve, 500]
        self.home.run("move", "4", status=3)
        self.hours_later(60)
        self.assertAlmostEqual(self.sync()["time_left"]["white"], 24 * 3600, delta=600)

    def test_a_guest_is_reminded_by_a_ring(self):
        self.begin()
        before = len(self.relay.ringing())
        self.hours_later(19)
        self.sync(), self.sync()
        self.assertEqual(len(self.relay.ringing()), before + 1)

    def test_a_guest_can_claim_a_day_after_the_hosts_deadline(self):
        bob = self.invite("--clock=1d")
        bob.tap("move", "bar/3")
        self.sync()
        for hours, result in (30, None), (49, "white"):
            self.hours_later(hours)
            bob.tap("claim")
            self.assertEqual(self.sync()["result"], result)
