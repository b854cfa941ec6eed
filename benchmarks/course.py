"""The waits that a student or a maintainer meets: Run All on each lesson, and the test command."""

import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from functools import partial
from statistics import median

import nbformat

from benchmarks.measure import Row
from tools.refresh import ROOT, execute, notebooks_in


def _seconds(call: Callable[[], object]) -> float:
    start = time.perf_counter()
    call()
    return time.perf_counter() - start


def rows() -> Iterator[Row]:
    lessons = {
        path.relative_to(ROOT).as_posix(): _seconds(partial(execute, nbformat.read(path, 4), path.parent))
        for path in notebooks_in([ROOT / "notebooks"])
    }
    slowest = max(lessons, key=lessons.__getitem__)
    yield Row("Run All with a new kernel, median lesson", median(lessons.values()), limit=10)
    yield Row(f"Run All, slowest lesson ({slowest})", lessons[slowest], limit=10)
    tests = [sys.executable, "-m", "pytest", "-n", "auto"]
    yield Row(
        "The test command",
        _seconds(partial(subprocess.run, tests, cwd=ROOT, check=True, capture_output=True)),
        limit=360,
    )
