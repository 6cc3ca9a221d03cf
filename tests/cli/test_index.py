"""The index only saves time: whatever happens to it or the matches, the answers stay."""

import os
import shutil
import time

from tests.harness import PairCase


class Index(PairCase):
    def setUp(self):
        super().setUp()
        self.folder = self.scratch / "shared"
        self.folder.mkdir()
        self.begin("--clock", "3d", "--folder", self.folder, accept=("--folder", self.folder))
        self.alice.run("new", "a", "b")

    def index(self, home, *command, **options):
        """Runs the command once the files are a tick old, and returns the names with a note."""
        time.sleep(0.03)
        home.run(*command, **options)
        path = home.path / "private" / "matches.index"
        return [line.split()[0] for line in path.read_text().splitlines()[1:]]

    def waiting(self, **options):
        """What --waiting lists, which is checked against the full list, with the index and anew."""
        states = self.alice.json("status", **options)
        expected = [state["match"] for state in states if state["waiting"]]
        for _ in range(2):
            self.assertEqual(self.alice.run("status", "--waiting", **options).out.split(), expected)
            self.index(self.alice, "status", "--waiting", **options)
        shown = self.alice.json("status", "--waiting", **options)
        self.assertEqual([state["match"] for state in shown], expected)
        return expected

    def test_the_list_follows_every_change(self):
        self.assertEqual(self.waiting(), ["alice-bob", "a-b"])
        self.assertEqual(self.index(self.alice, "status", "--waiting"), ["a-b", "alice-bob"])
        before = self.alice.file("alice-bob").read_bytes()
        self.alice.run("move", "bob", "3")
        self.assertEqual(self.waiting(), ["a-b"])
        self.alice.run("rename", "a-b", "a")
        self.alice.file("alice-bob").write_bytes(before)
        self.assertEqual(self.waiting(), ["alice-bob", "a"])
        (self.alice.path / "key").unlink()
        self.assertEqual(self.waiting(), ["a"])

    def test_an_edit_that_keeps_the_size_and_the_date_is_seen(self):
        self.waiting()
        self.index(self.alice, "sync")
        path = self.alice.file("alice-bob")
        status = path.stat()
        path.write_text(path.read_text().replace('"bob"', '"bib"'))
        os.utime(path, ns=(status.st_atime_ns, status.st_mtime_ns))
        for command in ("status", "--waiting"), ("sync",):
            self.assertIn("damaged", self.alice.run(*command, status=4).err)

    def test_a_second_file_of_a_match_is_still_warned_of(self):
        shutil.copy(self.alice.file("a-b"), self.alice.path / "matches/copy.json")
        self.assertIn("copy", self.index(self.alice, "status", "--waiting"))
        self.assertIn("second file", self.alice.run("status", "--waiting").err)

    def test_a_damaged_or_unwritable_index_changes_nothing(self):
        expected, path = self.waiting(), self.alice.path / "private/matches.index"
        self.assertEqual(expected, ["alice-bob", "a-b"])
        text = path.read_text()
        for damage in "", text[:-30], text.rsplit(" ", 2)[0] + " \n", "\0" * 99:
            path.write_text(damage)
            self.assertEqual(self.waiting(), expected)
        path.unlink()
        path.mkdir()
        self.assertEqual(self.alice.run("status", "--waiting").out.split(), expected)

    def test_the_indexes_of_format_2_go_since_they_hold_secrets(self):
        old = [self.alice.path / "private" / name for name in ("sync.index", "waiting.index")]
        (self.alice.path / "private/matches.index").unlink(missing_ok=True)
        for path in old:
            path.write_text("ntfy+https://ntfy.sh/secret\n")
        self.waiting()
        self.assertEqual([path for path in old if path.exists()], [])

    def test_sync_does_what_time_or_a_setting_makes_due(self):
        self.alice.run("move", "bob", "3")
        self.alice.configure({"remind.before": "off", "remind.silence": "off"})
        self.assertIn("alice-bob", self.index(self.alice, "sync", env=self.at("+36h")))
        self.alice.configure({"remind.before": "1d"})
        self.assertIn("alice-bob", self.index(self.alice, "sync", env=self.at("+37h")))
        self.assertEqual(self.alice.run("sync", env=self.at("+47h")).out, "")
        self.assertIn("bob (Black) to move", self.alice.run("sync", env=self.at("+49h")).out)

    def test_an_idle_sync_writes_no_match_and_still_counts_as_a_look(self):
        self.alice.run("move", "bob", "3")
        self.alice.run("sync")
        files = {path: path.stat().st_mtime_ns for path in self.alice.path.rglob("*.witness")}
        self.assertTrue(files)
        self.alice.run("sync", env=self.at("+2d"))
        self.assertEqual(files, {path: path.stat().st_mtime_ns for path in files})
        self.bob.run("sync")
        self.bob.run("move", "4")  # dated two days before Alice could have had it
        (state,) = self.alice.json("sync", env=self.at("+49h"))
        self.assertAlmostEqual(state["time_left"]["white"] / 3600, 71, delta=0.1)

    def test_one_folder_that_is_gone_does_not_cost_other_matches_their_look(self):
        gone = self.scratch / "gone"
        gone.mkdir()
        self.alice.run("invite", "carol", "--folder", gone)
        shutil.rmtree(gone)
        self.alice.run("move", "bob", "3")
        self.alice.run("sync", status=3, env=self.at("+2d"))
        self.bob.run("sync")
        self.bob.run("move", "4")
        (state,) = self.alice.json("sync", status=3, env=self.at("+49h"))
        self.assertAlmostEqual(state["time_left"]["white"] / 3600, 71, delta=0.1)
