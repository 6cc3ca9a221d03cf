"""Playing by link in Chromium, by touch, through the real ntfy."""

import subprocess

from tests.harness import ABOUT_TO_WIN, RESULT, SHORT_GAME, SHORT_SETUP, wait_until
from tests.interop.browser import DESKTOP, Browser
from tests.interop.phones import PhoneCase, choose, place, play
from tests.interop.servers import start_ntfy
from tests.linking import Holder, hash_of
from tests.relay import start_relay

NAME, REMARK = "<img src=x onerror=alert(1)>", "</script><b>שלום</b> 🦗 \\ \"'"


class Playing(PhoneCase):
    def test_a_guest_plays_a_whole_game_the_host_answers_by_link_and_a_third_watches(self):
        guest = self.open(self.invite(*SHORT_SETUP, "--clock=3d"))
        host, watcher = self.open(self.link("--mine")), self.open(self.link("--watch"), DESKTOP)
        self.keep_syncing()
        guest.see("#headline", "You are invited")
        for ply, move in enumerate(SHORT_GAME["moves"]):
            if ply % 2 == 0:
                play(guest, move)
            elif ply % 4 == 1:
                play(host, move, "black")
            else:
                self.home.run("move", move)
            self.wait_for("ply", ply + 1)
            for screen in guest, host, watcher:
                screen.see_position(self.state()["position"])
            if ply == len(SHORT_GAME["moves"]) - 4:
                watcher.inspect("watching-desktop")
                host.inspect("own-link")
        self.assertEqual([self.state()[key] for key in RESULT], [SHORT_GAME[key] for key in RESULT])
        self.assertEqual(len({screen.see("#headline", "wins") for screen in (guest, watcher)}), 1)
        self.assertEqual(watcher.texts("#picker, #say, #actions button, #questions button"), [])
        guest.inspect("finished")

    def test_a_checker_shows_where_it_can_go_and_nothing_is_sent_before_the_button(self):
        bob = self.invite("--position=.wb.../.w.b../.....b/.W....:w:10-11:0-0:-", "--clock=3d")
        phone = self.open(bob)
        phone.see("#questions", "3 days a move")
        phone.inspect("invitation")
        phone.tap(place("2", "white"))
        phone.see("#board .picked")
        legal = [move for move in self.state()["legal_moves"] if move.startswith("2/")]
        self.assertEqual([f"2/{to}" for to in phone.values("#board .target", "data-place")], legal)
        phone.inspect("picked")
        choose(phone, "2/8")
        phone.inspect("confirming")
        phone.tap("#cancel")
        phone.tap(place("18", "white"))
        phone.see("#hint", "Nothing of yours")
        self.assertEqual(bob.fetch("ask"), [])

    def test_it_can_be_played_by_keyboard_and_names_each_point(self):
        desktop = self.open(self.invite(), DESKTOP)
        desktop.see("#picker")
        for label in (
            "On the white bar: 14, bob, you, to move; can move",
            "Point 3, empty; move here",
        ):
            for _ in range(40):
                desktop.press("Tab")
                if label in "".join(desktop.values("#board :focus", "aria-label")):
                    break
            desktop.press("Enter")
        desktop.see("#play:focus", "Play bar/3")
        desktop.inspect("confirming-desktop")
        desktop.press("Enter")
        desktop.see(".badge.sent")
        self.assertEqual(self.home.json("sync")[0]["last_move"], "bar/3")

    def test_the_list_has_those_that_wait_first_and_leads_on(self):
        bob = self.invite("--name=answered")
        bob.tap("move", "bar/3")
        self.invite("--name=slow", "--clock=9d"), self.invite("--name=quick", "--clock=1d")
        for name in "slow", "quick":
            bob.tap("accept", on=bob.state(name))
        self.invite("--name=other", guest="carol")
        self.home.run("sync")
        phone = self.open(bob)
        phone.see("#age", "Connected")
        self.assertEqual(phone.texts(".row b"), ["quick", "slow", "answered"])
        phone.inspect("list")
        phone.tap(".row", "quick")
        play(phone, "bar/1")
        phone.tap("#onward button", "next match")
        phone.see("#age", "slow")
        phone.reload()
        phone.see("#age", "slow")
        phone.tap("#home")
        phone.see("#rows li:first-child", "slow")

    def test_offers_pauses_remarks_resigning_and_a_rematch(self):
        phone = self.open(self.invite("--clock=3d", guest=NAME, *["--name=m"]))
        self.keep_syncing()
        phone.tap("#questions button", "Accept")
        phone.see("#clock", "left")
        phone.type("#remark", REMARK)
        phone.tap("#say button")
        phone.see("#remarks", f"{NAME}: {REMARK}")
        self.home.run("draw", "offer", "--say", REMARK)
        phone.see(".offer", "draw")
        phone.see("#said-last", f"alice: {REMARK}")
        phone.inspect("offer")
        phone.tap(".offer button", "Play on")
        self.wait_for("offers", [], "m")
        for button, key, value in (
            ("Offer a draw", "offers", [{"kind": "draw", "by": "white"}]),
            ("Pause", "phase", "paused"),
            ("Resign", "reason", "resignation"),
        ):
            phone.see(".badge.taken")
            phone.tap("#actions button", button)
            phone.inspect(f"question-{button.split()[0].lower()}")
            phone.tap("#no")
            self.assertNotEqual(self.state("m")[key], value)
            phone.tap("#actions button", button)
            phone.tap("#yes")
            self.wait_for(key, value, "m")
        phone.tap("#questions button", "Ask for a rematch")
        phone.see("#remarks", "I would like a rematch.")
        self.home.run("rematch", "m")
        phone.tap("#onward button", "Go to the rematch")
        phone.see("#headline", "You are invited")
        self.assertEqual(phone.run("return document.images.length"), 0)

    def test_a_series_is_spoken_of_in_games_and_takes_its_watcher_along(self):
        bob = self.invite("--series=2", "--name=m")
        bob.tap("accept")
        self.home.run("sync")
        phone, watcher = self.open(bob), self.open(self.link("--watch"))
        watcher.see("#context", "Game 1")
        phone.tap("#actions button", "Resign")
        phone.see("#question-text", "lose this game of the series")
        phone.inspect("series-resign")
        phone.tap("#yes")
        phone.see(".badge", "Sent")
        self.home.run("sync")
        for screen in watcher, phone:
            screen.see("#onward button", "Go to the next game")
            screen.inspect("series-onward")
            screen.tap("#onward button")
            screen.see("#context", "Game 2")
        phone.tap("#home")
        self.assertEqual(len(phone.texts(".row", "bob 0, alice 1.")), 2)
        phone.inspect("series-list")

    def test_an_invitation_can_be_declined(self):
        phone = self.open(self.invite())
        phone.tap("#questions button", "Decline")
        phone.tap("#yes")
        phone.see(".badge.sent")
        self.assertEqual(self.home.json("sync")[0]["phase"], "declined")

    def test_ones_own_invitation_can_be_withdrawn(self):
        self.invite()
        phone = self.open(self.link("--mine"))
        phone.tap("#questions button", "Withdraw")
        phone.tap("#yes", "Withdraw")
        phone.see(".badge.sent")
        self.assertEqual(self.home.json("sync")[0]["phase"], "declined")

    def test_a_ring_leads_to_the_matches_without_the_secret(self):
        bob = self.invite()
        ring = f"{self.page}#{hash_of(f'name {bob.secret}', 8)}"
        phone = Browser(self).open(ring)
        phone.see("#unknown")
        phone.inspect("unknown")
        phone.type("#pasted", bob.url)
        phone.tap("#paste button")
        phone.tap("#bell summary")
        phone.see("#bell-topic", bob.topic("ring"))
        phone.inspect("bell")
        phone.open(ring).see("#headline", "You are invited")

    def test_the_qr_code_holds_the_link(self):
        url, out = self.invite().url, self.home.run("link", "--qr").out
        rows = [line for line in out.splitlines() if line.startswith("█")]
        lines = [[dot in light for dot in row] for row in rows for light in ("█▀", "█▄")]
        pixels = b"".join(bytes(255 * dot for dot in line for _ in range(4)) * 4 for line in lines)
        picture = self.scratch / "code.pgm"
        picture.write_bytes(b"P5 %d %d 255\n" % (4 * len(rows[0]), 4 * len(lines)) + pixels)
        command = [self.need("zbarimg"), "--quiet", "--raw", "--nodbus", picture]
        self.assertEqual(subprocess.check_output(command, text=True), url + "\n")


