"""A link's topics are read back like any route, and keep its last word."""

from tests.harness import sweep
from tests.linking import LinkCase


class LinkRouteCase(LinkCase):
    def days(self, *days):
        for day in days:
            self.hours_later(round(day * 24))
            self.home.run("sync")

    def begin(self, *options):
        """Bob is to make the third move."""
        bob = self.invite(*options)
        bob.tap("move", "bar/3")
        self.sync()
        self.home.run("move", "4")
        return bob

    def is_revoked(self, holder):
        return any(state.get("revoked") for state in holder.states())


class States(LinkRouteCase):
    def test_a_page_that_a_restart_left_blank_gets_its_state_and_its_time_back(self):
        bob = self.begin("--clock=3d")
        self.relay.restart()
        self.days(2)
        self.assertIn("bar/5", bob.state()["seat"]["moves"])
        self.assertAlmostEqual(self.sync()["time_left"]["white"], 3 * 86400, delta=600)

    def test_a_watchers_page_and_ones_own_get_theirs_back_too(self):
        self.begin()
        holders = self.link("bob", "--watch"), self.link("--mine")
        self.relay.restart()
        self.days(1)
        for holder in holders:
            self.assertEqual(holder.state("alice-bob")["steps"][-1]["move"], "bar/4")

    def test_a_relay_that_keeps_nothing_runs_no_guests_clock(self):
        self.relay.keeps = 0
        self.home.run("invite", "bob", "--guest", "--link", "--clock=1d", status=None)
        for hours in 24, 48, 72:
            self.hours_later(hours)
            self.home.run("sync", status=None)
        self.assertEqual(self.home.json("status", "bob")["delivery"], "not delivered")
        self.home.run("claim", status=1)

    def test_an_idle_sync_is_one_request(self):
        self.begin("--clock=3d")
        self.link("--watch")
        self.sync()
        self.relay.requests.clear()
        self.days(0.1)
        self.assertEqual(len(self.relay.requests), 1)

    def test_taps_are_taken_in_the_order_of_their_times_and_not_of_the_answer(self):
        bob = self.begin()
        self.relay.arrange = reversed
        for number in range(3):
            self.relay.ahead = number
            bob.tap("remark", f"number {number}")
        self.sync()
        self.assertRegex(self.home.run("log").out, "(?s)number 0.*number 1.*number 2")


class LastWords(LinkRouteCase):
    def check_kept_for_30_days(self, is_shown):
        self.days(3, 6)
        self.hours_later(7 * 24)
        self.assertTrue(is_shown())
        self.relay.restart()
        self.days(8)
        self.assertTrue(is_shown())
        self.days(*range(11, 30, 3))
        self.hours_later(30 * 24)
        self.assertTrue(is_shown())
        self.days(32)
        count = len(self.relay.posted)
        self.days(36, 40)
        self.assertEqual(len(self.relay.posted), count)

    def test_a_result_stays_for_the_guest_and_for_a_watcher(self):
        holders = self.begin(), self.link("--watch")
        self.home.run("resign")
        self.check_kept_for_30_days(lambda: all(holder.state()["over"] for holder in holders))

    def test_a_revocation_stays(self):
        bob = self.begin()
        self.home.run("link", "--revoke")
        self.check_kept_for_30_days(lambda: self.is_revoked(bob))

    @sweep
    def test_a_removal_stays(self):
        bob = self.begin()
        self.home.run("remove", "alice-bob")
        self.check_kept_for_30_days(lambda: bob.state()["removed"])

    @sweep
    def test_the_final_table_of_an_event_stays(self):
        self.home.run("event", "new", "cup", "alice", "bob=link")
        self.home.run("event", "start", "cup")
        bob = self.link("cup-alice-bob")
        self.home.run("resign")
        self.sync("cup-alice-bob")
        ids = {state["id"] for state in bob.states()}
        self.assertEqual(len(ids), 2)
        self.check_kept_for_30_days(lambda: {state["id"] for state in bob.states()} == ids)

    def while_the_relay_is_down(self, *words):
        self.relay.answer = 503
        self.assertIn("503", self.home.run(*words, status=None).err)
        self.relay.answer = self.relay.serve
        self.days(1)

    def test_a_revocation_is_posted_once_the_relay_is_up_again(self):
        bob = self.begin()
        self.while_the_relay_is_down("link", "--revoke")
        self.assertTrue(self.is_revoked(bob))

    def test_a_removal_is_posted_once_the_relay_is_up_again(self):
        bob = self.begin()
        self.while_the_relay_is_down("remove", "alice-bob")
        self.assertTrue(bob.state()["removed"])

    @sweep
    def test_a_revocation_stays_beside_the_link_that_replaced_it(self):
        old = self.begin()
        self.home.run("link", "--revoke")
        new = self.link()
        self.days(3, 6)
        self.assertEqual((self.is_revoked(old), self.is_revoked(new)), (True, False))

    @sweep
    def test_a_restored_match_is_not_called_removed_again(self):
        bob = self.begin()
        self.home.run("remove", "alice-bob")
        self.home.run("restore", "alice-bob")
        self.days(3, 6)
        self.assertEqual([state for state in bob.states() if state.get("removed")], [])


