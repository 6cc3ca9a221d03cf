"""A store goes by what is on a route, and not by what it remembers sending."""

import contextlib
import ctypes
import os
import re
import struct

from tests.harness import GAMES, sweep
from tests.relay import HOUR
from tests.routing import DAY, RelayCase, RouteCase


class OnEveryRoute:
    """What holds wherever a store can read its own messages back."""

    def test_a_lost_turn_is_put_back(self):
        self.start()
        self.alice.run("move", "3")
        self.wipe()
        self.day(0.01, self.alice, self.bob)
        self.assertEqual(self.agreed()["ply"], 1)

    @sweep
    def test_a_lost_receipt_is_given_again_when_the_turn_comes_again(self):
        self.start()
        self.alice.run("move", "3")
        self.sync(self.bob)
        self.wipe()
        self.day(0.01, self.alice, self.bob, self.alice)
        self.assertEqual(self.state(self.alice)["delivery"], "the opponent has it")

    def test_a_lost_invitation_and_a_lost_acceptance_are_put_back(self):
        self.bob.run("contact", "add", "alice", *self.route)
        self.alice.run("invite", "bob", *self.route)
        self.wipe()
        self.day(0.01, self.alice, self.bob)
        self.bob.run("accept")
        self.wipe()
        self.day(0.02, self.bob, self.alice)
        self.assertEqual(self.agreed()["phase"], "playing")

    @sweep
    def test_a_lost_resignation_is_put_back(self):
        self.start()
        self.alice.run("resign")
        self.wipe()
        self.day(10, self.alice, self.bob)
        self.assertEqual(self.agreed()["result"], "black")

    def test_the_lost_start_of_an_event_is_put_back(self):
        self.alice.run("event", "new", "cup", "alice", "bob", *self.route)
        self.bob.run("receive", input=self.alice.run("event", "code", "cup").out)
        self.bob.run("event", "join", "cup", *self.route)
        self.wipe()
        self.day(0.01, self.bob)
        self.alice.run("event", "start", "cup")
        self.wipe()
        self.day(0.02, self.alice, self.bob)
        self.assertEqual(self.state(self.bob, "cup-alice-bob")["phase"], "playing")

    @sweep
    def test_a_result_that_both_players_have_still_reaches_the_organiser(self):
        amy, ben = self.start_event()
        amy.run("resign")
        self.sync(ben, amy)
        self.wipe()
        for day in 1, 2:
            self.day(day, self.alice, amy, ben)
        self.sync(self.alice)
        self.assertEqual(self.results(self.alice), ["0-1"])

    @sweep
    def test_nobody_is_charged_for_the_time_in_which_the_route_lacked_the_turn(self):
        self.start("--clock", "3d")
        self.alice.run("move", "3")
        self.wipe()
        self.day(3.5, self.bob, self.alice)
        self.day(4.5, self.bob)
        self.assertEqual(self.claim_is_refused(self.alice), "too-early")
        self.day(6)
        self.bob.run("move", "4")
        self.sync(self.alice)
        self.assertEqual((self.agreed()["ply"], self.agreed()["result"]), (2, None))

    def test_an_answer_that_the_route_has_lost_costs_no_game(self):
        self.start("--clock", "3d")
        self.alice.run("move", "3")
        self.sync(self.bob, self.alice)
        self.day(3)
        self.sync(self.alice)
        self.bob.run("move", "4")
        self.wipe()
        self.day(4.2)
        self.assertEqual(self.claim_is_refused(self.alice), "too-early")
        self.day(5, self.bob, self.alice)
        self.assertEqual((self.agreed()["ply"], self.agreed()["result"]), (2, None))

    def lose_a_turn_while_bob_is_away(self):
        self.start("--clock", "3d")
        self.alice.run("move", "3")
        self.daily(1, 1, self.alice)
        self.wipe()
        self.daily(2, 3, self.alice)

    def claim_after_losing_bobs_answer(self, *options):
        self.start("--clock", "3d", *options)
        self.alice.run("move", "3")
        self.day(0.1)
        self.bob.run("move", "4")
        self.wipe()
        self.daily(1, 6, self.alice)
        return self.alice.run("claim").out

    def test_a_claim_after_a_loss_yields_to_the_answer_that_was_lost(self):
        self.assertIn("route lost messages", self.claim_after_losing_bobs_answer())
        self.assertEqual(self.state(self.alice)["result"], "white")
        self.day(20, self.alice, self.bob, self.alice)
        for home in self.alice, self.bob:
            state = self.state(home)
            self.assertEqual((state["ply"], state["result"], state["disputed"]), (2, None, False))
            self.assertGreater(state["time_left"]["white"], 3 * DAY - HOUR)
        self.assertIn("claim is void", self.alice.run("status", "alice-bob").out)
        self.alice.run("move", "5")
        self.daily(21, 25, self.alice)
        self.assertNotIn("route lost", self.alice.run("claim").out)
        self.sync(self.bob)
        self.assertEqual(self.agreed()["result"], "white")

    @sweep
    def test_a_series_does_not_count_a_claim_that_has_yielded(self):
        self.claim_after_losing_bobs_answer("--series", 3)
        self.day(7, *[self.bob, self.alice] * 2)
        for home in self.alice, self.bob:
            self.assertEqual([state["result"] for state in home.json("status", "--all")], [None])

    @sweep
    def test_the_claimant_is_alerted_to_the_answer_and_to_the_real_result(self):
        told = self.scratch / "told"
        self.alice.configure({"notify.command": f"cat >> {told}; echo >> {told}"})
        self.alice.configure({"claim.auto": "yes", "remind.before": "off"})
        self.start("--clock", "3d")
        self.alice.run("move", "3")
        self.bob.run("move", "4")
        self.wipe()
        told.write_text("")
        self.daily(1, 6, self.alice)
        self.day(7, self.bob, self.alice)
        self.bob.run("resign")
        self.sync(self.alice)
        reasons = re.findall(r'"waiting_for": ?"(move|result)"', told.read_text())
        self.assertEqual(reasons, ["result", "move", "result"])

    def test_a_claim_after_a_loss_does_not_yield_to_a_later_move(self):
        self.lose_a_turn_while_bob_is_away()
        self.sync(self.bob)
        self.daily(4, 7, self.alice)
        self.alice.run("claim")
        with self.cut_off():
            self.day(7.1)
            self.bob.run("move", "4", status=None)
        self.assertEqual(self.state(self.bob)["ply"], 2)
        self.day(7.2, self.bob, self.alice)
        self.assertEqual(self.agreed()["result"], "white")

    def test_a_pause_that_is_not_delivered_says_that_the_clock_runs_on(self):
        self.start("--clock", "3d")
        with self.cut_off():
            self.assertNotIn("clock runs on", self.alice.run("say", "hi", status=3).err)
            self.assertIn("clock runs on", self.alice.run("pause", status=3).err)

    def test_a_remark_that_waited_to_be_sent_does_not_hide_a_loss(self):
        self.start("--clock", "3d")
        self.alice.run("move", "3")
        self.bob.run("move", "4")
        with self.cut_off():
            self.alice.run("say", "any news?", status=None)
        self.wipe()
        self.day(2.5)
        self.assertIn("starts anew", self.alice.run("sync").out)

    @sweep
    def test_both_charge_a_bank_alike_for_a_turn_that_began_anew(self):
        self.start("--clock", "6d+1d")
        self.alice.run("move", "3")
        self.day(1, self.bob, self.alice)
        self.wipe()
        self.day(2, self.alice, self.bob)
        self.day(3)
        self.bob.run("move", "4")
        self.sync(self.alice)
        for home in self.alice, self.bob:
            self.assertAlmostEqual(self.state(home)["time_left"]["black"], 6 * DAY, delta=HOUR)

    def test_both_show_the_deadline_of_a_turn_that_began_anew(self):
        self.lose_a_turn_while_bob_is_away()
        self.sync(self.bob)
        ours, theirs = (self.state(home)["deadline"] for home in (self.alice, self.bob))
        self.assertEqual(ours[:13], theirs[:13])

    def test_absence_is_no_defence(self):
        self.start("--clock", "3d")
        self.alice.run("move", "3")
        self.daily(1, 3, self.alice)
        self.assertEqual(self.claim_is_refused(self.alice), "too-early")
        self.daily(4, 5, self.alice)
        self.alice.run("claim")
        self.day(5.1, self.bob)
        for home in self.alice, self.bob:
            state = self.state(home)
            self.assertEqual((state["result"], state["disputed"]), ("white", False))

    @sweep
    def test_absence_is_no_defence_after_a_loss(self):
        self.start("--clock", "3d")
        self.alice.run("move", "3")
        self.wipe()
        self.daily(1, 6, self.alice)
        self.assertEqual(self.alice.json("claim")["result"], "white")

    @sweep
    def test_absence_is_no_defence_in_a_game_that_began_meanwhile(self):
        self.start("--clock", "3d", "--series", 3)
        self.alice.run("resign")
        self.daily(1, 6, self.alice)
        self.bob.run("sync")
        second = self.later_game(self.bob)
        self.bob.run("move", second, "3")
        self.daily(7, 11, self.bob)
        self.bob.run("claim", second)
        self.day(11.1, self.alice)
        state = self.state(self.alice, second)
        self.assertEqual((state["result"], state["disputed"]), ("white", False))

    @sweep
    def test_absence_is_no_defence_in_a_round_that_began_meanwhile(self):
        amy, ben = self.start_event("--clock", "3d", "--double", "--rounds")
        ben.run("resign")
        self.sync(self.alice, ben)
        ben.run("move", "3")
        self.daily(1, 5, self.alice, ben)
        ben.run("claim", status=None)  # unless his store has done it
        self.day(5.1, self.alice, amy, amy)
        for home in self.alice, amy, ben:
            self.assertEqual(self.results(home), ["1-0", "1-0"])

    @sweep
    def test_an_answer_counts_from_its_arrival_however_late_it_is_fetched(self):
        self.start("--clock", "3d")
        self.alice.run("move", "3")
        self.day(2.5)
        self.bob.run("move", "4")
        self.daily(3, 5, self.bob)
        self.sync(self.alice)
        self.assertEqual((self.agreed()["ply"], self.agreed()["result"]), (2, None))
        self.assertEqual(self.claim_is_refused(self.alice), "too-early")

    def miss_three_moves(self):
        self.alice.run("move", "3")
        self.sync(self.bob, self.alice)
        self.wipe()
        self.day(0.1)
        self.bob.run("move", "4")
        self.alice.run("move", "5")
        self.sync(self.bob)

    def test_a_device_that_missed_turns_catches_up_from_the_opponent(self):
        self.start()
        laptop = self.second_device(self.alice)
        self.miss_three_moves()
        for day in 1, 2:
            self.day(day, laptop, self.bob)
        self.assertEqual(laptop.matches(), self.bob.matches())

    @sweep
    def test_a_restored_backup_catches_up_on_an_empty_route(self):
        self.start()
        backup = self.alice.run("backup", "save", "-").out
        self.miss_three_moves()
        self.bob.run("move", "6")
        self.sync(self.alice, self.bob)
        self.wipe()
        self.day(9)
        self.alice = self.second_device(self.alice, backup)
        self.sync(self.alice, self.bob, self.alice)
        self.assertEqual(self.agreed()["ply"], 4)

    @sweep
    def test_an_observer_who_missed_turns_catches_up(self):
        self.start()
        carol = self.observer()
        self.miss_three_moves()
        for day in 1, 2:
            self.day(day, carol, self.alice, self.bob)
        self.assertEqual(self.state(carol)["ply"], 3)

    @sweep
    def test_an_observer_who_missed_the_end_gets_the_result(self):
        self.start()
        carol = self.observer()
        self.alice.run("resign")
        self.sync(self.bob, self.alice)
        self.wipe()
        for day in 5, 6:
            self.day(day, carol, self.alice, self.bob)
        self.assertEqual(self.state(carol)["result"], "black")

    @sweep
    def test_all_catch_up_in_a_match_that_is_too_long_for_one_message(self):
        self.start()
        laptop, carol = self.second_device(self.alice), self.observer()
        for ply, move in enumerate(GAMES[0]["moves"][:20]):
            (self.bob if ply % 2 else self.alice).run("move", move, "--say", f"{ply} " + "é" * 300)
        self.sync(self.alice, self.bob)
        self.wipe()
        for day in 5, 6:
            self.day(day, laptop, carol, self.bob)
        self.assertEqual(laptop.matches(), self.bob.matches())
        self.assertEqual(self.state(carol)["ply"], 20)
        for message in self.relay.posted if self.relay else []:
            self.assertLess(len(message["message"].encode()), 4096)

    def test_a_backup_that_cannot_confirm_that_it_is_current_signs_only_with_yes(self):
        self.start()
        laptop = self.second_device(self.alice)
        self.wipe()
        self.day(1)
        for words in ["move", "3"], ["say", "hello"], ["resign"], ["draw", "offer"]:
            error = laptop.refused(*words)
            self.assertEqual((error["code"], "--yes" in error["hint"]), ("behind", True), words)
        self.assertEqual(laptop.json("move", "3", "--yes")["ply"], 1)

    @sweep
    def test_having_saved_a_backup_is_no_reason_to_refuse(self):
        self.start()
        self.alice.run("backup", "save", "-")
        self.wipe()
        self.day(1)
        self.assertEqual(self.alice.run("move", "3").err, "")

    def test_a_rematch_arrives_however_long_ago_the_last_game_was(self):
        self.start()
        self.alice.run("resign")
        self.sync(self.bob, self.alice)
        self.bob.run("status", "alice-bob")
        self.day(200, self.alice, self.bob, self.alice, self.bob)
        self.alice.run("rematch", "alice-bob")
        self.day(201, self.bob)
        self.assertEqual([state["phase"] for state in self.bob.json("status")], ["invited"])


