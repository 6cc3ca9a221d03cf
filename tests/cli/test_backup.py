"""A store moves in two commands, and loading never loses what is there."""

import gzip
import hashlib
import json
import shutil

from tests.harness import ROOT, PairCase
from tests.mailing import GuestCase


def files(home):
    """All that counts in a store, by path."""
    return {
        str(path.relative_to(home.path)): path.read_bytes()
        for path in home.path.rglob("*")
        if path.is_file()
        and path.suffix not in (".index", ".listing")
        and path.name not in ("lock", "devices")
    }


def with_checksum(backup):
    """The checksum as grasshopper(5) gives it."""

    def short(text):
        return hashlib.sha256(text.encode()).hexdigest()[:32]

    checksum = short(backup["created"])
    for file in backup["files"]:
        digest = hashlib.sha256(file["text"].encode()).hexdigest()
        checksum = short(f"{checksum} {file['path']} {digest}")
    return json.dumps({**backup, "checksum": checksum})


class Moved:
    def save(self, home=None, **options):
        self.file = self.scratch / "saved.backup"
        return (home or self.home).run("backup", "save", self.file, **options)

    def move(self):
        self.save()
        laptop = self.new_home("nobody", "laptop")
        laptop.run("backup", "load", self.file)
        return laptop


class Moving(Moved, PairCase):
    def test_everything_arrives_and_plays_on(self):
        (self.scratch / "shared").mkdir()
        folder = "--folder", self.scratch / "shared"
        self.begin("--clock", "3d", *folder, accept=folder)
        self.alice.configure({"name": "alice", "remind.before": "2d"})
        self.alice.run("route", "--default", "add", *folder)
        self.alice.run("move", "3")
        self.alice.run("plan", "4", "3/9")
        for name in "over", "gone":
            self.alice.run("new", "Zoë", "李", "--name", name)
        self.alice.run("resign", "over")
        self.alice.file("gone").write_bytes(b"\xff\0 damaged")
        self.alice.run("remove", "gone")
        self.alice.run("sync")
        laptop = self.move()
        self.assertEqual(files(laptop), files(self.alice))
        self.assertGreater(len(files(laptop)), 9)
        listings = [len(list(home.path.rglob("*.listing"))) for home in (self.alice, laptop)]
        self.assertEqual(listings, [1, 0])
        for path in self.file, *filter(lambda path: path.is_file(), laptop.path.rglob("*")):
            self.assertEqual(path.stat().st_mode & 0o777, 0o600, path)
        self.bob.run("sync")
        self.bob.run("move", "4")
        self.assertEqual(laptop.json("sync")[0]["last_move"], "3/9")
        self.assertEqual(self.bob.json("sync")[0]["ply"], 3)

    def test_a_store_of_format_1_moves_by_a_pipe_into_two_folders(self):
        shutil.copytree(ROOT / "tests/compat/1/alice", self.alice.path)
        laptop = self.new_home("nobody", "laptop")
        laptop.env.update(GRASSHOPPER_HOME=None, HOME=str(laptop.path))
        laptop.run("backup", "load", "-", input=self.alice.run("backup", "save", "-").out)
        self.assertTrue((laptop.path / ".config/grasshopper/default.routes").exists())
        for words in ["verify"], ["contact"], ["config", "list"], ["restore"]:
            self.assertEqual(laptop.json(*words), self.alice.json(*words))

    def test_saving_names_a_damaged_file_keeps_the_rest_and_never_wipes_a_backup(self):
        for name in "sound", "broken":
            self.alice.run("new", "a", "b", "--name", name)
        self.alice.file("broken").write_text("{")
        (self.scratch / "saved.backup").write_text("readable by all")
        self.assertIn("matches/broken.json", self.save(status=4).err)
        self.assertEqual(self.file.stat().st_mode & 0o777, 0o600)
        self.assertIn("backup load", self.save(self.bob, status=1).err)
        self.assertEqual(self.bob.json("backup", "load", self.file)["added"], 1)

    def test_saving_replaces_no_file_of_the_store_and_asks_before_any_other(self):
        self.begin()
        notes = self.scratch / "notes"
        notes.write_text("precious")
        before = files(self.alice)
        error = self.alice.refused("backup", "save", self.alice.path / "key")
        self.assertIn("part of your data folder", error["message"])
        asked = self.alice.on_terminal("backup", "save", notes, typed="no\n")
        self.assertIn("Replace it?", asked.out)
        self.assertEqual((files(self.alice), notes.read_text()), (before, "precious"))
        self.alice.on_terminal("backup", "save", notes, typed="yes\n")
        self.assertIn("checksum", json.loads(notes.read_text()))


