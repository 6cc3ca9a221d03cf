"""Timing whole commands."""

import os
import shutil
import statistics
import subprocess
import time

from tests.harness import PROGRAM


def timing(home, *words, prepare=None):
    """A function that runs a command once and returns its seconds."""
    argv = [str(word) for word in words]
    argv[0] = PROGRAM if argv[0] == "grasshopper" else shutil.which(argv[0])
    quiet = [(os.POSIX_SPAWN_OPEN, 1, os.devnull, os.O_WRONLY, 0)]

    def once():
        if prepare:
            prepare()
        start = time.perf_counter()
        _, status = os.waitpid(os.posix_spawn(argv[0], argv, home.env, file_actions=quiet), 0)
        assert status == 0, argv
        return time.perf_counter() - start

    return once


def compare(title, ours, theirs, target, runs=200):
    """Takes turns between the two, so that both meet the same machine, and reports the medians."""
    pairs = [(ours(), theirs()) for _ in range(runs + 2)][2:]
    a, b = (statistics.median(column) * 1000 for column in zip(*pairs))
    report(title, f"{a:.2f} ms / {b:.2f} ms", a / b, target)


def report(title, detail, value, target):
    verdict = "met" if value <= target else "MISSED"
    print(f"{title}\n    {detail} = {value:.2f}, target at most {target}: {verdict}", flush=True)


def peak_megabytes(home, *words):
    command = [shutil.which("time"), "-f", "%M", PROGRAM, *words]
    done = subprocess.run(command, env=home.env, capture_output=True, check=True)
    return int(done.stderr.split()[-1]) / 1024
