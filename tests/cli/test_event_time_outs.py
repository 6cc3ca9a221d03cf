"""Games of an event end on time by themselves. Where none can, the organiser is told what to do."""

import html
import re
import shlex
import shutil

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
        page = html.unescape(self.home.run("event", "export", "cup", "--format=html").out)
        self.assertIn('"result":"0-1","note":"on time"', page)

    def test_status_does_too_and_advises_no_withdrawal_over_it(self):
        self.start("amy", "alice", "ben", "--clock", "1d")
        self.days_later(9)
        for command in "status", "sync":
            home = self.backup(self.home)
            home.env.update(self.home.env, GRASSHOPPER_HOME=str(home.path))
            said = home.run(command).out
            self.assertEqual(self.results(home), {("amy", "alice"): "0-1"})
            self.assertEqual(
                re.findall("event (?:rule|withdraw).*", said), ["event rule cup cup-ben-amy 0-1"]
            )
            shutil.rmtree(home.path)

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


class HeldUp(TimeOutCase):
    def setUp(self):
        super().setUp()
        self.alerts = self.receiver()
        self.home.configure({"notify.webhook": self.alerts.url})

    def check_remedy(self, culprit, command):
        """Each of the organiser's screens has it, and so has one alert. It then settles all."""
        for words in ["status"], ["play"], ["event", "status"]:
            shown = self.home.run(*words).out
            self.assertIn(culprit, " ".join(shown.split()))
            self.assertEqual(shown.count(command), 1, shown)
        alerts = [request.json["data"] for request in self.alerts.requests]
        (alert,) = [data["text"] for data in alerts if data["waiting_for"] == "ruling"]
        self.assertRegex(alert, f"^{culprit}.*: grasshopper {re.escape(command)}\n")
        self.home.run(*shlex.split(command.replace("RESULT", "draw")))
        self.assertNotRegex(self.home.run("status").out, "event (rule|withdraw)")

    def test_a_player_who_never_moves_where_there_is_no_clock(self):
        self.start("O'Neil Jr", "alice", "amy", "--double")
        self.homes["amy"].run("move", "cup-amy-oneil-jr", 3)
        self.homes["amy"].run("resign", "cup-amy-alice")
        self.pass_days(1, 6)
        self.assertNotIn("holds up", self.home.run("status").out)
        self.pass_days(8, 9)
        self.assertNotIn("holds up", self.homes["amy"].run("event", "status").out)
        self.check_remedy("O'Neil Jr holds up cup", "event withdraw cup 'O'\\''Neil Jr'")

    def test_a_late_player_whose_opponent_is_away_too(self):
        self.start("amy", "ben", "--clock", "2d")
        for name, move in ("amy", 3), ("ben", 4):
            self.homes[name].run("move", move)
        self.pass_days(1, 4, absent=["amy", "ben"])
        self.assertNotIn("holds up", self.home.run("status").out)
        self.pass_days(6, 7, absent=["amy", "ben"])
        self.check_remedy("amy holds up cup", "event rule cup cup-amy-ben 0-1")
        self.assertEqual(self.table()["standings"][0]["name"], "ben")

    def test_two_members_who_never_come_back(self):
        self.announce("amy", "ben", "--clock", "1d")
        self.join("amy", "ben")
        self.home.run("event", "start", "cup")
        self.pass_days(5, 6, absent=["amy", "ben"])
        self.check_remedy("amy and ben hold up cup", "event rule cup cup-amy-ben 0-0")

    def test_a_holiday_holds_up_nothing(self):
        self.announce("amy", "ben", "--clock", "1d")
        self.join("amy", "ben")
        self.homes["ben"].run("pause", "--all", "--until", "10d")
        self.homes["ben"].run("sync")
        self.home.run("event", "start", "cup")
        for day in 0, 8, 9:
            self.pass_days(day, day, absent=["ben"])
        self.assertNotIn("hold", self.home.run("status").out)

    def test_nor_does_a_game_that_its_players_have_only_just_begun(self):
        self.announce("amy", "ben", "--clock", "1d")
        self.join("amy", "ben")
        self.home.run("event", "start", "cup")
        self.days_later(8)
        for name in "ben", "amy", "alice":
            self.assertNotIn("hold", self.homes[name].run("sync").out)

    def test_a_fork_is_put_to_the_organiser_and_never_to_a_rematch(self):
        self.start("amy", "ben")
        amy, ben = self.homes["amy"], self.homes["ben"]
        other = self.backup(amy)
        amy.run("move", 3)
        self.sync_all()
        shelved = {path: path.read_bytes() for path in self.folder.glob("*-white.txt")}
        for path in [*shelved, *self.folder.glob("*-black.txt")]:
            path.unlink()
        other.run("move", 4, "--yes")
        said = ben.run("sync", status=None).err + ben.run("status", "amy").out
        self.assertIn("organiser decides", " ".join(said.split()))
        self.assertNotIn("rematch", said)
        self.home.run("sync", status=None)
        self.check_remedy("amy and ben disagree", "event rule cup cup-amy-ben RESULT")
