"""What the club's own channel is told."""

import json

from tests.cli.test_event_guests import GIL, GUS, GuestsCase
from tests.mailing import sentences


class Channels(GuestsCase):
    def setUp(self):
        super().setUp()
        self.hook = self.receiver()

    def types(self):
        return [request.json["type"].removeprefix("event.") for request in self.hook.requests]

    def texts(self):
        return [request.json["text"].strip() for request in self.hook.requests]

    def test_a_program_gets_each_result_and_round_once_and_in_order(self):
        self.start("alice", "amy", "ben", "cy", "--rounds", "--webhook", self.hook.url)
        self.home.run("resign")
        self.homes["amy"].run("resign")
        self.sync_all()
        self.assertEqual(self.types(), ["started", "result", "result", "round"])
        games = [request.json["data"]["game"] for request in self.hook.requests[1:3]]
        self.assertEqual(
            [(g["match"], g["result"]) for g in games],
            [("cup-alice-cy", "0-1"), ("cup-amy-ben", "0-1")],
        )
        self.assertEqual(self.hook.requests[3].json["data"]["round"], 2)
        self.assertEqual(len({request.headers["webhook-id"] for request in self.hook.requests}), 4)

    def test_a_chat_that_is_added_later_catches_up_once(self):
        self.start("amy", "ben", "cy")
        self.home.run("event", "rule", "cup", "cup-amy-ben", "amy")
        for _ in range(2):
            self.home.run("event", "add", "cup", "--webhook", f"slack+{self.hook.url}")
        self.sync_all()
        self.assertEqual(["amy beat ben" in text for text in self.texts()], [False, True])
        for home, url, code in (
            (self.home, f"ntfy+{self.hook.url}", "bad-route"),
            (self.homes["amy"], self.hook.url, "not-organiser"),
        ):
            self.assertEqual(home.refused("event", "add", "cup", "--webhook", url)["code"], code)

    def test_the_last_result_comes_before_the_end_and_a_changed_one_comes_again(self):
        self.start("alice", GUS, "--webhook", self.hook.url)
        self.home.run("resign")
        self.sync_all()
        self.assertEqual(self.types(), ["started", "result", "ended"])
        self.assertEqual(self.hook.requests[2].json["data"]["standings"][0]["name"], "gus")
        self.home.run("event", "rule", "cup", "cup-alice-gus", "draw")
        self.assertEqual(self.types()[3:], ["result", "ended"])

    def test_a_result_that_could_not_be_sent_is_sent_later_with_the_same_id(self):
        self.start("amy", "ben", "cy", "--webhook", self.hook.url)
        self.hook.script = [500]
        self.home.run("event", "rule", "cup", "cup-amy-ben", "amy", status=3)
        self.days_later(1)
        self.sync_all()
        self.assertEqual(self.types(), ["started", "result", "result"])
        self.assertEqual(len({request.headers["webhook-id"] for request in self.hook.requests}), 2)

    def test_a_chat_gets_all_that_is_new_in_one_message(self):
        self.start("amy", "ben", "cy", "dee", "--rounds", "--webhook", f"slack+{self.hook.url}")
        for name in "amy", "cy":
            self.homes[name].run("resign")
        self.sync_all()
        self.assertEqual(
            self.texts()[1:],
            [
                "News from cup. dee beat amy. ben beat cy. "
                "Round 2 of 3 has begun: dee v cy, amy v ben. "
                "At the top: 1. ben (1), 1. dee (1)."
            ],
        )
        self.home.run("event", "withdraw", "cup", "dee")
        self.assertEqual(self.texts()[2].count("dee has been withdrawn"), 1)

    def test_a_result_that_is_fetched_and_one_that_is_claimed_share_a_message(self):
        self.start(
            "cy",
            "amy",
            "ben",
            "alice",
            "--rounds",
            "--clock=1d",
            "--webhook",
            f"slack+{self.hook.url}",
        )
        self.homes["amy"].run("resign")
        self.days_later(3)
        self.home.run("sync")
        (text,) = self.texts()[1:]
        self.assertIn("alice beat cy on time. ben beat amy. Round 2", text)

    def test_results_from_before_an_upgrade_are_no_news(self):
        self.start("amy", "ben", "cy", "--webhook", self.hook.url)
        self.home.run("event", "rule", "cup", "cup-amy-ben", "amy")
        (path,) = self.home.path.rglob("*.event")
        record = json.loads(path.read_text())
        del record["outlets"]["channel 0"]["scores"], record["outlets"]["channel 0"]["rounds"]
        path.write_text(json.dumps(record))
        self.home.run("event", "rule", "cup", "cup-ben-cy", "cy")
        self.assertEqual(self.types(), ["started", "result", "result"])

    def test_a_name_in_a_result_pings_nobody(self):
        self.start("<!channel>=a@game.test", GUS, GIL, "--webhook", f"slack+{self.hook.url}")
        self.home.run("event", "rule", "cup", self.table()["games"][1]["match"], "1-0")
        self.assertIn("&lt;!channel&gt; beat gus by a ruling", self.texts()[1])

    def test_a_mailing_list_is_told_and_guests_are_not(self):
        self.start("alice", GUS, GIL, "--mail", "club@game.test")
        before = len(self.mails("gil"))
        self.home.run("event", "rule", "cup", "cup-alice-gus", "gus")
        self.assertIn(
            "gus beat alice by a ruling", sentences(self.mails("club", "A result in cup")[0])
        )
        self.assertEqual(len(self.mails("gil")), before)

    def test_the_largest_message_fits_the_smallest_chat(self):
        names = [f"{number:02}{'x' * 100}" for number in range(20)]
        self.announce(
            *(f"{name}=link" for name in names), "--rounds", "--webhook", f"discord+{self.hook.url}"
        )
        games = self.home.json("event", "start", "cup")["games"][:10]
        self.hook.answer = 500
        for game in games:
            self.home.run("event", "rule", "cup", game["match"], "draw", status=3)
        self.hook.answer = 200
        self.days_later(1)
        self.home.run("sync")
        text = self.hook.requests[-1].json["content"]
        self.assertRegex(text, r"And 2 more\. Round 2 of 19 .* At the top")
        self.assertLessEqual(len(text), 2000)