class OldBackup(LinkRouteCase):
    def setUp(self):
        super().setUp()
        self.bob = self.begin()
        self.saved = self.home.run("backup", "save", "-").out
        self.shown = self.bob.state()

    def restore(self, hours=1):
        self.home = self.new_home("alice", "restored")
        self.hours_later(hours)
        self.count = len(self.relay.posted)
        self.home.run("backup", "load", "-", input=self.saved)

    def play_on(self):
        self.bob.tap("move", "bar/5")
        self.sync()
        self.home.run("move", "6")

    def ply(self):
        return self.home.json("status", "alice-bob")["ply"]

    def check_nothing_was_posted(self):
        posted = self.relay.posted[self.count :]
        self.assertEqual([m for m in posted if m["topic"] != self.bob.topic("ask")], [])

    def test_one_that_is_current_plays_on_at_once(self):
        self.restore()
        tap = self.bob.tap("move", "bar/5")
        self.assertEqual((self.sync()["ply"], self.bob.answer_to(tap)), (3, ""))
        self.assertEqual(self.home.run("move", "6").err, "")

    def test_it_revives_no_revoked_link(self):
        self.home.run("link", "--revoke")
        self.days(3, 6)
        self.restore(7 * 24)
        self.bob.tap("move", "bar/5", on=self.shown)
        self.assertIn("revoked", self.home.run("sync").out)
        self.days(9, 12)
        self.assertEqual(self.ply(), 2)
        self.assertTrue(all(state.get("revoked") for state in self.bob.states()))
        self.assertNotEqual(self.link().secret, self.bob.secret)

    def test_it_hands_out_no_revoked_link(self):
        self.home.run("link", "--revoke")
        self.restore()
        self.assertNotEqual(self.link().secret, self.bob.secret)

    def test_it_takes_no_pasted_tap_of_a_revoked_link(self):
        self.home.run("link", "--revoke")
        self.restore()
        self.home.run("receive", input=self.bob.write("move", "bar/5", on=self.shown), status=None)
        self.assertEqual(self.ply(), 2)

    def test_it_posts_nothing_before_it_has_read_the_link(self):
        self.play_on()
        self.restore()
        self.relay.script = [500]
        self.home.run("sync", status=3)
        self.home.run("send", "--again", status=None)
        self.check_nothing_was_posted()

    def test_it_never_shows_the_guest_an_older_game(self):
        self.play_on()
        self.restore()
        for hours in 2, 5 * 24:
            self.hours_later(hours)
            self.assertIn("later game", self.home.run("sync", status=None).err)
            for words in ["say", "hello"], ["move", "1"], ["send", "--again"]:
                self.assertNotEqual(self.home.run(*words, status=None).status, 0, words)
        self.check_nothing_was_posted()

    @sweep
    def test_a_later_backup_is_one_way_out(self):
        self.play_on()
        later = self.home.run("backup", "save", "-").out
        self.restore()
        self.assertIn("later backup", self.home.run("sync", status=None).err)
        self.home.run("backup", "load", "-", input=later)
        self.bob.tap("move", "bar/1")
        self.assertEqual(self.sync()["ply"], 5)

    def test_a_new_link_is_the_other(self):
        self.play_on()
        self.restore()
        self.assertIn("link --revoke", self.home.run("sync", status=None).err)
        self.home.run("link", "--revoke")
        bob = self.link()
        bob.tap("move", "bar/1" if self.ply() == 2 else "bar/5")
        self.assertEqual(self.sync()["last_move"], "bar/1")
        self.assertTrue(self.is_revoked(self.bob))

    def test_where_the_relay_has_forgotten_all_it_waits_for_the_users_word(self):
        self.restore(10 * 24)
        tap = self.bob.tap("move", "bar/5", on=self.shown)
        for _ in range(2):
            self.assertIn("send alice-bob --again", self.home.run("sync", status=None).err)
        self.assertIn("--yes", self.home.refused("say", "hello")["hint"])
        self.assertEqual(self.ply(), 2)
        self.check_nothing_was_posted()
        self.home.run("send", "alice-bob", "--again")
        self.assertEqual((self.sync()["ply"], self.bob.answer_to(tap)), (3, ""))

    def test_yes_is_that_word_too(self):
        self.restore(10 * 24)
        self.home.run("say", "hello", "--yes")
        self.assertEqual(len(self.bob.state()["remarks"]), 1)


class LinkFile(LinkRouteCase):
    def spoil(self, text):
        self.begin("--clock=1d").tap("move", "bar/5")
        (path,) = self.home.path.glob("links/*.link")
        path.unlink() if text is None else path.write_text(text)
        self.hours_later(60)
        for command in "sync", "verify", "sync":
            done = self.home.run(command, status=None)
            self.assertEqual((done.status > 0, "link" in done.err), (True, True), done)
        self.home.refused("claim", status=4)

    def test_a_missing_one_is_reported_until_there_is_a_new_link(self):
        self.spoil(None)
        bob = self.link("alice-bob")
        self.home.run("verify")
        self.assertEqual(self.home.json("claim", status=1)["error"]["code"], "too-early")
        bob.tap("move", "bar/5")
        self.assertEqual(self.sync()["ply"], 3)

    def test_a_damaged_one_is_reported(self):
        self.spoil("{")
