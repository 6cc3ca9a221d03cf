"""After an outage, a person gets one message with the present state and every remark."""

from tests.harness import PairCase
from tests.mailing import GuestCase, MailCase, body, reply, sentences

OUTAGE = {"MAIL": "421 come back later"}


class Guests(GuestCase):
    def setUp(self):
        super().setUp()
        self.invite()
        self.answer("3")
        self.before = self.last_mail()
        self.smtp.mails.clear()
        self.smtp.refusals = OUTAGE

    def recover(self, moment="+5d"):
        self.smtp.refusals = {}
        self.home.run("sync", env=self.at(moment))
        (mail,) = self.smtp.mails
        return mail

    def test_one_mail_has_the_board_the_offer_and_all_remarks(self):
        self.home.run("move", "4", "--say", "first", status=3)
        self.home.run("draw", "offer", status=3)
        self.home.run("say", "second", status=3)
        mail = self.recover("+9d")  # long enough for a reminder
        self.assertRegex(
            sentences(mail), '^alice offered a draw.*"first" alice: "second" Before.*bar/4'
        )
        self.assertIn("Legal moves:", body(mail))
        for text in body(mail), "Lovely weather\n\n" + body(mail):  # quoted without marks
            self.assertEqual(self.answer(text, to=mail, env=self.at("+9d"))["ply"], 2)
            self.assertNotIn("may mean", self.said)
        self.assertEqual(self.answer("3/9", env=self.at("+9d"))["ply"], 3)

    def test_a_yes_may_be_meant_for_a_question_that_came_with_the_offer(self):
        self.home.run("say", "Are you well?", status=3)
        self.home.run("draw", "offer", status=3)
        self.recover("+1h")
        self.assertIsNone(self.answer("yes", env=self.at("+1h"))["result"])
        self.assertEqual(self.answer("yes", env=self.at("+1h"))["result"], "draw")

    def test_answers_that_waited_go_as_one_with_the_news(self):
        for text in "help", "Are you there", "Hello again":
            self.drop(reply(self.before, text))
            self.home.run("sync", status=3)
        self.home.run("move", "4", "--say", "sorry", status=3)
        text = sentences(self.recover())
        for part in "alice played bar/4", 'alice: "sorry"', "backgammon without dice":
            self.assertIn(part, text)
        self.assertNotIn("Hello again", text)

    def test_a_corrected_address_gets_what_the_wrong_one_was_owed(self):
        self.smtp.refusals = {"RCPT": "550 5.1.1 nobody here"}
        for remark in "one", "two":
            self.home.run("say", remark, status=3)
        self.home.run("route", "add", "--guest", "--mail", "robert@game.test")
        mail = self.recover("+0")
        self.assertEqual(mail["To"].addresses[0].addr_spec, "robert@game.test")
        self.assertRegex(sentences(mail), '"one" alice: "two"')

    def test_a_guest_who_comes_back_gets_what_was_said_meanwhile(self):
        self.smtp.refusals = {}
        self.answer("stop", to=self.before)
        self.home.run("move", "4", "--say", "one")
        self.home.run("say", "two")
        self.answer("board")
        self.assertEqual(len(self.smtp.mails), 2)
        self.assertRegex(sentences(self.last_mail()), '"one" alice: "two".*alice played bar/4')


class Stores(MailCase, PairCase):
    STYLES = "slack+", "discord+", "ntfy+"

    def fail_to_send(self, *commands):
        self.hooks = {style: self.receiver() for style in ("", *self.STYLES)}
        for hook in self.hooks.values():
            hook.answer = 503
        self.smtp.refusals = OUTAGE
        routes = [f"--webhook={style}{hook.url}" for style, hook in self.hooks.items()]
        self.alice.run("route", "--default", "add", "--mail=bob@game.test", *routes)
        self.alice.run("invite", "bob", "--as=white", status=3)
        for command in commands:
            self.alice.run(*command, status=3)
        for hook in self.hooks.values():
            hook.answer, hook.requests = 200, []
        self.smtp.refusals = {}
        self.alice.run("send")

    def messages(self, style):
        posts = [request for request in self.hooks[style].requests if request.method == "POST"]
        return [post.body for post in posts if "Delay" not in post.headers]

    def check_catching_up(self, name, messages):
        bob = self.new_home("bob", f"by {name}")
        for message in messages:
            bob.run("receive", input=message)
        self.assertEqual(
            bob.run("log").out.count("made a remark"), len(self.alice.json("log")["log"])
        )

    def test_chats_and_mail_get_one_message_and_a_plain_webhook_every_event(self):
        self.fail_to_send(("say", "one"), ("say", "two"))
        types = [request.json["type"][6:] for request in self.hooks[""].requests]
        self.assertEqual(types, ["created", "remarked", "remarked"])
        for style in self.STYLES:
            (message,) = self.messages(style)
            words = b"" if style == "ntfy+" else b"alice: .{1,2}one.*alice: .{1,2}two.*"
            self.assertRegex(message, b"(?s)" + words + b"invites bob")
            self.check_catching_up(style, [message])
        (mail,) = self.smtp.mails
        self.check_catching_up("mail", [bytes(mail)])

    def test_what_one_chat_message_cannot_hold_goes_in_more(self):
        self.fail_to_send(*[("say", f"{number} {'x' * 300} end") for number in range(20)])
        for style in self.STYLES:
            messages = self.messages(style)
            self.assertIn(len(messages), range(2, 12), style)
            if style != "discord+":  # which gets the code as a file
                self.assertLess(max(map(len, messages)), 4096, style)
            self.check_catching_up(style, messages)
        self.assertEqual(sentences(self.last_mail()).count(" end"), 20)
