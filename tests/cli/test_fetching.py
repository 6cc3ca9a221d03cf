"""Commands fetch before they act, and act only on what the user can have meant."""

import json
import re
import time

from tests.harness import ABOUT_TO_WIN, PROGRAM, SHORT_SETUP, PairCase
from tests.linking import LinkCase
from tests.mailing import GuestCase, reply, sentences
from tests.relay import start_relay


class FolderCase(PairCase):
    def setUp(self):
        super().setUp()
        self.shared = self.scratch / "shared"
        self.shared.mkdir()

    def start(self, *options, guest=None):
        guest = guest or self.bob
        self.alice.run("invite", guest.env["USER"], "--as=white", "--folder", self.shared, *options)
        guest.run("accept", "--folder", self.shared)


class Acting(FolderCase):
    def test_a_whole_game_needs_nothing_but_move(self):
        self.start(*SHORT_SETUP)

        def look_at_the_end(shown, other):
            if "wins" in shown:
                self.assertIn("wins", other.run("status", "alice-bob").out)

        self.play_whole_game(look_at_the_end)

    def test_the_move_that_is_answered_is_told(self):
        self.start()
        self.alice.run("move", "3")
        self.assertRegex(self.bob.run("move", "4").out, "(?s)alice played bar/3.*bob played bar/4")

    def test_a_series_goes_on_by_move_alone(self):
        self.start("--series=2", "--position", ABOUT_TO_WIN)
        self.alice.run("move", "off")
        self.assertIn("alice (White) wins", self.bob.run("move", "off", status=1).out)
        self.assertEqual(self.bob.json("move", "off")["series"]["game"], 2)

    def test_a_new_offer_is_shown_before_a_move_declines_it(self):
        self.start()
        for point, offer in ("1", ("draw", "offer")), ("2", ("takeback", "ask")):
            self.alice.run("move", point)
            self.alice.run(*offer)
            done = self.bob.run("move", f"{int(point) + 4}", status=1)
            self.assertIn(f"{offer[0]} alice-bob accept|decline", done.out)
            self.assertEqual(self.bob.json("move", f"{int(point) + 4}")["offers"], [])

    def test_a_person_is_shown_the_offer_or_the_result_that_cron_has_fetched(self):
        self.start("--series=2")
        self.alice.run("move", "3")
        self.alice.run("draw", "offer")
        self.bob.run("sync")
        self.assertEqual([self.bob.on_terminal("move", "4").status for _ in range(2)], [1, 0])
        self.alice.run("resign")
        self.bob.run("sync")
        self.assertIn("the next game is alice-bob-2", self.bob.on_terminal("move", "5").out)
        self.assertIn(
            "alice-bob-2, 1 move",
            re.sub("\x1b.*?m", "", self.bob.on_terminal("move", "5").out),
        )

    def test_a_flood_of_remarks_around_an_offer_does_not_stop_every_move(self):
        self.start()
        self.alice.run("move", "3")
        self.alice.run("draw", "offer")
        for _ in range(7):
            self.alice.run("say", "x" * 1000)
        self.assertEqual([self.bob.on_terminal("move", "4").status for _ in range(2)], [1, 0])

    def test_an_offer_that_was_read_elsewhere_can_be_answered_at_once(self):
        self.start()
        self.alice.run("draw", "offer")
        self.assertEqual(self.bob.json("draw", "accept")["result"], "draw")

    def test_nobody_resigns_or_moves_in_a_game_that_has_just_ended(self):
        self.start()
        self.bob.run("resign")
        for home, command in (self.backup(self.alice), ["move", "3"]), (self.alice, ["resign"]):
            self.assertEqual(home.json(*command, status=1)["error"]["code"], "match-over")
            self.assertEqual(home.json("status", "alice-bob")["result"], "white")

    def test_a_takeback_is_shown_before_a_move_is_played_on_its_board(self):
        self.start()
        self.alice.run("move", "3")
        self.alice.run("takeback", "ask")
        self.bob.run("takeback", "accept")
        self.assertIn("takeback has been granted", self.alice.run("move", "4", status=1).out)
        self.assertEqual(self.alice.json("move", "4")["ply"], 1)

    def test_a_remark_stops_nothing_and_nothing_stops_a_remark_or_a_pause(self):
        self.start()
        self.bob.run("say", "hello")
        self.alice.run("move", "3")
        self.alice.run("draw", "offer")
        self.bob.run("say", "a moment")
        self.bob.run("takeback", "ask", status=1)
        self.bob.run("move", "4")
        self.bob.run("takeback", "ask")
        self.assertEqual(self.alice.json("pause")["phase"], "paused")

    def test_only_a_move_that_has_just_been_fetched_is_told_as_news(self):
        carol = self.new_home("carol")
        self.start(guest=carol)
        self.alice.run("move", "carol", "3")
        carol.run("move", "4")
        self.assertIn("alice-carol: carol played", self.alice.run("say", "alice-carol", "hi").out)
        carol.run("say", "hello")
        self.assertNotIn("alice-carol: carol", self.alice.run("say", "alice-carol", "well").out)

    def test_a_typed_move_comes_before_a_plan_and_status_plays_the_plan(self):
        self.start()
        self.alice.run("move", "1")
        self.alice.run("plan", "any", "2")
        self.bob.run("move", "6")
        self.assertEqual(self.alice.json("move", "3")["last_move"], "bar/3")
        self.alice.run("plan", "any", "2")
        self.bob.run("move", "5")
        self.assertIn("bar/2 follows by plan", self.alice.run("status").out)
        self.assertEqual(self.bob.json("move", "4")["ply"], 6)

    def test_a_rematch_follows_a_result_that_was_read_elsewhere(self):
        self.start()
        self.bob.run("resign")
        self.alice.run("rematch")
        self.assertEqual(self.bob.json("accept")["players"]["white"], "bob")

    def test_something_refused_in_the_folder_does_not_change_the_exit_status(self):
        self.start()
        other = self.new_home("bob", "impostor")
        other.run("receive", input=self.alice.run("code").out)
        (self.shared / "grasshopper-x.txt").write_text(other.json("accept")["code"])
        self.assertIn("grasshopper:", self.alice.run("move", "3").err)

    def test_a_turn_that_could_not_be_written_goes_with_the_next_command(self):
        self.start()
        for ours, theirs, command in ("1", "2", ["status"]), ("3", "4", ["move", "6"]):
            self.alice.run("status", "bob")
            away = self.shared.rename(self.scratch / "away")
            self.assertIn("fetch, moments ago", self.alice.run("status").err)
            self.alice.run("move", ours, status=3)
            away.rename(self.shared)
            self.alice.run(*command, status=None)
            self.bob.run("move", theirs)

    def test_a_notify_command_that_moves_keeps_working(self):
        self.start()
        self.alice.run("move", "1")
        self.bob.configure({"notify.command": f"{PROGRAM} move 6"})
        self.assertEqual(self.bob.run("sync").err, "")
        self.assertEqual(self.alice.json("move", "2")["ply"], 3)


