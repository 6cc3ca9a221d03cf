"""Team chats, against stand-ins that enforce each service's rules."""

from tests.chats import SERVICES, start_chat
from tests.harness import ABOUT_TO_WIN, Case, PairCase
from tests.relay import start_relay

CODE = "BEGIN GRASSHOPPER TURN"
REMARK = (
    "@all <!channel> <@U1> <users/all> @**all** <at>x</at> *a* _b_ ~c~ ~~d~~ $$e$$ \\*f\\* "
    "[g](http://x.test) </pre> &amp; #town"
)


def each_style(test):
    def run(self):
        for style in SERVICES:
            with self.subTest(style):
                self.home = self.new_home("alice", style)
                test(self, style, start_chat(self, style))

    return run


class Styles(Case):
    @each_style
    def test_a_post_has_the_move_the_turn_the_deadline_and_the_board(self, style, chat):
        self.home.run("new", "alice", "bob", "--clock=3d", "--webhook", chat.route)
        self.home.run("move", "3")
        post = chat.shown[-1]
        self.assertRegex(post.words, r"alice played bar/3\. bob \(Black\) to move\. 3 days left")
        if style == "gotify":
            self.assertIn("➖➖⚪➖➖➖ 1-6", post.words)
        else:
            self.assertIn("  |/.\\/:\\/.\\/:\\/.\\/:\\||/.\\/:\\/.\\(w)/.\\/:\\|\n", post.fixed)
        self.assertEqual((post.pings, post.markup), ([], []))

    @each_style
    def test_names_and_remarks_stay_text(self, style, chat):
        self.home.run("new", "*@here*", "_<!all>_", "--name=m", "--webhook", chat.route)
        self.home.run("move", "3", "--say", REMARK + " ```")
        post = chat.shown[-1]
        self.assertEqual((post.pings, post.markup), ([], []))
        self.assertIn(f'\nFrom *@here*: "{REMARK}', post.words)

    @each_style
    def test_the_longest_post_fits_and_carries_its_code(self, style, chat):
        name = "&*" * 64
        self.home.run("invite", name, "--name=m", "--webhook", chat.route)
        chat.reason = "down"
        for _ in range(4):
            self.home.run("say", "m", "*<@" * 333, status=3)
        chat.reason = None
        self.home.run("send")
        other = self.new_home(name, f"other-{style}")
        for request, post in zip(chat.requests[:1] + chat.requests[-4:], chat.shown, strict=True):
            attached = (
                request.parts["files[0]"].get_payload() if b"turn.txt" in request.body else ""
            )
            other.run("receive", input=post.words + post.fixed + attached)
        other.run("accept")
        self.home.run("receive", input=other.run("code").out)
        other.run("receive", input=self.home.run("code").out)
        self.assertEqual(other.matches(), self.home.matches())

    @each_style
    def test_a_refusal_gives_the_services_reason(self, style, chat):
        chat.reason = "the channel is closed"
        done = self.home.run("new", "a", "b", "--webhook", chat.route, status=3)
        self.assertIn("HTTP 400 (the channel is closed)", done.err)
        self.assertNotIn("s3cret", done.err)

    @each_style
    def test_a_player_is_pinged_on_their_turn(self, style, chat):
        user = chat.service.user
        options = "--webhook", chat.route, "--mention", f"Bob={user}", "--mention", "alice=42"
        if not user:
            self.assertEqual(
                self.home.refused("new", "a", "b", *options, status=2)["code"], "usage"
            )
            return
        self.home.run("new", "alice", "bob", *options)
        self.home.play("3", "4")
        self.assertEqual([post.pings for post in chat.shown], [["42"], [user], ["42"]])
        self.assertEqual(chat.shown[-1].markup, [])

    def test_plain_json_shows_its_words_where_a_chat_reads_text(self):
        for style in "rocketchat", "matrix":
            chat = start_chat(self, style)
            self.home.run("new", "a", "b", "--name", style, "--webhook", chat.url)
            self.home.run("move", style, "3", "--say", REMARK)
            post = chat.shown[-1]
            self.assertEqual((post.pings, post.markup), ([], []))
            self.assertRegex(post.words, "a played bar/3")
            self.assertIn(REMARK, post.words)
            self.assertIn(REMARK, chat.requests[-1].json["data"]["text"])

    def test_telegram_is_left_alone_for_as_long_as_it_asks(self):
        chat = start_chat(self, "telegram")
        chat.script = [(429, {}, b'{"parameters": {"retry_after": 40}}')]
        self.assertIn("40 s", self.home.run("new", "a", "b", "--webhook", chat.url, status=3).err)


