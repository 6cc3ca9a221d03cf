"""What a guest is asked, told and shown, from one mail to the next."""

import re

from tests.mailing import GuestCase, body, buttons, letter, reply, sentences


class InPlay(GuestCase):
    """Bob is to move, with one checker, on 3."""

    def setUp(self):
        super().setUp()
        self.invite("--clock", "3d")
        self.answer("3")
        self.home.run("move", "4")
        self.turn = self.last_mail()

    def log(self):
        return self.home.json("log", "alice-bob")["log"][3:]

    def acts(self):
        return [entry["move"] or entry["kind"] for entry in self.log() if entry["kind"] != "remark"]

    def ask(self, text, guess, to=None):
        """The guest writes something doubtful. Returns the question."""
        acts, count = self.acts(), len(self.smtp.mails)
        self.answer(text, to)
        self.assertEqual((self.acts(), len(self.smtp.mails)), (acts, count + 1))
        self.assertIn(f"did you mean to {guess}?", sentences(self.last_mail()))
        return self.last_mail()


class Questions(InPlay):
    def test_a_question_is_one_sentence_and_a_board_and_yes_plays_it(self):
        question = self.ask("Je joue 3/9", "play 3/9")
        self.assertIn("bob may mean to play 3/9, and is being asked", self.said)
        self.assertRegex(question["Subject"], r"^Did you mean to play 3/9\? ")
        sentence, board, scores, end = body(question).strip().split("\n\n")
        self.assertRegex(sentence, r"^[^.?]*\?$")
        self.assertIn("(w)", board)
        self.answer("Oui")
        self.assertEqual([entry["text"] for entry in self.log()], ["Je joue 3/9", None])
        self.assertEqual(self.acts(), ["3/9"])
        self.assertIn("bob played 3/9", sentences(self.last_mail()))

    def test_one_tap_answers_it(self):
        taps = buttons(self.ask("9", "play 3/9"))
        self.assertEqual(list(taps), ["yes", "no"])
        self.assertEqual(self.home.json("receive", input=bytes(taps["yes"]))["last_move"], "3/9")

    def test_it_is_found_without_its_subject(self):
        self.answer("yes", self.ask("3/9?", "play 3/9"), subject="well")
        self.assertEqual(self.acts(), ["3/9"])

    def test_no_closes_it(self):
        question = self.ask("Should I resign?", "resign")
        self.answer("No")
        self.assertIn("you did not mean to resign", sentences(self.last_mail()))
        self.answer("yes")
        self.answer("yes", question)
        self.assertIn("no longer open", sentences(self.last_mail()))
        self.assertEqual(self.acts(), [])

    def test_a_move_can_stand_in_for_the_answer(self):
        self.ask("Je joue 3/9", "play 3/9")
        self.ask("Yes, 3/10", "play 3/10")
        self.answer("No, 3/8")
        self.assertEqual(self.acts(), ["3/8"])

    def test_it_dies_when_the_board_changes(self):
        question = self.ask("Should I resign?", "resign")
        self.answer("3/9")
        self.answer("yes", question)
        own_turn = self.ask("Maybe I resign", "resign")
        self.home.run("move", "5")
        self.answer("yes", own_turn)
        self.assertEqual(self.acts(), ["3/9", "bar/5"])

    def test_a_yes_counts_only_for_the_question_that_it_answers(self):
        first = self.ask("Je joue 3/9", "play 3/9")
        self.ask("Should I resign?", "resign")
        self.ask("yes", "resign", first)
        self.ask("ok", "resign", self.turn)

    def test_a_yes_that_was_written_before_the_question_does_not_answer_it(self):
        count = len(self.smtp.mails)
        self.drop(reply(self.turn, "I might as well resign"))
        self.answer("ok", self.turn)
        self.assertEqual((self.acts(), len(self.smtp.mails)), ([], count + 1))

    def test_a_question_that_is_overtaken_is_not_sent(self):
        count = len(self.smtp.mails)
        self.drop(reply(self.turn, "Je joue 3/9"))
        self.answer("3/9", self.turn)
        (mail,) = self.smtp.mails[count:]
        self.assertRegex(sentences(mail), "^bob played 3/9")

    def test_nor_is_word_that_no_move_was_found(self):
        count = len(self.smtp.mails)
        self.drop(reply(self.turn, "Bin im Urlaub."))
        self.answer("3/9", self.turn)
        (mail,) = self.smtp.mails[count:]
        self.assertRegex(sentences(mail), "^bob played 3/9")

    def test_nor_is_a_question_that_the_hosts_move_has_overtaken(self):
        self.answer("3/9")
        self.smtp.refusals = {"RCPT": "451 later"}
        self.drop(reply(self.last_mail(), "Maybe I resign"))
        self.assertIn("may mean to resign", self.home.run("sync", status=3).out)
        self.smtp.refusals, count = {}, len(self.smtp.mails)
        self.home.run("move", "5")
        (mail,) = self.smtp.mails[count:]
        self.assertRegex(sentences(mail), "^alice played bar/5")

    def test_a_doubtful_yes_is_asked_again_but_a_signature_bars_nobody(self):
        signature = "\n\n3-7 High Street"
        self.ask("I resign" + signature, "play 3/7")
        self.ask("Should I resign?", "resign")
        self.ask("Yes\n\nNo, wait", "resign")
        self.assertEqual(self.answer("Yes" + signature)["reason"], "resignation")

    def test_questions_count_toward_the_limit(self):
        count = len(self.smtp.mails)
        for _ in range(10):
            self.answer("I am away until 3/9.")
        self.assertEqual(len(self.smtp.mails), count + 8)
        self.assertEqual(self.answer("3/9")["last_move"], "3/9")

    def test_a_yes_to_our_question_does_not_take_the_draw(self):
        self.home.run("draw", "offer")
        offer = self.last_mail()
        self.ask("Je joue 3/9", "play 3/9")
        self.ask("yes", "accept the draw", offer)
        self.ask("Je joue 3/9", "play 3/9")
        self.answer("yes")
        self.assertEqual(self.acts(), ["draw-offer", "3/9"])

    def test_an_answer_to_the_hosts_remark_is_no_request(self):
        self.home.run("say", "How old is your grandson?")
        self.ask("5", "play bar/5")
        self.home.run("draw", "offer")
        self.home.run("say", "Are you free on Friday?")
        remark = self.last_mail()
        self.ask("No", "decline the draw", remark)
        self.ask("Yes", "accept the draw", remark)
        self.assertEqual(self.answer("Yes")["reason"], "agreement")

    def test_nor_is_an_answer_to_a_question_that_came_with_the_offer(self):
        self.home.run("draw", "offer", "--say", "Did you get my parcel?")
        self.ask("Yes thanks", "accept the draw")

    def test_struck_text_is_doubted_even_beside_a_plain_alternative(self):
        mail = reply(self.turn, "3/9")
        mail.add_alternative('<b style="text-decoration: line-through">3/9</b>', subtype="html")
        self.home.run("receive", input=bytes(mail))
        self.assertEqual(self.acts(), [])


