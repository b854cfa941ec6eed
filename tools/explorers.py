"""Finding every explorer of the course, so that none escapes the tests or the benchmarks."""

import pkgutil
from collections.abc import Callable
from importlib import import_module

from bayeslib.presentation import figures
from bayeslib.presentation.explorer import Explorer


def all_explorers() -> dict[str, Callable[[], Explorer]]:
    """Each `explore_*` function, under a name such as "earthquake.explore_prior"."""
    found = {}
    for topic in pkgutil.iter_modules(figures.__path__):
        module = import_module(f"{figures.__name__}.{topic.name}")
        for name, function in vars(module).items():
            if name.startswith("explore_") and function.__module__ == module.__name__:
                found[f"{topic.name}.{name}"] = function
    return found
