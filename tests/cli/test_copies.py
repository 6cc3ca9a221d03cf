"""A store has each match once: two files would share a ledger and a key, and fork it."""

import shutil

from tests.harness import PairCase


class Copies(PairCase):
    def setUp(self):
        super().setUp()
        self.begin()
        self.exchange("3", "4")

    def test_a_match_that_came_again_is_not_restored_beside_itself(self):
        whole = self.bob.run("code", "--all").out
        self.alice.run("move", "5")
        self.alice.run("remove", "alice-bob")
        self.alice.run("receive", input=whole)
        for name in "alice-bob", "other":
            error = self.alice.refused("restore", "alice-bob", "--name", name)
            self.assertEqual(error["code"], "name-taken")
            self.assertIn("the same match as alice-bob", error["message"])
        removed = error["message"].split("'")[1]
        self.assertEqual(self.alice.json("receive", removed)["last_move"], "bar/5")
        self.assertEqual(self.alice.json("verify")["sound"], 1)

    def test_a_match_that_comes_again_keeps_its_routes_and_plans(self):
        hook = self.receiver()
        self.bob.run("route", "add", "--webhook", hook.url)
        self.bob.run("plan", "5", "6")
        self.bob.run("remove", "alice-bob")
        self.carry(self.alice, self.bob, "--all")
        self.bob.run("receive", input=self.alice.json("move", "5")["code"])
        self.assertEqual([post.json["data"]["last_move"] for post in hook.requests], ["bar/6"])

    def test_it_is_not_restored_beside_a_copy_in_the_archive(self):
        self.alice.run("remove", "alice-bob")
        self.bob.run("resign")
        self.carry(self.bob, self.alice, "--all")
        self.alice.run("status", "alice-bob")
        self.assertEqual(self.alice.file("alice-bob").parent.name, "archive")
        self.assertEqual(
            self.alice.refused("restore", "alice-bob", "--name", "other")["code"], "name-taken"
        )

    def test_verify_finds_a_second_copy_and_remove_mends_it(self):
        path = self.alice.file("alice-bob")
        shutil.copy(path, path.with_name("twin.json"))
        for words in [], ["alice-bob"], ["twin"]:
            self.assertIn("is the same match as", self.alice.run("verify", *words, status=4).err)
        self.alice.run("remove", "twin")
        self.assertEqual(self.alice.json("verify")["sound"], 1)

    def test_two_files_are_never_played_as_two_matches(self):
        path = self.alice.file("alice-bob")
        shutil.copy(path, path.with_name("alice-bob-LAPTOP.json"))
        for name in "alice-bob", "alice-bob-LAPTOP":
            error = self.alice.refused("move", name, "5", status=4)
            self.assertIn("is the same match as", error["message"])
        done = self.alice.run("status", "--waiting")
        self.assertEqual(done.out, "alice-bob\n")
        self.assertIn("alice-bob-LAPTOP is a second file", done.err)
        self.alice.run("receive", input=self.bob.json("resign")["code"])
        self.alice.refused("move", "alice-bob-LAPTOP", "5", status=4)
