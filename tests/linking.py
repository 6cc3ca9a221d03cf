"""A second implementation of what a link's page does, written from grasshopper(5). It sends
whatever it is told to, so it can also play the cheat."""

import base64
import ctypes
import ctypes.util
import hashlib
import hmac
import json
import re
import secrets
import subprocess
import urllib.request
import zlib

from tests.harness import PROGRAM, Case, Receiver
from tests.peer import b64, unb64, verify
from tests.relay import start_relay

CRYPTO = ctypes.CDLL(ctypes.util.find_library("crypto"))
GET_TAG, SET_TAG = 0x10, 0x11
KINDS = "--mine", "--watch"  # of link, beside a guest's


def hash_of(text, digits):
    return hashlib.sha256(text.encode()).hexdigest()[:digits]


def unb64url(text):
    return base64.urlsafe_b64decode(text + "=" * (-len(text) % 4))


def publish_page():
    """Serves the page that links open, for as long as this process lives. Returns its address."""

    def answer(handler):
        host.answer = (
            200,
            {},
            subprocess.check_output([PROGRAM, "link", "--page"], env={"HOME": "/"}),
        )
        handler.do_GET()

    host = Receiver()
    host.answer = answer
    return host.root + "/play.html"


PAGE = publish_page()


def gcm(key, nonce, data, tag=None):
    """AES-256-GCM. Without a tag it encrypts, and adds one; with a wrong one it gives None."""
    CRYPTO.EVP_CIPHER_CTX_new.restype = CRYPTO.EVP_aes_256_gcm.restype = ctypes.c_void_p
    context, cipher = map(ctypes.c_void_p, (CRYPTO.EVP_CIPHER_CTX_new(), CRYPTO.EVP_aes_256_gcm()))
    out, made = ctypes.create_string_buffer(len(data)), ctypes.create_string_buffer(tag or b"", 16)
    size = ctypes.byref(ctypes.c_int())
    CRYPTO.EVP_CipherInit_ex(context, cipher, None, key, nonce, not tag)
    CRYPTO.EVP_CipherUpdate(context, out, size, data, len(data))
    if tag:
        CRYPTO.EVP_CIPHER_CTX_ctrl(context, SET_TAG, 16, made)
    is_sound = CRYPTO.EVP_CipherFinal_ex(context, out, size) == 1
    if not tag:
        CRYPTO.EVP_CIPHER_CTX_ctrl(context, GET_TAG, 16, made)
    CRYPTO.EVP_CIPHER_CTX_free(context)
    return (out.raw if tag else out.raw + made.raw) if is_sound else None


def cipher_key(secret, purpose):
    return hashlib.sha256(f"{purpose} {secret}".encode()).digest()


def decrypt(secret, purpose, data):
    return len(data) > 28 and gcm(cipher_key(secret, purpose), data[:12], data[12:-16], data[-16:])


class Holder:
    """Whoever has the first link in a text."""

    def __init__(self, text):
        self.url, fields, check = re.search(r"(\S+#([\w.-]+)\.([0-9a-f]{8}))\b", text).groups()
        assert check == hash_of(fields, 8)
        _, self.kind, self.secret, key, holds, pieces = fields.split(".", 5)
        self.held = pieces.replace(".-", "")
        self.key = b64(unb64url(key))
        self.relay = unb64url(self.held).decode() if holds == "relay" else None

    def topic(self, word):
        prefix = f"grasshopper-{word}-"
        return prefix + hash_of(prefix + self.secret, 20)

    def encrypt(self, purpose, data):
        nonce = secrets.token_bytes(12)
        return nonce + gcm(cipher_key(self.secret, purpose), nonce, data)

    def decrypt(self, purpose, data):
        return decrypt(self.secret, purpose, data)

    def fields_of(self, tap):
        return self.decrypt("taps", unb64(tap.split(",")[2].rstrip("]"))).decode()

    def wrap(self, fields):
        name = hash_of(f"name {self.secret}", 8)
        return f"[grasshopper,{name},{b64(self.encrypt('taps', fields.encode()))}]"

    def fetch(self, word):
        url = f"{self.relay}/{self.topic(word)}/json?poll=1&scheduled=1&since=all"
        with urllib.request.urlopen(url) as answer:
            return [json.loads(line)["message"] for line in answer]

    def post(self, text, word="ask", **headers):
        url = f"{self.relay}/{self.topic(word)}"
        headers = {"Priority": "1", **headers}
        urllib.request.urlopen(urllib.request.Request(url, text.encode(), headers)).close()

    def states(self):
        """Those that the host has signed, oldest first."""
        posted = map(unb64url, self.fetch("show") if self.relay else [self.held])
        signed = [self.decrypt("states", data) or data for data in posted]
        bodies = [data[64:] for data in signed if verify(self.key, b64(data[:64]), data[64:])]
        states = [json.loads(zlib.decompress(body)) for body in bodies]
        return sorted(states, key=lambda state: state.get("serial", float("inf")))

    def state(self, name=None):
        return [state for state in self.states() if name in (None, state.get("name"))][-1]

    def write(self, kind, value="", on=None):
        """The text of a tap on a state, by default the latest."""
        state = on or self.state()
        value = value.encode().hex() if kind == "remark" else value
        name, nonce = hash_of(f"name {self.secret}", 8), secrets.token_hex(4)
        fields = ",".join([name, state["id"], state["seat"]["moment"], nonce, kind, str(value)])
        proof = hmac.new(self.secret.encode(), fields.encode(), "sha256").hexdigest()[:24]
        return self.wrap(f"{fields},{proof}")

    def tap(self, kind, value="", on=None):
        text = self.write(kind, value, on)
        self.post(text)
        self.post(f"copy {text}", Delay="3d")
        return text

    def answer_to(self, tap, name=None):
        """Empty if it was taken, or the refusal; None where there is no answer."""
        return self.state(name)["seat"]["answers"].get(self.fields_of(tap).split(",")[5])


class LinkCase(Case):
    """Alice has published the page, and set a relay. Bob, her guest, plays White."""

    def setUp(self):
        super().setUp()
        self.relay = start_relay(self)
        self.home.configure({"link.page": PAGE, "link.relay": self.relay.root})

    def invite(self, *options, guest="bob", **more):
        return Holder(self.home.run("invite", guest, "--guest", "--link", *options, **more).out)

    def link(self, *options, **more):
        return Holder(self.home.json("link", *options, **more)["url"])

    def sync(self, name="alice-bob", **more):
        """Returns the state."""
        self.said = self.home.run("sync", **more).out
        return self.home.json("status", name, **more)

    def hours_later(self, hours):
        """Moves the relay's clock and Alice's."""
        self.relay.ahead = hours * 3600
        self.home.env.update(self.at(f"+{hours}h"))
