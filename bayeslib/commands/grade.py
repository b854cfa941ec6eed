"""`bayeslib grade`: grade a folder of homework notebooks without running them."""

import argparse
import sys
import time
from collections import Counter
from pathlib import Path

from bayeslib.language import N_, _

SUMMARY = N_("Grade homework notebooks: a gradebook, feedback pages and a class report.")
SECONDS_BETWEEN_LINES = 2.0


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("handout", type=Path, help=_("your own copy of the handout"))
    parser.add_argument(
        "submissions", type=Path, help=_("the folder of students' notebooks, or one notebook")
    )
    parser.add_argument(
        "--out",
        type=Path,
        metavar="DIR",
        help=_("the folder for the results (default: hw1-grades, beside hw1.ipynb)"),
    )


class Progress:
    """A line now and then, which suits a log as well as a terminal. A short run shows none."""

    def __init__(self) -> None:
        self.shown = time.monotonic()

    def __call__(self, done: int, total: int) -> None:
        if time.monotonic() - self.shown >= SECONDS_BETWEEN_LINES:
            self.shown = time.monotonic()
            print(_("Graded {done} of {total}…").format(done=done, total=total), file=sys.stderr, flush=True)


def run(args: argparse.Namespace) -> int:
    from bayeslib.classroom.grading import grade
    from bayeslib.classroom.report import headline
    from bayeslib.classroom.results_folder import FEEDBACK, GRADEBOOK, REPORT

    out = args.out or args.handout.parent / f"{args.handout.stem}-grades"
    entries, others = grade(args.handout, args.submissions, out, Progress())
    print(headline(entries))
    statuses = Counter(status for entry in entries for status in {f.fault.status for f in entry.findings})
    for status, count in sorted(statuses.items()):
        print(f"  {status}: {count}")
    if others:
        print(_("Other files, not graded: {count}. The report lists them.").format(count=len(others)))
    message = _("Gradebook: {gradebook}\nClass report: {report}\nFeedback pages: {feedback}")
    print(message.format(gradebook=out / GRADEBOOK, report=out / REPORT, feedback=out / FEEDBACK))
    return 0
