"""Round robins among members: starting them, their tables, and the organiser's decisions."""

import csv
import html
import io
import json
import re
import shutil

from tests import peer
from tests.club import ClubCase
from tests.harness import ABOUT_TO_WIN
from tests.relay import start_relay

# As FIDE's handbook prints them, White first.
BERGER = {
    2: "1-2",
    4: "1-4 2-3 | 4-3 1-2 | 2-4 3-1",
    6: "1-6 2-5 3-4 | 6-4 5-3 1-2 | 2-6 3-1 4-5 | 6-5 1-4 2-3 | 3-6 4-2 5-1",
    8: "1-8 2-7 3-6 4-5 | 8-5 6-4 7-3 1-2 | 2-8 3-1 4-7 5-6 | 8-6 7-5 1-4 2-3 | "
    "3-8 4-2 5-1 6-7 | 8-7 1-6 2-5 3-4 | 4-8 5-3 6-2 7-1",
}


def files(home):
    return {
        path: path.read_bytes()
        for path in home.path.rglob("*")
        if path.suffix in (".json", ".event", ".link", ".contact")
    }


def signer(home):
    return peer.Peer(peer.unb64((home.path / "key").read_text().split()[-1]))


def resigned(code, forger, change):
    """The code with its text changed, and signed by the forger."""
    text = change(peer.unwrap(code)[:-86].decode()).encode()
    return peer.wrap(text + forger.sign(text).encode())


