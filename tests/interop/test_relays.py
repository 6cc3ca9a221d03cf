"""Turns through the real ntfy server, and through Debian's webhook daemon."""

import json
import re
import shlex
import subprocess
import threading
import urllib.request

from tests.chats import start_chat
from tests.harness import PROGRAM, RESULT, SHORT_GAME, SHORT_SETUP, PairCase, wait_until
from tests.interop.servers import free_port, serve, start_ntfy
from tests.linking import PAGE, Holder
from tests.manual import example

DIRECT = urllib.request.build_opener(urllib.request.ProxyHandler({}))
METRICS = "enable-metrics: true\n"
TWIN = "-keep"


class Ntfy(PairCase):
    def restart(self, settings="", **options):
        """It then has forgotten everything."""
        self.server.stop()
        self.server = start_ntfy(self, settings, self.server.port, **options)

    def setUp(self):
        super().setUp()
        self.server = start_ntfy(self)
        route = f"ntfy+{self.server.url}"
        invitation = self.alice.run(
            "invite", "bob", "--as", "white", *SHORT_SETUP, "--webhook", route
        ).out
        self.topic = re.search(r"http://\S+/grasshopper-[0-9a-f]{32}", invitation)[0]
        self.bob.run("receive", input=invitation)
        self.bob.run("accept")
        self.alice.run("sync")
        self.bob.run("sync")

    def public_settings(self):
        """Those of ntfy.sh, which streams a message at once and stores it in a batch."""
        batches = 'cache-batch-size: 100\ncache-batch-timeout: "1500ms"\n'
        return f'{batches}cache-file: "{self.scratch}/cache.db"\n'

    def messages(self, query="", twin=""):
        with DIRECT.open(f"{self.topic}{twin}/json?poll=1{query}") as answer:
            return [json.loads(line) for line in answer]

    def lasting(self):
        return self.messages("&scheduled=1", TWIN)

    def count_published(self):
        with DIRECT.open(f"{self.server.url}/metrics") as answer:
            return int(re.search(rb"\nntfy_messages_published_success (\d+)", answer.read())[1])

    def ringing(self):
        return [m["message"] for m in self.messages() if m.get("priority", 3) > 1]

    def test_a_whole_game_rings_once_a_move(self):
        self.play_whole_game(lambda _, other: other.run("sync"))
        self.assertEqual(len(self.ringing()), self.agreed()["ply"] + 2)
        count = len(self.messages())
        for home in self.alice, self.bob, self.alice:
            self.assertEqual(home.run("sync"), (0, "", ""))
            self.assertEqual(home.json("status", "alice-bob")["delivery"], "the opponent has it")
        self.assertEqual(len(self.messages()), count)

    def test_a_whole_game_with_a_chat_beside_it_needs_nothing_but_move(self):
        chat, ann, ben = start_chat(self, "teams"), self.new_home("ann"), self.new_home("ben")
        routes = "--webhook", f"ntfy+{self.server.url}", "--webhook", chat.url
        ben.run("receive", input=ann.json("invite", "ben", *SHORT_SETUP, *routes)["code"])
        ben.run("accept", "--webhook", chat.url)
        for ply, move in enumerate(SHORT_GAME["moves"]):
            self.assertEqual((ann if ply % 2 else ben).run("move", move).err, "")
        for home in ann, ben:
            state = home.json("status", "--all", "--fetch")[0]
            self.assertEqual([state[key] for key in RESULT], [SHORT_GAME[key] for key in RESULT])
        invitation, *others = ["TURN" in post.fixed for post in chat.shown]
        self.assertEqual((invitation, others), (True, [False] * (len(SHORT_GAME["moves"]) + 1)))

    def test_what_a_restart_has_lost_is_published_again_quietly_until_it_has_a_receipt(self):
        self.alice.run("move", "1")
        self.restart()
        self.assertEqual(self.alice.run("sync", env=self.at("+1m")), (0, "", ""))
        self.assertEqual((len(self.lasting()), self.messages()), (1, []))
        self.bob.run("sync")
        self.assertEqual(self.agreed()["ply"], 1)

        self.restart()  # the receipt too, so the turn goes again and brings another
        self.alice.run("sync", env=self.at("+2m"))
        self.bob.run("sync", env=self.at("+2m"))
        self.alice.run("sync", env=self.at("+3m"))
        self.restart()
        self.alice.run("sync", env=self.at("+3d"))
        self.assertEqual(self.lasting(), [])

    def test_each_player_has_one_lasting_message_and_no_phone_lists_it(self):
        for ply, move in enumerate("123456"):
            (self.bob if ply % 2 else self.alice).run("move", move)
        self.alice.run("sync")
        self.assertEqual(len(self.lasting()), 2)
        self.assertEqual([m["message"] for m in self.messages("&scheduled=1")], self.ringing())

    def test_a_server_that_keeps_nothing_has_delivered_nothing(self):
        self.restart('cache-duration: "0"\n')
        self.assertIn("keeps no messages", self.alice.run("move", "1", status=None).err)
        self.alice.run("sync", status=None)
        self.assertEqual(self.alice.json("status", "bob")["delivery"], "not delivered")

    def test_a_path_before_the_topic_posts_nothing(self):
        self.restart(METRICS)
        route = f"ntfy+{self.server.url}/games/secret-topic"
        done = self.alice.run("invite", "carol", "--webhook", route, status=None)
        self.assertEqual((done.status > 0, "only the topic" in done.err), (True, True))
        self.alice.run("route", "carol", "test", status=None)
        self.assertEqual(self.count_published(), 0)

    def test_a_move_that_is_not_listed_yet_is_not_taken_for_lost(self):
        self.restart(METRICS + self.public_settings())
        self.alice.run("invite", "bob", "--name=timed", "--as=white", "--clock=3d")
        wait_until(lambda: "timed" in self.bob.run("sync").out, "the invitation")
        self.bob.run("accept", "timed")
        wait_until(lambda: "accepted" in self.alice.run("sync").out, "the acceptance")
        self.alice.run("remove", "alice-bob")
        count, rung = self.count_published(), len(self.ringing())
        self.alice.run("move", "timed", "1")

        def is_listed():
            self.assertNotIn("anew", self.alice.run("sync").out)
            return any("bar/1" in text for text in self.ringing()[rung:])

        wait_until(is_listed, "ntfy to store the move")
        self.alice.run("sync", env=self.at("+1m"))
        self.assertEqual(self.count_published(), count + 2)

    def test_a_turn_outlasts_the_servers_memory_with_no_sender_online(self):
        self.restart('cache-duration: "5s"\nmanager-interval: "5s"\n')
        self.alice.run("move", "1")
        self.assertEqual(len(self.ringing()), 1)
        wait_until(lambda: not self.messages(), "ntfy to forget the move")
        self.assertIn("alice played bar/1", self.bob.run("sync").out)
        self.assertEqual(self.bob.run("sync"), (0, "", ""))
        self.assertEqual((len(self.lasting()), self.messages()), (2, []))

    def test_publishing_a_result_again_ends_after_a_fortnight(self):
        self.alice.run("resign")
        self.restart()
        self.alice.run("sync", env=self.at("+15d"))
        self.assertEqual((self.lasting(), self.messages()), ([], []))
        self.alice.run("send", "alice-bob", "--again")
        self.assertEqual(len(self.ringing()), 1)

    def test_many_topics_are_one_request_and_a_429_is_the_last(self):
        cache = f'cache-file: "{self.scratch}/cache.db"\n'
        self.restart(cache)
        for number in range(30):
            self.alice.run("invite", f"p{number}", "--webhook", f"ntfy+{self.server.url}")
        self.restart(cache + 'visitor-request-limit-replenish: "1h"', burst=5)
        self.bob.run("say", "hello")  # with its poll and its copy
        self.assertIn("hello", self.alice.run("sync").out)  # and a receipt
        self.assertIn("HTTP 429 (limit reached", self.alice.run("sync", status=3).err)
        self.assertIn("has asked for fewer", self.alice.run("sync", status=3).err)

    def watch(self):
        watcher = self.alice.start("sync", "--watch")
        self.addCleanup(watcher.communicate)
        self.addCleanup(watcher.terminate)
        watchdog = threading.Timer(60, watcher.terminate)  # a poll would come after ten minutes
        watchdog.start()
        self.addCleanup(watchdog.cancel)
        return watcher

    def test_watch_hears_of_each_turn_from_a_server_that_stores_in_batches(self):
        self.restart(self.public_settings())
        watcher = self.watch()
        for number in range(8):
            self.bob.run("say", f"word{number}")
            self.assertTrue(any(b"word%d" % number in line for line in watcher.stdout), number)

    def test_watch_hears_of_a_turn_that_was_still_being_stored_when_it_began(self):
        self.restart(self.public_settings())
        self.bob.run("say", "early")
        self.assertTrue(any(b"early" in line for line in self.watch().stdout))

    def test_watch_hears_of_each_turn_also_after_the_server_has_restarted(self):
        self.alice.run("invite", "carol", "--webhook", f"ntfy+{self.server.url}")
        watcher = self.watch()
        for word in "one", "two", "three":
            self.bob.run("say", word)
            self.assertTrue(any(word.encode() in line for line in watcher.stdout))
            if word == "two":
                self.restart()

    def test_long_turns_and_junk_on_the_topic(self):
        for junk in b"hello", b"BEGIN GRASSHOPPER TURN junk END GRASSHOPPER TURN":
            DIRECT.open(self.topic, junk).close()
        for _ in range(8):
            self.alice.run("say", "é" * 500)
        self.assertIn("damaged", self.bob.run("sync", status=1).err)
        self.agreed()
        self.assertEqual(self.bob.run("sync"), (0, "", ""))


