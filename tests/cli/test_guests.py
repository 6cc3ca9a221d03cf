"""An opponent who only answers mail."""

import hashlib
import html
import re

from tests.mailing import GuestCase, body, buttons, letter, quoted, reply, sentences

ON = "On Mon, 4 Jan 2027 at 09:30, alice <alice@game.test> wrote:\n"
OUTLOOK = "_" * 32 + "\nVon: alice <alice@game.test>\nGesendet: Montag, 4. Januar\nAn: Bob\n\n"


def styles(mail):
    """By mail program: a reply that plays bar/3, and the remark in it."""
    quote, page = quoted(mail), body(mail, "html")
    gmail_page = f'<div dir="ltr">BAR-3</div><div>{html.escape(ON)}<blockquote>{page}</blockquote>'
    wrapped = ON.replace("<alice", "<\nalice")
    return {
        "gmail": (reply(mail, f"3\nGood luck!\n\n{wrapped}\n{quote}"), "Good luck!"),
        "gmail, html only": (reply(mail, gmail_page, subtype="html"), None),
        "outlook": (reply(mail, f"Hallo Alice,\n\nbar/3\n\n{OUTLOOK}{body(mail)}", "AW: "), None),
        "outlook, below": (reply(mail, f"{OUTLOOK}{body(mail)}\nbar/3\n", "AW: "), None),
        "apple": (reply(mail, f"\ufeffBar/3.\n\nSent from my iPhone\n\n> {ON}{quote}"), None),
        "mutt": (reply(mail, f"{ON}{quote}\nbar 3\nà toi\n\n-- \nBob\n4/10\n"), "à toi"),
        "latin-1": (reply(mail, "3.\nschön\n", charset="iso-8859-1", cte="base64"), "schön"),
        "flowed": (reply(mail, "3.\nso \nthere\n", params={"format": "flowed"}), "so there"),
        "capitals": (reply(mail, "3", sender="Bob <BOB@Game.Test>"), None),
        "new subject": (reply(mail, "3", subject="my move"), None),
        "no reply headers": (letter("3", subject="Re: " + mail["Subject"]), None),
    }


