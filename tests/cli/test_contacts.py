"""Routes belong to the person."""

import shutil

from tests.harness import ABOUT_TO_WIN, ROOT, PairCase
from tests.mailing import GuestCase, MailCase
from tests.relay import start_relay

CODE = "BEGIN GRASSHOPPER TURN"


def labels(state):
    return [route["label"] for route in state["routes"]]


class People(PairCase):
    def setUp(self):
        super().setUp()
        self.hook = self.receiver()

    def start(self, name, *options, accept=()):
        """Returns all that the two have been shown."""
        shown = self.alice.run("invite", "bob", "--as=white", "--name", name, *options).out
        shown += self.bob.run("receive", input=self.alice.run("code", name).out).out
        shown += self.bob.run("accept", name, *accept).out
        return shown + self.alice.run("receive", input=self.bob.run("code", name).out).out

    def posts(self, *words):
        self.hook.requests.clear()
        self.alice.run(*words)
        return len(self.hook.requests)

    def test_a_refusal_goes_by_the_topic_that_the_two_share(self):
        self.start("first", "--webhook", start_relay(self).url)
        self.alice.run("invite", "bob", "--name=second")
        self.bob.run("sync")
        self.assertNotIn(CODE, self.bob.run("decline", "second").out)
        self.alice.run("sync")
        self.assertEqual(self.alice.json("status", "second")["phase"], "declined")

    def test_a_refusal_goes_to_no_new_route_and_to_no_namesake(self):
        self.start("first", accept=("--webhook", self.hook.url))
        offered, namesake = self.receiver(), self.new_home("alice", "namesake")
        for inviter, name, is_told in (namesake, "second", False), (self.alice, "third", True):
            self.hook.requests.clear()
            code = inviter.run("invite", "bob", "--name", name, "--reply-to", offered.url).out
            self.bob.run("receive", input=code)
            self.bob.run("decline", name)
            self.assertEqual((bool(self.hook.requests), offered.requests), (is_told, []))

    def test_the_list_has_key_routes_and_record_but_no_secret(self):
        self.assertEqual(self.alice.json("contact"), [])
        self.start("won", "--position", ABOUT_TO_WIN, "--webhook", self.hook.url)
        self.alice.run("move", "off")
        self.start("live")
        (bob,) = self.alice.json("contact", "list")
        self.assertEqual(
            [bob[key] for key in ("name", "won", "lost", "drawn", "matches")],
            ["bob", 1, 0, 0, ["live"]],
        )
        self.assertIn(f'"{bob["key"]}"', self.bob.file("live").read_text())
        self.assertEqual(labels(bob), [f"webhook {self.hook.root}/..."])
        shown = self.alice.run("contact", "show", "BOB").out
        self.assertIn(self.bob.json("status", "live")["fingerprint"] + " with you as White", shown)
        self.assertNotIn("s3cret", shown)
        self.assertEqual(self.alice.refused("contact", "show", "bobby")["code"], "bad-name")

    def test_one_change_serves_live_matches_later_ones_and_rematches(self):
        for name in "one", "two", "over":
            self.start(name)
        self.alice.run("resign", "over")
        self.alice.run("invite", "carol")
        self.alice.run("contact", "add", "bob", "--webhook", self.hook.url)
        self.assertEqual(self.posts("send"), 0)
        for words in ("move", "one", "3"), ("move", "two", "3"), ("rematch", "over"):
            self.assertEqual(self.posts(*words), 1, words)
        self.assertEqual(self.posts("invite", "bob", "--folder", self.scratch), 1)
        self.assertEqual(self.posts("say", "carol", "hello"), 0)
        self.alice.run("resign", "two")
        self.alice.run("contact", "remove", "bob", "1")
        for words in ("say", "one", "hello"), ("rematch", "two"), ("invite", "bob"):
            self.assertEqual(self.posts(*words), 0, words)

    def test_removing_a_route_from_one_match_leaves_the_person_alone(self):
        self.start("one", "--webhook", self.hook.url)
        self.start("two")
        self.alice.run("route", "one", "remove")
        self.assertEqual((self.posts("move", "one", "3"), self.posts("move", "two", "3")), (0, 1))
        self.assertEqual(self.posts("invite", "bob"), 1)

    def test_routes_that_were_only_remembered_give_way_to_named_ones(self):
        self.start("one", "--webhook", self.hook.url)
        self.assertEqual(self.posts("invite", "bob", "--folder", self.scratch), 0)
        self.assertEqual(labels(self.alice.json("invite", "bob")), [f"folder {self.scratch}"])

    def test_a_forgotten_person_keeps_their_matches(self):
        self.start("one", "--webhook", self.hook.url)
        self.alice.run("contact", "remove", "bob")
        self.assertEqual(self.alice.json("contact"), [])
        self.assertEqual((self.posts("move", "3"), self.posts("invite", "bob")), (1, 0))

    def test_an_invitation_gets_the_routes_only_once_accepted_and_only_from_their_key(self):
        self.start("one")
        self.alice.run("contact", "add", "bob", "--webhook", self.hook.url)
        for name, host, posts in ("real", self.bob, 1), ("fake", self.new_home("bob", "eve"), 0):
            self.alice.run("receive", input=host.run("invite", "alice", "--name", name).out)
            self.assertEqual(self.alice.json("status", name)["routes"], [])
            self.assertEqual(self.posts("accept", name, "--yes"), posts)

    def test_a_friends_next_invitation_arrives_under_the_name_that_they_know_us_by(self):
        folder = "--folder", self.scratch
        self.bob.configure({"name": "rmiller"})
        self.start("one", *folder, accept=folder)
        self.alice.run("invite", "bob", "--name", "two")
        self.alice.run("invite", "carol", *folder)
        self.new_home("alice", "namesake").run("invite", "bob", *folder)
        self.assertEqual([state["match"] for state in self.bob.json("sync")], ["two"])

    def test_a_chosen_folder_is_read_between_matches(self):
        self.alice.run("contact", "add", "bob", "--folder", self.scratch)
        self.bob.run("invite", "alice", "--folder", self.scratch)
        self.alice.run("sync")
        self.alice.run("accept")
        self.assertEqual(self.bob.json("sync")[0]["phase"], "playing")

    def test_a_fingerprint_is_shown_once_for_a_person_and_again_for_a_new_key(self):
        self.assertEqual(self.start("one").count("Fingerprint"), 2)
        self.assertNotIn("Fingerprint", self.alice.run("status", "one").out)
        self.assertNotIn("Fingerprint", self.start("two") + self.alice.run("status", "two").out)
        self.bob = self.new_home("bob", "new-machine")
        shown = self.alice.run("receive", input=self.bob.run("invite", "alice").out).out
        shown += self.alice.run("accept", "--yes").out
        self.assertRegex(shown, "(?s)NEW KEY.*Fingerprint")

    def test_one_topic_serves_all_and_a_code_is_printed_only_to_pass_on(self):
        relay = start_relay(self)
        invite = ("invite", "bob", "--webhook", relay.url, "--yes")
        first, second = (self.alice.on_terminal(*invite).out for _ in range(2))
        self.assertIn(CODE, second)  # bob does not know the topic yet
        self.bob.run("receive", input=first)
        self.assertNotIn(CODE, self.bob.on_terminal("accept").out)
        self.alice.run("sync")
        self.assertNotIn(CODE, self.alice.on_terminal(*invite).out)
        self.assertNotIn(CODE, self.bob.on_terminal("invite", "alice").out)
        self.assertIn(CODE, self.alice.json(*invite)["code"])  # for scripts
        for home in self.bob, self.alice:
            home.run("sync")
            self.assertEqual(len(home.json("status")), 5)
        topic, twin = sorted(relay.topics())
        self.assertEqual(twin, f"{topic}-keep")

    def test_a_topic_that_is_made_up_in_mid_match_counts_once_they_have_used_it(self):
        relay = start_relay(self)
        self.start("one", "--clock", "1d")
        self.alice.run("contact", "add", "bob", "--webhook", relay.url)
        shown = self.alice.run("move", "3").out
        self.assertIn(
            "cannot know", self.alice.on_terminal("claim", typed="n\n", env=self.at("+3d")).out
        )
        self.bob.run("receive", input=shown)
        self.bob.run("route", "add", "--offered")
        self.bob.run("move", "4")
        self.alice.run("sync")
        self.assertNotIn(CODE, self.alice.run("move", "5").out)
        self.assertEqual(self.bob.json("sync")[0]["ply"], 3)

    def test_the_contacts_of_format_1_carry_over(self):
        shutil.copytree(ROOT / "tests/compat/1/alice", self.alice.path)
        people = {person["name"]: person for person in self.alice.json("contact")}
        self.assertEqual(people["bob"]["matches"], ["remote"])
        self.assertIn(people["bob"]["key"], self.alice.file("remote").read_text())
        self.assertIn(f"mail {people['dave']['guest']}", labels(people["dave"]))


