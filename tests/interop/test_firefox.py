"""The page's main path in Firefox, through the real ntfy."""

from tests.harness import RESULT, SHORT_GAME, SHORT_SETUP
from tests.interop.firefox import Firefox
from tests.interop.phones import PhoneCase, play


class MainPath(PhoneCase):
    def test_a_guest_plays_a_whole_game_makes_a_remark_and_sees_its_review(self):
        guest = Firefox(self).open(self.invite(*SHORT_SETUP, "--clock=3d").url)
        self.keep_syncing()
        guest.see("#headline", "You are invited")
        for ply, move in enumerate(SHORT_GAME["moves"]):
            if ply % 2:
                self.home.run("move", move)
            else:
                play(guest, move)
            self.wait_for("ply", ply + 1)
            guest.see_position(self.state()["position"])
            if ply == 5:
                guest.reload()
                guest.see("#clock", "left")
                guest.keep_picture("firefox-playing")
        self.assertEqual([self.state()[key] for key in RESULT], [SHORT_GAME[key] for key in RESULT])
        guest.see("#headline", "wins")
        guest.tap("#remark")
        guest.press(*"Thanks", "Enter")
        guest.see("#remarks", "bob: Thanks")

        server, page = self.receiver(), self.home.run("export", "--review", "--format=html").out
        server.answer = 200, {"Content-Type": "text/html"}, page.encode()
        guest.open(server.root).see("#mistake", "was better")
        guest.see("#board .arrow")
        guest.keep_picture("firefox-review")
