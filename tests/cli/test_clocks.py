"""Clocks, leave, claims and reminders. faketime sets the clock."""

from tests.harness import PairCase
from tests.mailing import GuestCase, body
from tests.timing import Timed, stamp


class Clocks(Timed):
    def start(self, *options):
        return self.on(0, "new", "alice", "bob", *options)

    def test_there_is_no_clock_by_default(self):
        self.assertIsNone(self.start()["deadline"])
        self.assertEqual(self.refusal(999, "claim"), "no-clock")

    def test_a_clock_must_be_readable(self):
        for spec in "3", "0d", "3d+", "3 months", "-1d", "999d", "1d+1d+1d", "":
            self.home.refused("new", "a", "b", "--clock", spec, status=2)

    def test_days_per_move_start_afresh(self):
        self.assertEqual(self.start("--clock", "3d")["deadline"], stamp(3))
        self.assertEqual(self.on(2, "move", "3")["deadline"], stamp(5))
        self.assertEqual(self.on(2.5, "move", "4")["deadline"], stamp(5.5))

    def test_a_bank_is_spent_and_topped_up_and_never_in_debt(self):
        self.start("--clock", "10d+1d")
        self.assertEqual(self.on(4, "move", "3")["deadline"], stamp(14))
        self.assertEqual(self.on(20, "move", "4")["deadline"], stamp(27))
        self.assertEqual(self.on(20, "move", "5")["deadline"], stamp(21))

    def test_a_win_on_time_needs_a_claim_after_the_grace(self):
        self.start("--clock", "3d")
        for days in 0, 3, 3.99:
            self.assertEqual(self.refusal(days, "claim"), "too-early")
        self.assertEqual(self.refusal(9, "claim", "--as", "white"), "too-early")
        self.on(9, "sync")
        self.assertEqual(self.on(9, "status", "alice-bob")["phase"], "playing")
        state = self.on(4, "claim")
        self.assertEqual((state["result"], state["reason"]), ("black", "timeout"))

    def test_sync_claims_if_told_to_and_a_rematch_can_go_on(self):
        self.start("--clock", "3d")
        self.on(1, "move", "3")
        self.home.configure({"claim.auto": "yes"})
        self.assertEqual(self.on(4.9, "sync"), [])
        self.assertEqual(self.on(5, "sync")[0]["result"], "white")
        state = self.on(6, "rematch", "--continue")
        self.assertEqual((state["turn"], state["deadline"]), ("black", stamp(9)))
        self.assertEqual(self.home.json("stats")["games"], 0)

    def test_the_deadline_is_the_same_everywhere_and_shown_in_local_time(self):
        self.start("--clock", "7d")
        for zone, shown in (
            ("<+14>-14", "2031-04-04 02:00 +14"),
            ("<-12>12", "2031-04-03 00:00 -12"),
            ("CET-1CEST,M3.5.0,M10.5.0/3", "2031-04-03 14:00 CEST"),
        ):
            env = self.day(1, TZ=zone)
            self.assertEqual(self.home.json("status", env=env)[0]["deadline"], stamp(7))
            self.assertIn(f"6 days left, until {shown}", self.home.run("status", env=env).out)

    def test_status_sorts_by_urgency(self):
        for name, clock in ("none", ()), ("slow", ("--clock=9d",)), ("fast", ("--clock=12h",)):
            self.start("--name", name, *clock)
        self.assertEqual(
            [state["match"] for state in self.on(0, "status")], ["fast", "slow", "none"]
        )

    def test_a_takeback_after_the_old_deadline_does_not_lose_on_time(self):
        self.start("--clock", "3d+1d")
        self.on(1, "move", "3")
        self.on(2, "takeback", "ask", "--as", "white")
        self.assertEqual(self.on(10, "takeback", "accept", "--as=black")["deadline"], stamp(13))
        self.assertEqual(self.refusal(10, "claim"), "too-early")

    def test_pausing_stops_the_clock_and_does_not_refill_it(self):
        self.start("--clock", "3d")
        state = self.on(2, "pause")
        self.assertEqual((state["phase"], state["deadline"]), ("paused", stamp(2 + 21 + 1)))
        self.assertEqual(self.refusal(10, "claim"), "too-early")
        state = self.on(12, "resume")
        self.assertEqual((state["phase"], state["deadline"]), ("playing", stamp(13)))
        self.assertEqual(state["leave_left"], {"white": 11 * 86400, "black": 21 * 86400})
        self.on(12, "pause")
        self.assertEqual(self.on(12, "resume")["deadline"], stamp(13))

    def test_leave_ends_by_itself_and_has_an_allowance(self):
        self.start("--clock", "3d", "--leave", "5")
        self.assertEqual(self.refusal(0, "pause", "--until", "6d"), "no-leave")
        self.assertEqual(self.refusal(0, "pause", "--until", "2020-01-01"), "wrong-time")
        self.home.refused("pause", "--until", "2031-02-31", status=2)
        self.assertEqual(self.on(0, "pause", "--until", "2031-04-01 12:00")["deadline"], stamp(8))
        self.assertEqual(self.on(5, "status", "alice-bob")["phase"], "playing")
        self.assertEqual(self.refusal(5, "pause"), "no-leave")
        self.assertEqual(self.refusal(5, "resume"), "not-paused")

    def test_leave_that_overlaps_counts_once_and_a_move_during_it_is_free(self):
        self.start("--clock", "3d+0d")
        self.on(1, "pause", "--until", "4d")
        self.assertEqual(self.on(3, "pause", "--as=black", "--until=4d")["deadline"], stamp(9))
        state = self.on(4, "move", "3")
        self.assertEqual((state["deadline"], state["time_left"]["white"]), (stamp(10), 2 * 86400))

    def test_one_command_covers_all_matches_and_one_refusal_stops_no_other(self):
        for name, leave in ("a", 9), ("b", 1), ("c", 9):
            self.start("--name", name, "--clock", "3d", "--leave", leave)
        paused = self.on(0, "pause", "--all", "--until", "5d", status=1)
        self.assertEqual(
            [(s["match"], s["phase"]) for s in paused], [("a", "paused"), ("c", "paused")]
        )
        longer = self.on(0, "pause", "--all", "--until", "9d", status=1)
        self.assertEqual([state["paused_until"] for state in longer], [stamp(9)] * 2)
        self.assertEqual([s["deadline"] for s in self.on(1, "resume", "--all")], [stamp(4)] * 2)

    def test_a_system_clock_before_the_match_is_refused(self):
        self.start("--clock", "3d")
        self.assertEqual(self.refusal(-9000, "move", "3"), "wrong-time")

    def test_sync_reminds_once_for_each_step(self):
        hook = self.receiver()
        self.start("--clock", "3d", "--webhook", hook.url)
        self.home.configure({"remind.before": "2d, 12h"})
        days = 0.5, 1, 1.5, 2.5, 2.6, 3, 3.5, 4, 9
        spoke = [day for day in days if self.home.run("sync", env=self.day(day)).out]
        self.assertEqual(spoke, [1, 2.5, 3, 4])
        self.assertEqual([r.json["type"] for r in hook.requests[1:]], ["match.reminded"] * 4)
        self.assertIn("12 h left", hook.requests[2].json["data"]["text"])
        self.on(9, "move", "3")
        self.assertIn("bob (Black) to move", self.home.run("sync", env=self.day(10)).out)

    def test_sync_nudges_once_after_a_silence_but_not_during_leave(self):
        self.start()
        self.start("--name", "resting")
        self.on(0, "pause", "resting")
        said = [self.home.run("sync", env=self.day(day)).out for day in (6, 7, 8, 20)]
        self.assertEqual([text.count("Nothing has happened") for text in said], [0, 1, 0, 0])


