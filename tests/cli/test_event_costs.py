"""What an event of guests by link asks of a free relay."""

from tests.club import ClubCase
from tests.linking import Holder, LinkCase


def guests(count):
    return [f"p{number}=link" for number in range(count)]


class Costs(ClubCase, LinkCase):
    def posts(self):
        return sum(request.method == "POST" for request in self.relay.requests)

    def games_of(self, links, *, waiting):
        holders = map(Holder, links.values())
        states = [state for holder in holders for state in holder.states() if "seat" in state]
        return sum(state["seat"]["waits"] == waiting for state in states)

    def test_ten_guests_start_with_fewer_than_half_of_a_days_messages(self):
        foretold = self.home.run("event", "new", "cup", *guests(10)).err
        links = self.home.json("event", "start", "cup")["links"]
        self.home.run("sync")
        self.assertLessEqual(self.posts(), 125)
        self.assertIn(f"about {self.posts()} messages", foretold)
        self.assertEqual([self.games_of(links, waiting=each) for each in (True, False)], [45, 45])

    def test_what_somebody_waits_for_goes_first_and_one_line_has_the_rest(self):
        self.announce(*guests(10))
        self.relay.allowance = 60
        started = self.home.run("event", "start", "cup", status=3)
        (line,) = started.err.splitlines()
        self.assertRegex(line, r"cup: \d\d deliveries are left .* 429")
        self.relay.allowance = 10**9
        links = {url: url for url in started.out.split() if "#" in url}
        self.assertEqual((len(links), self.games_of(links, waiting=True)), (10, 45))
        self.assertLess(len(self.home.run("status").out.splitlines()), 5)
        self.relay.allowance = 0
        self.hours_later(1)
        self.assertEqual(self.home.run("sync", status=3).err.count("not delivered"), 1)
        self.relay.allowance = 10**9
        self.hours_later(2)
        self.home.run("sync")
        self.assertEqual(self.games_of(links, waiting=False), 45)

    def test_a_later_round_and_a_move_reach_an_open_page_and_ring(self):
        links = self.start("lea=link", "lev=link", "--double", "--rounds")["links"]
        lea, lev = Holder(links["lea"]), Holder(links["lev"])
        lea.tap("move", "bar/3", lea.state("cup-lea-lev"))
        self.home.run("sync")
        self.assertIn("lea played bar/3", lev.fetch("ring")[-1])
        self.home.run("event", "rule", "cup", "cup-lea-lev", "lea")
        self.assertIn("cup-lev-lea", lev.fetch("ring")[-1])

    def test_a_plan_that_cannot_fit_is_named_beforehand(self):
        self.assertEqual(self.home.run("event", "new", "small", *guests(5)).err, "")
        self.assertEqual(self.home.run("event", "new", "slow", *guests(20), "--rounds").err, "")
        self.assertIn("will not fit", self.home.run("event", "new", "large", *guests(20)).err)
        self.assertIn("will not fit", self.home.run("event", "add", "small", *guests(12)[5:]).err)