class Replacing(Moved, PairCase):
    """The old backup may be the only copy of what the store has lost."""

    def setUp(self):
        super().setUp()
        self.begin("--webhook", self.receiver().url)
        self.alice.run("new", "c", "d")
        self.save()

    def check_kept(self, home, cause, status=1):
        before = self.file.read_bytes()
        said = self.save(home, status=status).err
        self.assertRegex(said, f"is not replaced.*{cause}.*\nhint: .*another name")
        self.assertEqual(self.file.read_bytes(), before)

    def test_what_the_store_has_lost_is_kept_until_it_is_loaded(self):
        for pattern, cause in (
            ("key", "signing key"),
            ("c-d.json", "the match c-d"),
            ("*.ledger", "ledger"),
        ):
            with self.subTest(pattern):
                path = next(self.alice.path.rglob(pattern))
                path.unlink()
                self.check_kept(self.alice, cause)
                path.write_text("damaged")
                self.check_kept(self.alice, cause, status=4)
                self.alice.run("backup", "load", self.file)
                self.save()

    def test_another_store_does_not_replace_it(self):
        laptop = self.new_home("alice", "laptop")
        laptop.run("new", "c", "d")
        self.check_kept(laptop, "this device has none")
        self.check_kept(self.bob, "another signing key")
        self.file.unlink()
        self.save(laptop)
        namesake = self.new_home("alice", "third")
        namesake.run("new", "c", "d")
        self.check_kept(namesake, "the match c-d")

    def test_a_device_that_is_behind_does_not_replace_it(self):
        laptop = self.move()
        laptop.run("move", "c-d", "3")
        self.save(laptop)
        self.check_kept(self.alice, "turns of c-d")

    def test_nor_does_one_that_has_played_on_differently(self):
        for name in "c-d", "alice-bob":
            self.file.unlink()
            self.save()
            laptop = self.new_home("alice", name)
            laptop.run("backup", "load", self.file)
            laptop.run("move", name, "3")
            self.save(laptop)
            self.alice.run("move", name, "5")
            self.check_kept(self.alice, f"another history of {name}")

    def test_matches_that_went_on_or_were_renamed_ended_or_removed_are_no_loss(self):
        for command in "move c-d 3", "rename c-d e", "resign e", "remove e", "contact remove bob":
            self.alice.run(*command.split())
            self.save()
        self.alice.file("alice-bob").write_text("{")
        self.alice.run("remove", "alice-bob")
        self.assertIn("Saved 0 matches", self.save().out)

    def test_a_file_that_may_hold_a_key_or_a_match_is_kept_in_any_form(self):
        text = self.file.read_text()
        for contents in (
            text[:-300].encode(),
            text.replace('"format":\t1,\n\t"written', '"format":\t9,\n\t"written').encode(),
            gzip.compress(text.encode()),
            (self.alice.path / "key").read_bytes(),
            self.alice.file("c-d").read_bytes(),
        ):
            self.file.write_bytes(contents)
            self.check_kept(self.alice, "may hold a key or a match")
        self.file.write_bytes(text.replace("\n", "\r\n").encode("utf-16"))
        self.check_kept(self.bob, "another signing key")
        self.save()

    def test_a_backup_without_the_key_says_so(self):
        (self.alice.path / "key").unlink()
        self.file.unlink()
        done = self.save(status=4)
        self.assertRegex(done.err, "signing key .* is missing")
        self.assertNotIn("key", done.out)


class Guests(Moved, GuestCase):
    def test_an_old_mail_is_answered_on_the_new_machine_and_no_reply_is_taken_twice(self):
        self.invite()
        self.answer("3")
        self.answer("Lovely weather")
        self.home.run("move", "4")
        maildir, self.home = self.home.maildir, self.move()
        self.home.maildir = maildir
        (cursor,) = self.home.path.rglob("*.mark")
        cursor.unlink()
        self.assertEqual(self.answer("3/9")["ply"], 3)
        self.assertEqual(self.home.run("log").out.count("Lovely weather"), 1)


