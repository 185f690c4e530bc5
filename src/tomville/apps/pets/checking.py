"""What `pets check` finds."""

import os
from pathlib import Path
from typing import Any

from tomville.apps.pets import shelf
from tomville.art.sprites import FILE_NAMES, mistakes_in
from tomville.base.text import counted


def report(name: str | None) -> dict[str, Any]:
    """`name` is a pet or a file; None means all of the user's pets."""
    wardrobe = shelf.wardrobe()
    strays: list[Path] = []
    if name and name not in wardrobe.names() and os.path.isfile(name):
        files = [Path(name)]
    else:
        if name is not None:
            shelf.check_known(name)
        pets = [name] if name else wardrobe.own()
        files = [path for pet in pets for path in wardrobe.files(pet)]
        strays = [
            path
            for pet in pets
            for path in sorted((wardrobe.folder / pet).glob("*.txt"))
            if path not in files
        ]
    found = [(path, each.line, each.column, each.text) for path in files for each in mistakes_in(path)]
    found += [(path, 0, 0, f"it is never read; name it one of {', '.join(FILE_NAMES)}") for path in strays]
    mistakes = [
        {"file": str(path), "line": line or None, "column": column or None, "message": text}
        for path, line, column, text in found
    ]
    return {"ok": not mistakes, "files": list(map(str, files + strays)), "mistakes": mistakes}


def report_text(checked: dict[str, Any]) -> str:
    lines = [
        ":".join(str(each[key]) for key in ("file", "line", "column") if each[key]) + f": {each['message']}"
        for each in checked["mistakes"]
    ]
    return "\n".join(
        [*lines, f"{counted(len(lines), 'mistake')} in {counted(len(checked['files']), 'file')}."]
    )
