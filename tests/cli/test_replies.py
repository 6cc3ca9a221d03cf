"""Guests' replies, as people type them and mail programs wrap them. See tests/cases/replies."""

import functools
import html
import json
import random
import re
import shutil
import textwrap
from email.message import EmailMessage
from email.utils import make_msgid

from tests.harness import PROGRAM, ROOT, Case, Home, sweep
from tests.mailing import body, parse

REMARK = "That was a close thing, I must say. One more slip and I resign!"
CHAT = "Lovely game so far, I need a day to think."
USUAL = "{{REPLY}}\n\nOn Friday at 10:00, ann <ann@game.test> wrote:\n> {{QUOTE}}\n"

SINGLE = ["reply bar/3", "move bar/1"]
MOVE = SINGLE + ["reply bar/2", "move 1/12"]
STATES = {
    "invited": [],
    "waiting": SINGLE[:1],
    "single": SINGLE,
    "move": MOVE,
    "remark": MOVE[:-1] + [f"move 1/12 --say={REMARK}"],
    "draw": MOVE + ["draw offer"],
    "takeback": MOVE + ["takeback ask"],
}


def cases(name):
    text = (ROOT / f"tests/cases/replies/{name}.jsonl").read_text(encoding="utf-8")
    return [json.loads(line) for line in text.split("\n") if line]


def page_of(mail):
    return re.search(r"(?s)<body>(.*)</body>", body(mail, "html"))[1]


@functools.cache
def parts_of(mail):
    """The lines to quote, and what stands for each placeholder."""
    parts = {"HTML": page_of(mail), "SUBJECT": mail["Subject"], "ID": mail["Message-ID"].strip()}
    return body(mail).splitlines(), parts


def fill(template, mail, typed):
    lines, parts = parts_of(mail)
    for key, value in {**parts, "REPLY": typed}.items():
        template = template.replace("{{" + key + "}}", value)
    return re.sub(
        r"(?m)^(.*){{QUOTE}}", lambda m: "\n".join(m[1] + line for line in lines), template
    )


def compose(case, mail):
    typed = case.get("reply", "")
    if "raw" in case:
        return fill(case["raw"], mail, typed).encode("latin-1")
    answer = EmailMessage()
    headers = {
        "From": "Ben <ben@game.test>",
        "Subject": "Re: {{SUBJECT}}",
        "In-Reply-To": "{{ID}}",
        "Message-ID": make_msgid(domain="game.test"),
        **case.get("headers", {}),
    }
    for name, value in headers.items():
        if value is not None:
            answer[name] = fill(value, mail, typed)
    how = {"charset": case.get("charset", "utf-8"), "cte": case.get("cte")}
    if "html" in case:
        answer.set_content(fill(case["html"], mail, html.escape(typed)), "html", **how)
    else:
        answer.set_content(fill(case.get("text", USUAL), mail, typed), **how)
    return bytes(answer)


class Host(Home):
    """Ann, whose mail to her guest lands in a folder."""

    def mails(self):
        paths = sorted((self.path / "sent").iterdir(), key=lambda path: int(path.name))
        return [parse(path.read_bytes()) for path in paths]

    def log(self):
        return self.json("log", "m")["log"]

    def follow(self, steps, program):
        for step in steps:
            command, *words = step.split(" ", 2)
            if command == "reply":
                mail = compose({"reply": " ".join(words)}, self.mails()[-1])
                self.run("receive", input=mail, status=None, executable=program)
            else:
                self.run(command, "m", *words, executable=program)


class HostCase(Case):
    writer = PROGRAM  # of the mails that are answered

    def host_in(self, steps, folder):
        host = Host(self.scratch / folder, "ann")
        (host.path / "sent").mkdir(parents=True)
        sendmail = (
            'cd "$GRASSHOPPER_HOME/sent"; cat >"$(ls | wc -l).new"; mv *.new "$(ls | wc -l)"; :'
        )
        host.configure({"mail.from": "ann@game.test", "mail.sendmail": sendmail})
        options = "--guest", "--name=m", "--mail=ben@game.test", "--clock=3d"
        host.run("invite", "ben", *options, executable=self.writer)
        host.follow(steps, self.writer)
        return host


