"""The organiser's withdrawals and rulings."""

from tests.club import ClubCase, rows_of, standings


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
        self.assertIn("You have no place", late.run("event", "status").out)
        self.home.run("sync")

    def test_a_leaver_with_half_their_games_keeps_those_results_and_loses_the_rest(self):
        self.start("alice", "amy", "ben", "cy", "dee")
        amy, ben = self.homes["amy"], self.homes["ben"]
        for name in "ben", "cy":
            self.home.run("resign", name)
            self.homes[name].run("resign", "dee")
        self.home.run("event", "withdraw", "cup", "ben")
        amy.run("resign", "ben")  # it crosses the decision, and is void
        self.home.run("event", "withdraw", "cup", "cy")
        self.sync_all()
        self.check_tables(
            {
                ("ben", "alice"): "1-0",
                ("dee", "ben"): "1-0",
                ("amy", "ben"): "1-0",
                ("ben", "cy"): "0-0",
                ("alice", "cy"): "0-1",
                ("cy", "dee"): "0-1",
                ("cy", "amy"): "0-1",
            }
        )
        self.assertIn("ben has been withdrawn", amy.run("event", "status").out)
        self.assertEqual(amy.json("status", "cup-cy-amy")["reason"], "ruling")
        self.assertEqual(amy.refused("move", "cup-cy-amy", 3)["code"], "match-over")
        self.assertEqual(ben.run("status", "--waiting").out, "")
        self.assertIn("already", self.home.refused("event", "withdraw", "cup", "ben")["message"])

    def test_a_leaver_with_fewer_is_left_out_of_the_table_but_not_of_the_ratings(self):
        self.start("alice", "amy", "ben", "cy")
        self.home.run("move", "cy", 3)
        self.home.run("resign", "cy")
        self.home.run("event", "rule", "cup", "cup-alice-amy", "draw")
        asked = self.home.on_terminal("event", "withdraw", "cup", "cy", typed="y\n").out
        self.assertIn("none of their games counts", " ".join(asked.split()))
        self.sync_all()
        for home in self.homes.values():
            state = self.table(home)
            self.assertEqual(
                rows_of(state), standings(["alice", "amy", "ben"], {("alice", "amy"): "draw"})
            )
            self.assertEqual(
                [g["annulled"] for g in state["games"]],
                ["cy" in (g["white"], g["black"]) for g in state["games"]],
            )
        self.assertIn("Games with a result: 1 of 3.", self.home.run("event", "status").out)
        ratings = {row["name"]: row["elo"] for row in self.home.json("stats")["players"]}
        self.assertEqual((ratings["cy"], ratings["alice"]), (1516, 1484))

    def test_an_event_that_everybody_leaves_is_over(self):
        self.start("amy", "ben", "cy")
        for name in "amy", "ben":
            self.home.run("event", "withdraw", "cup", name)
        self.assertEqual([row["name"] for row in self.table()["standings"]], ["cy"])
        self.assertEqual(self.table()["phase"], "finished")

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
        (file,) = self.folder.glob("*-black.txt")
        before = file.read_bytes()
        ben.run("move", 4)
        after = file.read_bytes()
        file.write_bytes(before)  # as while a sync tool lags
        self.days_later(3)
        amy.run("claim")
        file.write_bytes(after)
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
