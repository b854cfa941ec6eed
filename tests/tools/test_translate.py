import nbformat
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook, new_output

from tools.pairing import TRANSLATES, carried, digest, relinked
from tools.translate import carry, main

A, B, C, NEW = "the first one", "the second one", "the third one", "the new one"
CHINESE = {A: "甲", B: "乙", C: "丙"}


def english(*texts):
    return [new_code_cell(text) if "=" in text else new_markdown_cell(text) for text in texts]


def chinese(*texts):
    return [new_markdown_cell(CHINESE[text], metadata={TRANSLATES: digest(text)}) for text in texts]


def texts(cells):
    return [cell.source for cell in cells]


def test_code_and_its_metadata_are_carried_over_with_the_language_changed():
    cells = english(A, 'x = 1\nbl.set_language("en")', B)
    cells[1].metadata.tags = ["given"]
    result, faults = carried(cells, [*chinese(A, B), new_code_cell("old = 0")])
    assert texts(result) == ["甲", 'x = 1\nbl.set_language("zh")', "乙"] and not faults
    assert result[1].metadata.tags == ["given"]


def test_moved_and_rewrapped_passages_keep_their_translations():
    result, faults = carried(english(C, A.replace(" ", "\n"), B), chinese(A, B, C))
    assert texts(result) == ["丙", "甲", "乙"] and not faults


def test_an_inserted_passage_stands_in_english_until_it_is_translated():
    cells = english(A, NEW, B)
    result, faults = carried(cells, chinese(A, B), accept=True)
    assert texts(result) == ["甲", NEW, "乙"] and faults == [f"Translate this passage:\n{NEW}"]
    result[1].source = "新"
    assert carried(cells, result)[1] == []


def test_an_edited_passage_is_reported_until_it_is_accepted():
    cells, result = english(A, B + " again", C), chinese(A, B, C)
    for _run in range(2):
        result, (fault,) = carried(cells, result)
        assert texts(result) == ["甲", "乙", "丙"] and "again" in fault and "乙" in fault
    assert carried(cells, carried(cells, result, accept=True)[0])[1] == []


def test_a_passage_split_in_two_is_not_guessed_at_even_when_accepting():
    result, faults = carried(english(A, NEW, B + " again", C), chinese(A, B, C), accept=True)
    assert texts(result) == ["甲", "乙", NEW, B + " again", "丙"] and len(faults) == 3


@settings(derandomize=True, deadline=None, max_examples=60)
@given(
    st.lists(st.sampled_from([A, B, C]), max_size=5),
    st.lists(st.sampled_from([A, B, C, NEW, "x = 1"]), max_size=6),
)
def test_no_edit_loses_chinese_or_pairs_it_wrongly_in_silence(before, after):
    result, faults = carried(english(*after), chinese(*before))
    assert sorted(t for t in texts(result) if t in CHINESE.values()) == sorted(map(CHINESE.get, before))
    assert bool(faults) == (sorted(before) != sorted(text for text in after if "=" not in text))
    if not faults:
        assert texts(result) == [CHINESE.get(text, text) for text in after]


def test_links_move_into_the_edition_once():
    text = "[a](02.ipynb) [b](../exercises/02.ipynb) [c](../docs/x.md)"
    expected = "[a](02.ipynb) [b](../../exercises/zh/02.ipynb) [c](../../docs/x.md)"
    assert relinked(text) == relinked(expected) == expected


def test_outputs_of_unchanged_code_stay_and_a_second_run_changes_no_byte(tmp_path):
    original, target = tmp_path / "a.ipynb", tmp_path / "zh" / "a.ipynb"
    nbformat.write(new_notebook(cells=english(A, "x = 1")), original)
    assert len(carry(original)) == 1
    notebook = nbformat.read(target, as_version=4)
    notebook.cells[0].source, notebook.cells[1].outputs = "甲", [new_output("stream", text="好")]
    nbformat.write(notebook, target)
    assert carry(original) == []
    first = target.read_bytes()
    carry(original)
    assert target.read_bytes() == first and "好" in first.decode("utf-8")


def test_accepting_needs_a_name_and_other_folders_are_refused(tmp_path):
    with pytest.raises(SystemExit):
        main(["--accept"])
    nbformat.write(new_notebook(cells=english(A)), tmp_path / "a.ipynb")
    assert main([str(tmp_path)]) == 1 and not (tmp_path / "zh").exists()
