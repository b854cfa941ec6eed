"""Working out from a notebook's cells whose it is, which answer stands for each part, and what is amiss."""

import re
from collections import defaultdict
from dataclasses import dataclass
from typing import NamedTuple

from bayeslib.classroom.files import Cell, packed_in
from bayeslib.classroom.handout import Handout, fingerprint_of
from bayeslib.classroom.records import ID_ITEM, NewerFormat, Record, code_in, digest_of, read_record, typed_id
from bayeslib.classroom.statuses import Fault, Finding, Ungradable
from bayeslib.language import _, listing

# Also where the call does not run: with full-width signs, curly quotes or none, or no comma.
_TYPED_ANSWER = re.compile(r"\.answer ?[(（]\W*(\d{1,2}[a-z])\b(\W\s?,\s?(?:\.\.\.|None),?\s?\))?", re.I)


@dataclass(frozen=True)
class Submission:
    """`answers` has the parts that can be marked, blank ones too. `faults` has what is amiss with each."""

    student: str
    answers: dict[str, str | None]
    faults: dict[str, Fault]
    findings: list[Finding]


class Run(NamedTuple):
    """A record, and whether its cell was edited afterwards."""

    record: Record
    edited: bool

    @property
    def is_filled(self) -> bool:
        return self.record.answer != ""


class Evidence:
    """What the cells hold, by item. Their order plays no part, except between runs in one millisecond."""

    def __init__(self, cells: list[Cell], fingerprint: str) -> None:
        self.runs: defaultdict[str, list[Run]] = defaultdict(list)
        self.unrecorded: dict[str, Fault] = {}
        self.refused: set[Fault] = set()
        self.typed_ids: list[str] = []
        self.has_lost_answer = False  # An answer cell failed, and does not say which part it is for.
        for cell in cells:
            if cell.records or ".answer" in cell.source or "student_id" in cell.source:
                self._add(cell, fingerprint)
        for runs in self.runs.values():
            runs.sort(key=lambda run: (run.record.time, run.edited))

    def _add(self, cell: Cell, fingerprint: str) -> None:
        typed = {part.lower(): not blank for part, blank in _TYPED_ANSWER.findall(code_in(cell.source))}
        reason = Fault.CELL_FAILED if cell.failed else Fault.NOT_RUN
        digest, recorded, as_run = digest_of(cell.source), set(), False
        for data in cell.records:
            try:
                record = read_record(data)
            except ValueError as error:
                reason = Fault.NEWER_FORMAT if isinstance(error, NewerFormat) else Fault.CORRUPT
                self.refused.add(reason)
                continue
            if record.handout != fingerprint:
                reason = Fault.WRONG_ASSIGNMENT
                self.refused.add(reason)
                continue
            # A copy of a cell, changed to name another part, is no edit of the part whose output it carries.
            edited = record.source != digest and (record.item in typed or not typed)
            self.runs[record.item].append(Run(record, edited))
            recorded.add(record.item)
            as_run |= record.source == digest
        if as_run and not cell.failed:
            return
        self.has_lost_answer |= cell.failed and not typed and ".answer" in cell.source
        self.unrecorded |= {part: reason for part, filled in typed.items() if filled and part not in recorded}
        if not as_run and (student := typed_id(cell.source)):
            self.typed_ids.append(student)

    def student(self) -> str:
        """The ID in the first cell as it now reads, or else the one that was last run."""
        entered = [run for run in self.runs.get(ID_ITEM, []) if run.record.student]
        if self.typed_ids and (not entered or entered[-1].edited):
            return self.typed_ids[-1]
        named = entered or [run for runs in self.runs.values() for run in runs if run.record.student]
        return max(reversed(named), key=lambda run: run.record.time).record.student if named else ""


def read_submission(cells: list[Cell], handout: Handout) -> Submission:
    evidence = Evidence(cells, handout.fingerprint)
    student = evidence.student()
    if not evidence.runs:
        raise Ungradable(_why_nothing_is_recorded(evidence, cells, handout), student=student)
    if not student:
        raise Ungradable(Fault.MISSING_ID)
    answers, faults = {}, {}
    for part in handout.all_parts:
        runs = evidence.runs.get(part, [])
        # The latest run stands, but a blank in one cell never wipes out an answer in another.
        if filled := [run for run in runs if run.is_filled and run.record.student == student]:
            answers[part] = filled[-1].record.answer
            shown = [run.record.student for run in evidence.runs.get(part[:-1], []) if run.record.student]
            if filled[-1].edited:
                faults[part] = Fault.EDITED
            elif shown and student not in shown:
                faults[part] = Fault.OLD_NUMBERS
        elif any(run.is_filled for run in runs):
            faults[part] = Fault.ID_CHANGED
        elif any(run.edited for run in runs):
            faults[part] = Fault.EDITED
        elif part in evidence.unrecorded:
            faults[part] = evidence.unrecorded[part]
        else:
            answers[part] = ""
    return Submission(student, answers, faults, _findings(evidence, student, faults))


def _why_nothing_is_recorded(evidence: Evidence, cells: list[Cell], handout: Handout) -> Fault:
    if evidence.refused:
        return next(fault for fault in Fault if fault in evidence.refused)
    if handout.fingerprint not in map(fingerprint_of, packed_in(cells)):
        return Fault.WRONG_ASSIGNMENT
    if any(cell.failed for cell in cells):
        return Fault.CELL_FAILED
    return Fault.CLEARED if evidence.typed_ids or evidence.unrecorded else Fault.MISSING_ID


def _findings(evidence: Evidence, student: str, faults: dict[str, Fault]) -> list[Finding]:
    others = sorted({run.record.student for runs in evidence.runs.values() for run in runs} - {"", student})
    aside = _("Other IDs in the notebook: {ids}.").format(ids=listing(others)) if others else ""
    # A record that cannot be read may have been any part's answer.
    present = set(faults.values()) | (evidence.refused - {Fault.WRONG_ASSIGNMENT})
    if evidence.has_lost_answer:
        present.add(Fault.CELL_FAILED)
    return [
        Finding(
            fault,
            tuple(part for part in faults if faults[part] is fault),
            aside if fault in (Fault.ID_CHANGED, Fault.OLD_NUMBERS) else "",
        )
        for fault in Fault
        if fault in present
    ]