class Merging(Moved, PairCase):
    def setUp(self):
        super().setUp()
        self.hook = self.receiver()
        self.begin("--webhook", self.hook.url)
        self.laptop = self.move()

    def load(self, source, target):
        self.save(source)
        return target.json("backup", "load", self.file)

    def test_the_longer_copy_wins_and_loading_again_changes_nothing(self):
        self.laptop.run("move", "3")
        self.laptop.run("plan", "4", "3/9")
        self.assertEqual(self.load(self.laptop, self.alice)["updated"], 1)
        self.assertEqual(self.alice.json("plan", "list")["plans"], [["bar/4", "3/9"]])
        self.assertEqual(self.alice.json("status", "bob")["delivery"], "delivered")
        before = files(self.alice)
        self.assertEqual(self.load(self.laptop, self.alice)["known"], 1)
        self.assertEqual(files(self.alice), before)

    def test_an_older_backup_takes_nothing_away(self):
        self.alice.run("move", "3")
        self.alice.run("new", "c", "d")
        self.alice.configure({"name": "Alice", "mail.smtp": "smtps://here.test"})
        before = files(self.alice)
        self.alice.run("backup", "load", self.file)
        self.assertEqual(files(self.alice), before)

    def test_names_settings_and_histories_that_differ_stay_as_they_are_here(self):
        for home, move in (self.alice, "3"), (self.laptop, "4"):
            home.run("move", move)
            home.run("new", "c", "d")
            home.configure({"name": f"n{move}", "mail.smtp": f"smtps://h{move}.test"})
        self.laptop.configure({"net.timeout": 5, "mail.user": "laptop", "key.shared": "no"})
        notes = " ".join(self.load(self.laptop, self.alice)["notes"])
        self.assertRegex(notes, "name differs.*mail settings differ.*alice-bob stays")
        self.assertEqual(
            {state["match"]: state["last_move"] for state in self.alice.json("status")},
            {"alice-bob": "bar/3", "c-d": None, "c-d-2": None},
        )
        settings = self.alice.json("config", "list")
        self.assertEqual(
            [settings[key] for key in ("name", "net.timeout", "mail.user", "key.shared")],
            ["n3", "5", None, None],
        )

    def test_damaged_files_are_replaced_and_kept(self):
        for pattern in "key", "*.ledger", "alice-bob.json":
            next(self.alice.path.rglob(pattern)).write_text("damaged " + pattern)
        self.alice.run("backup", "load", self.file)
        self.assertEqual(self.alice.json("move", "3")["delivery"], "delivered")
        self.assertEqual(sum(b"damaged" in text for text in files(self.alice).values()), 3)


