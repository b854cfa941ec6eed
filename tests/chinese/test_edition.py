"""The Chinese notebooks follow the English ones. `python -m tools.translate` says how to mend a failure."""

import re
from urllib.parse import unquote, urlsplit

import nbformat
import pytest

from tools.messages import MATHS
from tools.pairing import carried, chinese_code, is_passage
from tools.refresh import FOLDERS, ROOT, notebooks_in
from tools.translate import SOURCES, translation_of


def each(paths):
    return pytest.mark.parametrize("path", paths, ids=lambda path: path.relative_to(ROOT).as_posix())


def cells(path, kind=None):
    return [cell for cell in nbformat.read(path, as_version=4).cells if kind in (None, cell.cell_type)]


@pytest.mark.parametrize("folder", FOLDERS)
def test_both_editions_have_the_same_notebooks(folder):
    english, chinese = ({path.name for path in (ROOT / folder / part).glob("*.ipynb")} for part in ("", "zh"))
    assert english and chinese == english


@each([path for folder in FOLDERS for path in sorted((ROOT / folder).glob("*.ipynb"))])
def test_the_code_differs_only_in_the_language(path):
    chinese = cells(translation_of(path), "code")
    assert [(cell.source, cell.metadata) for cell in chinese] == [
        (chinese_code(cell.source), cell.metadata) for cell in cells(path, "code")
    ]
    assert 'bl.set_language("zh")' in chinese[0].source


@each([path for folder in SOURCES for path in sorted(folder.glob("*.ipynb"))])
def test_every_passage_has_a_current_translation_in_its_place(path):
    chinese = cells(translation_of(path))
    expected, faults = carried(cells(path), chinese)
    assert not faults, "\n\n".join(faults)
    assert [cell.source for cell in expected if is_passage(cell)] == [
        cell.source for cell in chinese if is_passage(cell)
    ]
    assert [cell.cell_type for cell in chinese] == [cell.cell_type for cell in cells(path)]


@each(notebooks_in([ROOT / folder for folder in FOLDERS]))
def test_relative_links_resolve_and_stay_in_their_edition(path):
    prose = MATHS.sub("", "\n".join(cell.source for cell in cells(path, "markdown")))
    links = [urlsplit(link) for link in re.findall(r"\]\(([^)\s]+)\)", prose)]
    assert links
    for target in [path.parent / unquote(link.path) for link in links if link.path and not link.scheme]:
        assert target.exists()
        if target.suffix == ".ipynb":
            assert (target.resolve().parent.name == "zh") == (path.parent.name == "zh"), target
