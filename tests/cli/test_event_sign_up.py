"""A list of players that grows until the start, and those who get no seat in it."""

from tests.cli.test_event_guests import GUS, GuestsCase
from tests.club import ClubCase
from tests.linking import Holder


def names(state):
    return [player["name"] for player in state["players"]]


class Open(ClubCase):
    def test_people_sign_up_under_their_own_names(self):
        self.assertTrue(self.announce("--open")["open"])
        self.assertIn("wait for more", self.home.refused("event", "start", "cup")["hint"])
        self.join("amy", "Björn Åberg")
        self.assertIn("cup: amy has joined.", self.home.run("sync").out)
        self.home.run("event", "join", "cup")
        self.home.run("event", "start", "cup")
        self.sync_all()
        for home in self.homes.values():
            state = self.table(home)
            self.assertCountEqual(names(state), self.homes)
            self.assertEqual((len(state["games"]), state["open"]), (3, False))
            self.assertEqual(sum(bool(game["you"]) for game in home.json("status")), 2)

    def test_without_a_route_the_codes_go_by_hand(self):
        self.route = ()
        amy = self.new_home("amy")
        amy.run("receive", input=self.announce("alice", "--open")["code"])
        self.home.run("receive", input=amy.run("event", "join", "cup").out)
        self.home.run("event", "start", "cup")
        amy.run("receive", input=self.home.run("event", "code", "cup").out)
        self.assertEqual(amy.json("status", "alice")["you"], ["black"])

    def test_it_invites_whoever_reads_its_folder(self):
        amy = self.new_home("amy")
        amy.run("route", "--default", "add", *self.route)
        self.announce("alice", "--open")
        self.assertIn("alice invites you to an event", amy.run("sync").out)

    def test_a_name_of_ones_own_can_be_changed_for_a_listed_seat(self):
        self.announce("alice", "ben", "--open")
        benjamin = self.invite_member("benjamin")
        self.assertIn("as one of ben", benjamin.run("event", "join", "cup").out)
        self.home.run("sync")
        benjamin.run("event", "join", "cup", "--as", "ben", env=self.at("+1m"))
        state = self.home.json("event", "start", "cup")
        self.assertEqual((names(state), len(state["games"])), (["alice", "ben"], 1))
        self.assertNotIn("benjamin", self.home.run("event", "status").out)

    def test_a_name_that_was_given_up_can_be_taken_again(self):
        self.announce("alice", "--open")
        amy = self.invite_member("amy")
        for minute, name in enumerate(["amy", "amelia", "amy"]):
            amy.run("event", "join", "cup", "--as", name, env=self.at(f"+{minute}m"))
            said = self.home.run("sync").out
        self.assertEqual(said, "cup: amelia now plays as amy.\n")
        self.assertEqual(names(self.home.json("event", "start", "cup")), ["alice", "amy"])
        amy.run("sync")
        self.assertEqual(amy.json("status", "alice")["you"], ["black"])

    def test_part_of_a_taken_name_is_a_name_of_its_own(self):
        self.announce("--open")
        self.join("Anne Lee")
        self.home.run("sync")
        self.invite_member("user").run("event", "join", "cup", "--as", "Anne")
        self.assertEqual(names(self.home.json("event", "start", "cup")), ["Anne Lee", "Anne"])

    def test_an_organiser_who_has_lost_a_sign_up_starts_with_the_same_players_everywhere(self):
        self.route = ()
        code, old = self.announce("alice", "--open")["code"], self.backup(self.home)
        amy, ben = self.new_home("amy"), self.new_home("ben")
        for home, organiser in (amy, self.home), (ben, old):
            home.run("receive", input=code)
            organiser.run("receive", input=home.run("event", "join", "cup").out)
        amy.run("receive", input=self.home.run("event", "code", "cup").out)
        old.run("event", "start", "cup")
        said = amy.run("receive", input=old.run("event", "code", "cup").out).out
        self.assertIn("started without amy", said)
        self.assertEqual(names(self.table(amy)), ["alice", "ben"])
        self.assertEqual([state["you"] for state in amy.json("status")], [[]])


