"""A handout's questions, packed into one line of its first code cell. Every release must read format 1."""

import base64
import hashlib
import json
import re
import secrets
import zlib
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from bayeslib.language import _, get_language
from bayeslib.study.tasks import Task, generate
from bayeslib.study.topics import Topic, read_topic

FORMAT = 1
PACKED = re.compile(r"bayeslib-handout-format-(\d{1,9}):([A-Za-z0-9+/=]+)")
MOST_QUESTIONS = 50
MOST_REDRAWS = 10


@dataclass(frozen=True, eq=False)
class Handout:
    """`questions` holds each question's topic. The salt makes the numbers differ from other handouts'."""

    title: str
    language: str
    self_check: bool
    salt: str
    questions: tuple[Topic, ...]
    packed: str

    @cached_property
    def fingerprint(self) -> str:
        return fingerprint_of(self.packed)

    @cached_property
    def parts(self) -> tuple[tuple[str, ...], ...]:
        """The names of each question's parts: 1a, 1b and so on."""
        return tuple(
            tuple(f"{number}{chr(ord('a') + step)}" for step in range(len(topic.steps)))
            for number, topic in enumerate(self.questions, 1)
        )

    @cached_property
    def all_parts(self) -> tuple[str, ...]:
        return tuple(part for parts in self.parts for part in parts)

    def heading(self, number: int) -> str:
        return _("Question {number}. {title}").format(
            number=number, title=_(self.questions[number - 1].title)
        )

    def tasks(self, student: str) -> list[Task]:
        """One student's problems. Where a topic comes up again, it is redrawn until it differs."""
        tasks: list[Task] = []
        for number, topic in enumerate(self.questions, 1):
            for attempt in range(MOST_REDRAWS):
                task = generate(topic, f"{self.salt}/{student}/{number}/{attempt}")
                if not any(task.story is other.story and task.numbers == other.numbers for other in tasks):
                    break
            tasks.append(task)
        return tasks


def fingerprint_of(packed: str) -> str:
    """What ties a recorded answer to its handout. It changes with any change to the questions or options."""
    return hashlib.sha256(packed.encode("ascii")).hexdigest()[:16]


def new_handout(title: str, topics: Sequence[Topic], count: int, self_check: bool = False) -> Handout:
    """A handout in the current language, whose `count` questions take the topics in turn."""
    if not 1 <= count <= MOST_QUESTIONS:
        message = _("A handout has 1 to {most} questions, not {count}.")
        raise ValueError(message.format(most=MOST_QUESTIONS, count=count))
    distinct = list(dict.fromkeys(topics[:count]))
    data = {
        "title": title,
        "language": get_language(),
        "self_check": self_check,
        "salt": secrets.token_hex(16),
        "topics": [{"name": topic.name, "data": topic.translated()} for topic in distinct],
        "questions": [distinct.index(topics[number % len(topics)]) for number in range(count)],
    }
    body = base64.b64encode(zlib.compress(json.dumps(data).encode("ascii"), 9)).decode("ascii")
    return unpack(f"bayeslib-handout-format-{FORMAT}:{body}")


def unpack(packed: str) -> Handout:
    damaged = _("The handout's question data is damaged. Start again from an unchanged copy of the handout.")
    if not (found := PACKED.fullmatch(str(packed))):
        raise ValueError(damaged)
    if int(found[1]) > FORMAT:
        message = _("This handout has format {format}, which needs a newer bayeslib. Update the course.")
        raise ValueError(message.format(format=found[1]))
    try:
        data = json.loads(zlib.decompress(base64.b64decode(found[2])))
    except (ValueError, zlib.error):
        raise ValueError(damaged) from None
    topics = [read_topic(topic["data"], topic["name"]) for topic in data["topics"]]
    questions = tuple(topics[index] for index in data["questions"])
    return Handout(data["title"], data["language"], data["self_check"], data["salt"], questions, packed)
