"""An event's table as CSV and as a page."""

import csv
import html
import io
import json
import re

from tests.club import ClubCase
from tests.linking import PAGE


class Exports(ClubCase):
    def test_no_name_becomes_a_formula_or_markup(self):
        names = ["＝1+1", "@SUM(A1)", "a;-2+3", '"<b>x', "＋cmd", "Zoë"]  # "=" would end a name
        self.home.configure({"link.page": PAGE})
        self.announce(*(f"{name}=link" for name in names))
        game = self.home.json("event", "start", "cup")["games"][0]
        self.home.run("event", "rule", "cup", game["match"], "draw")
        self.home.run("event", "export", "cup", "-o", self.scratch / "cup.CSV")
        text = (self.scratch / "cup.CSV").read_text("utf-8-sig")
        rows = list(csv.DictReader(io.StringIO(text)))
        self.assertEqual({row["name"].replace("'", "") for row in rows}, set(names))
        self.assertEqual([row["points"] for row in rows], ["0.5"] * 2 + ["0"] * 4)
        for delimiter in ",;":
            cells = sum(csv.reader(io.StringIO(text), delimiter=delimiter), [])
            self.assertFalse([cell for cell in cells if cell[:1] in tuple("＝+-@＋")])
        page = self.home.run("event", "export", "cup", "--format", "html").out
        self.assertNotIn("<b>x", page)
        self.home.refused("event", "export", "cup", "-o", self.scratch / "cup.pdf", status=2)

    def test_the_spreadsheet_notes_forfeits_and_withdrawals_and_keeps_points_as_numbers(self):
        self.start("alice", "amy", "ben", "cy")
        for game in "cup-amy-ben", "cup-ben-alice":
            self.home.run("event", "rule", "cup", game, "ben")
        self.home.run("event", "withdraw", "cup", "cy")
        self.home.run("event", "rule", "cup", "cup-amy-ben", "none")
        self.home.run("event", "rule", "cup", "cup-cy-ben", "ben")
        self.home.run("event", "withdraw", "cup", "ben")
        self.assertEqual(
            list(
                csv.reader(io.StringIO(self.home.run("event", "export", "cup", "--format=csv").out))
            ),
            [
                ["rank", "name", "points", "played", "tiebreak", "amy", "ben", "alice", "note"],
                ["1", "amy", "1", "1", "1", "", "1", "", "won by forfeit against ben"],
                ["2", "ben", "1", "2", "0", "0", "", "1", "withdrawn. lost by forfeit against amy"],
                ["3", "alice", "0", "1", "0", "", "0", "", ""],
                ["", "cy", "", "", "", "", "", "", "withdrawn early and not counted"],
            ],
        )

    def test_the_page_holds_each_game(self):
        self.start("alice", "amy", "ben", "--double")
        self.home.run("move", "cup-alice-amy", 3)
        self.home.run("event", "withdraw", "cup", "ben")
        page = self.home.run("event", "export", "cup", "--format", "html").out
        table = json.loads(html.unescape(re.search('id="game"[^>]*>(.*?)<', page, re.S)[1]))
        replays = [game["replay"]["steps"] for game in table["table"]["games"]]
        self.assertEqual(
            [[step.get("move") for step in steps] for steps in replays], [[None, "bar/3"], [None]]
        )
