"""Carry the English notebooks' code over to the Chinese edition, run it, and list what needs translating."""

import argparse
import sys
from functools import partial
from pathlib import Path

import nbformat

from tools.derive import SOLUTIONS, derive, language_of
from tools.exercise_cells import completed
from tools.pairing import carried
from tools.refresh import ROOT, name_cells, notebooks_in, refresh, report, run_on_all, store

SOURCES = (ROOT / "notebooks", SOLUTIONS)


def original_of(path: Path) -> Path:
    """The English notebook, given that of either edition."""
    path = path.resolve()
    return path.parent.parent / path.name if path.parent.name == "zh" else path


def translation_of(original: Path) -> Path:
    return original.parent / "zh" / original.name


def carry(original: Path, accept: bool = False) -> list[str]:
    """Store the Chinese notebook with the English one's code, without running it. Say what is left to do."""
    notebook, target = nbformat.read(original, as_version=4), translation_of(original)
    before = nbformat.read(target, as_version=4).cells if target.exists() else []
    notebook.cells, faults = carried(notebook.cells, before, accept)
    if original.parent.name == SOLUTIONS.name:
        name = target.relative_to(original.parent)
        with language_of(name):
            notebook = completed(notebook, name)
    name_cells(notebook)
    ran = {cell.get("id"): cell for cell in before if cell.cell_type == "code"}
    for cell in notebook.cells:
        if old := ran.get(cell.id):
            cell.outputs, cell.execution_count = old.outputs, old.execution_count
    target.parent.mkdir(exist_ok=True)
    store(notebook, target)
    return faults


def _job(target: Path, accept: bool) -> bool:
    original = original_of(target)
    if original.parent not in [folder.resolve() for folder in SOURCES]:
        raise ValueError("Give a notebook in notebooks/ or solutions/.")
    faults = carry(original, accept)
    if original.parent.name == SOLUTIONS.name:
        derive(target.relative_to(original.parent))
    else:
        refresh(target)
    report("TO DO" if faults else "current", target, *faults)
    return not faults


def main(arguments: list[str] | None = None) -> int:
    parser = argparse.ArgumentParser(prog="python -m tools.translate", description=__doc__)
    parser.add_argument(
        "paths", nargs="*", type=Path, help="notebooks or folders of either edition (default: all)"
    )
    parser.add_argument("--accept", action="store_true", help="record that these translations are up to date")
    args = parser.parse_args(arguments)
    if args.accept and not args.paths:
        parser.error("With --accept, name the notebooks that you have revised.")
    targets = {translation_of(original_of(path)) for path in notebooks_in(args.paths or list(SOURCES))}
    return run_on_all(partial(_job, accept=args.accept), sorted(targets))


if __name__ == "__main__":
    sys.exit(main())
