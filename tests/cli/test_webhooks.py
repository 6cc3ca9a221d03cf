"""Webhooks, against receivers on loopback."""

import base64
import hashlib
import hmac
import socket
import struct
import time

from tests.harness import ABOUT_TO_WIN, SHORT_GAME, Case, sweep, wait_until

KEY = bytes(range(24))
SECRET = "whsec_" + base64.b64encode(KEY).decode()


class HookCase(Case):
    def setUp(self):
        super().setUp()
        self.hook = self.receiver()

    def start(self, style="", *options, players=("alice", "bob")):
        self.home.run("new", *players, "--webhook", style + self.hook.url, *options)
        self.hook.requests.clear()

    def plies(self, hook=None):
        return [request.json["data"]["ply"] for request in (hook or self.hook).requests]


class Plain(HookCase):
    def test_each_move_of_a_whole_game_is_announced_and_signed(self):
        self.home.run("config", "set", "webhook.secret", SECRET)
        self.home.run(
            "new", "Zoë", "bob", "--checkers", SHORT_GAME["checkers"], "--webhook", self.hook.url
        )
        self.home.play(*SHORT_GAME["moves"])
        events = [request.json for request in self.hook.requests]
        moved = ["match.moved"] * (len(SHORT_GAME["moves"]) - 1)
        self.assertEqual([e["type"] for e in events], ["match.created", *moved, "match.ended"])
        self.assertEqual([e["data"]["last_move"] for e in events[1:]], SHORT_GAME["moves"])
        self.assertIn("Zoë played", events[1]["data"]["text"])
        for request in self.hook.requests:
            id, stamp = request.headers["webhook-id"], request.headers["webhook-timestamp"]
            mac = hmac.digest(KEY, f"{id}.{stamp}.".encode() + request.body, hashlib.sha256)
            self.assertEqual(
                request.headers["webhook-signature"], "v1," + base64.b64encode(mac).decode()
            )
        self.assertEqual(len({r.headers["webhook-id"] for r in self.hook.requests}), len(events))

    def test_the_secret_may_come_from_the_environment(self):
        self.start()
        self.home.run("move", "1")
        self.home.run("move", "2", env={"GRASSHOPPER_WEBHOOK_SECRET": SECRET})
        self.assertEqual(
            ["webhook-signature" in r.headers for r in self.hook.requests], [False, True]
        )
        self.home.run("move", "3", env={"GRASSHOPPER_WEBHOOK_SECRET": "hunter2"}, status=3)

    def test_a_secret_that_others_can_read_is_not_used(self):
        self.start()
        self.home.run("config", "set", "webhook.secret", SECRET)
        (self.home.path / "config").chmod(0o644)
        self.assertIn("chmod 600", self.home.run("move", "1", status=3).err)

    def test_default_routes_join_those_of_a_new_match(self):
        other = self.receiver()
        self.home.run("route", "--default", "add", "--webhook", other.url)
        self.start()
        self.home.run("move", "1")
        self.assertEqual((self.plies(), self.plies(other)), ([1], [0, 1]))
        self.home.run("route", "remove", "1")
        self.home.run("move", "2")
        self.assertEqual((self.plies(), self.plies(other)), ([1, 2], [0, 1]))
        self.assertEqual(len(self.home.json("route", "--default", "list")["routes"]), 1)

    def test_route_test_sends_a_trial_in_every_style(self):
        styles = [
            f"--webhook={style}{self.hook.url}" for style in ("", "slack+", "discord+", "ntfy+")
        ]
        self.home.run("route", "--default", "add", *styles)
        self.home.run("route", "--default", "test")
        tried = [(request.method, b"trial" in request.body) for request in self.hook.requests]
        self.assertEqual(tried, [("POST", True)] * 3 + [("GET", False), ("POST", True)])
        self.hook.answer = 500
        self.assertIn("HTTP 500", self.home.run("route", "--default", "test", "2", status=3).err)

    def test_the_url_is_never_shown_or_kept_in_the_match(self):
        self.hook.answer = (500, {}, self.hook.url.encode())
        url = self.hook.url.replace("//", "//me:s3cret@") + "?key=s3cret"
        shown = []
        for name, form in ("plain", []), ("json", ["--json"]):
            for status, *words in (
                [3, "new", "a", "b", "--name", name, "--webhook", url],
                [3, "move", name, "1"],
                [0, "status", name],
                [0, "route", name, "list"],
                [3, "route", name, "test"],
                [3, "send"],
                [1, "route", name, "add", "--webhook", "ftp" + url],
                [2, "route", name, "add", url],
                [2, "new", "a", "b", "--webhok=" + url],
            ):
                shown += self.home.run(*words, *form, status=status)[1:]
        bodies = [r.body for r in self.hook.requests] + list(self.home.matches().values())
        self.assertNotIn("s3cret", "".join(shown) + b"".join(bodies).decode())

    def test_loopback_is_not_sent_through_a_proxy(self):
        proxy = self.receiver()
        self.start()
        self.home.run("move", "1", env={"http_proxy": proxy.root})
        self.assertEqual((self.plies(), proxy.requests), ([1], []))


