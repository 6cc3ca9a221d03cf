"""Every command that writes is killed, or finds the disk full, at one step after another.

The store must stay sound. A sync, and running the command again unless it had reported success,
must then lead to all that an untroubled run does.
"""

import json
import re
import shlex
import shutil
import time
import zlib
from pathlib import Path

from tests.cli.test_faults import FAULTS
from tests.cli.test_practice import TWO_WAYS
from tests.harness import ABOUT_TO_WIN, THOROUGH, PairCase, sweep
from tests.linking import PAGE, Holder, LinkCase, decrypt, hash_of, unb64url

# Saving a file is four steps, so a quick run still kills each save. `make torture` tries each
# step, and a sample of the allocations.
STRIDES = {"KILL": 4, "ENOSPC": 11}
if THOROUGH:
    STRIDES = {fault: 101 if fault == "ENOMEM" else 1 for fault in FAULTS}

INVITED = "invite bob --as=white --clock=3d --webhook {relay}; bob: receive {code}"
BEGUN = f"{INVITED}; bob: accept"
SERIES = BEGUN.replace("--clock=3d", f"--series=2 --position {ABOUT_TO_WIN}")
LINKED = "invite gus --guest --link --clock=3d"
PLAYING_BY_LINK = f"{LINKED}; tap: move bar/3; move 4"
CUP = "event new cup alice bob gus=link --webhook {relay}"
ANNOUNCED = f"{CUP}; bob: receive {{code}}"
JOINED = f"{ANNOUNCED}; bob: event join cup"
STARTED = f"{JOINED}; event start cup"
TABLE = " => event status"

