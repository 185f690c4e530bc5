"""A draft as a Markdown file: its headers between two lines `---`, then its text."""

import re
from pathlib import Path

from tomville.base import limits
from tomville.base.errors import Problem
from tomville.base.text import clean, one_line

_HEADERS = ("to", "cc", "subject")
_FRONT = re.compile(r"\s*---[^\S\n]*\n(.*?)^[^\S\n]*(?:---|\.\.\.)[^\S\n]*$", re.DOTALL | re.MULTILINE)
# An address in quotes is still an address, and `Re: #12` needs none, so this is not read as YAML.
_LINE = re.compile(r"(?i)(to|cc|subject)\s*:(.*)|-\s(.*)")


def fields_in(name: str) -> dict[str, str]:
    """`body`, and the headers that it has. It is read with the caller's own rights, never by the keeper."""
    with Path(name).expanduser().open("rb") as file:
        content = file.read(limits.TEXT_BYTES + 1)
    limits.check_text(content.decode(errors="replace"), "draft")
    try:
        text = clean(content.decode("utf-8-sig"))
    except UnicodeDecodeError:
        raise _broken(name, "it is not UTF-8 text. Save it as UTF-8") from None
    if front := _FRONT.match(text):
        return _headers_in(name, front[1]) | {"body": text[front.end() :]}
    if re.match(r"(?i)\s*(---|(to|b?cc|subject)\s*:)", text):
        raise _broken(name, "its headers need a line `---` above them and one below")
    return {"body": text}


def _headers_in(name: str, front: str) -> dict[str, str]:
    headers: dict[str, list[str]] = {}
    key = ""
    for line in filter(None, map(str.strip, front.split("\n"))):
        if line.startswith("#"):
            continue
        found = _LINE.fullmatch(line)
        if not found or (not found[1] and key not in ("to", "cc")):
            raise _broken(name, f"`{one_line(line, 60)}` is none of the headers {', '.join(_HEADERS)}")
        if found[1] and (key := found[1].lower()) in headers:
            raise _broken(name, f"it gives `{key}` twice")
        value = (found[2] or found[3] or "").strip()
        is_list = key != "subject" and value.startswith("[") and value.endswith("]")
        headers.setdefault(key, []).extend(value[1:-1].split(",") if is_list else [value])
    return {key: ", ".join(filter(None, map(_unquoted, values))) for key, values in headers.items()}


def _unquoted(value: str) -> str:
    return found[2] if (found := re.fullmatch(r"""\s*(["'])((?:(?!\1).)*)\1\s*""", value)) else value.strip()


def _broken(name: str, cause: str) -> Problem:
    return Problem("draft_broken", f"{name}: {cause}.")
