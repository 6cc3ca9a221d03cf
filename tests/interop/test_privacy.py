"""What the real ntfy, a watcher and a club's other members get to see of people's words."""

import json
import re
import socket
import threading

from tests.harness import wait_until
from tests.interop.phones import PhoneCase, play
from tests.linking import Holder
from tests.peer import in_the_open

SECRET = "4711"


class Wire:
    """Stands before a server, and keeps all that it is sent."""

    def __init__(self, test, port):
        self.listener, self.port, self.streams = socket.create_server(("127.0.0.1", 0)), port, []
        self.url = f"http://127.0.0.1:{self.listener.getsockname()[1]}"
        self.thread = threading.Thread(target=self.serve, daemon=True)
        self.thread.start()
        test.addCleanup(self.stop)

    def stop(self):
        """The thread ends first, or it might accept on another test's socket of that number."""
        self.listener.shutdown(socket.SHUT_RDWR)
        self.thread.join()
        self.listener.close()

    def serve(self):
        while True:
            try:
                client = self.listener.accept()[0]
            except OSError:  # stopped
                return
            server = socket.create_connection(("127.0.0.1", self.port))
            self.streams.append(bytearray())
            for ends in (client, server, self.streams[-1]), (server, client, bytearray()):
                threading.Thread(target=self.copy, args=ends, daemon=True).start()

    def copy(self, source, target, kept):
        with source:
            try:
                while data := source.recv(65536):
                    kept += data
                    target.sendall(data)
                target.shutdown(socket.SHUT_WR)
            except OSError:  # the other direction has ended
                pass

    def received(self):
        return "\n".join(stream.decode(errors="replace") for stream in self.streams)


class Words(PhoneCase):
    def setUp(self):
        super().setUp()
        self.wire = Wire(self, self.ntfy.port)
        self.route = "--webhook", f"ntfy+{self.wire.url}"
        maildir = self.scratch / "maildir"
        for part in "new", "cur":
            (maildir / part).mkdir(parents=True)
        self.home.configure({"link.relay": self.wire.url, "mail.from": "alice@game.test"})
        self.home.configure({"mail.maildir": maildir})
        self.amy, self.ben = self.new_home("amy"), self.new_home("ben")

    def sync(self):
        for home in [self.home, self.amy, self.ben] * 2:
            home.run("sync")

    def play_signed_match(self):
        """Returns what an observer has of it."""
        self.ben.run("receive", input=self.amy.run("invite", "ben", "--name=m", *self.route).out)
        self.amy.run("say", f"before the answer, {SECRET}")
        self.ben.run("accept", "--reply-to", "ben@game.test", "--say", f"gladly, {SECRET}")
        self.ben.run("move", "3", "--say", f"{SECRET} " + "x" * 995)
        self.amy.run("move", "4")
        self.sync()
        for home in self.amy, self.ben:
            self.assertEqual(home.run("log", "m").out.count(SECRET), 3)
        observer = self.new_home("olga")
        observer.run("receive", "--observe", input=self.amy.run("code", "m", "--all").out)
        return observer.file("m").read_text()

    def play_by_link(self, guest, name, answer):
        phone = self.open(guest)
        if name.startswith("cup"):
            phone.tap("#list button", name)
        play(phone, "bar/3")
        phone.type("#remark", f"in hospital, {SECRET}")
        phone.tap("#say button")
        wait_until(lambda: self.sync() or SECRET in answer.run("log", name).out, "the remark")
        answer.run("move", name, "4", "--say", f"get well, {SECRET}")
        self.sync()
        phone.see("#remarks", "get well")

    def play_event(self):
        """Returns the guest, and all that the third player and the public have of her game."""
        words = "event", "new", "cup", "ben", "gil=link", "amy", *self.route
        code = self.home.json(*words)["code"]
        for home in self.amy, self.ben:
            home.run("receive", input=code)
            home.run("event", "join", "cup")
        self.home.run("sync")
        gil = Holder(self.home.json("event", "start", "cup")["links"]["gil"])
        self.sync()
        self.play_by_link(gil, "cup-gil-amy", self.amy)
        self.assertEqual(self.ben.json("status", "cup-gil-amy")["ply"], 2)
        page = self.home.run("event", "export", "cup", "--format=html").out
        return gil, self.ben.file("cup-gil-amy").read_text() + page

    def test_nobody_but_the_two_players_gets_a_remark_an_address_or_a_secret(self):
        observed = self.play_signed_match()
        bob = self.invite()
        watcher = self.link("--watch")
        self.play_by_link(bob, "alice-bob", self.home)
        self.assertEqual(watcher.state()["steps"][-1]["move"], "bar/4")
        gil, published = self.play_event()

        keys = [(home.path / "key").read_text().split()[-1] for home in (self.home, self.amy)]
        secrets = [bob.secret, gil.secret, watcher.secret, *keys, "@game.test", "hospital"]
        private = "|".join([*map(re.escape, secrets), f", {SECRET}", "x{40}", b"hospital".hex()])
        self.assertIn("BEGIN GRASSHOPPER TURN", self.wire.received())
        for text in self.wire.received(), json.dumps(watcher.states()), observed, published:
            self.assertEqual(re.findall(private, in_the_open(text)), [])
