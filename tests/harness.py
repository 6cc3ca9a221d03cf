"""What the command-line tests share: throwaway homes, the real program, loopback receivers."""

import contextlib
import email
import email.policy
import http.server
import json
import os
import pty
import re
import shutil
import signal
import socket
import ssl
import subprocess
import tempfile
import termios
import threading
import time
import unittest
from collections import namedtuple
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
BUILD = ROOT / os.environ.get("BUILD", "build")
PROGRAM = str(BUILD / "grasshopper")
RELEASE = "06c1bb6"
RELEASED = BUILD / "releases" / RELEASE / "build/grasshopper"
GAMES = [json.loads(line) for line in (ROOT / "tests/cases/games.jsonl").read_text().splitlines()]
SHORT_GAME = min(
    (game for game in GAMES if game["result"] != "draw"), key=lambda g: len(g["moves"])
)

SHORT_SETUP = ("--checkers", SHORT_GAME["checkers"])
THOROUGH = bool(os.environ.get("THOROUGH"))  # `make torture`

RESULT = ("position", "result", "reason")

START = "....../....../....../......:w:14-14:0-0:-"

# White wins with 19/off.
ABOUT_TO_WIN = "....../....../b...../W.....:w:0-3:1-0:w"


def sweep(test):
    """Marks a test, or a class of them, that tries so many variations that `make test` leaves it
    to `make sweeps`."""
    test.is_sweep = True
    return test


def check_no_sanitizer_spoke(text):
    assert "Sanitizer" not in text and "runtime error" not in text, text


# A port that refuses connections. As a proxy, it keeps an example's host from being looked up.
NOWHERE = socket.socket()
NOWHERE.bind(("127.0.0.1", 0))


class Home:
    """One player's store, and a way to run the program on it."""

    def __init__(self, path, user):
        self.path = Path(path)
        self.env = {
            "PATH": os.environ["PATH"],
            "GRASSHOPPER_HOME": str(path),
            "USER": user,
            "TZ": "UTC",
            "LANG": "C.UTF-8",
            "https_proxy": f"http://127.0.0.1:{NOWHERE.getsockname()[1]}",
            "no_proxy": "127.0.0.1,localhost",
            "ASAN_OPTIONS": "exitcode=99:verify_asan_link_order=0",
            "LSAN_OPTIONS": f"suppressions={ROOT}/tests/leaks.txt:print_suppressions=0",
            "UBSAN_OPTIONS": "exitcode=99:print_stacktrace=1",
        }

    def start(self, *args, env=None, **options):
        merged = {k: v for k, v in {**self.env, **(env or {})}.items() if v is not None}
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
        words = [arg if isinstance(arg, bytes) else str(arg) for arg in args]
        return subprocess.Popen([PROGRAM, *words], env=merged, **{**pipes, **options})

    def run(self, *args, status=0, input=b"", **options):
        """Runs a command and checks its exit status, unless `status` is None."""
        process = self.start(*args, **options)
        try:
            out, err = process.communicate(input.encode() if isinstance(input, str) else input, 120)
        finally:
            process.kill()
            if "FAKETIME" in {**self.env, **(options.get("env") or {})}:
                for name in "sem.faketime_sem", "faketime_shm":  # which it leaves after an exec
                    with contextlib.suppress(FileNotFoundError, PermissionError):
                        Path(f"/dev/shm/{name}_{process.pid}").unlink()
        done = Done(process.returncode, (out or b"").decode(), (err or b"").decode())
        check_no_sanitizer_spoke(done.err)
        assert status in (None, done.status), f"{args} gave {done.status}:\n{done.out}{done.err}"
        return done

    def json(self, *args, **options):
        return json.loads(self.run(*args, "--json", **options).out)

    def refused(self, *args, status=1, **options):
        """Runs a command that must fail and change no match, and returns its error."""
        before = self.matches()
        error = self.json(*args, status=status, **options)["error"]
        assert self.matches() == before, f"{args} changed a match"
        return error

    def on_terminal(self, *args, typed="", env=None, columns=0):
        """Runs a command on a pseudo-terminal, and returns all that it shows."""
        ours, theirs = pty.openpty()
        termios.tcsetwinsize(theirs, (24, columns))
        env = {"TERM": "xterm", **(env or {})}
        process = self.start(*args, env=env, stdin=theirs, stdout=theirs, stderr=theirs)
        os.close(theirs)
        watchdog = threading.Timer(60, process.kill)
        watchdog.start()
        os.write(ours, typed.encode())
        shown = b""
        try:
            while chunk := os.read(ours, 65536):
                shown += chunk
        except OSError:  # Linux's way of saying that the other end is closed
            pass
        os.close(ours)
        watchdog.cancel()
        done = Done(process.wait(), shown.decode().replace("\r\n", "\n"), "")
        check_no_sanitizer_spoke(done.out)
        assert done.status >= 0, f"{args} crashed or hung:\n{done.out}"
        return done

    def configure(self, settings):
        for key, value in settings.items():
            self.run("config", "set", key, value)

    def play(self, *moves, match=None):
        for move in moves:
            self.run("move", *([match] if match else []), move)

    def file(self, name):
        (path,) = self.path.rglob(f"{name}.json")
        return path

    def matches(self):
        return {
            path.name: path.read_bytes() for path in self.path.rglob("*.json") if path.is_file()
        }


