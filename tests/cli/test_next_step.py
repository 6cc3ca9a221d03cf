"""What a user who has not read the manual is told to do next."""

import subprocess

from tests.harness import PairCase
from tests.linking import LinkCase
from tests.relay import Relay


class Stale(PairCase):
    def setUp(self):
        super().setUp()
        self.route = ("--folder", self.scratch)

    def test_a_list_and_a_board_say_when_they_were_last_fetched(self):
        self.begin(*self.route, accept=self.route)
        self.alice.run("sync")
        for words in ["status"], ["status", "bob"]:
            self.assertIn("fetch, moments ago.", self.alice.run(*words, "--offline").out)
            later = self.alice.run(*words, "--offline", env=self.at("+7d"))
            self.assertIn("last fetch, 7 days ago.", later.out)
            self.assertNotIn("as of", self.alice.run(*words).out)
        self.assertEqual(self.alice.run("status", "--waiting").out, "alice-bob\n")

    def test_a_sync_says_once_how_a_match_stands_after_all_its_turns(self):
        relay = Relay()
        self.addCleanup(relay.stop)
        self.begin("--webhook", relay.url)
        for words in ("move", "3"), ("takeback", "ask"), ("say", "oops"):
            self.alice.run(*words)
        out = self.bob.run("sync").out
        self.assertEqual((out.count("to move."), out.count("accept|decline")), (1, 1))
        self.assertLess(out.index("oops"), out.index("to move."))

    def test_nothing_is_said_where_nothing_can_be_fetched(self):
        self.begin()
        self.assertNotIn("fetch", self.alice.run("status", "--offline").out)
        self.assertEqual(self.bob.refused("move", "3")["hint"], "alice-bob waits for alice")

    def test_a_move_out_of_turn_names_the_player(self):
        self.alice.run("invite", "bob", *self.route)
        self.assertEqual(self.alice.refused("move", "3")["hint"], "alice-bob waits for bob")


class Offers(PairCase):
    def setUp(self):
        super().setUp()
        self.begin()
        self.exchange("3")

    def test_the_match_may_stand_after_the_verb(self):
        self.assertEqual(self.alice.json("draw", "offer", "bob")["offers"][0]["kind"], "draw")
        self.alice.refused("draw", "bob", "bob", status=2)

    def test_accept_names_the_commands_for_what_is_open(self):
        self.alice.run("draw", "offer")
        self.bob.run("receive", input=self.alice.json("takeback", "ask")["code"])
        hint = self.bob.refused("accept")["hint"]
        self.assertRegex(hint, "draw alice-bob accept.*takeback alice-bob accept")

    def test_the_list_says_which_offer_waits(self):
        self.bob.run("receive", input=self.alice.json("draw", "offer")["code"])
        self.assertIn("your move, or a draw", self.bob.run("status").out)
        self.bob.run("receive", input=self.alice.json("takeback", "ask")["code"])
        self.assertIn("takeback: accept?", self.bob.run("status").out)
        self.assertIn("a takeback, or a draw", self.bob.run("play", input="quit\n").out)


class Overdue(PairCase):
    def setUp(self):
        super().setUp()
        self.begin("--clock", "3d")
        self.exchange("3")
        self.late = self.at("+7d")

    def test_the_late_player_is_told_to_move(self):
        self.assertIn(
            "move now. Your opponent can claim", self.bob.run("status", env=self.late).out
        )
        self.assertNotIn("move now", self.alice.run("status", env=self.late).out)

    def test_a_claim_is_not_urged_for_a_code_that_may_never_have_been_sent(self):
        self.assertNotIn("code", self.alice.run("status").out)
        self.assertIn("last turn: grasshopper code", self.alice.run("status", env=self.late).out)
        self.assertIn("if they got your last", self.alice.run("status", "bob", env=self.late).out)
        self.assertIn(
            "if your last turn", self.alice.run("play", input="quit\n", env=self.late).out
        )