class Pairings(ClubCase):
    def pairings(self, count, *options):
        """By round, with the players numbered from 1."""
        home = self.new_home("alice", f"{count}{options}")
        home.configure({"link.page": "https://pages.test/"})
        players = [f"p{number}=link" for number in range(1, count + 1)]
        home.run("event", "new", "cup", *players, "--rounds", *options)
        rounds = {}
        for game in home.json("event", "start", "cup")["games"]:
            rounds.setdefault(game["round"], []).append(f"{game['white']}-{game['black']}")
        return [" ".join(games).replace("p", "").split() for games in rounds.values()]

    def test_they_are_the_berger_tables(self):
        for count, text in BERGER.items():
            rounds = [games.split() for games in text.split("|")]
            self.assertEqual(self.pairings(count), rounds)
            swapped = [[game[::-1] for game in games] for games in rounds]
            self.assertEqual(self.pairings(count, "--double"), rounds + swapped)
            if count > 2:
                self.assertEqual(self.pairings(count - 1), [games[1:] for games in rounds])

    def test_everybody_meets_everybody_once_a_round_with_fair_colours(self):
        for count in 9, 14, 19, 20:
            rounds = [[game.split("-") for game in games] for games in self.pairings(count)]
            games = sum(rounds, [])
            self.assertEqual(len({frozenset(game) for game in games}), count * (count - 1) // 2)
            self.assertEqual(len(games), count * (count - 1) // 2)
            for games_of_round in rounds:
                self.assertEqual(len(set(sum(games_of_round, []))), count // 2 * 2)
            whites = [[game[0] for game in games].count(str(n + 1)) for n in range(count)]
            self.assertLessEqual(max(whites) - min(whites), 1)


class Members(ClubCase):
    def test_from_the_invitation_to_the_final_table(self):
        self.announce("amy", "ben", "cy", "--position", ABOUT_TO_WIN)
        self.assertIn("event join cup", self.invite_member("amy").run("event").out)
        self.assertIn("You are invited to an event", self.new_home("amy").run("status").out)
        self.join("amy", "ben", "cy")
        self.assertEqual(self.table()["phase"], "invited")
        self.assertEqual(self.home.json("event", "start", "cup")["phase"], "playing")
        for name in "amy", "ben":
            self.assertIn("wins by", self.homes[name].run("play", input="19/off\n").out)
        self.assertIn("Waiting for cy: for 0 min in cup-cy-amy", self.report())
        self.homes["cy"].run("sync")
        self.homes["cy"].run("resign", "amy")
        self.assertIn("The event is over, and amy has won.", self.home.run("sync").out)
        self.sync_all()
        self.check_tables({("ben", "cy"): "1-0", ("amy", "ben"): "1-0", ("cy", "amy"): "0-1"})
        self.assertEqual(self.table(self.homes["ben"])["phase"], "finished")
        self.assertRegex(self.report(), r"\n 1 amy +x +1 +1\n 2 ben +0 +x +1\n")

    def report(self):
        self.home.run("sync")
        return self.home.run("event", "status").out

    def test_games_are_ordinary_matches_that_name_the_event(self):
        self.start("alice", "amy", "ben", "--clock", "2d", "--checkers", 8)
        amy = self.homes["amy"]
        states = {state["match"]: state for state in amy.json("status")}
        self.assertEqual(
            {name: (state["event"], state["you"]) for name, state in states.items()},
            {
                "cup-amy-ben": ("cup", ["white"]),
                "cup-alice-amy": ("cup", ["black"]),
                "cup-ben-alice": ("cup", []),
            },
        )
        self.assertEqual(json.loads(amy.file("cup-amy-ben").read_text())["format"], 2)
        self.assertEqual(states["cup-amy-ben"]["clock"], "2d")
        self.assertIn("Event cup, round 1.", amy.run("status", "ben").out)
        self.assertNotIn("cup-ben-alice", amy.run("status").out)
        self.assertEqual(amy.refused("hint", "cup-ben-alice")["code"], "engine-not-allowed")
        self.assertEqual(amy.refused("move", "cup-ben-alice", 3)["code"], "not-your-seat")
        self.assertEqual(len(amy.json("pause", "--all")), 2)
        amy.run("resign", "ben")
        self.assertIn("no rematch", amy.refused("rematch", "cup-amy-ben")["message"])
        self.assertIsNone(amy.json("new", "ann", "bob")["event"])

    def test_rounds_open_one_after_another(self):
        self.start("alice", "amy", "--double", "--rounds")
        self.assertEqual([state["match"] for state in self.home.json("status")], ["cup-alice-amy"])
        self.homes["amy"].run("resign")
        self.assertIn("cup: Round 2 has begun.", self.home.run("sync").out)
        self.homes["amy"].run("play", input="bar/3\n")
        self.home.run("sync")
        self.assertEqual(self.home.json("status", "cup-amy-alice")["ply"], 1)

    def test_computers_play_their_own_games_and_answer_members(self):
        self.start("amy", "computer:1", "computer:2", "--checkers", 4, "--clock", "1d")
        amy = self.homes["amy"]
        self.assertEqual(list(self.results(amy)), [("computer:1", "computer:2")])
        amy.run("move", "cup-amy-computer1", 3)
        self.days_later(3)
        self.assertIn("organiser", amy.refused("claim", "cup-amy-computer1")["message"])
        amy.run("takeback", "cup-amy-computer1", "ask")
        self.sync_all()
        state = amy.json("status", "cup-amy-computer1")
        self.assertEqual((state["ply"], state["offers"]), (2, []))

    def test_computers_alone_play_every_round(self):
        self.announce("computer:1", "computer:2", "computer:3", "--checkers", 4, "--rounds")
        self.assertEqual(self.home.json("event", "start", "cup")["phase"], "finished")

    def test_without_a_route_codes_go_by_hand(self):
        self.route = ()
        amy = self.homes["amy"] = self.new_home("amy")
        amy.run("receive", input=self.announce("alice", "amy")["code"])
        self.home.run("receive", input=amy.run("event", "join", "cup").out)
        self.assertIn("grasshopper event code cup", self.home.run("event", "start", "cup").out)
        turn = self.home.run("resign").out
        self.assertIn("has not begun here", amy.refused("receive", input=turn)["message"])
        amy.run("receive", input=self.home.run("event", "code", "cup").out)
        amy.run("receive", input=turn)
        self.check_tables({("alice", "amy"): "0-1"})

    def test_a_folder_elsewhere_must_be_named_and_can_be_changed(self):
        self.announce("alice", "amy")
        amy, there = self.invite_member("amy"), self.scratch / "there"
        self.folder.rename(there)
        self.assertIn("--folder DIR", amy.refused("event", "join", "cup")["hint"])
        amy.run("event", "join", "cup", "--folder", there)
        self.home.run("event", "join", "cup", "--folder", there)
        self.home.run("event", "start", "cup")
        amy.run("sync")
        there.rename(self.folder)
        for home in amy, self.home:
            home.run("event", "join", "cup", *self.route)
        self.home.run("move", 3)
        self.assertEqual(amy.json("sync")[0]["ply"], 1)

    def test_an_invitation_comes_by_a_folder_that_is_read_anyway(self):
        amy, eve = self.new_home("amy"), self.new_home("eve")
        self.announce("alice", "amy")
        for home in amy, eve:
            home.run("route", "--default", "add", *self.route)
        self.assertIn("alice invites you to an event", amy.run("sync").out)
        self.assertEqual(eve.run("sync").out + str(eve.json("event", "status")), "[]")
        amy.run("event", "remove", "cup")
        self.home.run("event", "withdraw", "cup", "alice")
        amy.run("sync")
        self.assertEqual(amy.json("event", "status"), [])

    def test_two_events_with_one_name_stay_apart(self):
        self.start("alice", "amy")
        amy, other = self.homes["amy"], self.new_home("olga")
        amy.run(
            "receive", input=other.json("event", "new", "cup", "olga", "amy", *self.route)["code"]
        )
        amy.run("event", "join", "cup-2")
        other.run("event", "start", "cup")
        amy.run("sync")
        self.assertEqual({state["event"] for state in amy.json("status")}, {"cup", "cup-2"})

    def test_a_backup_carries_the_event_and_a_second_device_does_not_fork_it(self):
        self.announce("alice", "amy")
        self.join("amy")
        laptop = self.homes["laptop"] = self.new_home("amy", "laptop")
        self.homes["amy"].run("backup", "save", self.scratch / "saved")
        laptop.run("backup", "load", self.scratch / "saved")
        self.home.run("event", "start", "cup")
        self.sync_all()
        self.home.run("move", 3)
        laptop.run("sync")
        laptop.run("resign")
        self.sync_all()
        self.check_tables({("alice", "amy"): "1-0"})
        laptop.run("verify")

    def test_an_organiser_with_an_old_backup_goes_on_from_the_letter_in_the_folder(self):
        self.announce("amy", "ben")
        old = self.backup(self.home)
        self.join("amy", "ben")
        self.home.run("event", "start", "cup")
        self.home = self.homes["alice"] = old
        self.home.run("event", "rule", "cup", "cup-amy-ben", "draw")
        self.sync_all()
        self.check_tables({("amy", "ben"): "draw"})

    def test_a_kill_at_any_step_of_starting_neither_loses_nor_doubles_a_game(self):
        self.announce("alice", "amy", "computer:1", "--checkers", 4)
        self.join("amy")
        before = self.scratch / "before"
        shutil.copytree(self.folder, before)
        for fault in self.each_fault("KILL"):
            home, amy = self.backup(self.home), self.new_home("amy", "amy-copy")
            shutil.copytree(self.homes["amy"].path, amy.path)
            home.run("event", "start", "cup", env=fault, status=None)
            home.run(*(["sync"] if self.table(home)["round"] else ["event", "start", "cup"]))
            for store in amy, home:
                store.run("sync")
            ours, theirs = (
                sorted(
                    (s["match"], s["id"], s["phase"], s["ply"]) for s in store.json("status", "-a")
                )
                for store in (home, amy)
            )
            self.assertEqual(ours, theirs)
            self.assertEqual([game[2:] for game in ours], [("playing", ply) for ply in (0, 0, 1)])
            for path in home.path, amy.path, self.folder:
                shutil.rmtree(path)
            shutil.copytree(before, self.folder)


class Decisions(ClubCase):
    def test_whoever_never_joins_is_left_out(self):
        self.announce("alice", "amy", "ben")
        late = self.invite_member("ben")
        self.join("amy")
        self.assertIn("joined: ben", self.home.refused("event", "start", "cup")["message"])
        self.home.run("event", "withdraw", "cup", "BEN")
        state = self.home.json("event", "start", "cup")
        self.assertEqual([(g["white"], g["black"]) for g in state["games"]], [("alice", "amy")])
        self.assertIn("withdrawn", late.run("event", "join", "cup", status=1).err)
        self.assertIn("you have no seat", late.run("event", "status").out)
        self.home.run("sync")

    def test_a_leaver_keeps_their_results_and_loses_the_rest(self):
        self.start("alice", "amy", "ben", "cy")
        amy, ben = self.homes["amy"], self.homes["ben"]
        self.home.run("resign", "ben")
        self.home.run("event", "withdraw", "cup", "ben")
        amy.run("resign", "ben")  # it crosses the decision, and is void
        self.home.run("event", "withdraw", "cup", "cy")
        self.sync_all()
        self.check_tables(
            {
                ("ben", "alice"): "1-0",
                ("amy", "ben"): "1-0",
                ("cy", "ben"): "0-0",
                ("alice", "cy"): "1-0",
                ("amy", "cy"): "1-0",
            }
        )
        self.assertIn("ben has been withdrawn", amy.run("event", "status").out)
        self.assertEqual(amy.json("status", "cup-amy-cy")["reason"], "ruling")
        self.assertEqual(amy.refused("move", "cup-amy-cy", 3)["code"], "match-over")
        self.assertEqual(ben.run("status", "--waiting").out, "")
        self.assertIn("already", self.home.refused("event", "withdraw", "cup", "ben")["message"])

    def test_a_ruling_can_be_changed_and_lifted(self):
        self.start("amy", "ben")
        for word, result in ("ben", "0-1"), ("½-½", "draw"), ("0-0", "0-0"), ("White", "1-0"):
            self.home.run("event", "rule", "cup", "cup-amy-ben", word)
            self.sync_all(1)
            self.check_tables({("amy", "ben"): result})
        self.home.run("event", "rule", "cup", "cup-amy-ben", "none")
        self.sync_all(1)
        self.home.refused("event", "rule", "cup", "cup-amy-ben", "cy", status=2)
        self.homes["amy"].run("move", 3)

    def test_a_disputed_claim_counts_for_nobody_until_the_ruling(self):
        self.start("amy", "ben", "--clock", "1d")
        amy, ben = self.homes["amy"], self.homes["ben"]
        amy.run("move", 3)
        self.sync_all()
        ben.run("move", 4)
        (file,) = self.folder.glob("*-black.txt")
        file.unlink()
        self.days_later(3)
        amy.run("claim")
        self.sync_all()
        self.check_tables({})
        self.assertIn("cup-amy-ben is disputed", self.home.run("event", "status").out)
        self.assertIn("The organiser decides", ben.run("status", "amy").out)
        self.home.run("event", "rule", "cup", "cup-amy-ben", "draw")
        self.sync_all()
        self.check_tables({("amy", "ben"): "draw"})
        self.assertFalse(ben.json("status", "amy")["disputed"])

    def test_a_member_who_has_lost_their_key_is_told_and_can_be_withdrawn(self):
        self.start("alice", "amy")
        again = self.invite_member("amy", "new-laptop")
        self.assertEqual(again.refused("event", "join", "cup")["code"], "seat-taken")
        self.home.run("event", "withdraw", "cup", "amy")
        self.assertEqual(self.results(), {("alice", "amy"): "1-0"})


class Refusals(ClubCase):
    def check_refused(self, home, code, *words, **more):
        before = files(home)
        error = home.refused(*words, **more)
        self.assertEqual(error["code"], code, error)
        self.assertEqual(files(home), before)

    def test_rosters_that_cannot_be(self):
        many = [f"p{number}" for number in range(21)]
        for code, players in (
            ("bad-name", ["Zoë", "amy", "ZOE\u0308=zoe@game.test"]),
            ("bad-name", ["computer:2", "computer:2"]),
            ("bad-name", ["amy", "computer=link"]),
            ("bad-name", ["amy", "b\x1b[2Jen"]),
            ("bad-name", ["amy,", "ben"]),
            ("bad-name", ["amy", "ben@game.test"]),
            ("bad-route", ["amy", "ben=nowhere"]),
            ("bad-route", ["amy=x@game.test", "ben=X@game.test"]),
            ("bad-setting", ["amy", "ben=link"]),
            ("limit", ["amy"]),
            ("limit", many),
        ):
            self.check_refused(self.home, code, "event", "new", "cup", *players)
        self.check_refused(self.home, "usage", "event", "new", "cup", *"ab", "--series", status=2)
        self.assertIn("spring-cup", self.home.refused("event", "new", "My Cup", *"ab")["hint"])
        self.announce(*many[:20])
        self.check_refused(self.home, "name-taken", "event", "new", "CUP", "amy", "ben")

    def test_strangers_and_second_comers(self):
        self.announce("amy", "ben", "computer")
        eve, second = self.invite_member("eve"), self.invite_member("amy", "second")
        self.check_refused(eve, "not-invited", "event", "join", "cup")
        self.check_refused(eve, "not-invited", "event", "join", "cup", "--as", "computer:3")
        self.join("amy")
        self.home.run("sync")
        self.assertIn("seat is taken", second.run("event", "join", "cup", status=1).err)
        code = second.run("event", "code", "cup").out
        self.check_refused(self.home, "seat-taken", "receive", input=code)
        for seat in " 3 ", " 9 ":
            forged = resigned(code, signer(second), lambda text: text.replace(" 1 ", seat, 1))
            self.check_refused(self.home, "not-your-seat", "receive", input=forged)
        for verb in "start cup", "withdraw cup ben", "rule cup x draw":
            self.check_refused(self.homes["amy"], "not-organiser", "event", *verb.split())

    def test_the_wrong_seat_can_be_given_up_until_the_start(self):
        self.announce("ann", "anna")
        anna = self.homes["anna"] = self.invite_member("anna")
        wrong = anna.json("event", "join", "cup", "--as", "ann")["code"]
        self.sync_all()
        self.days_later(1)
        self.assertIn("joined as anna;", anna.run("event", "join", "cup", "--as", "anna").out)
        self.home.run("sync")
        self.home.run("receive", input=wrong)
        self.join("ann")
        self.home.run("event", "start", "cup")
        self.sync_all()
        self.assertEqual(anna.json("status", "cup-ann-anna")["you"], ["black"])
        self.check_refused(anna, "seat-taken", "event", "join", "cup", "--as", "ann")

    def test_a_change_of_seat_that_comes_too_late_changes_nothing(self):
        self.announce("alice", "amy", "ben")
        self.join("amy")
        self.sync_all()
        self.home.run("event", "withdraw", "cup", "ben")
        self.home.run("event", "start", "cup")
        self.homes["amy"].run("event", "join", "cup", "--as", "ben")
        self.sync_all()
        self.homes["amy"].run("resign")
        self.sync_all()
        self.check_tables({("alice", "amy"): "1-0"})

    def test_a_known_player_cannot_be_impersonated(self):
        amy = self.new_home("amy")
        amy.run("receive", input=self.home.run("invite", "amy").out)
        self.home.run("receive", input=amy.run("accept").out)
        self.announce("alice", "amy")
        eve = self.invite_member("eve")
        code = eve.json("event", "join", "cup", "--as", "amy")["code"]
        self.check_refused(self.home, "forged", "receive", input=code)
        self.home.run("contact", "remove", "amy")
        self.home.run("event", "start", "cup")

    def test_forged_rosters_decisions_and_results(self):
        self.start("amy", "ben", "cy")
        amy, cy = self.homes["amy"], self.homes["cy"]
        code, forger = self.home.run("event", "code", "cup").out, signer(amy)
        key = signer(self.home).key
        for change in (
            lambda text: text + "9 1 rule 2 1\n",
            lambda text: text.replace(key, forger.key, 1) + "9 1 rule 2 1\n",
            lambda text: text.replace(key, forger.key),
        ):
            self.check_refused(cy, "forged", "receive", input=resigned(code, forger, change))
        renamed = resigned(code, signer(self.home), lambda text: text.replace("ber ben", "ber eve"))
        self.check_refused(cy, "forged", "receive", input=renamed)
        rekeyed = resigned(code, signer(self.home), lambda text: text + f"0 1 join 2 {key}\n")
        self.check_refused(cy, "forked", "receive", input=rekeyed)
        turn = amy.run("code", "cup-amy-ben", "--all").out
        entry = f"chain black {forger.sign(b'x')}\n1 0 2000000000 resign\n"
        won = resigned(turn, forger, lambda text: re.sub("chain black(?s:.*)", "", text) + entry)
        self.check_refused(cy, "forged", "receive", input=won)
        self.check_tables({})

    def test_a_damaged_event_is_named_and_holds_up_no_match(self):
        self.start("alice", "amy")
        (path,) = self.home.path.rglob("*.event")
        path.write_text(path.read_text().replace("member amy", "member eve"))
        for words in "event status cup", "verify", "sync":
            self.assertIn(str(path), self.home.run(*words.split(), status=4).err)
        self.home.run("move", 3)


class Exports(ClubCase):
    def test_no_name_becomes_a_formula_or_markup(self):
        names = ["＝1+1", "@SUM(A1)", "a;-2+3", '"<b>x', "＋cmd", "Zoë"]  # "=" would end a name
        self.home.configure({"link.page": "https://pages.test/"})
        self.announce(*(f"{name}=link" for name in names))
        game = self.home.json("event", "start", "cup")["games"][0]
        self.home.run("event", "rule", "cup", game["match"], "draw")
        self.home.run("event", "export", "cup", "-o", self.scratch / "cup.CSV")
        text = (self.scratch / "cup.CSV").read_text("utf-8-sig")
        rows = list(csv.DictReader(io.StringIO(text)))
        self.assertEqual({row["name"].replace("'", "") for row in rows}, set(names))
        self.assertEqual([row["points"] for row in rows], ["0.5"] * 2 + ["0"] * 4)
        for delimiter in ",;":
            cells = sum(csv.reader(io.StringIO(text), delimiter=delimiter), [])
            self.assertFalse([cell for cell in cells if cell[:1] in tuple("＝+-@＋")])
        page = self.home.run("event", "export", "cup", "--format", "html").out
        self.assertNotIn("<b>x", page)
        self.home.refused("event", "export", "cup", "-o", self.scratch / "cup.pdf", status=2)

    def test_the_page_holds_each_game(self):
        self.start("alice", "amy", "--double")
        self.home.run("move", "cup-alice-amy", 3)
        page = self.home.run("event", "export", "cup", "--format", "html").out
        table = json.loads(html.unescape(re.search('id="game"[^>]*>(.*?)<', page, re.S)[1]))
        replays = [game["replay"]["steps"] for game in table["table"]["games"]]
        self.assertEqual(
            [[step.get("move") for step in steps] for steps in replays], [[None, "bar/3"], [None]]
        )


class OverARelay(ClubCase):
    def setUp(self):
        super().setUp()
        self.relay = start_relay(self)
        self.route = ("--webhook", self.relay.url)

    def days_later(self, days):
        super().days_later(days)
        self.relay.ahead = round(days * 24) * 3600

    def test_an_idle_sync_is_one_request(self):
        self.start("alice", "amy", "ben", "computer:1")
        for home in self.homes.values():
            before = len(self.relay.requests)
            home.run("sync")
            self.assertEqual(len(self.relay.requests), before + 1)

    def test_whoever_was_away_gets_what_the_relay_has_forgotten(self):
        self.start("amy", "ben", "cy")
        amy, cy = self.homes["amy"], self.homes.pop("cy")
        for _ in range(6):
            amy.run("say", "ben", "words " * 150)
        amy.run("resign", "ben")
        self.sync_all()
        self.home.run("event", "rule", "cup", "cup-cy-amy", "cy")
        self.homes["cy"] = cy
        self.days_later(8)
        cy.run("sync")
        self.assertEqual(self.results(cy), {})
        self.sync_all()
        self.check_tables({("amy", "ben"): "0-1", ("cy", "amy"): "1-0"})
        self.assertLess(max(len(m["message"].encode()) for m in self.relay.messages), 4096)

    def test_the_longest_roster_fits(self):
        names = [f"{number:02}{'ü' * 60}" for number in range(19)]
        self.announce("amy", *names)
        self.join("amy")
        for name in names[1:]:
            self.home.run("event", "withdraw", "cup", name)
        self.homes["amy"].run("sync")
        self.assertEqual(len(self.table(self.homes["amy"])["standings"]), 2)
        self.assertLess(max(len(m["message"].encode()) for m in self.relay.messages), 4096)

    def test_what_cannot_be_sent_stays_owed(self):
        self.announce("alice", "amy")
        self.join("amy")
        self.home.run("sync")
        self.relay.quota = 0
        self.assertIn("not delivered", self.home.run("event", "start", "cup", status=3).err)
        self.relay.quota = 1000
        self.days_later(1)
        self.sync_all()
        self.assertEqual(self.homes["amy"].json("status", "alice")["phase"], "playing")

    def test_send_delivers_an_event_that_has_no_game_yet(self):
        self.relay.quota = 0
        self.home.run("event", "new", "cup", "alice", "amy", *self.route, status=3)
        self.days_later(1)
        self.assertNotIn("Nothing is waiting", self.home.run("send", status=3).out)
        self.relay.quota = 1000
        self.days_later(2)
        self.home.run("send")
        self.assertEqual(len(self.relay.topics()), 1)

    def test_a_finished_event_is_left_alone_after_a_fortnight(self):
        self.start("alice", "amy")
        self.home.run("resign")
        self.sync_all()
        self.homes["amy"].run("status", "alice")
        self.days_later(16)
        self.sync_all()
        before = len(self.relay.requests)
        self.sync_all()
        self.assertEqual(len(self.relay.requests), before)