class Picking(FolderCase):
    """Alice plays Bob and Carol, and names no match."""

    def setUp(self):
        super().setUp()
        self.carol = self.new_home("carol")
        self.start()
        self.start(guest=self.carol)
        self.alice.run("move", "bob", "3")

    def test_a_move_that_two_matches_now_await_is_played_in_neither(self):
        self.bob.run("move", "4")
        self.assertEqual(self.alice.json("move", "5", status=1)["error"]["code"], "ambiguous-match")

    def test_the_match_whose_answer_has_come_is_meant(self):
        self.alice.run("move", "carol", "3")
        self.carol.run("move", "4")
        self.assertEqual(self.alice.json("move", "5")["match"], "alice-carol")

    def test_a_move_for_a_game_that_has_ended_is_not_played_in_another(self):
        self.carol.run("resign")
        self.bob.run("move", "4")
        self.assertIn("alice-carol has ended", self.alice.run("move", "5", status=1).err)

    def test_the_end_of_one_match_does_not_choose_the_other(self):
        self.bob.run("move", "4")
        self.alice.run("sync")
        self.carol.run("resign")
        self.assertEqual(self.alice.json("move", "5", status=1)["error"]["code"], "ambiguous-match")

    def test_a_remark_on_a_result_does_not_go_to_the_other_opponent(self):
        self.carol.run("resign")
        for _ in range(2):
            self.assertEqual(
                self.alice.json("say", "gg", status=1)["error"]["code"], "ambiguous-match"
            )

    def test_news_of_another_match_is_told(self):
        self.bob.run("move", "4")
        self.assertIn("alice-bob: your move, after bar/4", self.alice.run("move", "carol", "3").out)

    def test_a_turn_that_is_found_in_the_search_for_an_invitation_sets_off_its_plan(self):
        self.alice.run("plan", "bob", "any", "1")
        self.bob.run("move", "4")
        self.alice.run("accept", "--folder", self.shared, status=1)
        self.assertEqual(self.bob.json("sync")[0]["ply"], 3)


