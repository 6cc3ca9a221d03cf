"""Runs a folder of Python tests and any cmocka programs, and prints one total.

    run.py SUITE [PROGRAM...]

ONLY=text runs just the tests whose names hold that text, or one of its words.
SWEEPS=skip leaves out the tests that are marked as sweeps, and SWEEPS=only all the others.
"""

import os
import subprocess
import sys
import time
import unittest
from concurrent.futures import ThreadPoolExecutor, wait
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent


class Progress:
    """On a terminal, one line that is rewritten. In a log, a line every half minute."""

    def __init__(self, total):
        self.total, self.began = total, time.monotonic()
        self.logged = self.began
        self.rewrites = sys.stdout.isatty() and os.environ.get("TERM") != "dumb"

    def show(self, done, failed):
        now = time.monotonic()
        minutes, seconds = divmod(int(now - self.began), 60)
        line = f"  {done} of {self.total} done in {minutes}:{seconds:02}, failures: {failed}"
        if self.rewrites:
            print(f"\r{line}\033[K", end="", flush=True)
        elif now - self.logged >= 30:
            print(line, flush=True)
            self.logged = now

    def say(self, text):
        print(("\r\033[K" if self.rewrites else "") + text, flush=True)


def run_program(path):
    done = subprocess.run(
        [path],
        env={**os.environ, "CMOCKA_MESSAGE_OUTPUT": "TAP"},
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        errors="replace",
    )
    lines = done.stdout.splitlines()
    passed = sum(line.startswith("ok ") for line in lines)
    failed = sum(line.startswith("not ok ") for line in lines)
    if done.returncode != 0 or passed == 0:
        return passed, max(failed, 1), 0, f"FAILED {path}\n{done.stdout}"
    return passed, 0, 0, ""


def run_case(case):
    result = unittest.TestResult()
    case.run(result)
    problems = result.errors + result.failures
    if problems:
        return 0, 1, 0, "".join(f"FAILED {test.id()}\n{text}" for test, text in problems)
    if result.skipped:
        in_ci = int(bool(os.environ.get("CI")))
        return 0, in_ci, 1 - in_ci, f"CANNOT RUN {case.id()}: {result.skipped[0][1]}"
    return 1, 0, 0, ""


def flatten(suite):
    for item in suite:
        yield from flatten(item) if isinstance(item, unittest.TestSuite) else [item]


def is_sweep(case):
    method = getattr(case, case._testMethodName)
    return hasattr(case, "is_sweep") or hasattr(method, "is_sweep")


def is_wanted(name, sweep=False):
    if os.environ.get("SWEEPS") == ("skip" if sweep else "only"):
        return False
    return any(word in name for word in os.environ.get("ONLY", "").split() or [""])


def collect(jobs, progress):
    """Tells of each failure as it comes, and returns how many passed, failed and were skipped."""
    totals, pending = [0, 0, 0], jobs
    while pending:
        finished, pending = wait(pending, timeout=0.5)
        for job in finished:
            *counts, report = job.result()
            totals = [total + count for total, count in zip(totals, counts)]
            if report:
                progress.say(report)
        progress.show(len(jobs) - len(pending), totals[1])
    return totals


def main(suite, *programs):
    os.chdir(ROOT)
    found = unittest.defaultTestLoader.discover(f"tests/{suite}", top_level_dir=".")
    cases = [case for case in flatten(found) if is_wanted(case.id(), is_sweep(case))]
    with ThreadPoolExecutor(2 * (os.cpu_count() or 1)) as pool:
        jobs = [pool.submit(run_program, path) for path in programs if is_wanted(path)]
        jobs += [pool.submit(run_case, case) for case in cases]
        progress = Progress(len(jobs))
        passed, failed, skipped = collect(jobs, progress)
    progress.say(f"{passed} passed, {failed} failed" + (f", {skipped} skipped" if skipped else ""))
    return 1 if failed or not passed else 0


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
