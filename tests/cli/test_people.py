"""A person is a key, a guest is their contact, and a name is only a label."""

from tests.cli.test_event_guests import GuestsCase
from tests.harness import sweep
from tests.linking import Holder, LinkCase
from tests.mailing import GuestCase, reply
from tests.peer import Peer
from tests.routing import RelayCase, RouteCase


class PeopleCase(RouteCase):
    def invite(self, host, guest, called, name, *options):
        code = host.json("invite", called, "--name", name, *options)["code"]
        return guest.json("receive", input=code)

    def play(self, host, guest, called, name, *options):
        """The host invites the guest under that name, and resigns after a move."""
        self.invite(host, guest, called, name, *options)
        guest.run("accept", name, "--yes")
        host.run("receive", input=guest.json("move", name, "3")["code"])
        guest.run("receive", input=host.json("resign", name)["code"])

    def records(self, home):
        return {p["name"]: (p["won"], p["lost"]) for p in home.json("stats")["players"]}

    def contacts(self, home):
        return {p["name"]: (p["won"], p["lost"]) for p in home.json("contact")}


class Keys(PeopleCase):
    def test_only_the_known_key_can_accept(self):
        self.play(self.alice, self.bob, "bob", "one")
        for words in ["invite", "bob"], ["rematch", "one"]:
            name = words[0] + "d"
            code = self.alice.json(*words, "--name", name)["code"]
            error = self.new_home("bob", f"eve-{name}").refused("receive", input=code)
            self.assertEqual(error["code"], "new-key")
            self.assertEqual(self.bob.json("receive", input=code)["waiting"], True)
            self.bob.refused("code", name)
            state = self.alice.json("receive", input=self.bob.json("accept", name)["code"])
            self.assertEqual(state["phase"], "playing")

    def test_an_invitation_to_a_key_can_be_declined_and_can_open_a_series(self):
        self.play(self.alice, self.bob, "bob", "one")
        self.invite(self.alice, self.bob, "bob", "no")
        state = self.alice.json("receive", input=self.bob.json("decline", "no")["code"])
        self.assertEqual(state["phase"], "declined")
        self.invite(self.alice, self.bob, "bob", "series", "--series=2", *self.route)
        self.bob.run("accept", "series", *self.route)
        self.bob.run("resign", "series")
        self.sync(self.alice, self.bob)
        self.assertEqual(self.state(self.bob, "series-2")["phase"], "playing")

    def test_a_second_answer_to_a_first_invitation_does_not_replace_the_key(self):
        eve = self.new_home("bob", "eve")
        self.invite(self.alice, eve, "bob", "open")
        self.play(self.alice, self.bob, "bob", "one")
        key = self.alice.json("contact", "show", "bob")["key"]
        state = self.alice.json("receive", input=eve.json("accept")["code"])
        self.assertEqual(state["new_key"], True)
        self.assertEqual(self.alice.json("contact", "show", "bob")["key"], key)

    def test_an_invitation_to_another_name_is_asked_about_and_the_inviter_told(self):
        eve = self.new_home("eve")
        self.invite(self.alice, eve, "bob", "m")
        self.assertIn("addressed to bob", eve.on_terminal("accept", typed="n\n").out)
        self.assertEqual(self.state(eve, "m")["phase"], "invited")
        eve.on_terminal("accept", typed="y\n")
        self.assertIn("name eve", self.alice.run("receive", input=eve.run("code").out).out)
        self.invite(self.alice, eve, "bob", "n")
        self.assertNotIn("addressed", eve.on_terminal("accept", "n").out)

    def test_a_stolen_key_is_replaced_confirmed_once_and_then_refused(self):
        self.play(self.alice, self.bob, "bob", "one")
        thief, old_key = self.backup(self.bob), (self.bob.path / "key").read_text()
        for words in ["invite", "alice"], ["accept"], ["event", "new", "cup", "a", "b"]:
            self.assertEqual(self.bob.refused(*words, "--new-key")["code"], "new-key")
        self.invite(self.bob, self.alice, "alice", "fresh", "--new-key", "--yes")
        self.assertEqual([path.read_text() for path in self.bob.path.rglob("*.key")], [old_key])
        self.assertEqual(self.alice.refused("accept", "fresh")["code"], "new-key")
        self.assertIn("started afresh", self.alice.on_terminal("accept", "fresh", typed="y\n").out)
        self.invite(self.bob, self.alice, "alice", "again")
        self.alice.run("accept", "again")

        thief.configure({"name": "somebody"})
        for words in ["invite", "alice"], ["rematch", "one"]:
            error = self.alice.refused("receive", input=thief.json(*words)["code"])
            self.assertIn("has given up", error["message"])
        code = self.alice.json("rematch", "one", "--name", "back")["code"]
        thief.refused("receive", input=code)
        self.assertEqual(self.bob.json("receive", input=code)["waiting"], True)
        for home in self.alice, self.bob:
            self.assertEqual(self.records(home), {"bob": (1, 0), "alice": (0, 1)})
        self.assertEqual(self.contacts(self.alice), {"bob": (0, 1)})
        self.assertEqual(self.contacts(self.bob), {"alice": (1, 0)})

    def test_a_namesake_gets_a_contact_once_the_known_one_is_renamed(self):
        self.play(self.alice, self.bob, "bob", "one")
        self.invite(self.new_home("bob", "other"), self.alice, "alice", "two")
        self.alice.run("contact", "rename", "bob", "old bob")
        self.assertEqual(self.alice.json("accept", "two")["new_key"], False)
        self.assertEqual(self.contacts(self.alice), {"bob": (0, 0), "old bob": (0, 1)})