# Each is the commands that lead up to one, and then that one. They are Alice's unless they say
# otherwise, and both stores sync after each that is not "unsynced". "ago" sets the clocks back by
# hours, and "tap" is the guest's. What follows the arrow shows what `status` does not.
SCRIPTS = {
    "new": "new a b --name=m --webhook {hook}",
    "new_with_the_computer_to_move": "new computer:1 alice --name=m",
    "move": f"{BEGUN}; move 3 --ply=0",
    "move_against_the_computer": "new alice computer:1; move 3 --ply=0",
    "move_that_ends_a_local_game_of_a_series": (
        f"new a b --series=2 --position {ABOUT_TO_WIN}; move a-b 19/off"
    ),
    "move_that_ends_a_game_of_a_series": f"{SERIES}; move alice-bob 19/off",
    "sync_that_starts_a_game_of_a_series": f"{SERIES}; unsynced: move 19/off; bob: sync",
    "giving_up_a_series": f"{SERIES}; resign --series",
    "play": f"{BEGUN}; play alice-bob <3",
    "status": f"{BEGUN}; bob: say hello; status alice-bob",
    "the_index": f"{BEGUN}; status --waiting => status --waiting",
    "log": f"{BEGUN}; bob: say hello; log",
    "resign": f"{BEGUN}; resign",
    "draw_offer": f"{BEGUN}; draw offer",
    "draw_accept": f"{BEGUN}; bob: draw offer; draw accept",
    "draw_decline": f"{BEGUN}; bob: draw offer; draw decline",
    "takeback_ask": f"{BEGUN}; move 3; takeback ask",
    "takeback_accept": f"{BEGUN}; move 3; takeback ask; bob: takeback accept",
    "takeback_decline": f"{BEGUN}; move 3; takeback ask; bob: takeback decline",
    "plan": f"{BEGUN}; move 3; plan 4 3/9 => plan list",
    "plan_clear": f"{BEGUN}; move 3; plan 4 3/9; plan clear => plan list",
    "pause": f"{BEGUN}; pause --all --until=2d",
    "resume": f"{BEGUN}; pause; resume --all",
    "claim": f"ago: 120; {BEGUN}; ago: 60; ago: 0; bob: claim",
    "say": f"{BEGUN}; say hello",
    "rematch": f"{BEGUN}; resign; rematch alice-bob --name=again",
    "invite": "invite bob --name=m --webhook {relay}",
    "invite_by_link": f"{LINKED} --name=m",
    "accept": f"{INVITED}; bob: accept",
    "decline": f"{INVITED}; bob: decline",
    "receive_an_invitation": INVITED,
    "send": "new a b --webhook {hook}; send a-b --again",
    "link": f"{LINKED}; link --revoke; link alice-gus",
    "link_to_watch": "new a b; link a-b --watch",
    "link_revoke": f"ago: 48; {PLAYING_BY_LINK}; ago: 0; link --revoke",
    "sync_with_a_tap": f"{LINKED}; unsynced: tap: move bar/3; sync",
    "receive_a_tap": f"{LINKED}; receive {{tap}}",
    "route_add": f"{BEGUN}; route add --webhook {{hook}}",
    "route_add_default": "route --default add --webhook {hook} => route --default list",
    "route_remove": "new a b --webhook {hook}; route remove 1",
    "route_test": "new a b --folder {files}; route test",
    "contact_add": f"{BEGUN}; contact add bob --webhook {{hook}} => contact list",
    "contact_remove_a_route": f"{BEGUN}; contact remove bob 1 => contact list",
    "contact_remove": f"{BEGUN}; contact remove bob => contact list",
    "contact_rename": f"{BEGUN}; contact rename bob robin => contact list",
    "contact_block": f"{BEGUN}; contact block bob => contact list",
    "contact_unblock": f"{BEGUN}; contact block bob; contact unblock bob => contact list",
    "event_new": CUP + TABLE,
    "receive_an_event": ANNOUNCED + TABLE,
    "event_add": f"{CUP}; event add cup cy lea=link{TABLE}",
    "event_sign_up": JOINED.replace("alice bob", "alice --open") + TABLE,
    "event_join": JOINED + TABLE,
    "event_start": STARTED + TABLE,
    "sync_that_starts_an_event": f"{JOINED}; unsynced: event start cup; bob: sync{TABLE}",
    "event_withdraw": f"{STARTED}; event withdraw cup gus{TABLE}",
    "event_reopen": f"{JOINED}; event reopen cup bob{TABLE}",
    "event_rule": f"{STARTED}; event rule cup cup-alice-bob draw{TABLE}",
    "event_link": f"{CUP}; event link cup",
    "event_link_revoke": f"{CUP}; event link cup; event link cup --revoke",
    "event_export": f"{CUP}; event export cup -o {{files}}/cup.csv",
    "event_remove": f"{CUP}; event remove cup{TABLE}",
    "practice": f"new alice computer:5 --position {TWO_WAYS}; move bar/1; practice <19/off",
    "export": "new a b; move 3; export -o {files}/board.svg",
    "import": "import - --name=m <'bar/3 bar/4'",
    "rename": f"{BEGUN}; rename alice-bob winter",
    "remove": f"{BEGUN}; remove alice-bob => restore",
    "restore": f"{BEGUN}; move 3; remove alice-bob; bob: move 4; restore alice-bob => restore",
    "restore_with_a_tap": f"{LINKED}; remove alice-gus; tap: move bar/3; restore alice-gus",
    "restore_with_a_clock": (
        f"ago: 48; {PLAYING_BY_LINK}; remove alice-gus; ago: 0; restore alice-gus"
    ),
    "backup_save": "new a b; backup save {files}/all.backup",
    "backup_load": (
        "event new cup alice gus=link; event start cup; backup save {files}/all.backup; "
        f"bob: backup load {{files}}/all.backup{TABLE}"
    ),
    "config_set": "config set name al => config list",
    "config_unset": "config set remind.before 2d; config unset remind.before => config list",
}

