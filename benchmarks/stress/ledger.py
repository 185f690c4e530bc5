"""What was asked of Tomville and what it answered. Nothing here comes from its store."""

import json
import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from benchmarks.stress.plan import Step


class Outcome(NamedTuple):
    # Negative if it was killed, and then it may or may not have had its effect.
    code: int
    printed: str

    @property
    def is_acknowledged(self) -> bool:
        return self.code == 0

    @property
    def is_refused(self) -> bool:
        return self.code > 0

    @property
    def data(self) -> Any:
        return json.loads(self.printed)


class Entry(NamedTuple):
    step: Step
    outcome: Outcome


@dataclass
class Ledger:
    entries: list[Entry] = field(default_factory=list)
    # The tokens of the requests that the owner tried to allow, noted before each try.
    consents: set[str] = field(default_factory=set)
    # The owner's acknowledged decisions: by token, the state that each request was given.
    decisions: dict[str, str] = field(default_factory=dict)
    # The tokens of the steps in which a hook was killed. A decision dies with the hook that held its request.
    unhooked: set[str] = field(default_factory=set)
    # The tokens of messages that a hook was handing to an agent when the host went down.
    cut_off: set[str] = field(default_factory=set)
    # The faults that found something to strike.
    struck: Counter[str] = field(default_factory=Counter)
    stuck: list[str] = field(default_factory=list)

    def of(self, *kinds: str) -> list[Entry]:
        return [entry for entry in self.entries if entry.step.kind in kinds]


def tokens_in(texts: Iterable[str]) -> Counter[str]:
    return Counter(token for text in texts for token in re.findall(r"\bk\d{6}\b", text))
