"""A report in the Markdown that both mail and the phone can show: bold, italic and code."""

from typing import Any

from tomville.apps.email.report_facts import Facts
from tomville.base.text import counted, one_line

_HEADLINES = {
    "opened": "Ready for review",
    "merged": "Merged",
    "blocked": "Blocked",
    "milestone": "Milestone",
}
_OUTSIDE = "*This is from outside: a stranger wrote its text.*"
_MOST_LINES = 300
_LONGEST_SUMMARY = 40_000


def subject(ville: str, facts: Facts, title: str) -> str:
    card, pull = facts["card"], facts["pull"]
    about = f"{card['id']} {card['title']}" if card else f"#{pull['number']} {pull['title']}" if pull else ""
    return one_line(
        f"[{ville}] " + ": ".join(filter(None, [_HEADLINES[facts["event"]], title or about])), 200
    )


def body(facts: Facts, words: str) -> str:
    card, pull, summary = facts["card"] or {}, facts["pull"], facts["summary"]
    about = [
        f"Worker: {facts['worker']}" if facts["worker"] else "",
        f"Card: {card['id']} {one_line(card['title'])} ({card['column']}) {card['url']}" if card else "",
        f"Pull request: #{pull['number']} {pull['url']}" if pull else "",
        _OUTSIDE if card.get("outside") or (pull and pull["outside"]) else "",
    ]
    reasons = [card.get("blocked"), *(f"It waits for {task}." for task in card.get("waits_on", []))]
    parts = [
        "\n".join(line.strip() for line in about if line),
        _section("Why it is blocked", [*filter(None, reasons)] if facts["event"] == "blocked" else []),
        _section("What changed", [*filter(None, [words]), *(f"- {each}" for each in facts["commits"])]),
        _section("Cards done", [f"- {each['id']} {one_line(each['title'], 200)}" for each in facts["done"]]),
        _files(facts),
        _section(f"Summary by {summary['from']}", [_abridged(summary["text"])]) if summary else "",
        _section("Doc changes", list(map(_doc_line, facts["docs"]))),
    ]
    return "\n\n".join(filter(None, parts))


def _files(facts: Facts) -> str:
    if not (files := facts["files"]):
        return "*No committed change was found.*"
    added, removed = (sum(file[key] or 0 for file in files) for key in ("added", "removed"))
    total = f"*{counted(len(files), 'file')}, +{added:,} −{removed:,}, in {facts['source']}*"
    return _section("Files", [total, *map(_file_line, files)])


def _file_line(file: dict[str, Any]) -> str:
    size = "binary" if file["added"] is None else f"+{file['added']:,} −{file['removed']:,}"
    return f"- `{file['path']}` {size}"


def _doc_line(doc: dict[str, Any]) -> str:
    sections = f" ({doc['sections']})" if doc["sections"] else ""
    return f"- `{doc['path']}`{sections}: {counted(doc['edits'], 'change')} by {doc['people']}"


def _abridged(text: str) -> str:
    return text if len(text) <= _LONGEST_SUMMARY else f"{text[:_LONGEST_SUMMARY]}\n*The rest is on the card.*"


def _section(heading: str, lines: list[str]) -> str:
    more = [f"*and {len(lines) - _MOST_LINES:,} more*"] * (len(lines) > _MOST_LINES)
    return "\n".join([f"**{heading}**", *lines[:_MOST_LINES], *more]) if lines else ""
