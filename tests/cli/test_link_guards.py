"""Taps that must play nothing, and secrets that must stay in their links."""

import json
import stat

from tests.linking import KINDS, LinkCase


class Guards(LinkCase):
    def test_a_forged_tap_plays_nothing_and_gets_no_answer(self):
        bob, watcher = self.invite(), self.link("--watch")
        tap, state = bob.write("move", "bar/3"), bob.state()
        altered = bob.fields_of(tap).replace("bar/3", "bar/4")
        forgeries = bob.wrap(altered), f"[grasshopper,{altered}]", watcher.write("resign", on=state)
        for text in *forgeries, tap[:-9], tap[:-9] + tap[-5:]:
            bob.post(text), watcher.post(text)
            self.assertIn(self.home.refused("receive", input=text)["code"], ("forged", "bad-code"))
        self.assertEqual((self.sync()["phase"], self.said, bob.state()), ("invited", "", state))
        self.assertNotIn("seat", watcher.state())

    def test_a_repeat_plays_nothing_even_where_the_move_is_legal_again(self):
        bob = self.invite()
        tap, remark = bob.tap("move", "bar/3"), bob.tap("remark", "hi")
        self.sync()
        self.home.run("move", "4")
        bob.tap("takeback-ask")
        self.sync()
        self.home.run("takeback", "accept")
        for number in range(14):  # more than the store keeps answers for
            bob.tap("remark", f"number {number}")
            self.sync()
        before = self.home.matches()
        bob.post(tap), bob.post(remark)
        self.assertEqual((self.sync()["ply"], self.home.matches()), (0, before))

    def test_a_tap_on_an_old_board_is_refused_with_a_reason(self):
        bob = self.invite()
        old = bob.state()
        bob.tap("move", "bar/3")
        self.sync()
        self.home.run("move", "4")
        for kind, value in ("move", "bar/5"), ("resign", ""), ("decline", ""):
            tap = bob.tap(kind, value, on=old)
            state = self.sync()
            self.assertEqual((state["ply"], state["phase"]), (2, "playing"))
            self.assertTrue(bob.answer_to(tap), kind)
            self.assertIn("played nothing", self.said)

    def test_an_illegal_move_is_refused(self):
        bob = self.invite()
        tap = bob.tap("move", "3/9")
        self.assertEqual(self.sync()["phase"], "invited")
        self.assertTrue(bob.answer_to(tap))

    def test_a_revoked_link_is_dead_and_a_backup_does_not_revive_it(self):
        bob = self.invite()
        tap, backup = bob.tap("move", "bar/3"), self.scratch / "games.backup"
        self.home.run("backup", "save", backup)
        self.assertEqual(self.home.json("link", "--revoke")["revoked"], True)
        self.home.run("backup", "load", backup)
        self.assertEqual(self.sync()["ply"], 0)
        self.assertEqual(self.home.refused("receive", input=tap)["code"], "forged")
        seen = bob.states()
        self.assertEqual(seen[-1], {"format": 1, "revoked": True})
        again = self.link()
        again.tap("move", "bar/4")
        self.assertEqual((self.sync()["last_move"], bob.states()), ("bar/4", seen))

    def test_a_link_whose_matches_are_gone_is_revoked_by_the_guests_name(self):
        old = self.invite(guest="Mary Ann", *["--name=m"])
        self.home.run("remove", "m")
        self.assertEqual(self.home.refused("link", "Mary", "--revoke")["code"], "no-match")
        self.home.run("link", "mary ann", "--revoke")
        self.assertNotEqual(self.invite(guest="Mary Ann").secret, old.secret)

    def test_a_turn_code_on_a_links_topic_starts_no_match(self):
        self.invite().post(self.new_home("eve").run("invite", "alice").out)
        self.sync()
        self.assertEqual(list(self.home.matches()), ["alice-bob.json"])

    def test_a_flood_hides_no_move_and_costs_little(self):
        bob = self.invite()
        state, template = bob.state(), self.relay.messages[0]
        flood = [bob.write("move", "3/9", on=state) for _ in range(150)]
        flood += ["[grasshopper," * 300, "x" * 4000] * 500
        for number, text in enumerate(flood):
            posted = dict(id=f"{number:012}", topic=bob.topic("ask"), message=text)
            self.relay.messages.append({**template, **posted, "time": state["time"]})
        bob.tap("move", "bar/3")
        before = len(self.relay.messages)
        self.assertEqual(self.sync()["ply"], 1)
        self.assertLessEqual(len(self.relay.messages) - before, 2)
        self.assertEqual(self.said.count("played nothing"), 12)
        self.assertLess(sum(path.stat().st_size for path in self.home.path.rglob("*.*")), 60_000)

    def test_a_secret_stays_in_its_file_and_its_link(self):
        hook = self.receiver()
        self.home.configure({"link.relay": self.relay.root.replace("//", "//me:l0gin@")})
        holders = [self.invite("--webhook", hook.url), *map(self.link, KINDS)]
        holders[0].tap("move", "bar/3")
        self.sync()
        texts = [str(request) + str(request.headers) for request in hook.requests]
        texts += [str(request.body) + str(request.headers) for request in self.relay.requests]
        texts += [json.dumps(holder.states()) + holder.relay for holder in holders]
        for words in (
            "status bob",
            "status bob --json",
            "log",
            "export --format=html",
            "config list",
        ):
            texts += self.home.run(*words.split())[1:]
        texts += [self.home.file("alice-bob").read_text()]
        for secret in "l0gin", *(holder.secret for holder in holders):
            self.assertEqual([text for text in texts if secret in text], [])
        files = list(self.home.path.glob("links/*"))
        self.assertEqual([stat.S_IMODE(path.stat().st_mode) for path in files], [0o600] * 3)

    def test_a_damaged_link_file_is_named_and_holds_up_no_other(self):
        tap = self.invite().write("move", "bar/3")
        (path,) = self.home.path.glob("links/*")
        self.invite(guest="carol").tap("move", "bar/3")
        path.write_text(path.read_text()[:40])
        self.assertIn(path.name, self.home.run("sync", status=4).err)
        self.assertEqual(self.home.json("status", "carol")["ply"], 1)
        self.assertIn(path.name, self.home.run("verify", status=4).err)
        self.assertIn(path.name, self.home.run("receive", input=tap, status=4).err)
        self.home.run("link", "bob", "--revoke")
        self.link("bob").tap("move", "bar/2")
        self.assertEqual(self.sync()["ply"], 1)
