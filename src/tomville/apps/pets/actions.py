"""Look at pets, make or install your own, and give them to agents."""

import json
import os
from pathlib import Path
from typing import Annotated, Any, Literal

from tomville.actions import callers
from tomville.actions.context import Context
from tomville.actions.declare import LOCAL, action
from tomville.apps.pets import checking, editing, gallery, packs, playing, shelf, starters
from tomville.art.pets import AVATAR
from tomville.art.sprite_files import MOST_CELLS
from tomville.art.sprites import STYLES, style_of
from tomville.art.themes import fault_of
from tomville.base.errors import Problem, WrongUsage
from tomville.store import journal

Result = dict[str, Any]
Style = Annotated[Literal["emoji", "ascii", "blocks"] | None, "How to draw, if not as the office does"]
Fps = Annotated[int | None, "Frames a second in a terminal; 0 for a still picture", LOCAL]
Force = Annotated[bool, "Replace files that are there"]

_USUAL_FPS = 5


@action(
    "pets list",
    text=gallery.list_text,
    art=gallery.list_art,
    remote=True,
    examples=("tmv pets list", "tmv pets list --style ascii"),
)
def list_pets(
    ctx: Context,
    *,
    style: Style = None,
    fps: Fps = None,
    portraits: Annotated[bool, "With --json, add each one's picture as rows of colours"] = False,
) -> Result:
    """Show every pet, built in and your own."""
    wardrobe, drawn_in = shelf.wardrobe(), style or ctx.settings["style"]
    own, pets = wardrobe.own(), []
    for name in wardrobe.names():
        sprite = wardrobe.sprite(name, drawn_in)
        styles = list(dict.fromkeys(style_of(path.name) for path in wardrobe.files(name)))
        pets.append(
            {
                "name": name,
                "own": name in own,
                "styles": styles,
                "width": sprite.width,
                "height": sprite.height,
            }
            | ({"portrait": editing.portrait(name)} if portraits else {})
        )
    for complaint in wardrobe.complaints:
        ctx.dialogue.tell(complaint)
    return {"pets": pets} | _showing(ctx, drawn_in, fps)


@action(
    "pets show",
    text=gallery.pet_text,
    art=gallery.pet_art,
    remote=True,
    examples=("tmv pets show fox", "tmv pets show cat --style emoji --fps 10"),
)
def show(
    ctx: Context,
    name: Annotated[str, "A pet, or an avatar's DNA"],
    *,
    style: Style = None,
    small: Annotated[bool, "As a crowded office draws it"] = False,
    fps: Fps = None,
) -> Result:
    """Show one pet's frames and palette."""
    shelf.check_known(name, or_dna=True)
    wardrobe = shelf.wardrobe()
    files = wardrobe.files(name)
    # Whoever has drawn this pet wants to see that drawing.
    own = {style_of(path.name) for path in files if path.is_relative_to(wardrobe.folder)}
    own_styles = [each for each in STYLES if each in own]
    usual = ctx.settings["style"]
    drawn_in = style or (usual if usual in own_styles or not own_styles else own_styles[-1])
    sprite = wardrobe.sprite(name, drawn_in, small=small)
    for complaint in wardrobe.complaints:
        ctx.dialogue.tell(complaint)
    return {
        "name": name,
        "files": list(map(str, files)),
        "small": small,
        "width": sprite.width,
        "height": sprite.height,
        "palette": dict(sprite.palette),
        "poses": {
            pose: [[run._asdict() for run in frame] for frame in loop] for pose, loop in sprite.poses.items()
        },
    } | _showing(ctx, drawn_in, fps)


@action(
    "pets new",
    text=shelf.kept_text,
    who="owner",
    writes="outside",
    remote=True,
    examples=("tmv pets new tiger --from cat", "tmv pets new blob --size 2x3"),
)
def new(
    ctx: Context,
    name: Annotated[str, "The new pet's name"],
    *,
    from_: Annotated[str | None, "A pet to copy, in all its styles"] = None,
    size: Annotated[str | None, "Tiles × rows of a pet to draw in pixels (4x4 if left out)"] = None,
    force: Force = False,
) -> Result:
    """Make a pet's files for you to edit."""
    if from_ is not None and size is not None:
        raise WrongUsage("A copy keeps its size, so give --from or --size, not both.")
    files = starters.blank(size or "4x4") if from_ is None else starters.copy_of(from_)
    return shelf.keep(ctx, {name: files}, force=force)


@action(
    "pets drawing",
    text=lambda opened: json.dumps(opened["drawing"], indent=1),
    remote=True,
    examples=("tmv pets drawing fox",),
)
def drawing(ctx: Context, name: Annotated[str, "A pet, or an avatar's DNA"]) -> Result:
    """Print a pet's pixels as JSON, as the browser's editor opens them."""
    opened = editing.opened(name)
    for note in opened["notes"]:
        ctx.dialogue.tell(note)
    return opened