class ByMail(MailCase, PairCase):
    def test_status_is_advised_only_where_it_would_fetch_the_answer(self):
        hook = self.receiver()
        for name, options, advice in (
            ("bob", (), "receive"),
            ("carol", ("--webhook", "slack+" + hook.url), "receive"),
            ("dave", ("--mail", "dave@game.test"), "status"),
            ("erin", ("--folder", self.scratch), "status"),
        ):
            shown = self.alice.run("invite", name, *options).out
            (line,) = [line for line in shown.splitlines() if "their answer" in line]
            self.assertIn(f"'grasshopper {advice}'", line)

    def test_one_yes_to_a_new_address_serves_all_matches(self):
        self.give_account(self.bob)
        self.begin("--mail", "bob@game.test")
        self.bob.run("receive", input=self.alice.json("invite", "bob", "--name=two")["code"])
        self.alice.run("receive", input=self.bob.json("accept", "two")["code"])
        self.bob.configure({"mail.from": "bob@new.test"})
        for name in "alice-bob", "two":
            self.alice.run("receive", input=self.bob.run("code", name).out)
        self.alice.run("route", "two", "add", "--offered")
        for state in *self.alice.json("status"), self.alice.json("contact", "show", "bob"):
            self.assertEqual(labels(state), ["mail bob@new.test"])


class Guests(GuestCase):
    def test_a_guests_new_address_serves_all_their_matches_and_wakes_no_old_one(self):
        self.invite("--name", "over")
        self.home.run("decline", "over")
        self.invite()
        self.home.run("contact", "add", "bob", "--guest", "--mail", "robert@game.test")
        self.smtp.mails.clear()
        self.home.run("send")
        self.assertEqual(self.answer("3", sender="robert@game.test")["ply"], 1)
        self.home.run("rematch", "over")
        self.home.run("invite", "bob")
        self.assertEqual(
            [mail["To"].addresses[0].username for mail in self.smtp.mails], ["robert"] * 4
        )

    def test_a_persons_one_address_is_enough_to_invite_a_guest(self):
        self.home.run("contact", "add", "bob", "--mail", "bob@game.test")
        self.home.run("invite", "bob", "--guest")
        self.assertEqual(self.answer("3")["ply"], 1)
