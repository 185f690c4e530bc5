"""Lays a tool's input out for the person who must judge it. Nothing of it is left out."""

import json
from typing import Any

from tomville.base.text import one_line
from tomville.runtimes.asking import Asked, questions_of

Part = dict[str, str]

_SUMMARY_CHARACTERS = 120
# Past this, working out the shortest diff takes too long, and every line is shown as changed.
_DIFF_LINES = 2000
# Past this, JSON is shown without indentation, which can make it a hundred times as long.
_INDENTED_CHARACTERS = 1024 * 1024
# The keys that hold text, in the order in which they are shown, each with its label and format.
_TEXT_KEYS = {
    "file_path": ("File", "text"),
    "url": ("Address", "text"),
    "command": ("Command", "command"),
    "plan": ("Plan", "markdown"),
    "message": ("Message", "markdown"),
    "description": ("The agent says", "text"),
}


def parts_of(asked: Asked) -> list[Part]:
    rest = dict(asked.input)
    parts = [_part("Blocked because", "text", asked.reason)] if asked.reason else []
    diff = _take_diff(asked.tool, rest)
    for key, (label, form) in _TEXT_KEYS.items():
        if isinstance(rest.get(key), str):
            # Styling takes marks away, and in a tool's input each of them counts.
            is_exact = form == "markdown" and asked.kind in ("permission", "safety")
            parts.append(_part(label, "text" if is_exact else form, rest.pop(key)))
    if diff is not None:
        parts.append(_part("Change", "diff", diff))
    if asked.kind == "question" and (questions := questions_of(rest)):
        parts += [
            _part(question["header"] or "Question", "text", _question_text(question))
            for question in questions
        ]
        del rest["questions"]
    if rest or not parts:
        parts.append(_part("Other input" if parts else "Input", "json", _as_json(rest)))
    return parts


def summary_of(asked: Asked) -> str:
    """One line, to know the request by. It is no ground for allowing it."""
    questions = [question["question"] for question in questions_of(asked.input)]
    texts = [*questions, *(asked.input.get(key) for key in _TEXT_KEYS)]
    gist = next((text for text in texts if isinstance(text, str) and text.strip()), None)
    gist = gist or json.dumps(asked.input, ensure_ascii=False)
    if asked.tool == "apply_patch":
        gist = ", ".join(line[4:] for line in gist.split("\n") if line.startswith("*** ") and ": " in line)
    gist = one_line(visible(gist[: _SUMMARY_CHARACTERS * 8]).lstrip("# "), _SUMMARY_CHARACTERS)
    return gist if asked.kind in ("question", "plan") else f"{one_line(asked.tool, 60)}: {gist}"


def visible(text: str) -> str:
    """With each character that would not show, or would move the cursor, written as its escape."""
    if text.isprintable():
        return text
    hidden = {letter for letter in set(text) if not letter.isprintable() and letter not in "\n\t"}
    return text.translate({ord(letter): letter.encode("unicode_escape").decode() for letter in hidden})


def _take_diff(tool: str, rest: dict[str, Any]) -> str | None:
    """Removes an edit's texts from the input, and returns them as a diff."""

    def has(*keys: str) -> bool:
        return all(isinstance(rest.get(key), str) for key in keys)

    if tool == "apply_patch" and has("command"):
        return str(rest.pop("command"))
    if tool == "Write" and has("content"):
        return _marked("+", [rest.pop("content")])
    if tool == "Edit" and has("old_string", "new_string"):
        if rest.get("replace_all") is False:
            del rest["replace_all"]
        return _diff(rest.pop("old_string"), rest.pop("new_string"))
    return None


def _as_json(value: object) -> str:
    pieces, size = [], 0
    for piece in json.JSONEncoder(indent=2, ensure_ascii=False).iterencode(value):
        if (size := size + len(piece)) > _INDENTED_CHARACTERS:
            return json.dumps(value, ensure_ascii=False)
        pieces.append(piece)
    return "".join(pieces)


def _diff(before: str, after: str) -> str:
    from difflib import SequenceMatcher

    if before.count("\n") + after.count("\n") > _DIFF_LINES:
        return f"{_marked('-', [before])}\n{_marked('+', [after])}"
    old, new, blocks = before.split("\n"), after.split("\n"), []
    for change, old_start, old_end, new_start, new_end in SequenceMatcher(None, old, new).get_opcodes():
        if change == "equal":
            blocks.append(_marked(" ", old[old_start:old_end]))
        else:
            blocks += [_marked("-", old[old_start:old_end]), _marked("+", new[new_start:new_end])]
    return "\n".join(filter(None, blocks))


def _marked(mark: str, texts: list[str]) -> str:
    return "\n".join(mark + text.replace("\n", f"\n{mark}") for text in texts)


def _question_text(question: dict[str, Any]) -> str:
    options = [
        ": ".join(filter(None, (option["label"], option["description"]))) for option in question["options"]
    ]
    heading = question["question"] + (" (choose any)" if question["multi"] else "")
    return "\n".join([heading, *(f"- {option}" for option in options)])


def _part(label: str, form: str, text: str) -> Part:
    return {"label": one_line(label), "format": form, "text": visible(text)}