@action(
    "pets save",
    text=editing.saved_text,
    who="owner",
    writes="outside",
    remote=True,
    examples=("""tmv pets save dot '{"palette": {"A": "agent"}, "blocks": {"standing": [["AA", "AA"]]}}'""",),
)
def save(
    ctx: Context,
    name: Annotated[str, "The pet's name"],
    drawing: Annotated[str, "JSON, as `pets drawing` prints it"],
    *,
    force: Annotated[bool, "Replace the pet of that name"] = False,
) -> Result:
    """Write a pet's pixels as its sprite files, as the browser's editor does.

    A file that was written by hand is first copied to a .bak file beside it.
    """
    return editing.save(ctx, name, drawing, force=force)


@action(
    "pets wear",
    text=lambda worn: f"{worn['agent']} wears {worn['pet']}.",
    who="owner",
    writes="outside",
    remote=True,
    examples=("tmv pets wear codex1 fox",),
)
def wear(
    ctx: Context,
    agent: Annotated[str, "Who gets it"],
    pet: Annotated[str, "A pet, an avatar's DNA, or `avatar` for the agent's own"],
) -> Result:
    """Give an agent a pet."""
    from tomville.config import writing

    ctx.require_ville()
    callers.check_member(ctx, agent)
    if pet != AVATAR:
        shelf.check_known(pet, or_dna=True)
    key = f"pets.{agent}.sprite"
    if (source := ctx.settings.source(key)) in ("option", "environment"):
        raise Problem("overridden", f"This run's {source} chooses {agent}'s pet. Start again without it.")
    file = ctx.ville.settings_file if key in ctx.settings.project.values else ctx.settings_file
    if not ctx.dry_run:
        writing.save(ctx.ville, file, {key: pet})
        ctx.refresh_settings()
        with ctx.store.transaction():
            journal.record(ctx.store, "pet.worn", {"agent": agent, "pet": pet})
    return {"agent": agent, "pet": pet, "file": str(file)}


@action(
    "pets check",
    text=checking.report_text,
    failed=lambda checked: not checked["ok"],
    remote=True,
    examples=("tmv pets check fox", "tmv pets check ./owl/blocks.txt"),
)
def check(
    _: Context, name: Annotated[str | None, "A pet or a file; all your own pets if left out", LOCAL] = None
) -> Result:
    """Find the mistakes in a pet's files, by line and column."""
    return checking.report(name)


@action(
    "pets import",
    text=shelf.kept_text,
    who="owner",
    writes="outside",
    examples=(
        "tmv pets import cat.png --frames 4 --size 8x8 --name ginger",
        "tmv pets import owl.png --poses standing,walking,sleeping",
    ),
)
def import_sheet(
    ctx: Context,
    sheet: Annotated[str, "A PNG image, with the frames side by side"],
    *,
    frames: Annotated[int | None, "How many are side by side, if their shape does not tell"] = None,
    size: Annotated[str | None, "The pet's width × height in pixels, to scale the frames down to"] = None,
    poses: Annotated[str, "The pose of each row of frames, with commas between"] = "walking",
    name: Annotated[str | None, "The pet's name, if not the file's"] = None,
    force: Force = False,
) -> Result:
    """Turn a PNG sprite sheet into a pet in block pixels."""
    from tomville.apps.pets import sheets

    path = Path(os.path.expanduser(sheet))
    pixels = (
        starters.size_of(size, "width × height in pixels", (MOST_CELLS, 2 * MOST_CELLS)) if size else None
    )
    text = sheets.pet_from(path, [pose.strip().lower() for pose in poses.split(",")], frames, pixels)
    return shelf.keep(ctx, {name or "-".join(path.stem.split()): {"blocks.txt": text}}, force=force)


@action(
    "pets install",
    text=shelf.kept_text,
    who="owner",
    writes="outside",
    examples=("tmv pets install ./pet-pack", "tmv pets install https://example.com/pets.git --only owl"),
)
def install(
    ctx: Context,
    source: Annotated[str, "A folder or a git URL, of one pet or of several"],
    *,
    only: Annotated[list[str] | None, "Install this pet alone; repeat it for more"] = None,
    force: Force = False,
) -> Result:
    """Install pets from a folder or a git repository.

    Only sprite files are copied, once all of them have passed the check. Links are passed over.
    """
    if ctx.dry_run and packs.is_url(source):
        ctx.dialogue.tell("A dry run fetches nothing, so it cannot tell which pets are there.")
        return shelf.keep(ctx, {}, force=force)
    return shelf.keep(ctx, packs.pets_in(source, only or []), force=force)


def _showing(ctx: Context, style: str, fps: int | None) -> Result:
    if fault := fault_of(ctx.settings["theme"]):
        ctx.dialogue.tell(fault)
    return {"style": style, "theme": ctx.settings["theme"], "fps": playing.chosen_fps(ctx, fps, _USUAL_FPS)}