class Failing(HookCase):
    def test_what_is_owed_goes_later_in_order_and_under_the_same_id(self):
        self.start()
        self.hook.answer = 500
        self.assertEqual(self.home.json("move", "1", status=3)["delivery"], "not delivered")
        self.home.run("move", "2", status=3)
        self.assertIn("not delivered", self.home.run("status").out)
        self.assertIn("HTTP 500", self.home.run("status", "alice-bob").out)
        self.home.run("send", status=3)
        self.hook.answer = 200
        self.home.run("move", "3")
        self.assertEqual(self.plies(), [1, 1, 1, 1, 2, 3])
        self.assertEqual(len({(r.headers["webhook-id"], r.body) for r in self.hook.requests}), 3)
        self.home.run("send")
        self.home.run("send", "--again")
        self.assertEqual(self.plies()[6:], [3])

    def test_the_last_move_of_a_match_stays_owed(self):
        self.start("", "--position", ABOUT_TO_WIN)
        self.hook.script = [503]
        self.home.run("move", "off", status=3)
        self.home.run("rename", "alice-bob", "done")
        self.assertIn("not delivered", self.home.run("status").out)
        self.home.run("send")
        self.assertEqual((self.plies(), self.home.json("status")), ([1, 1], []))

    def test_one_dead_route_does_not_stop_another(self):
        dead = f"http://127.0.0.1:{self.closed_port()}/x"
        done = self.home.run(
            "new", "a", "b", "--webhook", dead, "--webhook", self.hook.url, status=3
        )
        self.assertIn("could not connect", done.err)
        self.assertEqual(self.plies(), [0])

    def test_the_move_is_saved_and_unlocked_while_an_endpoint_hangs(self):
        self.start()
        self.home.run("config", "set", "net.timeout", "60")
        self.hook.script = [self.hook.hang]
        mover = self.home.start("move", "1")
        wait_until(lambda: self.hook.requests, "the first notice")
        self.assertEqual(self.home.json("rename", "alice-bob", "other")["ply"], 1)
        self.hook.closing.set()
        mover.communicate()
        self.assertEqual(mover.returncode, 3)

    def test_endpoints_that_hang_drip_or_reset_cost_a_bounded_wait(self):
        def drip(handler):
            handler.wfile.write(b"HTTP/1.1 ")
            while not self.hook.closing.wait(0.1):
                handler.wfile.write(b" ")

        def reset(handler):
            handler.connection.setsockopt(
                socket.SOL_SOCKET, socket.SO_LINGER, struct.pack("ii", 1, 0)
            )
            handler.connection.close()

        self.start()
        self.home.run("config", "set", "net.timeout", "1")
        for point, answer, cause in (
            (1, self.hook.hang, "timed out"),
            (2, drip, "timed out"),
            (3, reset, "hung up"),
        ):
            self.hook.answer = answer
            self.assertIn(cause, self.home.run("move", point, status=3).err)

    def test_an_answer_without_end_is_cut_off(self):
        megabytes = []

        def endless(handler):
            handler.wfile.write(b"HTTP/1.0 200 OK\r\n\r\n")
            while len(megabytes) < 100:
                megabytes.append(handler.wfile.write(b"x" * 2**20))

        self.start()
        self.hook.answer = endless
        self.assertNotIn("xxxx", self.home.run("move", "1").out)
        self.assertLess(len(megabytes), 100)

    def test_a_redirect_is_not_followed_and_the_new_route_takes_over(self):
        moved = self.receiver()
        self.start()
        self.hook.answer = (307, {"Location": moved.url}, b"")
        self.assertIn("has moved", self.home.run("move", "1", status=3).err)
        self.assertEqual(moved.requests, [])
        self.home.run("route", "add", "--webhook", moved.url)
        self.home.run("route", "remove", "--webhook", self.hook.url)
        self.home.run("send")
        self.assertEqual(self.plies(moved), [1])

    def test_an_address_that_is_gone_is_left_alone_until_a_test_succeeds(self):
        for style, status, tries in ("", 410, 1), ("discord+", 404, 1), ("", 404, 2):
            self.start(style)
            self.hook.answer = status
            self.home.run("move", "1", status=3)
            self.home.run("move", "2", status=3)
            self.assertEqual(len(self.hook.requests), tries)
            self.hook.answer = 200
            self.home.run("route", "test")
            self.home.run("resign")
            self.assertEqual(len(self.hook.requests), tries + (2 if style else 4))

    def test_a_short_rate_limit_is_sat_out_and_a_long_one_kept(self):
        self.start()
        self.hook.script = [(429, {}, b'{"retry_after": 0.3}')]
        self.home.run("move", "1")
        self.hook.script = [(429, {"Retry-After": "3600"}, b"")]
        self.home.run("move", "2", status=3)
        self.home.run("send", status=3)
        self.assertEqual(self.plies(), [1, 1, 2])

    def test_the_servers_reason_is_shown_as_text_and_without_the_secret(self):
        self.start("discord+")
        for answer, shown in (
            (b'{"message": "Forum posts need a thread_id", "code": 220001}', " (Forum posts need"),
            (b'{"error": {"message": "Unknown name"}}', " (Unknown name): "),
            (b"channel_is\x1b[2J\narchived", " (channel_is\ufffd[2J archived): "),
            (b"<html>Bad</html>", ": "),
            (b"Cannot POST /hook/s3cret-token", ": "),
        ):
            self.hook.answer = 400, {}, answer
            self.assertIn("HTTP 400" + shown, self.home.run("say", "hello", status=3).err)

    def test_racing_moves_are_announced_once_each_and_in_order(self):
        self.start()
        self.hook.answer = lambda handler: (
            time.sleep(0.02),
            handler.wfile.write(b"HTTP/1.0 200 OK\r\n\r\n"),
        )
        for racer in [self.home.start("move", point) for point in range(1, 7)]:
            racer.communicate()
        self.assertEqual(self.plies(), [1, 2, 3, 4, 5, 6])

    @sweep
    def test_a_fault_at_any_step_leaves_the_notice_owed_or_sent(self):
        for fault in "KILL", "ENOSPC":
            for env in self.each_fault(fault):
                self.start("", "--name", "m", "--position", ABOUT_TO_WIN)
                self.home.run("move", "m", "off", status=None, env=env)
                self.home.run("send")
                self.assertEqual(set(self.plies()), {self.home.json("remove", "m")["ply"]} - {0})


