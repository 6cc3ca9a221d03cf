"""Two stores, with turn codes carried by hand."""

import json
import shutil
import textwrap

from tests import peer
from tests.harness import SHORT_SETUP, PairCase
from tests.peer import Peer


class Invitations(PairCase):
    def test_from_nothing_to_the_first_move_each_output_says_what_is_next(self):
        invitation = self.alice.run("invite", "bob").out
        self.assertIn("grasshopper receive", invitation)
        self.assertIn("grasshopper accept alice-bob", self.bob.run("receive", input=invitation).out)
        self.assertEqual(self.bob.run("status", "--waiting").out, "alice-bob\n")
        self.assertEqual(self.bob.refused("move", "3")["code"], "not-started")
        self.assertEqual(self.alice.refused("accept")["code"], "not-invited")
        self.assertIn("Send this to alice", self.bob.run("accept").out)
        state = self.alice.json("receive", input=self.bob.run("move", "3").out)
        self.assertEqual((state["phase"], state["ply"], state["you"]), ("playing", 1, ["black"]))
        self.assertEqual(state["fingerprint"], self.bob.json("status", "alice")["fingerprint"])

    def test_a_whole_game_by_paste_in_short_codes(self):
        def paste(output, other):
            self.assertLess(len(peer.CODE.search(output)[0]), 600)
            other.run("receive", input=output)

        self.begin(*SHORT_SETUP)
        self.play_whole_game(paste)

    def test_nobody_moves_for_the_other_seat(self):
        self.begin()
        self.assertEqual(self.bob.refused("move", "3")["code"], "not-your-turn")
        self.assertEqual(self.bob.refused("resign", "--as", "white")["code"], "not-your-seat")

    def test_declining_and_withdrawing(self):
        self.bob.run("receive", input=self.alice.run("invite", "bob").out)
        self.assertEqual(
            self.alice.json("receive", input=self.bob.run("decline").out)["phase"], "declined"
        )
        self.bob.run("receive", input=self.alice.run("invite", "bob", "--name", "late").out)
        acceptance, withdrawal = self.bob.run("accept").out, self.alice.run("decline").out
        self.alice.run("receive", input=acceptance)
        self.bob.run("receive", input=withdrawal)
        self.assertEqual(self.agreed("late")["phase"], "declined")

    def test_a_received_match_gets_a_free_and_harmless_name(self):
        self.bob.run("new", "alice", "bob")
        self.assertEqual(
            self.bob.json("receive", input=self.alice.run("invite", "bob").out)["match"],
            "alice-bob-2",
        )
        hostile = Peer().host(white="../../eve").code("name ../../key", "reply folder+/tmp")
        state = self.alice.json("receive", input=hostile)
        self.assertEqual((state["match"], state["offered_route"]), ("eve-alice", None))

    def test_a_second_acceptor_is_refused_and_learns_it(self):
        carol = self.new_home("carol")
        invitation = self.alice.run("invite", "bob", "--as", "white").out
        for home in self.bob, carol:
            home.run("receive", input=invitation)
            home.run("accept")
        self.carry(self.bob, self.alice)
        self.assertEqual(
            self.alice.refused("receive", input=carol.run("code").out)["code"], "seat-taken"
        )
        self.assertIsNone(self.alice.json("status", "bob")["warning"])
        self.assertEqual(
            carol.refused("receive", input=self.alice.run("code").out)["code"], "seat-taken"
        )
        self.assertIn("somebody else has accepted", carol.run("status", "alice").out)

    def test_a_known_opponent_with_a_new_key_gets_a_warning(self):
        self.assertFalse(self.begin()["new_key"])
        impostor = self.new_home("Bob", "impostor")
        self.assertIn(
            "NEW KEY", self.alice.run("receive", input=impostor.run("invite", "alice").out).out
        )
        self.assertNotIn(
            "NEW KEY", self.alice.run("receive", input=self.bob.run("invite", "alice").out).out
        )

    def test_a_reply_route_is_contacted_only_once_agreed_to(self):
        hers, his = self.receiver(), self.receiver()
        shown = self.bob.run(
            "receive", input=self.alice.run("invite", "bob", "--reply-to", hers.url).out
        )
        self.bob.run("sync")
        self.assertEqual((hers.url in shown.out, hers.requests), (True, []))
        self.bob.run("accept", "--reply-to", his.url)
        self.assertIn(his.url, self.alice.run("receive", input=hers.requests[0].body).out)
        self.alice.run("say", "hello")
        self.assertEqual(his.requests, [])
        self.alice.run("route", "add", "--offered")
        self.alice.run("send")
        self.bob.run("receive", input=his.requests[0].body)
        self.agreed()
        self.assertNotIn(b"s3cret", self.bob.file("alice-bob").read_bytes())
        self.assertNotIn(b"s3cret", peer.unwrap(self.alice.run("code", "--all").out))


