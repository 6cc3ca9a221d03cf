"""Mail through real Postfix and Dovecot."""

import re

from tests.harness import RESULT, SHORT_GAME, SHORT_SETUP, PairCase
from tests.interop.mailhost import LOGIN, MailHost
from tests.linking import PAGE, Holder
from tests.mailing import body, letter, quoted, reply


def counter(line, name):
    return int(re.search(rf" {name}=(\d+)", line)[1])


class RealMail(PairCase):
    def setUp(self):
        super().setUp()
        self.host = MailHost(self)
        self.host.give_account(self.alice)
        self.host.give_account(self.bob, "smtp", "imap")
        self.delivered = {"alice": 0, "bob": 0}

    def next_mail(self, user):
        self.delivered[user] += 1
        return self.host.wait_for(user, self.delivered[user])

    def fetch(self, _, home):
        self.next_mail(home.env["USER"])
        return home.run("sync").out

    def test_two_homes_play_a_whole_game(self):
        self.bob.configure({"mail.auth": "xoauth2"})
        self.alice.run("invite", "bob", "--as", "white", "--mail", "bob@game.test", *SHORT_SETUP)
        self.assertIn("grasshopper accept", self.fetch(None, self.bob))
        self.bob.run("accept")
        self.fetch(None, self.alice)
        self.play_whole_game(self.fetch)

    def test_a_guest_plays_a_whole_game_by_replies(self):
        self.alice.run("invite", "bob", "--guest", "--mail", "bob@game.test", *SHORT_SETUP)
        for ply, move in enumerate(SHORT_GAME["moves"]):
            mail = self.next_mail("bob")
            if ply % 2:
                self.alice.run("move", move)
            else:
                self.assertIn(move, body(mail))
                self.host.send(reply(mail, f"Hi Alice,\n\n{move}\n\nAlice wrote:\n{quoted(mail)}"))
                self.fetch(None, self.alice)
        state = self.alice.json("status", "alice-bob")
        self.assertEqual([state[key] for key in RESULT], [SHORT_GAME[key] for key in RESULT])
        self.assertRegex(self.next_mail("bob")["Subject"], "^You (won against|lost to) alice")

    def test_the_mail_that_a_links_page_writes_is_found(self):
        self.alice.configure({"link.page": PAGE})
        tap = Holder(self.alice.run("invite", "bob", "--guest", "--link").out).write(
            "move", "bar/3"
        )
        self.host.send(letter(f"My move bar/3: {tap}", subject="Grasshopper: alice-bob"))
        self.assertIn("bob played bar/3", self.fetch(None, self.alice))

    def test_a_large_inbox_is_left_alone_and_costs_nothing_once_read(self):
        self.host.fill("alice", 30000)
        self.delivered["alice"] = 30000
        for name in "one", "two":
            self.bob.run("invite", "alice", "--name", name, "--mail", "alice@game.test")
            self.next_mail("alice")

        def flags():
            with self.host.mailbox("alice") as box:
                return box.search(None, "SEEN")[1], box.search(None, "ALL")[1]

        before = flags()
        _, (session,) = self.host.sessions(self.alice, "sync")
        self.assertEqual(self.alice.run("status", "--waiting").out.split(), ["one", "two"])
        self.assertEqual(flags(), before)
        self.assertLess(counter(session, "out"), 300_000)
        done, (session,) = self.host.sessions(self.alice, "sync")
        self.assertEqual((done.out, counter(session, "body_count")), ("", 0))
        self.assertLess(counter(session, "out"), 1500)

    def test_read_mail_is_found_also_after_uidvalidity_changes(self):
        self.host.fill("alice", 30)
        self.delivered["alice"] = 30
        self.alice.run("sync")
        self.bob.run("invite", "alice", "--mail", "alice@game.test")
        mail = self.next_mail("alice")
        with self.host.mailbox("alice") as box:
            box.create("Games")
            for _ in range(3):
                box.append("Games", None, None, b"Subject: filler\r\n\r\nx")
            self.alice.configure(
                {"mail.imap": f"imaps://localhost:{self.host.ports['imaps']}/Games"}
            )
            self.assertEqual(self.alice.run("sync").out, "")
            box.delete("Games")
            box.create("Games")
            for raw in bytes(mail), *[b"Subject: filler\r\n\r\nx"] * 5:
                box.append("Games", r"(\Seen)", None, raw)
        self.assertIn("bob invites alice", self.alice.run("sync").out)

    def test_a_claim_finds_the_reply_in_any_folder(self):
        self.alice.run("invite", "bob", "--guest", "--mail", "bob@game.test", "--clock", "1d")
        self.host.send(reply(self.next_mail("bob"), "1"))
        self.fetch(None, self.alice)
        self.next_mail("bob")
        for ours, theirs, folder in ("2", "3", "Unerw&APw-nscht"), ("4", "5", "Friends.Bob"):
            self.alice.run("move", ours)
            with self.host.mailbox("alice") as box:
                box.create(folder)
                box.append(folder, None, None, bytes(reply(self.next_mail("bob"), theirs)))
                self.assertEqual(self.alice.run("sync").out, "")
                done = self.alice.run("claim", status=1, env=self.at("+3d"))
                self.assertIn(f"bob played bar/{theirs}", done.out)
                box.select(folder, readonly=True)
                self.assertEqual(box.search(None, "UNSEEN")[1], [b"1"])
            self.alice.run("send")
            self.next_mail("bob")
        self.alice.run("move", "6")
        self.assertEqual(self.alice.json("claim", env=self.at("+9d"))["reason"], "timeout")

    def test_a_folder_with_spaces_and_accents_is_read(self):
        self.bob.run("invite", "alice", "--mail", "alice@game.test")
        with self.host.mailbox("alice") as box:
            box.create('"[Jeux] &AOA- deux"')
            box.append('"[Jeux] &AOA- deux"', None, None, bytes(self.next_mail("alice")))
        url = f"imaps://localhost:{self.host.ports['imaps']}/[Jeux] à deux"
        self.alice.configure({"mail.imap": url})
        self.assertIn("bob invites alice", self.alice.run("sync").out)

    def test_refusals_and_bounces_are_reported_by_address(self):
        addresses = "nobody@game.test", "far@elsewhere.test", "lost@game.test"
        done = self.alice.run("new", "a", "b", *(f"--mail={to}" for to in addresses), status=3)
        self.assertRegex(done.err, "nobody@game.test.*550")
        self.assertRegex(done.err, "far@elsewhere.test.*554")
        self.next_mail("alice")
        self.assertIn("lost@game.test: a mail bounced", self.alice.run("sync", status=3).out)

    def test_route_test_tells_a_wrong_password_from_a_wrong_folder(self):
        self.alice.run("route", "--default", "add", "--mail", "bob@game.test")
        self.alice.run("route", "--default", "test")
        self.alice.configure({"mail.imap": f"imaps://localhost:{self.host.ports['imaps']}/None"})
        self.assertIn("the folder None", self.alice.run("route", "--default", "test", status=3).err)
        self.alice.configure({"mail.password-command": "echo wrong"})
        self.assertIn("logging in to mail.imap", self.alice.run("sync", status=3).err)

    def test_msmtp_sends_the_turn(self):
        settings = self.scratch / "msmtprc"
        settings.write_text(
            f"account default\nhost localhost\nport {self.host.ports['smtp']}\ntls on\nauth plain\n"
            f"tls_trust_file {self.host.certificate}\nfrom alice@game.test\n"
            f"user alice@game.test\npasswordeval echo '{LOGIN}'\n"
        )
        self.alice.run("config", "unset", "mail.smtp")
        self.alice.configure({"mail.sendmail": f"{self.need('msmtp')} -C {settings}"})
        self.alice.run("invite", "bob", "--mail", "bob@game.test")
        self.assertIn("alice invites bob", self.fetch(None, self.bob))