class LaterChoices(Moved, PairCase):
    """What the user has chosen or removed since a backup stands when that is loaded."""

    def setUp(self):
        super().setUp()
        self.hook = self.receiver()
        self.begin("--webhook", self.hook.url)
        self.exchange("3")

    def load(self):
        return " ".join(self.alice.json("backup", "load", self.file)["notes"])

    def test_a_cleared_plan_and_a_removed_route_stay_away(self):
        self.alice.run("plan", "4", "5")
        self.save()
        self.alice.run("plan", "clear")
        self.alice.run("route", "remove", "1")
        self.assertIn("alice-bob has other routes there", self.load())
        self.exchange("4")
        state = self.alice.json("status", "bob")
        self.assertEqual((state["ply"], state["routes"]), (2, []))

    def test_they_stay_away_although_the_backup_is_further_on(self):
        self.alice.run("plan", "4", "5", "6", "1")
        laptop = self.move()
        laptop.run("receive", input=self.bob.json("move", "4")["code"])
        self.save(laptop)
        self.alice.run("plan", "clear")
        self.alice.run("route", "remove", "1")
        self.load()
        state = self.alice.json("plan", "bob", "list")
        self.assertEqual((state["ply"], state["plans"], state["routes"]), (3, [], []))

    def test_an_invitation_that_was_accepted_elsewhere_brings_its_routes(self):
        self.alice.run("receive", input=self.bob.json("invite", "alice", "--name", "m")["code"])
        laptop = self.move()
        laptop.run("accept", "m", "--webhook", self.receiver().url)
        self.save(laptop)
        self.load()
        routes = [home.json("status", "m")["routes"] for home in (self.alice, laptop)]
        self.assertEqual(routes[0], routes[1])
        self.assertTrue(routes[0])

    def test_a_removed_match_stays_removed_and_a_restored_one_stays_restored(self):
        self.save()
        self.alice.run("rename", "alice-bob", "m")
        self.alice.run("remove", "m")
        self.assertIn("alice-bob has been removed here", self.load())
        self.assertEqual(self.alice.json("status", "--all"), [])
        self.save()
        self.alice.run("restore", "m")
        self.load()
        self.assertEqual(self.alice.json("restore"), [])
        self.alice.run("say", "m", "later")
        self.alice.run("remove", "m")
        self.load()
        self.alice.run("restore", "m")
        self.assertIn("later", self.alice.run("log", "m").out)

    def test_a_match_that_was_removed_for_its_damage_comes_back(self):
        self.save()
        path = self.alice.file("alice-bob")
        path.write_text(path.read_text()[:-40])
        self.alice.run("remove", "alice-bob")
        self.load()
        self.assertEqual(self.alice.json("status", "bob")["ply"], 1)

    def test_an_event_that_has_gone_on_or_been_removed_is_not_set_back(self):
        for name in "cup", "shield":
            self.alice.run("event", "new", name, "alice", "computer:1")
        self.save()
        self.alice.run("event", "start", "cup")
        self.alice.run("event", "remove", "shield")
        self.assertEqual(self.load(), "")
        events = [(state["event"], state["phase"]) for state in self.alice.json("event")]
        self.assertEqual(events, [("cup", "playing")])

    def test_settings_default_routes_and_contacts_stay_as_they_were_left(self):
        self.alice.configure({"claim.auto": "yes", "confirm.moves": "yes"})
        self.alice.run("route", "--default", "add", "--webhook", self.hook.url)
        for name in "carol", "dave":
            self.alice.run("contact", "add", name, "--webhook", self.hook.url)
        self.save()
        config = self.alice.path / "config"
        config.write_text(config.read_text().replace("confirm", "#confirm"))
        for command in (
            "config unset claim.auto",
            "route --default remove 1",
            "contact remove carol",
            "contact remove dave 1",
        ):
            self.alice.run(*command.split())
        before = files(self.alice)
        self.assertRegex(self.load(), "claim.auto differs.*--default.*carol has been forgotten")
        self.assertEqual(files(self.alice), before)
        self.assertEqual([person["name"] for person in self.alice.json("contact")], ["bob", "dave"])
        self.alice.configure({"claim.auto": "no"})
        self.assertEqual(config.read_text(), "claim.auto = no\n#confirm.moves = yes\n")


class Refusing(Moved, PairCase):
    def test_a_bad_file_is_refused_with_its_cause_and_nothing_is_written(self):
        self.begin()
        self.save()
        text = self.file.read_text()
        good = json.loads(text)
        self.assertEqual(json.loads(with_checksum(good)), good)

        def with_file(path, text="x"):
            return with_checksum({**good, "files": good["files"] + [dict(path=path, text=text)]})

        match = self.alice.file("alice-bob").read_text()
        laptop = self.new_home("alice", "laptop")
        for contents, cause in (
            (text[:-300], "damaged, cut short or no backup"),
            ("", "damaged, cut short or no backup"),
            (match, "not a backup"),
            (text.replace("secret-key ", "secret-key A"), "checksum"),
            (with_checksum({**good, "format": 2}), "newer format 2"),
            (with_file("matches/z.json", match.replace('"accept"', '"decline"')), "matches/z.json"),
            (with_file("matches/alice-bob.json", match), "twice"),
            *(
                (with_file(path), "no file of ours")
                for path in (
                    "../escape",
                    f"{self.scratch}/escape",
                    "matches/../../escape.json",
                    "private/../key",
                    "lock",
                    "removed/...1.removed",
                )
            ),
        ):
            self.file.write_text(contents)
            error = laptop.refused("backup", "load", self.file)
            self.assertIn(cause, error["message"])
            self.assertFalse(laptop.path.exists())
        self.assertEqual(list(self.scratch.glob("escape*")), [])
        self.file.write_bytes(text.replace("\n", "\r\n").encode("utf-16"))
        before = files(self.bob)
        self.assertIn(
            "another signing key", self.bob.refused("backup", "load", self.file)["message"]
        )
        self.assertEqual(files(self.bob), before)
        laptop.run("backup", "load", self.file)
