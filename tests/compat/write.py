"""Writes the fixtures for a new format with the program as built: python3 -m tests.compat.write N

Those of a released format are never written again. Its keys are for tests only.
"""

import json
import shutil
import sys

from tests.harness import ROOT, SHORT_GAME, SHORT_SETUP
from tests.mailing import GuestCase, reply


def write_local_matches(alice):
    alice.run(
        "new", "alice", "花子", "--name", "live", "--clock=365d+1d", "--leave=30", "--auto-pass"
    )
    alice.run("move", "live", "3", "--say", "Grüße")
    for line in (
        "move live 4",
        "takeback live ask",
        "takeback live accept --as=black",
        "pause live --until=1d",
        "resume live",
        "move live 5",
        "draw live offer",
        "draw live decline --as=white",
        "say live hm",
        "plan live 6 5/11",
        "new computer:2 alice --name=engine",
        "new a b --name=gone",
        "remove gone",
    ):
        alice.run(*line.split())
    alice.run("new", "alice", "carol", "--name", "finished", *SHORT_SETUP)
    alice.play(*SHORT_GAME["moves"], match="finished")


def write_remote_match(alice, bob, folder):
    def keep(name, state):
        (folder / name).write_text(state["code"])
        return folder / name

    bob.run("receive", keep("1-invitation.txt", alice.json("invite", "bob", "--name", "remote")))
    alice.run("receive", keep("2-acceptance.txt", bob.json("accept")))
    alice.run("receive", keep("3-move.txt", bob.json("move", "3", "--say", "hello")))
    bob.run("receive", keep("4-move.txt", alice.json("move", "remote", "4")))
    keep("5-unreceived.txt", bob.json("move", "3/9"))
    keep("whole.txt", bob.json("code", "--all"))


def write_store(case, folder):
    alice, bob = case.home, case.new_home("bob")
    write_local_matches(alice)
    write_remote_match(alice, bob, folder)
    alice.run("invite", "dave", "--guest", "--mail", "bob@game.test", "--name", "guest")
    (folder / "guest-reply.eml").write_bytes(bytes(reply(case.last_mail(), "3")))
    for key in "mail.smtp", "mail.maildir", "mail.password-command", "tls.ca-file":
        alice.run("config", "unset", key)
    alice.configure(
        {"name": "alice", "mail.sendmail": "cat >/dev/null; :", "remind.before": "2d,3h"}
    )
    alice.run("route", "--default", "add", "--mail", "watcher@game.test")
    logs = {
        state["match"]: alice.json("log", state["match"]) for state in alice.json("status", "-a")
    }
    (folder / "logs.json").write_text(json.dumps(logs, ensure_ascii=False) + "\n")
    for home in alice, bob:
        shutil.copytree(
            home.path, folder / home.path.name, ignore=shutil.ignore_patterns("lock", "*.mark")
        )


if __name__ == "__main__":
    target = ROOT / "tests/compat" / sys.argv[1]
    target.mkdir()
    fixture = GuestCase()
    fixture.setUp()
    try:
        write_store(fixture, target)
    finally:
        fixture.doCleanups()
