"""What playing by link costs the host at a relay, and how soon a tap shows elsewhere."""

import time

from tests.bench.measure import report
from tests.harness import SHORT_GAME, SHORT_SETUP
from tests.interop.phones import PhoneCase, choose
from tests.linking import LinkCase


def busiest_day(rounds, has_own_link):
    """Ten guests and the host each move `rounds` times a day for a week, and it syncs hourly."""
    case = LinkCase()
    case.setUp()
    try:
        guests = [case.invite(*SHORT_SETUP, "--clock=3d", guest=f"guest{n}") for n in range(10)]
        own, moves, totals = has_own_link and case.link("--mine"), iter(SHORT_GAME["moves"]), []
        for hour in range(7 * 24 + 1):
            case.hours_later(hour)
            case.home.run("sync")
            if hour % 24 == 0:
                totals.append(sum("grasshopper-ask" not in m["topic"] for m in case.relay.posted))
            if hour % (12 // rounds) != 1:
                continue
            move = next(moves)
            for number, guest in enumerate(guests):
                if hour % (24 // rounds) == 1:
                    guest.tap("move", move)
                elif own:
                    own.tap("move", move, on=own.state(f"alice-guest{number}"))
                else:
                    case.home.run("move", f"guest{number}", move)
        assert {state["ply"] for state in case.home.json("status")} == {14 * rounds}
        return max(later - earlier for earlier, later in zip(totals, totals[1:]))
    finally:
        case.doCleanups()


def link_messages(_):
    for rounds in 1, 2:
        for has_own_link in False, True:
            title = f"ten link games of {2 * rounds} moves a day"
            title += ", the host's by link too" * has_own_link
            report(title, "messages on the busiest day", busiest_day(rounds, has_own_link), 250)


def link_delay(_):
    """From the tap on the button until the other player's page shows the board."""
    case = PhoneCase()
    case.setUp()
    try:
        phones = case.open(case.invite(*SHORT_SETUP)), case.open(case.link("--mine"))
        case.keep_syncing()
        waits = []
        for ply, move in enumerate(SHORT_GAME["moves"][:20]):
            mover, other = phones[ply % 2], phones[1 - ply % 2]
            choose(mover, move, ("white", "black")[ply % 2])
            time.sleep(0.5 + ply / 20)
            start = time.perf_counter()
            mover.tap("#play")
            other.see(f"#ply{ply + 1}")
            waits.append(time.perf_counter() - start)
        report("a tap reaches the other phone, slowest of 20", "seconds", max(waits), 3)
    finally:
        case.doCleanups()


BENCHMARKS = [link_messages, link_delay]
