"""Round robins among members: pairings, joining, playing and the table."""

import json
import shutil

from tests.club import ClubCase
from tests.harness import ABOUT_TO_WIN, sweep
from tests.linking import PAGE

# As FIDE's handbook prints them, White first.
BERGER = {
    2: "1-2",
    4: "1-4 2-3 | 4-3 1-2 | 2-4 3-1",
    6: "1-6 2-5 3-4 | 6-4 5-3 1-2 | 2-6 3-1 4-5 | 6-5 1-4 2-3 | 3-6 4-2 5-1",
    8: "1-8 2-7 3-6 4-5 | 8-5 6-4 7-3 1-2 | 2-8 3-1 4-7 5-6 | 8-6 7-5 1-4 2-3 | "
    "3-8 4-2 5-1 6-7 | 8-7 1-6 2-5 3-4 | 4-8 5-3 6-2 7-1",
}


class Pairings(ClubCase):
    def pairings(self, count, *options):
        """By round, with the players numbered from 1."""
        home = self.new_home("alice", f"{count}{options}")
        home.configure({"link.page": PAGE})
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
            first_cycle = rounds[:-2] + rounds[-2:][::-1]
            self.assertEqual(self.pairings(count, "--double"), first_cycle + swapped)
            if count > 2:
                self.assertEqual(self.pairings(count - 1), [games[1:] for games in rounds])

    def test_in_a_double_round_robin_nobody_has_a_colour_three_rounds_running(self):
        for count in range(2, 21):
            rounds = [
                dict(game.split("-") for game in games)
                for games in self.pairings(count, "--double")
            ]
            self.assertEqual(
                len({game for games in rounds for game in games.items()}), count * (count - 1)
            )
            for player in map(str, range(1, count + 1)):
                colours = (
                    "W" if player in games else "B" if player in games.values() else "-"
                    for games in rounds
                )
                self.assertNotRegex("".join(colours), "WWW|BBB", (count, player))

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
        self.assertEqual(json.loads(amy.file("cup-amy-ben").read_text())["format"], 3)
        self.assertEqual(states["cup-amy-ben"]["clock"], "2d")
        self.assertIn("Event cup, round 1.", amy.run("status", "ben").out)
        self.assertNotIn("cup-ben-alice", amy.run("status").out)
        self.assertEqual(amy.refused("hint", "cup-ben-alice")["code"], "engine-not-allowed")
        self.assertEqual(amy.refused("move", "cup-ben-alice", 3)["code"], "not-your-seat")
        self.assertEqual(len(amy.json("pause", "--all")), 2)
        amy.run("resign", "ben")
        self.assertIn("no rematch", amy.refused("rematch", "cup-amy-ben")["message"])
        self.assertIsNone(amy.json("new", "ann", "bob")["event"])

    def test_opponents_become_contacts_and_a_namesake_stays_another_person(self):
        amy, friend = self.new_home("amy"), self.new_home("ben", "friend")
        friend.run("receive", input=amy.run("invite", "ben").out)
        amy.run("receive", input=friend.run("accept").out)
        (known,) = amy.json("contact", "list")
        self.start("alice", "amy", "ben")
        amy.run("resign", "cup-alice-amy")
        people = {person["name"]: person for person in amy.json("contact", "list")}
        self.assertEqual(list(people), ["alice", "ben", "ben (cup)"])
        self.assertEqual(people["ben"], known)
        self.assertEqual(
            (people["alice"]["lost"], people["ben (cup)"]["matches"]), (1, ["cup-amy-ben"])
        )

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

    @sweep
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
