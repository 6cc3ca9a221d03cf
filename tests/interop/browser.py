"""Driving Debian's Chromium through WebDriver, as a phone with touch or as a desktop.

SCREENSHOTS=folder keeps a picture of each screen that a test inspects.
"""

import base64
import json
import os
import time
import urllib.error
import urllib.request
from pathlib import Path

from tests.harness import BUILD, wait_until
from tests.interop.servers import free_port, serve

AXE = BUILD / "peers/node_modules/axe-core/axe.min.js"
FLAGS = [
    "--headless",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-dev-shm-usage",
    "--disable-quic",
    "--disable-sync",
    "--no-first-run",
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
    *["--no-sandbox"] * (os.geteuid() == 0),
]
PHONE = dict(width=360, height=700, deviceScaleFactor=2, mobile=True)
DESKTOP = dict(width=1200, height=800, deviceScaleFactor=1, mobile=False)
KEYS = dict(Tab="\ue004", Enter="\ue007", Escape="\ue00c", End="\ue010", Home="\ue011")
KEYS.update(Left="\ue012", Right="\ue014")

# The page takes a second tap for a slip if it comes sooner than this, on the same spot.
SLIP_SECONDS = 0.45

FIND = """const found = [...document.querySelectorAll(arguments[0])].filter((element) =>
  element.checkVisibility() && element.textContent.includes(arguments[1]));"""

AIM = """if (!found[0]) return null;
found[0].scrollIntoView({block: "nearest"});
const {x, y, width, height} = found[0].getBoundingClientRect();
const spot = {x: x + width / 2, y: y + height / 2};
return found[0].contains(document.elementFromPoint(spot.x, spot.y)) ? spot : null;"""

FAULTS = """return axe.run({preload: false}).then(({violations}) =>
  violations.map(({id, nodes}) => `${id}: ${nodes.map((node) => node.target)}`));"""