class TwoStores(Timed, PairCase):
    def test_no_clock_runs_before_the_acceptance(self):
        invitation = self.on(0, "invite", "bob", "--clock", "3d")
        self.assertIsNone(invitation["deadline"])
        self.assertEqual(self.refusal(30, "claim"), "not-started")
        shown = self.bob.run("receive", input=invitation["code"], env=self.day(30)).out
        self.assertIn("Clock: 3 days a move", " ".join(shown.split()))
        state = self.on(30, "receive", input=self.on(30, "accept", home=self.bob)["code"])
        self.assertEqual(state["deadline"], stamp(33))
        self.assertEqual(self.refusal(30, "claim"), "too-early")

    def test_a_claim_looks_for_a_timely_move_first(self):
        folder = ("--folder", self.scratch)
        self.begin("--clock", "3d", *folder, accept=folder, env=self.day(0))
        self.exchange("3", env=self.day(0))
        self.on(2, "move", "4", home=self.bob)
        self.assertEqual(self.on(5, "claim", status=1)["error"]["code"], "too-early")
        self.assertEqual(self.agreed()["ply"], 2)

    def test_no_claim_is_made_blind_or_against_an_untold_opponent(self):
        self.begin("--clock", "3d", env=self.day(0))
        dead = f"http://127.0.0.1:{self.closed_port()}/topic"
        self.on(0, "route", "add", "--webhook", dead)
        code = self.on(0, "move", "3", status=3)["code"]
        self.assertEqual(self.refusal(5, "claim"), "unreached")
        self.on(0, "receive", input=code, home=self.bob)
        self.on(0, "receive", input=self.on(0, "say", "hm", home=self.bob)["code"], status=3)
        self.on(0, "route", "add", "--webhook", "ntfy+" + dead)
        self.assertEqual(self.refusal(5, "claim"), "unreached")

    def test_a_claim_that_crosses_a_late_move_is_final_in_both_copies(self):
        self.begin("--clock", "3d", env=self.day(0))
        move, claim = self.on(4.5, "move", "3"), self.on(4, "claim", home=self.bob)
        self.on(5, "receive", input=claim["code"])
        self.on(5, "receive", input=move["code"], home=self.bob)
        self.assertEqual((self.agreed()["reason"], self.agreed()["ply"]), ("timeout", 0))
        self.assertIn("Void", self.alice.run("log").out)

    def test_a_move_from_the_future_is_flagged_and_the_clocks_recover(self):
        self.begin("--clock", "3d", env=self.day(0))
        code = self.on(4000, "move", "3")["code"]
        self.assertIn("a clock is wrong", self.bob.run("receive", input=code, env=self.day(1)).out)
        self.assertEqual(self.on(2, "move", "4", home=self.bob)["deadline"], stamp(6))

    def test_a_backdated_move_costs_the_opponent_no_time_before_their_own_move(self):
        self.begin("--clock", "3d", env=self.day(0))
        self.exchange("3", env=self.day(2.5))
        self.assertEqual(self.on(0, "move", "4", home=self.bob)["deadline"], stamp(5.5))

    def test_a_reminder_goes_to_the_opponent_and_repairs_a_lost_turn(self):
        hook = self.receiver()
        self.begin("--clock", "3d", "--webhook", hook.url, env=self.day(0))
        self.assertIn("alice (White) to move", self.alice.run("sync", env=self.day(2)).out)
        self.on(2, "move", "3")
        self.on(4, "sync")
        self.assertEqual(
            [r.json["type"] for r in hook.requests[1:]], ["match.moved", "match.reminded"]
        )
        self.assertEqual(
            self.on(4, "receive", input=hook.requests[-1].body, home=self.bob)["ply"], 1
        )


