"""Bring solutions/ into step with the exercise data, run it, and derive exercises/ from it."""

import argparse
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import nbformat
from nbformat import NotebookNode

from bayeslib.language import get_language, set_language
from tools.exercise_cells import completed, student_copy
from tools.refresh import ROOT, execute, notebooks_in, report, run_on_all, store

SOLUTIONS, EXERCISES = ROOT / "solutions", ROOT / "exercises"


@contextmanager
def language_of(name: Path) -> Iterator[None]:
    """Use the language of a notebook's folder: zh/03_….ipynb is Chinese."""
    before = get_language()
    set_language(name.parent.name or "en")
    try:
        yield
    finally:
        set_language(before)


def verdicts_in(notebook: NotebookNode) -> dict[str, str]:
    """What each check of a notebook showed when it ran."""
    checks = [cell for cell in notebook.cells if cell.source.startswith("bl.check(")]
    return {cell.source: cell.outputs[-1].data["text/plain"] for cell in checks}


def derive(name: Path, solutions: Path = SOLUTIONS, exercises: Path = EXERCISES) -> bool:
    """Store one solution and its student copy, or neither if a check fails. Say whether a file changed."""
    source = solutions / name
    before = source.read_bytes()
    with language_of(name):
        solution = completed(nbformat.reads(before.decode("utf-8"), as_version=4), name)
        student = student_copy(solution, name)
    execute(solution, source.parent)
    if failed := [f"{check}\n{shown}" for check, shown in verdicts_in(solution).items() if shown[0] != "✓"]:
        raise ValueError("\n".join(failed))
    (exercises / name).parent.mkdir(parents=True, exist_ok=True)
    execute(student, (exercises / name).parent)
    if source.read_bytes() != before:
        raise ValueError("It was edited while it ran. Derive it again.")
    return store(solution, source) | store(student, exercises / name)


def _job(path: Path) -> bool:
    if not path.resolve().is_relative_to(SOLUTIONS.resolve()):
        raise ValueError("Give a notebook in solutions/, which is the source.")
    changed = derive(path.resolve().relative_to(SOLUTIONS.resolve()))
    report("updated" if changed else "unchanged", path)
    return True


def main(arguments: list[str] | None = None) -> int:
    parser = argparse.ArgumentParser(prog="python -m tools.derive", description=__doc__)
    parser.add_argument("paths", nargs="*", type=Path, help="solution notebooks or folders (default: all)")
    paths = notebooks_in(parser.parse_args(arguments).paths or [SOLUTIONS])
    return run_on_all(_job, paths)


if __name__ == "__main__":
    sys.exit(main())