class ByRelay(PairCase):
    def setUp(self):
        super().setUp()
        self.relay = start_relay(self)
        self.begin("--webhook", self.relay.url)
        self.alice.run("move", "3")
        self.relay.requests.clear()

    def methods(self):
        return [request.method for request in self.relay.requests]

    def test_a_move_costs_one_request_more(self):
        self.bob.run("move", "4")
        self.assertEqual(self.methods(), ["GET", "POST", "POST"])

    def test_prompts_scripts_and_other_matches_contact_nobody(self):
        self.bob.run("new", "a", "b")
        for line in (
            "status --waiting",
            "status --json",
            "status alice --json",
            "status --offline",
            "complete -- move alice-bob b",
            "move a-b 3",
            "status a-b",
        ):
            self.bob.run(*line.split())
        self.assertEqual(self.methods(), [])

    def test_a_script_can_ask_for_the_fetch(self):
        self.assertIsNone(self.bob.json("status", "alice")["synced"])
        self.assertEqual(self.bob.run("status", "--waiting", "--fetch"), (0, "alice-bob\n", ""))
        state = self.bob.json("status", "alice", "--fetch", env=self.at("@2031-01-01 00:00:00"))
        self.assertEqual((state["ply"], state["synced"][:16]), (1, "2031-01-01T00:00"))

    def test_status_confirms_the_turn_and_so_the_sender_learns_of_it(self):
        self.assertIn("alice played bar/3", self.bob.run("status", "alice").out)
        self.assertIn("the opponent has it", self.alice.run("status", "bob").out)

    def test_a_relay_that_hangs_is_waited_for_briefly(self):
        self.bob.run("sync")
        self.bob.configure({"net.timeout": 100})
        self.relay.script = [self.relay.hang] * 2
        for words in ["status"], ["move", "4"]:
            began = time.monotonic()
            done = self.bob.run(*words, env=self.at("+2d"))
            self.assertLess(time.monotonic() - began, 30)
            self.assertRegex(done.err, r"^[^\n]*last fetch, 2 days ago[^\n]*\n$")
        self.assertEqual(self.alice.json("move", "5")["ply"], 3)

    def test_nothing_is_concluded_from_time_alone_while_the_relay_is_down(self):
        self.relay.answer = 500
        for words in ["status"], ["status", "bob"]:
            self.assertNotIn("not delivered", self.alice.run(*words, env=self.at("+5d")).out)

    def test_status_leaves_the_relays_allowance_for_a_move(self):
        self.relay.allowance = 25
        for _ in range(30):
            done = self.bob.run("status")
        self.assertIn("as of the last fetch", done.err)
        self.assertEqual(self.bob.json("move", "4")["delivery"], "delivered")
        self.alice.run("move", "5")
        self.assertIn("played bar/5", self.bob.run("status", "alice", env=self.at("+60")).out)


