"""Completion and the prompt recipe, typed into real shells."""

import subprocess
import tempfile

from tests.harness import BUILD, ROOT, TerminalCase
from tests.manual import example

SCRIPTS = ROOT / "cmd/completion"


class Shells(TerminalCase):
    def complete_a_move(self, shell, setup):
        self.home.run(
            "new", "alice", "bob", "--position", "..w.../....../....../.W....:w:11-14:0-0:-"
        )
        # A shell writes its history while it ends.
        shell_home = tempfile.TemporaryDirectory(ignore_cleanup_errors=True)
        self.addCleanup(shell_home.cleanup)
        self.home.env.update(PATH=f"{BUILD}:{self.home.env['PATH']}", HOME=shell_home.name)
        self.open_terminal(self.need(shell[0]), *shell[1:])
        self.type(f"{setup}; echo rea''dy", "ready")
        for keys, completed in (
            ("grasshopper takeb", "takeback"),
            ("\x15grasshopper move al", "move alice-bob"),
            ("20", "alice-bob 20/off"),
        ):
            self.tmux("send-keys", "-l", keys + "\t")
            self.see(completed)
        self.tmux("send-keys", "-l", "--", "--dry\t")
        self.see("--dry-run")
        self.tmux("send-keys", "-l", "\x15grasshopper move alice-bob 3/1\t\t")
        self.see("3/12")

    def test_bash(self):
        self.complete_a_move(["bash", "--norc"], f"source {SCRIPTS}/grasshopper.bash")

    def test_zsh(self):
        self.complete_a_move(["zsh", "-f"], f"fpath+={SCRIPTS}; autoload compinit; compinit -u")

    def test_fish(self):
        self.complete_a_move(["fish", "--no-config"], f"source {SCRIPTS}/grasshopper.fish")

    def test_the_manuals_prompt_counts_the_matches_that_wait(self):
        script = example("man/grasshopper.1", "hops()") + 'echo "${PS1@P}"'
        env = {**self.home.env, "PATH": f"{BUILD}:{self.home.env['PATH']}"}
        for expected in "", "[1] ", "[2] ":
            shown = subprocess.run(["bash", "-c", script], env=env, capture_output=True, text=True)
            self.assertEqual(shown.stdout, expected + "\n")
            self.home.run("new", "a", "b")