class Pasting(PairCase):
    def setUp(self):
        super().setUp()
        self.begin()
        self.code = self.alice.json("move", "3")["code"]

    def test_a_code_survives_what_mail_and_messengers_do(self):
        path = self.bob.file("alice-bob")
        before = path.read_bytes()
        for mangled in (
            f"Hi Bob,\n```\n{self.code}```\nBye",
            textwrap.indent(self.code, "> > ").replace("\n", "\r\n"),
            self.code.replace("\n", ""),
            textwrap.indent(textwrap.fill(self.code, 19), "| "),
            self.code.replace(" ", "\u00a0").replace("\n", "\u200b\u2028"),
            json.dumps({"text": textwrap.indent(self.code, "\u00a0&gt; ")}),
            self.code.encode("utf-16"),
            b"\xff\x00 caf\xe9 " + self.code.encode(),
        ):
            self.assertEqual(self.bob.json("receive", input=mangled)["ply"], 1)
            path.write_bytes(before)

    def test_any_changed_letter_and_any_cut_is_refused(self):
        start, end = len("BEGIN GRASSHOPPER TURN\n"), self.code.index("\nEND")
        for at in [*range(start, end, 37), end - 1]:
            changed = self.code[:at] + ("q" if self.code[at] != "q" else "r") + self.code[at + 1 :]
            self.assertEqual(self.bob.refused("receive", input=changed)["code"], "bad-code")
        for cut in self.code[:200], self.code[200:]:
            self.assertIn("is cut", self.bob.refused("receive", input=cut)["message"])
        self.assertEqual(self.bob.refused("receive", input="hello")["code"], "no-turn")
        self.assertEqual(self.bob.refused("receive", self.scratch / "absent")["code"], "bad-input")

    def test_all_that_is_good_is_taken_in_any_order(self):
        carol = self.new_home("carol")
        invitation = carol.run("invite", "bob").out
        reply = self.bob.json("receive", input=self.code[:90] + self.code + invitation, status=1)
        self.assertEqual([state["match"] for state in reply["also"]], ["alice-bob", "carol-bob"])
        eve = Peer().host(black="bob")
        codes = [eve.code(), eve.add("remark one").code(), eve.add("remark two").code(after=1)]
        self.assertEqual(
            self.bob.json("receive", input="".join(reversed(codes)))["match"], "eve-bob"
        )
        self.assertEqual(len(self.bob.json("log", "eve")["log"]), 2)

    def test_on_a_terminal_reading_stops_at_the_end_marker(self):
        done = self.bob.on_terminal("receive", typed="Hi!\n" + self.code + "Bye\n")
        self.assertEqual((done.status, self.agreed()["ply"]), (0, 1))


