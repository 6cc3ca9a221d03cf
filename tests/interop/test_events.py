"""A small event through the real ntfy, with its guest and its watchers in Chromium."""

from tests.club import ClubCase
from tests.harness import ABOUT_TO_WIN
from tests.interop.browser import DESKTOP, PHONE, Browser
from tests.interop.phones import PhoneCase, play
from tests.linking import Holder


class Event(ClubCase, PhoneCase):
    def setUp(self):
        super().setUp()
        self.route = ("--webhook", f"ntfy+{self.ntfy.url}")

    def test_from_the_invitation_to_the_final_table(self):
        state = self.start("amy", "lea=link", "ben", "--position", ABOUT_TO_WIN)
        phone = self.open(Holder(state["links"]["lea"]))
        watcher = self.open(Holder(self.home.json("event", "link", "cup")["url"]))
        watcher.see("#event-standing", "0 of 3")
        phone.see(".row.event", "cup")
        phone.inspect("event-guest")
        phone.tap(".row", "Your move")
        phone.see("#context", "Event cup, round 1.")
        play(phone, "19/off")
        phone.see(".receipt", "It waits for the organiser's computer")
        phone.inspect("event-tap")
        for name in "amy", "ben":
            self.homes[name].run("play", input="19/off\n")
        self.sync_all()
        self.check_tables({("lea", "ben"): "1-0", ("amy", "lea"): "1-0", ("ben", "amy"): "1-0"})
        watcher.see("#event-standing", "first place is shared")
        watcher.inspect("event-table")

    def test_a_long_game_reaches_an_observer_after_the_relay_has_lost_it(self):
        self.start("amy", "ben")
        for _ in range(6):
            self.homes["amy"].run("say", "words " * 150)
        self.homes["amy"].run("resign")
        for name in "ben", "amy":  # with the receipt, no turn is sent again unless it is asked for
            self.homes[name].run("sync")
        self.restart_empty_relay()
        self.days_later(3)
        self.home.run("sync")
        self.assertEqual(self.results(), {})
        self.sync_all()
        self.check_tables({("amy", "ben"): "0-1"})

    def test_each_game_replays_from_the_exported_page(self):
        self.announce("computer:1", "computer:2", "computer:3", "<b>lea=link", "--checkers", 8)
        self.home.run("event", "start", "cup")
        server, page = self.receiver(), self.home.run("event", "export", "cup", "--format=html").out
        server.answer = 200, {"Content-Type": "text/html"}, page.encode()
        for name, screen in ("phone", PHONE), ("desktop", DESKTOP):
            browser = Browser(self, screen).open(server.root)
            self.assertEqual(len(browser.texts("#standings tbody tr")), 4)
            browser.see("#notes li", "Waiting for <b>lea")
            browser.inspect(f"event-export-{name}")
        browser.tap("#rounds button.result", "\u2013")
        browser.press("End")
        positions = {
            state["position"] for state in self.home.json("status", "--all") if state["result"]
        }
        self.assertIn(browser.values("#board", "data-position")[0], positions)
        browser.tap("#home")
        browser.see("#cross")
