"""Records, typed lists of moves, pictures and pages."""

import resource
import struct
import textwrap
import xml.etree.ElementTree as xml

from tests.harness import ABOUT_TO_WIN, GAMES, RESULT, SHORT_GAME, SHORT_SETUP, Case

GAME = next(
    g for g in GAMES if g["checkers"] == 14 and "pass" in g["moves"] and g["result"] != "draw"
)


def rows(moves, form):
    pairs = [(moves + [""])[i : i + 2] for i in range(0, len(moves), 2)]
    return "".join(form.format(number, *pair) for number, pair in enumerate(pairs, 1))


def respelt(joint, bar="bar"):
    return [m.replace("bar/", f"{bar}/" if bar else "").replace("/", joint) for m in GAME["moves"]]


class Records(Case):
    def load(self, text, *options, **more):
        return self.home.json("import", "-", *options, input=text, **more)

    def refusal(self, text):
        return self.home.refused("import", "-", input=text)

    def outline(self, name):
        """What a record must keep, read without `export`, which would lose the same twice."""
        log = self.home.json("log", name)
        moves = [(e["move"], e["text"]) for e in log["log"] if e["move"] and not e["taken_back"]]
        return log["players"], moves, [log[key] for key in RESULT]

    def test_every_known_game_comes_back_from_its_record(self):
        for number, game in enumerate(GAMES):
            self.load(
                " ".join(game["moves"]), "--checkers", game["checkers"], "--name", f"g{number}"
            )
            record = self.home.run("export", f"g{number}", "--format", "record").out
            state = self.load(record, "--name", f"copy{number}")
            self.assertEqual([state[key] for key in RESULT], [game[key] for key in RESULT])
            self.assertEqual(self.home.run("export", f"copy{number}").out, record)

    def test_names_remarks_positions_and_endings_come_back(self):
        black_first = ABOUT_TO_WIN.replace(":w:", ":b:")
        endings = {
            "resignation": [("resign",)],
            "agreement": [("draw", "offer"), ("draw", "accept", "--as=black")],
            "timeout": [("claim",)],
            None: [],
        }
        for number, (reason, ending) in enumerate(endings.items()):
            players, name = ('a "b" \\ ]', "花子 {x}"), f"m{number}"
            start = "--position", black_first, "--clock=1h", "--name", name
            self.home.run("new", *players, *start, env=self.at("-9d"))
            self.home.run("move", name, "3", "--say", "} 3/9 \\ {", env=self.at("-9d"))
            for command, *words in ending:
                self.home.run(command, name, *words)
            record = self.home.run("export", name).out
            self.assertIn("1. ... bar/3 {\\} 3/9 \\\\ {}", record)
            self.assertEqual(self.load(record, "--name", f"copy{number}")["reason"], reason)
            self.assertEqual(self.outline(f"copy{number}"), self.outline(name))
            self.assertEqual(self.home.run("export", f"copy{number}").out, record)

    def test_the_output_of_log_comes_back_with_names_remarks_and_result(self):
        remark = 'It goes on, and on. "bob played 4/9." {and} on \\ until it wraps (Taken back.)'
        self.home.run(
            "new", "1. Anne Marie", "bob played", "--name=m", "--checkers=8", "--clock=1d"
        )
        self.home.run("move", "m", "3", "--say", remark)
        self.home.play("4", match="m")
        self.home.run("takeback", "m", "ask", "--as=black")
        self.home.run("takeback", "m", "accept", "--as=white")
        self.home.play("5", match="m")
        self.home.run("say", "m", "2. bob played bar/1.")
        for ending in (), ("claim", "m"):
            later = self.at("+3d")
            self.home.run(*ending, env=later)
            text = "$ grasshopper log m\n" + self.home.run("log", "m").out
            copy = self.home.json("import", "-", input=text, env=later)["match"]
            self.assertEqual(self.home.run("export", copy).out, self.home.run("export", "m").out)
        line = text[: text.index("bar/5")].count("\n") + 1
        self.assertIn(
            f"line {line}, move 2", self.refusal(text.replace("bar/5", "bar/3"))["message"]
        )

    def test_the_log_of_a_whole_game_with_automatic_passes_comes_back(self):
        self.home.run("new", "a", "b", "--auto-pass")
        self.home.play(*[move for move in GAME["moves"] if move != "pass"])
        state = self.load(self.home.run("log").out)
        self.assertEqual([state[key] for key in RESULT], [GAME[key] for key in RESULT])

    def test_lists_are_read_as_people_write_them(self):
        moves = GAME["moves"]
        table = "Final, round 2\nalice v bob, 12/05/2026\n\n#\tWhite\tBlack\n"
        lists = {
            "one a line": "\n".join(moves),
            "no passes": ", ".join(move for move in moves if move != "pass"),
            "numbered": rows(respelt("-", "BAR"), "{}. {} {}\r\n\r\n"),
            "glued": rows(moves, "{}.{} {} "),
            "each ply": "".join(f"{n}) {move}\n" for n, move in enumerate(moves, 1)),
            "bare": rows(respelt("-", ""), "{}. {}  {}\n"),
            "spaces": " ".join(respelt(" ", "")),
            "words": "\n".join(move + "." for move in respelt(" to ", "")),
            "arrows": "; ".join(respelt(" \u2192 ")),
            "table": table + rows(respelt(" ", ""), "{}\t{}\t{}\n"),
            "spreadsheet": "No,White,Black\n" + rows(moves, '{},"{}","{}"\n'),
            "markdown": "| n | White | Black |\n|---|---|---|\n"
            + rows(moves, "| {} | {} | {} |\n"),
            "Black first": "#\tBlack\tWhite\n" + rows(respelt(" ", ""), "{0}\t{2}\t{1}\n"),
            "Black first, with names": "| Black (bob) | White (ann) |\n"
            + rows(moves, "| {2} | {1} |\n"),
            "Black first, aligned": "No Black White\n" + rows(moves, "{0}. {2:8} {1}\n"),
            "Black first, and waiting": "Black  White\n" + rows(["..."] + moves, "{}. {} {}\n"),
            "Black first, and blank": "n,Black,White\n" + rows([""] + moves, "{},{},{}\n"),
            "Black first in the title": "bob (Black) v ann (White)\n" + rows(moves, "{}. {} {}\n"),
            "dashes for passes": rows([m.replace("pass", "-") for m in moves], "{}.\t{}\t{}\n"),
            "fenced": "```\n" + rows(moves, "{} {} {}\n") + "```\n",
            "folded": textwrap.fill(
                rows(respelt("-", ""), "{}. {} {} "), 30, break_on_hyphens=False
            ),
            "a cell a line": rows(moves, "{}\n{}\n{}\n"),
            "plain numbers": rows(moves, "{} {} {} "),
            "stops": rows([move + "." for move in respelt(" to ")], "{}. {} {}\n").replace(
                " .\n", "\n"
            ),
            "plies without passes": "".join(
                f"{n}. {m}\n" for n, m in enumerate(moves, 1) if m != "pass"
            ),
            "pairs without passes": rows(
                [move for move in moves if move != "pass"], "({}) {} {}\n"
            ),
            "aligned": rows([m.replace("pass", "--") for m in moves], "{:3}. {:8} {}\n"),
            "as chess does": rows(moves, "{0}. {1} {{hm}} {0}... {2}\n"),
            "labels": "[Club] Off to the races\n" + rows(moves, "* White: {1}\n* Black: {2}\n"),
            "bom": "\ufeff" + "\r\n".join(moves),
            "utf-16": (table + rows(moves, "{}.\t{}\t{}\r\n")).encode("utf-16"),
            "latin-1": "Partie für zwei\n".encode("latin-1") + " ".join(moves).encode(),
        }
        for name, text in lists.items():
            with self.subTest(name):
                self.assertEqual(self.load(text)["position"], GAME["position"])

    def test_numbers_are_never_taken_for_moves_nor_moves_for_numbers(self):
        for text, entries in (
            ("1.\nbar/3\nbar/4\n2.\nbar/5\nbar/6\n", "3456"),
            ("1. 3 4\n2. 5 6\n3.\n", "3456"),
            ("1. bar-3 bar-4 2.\nbar-5 bar-6", "3456"),
            ("1 bar/3 bar/4 2 bar/5 bar/6", "3456"),
            ("Moves: bar/3 bar/4\nbar/5 bar/6\n", "3456"),
            ("1. 2. 3. 4.", "1234"),
            ("bar 1. bar 4.", "14"),
            ("1\n4\n5\n6\n", "1456"),
        ):
            log = self.home.json("log", self.load(text)["match"])["log"]
            self.assertEqual([entry["move"] for entry in log], [f"bar/{n}" for n in entries], text)

    def test_names_and_results_as_people_type_them(self):
        for ending in "Black resigns", "White wins.", "1\u20130", "1 - 0", "Result: 1:0", "resigns":
            self.assertEqual(
                self.load("1. bar/3 bar/4\n2. 3/9\n" + ending)["result"], "white", ending
            )
        state = self.load("White: alice\nBlack: bob\nResult: 0-1\n3 4")
        self.assertEqual((state["players"]["black"], state["result"]), ("bob", "black"))
        self.assertIn(
            "another start",
            self.home.refused("import", "-", "--checkers=4", input='[Checkers "8"]\n3')["message"],
        )

    def test_the_column_headed_black_is_blacks_whoever_opened(self):
        for rest, first in ("4,3\n4/10,3/9\n", "white"), ("4,3\n4/10,3/9\n10/13,\n", "black"):
            log = self.home.json("log", self.load("Black,White\n" + rest)["match"])["log"]
            self.assertEqual(log[0]["seat"], first)
            seats = {entry["move"]: entry["seat"] for entry in log}
            self.assertEqual((seats["bar/4"], seats["3/9"]), ("black", "white"))
        self.assertIn("told apart", self.refusal("Black White\n4 3\n4 10 3 9\n")["message"])

    def test_a_column_after_the_moves_is_not_played(self):
        for text in (
            "White,Black,Round\nbar/3,bar/4,1\nbar/5,bar/6,2\n",
            '"Black";"White";"Round"\n4;3;1\n6;5;2\n',
            "No\tWhite\tBlack\tNotes\n1\tbar/3\tbar/4\tchecked\n2\tbar/5\tbar/6\t\n",
            "| White (ann) | Black (bob) | Day |\n|-|-|-|\n| 3 | 4 | 1 |\n| 5 | 6 | 2 |\n",
            "White,Black,White,Black\n3,4,5,6\n",
            "White, Black, a friendly\n3, 4, 5, 6\n",
        ):
            log = self.home.json("log", self.load(text)["match"])["log"]
            self.assertEqual([entry["move"] for entry in log], [f"bar/{n}" for n in "3456"], text)

    def test_a_list_with_two_readings_is_refused_with_both(self):
        error = self.refusal("1 3 4\n2 5 6\n")
        self.assertEqual(error["code"], "ambiguous-move")
        self.assertIn("bar/3, bar/4, bar/5, bar/6; or bar/1, bar/3, bar/4, bar/2", error["message"])

    def test_a_slip_is_reported_with_line_ply_and_reason(self):
        for text, expected in (
            ("Title\n1. bar/3 bar/4\n2. 3/9 4/9\n", "line 3, move 4, '4/9': White holds 9"),
            ("3\n4\n3 13\n", "line 3, move 3, '3 13': a checker on 3 goes to the next quadrant"),
            ("bra/3\nbar/4\n", "line 1, move 1, 'bra/3': cannot read"),
            ("1. 3 4\n3. 5 6\n", "line 2, move 3, '3.': the number 2 belongs here"),
            ("1. bar/3 bar/4\n2. 3/9\n3. bar/5 bar/6", "a move of Black's is missing"),
            ("1. bra-3 bar-4\n2. bar-5 bar-6\n", "line 1, move 1, 'bra-3'"),
            ("Game 1: 1. bar/3 bar/4\n2. bar/5 bar/6\n", "line 1, move 1, 'Game'"),
            ("Game one 3 4\n5 6\n", "line 1, move 1, 'Game'"),
            ("bar/3 {oh\n", "never closed"),
            ("just words\n", "no moves"),
            ("bar/3 1-0\nbar/4\n", "line 2: 'bar/4' follows the result"),
            (" ".join(GAME["moves"]) + " 1/2-1/2", "but the moves end in"),
        ):
            self.assertIn(expected, self.refusal(text)["message"])

    def test_an_unfinished_game_can_be_played_on_and_analysed(self):
        self.load("3 4 3/9")
        self.assertEqual(self.home.json("move", "4/10")["ply"], 4)
        self.assertEqual(len(self.home.json("analyze", "--time", "10")["chances"]), 5)


