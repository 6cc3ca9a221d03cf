"""A row of a list is read, or refused by its line. No slip makes another game."""

from tests.harness import Case

RECORD = '[White "x"]\n[Black "y"]\n[Result "1-0"]\n{}\n1. bar/2 bar/5\n{}\n'


class Import(Case):
    def check_read(self, entries, *texts):
        for text in texts:
            with self.subTest(text):
                name = self.home.json("import", "-", input=text)["match"]
                log = [(e["seat"], e["move"]) for e in self.home.json("log", name)["log"]]
                sides = ("white", "black") * 3
                self.assertEqual(log, [(side, f"bar/{n}") for side, n in zip(sides, entries)])

    def check_refused(self, cause, *texts):
        for text in texts:
            with self.subTest(text):
                self.assertRegex(self.home.refused("import", "-", input=text)["message"], cause)


class FirstRows(Import):
    def test_any_spelling_of_a_move_makes_a_row(self):
        forms = "b/{}", "B-{}", "b{}", "enter {}", "bar {}", "from bar to {}", "{}"
        rows = "1. {} {}\n2. bar/1 bar/6\n"
        self.check_read("3416", *(rows.format(form.format(3), form.format(4)) for form in forms))
        self.check_read("3416", "#1 bar/3 bar/4\n#2 bar/1 bar/6\n", "enter 3\nenter 4\n1\n6\n")

    def test_a_slip_in_it_is_refused(self):
        numbered = "1. what? bar/4", "1. what? ever", "1) bra3 bra4", "1 what ever", "1. x y"
        plain = "bra3", "bar/e", "bar/33", "br 3", "baar 3", "3/", "x 4", "what,4", "?", "#N/A"
        self.check_refused("line 2", *(f"Final\n{row}\n2. bar/1 bar/6\n" for row in numbered))
        self.check_refused("line 2", *(f"Final\n{row}\nbar/1\nbar/6\n" for row in plain))
        worded = "Wite 3", "I played 3", "Alice: 3", "three four"
        self.check_refused("line 1", *(f"{row}\n4\n5\n" for row in worded))
        self.check_read("45", "Game 3\n4\n5\n", "Club night 3\nbar/4\nbar/5\n")
        self.check_refused("line 1", "3 4 2026-03-01\n1 6\n", "3-4\n1\n")
        self.check_refused("line 2", "White,Black\nthree,four\nbar/1,bar/6\n")
        self.check_refused("line 2.*White's is missing", "White: br 3\nBlack: bar/4\n")

    def test_a_list_that_lacks_it_is_refused(self):
        self.check_refused(
            "number 1 belongs here",
            "2. bar/1 bar/6\n",
            "2. 1 6\n3. 4 5\n",
            "No,White,Black\n2,bar/1,bar/6\n",
        )

    def test_titles_are_not_rows(self):
        titles = (
            "Game 1",
            "Round 3, board 2",
            "1 March 2026",
            "Mar 3, 2026",
            "2026-03-01",
            "12/05/26",
            "3.4.2026",
            "1st round",
            "Ann/Bob",
            "Ann 2-1 Bob",
            "A v B",
            "White v Black",
            "White: ann, Black: bob",
            "Club night at the bar",
            "Play-off",
            "決勝",
            "# 1. bar/5 was a mistake",
            "Spring cup,,",
            "=========",
        )
        for rows in "1. 3 4\n2. 1 6\n", "bar/3,bar/4\nbar/1,bar/6\n", "White;Black\n3;4\n1;6\n":
            self.check_read("3416", *(f"{title}\n\n{rows}" for title in titles))


class Holes(Import):
    def test_a_missing_move_is_refused_with_its_line(self):
        for mark in ",", ";", "\t", " | ":
            for heading in "White,Black\n", "Ann,Bob\n", "\n":
                rows = ",bar/5", "-,bar/5", '"",bar/5', "#N/A,bar/5", "#REF!,#REF!", "?,bar/5"
                texts = [f"{heading}bar/3,bar/4\n{row}\nbar/1,bar/2\n" for row in rows]
                texts += [f"{heading}bar/3,bar/4\n,bar/5\n", f"{heading}\n,bar/4\nbar/3,bar/5\n"]
                texts += [f"{heading}bar/3{end}\nbar/1,bar/2\n" for end in (",", "")]
                self.check_refused("line 3", *(text.replace(",", mark) for text in texts))

    def test_it_is_refused_in_every_layout(self):
        self.check_refused(
            "line [23].*is missing",
            "No,White,Black\n1,3,4\n2,,5\n",
            "1,bar/3,bar/4\n2,,bar/5\n",
            "Black,White\n4,3\n5,\n2,1\n",
            "White Black\nbar/3\nbar/1 bar/2\n",
            "| White | Black |\n| 3 | 4 |\n| | 5 |\n",
            "White: 3\nWhite: 5\n",
            "Moves\n1. ... bar/3\n",
            "Moves\nWhite: 3 5 1\nBlack: 4 6 2\n",
            "Round,White\n1,3\n2,5\n",
            "White\n3\n5\n",
            "Moves\nWhite,3,5,1\nBlack,4,6,2\n",
            "Move,Player\nbar/3,Black\n",
            "Player,Move\nWhite,bar/3\nWhite,bar/5\n",
        )
        self.check_refused("line 3.*number 2 belongs here", "No,White,Black\n1,3,4\n3,5,6\n")

    def test_what_only_looks_like_a_hole_is_read(self):
        self.check_read(
            "341",
            "White,Black\nbar/3,bar/4\n,\n\nbar/1,\n,\n",
            ",White,Black,\n,3,4,\n,1,,\n",
            "White,Black\nbar/3,\n,bar/4\nbar/1,\n",
            "\tbar/3\tbar/4\n\tbar/1\n",
            "bar/3,\nbar/4,\nbar/1\n",
            "1,bar/3\n2,bar/4\n3,bar/1\n",
            "1 - bar/3\n2 - bar/4\n3 - bar/1\n",
            "- bar/3\n- bar/4\n- bar/1\n",
        )


