"""Turns by mail between two stores."""

import base64
import html
import re
import socket
import struct
import subprocess
import time
from email.message import EmailMessage

from tests.harness import SHORT_SETUP, PairCase
from tests.mailing import PASSWORD, MailCase, body, letter, parse, quoted, reply

LOGIN = base64.b64encode(f"\0alice@game.test\0{PASSWORD}".encode()).decode()


class Sending(MailCase):
    def start(self, *addresses, status=0):
        routes = [word for address in addresses for word in ("--mail", address)]
        return self.home.run("new", "alice", "bob", *routes, status=status)

    def test_a_turn_has_board_remark_moves_and_picture_in_one_thread(self):
        self.start("bob@game.test")
        self.home.run("move", "3", "--say", "<b>Grüße</b> & more")
        self.home.run("move", "4")
        first, second, third = self.smtp.mails
        self.assertEqual(second["Subject"], "[bob to move] Grasshopper: alice v bob")
        self.assertEqual(third["Subject"], "[alice to move] Grasshopper: alice v bob")
        self.assertEqual(third["In-Reply-To"], second["Message-ID"])
        self.assertEqual(third["References"].split(), [first["Message-ID"], second["Message-ID"]])
        for part in "(w)", "<b>Grüße</b> & more", "bar/1 bar/2 bar/4":
            self.assertIn(part, body(second))
        self.assertIn("&lt;b&gt;Grüße&lt;/b&gt; &amp; more", body(second, "html"))
        (picture,) = (part for part in second.walk() if part.get_content_type() == "image/png")
        self.assertEqual(picture.get_content()[:4], b"\x89PNG")
        self.assertIn(f'cid:{picture["Content-ID"].strip("<>")}', body(second, "html"))

    def test_the_password_goes_only_over_verified_tls(self):
        for certificate, cause in (None, "offers none"), (
            self.certificate(stem="x"),
            "tls.ca-file",
        ):
            server = self.smtp_server(certificate)
            self.home.configure({"mail.smtp": server.url})
            self.assertIn(cause, self.start("bob@game.test", status=3).err)
            self.assertEqual((server.logins, server.mails), ([], []))

    def test_a_libcurl_without_mail_is_named(self):
        source = """
            #include <curl/curl.h>
            curl_version_info_data *curl_version_info(CURLversion age) {
                static const char *const protocols[] = {"http", "https", NULL};
                static curl_version_info_data data = {.protocols = protocols};
                return &data;
            }"""
        minimal = self.scratch / "minimal.so"
        build = self.need("cc"), "-shared", "-fPIC", "-xc", "-", "-o", minimal
        subprocess.run(build, input=source, text=True, check=True)
        self.home.env["LD_PRELOAD"] = str(minimal)
        self.assertIn("libcurl-minimal", self.start("bob@game.test", status=3).err)
        self.assertEqual(self.smtp.logins, [])

    def test_a_token_is_sent_by_xoauth2(self):
        self.home.configure({"mail.auth": "xoauth2", "mail.user": "login"})
        self.start("bob@game.test")
        self.assertEqual(self.smtp.logins, [f"user=login\1auth=Bearer {PASSWORD}\1\1"])

    def test_route_test_names_the_step_and_the_setting(self):
        self.start("bob@game.test")
        self.assertIn("reached", self.home.run("route", "test").out)
        for key, value, expected in (
            ("mail.smtp", f"smtp://127.0.0.1:{self.closed_port()}", "mail.smtp: could not connect"),
            ("mail.password-command", "echo wrong", "logging in to mail.smtp.*mail.password-c"),
            ("mail.password-command", "echo s3cret >&2; false", "mail.password-command: it failed"),
            ("mail.maildir", "/no/such/folder", "mail.maildir is no Maildir"),
        ):
            good = self.home.run("config", "get", key).out
            self.home.configure({key: value})
            problem = self.home.run("route", "test", status=3).err
            self.assertRegex(problem, expected)
            self.assertNotIn("s3cret", problem)
            self.home.configure({key: good})
        self.smtp.refusals = {"MAIL": "553 not yours"}
        self.assertIn("check mail.from", self.home.run("route", "test", status=3).err)

    def test_without_an_account_the_move_is_saved_and_the_setting_named(self):
        home = self.new_home("carol")
        done = home.run("new", "a", "b", "--mail", "b@game.test", status=3)
        self.assertIn("config set mail.from", done.err)

    def test_servers_that_hang_drip_reset_or_never_end_cost_a_bounded_wait(self):
        def drip(client):
            while True:
                client.sendall(b"2")
                time.sleep(0.1)

        def flood(client):
            while True:
                client.sendall(b"220-more\r\n* more\r\n" * 1000)

        def reset(client):
            client.setsockopt(socket.SOL_SOCKET, socket.SO_LINGER, struct.pack("ii", 1, 0))
            client.close()

        self.start("bob@game.test")
        for move, misbehave in enumerate((lambda client: client.recv(1), drip, flood, reset), 1):
            server = self.smtp_server(None)
            server.RequestHandlerClass = lambda client, *_, act=misbehave: act(client)
            imap = server.url.replace("smtp", "imap")
            self.home.configure({"mail.smtp": server.url, "mail.imap": imap, "net.timeout": 1})
            self.assertEqual(self.home.json("move", move, status=3)["ply"], move)
            self.assertIn("cannot fetch from imap", self.home.run("sync", status=3).err)
        self.home.configure({"mail.smtp": self.smtp.url, "net.timeout": 10})
        self.home.run("send")
        self.assertEqual(len(self.smtp.mails), 2)

    def test_a_passing_failure_is_retried_by_sync(self):
        self.start("bob@game.test")
        self.smtp.refusals = {"RCPT": "451 greylisted"}
        self.assertIn("451 greylisted", self.home.run("move", "3", status=3).err)
        self.smtp.refusals = {}
        self.home.run("sync")
        self.assertIn("played bar/3", body(self.last_mail()))
        self.assertEqual(len(self.smtp.mails), 2)

    def test_one_refused_recipient_is_named_and_holds_up_no_other(self):
        self.smtp.refusals = {"RCPT TO:<gone@": "550 no such user"}
        done = self.start("gone@game.test", "bob@game.test", status=3)
        self.assertRegex(done.err, "gone@game.test.*550 no such user")
        self.assertEqual([mail["To"] for mail in self.smtp.mails], ["bob@game.test"])
        self.home.run("sync", status=3)
        self.assertEqual(self.smtp.heard.count("RCPT TO:<gone@game.test>"), 1)

    def test_only_a_refusal_of_the_address_switches_it_off(self):
        limit = "550-5.4.5 The daily limit is reached. See\r\n550 5.4.5 https://game.test/limits"
        for number, (step, refusal, shown, disabled) in enumerate(
            [
                ("DATA", limit, "(550 5.4.5 The daily limit is reached. See https://game", False),
                ("DATA", "554 5.2.0 blocked as spam", "the mail (554 5.2.0 blocked", False),
                ("RCPT", "554 5.7.1 relay access denied", "relay access denied", False),
                ("RCPT", "550 5.1.8 your domain does not exist", "your domain", False),
                ("RCPT", "550 5.1.0 Sender address rejected: User unknown", "mail.from", False),
                ("RCPT", "550 too many today", "the mail (550 too many today", False),
                ("RCPT", "550 5.1.1 nobody here", "this address (550 5.1.1 nobody", True),
                ("AUTH", "534 5.7.9 Use an app password", "app password); check", False),
                ("AUTH", "454 4.7.0 Too many logins", "'later' (454 4.7.0 Too many", False),
                ("AUTH", f"500 what is {LOGIN}", "refuses; check", False),
            ]
        ):
            self.smtp.refusals = {step: refusal}
            options = f"--name=m{number}", "--mail=bob@game.test"
            (route,) = self.home.json("new", "a", "b", *options, status=3)["routes"]
            self.assertIn(shown, route["problem"])
            self.assertEqual(route["disabled"], disabled, refusal)
        self.smtp.refusals = {}
        self.home.run("sync", status=3, env=self.at("+25h"))
        self.assertEqual(len(self.smtp.mails), 9)

    def test_a_deliberate_repeat_has_a_new_message_id(self):
        self.start("bob@game.test")
        for _ in range(2):
            self.home.run("send", "--again")
        self.assertEqual(len({mail["Message-ID"] for mail in self.smtp.mails}), 3)
        self.home.run("move", "3")
        self.home.run("move", "4")
        self.assertEqual(self.last_mail()["In-Reply-To"], self.smtp.mails[-2]["Message-ID"])

    def test_a_ledger_that_is_damaged_while_sending_does_not_pass_for_delivery(self):
        self.start("bob@game.test")
        (ledger,) = self.home.path.rglob("*.ledger")
        self.home.configure({"mail.sendmail": f"cat >/dev/null; echo junk >{ledger}; false"})
        self.assertEqual(self.home.json("move", "3", status=3)["delivery"], "not delivered")

    def test_a_command_gets_the_recipient_and_the_mail(self):
        script = self.scratch / "sendmail"
        script.write_text('#!/bin/sh\necho "$@" >"$0.args"; cat >"$0.mail"; exit $(cat "$0.exit")')
        script.chmod(0o700)
        script.with_suffix(".exit").write_text("75")
        self.home.configure({"mail.sendmail": f"{script} -oi"})
        self.assertIn("exited with 75", self.start("o'neil+x@game.test", status=3).err)
        script.with_suffix(".exit").write_text("0")
        self.home.run("sync")
        self.assertEqual(script.with_suffix(".args").read_text(), "-oi o'neil+x@game.test\n")
        self.assertIn("A new match", body(parse(script.with_suffix(".mail").read_bytes())))

    def test_addresses_and_names_cannot_add_headers_or_options(self):
        for address in "-oQ@game.test", "a@b\r\nBcc: c@d", "a@b, c@d", "$(id)@game.test", "bob":
            self.assertEqual(
                self.home.refused("new", "a", "b", "--mail", address)["code"], "bad-route"
            )
        self.home.run("new", "=?utf-8?q?x=0ABcc:_c@d?=", "b] [#1", "--mail", "bob@game.test")
        self.assertNotIn("\n", self.last_mail()["Subject"])
        self.assertIsNone(self.last_mail()["Bcc"])

    def test_a_bounce_is_shown_once_and_answered_never(self):
        self.start("bob@game.test")
        self.drop(
            b"From: MAILER-DAEMON@game.test\nSubject: Undelivered\nMIME-Version: 1.0\n"
            b'Content-Type: multipart/report; report-type=delivery-status; boundary="x"\n\n--x\n'
            b"Content-Type: message/delivery-status\n\nReporting-MTA: dns; game.test\n\n"
            b"Final-Recipient: rfc822; bob@game.test\nAction: failed\n"
            b"Diagnostic-Code: smtp; 552 mailbox full\n\n--x\nContent-Type: message/rfc822\n\n"
            + bytes(self.last_mail())
            + b"\n--x--\n"
        )
        self.assertRegex(self.home.run("sync").out, "bob@game.test.*bounced.*552 mailbox")
        self.assertEqual(self.home.json("status", "alice-bob")["delivery"], "not delivered")
        self.assertEqual((self.home.run("sync").out, len(self.smtp.mails)), ("", 1))


