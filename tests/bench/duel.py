"""Plays two engines against each other.

    python3 -m tests.bench.duel GAMES 'COMMAND' 'COMMAND'

Each command is started afresh for every move, with {} in it replaced by the position. The first
move that it prints is played. Each opening is four random plies, and is played with both colours.
"""

import json
import os
import random
import re
import shlex
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

from tests.harness import PROGRAM, START


def legal_moves(position):
    command = [PROGRAM, "moves", "--json", "--position", position]
    return json.loads(subprocess.run(command, check=True, capture_output=True).stdout)[
        "legal_moves"
    ]


def after(position, move):
    """The position after a legal move; None where that move wins."""
    board, turn, bar, score, last = position.split(":")
    points, side = list(board.replace("/", "")), "wb".index(turn)
    bar, score = ([int(count) for count in pair.split("-")] for pair in (bar, score))
    start, _, end = move.partition("/")
    if end == "off":
        if last == turn:
            return None
        points[int(start) - 1], last = ".", turn
        score[side] += 1
    elif end:
        if start == "bar":
            bar[side] -= 1
        else:
            points[int(start) - 1] = turn if points[int(start) - 1].isupper() else "."
        points[int(end) - 1] = turn.upper() if points[int(end) - 1] == turn else turn
    board = "/".join(re.findall(".{6}", "".join(points)))
    return f"{board}:{'bw'[side]}:{bar[0]}-{bar[1]}:{score[0]}-{score[1]}:{last}"


def ask(command, position):
    words = [word.replace("{}", position) for word in shlex.split(command)]
    output = subprocess.run(words, check=True, capture_output=True, text=True).stdout
    return re.search(r"(bar|\d+)/(off|\d+)|pass", output)[0]


def play(number, engines):
    """The first engine's points from that game. An engine of None plays at random."""
    position, dice = START, random.Random(number // 2)
    for ply in range(1000):
        moves, mover = legal_moves(position), (ply + number) % 2
        if not moves:
            return 0.5
        by_chance = ply < 4 or len(moves) == 1 or not engines[mover]
        move = dice.choice(moves) if by_chance else ask(engines[mover], position)
        assert move in moves, f"{engines[mover]} played {move} in {position}"
        position = after(position, move)
        if not position:
            return 1 - mover


def duel(games, *engines):
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        points = list(pool.map(lambda number: play(number, engines), range(games)))
    won, drawn, lost = (points.count(result) for result in (1, 0.5, 0))
    return sum(points) / games, f"{won} won, {drawn} drawn, {lost} lost"


if __name__ == "__main__":
    share, tally = duel(int(sys.argv[1]), *sys.argv[2:4])
    print(f"{tally}: {share:.1%}")
