"""The organiser's withdrawals and rulings."""

from tests.club import ClubCase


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
