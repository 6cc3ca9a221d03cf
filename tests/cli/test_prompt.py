"""`play`, in a real terminal."""

import shlex

from tests.harness import ABOUT_TO_WIN, PROGRAM, Case, TerminalCase, wait_until


class InTmux(TerminalCase):
    def open_prompt(self, *words):
        script = f'trap : INT; before=$(stty -g); {shlex.join([PROGRAM, "play", *words])}; '
        script += 'status=$?; [ "$before" = "$(stty -g)" ] && echo "whole, status $status"; read x'
        self.open_terminal("sh", "-c", script)

    def test_a_session_moves_previews_steps_and_talks(self):
        self.home.run("new", "alice", "bob")
        self.open_prompt("alice-bob")
        self.see("(a move, or help) >")
        self.assertNotIn("0 moves", self.type("3, good luck", "alice played bar/3"))
        self.type("try 4 3/9 4/9", "White holds 9")
        self.type("try 4 3/9", "Not played; the board would stand like this after bar/4 3/9")
        self.type("bar 5", "bob played bar/5")
        self.type("back", "after move 1 of 2")
        self.type("6", "this is an earlier board")
        self.type(">", "alice-bob, 2 moves")
        self.type("say -it's close", 'alice: "-it\'s close"')
        self.type("hint", "--engine-allowed")
        self.type("resign", "[y/N]")
        self.type("n", "not confirmed")
        self.tmux("send-keys", "C-d")
        self.see("whole, status 0")
        log = [(entry["move"], entry["text"]) for entry in self.home.json("log")["log"]]
        self.assertEqual(log, [("bar/3", "good luck"), ("bar/5", None), (None, "-it's close")])

    def test_a_doubtful_line_is_asked_about_and_only_a_plain_yes_plays_it(self):
        self.home.run("new", "alice", "bob")
        self.open_prompt("alice-bob")
        self.see("(a move, or help) >")
        self.type("6, Orchard Way", 'Play 6, and say "Orchard Way"? [y/N]')
        self.type("yes, but not now", "not confirmed")
        self.type("5, wie geht's", "wie geht's\"? [y/N]")
        self.type("yes please", "alice played bar/5")
        self.assertEqual([entry["move"] for entry in self.home.json("log")["log"]], ["bar/5"])

    def test_ctrl_c_ends_a_thought_and_then_the_session(self):
        self.open_prompt()
        self.see("Play the computer?")
        self.type("2", "computer:2")
        self.type("3", "2 moves")
        self.type("undo", "A takeback has been granted")
        self.type("hint --time 600000", "Thinking")
        self.tmux("send-keys", "C-c")
        wait_until(lambda: self.see("best moves").rstrip().endswith(">"), "the prompt")
        self.tmux("send-keys", "C-c")
        self.see("whole, status 0")
        self.home.run("verify")

    def test_ctrl_d_while_a_command_runs_ends_the_session_after_it(self):
        self.home.run("new", "alice", "bob", "--engine-allowed")
        self.open_prompt("alice-bob")
        self.see("(a move, or help) >")
        self.type("hint --time 2000", "Thinking")
        self.tmux("send-keys", "C-d")
        self.see("whole, status 0")


class FromAPipe(Case):
    def test_it_goes_through_the_matches_that_wait(self):
        for name in "one", "two":
            self.home.run("new", "a", "b", "--name", name, "--position", ABOUT_TO_WIN)
        self.assertIn("the last match", self.home.run("play", input="off\n\noff\n\n").out)
        self.assertEqual(self.home.json("status"), [])

    def test_text_that_is_not_understood_plays_nothing(self):
        self.home.run("new", "a", "b", "--position", ".ww.../.....b/....../......:w:12-13:0-0:-")
        before = self.home.matches()
        for line in (
            "6, Orchard Way",
            "2/8, would that be allowed?",
            "3/9, no wait, 2/7",
            "3/9, or rather 8",
            "3/9, that is when I am back",
            "4, 5 days and I will answer",
            "1. What does a wall do?",
            "6 €",
            "Отвечу через 4 дня",
            "resign? never",
            "move 3/9 or 2/7",
        ):
            with self.subTest(line):
                self.assertTrue(self.home.run("play", "a-b", input=line + "\n").err)
                self.assertNotEqual(self.home.run("move", line, status=None).status, 0)
                self.assertEqual(self.home.matches(), before)
        self.home.run("play", "a-b", input="3/9, schönes Wetter heute\n")
        self.home.run("play", "--yes", "a-b", input="6, Orchard Way\n")
        log = [(entry["move"], entry["text"]) for entry in self.home.json("log")["log"]]
        self.assertEqual(log, [("3/9", "schönes Wetter heute"), ("bar/6", "Orchard Way")])

    def test_all_means_every_match_only_where_the_command_takes_it_so(self):
        for name in "one", "two":
            self.home.run("new", "alice", "bob", "--name", name, "--clock=3d", "--engine-allowed")
            self.home.run("move", name, "3")
        self.home.run("play", "two", input="pause --all 2 days\n")
        self.assertTrue(all(state["paused_until"] for state in self.home.json("status")))
        self.home.run("resign", "two", "--as=black")
        shown = self.home.run("play", "two", input="analyze --all\n")
        self.assertEqual(shown.err, "")
        self.assertNotRegex(shown.out, r"(?m)^one\b")
        self.assertIn(self.home.run("analyze", "two", "--all").out.splitlines()[0], shown.out)

    def test_undo_with_more_words_takes_nothing_back(self):
        self.home.run("new", "a", "computer:1")
        done = self.home.run("play", "a-computer", input="3\nundo is a silly word\n")
        self.assertIn("stands alone", done.err)
        self.assertEqual(self.home.json("status", "a-computer")["ply"], 2)

    def test_it_follows_a_rematch_and_keeps_to_its_match(self):
        self.home.run("new", "a", "computer:1")
        done = self.home.run(
            "play", "a-computer", input="resign\nremove x\nnonsense\nrematch\nsay again\nhelp\nq\n"
        )
        self.assertIn("a command for the shell", done.err)
        self.assertIn("'help' lists", done.err)
        self.assertIn("computer-a, 1 move", done.out)
        self.assertEqual(self.home.json("log", "computer-a")["log"][-1]["text"], "again")

    def test_it_follows_the_newest_rematch_even_if_that_is_over_at_once(self):
        earlier = self.at("-1h")
        self.home.run("new", "a", "computer:1", "--position", ABOUT_TO_WIN, env=earlier)
        self.home.run("move", "off", env=earlier)
        self.home.run("rematch", "--name", "older", env=earlier)
        self.home.run("play", "a-computer", input="rematch\nsay again\n")
        self.assertEqual(self.home.json("log", "computer-a")["log"][-1]["text"], "again")
