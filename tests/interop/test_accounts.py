"""Two Unix accounts on one machine, with a folder that belongs to a group of both."""

import os
import shutil

from tests.harness import BUILD, SHORT_GAME, SHORT_SETUP, Case

GROUP = 64100


class Colleagues(Case):
    def account(self, name, number):
        """Returns a function that runs the program as that account, with a strict umask."""
        home = self.new_home(name)
        home.path.mkdir()
        os.chown(home.path, number, number)
        identity = dict(user=number, group=number, extra_groups=[GROUP], umask=0o077)

        def run(*words, **options):
            return home.run(*words, executable=self.scratch / "grasshopper", **identity, **options)

        run.home = home
        return run

    def setUp(self):
        super().setUp()
        if os.geteuid() != 0:
            self.skipTest("acting as other accounts needs root")
        self.scratch.chmod(0o755)
        for name in "grasshopper", "grasshopper-post":  # the build folder may be closed to them
            shutil.copy(BUILD / name, self.scratch)
        self.games = self.scratch / "games"
        self.games.mkdir()
        os.chown(self.games, 0, GROUP)
        self.games.chmod(0o1770)
        self.ann, self.ben = self.account("ann", 64101), self.account("ben", 64102)
        self.ann("invite", "ben", *SHORT_SETUP, "--folder", self.games)

    def test_they_start_with_one_command_each_and_play_a_whole_game(self):
        self.ben("accept", "--folder", self.games)
        for ply, move in enumerate(SHORT_GAME["moves"]):
            self.assertEqual((self.ann if ply % 2 else self.ben)("move", move).err, "")
        for player in self.ann, self.ben:
            self.assertIn("wins", player("status", "ann-ben").out)

    def test_one_who_points_at_the_others_store_is_told_what_to_do(self):
        theirs = self.ann.home.path
        for mode in 0o700, 0o777:
            theirs.chmod(mode)
            for words, env in (
                (["status"], {"GRASSHOPPER_HOME": str(theirs)}),
                (["move", "3"], {"GRASSHOPPER_HOME": str(theirs)}),
                (["accept", "--folder", theirs], None),
                (["receive", theirs], None),
            ):
                done = self.ben(*words, env=env, status=None)
                self.assertNotEqual(done.status, 0)
                self.assertIn("grasshopper invite NAME --folder DIR", done.err, (mode, words))
        self.assertEqual({path.stat().st_uid for path in theirs.rglob("*")}, {64101})
