"""Opens a pet for the editor, and saves what was painted without losing what somebody typed."""

import shutil
from itertools import count
from pathlib import Path
from typing import Any

from tomville.actions.context import Context
from tomville.apps.pets import shelf
from tomville.art.drawings import drawing_of, files_of, parse_drawing
from tomville.art.fine import fine_raster
from tomville.art.mistakes import Mistakes, read_text
from tomville.art.rasters import doubled, exactly, halved, within
from tomville.art.sprite_files import MOST_CELLS, parse_sprite
from tomville.art.sprites import FILE_NAMES, FINE
from tomville.base.errors import Problem, WrongUsage
from tomville.base.files import write_atomically
from tomville.store import journal

_PAINTED = ("blocks.txt", f"{FINE}.txt")
_PORTRAIT_SIDE = 32


def opened(pet: str) -> dict[str, Any]:
    shelf.check_known(pet, or_dna=True)
    wardrobe = shelf.wardrobe()
    sprite, fine = wardrobe.sprite(pet, "blocks"), fine_raster(wardrobe, pet)
    notes, blocks = list(wardrobe.complaints), exactly(sprite)
    if not blocks:
        notes.append(f"{pet} is not drawn in pixels, so this is as near to it as the editor comes.")
    first = fine["standing"][0]
    fits = len(first[0]) <= MOST_CELLS and len(first) <= 2 * MOST_CELLS
    adds_detail = not blocks or fine != doubled(sprite)
    own_fine = wardrobe.own_sprite(pet, f"{FINE}.txt")
    rasters = {"blocks": blocks or halved(fine), FINE: fine if fits and adds_detail else None}
    try:
        drawing = drawing_of(rasters, sprite.palette, own_fine.palette if own_fine else {})
    except Mistakes as mistakes:
        raise Problem("too_large", f"`{pet}` cannot be opened: {mistakes}.") from None
    return {"name": pet, "drawing": drawing, "notes": notes}


def portrait(pet: str) -> list[list[str]]:
    first = {"standing": fine_raster(shelf.wardrobe(), pet)["standing"][:1]}
    return [[each or "" for each in row] for row in within(first, _PORTRAIT_SIDE)["standing"][0]]


def save(ctx: Context, pet: str, drawing: str, *, force: bool) -> dict[str, Any]:
    shelf.check_name(pet)
    try:
        files = files_of(parse_drawing(drawing))
    except Mistakes as mistakes:
        raise WrongUsage(f"The drawing cannot be saved: {mistakes}.") from None
    wardrobe = shelf.wardrobe()
    folder = wardrobe.folder / pet
    if not force and wardrobe.files(pet):
        raise Problem(
            "exists", f"There is a pet `{pet}` already. Choose another name, or add --force to replace it."
        )
    changing = [folder / name for name in _PAINTED if not _shows(folder / name, files.get(name))]
    backups = {path: _backup_of(path) for path in changing if path.exists() and _was_typed(path)}
    if not ctx.dry_run:
        if is_in_ville := ctx.ville.exists():
            ctx.require_store()
        for path, backup in backups.items():
            shutil.copyfile(path, backup)
        for path in changing:
            if path.name in files:
                write_atomically(path, files[path.name].encode())
            else:
                path.unlink()
        if is_in_ville:
            # It wakes every open office, which then finds the files changed.
            with ctx.store.transaction():
                journal.record(ctx.store, "pet.saved", {"pet": pet})
    others = [folder / name for name in FILE_NAMES if name not in _PAINTED]
    return {
        "pets": [pet],
        "files": [str(folder / name) for name in files],
        "backups": list(map(str, backups.values())),
        "untouched": [str(path) for path in others if path.exists()],
    }


def saved_text(saved: dict[str, Any]) -> str:
    kept = [f"What was there before is kept as {path}" for path in saved["backups"]]
    return "\n".join([shelf.kept_text(saved), *kept])


def _shows(path: Path, text: str | None) -> bool:
    """Whether the file has the frames of this text already, or is as absent as it."""
    if text is None or not path.exists():
        return text is None and not path.exists()
    try:
        return exactly(parse_sprite(read_text(path))) == exactly(parse_sprite(text))
    except Mistakes:
        return False


def _was_typed(path: Path) -> bool:
    """Whether it holds more than the editor would write back: a comment, a layout, a character, a mistake."""
    try:
        sprite = parse_sprite(text := read_text(path))
        return text not in files_of(drawing_of({"blocks": exactly(sprite)}, sprite.palette)).values()
    except Mistakes:
        return True


def _backup_of(path: Path) -> Path:
    names = (path.with_name(f"{path.name}.{number}.bak") for number in count(1))
    return next(name for name in names if not name.exists())
