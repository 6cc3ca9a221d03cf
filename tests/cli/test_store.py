"""The store loses nothing."""

import json
import resource
import subprocess

from tests.harness import ABOUT_TO_WIN, PROGRAM, Case


class Saving(Case):
    def test_a_fault_at_any_step_of_a_move_leaves_a_whole_file(self):
        for fault in "KILL", "ENOSPC", "EIO":
            for env in self.each_fault(fault):
                name = self.home.json("new", "a", "b", "--position", ABOUT_TO_WIN)["match"]
                done = self.home.run("move", name, "off", status=None, env=env)
                ply = self.home.json("status", name)["ply"]
                self.assertIn((done.status, ply), [(0, 1), (4, 0), (4, 1), (-9, 0), (-9, 1)])
                if done.status == 4 and ply == 1:
                    self.assertIn("the change was made", done.err)
                self.home.run("move", name, "off", status=ply)
        self.home.run("verify")

    def test_a_full_disk_is_named_and_changes_nothing(self):
        self.home.run("new", "a", "b")
        error = self.home.refused(
            "move",
            "1",
            status=4,
            preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (99, 99)),
        )
        self.assertIn("a-b.json", error["message"])
        self.assertEqual(
            [path.name for path in self.home.file("a-b").parent.iterdir()], ["a-b.json"]
        )

    def race(self, commands):
        racers = [self.home.start(*command, "--json") for command in commands]
        return [(json.loads(racer.communicate()[0]), racer.returncode) for racer in racers]

    def test_six_racing_moves_are_all_kept(self):
        for _ in range(5):
            name = self.home.json("new", "a", "b")["match"]
            results = self.race(["move", name, point] for point in range(1, 7))
            self.assertEqual(sorted(state["ply"] for state, _ in results), [1, 2, 3, 4, 5, 6])
            self.assertEqual(self.home.json("status", name)["ply"], 6)

    def test_of_six_moves_for_one_ply_exactly_one_is_played(self):
        self.home.run("new", "a", "b")
        results = self.race(["move", point, "--ply", 0] for point in range(1, 7))
        self.assertEqual(sorted(status for _, status in results), [0, 1, 1, 1, 1, 1])

    def test_racing_new_matches_get_names_of_their_own(self):
        results = self.race([["new", "a", "b"]] * 6)
        self.assertEqual(len({state["match"] for state, _ in results}), 6)
        self.assertEqual(len(self.home.matches()), 6)

    def test_a_move_is_saved_even_if_nothing_can_be_printed(self):
        self.home.run("new", "a", "b")
        with open("/dev/full", "w") as full:
            self.assertIn("was saved", self.home.run("move", "1", stdout=full, status=4).err)
        closing = ["sh", "-c", '"$0" move 2 <&- >&- 2>&-', PROGRAM]
        self.assertEqual(subprocess.run(closing, env=self.home.env).returncode, 4)
        self.assertEqual(self.home.json("status", "a-b")["ply"], 2)


class Places(Case):
    def test_xdg_folders_are_used_and_private(self):
        home = self.scratch / "Zoë's home"
        env = {"GRASSHOPPER_HOME": None, "HOME": str(home), "XDG_DATA_HOME": "relative"}
        self.home.run("new", "a", "b", env=env)
        self.home.run("config", "set", "name", "a", env={**env, "XDG_CONFIG_HOME": f"{home}/etc"})
        self.assertTrue((home / ".local/share/grasshopper/matches/a-b.json").exists())
        self.assertTrue((home / "etc/grasshopper/config").exists())
        self.assertEqual([path for path in home.rglob("*") if path.stat().st_mode & 0o077], [])

    def test_without_a_home_the_message_says_what_to_set(self):
        error = self.home.refused("status", status=4, env={"GRASSHOPPER_HOME": None})
        self.assertIn("GRASSHOPPER_HOME", error["hint"])

    def test_a_home_that_cannot_be_written_exits_4(self):
        self.home.path.write_text("a file, not a folder")
        self.home.run("new", "a", "b", status=4)
        self.home.run("status", status=4)


class Reading(Case):
    def setUp(self):
        super().setUp()
        self.home.run("new", "Zoë", "bob", "--name", "mine")
        self.home.play("3", "4", "3/9")
        self.path = self.home.file("mine")
        self.text = self.path.read_text()

    def test_a_file_saved_by_an_editor_reads_the_same(self):
        state, data = self.home.json("status", "mine"), json.loads(self.text)
        for variant in (
            ("\ufeff" + self.text).encode(),
            self.text.replace("\n", "\r\n").encode(),
            self.text.replace("\n", "\r").encode(),
            ("\n\n" + self.text + "\n\n").encode(),
            self.text.encode("utf-16"),
            ("\ufeff" + self.text).encode("utf-16-be"),
            json.dumps(data, indent="\t", sort_keys=True).encode(),
        ):
            self.path.write_bytes(variant)
            self.assertEqual(self.home.json("status", "mine"), state)

    def test_damage_is_named_and_never_overwritten(self):
        self.home.run("new", "a", "b")
        for damaged, cause in (
            (b"", "ends before"),
            (self.text[:-9].encode(), "ends before"),
            (b"[]", "no format version"),
            (self.text.encode("latin-1"), "not UTF-8"),
            (self.text.encode() + bytes(9), "NUL"),
            (self.text.replace('"3/9"', '"3/13"').encode(), "entry 2 (3/13) is illegal"),
            (self.text.replace('"bob"', '"eve"').encode(), "header has been changed"),
            (self.text.replace('"n":2', '"n":3').encode(), "entry 3 stands where entry 2"),
            (self.text.replace('"seen":1', '"seen":9').encode(), "missing"),
            (self.text.replace('"move":"3', '"Move":"3').encode(), "not a move"),
            (self.text.replace('"id"', '"result": "white", "id"').encode(), "'result' is unknown"),
            (self.text.replace('"format": 3', '"format": 4').encode(), "newer format 4"),
            (self.text.encode() + b" " * (8 << 20), "limit of 8 MB"),
        ):
            self.path.write_bytes(damaged)
            for words in ["move", "mine", "1"], ["verify", "mine"]:
                message = self.home.refused(*words, status=4)["message"]
                self.assertIn(str(self.path), message)
                self.assertIn(cause, message)
            listing = self.home.run("status", status=4)
            self.assertIn("a-b", listing.out)
            self.assertIn("mine.json", listing.err)
        self.assertEqual(self.home.refused("new", "x", "y", "--name", "mine")["code"], "name-taken")
        self.home.run("verify", status=4)
        self.home.run("move", "a-b", "1")
        self.home.run("remove", "mine")
        self.assertEqual(self.home.json("verify"), {"sound": 1})

    def test_listing_never_reads_finished_matches(self):
        self.home.run("resign")
        self.home.file("mine").write_text("damaged")
        self.assertEqual(self.home.json("status"), [])
        self.home.run("status", "--all", status=4)
