"""Driving Debian's Firefox, as a desktop. Debian has no geckodriver, so this speaks Marionette,
which carries WebDriver's commands as JSON, each after its length and a colon."""

import base64
import json
import os
import socket
from pathlib import Path

from tests.harness import NOWHERE
from tests.interop.browser import DESKTOP, Browser
from tests.interop.servers import free_port, serve

COMMANDS = {
    "/execute/sync": "ExecuteScript",
    "/url": "Navigate",
    "/refresh": "Refresh",
    "/actions": "PerformActions",
}

# Whatever it asks of its maker's servers goes to a proxy that is not there. Loopback is exempt.
PREFERENCES = {
    "network.proxy.type": 1,
    "network.proxy.failover_direct": False,
    "network.proxy.allow_bypass": False,
    "network.dns.disabled": True,
    "network.trr.mode": 5,
    **{f"network.proxy.{scheme}": "127.0.0.1" for scheme in ("http", "ssl")},
    **{f"network.proxy.{scheme}_port": NOWHERE.getsockname()[1] for scheme in ("http", "ssl")},
}


class Firefox(Browser):
    """It can open, look, tap and press keys. What needs Chromium's own tools, it cannot."""

    def __init__(self, case):
        port, profile = free_port(), case.scratch / "firefox"
        profile.mkdir()
        preferences = {**PREFERENCES, "marionette.port": port}
        lines = [f"user_pref({json.dumps(pair)[1:-1]});" for pair in preferences.items()]
        (profile / "user.js").write_text("\n".join(lines))
        env = {**os.environ, "HOME": str(profile), "TMPDIR": str(profile)}
        options = "--headless", "--marionette", "--no-remote", "--profile", profile
        serve(case, port, case.need("firefox-esr"), *options, env=env)
        self.case, self.screen, self.last_tap = case, DESKTOP, ({"x": 0, "y": 0}, 0)
        with socket.create_connection(("127.0.0.1", port), timeout=120) as connection:
            self.stream = connection.makefile("rwb")
        case.addCleanup(self.stream.close)
        self.read()  # its greeting
        self.send("WebDriver:NewSession")
        case.addCleanup(self.send, "Marionette:Quit")

    def read(self):
        length = b""
        while (digit := self.stream.read(1)) != b":":
            assert digit, "Firefox has hung up"
            length += digit
        return json.loads(self.stream.read(int(length)))

    def send(self, command, **parameters):
        message = json.dumps([0, 1, command, parameters]).encode()
        self.stream.write(b"%d:%s" % (len(message), message))
        self.stream.flush()
        _, _, error, result = self.read()
        assert not error, error["message"]
        return (result or {}).get("value")

    def ask(self, path, **body):
        return self.send(f"WebDriver:{COMMANDS[path]}", **body)

    def keep_picture(self, name):
        if folder := os.environ.get("SCREENSHOTS"):
            picture = self.send("WebDriver:TakeScreenshot", full=True)
            Path(folder, f"{name}.png").write_bytes(base64.b64decode(picture))
