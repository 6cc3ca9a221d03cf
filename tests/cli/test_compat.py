"""What each release stored, in tests/compat, opens whole and can be played on."""

import json
import re
import shutil

from tests.compat.stage import StageCase
from tests.compat.write import Writer
from tests.harness import ROOT, PairCase
from tests.linking import PAGE

FIXTURES = sorted((ROOT / "tests/compat").glob("[0-9]*"), key=lambda path: int(path.name))


def holds(new, old):
    """Whether `new` has all that `old` has; keys may have been added."""
    if isinstance(old, dict):
        return all(key in new and holds(new[key], old[key]) for key in old if key != "time_left")
    if isinstance(old, list):
        return len(new) == len(old) and all(map(holds, new, old))
    return new == old


class EveryFixture:
    def read(self, name):
        return json.loads((self.folder / name).read_text())

    def open_stores(self):
        self.logs = self.read("logs.json")
        for home in self.alice, self.bob:
            shutil.copytree(self.folder / home.path.name, home.path)

    def with_key_alone(self, name, user="alice"):
        home = self.new_home(user, name)
        home.env = {**self.alice.env, "USER": user, "GRASSHOPPER_HOME": str(home.path)}
        home.path.mkdir()
        shutil.copy(self.folder / user / "key", home.path)
        return home

    def test_every_match_and_setting_reads_as_it_did(self):
        self.assertEqual(self.alice.json("verify")["sound"], len(self.logs))
        for name, old in self.logs.items():
            self.assertTrue(holds(self.alice.json("log", name), old), name)
        self.assertEqual(self.alice.json("config", "list")["remind.before"], "2d,3h")
        self.assertEqual(
            self.alice.json("new", "a", "b")["routes"][0]["label"], "mail watcher@game.test"
        )
        self.assertEqual(self.alice.json("restore", "gone")["ply"], 0)

    def test_every_match_can_be_played_on(self):
        self.assertEqual(self.alice.json("move", "live", "6")["last_move"], "5/11")
        move = self.logs["engine"]["legal_moves"][0]
        self.assertEqual(self.alice.json("move", "engine", move)["ply"], 3)
        self.assertEqual(self.alice.json("rematch", "finished")["players"]["white"], "carol")
        guest = self.alice.json("receive", self.folder / "guest-reply.eml")
        self.assertEqual((guest["last_move"], guest["delivery"]), ("bar/3", "delivered"))
        self.alice.run("receive", self.folder / "5-unreceived.txt")
        self.bob.run("receive", input=self.alice.json("move", "remote", "4/10")["code"])
        self.assertEqual(self.bob.json("status", "remote")["ply"], 4)

    def test_the_turn_codes_rebuild_the_match_from_the_key_alone(self):
        for name, pattern in ("each", "[1-5]-*.txt"), ("whole", "whole.txt"):
            state = self.with_key_alone(name).json("receive", *sorted(self.folder.glob(pattern)))
            self.assertEqual(state["last_move"], "3/9")


class Format1(EveryFixture, PairCase):
    folder = FIXTURES[0]

    def setUp(self):
        super().setUp()
        self.open_stores()
        written = max(log["updated"] for log in self.logs.values())
        for home in self.alice, self.bob:
            home.env.update(self.at("@" + written[:10] + " 23:59:00"))


