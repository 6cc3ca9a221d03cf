"""A whole day's play at the prompt: fetching, the news, the round of matches, and pastes."""

import shlex
import subprocess
import time

from tests.harness import PROGRAM, PairCase, TerminalCase, wait_until
from tests.mailing import GuestCase, reply
from tests.relay import start_relay


def last_moves(home):
    return {state["match"]: state["last_move"] for state in home.json("status")}


class Posts(PairCase):
    """Alice has the move in two matches, and `post` is Bob's chat post about the second."""

    def setUp(self):
        super().setUp()
        hook = self.receiver()
        for name, colour in ("one", "white"), ("two", "black"):
            self.bob.run(
                "receive", input=self.alice.run("invite", "bob", "--name", name, "--as", colour).out
            )
            self.bob.run("accept", name, "--webhook", "slack+" + hook.url)
            self.alice.run("receive", input=self.bob.run("code", name).out)
        self.bob.run("move", "two", "3", "--say", "4")
        self.post = hook.requests[-1].json["text"]


class FromAPipe(Posts):
    def test_a_paste_goes_to_its_match_and_the_scripts_own_lines_to_the_open_one(self):
        done = self.alice.run("play", input=f"bob 10:32\n5\n{self.post}\n2\n\n1\n")
        self.assertEqual(done.err, "")
        self.assertIn("still in one", done.out)
        self.assertEqual(last_moves(self.alice), {"one": "bar/2", "two": "bar/1"})

    def test_no_line_of_a_paste_is_played_whatever_is_wrong_with_it(self):
        board, code = self.post.split("BEGIN")
        for paste in (
            board + "3\nsee you\n",
            self.post.replace("Z", "Y"),
            board + "BEGIN" + code[:100] + "\n3\nxyz",
            self.post + "\nbob 10:33\n6\nresign\nis what I would do\n",
            "From: bob@game.test\nSubject: hello\n\n3\n",
        ):
            with self.subTest(paste):
                done = self.alice.run("play", "one", input=paste)
                self.assertLessEqual(done.err.count("grasshopper:"), 1)
                state = self.alice.json("status", "one")
                self.assertEqual((state["ply"], state["result"]), (0, None))

    def test_invitations_are_pasted_and_accepted_in_an_empty_home(self):
        carol = self.new_home("carol")
        first, second = (self.alice.json("invite", "carol")["code"] for _ in range(2))
        done = carol.run("play", input=f"{first}accept\n3\n{second}\naccept\n4\n")
        self.assertEqual(sorted(last_moves(carol).values()), ["bar/3", "bar/4"])
        self.assertEqual((done.out.count("END GRASSHOPPER TURN"), done.err), (4, ""))


class Mail(GuestCase):
    def test_a_guests_mail_is_pasted(self):
        self.home.run("play", input=reply(self.invite(), "3").as_string())
        self.assertEqual(last_moves(self.home), {"alice-bob": "bar/3"})

    def test_a_mail_that_comes_slowly_is_still_one_mail(self):
        head, words = reply(self.invite(), "3").as_bytes().split(b"\n\n", 1)
        with self.home.start("play") as session:
            session.stdin.write(head + b"\n\n")
            session.stdin.flush()
            time.sleep(2)
            session.communicate(words, 60)
        self.assertEqual(last_moves(self.home), {"alice-bob": "bar/3"})

    def test_it_tells_how_a_match_ended_that_cron_has_fetched(self):
        self.invite()
        self.answer("3")
        self.answer("resign")
        self.assertRegex(
            self.home.run("play").out, "alice-bob: bob resigned.\n.*alice .Black. wins"
        )
        self.assertNotIn("resigned", self.home.run("play").out)

    def test_a_first_game_by_mail_asks_for_the_account(self):
        carol = self.new_home("carol")
        carol.configure({"tls.ca-file": self.authority})
        imap = f"imap://127.0.0.1:{self.closed_port()}"
        answers = "friend", "", "Dave", "4", "carol@game.test", self.smtp.url, imap
        answers += f"cat {self.scratch}/password", "dave@game.test"
        self.assertEqual(carol.run("play", input="\n".join(answers) + "\n").err, "")
        self.assertIn("dave@game.test", self.last_mail()["To"])
        self.assertEqual(carol.json("contact", "show", "dave")["guest"], "dave@game.test")


