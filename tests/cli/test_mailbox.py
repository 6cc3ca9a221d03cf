"""No reply is lost to what IMAP servers are reported to do, or to the folder that it lands in."""

import datetime
import os
import shutil
import time

from tests.harness import wait_until
from tests.imap_server import ImapServer
from tests.mailing import PASSWORD, GuestCase, letter, reply


class Imap(GuestCase):
    def setUp(self):
        super().setUp()
        self.imap = ImapServer(self.authority)
        self.addCleanup(self.imap.server_close)
        self.addCleanup(self.imap.shutdown)
        self.home.configure({"mail.imap": self.imap.url})
        self.invitation = self.invite("--clock", "3d")

    def ply_after_sync(self, **options):
        self.done = self.home.run("sync", **options)
        return self.home.json("status", "alice-bob")["ply"]

    def test_a_mail_that_is_withheld_is_asked_for_again_and_holds_up_only_a_claim(self):
        for refusal in "NO [UNAVAILABLE] try again later", "OK nothing":
            uid = self.imap.add(reply(self.invitation, "3"))
            self.imap.add(reply(self.invitation, f"Hello there, {refusal[:2]}"))
            self.imap.refusals[f"UID FETCH {uid} "] = refusal
            self.assertEqual(self.ply_after_sync(status=3), 0)
            self.assertIn(f"Hello there, {refusal[:2]}", self.done.out)
        self.home.run("sync", status=3, env=self.at("+2h"))
        del self.imap.refusals["UID FETCH 3 "], self.imap.mails[3]
        self.assertIn("try again later", self.home.run("sync", status=3).err)
        self.imap.refusals = {}
        self.assertEqual(self.ply_after_sync(), 1)
        self.assertEqual(self.imap.count("UID FETCH 2 "), 1)
        self.home.run("move", "4")
        self.imap.add(reply(self.last_mail(), "5"))
        self.imap.refusals = {"UID FETCH": "NO later"}
        self.assertEqual(self.home.refused("claim", env=self.at("+9d"))["code"], "unreached")

    def test_a_mail_that_the_search_does_not_know_yet_is_found_later(self):
        self.imap.unindexed = {self.imap.add(reply(self.invitation, "3"))}
        self.imap.add(letter("Lunch?"))
        for moment in "+0", "+20m":
            self.assertEqual(self.ply_after_sync(env=self.at(moment)), 0)
        self.imap.unindexed = set()
        self.assertEqual(self.ply_after_sync(env=self.at("+30m")), 1)
        self.assertEqual(self.imap.bodies_searched, 2)

    def test_after_an_hour_the_search_is_made_in_full_once_more_and_then_not_again(self):
        carol = self.new_home("carol")
        self.imap.unindexed = {self.imap.add(letter(carol.json("invite", "alice")["code"]))}
        self.home.run("sync")
        self.imap.unindexed = set()
        self.imap.add(letter("Lunch?"))
        self.assertIn("carol invites", self.home.run("sync", env=self.at("+61m")).out)
        self.home.run("sync", env=self.at("+3h"))
        self.imap.heard.clear()
        self.home.run("sync", env=self.at("+4h"))
        self.assertEqual((self.imap.count("STATUS"), self.imap.count("UID")), (1, 0))

    def test_a_turn_that_must_wait_for_another_holds_up_no_later_mail(self):
        bob, carol = self.new_home("bob"), self.new_home("carol")
        bob.run("receive", input=self.home.json("invite", "ben", "--series", "2")["code"])
        self.home.run("receive", input=bob.json("accept")["code"])
        before = self.scratch / "before"
        shutil.copytree(self.home.path, before)
        bob.run("receive", input=self.home.json("resign", "alice-ben")["code"])
        shutil.rmtree(self.home.path)
        before.rename(self.home.path)  # as from a backup, in which the first game still goes on
        self.imap.add(letter(bob.run("code", "alice-ben-2").out))
        self.imap.add(letter(carol.json("invite", "alice")["code"]))
        self.assertIn("carol invites", self.home.run("sync").out)

    def test_the_first_reading_searches_no_mail_from_long_before_the_oldest_match(self):
        self.imap.old = {self.imap.add(b"Subject: old\n\nx\n") for _ in range(5000)}
        self.imap.add(reply(self.invitation, "3"))
        self.assertEqual(self.ply_after_sync(env=self.at("+200d")), 1)
        self.assertEqual(self.imap.bodies_searched, 1)
        self.assertIn((datetime.datetime.now() - self.imap.since).days, (1, 2, 3))

    def test_an_empty_folder_is_not_searched(self):
        self.imap.last_uid, self.imap.refusals = 40, {"UID SEARCH": "NO no such message"}
        self.assertEqual(self.home.run("sync"), (0, "", ""))

    def test_news_of_a_flag_may_come_ahead_of_a_mail(self):
        self.imap.aside = b"* 1 FETCH (FLAGS (\\Seen))\r\n"
        self.imap.add(reply(self.invitation, "3\n\n* FETCH is my favourite word"))
        self.assertEqual(self.ply_after_sync(), 1)
        self.assertEqual(self.imap.count("UID STORE 1 -FLAGS"), 1)

    def test_a_slow_server_is_read_a_little_at_a_time(self):
        for number in range(12):
            self.imap.add(reply(self.invitation, f"Hello, number {'x' * number}"))
        answer = self.imap.answer
        self.imap.answer = lambda command: (
            time.sleep(0.3 * ("FETCH" in command)),
            answer(command),
        )[1]
        self.home.configure({"net.timeout": 1})
        self.assertIn("left for later", self.home.run("sync", status=3).err)
        self.imap.answer = answer
        self.home.run("sync")
        self.assertEqual(self.imap.count("UID FETCH"), 12)

    def test_the_reason_for_a_refused_login_is_shown_but_never_the_password(self):
        for refusal, shown in (
            ("NO [ALERT] Application-specific password required", "(.ALERT. Appl.*mail.user"),
            ("NO [UNAVAILABLE] Busy", "says 'later' .*Busy"),
            (f"BAD what is {PASSWORD}?", "refuses; check"),
        ):
            self.imap.refusals = {"LOGIN": refusal}
            self.assertRegex(self.home.run("sync", status=3).err, shown.replace("(", r"\("))

    def test_watch_tries_a_refused_login_again_only_when_a_setting_changes(self):
        self.imap.refusals = {"LOGIN": "NO wrong"}
        self.home.run("new", "a", "b", "--clock", "1h", env=self.at("-30m"))
        watcher = self.home.start("sync", "--watch", env=self.at("+0 x600"))
        self.addCleanup(watcher.communicate)
        self.addCleanup(watcher.terminate)
        self.assertIn(b"a-b: ", watcher.stdout.readline())  # its reminder, after half an hour
        self.assertEqual(self.imap.count("LOGIN"), 1)
        self.imap.refusals = {}
        self.home.configure({"mail.user": "alice"})
        wait_until(lambda: self.imap.count("STATUS"), "a new login")

    def test_a_folder_is_named_as_people_write_it(self):
        for written, sent in (
            ("[Gmail]/All Mail", '"[Gmail]/All Mail"'),
            ("Entwürfe & 日本語", '"Entw&APw-rfe &- &ZeVnLIqe-"'),
            ("Entw%C3%BCrfe", '"Entw&APw-rfe"'),
            ("Entw%26APw-rfe", '"Entw&APw-rfe"'),
            ('a "b";c\\%0A', '"a \\"b\\";c\\\\&AAo-"'),
        ):
            self.home.configure({"mail.imap": f"{self.imap.url}/{written}"})
            self.imap.heard.clear()
            self.home.run("sync")
            self.assertEqual(self.imap.count(f"STATUS {sent} ("), 1, self.imap.heard)