class Newcomer(PhoneCase):
    """What somebody meets who knows neither the game nor the page."""

    def test_a_single_that_is_sent_past_a_wall_is_told_why_it_cannot_go(self):
        phone = self.open(self.invite("--position=..w.../.B.w../....../......:w:12-12:0-0:-"))
        for point, hint in (
            ("3", "is to go: 7."),
            ("9", "The checker on 3 cannot go to 9: a single checker cannot pass a wall. Tap"),
            ("8", "That checker cannot go there. Tap where the chosen checker is to go: 7."),
        ):
            phone.tap(place(point, "white"))
            phone.see("#hint", hint)
        phone.tap(place("9", "white"))
        phone.inspect("blocked")
        phone.tap(place("7", "white"))
        phone.see("#play", "3/7")

    def test_a_single_that_a_wall_shuts_in_is_told_why_it_cannot_move(self):
        bob = self.invite("--position=..w.../bB..../....../......:w:13-11:0-0:-")
        desktop = self.open(bob, DESKTOP)
        desktop.tap(place("3", "white"))
        desktop.see("#hint", "3 cannot move: a single checker cannot pass a wall.")
        desktop.tap(place("9", "white"))
        desktop.see("#hint", "cannot go to 9: a single checker cannot pass a wall. Tap a checker")
        desktop.inspect("shut-in-desktop")

    def test_a_match_that_was_removed_before_the_page_showed_it_is_not_listed(self):
        bob = self.invite("--name=mistake")
        invitation = bob.fetch("show")[0]
        self.home.run("remove", "mistake")
        phone = self.open(bob)
        phone.see("#empty")
        bob.post(invitation, "show")
        for name in "first", "second":
            self.invite(f"--name={name}")
        phone.tap("#home")
        self.assertEqual(phone.texts(".row b"), ["first", "second"])
        phone.open("about:blank")
        self.home.run("remove", "first")
        phone.open(bob.url).see(".row", "put this match away")
        self.assertEqual(phone.texts(".row b"), ["second", "first"])

    def greet_back(self, phone):
        phone.type("#remark", "Hello to you")
        phone.tap("#say button")
        phone.see(".receipt", "Sent Your remark")

    def test_a_greeting_can_be_answered_once_the_acceptance_is_on_its_way(self):
        bob = self.invite()
        self.home.run("say", "Hello")
        phone = self.open(bob)
        phone.see("#said-last", "Hello")
        self.assertEqual(phone.texts("#say"), [])
        phone.tap("#questions button", "Accept")
        phone.see(".badge", "Sent")
        self.greet_back(phone)
        phone.inspect("greeting")
        taps = [text for text in bob.fetch("ask") if not text.startswith("copy ")]
        kinds = [bob.fields_of(tap).split(",")[6] for tap in taps]
        self.assertEqual(kinds, ["accept", "accept", "remark"])
        self.home.run("sync")
        phone.see("#remarks", "bob: Hello to you")

    def test_a_greeting_can_be_answered_once_a_first_move_is_on_its_way(self):
        phone = self.open(self.invite())
        self.home.run("say", "Hello")
        play(phone, "bar/3")
        self.greet_back(phone)
        self.assertEqual(self.home.json("sync")[0]["ply"], 1)
        phone.see("#remarks", "bob: Hello to you")

    def test_the_board_asks_for_no_move_while_one_is_on_its_way(self):
        phone = self.open(self.invite())
        phone.see("#board", "you, to move")
        play(phone, "bar/3")
        phone.see("#headline", "on its way")
        self.assertEqual(phone.texts("#board .bar small"), ["you, white", "black"])

    def test_ones_own_link_starts_a_rematch_and_says_so(self):
        bob = self.invite(f"--position={ABOUT_TO_WIN}")
        phone = self.open(self.link("--mine"))
        bob.tap("move", "19/off")
        self.home.run("sync")
        phone.tap("#questions button", "Start a rematch")
        phone.see(".badge", "Sent")
        self.home.run("sync")
        phone.see("#onward button", "Go to the rematch")

    def test_the_list_gives_the_result_of_a_finished_game_and_not_its_points(self):
        for name in "drawn", "live", "lost", "unplayed", "won":
            bob = self.invite(f"--name={name}")
            bob.tap("decline" if name == "unplayed" else "accept", on=bob.state(name))
        self.home.run("sync")
        self.home.run("resign", "won")
        self.home.run("draw", "drawn", "offer")
        bob.tap("draw-accept", on=bob.state("drawn"))
        bob.tap("resign", on=bob.state("lost"))
        self.home.run("sync")
        phone = self.open(bob)
        phone.see("#age", "Connected")
        self.assertEqual(phone.texts(".points"), ["0\u20130", "Drawn", "Lost", "", "Won"])
        phone.inspect("results")