class OverARelay(PairCase):
    def setUp(self):
        super().setUp()
        self.relay = start_relay(self)
        typed = f"friend\n\nbob\n2\n{self.relay.root}\n"
        self.bob.run(
            "play",
            input=self.alice.run("play", input=typed).out.split("messenger:")[1] + "\naccept\n",
        )
        self.alice.run(
            "play", input="invite bob --name slow --clock 9d\ninvite bob --name fast --clock 1d\n"
        )

    def test_three_matches_are_played_with_nothing_else_the_most_urgent_first(self):
        self.bob.run("play", input="play fast\naccept\n1\nplay slow\naccept\n2\n\n3, your turn\n")
        done = self.alice.run("play", input="4\n\n5\n\n6\n\n")
        self.assertRegex(
            done.out,
            "^Waiting for you:\n  fast: your move, after bar/1; 1 day left\n  slow: .*\n"
            "  alice-bob: your move, after bar/3; 1 remark\n",
        )
        self.bob.run("play")
        self.assertEqual(
            last_moves(self.bob), {"fast": "bar/4", "slow": "bar/5", "alice-bob": "bar/6"}
        )

    def test_a_bare_accept_answers_an_offer(self):
        self.bob.run("move", "alice-bob", "3")
        self.bob.run("draw", "alice-bob", "offer")
        self.assertIn("an offer of a draw", self.alice.run("play", input="accept\n").out)
        self.bob.run("sync")
        self.assertEqual(self.bob.json("status", "alice-bob")["result"], "draw")

    def test_it_goes_on_when_the_relay_does_not_answer(self):
        self.bob.configure({"net.timeout": 300})
        self.relay.answer = self.relay.hang
        done = self.bob.run("play", input="try 3\n")
        self.assertIn("timed out after 3 s", done.err)
        self.assertIn("after bar/3", done.out)


class InTmux(Posts, TerminalCase):
    def open_prompt(self, *words, locale="C.UTF-8"):
        self.open_terminal(
            "sh", "-c", f"LC_ALL={locale} {shlex.join([PROGRAM, 'play', *words])}; read x"
        )
        self.see("one (a move, or help) >")

    def see_prompt_after(self, text):
        """Until then, the terminal itself would act on editing keys."""
        wait_until(lambda: self.see(text).rstrip().endswith(">"), "the prompt")

    def paste(self, text, *options):
        command = [self.need("tmux"), "-S", self.scratch / "tmux", "load-buffer", "-"]
        subprocess.run(command, input=text, text=True, check=True)
        self.tmux("paste-buffer", *options)

    def check_paste(self, *options):
        self.open_prompt()
        self.paste(f"3\n{self.post}\n5\nresign\n", *options)
        self.assertNotIn("grasshopper:", self.see("still in one"))
        self.paste("3\nsee you\n4\n", *options)
        self.see_prompt_after("none of it was played")
        self.type("next", "two (a move, or help) >")
        self.assertEqual(last_moves(self.alice), {"one": None, "two": "bar/3"})

    def test_a_marked_paste_plays_nothing(self):
        self.check_paste("-p")

    def test_nor_does_one_that_the_terminal_has_not_marked(self):
        self.check_paste()

    def test_a_long_paste_on_one_line_is_taken_whole(self):
        self.open_prompt()
        self.paste("words " * 2000 + self.post.replace("\n", " ") + "\n")
        self.see("still in one")

    def test_a_move_that_is_typed_ahead_is_not_played_in_a_match_that_play_has_picked(self):
        self.alice.run("receive", input=self.post)
        self.open_prompt()
        self.type("next\r5", "has been dropped")
        self.assertEqual(last_moves(self.alice), {"one": None, "two": "bar/3"})

    def test_odd_keys_leave_nothing_and_ctrl_c_first_clears_the_line(self):
        self.open_prompt()
        self.tmux("send-keys", "say a", "F5", "PageUp", "M-x", " c", "C-Left", "b ", "Enter")
        self.see_prompt_after('alice: "a b c"')
        self.tmux("send-keys", "resi")
        self.see("> resi")
        self.tmux("send-keys", "C-c")
        self.see_prompt_after("> resi")
        self.type("5", "alice played bar/5")

    def test_the_line_comes_back_after_ctrl_z(self):
        self.open_terminal("sh", "-i")
        self.type(shlex.join([PROGRAM, "play"]), "one (a move, or help) >")
        self.tmux("send-keys", "bar/")
        self.see("> bar/")
        for _ in range(2):
            self.tmux("send-keys", "C-z")
            self.see("Stopped")
            self.tmux("send-keys", "clear; fg", "Enter")
            wait_until(lambda: "Stopped" not in self.see("> bar/"), "the prompt")
        self.type("5", "alice played bar/5")

    def test_a_pasted_move_waits_for_enter(self):
        self.open_prompt()
        self.paste("bar/5\n", "-p")
        self.see("> bar/5")
        self.assertEqual(last_moves(self.alice)["one"], None)
        self.type("", "alice played bar/5")

    def test_tab_completes_and_the_arrows_edit_and_recall_in_any_locale(self):
        self.open_prompt(locale="C")
        self.tmux("send-keys", "ba", "r", "Tab")
        self.see("> bar/")
        self.tmux("send-keys", "Tab")
        self.see("bar/1 bar/2 bar/3")
        self.tmux("send-keys", "C-u")
        self.type("say grüße 日本", 'alice: "grüße 日本"')
        self.see_prompt_after('alice: "grüße')
        self.tmux("send-keys", "Up", "Left", "BSpace", "Enter")
        wait_until(lambda: len(self.alice.json("log", "one")["log"]) == 3, "the second remark")
        self.assertEqual(self.alice.json("log", "one")["log"][-1]["text"], "grüße 本")