class Format2(EveryFixture, StageCase):
    folder = FIXTURES[1]

    def setUp(self):
        super().setUp()
        self.open_stores()
        self.set_clocks(60)
        self.relay.messages, self.links = self.read("relay.json"), self.read("links.json")

    def may_be_looked_for(self, message):
        return False

    def test_events_contacts_and_lists_read_as_they_did(self):
        for home in self.homes:
            home.run("verify")
            for line, old in self.read("shown.json")[home.path.name].items():
                new = home.json(*line.split())
                if line == "stats":  # whose ratings now leave out the games without a move
                    for shown in old, new:
                        shown["players"] = {p["name"]: {**p, "elo": 0} for p in shown["players"]}
                self.assertTrue(holds(new, old), line)

    def test_sync_takes_what_was_on_its_way_and_repeats_nothing(self):
        changed = {state["match"]: state["last_move"] for state in self.alice.json("sync")}
        self.assertEqual((changed["linked"], changed["series-2"]), ("3/9", "19/off"))
        for name in self.logs.keys() - {"linked", "series-2"}:
            self.assertEqual(len(self.alice.json("log", name)["log"]), len(self.logs[name]["log"]))

    def test_sync_starts_no_clock_anew_where_the_relay_has_lost_nothing(self):
        for home in self.homes:
            self.assertNotRegex(home.run("sync").out, "anew|forgotten")

    def test_the_cursors_know_what_has_been_read(self):
        for message in self.relay.messages:
            if not self.may_be_looked_for(message):
                message["message"] = "BEGIN GRASSHOPPER TURN spoilt END GRASSHOPPER TURN"
        del self.relay.messages[-4:]  # a tap and a turn, each with its copy
        self.alice.configure({"link.page": PAGE})
        self.assertEqual(self.alice.run("sync"), (0, "", ""))

    def test_the_series_goes_on_to_its_end(self):
        self.sync_both()
        self.alice.run("move", "series-3", "19/off")
        self.sync_both()
        self.assertEqual(
            self.bob.json("status", "series-3")["series"],
            dict(game=3, score=dict(alice=2, bob=1), winner="alice"),
        )

    def test_the_event_goes_on_with_every_kind_of_player(self):
        self.assertEqual(self.alice.json("receive", self.folder / "event-reply.eml")["ply"], 1)
        lin = self.holder(self.links["event guest"])
        lin.tap("move", "bar/3", lin.state("cup-lin-bob"))
        self.bob.run("move", "cup-bob-computer1", "3")
        self.alice.run("event", "rule", "cup", "cup-alice-lin", "lin")
        self.sync_both()
        plies = {state["match"]: state["ply"] for state in self.bob.json("status", "--all")}
        self.assertEqual((plies["cup-lin-bob"], plies["cup-bob-computer1"]), (1, 2))
        ours, theirs = (home.json("event", "status", "cup")["standings"] for home in self.homes)
        self.assertEqual((ours, ours[0]["name"], ours[0]["points"]), (theirs, "lin", 1.5))

    def test_the_event_keeps_its_rule_for_leavers(self):
        was_customary = "customary" in next(self.folder.glob("alice/events/*")).read_text()
        rows = self.alice.json("event", "withdraw", "cup", "bob")["standings"]
        self.assertEqual("bob" in [row["name"] for row in rows], not was_customary)

    def test_the_letters_rebuild_the_event_from_the_key_alone(self):
        home = self.with_key_alone("letters", "bob")
        home.run("receive", self.folder / "event-1-invitation.txt")
        state = home.json("receive", self.folder / "event-3-decisions.txt")
        old = self.read("shown.json")["bob"]["event status cup"]
        self.assertTrue(holds(state["players"], old["players"]))
        self.assertIn("ruling", [game["note"] for game in state["games"]])
        joined = self.alice.json("receive", self.folder / "event-2-joining.txt")
        self.assertEqual(joined["id"], old["id"])

    def test_the_same_next_game_follows_from_a_series(self):
        home = self.with_key_alone("derived", "bob")  # who did not end the first game
        home.run("receive", self.folder / "series-1-whole.txt")
        derived = {state["id"] for state in home.json("status", "--all")}
        self.assertEqual(derived, {self.logs[name]["id"] for name in ("series", "series-2")})

    def test_the_same_games_follow_from_an_event(self):
        home = self.with_key_alone("derived")
        shutil.copytree(self.folder / "alice/events", home.path / "events")
        home.run("sync", status=None)
        names = {name for name in self.logs if name.startswith("cup-")}
        names.remove("cup-gus-lin")  # a game that has a ruling is not made again
        derived = {state["match"]: state["id"] for state in home.json("status", "--all")}
        self.assertEqual(derived, {name: self.logs[name]["id"] for name in names})

    def test_the_codes_of_a_series_open(self):
        invited = self.with_key_alone("invited", "bob")
        state = invited.json("receive", self.folder / "series-invitation.txt")
        self.assertEqual((state["id"], state["phase"]), (self.logs["series"]["id"], "invited"))
        home = self.with_key_alone("whole")
        home.run("receive", self.folder / "series-1-whole.txt")
        state = home.json("receive", self.folder / "series-2-whole.txt")
        self.assertEqual(state["series"], self.logs["series-2"]["series"])

    def test_every_link_is_the_same_and_works(self):
        for name, line in (
            ("guest", "link linked"),
            ("mine", "link live --mine"),
            ("watch", "link linked --watch"),
            ("table", "event link cup"),
        ):
            self.assertEqual(self.alice.json(*line.split())["url"], self.links[name])
        self.assertNotEqual(
            self.alice.json("link", "remote", "--watch")["url"], self.links["revoked"]
        )
        phone = self.holder(self.links["mine"])
        phone.tap("move", "bar/6", phone.state("live"))
        self.alice.run("sync")
        self.assertEqual(self.alice.json("status", "live")["last_move"], "5/11")
        watched = self.holder(self.links["watch"]).states()
        self.assertGreater(watched[-1]["serial"], self.now.timestamp() - 1)

    def test_a_tap_is_taken_and_a_handled_mail_is_not(self):
        self.alice.run("receive", self.folder / "tap.txt")
        self.assertIn("Grüße", self.alice.run("log", "linked").out)
        self.alice.configure({"mail.sendmail": "false"})
        self.assertEqual(self.alice.run("receive", self.folder / "guest-handled.eml").err, "")

    def test_the_evidence_still_shows_the_fork(self):
        (evidence,) = self.alice.path.rglob("*.evidence")
        self.assertEqual(self.alice.refused("receive", evidence)["code"], "forked")

    def test_the_store_knows_of_its_backup_and_of_its_address(self):
        looked_first = self.alice.run("say", "series-2", "hello", status=None)
        self.assertIn("bob played 19/off", looked_first.out)
        self.alice.configure({"mail.from": "new@game.test"})
        self.alice.run("sync")
        self.assertIn("new mail address", self.alice.run("log", "guest").out)

    def test_the_backup_loads_whole_and_plays_on(self):
        laptop = self.device("nobody", "laptop")
        laptop.run("backup", "load", self.folder / "alice.backup")
        for file in self.read("alice.backup")["files"]:
            self.assertTrue((laptop.path / file["path"]).exists(), file["path"])
        self.assertEqual(laptop.matches(), self.alice.matches())
        self.assertEqual(laptop.json("link", "linked")["url"], self.links["guest"])
        laptop.run("sync")
        self.assertEqual(laptop.json("status", "series-3")["ply"], 0)


