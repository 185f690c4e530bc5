"""Input that makes a careless parser backtrack, sort or recurse. `python -m` this with a parser's name."""

import sys
from contextlib import suppress
from pathlib import Path

from tests.limits.capped import filled
from tomville.apps.calendar import ics_reading
from tomville.apps.docs import lines, merging, sections
from tomville.apps.email import draft_files
from tomville.apps.requests import prose
from tomville.apps.skills import finding
from tomville.art import sprite_files, theme_files, widths
from tomville.art.mistakes import Mistakes
from tomville.base.errors import Problem
from tomville.boards.tasks_md.document import Document
from tomville.cli.parsing import parse
from tomville.config import reading, souls
from tomville.runtimes import herdr_prompts, screens

KIB = 1024
ACCENTS = "\u0301\u0316"
TABLE = "| id | title | status |\n|-|-|-|\n"
EVENT = "BEGIN:VCALENDAR\nBEGIN:VEVENT\n"


def saved(text):
    (file := Path("bait")).write_text(text, "utf-8")
    return file


def soul(text):
    front, body = souls._split(Path(), text)
    souls.soul_of(Path(), souls._fields_in(Path(), front), body)


def section(text):
    sections.find(sections.outline(lines.split(text)), text[:300_000], "doc")


def merged(text):
    base = [line for at, part in enumerate(text.split(";")) for line in (str(at), *part)]
    merging.merge(base, [line.replace("b", "a") for line in base], ["New", *base])


def screen(text):
    for kind in ("claude", "codex", "other"):
        screens.is_only(screens.read(kind, text), "a")


# Each parser, the size of its baits, and each bait's start and the part that repeats.
BAITS = {
    "sprite": (
        sprite_files.parse_sprite,
        512 * KIB,
        [("", ACCENTS), ("", "#"), ("", "---\n"), ("[pixels]\nx\n", "x "), ("x\n[palette]\nx", " ")],
    ),
    "widths": (widths.cells, 512 * KIB, [("a", ACCENTS), ("", "\u200d")]),
    "TASKS.md": (
        Document,
        1024 * KIB,
        [(TABLE, "`"), (TABLE, " "), (TABLE, "|"), (TABLE, "-"), ("", "a|b\n"), ("id|title|status", "|a")],
    ),
    "section": (
        section,
        1024 * KIB,
        [
            ("# ", ACCENTS),
            ("", ">"),
            ("", "# a\n"),
            ("", "1. > 1. > 1. > a\n"),
            ("# ", "[*a"),
            ("---\n", "a"),
        ],
    ),
    "merge": (merged, 256 * KIB, [("", "ab" * 90 + ";"), ("", "ab")]),
    "screen": (
        screen,
        256 * KIB,
        [("───\n❯ ", "\n "), ("› ", "[Pasted "), ("", "─"), ("", " "), ("\x1b[", "1"), ("", "\x1b]")],
    ),
    "shell": (
        lambda script: list(herdr_prompts.prompts_in(script)),
        1024 * KIB,
        [("", '"$(cat <<a\n'), ("", "<<a\na\n"), ("", "$'"), ("", "a"), ("", "sh -c "), ("<<a\n", "\t")],
    ),
    "questions": (prose.questions_in, 256 * KIB, [("a", "?"), ("", "‘"), ("", "`"), ("www.", "?")]),
    "soul": (soul, 30 * KIB, [("---\na: ", "{"), ("---\na: ", "- "), ("", " "), ("", "-")]),
    "skill": (finding._fields_in, 30 * KIB, [("---\nname:", " "), ("---\nname: ", "[")]),
    "settings": (
        lambda text: reading.parse(Path(), text),
        1024 * KIB,
        [("[", "a."), ("", '"a" . '), ("a = {", "a."), ("a = ", "["), ("a = ", "1")],
    ),
    "theme": (lambda text: theme_files.read_theme(saved(text), [], []), 512 * KIB, [("", "a.")]),
    "draft": (
        lambda text: draft_files.fields_in(str(saved(text))),
        256 * KIB,
        [("---\nto: ", " "), ('---\nto: "', "a"), ("---\n", "\n")],
    ),
    "ics": (
        lambda text: ics_reading.read("bait", text.encode(), "UTC"),
        8192 * KIB,
        [(EVENT, "\n"), (EVENT, "X:a\n"), (f"{EVENT}X", ";a=b"), (EVENT, "BEGIN:VEVENT\n")],
    ),
    "options": (lambda line: parse(line.split()), 128 * KIB, [("task schema", " a"), ("task list", " -q")]),
}

if __name__ == "__main__":
    read, size, baits = BAITS[sys.argv[1]]
    for start, unit in baits:
        print(ascii((start, unit)), flush=True)
        with suppress(Problem, Mistakes):
            read(filled(size, unit, start, "m`\n---\n"))
