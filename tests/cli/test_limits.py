"""Past a limit, input is refused by name, within 512 MB and a generous cap on the processor's time.
`make bench` times the same inputs."""

import json
import resource

from tests.cli.test_backup import with_checksum
from tests.harness import BUILD, Case, PairCase
from tests.linking import LinkCase
from tests.peer import Peer, wrap
from tests.relay import start_relay

MB = 1 << 20
MAIL = b"From: a@b.test\nSubject: Grasshopper: x\nMIME-Version: 1.0\n"
PART = b'Content-Type: multipart/mixed; boundary="b%d"\n\n--b%d\n'
TAP = b"[grasshopper,00000000,00000000,0,0,00000000,00000000,resign,,%s]" % (b"0" * 24)


def letter(lines):
    """An organiser's, with a roster of two and then the lines."""
    peer = Peer()
    head = f"grasshopper 2 0.2.0\nevent {'0' * 32} 0 {peer.key} 1\nhas\n"
    text = (head + "player member a\nplayer member b\n" + "".join(lines)).encode()
    return wrap(text + peer.sign(text).encode()).encode()


def backup_of(path, text):
    files = [dict(path=path, text=text)]
    head = dict(backup="grasshopper", format=1, created="2026-01-01T00:00:00Z")
    return with_checksum({**head, "files": files}).encode()


