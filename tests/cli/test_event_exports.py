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

    def test_the_page_holds_each_game(self):
        self.start("alice", "amy", "--double")
        self.home.run("move", "cup-alice-amy", 3)
        page = self.home.run("event", "export", "cup", "--format", "html").out
        table = json.loads(html.unescape(re.search('id="game"[^>]*>(.*?)<', page, re.S)[1]))
        replays = [game["replay"]["steps"] for game in table["table"]["games"]]
        self.assertEqual(
            [[step.get("move") for step in steps] for steps in replays], [[None, "bar/3"], [None]]
        )