class InAFolder(OnEveryRoute, RouteCase):
    def test_a_file_that_was_damaged_or_put_back_to_an_older_one_is_written_again(self):
        self.start()
        (path,) = self.folder.glob("*-white.txt")
        older = path.read_bytes()
        self.alice.run("move", "3")
        whole = path.read_bytes()
        for hour, text in enumerate([b"", whole[:-80], older], 1):
            path.write_bytes(text)
            self.day(hour / 24, self.alice)
            self.assertGreater(len(path.read_bytes()), len(text), hour)
        self.sync(self.bob)
        self.assertEqual(self.agreed()["ply"], 1)

    def test_a_sync_tool_that_changes_line_ends_causes_no_repeat(self):
        self.start("--clock", "3d")
        self.alice.run("move", "3")
        (path,) = self.folder.glob("*-white.txt")
        path.write_bytes(path.read_bytes().replace(b"\n", b"\r\n"))
        self.day(1)
        self.assertEqual(self.alice.run("sync"), (0, "", ""))
        self.assertIn(b"\r\n", path.read_bytes())

    def test_a_folder_that_was_added_by_mistake_and_removed_is_not_read_again(self):
        self.start()
        wrong = self.scratch / "wrong"
        wrong.mkdir()
        self.alice.run("route", "add", "--folder", wrong)
        self.alice.run("route", "remove", "--folder", wrong)
        wrong.rmdir()
        self.assertEqual(self.alice.run("sync").err, "")

    def test_a_long_gap_between_fetches_restarts_no_clock(self):
        self.start("--clock", "3d")
        self.alice.run("move", "3")
        self.day(20)
        self.assertEqual(self.alice.json("claim")["result"], "white")

    @contextlib.contextmanager
    def opened_files(self):
        """A list that is filled with the names of the folder's files that anybody has opened."""
        libc, names, in_open = ctypes.CDLL(None), [], 0x20
        with open(libc.inotify_init1(os.O_NONBLOCK), "rb", buffering=0) as queue:
            self.assertGreater(
                libc.inotify_add_watch(queue.fileno(), bytes(self.folder), in_open), 0
            )
            yield names
            events = queue.read(1 << 20)
        while events:
            end = 16 + struct.unpack_from("I", events, 12)[0]
            names += filter(None, [events[16:end].rstrip(b"\0").decode()])
            events = events[end:]

    def test_an_idle_sync_opens_no_file_that_has_not_changed(self):
        self.start("--clock", "3d")
        self.new_home("carol").run("invite", "dave", *self.route)
        (self.folder / "grasshopper-notes.txt").write_text("No turn is in here.\n")
        self.alice.run("move", "3")
        for day in 0.5, 100:
            self.day(day, self.alice, self.alice)
            with self.opened_files() as names:
                self.sync(self.alice)
            self.assertEqual(names, [], day)
        self.bob.run("say", "hello")
        with self.opened_files() as names:
            self.sync(self.alice)
        self.assertTrue(any(name.endswith("-black.txt") for name in names))
        self.assertNotIn("grasshopper-notes.txt", names)

    def test_a_store_removes_its_own_file_after_90_days_and_nobody_elses(self):
        self.start()
        (hers,) = (path.name for path in self.folder.glob("*-white.txt"))
        self.alice.run("resign")
        self.sync(self.bob, self.alice)
        self.alice.run("invite", "bob", "--name", "live")
        self.sync(self.bob)
        self.bob.run("accept", "live")
        self.new_home("carol").run("invite", "dave", *self.route)
        (self.folder / "minutes.txt").write_text("Of the last meeting.\n")
        self.sync(self.alice)
        before = self.files()
        self.day(89, self.alice)
        self.assertEqual(self.files(), before)
        for day in 110, 400:
            self.day(day, self.alice, self.alice)
            self.assertEqual(self.files(), [name for name in before if name != hers])

    @sweep
    def test_a_removed_file_does_not_come_back_when_the_opponent_syncs(self):
        self.start()
        self.alice.run("resign")
        self.sync(self.bob, self.alice)
        self.bob.run("status", "alice-bob")
        self.day(110, *[self.alice, self.bob] * 3)
        self.assertEqual(self.files(), [])

    @sweep
    def test_a_result_that_the_opponent_has_not_fetched_stays(self):
        self.start()
        self.alice.run("resign")
        self.day(200, self.alice, self.bob)
        self.assertEqual(self.agreed()["result"], "black")


