"""Moves are public, and words are for the two players."""

import base64
import json

from tests.cli.test_event_guests import GUS, GuestsCase
from tests.harness import PairCase
from tests.mailing import GuestCase, MailCase, sentences
from tests.peer import Peer, in_the_open, unwrap
from tests.routing import RelayCase, RouteCase

WORDS = "the door code is 4711"
LONGEST = "é" * 500


def remarks(home, name="alice-bob"):
    return [entry["text"] for entry in home.json("log", name)["log"] if entry["text"]]


class BetweenStores(PairCase):
    def test_both_players_read_a_remark_and_an_observer_only_checks_it(self):
        self.begin()
        self.alice.run("move", "3", "--say", WORDS)
        self.carry(self.alice, self.bob)
        self.bob.run("say", LONGEST)
        self.carry(self.bob, self.alice)
        self.assertEqual(remarks(self.alice), [WORDS, LONGEST])
        self.agreed()
        code = self.alice.run("code", "--all").out
        self.assertNotIn("4711", in_the_open(code))
        carol = self.new_home("carol")
        carol.run("receive", "--observe", input=code)
        carol.run("verify")
        self.assertEqual((remarks(carol), carol.json("status", "alice-bob")["ply"]), ([], 1))
        self.assertIn("bob made a remark.", carol.run("log", "alice-bob").out)

    def test_own_files_keep_the_words_without_the_key(self):
        self.begin()
        self.alice.run("say", WORDS)
        self.carry(self.alice, self.bob)
        for home in self.alice, self.bob:
            (home.path / "key").unlink()
            self.assertEqual(remarks(home), [WORDS])

    def test_another_device_reads_both_sides(self):
        self.begin()
        laptop = self.backup(self.alice)
        self.alice.run("say", "mine")
        self.carry(self.alice, self.bob)
        self.bob.run("say", "yours")
        laptop.run("receive", input=self.bob.run("code", "--all").out)
        self.assertEqual(remarks(laptop), ["mine", "yours"])

    def test_words_that_were_changed_in_a_file_are_not_believed(self):
        self.begin()
        self.alice.run("say", WORDS)
        path = self.alice.file("alice-bob")
        path.write_text(path.read_text().replace("4711", "0815"))
        self.bob.run("receive", path)
        self.assertEqual(remarks(self.bob), [WORDS])
        carol = self.new_home("carol")
        carol.run("receive", "--observe", path)
        self.assertEqual(remarks(carol), [])
        self.assertIn("not the one that was signed", self.alice.run("verify", status=4).err)

    def test_a_remark_on_a_first_invitation_is_read_once_that_is_answered(self):
        self.alice.run("invite", "bob")
        said = self.alice.run("say", WORDS).out
        self.assertIn("only after answering", said)
        self.assertNotIn("4711", in_the_open(self.alice.run("code").out))
        self.assertIn("once you have answered", self.bob.run("receive", input=said).out)
        self.bob.run("accept")
        self.carry(self.bob, self.alice)
        self.assertNotIn("4711", in_the_open(self.alice.run("code").out))
        self.bob.run("receive", input=self.alice.run("code").out)
        self.assertEqual(remarks(self.bob), [WORDS])
        self.agreed()

    def test_a_second_implementation_reads_and_writes_remarks(self):
        code = self.alice.json("invite", "eve", "--as", "white", "--reply-to", "a@game.test")[
            "code"
        ]
        self.alice.run("say", "early")
        peer = Peer().read(code).read(self.alice.run("code").out)
        self.alice.run("receive", input=peer.add(f"cipher {peer.encrypt(WORDS)} accept").code())
        self.assertEqual(remarks(self.alice, "alice-eve"), ["early", WORDS])
        peer.read(self.alice.json("move", "3", "--say", LONGEST)["code"])
        self.assertEqual(peer.remarks("white"), ["early", LONGEST])
        self.assertEqual(peer.reply, "mail+a@game.test")

    def test_a_cipher_with_no_remark_in_it_stops_no_game(self):
        peer = Peer().read(self.alice.json("invite", "eve")["code"])
        noise = base64.b64encode(bytes(60)).decode()
        ciphers = noise, "A", peer.encrypt("a\x1b[2Jb"), peer.encrypt(""), peer.encrypt("a\0b")
        peer.add("accept", *(f"cipher {cipher} remark" for cipher in ciphers), "move bar/3")
        state = self.alice.json("receive", input=peer.code())
        self.assertEqual((state["ply"], remarks(self.alice, state["match"])), (1, []))
        self.alice.run("verify")
        for line in f"cipher {'A' * 1388} remark", f"cipher {noise} remark and words", "cipher":
            forged = Peer().read(self.alice.json("invite", "eva")["code"]).add("accept", line)
            self.assertEqual(self.alice.refused("receive", input=forged.code())["code"], "bad-code")

    def test_a_page_has_remarks_only_on_request(self):
        self.begin()
        self.alice.run("move", "3", "--say", WORDS)
        for options, has in ([], False), (["--remarks"], True):
            page = self.alice.run("export", "--format=html", *options).out
            self.assertEqual("4711" in page, has)
        self.assertIn(WORDS, self.alice.run("export").out)

    def test_json_does_not_show_an_offered_url_whole(self):
        hook = self.receiver()
        code = self.alice.json("invite", "bob", "--reply-to", hook.url)["code"]
        offered = self.bob.json("receive", input=code)["offered_route"]
        self.assertEqual((hook.root in offered, "s3cret" in offered), (True, False))