# By name: the command, what it reads, and the limit that it must name.
TOO_LARGE = {
    "input": ("receive", lambda: b"x" * (32 * MB + 1), "32 MB"),
    "code": ("receive", lambda: wrap(b"x" * 4 * MB).encode(), "4 MB"),
    "codes": ("receive", lambda: wrap(b"x").encode() * 5001, "5000"),
    "match": ("receive", lambda: b'{"format": 1, "header": "' + b"x" * 8 * MB + b'"}', "8 MB"),
    "nesting": ("receive", lambda: b'{"format": 1, "header": ' + b"[" * MB, "32"),
    "values": (
        "receive",
        lambda: b'{"format": 1, "header": [' + b"1," * 3 * MB + b"1]}",
        "million",
    ),
    "mail parts": ("receive", lambda: MAIL + PART % (0, 0) + b"\nx\n--b0\n" * 3 * MB, "10000"),
    "mail headers": ("receive", lambda: MAIL + b"To: a@b\n" * 3 * MB, "10000"),
    "mail header": ("receive", lambda: MAIL + b"To: " + b"a@b," * 7 * MB + b"\n\nx", "1 MB"),
    "mail nesting": ("receive", lambda: MAIL + b"".join(PART % (n, n) for n in range(999)), "32"),
    "backup": ("backup load", lambda: b" " * (128 * MB + 1), "128 MB"),
    "file in a backup": (
        "backup load",
        lambda: backup_of(f"private/{'0' * 32}.witness", " " * 17 * MB),
        "16 MB",
    ),
    "players": ("receive", lambda: letter(f"player member p{n}\n" for n in range(19)), "20"),
    "decisions": (
        "receive",
        lambda: letter(f"{n % 600 + 1} {n} rule 1 1\n" for n in range(601)),
        "600",
    ),
    "taps": ("receive", lambda: TAP * (31 * MB // len(TAP)), "5000"),
    "cut taps": ("receive", lambda: b"[grasshopper," * 2 * MB, "5000"),
    "record": ("import", lambda: b" " * (MB + 1), "1 MB"),
    "words": ("import", lambda: b"3 " * 4001, "4000"),
}


def cap():
    if "sanitize" not in BUILD.parts:  # which reserves terabytes
        resource.setrlimit(resource.RLIMIT_AS, (512 * MB, 512 * MB))
        resource.setrlimit(resource.RLIMIT_CPU, (20, 20))


class Limits(Case):
    def test_input_past_a_limit_is_refused_by_name(self):
        for name, (command, make, limit) in TOO_LARGE.items():
            with self.subTest(name):
                done = self.home.run(*command.split(), "-", input=make(), status=1, preexec_fn=cap)
                self.assertRegex(done.err, f"limit.*{limit}|{limit}.*limit")

    def test_an_input_without_end_is_refused(self):
        for command in "receive", "import":
            self.assertIn(
                "limit", self.home.run(command, "/dev/zero", status=1, preexec_fn=cap).err
            )

    def test_names_and_remarks_end_at_their_limits(self):
        self.home.run("new", "a" * 128, "b", "--name", "m" * 64)
        self.home.run("say", "é" * 500)
        for words, limit in (
            (("new", "a" * 129, "b"), "128"),
            (("new", "a", "b", "--name", "m" * 65), "64"),
            (("say", "é" * 500 + "x"), "1000"),
        ):
            self.assertIn(limit, json.dumps(self.home.refused(*words)))

    def test_the_largest_mail_still_yields_its_turn(self):
        code = self.home.json("invite", "bob")["code"].encode()
        mail = MAIL + b"\n" + b"some words\n" * (31 * MB // 11) + code
        state = self.new_home("bob").json("receive", input=mail, preexec_fn=cap)
        self.assertEqual(state["phase"], "invited")


class Stored(LinkCase):
    def setUp(self):
        super().setUp()
        self.bob = self.invite("--clock=3d")
        self.bob.tap("move", "bar/3")
        self.sync()
        self.home.run("move", "4")
        self.home.run("event", "new", "cup", "alice", "carol")
        self.home.run("contact", "add", "bob", "--webhook", self.receiver().url)

    def refusal_of(self, suffix, spoil):
        (path,) = self.home.path.rglob(f"*.{suffix}")
        sound = path.read_text()
        path.write_text(spoil(sound))
        words = ("contact", "show", "bob") if suffix == "contact" else ("verify",)
        said = self.home.run(*words, status=4, preexec_fn=cap).err
        path.write_text(sound)
        self.assertIn(path.name, said)
        return said

    def test_a_private_file_ends_at_16_mb(self):
        for suffix in "ledger", "witness", "contact", "link", "event":
            self.assertIn("limit of 16 MB", self.refusal_of(suffix, lambda t: t + " " * 16 * MB))

    def test_its_lists_end_at_their_limits(self):
        route = dict(route="mail+a@game.test")
        for suffix, key, items, limit in (
            ("witness", "white", [dict(entry=10001)], "10000"),
            ("ledger", "routes", [route] * 13, "12 routes"),
            ("ledger", "guest_link", dict(answers=[{}] * 13), "12 answers"),
            ("event", "lines", [f"player member p{n}" for n in range(21)], "20 players"),
        ):
            said = self.refusal_of(suffix, lambda t: json.dumps({**json.loads(t), key: items}))
            self.assertIn(limit, said)

    def test_a_tap_ends_with_the_longest_remark(self):
        longest, longer = (self.bob.write("remark", "é" * 500 + end) for end in ("", "x"))
        self.assertEqual(self.home.refused("receive", input=longer)["code"], "forged")
        self.assertEqual(self.home.json("receive", input=longest)["unread"], 1)


class Pastes(Case):
    def setUp(self):
        super().setUp()
        self.home.run("new", "a", "b")

    def play(self, paste):
        """From a file, since a pause in a pipe would end the paste."""
        (self.scratch / "paste").write_bytes(paste)
        with open(self.scratch / "paste") as file:
            return self.home.run("play", "a-b", stdin=file, input=None, preexec_fn=cap)

    def test_no_line_of_one_past_the_limit_is_run(self):
        for start in MAIL + b"\n", b"BEGIN GRASSHOPPER TURN\n", b"":
            paste = start + b"x" * 33 * MB + b"\n3\n"
            self.assertIn("a paste has a limit of 32 MB", self.play(paste).err)
            self.assertEqual(self.home.json("status", "a-b")["ply"], 0)

    def test_a_long_one_still_yields_its_turn(self):
        code = self.new_home("bob").json("invite", "alice")["code"].encode()
        paste = b"somewhat long-winded words\n" * (16 * MB // 27) + code
        self.play(paste)
        self.assertEqual(self.home.json("status", "bob")["phase"], "invited")


class Parts(PairCase):
    def setUp(self):
        super().setUp()
        self.relay = start_relay(self)
        self.begin("--webhook", self.relay.url)
        self.code = self.alice.json("move", "3")["code"]
        self.sample = self.relay.messages[-1]
        self.relay.messages.clear()

    def ply_after(self, texts):
        for text in texts:
            self.relay.messages.append(
                {**self.sample, "id": f"m{len(self.relay.messages)}", "message": text}
            )
        self.bob.run("sync", preexec_fn=cap)
        return self.bob.json("status", "alice-bob")["ply"]

    def in_parts(self, count):
        text = self.code.ljust(count)
        pieces = [*text[: count - 1], text[count - 1 :]]
        return [f"part of{count} {n} {count}\n{piece}" for n, piece in enumerate(pieces, 1)]

    def test_a_code_has_at_most_1000(self):
        self.assertEqual(self.ply_after(self.in_parts(1001)), 0)
        self.assertEqual(self.ply_after(self.in_parts(1000)[::-1]), 1)

    def test_a_flood_of_them_hides_no_code(self):
        flood = [f"part x{n} 1 2\n" for n in range(80000)]
        self.assertEqual(self.ply_after(flood + self.in_parts(3)), 1)
