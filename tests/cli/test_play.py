"""Playing from the shell, with both seats in one store."""

import json
import re
import unicodedata

from tests.harness import ABOUT_TO_WIN, GAMES, SHORT_GAME, Case


class Playing(Case):
    def test_the_state_has_the_promised_keys(self):
        self.home.run("new", "alice", "bob")
        state = self.home.json("move", "3")
        promised = {
            "match": "alice-bob",
            "players": {"white": "alice", "black": "bob"},
            "position": "..w.../....../....../......:b:13-14:0-0:-",
            "ply": 1,
            "turn": "black",
            "score": {"white": 0, "black": 0},
            "last_scorer": None,
            "last_move": "bar/3",
            "legal_moves": ["bar/1", "bar/2", "bar/4", "bar/5", "bar/6"],
            "phase": "playing",
            "you": ["white", "black"],
            "offers": [],
            "result": None,
            "reason": None,
            "deadline": None,
        }
        self.assertEqual({key: state[key] for key in promised}, promised)
        self.assertEqual(self.home.json("status"), [state])

    def test_whole_games_end_as_recorded(self):
        drawn = next(game for game in GAMES if game["result"] == "draw")
        for name, game in ("won", SHORT_GAME), ("drawn", drawn):
            self.home.run("new", "a", "b", "--name", name, "--checkers", game["checkers"])
            self.home.play(*game["moves"])
            state = self.home.json("status", name)
            for key in "position", "result", "reason":
                self.assertEqual(state[key], game[key])
            self.assertEqual((state["turn"], state["legal_moves"]), (None, []))
            self.assertEqual(self.home.refused("move", name, "pass")["code"], "match-over")
            log = self.home.json("log", name)["log"]
            self.assertEqual([entry["move"] for entry in log], game["moves"])
        self.assertEqual(self.home.json("status"), [])
        self.assertEqual(len(self.home.json("status", "--all")), 2)

    def test_a_move_may_be_several_arguments_with_or_without_the_match(self):
        self.home.run("new", "barbara", "bob")
        for words in ["bar", "3"], ["barb", "BAR", "to", "4"], ["3", "->", "9"], ["bob", "4", "10"]:
            self.home.run("move", *words)
        moves = [entry["move"] for entry in self.home.json("log")["log"]]
        self.assertEqual(moves, ["bar/3", "bar/4", "3/9", "4/10"])
        self.home.refused("move", "barbara-bob", status=2)

    def test_an_illegal_move_is_refused_with_its_reason(self):
        self.home.run("new", "a", "b", "--position", ".w..../bW..../....../......:w:11-13:0-0:-")
        self.assertEqual(self.home.refused("move", "2/9")["code"], "blocked-by-wall")
        self.assertEqual(self.home.refused("move", "banana")["code"], "unreadable-move")
        done = self.home.run("move", "2/9", status=1)
        self.assertEqual(done.out, "")
        self.assertIn("the single on 2 cannot cross the wall on 8", done.err)

    def test_ply_guards_against_playing_twice(self):
        self.home.run("new", "a", "b")
        self.home.run("move", "1", "--ply", "0")
        self.assertEqual(self.home.refused("move", "2", "--ply=0")["code"], "wrong-ply")

    def test_a_dry_run_is_marked_and_saves_nothing(self):
        self.home.run("new", "a", "b")
        before = self.home.matches()
        state = self.home.json("move", "1", "--dry-run")
        self.assertEqual((state["dry_run"], state["ply"]), (True, 1))
        self.assertIn("Dry run", self.home.run("move", "1", "-n").out)
        self.assertEqual(self.home.matches(), before)

    def test_resigning_is_by_the_side_to_move_unless_told(self):
        for options, winner in ([], "black"), (["--as", "black"], "white"):
            self.home.run("new", "a", "b")
            state = self.home.json("resign", *options)
            self.assertEqual((state["result"], state["reason"]), (winner, "resignation"))

    def test_the_log_is_dated_and_goes_back(self):
        self.home.run("new", "a", "b")
        self.home.run("move", "1", "--say", "good\nluck")
        self.home.run("resign")
        self.assertRegex(
            self.home.run("log").out, r'\d-\d\d \d\d:\d\d +1\. a played bar/1. "good luck"'
        )
        start = self.home.json("log", "--at", "0")
        self.assertEqual((start["ply"], start["turn"], start["result"]), (0, "white", None))
        self.home.refused("log", "--at", "2")

    def test_moves_and_perft_need_no_store(self):
        homeless = {"GRASSHOPPER_HOME": None}
        self.assertEqual(self.home.json("perft", "3", env=homeless), {"leaves": 300})
        moves = self.home.json("moves", "--position", ABOUT_TO_WIN, env=homeless)
        self.assertEqual(moves["legal_moves"], ["19/off"])
        self.assertEqual(self.home.refused("moves", "--position", "x")["code"], "bad-position")

    def test_a_bad_set_up_is_refused(self):
        self.home.refused("new", "a", "b", "--checkers", "5", status=2)
        self.home.refused("new", "a", "b", "--checkers", "16", status=2)
        self.home.refused("new", "a", "b", "--position", "....../....../....../......:w:0-0:2-2:w")
        for player in "", " a", "a\x1b[2J", "a\u202eb", "x" * 129, b"\xff":
            self.assertEqual(self.home.refused("new", player, "b")["code"], "bad-name")
        for name in "../x", "bar-3", "list", "x" * 65:
            self.assertEqual(self.home.refused("new", "a", "b", "--name", name)["code"], "bad-name")