class Receiving(MailCase, PairCase):
    def setUp(self):
        super().setUp()
        self.give_account(self.bob)

    def pass_on(self, _, home):
        self.drop(self.last_mail(), home)
        home.run("sync")

    def test_a_whole_game_needs_only_the_inviters_option(self):
        self.alice.run("invite", "bob", "--as", "white", "--mail", "bob@game.test", *SHORT_SETUP)
        self.pass_on(None, self.bob)
        self.bob.run("accept")
        self.assertEqual(self.last_mail()["To"], "alice@game.test")
        self.pass_on(None, self.alice)
        self.play_whole_game(self.pass_on)
        root = self.smtp.mails[0]["Message-ID"]
        self.assertTrue(all(root in mail["References"] for mail in self.smtp.mails[1:]))
        for path in *self.alice.path.rglob("*"), *self.bob.path.rglob("*"):
            self.assertFalse(path.is_file() and PASSWORD.encode() in path.read_bytes(), path)

    def test_the_subject_speaks_to_the_opponent_and_is_enough_for_a_bounce(self):
        self.alice.run("invite", "bob", "--as", "black", "--mail", "bob@game.test")
        self.pass_on(None, self.bob)
        self.bob.run("accept")
        self.bob.run("move", "3")
        subject, state = self.last_mail()["Subject"], self.bob.json("status", "alice-bob")
        self.assertEqual(
            subject, f"Your move against bob. Grasshopper: bob v alice [#{state['id'][:8]}]"
        )
        for to, delivery in ("malice", "delivered"), ("alice", "not delivered"):
            text = f"Your mail '{subject}' did not reach {to}@game.test."
            self.drop(letter(text, sender="postmaster@game.test"), self.bob)
            self.bob.run("sync")
            self.assertEqual(self.bob.json("status", "alice-bob")["delivery"], delivery)

    def test_an_invited_player_without_an_account_gets_the_code_to_carry(self):
        self.alice.run("invite", "carol", "--mail", "carol@game.test")
        carol = self.new_home("carol")
        carol.run("receive", input=bytes(self.last_mail()))
        acceptance = carol.run("accept", status=3).out
        self.assertEqual(self.alice.json("receive", input=acceptance)["phase"], "playing")

    def test_a_code_is_found_however_the_mail_is_encoded(self):
        self.alice.run("invite", "bob", "--mail", "bob@game.test")
        sent, text = self.last_mail(), "Grüße\n" + body(self.last_mail())
        forward = letter("See below.")
        forward.add_attachment(sent)
        attached = EmailMessage()
        attached["From"], attached["Subject"] = "a@game.test", "x"
        attached.add_attachment(text, filename="turn.txt", cte="base64")
        page = "<blockquote>" + html.escape(text).replace("\n", "<br>").replace("Z", "<wbr>Z")
        flowed = {"format": "flowed", "delsp": "yes"}
        forms = {
            "base64": letter(text, cte="base64"),
            "latin-1": letter(text, charset="iso-8859-1", cte="quoted-printable"),
            "utf-16": letter(text.encode("utf-16"), maintype="text", params={"charset": "utf-16"}),
            "flowed": letter(re.sub(r"(\w{30})", "\\1 \n", text), params=flowed),
            "html": letter(page, subtype="html", cte="quoted-printable"),
            "quoted": reply(sent, "Look:\n" + quoted(sent)),
            "forwarded": forward,
            "attached": attached,
        }
        for name, mail in forms.items():
            with self.subTest(name):
                state = self.new_home("bob", name).json("receive", input=bytes(mail))
                self.assertEqual(state["phase"], "invited")

    def test_one_bad_mail_does_not_block_those_behind_it(self):
        self.begin("--mail", "bob@game.test")
        self.alice.run("move", "3")
        good = self.last_mail()
        damaged = letter(body(good).replace("TURN\n", "TURN\nAAAA", 1))
        mails = [bytes(damaged), b"From: a@b\nContent-Type: multipart/mixed\n\n\0\xff", bytes(good)]
        mbox = b"".join(b"From a@b Mon Jan  1 00:00:00 2024\n" + mail + b"\n\n" for mail in mails)
        self.assertEqual(self.bob.json("receive", input=mbox, status=1)["also"][0]["ply"], 1)
        self.bob.run("move", "4")
        for mail in *mails[:2], self.last_mail():
            self.drop(mail)
        self.assertIn("bob played bar/4", self.alice.run("sync", status=1).out)
        self.assertEqual(self.alice.run("sync")[1:], ("", ""))

    def test_a_maildir_is_left_as_it_is_and_read_mail_counts(self):
        self.alice.run("invite", "bob", "--mail", "bob@game.test")
        path = self.drop(self.last_mail(), self.bob)
        path.rename(self.bob.maildir / "cur" / f"{path.name}:2,S")
        self.drop(letter("Lunch?"), self.bob)
        before = sorted(self.bob.maildir.rglob("*"))
        self.assertIn("alice invites bob", self.bob.run("sync").out)
        self.assertEqual(sorted(self.bob.maildir.rglob("*")), before)
