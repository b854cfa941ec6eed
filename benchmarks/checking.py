"""Checking a wrong answer, diagnosis included, on a problem not seen before."""

from collections.abc import Iterator
from functools import partial
from itertools import count
from typing import Any

from bayeslib.study.judging import judge
from bayeslib.study.questions import read_question
from benchmarks.measure import Row, interleaved

LIMIT = 0.05
NORMALS = [{"normal": {"mean": 0, "sd": 2}}, {"normal": {"mean": 4, "sd": 2}}]
TABLES = [{"table": {"1": 0.5, "0": 0.5}}, {"table": {"1": 0.1, "0": 0.9}}]
CASES: dict[str, tuple[list[Any], dict[str, Any]]] = {
    "a posterior": ([0.2, 0.4], {"ask": "posterior", "of": 2}),
    "a conditional risk": ([0.2, 0.4], {"ask": "risk", "action": 1}),
    "a posterior of normal classes": (NORMALS, {"ask": "posterior", "of": 2, "x": 1}),
    "the overall risk of a table": (TABLES, {"ask": "overall_risk"}),
    "the boundary of two normals": (NORMALS, {"ask": "boundary"}),
    "the error rate of two normals": (NORMALS, {"ask": "error_rate"}),
}
_fresh = count(1)


def _check(likelihoods: list[Any], question: dict[str, Any]) -> str:
    # New priors each time, so that no cache helps.
    share = next(_fresh)
    priors = [f"{share + 50}/{3 * share + 151}", f"{2 * share + 101}/{3 * share + 151}"]
    problem = {"priors": priors, "likelihoods": likelihoods, "loss": [[0, 3], [1, 0]]}
    return judge(read_question({"problem": problem, **question}), "123.4").document().markdown()


def rows() -> Iterator[Row]:
    for what, case in CASES.items():
        (seconds,) = interleaved(partial(_check, *case))
        yield Row(f"Check and diagnose {what}", seconds, limit=LIMIT)
