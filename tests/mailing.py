"""What the mail tests share: an SMTP server on loopback, and mail as people's programs write it."""

import base64
import email
import email.policy
import email.utils
import functools
import html
import re
import socketserver
import threading
from email.message import EmailMessage
from urllib.parse import parse_qs, urlsplit

from tests.harness import Case, tls_context

PASSWORD = "pass word:with/odd@letters"


class CachingPolicy(email.policy.EmailPolicy):
    """The default policy parses a header anew at each use, which is most of the cost of a mail."""

    header_fetch_parse = staticmethod(functools.cache(email.policy.default.header_fetch_parse))


def parse(raw):
    return email.message_from_bytes(raw, policy=CachingPolicy())


def body(mail, kind="plain"):
    return mail.get_body((kind,)).get_content().replace("\r\n", "\n")


def sentences(mail):
    """The plain text without its line breaks."""
    return " ".join(body(mail).split())


def buttons(mail):
    """The replies that tapping each link would write, by their text."""
    links = re.findall('href="(mailto:.*?)"', body(mail, "html"))
    fields = [parse_qs(urlsplit(html.unescape(link)).query) for link in links]
    return {f["body"][0].strip(): letter(f["body"][0], subject=f["subject"][0]) for f in fields}


def quoted(mail):
    return "".join(f"> {line}\n" for line in body(mail).splitlines())


def letter(text, sender="bob@game.test", subject="Hello", subtype="plain", headers=(), **encoding):
    mail = EmailMessage()
    mail["From"], mail["To"], mail["Subject"] = sender, "alice@game.test", subject
    mail["Message-ID"] = email.utils.make_msgid(domain="game.test")
    for name, value in dict(headers).items():
        mail[name] = value
    mail.set_content(text, subtype=subtype, **encoding)
    return mail


def reply(mail, text, prefix="Re: ", headers=(), **options):
    thread = {"In-Reply-To": mail["Message-ID"], **dict(headers)}
    return letter(text, **{"subject": prefix + mail["Subject"], "headers": thread, **options})


class SmtpServer(socketserver.ThreadingTCPServer):
    """Keeps what it is sent in `mails`, and every command in `heard`. `refusals` maps the start of
    a command to its answer. Without a certificate it offers a login but no TLS."""

    daemon_threads = True

    class Handler(socketserver.StreamRequestHandler):
        def say(self, *lines):
            self.request.sendall("".join(line + "\r\n" for line in lines).encode())

        def start_tls(self):
            self.say("220 go ahead")
            self.request = self.server.context.wrap_socket(self.request, server_side=True)
            self.rfile, self.secure = self.request.makefile("rb"), True

        def log_in(self):
            self.say("334 ")
            login = base64.b64decode(self.rfile.readline()).decode()
            self.server.logins.append(login)
            self.say("235 welcome" if PASSWORD in login else "535 no")

        def take_mail(self):
            self.say("354 go ahead")
            lines = iter(self.rfile.readline, b".\r\n")
            self.server.mails.append(parse(b"".join(line.removeprefix(b".") for line in lines)))
            self.say("250 queued")

        def greet(self):
            offers_tls = self.server.context and not self.secure
            self.say("250-hello", *["250-STARTTLS"] * bool(offers_tls), "250 AUTH PLAIN XOAUTH2")

        def handle(self):
            steps = dict(
                EHLO=self.greet, STAR=self.start_tls, AUTH=self.log_in, DATA=self.take_mail
            )
            self.secure = False
            self.say("220 ready")
            while command := self.rfile.readline().decode().strip():
                self.server.heard.append(command)
                refusals = self.server.refusals.items()
                refusal = next((no for start, no in refusals if command.startswith(start)), None)
                if refusal or command[:4] not in steps:
                    self.say(refusal or "250 fine")
                else:
                    steps[command[:4]]()

    def __init__(self, certificate):
        super().__init__(("127.0.0.1", 0), self.Handler)
        self.context = certificate and tls_context(certificate)
        self.mails, self.heard, self.logins, self.refusals = [], [], [], {}
        self.url = f"smtp://127.0.0.1:{self.server_address[1]}"
        threading.Thread(target=self.serve_forever, args=(0.02,), daemon=True).start()

    def handle_error(self, request, address):
        pass  # a client is meant to hang up on a certificate that it does not trust


class MailCase(Case):
    """Alice has an account at an SMTP server, and reads a Maildir."""

    def setUp(self):
        super().setUp()
        self.authority = self.certificate()
        self.smtp = self.smtp_server(self.authority)
        self.give_account(self.home)

    def smtp_server(self, certificate):
        server = SmtpServer(certificate)
        self.addCleanup(server.server_close)
        self.addCleanup(server.shutdown)
        return server

    def give_account(self, home):
        (self.scratch / "password").write_text(PASSWORD + "\nnotes below it\n")
        home.maildir = self.scratch / f"{home.env['USER']}-mail"
        for folder in "new", "cur":
            (home.maildir / folder).mkdir(parents=True)
        home.configure(
            {
                "mail.from": f"{home.env['USER']}@game.test",
                "mail.smtp": self.smtp.url,
                "mail.maildir": home.maildir,
                "mail.password-command": f"cat {self.scratch}/password",
                "tls.ca-file": self.authority,
            }
        )

    def drop(self, mail, home=None):
        """Delivers a mail to the home's Maildir."""
        folder = (home or self.home).maildir / "new"
        path = folder / f"{len(list(folder.parent.rglob('*'))):04}.host"
        path.write_bytes(bytes(mail))
        return path

    def last_mail(self):
        return self.smtp.mails[-1]


class GuestCase(MailCase):
    """Bob is Alice's guest, and plays White."""

    def invite(self, *options, **more):
        self.home.run("invite", "bob", "--guest", "--mail", "bob@game.test", *options, **more)
        return self.last_mail()

    def answer(self, text, to=None, env=None, **options):
        """The guest replies, and the host takes that in. Returns the state."""
        self.drop(reply(to or self.last_mail(), text, **options))
        self.said = self.home.run("sync", env=env).out
        return self.home.json("status", "alice-bob", env=env)
