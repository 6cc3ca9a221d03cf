"""notify.command and notify.webhook fire once for each thing that newly waits."""

import json
import re

from tests.harness import PROGRAM, ROOT, PairCase, wait_until
from tests.mailing import GuestCase


class Notified:
    def listen(self):
        self.log = self.scratch / "told"
        self.log.touch()
        self.home.configure({"notify.command": f"cat >>{self.log}"})

    def told(self):
        """What has been told since the last call."""
        self.bodies = [json.loads(line) for line in self.log.read_text().splitlines()]
        self.log.write_text("")
        return [body["data"]["waiting_for"] for body in self.bodies]

    def after_sync(self, **options):
        for _ in range(2):
            self.home.run("sync", **options)
        return self.told()


class Between(Notified, PairCase):
    def setUp(self):
        super().setUp()
        self.folder = ("--folder", self.scratch)
        self.listen()
        self.begin("--clock", "3d", *self.folder, accept=self.folder)
        self.assertEqual(self.told(), ["move"])

    def test_each_thing_is_told_once_and_ones_own_deeds_never(self):
        self.alice.run("move", "3")
        self.assertEqual(self.after_sync(), [])
        self.bob.run("sync")
        self.bob.run("say", "one")
        self.bob.run("draw", "offer")
        self.bob.run("move", "4", "--say", "two")
        self.bob.run("invite", "alice", "--name", "second")
        self.assertEqual(self.after_sync(), ["remark", "offer", "move", "invitation"])
        move = self.bodies[2]
        self.assertEqual((move["type"], move["data"]["remark"]), ("match.waiting", "two"))
        self.assertRegex(move["data"]["text"], '^Your move: bob played bar/4. 3 days.*\nbob: "two"')
        self.assertNotRegex(json.dumps(self.bodies), '"code"|GRASSHOPPER TURN|' + self.scratch.name)
        self.alice.run("accept", "second")
        self.assertEqual(self.after_sync(), [])

    def test_a_move_that_a_plan_answers_does_not_wait(self):
        self.alice.run("move", "3")
        self.alice.run("plan", "any", "1")
        self.bob.run("sync")
        self.bob.run("move", "4")
        self.assertEqual(self.after_sync(), [])

    def test_our_deadline_is_told_and_theirs_once_we_can_claim(self):
        self.assertEqual(self.after_sync(env=self.at("+49h")), ["deadline"])
        self.alice.run("move", "3", env=self.at("+49h"))
        self.assertEqual(self.after_sync(env=self.at("+5d")), [])
        self.assertEqual(self.after_sync(env=self.at("+7d")), ["deadline"])
        self.assertIn("bob has run out of time", self.bodies[0]["data"]["text"])

    def test_a_dispute_is_told(self):
        self.bob.run("route", "remove")
        self.alice.run("move", "3")
        self.alice.run(
            "receive", input=self.bob.json("claim", env=self.at("+5d"))["code"], env=self.at("+5d")
        )
        self.assertEqual(self.told() + self.after_sync(env=self.at("+5d")), ["dispute"])

    def test_the_manuals_command_gets_an_opponents_text_as_data(self):
        manual = (ROOT / "man/grasshopper-chat.7").read_text()
        command = re.search("notify.command '(.*)'", manual)[1]
        self.alice.configure({"notify.command": command.replace("notify-send", "printf %s >said")})
        remark = "$(touch a) `touch b`'; touch c; \" %s"
        self.bob.run("say", remark)
        folder = self.scratch / "here"
        folder.mkdir()
        self.alice.run("sync", cwd=folder)
        self.assertEqual([path.name for path in folder.iterdir()], ["said"])
        self.assertEqual(
            (folder / "said").read_text(), f'alice-bob: bob made a remark. bob: "{remark}"'
        )

    def test_one_that_fails_or_hangs_loses_nothing_and_holds_up_nothing(self):
        hook = self.receiver()
        self.alice.configure({"notify.webhook": hook.url, "net.timeout": 1})
        self.alice.run("sync")
        for number, (command, shown) in enumerate(
            (("echo oops >&2; exit 7", "status 7 (oops)"), ("exec sleep 60", "timed out"))
        ):
            self.alice.configure({"notify.command": command})
            self.bob.run("say", command)
            self.assertIn(shown, self.alice.run("sync").err)
            self.assertEqual(len(hook.requests), 2 + number)
            self.assertEqual(self.bob.json("sync"), [])
            self.assertEqual(self.bob.json("status", "alice")["delivery"], "the opponent has it")
        self.listen()
        self.assertEqual(self.after_sync(), ["remark", "remark"])
        self.assertEqual(len(hook.requests), 3)

    def test_a_webhook_has_any_style_and_never_a_code(self):
        hook = self.receiver()
        for style in "", "slack+", "discord+", "ntfy+":
            self.alice.configure({"notify.webhook": style + hook.root + "/topic"})
            self.alice.run("sync")
            hook.requests.clear()
            hook.script = [500]
            self.bob.run("say", f"hello{len(style)}")
            self.assertIn("notify.webhook failed", self.alice.run("sync").err)
            self.after_sync()
            first, second = hook.requests
            self.assertEqual(first.headers["webhook-id"], second.headers["webhook-id"])
            self.assertEqual(f"hello{len(style)}".encode() in second.body, style != "ntfy+")
            self.assertNotIn(b"GRASSHOPPER TURN", second.body)
        self.assertNotIn("topic", self.alice.run("config", "list").out)
        for url in "ntfy+" + hook.root, "example.org":
            self.alice.run("config", "set", "notify.webhook", url, status=1)

    def test_the_command_may_play_and_watch_leaves_a_failing_one_alone(self):
        self.alice.run("move", "3")
        self.alice.configure({"notify.command": f"{PROGRAM} move 1"})
        self.bob.run("sync")
        self.bob.run("move", "4")
        self.assertEqual(self.alice.json("sync")[0]["ply"], 3)
        self.alice.configure({"notify.command": f"echo >>{self.log}; false"})
        self.bob.run("say", "one")
        watcher = self.alice.start("sync", "--watch", "--interval", "1")
        self.addCleanup(watcher.communicate)
        self.addCleanup(watcher.terminate)
        wait_until(self.log.read_text, "the command")
        for remark in "two", "three":
            self.bob.run("say", remark)
            self.assertTrue(any(remark.encode() in line for line in watcher.stdout))
        self.assertEqual(self.log.read_text(), "\n")


class Guests(Notified, GuestCase):
    def test_a_guests_move_is_told_without_their_token(self):
        self.listen()
        self.invite()
        self.answer("3")
        self.assertEqual(self.told(), ["move"])
        proofs = [re.search(r"([0-9a-f]{16})\]", mail["Subject"])[1] for mail in self.smtp.mails]
        self.assertEqual([proof in json.dumps(self.bodies) for proof in proofs], [False, False])