class LinksOfFormat2(StageCase):
    """Their page could not decrypt, and has to be published anew."""

    folder = FIXTURES[1]
    read, open_stores = EveryFixture.read, EveryFixture.open_stores

    def setUp(self):
        super().setUp()
        self.open_stores()
        self.set_clocks(60)
        self.relay.messages, self.site = self.read("relay.json"), self.receiver()
        self.site.answer = 200, {}, b"<title>Grasshopper</title>"
        self.alice.configure({"link.page": self.site.root + "/play.html"})
        self.lin = self.holder(self.read("links.json")["event guest"])

    def guests_deadline(self):
        return self.alice.json("status", "cup-lin-bob")["deadline"]

    def test_sync_says_so_once_and_link_refuses(self):
        self.assertIn("link --page", self.alice.run("sync").err)
        self.assertEqual(self.alice.run("sync").err, "")
        self.assertIn("earlier release", self.alice.refused("link", "linked")["message"])

    def test_a_page_that_is_published_at_once_changes_no_clock(self):
        before = self.guests_deadline()
        self.alice.configure({"link.page": PAGE})
        self.assertEqual((self.alice.run("sync").err, self.guests_deadline()), ("", before))

    def wait_for_days(self):
        """The state on the relay is renewed meanwhile, and is then encrypted."""
        for day in range(1, 6):
            self.set_clocks(day * 24 * 60)
            self.alice.run("sync", status=None)
        self.assertIn("too old", self.alice.run("status", "cup-lin-bob").out)
        return self.guests_deadline()

    def check_clock_runs_from_now(self, waiting):
        self.assertNotIn("too old", self.alice.run("status", "cup-lin-bob").out)
        self.set_clocks(6 * 24 * 60)
        self.assertEqual(self.guests_deadline()[:16], waiting[:16])

    def test_a_guests_clock_waits_until_the_page_is_published(self):
        before = self.guests_deadline()
        waiting = self.wait_for_days()
        self.assertGreater(waiting, before)
        self.site.answer = 302, {"Location": PAGE}, b""
        self.alice.run("sync", status=None)
        self.check_clock_runs_from_now(waiting)

    def test_an_encrypted_tap_shows_that_a_page_out_of_reach_is_new(self):
        self.site.answer = 403
        waiting = self.wait_for_days()
        self.lin.tap("remark", "It works again", self.lin.state("cup-lin-bob"))
        self.alice.run("sync", status=None)
        self.check_clock_runs_from_now(waiting)