class Secure(Case):
    def test_https_needs_a_trusted_certificate_for_the_right_host(self):
        good, other = self.certificate(), self.certificate("DNS:example.org", "other")
        hook, impostor = self.receiver(certificate=good), self.receiver(certificate=other)
        self.assertIn(
            "tls.ca-file", self.home.run("new", "a", "b", "--webhook", hook.url, status=3).err
        )
        self.home.run("config", "set", "tls.ca-file", good)
        self.home.run("send")
        self.home.run("config", "set", "tls.ca-file", other)
        self.home.run("new", "c", "d", "--webhook", impostor.url, status=3)
        self.assertEqual((len(hook.requests), impostor.requests), (1, []))

    def test_a_private_authority_is_trusted_beside_the_systems(self):
        public, private = self.certificate(), self.certificate(stem="private", subject="private")
        hooks = [self.receiver(certificate=certificate) for certificate in (public, private)]
        self.home.configure({"tls.ca-file": private})
        self.home.env["SSL_CERT_FILE"] = str(public)
        self.home.run("new", "a", "b", *(f"--webhook={hook.url}" for hook in hooks))
        self.home.configure({"tls.ca-file": self.home.file("a-b")})
        self.assertIn("cannot be read", self.home.run("move", "3", status=3).err)


HOSTILE = ("@everyone <!channel> ```", "<@123> [x](https://evil.example) *&")


