"""What a terminal shows, also a narrow one."""

import re
import shlex

from tests.harness import GAMES, PairCase

REMARK = "A remark that goes on for longer than any one line of a narrow terminal could hold"


class Narrow(PairCase):
    def screen(self, *words, columns=50, typed=""):
        env = {"PAGER": "cat"}
        shown = self.alice.on_terminal(*words, columns=columns, env=env, typed=typed).out
        return re.sub(r"\x1b\[[0-9;?]*[A-Za-z]", "", shown)

    def test_everything_fits_and_no_word_is_cut(self):
        self.begin("--clock=3d", "--name=alice-bob", "--engine-allowed")
        self.exchange(*GAMES[0]["moves"][:12])
        self.bob.run("say", REMARK)
        self.bob.run("draw", "offer")
        self.carry(self.bob, self.alice)
        self.alice.run("new", "Wolfeschlegelstein", "computer:1", "--series=3")
        self.alice.run("resign", "computer")
        for line in (
            "status",
            "status --all",
            "status bob",
            "log bob",
            "moves bob",
            "move bob 30",
            "hint bob --time=900",
            "analyze bob --time=10",
            "stats",
            "contact",
            "rules",
            "rules strategy",
            "help",
            "help invite",
            "help --all",
        ):
            with self.subTest(line):
                narrow = self.screen(*line.split())
                self.assertEqual([row for row in re.split("[\r\n]", narrow) if len(row) > 50], [])
                if not line.startswith(("hint", "analyze")):
                    whole = set(re.findall("[A-Za-z]+", self.screen(*line.split(), columns=200)))
                    whole |= set(f"{REMARK} bob unread remark Fingerprint".split())
                    self.assertEqual(set(re.findall("[A-Za-z]{2,}", narrow)) - whole, set())

    def test_a_folded_command_can_still_be_copied(self):
        folder = self.scratch / "a folder"
        folder.mkdir()
        shown = self.screen("invite", "bob", "--folder", folder)
        command = re.search(r"  grasshopper accept (.*\\\n)+.*", shown)[0]
        words = shlex.split(command.replace("\\\n", ""))
        self.assertEqual(self.bob.json(*words[1:])["phase"], "playing")

    def test_data_is_not_folded(self):
        self.alice.run("new", "a", "b")
        self.alice.run("say", REMARK)
        self.alice.configure({"notify.command": REMARK})
        for words in ["export", "--format=record"], ["config", "get", "notify.command"]:
            self.assertEqual(self.screen(*words), self.alice.run(*words).out)

    def test_the_prompt_leaves_room_to_type(self):
        shown = self.screen("play", typed="quit\n")
        self.assertEqual([row for row in re.split("[\r\n]", shown) if len(row) > 50], [])


class Latest(PairCase):
    def test_an_old_remark_does_not_stand_under_the_newest_move(self):
        self.alice.run("new", "a", "b")
        self.assertIn("my best", self.alice.run("move", "3", "--say", "my best").out)
        self.assertNotIn("my best", self.alice.run("move", "4").out)

    def test_one_that_is_unread_stands_above_it(self):
        self.begin()
        self.bob.run("say", "take your time")
        self.carry(self.bob, self.alice)
        shown = self.alice.run("move", "3").out
        self.assertRegex(shown, 'Said earlier:\n  bob: "take your time"\nalice played bar/3')

    def test_an_inviter_who_only_moves_sees_the_fingerprint_once(self):
        self.alice.run("invite", "bob", "--folder", self.scratch)
        theirs = (
            self.bob.run("accept", "--folder", self.scratch).out + self.bob.run("move", "3").out
        )
        ours = self.alice.run("move", "4").out + self.alice.run("status", "bob").out
        (first,), (second,) = (re.findall("Fingerprint [^:]+", text) for text in (ours, theirs))
        self.assertEqual(first, second)

    def test_help_explains_only_its_own_command(self):
        names = [command["command"] for command in self.alice.json("help")]
        for name in names:
            options = re.findall("^  --.*", self.alice.run("help", name).out, re.M)
            self.assertNotRegex("\n".join(options), rf"(  |; )({'|'.join(names)}): ")