class Requests(InPlay):
    def test_chat_on_the_guests_turn_reaches_the_match(self):
        self.home.run("receive", input=bytes(reply(self.turn, "Bin im Urlaub.")))
        self.assertEqual([entry["text"] for entry in self.log()], ["Bin im Urlaub."])
        self.assertIn("passed on, and no move was found", sentences(self.last_mail()))

    def test_a_refused_move_keeps_its_code_and_loses_no_words(self):
        mail = bytes(reply(self.turn, "3/15\nLove to the cat"))
        error = self.home.json("receive", input=mail, status=1)["error"]
        self.assertEqual(error["code"], "wrong-quadrant")
        self.assertEqual([entry["text"] for entry in self.log()], ["Love to the cat"])

    def test_an_illegal_move_among_other_words_is_explained(self):
        self.answer("3/15\nHow is dad?")
        self.assertEqual([entry["text"] for entry in self.log()], ["3/15 How is dad?"])
        self.assertRegex(sentences(self.last_mail()), "^Your words .* meant a move.*quadrant")

    def test_a_second_thought_is_told_of_the_takeback(self):
        self.answer("3/9")
        for text in "Sorry, I meant 3/10", "3/10":
            for mail in self.turn, self.last_mail():
                self.answer(text, mail)
                self.assertIn("for your move back, reply 'takeback'", sentences(self.last_mail()))
        self.answer("takeback")
        self.answer("3/10")
        self.assertIn("once your takeback is granted", sentences(self.last_mail()))
        self.assertEqual(self.acts(), ["3/9", "takeback-ask"])

    def test_the_guest_is_told_what_a_takeback_would_undo(self):
        self.answer("3/9")
        self.home.run("takeback", "ask")
        self.assertIn("take back bar/4, and what followed", sentences(self.last_mail()))

    def test_a_move_and_an_offer_are_confirmed_by_one_mail(self):
        count = len(self.smtp.mails)
        self.answer("3/9, draw?")
        (mail,) = self.smtp.mails[count:]
        self.assertEqual(self.acts(), ["3/9", "draw-offer"])
        self.assertRegex(sentences(mail), "^bob offered a draw.*Before that: bob played 3/9")

    def test_a_move_stands_where_the_rest_is_refused(self):
        self.answer("3/9, pause 300 days")
        self.assertEqual(self.acts(), ["3/9"])
        self.assertRegex(sentences(self.last_mail()), "^The rest .* of pause left.*played 3/9")

    def test_a_move_is_confirmed_by_the_mail_with_the_planned_answer(self):
        self.home.run("plan", "any", "6")
        self.answer("3/9")
        self.assertRegex(sentences(self.last_mail()), "^alice played bar/6.*bob played 3/9")

    def test_resign_and_draw_are_not_stale_after_the_guests_own_move(self):
        self.answer("3/9", self.turn)
        self.answer("3/10", self.turn)
        self.assertIn("reply 'takeback'", sentences(self.last_mail()))
        self.answer("draw", self.turn)
        self.answer("resign", self.turn)
        self.assertEqual(self.acts(), ["3/9", "draw-offer", "resign"])

    def test_after_the_hosts_move_they_are_asked_about(self):
        self.answer("3/9")
        self.home.run("move", "5")
        self.ask("resign", "resign", self.turn)

    def test_a_pause_can_have_an_end(self):
        self.home.configure({"mail.sendmail": "cat >/dev/null; :"})
        self.home.env["TZ"] = "Etc/GMT-2"
        self.home.run("invite", "bob", "--name", "later")
        for text, until in (
            ("pause 10 days", "2031-01-11T10:00:00Z"),
            ("Pause until 2031-01-05 please", "2031-01-04T22:00:00Z"),
            ("pause until 2031-02-30", "2031-01-04T22:00:00Z"),
            ("pause until 2030-12-01", "2031-01-04T22:00:00Z"),
            ("pause for two weeks", "2031-01-15T10:00:00Z"),
        ):
            state = self.answer(text, self.turn, env=self.at("2031-01-01 12:00:00"))
            self.assertEqual(state["paused_until"], until, text)