class StartingAfresh(PeopleCase, RelayCase):
    def test_the_topic_goes_on_and_the_old_keys_match_does_not(self):
        self.route = "--webhook", self.relay.url
        self.begin("--clock=3d", *self.route)
        self.alice.run("move", "3")
        self.sync(self.bob)
        thief = self.backup(self.bob)
        self.bob.run("invite", "alice", "--name=fresh", "--new-key", "--yes")
        self.sync(self.alice)
        self.alice.run("accept", "fresh", "--yes")
        self.alice.run("move", "fresh", "3")
        self.assertEqual(self.bob.run("sync").err, "")
        self.assertEqual([(s["match"], s["ply"]) for s in self.bob.json("status")], [("fresh", 1)])

        thief.run("resign")
        self.day(5, self.alice)
        self.assertIn("given up", self.alice.run("status").out)
        self.assertIsNone(self.state(self.alice)["result"])
        for words in ["say", "alice-bob", "hi"], ["claim", "alice-bob"]:
            self.alice.refused(*words)
        self.alice.run("rematch", "alice-bob", "--continue", "--name=on")
        self.sync(self.bob)
        self.bob.run("accept", "on")
        self.bob.run("move", "on", "4")
        self.sync(self.alice)
        self.assertEqual(self.state(self.alice, "on")["last_move"], "bar/4")

    def test_a_new_store_is_told_why_the_invitation_in_the_folder_is_not_for_it(self):
        self.route = "--folder", self.folder
        self.start()
        self.alice.run("invite", "bob")
        error = self.new_home("bob", "anew").refused("accept", *self.route)
        self.assertEqual((error["code"], "invite them" in error["hint"]), ("new-key", True))


class Statistics(PeopleCase):
    def test_one_key_is_one_player_under_any_name(self):
        self.play(self.alice, self.bob, "bob", "one")
        self.play(self.alice, self.bob, "robert", "two", *self.route)
        self.assertEqual(self.alice.json("stats", "robert")["games"], 1)
        self.alice.run("contact", "rename", "robert", "bob")
        self.play(self.new_home("carol"), self.bob, "bobby", "three")
        self.assertEqual(self.records(self.alice), {"bob": (2, 0), "alice": (0, 2)})
        self.assertEqual(self.contacts(self.alice), {"bob": (0, 2)})
        self.assertEqual(self.bob.json("stats", "bob")["games"], 3)

    def test_an_observed_namesake_is_somebody_else(self):
        self.play(self.alice, self.bob, "bob", "one")
        other = self.new_home("alice", "other")
        self.bob.run("contact", "remove", "alice")
        self.play(self.bob, other, "alice", "two")
        self.play(self.new_home("bob", "bob2"), other, "alice", "three")
        for name in "two", "three":
            self.alice.run("receive", "--observe", input=other.run("code", name, "--all").out)
        expected = {"alice": (0, 1), "bob": (1, 1), "alice (2)": (2, 0), "bob (2)": (0, 1)}
        self.assertEqual(self.records(self.alice), expected)
        self.assertEqual(self.alice.json("stats", "alice")["games"], 1)

    def test_a_game_without_a_move_changes_no_rating(self):
        self.begin()
        self.alice.run("resign")
        players = self.alice.json("stats")["players"]
        self.assertEqual([(p["lost"], p["elo"]) for p in players], [(1, 1500), (0, 1500)])


