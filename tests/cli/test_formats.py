"""Each format has a version of its own, and only signed text refuses unknown keys."""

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
    def test_each_file_and_turn_names_its_format(self):
        for pattern, number in ("*.json", 3), ("*.ledger", 2), ("*.contact", 2), ("*.routes", 1):
            self.assertEqual(self.read(pattern)["format"], number, pattern)
        self.assertTrue(peer.unwrap(self.alice.run("code").out).startswith(b"grasshopper 3 "))

    def test_a_private_file_of_a_newer_format_is_refused_and_left_alone(self):
        for pattern, words in (
            ("*.ledger", ["move", "3"]),
            ("*.contact", ["invite", "bob"]),
            ("default.routes", ["route", "--default", "remove"]),
        ):
            path, record = self.private(pattern), self.read(pattern)
            newer = json.dumps({**record, "format": record["format"] + 1})
            ours = path.read_text()
            path.write_text(newer)
            self.assertEqual(self.alice.refused(*words, status=4)["code"], "newer-format")
            self.assertEqual(path.read_text(), newer)
            path.write_text(ours)

    def test_so_are_newer_notes_on_devices(self):
        path, backup = self.alice.path / "private/devices", self.scratch / "backup"
        path.write_text('{"format": 2}')
        self.alice.run("backup", "save", backup)
        error = self.alice.refused("backup", "load", backup, status=4)
        self.assertEqual((error["code"], path.read_text()), ("newer-format", '{"format": 2}'))


class Keys(FormatCase):
    def test_a_private_file_with_an_unknown_key_opens(self):
        for pattern in "*.ledger", "*.contact", "default.routes":
            self.private(pattern).write_text(json.dumps({**self.read(pattern), "later": [1]}))
        self.assertEqual(self.alice.json("move", "3")["delivery"], "delivered")
        self.alice.run("invite", "bob")
        self.alice.run("new", "ann", "ben")

    def test_a_private_file_has_no_key_for_a_zero_value(self):
        self.exchange("3")
        for pattern in "*.ledger", "*.witness", "*.contact", "default.routes":
            self.assertNotRegex(self.private(pattern).read_text(), r'\t(null|false|0|"")', pattern)

    def test_a_known_key_that_is_cleared_does_not_come_back(self):
        self.hook.script = [500]
        self.alice.run("move", "3", status=3)
        self.assertIn("problem", self.read("*.ledger")["routes"][0])
        self.alice.run("send")
        self.assertNotIn("problem", self.read("*.ledger")["routes"][0])

    def test_signed_text_refuses_an_unknown_key(self):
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