class WrongWords(PairCase):
    def at_prompt(self, line):
        return self.home.run("play", "alice-bob", input=line + "\n").err

    def test_another_programs_name_for_a_command_is_answered_with_ours(self):
        for word, ours in ("list", "status"), ("undo", "takeback"), ("review", "analyze"):
            self.assertEqual(self.home.refused(word, status=2)["hint"], f"did you mean '{ours}'?")

    def test_the_prompt_knows_a_slip_from_talk_and_from_a_line_for_the_shell(self):
        self.home.run("new", "alice", "bob")
        self.assertIn("did you mean 'resign'?", self.at_prompt("resing"))
        self.assertIn("'say' and the words", self.at_prompt("nice weather"))
        self.assertIn("type accept or decline", self.at_prompt("yes"))
        self.assertIn("after a comma", self.at_prompt("3 sorry for the delay"))
        self.assertIn("for the shell", self.at_prompt("grasshopper link --page > play.html"))
        self.assertIn("no further", self.home.run("play", "alice-bob", input="at 9\n").out)
        self.assertIn("--say", self.home.refused("move", "3, nice one")["hint"])
        self.assertIn("write bar/3", self.home.refused("move", "3 99")["hint"])

    def test_a_backup_leads_to_backup_load_wherever_it_is_given(self):
        self.home.run("new", "alice", "bob")
        self.home.run("backup", "save", self.scratch / "games.backup")
        for command in "restore", "import", "receive":
            error = self.bob.refused(command, self.scratch / "games.backup")
            self.assertIn("backup load", error["hint"], command)

    def test_an_invitation_from_a_shared_folder_says_how_to_use_that(self):
        self.alice.run("invite", "bob", "--folder", self.scratch)
        (path,) = self.scratch.glob("grasshopper-*")
        self.assertIn("add --folder DIR to accept", self.bob.run("receive", path).out)
        carol = self.new_home("bob", "carol")
        self.assertNotIn("--folder", carol.run("receive", input=path.read_text()).out)

    def test_a_folder_that_has_moved_leads_to_contact(self):
        (self.scratch / "shared").mkdir()
        self.alice.run("invite", "bob", "--folder", self.scratch / "shared")
        (self.scratch / "shared").rename(self.scratch / "elsewhere")
        self.assertIn("contact add NAME --folder", self.alice.run("sync", status=3).err)

    def test_nobody_invites_themselves_by_a_slip(self):
        done = self.home.run("play", input="friend\nZoë\nzoë\n")
        self.assertIn("config set name", done.err)
        self.assertEqual(self.home.matches(), {})

    def test_a_review_names_its_match(self):
        self.home.run("new", "alice", "computer:1")
        self.assertEqual(self.home.run("analyze").out, "alice-computer has no move to review.\n")
        self.home.run("move", "3")
        self.assertRegex(self.home.run("analyze", "--time", 10).out, "^alice-computer, reviewed")


class Taps(LinkCase):
    def test_after_a_week_away_the_host_hears_how_a_lost_move_comes_again(self):
        self.invite().tap("move", "bar/3")
        self.sync()
        self.home.run("move", "4")
        self.hours_later(48)
        self.sync()
        self.assertEqual(self.said, "")
        self.hours_later(9 * 24)
        self.sync()
        said = " ".join(self.said.split())
        self.assertIn("If bob has moved meanwhile, their page sends it again", said)

    def test_play_tells_a_wish_for_a_rematch_and_then_how_to_grant_it(self):
        bob = self.invite()
        bob.tap("move", "bar/3")
        self.sync()
        self.home.run("resign")
        bob.tap("rematch")
        self.assertRegex(self.home.run("play").out, r"(?s)bob: .*to agree: rematch alice-bob")


