"""Help, manual and completion, against the program."""

import re
import shlex

from tests.bench.duel import after
from tests.harness import ABOUT_TO_WIN, ROOT, Case

MANUAL = (ROOT / "man/grasshopper.1").read_text()

# Each command has a subsection under its own name.
ENTRIES = dict(re.findall(r"^\.Ss ([a-z]+)\n(.*?)(?=^\.S[sh] )", MANUAL, re.M | re.S))

# What comes before a command's example, where a new match is not enough.
NEW = "new alice bob"
BEFORE = {
    "move": [NEW, "move 3", "move 4"],
    "log": [NEW, "move 3"],
    "takeback": [NEW, "move 3", "move 4"],
    "plan": [NEW, "move 3"],
    "resume": [NEW, "pause"],
    "claim": [NEW + " --clock 3d"],
    "rematch": [NEW, "resign"],
    "accept": ["receive turn.txt"],
    "decline": ["receive turn.txt"],
    "link": [NEW, "config set link.page https://example.org/play.html"],
    "code": ["invite bob"],
    "send": [NEW + " --webhook https://example.org/hook"],
    "hint": [f"new alice computer --position {ABOUT_TO_WIN}"],
    "analyze": [NEW, "move 3", "resign --as black"],
    "practice": [NEW, "resign"],
    "restore": [NEW, "remove alice-bob"],
}


def words_of(line, hook):
    """Hosts become a server on loopback, and output stays where it is."""
    return shlex.split(re.sub(r"https://[\w.]+", hook.root, line.split(" > ")[0]), comments=True)


class Help(Case):
    def test_help_and_manual_agree_on_commands_and_options(self):
        groups = {
            "Ar setup": ".Ss Set-up options",
            "Ar route": ".Ss Route options",
            "Ar limits": ".Ss Thinking options",
        }
        commands = {command["command"]: command for command in self.home.json("help")}
        self.assertEqual(sorted(ENTRIES), sorted(commands))
        for name, entry in ENTRIES.items():
            # Prose may name another command's option. A usage, an item and a list do not.
            lines = "".join(re.findall(r"^\.(?:Nm|It|Fl \S+ , Fl) .*\n", entry, re.M))
            for group, title in groups.items():
                if group in lines:
                    section = re.split(r"\.S[sh] ", MANUAL.split(title)[1])[0]
                    lines += "".join(re.findall(r"^\.It .*\n", section, re.M))
            listed = set(re.findall(r"Fl -([a-z-]+)", lines)) | {"json"}
            self.assertEqual(listed, set(commands[name]["options"]), name)

    def test_the_manual_has_no_example_but_those_of_the_commands(self):
        self.assertEqual(MANUAL.count("\n$ "), len(ENTRIES))

    def test_the_manual_has_every_setting(self):
        listed = " ".join(re.findall(r"^\.It Cm (.*)", MANUAL.split(".Sh SETTINGS")[1], re.M))
        self.assertEqual(set(listed.split()) - {",", "Cm"}, set(self.home.json("config", "list")))

    def test_every_command_has_an_example_that_it_understands(self):
        hook, earlier = self.receiver(), self.at("-9d")
        (self.scratch / "moves.txt").write_text("3 4")
        (self.scratch / "turn.txt").write_text(self.home.run("invite", "bob", env=earlier).out)
        for command in self.home.json("help"):
            name, home = command["command"], self.new_home("alice", command["command"])
            self.assertIn(f"grasshopper {command['example']}", home.run("help", name).out)
            in_manual = re.findall(r"^\$ grasshopper (.*)", ENTRIES[name], re.M)
            self.assertEqual(in_manual, [command["example"]])
            for line in BEFORE.get(name, [NEW]):
                home.run(*words_of(line, hook), env=earlier, cwd=self.scratch)
            words = words_of(command["example"], hook)
            self.assertEqual(words[0], name)
            home.run(*words, cwd=self.scratch)

    def test_the_overview_fits_a_screen_and_all_explains_every_command(self):
        overview, everything = self.home.run("help").out, self.home.run("help", "--all").out
        self.assertLessEqual(overview.count("\n"), 23)
        self.assertLess(max(map(len, (overview + everything).splitlines())), 80)
        for command in self.home.json("help"):
            self.assertRegex(overview, rf" {command['command']}\b")
            self.assertIn(command["summary"], everything)

    def test_the_rules_go_through_the_pager_on_a_terminal_if_there_is_one(self):
        paged = {"PAGER": "sed s/^/paged:/"}
        self.assertIn("paged:Try it", self.home.on_terminal("rules", env=paged).out)
        self.assertNotIn("paged:", self.home.run("rules", env=paged).out)
        for pager in "no-such-pager", "":
            self.assertIn("Try it", self.home.on_terminal("rules", env={"PAGER": pager}).out)

    def test_the_rules_take_two_screens(self):
        lines = self.home.run("rules", env={"GRASSHOPPER_HOME": None}).out.splitlines()
        self.assertLessEqual(len(lines), 56)
        self.assertLess(max(map(len, lines)), 80)
        for word in "ENTER", "ADVANCE", "WALL", "BLOCKED", "HOPS", "BEAR OFF", "WIN", "[W]":
            self.assertIn(word, "\n".join(lines))


class Strategy(Case):
    def setUp(self):
        super().setUp()
        manual = (ROOT / "man/grasshopper.6").read_text()
        self.examples = re.findall(r"Play (\S+), not (\S+), in\n\.Dl (?:\\&)?(\S+)", manual)
        self.assertEqual(len(self.examples), 5)

    def test_one_screen_shows_the_positions_of_the_manual(self):
        screen = self.home.run("rules", "strategy", env={"GRASSHOPPER_HOME": None}).out
        self.assertLessEqual(screen.count("\n"), 23)
        self.assertLess(max(map(len, screen.splitlines())), 80)
        shown = re.findall(r"Play\s(\S+),\snot\s(\S+)\.\n\|(.*)\|", screen)
        letters = [
            (good, bad, re.sub(r"[][()]", "", re.sub(r"[ \d]\d ", ".", row)).replace("|", "/"))
            for good, bad, row in shown
        ]
        self.assertEqual(letters, [(good, bad, text[:27]) for good, bad, text in self.examples])
        self.assertIn("rules strategy", self.home.run("rules").out)
        self.assertIn("strategy", self.home.run("rules", "tactics", status=2).err)

    def test_the_engine_agrees_with_each_example(self):
        for good, bad, position in self.examples:
            replies = [
                self.home.json("hint", "--position", after(position, move), "--depth", 20)["moves"]
                for move in (good, bad)
            ]
            self.assertGreater(replies[1][0]["chance"] - replies[0][0]["chance"], 0.15, position)


class Completion(Case):
    def test_candidates_follow_the_line(self):
        self.home.run("new", "alice", "bob")
        self.home.run("move", "3")
        for line, expected in (
            ("res", "resign resume restore"),
            ("move ", "alice-bob bar/1 bar/2 bar/4 bar/5 bar/6"),
            ("move --say x alice-bob bar/4", "bar/4"),
            ("move --d", "--dry-run"),
            ("draw bob ", "offer accept decline"),
            ("export --format ", "record svg png html"),
            ("export --format = s", "svg"),
            ("plan bob bar/5", "bar/5"),
            ("new a c", "computer"),
            ("config set net", "net.timeout"),
            ("event st", "start status"),
            ("help ta", "takeback"),
            ("move nobody ", ""),
            ("receive ", ""),
        ):
            done = self.home.run("complete", "--", *line.split(" "))
            self.assertEqual((done.out.split(), done.err), (expected.split(), ""), line)
