"""Names as people type them: in part, without accents, and for a friend with many matches."""

import json

from tests.harness import Case, PairCase


class Finding(Case):
    def setUp(self):
        super().setUp()
        self.home.run("invite", "Zoë O'Neil-García")
        self.home.run("invite", "Émile")

    def test_any_whole_word_will_do_with_or_without_its_accents(self):
        for word in "zoe", "ZOË", "garcia", "oneil", "Zoe O'Neil", "zoe-oneil":
            self.assertEqual(self.home.json("status", word)["players"]["white"][:3], "Zoë", word)
        self.assertEqual(self.home.json("status", "emile")["match"], "alice-émile")

    def test_a_stroke_counts_as_an_accent(self):
        for name, typed in ("Łukasz", "lukasz"), ("Søren", "soren"), ("Đức Işık", "duc isik"):
            self.home.run("invite", name)
            self.assertEqual(self.home.json("status", typed)["players"]["white"], name)

    def test_less_than_a_word_is_only_suggested(self):
        error = self.home.refused("say", "émi", "hello")
        self.assertEqual(error["code"], "no-match")
        self.assertIn("'Émile'", self.home.refused("status", "émi")["hint"])

    def test_a_name_that_fits_as_typed_goes_first(self):
        self.home.run("new", "emile", "bob")
        self.assertEqual(self.home.json("status", "emile")["match"], "emile-bob")

    def test_a_whole_name_without_its_accents_wins_over_a_longer_one(self):
        self.home.run("invite", "Émile")
        self.assertEqual(self.home.json("status", "alice-emile")["match"], "alice-émile")
        self.home.run("decline", "alice-emile")
        self.assertEqual(self.home.json("status", "alice-emile")["phase"], "declined")

    def test_a_move_passes_over_an_invitation_but_chooses_between_no_two_games(self):
        self.home.run("new", "alice", "Émile", "--name=begun")
        self.assertEqual(self.home.json("move", "emile", "3")["match"], "begun")
        self.assertEqual(self.home.refused("status", "emile")["code"], "ambiguous-match")
        self.home.run("new", "alice", "Émile", "--name=other")
        self.assertEqual(self.home.refused("move", "emile", "3")["code"], "ambiguous-match")

    def test_a_number_alone_names_no_match(self):
        self.home.run("invite", "Émile")
        self.assertEqual(self.home.json("status", "emile-2")["match"], "alice-émile-2")
        self.assertEqual(self.home.refused("say", "2", "more", "days")["code"], "no-match")

    def test_a_person_is_shown_how_the_matches_stand_that_fit(self):
        self.home.run("new", "alice", "bob")
        self.home.run("new", "alice", "bob")
        self.home.run("move", "alice-bob-2", "3")
        shown = self.home.on_terminal("move", "bob", "4", "--color=never")
        self.assertEqual(shown.status, 1)
        self.assertRegex(
            shown.out, r"alice-bob +alice to move +0 moves.*\n.*alice-bob-2 +bob to move"
        )
        self.assertEqual(self.home.run("move", "bob", "4", status=1).out, "")


class Inviting(Case):
    def setUp(self):
        super().setUp()
        self.home.run("contact", "add", "Émile", "--folder", self.scratch)

    def invited(self):
        (state,) = self.home.json("status")
        return state["players"]["white"], len(state["routes"])

    def test_a_person_is_asked_whether_they_mean_the_friend(self):
        for typed in "emile", "Émil":
            self.assertIn(
                "Do you mean Émile?", self.home.on_terminal("invite", typed, typed="y\n").out
            )
            self.assertEqual(self.invited(), ("Émile", 1))
            self.home.run("remove", "alice-émile")

    def test_one_word_of_a_name_is_asked_about(self):
        self.home.run("contact", "add", "José García", "--folder", self.scratch)
        self.home.on_terminal("invite", "garcia", typed="y\n")
        self.assertEqual(self.invited(), ("José García", 1))

    def test_no_invites_someone_else(self):
        self.home.on_terminal("invite", "emile", typed="n\n")
        self.assertEqual(self.invited(), ("emile", 0))

    def test_a_script_is_taken_at_its_word_and_warned(self):
        self.assertIn("another person than Émile", self.home.run("invite", "emile").err)
        self.assertEqual(self.invited(), ("emile", 0))
        self.assertEqual(self.home.run("invite", "ÉMILE").err, "")

    def test_a_guest_with_only_a_link_is_known_too(self):
        self.home.configure({"link.page": "https://example.org/play.html"})
        self.home.run("invite", "Zoë", "--link")
        self.assertIn(
            "Do you mean Zoë?", self.home.on_terminal("invite", "zoe", typed="y\ny\n").out
        )
        self.assertEqual(len(list(self.home.path.glob("links/*"))), 1)


class Rematching(PairCase):
    def finish(self, name, days_ago, opponent="computer:1"):
        then = self.at(f"-{days_ago}d")
        self.home.run("new", "alice", opponent, "--name", name, env=then)
        return self.home.json("resign", name, env=then)

    def follows(self, *words):
        name = self.home.json("rematch", *words)["match"]
        return json.loads(self.home.file(name).read_text())["header"]["follows"]

    def test_it_is_of_the_game_with_that_person_which_ended_last(self):
        games = [self.finish(name, days) for name, days in (("a", 3), ("b", 1), ("c", 2))]
        self.home.run("new", "alice", "computer:1")
        self.assertEqual(self.follows("computer"), games[1]["id"])
        self.assertEqual(self.follows(), games[1]["id"])

    def test_between_two_people_it_does_not_choose(self):
        self.finish("a", 2)
        self.finish("b", 1, "computer:2")
        self.assertEqual(self.home.refused("rematch")["code"], "ambiguous-match")

    def test_a_second_is_asked_about_and_a_script_is_warned(self):
        self.finish("a", 1)
        first = self.home.json("rematch", "a")["match"]
        self.assertIn(f"already, {first}.", self.home.on_terminal("rematch", "a", typed="n\n").out)
        self.assertEqual(len(self.home.json("status")), 1)
        self.assertIn(f"a rematch already: {first}", self.home.run("rematch", "a").err)

    def test_rematches_that_cross_are_noticed_before_the_second_begins(self):
        self.begin()
        self.bob.run("receive", input=self.alice.json("resign")["code"])
        ours = self.alice.json("rematch")["match"]
        self.alice.run("receive", input=self.bob.json("rematch")["code"])
        shown = self.alice.on_terminal("accept", typed="n\n")
        self.assertEqual(shown.status, 1)
        self.assertIn(f"already, {ours}.", shown.out)