class Wording(GuestCase):
    def subject(self):
        pattern = r"(.*) Grasshopper: bob v alice \[#[0-9a-f]{8}-\d+-[0-9a-f]{16}\]"
        return re.fullmatch(pattern, self.last_mail()["Subject"])[1]

    def test_the_subject_opens_with_the_news_and_ends_with_the_token(self):
        self.invite()
        self.assertEqual(self.subject(), "An invitation from alice.")
        self.answer("3")
        self.assertEqual(self.subject(), "Waiting for alice.")
        for command, subject in (
            ("move 4", "Your move against alice."),
            ("draw offer", "A draw is offered by alice."),
            ("resign", "You won against alice."),
        ):
            self.home.run(*command.split())
            self.assertEqual(self.subject(), subject)

    def test_an_answer_fits_the_state(self):
        self.invite("--as", "white")
        for text in "Who is this?", "Yes", "Thanks", "Yes", "3":
            self.answer(text)
            self.assertNotRegex(sentences(self.last_mail()), "(?i)your move|write the move", text)
        self.assertEqual(self.home.json("status", "alice-bob")["phase"], "playing")

    def test_yes_and_a_move_out_of_turn_accept_and_say_why_not_more(self):
        self.invite("--as", "white")
        self.assertEqual(self.answer("Yes! bar/3")["phase"], "playing")
        self.assertRegex(sentences(self.last_mail()), "^The rest .* White's turn")

    def test_a_guest_who_can_only_pass_is_asked_whether_to(self):
        self.invite("--position", "....bb/wwB..w/wwwWb./bbwbBw:w:0-0:2-2:b")
        self.answer("I can't move")
        self.assertIn("did you mean to play pass?", sentences(self.last_mail()))
        self.assertEqual(self.answer("yes")["last_move"], "pass")

    def test_no_to_our_question_leaves_the_invitation_open(self):
        self.invite()
        self.answer("Je joue 3")
        no = buttons(self.last_mail())["no"]
        for tap in no, letter("no", subject=no["Subject"]):
            self.home.run("receive", input=bytes(tap), status=None)
        self.assertEqual(self.home.json("status", "alice-bob")["phase"], "invited")

    def test_a_stop_that_could_not_be_confirmed_is_confirmed_later(self):
        self.invite()
        self.smtp.refusals = {"RCPT": "451 later"}
        self.home.run("receive", input=bytes(reply(self.last_mail(), "stop")), status=3)
        self.smtp.refusals = {}
        self.home.run("sync")
        self.home.run("sync")
        self.assertEqual(len(self.smtp.mails), 2)
        self.assertIn("ask for a new game", sentences(self.last_mail()))


