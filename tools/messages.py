"""Bring the Chinese catalogue into step with the library, the lessons' names, the topics and the exercises.

A reworded message keeps its old translation, marked "fuzzy" and unused until that mark is removed.
"""

import argparse
import difflib
import re
import sys
from collections.abc import Iterable
from pathlib import Path

from babel.messages import Catalog
from babel.messages.catalog import Message
from babel.messages.pofile import generate_po, read_po

from bayeslib.language import LOCALE
from tools.message_sources import FILES, Key, wanted

FOLDER = LOCALE / "zh"
# Babel's own header carries dates, which would change at every run.
HEADER = 'msgid ""\nmsgstr ""\n"Language: zh_Hans\\n"\n"Content-Type: text/plain; charset=utf-8\\n"\n\n'
FIELD = re.compile(r"\{\w*(?:![rs])?(?::[^{}]*)?\}")
MATHS = re.compile(r"\$\$.+?\$\$|\$.+?\$", re.DOTALL)


def read(file: str, folder: Path = FOLDER) -> dict[Key, Message]:
    path = folder / f"{file}.po"
    if not path.exists():
        return {}
    with path.open("rb") as stream:
        return {(each.context, str(each.id)): each for each in read_po(stream, abort_invalid=True) if each.id}


def written(messages: Iterable[Message]) -> bytes:
    catalogue = Catalog()
    for message in messages:
        message.flags &= {"fuzzy"}  # Babel takes "20% of" for a format.
        catalogue[message.id] = message
    lines = generate_po(catalogue, omit_header=True, include_lineno=False, width=0)
    return (HEADER + "".join(lines)).rstrip("\n").encode("utf-8") + b"\n"


def is_translated(message: Message | None) -> bool:
    return message is not None and bool(message.string) and not message.fuzzy


def formulas(text: str) -> set[str]:
    """The formulas in a text, apart from their words, spacing and closing punctuation."""
    bare = (re.sub(r"\\text\{[^{}]*\}|\s", "", formula) for formula in MATHS.findall(text))
    return {formula.strip("$").rstrip(".,;") for formula in bare}


def mismatches(file: str, english: str, chinese: str) -> set[str]:
    """The fields and formulas that only one of the two texts has."""
    found: set[str] = set()
    if file != "exercises":  # There, braces are LaTeX.
        found |= set(FIELD.findall(english)) ^ set(FIELD.findall(chinese))
    if file != "topics":  # There, $ is money.
        found |= formulas(english) ^ formulas(chinese)
    return found


def update(files: Iterable[str], sources: dict[str, dict[Key, list[str]]], folder: Path = FOLDER) -> None:
    """Rewrite these files. A message that moves between files takes its translation along."""
    files = list(files)
    old = {file: read(file, folder) for file in FILES}
    known = {key: message for each in old.values() for key, message in each.items() if message.string}
    homes = {key: file for file, keys in sources.items() for key in keys}
    gone = {key[1]: message for key, message in known.items() if key not in homes and key[0] is None}
    folder.mkdir(parents=True, exist_ok=True)
    for file in files:
        messages = []
        for key, places in sources[file].items():
            context, text = key
            message = known.get(key) or Message(text, "", context=context)
            if not message.string and not context and (close := difflib.get_close_matches(text, gone, 1)):
                message = Message(text, gone[close[0]].string, flags=["fuzzy"])
            message.locations = [(place, 0) for place in places]
            messages.append(message)
        # A translation waits here until its new file has been updated.
        leaving = [key for key in old[file] if key in known and homes.get(key, file) not in files]
        messages += [known[key] for key in leaving if key not in old[homes[key]]]
        store(file, messages, folder)


def store(file: str, messages: Iterable[Message], folder: Path = FOLDER) -> None:
    partial = folder / f".{file}.partial"
    partial.write_bytes(written(messages))
    partial.replace(folder / f"{file}.po")


def main(arguments: list[str] | None = None) -> int:
    parser = argparse.ArgumentParser(prog="python -m tools.messages", description=__doc__)
    parser.add_argument("files", nargs="*", type=Path, help=f"some of {', '.join(FILES)} (default: all)")
    files = [path.stem for path in parser.parse_args(arguments).files] or list(FILES)
    if unknown := set(files) - set(FILES):
        parser.error(f"There is no file {min(unknown)}. The files are: {', '.join(FILES)}.")
    update(files, wanted())
    for file in files:
        messages = read(file).values()
        print(
            f"{file}.po: {sum(not is_translated(each) for each in messages)} of {len(messages)} to translate"
        )
    return 0


if __name__ == "__main__":
    sys.exit(main())
