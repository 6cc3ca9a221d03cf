"""Each format has a version of its own, and private files keep what they do not know."""

import json

from tests import peer
from tests.harness import PairCase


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
