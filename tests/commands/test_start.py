import os

import pytest

from bayeslib.commands import COMMANDS, course, main, parse, start
from bayeslib.language import get_language


@pytest.fixture(autouse=True)
def small_course(tmp_path, monkeypatch):
    for name in ("00_start_here.ipynb", "zh/00_start_here.ipynb", ".ipynb_checkpoints/old.ipynb"):
        path = tmp_path / "source/notebooks" / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text("lesson")
    monkeypatch.setattr(course, "SOURCE", tmp_path / "source")
    monkeypatch.chdir(tmp_path)


@pytest.mark.parametrize(
    ("typed", "folder", "options"),
    [
        ("", None, []),
        ("--port 8890", None, ["--port=8890"]),
        ("--port=8890 mine", "mine", ["--port=8890"]),
        ("--no-browser mine", "mine", ["--no-browser"]),
        ("--allow-root mine", "mine", ["--allow-root"]),
        ("--port 8890 mine --lang zh --no-browser", "mine", ["--no-browser", "--port=8890"]),
        ("mine --ip 127.0.0.1 --port 8890", "mine", ["--ip=127.0.0.1", "--port=8890"]),
    ],
)
def test_other_options_go_to_jupyter_and_their_values_are_not_the_folder(typed, folder, options):
    args = parse(["start", *typed.split()])
    assert (args.folder and args.folder.name, args.jupyter_options) == (folder, options)


def test_a_checkout_is_opened_in_place(tmp_path):
    assert start.prepare(None) == tmp_path / "source"
    assert os.listdir(tmp_path) == ["source"]


def test_a_copy_is_opened_from_inside_without_a_second_copy(tmp_path, monkeypatch):
    monkeypatch.setattr(course, "IS_CHECKOUT", False)
    copy = start.prepare(None)
    monkeypatch.chdir(copy)
    assert start.prepare(None) == copy == tmp_path / "bayes-course"
    assert sorted(os.listdir(copy / "notebooks")) == ["00_start_here.ipynb", "zh"]


def test_it_opens_lesson_00_of_the_language_and_leaves_the_token_and_address_alone():
    arguments = start.jupyter_arguments(course.SOURCE, "zh", [])
    assert "--LabApp.default_url=/lab/tree/notebooks/zh/00_start_here.ipynb" in arguments
    assert not [word for word in arguments if "token=" in word or ".ip=" in word]


def test_a_setting_that_the_user_gives_replaces_ours():
    arguments = start.jupyter_arguments(course.SOURCE, "en", ["--LabApp.extension_manager=pypi"])
    assert [word for word in arguments if "extension_manager" in word] == ["--LabApp.extension_manager=pypi"]


@pytest.mark.parametrize("folder", ["notes.txt", "notes.txt/course"])
def test_a_mistake_is_one_line_without_a_traceback(folder, tmp_path, capsys):
    (tmp_path / "notes.txt").write_text("mine")
    assert main(["start", folder]) == 1
    (line,) = capsys.readouterr().err.splitlines()
    assert line.startswith("bayeslib: ") and "notes.txt" in line


@pytest.mark.parametrize("command", COMMANDS)
def test_every_command_takes_a_language(command, capsys):
    with pytest.raises(SystemExit, match="0"):
        main([command, "--lang", "ZH", "--help"])
    assert "--lang" in capsys.readouterr().out
    assert get_language() == "zh"


def test_other_commands_refuse_an_unknown_option(capsys):
    with pytest.raises(SystemExit, match="2"):
        main(["binder", "--port=1"])
    assert "--port" in capsys.readouterr().err