class NtfyWithLogins(PairCase):
    """Nobody may do anything, but for what a test allows."""

    def setUp(self):
        super().setUp()
        settings = f'auth-file: "{self.scratch}/users.db"\nauth-default-access: "deny-all"\n'
        self.server = start_ntfy(self, settings)
        self.url = self.server.url.replace("://", "://ann:s3cret@")
        self.administer("user", "add", "ann")

    def administer(self, command, *words):
        subprocess.run(
            [self.need("ntfy"), command, "-c", self.scratch / "ntfy.yml", *words],
            env={"NTFY_PASSWORD": "s3cret"},
            check=True,
            capture_output=True,
        )

    def test_a_link_is_refused_until_its_page_could_read_it(self):
        self.administer("access", "ann", "*", "read-write")
        self.alice.configure({"link.page": PAGE, "link.relay": self.url})
        for words in ["invite", "bob", "--guest", "--link"], ["link", "--mine"]:
            error = self.alice.refused(*words)
            self.assertIn("login", error["message"])
            self.assertNotIn("s3cret", str(error))
        self.administer(*shlex.split(error["hint"].split("run: ntfy ")[1]))
        Holder(self.alice.run("invite", "bob", "--guest", "--link").out).tap("move", "bar/3")
        self.assertEqual(self.alice.json("sync")[0]["ply"], 1)

    def test_a_login_that_may_use_only_its_exact_topics_plays(self):
        for name in "one", "two":
            route = "--webhook", f"ntfy+{self.url}/{name}"
            self.administer("access", "ann", name, "read-write")
            code = self.alice.json("invite", "bob", "--as=white", "--name", name, *route)["code"]
            self.bob.run("receive", input=code)
            self.bob.run("accept", name, *route)
            for home, move in (self.alice, "3"), (self.bob, "4"):
                self.assertEqual(home.run("move", name, move).err, "")
            self.assertEqual(self.alice.run("sync").err, "")
            self.assertEqual(self.agreed(name)["ply"], 2)