class Browser:
    """Has storage of its own, and lasts until the test ends."""

    def __init__(self, case, screen=PHONE):
        port = free_port()
        env = {**os.environ, "HOME": str(case.scratch), "TMPDIR": str(case.scratch)}
        serve(case, port, case.need("chromedriver"), f"--port={port}", env=env)
        self.case, self.screen, self.url = case, screen, f"http://127.0.0.1:{port}/session"
        self.last_tap = {"x": 0, "y": 0}, 0
        wishes = {
            "goog:chromeOptions": {"binary": case.need("chromium"), "args": FLAGS},
            "goog:loggingPrefs": {"browser": "SEVERE"},
        }
        self.url += "/" + self.ask("", capabilities={"alwaysMatch": wishes})["sessionId"]
        case.addCleanup(self.ask, "", "DELETE")
        case.addCleanup(lambda: case.assertEqual(self.errors(), []))
        self.emulate()

    def ask(self, path, method="POST", **body):
        data = json.dumps(body).encode() if method == "POST" else None
        request = urllib.request.Request(self.url + path, data, method=method)
        try:
            with urllib.request.urlopen(request, timeout=120) as answer:
                return json.load(answer)["value"]
        except urllib.error.HTTPError as error:
            raise AssertionError(json.load(error)["value"]["message"]) from None

    def devtools(self, command, **params):
        return self.ask("/goog/cdp/execute", cmd=command, params=params)

    def run(self, script, *args):
        return self.ask("/execute/sync", script=script, args=args)

    def errors(self):
        """What the console has had since the last call, but for requests that failed."""
        entries = self.ask("/se/log", type="browser")
        return [entry["message"] for entry in entries if entry["source"] != "network"]

    # The device

    def emulate(self):
        self.devtools("Emulation.setDeviceMetricsOverride", **self.screen)
        self.devtools("Emulation.setTouchEmulationEnabled", enabled=self.screen["mobile"])

    def prefer(self, scheme):
        features = [{"name": "prefers-color-scheme", "value": scheme}]
        self.devtools("Emulation.setEmulatedMedia", features=features)

    def go_offline(self, offline=True):
        self.devtools("Network.enable")
        speeds = dict(latency=0, downloadThroughput=-1, uploadThroughput=-1)
        self.devtools("Network.emulateNetworkConditions", offline=offline, **speeds)

    def put_clock_forward(self, seconds):
        """For the pages that are opened from now on."""
        source = f"{{ const now = Date.now; Date.now = () => now() + {1000 * seconds}; }}"
        self.devtools("Page.addScriptToEvaluateOnNewDocument", source=source)

    def open(self, url):
        self.ask("/url", url="about:blank")
        self.ask("/url", url=url)
        return self

    def reload(self):
        self.ask("/refresh")

    def new_tab(self):
        """Returns the tab that was in front."""
        former = self.ask("/window", "GET")
        self.switch_to(self.ask("/window/new", type="tab")["handle"])
        self.emulate()
        return former

    def switch_to(self, tab):
        self.ask("/window", handle=tab)

    # Looking

    def texts(self, selector, text=""):
        """Of the visible elements that fit, and have the text."""
        return self.run(FIND + "return found.map((each) => each.textContent)", selector, text)

    def values(self, selector, attribute):
        script = FIND + "return found.map((each) => each.getAttribute(arguments[2]))"
        return self.run(script, selector, "", attribute)

    def until(self, condition, what):
        try:
            return wait_until(condition, what)
        except AssertionError as error:
            raise AssertionError(f"{error} in:\n{self.run('return document.body.innerText')}")

    def see(self, selector, text=""):
        return self.until(lambda: self.texts(selector, text), f"{selector} {text!r}")[0]

    def see_position(self, position):
        self.see(f'#board[data-position="{position}"]')

    def inspect(self, name):
        """The screen must fit its width, and pass axe's rules for accessibility."""
        if not AXE.exists():
            self.case.skipTest("axe-core is not installed; run 'make interop'")
        self.run(AXE.read_text())
        for scheme in "dark", "light":
            self.prefer(scheme)
            self.keep_picture(f"{name}-{scheme}")
            self.case.assertEqual(self.run(FAULTS), [], f"{name}, {scheme}")
        self.case.assertLessEqual(
            self.run("return document.body.scrollWidth"), self.screen["width"]
        )

    def keep_picture(self, name):
        if folder := os.environ.get("SCREENSHOTS"):
            height = self.run("return document.documentElement.scrollHeight")
            clip = dict(x=0, y=0, width=self.screen["width"], height=height, scale=1)
            whole = {} if self.texts("dialog") else dict(captureBeyondViewport=True, clip=clip)
            picture = self.devtools("Page.captureScreenshot", **whole)["data"]
            Path(folder, f"{name}.png").write_bytes(base64.b64decode(picture))

    # Acting

    def aim(self, selector, text):
        """The middle of an element, once that has come to rest."""

        def resting():
            spots = [self.run(FIND + AIM, selector, text) for _ in range(2)]
            return spots[0] == spots[1] and spots[0]

        return self.until(resting, f"{selector} {text!r}")

    def tap(self, selector, text="", times=1):
        spot, (before, then) = self.aim(selector, text), self.last_tap
        if max(abs(spot[axis] - before[axis]) for axis in "xy") < 20:
            time.sleep(max(0, then + SLIP_SECONDS - time.monotonic()))
            spot = self.aim(selector, text)
        steps = [dict(type="pointerMove", duration=0, **{k: int(v) for k, v in spot.items()})]
        steps += [dict(type="pointerDown", button=0), dict(type="pointerUp", button=0)]
        kind = {"pointerType": "touch" if self.screen["mobile"] else "mouse"}
        self.ask(
            "/actions",
            actions=[dict(type="pointer", id="p", parameters=kind, actions=steps * times)],
        )
        self.last_tap = spot, time.monotonic()

    def press(self, *keys):
        values = [KEYS.get(key, key) for key in keys]
        steps = [dict(type=way, value=value) for value in values for way in ("keyDown", "keyUp")]
        self.ask("/actions", actions=[dict(type="key", id="k", actions=steps)])

    def type(self, selector, text):
        self.tap(selector)
        self.see(f"{selector}:focus")
        self.devtools("Input.insertText", text=text)
