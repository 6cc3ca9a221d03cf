"""Playing by link, as the store sees it. tests/interop/test_phone.py has the page."""

import json
import re
import stat

from tests.harness import ABOUT_TO_WIN, RESULT, SHORT_GAME, SHORT_SETUP, Case, PairCase
from tests.linking import PAGE, Holder, LinkCase
from tests.mailing import GuestCase, body, letter, quoted, reply

KINDS = "--mine", "--watch"


class SettingUp(Case):
    def test_without_a_page_it_says_how_to_publish_one_and_starts_nothing(self):
        for words in ["link"], ["link", "--mine"], ["invite", "bob", "--guest", "--link"]:
            self.assertIn("link --page > play.html", self.home.run(*words, status=1).out)
            self.assertEqual(self.home.refused(*words)["code"], "bad-setting")

    def test_a_guest_with_no_address_is_offered_a_link(self):
        self.assertIn("--link", self.home.refused("invite", "bob", "--guest", status=2)["hint"])

    def test_the_page_is_small_and_may_load_nothing(self):
        page = self.home.run("link", "--page").out
        policy = re.search('Content-Security-Policy" content="(.*?)"', page)[1]
        self.assertLessEqual(len(page.encode()), 80_000)
        self.assertRegex(policy, "^default-src 'none';.* script-src 'sha256-[^ ]+';")
        self.assertNotIn("unsafe", policy)
        self.assertEqual(page, self.new_home("bob").run("link", "--page").out)

    def test_bad_addresses_are_refused(self):
        for key, value in (
            ("link.page", "pages.test/play.html"),
            ("link.page", "javascript:alert(1)"),
            ("link.page", PAGE + "#x"),
            ("link.page", 'https://pages.test/"><b>'),
            ("link.relay", "ntfy.sh"),
            ("link.relay", "https://relay.test/mytopic"),
        ):
            self.assertEqual(self.home.refused("config", "set", key, value)["code"], "bad-setting")

    def test_addresses_that_a_phone_cannot_use_are_warned_of(self):
        self.home.run("new", "alice", "bob")
        for page, warns in ("http://pages.test/p", True), ("file:///p", True), (PAGE, False):
            self.home.configure({"link.page": page})
            self.assertEqual("https" in self.home.run("link", "--watch").err, warns, page)