class Renaming(PeopleCase):
    def test_a_contact_keeps_their_key_routes_record_and_matches(self):
        self.play(self.alice, self.bob, "bob", "one")
        self.invite(self.alice, self.bob, "bob", "two", *self.route)
        self.bob.run("accept", "two", *self.route)
        before = self.alice.json("contact", "show", "bob")
        self.assertEqual(self.alice.json("contact", "rename", "bob", "robin")["key"], before["key"])
        self.assertEqual(self.alice.json("contact"), [{**before, "name": "robin"}])
        self.assertIn("robin to move", self.alice.run("status").out)
        self.assertEqual(self.state(self.alice, "robin")["match"], "two")
        self.assertEqual(self.records(self.alice), {"robin": (1, 0), "alice": (0, 1)})
        self.alice.run("invite", "robin", "--name", "three")
        self.bob.run("invite", "alice", "--name", "four")
        self.sync(self.bob, self.alice)
        self.bob.run("accept", "three")
        self.assertEqual(self.alice.json("accept", "four")["new_key"], False)
        self.assertEqual(list(self.contacts(self.alice)), ["robin"])
        self.assertEqual(self.alice.json("contact", "rename", "robin", "Robin")["name"], "Robin")

    def join_two_keys(self, old, new):
        self.play(self.alice, self.bob, "bob", "one")
        self.day(1)
        self.play(self.alice, self.new_home("bobby"), "bobby", "two")
        later = self.alice.json("contact", "show", "bobby")["key"]
        self.alice.refused("contact", "rename", old, new)
        self.assertEqual(self.alice.json("contact", "rename", old, new, "--yes")["key"], later)
        self.assertEqual(self.contacts(self.alice), {new: (0, 2)})
        self.assertEqual(self.records(self.alice), {new: (2, 0), "alice": (0, 2)})
        self.alice.refused("receive", input=self.bob.json("invite", "alice")["code"])

    def test_two_keys_are_joined_only_on_the_users_word(self):
        self.join_two_keys("bob", "bobby")

    def test_the_later_key_is_kept_whichever_name_is(self):
        self.join_two_keys("bobby", "bob")

    def test_bad_names_are_refused(self):
        self.play(self.alice, self.bob, "bob", "one")
        for old, new in ("nobody", "x"), ("bob", ""), ("bob", "a\tb"), ("bob", "x" * 200):
            self.alice.refused("contact", "rename", old, new)
        self.alice.refused("contact", "rename", "bob", status=2)
        self.assertEqual(list(self.contacts(self.alice)), ["bob"])