class Guests(GuestCase):
    def test_the_invitation_explains_the_game_and_a_move_accepts_it(self):
        self.assertIn("backgammon without dice", body(self.invite()))
        state = self.answer("3")
        self.assertEqual((state["phase"], state["last_move"]), ("playing", "bar/3"))
        self.assertEqual(state["you"], ["black"])
        self.assertIn("bob played bar/3", self.said)

    def test_replies_work_as_mail_programs_write_them(self):
        for number, name in enumerate(styles(self.invite())):
            with self.subTest(name):
                mail, remark = styles(self.invite("--name", f"m{number}"))[name]
                self.home.run("receive", input=bytes(mail))
                last = self.home.json("log", f"m{number}")["log"][-1]
                self.assertEqual((last["move"], last["text"]), ("bar/3", remark))

    def test_each_legal_move_is_a_link_that_plays_it(self):
        mail = self.invite()
        legal = self.home.json("status", "alice-bob")["legal_moves"]
        self.assertEqual(list(buttons(mail)), legal)
        self.assertEqual(
            set(re.findall("mailto:(.*?)[?]", body(mail, "html"))), {"alice@game.test"}
        )
        tapped = bytes(buttons(mail)["bar/5"])
        self.assertEqual(self.home.json("receive", input=tapped)["last_move"], "bar/5")

    def test_a_slip_plays_nothing_and_gets_one_answer(self):
        mail = self.invite()
        for text, expected in (
            ("9", "enters on 1-6"),
            ("3\n4", "did you mean to play bar/4?"),
            ("3\nno wait, bar/4", "did you mean to play bar/4?"),
            ("what do I do?", "no move was found"),
            (f"{ON}> 3\n", "no move was found"),
            (f"{OUTLOOK}bar/3\n{body(mail)}", "no move was found"),
        ):
            with self.subTest(text):
                count = len(self.smtp.mails)
                self.assertEqual(self.answer(text, mail)["ply"], 0)
                self.home.run("sync")
                self.assertEqual(len(self.smtp.mails), count + 1)
                self.assertIn(expected, sentences(self.last_mail()))
        self.assertEqual(self.answer("3")["ply"], 1)

    def test_strangers_robots_and_wrong_tokens_play_nothing_and_get_no_answer(self):
        mail = self.invite()
        forged = re.sub(r"[0-9a-f]{16}\]", "0" * 16 + "]", mail["Subject"])
        for wrong in (
            reply(mail, "3", sender="eve@game.test"),
            reply(mail, "3", sender='"bob@game.test" <eve@game.test>'),
            reply(mail, "3", headers={"Auto-Submitted": "auto-replied"}),
            reply(mail, "3", prefix="Automatic reply: "),
            reply(mail, "3", sender="MAILER-DAEMON@game.test"),
            letter("3", subject=forged),
            letter("3\n" + mail["Subject"], subject="Grasshopper: alice v bob"),
        ):
            self.drop(wrong)
            self.home.run("sync")
        self.assertEqual(
            (self.home.json("status", "alice-bob")["ply"], len(self.smtp.mails)), (0, 1)
        )

    def test_a_robot_that_hides_its_nature_starts_no_endless_loop(self):
        self.invite()
        for _ in range(12):
            self.answer("Thank you for your message.")
        self.assertEqual(len(self.smtp.mails), 1 + 8)

    def test_a_robot_gets_as_few_answers_on_the_hosts_turn_and_more_after_a_move(self):
        self.invite()
        self.answer("3")
        for number in range(12):
            self.answer(f"Ticket 100{number} has been opened.")
        self.assertEqual(len(self.smtp.mails), 2 + 8)
        self.assertIn("the last answer", sentences(self.last_mail()))
        self.home.run("move", "4")
        self.answer("Je joue 3/9")
        self.assertIn("did you mean", sentences(self.last_mail()))

    def test_an_answer_to_an_older_mail_plays_nothing(self):
        old = self.invite()
        self.answer("3")
        self.home.run("move", "4")
        self.assertEqual(self.answer("5", old)["ply"], 2)
        self.assertIn("older mail", body(self.last_mail()))
        self.assertEqual(self.answer("5")["ply"], 3)

    def test_a_reply_that_comes_twice_counts_once(self):
        answer = bytes(reply(self.invite(), "3"))
        self.home.run("receive", input=answer)
        self.home.run("move", "4")
        count = len(self.smtp.mails)
        self.assertIn("already known", self.home.run("receive", input=answer).out)
        self.assertEqual(len(self.smtp.mails), count)

    def test_a_reply_that_came_while_the_match_was_removed_is_played_once_it_is_restored(self):
        self.drop(reply(self.invite(), "3"))
        self.home.run("remove", "alice-bob")
        self.home.run("sync")
        self.home.run("restore", "alice-bob")
        self.assertEqual(self.home.json("sync")[0]["ply"], 1)

    def test_what_has_been_handled_outlasts_the_cursors(self):
        self.invite()
        for text in "3", "Lovely day", "stop", "board":
            self.answer(text)
        (handled,) = self.home.path.rglob("*.handled")
        before = self.home.matches(), len(self.smtp.mails)
        for as_released in False, True:
            if as_released:
                name = hashlib.sha256(handled.stem.encode()).hexdigest()[:32]
                handled.rename(handled.with_name(f"{name}.mark"))
                handled.with_name("matches.index").unlink()
                self.home.run("sync")
            cursors = list(self.home.path.rglob("*.mark"))
            self.assertTrue(cursors)
            for cursor in cursors:
                cursor.unlink()
            self.assertEqual(self.home.run("sync").out, "")
            self.assertEqual((self.home.matches(), len(self.smtp.mails)), before)

    def test_the_host_cannot_play_the_guests_seat(self):
        self.invite()
        self.assertEqual(self.home.refused("move", "3")["code"], "not-started")
        self.answer("3")
        self.home.run("move", "4")
        self.assertEqual(self.home.refused("move", "5")["code"], "not-your-turn")
        self.assertEqual(self.home.refused("resign", "--as", "white")["code"], "not-your-seat")

    def test_only_the_guests_mail_holds_a_token(self):
        hook = self.receiver()
        self.invite("--mail", "watcher@game.test", "--webhook", hook.url)
        guest, watcher = self.smtp.mails
        proof = re.search(r"([0-9a-f]{16})\]", guest["Subject"])[1]
        shown = self.home.run("status", "alice-bob", "--json").out
        (post,) = hook.requests
        for text in (
            str(watcher.items()) + body(watcher) + body(watcher, "html"),
            str(post.headers) + post.body.decode(),
            shown,
            self.home.file("alice-bob").read_text(),
        ):
            self.assertNotIn(proof, text)

    def test_board_help_draw_and_resign(self):
        self.invite()
        self.answer("3")
        count = len(self.smtp.mails)
        self.answer("board")
        (board,) = self.smtp.mails[count:]
        self.assertIn("(w)", body(board))
        self.answer("Help!")
        self.assertIn("backgammon without dice", body(self.last_mail()))
        self.assertEqual(self.answer("draw")["offers"], [{"kind": "draw", "by": "white"}])
        self.home.run("draw", "decline")
        self.home.run("draw", "offer")
        self.assertEqual(self.answer("decline draw")["offers"], [])
        state = self.answer("I resign.")
        self.assertEqual((state["result"], state["reason"]), ("black", "resignation"))

    def test_stop_ends_the_mail_until_the_guest_writes_again(self):
        self.invite()
        self.answer("3")
        count = len(self.smtp.mails) + 1
        self.answer("stop")
        self.assertRegex(self.last_mail()["Subject"], "^No more mail")
        self.assertIn("To come back, reply 'board'", sentences(self.last_mail()))
        self.assertIn("no more mail", self.home.run("move", "4").out)
        for text in "stop", "Thanks", "Je joue bar/5":
            self.answer(text)
        self.assertIn("bob gets no answer", self.said)
        self.assertEqual(len(self.smtp.mails), count)
        self.answer("board")
        self.assertEqual(len(self.smtp.mails), count + 1)
        self.assertEqual(self.answer("5")["ply"], 3)

    def test_a_guest_can_change_address(self):
        old = self.invite()
        self.home.run("route", "add", "--guest", "--mail", "new@game.test")
        self.home.run("send")
        self.assertEqual(self.answer("3", old)["ply"], 0)
        self.assertEqual(self.answer("3", sender="new@game.test")["ply"], 1)

    def test_the_invitation_can_be_accepted_after_the_host_has_opened(self):
        invitation = self.invite("--as", "white")
        self.home.run("move", "3")
        self.assertEqual(self.answer("accept", invitation)["phase"], "playing")

    def test_words_beside_help_board_and_stop_reach_the_host(self):
        self.invite()
        for request in "help", "3", "board", "stop":
            self.answer(f"{request}\nabout {request} then")
            self.assertIn(f"about {request} then", self.said)

    def test_replies_count_in_their_order_whether_read_or_not(self):
        mail = self.invite()
        first = self.drop(reply(mail, "3"))
        first.rename(self.home.maildir / "cur" / f"{first.name}:2,S")
        state = self.answer("takeback", mail)
        self.assertEqual(state["offers"], [{"kind": "takeback", "by": "white"}])
