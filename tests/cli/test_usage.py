"""Wrong usage is answered with its real cause."""

from tests.harness import Case


class Sync(Case):
    def test_an_interval_needs_watch_and_watch_has_no_json(self):
        error = self.home.refused("sync", "--interval", 5, status=2)
        self.assertEqual(error["message"], "--interval goes with --watch")
        message = self.home.refused("sync", "--watch", status=2)["message"]
        self.assertIn("no --json", message)
        self.assertNotIn("--interval", message)
