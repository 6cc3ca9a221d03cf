"""Two stores, with turns carried by webhooks and folders; and sync."""

import shutil
import signal

from tests.harness import SHORT_SETUP, PairCase, wait_until


class Webhooks(PairCase):
    def setUp(self):
        super().setUp()
        self.hook = self.receiver()

    def test_a_whole_game_in_one_shared_channel_announces_each_move_once(self):
        self.begin(*SHORT_SETUP, "--webhook", self.hook.url, accept=["--webhook", self.hook.url])
        self.play_whole_game(
            lambda _, other: other.run("receive", input=self.hook.requests[-1].body)
        )
        plies = [request.json["data"]["ply"] for request in self.hook.requests]
        self.assertEqual(plies, [0, *range(self.agreed()["ply"] + 1)])

    def test_every_style_carries_the_code_whole_however_long(self):
        for style in "", "slack+", "discord+", "ntfy+":
            name = "m" + style.strip("+")
            self.alice.run("contact", "remove", "&" * 128, status=None)
            self.alice.run("invite", "&" * 128, "--name", name, "--webhook", style + self.hook.url)
            for _ in range(6):
                self.alice.run("say", name, "&" * 1000)
            self.hook.requests[:] = [r for r in self.hook.requests if r.method == "POST"]
            self.assertEqual(sum("Delay" not in r.headers for r in self.hook.requests), 7)
            for request in self.hook.requests:
                if style == "discord+":
                    self.assertLessEqual(len(request.json["content"]), 2000)
                elif style:
                    self.assertLessEqual(
                        len(request.body if style == "ntfy+" else request.json["text"]), 4000
                    )
                if not request.body.startswith(b"part "):
                    self.bob.run("receive", input=request.body)
                else:  # of a state, which only a store reads
                    self.assertTrue(request.path.endswith("-keep"))
            self.assertEqual(self.bob.run("log", name).out.count("made a remark"), 6)
            self.hook.requests.clear()

    def test_status_tells_the_three_stages_apart(self):
        def stage():
            delivery = self.alice.json("status", "bob")["delivery"]
            shown = self.alice.run("status", "bob").out
            self.assertIn(delivery, shown)
            self.assertEqual("not delivered" in shown, delivery == "not delivered")
            return delivery

        self.begin("--webhook", self.hook.url)
        self.hook.script = [500]
        self.alice.run("move", "1", status=3)
        self.assertEqual(stage(), "not delivered")
        self.alice.run("sync")
        self.assertEqual(stage(), "delivered")
        self.hook.requests.clear()
        self.alice.run("send", "--again")
        self.bob.run("receive", input=self.hook.requests[0].body)
        self.alice.run("receive", input=self.bob.run("move", "2").out)
        self.assertEqual(stage(), "the opponent has it")

    def test_a_dead_host_costs_one_time_out_and_holds_up_no_other(self):
        dead = self.receiver()
        self.hook.answer = dead.answer = 500
        for _ in range(4):
            self.alice.run("invite", "bob", "--webhook", "ntfy+" + dead.root, status=3)
        self.alice.run("new", "x", "y", "--webhook", self.hook.url, status=3)
        self.hook.answer, dead.answer = 200, dead.hang
        self.alice.run("config", "set", "net.timeout", "2")
        dead.requests.clear()
        self.assertIn("timed out", self.alice.run("sync", status=3).err)
        self.assertEqual(len(dead.requests), 1)

        self.alice.run("config", "set", "net.timeout", "100")
        self.hook.script = [500]
        self.alice.run("move", "x-y", "1", status=3)
        sync = self.alice.start("sync")
        wait_until(lambda: self.alice.json("status", "x-y")["delivery"] == "delivered", "delivery")
        self.assertIsNone(sync.poll())
        dead.closing.set()
        sync.communicate()

    def test_sync_backs_off_from_a_route_that_keeps_failing(self):
        self.hook.answer = 500
        self.alice.run("new", "x", "y", "--webhook", self.hook.url, status=3)
        for second in range(8):
            done = self.alice.run("sync", status=3, env=self.at(f"+{second}"))
        self.assertEqual(len(self.hook.requests), 5)
        self.assertIn("'grasshopper send x-y' tries now", done.err)
        self.hook.answer = 200
        self.alice.run("sync", env=self.at("+2m"))