class OnRoutes:
    def test_the_route_gets_no_remark_and_the_longest_arrives(self):
        self.alice.run("invite", "bob", "--as=white", *self.route)
        self.alice.run("say", f"first, {WORDS}")
        self.bob.run("receive", input=self.alice.run("code").out)
        self.bob.run("accept", *self.route, "--say", WORDS)
        self.sync(self.alice, self.bob)
        self.assertEqual(self.state(self.bob)["unread"], 1)
        self.alice.run("move", "3", "--say", LONGEST)
        self.sync(self.bob)
        self.assertEqual(remarks(self.bob), [f"first, {WORDS}", WORDS, LONGEST])
        self.assertNotRegex(in_the_open(self.everything()), "4711|éé")

    def test_the_route_gets_no_other_reply_route(self):
        self.bob.run("contact", "add", "alice", *self.route)
        self.alice.run("invite", "bob", "--as=white", *self.route, "--reply-to", "al@game.test")
        self.sync(self.bob)
        self.bob.run("accept", "--reply-to", "bo@game.test")
        self.alice.run("move", "3")
        self.sync(self.bob)
        self.assertNotIn("@game.test", in_the_open(self.everything()))
        self.assertIn("bo@game.test", self.state(self.alice)["offered_route"])
        self.assertIn("al@game.test", self.state(self.bob)["offered_route"])


class InAFolder(OnRoutes, RouteCase):
    def everything(self):
        return "".join(path.read_text() for path in self.folder.iterdir())

    def test_a_club_follows_its_games_but_not_their_talk(self):
        amy, ben = self.start_event()
        amy.run("move", "3", "--say", WORDS)
        self.sync(ben, self.alice)
        self.assertEqual(remarks(ben, "cup-amy-ben"), [WORDS])
        self.assertEqual(remarks(self.alice, "cup-amy-ben"), [])
        self.assertEqual(self.state(self.alice, "cup-amy-ben")["ply"], 1)
        self.alice.run("verify")


class OnARelay(OnRoutes, RelayCase):
    def everything(self):
        return "\n".join(message["message"] for message in self.relay.posted)

    def test_an_alert_that_goes_through_a_relay_has_no_remark(self):
        self.bob.configure({"notify.webhook": self.relay.url + "/alerts"})
        self.start()
        self.alice.run("move", "3", "--say", WORDS)
        self.sync(self.bob)
        *_, alert = (m["message"] for m in self.relay.posted if m["topic"] == "alerts")
        self.assertEqual(("bar/3" in alert, "4711" in alert), (True, False))