class Maildir(GuestCase):
    def hide(self, mail, folder):
        for part in "new", "cur":
            (folder / part).mkdir(parents=True, exist_ok=True)
        (folder / "cur" / str(len(list(folder.rglob("*"))))).write_bytes(bytes(mail))

    def test_a_late_reply_that_may_be_a_move_is_asked_about_a_day_before_any_claim(self):
        self.invite("--clock", "1d")
        self.answer("1")
        self.home.run("move", "2")
        path = self.drop(reply(self.last_mail(), "Je joue 5"))
        os.utime(path, (time.time() + 4 * 86400,) * 2)
        self.home.run("claim", status=1, env=self.at("+5d"))
        self.assertIn("Did you mean to play bar/5?", self.last_mail()["Subject"])
        self.assertEqual(self.home.refused("claim", env=self.at("+143h"))["code"], "too-early")
        self.assertEqual(self.home.json("claim", env=self.at("+145h"))["reason"], "timeout")

    def test_a_claim_looks_in_every_folder_and_starts_no_match_from_there(self):
        inbox = self.home.maildir = self.home.maildir.rename(self.scratch / "Inbox")
        self.home.configure({"mail.maildir": inbox, "claim.auto": "yes"})
        self.invite("--clock", "1d")
        self.answer("1")
        self.hide(letter(self.new_home("eve").json("invite", "alice")["code"]), inbox / ".Junk")
        for day, ours, theirs, folder, command, status in (
            (0, "2", "3", inbox / ".Junk", "claim", 1),
            (3, "4", "5", self.scratch / "Trash", "sync", 0),
            (6, "2/7", "1/8", self.scratch / "[Gmail]/Spam", "claim", 1),
            (9, "4/9", "3/10", inbox / "Friends/Bob", "claim", 1),
        ):
            self.home.run("move", ours, env=self.at(f"+{day}d"))
            self.hide(self.last_mail(), inbox / ".Sent")
            self.hide(reply(self.last_mail(), theirs), folder)
            self.assertEqual(self.home.json("sync", env=self.at(f"+{day}d")), [])
            done = self.home.run(command, status=status, env=self.at(f"+{day + 3}d"))
            self.assertRegex(done.out, f"bob played (bar/)?{theirs}")
            self.assertNotIn("ignored", done.out + done.err)
            self.assertEqual(self.home.json("status", "bob")["delivery"], "delivered")
        self.assertEqual([state["result"] for state in self.home.json("status")], [None])
        self.home.run("move", "6", env=self.at("+12d"))
        self.assertEqual(self.home.json("sync", env=self.at("+19d"))[0]["reason"], "timeout")