class Format3(Format2):
    folder = FIXTURES[2]

    def may_be_looked_for(self, message):
        return "sequence_id" in message

    def test_the_store_finds_its_messages_and_posts_none_again(self):
        del self.relay.messages[-4:]  # those that were on their way
        self.alice.run("sync")
        self.assertEqual(self.relay.posted, [])

    def test_a_revocation_is_posted_again_where_the_relay_has_lost_it(self):
        watcher = self.holder(self.links["revoked"])
        last = watcher.states()[-1]
        self.relay.messages.clear()
        self.alice.run("sync")
        self.assertEqual(watcher.states()[-1], last)


def kind_of_file(path):
    """Such as "private/*.ledger" for every ledger. A file in a store's root is its own kind."""
    return re.sub(r"/.*\.", "/*.", str(path))


def kinds_in(fixture):
    """The kinds of file, link and decision that Alice has in the fixture."""
    store = fixture / "alice"
    files = [path.relative_to(store) for path in store.rglob("*") if path.is_file()]
    saved = json.loads((fixture / "alice.backup").read_text())["files"]
    (event,) = (json.loads(path.read_text()) for path in store.glob("events/*"))
    return {
        "files": set(map(kind_of_file, files)),
        "files in a backup": {kind_of_file(file["path"]) for file in saved},
        "links": {json.loads(path.read_text())["kind"] for path in store.glob("links/*.link")},
        "decisions": set(re.findall(r"^\d+ \d+ ([a-z-]+) ", "\n".join(event["lines"]), re.M)),
    }


def manual_between(start, end):
    return (ROOT / "man/grasshopper.5").read_text().split(start)[1].split(end)[0]


class Newest(Writer):
    """If one of these fails, extend tests/compat/write.py and write the next release's fixture."""

    def test_it_has_every_kind_of_file_link_and_decision_that_the_program_makes(self):
        self.write()
        kept = kinds_in(FIXTURES[-1])
        for what, made in kinds_in(self.folder).items():
            self.assertEqual(made, kept[what], what)

    def test_it_has_every_kind_of_file_that_the_manual_lists(self):
        items = re.findall(r"^\.It Pa (.*)", manual_between(".Sh FILES", ".El"), re.M)
        listed = {kind_of_file(path) for item in items for path in item.split(" , ")}
        listed = listed - {"lock", "removed/", "private/*.clone"} | {"removed/*.removed"}
        self.assertEqual(kinds_in(FIXTURES[-1])["files"], listed)

    def test_it_has_every_kind_of_decision_that_the_manual_lists(self):
        table = manual_between("Kind Ta Sy Subject", ".El")
        listed = set(re.findall(r"^\.It Li ([a-z-]+)", table, re.M))
        self.assertEqual(kinds_in(FIXTURES[-1])["decisions"], listed)

    def test_it_has_every_kind_of_link_that_the_manual_lists(self):
        words = manual_between("is the link.\n.Li kind", ".Li ring")
        listed = set(re.findall(r"(?:\.Li|,) (\w+)", words))
        self.assertEqual(kinds_in(FIXTURES[-1])["links"], listed)

    def test_it_holds_nothing_of_the_machine_that_wrote_it(self):
        for path in filter(lambda path: path.is_file(), FIXTURES[-1].rglob("*")):
            self.assertNotRegex(path.read_text(), r"grasshopper-test-|127\.0\.0\.1", path)