class Untidy(PhoneCase):
    def test_a_move_is_not_sent_then_sent_then_taken_across_reloads(self):
        phone = self.open(self.invite())
        choose(phone, "bar/3")
        self.ntfy.stop()
        phone.tap("#play")
        phone.see(".receipt", "tries again")
        phone.reload()
        phone.see("#notices", "cannot be reached. This is the last board known, from")
        phone.see(".shared", "[grasshopper,")
        self.assertEqual(phone.texts(".badge"), ["Not sent"])
        self.assertEqual(phone.texts("#picker"), [])
        phone.inspect("relay-down")
        self.ntfy = start_ntfy(self, port=self.ntfy.port)
        phone.reload()
        phone.see(".badge", "Sent")
        phone.see("#notices", "no word from alice's computer")
        phone.inspect("sent")
        self.home.run("sync")
        phone.see(".badge", "Received")
        phone.inspect("taken")
        self.assertEqual((self.state()["ply"], phone.texts("#notices p")), (1, []))

    def test_a_move_goes_by_itself_when_the_connection_is_back(self):
        phone = self.open(self.invite())
        choose(phone, "bar/3")
        phone.go_offline()
        phone.tap("#play")
        phone.see(".receipt", "tries again")
        phone.go_offline(False)
        phone.see(".badge", "Sent")
        self.assertEqual(self.home.json("sync")[0]["ply"], 1)

    def test_a_double_tap_and_a_second_tab_make_one_move(self):
        bob = self.invite()
        phone = self.open(bob)
        choose(phone, "bar/3")
        first = phone.new_tab()
        choose(phone.open(bob.url), "bar/4")
        phone.tap("#play", times=2)
        phone.see(".badge", "Sent")
        phone.switch_to(first)
        phone.see(".receipt", "bar/4")
        self.assertEqual(phone.texts("#play"), [])
        self.assertEqual(len({text.removeprefix("copy ") for text in bob.fetch("ask")}), 1)

    def test_words_in_the_field_go_with_the_move(self):
        bob = self.invite()
        bob.tap("accept")
        self.home.run("sync")
        phone = self.open(bob)
        phone.type("#remark", "Take that")
        choose(phone, "bar/3")
        phone.see("#play", "with your remark")
        phone.inspect("move-with-remark")
        phone.tap("#play")
        self.keep_syncing()
        phone.see("#remarks", "Take that")
        self.wait_for("ply", 1)
        self.assertRegex(self.home.run("log").out, "(?s)played bar/3.*Take that")

    def test_a_remark_that_is_sent_again_before_it_is_taken_has_one_receipt(self):
        bob = self.invite()
        bob.tap("accept")
        self.home.run("sync")
        phone = self.open(bob)
        for saved in 1, 2:
            for _ in range(2):
                phone.type("#remark", "Hello")
                phone.tap("#say button")
                phone.see(".badge", "Sent")
            self.assertEqual(len(phone.texts(".receipt")), 1)
            self.home.run("sync")
            phone.see(".badge", "Received")
            self.assertEqual(self.home.run("log").out.count("Hello"), saved)

    def test_a_networks_login_page_is_not_blamed_on_the_host(self):
        relay = start_relay(self)
        self.home.configure({"link.relay": relay.root})
        bob, phone = self.invite(), Browser(self)
        headers = {"Content-Type": "text/html", "Access-Control-Allow-Origin": "*"}
        for answer, trouble in (
            ((200, headers, b"<h1>Log in</h1>"), "#login"),
            ((511, headers, b""), "#login"),
            ((200, {**headers, "Content-Type": "text/plain"}, b"Log in"), "#unreached"),
            ((200, {}, b"<h1>Log in</h1>"), "#unreached"),
        ):
            relay.answer = answer
            phone.open(bob.url).see(trouble, "log in")
            phone.inspect(trouble[1:])
        relay.answer = relay.serve
        phone.see("#headline", "You are invited")
        relay.answer = 200, headers, b"<h1>Log in</h1>"
        phone.reload()
        phone.see("#notices", "This network wants you to log in first. This is the last board")
        phone.errors()  # the browser has complained of the answer without CORS

    def test_an_old_browser_is_told_what_to_do(self):
        phone = Browser(self)
        refusal = "Promise.reject(new DOMException('', 'NotSupportedError'))"
        source = f"if (crypto.subtle) crypto.subtle.importKey = () => {refusal};"
        phone.devtools("Page.addScriptToEvaluateOnNewDocument", source=source)
        phone.open(self.invite().url).see("#old-browser button", "Copy the link")
        phone.inspect("old-browser")

    def test_another_browser_learns_of_a_move_that_is_on_its_way(self):
        bob = self.invite()
        bob.tap("move", "bar/2")
        phone = self.open(bob)
        phone.see(".receipt", "Sent Your move bar/2")
        self.assertEqual(phone.texts("#picker"), [])

    def test_a_move_that_the_relay_forgot_while_the_host_was_away_is_sent_again(self):
        bob = self.invite()
        phone = self.open(bob)
        play(phone, "bar/3")
        phone.see(".badge", "Sent")
        phone.open("about:blank")
        self.restart_empty_relay()
        phone.open(bob.url)
        wait_until(lambda: bob.fetch("ask"), "the move")
        self.assertEqual(self.home.json("sync", env=self.at("+7d"))[0]["ply"], 1)
        phone.see(".badge", "Received")

    def test_a_match_that_is_removed_asks_for_no_move_until_it_is_restored(self):
        phone = self.open(self.invite())
        play(phone, "bar/3")
        phone.see(".badge", "Sent")
        self.home.run("remove", "alice-bob")
        phone.see("#headline", "put this match away")
        self.assertEqual(phone.texts("#picker, #say, #actions button, #questions button"), [])
        phone.inspect("removed")
        for words in ["sync"], ["restore", "alice-bob"], ["sync"]:
            self.home.run(*words)
        phone.see(".badge", "Received")

    def test_with_the_relay_down_a_game_goes_on_by_hand_and_later_by_the_link(self):
        bob = self.invite()
        phone = self.open(bob)
        choose(phone, "bar/3")
        self.ntfy.stop()
        phone.tap("#play")
        self.home.run("receive", input=phone.see(".shared"), status=3)
        self.assertIn("by hand: grasshopper link", self.home.run("move", "4", status=3).out)
        phone.open(self.home.run("link", status=3).out.split()[-1])
        play(phone, "bar/5")
        phone.see(".badge", "Yours to send")
        self.ntfy = start_ntfy(self, port=self.ntfy.port)
        phone.open(bob.url).see(".badge", "Sent")
        self.assertEqual(self.home.json("sync")[0]["ply"], 3)
        phone.see(".badge", "Received")

    def go_back_to_a_backup(self):
        """Returns a phone that shows the host's move, and a store from before that."""
        phone = self.open(self.invite("--as=white"))
        phone.tap("#questions button", "Accept")
        phone.see(".badge", "Sent")
        self.home.run("sync")
        backup = self.home.run("backup", "save", "-").out
        self.home.run("move", "3")
        phone.see("#news", "bar/3")
        laptop = self.new_home("alice", "laptop")
        laptop.run("backup", "load", "-", input=backup)
        laptop.env.update(self.at("+60"))
        return phone, laptop

    def test_a_host_who_goes_back_to_a_backup_shows_it_no_older_game(self):
        phone, laptop = self.go_back_to_a_backup()
        link = Holder(self.home.json("link")["url"])
        states = link.states()
        for command in "link", "sync":
            laptop.run(command, status=None)
        self.assertEqual(laptop.refused("move", "4", "--yes")["code"], "behind")
        self.assertEqual(link.states(), states)
        phone.reload()
        phone.see("#age", "Connected")
        phone.see("#news", "bar/3")
        self.assertEqual(phone.texts("#notices p", "older than"), [])

    def test_it_says_so_when_that_host_insists_after_the_relay_has_forgotten(self):
        phone, laptop = self.go_back_to_a_backup()
        self.ntfy.stop()
        self.ntfy = start_ntfy(self, port=self.ntfy.port)
        laptop.run("sync", status=None)
        laptop.run("send", "--again")
        phone.see("#notices", "older than")
        phone.reload()
        phone.see("#age", "Connected")
        self.assertEqual(len(phone.texts("#notices p", "older than")), 1)

    def test_a_refusal_is_shown_with_its_reason(self):
        phone = self.open(self.invite())
        play(phone, "bar/3")
        phone.see(".badge", "Sent")
        with self.ntfy.frozen():  # or the tap would be fetched first
            self.home.configure({"net.timeout": 1})
            self.home.run("decline", status=3)
        self.home.run("config", "unset", "net.timeout")
        self.home.run("sync")
        phone.see(".receipt", "Nothing was played")
        phone.inspect("refused")

    def test_without_a_relay_a_text_goes_back_and_a_new_link_comes(self):
        self.home.run("config", "unset", "link.relay")
        phone = self.open(self.invite(f"--position={ABOUT_TO_WIN}"))
        play(phone, "19/off")
        phone.see(".badge", "Yours to send")
        phone.inspect("by-hand")
        answer = self.home.run("receive", input=phone.see(".shared")).out
        phone.open(Holder(answer).url).see("#headline", "wins")
        phone.see(".badge", "Received")