class OnARelay(OnEveryRoute, RelayCase):
    def test_a_relay_that_keeps_nothing_has_delivered_nothing(self):
        self.start("--clock", "1d")
        self.relay.keeps = 0
        self.assertIn("keeps no messages", self.alice.run("move", "3", status=None).err)
        for day in 0, 1, 2, 3:
            self.day(day)
            self.alice.run("sync", status=None)
            self.assertEqual(self.state(self.alice)["delivery"], "not delivered")
        self.claim_is_refused(self.alice)
        self.assertEqual(sum("played bar/3" in text for text in self.relay.ringing()), 1)

    def test_a_gap_longer_than_the_relays_memory_begins_the_turn_anew(self):
        self.start("--clock", "3d")
        self.alice.run("move", "3")
        self.sync(self.bob, self.alice)
        self.day(0.1)
        self.bob.run("move", "4")
        self.day(4.2)
        self.assertIn("starts anew", self.alice.run("sync").out)
        self.assertEqual(self.claim_is_refused(self.alice), "too-early")
        self.assertAlmostEqual(self.state(self.alice)["time_left"]["black"], 3 * DAY, delta=HOUR)
        self.sync(self.bob, self.alice)
        self.assertEqual(self.agreed()["ply"], 2)

    def test_gaps_shorter_than_its_memory_do_not(self):
        self.start("--clock", "7d")
        self.alice.run("move", "3")
        self.sync(self.bob, self.alice)
        for day in 1.5, 4.5, 7.5:
            self.day(day)
            self.assertNotIn("anew", self.alice.run("sync").out)
        self.day(8.5)
        self.assertEqual(self.alice.json("claim")["result"], "white")

    def test_status_concludes_nothing_from_the_time_since_its_last_fetch(self):
        self.start()
        self.alice.run("move", "3")
        self.day(9)
        self.assertEqual(self.state(self.alice)["delivery"], "delivered")

    @sweep
    def test_a_turn_is_renewed_before_it_expires_without_ringing_again(self):
        self.alice.configure({"remind.silence": "off"})
        self.start()
        self.alice.run("move", "3")
        rung = self.relay.ringing()
        for day in 3, 6, 9:
            self.day(day, self.alice)
        self.day(12, self.bob)
        self.assertEqual((self.agreed()["ply"], self.relay.ringing()), (1, rung))

    def test_a_confirmed_turn_without_a_clock_is_not_repeated(self):
        self.start()
        self.alice.run("move", "3")
        self.sync(self.bob, self.alice)
        self.wipe()
        for day in 1, 5:
            self.day(day)
            for home in self.alice, self.bob:
                self.assertEqual(self.cost(home, "sync"), (1, 0))
        self.assertEqual(self.state(self.alice)["delivery"], "the opponent has it")

    def test_a_move_is_two_messages_a_receipt_one_and_an_idle_sync_one_request(self):
        self.start("--clock", "3d")
        for mover, other, move in (self.alice, self.bob, "3"), (self.bob, self.alice, "4"):
            self.assertEqual(self.cost(mover, "move", move), (1, 2))
            self.assertEqual(self.cost(other, "sync"), (1, 1))
            for home in mover, other:
                self.assertEqual(self.cost(home, "sync"), (1, 0))
        self.assertEqual(self.cost(self.alice, "move", "5"), (1, 2))
        self.assertEqual(self.cost(self.bob, "move", "6"), (1, 2))

    def test_each_player_has_one_lasting_message_where_no_phone_lists_it(self):
        self.start()
        for ply, move in enumerate("3456"):
            (self.bob if ply % 2 else self.alice).run("move", move)
        self.sync(self.alice, self.bob)
        lasting = [m for m in self.relay.messages if "sequence_id" in m]
        listed = [m for m in self.relay.messages if m["topic"] == "club"]
        self.assertEqual((len(lasting), len(listed)), (2, len(self.relay.ringing())))
        self.assertEqual([m for m in lasting if m in listed], [])

    @sweep
    def test_a_relay_with_a_wrong_clock_causes_no_repeats(self):
        for ahead in -2 * DAY, 2 * DAY:
            self.relay.ahead = ahead
            self.alice.run("invite", "bob", "--name", f"m{ahead}", *self.route)
            self.day(0.01)
            self.relay.ahead = ahead
            self.assertEqual(self.cost(self.alice, "sync"), (1, 0), ahead)
            self.alice.run("remove", f"m{ahead}")

    def test_an_answer_that_was_cut_short_proves_no_loss_and_allows_no_claim(self):
        def truncated(handler):
            handler.send_response(200)
            handler.send_header("X-Messages-Truncated", "1")
            handler.end_headers()

        self.start("--clock", "1d")
        self.alice.run("move", "3")
        self.day(2.5)
        for answer in truncated, (200, {}, b'{"code":50001,"http":500,"error":"internal"}\n'):
            self.relay.script = [answer]
            done = self.alice.run("sync", status=3)
            self.assertEqual(("cut short" in done.err, "anew" in done.out), (True, False))
            self.relay.script = [answer]
            self.assertEqual(self.claim_is_refused(self.alice), "unreached")
        self.assertEqual(self.alice.json("claim")["result"], "white")

    def test_the_order_of_a_polls_answer_does_not_matter(self):
        self.relay.arrange = reversed
        self.start()
        for number in range(5):
            self.alice.run("say", f"{number} " + "é" * 450)
        self.alice.run("move", "3")
        self.assertEqual(self.bob.run("sync").err, "")
        self.assertEqual(self.agreed()["ply"], 1)

    def test_the_limit_on_new_topics_does_not_stop_posting(self):
        self.start()
        self.alice.run("invite", "carol", "--webhook", self.relay.url)
        self.relay.open_topics = {t for t in self.relay.open_topics if t.startswith("club")}
        self.relay.openings = 0
        self.assertIn("429", self.alice.run("sync", status=3).err)
        self.assertEqual(self.alice.json("move", "bob", "3")["delivery"], "delivered")

    @sweep
    def test_more_topics_than_a_relay_opens_at_once_are_all_read_in_time(self):
        for number in range(70):
            self.alice.run("invite", f"p{number}", "--webhook", self.relay.url)
        topics, read = set(self.relay.topics()), set()
        for day in 1, 2:
            self.day(day)
            self.relay.open_topics, self.relay.openings = set(), 100
            self.alice.run("sync", status=3)
            read |= self.relay.open_topics
        self.assertEqual(topics - read, set())


class ByHand(RouteCase):
    def test_no_loss_is_accepted_by_a_turn_that_came_with_the_claim(self):
        self.begin("--clock", "3d")
        self.alice.run("move", "3")
        self.day(4.1)
        self.alice.run("claim")
        state = self.carry(self.alice, self.bob)
        self.assertEqual((state["result"], state["disputed"]), (None, True))

    def test_a_turn_in_a_folder_counts_from_when_that_became_a_route(self):
        self.begin("--clock", "3d")
        self.alice.run("route", "add", *self.route)
        self.alice.run("move", "3")
        self.daily(1, 5, self.alice)
        self.bob.run("route", "add", *self.route)
        self.sync(self.bob)
        self.assertGreater(self.state(self.bob)["deadline"], self.state(self.alice)["deadline"])

    def test_a_loss_by_a_turn_that_came_in_time_is_accepted(self):
        self.begin("--clock", "3d")
        self.exchange("3")
        self.day(4.1)
        self.alice.run("claim")
        self.assertEqual(self.carry(self.alice, self.bob)["result"], "white")