class Denied(ClubCase):
    def check_told(self, home, reason):
        """By the next sync, once; and by `status` from then on."""
        self.home.run("sync", status=None)
        self.assertIn(reason, " ".join(home.run("sync").out.split()))
        self.assertNotIn("no place", home.run("sync").out)
        self.assertIn(reason, " ".join(home.run("status").out.split()))

    def test_the_second_with_a_name_is_told_and_takes_another(self):
        self.announce("alice", "--open")
        twins = [self.invite_member("amy", folder) for folder in ("one", "other")]
        for home in twins:
            home.run("event", "join", "cup")
        self.home.run("sync", status=None)
        (second,) = [home for home in twins if "no place" in home.run("sync").out]
        self.assertIn("--as NAME", " ".join(second.run("status").out.split()))
        second.run("event", "join", "cup", "--as", "Amy B")
        self.assertEqual(names(self.home.json("event", "start", "cup")), ["alice", "amy", "Amy B"])

    def test_a_change_of_name_that_is_refused_takes_no_seat_later(self):
        self.announce("alice", "--open")
        self.join("cat", "dan")
        self.home.run("sync")
        cat = self.homes["cat"]
        asked = cat.run("event", "join", "cup", "--as", "dan", status=1, env=self.at("+1m"))
        self.assertIn("place is taken", asked.err)
        self.assertNotIn("no place", cat.run("status").out)
        self.home.run("event", "reopen", "cup", "dan")
        self.sync_all()
        self.assertEqual(
            {p["name"]: p["joined"] for p in self.table()["players"]},
            dict(alice=True, cat=True, dan=False),
        )

    def test_nor_does_its_code_if_it_comes_again(self):
        self.route = ()
        self.announce("alice", "--open")
        self.join("cat", "dan")
        for name in "cat", "dan":
            self.home.run("receive", input=self.homes[name].run("event", "code", "cup").out)
        code = self.homes["cat"].json("event", "join", "cup", "--as", "dan", env=self.at("+1m"))[
            "code"
        ]
        self.home.refused("receive", input=code)
        self.home.run("event", "reopen", "cup", "dan")
        self.assertIn("cat", names(self.home.json("receive", input=code)))

    def test_whoever_finds_it_full(self):
        self.announce(*(f"p{number}" for number in range(19)), "--open")
        amy = self.invite_member("amy")
        self.home.run("event", "add", "cup", "p19")
        self.assertIn("full", amy.run("event", "join", "cup", status=1).err)
        self.assertIn("the event is full", amy.run("status").out)

    def test_whoever_asks_too_late(self):
        self.announce("alice", "computer:1", "--open")
        self.join("amy")
        for path in set(self.folder.iterdir()) - set(self.folder.glob("*organiser*")):
            path.unlink()
        self.home.run("event", "start", "cup")
        self.check_told(self.homes["amy"], "the event has started without amy")

    def known_friend(self):
        amy = self.new_home("amy")
        amy.run("receive", input=self.home.run("invite", "amy").out)
        self.home.run("receive", input=amy.run("accept").out)

    def test_a_known_name_with_another_key_until_the_organiser_relents(self):
        self.known_friend()
        self.announce("alice", "--open")
        anew = self.invite_member("amy", "new-laptop")
        anew.run("event", "join", "cup")
        self.check_told(anew, "has not let you in as amy")
        self.home.run("contact", "remove", "amy")
        self.home.run("event", "start", "cup")
        anew.run("sync")
        self.assertEqual(anew.json("status", "alice")["you"], ["black"])

    def test_a_blocked_person_under_any_name(self):
        self.known_friend()
        self.home.run("contact", "block", "amy")
        self.announce("alice", "--open")
        amy = self.invite_member("amy")
        amy.run("event", "join", "cup", "--as", "zoe")
        self.check_told(amy, "has not let you in as zoe")
        self.assertEqual(names(self.table()), ["alice"])

    def test_whoever_is_withdrawn_before_the_start(self):
        self.announce("alice", "--open")
        self.join("amy")
        self.home.run("event", "withdraw", "cup", "amy")
        self.check_told(self.homes["amy"], "amy has been withdrawn from the event")

    def test_whoever_has_their_seat_taken_back(self):
        self.announce("alice", "amy")
        self.join("amy")
        self.home.run("event", "reopen", "cup", "amy")
        self.assertIn("taken back the place of amy", self.homes["amy"].run("sync").out)


class Adding(GuestsCase):
    def test_every_kind_of_player_until_the_start(self):
        first = self.announce("amy", "computer:1")
        self.join("amy")
        added = self.home.json("event", "add", "cup", "ben", GUS, "lea=link", "alice")
        self.assertEqual(added["id"], first["id"])
        self.join("ben")
        lea = Holder(self.home.json("event", "start", "cup")["links"]["lea"])
        self.sync_all()
        self.assertEqual(len(self.table(self.homes["amy"])["games"]), 15)
        self.assertEqual(len({state["id"] for state in lea.states() if "seat" in state}), 5)
        self.assertEqual(len(self.mails("gus", "has begun")), 1)
        self.assertIn("final", self.home.refused("event", "add", "cup", "cy")["message"])

    def test_a_refusal_adds_nobody(self):
        self.announce("alice", "amy")
        for words in ["ben", "AMY"], ["ben", "cy,"], ["ben", "cy=nowhere"]:
            self.home.refused("event", "add", "cup", *words)
        self.home.refused("event", "add", "cup", status=2)
        self.assertEqual(names(self.table()), ["alice", "amy"])
        refusal = self.invite_member("amy").refused("event", "add", "cup", "ben")
        self.assertEqual(refusal["code"], "not-organiser")