class Columns(Import):
    def test_only_the_columns_of_moves_are_played(self):
        self.check_read(
            "3456",
            'Date,White,Note,Black\n2026-03-01,3,"2, or 1",4\n2026-03-02,5,,6\n',
            "White,Black,White time,Black time\n3,4,1,2\n5,6,2,1\n",
            "White Black Round\n3 4 1\n5 6 2\n",
            "Ann (White);Bob (Black);Round\n3;4;1\n5;6;2\n",
            "Move,No\nbar/3,1\nbar/4,2\nbar/5,3\nbar/6,4\n",
            "Ply,Player,Move,Note\n1,ann,3,\n2,bob,4,took 2 days\n3,ann,5,\n4,bob,6,\n",
            "Round,Ann,Bob\n1,3,4\n2,5,6\n",
            "Schwarz;Weiß\n4;3\n6;5\n",
            "A,B\n3,4\n5,6\n",
            "Turn,W,B\n1,3,4\n2,5,6\n",
            "1. 3 ... 4 2. 5 ... 6",
            "Move,Player,Ply\n3,White,1\n4,Black,2\n5,White,3\n6,Black,4\n",
            "Player,Move\nWhite,3\nBlack,4\nann,5\nbob,6\n",
            "Round,White,Black\n#N/A,3.0,4.0\n2.0,5.0,6.0\n",
            "Move,Ann,Bob\n1,bar/3,bar/4\n2,bar/5,bar/6\n",
        )

    def test_columns_that_cannot_be_told_apart_are_refused(self):
        self.check_refused(
            "line 2.*which columns",
            "Ann,Bob,Round\n3,4,1\n5,6,2\n",
            "Move,Reply\nbar/3,bar/4\n",
            "Move,Reply\n3,4\n",
            "White,Blak\nbar/3,bar/4\n",
            "No,White,Black,No,White,Black\n1,3,4,3,3/9,4/10\n2,5,6,4,5/11,6/12\n",
        )
        self.check_refused("line 3.*told apart", "White,Black\n3,4\n5,6,2\n")


class Results(Import):
    def test_two_that_differ_are_refused(self):
        self.check_refused(
            "line [4-7].*(1-0.*0-1|0-1.*1-0)",
            RECORD.format("", "0-1"),
            RECORD.format("", "White resigns"),
            RECORD.format("", "resigns"),
            RECORD.format('[Result "0-1"]', ""),
            RECORD.format("Result: 0-1", ""),
            "\n\n1. bar/2 bar/5\n1-0\n0-1\n",
        )

    def test_two_that_agree_are_one(self):
        for ending in "1-0", "*", "Black resigns\n1-0", "2. bar/1 resigns":
            state = self.home.json("import", "-", input=RECORD.format("", ending))
            self.assertEqual((state["result"], state["reason"]), ("white", "resignation"))

    def test_a_ruling_stays_a_ruling(self):
        for result, winner in ("1-0", "white"), ("0-1", "black"), ("1/2-1/2", "draw"):
            text = RECORD.format('[Reason "ruling"]', "").replace("1-0", result)
            name = self.home.json("import", "-", input=text)["match"]
            for command in "export", "log":
                copy = self.home.json("import", "-", input=self.home.run(command, name).out)
                state = self.home.json("status", copy["match"])
                self.assertEqual((state["result"], state["reason"]), (winner, "ruling"))
        self.assertEqual(self.home.refused("move", name, "3")["code"], "match-over")

    def test_a_reason_that_the_moves_do_not_bear_out_is_refused(self):
        reasons = "two-in-a-row", "agreement", "timeout", "forfeit"
        self.check_refused("the reason", *(RECORD.format(f'[Reason "{r}"]', "") for r in reasons))


class Tags(Import):
    def test_none_is_passed_over_for_its_form(self):
        for tags in "Checkers: 4", '[White "a"] [Checkers "4"]':
            state = self.home.json("import", "-", input=f"{tags}\n1. bar/3")
            self.assertEqual(state["bar"], {"white": 3, "black": 4})
        self.check_refused("line 1: a tag looks like", "[Checkers 4]\n1. bar/3")
        self.check_refused("line 2: White is given twice", '[White "a"]\n[White "b"]\n')

    def test_a_date_is_read_in_any_spelling_that_has_one_meaning(self):
        for date in "2026.03.25", "25.3.2026", "25/03/2026", "3/25/2026", "March 25, 2026":
            name = self.home.json("import", "-", input=f'[Date "{date}"]\n3')["match"]
            self.assertIn('[Date "2026-03-25"]', self.home.run("export", name).out)
        self.check_refused("line 1.*two ways", '[Date "01/02/2026"]\n3')
        self.check_read("3", '[Date "2026.??.??"]\n3')
