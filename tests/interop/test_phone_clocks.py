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

    def test_a_pause_that_has_not_been_fetched_stops_the_clock_on_the_page(self):
        phone = self.begin("1d")
        phone.tap("#actions button", "Pause")
        phone.tap("#yes")
        phone.see("#clock", "Paused until")
        self.look_again(phone)
        self.assertRegex(phone.see("#clock"), "^Paused until .* 23 h left")
        phone.inspect("pause-on-its-way")

    def test_an_overdue_guest_is_told_that_a_move_still_counts(self):
        phone = self.begin("1d")
        for hours, words in (30, "You can still move, until"), (20, "Move at once"):
            phone.put_clock_forward(hours * HOUR)
            phone.open(self.bob.url).see("#clock", words)
            phone.inspect(f"overdue-{hours}")

    def test_the_list_keeps_the_deadline_beside_a_refusal(self):
        phone = self.begin("3d")
        self.invite("--name=other")
        self.bob.tap("move", "bar/9", self.bob.state("alice-bob"))
        phone.see(".badge", "Sent")
        self.home.run("sync")
        phone.see(".badge", "Refused")
        phone.tap("#home")
        self.assertRegex(phone.see(".row", "refused"), "refused. 2 days 23 h left, until")
        phone.inspect("list-refused")
