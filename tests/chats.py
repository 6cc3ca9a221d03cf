"""Stand-ins for chat services. Each enforces what its service's documentation asks of a post, and
works out what the channel would see and who would be pinged. No hosted service was contacted."""

import html
import json
import re
from collections import namedtuple
from urllib.parse import parse_qs, urlsplit

from tests.harness import Receiver, Request

BREAK = "\u200b"

# `words` and `fixed` are what is seen outside and inside blocks of a fixed width.
Shown = namedtuple("Shown", "words fixed pings markup")


class Refusal(Exception):
    pass


def require(condition, reason):
    if not condition:
        raise Refusal(reason)


def part(text, pattern=r"^```$\n?"):
    pieces = re.split(pattern, text, flags=re.M)
    require(len(pieces) % 2, "a block is not closed")
    return "".join(pieces[::2]), "".join(pieces[1::2])


def seen(words, fixed, pings, markup):
    return Shown(words.replace(BREAK, ""), fixed.replace(BREAK, ""), pings, markup)


LINK = r"\w+://|\]\("
WORD_MARKS = rf"(?<![\w{BREAK}])[*_~][^\s{BREAK}]"
MARKDOWN = rf"[*_~`]|<[a-z!@#]|&#?\w+;|#\w|{LINK}"


def slack(body, _):
    require(body.get("text"), "no_text")
    require(len(body["text"]) <= 4000, "it would be split")
    pings = re.findall(r"<[@!](\w+)>", body["text"])
    words, fixed = part(re.sub(r"<[@!]\w+> ?", "", body["text"]))
    markup = re.findall(rf"[<>`]|{WORD_MARKS}|{LINK}", words)
    return seen(html.unescape(words), html.unescape(fixed), pings, markup)


def without_backslashes(words, escapable):
    """The words as they show, and with nothing in place of what is escaped."""
    return re.sub(rf"\\({escapable})", r"\1", words), re.sub(rf"\\({escapable})", " ", words)


def discord(body, _):
    require(0 < len(body.get("content", "")) <= 2000, "Invalid Form Body")
    allowed = body["allowed_mentions"]
    require(allowed["parse"] == [], "anybody could be pinged")
    pings = [
        id for id in re.findall(r"<@(\d+)>", body["content"]) if id in allowed.get("users", [])
    ]
    words, fixed = part(re.sub(r"^(<@\d+> )*", "", body["content"]))
    words, bare = without_backslashes(words, r"\W|_")
    return seen(words, fixed, pings, re.findall(rf"[*_~`|<]|{LINK}", bare))


def teams(body, request):
    require(len(request.body) <= 28 * 1024, "too large")
    require(body.get("type") == "message" and body.get("attachments"), "no card")
    (attachment,) = body["attachments"]
    require(attachment["contentType"] == "application/vnd.microsoft.card.adaptive", "no card")
    require(attachment["contentUrl"] is None, "contentUrl must be null")
    card = attachment["content"]
    require(card["type"] == "AdaptiveCard" and card["version"] <= "1.5", "no card")
    texts = [block["text"] for block in card["body"] if block["type"] == "TextBlock"]
    runs = [run for block in card["body"] for run in block.get("inlines", [])]
    mentioned = {
        entity["text"]: entity["mentioned"]["id"] for entity in card["msteams"]["entities"]
    }
    require(set(mentioned) <= set(texts), "a mention is not in the text")
    words, fixed = (
        "".join(run["text"] + "\n" for run in runs if (run["fontType"] == "Monospace") == is_fixed)
        for is_fixed in (False, True)
    )
    markup = re.findall(r"<at>|\w+://", words) + re.findall("  ", fixed)
    markup += [text for text in texts if text not in mentioned]
    return seen(words, fixed.replace("\u00a0", " "), list(mentioned.values()), markup)


def telegram(body, request):
    require("chat_id" in parse_qs(urlsplit(request.path).query), "Bad Request: chat_id is empty")
    require(body.get("text") and body.get("parse_mode") == "HTML", "Bad Request: no HTML")
    link = r'<a href="tg://user\?id=(\d+)">[^<]+</a> '
    pings = re.findall(link, body["text"]) + re.findall(r"@(\w+)", body["text"])
    words, fixed = part(re.sub(rf"{link}|@\w+ ", "", body["text"]), r"</?pre>\n?")
    require(not re.search(r"[<>]|&(?!(amp|lt|gt);)", words + fixed), "can't parse entities")
    require(
        len(html.unescape(words + fixed).encode("utf-16-le")) <= 2 * 4096, "message is too long"
    )
    return seen(html.unescape(words), html.unescape(fixed), pings, re.findall(r"\w+://", words))


