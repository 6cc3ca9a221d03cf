"""A second implementation of the turn format, written from grasshopper(5). It signs whatever it
is told to, so it can also play the cheat."""

import base64
import contextlib
import ctypes
import ctypes.util
import hashlib
import os
import re
import time
import zlib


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


def in_the_open(text):
    """The text, and all that anybody can get out of its codes and states without a key."""
    found = [text] + [unwrap(code[0]).decode() for code in CODE.finditer(text)]
    for word in re.findall(r"[\w+/-]{40,}", "\n".join(found), re.A):
        data = base64.urlsafe_b64decode(word[: len(word) // 4 * 4])
        found.append(data.decode(errors="replace"))
        with contextlib.suppress(zlib.error):
            found.append(zlib.decompressobj().decompress(data[64:]).decode(errors="replace"))
    return "\n".join(found)


def open_box(key, cipher):
    data = unb64(cipher)
    text, size = ctypes.create_string_buffer(len(data) - 40), ctypes.c_ulonglong(len(data) - 24)
    assert SODIUM.crypto_box_open_easy_afternm(text, data[24:], size, data[:24], key) == 0
    return text.raw.decode()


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

    def pair_key(self):
        public, secret, shared = (ctypes.create_string_buffer(32) for _ in range(3))
        theirs = unb64(self.keys[OTHER[self.seat]])
        assert SODIUM.crypto_sign_ed25519_pk_to_curve25519(public, theirs) == 0
        SODIUM.crypto_sign_ed25519_sk_to_curve25519(secret, self.secret)
        assert SODIUM.crypto_box_beforenm(shared, public, secret) == 0
        return shared.raw

    def encrypt(self, text):
        nonce, data = os.urandom(24), text.encode()
        box, size = ctypes.create_string_buffer(len(data) + 16), ctypes.c_ulonglong(len(data))
        SODIUM.crypto_box_easy_afternm(box, data, size, nonce, self.pair_key())
        return b64(nonce + box.raw)

    def remarks(self, seat):
        """Those of the seat's that are encrypted."""
        has_early = seat == self.header["host"] and "invited-key" not in self.header
        return [
            open_box(self.early_key if has_early and seen == "0" else self.pair_key(), cipher)
            for _, seen, _, word, cipher, *_ in (f"{line} -".split() for line in self.chains[seat])
            if word == "cipher"
        ]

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
            elif line.startswith("reply-cipher "):
                self.reply = open_box(self.pair_key(), line.split()[1])
            elif line.startswith("early-key "):
                self.early_key = unb64(open_box(self.pair_key(), line.split()[1]))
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
