"""Reads an agent's SOUL.md: YAML front matter, then free text."""

import os
import re
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

from tomville.base.errors import Problem
from tomville.base.files import read_record, write_record
from tomville.base.paths import Ville
from tomville.base.text import clean, one_line
from tomville.config.reading import read_text

# All of it is passed to the agent's CLI in one argument.
MOST_BYTES = 32 * 1024
FIELD_CHARACTERS = 200

_SPELLINGS = {
    "shorttitle": "title_short",
    "titleshort": "title_short",
    "sortorder": "sort_order",
    "reportsto": "reports_to",
    "app": "apps",
}
_APP_SPELLINGS = {"task": "tasks", "board": "tasks", "doc": "docs", "messaging": "messages"}
_APP_SPELLINGS |= {"e-mail": "email", "skill": "skills"}
# An editor for prose makes a long dash of `---`.
_RULE = r"[^\S\n]*(?:-{3,}|\u2014-?)[^\S\n]*$"
_FIELD = r"(?i:name|dna|title|role|apps)[^\S\n]*:"
_NO = ("false", "no", "off", "0")


class Soul(NamedTuple):
    """Whatever the file does not say is empty."""

    name: str = ""
    dna: str = ""
    title: str = ""
    title_short: str = ""
    sort_order: int = 0
    role: str = ""
    reports_to: str = ""
    # None for all that the ville has.
    apps: list[str] | None = None
    text: str = ""
    # Left alone, since a later Tomville may know them. `doctor` lists them.
    unknown_keys: tuple[str, ...] = ()


_FRONT_MATTER = tuple(field for field in Soul._fields if field not in ("text", "unknown_keys"))


def souls_folder(ville: Ville) -> Path:
    return ville.folder / "agents"


def soul_file(ville: Ville, agent: str) -> Path:
    return souls_folder(ville) / agent / "SOUL.md"


def read_soul(ville: Ville, agent: str, *, remember: bool = True) -> Soul:
    if not os.path.lexists(f"{ville.folder}/agents/{agent}/SOUL.md"):
        return Soul()
    path = soul_file(ville, agent)
    # A cloned link could hand any of the owner's files to a model.
    if not ville.holds(path):
        raise _broken(path, "it is a link to a file outside the project", "Put a copy in its place")
    front, text = _split(path, read_text(path))
    # Loading YAML costs as much as a whole command may, so what the front matter came to is remembered.
    memory = ville.private / "souls" / f"{agent}.json"
    known: dict[str, Any] = read_record(memory) if front else {"front": "", "fields": {}}
    if known.get("front") != front:
        known = {"front": front, "fields": _fields_in(path, front)}
        with suppress(OSError):
            if remember and ville.private.is_dir():
                write_record(memory, known)
    return soul_of(path, known["fields"], text)


def soul_of(path: Path, fields: dict[str, Any], text: str) -> Soul:
    """`fields` are texts, or for `apps` a list or a table of them."""
    given = {key: value for key, value in fields.items() if value not in ("", None)}
    if len(text.encode()) > MOST_BYTES:
        raise _broken(path, f"its text is over the limit of {MOST_BYTES // 1024} KiB", "Move some to a doc")
    words: dict[str, Any] = {}
    for key in (each for each in _FRONT_MATTER if each in given and each != "apps"):
        if not isinstance(given[key], str) or len(one_line(given[key])) > FIELD_CHARACTERS:
            raise _broken(path, f"`{key}` must be text of at most {FIELD_CHARACTERS} characters")
        words[key] = one_line(given[key])
    dna, order = words.get("dna", "").lower().removeprefix("#"), words.get("sort_order", "0")
    if not re.fullmatch("([0-9a-f]{7})?", dna):
        raise _broken(path, f"`dna` must be seven hex digits, like 0a3f201, not `{dna}`")
    if not re.fullmatch("[+-]?[0-9]{1,9}", order):
        raise _broken(path, f"`sort_order` must be a whole number, not `{order}`")
    checked: dict[str, Any] = {
        "dna": dna,
        "sort_order": int(order),
        "reports_to": words.get("reports_to", "").lower().removeprefix("agent:"),
        "apps": _apps_in(path, given["apps"]) if "apps" in given else None,
        "unknown_keys": tuple(key for key in given if key not in _FRONT_MATTER),
    }
    return Soul(**(words | checked), text=text.strip())


