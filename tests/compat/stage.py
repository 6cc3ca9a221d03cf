"""What writing a fixture and opening it share: a date and a relay that are the same every time."""

import datetime
import time

from tests.harness import PairCase
from tests.linking import Holder
from tests.relay import start_relay

WRITTEN = datetime.datetime(2026, 12, 31, 12, tzinfo=datetime.timezone.utc)

# Signed text and the names of cursors hold this, so it has no port. No such host is looked up: the
# test's relay stands in as its proxy.
RELAY = "http://relay.test"
SITE = "https://pages.test/play.html"  # which no test can reach


class StageCase(PairCase):
    def setUp(self):
        super().setUp()
        self.relay, self.homes = start_relay(self), [self.alice, self.bob]
        self.set_clocks(0)

    def set_clocks(self, minutes):
        """To that long after WRITTEN. Each command starts at that very time."""
        self.now = WRITTEN + datetime.timedelta(minutes=minutes)
        self.relay.ahead = int(self.now.timestamp() - time.time())
        for home in self.homes:
            home.env.update(self.at(f"@{self.now:%F %T}"), http_proxy=self.relay.root)
            home.env["NO_FAKE_STAT"] = "1"  # or no index would be written

    def device(self, user, folder):
        home = self.new_home(user, folder)
        home.env = {**self.alice.env, "USER": user, "GRASSHOPPER_HOME": str(home.path)}
        return home

    def holder(self, url):
        holder = Holder(url)
        holder.relay = self.relay.root
        return holder

    def sync_both(self):
        for home in self.homes * 2:
            home.run("sync")
