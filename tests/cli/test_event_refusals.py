"""Rosters, players and letters that an event refuses."""

import re

from tests import peer
from tests.club import ClubCase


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
        self.assertIn("place is taken", second.run("event", "join", "cup", status=1).err)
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
        self.homes["amy"].run("event", "join", "cup", "--as", "ben", status=1)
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
        self.assertEqual(self.home.refused("receive", input=code)["code"], "forged")
        self.assertFalse(self.table()["players"][1]["joined"])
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


class Newcomers(ClubCase):
    def test_an_event_that_is_taken_for_a_match_is_pointed_to(self):
        self.announce("amy", "ben")
        amy = self.new_home("amy", "newcomer")
        amy.run("receive", input=self.home.run("event", "code", "cup").out)
        self.assertIn("grasshopper event join cup", amy.refused("accept")["hint"])
        self.assertIn("cup is an event", self.home.refused("route", "Cup", "list")["hint"])
        self.assertIn("status --all", self.home.refused("route", "other", "list")["hint"])

    def test_each_way_of_asking_for_a_guest_leads_to_the_right_one(self):
        self.announce("amy", "fran")
        self.assertIn("NAME=link", self.home.run("help", "event").out)
        error = self.home.refused("event", "add", "cup", "gus", "--guest", "--link", status=2)
        self.assertIn("NAME=link", error["hint"])
        error = self.home.refused("event", "add", "cup", "fran=fran@game.test")
        self.assertIn("under another name", error["hint"])

    def test_joining_through_the_folder_needs_no_code(self):
        self.announce("amy", "ben")
        for name in "amy", "ben":
            self.homes[name] = self.new_home(name)
            self.homes[name].run("event", "join", "cup", *self.route)
        for home, name in (self.new_home("eve"), "cup"), (self.homes["amy"], "plate"):
            self.assertEqual(home.refused("event", "join", name, *self.route)["code"], "no-event")
        self.home.run("event", "start", "cup")
        self.sync_all()
        self.assertEqual(self.homes["amy"].run("status", "--waiting").out, "cup-amy-ben\n")

    def test_the_readmes_commands_for_a_match_lead_to_those_for_an_event(self):
        self.announce("amy", "ben", "cy")
        hint = self.new_home("amy", "newcomer").refused("accept", *self.route)["hint"]
        self.assertIn("event join", hint)
        self.assertIn("already", self.home.refused("event", "add", "cup", "Amy")["message"])
        self.join("amy", "ben", "cy")
        self.home.run("event", "start", "cup")
        for words in ["add"], ["add", "cup"]:
            hint = self.home.refused("route", *words, "--webhook", self.receiver().url)["hint"]
            self.assertIn("grasshopper event add cup --webhook", hint)

    def test_everyday_words_lead_to_the_command_and_its_options(self):
        self.assertIn("'event'", self.home.refused("tournament", status=2)["hint"])
        error = self.home.refused("event", "new", "cup", "--deadline", "3d", status=2)
        self.assertIn("'--clock'", error["hint"])

    def test_a_move_finds_the_game_of_a_round_that_has_just_been_opened(self):
        self.start("amy", "ben", "--double", "--rounds")
        self.homes["amy"].run("resign")
        self.homes["ben"].run("sync")
        self.home.run("sync")
        self.assertEqual(self.homes["ben"].json("move", "3")["match"], "cup-ben-amy")
        self.assertEqual(self.homes["amy"].json("move", "4")["ply"], 2)
