"""Every example in the README and the manual, typed into a shell. Hosts become loopback servers."""

import configparser
import json
import re
import subprocess

from tests.harness import BUILD, PROGRAM, ROOT, START, Case
from tests.imap_server import ImapServer
from tests.mailing import PASSWORD, GuestCase, MailCase, sentences
from tests.manual import PAGES, example, examples
from tests.relay import Relay

STEP = re.compile(r"^(\w*)\$ ((?:.*\\\n)*.*)\n((?:(?!\w*\$ ).*\n)*)", re.M)

# How the examples begin that are not typed at a prompt, and the file that tests each.
OTHERS = {
    "make deps demo": ".ci/run",
    "*/10 ": "tests/cli/test_examples.py",
    "# grasshopper.service": "tests/cli/test_examples.py",
    '[Game "Grasshopper"]': "tests/cli/test_examples.py",
    '[{"id"': "tests/interop/test_relays.py",
    '{\n  "format"': "tests/cli/test_examples.py",
    "hops()": "tests/interop/test_shells.py",
}
COMMANDS = "man/grasshopper.1"  # test_manual.py runs each of its examples in a home of its own
POSITION = r"[.wbWB/]{27}:\S+\n"
FORM = r".*\b(STATE|FORMAT|VERSION|LINK)\b"  # the syntax of a message, which is no example


class Pages(MailCase):
    """A page is one story. `receive` is pasted the last code, and ~/Sync/games is ~/games."""

    def setUp(self):
        super().setUp()
        self.relay, self.imap, self.homes = Relay(), ImapServer(self.authority), {}
        for stop in self.relay.stop, self.imap.server_close, self.imap.shutdown:
            self.addCleanup(stop)
        self.desk = self.scratch / "desk"
        (self.desk / "Sync/games").mkdir(parents=True)
        (self.desk / "games").symlink_to("Sync/games")
        subprocess.run(
            [self.need("git"), "init", "-q", "--bare", self.desk / "games.git"], check=True
        )
        for name, script in ("pass", f"echo '{PASSWORD}'"), ("notify-send", 'echo "$1" >>notified'):
            (self.desk / name).write_text(f"#!/bin/sh\n{script}\n")
            (self.desk / name).chmod(0o755)

    def home_of(self, user):
        if user not in self.homes:
            home = self.homes[user] = self.new_home(user or "ann", f"reader-{user}")
            home.env.update(PATH=f"{BUILD}:{self.desk}:{home.env['PATH']}", HOME=str(self.desk))
            home.env["GIT_ALLOW_PROTOCOL"] = "file"
        return self.homes[user]

    def on_loopback(self, line):
        line = re.sub(r"--git \S+", f"--git {self.desk}/games.git", line)
        line = line.replace("https://hooks.slack.com", "slack+https://hooks.slack.com")
        servers = dict(https=self.relay.root, smtps=self.smtp.url, imaps=self.imap.url)
        return re.sub(r"(\w+)://[\w.]+", lambda url: servers[url[1]], line)

    def follow(self, page):
        """Returns all that is printed."""
        return self.type("".join(filter(STEP.match, examples(page))))

    def type(self, session):
        printed = code = ""
        for user, line, shown in STEP.findall(session):
            done = subprocess.run(
                ["sh", "-c", self.on_loopback(line)],
                input=code if line.startswith("grasshopper receive") else "",
                env=self.home_of(user).env,
                cwd=self.desk,
                capture_output=True,
                text=True,
                timeout=120,
            )
            self.assertEqual(done.returncode, 0, f"{line}\n{done.stderr}")
            self.assertIn(shown, done.stdout, line)
            code = done.stdout if "BEGIN GRASSHOPPER" in done.stdout else code
            printed += done.stdout
        return printed

    def test_the_readme(self):
        self.follow("README.md")
        self.assertEqual(self.homes["bob"].json("status", "alice-bob", "--fetch")["ply"], 2)
        self.assertIn("bar/4", self.relay.requests[-1].body.decode())

    def test_the_readmes_ways_to_play(self):
        home = self.home_of("")
        self.give_account(home)
        home.configure({"link.page": f"{self.relay.root}/play.html", "link.relay": self.relay.root})
        ways = re.findall(r"\| `(grasshopper .*?)` \|", (ROOT / "README.md").read_text())
        self.type("".join(f"$ {way}\n" for way in ways))
        self.assertEqual(len(home.json("status")) + len(home.json("event", "status")), len(ways))
        self.assertEqual(self.last_mail()["To"], "fay@example.net")

    def test_the_readmes_match_file_is_that_of_its_first_game(self):
        self.follow("README.md")
        path = self.homes[""].path / "matches/ann-ben.json"
        shown, written = example("README.md", '{\n  "format"'), path.read_text()
        varying = r'"(id|nonce|created|time)": ?"[^"]*"'
        self.assertEqual(re.sub(varying, "", shown), re.sub(varying, "", written))
        path.write_text(shown)
        self.assertEqual(self.homes[""].json("status", "ann-ben")["id"], json.loads(shown)["id"])

    def test_json(self):
        state = self.follow("man/grasshopper.5").splitlines()[-1]
        self.assertEqual(json.loads(state)["last_move"], "bar/3")

    def test_chats_and_alerts(self):
        self.follow("man/grasshopper-chat.7")
        self.assertEqual(len(self.relay.requests), 2)
        self.assertIn("YOUR-TOPIC", self.homes[""].run("config", "get", "notify.webhook").out)

    def test_clocks(self):
        self.assertIn("paus", self.follow("man/grasshopper-clocks.7").lower())
        self.assertEqual(self.homes["bob"].json("status", "alice")["phase"], "playing")

    def test_keys(self):
        self.follow("man/grasshopper-keys.7")
        self.assertEqual(self.homes["laptop"].matches(), self.homes["alice"].matches())

    def test_the_engine(self):
        self.assertIn("draw", self.follow("man/grasshopper-engine.7").splitlines()[-2].lower())

    def test_the_rules(self):
        moves = self.follow("man/grasshopper.6")
        self.assertIn("8/ 13 14 16 17 18", moves)
        self.assertNotIn("2/", moves)

    def test_the_post(self):
        self.follow("man/grasshopper-post.7")
        phases = {state["match"]: state["phase"] for state in self.homes["alice"].json("status")}
        self.assertEqual(phases.pop("alice-erin"), "invited")  # no code was pasted back
        self.assertEqual(list(phases.values()), ["playing"] * 3)

    def test_links(self):
        printed = self.follow("man/grasshopper-link.7")
        self.assertEqual(set(re.findall(r"html#1\.(\w+)", printed)), {"guest", "mine", "watch"})

    def test_mail(self):
        self.home_of("").configure({"tls.ca-file": self.authority})
        self.follow("man/grasshopper-mail.7")
        self.assertIn("bar/3", "".join(map(sentences, self.smtp.mails)))
        self.assertEqual(self.homes[""].json("contact", "show", "bob")["guest"], "bob@example.com")
        self.assertGreater(self.imap.count("STATUS"), 0)

    def test_events(self):
        self.give_account(self.home_of("olga"))
        self.homes["olga"].configure(
            {"link.page": f"{self.relay.root}/play.html", "link.relay": self.relay.root}
        )
        self.follow("man/grasshopper-events.7")
        games = self.homes["olga"].json("event", "status", "cup")["games"]
        notes = sorted(game["note"] for game in games if game.get("note"))
        self.assertEqual((len(games), notes), (15, ["forfeit"] * 5 + ["ruling"]))
        self.assertIn("<script", (self.desk / "cup.html").read_text())

    def test_no_example_goes_untested(self):
        for page in PAGES:
            for text in examples(page):
                start = next(filter(text.startswith, OTHERS), None)
                if start:
                    own_table = OTHERS[start].endswith("test_examples.py")
                    tests = (ROOT / OTHERS[start]).read_text().replace("\\n", "\n")
                    self.assertGreater(tests.count(start), own_table)
                elif STEP.match(text):
                    followed = f'follow("{page}")' in (ROOT / __file__).read_text()
                    self.assertTrue(followed or page == COMMANDS, page)
                else:
                    self.assertTrue(re.match(f"{POSITION}|{FORM}", text), f"{page}: {text}")