class Guards(PhoneCase):
    def test_only_the_latest_state_that_the_host_signed_is_shown(self):
        bob, carol = self.invite("--name=m"), self.invite(guest="carol")
        watcher, old = self.link("m", "--watch"), bob.fetch("show")[0]
        bob.tap("move", "bar/3")
        self.home.run("sync")
        forged = old[:100] + ("A" if old[100] != "A" else "B") + old[101:]
        for holder in bob, watcher:
            for text in old, forged, carol.fetch("show")[0], "<b>nonsense</b>":
                holder.post(text, "show")
        phone = Browser(self)
        for holder in bob, watcher:
            phone.open(holder.url).see("#age", "Connected")
            self.assertEqual(phone.values("#board", "data-position"), [self.state("m")["position"]])
            self.assertEqual(phone.texts("#home"), [])

    def test_a_link_that_cannot_be_used_says_why(self):
        bob, phone = self.invite(), Browser(self)
        secret = bob.url.replace(bob.secret, bob.secret[::-1])
        for url, trouble in (
            (self.page, "#bare"),
            (bob.url[:-3], "#damaged"),
            (bob.url[:70], "#damaged"),
            (secret, "#damaged"),
        ):
            phone.open(url).see(trouble)
        phone.inspect("damaged")
        self.restart_empty_relay()
        phone.open(f"{bob.url[:70]}%0A%20\u200b{bob.url[70:]}_).").see("#empty")
        phone.inspect("empty")
        self.home.run("link")
        phone.see("#board")
        self.home.run("link", "--revoke")
        phone.see("#revoked")
        phone.inspect("revoked")
        self.assertNotIn(bob.secret, phone.run("return JSON.stringify(localStorage)"))
        self.ntfy.stop()
        phone.reload()
        phone.see("#revoked")
        self.assertEqual(phone.texts("#board"), [])
