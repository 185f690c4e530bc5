"""A request's input as paragraphs. Colour is added, and no character is taken away."""

from collections.abc import Iterable

from tomville.staging.look import Record
from tomville.tui.sheets.reader import INPUT_MARK, Paragraph


def whole_input(request: Record) -> list[Paragraph]:
    # The title may be cut, so the tool is named here too.
    facts = {"Tool": request["tool"], "Asked by": request["subagent"], "Folder": request["folder"]}
    head = [Paragraph(text, mark=f"{label:<9}", exact=True) for label, text in facts.items() if text]
    return head + paragraphs_of(request["parts"])


def paragraphs_of(parts: Iterable[Record]) -> list[Paragraph]:
    paragraphs = []
    for part in parts:
        style_of = {"diff": _diff_style, "markdown": _markdown_style}.get(part["format"])
        is_command = part["format"] == "command"
        paragraphs += [
            Paragraph(part["label"], "accent", bold=True),
            Paragraph(part["text"], bold=is_command, mark=INPUT_MARK, exact=True, style_of=style_of),
        ]
    return paragraphs


def _diff_style(line: str) -> tuple[str, bool]:
    if line.startswith(("@@", "*** ")):
        return "done", True
    return {"+": "working", "-": "blocked"}.get(line[:1], "text"), False


def _markdown_style(line: str) -> tuple[str, bool]:
    return ("done", True) if line.startswith("#") else ("text", False)