class ByLink(LinkCase):
    def test_a_guests_resignation_is_not_overtaken_by_the_hosts_move(self):
        bob = self.invite()
        bob.tap("move", "bar/3")
        self.sync()
        bob.tap("resign")
        self.home.run("move", "4", status=1)
        self.assertEqual(self.home.json("status", "alice-bob")["reason"], "resignation")

    def test_a_move_at_home_does_not_override_ones_own_tap(self):
        self.invite("--as=white")
        self.link("--mine").tap("move", "bar/3")
        self.assertEqual(self.home.json("move", "4", status=1)["error"]["code"], "behind")
        self.assertEqual(self.home.json("status", "alice-bob")["last_move"], "bar/3")

    def test_a_guests_tap_is_answered_with_nothing_but_move(self):
        bob = self.invite()
        bob.tap("move", "bar/3")
        self.home.run("move", "4")
        self.assertEqual(bob.state()["steps"][-1]["move"], "bar/4")


class ByMail(GuestCase):
    def test_a_guests_reply_is_answered_with_nothing_but_move(self):
        self.drop(reply(self.invite(), "3"))
        self.assertEqual(self.home.json("move", "4")["ply"], 2)

    def test_a_guest_is_asked_what_they_meant_though_the_hosts_move_is_refused(self):
        self.drop(reply(self.invite(), "maybe 3"))
        self.assertEqual(self.home.json("move", "4", status=1)["error"]["code"], "not-started")
        self.assertIn("bar/3?", sentences(self.last_mail()))


class Results(FolderCase):
    def setUp(self):
        super().setUp()
        self.hook = self.receiver()
        self.alice.configure({"notify.webhook": self.hook.url})

    def check_told_once_and_listed_until_shown(self, words, env=None):
        self.hook.requests.clear()
        for _ in range(2):
            self.alice.run("sync", env=env)
        alerts = [json.loads(request.body)["data"] for request in self.hook.requests]
        (result,) = [alert for alert in alerts if alert["waiting_for"] != "deadline"]
        self.assertEqual(result["waiting_for"], "result")
        self.assertIn(words, result["text"])
        self.alice.run("sync", env=self.at("+200d"))
        self.assertIn("to see how it ended", self.alice.run("status", env=env).out)
        self.assertEqual(self.alice.run("status", "--waiting", env=env).out, "")
        self.alice.run("status", "alice-bob", env=env)
        self.assertEqual(self.alice.json("status", env=env), [])

    def test_a_resignation(self):
        self.start()
        self.bob.run("resign", "--say", "well played")
        self.check_told_once_and_listed_until_shown("well played")

    def test_a_win_by_a_plan(self):
        self.start("--position", ABOUT_TO_WIN.replace(":w:", ":b:"))
        self.alice.run("sync")
        self.alice.run("plan", "any", "19/off")
        self.bob.run("move", "1")
        self.check_told_once_and_listed_until_shown("alice (White) wins")

    def test_a_win_that_sync_claims(self):
        self.start("--clock=1d")
        self.alice.configure({"claim.auto": "yes"})
        self.alice.run("move", "3")
        self.check_told_once_and_listed_until_shown("alice (White) wins", self.at("+3d"))

    def test_a_declined_invitation(self):
        self.alice.run("invite", "bob", "--folder", self.shared)
        self.bob.run("receive", self.shared)
        self.bob.run("decline")
        self.check_told_once_and_listed_until_shown("bob decline")

    def test_ones_own_last_move_is_no_news(self):
        self.start("--position", ABOUT_TO_WIN)
        self.alice.run("move", "off")
        self.alice.run("sync")
        self.assertEqual((self.hook.requests, self.alice.json("status")), ([], []))


