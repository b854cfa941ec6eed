"""fit, predict and predict_proba beside scikit-learn's matching classifiers, and the memory they need."""

import gc
import tracemalloc
from collections.abc import Callable, Iterator
from functools import partial
from itertools import product
from statistics import geometric_mean
from typing import Any

import numpy as np
import pandas as pd
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis, QuadraticDiscriminantAnalysis
from sklearn.naive_bayes import CategoricalNB, GaussianNB

import bayeslib as bl
from benchmarks.measure import Row, interleaved

PEERS = {
    "quadratic": QuadraticDiscriminantAnalysis,
    "naive": GaussianNB,
    "linear": LinearDiscriminantAnalysis,
}
# Features, classes, and the numbers of samples: the corners of the grid and its middle.
SHAPES = [
    (2, 2, (1, 1000, 10**6)),
    (2, 10, (1, 1000, 10**6)),
    (16, 5, (1, 1000, 10**5)),
    (40, 3, (30, 10**4)),
    (64, 2, (1, 1000, 10**6)),
    (64, 3, (1000, 10**4)),
    (64, 10, (1, 1000, 10**5)),
]


def data(count: int, features: int, classes: int) -> tuple[np.ndarray, np.ndarray]:
    """Overlapping classes with correlated features."""
    random = np.random.default_rng(0)
    mixing = np.eye(features) + random.normal(size=(features, features)) / (3 * np.sqrt(features))
    means, y = random.normal(size=(classes, features)) / np.sqrt(features), np.arange(count) % classes
    X = random.standard_normal((count, features)) @ mixing
    X += means[y]
    return X, y


def race(
    what: str, ours: Callable[[], object], peer: Callable[[], object], count: int, speedup: float | None
) -> Row:
    # After its fit, scikit-learn's BLAS threads spin and stall whatever runs next. Long turns absorb that.
    is_fit = " fit" in what
    rounds, least = (3 if is_fit or count > 10**4 else 7), (0.3 if is_fit else 0.01)
    mine, theirs = interleaved(ours, peer, rounds=rounds, least=least)
    return Row(what, mine, theirs, "scikit-learn", speedup)


def predictions() -> Iterator[Row]:
    raced: dict[str, list[Row]] = {model: [] for model in PEERS}
    for features, classes, counts in SHAPES:
        training, samples = data(5000, features, classes), data(max(counts), features, classes)[0]
        for model, peer_class in PEERS.items():
            ours, peer = bl.fit(*training, model=model), peer_class().fit(*training)
            np.testing.assert_allclose(
                ours.predict_proba(samples[:99]), peer.predict_proba(samples[:99]), atol=1e-2
            )
            for count in counts:
                for method in ("predict_proba", "predict"):
                    what = f"{model} {method}, {count:,} × {features}, {classes} classes"
                    calls = [partial(getattr(each, method), samples[:count]) for each in (ours, peer)]
                    raced[model].append(race(what, calls[0], calls[1], count, 1 if model == "linear" else 2))
                    yield raced[model][-1]
    for model, results in raced.items():
        mine, theirs = geometric_mean(r.ours for r in results), geometric_mean(r.peer or 0 for r in results)
        yield Row(f"{model}: geometric mean", mine, theirs, "scikit-learn", 1 if model == "linear" else 4)


def fits() -> Iterator[Row]:
    for features, classes, counts in SHAPES:
        for count in (2 * features * classes + 20, max(counts) // (1 if features == 2 else 5)):
            X, y = data(count, features, classes)
            for model, peer_class in PEERS.items():
                what = f"{model} fit, {count:,} × {features}, {classes} classes"
                yield race(what, partial(bl.fit, X, y, model), partial(peer_class().fit, X, y), count, 1)


def other_inputs() -> Iterator[Row]:
    """Forms of data outside the grid. They have no target."""
    forms: dict[str, Callable[[np.ndarray], Any]] = {
        "DataFrame": pd.DataFrame,
        "far from the origin": lambda X: X + 1000,
        "float32": lambda X: X.astype(np.float32),
        "lists": np.ndarray.tolist,
    }
    for (form, convert), features, model in product(forms.items(), (4, 64), PEERS):
        X, y = data(10**4, features, 3)
        yield from both(f"{form}, 10,000 × {features}", convert(X), y, PEERS[model], model=model)
    for count in (100, 10**4, 10**5):
        X, y = np.random.default_rng(0).integers(4, size=(count, 30)), np.arange(count) % 3
        yield from both(f"tables, {count:,} × 30", X, y, CategoricalNB, model="naive", categorical=range(30))


def both(what: str, X: Any, y: np.ndarray, peer_class: Any, **options: Any) -> Iterator[Row]:
    fits = partial(bl.fit, X, y, **options), partial(peer_class().fit, X, y)
    yield race(f"{options['model']} fit, {what}", *fits, len(y), None)
    ours, peer = (partial(fit().predict_proba, X) for fit in fits)
    yield race(f"{options['model']} predict_proba, {what}", ours, peer, len(y), None)


def memory() -> Iterator[Row]:
    for features, classes in [(2, 2), (2, 10), (64, 10)]:
        X, y = data(10**6, features, classes)
        for model in PEERS:
            problem = bl.fit(X[:5000], y[:5000], model)
            tracemalloc.start()
            output = problem.predict_proba(X).nbytes
            peak = tracemalloc.get_traced_memory()[1]
            tracemalloc.stop()
            what = (
                f"{model} predict_proba, 1,000,000 × {features}, {classes} classes: memory beyond the input"
            )
            yield Row(what, peak / 1e6, limit=(X.nbytes + output) / 1e6, unit="MB")


def rows() -> Iterator[Row]:
    gc.freeze()  # or collecting between turns would take longer than the turns
    yield from predictions()
    yield from fits()
    yield from other_inputs()
    yield from memory()
    gc.unfreeze()