class Folders(PairCase):
    def setUp(self):
        super().setUp()
        self.folder = self.scratch / "shared folder"
        self.folder.mkdir()
        self.alice.run("invite", "bob", "--as", "white", *SHORT_SETUP, "--folder", self.folder)
        (self.hers,) = self.folder.iterdir()
        self.bob.run("receive", self.hers)
        self.bob.run("accept", "--folder", self.folder)
        self.assertIn("bob accepted", self.alice.run("sync").out)

    def test_a_whole_game_and_a_rematch(self):
        self.play_whole_game(lambda _, other: self.assertIn("alice-bob", other.run("sync").out))
        self.assertEqual(len(list(self.folder.iterdir())), 2)
        self.bob.run("rematch")
        self.assertIn("grasshopper accept bob-alice", self.alice.run("sync").out)
        self.alice.run("accept")
        self.bob.run("sync")
        self.assertEqual(self.agreed("bob-alice")["players"], {"white": "bob", "black": "alice"})

    def test_sync_is_silent_without_news_and_brings_receipts(self):
        self.alice.run("move", "1")
        hers = self.hers.read_bytes()
        self.assertEqual([state["ply"] for state in self.bob.json("sync")], [1])
        self.assertEqual(self.hers.read_bytes(), hers)
        for home in self.alice, self.bob, self.alice:
            self.assertEqual(home.run("sync"), (0, "", ""))
        self.assertEqual(self.alice.json("status", "bob")["delivery"], "the opponent has it")

    def test_half_synced_files_conflict_copies_and_strangers_do_no_harm(self):
        old = self.hers.read_bytes()
        self.alice.run("move", "1")
        new = self.hers.read_bytes()
        self.hers.write_bytes(new[:-99])
        self.hers.with_suffix(".sync-conflict-1.txt").write_bytes(old)
        (self.folder / "grasshopper-link.txt").symlink_to("/dev/zero")
        (self.folder / "grasshopper-folder").mkdir()
        self.new_home("carol").run("invite", "dave", "--folder", self.folder)
        self.assertEqual(self.bob.run("sync"), (0, "", ""))
        self.hers.write_bytes(new)
        self.bob.run("sync")
        self.assertEqual((self.agreed()["ply"], list(self.bob.matches())), (1, ["alice-bob.json"]))

    def test_an_invitation_in_the_folder_arrives_by_sync_and_stays_removed(self):
        carol = self.new_home("carol")
        carol.run("invite", "Bob", "--folder", self.folder)
        self.assertIn("carol invites Bob", self.bob.run("sync").out)
        self.bob.run("remove", "carol")
        carol.run("say", "please")
        self.assertEqual(self.bob.run("sync").out, "")

    def test_a_folder_that_is_not_mounted_is_caught_up_later(self):
        shutil.move(self.folder, self.scratch / "away")
        self.alice.run("move", "1", status=3)
        self.assertIn("cannot fetch", self.bob.run("sync", status=3).err)
        shutil.move(self.scratch / "away", self.folder)
        self.alice.run("sync")
        self.bob.run("sync")
        self.assertEqual(self.agreed()["ply"], 1)

    def test_a_finished_match_is_put_away_after_a_fortnight(self):
        self.alice.run("resign")
        self.bob.run("sync")
        self.bob.run("say", "good game")
        self.assertIn("good game", self.alice.run("sync").out)
        self.alice.run("log")
        for moment, place in ("+13d", "matches"), ("+15d", "archive"):
            self.alice.run("sync", env=self.at(moment))
            self.assertEqual(self.alice.file("alice-bob").parent.name, place)

    def test_watch_reports_turns_as_they_come(self):
        watcher = self.bob.start("sync", "--watch", "--interval", "1")
        self.addCleanup(watcher.kill)
        self.alice.run("move", "1")
        self.assertEqual(watcher.stdout.readline(), b"alice-bob: alice played bar/1.\n")
        watcher.send_signal(signal.SIGINT)
        self.assertEqual((watcher.communicate()[1], watcher.returncode), (b"", 0))

    def test_syncs_racing_with_other_commands_report_a_turn_once(self):
        self.alice.run("move", "1")
        racers = [self.bob.start(*words) for words in (["sync"], ["say", "hi"], ["sync"], ["sync"])]
        outputs = [racer.communicate()[0] for racer in racers]
        self.assertEqual([racer.returncode for racer in racers], [0] * 4)
        self.assertEqual(b"".join(outputs).count(b"alice-bob: alice played"), 1)
        self.alice.run("sync")
        self.agreed()