class InChats(PairCase, MailCase):
    def posts(self, hook):
        return "\n".join(request.json["text"] for request in hook.requests)

    def test_a_chat_gets_the_users_own_remark(self):
        chat = self.receiver()
        self.begin("--webhook", "slack+" + chat.url)
        self.alice.run("say", WORDS)
        self.assertIn(WORDS, self.posts(chat))

    def test_a_chat_that_the_opponent_has_asked_for_does_not(self):
        chat = self.receiver()
        self.begin("--reply-to", "slack+" + chat.url)
        self.bob.run("say", WORDS)
        self.assertNotIn("4711", in_the_open(self.posts(chat)))
        self.alice.run("receive", input=self.posts(chat))
        self.assertEqual(remarks(self.alice), [WORDS])

    def test_an_invitation_in_a_chat_has_a_reply_route_only_if_nothing_else_carries_it(self):
        chat, relay = self.receiver(), self.receiver()
        for options, secret, is_needed in (
            (["--mail", "bob@game.test"], "alice@game.test", False),
            (["--webhook", "ntfy+" + relay.root], relay.root, False),
            (["--reply-to", "me@game.test"], "me@game.test", True),
        ):
            chat.requests.clear()
            words = "invite", f"p{len(secret)}", "--webhook", "slack+" + chat.url, *options
            self.assertIn(secret.encode(), unwrap(self.alice.json(*words)["code"]))
            self.assertEqual(secret in in_the_open(self.posts(chat)), is_needed, options)


class WithAGuest(GuestCase):
    def test_the_hosts_chat_and_webhook_get_the_hosts_remarks_alone(self):
        chat, hook = self.receiver(), self.receiver()
        self.invite("--webhook", "slack+" + chat.url, "--webhook", hook.url)
        self.answer(f"3\n\n{WORDS}")
        self.home.run("move", "4", "--say", "get well")
        for receiver in chat, hook:
            seen = json.dumps([request.json for request in receiver.requests])
            self.assertEqual(("4711" in seen, "get well" in seen), (False, True))
        self.assertEqual(remarks(self.home), [WORDS, "get well"])


class InAnEvent(GuestsCase):
    def test_a_guests_words_reach_her_opponent_and_nobody_else(self):
        self.start(GUS, "amy", "ben")
        self.write("gus", "amy", WORDS)
        self.sync_all()
        (name,) = (g["match"] for g in self.table()["games"] if {"gus", "amy"} < {*g.values()})
        self.assertEqual(remarks(self.homes["amy"], name), [WORDS])
        self.assertEqual(remarks(self.homes["ben"], name), [])
        self.homes["amy"].run("say", name, LONGEST)
        self.sync_all()
        self.assertIn("é" * 40, sentences(self.mails("gus", "amy")[-1]))
        for options, has in ([], False), (["--remarks"], True):
            page = self.home.run("event", "export", "cup", "--format=html", *options).out
            self.assertEqual("4711" in page, has)

    def test_a_links_relay_reads_nothing(self):
        bob = self.invite()
        bob.tap("move", "bar/3"), bob.tap("remark", LONGEST)
        self.sync()
        self.home.run("move", "4", "--say", WORDS)
        self.assertEqual([remark["text"] for remark in bob.state()["remarks"]], [LONGEST, WORDS])
        self.assertEqual(bob.state()["mail"], "alice@game.test")
        posted = [message["message"] for message in self.relay.posted]
        self.assertNotRegex(in_the_open("\n".join(posted)), f"4711|éé|c3a9c3a9|@game|{bob.secret}")
        self.assertLess(max(len(text.encode()) for text in posted), 4096)

    def test_a_watcher_gets_no_remark(self):
        bob = self.invite()
        watcher = self.link("--watch")
        bob.tap("move", "bar/3")
        self.sync()
        self.home.run("move", "4", "--say", WORDS)
        self.assertEqual(bob.state()["remarks"][0]["text"], WORDS)
        self.assertEqual((watcher.state()["remarks"], watcher.state()["omitted"]), ([], 0))
        self.assertNotIn("4711", "".join(bob.fetch("ring")))
