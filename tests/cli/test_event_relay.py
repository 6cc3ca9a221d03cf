"""An event over a relay that forgets, and that limits messages."""

from tests.club import ClubCase
from tests.relay import start_relay


class OverARelay(ClubCase):
    def setUp(self):
        super().setUp()
        self.relay = start_relay(self)
        self.route = ("--webhook", self.relay.url)

    def days_later(self, days):
        super().days_later(days)
        self.relay.ahead = round(days * 24) * 3600

    def test_an_idle_sync_is_one_request(self):
        self.start("alice", "amy", "ben", "computer:1")
        for home in self.homes.values():
            before = len(self.relay.requests)
            home.run("sync")
            self.assertEqual(len(self.relay.requests), before + 1)

    def test_whoever_was_away_gets_what_the_relay_has_forgotten(self):
        self.start("amy", "ben", "cy")
        amy, cy = self.homes["amy"], self.homes.pop("cy")
        for _ in range(6):
            amy.run("say", "ben", "words " * 150)
        amy.run("resign", "ben")
        self.sync_all()
        self.home.run("event", "rule", "cup", "cup-cy-amy", "cy")
        self.homes["cy"] = cy
        self.days_later(8)
        cy.run("sync")
        self.assertEqual(self.results(cy), {})
        self.sync_all()
        self.check_tables({("amy", "ben"): "0-1", ("cy", "amy"): "1-0"})
        self.assertLess(max(len(m["message"].encode()) for m in self.relay.messages), 4096)

    def test_a_wait_is_not_cut_short_by_what_the_relay_has_forgotten(self):
        self.start("amy", "alice", "--clock", "20d")
        self.days_later(7)
        self.home.run("sync")
        self.assertIn("Waiting for amy: for 7 days", self.home.run("event", "status").out)

    def test_the_longest_roster_fits(self):
        names = [f"{number:02}{'ü' * 60}" for number in range(19)]
        self.announce("amy", *names)
        self.join("amy")
        for name in names[1:]:
            self.home.run("event", "withdraw", "cup", name)
        self.homes["amy"].run("sync")
        self.assertEqual(len(self.table(self.homes["amy"])["standings"]), 2)
        self.assertLess(max(len(m["message"].encode()) for m in self.relay.messages), 4096)

    def test_what_cannot_be_sent_stays_owed(self):
        self.announce("alice", "amy")
        self.join("amy")
        self.home.run("sync")
        self.relay.quota = 0
        self.assertIn("not delivered", self.home.run("event", "start", "cup", status=3).err)
        self.relay.quota = 1000
        self.days_later(1)
        self.sync_all()
        self.assertEqual(self.homes["amy"].json("status", "alice")["phase"], "playing")

    def test_send_delivers_an_event_that_has_no_game_yet(self):
        self.relay.quota = 0
        self.home.run("event", "new", "cup", "alice", "amy", *self.route, status=3)
        self.days_later(1)
        self.assertNotIn("Nothing is waiting", self.home.run("send", status=3).out)
        self.relay.quota = 1000
        self.days_later(2)
        self.home.run("send")
        topic, twin = sorted(self.relay.topics())
        self.assertEqual(twin, f"{topic}-keep")

    def test_a_finished_event_is_left_alone_after_a_month(self):
        self.start("alice", "amy")
        self.home.run("resign")
        self.sync_all()
        self.homes["amy"].run("status", "alice")
        self.days_later(32)
        self.sync_all()
        before = len(self.relay.requests)
        self.sync_all()
        self.assertEqual(len(self.relay.requests), before)