class Guests(LinkCase):
    def test_one_link_plays_a_whole_game(self):
        bob = self.invite(*SHORT_SETUP)
        for ply, move in enumerate(SHORT_GAME["moves"]):
            if ply % 2:
                self.home.run("move", move)
                continue
            self.assertIn(move, bob.state()["seat"]["moves"])
            tap = bob.tap("move", move)
            self.assertEqual(self.sync()["ply"], ply + 1)
            self.assertEqual(bob.answer_to(tap), "")
        state, shown = self.sync(), bob.state()
        self.assertEqual([state[key] for key in RESULT], [SHORT_GAME[key] for key in RESULT])
        self.assertEqual([step["move"] for step in shown["steps"][1:]], SHORT_GAME["moves"])
        self.assertEqual((shown["over"], shown["seat"]["moves"]), (True, []))

    def test_a_link_has_all_of_one_persons_matches_and_no_others(self):
        bob, carol = self.invite(), self.invite(guest="carol")
        self.assertEqual(Holder(self.home.run("invite", "Bob", "--name=again").out).url, bob.url)
        self.assertEqual(self.link("bob").url, bob.url)
        self.assertEqual({state["name"] for state in bob.states()}, {"alice-bob", "again"})
        bob.tap("move", "bar/1", on=carol.state())
        self.assertEqual(self.sync("carol")["ply"], 0)
        self.assertEqual(self.home.refused("link")["code"], "ambiguous-match")

    def test_play_invites_a_first_friend_by_link(self):
        carol, typed = self.new_home("carol"), "friend\n\nDave\n5\n"
        self.assertIn("link --page > play.html", carol.run("play", input=typed).out)
        carol.configure({"link.page": PAGE})
        dave = Holder(carol.run("play", input=f"friend\nDave\n5\n{self.relay.root}\n").out)
        dave.tap("move", "bar/3")
        self.assertIn("Dave played bar/3", carol.run("play").out)

    def test_each_kind_of_tap_makes_its_entry(self):
        bob = self.invite("--clock=3d")
        for host, kind, value, key, expected in (
            ("", "accept", "", "phase", "playing"),
            ("", "move", "bar/3", "ply", 1),
            ("", "takeback-ask", "", "offers", [{"kind": "takeback", "by": "white"}]),
            ("takeback accept", "move", "bar/4", "last_move", "bar/4"),
            ("move 1,takeback ask", "takeback-decline", "", "offers", []),
            ("takeback ask", "takeback-accept", "", "ply", 1),
            ("", "pause", 5, "phase", "paused"),
            ("", "resume", "", "phase", "playing"),
            ("", "remark", "¿qué, [tal]?", "unread", 1),
            ("draw offer", "draw-decline", "", "offers", []),
            ("", "draw-offer", "", "offers", [{"kind": "draw", "by": "white"}]),
            ("draw decline,draw offer", "draw-accept", "", "reason", "agreement"),
        ):
            for line in filter(None, host.split(",")):
                self.home.run(*line.split())
            seat = bob.state()["seat"]
            self.assertIn(value if kind == "move" else kind, seat["moves"] + seat["can"])
            tap = bob.tap(kind, value)
            self.assertEqual((self.sync()[key], bob.answer_to(tap)), (expected, ""), kind)
        bob.tap("rematch")
        self.sync()
        self.assertIn("grasshopper rematch alice-bob", self.said)
        self.home.run("rematch", "alice-bob")
        self.assertEqual(len({state["id"] for state in bob.states()}), 2)

    def test_the_phone_rings_for_the_hosts_news_only(self):
        bob = self.invite()
        bob.tap("move", "bar/3")
        self.sync()
        self.assertEqual(len(self.relay.ringing()), 1)
        self.home.run("move", "4")
        self.sync()
        self.assertEqual(self.relay.ringing(), bob.fetch("ring"))
        self.assertEqual(len(self.relay.ringing()), 2)
        self.assertIn("bar/4", self.relay.ringing()[1])

    def test_a_state_fits_a_message_whatever_was_said(self):
        bob = self.invite()
        for number in range(6):
            self.home.run("say", "".join(chr(0x4E00 + (n * n + number) % 9973) for n in range(330)))
        self.assertLessEqual(max(len(text) for text in bob.fetch("show")), 4000)
        shown = bob.state()
        self.assertEqual(shown["omitted"] + len(shown["remarks"]), 6)
        self.assertEqual(shown["remarks"][-1]["number"], 6)

    def test_a_state_stays_owed_while_the_relay_is_down(self):
        bob = self.invite("--as=white")
        self.relay.script = [500]
        state = self.home.json("move", "3", status=3)
        self.assertEqual(
            (state["delivery"], state["links"][0]["undelivered"]), ("not delivered", 1)
        )
        self.assertEqual(self.sync()["delivery"], "delivered")
        self.assertEqual(bob.state()["steps"][-1]["move"], "bar/3")

    def test_a_relay_that_is_none_is_named_with_the_way_out(self):
        self.relay.answer = 404
        self.invite(status=3)
        said = self.home.run("sync", status=3).err
        self.assertRegex(said, "(?s)no ntfy server answers.*link.relay.*--revoke")
        self.assertNotIn("route", said)

    def test_giving_a_link_again_refills_a_relay_that_has_restarted(self):
        bob, _ = self.invite("--name=one"), self.invite("--name=two")
        self.relay.messages.clear()
        self.link("bob")
        self.assertEqual({state["name"] for state in bob.states()}, {"one", "two"})

    def test_a_state_is_sent_again_before_the_relay_forgets_it(self):
        bob = self.invite()
        for hours in range(6, 240, 6):
            self.hours_later(hours)
            self.assertEqual(bob.state()["name"], "alice-bob")
            self.sync()
        self.assertLessEqual(len(self.relay.messages), 7)
        self.assertEqual(len(self.relay.ringing()), 1)


class Guards(LinkCase):
    def test_a_forged_tap_plays_nothing_and_gets_no_answer(self):
        bob, watcher = self.invite(), self.link("--watch")
        tap, state = bob.write("move", "bar/3"), bob.state()
        for text in tap.replace("bar/3", "bar/4"), watcher.write("resign", on=state), tap[:-9]:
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


