"""Pair the cells of a Chinese notebook with those of the English one.

Each Chinese passage holds, in its metadata, a digest of the English passage that it translates.
"""

import hashlib
import re
from collections import defaultdict
from copy import deepcopy

from nbformat import NotebookNode

from bayeslib.presentation.fonts import has_chinese
from tools.exercise_cells import GENERATED, has_tag
from tools.messages import MATHS

TRANSLATES = "translates"
START = -1


def digest(passage: str) -> str:
    """It ignores how the lines are wrapped."""
    return hashlib.sha256(" ".join(passage.split()).encode()).hexdigest()[:12]


def is_passage(cell: NotebookNode) -> bool:
    return cell.cell_type == "markdown" and not has_tag(cell, GENERATED)


def chinese_code(source: str) -> str:
    return source.replace('set_language("en")', 'set_language("zh")')


def relinked(text: str) -> str:
    """Links copied from the English text, made to work one folder deeper and inside the edition."""
    text = re.sub(r"\]\(\.\./(notebooks|exercises|solutions)/", r"](../../\1/zh/", text)
    return re.sub(r"\]\(\.\./(?!\.\./)", "](../../", text)


def is_english(text: str) -> bool:
    return not has_chinese(text) and bool(re.search("[a-z]{2,} [a-z]{2,}|^#", MATHS.sub("", text)))


def _match(
    english: list[NotebookNode], chinese: list[NotebookNode]
) -> tuple[dict[int, NotebookNode], dict[int, list[NotebookNode]]]:
    """By English position: the translation of each passage, and the leftover passages that follow it."""
    free = [index for index, cell in enumerate(english) if is_passage(cell)]
    digests = {index: digest(english[index].source) for index in free}
    paired, leftovers, last = {}, defaultdict(list), START
    for cell in filter(is_passage, chinese):
        if same := [index for index in free if digests[index] == cell.metadata.get(TRANSLATES)]:
            last = next((index for index in same if index > last), same[0])
            paired[last] = cell
            free.remove(last)
        else:
            leftovers[last].append(cell)
    gaps = defaultdict(list)
    for index in free:
        gaps[max((each for each in paired if each < index), default=START)].append(index)
    # As many new passages as old ones, between the same neighbours: they were edited. Otherwise, no guessing.
    for before, indices in gaps.items():
        if len(indices) == len(leftovers[before]):
            paired.update(zip(indices, leftovers.pop(before), strict=True))
    return paired, leftovers


def carried(
    english: list[NotebookNode], chinese: list[NotebookNode], accept: bool = False
) -> tuple[list[NotebookNode], list[str]]:
    """The English cells with every Chinese passage in its place, and what a translator has still to do.

    With `accept`, the translations of edited passages count as current.
    """
    english = [cell for cell in english if not has_tag(cell, GENERATED)]
    paired, leftovers = _match(english, chinese)
    cells, faults = list(leftovers[START]), []
    for index, original in enumerate(english):
        cell = deepcopy(original)
        if is_passage(cell):
            translation, current = paired.get(index), digest(original.source)
            cell.source = relinked((translation or original).source)
            cell.metadata[TRANSLATES] = current
            if translation and not accept:
                cell.metadata[TRANSLATES] = translation.metadata.get(TRANSLATES, "")
            if cell.metadata[TRANSLATES] != current:
                faults.append(
                    f"The English changed. Revise the Chinese, then use --accept.\n{original.source}\n"
                    f"The Chinese is now:\n{cell.source}"
                )
            elif is_english(cell.source):
                faults.append(f"Translate this passage:\n{cell.source}")
        elif cell.cell_type == "code":
            cell.source, cell.outputs, cell.execution_count = chinese_code(cell.source), [], None
        cells += [cell, *leftovers[index]]
    for spare in [cell for each in leftovers.values() for cell in each]:
        faults.append(f"This translates no English passage. Move its text or delete it:\n{spare.source}")
    return cells, faults
