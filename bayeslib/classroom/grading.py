"""Grading a folder of submissions, one notebook in memory at a time."""

from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from bayeslib.classroom.files import find_notebooks, read_handout
from bayeslib.classroom.gradebook import Entry, flag_shared_ids, gradebook
from bayeslib.classroom.handout import Handout
from bayeslib.classroom.marking import Script, mark_notebook, points_of
from bayeslib.classroom.pages import feedback_page
from bayeslib.classroom.report import Tally, class_report
from bayeslib.classroom.results_folder import GRADEBOOK, REPORT, ResultsFolder, page_name
from bayeslib.classroom.statuses import Fault, Finding
from bayeslib.language import _, get_language, using_language


class Outcome(NamedTuple):
    entries: list[Entry]
    other_files: list[str]


def grade(
    handout_path: Path, submissions: Path, out: Path, progress: Callable[[int, int], None] | None = None
) -> Outcome:
    """Write the gradebook, the class report and each student's feedback into `out`."""
    handout = read_handout(handout_path)
    folder, files, others = _gather(submissions, handout_path)
    entries, tally = [], Tally()
    with ResultsFolder(out, submissions, handout.fingerprint) as results:
        for file in files:
            script, feedback = _mark_with_feedback(folder / file, handout)
            points = [points_of(marks) for _task, marks in script.questions] or [None] * len(handout.parts)
            entry = Entry(
                file, page_name(file), script.student, points, points_of(script.marks), script.findings
            )
            results.write(entry.page, feedback)
            entries.append(entry)
            tally.add(script)
            if progress:
                progress(len(entries), len(files))
        flag_shared_ids(entries)
        entries.sort(key=lambda entry: (not entry.student, entry.student))
        results.write(REPORT, class_report(entries, tally, others, handout))
        results.write(GRADEBOOK, gradebook(entries, handout))
    return Outcome(entries, others)


def _gather(submissions: Path, handout_path: Path) -> tuple[Path, list[str], list[str]]:
    """The folder that the names are relative to, the notebooks, and the other files."""
    if submissions.is_file() and submissions.suffix.lower() == ".ipynb":
        return submissions.parent, [submissions.name], []
    if not submissions.is_dir():
        message = _(
            "{path} is not a folder. Name the folder of submissions; unpack it first if it is an archive."
        )
        raise ValueError(message.format(path=submissions))
    files, others = find_notebooks(submissions)
    teachers_copy = handout_path.resolve()
    files = [file for file in files if submissions.resolve() / file != teachers_copy]
    if not files:
        message = _("There is no notebook in {path}. If it holds archives, unpack them first.")
        raise ValueError(message.format(path=submissions))
    return submissions, files, others


def _mark_with_feedback(path: Path, handout: Handout) -> tuple[Script, str]:
    # A student who was set the questions in Chinese gets the feedback in Chinese too.
    with using_language(handout.language if get_language() == "en" else get_language()):
        try:
            script = mark_notebook(path, handout)
            return script, feedback_page(script, handout)
        except Exception as error:  # One notebook must never cost the rest of the class their grades.
            script = Script("", [Finding(Fault.GRADER_ERROR, aside=repr(error)[:200])])
            return script, feedback_page(script, handout)
