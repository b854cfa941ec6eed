"""Where the course's notebooks are, and how a student gets a copy."""

import os
import shutil
from pathlib import Path, PurePosixPath

FOLDERS = ("notebooks", "exercises", "solutions")
FIRST_LESSON = "00_start_here.ipynb"
_PACKAGE = Path(__file__).resolve().parent.parent
# A wheel carries the notebooks inside the package. In a checkout they lie beside it.
IS_CHECKOUT = not (_PACKAGE / "course").is_dir()
SOURCE = _PACKAGE.parent if IS_CHECKOUT else _PACKAGE / "course"


def lesson_folder(language: str) -> PurePosixPath:
    return PurePosixPath("notebooks") if language == "en" else PurePosixPath("notebooks", language)


def lessons(language: str) -> list[PurePosixPath]:
    """The lessons in order, as paths from the top of the course."""
    folder = lesson_folder(language)
    return [folder / path.name for path in sorted((SOURCE / folder).glob("[0-9][0-9]_*.ipynb"))]


def copy_course(destination: Path) -> int:
    """Copy the files that `destination` lacks, and count them. What is there already is never touched."""
    copied = 0
    for source in [path for folder in FOLDERS for path in sorted((SOURCE / folder).rglob("*"))]:
        relative = source.relative_to(SOURCE)
        target = destination / relative
        hidden = any(part.startswith(".") for part in relative.parts)
        if source.is_file() and not hidden and not os.path.lexists(target):
            target.parent.mkdir(parents=True, exist_ok=True)
            # Half a notebook, left by an interruption, would pass for the student's work ever after.
            partial = target.with_name(f".{target.name}.partial")
            shutil.copyfile(source, partial)
            partial.replace(target)
            copied += 1
    return copied
