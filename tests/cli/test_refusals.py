"""The rarer ways in which files, settings and requests are wrong."""

import json

from tests.harness import Case, PairCase
from tests.mailing import GuestCase, body


class Files(Case):
    def test_each_damaged_field_of_an_entry_is_named(self):
        self.home.run("new", "a", "b")
        self.home.play("3", "4", "5")
        path = self.home.file("a-b")
        sound = path.read_text()
        for index, key, value, cause in (
            (0, "seat", "red", "'seat' must be"),
            (0, "kind", "jump", "'jump' is unknown"),
            (0, "time", "yesterday", "'time' must look like"),
            (0, "n", 1.5, "'n'"),
            (0, "n", 2, "where entry 1 belongs"),
            (1, "seen", 0, "out of order"),
            (2, "seen", 0, "illegal"),
            (2, "seen", 9, "missing"),
        ):
            match = json.loads(sound)
            match["entries"][index][key] = value
            path.write_text(json.dumps(match))
            self.assertIn(cause, self.home.refused("status", "a-b", status=4)["message"])

    def test_a_damaged_plan_is_named_with_the_way_out(self):
        self.home.run("new", "a", "b")
        self.home.run("plan", "3", "4")
        (ledger,) = self.home.path.rglob("*.ledger")
        ledger.write_text(ledger.read_text().replace("bar/4", "any"))
        self.assertIn("delete it", self.home.refused("move", "3", status=4)["hint"])

    def test_a_bad_setting_is_refused_with_its_form(self):
        for key, value, form in (
            ("claim.auto", "maybe", "yes or no"),
            ("remind.silence", "7", "7d"),
            ("remind.before", "1d or 2h", "1d,6h"),
            ("mail.smtp", "smtps://me:pw@host", "smtps://HOST"),
            ("mail.imap", "https://host", "imaps://HOST"),
            ("mail.auth", "plain", "xoauth2"),
            ("mail.sendmail", "x" * 1001, "1000"),
        ):
            self.assertIn(form, self.home.refused("config", "set", key, value)["message"])


class BetweenMoves(PairCase):
    def test_each_kind_of_entry_has_its_webhook_type(self):
        hook = self.receiver()
        self.home.run("new", "a", "b", "--webhook", hook.url)
        for line in "move 3", "takeback ask --as=white", "takeback decline", "pause", "resume":
            self.home.run(*line.split())
        types = [request.json["type"].removeprefix("match.") for request in hook.requests]
        self.assertEqual(types, ["created", "moved", "offered", "answered", "paused", "resumed"])

    def test_pauses_and_plans_end_at_their_limits(self):
        self.home.run("new", "a", "b")
        for _ in range(20):
            self.home.run("pause", "--until", "1h")
        self.assertEqual(self.home.refused("pause")["code"], "limit")
        lines = [(a, 6, b, "6/12") for a in range(1, 6) for b in range(1, 6) if a != b]
        for line in lines:
            self.home.run("plan", *line)
        self.assertEqual(self.home.refused("plan", "6", "1")["code"], "limit")

    def test_two_takebacks_granted_at_once_leave_both_copies_equal(self):
        self.begin()
        self.exchange("3", "4")
        for step in "ask", "accept":
            codes = [home.json("takeback", step)["code"] for home in (self.alice, self.bob)]
            for home, code in zip((self.bob, self.alice), codes):
                home.run("receive", input=code)
        self.assertEqual(self.agreed()["offers"], [])
        self.assertEqual(
            [entry["void"] for entry in self.bob.json("log")["log"][-2:]], [False, True]
        )


class Guests(GuestCase):
    def test_a_bare_accept_does_not_choose_between_two_offers(self):
        self.invite()
        self.answer("3")
        self.home.run("move", "4")
        self.home.run("draw", "offer")
        self.home.run("takeback", "ask")
        self.assertEqual(len(self.answer("accept")["offers"]), 2)
        self.assertIn("draw or the takeback", " ".join(body(self.last_mail()).split()))
        self.assertEqual(self.answer("draw")["reason"], "agreement")

    def test_a_rematch_reaches_the_guest_with_new_tokens(self):
        old = self.invite()
        self.answer("decline")
        self.home.run("rematch")
        new = self.smtp.mails[2]
        self.assertIn("as Black", body(new))
        for mail, phase in (old, "invited"), (new, "playing"):
            self.answer("accept", mail)
            self.assertEqual(self.home.json("status", "alice-bob-2")["phase"], phase)
