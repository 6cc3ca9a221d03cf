"""Guests in an event, whose seats the organiser's store hosts."""

import random

from tests.club import ClubCase, rows_of, standings
from tests.harness import GAMES, THOROUGH, sweep
from tests.linking import Holder, LinkCase
from tests.mailing import MailCase, body, reply, sentences

GUS, GIL = "gus=gus@game.test", "gil=gil@game.test"


class GuestsCase(ClubCase, MailCase, LinkCase):
    def mails(self, name, about=""):
        return [
            mail
            for mail in self.smtp.mails
            if mail["To"] == f"{name}@game.test" and about in mail["Subject"]
        ]

    def write(self, name, about, text):
        """The guest answers their latest mail on that. Returns what the organiser is told."""
        self.drop(reply(self.mails(name, about)[-1], text, sender=f"{name}@game.test"))
        return self.home.run("sync").out

    def days_later(self, days):
        super().days_later(days)
        self.relay.ahead = round(days * 24) * 3600


class ByMail(GuestsCase):
    def test_two_guests_play_each_other(self):
        self.start(GUS, GIL)
        self.assertEqual([len(self.mails(name)) for name in ("gus", "gil")], [2, 1])
        self.assertIn("without dice", sentences(self.mails("gil", "cup has begun")[0]))
        self.assertRegex(self.mails("gus")[1]["Subject"], "^Your move against gil.* cup, gus v gil")
        self.write("gus", "gus v gil", "3\n\nHave fun")
        self.assertIn('gus: "Have fun"', sentences(self.mails("gil")[-1]))
        self.assertIn("Event cup, round 1.", body(self.mails("gil")[-1]))
        self.write("gil", "gus v gil", "4, draw?")
        self.assertIn("A draw is offered by gil", self.mails("gus")[-1]["Subject"])
        self.assertIn("The event is over", self.write("gus", "gus v gil", "accept draw"))
        for name in "gus", "gil":
            (final,) = self.mails(name, "cup is over")
            self.assertIn("1. gil, 0.5 points", body(final))
        self.assertEqual(self.home.run("status", "--waiting").out, "")

    def test_one_guest_cannot_play_the_others_seat(self):
        self.start(GUS, GIL)
        self.drop(reply(self.mails("gus")[-1], "resign", sender="gil@game.test"))
        self.assertIn("was ignored", self.home.run("sync").out)
        self.assertEqual(self.home.refused("resign", "cup-gus-gil")["code"], "not-your-seat")
        self.assertEqual(self.results(), {})

    def test_a_guest_is_asked_what_they_meant_in_either_seat(self):
        self.start(GUS, GIL)
        for ply, name in enumerate(("gus", "gil")):
            self.write(name, "gus v gil", f"I wonder, perhaps {ply + 3}?")
            self.write(name, "Did you mean", "yes")
            self.assertEqual(self.home.json("status", "cup-gus-gil")["ply"], ply + 1)

    def test_nobody_is_said_to_hold_up_a_move_that_waited_for_the_organiser(self):
        self.start(GUS, "amy")
        self.drop(reply(self.mails("gus", "gus v amy")[-1], "3", sender="gus@game.test"))
        self.days_later(9)
        self.sync_all()
        shown = self.home.run("event", "status").out
        self.assertRegex(shown, "Waiting for amy: for \\d+ min")
        self.assertNotIn("holds up", shown)

    def test_a_member_claims_only_on_the_organisers_word(self):
        self.start(GUS, "amy", "--clock", "1d")
        amy = self.homes["amy"]
        self.days_later(3)
        self.assertIn("organiser's device", amy.refused("claim")["message"])
        self.assertIsNone(amy.json("status", "gus")["claimable_at"])
        self.assertIn("can be claimed yet: the organiser's device", amy.run("status").out)
        self.assertIn("ask for a ruling", " ".join(amy.run("status", "gus").out.split()))
        self.assertIn("gus (White) to move", self.home.run("sync").out)
        amy.run("claim")
        self.sync_all()
        self.check_tables({("gus", "amy"): "0-1"})
        self.assertTrue(self.mails("gus", "You lost to amy"))

    def test_a_guests_clock_waits_while_the_organiser_is_away(self):
        self.start("amy", GUS, "--clock", "1d")
        self.homes["amy"].run("move", 3)
        self.days_later(7)
        self.sync_all()
        self.assertIn("organiser's device", self.homes["amy"].refused("claim")["message"])
        self.write("gus", "amy v gus", "4")
        self.days_later(7.5)
        self.sync_all()
        self.assertEqual(self.homes["amy"].json("status", "gus")["ply"], 2)

    def test_a_guest_wins_on_time_only_once_the_other_has_had_their_time(self):
        self.start(GUS, GIL, "--clock", "1d")
        self.smtp.refusals = {"RCPT TO:<gil": "451 later"}
        self.drop(reply(self.mails("gus")[-1], "3", sender="gus@game.test"))
        self.home.run("sync", status=3)
        self.days_later(3)
        self.smtp.refusals = {}
        self.home.run("sync")
        self.write("gus", "gus v gil", "claim")
        self.assertIn("needs a day to pass", sentences(self.mails("gus")[-1]))
        self.days_later(4.5)
        self.home.run("sync")
        self.assertIn("A reminder", body(self.mails("gil")[-1]))
        self.assertNotIn("A reminder", "".join(map(body, self.mails("gus"))))
        self.assertEqual(self.results(), {})
        self.days_later(6)
        self.home.run("sync")
        self.assertEqual(self.results(), {("gus", "gil"): "1-0"})

    def test_stop_and_a_new_address_hold_for_the_whole_event(self):
        self.start("alice", GUS, GIL, "--double")
        self.write("gus", "gus v gil", "stop")
        count = len(self.mails("gus"))
        self.home.run("move", "cup-alice-gus", 3)
        self.assertEqual(len(self.mails("gus")), count)
        self.assertIn("gus has asked for no more mail", self.home.run("event", "status").out)
        self.write("gus", "gus v gil", "board")
        self.home.run("sync")
        self.assertTrue(self.mails("gus", "Your move against alice"))
        self.home.run("contact", "add", "gil", "--guest", "--mail", "gilda@game.test")
        self.home.run("event", "withdraw", "cup", "alice")
        self.home.run("event", "withdraw", "cup", "gus")
        self.assertEqual(
            (len(self.mails("gilda", "is over")), self.mails("gil", "is over")), (1, [])
        )

    def test_a_ruling_is_told_and_ends_the_game(self):
        self.start("alice", GUS, GIL)
        asked = self.mails("gus", "gus v gil")[-1]
        self.home.run("event", "rule", "cup", "cup-gus-gil", "gil")
        self.assertIn("by the organiser's decision", sentences(self.mails("gus", "You lost")[0]))
        self.drop(reply(asked, "3", sender="gus@game.test"))
        self.home.run("sync")
        self.assertIn("the organiser has decided", sentences(self.mails("gus")[-1]))

    def test_a_withdrawn_guest_is_told_once(self):
        self.start(GUS, GIL, "alice")
        self.write("gus", "gus v gil", "3")
        self.home.run("event", "rule", "cup", "cup-gus-gil", "gus")
        self.home.run("event", "withdraw", "cup", "gus")
        self.sync_all()
        (mail,) = self.mails("gus", "You have been withdrawn")
        self.assertIn("need no more moves", sentences(mail))
        self.assertEqual(self.mails("gil", "withdrawn"), [])
        self.home.run("resign")
        self.home.run("sync")
        self.assertIn(
            "gus, 1 point (tiebreak 1), withdrawn", body(self.mails("gil", "cup is over")[0])
        )


