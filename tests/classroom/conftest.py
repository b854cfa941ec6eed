import pytest
from classroom.students import LEUKEMIA, Student, assign, grade


@pytest.fixture(scope="session")
def topic_file(tmp_path_factory):
    path = tmp_path_factory.mktemp("topic") / "cell.toml"
    path.write_text(LEUKEMIA, encoding="utf-8")
    return path


@pytest.fixture(scope="session")
def handout(tmp_path_factory, topic_file):
    return assign(tmp_path_factory.mktemp("handout") / "hw1.ipynb", "--topics", topic_file)


@pytest.fixture
def student(handout):
    return Student(handout)


@pytest.fixture
def inbox(tmp_path):
    (tmp_path / "in").mkdir()
    return tmp_path / "in"


@pytest.fixture
def out(tmp_path):
    return tmp_path / "out"


@pytest.fixture
def row_of(handout, inbox, out):
    """Hand in one notebook, and give its row of the gradebook."""

    def row_of(student):
        student.save(inbox / "a.ipynb")
        return grade(handout, inbox, out)["a.ipynb"]

    return row_of
