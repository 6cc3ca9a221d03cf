"""Games of an event end on time by themselves. Where none can, the organiser is told what to do."""

import json
import shlex

from tests.cli.test_event_guests import GIL, GUS, GuestsCase
from tests.linking import Holder


class TimeOutCase(GuestsCase):
    def pass_days(self, first, last, absent=()):
        """Everybody else syncs daily."""
        for day in range(first, last + 1):
            self.days_later(day)
            for name in [*self.homes, "alice"]:
                if name not in absent:
                    self.homes[name].run("sync")


class ByThemselves(TimeOutCase):
    def test_a_member_claims_without_a_word_and_the_next_round_opens(self):
        self.start("amy", "ben", "--double", "--rounds", "--clock", "3d")
        self.pass_days(1, 3, absent=["amy"])
        self.assertEqual(self.results(), {})
        self.pass_days(4, 5, absent=["amy"])
        self.assertEqual((self.results(), self.table()["round"]), ({("amy", "ben"): "0-1"}, 2))

    def test_the_organisers_store_claims_for_its_guests_and_the_computer(self):
        self.announce("amy", GUS, "computer:1", "--checkers", 4, "--clock", "2d")
        self.join("amy")
        self.home.run("event", "start", "cup")
        self.pass_days(1, 5, absent=["amy"])
        results = self.results()
        self.assertEqual((results["amy", "gus"], results["computer:1", "amy"]), ("0-1", "1-0"))
        self.assertEqual(results["gus", "computer:1"], "0-1")

    def test_a_guest_begins_without_a_member_who_never_does(self):
        self.announce(GUS, "amy", "--clock", "2d")
        self.join("amy")
        self.home.run("event", "start", "cup")
        self.pass_days(1, 1, absent=["amy"])
        self.assertEqual(self.mails("gus", "gus v amy"), [])
        self.pass_days(2, 9, absent=["amy"])
        self.assertEqual(self.results(), {})
        self.write("gus", "gus v amy", "3")
        self.pass_days(10, 13, absent=["amy"])
        self.assertEqual(self.results(), {("gus", "amy"): "1-0"})

    def test_neither_the_organiser_nor_the_computer_loses_by_the_organisers_own_store(self):
        self.start(GUS, "computer:1", "alice", "--checkers", 4, "--clock", "1d")
        self.days_later(9)
        self.home.run("sync")
        self.assertNotIn(("alice", "gus"), self.results())
        self.assertEqual(self.home.json("status", "cup-alice-gus")["phase"], "playing")

    def test_no_guest_loses_while_no_mailbox_is_read(self):
        self.start(GUS, GIL, "--clock", "1d")
        self.home.run("config", "unset", "mail.maildir")
        self.pass_days(1, 5)
        self.assertEqual(self.results(), {})

    def test_a_link_guest_is_on_the_clock_once_they_have_tapped_in_any_game(self):
        lea = Holder(
            self.start("lea=link", "alice", "computer:1", "--checkers", 4, "--clock", "2d")[
                "links"
            ]["lea"]
        )
        self.pass_days(1, 6)
        self.assertNotIn(("lea", "alice"), self.results())
        lea.tap("remark", "Here I am", lea.state("cup-computer1-lea"))
        self.pass_days(7, 9)
        self.assertNotIn(("lea", "alice"), self.results())
        self.pass_days(10, 11)
        self.assertEqual(self.results()["lea", "alice"], "0-1")
