"""What the demo's team is asked to build."""

from typing import Any, NamedTuple

from tomville.runtimes.asking import Asked

_FOLDER = "~/shop"
_PLAN = """\
# Store exports as files

1. Write each export to `exports/<user>/<date>.csv`, a row at a time.
2. Mail the user a link that works for a day.
3. Delete exports after a week.

## Not in this change

Excel and PDF."""


class Project(NamedTuple):
    request: str
    # One for each worker, and a last one that a guest takes when there is one.
    tasks: tuple[str, str, str, str]
    # What the first worker has to ask the owner.
    asked: Asked
    # What the lead tells the third worker while it is busy.
    afterthought: str


def _command(command: str, why: str) -> Asked:
    return Asked("permission", "Bash", {"command": command, "description": why}, _FOLDER)


def _question(
    header: str, question: str, options: dict[str, str], *, multiple: bool = False
) -> dict[str, Any]:
    offered = [{"label": label, "description": description} for label, description in options.items()]
    return {"header": header, "question": question, "options": offered, "multiSelect": multiple}


_EDIT = {
    "file_path": f"{_FOLDER}/search.py",
    "old_string": "def search(words):\n    rows = db.titles()\n    return [r for r in rows if words in r]",
    "new_string": "@lru_cache(maxsize=512)\ndef search(words):\n    return db.titles_matching(words)",
}
_QUESTIONS = [
    _question(
        "Default",
        "Which theme should a new visitor get?",
        {"System": "Follow the device's setting", "Light": "As it is today", "Dark": "For everyone"},
    ),
    _question(
        "Places",
        "Where should the switch be?",
        {"Header": "On every page", "Settings": "With the other choices", "Footer": "Out of the way"},
        multiple=True,
    ),
]

PROJECTS = (
    Project(
        "Add a login page, with tests",
        ("Session store", "Login form", "Login tests", "Login docs"),
        _command("npm install bcrypt", "Hash the passwords"),
        "Test a wrong password too",
    ),
    Project(
        "Search is slow. Speed it up",
        ("Cache queries", "Index titles", "Benchmark", "Trim results"),
        Asked("permission", "Edit", _EDIT, _FOLDER),
        "Try it with a million rows",
    ),
    Project(
        "We need a dark mode",
        ("Theme switch", "Colour tokens", "Screenshots", "Dark logo"),
        Asked("question", "AskUserQuestion", {"questions": _QUESTIONS}, _FOLDER),
        "Check the contrast as well",
    ),
    Project(
        "Let users export their data",
        ("Export route", "CSV writer", "Export tests", "Help page"),
        Asked("plan", "ExitPlanMode", {"plan": _PLAN}, _FOLDER),
        "Mind commas inside names",
    ),
    Project(
        "Get version 2 ready to ship",
        ("Tag release", "Changelog", "Smoke tests", "Upgrade guide"),
        _command("git push --tags", "Publish the tag v2.0.0"),
        "Run them on ARM too",
    ),
)
