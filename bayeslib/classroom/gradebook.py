"""The gradebook: a row for each notebook, in a CSV file that a spreadsheet opens as it is."""

import csv
import io
import re
from collections import defaultdict
from dataclasses import dataclass

from bayeslib.classroom.handout import Handout
from bayeslib.classroom.statuses import Fault, Finding
from bayeslib.language import _, listing

# Where the list separator is a semicolon, Excel starts a new cell after each one.
_FORMULA_START = re.compile(r"""(^|;)(?=[\s"]*[-=+@－＝＋＠])""")
_CONTROL = re.compile(r"[\x00-\x1f\x7f-\x9f\u2028\u2029]")
_CHANGED_BY_EXCEL = re.compile(r"0\d+|\d{12,}|\d[\d.,/:E+-]*[.,/:E+-]\d+")


@dataclass(slots=True)
class Entry:
    """What is kept of a notebook once its feedback is written. Points are None where nothing was marked."""

    file: str
    page: str
    student: str
    points: list[int | None]
    total: int | None
    findings: list[Finding]

    @property
    def status(self) -> str:
        return _(", ").join(dict.fromkeys(finding.fault.status for finding in self.findings)) or _("ok")

    @property
    def details(self) -> str:
        return " ".join(finding.for_teacher() for finding in self.findings)


def flag_shared_ids(entries: list[Entry]) -> None:
    """A student who hands in last week's notebook beside this week's has not used their ID twice."""
    by_student = defaultdict(list)
    for entry in entries:
        if entry.student and entry.findings[:1] != [Finding(Fault.WRONG_ASSIGNMENT)]:
            by_student[entry.student].append(entry)
    for sharing in by_student.values():
        if len(sharing) > 1:
            aside = _("Files with this ID: {files}.").format(files=listing(entry.file for entry in sharing))
            for entry in sharing:
                entry.findings.insert(0, Finding(Fault.DUPLICATE_ID, aside=aside))


def as_cell(text: str) -> str:
    """Text that no spreadsheet takes for a formula.

    >>> as_cell("=1+1"), as_cell("a;@b"), as_cell("A-1")
    ("'=1+1", "a;'@b", 'A-1')
    """
    return _FORMULA_START.sub(r"\1'", _CONTROL.sub(" ", text))


def gradebook(entries: list[Entry], handout: Handout) -> str:
    text = io.StringIO()
    text.write("\ufeff")  # Without this mark, Excel does not read the file as UTF-8.
    writer = csv.writer(text)
    questions = [f"Q{number}" for number in range(1, len(handout.questions) + 1)]
    writer.writerow(
        [
            _("student"),
            *questions,
            _("total"),
            _("out of"),
            _("status"),
            _("details"),
            _("file"),
            _("feedback"),
        ]
    )
    for entry in entries:
        # With a tab at the end, Excel leaves 0042, 2031-07 and long numbers as text.
        student = as_cell(entry.student) + "\t" * bool(_CHANGED_BY_EXCEL.fullmatch(entry.student))
        notes = map(as_cell, (entry.status, entry.details, entry.file, entry.page))
        writer.writerow([student, *entry.points, entry.total, len(handout.all_parts), *notes])
    return text.getvalue()