class ByLink(GuestsCase):
    def test_two_guests_have_a_link_each(self):
        links = self.start("lea=link", "lev=link")["links"]
        lea, lev = Holder(links["lea"]), Holder(links["lev"])
        self.assertEqual(
            [state["table"]["over"] for state in lea.states() if "table" in state], [False]
        )
        self.assertEqual(self.link("lev").url, lev.url)
        self.assertEqual(self.home.refused("link", "cup-lea-lev")["code"], "ambiguous-match")
        for holder, kind, value in (lea, "move", "bar/3"), (lev, "move", "bar/4"):
            tap = holder.tap(kind, value, holder.state("cup-lea-lev"))
            self.home.run("sync")
            self.assertEqual(holder.answer_to(tap, "cup-lea-lev"), "")
        lev.tap("resign", on=lev.state("cup-lea-lev"))
        self.home.run("sync")
        tables = [state["table"] for state in lea.states() if "table" in state]
        self.assertEqual((tables[-1]["over"], tables[-1]["players"][0]["points"]), (True, 1))
        self.assertEqual(sum("The event cup" in text for text in lev.fetch("ring")), 2)

    def test_the_events_link_stays_current_and_can_be_revoked(self):
        self.start("alice", "amy", "ben")
        watcher = Holder(self.home.json("event", "link", "cup")["url"])
        self.homes["amy"].run("resign", "ben")
        self.home.run("sync")
        self.assertEqual(watcher.state()["table"]["players"][0]["name"], "ben")
        self.days_later(3)
        self.home.run("sync")
        self.days_later(5)
        self.assertEqual(watcher.state()["table"]["games"][0]["result"], "0-1")
        self.home.run("event", "link", "cup", "--revoke")
        self.assertTrue(watcher.state()["revoked"])

    def test_the_largest_table_fits_a_message(self):
        chance = random.Random(1)
        names = ["".join(chance.choices("abcdefghijklmnopqrstuvwxyz", k=30)) for _ in range(20)]
        self.announce(*(f"{name}=link" for name in names), "--double", "--rounds")
        self.home.run("event", "start", "cup")
        watcher = Holder(self.home.json("event", "link", "cup")["url"])
        self.assertEqual(len(watcher.state()["table"]["players"]), 20)
        self.assertLess(max(map(len, watcher.fetch("show"))), 4096)


