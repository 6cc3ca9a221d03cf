"""ntfy as its documents describe it: it forgets, counts requests, and has a daily quota."""

import time

from tests.harness import PairCase, wait_until
from tests.relay import start_relay


class RelayCase(PairCase):
    def setUp(self):
        super().setUp()
        self.relay = start_relay(self)

    def begin_many(self, count):
        self.names = [f"m{number}" for number in range(count)]
        for name in self.names:
            bob = self.new_home(f"bob{name}")
            options = "--as=white", f"--name={name}", "--webhook", self.relay.url
            bob.run("receive", input=self.alice.run("invite", f"bob{name}", *options).out)
            bob.run("accept")
        self.bob = bob
        self.alice.run("sync")
        self.bob.run("sync")

    def after(self, hours):
        """Sets the relay's clock, and returns the environment that sets a player's."""
        self.relay.ahead = int(hours * 3600)
        return self.at(f"+{self.relay.ahead}")

    def requests(self, *command, home=None, **options):
        """Runs the command, and returns the methods of its requests."""
        self.relay.requests.clear()
        self.done = (home or self.alice).run(*command, **options)
        return [request.method for request in self.relay.requests]

    def polls(self):
        return [request for request in self.relay.requests if request.method == "GET"]

    def forbid_first_topic(self):
        self.relay.forbidden = set(self.relay.topics()[:2])  # with its twin

    def fail_to_move(self):
        self.relay.answer = 500
        for name in self.names:
            self.alice.run("move", name, "3", status=3)
        self.relay.answer = self.relay.serve

    def undelivered(self, **options):
        states = self.alice.json("status", **options)
        return sum(state["delivery"] == "not delivered" for state in states)


class Polling(RelayCase):
    def test_a_turn_that_came_while_its_match_was_removed_is_taken_once_it_is_restored(self):
        self.begin("--webhook", self.relay.url)
        self.alice.run("invite", "bob", "--name=removed")
        self.bob.run("sync")
        self.bob.run("accept", "removed")
        self.alice.run("sync")
        self.alice.run("remove", "removed")
        self.bob.run("move", "removed", "3")
        self.alice.run("sync")
        self.alice.run("restore", "removed")
        self.assertEqual([state["ply"] for state in self.alice.json("sync")], [1])

    def test_an_idle_sync_is_one_request_and_writes_no_cursor(self):
        self.begin_many(12)
        self.alice.run("sync")
        cursors = {path: path.stat().st_ino for path in self.alice.path.rglob("*.listing")}
        self.assertTrue(cursors)
        self.assertEqual(self.requests("sync"), ["GET"])
        self.assertEqual(cursors, {path: path.stat().st_ino for path in cursors})

    def test_a_new_topic_is_read_from_its_start_and_old_messages_are_not_taken_again(self):
        self.begin_many(2)
        carol = self.new_home("carol")
        code = carol.run("invite", "alice", "--webhook", self.relay.url).out
        self.alice.run("receive", input=code)
        carol.run("say", "early")
        self.bob.run("say", "later")
        self.assertIn("later", self.alice.run("sync").out)
        self.alice.run("accept")
        self.assertEqual(self.requests("sync"), ["GET", "POST"])  # the receipt
        self.assertIn("carol made a remark", self.done.out)

    def test_one_forbidden_topic_holds_up_no_other(self):
        self.begin_many(8)
        self.forbid_first_topic()
        self.bob.run("say", "hello")
        self.assertEqual(self.requests("sync", status=3).count("GET"), 8)
        self.assertEqual(sum("-keep" not in get.path for get in self.polls()), 1)  # the last try
        self.assertIn("hello", self.done.out)
        self.assertEqual(self.done.err.count("HTTP 403"), 1)

    def test_topics_with_another_login_are_asked_for_apart(self):
        for number, query in enumerate(["", "?auth=a", "", "?auth=a"]):
            self.alice.run("invite", "bob", "--webhook", f"{self.relay.url}/t{number}{query}")
        self.requests("sync")
        paths = [request.path.split("scheduled")[0] for request in self.relay.requests]
        self.assertCountEqual(
            paths, ["/t0,t0-keep,t2,t2-keep/json?", "/t1,t1-keep,t3,t3-keep/json?auth=a&"]
        )


