"""A second implementation of the turn format, written from grasshopper(5). It signs whatever it
is told to, so it can also play the cheat."""

import base64
import ctypes
import ctypes.util
import hashlib
import re
import time

SODIUM = ctypes.CDLL(ctypes.util.find_library("sodium"))
CODE = re.compile(r"BEGIN GRASSHOPPER TURN\n(.*?)END GRASSHOPPER TURN\n?", re.S)
OTHER = {"white": "black", "black": "white"}


def b64(data):
    return base64.b64encode(data).decode().rstrip("=")


def unb64(text):
    return base64.b64decode(text + "=" * (-len(text) % 4))


def sha256(data):
    return hashlib.sha256(data).digest()


def wrap(data):
    letters = re.sub("[Z+/]", lambda m: f"Z{'Z+/'.index(m[0])}", b64(data + sha256(data)[:4]))
    return "\n".join(
        ["BEGIN GRASSHOPPER TURN", *re.findall(".{1,60}", letters), "END GRASSHOPPER TURN\n"]
    )


def unwrap(text):
    letters = "".join(CODE.search(text)[1].split())
    data = unb64(re.sub("Z(.)", lambda m: "Z+/"[int(m[1])], letters))
    assert sha256(data[:-4])[:4] == data[-4:]
    return data[:-4]


def verify(key, signature, data):
    size = ctypes.c_ulonglong(len(data))
    return SODIUM.crypto_sign_verify_detached(unb64(signature), data, size, unb64(key)) == 0


class Peer:
    def __init__(self, seed=b"p" * 32):
        public, self.secret = ctypes.create_string_buffer(32), ctypes.create_string_buffer(64)
        SODIUM.crypto_sign_seed_keypair(public, self.secret, seed)
        self.key = b64(public.raw)
        self.header, self.chains = {}, {"white": [], "black": []}

    def sign(self, data):
        signature = ctypes.create_string_buffer(64)
        SODIUM.crypto_sign_detached(
            signature, None, data, ctypes.c_ulonglong(len(data)), self.secret
        )
        return b64(signature.raw)

    def host(self, **fields):
        """Becomes White in a new match of its own."""
        self.seat, self.keys = "white", {"white": self.key, "black": ""}
        self.header = {
            "rules": "1",
            "kind": "remote",
            "white": "eve",
            "black": "alice",
            "start": "....../....../....../......:w:14-14:0-0:-",
            "created": time.strftime("%Y-%m-%dT%H:%M:%SZ", time.gmtime()),
            "nonce": "0" * 32,
            "host": "white",
            "host-key": self.key,
            **fields,
        }
        return self

    def header_text(self, prefix=""):
        return "".join(f"{prefix}{name} {value}\n" for name, value in self.header.items())

    def statement(self, seat, count):
        """What the seat signs for its first `count` entries."""
        hashes = {
            s: [sha256(f"{self.header_text()}seat {s} {self.keys[s]}\n".encode())] for s in OTHER
        }

        def hash_of(side, number):
            while len(hashes[side]) <= number:
                line = self.chains[side][len(hashes[side]) - 1]
                seen = int(line.split()[1])
                theirs = hash_of(OTHER[side], seen) if seen else b""
                hashes[side].append(sha256(hashes[side][-1] + theirs + f"{line}\n".encode()))
            return hashes[side][number]

        return b"grasshopper chain\n" + hash_of(seat, count)

    def read(self, code):
        """Takes in an ordinary turn or an invitation, and checks both of its signatures."""
        data = unwrap(code)
        lines = data[:-86].decode().splitlines()
        sender, signature = lines[1].split()[2], None
        if not self.header:
            self.header = dict(
                line.split(" ", 2)[1:] for line in lines if line.startswith("header ")
            )
            self.seat = OTHER[sender]
            self.keys = {sender: self.header["host-key"], self.seat: self.key}
        for line in lines:
            if line.startswith("chain "):
                _, _, signature, *key = line.split()
                self.keys[sender] = key[0] if key else self.keys[sender]
            elif line[0].isdigit() and int(line.split()[0]) > len(self.chains[sender]):
                self.chains[sender].append(line)
        assert verify(self.keys[sender], data[-86:].decode(), data[:-86])
        statement = self.statement(sender, len(self.chains[sender]))
        assert not signature or verify(self.keys[sender], signature, statement)
        return self

    def add(self, *acts, when=None):
        for act in acts:
            own, seen = self.chains[self.seat], len(self.chains[OTHER[self.seat]])
            own.append(f"{len(own) + 1} {seen} {int(when or time.time())} {act}")
        return self

    def code(self, *extra, after=0, version="1 0.0-peer"):
        own, invited = self.chains[self.seat], OTHER[self.header["host"]]
        counts = f"{len(self.chains['white'])} {len(self.chains['black'])}"
        id = sha256(self.header_text().encode())[:16].hex()
        tag = self.keys[invited][:8] or "-"
        text = f"grasshopper {version}\nturn {id} {self.seat} {counts} {tag}\n"
        text += "".join(f"{line}\n" for line in extra)
        if self.seat != invited and not self.chains[invited]:
            text += self.header_text("header ")
        if own:
            key = f" {self.key}" if self.seat == invited and after == 0 else ""
            text += f"chain {self.seat} {self.sign(self.statement(self.seat, len(own)))}{key}\n"
            text += "".join(f"{line}\n" for line in own[after:])
        return wrap(text.encode() + self.sign(text.encode()).encode())
