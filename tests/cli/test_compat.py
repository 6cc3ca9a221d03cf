"""What each released format stored, in tests/compat, opens whole and can be played on."""

import json
import shutil

from tests.harness import ROOT, PairCase

FOLDER = ROOT / "tests/compat/1"


def holds(new, old):
    """Whether `new` has all that `old` has; keys may have been added."""
    if isinstance(old, dict):
        return all(key in new and holds(new[key], old[key]) for key in old if key != "time_left")
    if isinstance(old, list):
        return len(new) == len(old) and all(map(holds, new, old))
    return new == old


class Format1(PairCase):
    def setUp(self):
        super().setUp()
        logs = json.loads((FOLDER / "logs.json").read_text())
        self.logs, written = logs, max(log["updated"] for log in logs.values())
        for home in self.alice, self.bob:
            shutil.copytree(FOLDER / home.path.name, home.path)
            home.env.update(self.at("@" + written[:10] + " 23:59:00"))

    def test_every_match_and_setting_reads_as_it_did(self):
        self.assertEqual(self.alice.json("verify")["sound"], len(self.logs))
        for name, old in self.logs.items():
            self.assertTrue(holds(self.alice.json("log", name), old), name)
        self.assertEqual(self.alice.json("config", "list")["remind.before"], "2d,3h")
        self.assertEqual(
            self.alice.json("new", "a", "b")["routes"][0]["label"], "mail watcher@game.test"
        )
        self.assertEqual(self.alice.json("restore", "gone")["ply"], 0)

    def test_every_match_can_be_played_on(self):
        self.assertEqual(self.alice.json("move", "live", "6")["last_move"], "5/11")
        move = self.logs["engine"]["legal_moves"][0]
        self.assertEqual(self.alice.json("move", "engine", move)["ply"], 3)
        self.assertEqual(self.alice.json("rematch", "finished")["players"]["white"], "carol")
        guest = self.alice.json("receive", FOLDER / "guest-reply.eml")
        self.assertEqual((guest["last_move"], guest["delivery"]), ("bar/3", "delivered"))
        self.alice.run("receive", FOLDER / "5-unreceived.txt")
        self.bob.run("receive", input=self.alice.json("move", "remote", "4/10")["code"])
        self.assertEqual(self.bob.json("status", "remote")["ply"], 4)

    def test_the_turn_codes_rebuild_the_match_from_the_key_alone(self):
        for name, codes in ("each", sorted(FOLDER.glob("[1-5]-*.txt"))), (
            "whole",
            [FOLDER / "whole.txt"],
        ):
            home = self.new_home("alice", name)
            home.path.mkdir()
            shutil.copy(FOLDER / "alice/key", home.path)
            self.assertEqual(home.json("receive", *codes)["last_move"], "3/9")