class WebhookDaemon(PairCase):
    def listen(self, home):
        """Serves the hook that the manual gives, and returns its URL."""
        hooks = example("man/grasshopper-post.7", '[{"id"')
        path, port = self.scratch / f"{home.path.name}.hooks", free_port()
        path.write_text(hooks.replace("/usr/local/bin/grasshopper", PROGRAM))
        serve(
            self,
            port,
            self.need("webhook"),
            "-ip",
            "127.0.0.1",
            "-port",
            port,
            "-hooks",
            path,
            env=home.env,
        )
        return f"http://127.0.0.1:{port}/hooks/{json.loads(hooks)[0]['id']}"

    def test_a_whole_game_from_one_webhook_into_the_other_store(self):
        hers, his = self.listen(self.alice), self.listen(self.bob)
        self.alice.run(
            "invite", "bob", "--as", "white", *SHORT_SETUP, "--webhook", his, "--reply-to", hers
        )
        self.bob.run("accept")
        self.play_whole_game(lambda *_: None)
        self.alice.run("route", "test")

    def test_plans_answer_each_other_without_waiting_for_a_time_out(self):
        hers, his = self.listen(self.alice), self.listen(self.bob)
        self.alice.run("invite", "bob", "--as", "white", "--webhook", his, "--reply-to", hers)
        self.bob.run("accept")
        self.bob.run("plan", "1", "2", "3", "4")
        self.alice.run("move", "1")
        self.alice.run("move", "3")
        self.assertEqual(self.agreed()["ply"], 4)

    def test_a_turn_that_the_other_store_cannot_take_stays_owed(self):
        self.begin("--webhook", self.listen(self.bob))
        self.bob.run("remove", "alice-bob")
        self.assertIn("HTTP 500", self.alice.run("move", "1", status=3).err)
        self.bob.run("restore", "alice-bob")
        self.alice.run("send")
        self.assertEqual(self.agreed()["ply"], 1)
