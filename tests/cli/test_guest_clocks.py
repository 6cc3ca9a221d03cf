"""A guest's clock follows the times at which mail came and went."""

import email.utils
import os
from datetime import timedelta

from tests.mailing import GuestCase, letter, reply, sentences
from tests.timing import START, Timed, stamp


class Guests(Timed, GuestCase):
    """Bob is to move from day 0, and Alice claims by herself."""

    def setUp(self):
        super().setUp()
        for key in "mail.password-command", "tls.ca-file":  # no certificate is valid in 2031
            self.home.run("config", "unset", key)
        self.home.configure({"claim.auto": "yes"})
        self.invite("--clock", "3d", env=self.day(0))
        self.answer("3", env=self.day(0))
        self.on(0, "move", "4")

    def day(self, days, **more):
        return super().day(days, NO_FAKE_STAT="1", **more)

    def arrive(self, days, text):
        moment = email.utils.format_datetime(START + timedelta(days=days))
        headers = {
            "Received": f"from a.test by game.test; {moment}",
            "Date": "1 Jan 2031 0:0 +0000",
        }
        self.drop(reply(self.last_mail(), text, headers=headers))

    def after_sync(self, days, status=0):
        self.on(days, "sync", status=status)
        return self.on(days, "status", "alice-bob")

    def test_a_pause_counts_from_when_it_reached_the_mailbox(self):
        self.arrive(1, "pause")
        self.on(5, "say", "hello?")
        self.assertEqual(self.after_sync(6)["paused_until"], stamp(22))

    def test_the_hosts_clock_runs_from_then(self):
        self.arrive(1, "5")
        self.assertEqual(self.after_sync(3)["deadline"], stamp(4))

    def test_without_a_servers_line_the_files_time_counts(self):
        moment = (START + timedelta(days=1)).timestamp()
        os.utime(self.drop(reply(self.last_mail(), "5")), (moment, moment))
        self.assertEqual(self.after_sync(3)["deadline"], stamp(4))

    def test_the_clock_waits_while_the_guest_waits_for_our_question(self):
        self.arrive(1, "Je joue 5")
        self.assertEqual(self.after_sync(6)["deadline"], stamp(8))
        self.assertEqual(self.after_sync(9)["result"], "black")

    def test_the_clock_and_the_mail_count_from_when_it_left(self):
        self.answer("5", env=self.day(1))
        self.smtp.refusals = {"RCPT": "451 later"}
        self.on(1, "move", "6", status=3)
        self.smtp.refusals = {}
        self.assertEqual(self.after_sync(7)["claimable_at"], stamp(11))
        self.assertIn(f"3 days left, until {stamp(10)[:10]}", sentences(self.last_mail()))

    def test_a_mail_that_bounced_counts_from_when_it_is_sent_again(self):
        self.drop(letter(f"Not delivered: {self.last_mail()['Subject']}", "postmaster@game.test"))
        self.assertIsNone(self.after_sync(1)["claimable_at"])
        self.assertIsNone(self.after_sync(9)["result"])
        self.assertEqual(self.on(9, "send", "--again")["claimable_at"], stamp(13))

    def test_a_timely_reply_that_is_found_after_the_claim_is_pointed_out(self):
        turn = self.last_mail()
        self.after_sync(5)
        self.smtp.mails.append(turn)
        self.arrive(1, "5")
        said = " ".join(self.home.run("sync", env=self.day(6)).out.split())
        self.assertRegex(said, "before your claim.*--continue")

    def test_a_restored_host_does_not_lose_by_the_time_that_the_backup_lacks(self):
        self.answer("5", env=self.day(1))
        restored = self.backup(self.home)
        self.on(2, "move", "6")
        self.arrive(5, "1")
        self.on(6, "sync", home=restored)
        self.arrive(6, "claim")
        self.on(6, "sync", home=restored)
        self.assertEqual(self.on(6, "status", home=restored)[0]["deadline"], stamp(9))

    def test_a_rematch_replaces_the_match_once_the_guest_accepts(self):
        self.on(0, "rematch", "--continue", "alice-bob", "--name", "next")
        self.assertEqual(len(self.on(0, "status")), 2)
        self.answer("yes", env=self.day(0))
        self.assertEqual([state["match"] for state in self.on(0, "status")], ["next"])