class Addresses(Case):
    def kind_of(self, url):
        routes = self.home.json("route", "--default", "add", "--webhook", url)["routes"]
        self.home.run("route", "--default", "remove", "1")
        return routes[0]["kind"]

    def test_a_service_is_known_by_its_address(self):
        flow = "/powerautomate/automations/direct/workflows/1/triggers/manual/paths/invoke?sp=%2F"
        for url, kind in {
            "https://Hooks.Slack.com/services/T/B/x": "slack",
            "https://hooks.slack-gov.com/services/T/B/x": "slack",
            "https://discord.com/api/webhooks/1/x/slack": "slack",
            "https://discord.com/api/webhooks/1/x?thread_id=2": "discord",
            f"https://a.example.com:443{flow}": "teams",
            "https://api.telegram.org/bot1:x/sendMessage?chat_id=2": "telegram",
            "https://chat.googleapis.com/v1/spaces/A/messages?key=x": "gchat",
            "https://a.example.org/api/v1/external/slack_incoming?api_key=x": "zulip",
            "https://a.example.org/hooks/" + "x1" * 13: "mattermost",
            "json+https://a.example.org/hooks/" + "x1" * 13: "json",
            "https://a.example.org/hooks/choose-a-long-secret": "json",
            "https://a.example.org/?to=/api/v1/external/slack_incoming": "json",
            "https://hooks.slack.com.example.org/services/T/B/x": "json",
            "https://hooks.slack.com@example.org/services/T/B/x": "json",
            "https://NTFY.sh": "ntfy",
            "Matrix+https://a.example.org/webhook/x": "matrix",
        }.items():
            self.assertEqual(self.kind_of(url), kind, url)

    def test_an_unknown_style_lists_the_styles(self):
        error = self.home.refused(
            "new", "a", "b", "--webhook", "msteams+https://example.org/s3cret"
        )
        self.assertEqual([style for style in SERVICES if f" {style}+" not in error["message"]], [])
        self.assertNotIn("s3cret", str(error))

    def test_a_400_suggests_a_style(self):
        for style, path in ("gotify", None), ("gchat", None), ("mattermost", "/hooks/x"):
            chat = start_chat(self, style)
            url = chat.root + path if path else chat.url
            done = self.home.run("new", style, "b", "--webhook", url, status=3)
            self.assertIn(f"add it again as {style}+URL", done.err)
        hook = self.receiver()
        hook.answer = 400
        self.assertIn("slack+", self.home.run("new", "a", "b", "--webhook", hook.url, status=3).err)


class Mentions(Case):
    def setUp(self):
        super().setUp()
        self.chat = start_chat(self, "slack")
        self.new = "new", "alice", "bob", "--webhook", self.chat.route

    def test_only_who_is_to_move_or_to_answer_is_pinged(self):
        self.home.run(*self.new, "--mention=alice=A", "--mention=bob=@B")
        for line in "say hello", "draw offer", "draw decline --as bob", "pause", "resign":
            self.home.run(*line.split())
        self.assertEqual(
            [post.pings for post in self.chat.shown], [["A"], [], ["B"], ["A"], [], []]
        )

    def test_an_id_alone_is_pinged_in_every_post(self):
        self.home.run(*self.new, "--position", ABOUT_TO_WIN, "--mention=X", "--mention=alice=A")
        self.home.run("move", "off")
        self.assertEqual([post.pings for post in self.chat.shown], [["X", "A"], ["X"]])

    def test_a_mention_that_could_ping_nobody_is_refused(self):
        for mentions, cause in (
            (["bobb=B"], "the players are alice and bob"),
            (["bob=<!channel>"], "not a user ID"),
            (["=B"], "not a user ID"),
            (["bob=B", "Bob=C"], "twice for Bob"),
        ):
            options = [f"--mention={mention}" for mention in mentions]
            self.assertIn(cause, self.home.refused(*self.new, *options)["message"])


class Beside(PairCase):
    """A chat beside another route."""

    def setUp(self):
        super().setUp()
        self.chat = start_chat(self, "slack")
        self.hook = "--webhook", self.chat.route

    def codes(self):
        return [CODE in post.fixed for post in self.chat.shown]

    def test_only_the_invitation_has_a_code_where_a_folder_carries_the_turns(self):
        self.alice.run("invite", "bob", "--folder", self.scratch, *self.hook)
        self.bob.run("accept", "--folder", self.scratch, *self.hook)
        self.bob.run("move", "3")
        self.alice.run("move", "4")
        self.assertEqual(self.codes(), [True, False, False, False])

    def test_the_code_stays_for_an_opponent_who_does_not_use_the_other_route(self):
        relay = start_relay(self)
        routes = "--folder", self.scratch, "--webhook", relay.url, *self.hook
        self.begin(*routes, accept=["--no-reply-route"])
        self.alice.run("move", "3")
        self.assertEqual(self.bob.json("receive", input=self.chat.shown[-1].fixed)["ply"], 1)

    def test_the_terminal_has_the_code_when_only_the_chat_was_reached(self):
        relay = start_relay(self)
        self.begin("--webhook", relay.url, *self.hook)
        relay.script = [relay.serve, 500]
        self.assertIn(CODE, self.alice.run("move", "3", status=3).out)
        self.assertEqual(self.codes(), [True, False])

    def test_naming_a_chat_keeps_the_persons_relay(self):
        self.begin("--webhook", start_relay(self).url)
        self.alice.run("invite", "bob", "--name=second", *self.hook)
        self.assertIn("second", self.bob.run("status").out)
        state = self.bob.json("accept", *self.hook)
        self.assertEqual(sorted(route["kind"] for route in state["routes"]), ["ntfy", "slack"])

    def test_an_invitation_with_only_a_chat_says_how_to_avoid_pasting(self):
        self.assertIn("avoid pasting", self.alice.run("invite", "bob", *self.hook).out)
        shown = self.alice.run("invite", "carol", *self.hook, "--folder", self.scratch).out
        self.assertNotIn("avoid pasting", shown)
