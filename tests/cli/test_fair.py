"""Nobody loses on time for a reason that is not their own, and an honest claim wins everywhere."""

import email.utils
import os
import shutil
from datetime import timedelta

from tests.harness import ABOUT_TO_WIN
from tests.mailing import GuestCase, letter, reply, sentences
from tests.timing import START, Rivals, Timed, stamp


class Claiming(Rivals):
    def test_the_clock_starts_when_the_move_is_delivered(self):
        self.start(folder=True)
        self.alice.configure({"claim.auto": "yes"})
        away = self.folder.rename(self.scratch / "away")
        self.on(0, "move", "3", status=3)
        self.assertIsNone(self.state(4.5)["claimable_at"])
        self.assertIn("has not been told", self.alice.run("status", "alice-bob").out)
        away.rename(self.folder)
        self.assertNotIn("Overdue", self.alice.run("sync", env=self.day(5)).out)
        state = self.state(5)
        self.assertEqual((state["deadline"], state["claimable_at"]), (stamp(8), stamp(9)))
        error = self.alice.refused("claim", env=self.day(8.9))
        self.assertEqual(error["code"], "too-early")
        self.assertIn(stamp(9)[:10], error["hint"])
        self.assertEqual(self.on(9, "sync")[0]["result"], "white")
        self.check(self.bobs(20, "sync")[0], "white", False)

    def test_a_route_to_onlookers_does_not_start_it(self):
        self.start("--webhook", self.receiver().url, folder=True)
        away = self.folder.rename(self.scratch / "away")
        self.on(0, "move", "3", status=3)
        away.rename(self.folder)
        self.on(5, "send")
        self.assertEqual(self.state(5)["claimable_at"], stamp(9))

    def test_a_resumption_counts_from_its_delivery_too(self):
        self.start(folder=True)
        self.on(0, "move", "3")
        self.on(1, "pause")
        away = self.folder.rename(self.scratch / "away")
        self.on(2, "resume", status=3)
        away.rename(self.folder)
        self.on(10, "send")
        self.assertEqual(self.state(10)["deadline"], stamp(12))

    def test_a_player_who_was_shown_a_pause_can_rely_on_it(self):
        self.start(folder=True)
        self.on(0, "move", "3")
        self.on(1, "pause", "--until", "14d")
        shown = self.bobs(1, "sync")[0]["deadline"]
        self.on(1, "sync")
        state = self.on(2, "resume")
        self.assertEqual((state["phase"], state["deadline"]), ("playing", shown))
        self.assertEqual(self.refusal(9, "claim"), "too-early")
        self.assertEqual(self.bobs(9, "sync")[0]["deadline"], stamp(11))
        self.on(9, "sync")
        self.assertEqual(self.state(9)["claimable_at"], stamp(12))

    def test_nor_is_a_chat_enough_to_claim_by_itself(self):
        self.start("--webhook", f"slack+{self.receiver().url}")
        self.alice.configure({"claim.auto": "yes"})
        self.on(0, "move", "3")
        self.assertEqual(self.on(5, "sync"), [])
        self.assertEqual(self.on(5, "claim")["result"], "white")

    def test_a_win_is_kept_on_the_relay_for_a_loser_who_is_long_away(self):
        relay = self.receiver()
        self.start()
        self.on(0, "move", "3")
        self.on(5, "claim")
        self.on(5, "route", "add", "--webhook", f"ntfy+{relay.url}")
        self.on(5, "sync")
        for day, methods in (30, {"GET", "POST"}), (99, {"GET"}), (100, set()):
            relay.requests.clear()
            self.on(day, "sync")
            self.assertEqual({request.method for request in relay.requests}, methods, day)

    def test_without_a_route_only_a_person_can_claim(self):
        self.start()
        self.alice.configure({"claim.auto": "yes"})
        self.on(0, "move", "3")
        self.assertEqual(self.on(5, "sync"), [])
        asked = self.alice.on_terminal("claim", typed="no\n", env=self.day(5))
        self.assertIn("cannot know when bob got your last turn", asked.out)
        self.assertEqual(self.state(5)["claimable_at"], stamp(4))
        self.assertEqual(self.on(5, "claim")["result"], "white")

    def test_only_the_time_for_which_a_relay_kept_the_move_counts(self):
        relay = self.receiver()
        self.start()
        self.on(0, "route", "add", "--webhook", f"ntfy+{relay.url}")
        self.alice.configure({"claim.auto": "yes"})
        self.on(0, "move", "3")
        self.assertEqual(self.state(0.4)["claimable_at"], stamp(4))
        self.assertIsNone(self.state(0.6)["claimable_at"])
        self.assertEqual(self.refusal(20, "claim"), "unreached")
        said = [self.alice.run("sync", env=self.day(day)).out for day in range(20, 28)]
        self.assertEqual([text.count("wins on time") for text in said], [0] * 7 + [1])
        self.assertEqual(sum("to move" in text for text in said), 2)

    def test_no_claim_is_made_while_a_turn_is_known_to_be_missing(self):
        self.start()
        self.on(0, "move", "3")
        self.hand(0, self.alice, self.bob)
        laptop = self.backup(self.alice)
        self.bobs(1, "move", "4")
        self.hand(1, self.bob, laptop)
        self.on(1, "say", "hm", home=laptop)
        self.hand(1, laptop, self.bob)
        self.bobs(1, "say", "well?")
        self.hand(1, self.bob, self.alice, status=1)
        self.assertIsNone(self.state(9)["claimable_at"])
        self.assertEqual(self.refusal(9, "claim"), "behind")

    def test_a_dead_source_holds_up_only_its_own_matches(self):
        self.start(folder=True)
        self.alice.configure({"claim.auto": "yes"})
        self.on(0, "move", "3")
        dead = f"ntfy+http://127.0.0.1:{self.closed_port()}/topic"
        self.on(0, "invite", "carol", "--webhook", dead, status=3)
        self.assertEqual(self.on(5, "sync", status=3)[0]["result"], "white")


