"""Whose agent an `agent:` label means, when several villes share the repository.

The first ville to use a name signs its label, in the description, which comes with every issue that has it.
Another ville's agent of that name gets the label `agent:NAME@TAG`. Here a label is what follows `agent:`.
"""

import re
from collections.abc import Iterable
from typing import NamedTuple

from tomville.boards.github import issues
from tomville.boards.github.issues import Item

_SIGNATURE = re.compile(rf"\bville ({issues.TAG})\b")


class Signatures(NamedTuple):
    # This ville's.
    tag: str
    signers: dict[str, str]

    @property
    def is_shared(self) -> bool:
        return any(signer != self.tag for signer in self.signers.values())

    def holder_of(self, label: str) -> str:
        """`NAME@TAG` for another ville's agent. A label that nobody has signed is everybody's own."""
        name, _, tag = label.partition("@")
        tag = tag or self.signers.get(label, self.tag)
        return name if tag == self.tag else f"{name}@{tag}"

    def label_of(self, holder: str) -> str:
        name, _, tag = holder.partition("@")
        return name if self.holder_of(name) == holder else f"{name}@{tag or self.tag}"

    def agree_with(self, labels: Iterable[Item]) -> bool:
        return all(self.signers.get(label) == signer for label, signer in _signed(labels))


def signers_of(labels: Iterable[Item]) -> dict[str, str]:
    return {label: signer for label, signer in _signed(labels) if signer}


def signature(tag: str) -> str:
    return f"Tomville's board, ville {tag}"


def earliest(labels: list[str], events: Iterable[Item]) -> str:
    """The label that has been on the issue longest. GitHub promises no order for the events."""
    standing: dict[str, int] = {}
    for place, event in enumerate(sorted(events, key=lambda event: (event["created_at"], event["id"]))):
        if event["event"] == "labeled":
            standing.setdefault(issues.agent_in(event["label"]["name"]), place)
        elif event["event"] == "unlabeled":
            standing.pop(issues.agent_in(event["label"]["name"]), None)
    # One whose event has yet to show is newer than any whose event does.
    return min(labels, key=lambda label: (label not in standing, standing.get(label, 0), label))


def _signed(labels: Iterable[Item]) -> Iterable[tuple[str, str | None]]:
    for label in labels:
        if agent := issues.agent_in(label["name"]):
            found = _SIGNATURE.search(label.get("description") or "")
            yield agent, found[1] if found else None
