import subprocess
import sys
from pathlib import Path

import nbformat

ROOT = Path(__file__).parents[2]


def test_a_stored_5_9_changed_to_4_9_fails_the_test_command(tmp_path):
    lesson = nbformat.read(ROOT / "notebooks/04_earthquake.ipynb", as_version=4)
    at, data = next(
        (index, output.data)
        for index, cell in enumerate(lesson.cells)
        for output in cell.get("outputs", [])
        if "5/9" in output.get("data", {}).get("text/plain", "")
    )
    data["text/plain"] = data["text/plain"].replace("5/9", "4/9", 1)
    del lesson.cells[at + 1 :]
    nbformat.write(lesson, tmp_path / "changed.ipynb")

    settings = ["-c", ROOT / "pyproject.toml", "--rootdir", tmp_path, "-p", "no:cacheprovider"]
    command = [sys.executable, "-m", "pytest", *settings, "changed.ipynb"]
    report = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, errors="replace").stdout
    assert " 1 failed" in report
    assert "mismatch 'text/plain'" in report