class Pictures(Case):
    def setUp(self):
        super().setUp()
        self.home.run("new", "<script>alert(1)</script>", "b&b", *SHORT_SETUP, "--name", "m")
        self.home.play(*SHORT_GAME["moves"][:3])

    def export(self, name, *options):
        self.home.run("export", "-o", self.scratch / name, *options)
        return (self.scratch / name).read_bytes()

    def test_png_and_svg_show_any_ply(self):
        picture = self.export("now.png")
        self.assertEqual(struct.unpack(">4s12xI", picture[:20]), (b"\x89PNG", 840))
        self.assertEqual(self.export("last.png", "--at", "3"), picture)
        self.assertNotEqual(self.export("first.png", "--at", "1"), picture)
        self.assertEqual(self.export("last.svg", "--at", "3"), self.export("now.svg"))
        self.assertNotEqual(self.export("first.svg", "--at", "1"), self.export("now.svg"))
        drawing = xml.fromstring(self.home.run("export", "--format", "svg", "--at", "0").out)
        self.assertEqual([e.tag for e in drawing.iter() if "script" in e.tag], [])
        self.assertEqual(self.home.refused("export", "--at", "4")["code"], "wrong-ply")

    def test_a_picture_shows_whose_turn_it_is(self):
        shapes = []
        for turn in "wb":
            position = f"..wb../....../....../......:{turn}:13-13:0-0:-"
            self.home.run("new", "a", "b", "--name", f"t{turn}", "--position", position)
            drawing = xml.fromstring(self.export("turn.svg", f"t{turn}"))
            shapes.append({path.get("d") for path in drawing.iterfind(".//{*}path")})
        (white,), (black,) = shapes[0] - shapes[1], shapes[1] - shapes[0]
        # Each mark begins "M x y", and White's line is above Black's.
        self.assertLess(float(white.split()[2]), float(black.split()[2]))

    def test_a_file_holds_what_its_name_says_or_is_not_written(self):
        for name, start in ("a.PNG", b"\x89PNG"), ("a.htm", b"<!"), ("a.pgn", b"["), ("a", b"["):
            self.assertTrue(self.export(name).startswith(start), name)
        for name in "p.gif", "p.JPG", "p.pdf":
            self.home.run("export", "-o", self.scratch / name, status=2)
            self.assertFalse((self.scratch / name).exists())

    def test_what_cannot_be_written_is_named(self):
        self.assertIn("/no/such", self.home.run("export", "-o", "/no/such/x", status=4).err)
        self.home.run("export", "--format", "pdf", status=2)
        self.assertEqual(self.home.on_terminal("export", "--format", "png").status, 2)

    def test_an_export_that_is_cut_short_leaves_what_was_there(self):
        def fill_disk():
            resource.setrlimit(resource.RLIMIT_FSIZE, (1000, 1000))

        folder = self.scratch / "out"
        folder.mkdir()
        (folder / "old.png").write_text("precious")
        (folder / "link.png").symlink_to("old.png")
        for name in "new.png", "old.png", "link.png":
            self.home.run("export", "-o", folder / name, status=4, preexec_fn=fill_disk)
        self.assertEqual(
            {path.name: path.read_text() for path in folder.iterdir()},
            {"old.png": "precious", "link.png": "precious"},
        )
        self.assertEqual(self.export("out/link.png"), (folder / "old.png").read_bytes())
        self.assertIn("[Game", self.home.run("export", "-o", "/dev/stdout").out)

    def test_a_file_is_kept_whole_though_its_path_begins_like_that_of_a_device(self):
        def fill_disk():
            resource.setrlimit(resource.RLIMIT_FSIZE, (1000, 1000))

        old = self.scratch / "old.png"
        old.write_text("precious")
        self.home.run("export", "-o", f"/dev/..{old}", status=4, preexec_fn=fill_disk)
        self.assertEqual(old.read_text(), "precious")

    def test_an_export_does_not_replace_a_backup(self):
        path = self.scratch / "grasshopper.txt"
        self.home.run("backup", "save", path)
        saved = path.read_bytes()
        self.assertEqual(self.home.refused("export", "-o", path)["code"], "name-taken")
        self.assertEqual(path.read_bytes(), saved)

    def test_a_page_stays_small_whatever_was_said(self):
        for _ in range(45):
            self.home.run("say", "m", "<" * 1000)
        page = self.export("game.html")
        self.assertLess(len(page), 200_000)
        self.assertEqual(page.count(b"<script"), 1)

    def test_a_review_is_not_for_a_live_match_at_any_ply(self):
        error = self.home.refused("export", "--format=html", "--review", "--at=1")
        self.assertEqual(error["code"], "engine-not-allowed")
