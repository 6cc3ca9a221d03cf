"""Starting real servers on loopback, for as long as one test runs."""

import contextlib
import secrets
import signal
import socket
import subprocess
from collections import namedtuple

from tests.harness import wait_until


# The system hands out higher ports by itself, perhaps before our server has taken its own.
PORTS = range(20000, 32000)
reservations = []


def free_port():
    """Its twin in UDP stays bound, which keeps the tests in other processes off it."""
    while True:
        port, twin = secrets.choice(PORTS), socket.socket(type=socket.SOCK_DGRAM)
        reservations.append(twin)
        with contextlib.suppress(OSError), socket.socket() as probe:
            twin.bind(("127.0.0.1", port))
            probe.bind(("127.0.0.1", port))
            return port


def is_listening(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


def serve(case, port, *command, env=None):
    """Runs the command until the test ends, and returns once it listens on the port."""
    log = case.scratch / f"server-{port}.log"
    with log.open("w") as output:
        server = subprocess.Popen(list(map(str, command)), stdout=output, stderr=output, env=env)

    def stop():
        server.terminate()
        server.wait()

    case.addCleanup(stop)
    wait_until(lambda: server.poll() is not None or is_listening(port), command[0])
    case.assertIsNone(server.poll(), log.read_text())
    stop.process = server
    return stop


class Ntfy(namedtuple("Ntfy", "url port stop")):
    @contextlib.contextmanager
    def frozen(self):
        """It answers nothing meanwhile, and forgets nothing."""
        self.stop.process.send_signal(signal.SIGSTOP)
        try:
            yield
        finally:
            self.stop.process.send_signal(signal.SIGCONT)


def start_ntfy(case, settings="", port=None, burst=9999):
    port, config = port or free_port(), case.scratch / "ntfy.yml"
    config.write_text(
        f'listen-http: "127.0.0.1:{port}"\nvisitor-request-limit-burst: {burst}\n{settings}'
    )
    stop = serve(case, port, case.need("ntfy"), "serve", "-c", config)
    return Ntfy(f"http://127.0.0.1:{port}", port, stop)