class Files(Case):
    def test_cron_and_systemd_fetch_a_turn_with_a_bare_environment(self):
        units = configparser.ConfigParser()
        units.read_string(example("man/grasshopper-post.7", "# grasshopper.service"))
        cron = example("man/grasshopper-post.7", "*/10 ").split(" ", 5)[5]
        bob = self.new_home("bob")
        self.home.run("invite", "bob", "--folder", self.scratch)
        bob.run("accept", "--folder", self.scratch)
        kept = {key: value for key, value in self.home.env.items() if "_" in key}
        for command, remark in (cron, "one"), (units["Service"]["ExecStart"], "two"):
            bob.run("say", remark)
            words = command.replace("/usr/local/bin/grasshopper", PROGRAM).split()
            self.assertIn(f'"{remark}"', subprocess.check_output(words, env=kept, text=True))
            self.assertEqual(subprocess.check_output(words, env=kept), b"")

    def test_the_record_is_what_it_exports_again(self):
        record = example("man/grasshopper.5", '[Game "Grasshopper"]')
        self.home.run("import", "-", input=record)
        self.assertEqual(self.home.run("export", "alice-bob").out, record)

    def test_every_position_is_one(self):
        positions = [text for page in PAGES for text in examples(page) if re.match(POSITION, text)]
        self.assertIn(START + "\n", positions)
        for position in positions:
            self.assertTrue(self.home.run("moves", "--position", position.strip()).out)


class Replies(GuestCase):
    def test_each_comes_to_what_the_table_says(self):
        table = (ROOT / "man/grasshopper-mail.7").read_text().split(".It Sy Reply")[1]
        rows = re.findall(r"^\.It (.*) Ta (.*)", table.split(".El")[0], re.M)
        self.assertEqual(len(rows), 5)
        for reply, result in rows:
            self.invite("--position", "..w.../....../....../......:w:13-14:0-0:-")
            state = self.answer(reply)
            asks = "did you mean" in sentences(self.last_mail()).lower()
            found = {
                "plays 3/9": state["last_move"] == "3/9",
                "offers a draw": bool(state["offers"]),
                "asks": asks,
                "is passed on": reply in self.said and state["ply"] == 0 and not asks,
            }
            self.assertEqual(" and ".join(filter(found.get, found)), result, reply)
            self.home.run("remove", "alice-bob")