class Slips(PairCase):
    """Steps that are taken in another order, or twice."""

    def test_an_invitation_to_another_name_is_named_beside_a_match_of_ones_own(self):
        route = "--folder", self.scratch
        self.bob.run("invite", "alice", *route)
        self.alice.run("invite", "robert", *route)
        self.assertIn("one for robert", self.bob.refused("accept", *route)["hint"])

    def test_a_terminal_asks_before_a_second_open_invitation(self):
        self.alice.run("invite", "bob")
        done = self.alice.on_terminal("invite", "Bob", "--folder", self.scratch, typed="n\n")
        self.assertIn("grasshopper route alice-bob add", " ".join(done.out.split()))
        self.assertEqual((done.status, len(self.alice.matches())), (1, 1))
        self.alice.on_terminal("invite", "bob", typed="y\n")
        self.alice.run("invite", "bob")
        self.assertEqual(len(self.alice.matches()), 3)

    def test_the_match_may_follow_the_verb_of_route(self):
        for name in "one", "two":
            self.alice.run("new", "alice", "bob", "--name", name)
        hint = self.alice.refused("route", "add", "--folder", self.scratch)["hint"]
        self.assertIn("grasshopper route one", hint)
        self.alice.run("route", "add", "two", "--folder", self.scratch)
        routes = [len(self.alice.json("status", name)["routes"]) for name in ("one", "two")]
        self.assertEqual(routes, [0, 1])
        self.assertIn(str(self.scratch), self.alice.run("route", "list", "two").out)

    def test_a_new_chat_is_told_what_it_will_get(self):
        self.begin()
        added = self.alice.run("route", "add", "--webhook", "slack+" + self.receiver().url).out
        self.assertIn("your moves and your remarks", " ".join(added.split()))

    def test_a_term_that_is_given_too_late_points_to_invite(self):
        self.begin()
        self.assertIn("'invite'", self.alice.refused("rematch", "--clock=2d", status=2)["hint"])
        self.assertIn("'pause'", self.alice.refused("holiday", status=2)["hint"])

    def test_analyze_passes_over_a_match_without_moves(self):
        self.alice.run("invite", "eve")
        self.alice.run("decline")
        self.alice.run("new", "alice", "computer:1", "--checkers=4")
        self.alice.run("move", "3")
        self.assertEqual(self.alice.json("analyze", "--time=10")["match"], "alice-computer")

    def test_a_claim_during_a_pause_names_the_pause(self):
        self.begin("--clock=1d")
        self.bob.run("receive", input=self.alice.json("pause", "--until=9d")["code"])
        self.assertIn("paused until", self.bob.refused("claim", env=self.at("+4d"))["hint"])

    def test_nobody_is_asked_to_choose_among_matches_that_are_over(self):
        for _ in range(2):
            self.alice.run("new", "alice", "computer:1")
            self.alice.run("resign")
        for words in ["move", "3"], ["move", "computer", "3"], ["resign"], ["draw", "offer"]:
            refusal = self.alice.refused(*words)
            self.assertIn("all of them are over", refusal["message"], words)
            self.assertIn("rematch", refusal["hint"], words)
        self.assertIn("name one of them", self.alice.refused("log")["hint"])

    def test_the_end_of_a_pause_needs_no_option(self):
        self.begin("--clock=1d")
        self.alice.run("rename", "alice-bob", "week")
        now = {**self.at("2031-01-01 12:00:00"), "TZ": "UTC"}
        for typed, until in (
            ("10 days", "2031-01-11T12"),
            ("bob for two weeks", "2031-01-15T12"),
            ("week", "2031-01-22T12"),
            ("Until 2031-01-05 18:00", "2031-01-05T18"),
            ("week 1w", "2031-01-08T12"),
            ("--all 3d", "2031-01-04T12"),
        ):
            self.alice.run("pause", *typed.split(), env=now)
            paused = self.alice.json("status", "week", env=now)["paused_until"]
            self.assertEqual(paused[:13], until, typed)
        for typed, cause in (
            ("bob a while", "not 'a while'"),
            ("3d --until 4d", "beside --until"),
            ("bob --all", "not both"),
        ):
            refusal = self.alice.run("pause", *typed.split(), env=now, status=2)
            self.assertIn(cause, refusal.err, typed)

    def test_a_plain_resume_ends_a_holiday_and_one_for_a_match_says_that_it_goes_on(self):
        self.begin("--clock=1d")
        self.assertIn("grasshopper resume", self.alice.run("pause", "--all", "10d").out)
        self.assertIn("holiday goes on", self.alice.run("resume", "bob").err)
        shown = self.alice.run("resume")
        self.assertEqual((shown.out, shown.err), ("Your holiday is over.\n", ""))
        self.alice.run("pause", "--all", "10d")
        self.assertIn("holiday is over", self.alice.run("resume").out)
        self.assertIsNone(self.alice.json("status", "bob")["paused_until"])
        self.assertIn("no match to resume", self.alice.run("resume", "--all").out)
        self.assertIn("'resume'", self.alice.refused("unpause", status=2)["hint"])

    def test_the_name_of_a_removed_match_does_not_stand_for_a_longer_one(self):
        for _ in range(2):
            self.alice.run("new", "alice", "bob")
        self.alice.run("remove", "alice-bob")
        for words in ("remove", "alice-bob"), ("move", "alice-bob", "3"), ("resign", "alice-bob"):
            self.assertIn("restore alice-bob", self.alice.refused(*words)["hint"], words)
        self.assertEqual(self.alice.json("status", "alice-b")["match"], "alice-bob-2")

    def test_a_text_in_place_of_a_file_is_told_how_to_paste(self):
        error = self.alice.json("receive", "My move bar/1: [grasshopper,1,2]", status=None)["error"]
        self.assertIn("paste", error["hint"])


class FirstGame(PairCase):
    def test_play_invites_through_git_and_opens_what_is_accepted_at_its_prompt(self):
        remote = self.scratch / "games.git"
        subprocess.run([self.need("git"), "init", "--quiet", "--bare", remote], check=True)
        self.alice.run("play", input=f"friend\n\nbob\n6\n{remote}\n")
        self.bob.run("play", input=f"accept --git {remote}\n\n3\n")
        self.assertEqual(
            [(s["match"], s["ply"]) for s in self.bob.json("status")], [("alice-bob", 1)]
        )

    def test_adding_a_chat_says_whether_it_pings(self):
        self.begin()
        chat = "--webhook", f"slack+{self.receiver().url}"
        self.assertIn("ping whom", self.alice.run("route", "add", *chat, "--mention=bob=U1").out)
        self.assertIn("ping nobody", self.alice.run("route", "add", *chat).out)
        self.assertIn("--webhook", self.alice.refused("route", "add", chat[1], status=2)["message"])
