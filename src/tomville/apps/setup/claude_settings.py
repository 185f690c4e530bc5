"""One of Claude Code's settings files. Only our own hooks in it are ever changed."""

import json
import re
from pathlib import Path
from typing import Any, NoReturn

from tomville.base.errors import Problem
from tomville.config.reading import read_text
from tomville.runtimes.by_hand import Hooks, is_ours


class ClaudeSettings:
    def __init__(self, path: Path) -> None:
        """Refuses whatever could not be written back with the same meaning."""
        self.path = path
        self._text = read_text(path)
        self.document = self._parsed() if self._text.strip() else {}
        self._hooks: Hooks = self.document.get("hooks", {})
        if not isinstance(self._hooks, dict):
            self._refuse("`hooks` must be an object")
        for event, groups in self._hooks.items():
            if not isinstance(groups, list) or not all(map(_is_group, groups)):
                self._refuse(f'`hooks.{event}` must be a list of objects like {{"hooks": [...]}}')

    @property
    def ours(self) -> Hooks:
        found = {event: _only(groups, ours=True) for event, groups in self._hooks.items()}
        return {event: groups for event, groups in found.items() if groups}

    def with_hooks(self, wanted: Hooks) -> dict[str, Any]:
        """The document with these in place of the hooks of ours that it has."""
        merged = {}
        for event in self._hooks | wanted:
            groups = _only(self._hooks.get(event, []), ours=False) + wanted.get(event, [])
            if groups or not self._hooks[event]:
                merged[event] = groups
        document = self.document | {"hooks": merged}
        if not merged:
            del document["hooks"]
        return document

    def as_bytes(self, document: dict[str, Any]) -> bytes:
        """With the file's own indentation and line ends."""
        indent = re.search(r'^[ \t]+(?=")', self._text, re.MULTILINE)
        text = json.dumps(document, indent=indent[0] if indent else 2, ensure_ascii=False) + "\n"
        # Half of a surrogate pair goes back to being the escape that it was.
        return text.replace("\n", "\r\n" if "\r\n" in self._text else "\n").encode(
            "utf-8", "backslashreplace"
        )

    def _parsed(self) -> dict[str, Any]:
        try:
            document = json.loads(self._text, object_pairs_hook=self._object)
            json.dumps(document, allow_nan=False)
        except (ValueError, RecursionError) as error:
            self._refuse(f"not valid JSON, which allows no comment or trailing comma: {error}")
        if not isinstance(document, dict):
            self._refuse("it must hold one JSON object")
        return document

    def _object(self, pairs: list[tuple[str, Any]]) -> dict[str, Any]:
        members: dict[str, Any] = {}
        for key, value in pairs:
            if key in members:
                self._refuse(f"`{key}` stands twice in one object")
            members[key] = value
        return members

    def _refuse(self, cause: str) -> NoReturn:
        raise Problem(
            "settings_broken",
            f"{self.path}: {cause}. Correct it in an editor; Tomville has left the file as it is.",
        ) from None


def _is_group(group: object) -> bool:
    return isinstance(group, dict) and isinstance(group.get("hooks", []), list)


def _only(groups: list[dict[str, Any]], *, ours: bool) -> list[dict[str, Any]]:
    """The groups with only our hooks in them, or only the others. An empty group is the user's."""
    kept = []
    for group in groups:
        if hooks := [hook for hook in group.get("hooks", []) if is_ours(hook) == ours]:
            kept.append(group | {"hooks": hooks})
        elif not ours and not group.get("hooks"):
            kept.append(group)
    return kept