class Naming(Case):
    def setUp(self):
        super().setUp()
        for black in "bob", "bob", "Carol":
            self.home.run("new", "alice", black)

    def test_a_match_is_found_by_name_prefix_or_opponent(self):
        for word, name in (
            ("alice-bob", "alice-bob"),
            ("alice-c", "alice-carol"),
            ("CAROL", "alice-carol"),
        ):
            self.assertEqual(self.home.json("status", word)["match"], name)

    def test_several_candidates_are_listed_and_nothing_changes(self):
        for words in ["1"], ["bob", "1"], ["alice-b", "1"]:
            self.assertIn("alice-bob, alice-bob-2", self.home.refused("move", *words)["message"])

    def test_matches_that_are_over_step_back(self):
        self.home.run("resign", "alice-bob")
        self.assertEqual(self.home.json("move", "bob", "1")["match"], "alice-bob-2")

    def test_typing_mistakes_get_suggestions(self):
        self.assertIn("'status'", self.home.refused("stauts", status=2)["hint"])
        self.assertIn("'alice-carol'", self.home.refused("status", "alice-carl")["hint"])
        self.assertIn("'--dry-run'", self.home.refused("move", "--dryrun", status=2)["hint"])
        self.assertIn("'name'", self.home.refused("config", "get", "nmae")["hint"])

    def test_rename_never_overwrites(self):
        self.assertEqual(self.home.refused("rename", "carol", "alice-bob")["code"], "name-taken")
        self.assertEqual(self.home.json("rename", "carol", "winter")["match"], "winter")
        self.assertEqual(self.home.run("status", "--waiting").out.split().count("winter"), 1)

    def test_remove_can_be_undone(self):
        self.home.play("1", match="carol")
        before = self.home.matches()
        self.assertIn("restore alice-carol", self.home.run("remove", "carol").out)
        self.assertNotIn("alice-carol.json", self.home.matches())
        self.assertEqual(self.home.json("restore"), ["alice-carol"])
        self.home.run("restore", "alice-carol")
        self.assertEqual(self.home.matches(), before)

    def test_two_removed_matches_of_one_name_are_both_kept(self):
        first = self.home.json("remove", "carol")["id"]
        second = self.home.json("new", "alice", "carol")["id"]
        self.home.run("remove", "carol")
        self.assertEqual(self.home.json("restore", "alice-carol")["id"], second)
        self.assertEqual(self.home.refused("restore", "alice-carol")["code"], "name-taken")
        self.assertEqual(self.home.json("restore", "alice-carol", "--name", "old")["id"], first)