def gchat(body, request):
    require(list(body) == ["text"], "Invalid JSON payload received. Unknown name")
    require(len(request.body) <= 32000, "too large")
    pings = re.findall(r"<users/(\w+)>", body["text"])
    words, fixed = part(re.sub(r"<users/\w+> ?", "", body["text"]))
    return seen(words, fixed, pings, re.findall(rf"<\w|`|{WORD_MARKS}|\w+://", words))


def zulip(body, _):
    require(0 < len(body.get("text", "")) <= 10000, "nothing is shown")
    text = re.sub(r"(?<!\w)\*(\S[^*\n]*)\*(?!\w)", r"**\1**", body["text"])  # Slack's bold
    mention = r"@\*\*\|?([^*]+)\*\* "
    words, fixed = part(re.sub(mention, "", text))
    markup = re.findall(rf"[*_~`]|\$\$|{LINK}", words)
    return seen(html.unescape(words), fixed, re.findall(mention, text), markup)


def markdown(body, limit, escapable=r"[!-/:-@\[-`{-~]"):
    require(0 < len(body.get("text", "")) <= limit, "No text specified")
    pings = re.findall(r"(?:(?<!\w)@|<!)([\w.:-]+)", body["text"])
    words, fixed = part(re.sub(r"^(@[\w.:-]+ )*", "", body["text"]))
    words, bare = without_backslashes(words, escapable)
    return seen(words, fixed, pings, re.findall(MARKDOWN, bare))


def mattermost(body, _):
    require(body.get("type", "custom_").startswith("custom_"), "Invalid type.")
    return markdown(body, 16383)


def rocketchat(body, _):
    return markdown(body, 5000, r"[*_~`#.\\]")


def matrix(body, _):
    shown = markdown(body, 60000)
    return shown._replace(words=re.sub(r"(?<!  )\n", " ", shown.words).replace("  \n", "\n"))


def gotify(body, request):
    require("token" in parse_qs(urlsplit(request.path).query), "you need to provide a token")
    require(body.get("message"), "Field 'message' is required")
    return Shown(body["message"], "", [], [])


# The rules, a webhook's path, the answer to a refused post, and a user's ID.
Service = namedtuple("Service", "rules path error user")
SERVICES = {
    "slack": Service(slack, "/services/T0/B0/s3cret", str, "U012AB3CD"),
    "discord": Service(discord, "/api/webhooks/1/s3cret", lambda why: {"message": why}, "80351"),
    "teams": Service(
        teams,
        "/workflows/0f3a/triggers/manual/paths/invoke?sig=s3cret",
        lambda why: {"error": {"code": "Invalid", "message": why}},
        "bob_b@example.org",
    ),
    "telegram": Service(
        telegram,
        "/bot1:s3cret/sendMessage?chat_id=-7",
        lambda why: {"ok": False, "description": why},
        "80351",
    ),
    "gchat": Service(
        gchat, "/v1/spaces/A/messages?key=s3cret", lambda why: {"error": {"message": why}}, "80351"
    ),
    "zulip": Service(
        zulip,
        "/api/v1/external/slack_incoming?api_key=s3cret",
        lambda why: {"result": "error", "msg": why},
        "Bob Brown",
    ),
    "mattermost": Service(
        mattermost, "/hooks/s3cret" + "x" * 20, lambda why: {"message": why}, "bob.brown"
    ),
    "rocketchat": Service(rocketchat, "/hooks/Ab/s3cret", lambda why: {"error": why}, "bob.brown"),
    "matrix": Service(matrix, "/webhook/s3cret", lambda why: {"error": why}, "bob:example.org"),
    "gotify": Service(
        gotify,
        "/message?token=s3cret",
        lambda why: {"error": "Bad Request", "errorDescription": why},
        None,
    ),
}


class Chat(Receiver):
    """`shown` has what each accepted post showed. With `reason` set, it refuses all."""

    def __init__(self, style):
        super().__init__()
        self.service, self.shown, self.reason = SERVICES[style], [], None
        self.url = self.root + self.service.path
        self.route, self.answer = f"{style}+{self.url}", self.serve

    def serve(self, handler):
        request = Request(handler.command, handler.path, handler.headers, handler.body)
        status, answer = 200, "ok"
        try:
            require(not self.reason, self.reason)
            self.shown.append(self.service.rules(request.json, request))
        except Refusal as refusal:
            status, answer = 400, self.service.error(str(refusal))
        handler.send_response(status)
        handler.end_headers()
        handler.wfile.write((answer if isinstance(answer, str) else json.dumps(answer)).encode())


def start_chat(case, style):
    """It lasts until the test ends."""
    chat = Chat(style)
    case.addCleanup(chat.stop)
    return chat
