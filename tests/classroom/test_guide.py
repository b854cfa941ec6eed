"""The teacher's guide says what the code does."""

import re
import shlex
from pathlib import Path

from bayeslib.classroom.statuses import Fault
from bayeslib.commands import parse
from bayeslib.study.topics import builtin_topics

GUIDE = (Path(__file__).parents[2] / "docs" / "teaching.md").read_text(encoding="utf-8")


def section(title):
    return GUIDE.partition(f"# {title}\n")[2].partition("\n#")[0]


def test_every_status_is_explained():
    listed = re.findall(r"^\| ([a-zI][^|]*) \|", section("Statuses"), re.MULTILINE)
    assert set(listed) == {"ok", *(fault.status for fault in Fault)}


def test_the_plan_sets_every_topic():
    assert set(re.findall(r"`([a-z-]+)`", section("A plan of class hours"))) == set(builtin_topics())


def test_its_commands_are_understood():
    lines = re.findall(r"^bayeslib (.+)", GUIDE, re.MULTILINE)
    assert {parse(shlex.split(line, comments=True)).command for line in lines} == {
        "assign",
        "grade",
        "binder",
    }
