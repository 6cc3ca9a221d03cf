"""Runs a folder of Python tests and any cmocka programs, and prints one total.

    run.py SUITE [PROGRAM...]

ONLY=text runs just the tests whose names hold that text.
"""

import os
import subprocess
import sys
import unittest
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent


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


def main(suite, *programs):
    os.chdir(ROOT)
    only = os.environ.get("ONLY", "")
    found = unittest.defaultTestLoader.discover(f"tests/{suite}", top_level_dir=".")
    totals = [0, 0, 0]
    with ThreadPoolExecutor(2 * (os.cpu_count() or 1)) as pool:
        jobs = [pool.submit(run_program, path) for path in programs if only in path]
        jobs += [pool.submit(run_case, case) for case in flatten(found) if only in case.id()]
        for job in jobs:
            *counts, report = job.result()
            totals = [total + count for total, count in zip(totals, counts)]
            if report:
                print(report, flush=True)
    passed, failed, skipped = totals
    print(f"{passed} passed, {failed} failed" + (f", {skipped} skipped" if skipped else ""))
    return 1 if failed or not passed else 0


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
