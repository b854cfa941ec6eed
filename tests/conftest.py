import pytest

from bayeslib.language import set_language

collect_ignore_glob = ["*.ipynb"]  # Notebooks among the tests are data, and nbval must not run them.


@pytest.fixture(autouse=True)
def english_afterwards():
    yield
    set_language("en")
