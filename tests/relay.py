"""A stand-in for ntfy whose clock, speed and limits a test can set."""

import json
import secrets
import time
from urllib.parse import parse_qs, urlsplit

from tests.harness import Receiver

HOUR = 3600


class Relay(Receiver):
    """It answers `allowance` more requests, and `quota` more posts. Its clock is `ahead` seconds
    ahead. It refuses to be asked about the topics in `forbidden`, and a change of `restarts` ends
    its streams. `messages` is its cache, which holds one for `keeps` seconds, and `posted` is all
    that it has ever taken. It opens `openings` more topics beside those in `open_topics`.
    `arrange` may change the lines of each poll's answer."""

    def __init__(self):
        super().__init__()
        self.url, self.answer = "ntfy+" + self.root, self.serve
        self.messages, self.posted, self.forbidden = [], [], set()
        self.keeps = 12 * HOUR
        self.allowance = self.quota = self.openings = 10**9
        self.open_topics, self.arrange = set(), list
        self.ahead = self.lag = self.streams = self.restarts = 0

    def ringing(self):
        return [m["message"] for m in self.posted if m["priority"] > 1]

    def topics(self):
        return list(dict.fromkeys(m["topic"] for m in self.messages))

    def restart(self):
        self.messages.clear()
        self.open_topics.clear()
        self.restarts += 1

    def opens(self, topics):
        new = set(topics) - self.open_topics
        if len(new) > self.openings:
            return False
        self.openings -= len(new)
        self.open_topics |= new
        return True

    def serve(self, handler):
        url = urlsplit(handler.path)
        topics = url.path.split("/")[1].split(",")
        self.closing.wait(self.lag)
        self.allowance -= 1
        self.quota -= handler.command == "POST"
        if self.allowance < 0:
            self.say(handler, 429, [dict(code=42901, error="limit reached: too many requests")])
        elif self.quota < 0 and handler.command == "POST":
            self.say(handler, 429, [dict(code=42908, error="daily message quota reached")])
        elif not self.opens(topics):
            self.say(handler, 429, [dict(code=42911, error="limit reached: too many new topics")])
        elif self.forbidden.intersection(topics):
            self.say(handler, 403, [dict(code=40301, error="forbidden")])
        elif handler.command == "POST":
            self.say(handler, 200, [self.publish(topics[0], handler, parse_qs(url.query))])
        else:
            self.subscribe(handler, topics, parse_qs(url.query))

    def say(self, handler, status, items):
        if status:
            handler.send_response(status)
            handler.send_header("Access-Control-Allow-Origin", "*")
            handler.end_headers()
        handler.wfile.write("".join(json.dumps(item) + "\n" for item in items).encode())

    def publish(self, topic, handler, query):
        delay = handler.headers["Delay"] or query.get("delay", ["0h"])[0]
        due = int(time.time()) + self.ahead + int(delay[:-1]) * {"h": 1, "d": 24}[delay[-1]] * HOUR
        message = dict(id=secrets.token_hex(6), event="message", topic=topic, time=due)
        message.update(expires=due + self.keeps, message=handler.body.decode())
        sequence = handler.headers["X-Sequence-ID"]
        if sequence:
            message["sequence_id"] = sequence
            self.messages[:] = [m for m in self.messages if not self.is_replaced(m, message)]
        self.posted.append({**message, "priority": int(handler.headers["Priority"] or 3)})
        if self.keeps:
            self.messages.append(self.posted[-1])
        return message

    def is_replaced(self, old, new):
        is_same = all(old.get(key) == new[key] for key in ("topic", "sequence_id"))
        return is_same and old["time"] > time.time() + self.ahead

    def subscribe(self, handler, topics, query):
        count, now = len(self.posted), time.time() + self.ahead
        kept = [m for m in self.messages if m["expires"] > now]
        ids = [m["id"] for m in kept]
        after = ids.index(query["since"][0]) if query["since"][0] in ids else -1
        wanted = [
            message
            for place, message in enumerate(kept)
            if ("scheduled" in query if message["time"] > now else place > after)
        ]
        wanted.sort(key=lambda message: message["time"])  # a delayed one by when it is due
        self.say(handler, 200, self.arrange([m for m in wanted if m["topic"] in topics]))
        restarts = self.restarts
        self.streams += "poll" not in query
        while "poll" not in query and restarts == self.restarts and not self.closing.wait(0.02):
            news, now = self.posted[count:], time.time() + self.ahead
            count += len(news)
            self.say(handler, None, [m for m in news if m["topic"] in topics and m["time"] <= now])


def start_relay(case):
    """It lasts until the test ends."""
    relay = Relay()
    case.addCleanup(relay.stop)
    return relay