class Limits(RelayCase):
    def test_a_429_ends_it_for_every_command(self):
        self.begin_many(5)
        self.fail_to_move()
        self.relay.allowance = 5
        self.assertEqual(self.requests("sync", status=3), ["GET"] + ["POST"] * 5)
        self.assertEqual(self.undelivered(), 3)
        for command in ["sync"], ["send"], ["say", "m0", "hello"]:
            self.assertEqual(self.requests(*command, status=3), [])
            self.assertIn("fewer requests", self.done.err)
        for minutes, status in (2, 3), (4, 0):
            self.relay.allowance = 5
            self.alice.run("sync", status=status, env=self.after(minutes / 60))
        self.assertEqual(self.undelivered(), 0)

    def test_the_wait_doubles_while_the_refusals_last(self):
        self.begin_many(1)
        self.relay.allowance = 0
        tried = [m for m in range(12) if self.requests("sync", status=3, env=self.at(f"+{m * 61}"))]
        self.assertEqual(tried, [0, 1, 3, 7])

    def test_the_daily_quota_stops_posts_but_not_polls(self):
        self.begin_many(3)
        self.fail_to_move()
        self.bob.run("say", "hello")
        self.relay.quota = 0
        self.assertEqual(self.requests("sync", status=3), ["GET", "POST"])
        self.assertIn("hello", self.done.out)
        self.assertEqual(self.requests("sync", status=3, env=self.after(0.5)), ["GET"])
        self.relay.quota = 99
        self.alice.run("sync", env=self.after(2))

    def test_a_slow_relay_is_read_and_then_gets_a_few_posts(self):
        self.begin_many(8)
        self.fail_to_move()
        self.relay.answer = 500
        for _ in range(4):  # so that the first match alone takes more time than there is
            self.alice.run("say", "m0", "x" * 1000, status=3)
        self.alice.configure({"net.timeout": 1})
        self.relay.answer, self.relay.lag = self.relay.serve, 0.7
        methods = self.requests("sync", status=3, env=self.after(0.5))
        self.assertEqual((methods[0], methods[-1]), ("GET", "POST"))
        self.assertLessEqual(len(methods), 5)

    def test_pause_all_saves_every_match_before_it_sends(self):
        self.begin_many(4)
        self.alice.configure({"net.timeout": 1})
        phases = []

        def look_and_hang(handler):
            phases.extend(state["phase"] for state in self.alice.json("status"))
            self.relay.hang(handler)

        self.relay.script, self.relay.answer = [self.relay.serve], look_and_hang
        self.assertEqual(self.requests("pause", "--all", status=3), ["GET", "POST"])
        self.assertEqual(phases, ["paused"] * 4)

    def test_a_channel_that_asks_for_a_wait_gets_it_from_every_match(self):
        hook = self.receiver()
        for name in "ab":
            self.alice.run("new", name, "x", "--webhook", "slack+" + hook.url)
        self.alice.run("new", "c", "x", "--webhook", f"slack+{hook.root}/another")
        hook.requests, hook.script = [], [(429, {"Retry-After": "30"}, b"")]
        for name, status in ("a", 3), ("b", 3), ("c", 0):
            self.alice.run("move", name, "3", status=status)
        self.assertEqual(len(hook.requests), 2)
        self.alice.run("send", env=self.at("+31"))