@sweep
class Whole(GuestsCase):
    """Each member has a folder of their own, and a bad sync tool carries files between them. The
    guests' mails and taps are lost, repeated and late too."""

    NAMES = ["amy", "gus", "ben", "alice", "lea", "cy"]
    SHORT = sorted((g for g in GAMES if g["checkers"] == 8), key=lambda g: g["result"] != "draw")

    def plan_games(self, games):
        """Most are resigned after a few moves. Each gets its steps, and its known result."""
        whole = self.chance.sample(range(len(games)), len(self.SHORT) if THOROUGH else 1)
        for number, game in enumerate(games):
            script = self.SHORT[whole.index(number)] if number in whole else None
            steps = (script or self.chance.choice(self.SHORT))["moves"]
            if not script:
                steps = steps[: self.chance.randrange(8)] + ["resign"]
            winner = script["result"] if script else ("white", "black")[len(steps) % 2]
            result = {"white": "1-0", "black": "0-1", "draw": "draw"}[winner]
            yield (game["white"], game["black"]), (steps, result)

    def carry_files(self, risk):
        for name, home in self.homes.items():
            for path in sorted(home.folder.iterdir()):
                version = path.name, path.read_bytes(), path.stat().st_mtime_ns
                if self.carried.get((name, path.name)) != version:
                    self.carried[name, path.name] = version
                    self.under_way += [(to, version) for to in self.homes if to != name]
        self.chance.shuffle(self.under_way)
        due, self.under_way = self.under_way, []
        for to, version in due:
            fate = self.chance.random() / risk if risk else 1
            if 0.3 < fate < 0.8:
                self.under_way.append((to, version))
            if fate > 0.6:
                path = self.homes[to].folder / version[0]
                path.write_bytes(version[1])
                self.carried[to, path.name] = *version[:2], path.stat().st_mtime_ns

    def step_of(self, pair, ply):
        return self.plans[pair][0][ply]

    def play_as_member(self, home):
        home.run("sync")
        for state in home.json("status", "--waiting"):
            step = self.step_of(tuple(state["players"].values()), state["ply"])
            home.run(
                *(
                    ["resign", state["match"]]
                    if step == "resign"
                    else ["move", state["match"], step]
                )
            )

    def send_badly(self, send, risk):
        fate = self.chance.random() / risk if risk else 1
        self.late += [send] * (0.3 < fate < 0.9)
        if fate > 0.6:
            send()

    def play_as_guests(self, risk):
        late, self.late = self.late, []
        for pair in (pair for pair in self.plans if {"gus", "lea"} & set(pair)):
            name = "-".join(["cup", *pair])
            shown = [state for state in self.states if state.get("name") == name]
            if shown and shown[-1]["seat"]["moves"]:
                step = self.step_of(pair, shown[-1]["first"] + len(shown[-1]["steps"]) - 1)
                tap = self.lea.write(
                    *(["resign", ""] if step == "resign" else ["move", step]), shown[-1]
                )
                self.send_badly(lambda tap=tap: self.lea.post(f"copy {tap}", Delay="3d"), risk)
            mails = self.mails("gus", " v ".join(pair))
            if mails and mails[-1]["Subject"].startswith("Your move"):
                step = self.step_of(pair, self.home.json("status", name)["ply"])
                mail = reply(mails[-1], step, sender="gus@game.test")
                self.send_badly(lambda mail=mail: self.drop(mail), risk)
        for send in late:
            send()

    def open_event(self):
        self.homes.update({name: self.new_home(name) for name in ("amy", "ben", "cy")})
        for name, home in self.homes.items():
            home.folder = self.scratch / f"{name}-folder"
            home.folder.mkdir()
        self.route = ("--folder", self.home.folder)
        players = [{"gus": GUS, "lea": "lea=link"}.get(name, name) for name in self.NAMES]
        code = self.announce(*players, "--checkers", 8)["code"]
        for home in list(self.homes.values())[1:]:
            home.run("receive", input=code)
            home.run("event", "join", "cup", "--folder", home.folder)
        self.carry_files(0)
        state = self.home.json("event", "start", "cup")
        self.lea, self.plans = Holder(state["links"]["lea"]), dict(self.plan_games(state["games"]))

    def play_event(self, seed):
        self.chance, self.carried, self.under_way, self.late = random.Random(seed), {}, [], []
        self.open_event()
        for turn in range(400):
            self.days_later(turn / 2)
            self.carry_files(0.4)
            for home in self.homes.values():
                self.play_as_member(home)
            self.states = self.lea.states()
            self.play_as_guests(0.4)
            if all(self.table(home)["phase"] == "finished" for home in self.homes.values()):
                break
        results = {pair: result for pair, (_, result) in self.plans.items()}
        self.check_tables(results)
        self.home.run("sync")
        expected = standings(self.NAMES, results)
        tables = [state["table"] for state in self.lea.states() if "table" in state]
        self.assertEqual(rows_of({"standings": tables[-1]["players"]}), expected)
        begun, over = self.mails("gus", "The event")
        for row in expected:
            self.assertIn(f"{row['rank']}. {row['name']}, {row['points']:g} point", body(over))

    def test_six_players_with_messages_lost_repeated_and_reordered(self):
        for seed in range(5 if THOROUGH else 1):
            with self.subTest(seed=seed):
                self.play_event(seed)
            self.setUp()