class Cases(HostCase):
    def setUp(self):
        super().setUp()
        self.states = {}

    def attempt(self, case):
        """Returns what the case did, the remarks that it left, and the mails that it caused."""
        name = case.get("state", "move")
        if name not in self.states:
            host = self.host_in(STATES[name], name)
            self.states[name] = host.path, host.mails()[-1], len(host.log())
            for path in (host.path / "sent").iterdir():
                path.unlink()
        path, last, count = self.states[name]
        host = Host(shutil.copytree(path, self.scratch / "copy"), "ann")
        done = host.run("receive", input=compose(case, last), status=None)
        entries, mails = host.log()[count:], host.mails()
        shutil.rmtree(host.path)
        acts = [entry["move"] or entry["kind"] for entry in entries if entry["kind"] != "remark"]
        acts += ["stop"] * ("asked for no more mail" in done.out) + ["bounce"] * (
            "bounced" in done.out
        )
        self.assertIn(done.status, (0,) if acts else (0, 1), done.err)
        result = "+".join(acts) or ("nothing" if mails or entries else "silent")
        return result, [entry["text"] for entry in entries if entry["text"]], mails

    def check(self, chosen):
        self.assertTrue(chosen)
        for case in chosen:
            with self.subTest(case.get("name") or case["reply"]):
                result, _, mails = self.attempt(case)
                self.assertIn(result, case["expect"].split("|"))
                self.assertEqual(len(mails), result not in ("silent", "bounce"))

    def test_each_kind_of_fault(self):
        self.check(cases("kinds"))

    @sweep
    def test_typed_replies(self):
        self.check(cases("typed"))

    def test_encodings_and_envelopes(self):
        self.check(cases("envelopes"))

    def test_bounces_and_automatic_replies(self):
        self.check(cases("robots"))

    def check_forms(self, typed, expected):
        for form in cases("forms"):
            with self.subTest(form["name"]):
                self.assertEqual(
                    self.attempt({**form, "state": "remark", "reply": typed})[:2], expected
                )

    @sweep
    def test_a_move_is_found_in_each_mail_programs_form(self):
        self.check_forms("3/9", ("3/9", []))

    @sweep
    def test_chat_is_passed_on_without_anything_of_ours(self):
        self.check_forms(CHAT, ("nothing", [CHAT]))


def mangle(text, chance):
    """Our text as some mail program might quote it: joined, marked, wrapped again and cut short."""
    lines = text.splitlines()
    if chance.random() < 0.3:
        lines = [" ".join(part.split()) for part in re.split(r"\n()\n", text)]
    mark = chance.choice(["", "", "> ", ">", "> > ", "| ", "ann> ", "\t", ": ", "* "])
    width = chance.choice([4, 8, 12, 20, 30, 45, 66, 72, 200])
    tail = chance.choice([mark, ""])
    wrap = {"initial_indent": mark, "subsequent_indent": tail, "break_long_words": False}
    lines = [textwrap.fill(line, width + len(mark), **wrap) or mark for line in lines]
    if chance.random() < 0.2:
        lines = [line for line in lines if line.strip(mark + " ")]
    if chance.random() < 0.2 and (tail == mark or width > 64):
        lines = lines[: chance.randint(1, len(lines))]
    return "\n".join(lines) + "\n"


@sweep
class OurOwnText(HostCase):
    REMARKS = [REMARK, "resign", "yes", "3/9", "stop . accept . draw . 2/7", "-- 5 > I resign"]
    ABOVE = ["", "", "Thanks!\n\n", "Hi Ann,\n", "Ann wrote:\n", "____\nDe : Ann\nÀ : Ben\n\n"]

    def check(self, seed, steps):
        """Quotes the last mail back in many ways, with no request of the guest's own."""
        chance, host = random.Random(seed), self.host_in(steps, f"host{seed}")
        mail, log = host.mails()[-1], host.log()
        as_text = html.unescape(re.sub("<[^>]*>", "", page_of(mail).replace("</a>", "\n")))
        mbox = b""
        for _ in range(120):
            text = chance.choice(self.ABOVE) + mangle(
                chance.choice([body(mail), as_text]).strip(), chance
            )
            mbox += b"From ben\n" + compose({"text": text, "cte": "base64"}, mail) + b"\n"
        done = host.run("receive", input=mbox, status=None)
        entries = host.log()[len(log) :]
        self.assertEqual({entry["kind"] for entry in entries} - {"remark"}, set(), steps)
        self.assertNotRegex(done.out, "ben asked for|ben may mean", steps)
        self.assertIn("ben", done.out + done.err)

    def test_no_news_of_ours_acts_however_it_is_quoted(self):
        for seed, remark in enumerate(self.REMARKS):
            self.check(seed, MOVE[:-1] + [f"move 1/12 --say={remark}"])
        self.check(10, STATES["invited"])
        self.check(11, MOVE + ["takeback ask", "draw offer --say=yes"])
        self.check(12, MOVE + ["say resign"])

    def test_no_answer_of_ours_acts_however_it_is_quoted(self):
        replies = "Should I resign?", "Je joue 3/9", "3/15", "help", "Nice day", "stop"
        for seed, text in enumerate(replies):
            self.check(seed, MOVE + [f"reply {text}"])