Done = namedtuple("Done", "status out err")


class Request(namedtuple("Request", "method path headers body")):
    @property
    def parts(self):
        head = f"Content-Type: {self.headers['Content-Type']}\r\n\r\n".encode()
        form = email.message_from_bytes(head + self.body, policy=email.policy.HTTP)
        return {p.get_param("name", header="Content-Disposition"): p for p in form.iter_parts()}

    @property
    def json(self):
        if self.headers["Content-Type"].startswith("multipart/"):
            return json.loads(self.parts["payload_json"].get_payload(decode=True))
        return json.loads(self.body)


class Receiver(http.server.ThreadingHTTPServer):
    """Notes every request. It answers from `script` in turn, and then with `answer`. An answer is
    a status, (status, headers, body), or a function that is given the handler."""

    class Handler(http.server.BaseHTTPRequestHandler):
        def do_POST(self):
            server = self.server
            self.body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
            server.requests.append(Request(self.command, self.path, self.headers, self.body))
            answer = server.script.pop(0) if server.script else server.answer
            if callable(answer):
                return answer(self)
            status, headers, reply = answer if isinstance(answer, tuple) else (answer, {}, b"")
            self.send_response(status)
            for name, value in {**headers, "Content-Length": len(reply)}.items():
                self.send_header(name, value)
            self.end_headers()
            self.wfile.write(reply)

        do_GET = do_POST

        def log_message(self, *args):
            pass

    def __init__(self, certificate=None):
        super().__init__(("127.0.0.1", 0), self.Handler)
        self.requests, self.script, self.answer = [], [], 200
        self.closing = threading.Event()
        if certificate:
            self.socket = tls_context(certificate).wrap_socket(self.socket, server_side=True)
        self.root = f"http{'s' if certificate else ''}://127.0.0.1:{self.server_port}"
        self.url = self.root + "/hook/s3cret-token"
        threading.Thread(target=self.serve_forever, args=(0.02,), daemon=True).start()

    def handle_error(self, request, address):
        pass  # clients are meant to hang up on some answers

    def hang(self, handler):
        self.closing.wait(60)

    def stop(self):
        self.closing.set()
        self.shutdown()
        self.server_close()


def tls_context(certificate):
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(certificate, certificate.with_suffix(".key"))
    return context


def wait_until(condition, what):
    deadline = time.monotonic() + 30
    while not (result := condition()):
        assert time.monotonic() < deadline, f"waited in vain for {what}"
        time.sleep(0.02)
    return result


def catches_ctrl_c(process):
    """The program does only while the engine thinks."""
    status = Path(f"/proc/{process.pid}/status").read_text()
    return int(re.search(r"SigCgt:\s*(\w+)", status)[1], 16) >> (signal.SIGINT - 1) & 1