def as_markdown(soul: Soul) -> str:
    import yaml

    fields = {key: value for key in _FRONT_MATTER if (value := getattr(soul, key)) or value == []}
    front = yaml.safe_dump(fields, sort_keys=False, allow_unicode=True, width=1000)
    return f"---\n{front}---\n\n{soul.text}".rstrip() + "\n"


def _split(path: Path, content: str) -> tuple[str, str]:
    """The front matter keeps its place, so that YAML's line numbers are the file's."""
    content = clean(content)
    opening = re.match(rf"\s*+{_RULE}\n?", content, re.MULTILINE)
    if not opening:
        if re.match(rf"\s*{_FIELD}", content):
            raise _broken(path, "it starts with a field", "Put a line `---` above and below the fields")
        # Read as mere text, they would leave the agent every app.
        if re.search(rf"^{_RULE}\n{_FIELD}", content, re.MULTILINE):
            raise _broken(path, "something stands above its fields", "Make `---` the first line")
        return "", content
    closing = re.compile(rf"^(?:{_RULE}|[^\S\n]*\.\.\.[^\S\n]*$)", re.MULTILINE).search(
        content, opening.end()
    )
    if not closing or closing.start() > MOST_BYTES:
        raise _broken(path, "its front matter has no end", "Put a line `---` below the fields")
    # A no-break space, as copied from a web page, is no space to YAML.
    front = content[opening.end() : closing.start()].replace("\xa0", " ")
    return "\n" * opening[0].count("\n") + front, content[closing.end() :]


def _fields_in(path: Path, front: str) -> dict[str, Any]:
    import yaml

    def plain(node: yaml.Node, depth: int) -> Any:
        if isinstance(node, yaml.ScalarNode):
            return "" if node.value in ("~", "null") and not node.style else node.value
        if not depth:
            raise _broken(path, f"line {node.start_mark.line + 1} is nested too deeply")
        if isinstance(node, yaml.SequenceNode):
            return [plain(item, 0) for item in node.value]
        return {plain(key, 0): plain(value, 0) for key, value in node.value}

    try:
        # As nodes, so that a DNA such as 0123456 or the name No is not taken for a number or for false.
        root = yaml.compose(front, yaml.BaseLoader)
    except (yaml.YAMLError, RecursionError) as error:
        mark = getattr(error, "problem_mark", None)
        where = f"line {mark.line + 1}" if mark else "its front matter"
        cause = f"{where} is not valid YAML: {getattr(error, 'problem', None) or 'it cannot be read'}"
        raise _broken(
            path, cause, "Indent with spaces, and put a value that has `: ` or `@` in quotes"
        ) from None
    if root is not None and not isinstance(root, yaml.MappingNode):
        raise _broken(path, "its front matter must be lines like `title: Developer`, with that space")
    fields: dict[str, Any] = {}
    for key, value in root.value if root else []:
        letters = re.sub(r"[\s_-]", "", plain(key, 0).lower())
        field = _SPELLINGS.get(letters, letters)
        if field in fields:
            raise _broken(path, f"line {key.start_mark.line + 1} gives `{field}` a second time")
        # What another tool keeps here may have any form.
        fields[field] = plain(value, 1) if field in _FRONT_MATTER else "unread"
    return fields


def _apps_in(path: Path, given: Any) -> list[str] | None:
    if isinstance(given, dict):
        if any(answer.lower() in _NO for answer in given.values()):
            raise _broken(path, "`apps` lists what the agent has", "Write it like `apps: [tasks, docs]`")
        given = list(given)
    names = re.findall(r"[^\s,;]+", (given if isinstance(given, str) else ",".join(given)).lower())
    apps = [_APP_SPELLINGS.get(name, name) for name in names if name not in ("none", "and")]
    return None if apps in (["all"], ["*"]) else list(dict.fromkeys(apps))


def _broken(path: Path, cause: str, fix: str = "Correct it in an editor") -> Problem:
    return Problem("soul_broken", f"{path}: {cause}. {fix}; Tomville has left the file as it is.")