# By command and verb, with words that follow them in a trial.
WRITE_NOTHING = {
    **dict.fromkeys(
        ("rules strategy", "help", "verify", "stats", "config list", "contact list"), ""
    ),
    **dict.fromkeys(("moves", "code", "plan list", "route list"), ""),
    **dict.fromkeys(("hint", "analyze", "solve"), "a-b --time=10"),
    "event code": "cup",
    "event status": "cup --offline",
    "perft": "1",
    "complete": "-- mo",
    "config get": "link.page",
    "contact show": "bob",
}

# Their success does not promise the write: a remark stays unread, or the prompt goes on.
PROMISE_NOTHING = "status", "log", "play"

# They differ from one run to the next.
CHANCE = {
    *"id key fingerprint code url ring updated synced deadline claimable_at paused_until".split(),
    *"time_left leave_left position legal_moves last_move".split(),
}


def steady(value):
    if isinstance(value, dict):
        return {key: steady(item) for key, item in value.items() if key not in CHANCE}
    return [steady(item) for item in value] if isinstance(value, list) else value


def steps_taken(env):
    return int.from_bytes(Path(env["FAULT_COUNTER"]).read_bytes(), "little")


def last_line(script):
    return script.split(" => ")[0].split("; ")[-1]


@sweep
class Scripted(LinkCase, PairCase):
    def setUp(self):
        super().setUp()
        self.files = self.scratch / "files"
        self.files.mkdir()
        self.fields = dict(relay=self.relay.url, hook=self.receiver().url, files=self.files)
        self.homes = self.alice, self.bob

    def command_of(self, line):
        """The home, the words and the input. `<` gives a line to type."""
        home = self.bob if line.startswith("bob: ") else self.alice
        line, _, typed = line.removeprefix("bob: ").partition(" <")
        line, has_text = re.subn(r" {(code|tap)}", "", line)
        words = shlex.split(line.format(**self.fields))
        return home, words, self.text if has_text else typed.strip("'") + "\n"

    def go_back(self, hours):
        self.relay.ahead = -hours * 3600
        for home in self.homes:
            home.env.update(self.at(f"-{hours}h"))
            if hours == 0:
                del home.env["LD_PRELOAD"], home.env["FAKETIME"]

    def prepare(self, line):
        if line.startswith("ago: "):
            return self.go_back(int(line.split()[1]))
        if line.startswith("tap: "):
            return self.guest.tap(*line.split()[1:], on=self.shown)
        home, words, typed = self.command_of(line)
        reply = home.json(*words, input=typed)
        self.text = reply.get("code")
        if (reply.get("url") or "").startswith(PAGE) and "--guest" in words:
            self.guest = Holder(reply["url"])
            self.shown = self.guest.state()
            self.text = self.guest.write("move", "bar/3", self.shown)

    def sync_both(self):
        for home in self.alice, self.bob, self.alice:
            if home.path.exists() and home.run("sync", status=None).status != 0:
                time.sleep(1)  # an event's outlet is not tried again in the second that it failed
                home.run("sync")

    def pages(self):
        """What each link that works shows of each match."""
        pages = []
        for path in sorted(self.alice.path.glob("links/*.link")):
            link = json.loads(path.read_text())
            topic = hash_of(f"grasshopper-show-{link.get('secret')}", 20)
            posts = [m["message"] for m in self.relay.messages if m["topic"].endswith(topic)]
            signed = [decrypt(link["secret"], "states", unb64url(post)) for post in posts]
            states = [json.loads(zlib.decompress(data[64:])) for data in signed]
            states.sort(key=lambda state: state["serial"])
            shown = {state.get("name"): (state.get("over"), "seat" in state) for state in states}
            pages.append((link["kind"], "secret" in link, shown))
        return sorted(pages, key=str)

    def matches_of(self, home):
        states = home.json("status", "--all") if home.path.exists() else []
        for state in states:
            entries = json.loads(home.file(state["match"]).read_text())["entries"]
            acts = [(entry["seat"], entry["kind"]) for entry in entries]
            state["entries"] = [act for act in acts if act[1] != "accept"]  # both seats may
            left = (state["time_left"] or {}).items()
            state["hours"] = {seat: round(seconds / 3600) for seat, seconds in left}
        return {state["match"]: steady(state) for state in states}

    def written(self):
        """Exports, the size of a backup, and the puzzles that are solved."""
        solved = self.alice.path.glob(f"private/{hash_of('practice', 32)}.mark")
        texts = {path.name: path.read_text() for path in (*self.files.glob("[!.]*"), *solved)}
        if "all.backup" in texts:
            texts["all.backup"] = len(json.loads(texts["all.backup"])["files"])
        return texts

    def outcome(self, home, shows):
        self.sync_both()
        return dict(
            matches=[self.matches_of(each) for each in self.homes],
            shown=[steady(home.json(*line.split())) for line in shows],
            pages=self.pages(),
            files=self.written(),
        )

    def remember(self):
        """Returns a function that puts the files and the relay back as they are now."""
        saved, messages = self.scratch.with_suffix(".saved"), list(self.relay.messages)
        shutil.copytree(self.scratch, saved)
        self.addCleanup(shutil.rmtree, saved)

        def put_back():
            for folder in filter(lambda path: path.is_dir(), self.scratch.iterdir()):
                shutil.rmtree(folder)
            shutil.copytree(saved, self.scratch, dirs_exist_ok=True)
            self.relay.messages[:] = messages

        return put_back

    def check(self, script):
        script, *shows = script.split(" => ")
        *lines, last = script.split("; ")
        for line in lines:
            self.prepare(line.removeprefix("unsynced: "))
            if not line.startswith("unsynced: "):
                self.sync_both()
        home, words, typed = self.command_of(last)
        put_back = self.remember()
        home.run(*words, input=typed)
        wanted = self.outcome(home, shows)
        for fault, stride in STRIDES.items():
            for env in self.each_fault(fault, stride):
                put_back()
                done = home.run(*words, input=typed, env=env, status=None)
                if steps_taken(env) < int(env["FAULT_STEP"]):
                    continue
                with self.subTest(fault=fault, step=env["FAULT_STEP"], said=done.err):
                    self.assertIn(done.status, (0, 3, 4, -9 * (fault == "KILL")))
                    home.run("verify")
                    if self.outcome(home, shows) == wanted:
                        continue
                    if done.status not in (0, 3) or words[0] in PROMISE_NOTHING:
                        home.run(*words, input=typed, status=None)
                    self.assertEqual(self.outcome(home, shows), wanted)


