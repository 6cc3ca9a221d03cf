"""A private file that is lost or damaged is reported, and none gets into git."""

import subprocess

from tests.harness import sweep
from tests.linking import PAGE
from tests.routing import RouteCase


class PrivateFiles(RouteCase):
    def spoil(self, suffix, text):
        self.start("--clock", "1d")
        self.alice.run("move", "3")
        self.day(3, self.alice)
        (path,) = self.alice.path.glob(f"private/*.{suffix}")
        path.unlink() if text is None else path.write_text(text)
        for hour, command in enumerate(["sync", "verify", "sync"], 1):
            self.day(3 + hour / 24)
            done = self.alice.run(command, status=None)
            self.assertEqual((done.status > 0, path.name in done.err), (True, True), done)
        self.day(3.5)
        self.alice.refused("claim", status=4)

    def test_a_missing_ledger_is_reported_until_the_route_is_added_again(self):
        self.spoil("ledger", None)
        self.alice.run("route", "add", *self.route)
        self.sync(self.alice)
        self.alice.run("verify")
        self.assertEqual(self.claim_is_refused(self.alice), "too-early")
        self.daily(4, 6, self.alice)
        self.alice.run("claim")

    def test_missing_clock_notes_are_reported_until_the_user_plays_on(self):
        self.spoil("witness", None)
        self.alice.run("say", "still there?")
        self.alice.run("verify")
        self.assertEqual(self.claim_is_refused(self.alice), "too-early")

    def test_a_fetch_does_not_hide_that_the_clock_notes_were_lost(self):
        self.start("--clock", "1d")
        self.alice.run("move", "3")
        self.alice.env.update(self.at("2040-01-01 12:00:00"))  # so no fetch changes the ledger
        self.sync(self.alice)
        next(self.alice.path.glob("private/*.witness")).unlink()
        self.alice.run("say", "still there?")
        self.assertEqual(self.claim_is_refused(self.alice), "too-early")

    def test_a_damaged_ledger_is_reported(self):
        self.spoil("ledger", '{"format":')

    def test_damaged_clock_notes_are_reported(self):
        self.spoil("witness", "")

    @sweep
    def test_a_lost_or_damaged_listing_costs_neither_a_turn_nor_a_clock(self):
        self.start("--clock", "7d")
        self.alice.run("move", "3")
        self.sync(self.bob, self.alice)
        (path,) = self.alice.path.glob("private/*.listing")
        for day, spoil in enumerate([path.unlink, lambda: path.write_bytes(b"\xff/ \n\0x")], 1):
            spoil()
            self.day(day)
            self.assertEqual(self.alice.run("sync"), (0, "", ""))

    def test_git_is_offered_the_matches_of_a_store_and_none_of_its_secrets(self):
        self.alice.configure({"link.page": PAGE})
        self.alice.run("route", "--default", "add", "--webhook", self.receiver().url)
        self.start("--clock", "3d")
        self.alice.run("link", "--watch")
        self.alice.run("event", "new", "cup", "amy", "ben", *self.route)
        self.alice.run("new", "a", "b")
        self.alice.run("remove", "a-b")
        git = {"cwd": self.alice.path, "env": self.alice.env, "text": True}
        subprocess.check_output([self.need("git"), "init", "-q"], **git)
        listed = subprocess.check_output(["git", "status", "--porcelain", "-uall"], **git)
        self.assertEqual(listed, "?? .gitignore\n?? matches/alice-bob.json\n")