class Clocks(LinkCase):
    def begin(self):
        """Bob is to move, with a day for it."""
        bob = self.invite("--clock=1d")
        bob.tap("move", "bar/3")
        self.sync()
        self.home.run("move", "4")
        return bob

    def refusal_of_claim(self):
        """A claim fetches first, and so may change the match although it is refused."""
        return self.home.json("claim", status=1)["error"]["code"]

    def test_a_guests_clock_stops_when_the_relay_has_the_move(self):
        bob = self.begin()
        self.hours_later(20)
        bob.tap("move", "bar/5")
        self.hours_later(80)
        self.assertEqual(self.refusal_of_claim(), "too-early")
        log = self.home.json("log")
        self.assertEqual((log["ply"], log["result"]), (3, None))
        self.assertEqual(log["time_left"]["black"], 0)

    def test_a_silent_guest_loses_on_time_but_not_unless_the_relay_is_read(self):
        bob = self.begin()
        self.hours_later(49)
        self.relay.script = [500] * 9
        self.assertEqual(self.refusal_of_claim(), "unreached")
        self.relay.script = []
        self.assertEqual(self.home.json("claim")["reason"], "timeout")
        self.assertTrue(bob.state()["over"])

    def test_after_a_week_away_the_guests_turn_begins_anew(self):
        bob = self.begin()
        tap = bob.tap("move", "bar/5")
        self.hours_later(7 * 24)
        self.assertEqual(self.refusal_of_claim(), "too-early")
        self.assertAlmostEqual(self.sync()["time_left"]["white"], 24 * 3600, delta=600)
        bob.post(tap)
        self.assertEqual(self.sync()["ply"], 3)

    def test_a_removed_match_says_so_and_restoring_it_finds_the_move(self):
        bob = self.begin()
        tap = bob.tap("move", "bar/5")
        self.home.run("remove", "alice-bob")
        self.assertEqual((bob.state()["over"], "seat" in bob.state()), (True, False))
        self.home.run("sync")
        self.home.run("restore", "alice-bob")
        self.assertEqual(bob.state()["over"], False)
        self.assertEqual((self.sync()["ply"], bob.answer_to(tap)), (3, ""))

    def test_the_time_for_which_a_match_was_removed_is_not_the_guests(self):
        self.begin()
        self.home.run("remove", "alice-bob")
        self.hours_later(60)
        self.home.run("sync")
        self.assertIn("starts anew", self.home.run("restore", "alice-bob").out)
        self.assertEqual(self.refusal_of_claim(), "too-early")
        self.assertAlmostEqual(self.sync()["time_left"]["white"], 24 * 3600, delta=600)

    def test_revoking_costs_the_guest_no_time_nor_does_the_wait_for_a_new_link(self):
        self.begin().tap("move", "bar/5")
        self.hours_later(40)
        self.assertIn("starts anew", self.home.run("link", "--revoke").out)
        self.assertAlmostEqual(self.sync()["time_left"]["white"], 24 * 3600, delta=600)
        for hours, words, status in (
            (80, "claim", 1),
            (100, "link", 0),
            (140, "claim", 1),
            (149, "claim", 0),
        ):
            self.hours_later(hours)
            self.home.run(words, status=status)

    def test_a_guests_clock_waits_while_the_relay_lacks_the_turn(self):
        bob = self.invite("--clock=1d")
        bob.tap("move", "bar/3")
        self.sync()
        self.relay.script = [500]
        self.home.run("move", "4", status=3)
        self.hours_later(60)
        self.assertAlmostEqual(self.sync()["time_left"]["white"], 24 * 3600, delta=600)

    def test_a_guest_is_reminded_by_a_ring(self):
        self.begin()
        before = len(self.relay.ringing())
        self.hours_later(19)
        self.sync(), self.sync()
        self.assertEqual(len(self.relay.ringing()), before + 1)

    def test_a_guest_can_claim_a_day_after_the_hosts_deadline(self):
        bob = self.invite("--clock=1d")
        bob.tap("move", "bar/3")
        self.sync()
        for hours, result in (30, None), (49, "white"):
            self.hours_later(hours)
            bob.tap("claim")
            self.assertEqual(self.sync()["result"], result)