class Expiry(RelayCase):
    def setUp(self):
        super().setUp()
        self.begin_many(1)
        self.rung = len(self.relay.ringing())

    def delivery(self, hours):
        return self.alice.json("status", "m0", env=self.after(hours))["delivery"]

    def test_players_who_sync_once_a_day_meet(self):
        self.alice.run("move", "3")
        self.assertIn("played bar/3", self.bob.run("sync", env=self.after(83)).out)

    def test_a_turn_that_is_forgotten_is_sent_again_for_as_long_as_the_match_is_live(self):
        self.alice.configure({"remind.silence": "off"})
        self.alice.run("move", "3")
        self.assertEqual(self.delivery(85), "delivered")  # a receipt may be waiting
        for hours in 85, 40 * 24:
            self.assertEqual(self.requests("status", env=self.after(hours)), ["GET", "POST"])
        self.assertEqual(self.delivery(40 * 24 + 83), "delivered")
        self.assertIn("played bar/3", self.bob.run("sync", env=self.after(43 * 24)).out)
        self.assertEqual(len(self.relay.ringing()), self.rung + 1)

    def test_send_repeats_what_is_forgotten_without_a_fetch(self):
        self.alice.run("move", "3")
        self.assertEqual(self.requests("send", env=self.after(83)), [])
        self.assertIn("POST", self.requests("send", env=self.after(85)))

    def test_the_next_fetch_makes_up_for_a_restart_with_one_quiet_message(self):
        self.alice.run("move", "3")
        self.assertEqual(self.requests("sync", env=self.after(13)), ["GET"])
        self.relay.messages.clear()
        self.assertEqual(self.requests("sync", env=self.after(14)), ["GET", "POST"])
        self.assertEqual(self.requests("sync", env=self.after(27)), ["GET"])
        self.assertIn("played bar/3", self.bob.run("sync", env=self.after(90)).out)
        self.assertEqual(len(self.relay.ringing()), self.rung + 1)

    def test_a_server_without_delays_keeps_it_for_twelve_hours(self):
        self.relay.script = [self.relay.serve, 400]
        self.alice.run("move", "3")
        self.assertEqual(self.requests("send", env=self.after(11)), [])
        self.assertIn("POST", self.requests("send", env=self.after(13)))

    def test_a_failure_between_the_copy_and_the_turn_rings_once(self):
        self.relay.script = [self.relay.serve, self.relay.serve, 502]
        self.alice.run("move", "3", status=3)
        self.relay.script = [502]
        self.alice.run("send", status=3)
        self.alice.run("send")
        self.assertEqual(
            (self.delivery(80), len(self.relay.ringing())), ("delivered", self.rung + 1)
        )

    def test_a_rematch_outlasts_the_twelve_hours_too(self):
        self.alice.run("resign")
        self.alice.run("rematch")
        self.assertIn("grasshopper accept", self.bob.run("sync", env=self.after(60)).out)


class Watching(RelayCase):
    def watch(self, **options):
        self.relay.requests.clear()
        self.output = self.scratch / "output"
        with self.output.open("w") as output:
            self.watcher = self.alice.start(
                "sync", "--watch", stdout=output, stderr=output, **options
            )
        self.addCleanup(self.watcher.communicate)
        self.addCleanup(self.watcher.terminate)

    def see(self, text):
        wait_until(lambda: text in self.output.read_text(), repr(text))

    def test_one_stream_serves_all_matches_and_follows_new_ones(self):
        self.begin_many(3)
        self.watch()
        wait_until(lambda: self.relay.streams == 1, "a stream")
        self.bob.run("say", "hello")
        self.see("hello")
        code = self.alice.run("invite", "carol", "--webhook", self.relay.url).out
        carol = self.new_home("carol")
        carol.run("receive", input=code)
        wait_until(lambda: self.relay.streams == 2, "a new stream")
        carol.run("accept")
        self.see("carol accepted")

    def test_a_stream_that_brought_news_is_opened_again_without_a_growing_wait(self):
        self.begin_many(1)
        self.watch()
        for number in range(1, 6):  # the fifth wait would be longer than the test's patience
            wait_until(lambda: self.relay.streams == number, "a stream")
            self.bob.run("say", f"hello{number}")
            self.see(f"hello{number}")
            time.sleep(2)
            self.relay.restarts += 1

    def test_a_forbidden_topic_is_left_out_of_the_stream(self):
        self.begin_many(2)
        self.forbid_first_topic()
        self.watch()
        wait_until(lambda: self.relay.streams == 1, "a stream")
        self.bob.run("say", "hello")
        self.see("hello")
        self.assertEqual(self.output.read_text().count("HTTP 403"), 1)

    def count_an_hours_requests(self):
        """A timed match's reminder tells when the hour is over, on a clock that runs fast."""
        self.alice.run("new", "a", "b", "--clock", "1h")
        self.watch(env=self.at("+0 x600"))
        self.see("a-b: ")
        return len(self.relay.requests)

    def test_an_idle_hour_costs_fewer_than_twenty_requests(self):
        self.begin_many(12)
        self.assertLess(self.count_an_hours_requests(), 20)

    def test_so_does_one_with_a_server_that_ends_every_stream(self):
        self.begin_many(1)
        self.relay.answer = 200
        self.assertLess(self.count_an_hours_requests(), 20)