class HonestClaims(Rivals):
    def test_it_wins_against_a_player_who_looked_and_did_not_move(self):
        self.start(folder=True)
        self.bobs(0.9, "sync")
        self.on(1, "move", "3")
        self.assertEqual(self.bobs(3, "sync")[0]["deadline"], stamp(4))
        self.on(5, "claim")
        self.check(self.bobs(5, "sync")[0], "white", False)
        self.assertEqual(self.bobs(5, "stats")["games"], 1)

    def test_it_wins_against_codes_that_lay_unread(self):
        self.start()
        codes = self.on(0, "move", "3")["code"], self.on(5, "claim")["code"]
        for pastes in codes, codes[1:], [codes[0] + codes[1]]:
            bob = self.backup(self.bob)
            states = [self.on(6, "receive", input=pasted, home=bob) for pasted in pastes]
            self.check(states[-1], "white", False)
            shutil.rmtree(bob.path)

    def test_it_wins_once_the_time_that_a_late_code_gave_is_gone_too(self):
        self.start()
        self.on(0, "move", "3")
        self.assertEqual(self.hand(1, self.alice, self.bob)["deadline"], stamp(4))
        self.on(4, "claim")
        self.check(self.hand(4.5, self.alice, self.backup(self.bob)), None, True)
        self.check(self.hand(5, self.alice, self.bob), "white", False)

    def test_a_late_move_that_is_confirmed_afterwards_changes_nothing(self):
        self.start(folder=True)
        self.on(0, "move", "3")
        self.bobs(0, "sync")
        self.on(5, "claim")
        self.bobs(6, "move", "4")
        for home in self.alice, self.bob, self.alice, self.bob:
            self.on(6, "sync", home=home)
        self.check(self.state(6, self.bob), "white", False)


