"""Wrong usage is answered with its real cause."""

import re

from tests.harness import Case


class Sync(Case):
    def test_an_interval_needs_watch_and_watch_has_no_json(self):
        error = self.home.refused("sync", "--interval", 5, status=2)
        self.assertEqual(error["message"], "--interval goes with --watch")
        message = self.home.refused("sync", "--watch", status=2)["message"]
        self.assertIn("no --json", message)
        self.assertNotIn("--interval", message)


class Rules(Case):
    def test_the_moves_that_it_teaches_are_the_legal_ones(self):
        words = " ".join(" ".join(line[:35] for line in self.lessons()).split())
        start, first, last = map(
            int, re.search(r"from (\d), to any of (\d+)-(\d+)", words).groups()
        )
        self.home.run("new", "a", "b")
        self.home.play(start, 6)
        advances = [
            move for move in self.home.json("status", "a-b")["legal_moves"] if "bar" not in move
        ]
        self.assertEqual(advances, [f"{start}/{point}" for point in range(first, last + 1)])
        self.assertNotIn("next six", words)

    def lessons(self):
        return self.home.run("rules").out.splitlines()


class Usage(Case):
    def test_wrong_usage_exits_2(self):
        for words in (
            ["new", "a"],
            ["new", "a", "b", "c"],
            ["status", "--say", "x"],
            ["perft", "deep"],
            ["log", "--at", "-1"],
            ["status", "--all=1"],
            ["config", "set", "name"],
            ["route", "a", "b"],
        ):
            self.assertEqual(self.home.refused(*words, status=2)["code"], "usage")

    def test_the_first_word_too_many_is_named(self):
        error = self.home.refused("new", "a", "computer", "2", status=2)
        self.assertIn("from '2' on", error["message"])

    def test_version_and_help(self):
        self.assertRegex(self.home.run("--version").out, r"^grasshopper \d+\.\d+\.\d+\n$")
        version = self.home.json("--version")
        self.assertEqual((version["format"], version["newest_format"]), (3, 3))
        self.assertEqual(self.home.run("--help").out, self.home.run("help").out)
        for command in self.home.json("help"):
            text = self.home.run(command["command"], "--help").out
            self.assertIn(f"grasshopper {command['example']}", text)
            self.assertLessEqual(max(map(len, text.splitlines())), 80, text)