class WithGuest(Timed, GuestCase):
    def test_a_guest_is_reminded_pauses_and_claims(self):
        self.home.run("config", "unset", "mail.password-command")
        self.home.run("config", "unset", "tls.ca-file")  # no certificate is valid in 2031
        self.invite("--clock", "3d", env=self.day(0))
        sent = {"Date": "Fri, 28 Mar 2031 12:00:00 +0000"}
        self.assertEqual(self.answer("3", env=self.day(2), headers=sent)["deadline"], stamp(4))
        self.on(2, "move", "4")
        self.on(4, "sync")
        self.assertIn("A reminder", body(self.last_mail()))
        self.assertEqual(self.answer("pause", env=self.day(4))["phase"], "paused")
        self.assertEqual(self.answer("resume", env=self.day(9))["deadline"], stamp(10))
        self.answer("5", env=self.day(9))
        self.assertEqual(self.answer("claim", env=self.day(13))["result"], "white")

    def test_a_misdated_mail_cannot_run_the_hosts_clock_out(self):
        mail = self.invite("--clock", "3d")
        self.home.configure({"mail.sendmail": "cat >/dev/null; :"})
        self.answer(
            "3", mail, env=self.at("+9d"), headers={"Date": "Thu, 1 Jan 2026 12:00:00 +0000"}
        )
        self.assertEqual(self.answer("claim", mail, env=self.at("+9d"))["phase"], "playing")
