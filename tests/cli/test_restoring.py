"""The accidents of restoring a store, and of sharing a folder."""

import json
import shutil

from tests.harness import PairCase
from tests.mailing import GuestCase, reply, sentences


class MissingKey(PairCase):
    def lose_key(self):
        return (self.alice.path / "key").rename(self.scratch / "key")

    def test_a_turn_is_fetched_again_once_the_key_is_back(self):
        folder, relay = self.scratch / "shared", self.receiver()
        folder.mkdir()
        self.begin("--folder", folder, accept=("--folder", folder))
        self.exchange("3")
        message = {"event": "message", "id": "one", "message": self.bob.json("move", "4")["code"]}
        line = json.dumps(message).encode()
        self.alice.run("route", "add", "--webhook", f"ntfy+{relay.root}/topic")
        relay.answer = 200, {}, line
        key = self.lose_key()
        self.assertRegex(self.alice.run("sync", status=4).err, "signing key .* is missing")
        key.rename(self.alice.path / "key")
        relay.answer, relay.requests = 200, []
        self.assertEqual([(s["ply"], s["warning"]) for s in self.alice.json("sync")], [(2, None)])
        (poll,) = (request for request in relay.requests if request.method == "GET")
        self.assertIn("since=all", poll.path)

    def test_commands_say_so_and_make_no_other(self):
        self.begin()
        turn = self.bob.json("say", "hello")["code"]
        invitation = self.new_home("dora").json("invite", "alice")
        self.lose_key()
        self.alice.run("receive", input=invitation["code"])
        for command, status in (
            ("move alice-bob 3", 1),
            ("code alice-bob", 1),
            ("receive", 4),
            ("invite carol", 4),
            ("accept", 4),
            ("verify", 4),
            ("verify alice-bob", 4),
        ):
            error = self.alice.refused(*command.split(), input=turn, status=status)
            self.assertRegex(error["message"], "signing key .* is missing", command)
        self.assertIn("key of this match is missing", self.alice.run("status", "alice-bob").out)
        self.assertFalse((self.alice.path / "key").exists())

    def test_our_own_invitation_does_not_become_one_to_us(self):
        self.alice.run("invite", "bob")
        self.lose_key()
        self.assertEqual(self.alice.run("status", "--waiting").out, "")
        self.assertIn("is missing", self.alice.refused("accept")["message"])

    def test_one_that_is_lost_can_be_replaced(self):
        self.begin()
        self.lose_key()
        self.alice.run("invite", "carol", "--new-key")
        self.assertIn("remove alice-bob", self.alice.run("verify", status=4).err)
        self.alice.run("remove", "alice-bob")
        self.assertEqual(self.alice.json("verify")["sound"], 1)


class Behind(PairCase):
    def setUp(self):
        super().setUp()
        self.begin("--clock", "3d")
        self.restored = self.backup(self.alice)
        self.exchange("3", "4")

    def check_signs_nothing_until_it_has_caught_up(self, home):
        for command in "move 5", "say hello", "resign", "draw offer", "pause":
            error = home.refused(*command.split())
            self.assertEqual((error["code"], "code --all" in error["hint"]), ("behind", True))
        self.assertIn("code --all", home.run("status", "alice-bob").out)
        self.carry(self.bob, home, "--all")
        self.assertIn("--yes", home.refused("move", "5")["hint"])  # Bob may lack a turn too
        self.assertEqual(home.json("move", "5", "--yes")["ply"], 3)

    def test_after_a_turn_has_shown_it(self):
        self.carry(self.bob, self.restored, status=1)
        self.check_signs_nothing_until_it_has_caught_up(self.restored)

    def test_where_only_the_matchs_file_was_put_back(self):
        shutil.copy(self.restored.file("alice-bob"), self.alice.file("alice-bob"))
        self.check_signs_nothing_until_it_has_caught_up(self.alice)