class SecondMails(GuestCase):
    """Two replies wait in the mailbox. Bob is to move, with a checker on 3."""

    def setUp(self):
        super().setUp()
        self.invite()
        self.answer("3")
        self.home.run("move", "4")
        self.news = self.last_mail()

    def fetch(self, *texts):
        """Returns what the replies did, and the questions that they caused."""
        self.smtp.mails.clear()
        for text in texts:
            self.drop(reply(self.news, text))
        self.home.run("sync")
        return self.acts(), re.findall("Did you mean to (.*?)[?]", self.subjects())

    def subjects(self):
        return " ".join(mail["Subject"] for mail in self.smtp.mails)

    def acts(self):
        entries = self.home.json("log", "alice-bob")["log"][3:]
        return [entry["move"] or entry["kind"] for entry in entries if entry["kind"] != "remark"]

    def test_a_correction_is_asked_about_and_a_yes_plays_it(self):
        self.assertEqual(self.fetch("3/9", "Sorry, I meant 3/10"), ([], ["play 3/10"]))
        self.assertEqual(self.answer("yes")["last_move"], "3/10")

    def test_so_is_another_move_by_itself(self):
        self.assertEqual(self.fetch("3/9", "Lovely day", "3/10"), ([], ["play 3/10"]))

    def test_words_that_take_it_back_leave_the_first_in_question(self):
        for first, second, question in (
            ("3/9", "Wait, ignore that", "play 3/9"),
            ("3/10", "Wrong one, takeback", "play 3/10"),
            ("3/11", "Take that back please", "play 3/11"),
            ("I resign", "no!", "resign"),
            ("draw", "never mind", "offer a draw"),
        ):
            self.assertEqual(self.fetch(first, second), ([], [question]))
            self.assertEqual(len(self.smtp.mails), 1)

    def test_the_end_of_the_game_waits_for_anything_but_a_courtesy_or_a_repeat(self):
        self.assertEqual(self.fetch("resign", "That was my son at the keyboard"), ([], ["resign"]))
        self.assertEqual(self.fetch("resign", "I resign", "Well played!\nBob"), (["resign"], []))

    def test_a_yes_can_be_taken_back_too(self):
        self.fetch("Je joue 3/9")
        self.news = self.last_mail()
        self.assertEqual(self.fetch("yes", "oops, 3/10"), ([], ["play 3/10"]))

    def test_what_corrects_nothing_holds_nothing_up(self):
        self.drop(reply(self.news, "3/15"))
        self.drop(reply(self.news, "3/9"))
        self.drop(reply(self.news, "wait", sender="eve@game.test"))
        self.assertEqual(self.fetch("3/9", "Lovely day", "draw?"), (["3/9", "draw-offer"], []))

    def test_a_reply_for_a_damaged_match_waits_and_holds_up_no_other(self):
        self.drop(reply(self.invite("--name", "other"), "5"))
        path = self.home.file("other")
        sound = path.read_text()
        path.write_text(sound[:-40])
        self.drop(reply(self.news, "3/9"))
        self.home.run("sync", status=4)
        self.assertEqual(self.acts(), ["3/9"])
        path.write_text(sound)
        self.home.run("sync")
        self.assertEqual((self.home.json("status", "other")["ply"], self.acts()), (1, ["3/9"]))

    def test_files_that_are_received_together_count_as_one_fetch(self):
        self.home.run("receive", *(self.drop(reply(self.news, text)) for text in ("3/9", "3/10")))
        self.assertEqual(self.acts(), [])