class OwnSeats(LinkCase, PairCase):
    def test_a_tap_is_signed_and_goes_to_the_other_store(self):
        self.begin("--webhook", self.relay.url)
        phone = self.link("--mine")
        phone.tap("move", "bar/3")
        self.sync()
        self.bob.run("sync")
        self.bob.run("move", "4", "--say", "hello")
        self.assertEqual(self.sync()["ply"], 2)
        self.assertEqual(phone.state()["steps"][-1]["position"], self.agreed()["position"])
        phone.tap("resign")
        self.assertEqual(self.sync()["unread"], 0)
        phone.tap("rematch"), phone.tap("rematch")
        self.sync()
        self.bob.run("sync")
        self.assertEqual(len(self.bob.matches()), 2)

    def test_an_invitation_comes_to_the_phone_and_is_accepted_there(self):
        phone = self.link("--mine")
        invitation = self.bob.run("invite", "alice", "--webhook", self.relay.url).out
        self.alice.run("receive", input=invitation)
        self.sync("bob")
        self.assertIn("your turns will be sent to", phone.state()["warnings"][0])
        phone.tap("move", "bar/3")
        self.sync("bob")
        self.assertEqual(self.bob.json("sync")[0]["ply"], 1)

    def test_the_phone_is_told_of_a_turn_that_has_no_way_to_go(self):
        self.begin()
        phone = self.link("--mine")
        phone.tap("move", "bar/3")
        self.sync()
        self.assertIn("has not been told", phone.state()["warnings"][0])

    def test_the_computer_answers_a_tap(self):
        self.home.run("new", "alice", "computer:1", "--name=m")
        phone = self.link("--mine")
        phone.tap("move", "bar/3")
        self.sync("m")
        self.assertEqual(len(phone.state()["steps"]), 3)

    def test_a_tap_does_not_fork_what_the_other_device_has_played(self):
        self.begin("--webhook", self.relay.url)
        phone, laptop = self.link("--mine"), self.new_home("alice", "laptop")
        laptop.run("backup", "load", "-", input=self.alice.run("backup", "save", "-").out)
        tap = phone.tap("move", "bar/3")
        laptop.run("move", "4")
        self.assertEqual(self.sync()["last_move"], "bar/4")
        self.assertTrue(phone.answer_to(tap))
        self.assertEqual(list(laptop.path.glob("links/*")), [])


class ByHand(LinkCase):
    def setUp(self):
        super().setUp()
        self.home.run("config", "unset", "link.relay")

    def test_each_move_gives_a_link_and_the_text_survives_a_messenger(self):
        tap = self.invite().write("move", "bar/3")
        wrapped = f"[10:02] Bob: My move bar/3: {tap[:40]}\r\n> {tap[40:]} see you"
        for _ in range(2):
            self.assertEqual(self.home.json("receive", input=wrapped)["ply"], 1)
        bob = Holder(self.home.run("move", "4").out)
        self.assertLess(len(bob.url), 1000)
        out = self.home.run("play", input=f"My move bar/5: {bob.write('move', 'bar/5')}\n6\n").out
        self.assertEqual(self.home.json("status", "bob")["ply"], 4)
        self.assertEqual(Holder(out[out.rindex(PAGE) :]).state()["steps"][-1]["move"], "bar/6")
        self.assertEqual(self.relay.requests, [])

    def test_a_guests_link_comes_with_a_backup(self):
        bob, laptop = self.invite(f"--position={ABOUT_TO_WIN}"), self.new_home("alice", "laptop")
        done = laptop.run("backup", "load", "-", input=self.home.run("backup", "save", "-").out)
        self.assertIn("revoke it again", done.out)
        state = laptop.json("receive", input=bob.write("move", "19/off"))
        self.assertEqual(state["result"], "white")


class WithMail(GuestCase, LinkCase):
    def test_a_guest_has_both_and_their_mails_carry_the_link(self):
        mail = self.invite("--link")
        bob = Holder(body(mail))
        self.assertIn(f'href="{bob.url}"', body(mail, "html"))
        self.assertEqual(self.answer("3\n\n" + quoted(mail))["ply"], 1)
        self.home.run("move", "4")
        bob.tap("move", "bar/5")
        self.assertEqual(self.sync()["ply"], 3)
        self.assertNotIn(bob.secret, self.home.file("alice-bob").read_text())

    def test_a_link_in_a_remark_loses_its_secret_unless_it_only_shows(self):
        bob, own, watcher = Holder(body(self.invite("--link"))), *map(self.link, KINDS)
        self.answer("3")
        self.answer(f"Is this the one {bob.url} or not")
        bob.tap("remark", bob.url)
        self.sync()
        self.home.run("say", f"{own.url} {watcher.url}")
        saved = self.home.file("alice-bob").read_text()
        counts = [saved.count(text) for text in (PAGE, bob.secret, own.secret, watcher.secret)]
        self.assertEqual(counts, [4, 0, 0, 1])

    def test_a_tap_can_come_by_mail(self):
        mail = self.invite("--link")
        bob = Holder(body(mail))
        self.drop(letter(f"My move bar/3: {bob.write('move', 'bar/3')}", subject="Grasshopper: m"))
        self.assertEqual(self.sync()["ply"], 1)
        self.home.run("move", "4")
        self.drop(reply(self.last_mail(), f"6\n\n> {bob.write('move', 'bar/5')}"))
        self.assertEqual(self.sync()["last_move"], "bar/6")

    def test_two_addresses_under_one_name_share_a_link_only_on_request(self):
        self.invite("--link")
        words = "invite", "bob", "--guest", "--link", "--mail=other@game.test"
        self.assertIn("other@game.test", self.home.refused(*words)["message"])
        self.home.run(*words, "--yes")
