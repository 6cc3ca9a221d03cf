"""The page, a relay whose clock moves, and a host who syncs late."""

from tests.harness import wait_until
from tests.interop.phones import PhoneCase, play
from tests.relay import HOUR, start_relay


class LookingAgain(PhoneCase):
    """Bob taps at once, and opens his link again 60 hours later, before Alice has synced."""

    def begin(self, clock):
        self.relay = start_relay(self)
        self.home.configure({"link.relay": self.relay.root})
        self.bob = self.invite("--clock", clock)
        self.bob.tap("move", "bar/3")
        self.home.run("sync")
        self.home.run("move", "4")
        return self.open(self.bob)

    def copies(self):
        return sum(text.startswith("copy ") for text in self.bob.fetch("ask"))

    def look_again(self, phone):
        phone.see(".badge", "Sent")
        phone.open("about:blank")
        copies = self.copies()
        self.relay.ahead = 60 * HOUR
        self.home.env.update(self.at("+60h"))
        phone.put_clock_forward(60 * HOUR)
        phone.open(self.bob.url)
        wait_until(lambda: self.copies() > copies, "the page to post the tap again")

    def test_a_pause_counts_from_when_it_was_made(self):
        phone = self.begin("1d")
        phone.tap("#actions button", "Pause")
        phone.tap("#yes")
        self.look_again(phone)
        self.assertEqual(self.home.json("claim", status=1)["error"]["code"], "too-early")
        state = self.state()
        self.assertEqual(state["phase"], "paused")
        self.assertAlmostEqual(state["time_left"]["white"], 24 * HOUR, delta=600)

    def test_a_move_costs_only_the_time_that_it_took(self):
        phone = self.begin("3d+1d")
        play(phone, "bar/5")
        self.look_again(phone)
        (state,) = self.home.json("sync")
        self.assertEqual(state["last_move"], "bar/5")
        self.assertAlmostEqual(state["time_left"]["white"], 5 * 24 * HOUR, delta=600)