def columns(text):
    wide = sum(unicodedata.east_asian_width(c) in "WF" for c in text)
    return len(text) + wide - sum(bool(unicodedata.combining(c)) for c in text)


class Display(Case):
    def test_a_bare_command_says_how_to_begin_and_then_what_waits(self):
        self.assertIn("grasshopper new", self.home.run().out)
        self.assertFalse(self.home.path.exists())
        self.home.run("new", "alice", "bob")
        self.assertRegex(self.home.run().out, r"\* alice-bob +alice to move")

    def test_the_board_tells_everything_without_colour(self):
        self.home.run(
            "new", "alice", "bob", "--position", "..w.../..w..b/B...../......:w:2-3:1-0:w"
        )
        self.assertEqual(
            self.home.run("move", "3/9").out,
            r"""alice-bob, 1 move

    13  14  15  16  17  18     19  20  21  22  23  24
  +-------------------------++-------------------------+
  | [B] \./ \:/ \./ \:/ \./ || \:/ \./ \:/ \./ \:/ \./ | -> off
  | [B]  .   :   .   :   .  ||  :   .   :   .   :   .  |
  |  :   .   :   .   :   .  ||  :   .   :   .   :   .  |
^ |                         ||                         |
  |  .   :   .  vvv  .   :  ||  .   :   .   :   .   :  |
  |  .   :   .  [W]  .   :  ||  .   :   .   :   .   :  |
  | (b) /:\ /.\ [W] /.\ /:\ || /.\ /:\ /.\  *  /.\ /:\ | <- bar
  +-------------------------++-------------------------+
    12  11  10   9   8   7      6   5   4   3   2   1

  (w) alice  bar  2  score [1] wins with the next point
  (b) bob    bar  3  score  0

alice played 3/9, building a wall.
bob (Black) to move.
  bar/ 1 2 3 4 5 6           13/ 19 20 21 22 23 24
""",
        )

    def test_colour_and_unicode_are_for_terminals(self):
        self.home.run("new", "a", "b")
        for env, colour, unicode in (
            ({}, True, True),
            ({"NO_COLOR": "1"}, False, True),
            ({"NO_COLOR": ""}, True, True),
            ({"TERM": "dumb"}, False, False),
            ({"LC_ALL": "C"}, True, False),
        ):
            shown = self.home.on_terminal("status", "a-b", env=env).out
            self.assertEqual(("\x1b[" in shown, not shown.isascii()), (colour, unicode), env)
        plain = self.home.on_terminal("status", "a-b", "--color=never")
        self.assertEqual((plain.status, "\x1b" in plain.out), (0, False))
        self.assertEqual(json.loads(self.home.on_terminal("status", "--json").out)[0]["ply"], 0)

    def test_names_line_up_and_everything_fits_80_columns(self):
        for white in "李明", "Zoe\u0308", "Григорий", "W" * 128, "長" * 42:
            name = self.home.json("new", white, "bob", "--position", ABOUT_TO_WIN)["match"]
            board = self.home.on_terminal("status", name).out
            self.home.run("move", name, "off", "--say", "well played " * 40)
            shown = board + "".join(
                self.home.run(*c).out for c in (["log", name], ["status", name], ["status", "-a"])
            )
            lines = re.sub(r"\x1b\[[\d;]*m", "", shown).splitlines()
            self.assertLessEqual(max(map(columns, lines)), 80, shown)
            places = {columns(line.split("  bar ")[0]) for line in lines if " score " in line}
            self.assertEqual(len(places), 1, shown)

    def test_what_the_user_typed_cannot_drive_the_terminal(self):
        for status, *words in [2], [1, "status"], [1, "config", "get"]:
            self.assertNotIn("\x1b", self.home.run(*words, "\x1b[2J", status=status).err)
        self.home.refused("status", b"\xff")