for name, script in SCRIPTS.items():
    setattr(Scripted, f"test_{name}", lambda self, script=script: self.check(script))


class Table(LinkCase):
    def verbs_of(self, command):
        offered = self.home.run("complete", "--", command["command"], "").out.split()
        return set(offered) & set(re.findall(r"\b[a-z]+\b", command["usage"]))

    def test_every_command_and_verb_is_tried_or_writes_nothing(self):
        tried = [last_line(script).removeprefix("bob: ").split() for script in SCRIPTS.values()]
        known = [*tried, *(line.split() for line in WRITE_NOTHING)]
        for command in self.home.json("help"):
            name = command["command"]
            uses = {word for words in known if words[0] == name for word in words}
            self.assertEqual(
                {name, *self.verbs_of(command)} - uses, set(), f"add it to a table: {name}"
            )

    def test_those_write_nothing(self):
        self.home.run("invite", "bob", "--name=only")
        self.home.run("contact", "add", "bob", "--mail", "bob@game.test")
        self.home.run("event", "new", "cup", "alice", "bob")
        self.home.run("new", "a", "b", "--engine-allowed")
        for line, rest in WRITE_NOTHING.items():
            words = [*line.split(), *rest.split()]
            if line in ("moves", "code", "plan list", "route list"):
                words.insert(1, "only" if line == "code" else "a-b")
            env = next(self.each_fault("KILL"))
            self.home.run(*words, env=env)
            self.assertEqual(steps_taken(env), 0, line)