class Disputes(Rivals):
    def cross(self):
        """Alice moves in time, and Bob claims before he has her code."""
        self.start()
        self.on(2, "move", "3")
        self.bobs(4, "claim")
        return self.hand(4, self.bob, self.alice)

    def test_a_move_in_time_stands_and_both_players_are_told(self):
        state = self.cross()
        self.check(state, None, True)
        self.assertEqual((state["ply"], state["waiting"], state["deadline"]), (1, True, None))
        shown = " ".join(self.alice.run("status", "alice-bob").out.split())
        self.assertRegex(shown, "Disputed: bob claimed.*made in time.*--continue.*resign")
        self.assertIn("disputed", self.alice.run("status").out)
        self.assertEqual(self.on(4, "log")["log"][-1]["disputed"], True)
        self.assertEqual(self.on(4, "stats")["games"], 0)
        self.assertEqual(self.refusal(30, "claim"), "disputed")
        self.assertEqual(self.refusal(5, "draw", "offer"), "disputed")
        told = self.bob.run("receive", input=state["code"], env=self.day(4)).out
        self.assertIn("I dispute this result", " ".join(told.split()))
        self.bobs(4, "say", "sorry")
        self.check(self.hand(5, self.bob, self.alice), None, True)
        self.check(self.on(5, "say", "no harm"), None, True)

    def test_resign_concedes(self):
        self.cross()
        self.check(self.on(5, "resign"), "black", False)
        self.hand(5, self.alice, self.bob)
        self.assertEqual(self.agreed()["reason"], "timeout")

    def test_a_rematch_plays_on_from_the_move(self):
        position = self.cross()["position"]
        self.bobs(5, "receive", input=self.on(5, "rematch", "--continue")["code"])
        self.on(5, "receive", input=self.bobs(5, "accept")["code"])
        for home in self.alice, self.bob:
            self.assertEqual([s["position"] for s in self.on(5, "status", home=home)], [position])
            self.assertEqual(self.on(5, "stats", home=home)["games"], 0)

    def test_so_does_one_that_the_claimant_offers(self):
        position = self.cross()["position"]
        self.hand(5, self.alice, self.bob)
        self.assertEqual(self.bobs(5, "rematch", "--continue")["position"], position)

    def test_a_turn_that_was_not_there_is_taken_without_its_claim(self):
        self.start(folder=True)
        self.on(0, "route", "remove", "1")
        self.on(0, "move", "3")
        self.bobs(3, "sync")
        self.on(5, "claim")
        self.on(5, "route", "add", "--folder", self.folder)
        self.on(5, "send")
        (state,) = self.bobs(5, "sync")
        self.check(state, None, True)
        self.assertEqual(state["ply"], 1)
        self.assertIn("I dispute", self.alice.run("sync", env=self.day(5)).out)

    def test_without_a_route_a_sync_is_a_look_too(self):
        self.start()
        self.on(0, "move", "3")
        copy = self.backup(self.bob)
        self.bobs(3, "sync")
        self.on(3, "invite", "carol", "--folder", self.folder, home=copy)
        shutil.rmtree(self.folder)
        self.on(3, "sync", home=copy, status=3)  # even where another match's source fails
        self.on(5, "claim")
        for home in self.bob, copy:
            self.check(self.hand(5, self.alice, home), None, True)

    def test_a_look_that_failed_is_no_defence(self):
        self.start(folder=True)
        self.on(0, "move", "3")
        away = self.folder.rename(self.scratch / "away")
        self.bobs(3, "sync", status=3)
        away.rename(self.folder)
        self.on(5, "claim")
        self.check(self.bobs(5, "sync")[0], "white", False)

    def overturn(self, *command, first=None):
        """Alice wins late, and Bob confirms it. Then he acts in an old copy."""
        self.start("--position", ABOUT_TO_WIN, folder=True)
        if first:
            self.on(0, *first)
            self.bobs(0, "sync")
        old = self.backup(self.bob)
        self.on(6, "move", "off")
        self.bobs(6, "sync")
        self.on(6, "sync")
        self.on(4, "route", "remove", "1", home=old)
        self.on(4, *command, home=old)
        self.check(self.hand(30, old, self.alice), "white", True)
        self.assertEqual(self.on(30, "stats")["white"]["count"], 1)

    def test_a_claim_from_an_old_copy_overturns_nothing(self):
        self.overturn("claim")

    def test_nor_does_one_from_a_copy_so_old_that_it_forks(self):
        self.start()
        old = self.backup(self.bob)
        self.exchange("3", "4", env=self.day(1))
        self.bobs(2, "resign")
        self.hand(2, self.bob, self.alice)
        self.on(20, "claim", home=old)
        self.assertEqual(self.hand(20, old, self.alice, status=1)["error"]["code"], "forked")
        self.check(self.state(20), "white", True)

    def test_nor_does_the_acceptance_of_an_old_draw_offer(self):
        self.overturn("draw", "accept", first=("draw", "offer"))

    def test_moves_that_are_dated_back_do_not_spend_the_other_bank(self):
        self.start(clock="10d+1h")
        for day, (white, black) in zip(range(0, 12, 3), ("12", "34", "56", ("1/7", "2/8"))):
            self.on(day, "move", white)
            self.hand(day, self.alice, self.bob)
            self.bobs(day, "move", black)
            state = self.hand(day + 3, self.bob, self.alice)
        self.assertEqual(state["time_left"]["white"], 10 * 86400 + 4 * 3600)
        self.assertIn("By the dates", self.alice.run("status", "alice-bob", env=self.day(12)).out)
        self.bobs(12, "claim")
        self.check(self.hand(12, self.bob, self.alice), None, True)

    def test_nor_does_a_resumption_that_is_dated_back(self):
        self.start(folder=True)
        self.bobs(0, "pause")
        self.on(9, "sync")
        self.on(10, "sync")
        self.bobs(1, "resume")
        self.assertEqual(self.on(10.5, "sync")[0]["deadline"], stamp(13.5))
        self.bobs(11, "claim")
        self.check(self.on(11, "sync")[0], None, True)

    def test_a_claim_dated_ahead_waits_for_its_date_and_a_move_defeats_it(self):
        self.start(folder=True)
        self.on(0, "move", "3")
        self.on(9, "claim")
        (state,) = self.bobs(1, "sync")
        self.check(state, None, True)
        self.assertEqual((state["ply"], state["deadline"]), (1, stamp(3)))
        self.check(self.state(9, self.bob), "white", False)
        self.bobs(2, "move", "4")
        self.check(self.state(9, self.bob), None, True)

    def test_one_that_is_handed_over_is_refused_and_noted(self):
        self.start()
        code = self.bobs(400, "claim")["code"]
        error = self.alice.refused("receive", input=code, env=self.day(1))
        self.assertEqual(error["code"], "wrong-time")
        self.check(self.state(1), None, True)
        self.assertEqual(len(list(self.alice.path.rglob("*.evidence"))), 1)
        self.on(2, "move", "3")
        self.check(self.hand(401, self.bob, self.alice), None, True)

    def test_a_dispute_is_found_again_in_the_whole_match(self):
        self.cross()
        whole = self.alice.run("code", "--all").out
        shutil.rmtree(self.alice.path / "private")
        self.alice.run("remove", "alice-bob")
        self.check(self.on(9, "receive", input=whole), None, True)


