import ast

import pytest

from tools.message_sources import FILES, literals, names_in
from tools.messages import is_translated, main, mismatches, read, store, update

LONG = "The priors sum to {total}, not 1."


def sources(**texts):
    return {file: {(None, text): ["a.py"] for text in texts.get(file, ())} for file in FILES}


def translate(folder, file, text, chinese):
    messages = read(file, folder)
    messages[None, text].string = chinese
    store(file, messages.values(), folder)


def test_literals_are_found_also_inside_f_strings_and_keys_are_not():
    source = """_("One" " two").format(a=N_("Three")); _(row["key"]); f"<b>{_('Four')}</b>"; g("Five")"""
    assert literals(source, "_", "N_") == ["One two", "Three", "Four"]


def test_a_lessons_names_are_told_from_its_symbols_and_options():
    code = (
        'bl.Problem({"ill": "1/5"}).decide("dry cough"); sp.symbols("mu v"); fit(model="naive", solver="svd")'
    )
    assert list(names_in(ast.parse(code))) == ["ill", "dry cough"]


def test_a_second_run_keeps_translations_and_changes_no_byte(tmp_path):
    text = 'Of "20% of" \\frac{a}{b}\n\nand more'
    update(FILES, sources(library=[text, "Gone"]), tmp_path)
    translate(tmp_path, "library", text, "甲\n\n乙")
    update(FILES, sources(library=[text]), tmp_path)
    first = (tmp_path / "library.po").read_bytes()
    update(FILES, sources(library=[text]), tmp_path)
    assert (tmp_path / "library.po").read_bytes() == first and b"Gone" not in first
    assert read("library", tmp_path)[None, text].string == "甲\n\n乙"


def test_a_reworded_message_keeps_its_translation_but_counts_as_untranslated(tmp_path):
    update(FILES, sources(library=[LONG]), tmp_path)
    translate(tmp_path, "library", LONG, "和是 {total}")
    for _run in range(2):
        update(FILES, sources(library=[LONG + " Mend them."]), tmp_path)
        (message,) = read("library", tmp_path).values()
        assert message.string == "和是 {total}" and not is_translated(message)


@pytest.mark.parametrize("runs", [[FILES], [["library"], ["figures"], ["library"]]])
def test_a_message_that_moves_takes_its_translation_along(tmp_path, runs):
    update(FILES, sources(library=[LONG]), tmp_path)
    translate(tmp_path, "library", LONG, "和是 {total}")
    for files in runs:
        update(files, sources(figures=[LONG]), tmp_path)
    assert is_translated(read("figures", tmp_path)[None, LONG]) and not read("library", tmp_path)


def test_only_the_named_files_are_written(tmp_path):
    update(["figures"], sources(library=["A"], figures=["B"]), tmp_path)
    assert [path.name for path in tmp_path.iterdir()] == ["figures.po"]
    with pytest.raises(SystemExit):
        main(["figure"])


@pytest.mark.parametrize(
    ("file", "english", "chinese", "expected"),
    [
        ("library", "{a} of {b:.2f}", "{b:.2f} 的 {a}", set()),
        ("library", "{a} of {b:.2f}", "{a} 的 {b}", {"{b}", "{b:.2f}"}),
        ("exercises", r"$P(\text{ill}) = 1$.", r"$P(\text{患病})=1$。", set()),
        ("exercises", "$x > 1$", "$x < 1$", {"x>1", "x<1"}),
        ("topics", "${a} or $1", "{a} 元或 1 元", set()),
    ],
)
def test_fields_and_formulas_must_survive(file, english, chinese, expected):
    assert mismatches(file, english, chinese) == expected