class Chat(HookCase):
    def post(self, style, *options, players=HOSTILE, remark="@here `a`"):
        self.start(style, "--name", f"m{len(self.home.matches())}", *options, players=players)
        self.home.run("move", "1", "--say", remark)
        self.home.run("resign")
        return next(request for request in self.hook.requests if request.method == "POST")

    def test_slack_gets_a_fenced_board_and_names_ping_nobody(self):
        body = self.post("slack+", "--mention", "U012AB3CD").json
        text = body["text"]
        self.assertEqual(body, {"text": text, "unfurl_links": False})
        self.assertTrue(text.startswith("<@U012AB3CD> "))
        self.assertNotRegex(text[12:], r"[<>]|@\w|://|&(?!amp;|lt;|gt;)")
        self.assertEqual(text.count("`"), 6)
        self.assertIn("(w)", text.split("```")[1])

    def test_google_chat_gets_the_text_alone_once_it_has_refused_more(self):
        refusal = 400, {}, b'{"error": {"message": "Unknown name \\"unfurl_links\\""}}'
        self.start("slack+")
        self.hook.script = [refusal]
        self.assertEqual(self.home.run("move", "1").err, "")
        first, second = (request.json for request in self.hook.requests)
        self.assertEqual(second, {"text": first["text"]})
        self.hook.script = [refusal, (400, {}, b"too long"), (400, {}, b"no text")]
        self.assertIn("too long", self.home.run("move", "2", status=3).err)
        self.assertIn("no text", self.home.run("sync", status=3).err)
        self.assertEqual(len(self.hook.requests), 5)

    def test_discord_pings_only_the_named_user(self):
        request = self.post("discord+", "--mention", "42")
        self.assertEqual(request.json["allowed_mentions"], {"parse": [], "users": ["42"]})
        self.assertTrue(request.path.endswith("?wait=true"))
        self.assertRegex(request.headers["User-Agent"], r"^DiscordBot \(")
        self.assertEqual(request.json["content"].count("`"), 6)
        self.assertIn(r"\[x\]", request.json["content"])
        self.assertEqual(self.post("discord+").json["allowed_mentions"], {"parse": []})
        self.home.refused(
            "new", "a", "b", "--webhook", "discord+" + self.hook.url, "--mention", "@here"
        )

    def test_ntfy_gets_plain_text_at_its_topic(self):
        request = self.post("ntfy+", players=("Zoë", "bob"))
        self.assertEqual(request.path, "/hook/s3cret-token")
        self.assertEqual(self.hook.requests[0].path, f"{request.path}/json?poll=1&since=latest")
        self.assertIn("Zoë played bar/1", request.body.decode())
        self.assertIn("⚪➖➖➖➖➖ 1-6", request.body.decode())

    def test_the_longest_names_and_remark_keep_to_the_limits(self):
        worst = {"players": ("&" * 128, "@" * 128), "remark": "*&" * 500}
        self.assertLessEqual(len(self.post("discord+", **worst).json["content"]), 2000)
        self.assertLessEqual(len(self.post("slack+", **worst).json["text"]), 4000)
        self.assertLessEqual(len(self.post("ntfy+", **worst).body), 4095)
