import nbformat
from nbformat.v4 import new_code_cell, new_notebook

from tools.refresh import main, notebooks_in

SET_UP = """
from bayeslib.presentation.explorer import Explorer, Frame, Slider
from bayeslib.presentation.style import new_figure
figure, ax = new_figure()
print("one", flush=True)
print("two")
"""
EXPLORER = "Explorer(figure, lambda p: Frame('', line=ax.axvline(p)), p=Slider('p', 0, 1, 0.5))"


def write(path, *sources):
    nbformat.write(new_notebook(cells=[new_code_cell(source) for source in sources]), path)
    return str(path)


def test_outputs_are_stored_as_stills_and_are_the_same_every_time(tmp_path):
    path = tmp_path / "lesson.ipynb"
    sources = (SET_UP, "import matplotlib.pyplot as plt\nplt.close(plt.figure())\nnew_figure()[0]", EXPLORER)
    assert main([write(path, *sources)]) == 0
    first = path.read_bytes()
    notebook = nbformat.read(path, as_version=4)
    (printed,), (picture,), (explorer,) = (cell.outputs for cell in notebook.cells)
    assert printed.text == "one\ntwo\n"
    assert set(picture.data) == set(explorer.data) == {"image/png", "text/plain"}
    assert [cell.metadata for cell in notebook.cells] == [{}, {}, {}]
    assert set(notebook.metadata) == {"kernelspec", "language_info"}
    assert "version" not in notebook.metadata.language_info

    notebook.cells[0].id = "from-an-editor"
    nbformat.write(notebook, path)
    assert main([str(path)]) == 0
    assert path.read_bytes() == first


def test_a_failing_notebook_is_left_as_it_was(tmp_path):
    path = tmp_path / "lesson.ipynb"
    write(path, "1 / 0")
    before = path.read_bytes()
    assert main([str(path)]) == 1
    assert path.read_bytes() == before


def test_folders_are_searched_but_not_their_checkpoints(tmp_path):
    for folder in ("zh", ".ipynb_checkpoints"):
        (tmp_path / folder).mkdir()
        (tmp_path / folder / "a.ipynb").touch()
    assert notebooks_in([tmp_path]) == [tmp_path / "zh/a.ipynb"]