class RestoredHost(GuestCase):
    def setUp(self):
        super().setUp()
        self.invite()
        self.answer("3")
        self.restored = self.backup(self.home)
        self.home.run("move", "4")
        self.reply = reply(self.last_mail(), "2\nLove to the cat")

    def check_reported_and_answered(self, ply):
        self.drop(self.reply)
        said = " ".join(self.restored.run("sync").out.split())
        self.assertRegex(said, "Love to the cat.*after restoring a backup")
        self.assertRegex(sentences(self.last_mail()), "^Your reply played nothing.* has lost")
        self.assertEqual(self.restored.json("status", "alice-bob")["ply"], ply)
        self.assertEqual(self.restored.run("sync").out, "")

    def test_a_reply_to_a_newer_mail_is_reported_and_answered(self):
        self.check_reported_and_answered(ply=1)

    def test_it_is_not_played_on_another_board(self):
        self.restored.run("move", "5")
        self.check_reported_and_answered(ply=2)

    def test_it_is_played_where_the_host_has_made_the_same_move_again(self):
        self.restored.run("move", "4")
        self.drop(self.reply)
        self.assertEqual(self.restored.json("sync")[0]["last_move"], "bar/2")


class HostWithTwoDevices(GuestCase):
    """Both read one mailbox."""

    def setUp(self):
        super().setUp()
        self.invite()
        self.answer("3")
        self.file, self.laptop = self.scratch / "backup", self.new_home("alice", "laptop")
        self.home.run("backup", "save", self.file)

    def test_a_guest_stays_with_a_device_that_is_still_in_use(self):
        self.home.run("new", "c", "d")
        self.home.run("backup", "save", self.file)
        shown = self.laptop.on_terminal("backup", "load", self.file, typed="y\n")
        self.assertIn("Do you still play on the device", " ".join(shown.out.split()))
        self.assertEqual([state["match"] for state in self.laptop.json("status")], ["c-d"])
        self.home.run("move", "alice-bob", "4")
        self.answer("2")
        sent = len(self.smtp.mails)
        self.assertEqual((self.laptop.run("sync").out, len(self.smtp.mails)), ("", sent))
        self.assertEqual(self.laptop.json("verify")["sound"], 1)

        self.home.run("backup", "save", self.file)
        self.laptop.on_terminal("backup", "load", self.file, typed="n\n")
        self.laptop.run("move", "alice-bob", "5")
        self.assertEqual(len(self.smtp.mails), sent + 1)

    def test_a_backup_brings_the_replies_that_were_passed_over_without_it(self):
        self.laptop.configure({"mail.maildir": self.home.maildir})
        self.home.run("move", "4")
        self.home.run("backup", "save", self.file)
        self.drop(reply(self.last_mail(), "2"))
        self.laptop.run("sync")
        self.laptop.run("backup", "load", self.file)
        self.assertEqual(self.laptop.json("sync")[0]["last_move"], "bar/2")


class ClubFolder(PairCase):
    def setUp(self):
        super().setUp()
        self.folder = self.scratch / "club"
        self.folder.mkdir()
        self.codes = {
            name: self.alice.json("invite", name, "--name", name, "--folder", self.folder)["code"]
            for name in ("carol", "Bob", "dave")
        }

    def test_only_our_own_invitation_is_taken_from_many(self):
        dave = self.new_home("dave")
        dave.run("receive", input=self.codes["dave"])
        dave.run("accept", "--folder", self.folder)
        files = sorted(self.folder.iterdir())
        for words, text in (files, ""), ([], "".join(path.read_text() for path in files)):
            said = self.bob.run("receive", *words, input=text).out
            self.assertIn("other people's: carol v alice", said)
            self.assertEqual([state["match"] for state in self.bob.json("status")], ["Bob"])
            shutil.rmtree(self.bob.path)

    def test_one_that_is_handed_over_singly_shows_its_name(self):
        said = " ".join(self.bob.run("receive", input=self.codes["carol"]).out.split())
        self.assertRegex(said, "addressed to carol, and your name here is bob.*To play as carol")
        self.assertEqual(self.bob.json("accept")["phase"], "playing")

    def test_our_own_matches_come_back_by_their_key(self):
        laptop = self.new_home("al", "laptop")
        laptop.path.mkdir()
        shutil.copy(self.alice.path / "key", laptop.path)
        laptop.run("receive", *self.folder.iterdir())
        self.assertEqual(len(laptop.json("status")), 3)
