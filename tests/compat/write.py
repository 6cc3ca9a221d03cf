"""Writes a release's fixture with the program as built: python3 -m tests.compat.write N

It replaces a fixture of the same version, and no other. Its keys and secrets are for tests only.
Its stores have a .gitignore, so add it with `git add --force`.
"""

import datetime
import email.utils
import json
import shutil
import sys

from tests.compat.stage import RELAY, SITE, StageCase
from tests.harness import ABOUT_TO_WIN, ROOT, SHORT_GAME, SHORT_SETUP

from tests.mailing import parse, reply


class Writer(StageCase):
    def keep(self, name, text):
        path = self.folder / name
        path.write_bytes(text.encode() if isinstance(text, str) else bytes(text))
        return path

    def keep_json(self, name, value):
        self.keep(name, json.dumps(value, ensure_ascii=False) + "\n")

    def keep_code(self, name, state):
        return self.keep(name, state["code"])

    def reply_of(self, guest, text, about=""):
        """To the latest mail on that."""
        mails = [parse(path.read_bytes()) for path in sorted(self.sent.iterdir())]
        address, date = f"{guest}@game.test", email.utils.format_datetime(self.now)
        mail = [mail for mail in mails if mail["To"] == address and about in mail["Subject"]][-1]
        answer = reply(mail, text, sender=address, headers={"Date": date})
        answer.replace_header("Message-ID", f"<{guest}.{len(mails)}@game.test>")
        return answer

    def set_up_account(self):
        self.sent, maildir = self.scratch / "sent", self.scratch / "maildir"
        for folder in self.sent, maildir / "new", maildir / "cur":
            folder.mkdir(parents=True)
        sendmail = f"cat >{self.sent}/$((1000 + $(ls {self.sent} | wc -l))); :"
        self.alice.configure({"mail.from": "alice@game.test", "mail.sendmail": sendmail})
        self.alice.configure({"mail.maildir": maildir, "link.page": SITE, "link.relay": RELAY})

    def take_holiday(self):
        """It is over when the first game begins."""
        until = self.now + datetime.timedelta(minutes=1)
        self.alice.run("pause", "--all", f"--until={until:%F %R}")

    def write_local_matches(self):
        alice = self.alice
        terms = "--clock=365d+1d", "--leave=30", "--auto-pass"
        alice.run("new", "alice", "花子", "--name", "live", *terms)
        alice.run("move", "live", "3", "--say", "Grüße")
        for line in (
            "move live 4",
            "takeback live ask",
            "takeback live accept --as=black",
            "pause live --until=1d",
            "resume live",
            "move live 5",
            "draw live offer --as=black",
            "draw live decline --as=white",
            "say live hm --as=black",
            "plan live 6 5/11",
            "new computer:2 alice --name=engine",
            "new a b --name=gone",
            "remove gone",
            "new ann ben --name=given-up --series=4games",
            "resign given-up --series",
        ):
            alice.run(*line.split())
        alice.run("new", "alice", "carol", "--name", "finished", *SHORT_SETUP)
        alice.play(*SHORT_GAME["moves"], match="finished")

    def write_remote_match(self):
        alice, bob, keep = self.alice, self.bob, self.keep_code
        bob.run("receive", keep("1-invitation.txt", alice.json("invite", "bob", "--name=remote")))
        alice.run("receive", keep("2-acceptance.txt", bob.json("accept")))
        alice.run("receive", keep("3-move.txt", bob.json("move", "3", "--say", "hello")))
        bob.run("receive", keep("4-move.txt", alice.json("move", "remote", "4")))
        keep("5-unreceived.txt", bob.json("move", "3/9"))
        keep("whole.txt", bob.json("code", "--all"))

    def write_fork(self):
        self.bob.run("receive", input=self.alice.json("invite", "bob", "--name=forked")["code"])
        self.alice.run("receive", input=self.bob.json("accept", "forked")["code"])
        copy = self.device("bob", "copy")
        shutil.copytree(self.bob.path, copy.path)
        self.alice.run("receive", input=self.bob.json("say", "forked", "one")["code"])
        self.alice.run("receive", input=copy.json("say", "forked", "other")["code"], status=1)

    def write_people(self):
        """Carol has started afresh, and has since been renamed and blocked."""
        for name in "carol-before", "carol-after":
            carol = self.device("carol", name)
            carol.run("invite", "alice", "--name", name)
            self.alice.run("receive", input=carol.json("say", "early")["code"])
            carol.run("receive", input=self.alice.json("accept", name, "--yes")["code"])
            self.alice.run("receive", input=carol.run("code").out)
        self.alice.run("contact", "rename", "carol", "caro")
        self.alice.run("contact", "block", "caro")

    def write_series(self):
        """Alice has won the first game. Bob's move in the second lies on the relay."""
        terms = "--series=2", "--clock=3d", "--position", ABOUT_TO_WIN, "--webhook", f"ntfy+{RELAY}"
        invitation = self.alice.json("invite", "bob", "--name=series", "--as=white", *terms)
        self.bob.run("receive", self.keep_code("series-invitation.txt", invitation))
        self.bob.run("accept", "series")
        self.alice.run("sync")
        self.alice.run("move", "series", "19/off")
        self.sync_both()
        for number, name in (1, "series"), (2, "series-2"):
            self.keep_code(f"series-{number}-whole.txt", self.bob.json("code", name, "--all"))

    def write_guest_match(self):
        self.alice.run("invite", "dave", "--guest", "--mail", "dave@game.test", "--name=guest")
        self.alice.run("receive", self.keep("guest-handled.eml", self.reply_of("dave", "board")))
        self.keep("guest-reply.eml", self.reply_of("dave", "3"))

    def write_event(self):
        """It has every kind of player and of decision. Add a new one here."""
        alice, bob, keep = self.alice, self.bob, self.keep_code
        terms = "--open", "--clock=3d", "--webhook", f"ntfy+{RELAY}"
        invitation = keep(
            "event-1-invitation.txt", alice.json("event", "new", "cup", "alice", *terms)
        )
        namesake = self.new_home("bob", "namesake")
        namesake.env = {**bob.env, "GRASSHOPPER_HOME": str(namesake.path)}
        for home, status in (namesake, 1), (bob, 0):
            home.run("receive", invitation)
            joining = keep("event-2-joining.txt", home.json("event", "join", "cup"))
            alice.run("receive", joining, status=status)
        players = "gus=gus@game.test", "lin=link", "computer:1", "zed"
        alice.run("event", "add", "cup", *players)
        for verb in "withdraw", "reopen", "withdraw":
            alice.run("event", verb, "cup", "zed")
        self.links["event guest"] = alice.json("event", "start", "cup")["links"]["lin"]
        self.links["table"] = alice.json("event", "link", "cup")["url"]
        self.sync_both()
        alice.run("resign", "cup-alice-bob")
        alice.run("event", "rule", "cup", "cup-gus-lin", "draw")
        keep("event-3-decisions.txt", alice.json("event", "code", "cup"))
        self.keep("event-reply.eml", self.reply_of("gus", "3", "Your move against alice"))

    def write_links(self):
        alice = self.alice
        invited = alice.json("invite", "erin", "--guest", "--link", "--name=linked", "--clock=3d")
        self.links["guest"] = invited["url"]
        self.links["mine"] = alice.json("link", "live", "--mine")["url"]
        self.links["watch"] = alice.json("link", "linked", "--watch")["url"]
        self.links["revoked"] = alice.json("link", "remote", "--watch")["url"]
        alice.run("link", "remote", "--watch", "--revoke")
        self.holder(invited["url"]).tap("move", "bar/3")
        alice.run("sync")
        alice.run("move", "linked", "4")

    def leave_on_their_way(self):
        erin = self.holder(self.links["guest"])
        self.keep("tap.txt", erin.write("remark", "Grüße") + "\n")
        erin.tap("move", "3/9")
        self.bob.run("move", "series-2", "19/off")

    def put_stores_in_order(self):
        alice = self.alice
        alice.run("config", "unset", "mail.maildir")
        alice.configure(
            {"name": "alice", "mail.sendmail": "cat >/dev/null; :", "remind.before": "2d,3h"}
        )
        alice.configure({"key.shared": "yes"})
        alice.run("route", "--default", "add", "--mail", "watcher@game.test")
        self.sync_both()
        alice.run("status", "--waiting")

    def keep_stores(self):
        alice = self.alice
        alice.run("backup", "save", self.folder / "alice.backup")
        names = [state["match"] for state in alice.json("status", "-a")]
        self.keep_json("logs.json", {name: alice.json("log", name) for name in names})
        shown = {
            "alice": ["event status cup", "contact list", "status --waiting", "stats"],
            "bob": ["event status cup", "contact list", "status --all"],
        }
        for home in self.homes:
            lines = shown[home.path.name]
            shown[home.path.name] = {line: home.json(*line.split()) for line in lines}
            ignore = shutil.ignore_patterns("lock")
            shutil.copytree(home.path, self.folder / home.path.name, ignore=ignore)
        self.keep_json("shown.json", shown)
        self.keep_json("links.json", self.links)
        self.keep_json("relay.json", self.relay.messages)

    def write(self):
        self.folder, self.links = self.scratch / "fixture", {}
        self.folder.mkdir()
        for minutes, step in enumerate(
            (
                self.set_up_account,
                self.take_holiday,
                self.write_local_matches,
                self.write_remote_match,
                self.write_fork,
                self.write_people,
                self.write_guest_match,
                self.write_series,
                self.write_event,
                self.write_links,
                self.put_stores_in_order,
                self.leave_on_their_way,
                self.keep_stores,
            )
        ):
            self.set_clocks(minutes)
            step()

    def replace(self, target):
        sample = target / "alice/matches/live.json"
        old = sample.exists() and json.loads(sample.read_text())["written_by"]
        if old and old != self.alice.json("--version")["version"]:
            sys.exit(f"{target} is of release {old}, and stays. Give the next number.")
        self.write()
        shutil.rmtree(target, ignore_errors=True)
        shutil.copytree(self.folder, target)


if __name__ == "__main__":
    (number,) = sys.argv[1:]
    writer = Writer()
    writer.setUp()
    try:
        writer.replace(ROOT / "tests/compat" / str(int(number)))
    finally:
        writer.doCleanups()