class Blocking(PeopleCase):
    def test_no_invitation_remark_or_alert_comes_and_the_match_goes_on(self):
        hook = self.receiver()
        self.start()
        self.assertEqual(self.alice.json("contact", "block", "bob")["blocked"], True)
        self.alice.configure({"notify.webhook": hook.url})
        self.alice.run("move", "3")
        self.bob.run("move", "4", "--say", "coward")
        self.bob.configure({"name": "somebody"})
        code = self.bob.json("invite", "alice", "--name", "again")["code"]
        self.assertNotRegex("".join(self.alice.run("sync")[1:]), "coward|again")
        self.assertEqual(self.alice.refused("receive", input=code)["code"], "blocked")
        self.assertEqual(self.alice.refused("invite", "bob")["code"], "blocked")
        (state,) = self.alice.json("status")
        self.assertEqual((state["ply"], state["unread"], hook.requests), (2, 0, []))
        self.assertNotIn("coward", self.alice.run("log").out)

        self.assertEqual(self.alice.json("contact", "unblock", "bob")["blocked"], False)
        self.bob.run("say", "alice-bob", "sorry")
        self.assertIn("sorry", self.alice.run("sync").out)
        self.alice.run("receive", input=code)

    def test_nor_does_a_remark_that_is_not_encrypted(self):
        peer = Peer().read(self.alice.json("invite", "eve", *self.route)["code"])
        self.alice.run("receive", input=peer.add("accept").code())
        self.alice.run("contact", "block", "eve")
        (self.folder / "grasshopper-x.txt").write_text(peer.add("move bar/3 coward").code())
        commands = ["sync"], ["status"], ["status", "eve"], ["play"]
        shown = "".join(self.alice.run(*words).out for words in commands)
        self.assertEqual(("bar/3" in shown, "coward" in shown), (True, False))

    def test_a_stranger_who_has_only_invited_can_be_blocked(self):
        self.invite(self.bob, self.alice, "alice", "one")
        self.assertIn("one is removed", self.alice.run("contact", "block", "bob").out)
        self.assertEqual(self.alice.json("status"), [])
        self.bob.configure({"name": "somebody"})
        code = self.bob.json("invite", "alice")["code"]
        self.assertEqual(self.alice.refused("receive", input=code)["code"], "blocked")

    @sweep
    def test_a_block_holds_in_the_next_game_and_in_an_event(self):
        self.start("--series=2")
        self.alice.run("contact", "block", "bob")
        self.bob.run("resign")
        self.alice.run("event", "new", "cup", "alice", "bob", *self.route)
        self.bob.run("receive", input=self.alice.run("event", "code", "cup").out)
        self.bob.run("event", "join", "cup", *self.route)
        self.alice.run("event", "start", "cup")
        self.sync(self.alice, self.bob, self.alice, self.bob)
        names = [state["match"] for state in self.bob.json("status") if not state["result"]]
        self.assertEqual(len(names), 2)
        for name in names:
            self.bob.run("say", name, "coward")
        self.assertNotIn("coward", self.alice.run("sync").out)


class MailGuests(GuestCase):
    def test_a_blocked_guests_move_is_played_without_its_remark(self):
        self.invite()
        self.home.run("contact", "block", "bob")
        self.assertEqual(self.answer("3\n\nYou coward")["ply"], 1)
        self.drop(reply(self.last_mail(), "Did you hear me, coward?"))
        self.assertNotIn("coward", self.home.run("sync").out + self.home.run("log").out)


class LinkGuests(LinkCase):
    def test_a_renamed_guest_keeps_their_link_and_a_new_namesake_does_not_get_it(self):
        bob = self.invite()
        self.home.run("contact", "rename", "bob", "robin")
        self.assertEqual(self.link("robin").secret, bob.secret)
        bob.tap("move", "bar/3")
        self.assertEqual(self.sync()["ply"], 1)
        self.assertEqual(self.invite(guest="robin").secret, bob.secret)
        self.assertNotEqual(self.invite("--name=other").secret, bob.secret)
        self.assertIn(
            "a link each", self.home.refused("contact", "rename", "bob", "robin")["message"]
        )


class InAnEvent(GuestsCase):
    def test_a_clubs_guest_is_not_the_organisers_friend_of_that_name(self):
        friend = self.invite(guest="Dan")
        self.announce("alice", "dan=link")
        clubs = Holder(self.home.json("event", "start", "cup")["links"]["dan"])
        self.home.run("sync")
        self.assertEqual({state.get("name") for state in clubs.states()}, {None, "cup-alice-dan"})
        self.assertEqual({state.get("name") for state in friend.states()}, {"alice-dan"})
        self.assertEqual(self.link("cup-alice-dan").secret, clubs.secret)
        self.home.run("resign", "cup-alice-dan")
        self.assertEqual(self.home.json("contact", "show", "dan")["lost"], 0)
        self.assertEqual(self.home.json("stats", "dan")["games"], 0)