class Starting(FolderCase):
    def test_no_code_is_printed_and_the_command_to_accept_is(self):
        folder = self.scratch / "Bob's games"
        folder.mkdir()
        shown = self.alice.run("invite", "bob", "--folder", folder).out
        self.assertIn(f"accept --folder '{self.scratch}/Bob'\\''s games'\n", shown)
        self.assertNotIn("TURN", shown + self.bob.run("accept", "--folder", folder).out)

    def test_a_folder_can_be_received_and_is_then_answered_in(self):
        self.alice.run("invite", "carol", "--folder", self.shared)
        self.alice.run("invite", "Bob", "--folder", self.shared)
        self.assertIn("alice invites Bob", self.bob.run("receive", f"{self.shared}/").out)
        self.assertIn("nothing new", self.bob.run("receive", self.shared).out)
        self.bob.run("accept")
        self.bob.run("move", "3")
        self.assertEqual(self.alice.json("move", "bob", "4")["ply"], 2)
        self.assertEqual(len(self.bob.matches()), 1)

    def test_an_invitation_to_another_name_says_so_and_is_found_afterwards(self):
        self.assertIn(
            "no invitation", self.bob.refused("accept", "--folder", self.shared)["message"]
        )
        self.start(guest=self.new_home("carol"))
        self.alice.run("invite", "Robert B", "--folder", self.shared)
        for command in ["accept", "--folder"], ["receive"]:
            self.assertIn("set name 'Robert B'", self.bob.refused(*command, self.shared)["hint"])
        self.bob.configure({"name": "Robert B"})
        self.assertEqual(self.bob.json("accept", "--folder", self.shared)["phase"], "playing")

    def test_a_second_acceptance_and_a_renamed_folder_lead_on(self):
        self.start()
        self.assertIn("there already", self.bob.refused("accept", "--folder", self.shared)["hint"])
        self.alice.run("move", "3")
        renamed = self.shared.rename(self.scratch / "renamed")
        shown = self.bob.run("receive", renamed, status=None).out
        self.assertIn(f"route alice-bob add --folder {renamed}", shown)

    def test_the_invitation_in_the_folder_is_meant_before_another(self):
        self.bob.run("receive", input=self.new_home("carol").run("invite", "bob").out)
        self.alice.run("invite", "bob", "--folder", self.shared)
        self.assertEqual(self.bob.json("accept", "--folder", self.shared)["match"], "alice-bob")

    def test_an_invitation_that_was_withdrawn_is_not_accepted(self):
        self.alice.run("invite", "bob", "--folder", self.shared)
        self.bob.run("receive", self.shared)
        self.alice.run("decline")
        self.assertEqual(self.bob.json("accept", status=1)["error"]["code"], "match-over")

    def test_a_withdrawal_that_comes_too_late_declines_nothing_else(self):
        self.start()
        self.bob.run("invite", "alice", "--name=theirs")
        self.assertIn("has begun", self.alice.run("decline", status=1).err)
        self.assertEqual(self.alice.json("status", "theirs")["phase"], "invited")

    def test_the_offered_route_is_read_beside_all_that_a_contact_can_have(self):
        hook = self.receiver()
        hooks = [f"--webhook={hook.root}/{number}" for number in range(12)]
        self.bob.run("contact", "add", "alice", *hooks)
        relay = start_relay(self)
        self.bob.run("receive", input=self.alice.run("invite", "bob", "--webhook", relay.url).out)
        relay.requests.clear()
        self.bob.run("sync", "alice-bob", "--offered")
        self.assertEqual([request.method for request in relay.requests], ["GET"])

    def test_a_store_is_no_shared_folder(self):
        self.alice.run("invite", "bob")
        for command in ["accept", "--folder"], ["receive"]:
            self.assertIn("own data folder", self.bob.refused(*command, self.alice.path)["hint"])

    def test_whoever_may_write_in_the_folder_can_read_the_turn(self):
        for name, folder_mode, file_mode in (
            ("a", 0o755, 0o600),
            ("b", 0o770, 0o640),
            ("c", 0o777, 0o644),
        ):
            folder = self.scratch / f"mode-{name}"
            folder.mkdir()
            folder.chmod(folder_mode)
            self.alice.run("invite", name * 9, "--folder", folder, umask=0o077)
            self.assertEqual(
                [path.stat().st_mode & 0o777 for path in folder.iterdir()], [file_mode]
            )
