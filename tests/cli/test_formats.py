"""Each format has a version of its own, and private files keep what they do not know."""

import json

from tests import peer
from tests.harness import PairCase
from tests.linking import LinkCase
from tests.mailing import GuestCase, reply


class FormatCase(PairCase):
    def setUp(self):
        super().setUp()
        self.hook = self.receiver()
        self.begin("--webhook", self.hook.url, "--clock", "3d", "--auto-pass")
        self.alice.run("route", "--default", "add", "--webhook", self.hook.root)

    def private(self, pattern):
        (path,) = self.alice.path.rglob(pattern)
        return path

    def read(self, pattern):
        return json.loads(self.private(pattern).read_text())


class Versions(FormatCase):
    def test_a_plain_match_is_format_1_in_every_file(self):
        for pattern in "*.json", "*.ledger", "*.contact", "default.routes":
            self.assertEqual(self.read(pattern)["format"], 1, pattern)
        self.assertTrue(peer.unwrap(self.alice.run("code").out).startswith(b"grasshopper 1 "))

    def test_a_private_file_of_a_newer_format_is_refused_and_left_alone(self):
        for pattern, words in (
            ("*.ledger", ["move", "3"]),
            ("*.contact", ["invite", "bob"]),
            ("default.routes", ["route", "--default", "remove"]),
        ):
            path, newer = self.private(pattern), json.dumps({**self.read(pattern), "format": 2})
            ours = path.read_text()
            path.write_text(newer)
            self.assertEqual(self.alice.refused(*words, status=4)["code"], "newer-format")
            self.assertEqual(path.read_text(), newer)
            path.write_text(ours)


class UnknownKeys(FormatCase):
    LATER = {"later": {"list": [1, None, "zwölf"], "nothing": None}}

    def add_keys(self, pattern, *lists):
        contents = {**self.read(pattern), **self.LATER}
        for item in (item for key in lists for item in contents[key]):
            item.update(self.LATER)
        self.private(pattern).write_text(json.dumps(contents))

    def kept(self, pattern, key):
        """For each item of the list, whether it has the unknown key, which the file itself has."""
        contents = self.read(pattern)
        self.assertEqual(contents["later"], self.LATER["later"])
        return [item.get("later") == self.LATER["later"] for item in contents[key]]

    def test_they_stay_with_their_route_and_their_plan_in_a_ledger(self):
        self.exchange("3")
        self.alice.run("plan", "4", "3/9")
        self.alice.run("route", "add", "--webhook", self.hook.url + "2")
        self.add_keys("*.ledger", "routes", "plans")
        self.alice.run("plan", "5", "3/10")
        self.alice.run("route", "remove", "1")
        self.alice.run("route", "add", "--webhook", self.hook.url + "3")
        self.alice.run("say", "hello")
        self.assertEqual(self.kept("*.ledger", "routes"), [True, False])
        self.assertEqual(self.kept("*.ledger", "plans"), [True, False])

    def test_they_stay_in_a_contact_and_in_the_default_routes(self):
        for pattern, which in ("*.contact", "alice-bob"), ("default.routes", "--default"):
            self.add_keys(pattern, "routes")
            self.alice.run("route", which, "add", "--mail", "bob@game.test")
            self.assertEqual(self.kept(pattern, "routes"), [True, False])

    def test_a_known_key_that_is_cleared_does_not_come_back(self):
        self.hook.script = [500]
        self.alice.run("move", "3", status=3)
        self.assertIn("problem", self.read("*.ledger")["routes"][0])
        self.alice.run("send")
        self.assertNotIn("problem", self.read("*.ledger")["routes"][0])

    def test_signed_text_still_refuses_them(self):
        match = self.read("*.json")
        match["header"]["later"] = "yes"
        self.private("*.json").write_text(json.dumps(match))
        self.assertIn("'later'", self.alice.refused("move", "3", status=4)["message"])


class Taps(LinkCase):
    def test_a_tap_may_be_broken_anywhere(self):
        bob = self.invite()
        bob.tap("accept")
        self.sync()
        for number, gap in enumerate((" ", "\r\n> ", "\u00a0", "\u200b", "\u00ad\n")):
            tap = gap.join(bob.write("remark", f"no. {number}"))
            self.home.run("receive", input=f"[10:02] [grass] Bob: {tap}")
            self.assertEqual(self.home.json("log")["log"][-1]["text"], f"no. {number}")


class SavedMail(GuestCase):
    def test_it_is_read_as_editors_and_shells_save_it(self):
        self.invite()
        move = "bar/3"
        for number, save in enumerate(
            (
                lambda text: text.encode("utf-8-sig"),
                lambda text: text.replace("\n", "\r\n").encode("utf-16"),
                lambda text: text.replace("\n", "\r").encode(),
                lambda text: ("\r\n\r\n" + text).encode(),
            )
        ):
            mail = reply(self.last_mail(), f"{move}\n\nZoë would have played better")
            state = self.home.json("receive", input=save(bytes(mail).decode()))
            self.assertEqual(
                self.home.json("log")["log"][-1]["text"], "Zoë would have played better"
            )
            self.assertEqual(state["ply"], 2 * number + 1)
            move = self.home.json("move", state["legal_moves"][0])["legal_moves"][0]