class Continuing(Rivals):
    def live(self, home):
        return sorted(state["match"] for state in self.on(1, "status", home=home))

    def test_a_match_goes_on_until_the_opponent_agrees(self):
        self.start()
        invitation = self.on(0, "rematch", "alice-bob", "--continue", "--name", "next")["code"]
        self.assertEqual(self.on(0, "move", "alice-bob", "3")["ply"], 1)
        self.assertIn("takes its place", self.bob.run("receive", input=invitation).out)
        for home in self.alice, self.bob:
            self.assertEqual(self.live(home), ["alice-bob", "next"])
        self.on(1, "receive", input=self.bobs(1, "accept")["code"])
        for home in self.alice, self.bob:
            self.assertEqual(self.live(home), ["next"])

    def test_a_second_one_is_asked_about(self):
        self.start()
        self.bob.run("rematch", "--continue", "alice-bob", env=self.day(0))
        self.bobs(0, "receive", input=self.on(0, "rematch", "alice-bob", "--continue")["code"])
        done = self.bob.on_terminal("accept", typed="no\n", env=self.day(0))
        self.assertEqual((done.status, "a rematch already" in done.out), (1, True))

    def test_a_loss_counts_while_the_offer_is_open_declined_or_withdrawn(self):
        self.start()
        self.on(0, "resign")
        self.hand(0, self.alice, self.bob)
        self.bobs(0, "receive", input=self.on(0, "rematch", "alice-bob", "--continue")["code"])
        self.assertEqual(self.on(0, "stats")["games"], 1)
        withdrawal, acceptance = self.on(1, "decline")["code"], self.bobs(1, "accept")["code"]
        self.assertEqual(self.bobs(1, "stats")["games"], 0)
        self.on(1, "receive", input=acceptance)
        self.bobs(1, "receive", input=withdrawal)
        for home in self.alice, self.bob:
            self.assertEqual(self.on(1, "stats", home=home)["games"], 1)


