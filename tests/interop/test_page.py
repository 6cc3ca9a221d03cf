"""The exported replay and event, and the lesson in them, in Chromium."""

from tests.club import ClubCase
from tests.harness import SHORT_GAME, SHORT_SETUP, Case
from tests.interop.browser import DESKTOP, PHONE, Browser

NAME, REMARK = "</script><img src=x onerror=alert(1)>", "<!-- @GAME@ <b>hi</b> \\ \"'"

LINE_COUNTS = """return [...document.querySelectorAll("#rounds bdi")].map((name) => {
  const text = new Range();
  text.selectNodeContents(name);
  return text.getClientRects().length;
})"""

BOTTOM = "return document.querySelector(arguments[0]).getBoundingClientRect().bottom + scrollY"


def open_export(case, screen, *command):
    page, server = case.home.run(*command, "--format=html").out, case.receiver()
    server.answer = 200, {"Content-Type": "text/html"}, page.encode()
    return Browser(case, screen).open(server.root), server


class Replay(Case):
    def browse(self, screen, *options):
        browser, self.server = open_export(self, screen, "export", *options)
        return browser

    def test_it_steps_keeps_text_as_text_and_makes_no_request(self):
        moves, end = SHORT_GAME["moves"], len(SHORT_GAME["moves"])
        self.home.run("new", NAME, "bob", *SHORT_SETUP)
        self.home.run("move", moves[0], "--say", REMARK)
        self.home.play(*moves[1:])
        phone = self.browse(PHONE, "--review", "--remarks")
        for step, ply in (
            ("Home", 0),
            ("Left", 0),
            ("Right", 1),
            ("#next", 2),
            ("End", end),
            ("Right", end),
            ("#back", end - 1),
            ("#ply1", 1),
        ):
            (phone.tap if step[0] == "#" else phone.press)(step)
            phone.see_position(self.home.json("log", "--at", ply)["position"])
        phone.see("#caption", f"{NAME}: {REMARK}")
        self.assertEqual(phone.texts("h1"), [f"{NAME} v bob"])
        self.assertEqual(len(phone.texts("#board .point .checker")), 1)
        self.assertEqual(len(phone.values("#curve", "points")[0].split()), end + 3)
        self.assertEqual(
            len(phone.texts("#moves .mistake")), len(self.home.json("analyze")["mistakes"])
        )
        phone.inspect("replay")
        self.assertEqual(phone.run("return document.images.length"), 0)
        self.assertEqual(phone.run("return fetch('/').catch(() => 'refused')"), "refused")
        self.assertIn("Content Security Policy", phone.errors()[0])
        self.assertEqual(len(self.server.requests), 1)

    def test_a_review_opens_at_a_mistake_with_its_reason_and_the_better_move_in_view(self):
        bob = self.new_home("bob")
        bob.run("receive", input=self.home.run("invite", "bob", "--as=black", *SHORT_SETUP).out)
        self.home.run("receive", input=bob.run("accept").out)
        for ply, move in enumerate(SHORT_GAME["moves"]):
            mover, other = (self.home, bob) if ply % 2 else (bob, self.home)
            other.run("receive", input=mover.run("move", move).out)
        self.assertIn("export alice-bob --review", self.home.run("analyze").out)
        review = self.home.json("analyze")
        mistakes = {mistake["ply"]: mistake for mistake in review["mistakes"]}
        for screen in PHONE, DESKTOP:
            browser = self.browse(screen, "--review")
            plies = [int(text.split()[1]) for text in browser.texts("#moments button")]
            self.assertIn(review["turning_point"], plies)
            for ply in plies:
                browser.see("#mistake", mistakes[ply]["why"])
                chance = round(100 - 100 * review["chances"][ply])
                self.assertRegex(
                    browser.see("#deed"), f"^{ply}\\. .*(alice's chances: {chance}%|draw)"
                )
                ends = [
                    browser.values(f".better-{end}", "data-place")[0].split()[-1]
                    for end in ("from", "to")
                ]
                self.assertEqual("/".join(ends), mistakes[ply]["better"])
                for part in "#mistake", "#board .arrow", "#board":
                    self.assertLess(browser.run(BOTTOM, part), screen["height"], part)
                browser.inspect(f"review-{screen['width']}-{ply}")
                browser.tap("#moments button", f"Move {plies[(plies.index(ply) + 1) % len(plies)]}")

    def test_it_follows_the_taste_for_light_or_dark(self):
        self.home.run("new", "alice", "bob", *SHORT_SETUP)
        self.home.play(*SHORT_GAME["moves"])
        desktop, papers = self.browse(DESKTOP, "--review"), set()
        desktop.tap("#ply12")
        for scheme in "light", "dark":
            desktop.prefer(scheme)
            papers.add(desktop.run("return getComputedStyle(document.body).backgroundColor"))
        self.assertEqual(len(papers), 2)
        desktop.inspect("replay-desktop")

    def test_the_lesson_shows_the_moves_that_the_rules_allow(self):
        self.home.run("new", "alice", "bob")
        phone = self.browse(PHONE)
        phone.tap("#learn")
        phone.see("#rules .board .picked")
        phone.inspect("lesson")
        examples = [phone.values("#rules .board", f"data-{key}") for key in ("position", "moves")]
        self.assertEqual(len(examples[0]), 5)
        for position, shown in zip(*examples):
            start = shown.split("/")[0] + "/"
            legal = self.home.json("moves", "--position", position)["legal_moves"]
            self.assertEqual(shown.split(), [move for move in legal if move.startswith(start)])
        phone.tap("#rules button", "Got it")
        phone.until(lambda: not phone.texts("#rules"), "the lesson to close")


class Event(ClubCase):
    def browse(self, screen):
        return open_export(self, screen, "event", "export", "cup")[0]

    def test_forfeits_are_marked_as_at_the_terminal(self):
        self.start("amy", "ben", "cy")
        self.assertEqual(
            self.browse(PHONE).texts("#cross-key"), ["1 won, ½ drawn, 0 lost, ·\u00a0to come"]
        )
        self.home.run("event", "rule", "cup", "cup-ben-cy", "draw")
        self.home.run("event", "withdraw", "cup", "cy")
        phone = self.browse(PHONE)
        self.assertEqual(phone.texts("#cross .result"), list("·+·½−½"))
        phone.see("#cross-key", "+\u00a0won by forfeit, −\u00a0lost by forfeit")
        phone.inspect("forfeits")

    def test_names_in_the_rounds_are_whole(self):
        self.announce("computer:1", "computer:2", "Anne-Marie O'Neil", "--checkers", 4)
        self.join("Anne-Marie O'Neil")
        self.home.run("event", "start", "cup")
        for screen, most in (dict(DESKTOP, width=1000), 1), (PHONE, 2):
            browser = self.browse(screen)
            lines = dict(zip(browser.texts("#rounds bdi"), browser.run(LINE_COUNTS)))
            self.assertEqual(lines["computer:1"], 1)
            self.assertLessEqual(lines["Anne-Marie O'Neil"], most)
            browser.inspect(f"rounds-{screen['width']}")
