"""What an organiser can do when a club is untidy."""

import shutil

from tests.club import ClubCase


class Seats(ClubCase):
    def joined(self):
        self.home.run("sync")
        return [player["name"] for player in self.table()["players"] if player["joined"]]

    def test_a_seat_that_a_stranger_took_goes_to_its_player_and_stays_theirs(self):
        self.announce("alice", "Björn Åberg")
        stranger = self.invite_member("eve")
        stranger.run("event", "join", "cup", "--as", "bjorn")
        self.assertEqual(self.joined(), ["alice", "Björn Åberg"])
        self.assertIn("open again", self.home.run("event", "reopen", "cup", "Björn").out)
        self.home.refused("event", "start", "cup")  # which reads the stranger's letter again
        stranger.run("sync", env=self.at("+3d"))
        self.assertIn("You are invited", stranger.run("status").out)
        self.assertEqual(self.joined(), ["alice"])
        self.join("Björn Åberg")
        self.home.run("event", "start", "cup")
        self.sync_all()
        self.assertEqual(len(self.homes["Björn Åberg"].json("status")), 1)
        self.assertEqual(self.home.refused("event", "reopen", "cup", "bjorn")["code"], "seat-taken")

    def test_whoever_was_unseated_by_mistake_can_join_again_whatever_the_clocks_say(self):
        self.announce("alice", "bob")
        self.join("bob")
        for organisers_clock in "-1h", "+1h":
            self.home.run("event", "reopen", "cup", "bob", env=self.at(organisers_clock))
            self.homes["bob"].run("sync")
            self.assertEqual(self.joined(), ["alice"])
            self.homes["bob"].run("event", "join", "cup")
            self.assertEqual(self.joined(), ["alice", "bob"])

    def test_a_latecomer_who_was_withdrawn_can_come_back_before_the_start(self):
        self.announce("alice", "bob", "computer:1")
        self.assertEqual(self.home.refused("event", "reopen", "cup", "bob")["code"], "not-joined")
        self.home.run("event", "withdraw", "cup", "bob")
        self.home.run("event", "reopen", "cup", "bob")
        self.join("bob")
        self.assertEqual(len(self.home.json("event", "start", "cup")["games"]), 3)
        self.assertNotIn("withdrawn", self.home.run("event", "status").out)

    def test_a_first_name_will_do_unless_two_have_it(self):
        self.announce("alice", "Anne-Marie", "Anne Lee")
        self.assertEqual(self.home.refused("event", "withdraw", "cup", "anne")["code"], "bad-name")
        players = self.home.json("event", "withdraw", "cup", "lee")["players"]
        self.assertEqual([player["withdrawn"] for player in players], [False, False, True])


class Roster(ClubCase):
    def test_an_event_that_is_made_anew_takes_the_place_of_the_first(self):
        self.days_later(-1)
        self.announce("alice", "bob", "di")
        self.join("bob")
        self.days_later(0)
        self.home.run("event", "remove", "cup")
        new = self.announce("alice", "bob", "cy", "di")
        self.join("di")  # who never had the first code, and now reads the folder
        self.sync_all()
        for member in "bob", "di":
            known = self.homes[member].json("event")
            self.assertEqual([state["id"] for state in known], [new["id"]], member)
        self.assertEqual(self.homes["bob"].json("event", "join", "cup")["id"], new["id"])

    def test_another_organisers_event_of_that_name_replaces_nothing(self):
        self.announce("alice", "bob")
        self.join("bob")
        other = self.new_home("olga")
        code = other.json("event", "new", "cup", "olga", "bob", env=self.at("+1h"))["code"]
        self.homes["bob"].run("receive", input=code)
        self.assertEqual(
            {state["event"] for state in self.homes["bob"].json("event")}, {"cup", "cup-2"}
        )

    def test_a_misspelt_computer_is_no_member(self):
        self.assertIn(
            "computer:LEVEL", self.home.refused("event", "new", "cup", "a", "computr:1")["hint"]
        )


class Leavers(ClubCase):
    def test_a_result_that_comes_after_a_withdrawal_is_put_to_the_organiser(self):
        self.start("bob", "cy")
        self.homes["bob"].run("resign")
        aside = self.scratch / "aside"
        shutil.copytree(self.folder, aside)
        for path in self.folder.glob("grasshopper-*-white.txt"):
            path.unlink()
        self.home.run("event", "withdraw", "cup", "cy")
        self.assertEqual(self.results(), {("bob", "cy"): "1-0"})
        shutil.copytree(aside, self.folder, dirs_exist_ok=True)
        command = "grasshopper event rule cup cup-bob-cy 0-1"
        self.assertEqual(self.home.run("sync").out.count(command), 1)
        self.assertNotIn(command, self.home.run("sync").out)
        self.assertIn(command, self.home.run("event", "status").out)
        self.home.run(*command.split()[1:])
        self.assertEqual(self.results(), {("bob", "cy"): "0-1"})
        self.assertNotIn("event rule", self.home.run("event", "status").out)

    def dispute(self, between=lambda: None):
        """Cy moves in time, and her file is lost until Bob has claimed."""
        self.start("dee", "cy", "bob", "--clock", "1d")
        before = {path: path.read_bytes() for path in self.folder.glob("*-white.txt")}
        self.homes["cy"].run("move", "bob", "3")
        moved = {path: path.read_bytes() for path in self.folder.glob("*-white.txt")}
        for path in moved:
            path.write_bytes(before.get(path, b""))
        self.days_later(3)
        self.homes["bob"].run("claim", "cy")
        self.home.run("sync")
        between()
        self.homes["cy"].run("sync")
        return self.home.run("sync").out

    def test_the_organiser_is_given_the_command_for_a_dispute(self):
        self.assertIn("event rule cup cup-cy-bob RESULT", self.dispute())

    def test_a_leavers_dispute_keeps_no_event_open(self):
        def withdraw():
            for name in "cy", "dee":
                self.home.run("event", "withdraw", "cup", name)

        self.assertNotIn("event rule", self.dispute(withdraw))
        self.assertEqual(self.table()["phase"], "finished")
        (game,) = [game for game in self.table()["games"] if game["match"] == "cup-cy-bob"]
        self.assertEqual((game["result"], game["note"]), ("0-1", "forfeit"))
