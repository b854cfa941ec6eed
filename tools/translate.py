"""Carry the English notebooks' code over to the Chinese edition, run it, and list what needs translating."""

import argparse
import os
import sys
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path

import nbformat
from nbclient.exceptions import CellExecutionError, CellTimeoutError, DeadKernelError

from tools.derive import SOLUTIONS, derive, language_of
from tools.exercise_cells import completed
from tools.pairing import carried
from tools.refresh import ROOT, name_cells, notebooks_in, refresh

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
    content = (nbformat.writes(notebook) + "\n").encode("utf-8")
    target.parent.mkdir(exist_ok=True)
    target.write_bytes(content)
    return faults


def _report(original: Path, accept: bool) -> bool:
    target = translation_of(original)
    try:
        if original.parent not in [folder.resolve() for folder in SOURCES]:
            raise ValueError("Give a notebook in notebooks/ or solutions/.")
        faults = carry(original, accept)
        if original.parent.name == SOLUTIONS.name:
            derive(target.relative_to(original.parent))
        else:
            refresh(target)
    except (CellExecutionError, CellTimeoutError, DeadKernelError, OSError, SyntaxError, ValueError) as error:
        print(f"FAILED    {os.path.relpath(target)}\n{error}", file=sys.stderr, flush=True)
        return False
    print(
        f"{'TO DO    ' if faults else 'current  '} {os.path.relpath(target)}", *faults, sep="\n\n", flush=True
    )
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
    paths = sorted({original_of(path) for path in notebooks_in(args.paths or list(SOURCES))})
    with ProcessPoolExecutor(max(1, min(len(paths), os.cpu_count() or 1, 8))) as pool:
        return int(not all(list(pool.map(partial(_report, accept=args.accept), paths))))


if __name__ == "__main__":
    sys.exit(main())
