"""A whole season over git, in which the organiser does little more than sync."""

import random

from tests.cli.test_git import GitCase
from tests.club import rows_of, standings
from tests.harness import SHORT_GAME, SHORT_SETUP, sweep
from tests.linking import PAGE, Holder
from tests.relay import start_relay

REGULARS = "amy", "ben", "cy", "dee", "fay"
SILENT, LEAVER, GUEST = "lars", "eve", "lea"


@sweep
class Season(GitCase):
    """Each game goes on for a few moves, until the player whom the seed has chosen resigns. The
    silent member joins, and never runs the program again. The leaver plays two rounds."""

    def act(self, pair, ply):
        if SILENT not in pair and ply >= self.lengths[pair]:
            return "resign", ""
        return "move", SHORT_GAME["moves"][ply]

    def play_as_member(self, home):
        home.run("sync")
        for state in home.json("status", "--waiting"):
            verb, move = self.act(tuple(state["players"].values()), state["ply"])
            home.run(verb, state["match"], *[move] * bool(move))

    def play_as_guest(self, link):
        for state in {state["id"]: state for state in link.states() if "seat" in state}.values():
            if state["seat"]["moves"]:
                ply = state["first"] + len(state["steps"]) - 1
                link.tap(*self.act((state["white"], state["black"]), ply), on=state)

    def expected(self, pair):
        loser = pair.index(SILENT) if SILENT in pair else self.lengths[pair] % 2
        return "1-0" if loser else "0-1"

    def test_it_reaches_the_right_final_table(self):
        chance, relay, chat = random.Random(31), start_relay(self), self.receiver()
        olga = self.new_home("olga")
        olga.configure({"link.page": PAGE, "link.relay": relay.root})
        members = {name: self.new_home(name) for name in (*REGULARS, SILENT, LEAVER)}
        terms = "--open", "--rounds", "--clock=2d", *SHORT_SETUP, "--webhook", f"slack+{chat.url}"
        code = olga.json("event", "new", "cup", *terms, *self.route)["code"]
        for home in members.values():
            home.run("receive", input=code)
            home.run("event", "join", "cup", *self.route)
            olga.run("sync")
        olga.run("event", "add", "cup", f"{GUEST}=link")
        started = olga.json("event", "start", "cup")
        link, pairs = Holder(started["links"][GUEST]), [
            (g["white"], g["black"]) for g in started["games"]
        ]
        self.lengths = {pair: chance.randrange(1, 4) for pair in pairs}
        del members[SILENT]

        for day in range(60):
            relay.ahead = day * 24 * 3600
            for home in olga, *members.values():
                home.env.update(self.at(f"+{day}d"))
            for home in chance.sample(list(members.values()), len(members)):
                self.play_as_member(home)
            self.play_as_guest(link)
            said = olga.run("sync").out
            self.assertNotIn("holds up", said)
            if "Round 3 has begun" in said:
                del members[LEAVER]
                olga.run("event", "withdraw", "cup", LEAVER)
            if "The event is over" in said:
                break

        names = [player["name"] for player in started["players"] if player["name"] != LEAVER]
        table = standings(
            names, {pair: self.expected(pair) for pair in pairs if LEAVER not in pair}
        )
        for home in olga, *members.values():
            home.run("sync")
            state = home.json("event", "status", "cup")
            self.assertEqual((state["phase"], rows_of(state)), ("finished", table))
        shown = [state["table"] for state in link.states() if "table" in state][-1]
        self.assertEqual(rows_of({"standings": shown["players"]}), table)
        told = " ".join(request.json["text"] for request in chat.requests)
        for pair in (pair for pair in pairs if LEAVER not in pair):
            winner, loser = pair if self.expected(pair) == "1-0" else pair[::-1]
            self.assertEqual(
                told.count(f"{winner} beat {loser}{' on time' * (loser == SILENT)}."), 1, told
            )
        self.assertEqual([told.count(f"Round {n} of 7") for n in range(2, 8)], [1] * 6)
