import subprocess

import pytest

from bayeslib.commands import course, main
from bayeslib.commands.binder import launch_address


@pytest.mark.parametrize(
    ("url", "expected"),
    [
        ("https://github.com/OWNER/NAME", "gh/OWNER/NAME/HEAD"),
        (" https://www.GitHub.com/OWNER/NAME.git/ ", "gh/OWNER/NAME/HEAD"),
        ("github.com/OWNER/NAME", "gh/OWNER/NAME/HEAD"),
        ("git@github.com:OWNER/NAME.git", "gh/OWNER/NAME/HEAD"),
        ("ssh://git@github.com:22/OWNER/NAME.git", "gh/OWNER/NAME/HEAD"),
        ("https://github.com/OWNER/NAME/tree/autumn?tab=readme", "gh/OWNER/NAME/autumn"),
        ("https://github.com/OWNER/NAME/blob/main/README.md", "gh/OWNER/NAME/HEAD"),
        ("https://user:secret@github.com/OWNER/NAME", "gh/OWNER/NAME/HEAD"),
        ("https://gitlab.com/GROUP/OWNER/NAME/-/tree/autumn", "gl/GROUP%2FOWNER%2FNAME/autumn"),
        (
            "https://user:secret@example.org:8443/NAME.git",
            "git/https%3A%2F%2Fexample.org%3A8443%2FNAME.git/HEAD",
        ),
        ("git@example.org:OWNER/NAME.git", "git/https%3A%2F%2Fexample.org%2FOWNER%2FNAME.git/HEAD"),
    ],
)
def test_each_way_to_write_a_repository(url, expected):
    assert launch_address(url) == f"https://mybinder.org/v2/{expected}"


@pytest.mark.parametrize(
    "url",
    ["/srv/course.git", "../course", "file:///srv/course", r"C:\course", "OWNER/NAME", "github.com/OWNER"],
)
def test_what_binder_cannot_reach_is_refused(url):
    with pytest.raises(ValueError, match="public repository"):
        launch_address(url)


def test_links_come_from_the_git_remote(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    subprocess.run(["git", "init", "--quiet"], check=True)
    assert main(["binder"]) == 1
    assert "no git remote" in capsys.readouterr().err

    for remote, owner in (("backup", "OTHER"), ("origin", "OWNER")):
        subprocess.run(["git", "remote", "add", remote, f"git@github.com:{owner}/NAME.git"], check=True)
    assert main(["binder", "--ref", "term/1"]) == 0
    lines = capsys.readouterr().out.splitlines()
    assert len(lines) == len(list((course.SOURCE / "notebooks").glob("[0-9]*.ipynb")))
    assert lines[0] == (
        "00_start_here  https://mybinder.org/v2/gh/OWNER/NAME/term%2F1"
        "?urlpath=lab%2Ftree%2Fnotebooks%2F00_start_here.ipynb"
    )


def test_chinese_links_open_the_chinese_lessons(tmp_path, monkeypatch, capsys):
    (tmp_path / "notebooks/zh").mkdir(parents=True)
    (tmp_path / "notebooks/zh/01_concepts.ipynb").touch()
    monkeypatch.setattr(course, "SOURCE", tmp_path)
    assert main(["binder", "github.com/OWNER/NAME", "--lang", "zh"]) == 0
    assert capsys.readouterr().out.endswith("notebooks%2Fzh%2F01_concepts.ipynb\n")
