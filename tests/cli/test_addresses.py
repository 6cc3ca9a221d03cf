"""Reply routes that change: a new invitation's, and a player's own mail address."""

import json

from tests.harness import Case, PairCase
from tests.mailing import GuestCase, MailCase, buttons, sentences
from tests.relay import start_relay


class Invitations(PairCase):
    def setUp(self):
        super().setUp()
        self.relay = start_relay(self)
        self.games = 0

    def invite(self, host, guest, *options):
        """Returns the topics that the acceptance went to."""
        self.games += 1
        name = f"m{self.games}"
        if not options:  # a host who has forgotten the other makes up a new topic
            host.run("contact", "remove", guest.env["USER"], status=None)
        options = options or ("--webhook", self.relay.url)
        invitation = host.json("invite", guest.env["USER"], "--name", name, *options)
        guest.run("receive", input=invitation["code"])
        self.relay.messages.clear()
        guest.run("accept", name)
        topics = [topic for topic in self.relay.topics() if not topic.endswith("-keep")]
        self.assertCountEqual(self.relay.topics(), topics + [f"{topic}-keep" for topic in topics])
        host.run("sync")
        return topics

    def test_the_fourteenth_game_posts_to_one_topic_whoever_invites(self):
        for game in range(14):
            players = (self.bob, self.alice) if game % 3 == 2 else (self.alice, self.bob)
            self.assertEqual(len(self.invite(*players)), 1)

    def test_a_route_of_ones_own_stays_and_so_does_a_topic_that_is_not_replaced(self):
        self.invite(self.alice, self.bob)
        self.bob.run("route", "m1", "add", "--webhook", f"{self.relay.url}/phone")
        phone, second = self.invite(self.alice, self.bob)
        self.assertEqual(phone, "phone")
        self.assertEqual(self.invite(self.alice, self.bob, "--as=white"), [phone, second])

    def test_the_topics_that_the_first_release_piled_up_are_dropped(self):
        self.invite(self.alice, self.bob)
        (path,) = self.bob.path.rglob("*.contact")
        contact = json.loads(path.read_text())
        del contact["asked"]
        contact["routes"] = [{"route": f"{self.relay.url}/grasshopper-{n:032}"} for n in range(12)]
        path.write_text(json.dumps(contact))
        self.assertEqual(len(self.invite(self.alice, self.bob)), 1)


class Moving(MailCase, PairCase):
    def setUp(self):
        super().setUp()
        self.give_account(self.bob)
        self.begin("--mail", "bob@game.test")

    def recipients(self, home, *command):
        self.smtp.mails.clear()
        home.run(*command)
        return [mail["To"] for mail in self.smtp.mails]

    def test_either_player_can_move_house(self):
        for mover, other in (self.alice, self.bob), (self.bob, self.alice):
            name = mover.env["USER"]
            self.assertIn(
                "1 match", mover.run("config", "set", "mail.from", f"{name}@new.test").out
            )
            mover.run("send")
            shown = other.run("receive", input=bytes(self.last_mail())).out
            self.assertRegex(
                shown, f"(?s){name}@new.test.*in place of.*{name}@game.test.*--offered"
            )
            self.assertEqual(other.json("log")["log"][-1]["text"], "I have a new mail address.")
            self.assertEqual(self.recipients(other, "say", "a"), [f"{name}@game.test"])
            other.run("route", "add", "--offered")
            self.assertEqual(self.recipients(other, "say", "b"), [f"{name}@new.test"])

    def test_a_change_by_hand_is_told_by_sync_and_an_old_turn_cannot_undo_the_next(self):
        config, mails = self.alice.path / "config", []
        for old, new in ("game", "new"), ("new", "newer"):
            config.write_text(config.read_text().replace(f"alice@{old}.", f"alice@{new}."))
            self.assertEqual(self.recipients(self.alice, "sync"), ["bob@game.test"])
            mails.append(bytes(self.last_mail()))
        self.assertEqual(self.recipients(self.alice, "sync"), [])
        for mail in *mails, mails[0]:
            self.bob.run("receive", input=mail)
        self.bob.run("route", "add", "--offered")
        self.assertEqual(self.recipients(self.bob, "say", "hi"), ["alice@newer.test"])

    def test_later_matches_have_the_new_address_in_place_of_the_old(self):
        self.alice.run("resign")
        self.carry(self.alice, self.bob)
        self.alice.configure({"mail.from": "alice@new.test"})
        for name, *command in ("again", "rematch"), ("anew", "invite", "bob"):
            self.bob.run("receive", input=self.alice.json(*command, "--name", name)["code"])
            self.assertEqual(self.recipients(self.bob, "accept", name), ["alice@new.test"])


class Guests(GuestCase):
    def test_a_guest_gets_a_mail_to_reply_to(self):
        self.invite()
        self.home.configure({"mail.from": "alice@new.test"})
        self.home.run("sync")
        mail = self.last_mail()
        self.assertIn("alice@new.test", mail["From"])
        self.assertIn("new mail address", sentences(mail))
        self.assertIn("bar/3", buttons(mail))
        self.assertEqual(self.answer("3")["ply"], 1)

    def test_a_damaged_list_of_addresses_tells_of_no_change_and_the_next_change_is_told(self):
        self.invite()
        path = self.home.path / "private/addresses"
        sound = path.read_bytes()
        for damage in (
            b"damaged\n",
            b"\0" * len(sound),
            sound[:-3],
            sound[:-1],
            sound + b"<<<<<<< conflict\n",
            b"\xef\xbb\xbf" + sound.replace(b"\n", b"\r\n\r\n"),
        ):
            path.write_bytes(damage)
            self.assertEqual((self.home.run("sync").out, len(self.smtp.mails)), ("", 1), damage)
        path.write_bytes(b"damaged\n")
        self.assertIn("1 match", self.home.run("config", "set", "mail.from", "a@new.test").out)


class Providers(Case):
    def test_each_shows_its_servers_and_kind_of_password_and_sets_nothing_unasked(self):
        for address, server, password in (
            ("Ann <ann@GMail.com>", "smtps://smtp.gmail.com", "app password"),
            ("ann@me.com", "smtp://smtp.mail.me.com:587", "app-specific password.*mail.user"),
            ("ann@fastmail.fm", "imaps://imap.fastmail.com", "Basic plan.*app password"),
            ("ann@yahoo.co.uk", "imaps://imap.mail.yahoo.com", "app password"),
            ("ann@hotmail.com", "imaps://outlook.office365.com", "Switch IMAP on.*OAuth"),
        ):
            shown = self.home.run("config", "set", "mail.from", address, input="yes\n").out
            self.assertRegex(" ".join(shown.split()), f"{server}.*{password}")
        self.assertIsNone(self.home.json("config", "list")["mail.smtp"])
        shown = self.home.run("config", "set", "mail.from", "ann@gmail.com.example.org").out
        self.assertEqual(shown, "mail.from = ann@gmail.com.example.org\n")

    def test_a_terminal_offers_to_set_them(self):
        for typed, auth in ("no\n", "password"), ("yes\n", "xoauth2"):
            done = self.home.on_terminal("config", "set", "mail.from", "a@outlook.com", typed=typed)
            settings = self.home.json("config", "list")
            self.assertEqual((done.status, settings["mail.auth"]), (0, auth))
        self.assertEqual(settings["mail.smtp"], "smtp://smtp-mail.outlook.com:587")
        self.home.on_terminal("config", "set", "mail.from", "a@gmail.com", typed="yes\n")
        self.assertEqual(self.home.json("config", "list")["mail.auth"], "password")
