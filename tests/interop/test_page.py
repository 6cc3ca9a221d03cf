"""The replay page in headless Chromium, in a frame as wide as a phone."""

import html
import json
import re
import subprocess

from tests.harness import SHORT_GAME, SHORT_SETUP, Case

NAME, REMARK = "</script><img src=x onerror=alert(1)>", "<!-- @GAME@ <b>hi</b> \\ \"'"

DRIVER = b"""<iframe src="/page" style="width: 360px; height: 700px; border: 0"></iframe><pre></pre>
<script>onload = () => {
  const frame = frames[0], page = frame.document, seen = {positions: []};
  const position = () => page.getElementById("board").getAttribute("aria-label");
  const press = (key) => page.dispatchEvent(new KeyboardEvent("keydown", {key}));
  for (const step of [() => press("ArrowLeft"), () => press("ArrowRight"),
      () => page.getElementById("next").click(), () => press("End"), () => press("ArrowRight"),
      () => page.getElementById("back").click(), () => page.getElementById("ply1").click()]) {
    step();
    seen.positions.push(position());
  }
  seen.caption = page.getElementById("caption").textContent;
  seen.title = page.querySelector("h1").textContent;
  seen.images = page.images.length;
  seen.pieces = page.querySelectorAll(".piece").length;
  seen.chart = page.querySelector("#chart polygon").points.length;
  seen.mistakes = page.querySelectorAll("#moves .mistake").length;
  seen.overflow = page.documentElement.scrollWidth - page.documentElement.clientWidth;
  seen.requests = frame.performance.getEntriesByType("resource").length;
  seen.paper = getComputedStyle(page.body).backgroundColor;
  document.querySelector("pre").textContent = JSON.stringify(seen);
};</script>"""


class Page(Case):
    def browse(self, page, *flags):
        server, kind = self.receiver(), {"Content-Type": "text/html"}
        server.script = [(200, kind, DRIVER), (200, kind, page.encode())]
        command = [self.need("chromium"), "--headless", "--no-sandbox", "--dump-dom", *flags]
        command += ["--disable-background-networking", f"--user-data-dir={self.scratch}/browser"]
        command += ["--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1", server.root]
        dom = subprocess.run(
            command, check=True, capture_output=True, text=True, timeout=120
        ).stdout
        return json.loads(html.unescape(re.search("<pre>(.*?)</pre>", dom)[1]))

    def test_it_steps_fits_a_phone_and_keeps_text_as_text(self):
        moves, end = SHORT_GAME["moves"], len(SHORT_GAME["moves"])
        self.home.run("new", NAME, "bob", *SHORT_SETUP)
        self.home.run("move", moves[0], "--say", REMARK)
        self.home.play(*moves[1:])
        page = self.home.run("export", "--format", "html", "--review").out
        seen = self.browse(page)
        plies = 0, 1, 2, end, end, end - 1, 1
        self.assertEqual(
            seen["positions"], [self.home.json("log", "--at", n)["position"] for n in plies]
        )
        self.assertIn(f"{NAME}: {REMARK}", seen["caption"])
        self.assertEqual(
            (seen["title"], seen["pieces"], seen["chart"]), (f"{NAME} v bob", 1, end + 3)
        )
        self.assertEqual(seen["mistakes"], len(self.home.json("analyze")["mistakes"]))
        self.assertEqual([seen[key] for key in ("images", "overflow", "requests")], [0, 0, 0])
        dark = self.browse(page, "--blink-settings=preferredColorScheme=0")
        self.assertNotEqual(dark["paper"], seen["paper"])
