"""Nothing is lost or held up while the computer thinks, and it comes back when it was cut off."""

import json
import signal

from tests.harness import Case, catches_ctrl_c, wait_until

# Whatever the computer plays as White, Black can answer 14/20.
ROOMY = "....../....../.b..../......:w:14-13:0-0:-"


class ComputerCase(Case):
    def stored(self, name):
        """The match's entries, read without the program, which would let the computer move."""
        return json.loads(self.home.file(name).read_text())["entries"]

    def start_thinking(self, *words):
        """Under a clock that all but stands still, level 6 thinks until it is told to stop."""
        slow = {**self.at("+0 x0.001"), "DONT_FAKE_MONOTONIC": "0"}
        process = self.home.start(*words, env=slow)
        self.addCleanup(process.communicate)
        self.addCleanup(process.kill)
        return process


class Interrupted(ComputerCase):
    def cut_off(self, name, *setup):
        """Leaves the file as it is until the computer has opened."""
        self.home.run("new", "computer:1", "me", "--position", ROOMY, "--name", name, *setup)
        match = json.loads(self.home.file(name).read_text())
        self.home.file(name).write_text(json.dumps({**match, "entries": []}))

    def test_a_killed_opening_is_played_by_the_next_move(self):
        process = self.start_thinking("new", "computer:6", "me", "--position", ROOMY)
        wait_until(self.home.matches, "the match")
        process.kill()
        process.wait()
        self.assertEqual(self.stored("computer-me"), [])
        self.assertEqual(self.home.json("move", "14/20")["ply"], 3)

    def test_whichever_command_looks_at_the_match_lets_it_move(self):
        lines = "status M,status,status --waiting,log M,moves M,play M,play,sync,say M hello,"
        lines += "hint M --depth 1,export M,plan M,route M,send M,verify M,verify,stats,send"
        for number, line in enumerate(lines.split(",")):
            name = f"m{number}"
            self.cut_off(name)
            self.home.run(*line.replace("M", name).split(), input="quit\n")
            self.assertEqual([entry["seat"] for entry in self.stored(name)[:1]], ["white"], line)

    def test_on_a_terminal_a_move_on_the_unseen_board_is_asked_about(self):
        self.cut_off("m")
        done = self.home.on_terminal("move", "14/20", typed="n\n")
        self.assertIn("Play 14/20? [y/N]", done.out)
        self.assertEqual((done.status, len(self.stored("m"))), (1, 1))
        self.assertNotIn("[y/N]", self.home.on_terminal("move", "14/20", typed="n\n").out)
        self.assertEqual(len(self.stored("m")), 3)

    def test_the_commands_limits_are_not_the_computers(self):
        self.cut_off("m")
        self.home.run("hint", "m", "--threads", "many", status=2)
        self.assertEqual(len(self.stored("m")), 1)

    def test_a_move_that_is_typed_again_is_not_played_twice(self):
        wall = "....../.W..../....../......:w:12-14:0-0:-"
        self.home.run("new", "me", "computer:6", "--name", "m", "--position", wall)
        process = self.start_thinking("move", "8/14")
        wait_until(lambda: self.stored("m"), "the move")
        process.kill()
        process.wait()
        self.assertEqual(self.home.json("move", "8-14", status=1)["error"]["code"], "wrong-ply")
        self.assertEqual(len(self.stored("m")), 2)
        self.assertEqual(self.home.json("move", "8/14", "--dry-run")["ply"], 3)

    def test_completion_never_waits_for_it(self):
        self.cut_off("m")
        self.assertEqual(self.home.run("complete", "--", "plan", "m", "14/20").out, "")
        self.assertEqual(self.stored("m"), [])

    def test_sync_tells_of_the_move(self):
        self.cut_off("m")
        self.assertEqual([state["ply"] for state in self.home.json("sync")], [1])


class Thinking(ComputerCase):
    def setUp(self):
        super().setUp()
        self.home.run("new", "me", "computer:6", "--name", "m")
        self.thinker = self.start_thinking("move", "m", "3", "--json")
        wait_until(lambda: catches_ctrl_c(self.thinker), "the computer to think")

    def hurry(self):
        self.thinker.send_signal(signal.SIGINT)
        return self.thinker.wait(60)

    def test_the_persons_move_is_saved_first(self):
        self.thinker.kill()
        self.thinker.wait()
        self.assertEqual([entry["move"] for entry in self.stored("m")], ["bar/3"])
        self.assertEqual(self.home.json("status", "m")["ply"], 2)

    def test_no_other_command_waits_or_thinks_as_well(self):
        self.home.run("new", "a", "b")
        self.assertEqual(self.home.json("move", "a-b", "3")["ply"], 1)
        self.assertEqual([state["ply"] for state in self.home.json("status")], [1, 1])
        self.home.run("rename", "m", "renamed")
        self.assertEqual((self.hurry(), len(self.stored("renamed"))), (0, 2))

    def test_its_answer_is_dropped_if_the_match_has_changed(self):
        match = json.loads(self.home.file("m").read_text())
        resignation = {**match["entries"][0], "n": 2, "kind": "resign"}
        del resignation["move"]
        match["entries"].append(resignation)
        self.home.run("receive", input=json.dumps(match))
        self.assertEqual(self.hurry(), 0)
        self.assertEqual([entry["kind"] for entry in self.stored("m")], ["move", "resign"])
