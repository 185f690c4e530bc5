"""The folder of the user's own pets, and putting pets into it."""

from collections.abc import Mapping
from typing import Any

from tomville.actions.context import Context
from tomville.art.pets import is_dna
from tomville.art.sprites import FILE_NAMES, Wardrobe, is_pet_name, own_pets_folder, style_of
from tomville.base.errors import Problem
from tomville.base.files import write_atomically
from tomville.base.text import one_line, suggestion

# For each pet, the text of each of its files.
Pets = Mapping[str, Mapping[str, str]]


def wardrobe() -> Wardrobe:
    return Wardrobe(own_pets_folder())


def check_known(pet: str, *, or_dna: bool = False) -> None:
    names = wardrobe().names()
    if pet not in names and not (or_dna and is_dna(pet)):
        raise Problem(
            "no_pet",
            f"There is no pet `{one_line(pet, 60)}`.{suggestion(pet, names)} `tmv pets list` shows them.",
        )


def check_name(pet: str) -> None:
    if not is_pet_name(pet):
        raise Problem(
            "bad_name",
            f"`{one_line(pet, 60)}` cannot be a pet's name: use up to 64 letters, digits, _ and -, "
            "other than `avatar`.",
        )


def keep(ctx: Context, pets: Pets, *, force: bool) -> dict[str, Any]:
    """Writes all or none. A pet's files in other styles stay as they are."""
    folder = wardrobe().folder
    for pet in pets:
        check_name(pet)
    written = {folder / pet / name: text for pet, files in pets.items() for name, text in files.items()}
    rivals = {
        path.with_name(name)
        for path in written
        for name in FILE_NAMES
        if style_of(name) == style_of(path.name)
    }
    replaced = sorted(path for path in rivals if path.exists())
    if replaced and not force:
        raise Problem(
            "exists", f"{replaced[0]} is there already. Choose another name, or add --force to replace it."
        )
    if not ctx.dry_run:
        for path, text in written.items():
            write_atomically(path, text.encode())
        for path in set(replaced) - set(written):
            path.unlink()
    return {"pets": list(pets), "files": list(map(str, written))}


def kept_text(kept: dict[str, Any]) -> str:
    hints = [
        f"To look at it: tmv pets show {pet}\nTo give it to an agent: tmv pets wear AGENT {pet}"
        for pet in kept["pets"][:1]
    ]
    return "\n".join([*kept["files"], *hints])