class Guests(Timed, GuestCase):
    """Bob is to move from day 0, and Alice claims by herself."""

    def setUp(self):
        super().setUp()
        for key in "mail.password-command", "tls.ca-file":  # no certificate is valid in 2031
            self.home.run("config", "unset", key)
        self.home.configure({"claim.auto": "yes"})
        self.invite("--clock", "3d", env=self.day(0))
        self.answer("3", env=self.day(0))
        self.on(0, "move", "4")

    def day(self, days, **more):
        return super().day(days, NO_FAKE_STAT="1", **more)

    def arrive(self, days, text):
        moment = email.utils.format_datetime(START + timedelta(days=days))
        headers = {
            "Received": f"from a.test by game.test; {moment}",
            "Date": "1 Jan 2031 0:0 +0000",
        }
        self.drop(reply(self.last_mail(), text, headers=headers))

    def after_sync(self, days, status=0):
        self.on(days, "sync", status=status)
        return self.on(days, "status", "alice-bob")

    def test_a_pause_counts_from_when_it_reached_the_mailbox(self):
        self.arrive(1, "pause")
        self.on(5, "say", "hello?")
        self.assertEqual(self.after_sync(6)["paused_until"], stamp(22))

    def test_the_hosts_clock_runs_from_then(self):
        self.arrive(1, "5")
        self.assertEqual(self.after_sync(3)["deadline"], stamp(4))

    def test_without_a_servers_line_the_files_time_counts(self):
        moment = (START + timedelta(days=1)).timestamp()
        os.utime(self.drop(reply(self.last_mail(), "5")), (moment, moment))
        self.assertEqual(self.after_sync(3)["deadline"], stamp(4))

    def test_the_clock_waits_while_the_guest_waits_for_our_question(self):
        self.arrive(1, "Je joue 5")
        self.assertEqual(self.after_sync(6)["deadline"], stamp(8))
        self.assertEqual(self.after_sync(9)["result"], "black")

    def test_the_clock_and_the_mail_count_from_when_it_left(self):
        self.answer("5", env=self.day(1))
        self.smtp.refusals = {"RCPT": "451 later"}
        self.on(1, "move", "6", status=3)
        self.smtp.refusals = {}
        self.assertEqual(self.after_sync(7)["claimable_at"], stamp(11))
        self.assertIn(f"3 days left, until {stamp(10)[:10]}", sentences(self.last_mail()))

    def test_a_mail_that_bounced_counts_from_when_it_is_sent_again(self):
        self.drop(letter(f"Not delivered: {self.last_mail()['Subject']}", "postmaster@game.test"))
        self.assertIsNone(self.after_sync(1)["claimable_at"])
        self.assertIsNone(self.after_sync(9)["result"])
        self.assertEqual(self.on(9, "send", "--again")["claimable_at"], stamp(13))

    def test_a_timely_reply_that_is_found_after_the_claim_is_pointed_out(self):
        turn = self.last_mail()
        self.after_sync(5)
        self.smtp.mails.append(turn)
        self.arrive(1, "5")
        said = " ".join(self.home.run("sync", env=self.day(6)).out.split())
        self.assertRegex(said, "before your claim.*--continue")

    def test_a_restored_host_does_not_lose_by_the_time_that_the_backup_lacks(self):
        self.answer("5", env=self.day(1))
        restored = self.backup(self.home)
        self.on(2, "move", "6")
        self.arrive(5, "1")
        self.on(6, "sync", home=restored)
        self.arrive(6, "claim")
        self.on(6, "sync", home=restored)
        self.assertEqual(self.on(6, "status", home=restored)[0]["deadline"], stamp(9))

    def test_a_rematch_replaces_the_match_once_the_guest_accepts(self):
        self.on(0, "rematch", "--continue", "alice-bob", "--name", "next")
        self.assertEqual(len(self.on(0, "status")), 2)
        self.answer("yes", env=self.day(0))
        self.assertEqual([state["match"] for state in self.on(0, "status")], ["next"])
