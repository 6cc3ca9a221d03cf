"""A second implementation of what a link's page does, written from grasshopper(5). It sends
whatever it is told to, so it can also play the cheat."""

import base64
import hashlib
import hmac
import json
import re
import secrets
import urllib.request
import zlib

from tests.harness import Case
from tests.peer import b64, verify
from tests.relay import start_relay

PAGE = "https://pages.test/play.html"
KINDS = "--mine", "--watch"  # of link, beside a guest's


def hash_of(text, digits):
    return hashlib.sha256(text.encode()).hexdigest()[:digits]


def unb64url(text):
    return base64.urlsafe_b64decode(text + "=" * (-len(text) % 4))


def nonce_of(tap):
    return tap.split(",")[6]


class Holder:
    """Whoever has the first link in a text."""

    def __init__(self, text):
        self.url, fields, check = re.search(r"(\S+#([\w.-]+)\.([0-9a-f]{8}))\b", text).groups()
        assert check == hash_of(fields, 8)
        _, self.kind, self.secret, key, holds, self.held = fields.split(".")
        self.key = b64(unb64url(key))
        self.relay = unb64url(self.held).decode() if holds == "relay" else None

    def topic(self, word):
        prefix = f"grasshopper-{word}-"
        return prefix + hash_of(prefix + self.secret, 20)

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
        signed = map(unb64url, self.fetch("show") if self.relay else [self.held])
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
        return f"[grasshopper,{fields},{proof}]"

    def tap(self, kind, value="", on=None):
        text = self.write(kind, value, on)
        self.post(text)
        self.post(f"copy {text}", Delay="3d")
        return text

    def answer_to(self, tap, name=None):
        """Empty if it was taken, or the refusal; None where there is no answer."""
        return self.state(name)["seat"]["answers"].get(nonce_of(tap))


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
