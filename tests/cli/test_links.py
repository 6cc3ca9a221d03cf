"""Playing by link, as the store sees it. tests/interop/test_phone.py has the page."""

import re

from tests.harness import RESULT, SHORT_GAME, SHORT_SETUP, Case, PairCase
from tests.linking import PAGE, Holder, LinkCase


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
        self.assertLessEqual(len(page.encode()), 130_000)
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
        self.home.env["http_proxy"] = self.home.env["https_proxy"]
        for page, warns in (
            ("http://pages.test/p", True),
            ("file:///p", True),
            (PAGE, False),
        ):
            self.home.configure({"link.page": page})
            self.assertEqual("https" in self.home.run("link", "--watch").err, warns, page)

    def test_a_page_that_is_not_there_is_warned_of(self):
        site = self.receiver()
        self.home.run("new", "alice", "bob")
        self.home.configure({"link.page": site.root})
        for site.answer, cause in (404, "HTTP 404"), ((200, {}, b"<h1>Hi"), "something else"):
            self.assertIn(cause, self.home.run("link", "--watch").err)
        site.answer = 301, {"Location": PAGE}, b""
        self.assertEqual(self.home.run("link", "--watch").err, "")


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
        self.relay.script = [500, 500]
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

    def test_a_tap_that_is_received_sets_off_a_plan_though_the_key_has_been_backed_up(self):
        bob = self.invite()
        bob.tap("move", "bar/3")
        self.sync()
        self.home.run("move", "4")
        self.home.run("plan", "any", "1")
        self.home.run("invite", "carol")
        self.home.run("backup", "save", "-")
        self.home.run("receive", input=bob.write("move", "bar/5"))
        self.assertEqual(len(bob.state()["steps"]), 5)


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

    def test_a_turn_that_is_fetched_for_a_received_tap_sets_off_its_plan(self):
        folder = self.scratch / "shared"
        folder.mkdir()
        self.begin("--folder", folder, accept=("--folder", folder))
        carol = self.new_home("carol")
        self.alice.run("invite", "carol", "--as", "white", "--folder", folder)
        carol.run("accept", "--folder", folder)
        phone = self.link("--mine")
        self.alice.run("move", "carol", "3")
        self.alice.run("plan", "carol", "any", "1")
        self.alice.run("sync")
        self.alice.configure({"key.shared": "yes"})
        tap = phone.write("move", "bar/3", on=phone.state("alice-bob"))
        carol.run("move", "4")
        self.alice.run("receive", input=tap)
        self.assertEqual(carol.json("sync")[0]["ply"], 3)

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


class Messengers(LinkCase):
    def test_a_link_that_holds_a_board_has_no_run_at_which_one_would_end_it(self):
        self.home.run("config", "unset", "link.relay")
        bob = self.invite()
        self.assertGreater(len(bob.held), 400)
        self.assertEqual(re.findall("[^-]{260}", bob.url.split("#")[1][100:]), [])
        self.assertEqual(bob.state()["name"], "alice-bob")


class Watchers(LinkCase):
    def test_one_link_follows_a_whole_series_until_it_is_revoked(self):
        bob = self.invite("--series=3", "--name=m")
        bob.tap("accept")
        self.home.run("sync")
        watcher = self.link("m", "--watch")
        for _ in range(2):
            self.home.run("resign")
        scores = [watcher.state(name)["context"][-16:] for name in ("m", "m-2", "m-3")]
        self.assertEqual(scores, [" bob 1, alice 0.", " bob 2, alice 0.", " bob 2, alice 0."])
        self.assertEqual(self.link("bob", "--watch").url, watcher.url)
        self.home.run("link", "bob", "--watch", "--revoke")
        self.assertTrue(watcher.state()["revoked"])

    def watch_and_play_again(self):
        self.invite("--name=first").tap("accept")
        self.home.run("sync")
        watcher = self.link("bob", "--watch")
        self.home.run("resign")
        self.home.run("rematch", "--name=second")
        return watcher

    def test_a_name_revokes_the_link_from_before_a_rematch(self):
        watcher = self.watch_and_play_again()
        self.assertEqual({state["name"] for state in watcher.states()}, {"first"})
        self.assertIn("but first has", self.home.run("link", "bob", "--watch", "--revoke").out)
        self.assertTrue(watcher.state()["revoked"])
        self.home.refused("link", "bob", "--watch", "--revoke")

    def test_a_link_that_is_left_is_named(self):
        self.watch_and_play_again()
        self.link("bob", "--watch")
        said = self.home.run("link", "bob", "--watch", "--revoke").out
        self.assertIn("grasshopper link first --watch --revoke", said)