class Faults(PairCase):
    def setUp(self):
        super().setUp()
        self.begin()

    def test_old_and_repeated_messages_roll_nothing_back(self):
        self.exchange("1")
        old_code, old_file = self.alice.run("code").out, self.alice.file("alice-bob").read_bytes()
        self.exchange("2", "3")
        for stale in old_code, old_code, old_file:
            for home in self.alice, self.bob:
                self.assertIn("already known", home.run("receive", input=stale).out)
        self.assertEqual(self.agreed()["ply"], 3)

    def test_a_match_file_carries_turns_too(self):
        self.alice.run("move", "1")
        self.bob.run("receive", self.alice.file("alice-bob"))
        self.assertEqual(self.agreed()["ply"], 1)
        altered = self.alice.file("alice-bob").read_text().replace("bar/1", "bar/2")
        self.assertEqual(self.bob.refused("receive", input=altered)["code"], "forged")
        self.bob.file("alice-bob").write_text(altered)
        self.assertIn("signature", self.bob.refused("status", "alice-bob", status=4)["message"])

    def test_the_next_message_mends_a_lost_one(self):
        self.alice.run("move", "1")
        self.bob.run("receive", input=self.alice.run("say", "are you there?").out)
        self.assertEqual(self.agreed()["ply"], 1)

    def test_an_offer_that_crosses_a_move_makes_no_draw(self):
        offer, move = self.bob.run("draw", "offer").out, self.alice.run("move", "1").out
        self.alice.run("receive", input=offer)
        self.bob.run("receive", input=move)
        self.assertEqual((self.agreed()["offers"], self.agreed()["phase"]), ([], "playing"))
        self.assertEqual(self.alice.refused("draw", "accept")["code"], "no-offer")

    def test_a_draw_takes_an_offer_and_its_acceptance(self):
        self.alice.run("draw", "offer")
        self.assertIn("its own", self.alice.refused("draw", "accept")["message"])
        self.assertEqual(
            self.carry(self.alice, self.bob)["offers"], [{"kind": "draw", "by": "white"}]
        )
        self.alice.run("receive", input=self.bob.run("draw", "decline").out)
        self.alice.run("draw", "offer")
        self.exchange("1")
        self.alice.run("receive", input=self.bob.run("draw", "alice", "accept").out)
        self.assertEqual((self.agreed()["result"], self.agreed()["reason"]), ("draw", "agreement"))

    def test_a_resignation_out_of_turn_voids_the_move_that_crosses_it(self):
        resignation, move = self.bob.run("resign").out, self.alice.run("move", "1").out
        self.alice.run("receive", input=resignation)
        self.assertIn("Void", self.bob.run("receive", input=move).out)
        self.assertEqual((self.agreed()["result"], self.agreed()["ply"]), ("white", 0))

    def test_with_the_key_a_lost_disk_is_mended_by_the_whole_code(self):
        self.exchange("1", "2", "3")
        key = (self.bob.path / "key").read_bytes()
        shutil.rmtree(self.bob.path)
        self.assertIn(
            "--all", self.bob.refused("receive", input=self.alice.run("code").out)["hint"]
        )
        self.assertIn("key", self.carry(self.alice, self.bob, "--all", status=1)["error"]["hint"])
        (self.bob.path / "key").write_bytes(key)
        self.carry(self.alice, self.bob, "--all")
        self.assertIn("--yes", self.bob.refused("move", "4")["hint"])
        self.alice.run("receive", input=self.bob.json("move", "4", "--yes")["code"])
        self.assertEqual(self.agreed()["ply"], 4)

    def restore_bob_from_before(self, *moves):
        shutil.copytree(self.bob.path, self.scratch / "backup")
        self.exchange(*moves)
        shutil.rmtree(self.bob.path)
        shutil.copytree(self.scratch / "backup", self.bob.path)

    def test_an_old_backup_is_noticed_and_mended(self):
        self.exchange("1")
        self.restore_bob_from_before("2", "3")
        self.assertEqual(
            self.bob.refused("receive", input=self.alice.run("code").out)["code"], "behind"
        )
        self.assertIn("code --all", self.bob.json("status", "alice")["warning"])
        self.assertIsNone(self.carry(self.alice, self.bob, "--all")["warning"])
        self.assertEqual(self.agreed()["ply"], 3)

    def test_a_fork_is_refused_kept_as_evidence_and_mended_by_a_rematch(self):
        self.exchange("1")
        shared = self.agreed()["position"]
        self.restore_bob_from_before("2", "3")
        self.bob.run("move", "5")
        for sender, receiver in (self.bob, self.alice), (self.alice, self.bob):
            error = receiver.refused("receive", input=sender.run("code").out)
            self.assertEqual((error["code"], "--continue" in error["hint"]), ("forked", True))
            (evidence,) = receiver.path.rglob("*.evidence")
            self.assertEqual(evidence.read_text(), sender.run("code").out)
        for receiver in self.alice, self.bob:
            self.assertEqual(
                receiver.json("rematch", "--continue", "--name", "trial")["position"], shared
            )
        self.bob.run("decline", "trial")
        self.bob.run("remove", "trial")
        self.carry(self.alice, self.bob)
        self.bob.run("accept")
        self.alice.run("receive", input=self.bob.run("move", "6").out)
        self.assertEqual(self.agreed("trial")["ply"], 1)
        self.assertEqual([state["match"] for state in self.bob.json("status")], ["trial"])

    def test_a_second_device_with_the_key_takes_our_own_turns(self):
        laptop = self.new_home("alice", "laptop")
        laptop.path.mkdir()
        shutil.copy(self.alice.path / "key", laptop.path)
        self.assertEqual(self.carry(self.alice, laptop, "--all")["you"], ["white"])
        self.assertEqual(laptop.refused("move", "1")["code"], "behind")
        code = laptop.run("move", "1", "--yes").out
        for home in self.alice, self.bob:
            home.run("receive", input=code)
        self.assertEqual(self.agreed()["ply"], 1)


