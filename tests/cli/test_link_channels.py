"""Links and taps that go by hand or by mail."""

from tests.harness import ABOUT_TO_WIN
from tests.linking import KINDS, PAGE, Holder, LinkCase
from tests.mailing import GuestCase, body, letter, quoted, reply


class ByHand(LinkCase):
    def setUp(self):
        super().setUp()
        self.home.run("config", "unset", "link.relay")

    def test_each_move_gives_a_link_and_the_text_survives_a_messenger(self):
        tap = self.invite().write("move", "bar/3")
        wrapped = f"[10:02] Bob: My move bar/3: {tap[:40]}\r\n> {tap[40:]} see you"
        for _ in range(2):
            self.assertEqual(self.home.json("receive", input=wrapped)["ply"], 1)
        bob = Holder(self.home.run("move", "4").out)
        self.assertLess(len(bob.url), 1000)
        out = self.home.run("play", input=f"My move bar/5: {bob.write('move', 'bar/5')}\n6\n").out
        self.assertEqual(self.home.json("status", "bob")["ply"], 4)
        self.assertEqual(Holder(out[out.rindex(PAGE) :]).state()["steps"][-1]["move"], "bar/6")
        self.assertEqual(self.relay.requests, [])

    def test_a_guests_link_comes_with_a_backup(self):
        bob, laptop = self.invite(f"--position={ABOUT_TO_WIN}"), self.new_home("alice", "laptop")
        done = laptop.run("backup", "load", "-", input=self.home.run("backup", "save", "-").out)
        self.assertIn("revoke it again", done.out)
        state = laptop.json("receive", input=bob.write("move", "19/off"))
        self.assertEqual(state["result"], "white")


class WithMail(GuestCase, LinkCase):
    def test_a_guest_has_both_and_their_mails_carry_the_link(self):
        mail = self.invite("--link")
        bob = Holder(body(mail))
        self.assertIn(f'href="{bob.url}"', body(mail, "html"))
        self.assertEqual(self.answer("3\n\n" + quoted(mail))["ply"], 1)
        self.home.run("move", "4")
        bob.tap("move", "bar/5")
        self.assertEqual(self.sync()["ply"], 3)
        self.assertNotIn(bob.secret, self.home.file("alice-bob").read_text())

    def test_a_link_in_a_remark_loses_its_secret_unless_it_only_shows(self):
        bob, own, watcher = Holder(body(self.invite("--link"))), *map(self.link, KINDS)
        self.answer("3")
        self.answer(f"Is this the one {bob.url} or not")
        bob.tap("remark", bob.url)
        self.sync()
        self.home.run("say", f"{own.url} {watcher.url}")
        saved = self.home.file("alice-bob").read_text()
        counts = [saved.count(text) for text in (PAGE, bob.secret, own.secret, watcher.secret)]
        self.assertEqual(counts, [4, 0, 0, 1])

    def test_a_tap_can_come_by_mail(self):
        mail = self.invite("--link")
        bob = Holder(body(mail))
        self.drop(letter(f"My move bar/3: {bob.write('move', 'bar/3')}", subject="Grasshopper: m"))
        self.assertEqual(self.sync()["ply"], 1)
        self.home.run("move", "4")
        self.drop(reply(self.last_mail(), f"6\n\n> {bob.write('move', 'bar/5')}"))
        self.assertEqual(self.sync()["last_move"], "bar/6")

    def test_two_addresses_under_one_name_share_a_link_only_on_request(self):
        self.invite("--link")
        words = "invite", "bob", "--guest", "--link", "--mail=other@game.test"
        self.assertIn("other@game.test", self.home.refused(*words)["message"])
        self.home.run(*words, "--yes")