class Case(unittest.TestCase):
    maxDiff = None

    def setUp(self):
        self.scratch = Path(tempfile.mkdtemp(prefix="grasshopper-test-"))
        self.addCleanup(shutil.rmtree, self.scratch)
        self.home = self.new_home("alice")

    def new_home(self, user, folder=None):
        return Home(self.scratch / (folder or user), user)

    def backup(self, home):
        """A second home, with a copy of the store as it is now."""
        copy = self.new_home(home.env["USER"], "backup")
        shutil.copytree(home.path, copy.path)
        return copy

    def receiver(self, **options):
        receiver = Receiver(**options)
        self.addCleanup(receiver.stop)
        return receiver

    def closed_port(self):
        """A loopback port that is ours until the test ends, and refuses connections."""
        holder = socket.socket()
        self.addCleanup(holder.close)
        holder.bind(("127.0.0.1", 0))
        return holder.getsockname()[1]

    def need(self, program):
        path = shutil.which(program, path=f"{os.environ['PATH']}:/usr/sbin:{BUILD}/peers/bin")
        return path or self.skipTest(f"{program} is not installed; run 'make deps'")

    def certificate(self, names="DNS:localhost,IP:127.0.0.1", stem="server", subject="t"):
        path = self.scratch / f"{stem}.pem"
        options = "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -days 400"
        subprocess.run(
            [self.need("openssl"), *options.split(), "-addext", f"subjectAltName={names}"]
            + ["-subj", f"/CN={subject}", "-out", path, "-keyout", path.with_suffix(".key")],
            check=True,
            capture_output=True,
        )
        return path

    def at(self, moment):
        """An environment in which the clock says `moment`: "+2d", or "@2030-01-01 12:00:00"."""
        # Its wrapper fails on a semaphore left by an earlier process of the same number.
        prefix = Path(self.need("faketime")).resolve().parent.parent
        library = next(prefix.glob("lib*/*/libfaketime.so.1"), None) or next(
            prefix.glob("lib/*/faketime/libfaketime.so.1")
        )
        return {"LD_PRELOAD": str(library), "FAKETIME": moment, "DONT_FAKE_MONOTONIC": "1"}

    def each_fault(self, fault, stride=1):
        """Yields an environment that makes the first step of a command fail, then one for the
        second, and so on, until a command has run without meeting its fault. See faults.c."""
        counter = self.scratch / "fault-counter"
        for step in range(1, 100000, stride):
            counter.write_bytes(bytes(8))
            yield {
                "LD_PRELOAD": str(BUILD / "tests/faults.so"),
                "FAULT": fault,
                "FAULT_STEP": str(step),
                "FAULT_COUNTER": str(counter),
            }
            if int.from_bytes(counter.read_bytes(), "little") < step:
                self.assertGreater(step, 1, "the faults never reached the program")
                return


class TerminalCase(Case):
    """Runs a command in tmux, and reads its screen."""

    def tmux(self, *words):
        command = [self.need("tmux"), "-S", self.scratch / "tmux", "-f", "/dev/null", *words]
        return subprocess.run(
            command, env=self.home.env, check=True, capture_output=True, text=True
        ).stdout

    def open_terminal(self, *command):
        self.tmux("new-session", "-d", "-x", "80", "-y", "30", *command)
        self.addCleanup(self.tmux, "kill-server")

    def see(self, text):
        def screen():
            shown = self.tmux("capture-pane", "-p")
            return text in shown and shown

        return wait_until(screen, repr(text))

    def type(self, line, then):
        self.tmux("send-keys", "-l", line + "\r")
        return self.see(then)


class PairCase(Case):
    """Alice and Bob, each with a store. Alice invites, and plays White."""

    def setUp(self):
        super().setUp()
        self.alice, self.bob = self.home, self.new_home("bob")

    def carry(self, sender, receiver, *options, **more):
        return receiver.json("receive", input=sender.run("code", *options).out, **more)

    def begin(self, *options, accept=(), env=None):
        invitation = self.alice.json("invite", "bob", "--as", "white", *options, env=env)
        self.bob.run("receive", input=invitation["code"], env=env)
        self.bob.run("accept", *accept, env=env)
        return self.carry(self.bob, self.alice, env=env)

    def exchange(self, *moves, env=None):
        """Plays the moves, each from its own store, and carries each code over."""
        for move in moves:
            white = self.alice.json("status", "alice-bob")["turn"] == "white"
            mover, other = (self.alice, self.bob) if white else (self.bob, self.alice)
            other.run("receive", input=mover.json("move", move, env=env)["code"], env=env)

    def agreed(self, name="alice-bob"):
        """The state, once both copies are seen to be equal."""
        self.assertEqual(self.alice.file(name).read_text(), self.bob.file(name).read_text())
        return self.alice.json("status", name)

    def play_whole_game(self, deliver):
        """`deliver` gets the mover's output and the other home, and brings the turn over."""
        for ply, move in enumerate(SHORT_GAME["moves"]):
            mover, other = (self.bob, self.alice) if ply % 2 else (self.alice, self.bob)
            deliver(mover.run("move", move).out, other)
        state = self.agreed()
        self.assertEqual([state[key] for key in RESULT], [SHORT_GAME[key] for key in RESULT])