class Cheats(PairCase):
    """Eve's program is the second implementation."""

    def setUp(self):
        super().setUp()
        self.eve = Peer().read(self.alice.run("invite", "eve").out)
        self.alice.run("receive", input=self.eve.add("accept", "move bar/1 hello").code())
        self.eve.read(self.alice.run("move", "2", "--say", "Grüße").out)

    def refusal(self, code):
        return self.alice.refused("receive", input=code)

    def test_the_manual_is_enough_to_play_by(self):
        self.assertEqual(
            self.alice.json("receive", input=self.eve.add("move 1/7").code(after=2))["ply"], 3
        )

    def test_well_signed_but_illegal_entries_are_refused(self):
        for acts, cause in (
            (["move 1/13"], "next quadrant"),
            (["move 1/7", "move bar/1"], "Black's turn"),
            (["draw-accept 1"], "no draw offer"),
            (["accept"], "has begun"),
            (["remark"], "empty"),
        ):
            error = self.refusal(self.eve.add(*acts).code())
            self.assertEqual(
                (error["code"], cause in error["message"]), ("illegal-entry", True), error
            )
            del self.eve.chains["white"][2:]

    def test_an_altered_entry_with_a_mended_checksum_is_refused(self):
        data = peer.unwrap(self.eve.add("move 1/7").code())
        self.assertEqual(self.refusal(peer.wrap(data.replace(b"1/7", b"1/8")))["code"], "forged")

    def test_an_entry_for_the_other_seat_is_refused(self):
        self.eve.seat = "black"
        self.assertEqual(self.refusal(self.eve.add("resign").code())["code"], "forged")

    def test_an_entry_from_another_match_is_refused(self):
        other = self.alice.json("invite", "eve")["id"].encode()
        self.eve.chains["black"].clear()
        data = peer.unwrap(self.eve.code())
        moved = data.replace(data.split()[4], other)[:-86]
        self.assertEqual(
            self.refusal(peer.wrap(moved + self.eve.sign(moved).encode()))["code"], "forged"
        )

    def test_a_rewritten_history_is_refused(self):
        self.eve.chains["white"][1] = self.eve.chains["white"][1].replace("bar/1", "bar/6")
        self.assertEqual(self.refusal(self.eve.code())["code"], "forked")

    def test_a_gap_is_named(self):
        self.assertEqual(
            self.refusal(self.eve.add("remark a", "remark b").code(after=3))["code"], "missing-turn"
        )

    def test_a_newer_version_is_named_beside_ours(self):
        message = self.refusal(self.eve.code(version="4 7.1.0"))["message"]
        self.assertIn("7.1.0", message)
        self.assertIn(self.alice.json("--version")["version"], message)

    def test_text_cannot_drive_the_terminal(self):
        for code in (
            self.eve.add("remark \x1b]0;x\x07").code(),
            Peer().host(white="\u202eeve").code(),
            Peer().host(**{"\x1b[2J": "x"}).code(),
            self.eve.code(version="2 \x1b[2J"),
        ):
            done = self.alice.run("receive", input=code, status=1)
            self.assertNotRegex(done.out + done.err, "[\x1b\x07\u202e]")

    def test_a_flood_of_remarks_cannot_stop_the_game(self):
        self.alice.run("receive", input=self.eve.add(*["remark " + "x" * 1000] * 500).code())
        self.assertIn(
            "limit of 500", self.refusal(self.eve.add("remark more").code(after=502))["message"]
        )
        self.eve.chains["white"].pop()
        self.alice.run("receive", input=self.eve.add("move 1/7").code(after=502))
        self.assertLess(len(self.alice.run("move", "3", "--say", "enough").out), 8000)
