"""`make bench`: each figure is a ratio of two timings taken side by side in this run.

ONLY=text runs just the benchmarks whose names hold that text.
"""

import os
import tempfile
import unittest
from pathlib import Path

from tests.bench import commands, engine, events, fetching, folders, limits, links, mail, signed

GROUPS = commands, fetching, folders, signed, links, events, limits, mail, engine

for benchmark in (benchmark for group in GROUPS for benchmark in group.BENCHMARKS):
    if os.environ.get("ONLY", "") in benchmark.__name__:
        with tempfile.TemporaryDirectory(prefix="grasshopper-bench-") as scratch:
            try:
                benchmark(Path(scratch))
            except unittest.SkipTest as reason:
                print(f"{benchmark.__name__}\n    NOT RUN: {reason}")
