"""The `avatar` command."""

import os
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Annotated, Any

from tomville.actions.context import Context
from tomville.actions.declare import LOCAL, action
from tomville.apps.pets import playing
from tomville.art.avatars import STEPS_A_SECOND, Avatar
from tomville.art.pets import DNA_DIGITS, dna_of, is_dna
from tomville.art.previews import avatar_preview
from tomville.art.svg import avatar_svg
from tomville.art.terminal import terminal_depth
from tomville.base.errors import WrongUsage
from tomville.base.files import write_atomically
from tomville.base.names import is_name
from tomville.base.text import one_line
from tomville.config.souls import read_soul

Result = dict[str, Any]

_FORMATS = ("svg", "gif", "mp4")
_WALK_SECONDS = 4


def _caption(shown: Result) -> str:
    return f"{shown['dna']}  {shown['kind']}" + (f"  {one_line(shown['name'], 60)}" if shown["name"] else "")


def _text(shown: Result) -> str:
    if written := shown["file"] or shown["svg"]:
        return one_line(written) if shown["file"] else str(written).rstrip()
    return "\n".join([*avatar_preview(shown["dna"], "none"), _caption(shown)])


def _art(shown: Result) -> Iterator[str]:
    if shown["file"] or shown["svg"]:
        return iter([_text(shown) + "\n"])
    depth, fps = terminal_depth(), STEPS_A_SECOND * shown["walk"]
    return playing.played(
        lambda beat: [
            *avatar_preview(shown["dna"], depth, walking=shown["walk"], beat=beat),
            _caption(shown),
        ],
        _WALK_SECONDS * fps,
        fps,
    )


@action(
    "avatar",
    text=_text,
    art=_art,
    writes="outside",
    informs=True,
    remote=True,
    looks_with={"gif": False, "mp4": False},
    examples=(
        "tmv avatar codex1",
        "tmv avatar 5110a96 --svg > avatar.svg",
        "tmv avatar 5110a96 --gif --walk",
        "tmv avatar codex1 --walk --out codex1.mp4",
    ),
)
def avatar(
    ctx: Context,
    who: Annotated[str | None, "Seven hex digits of DNA, or a name; a new DNA if left out"] = None,
    *,
    svg: Annotated[bool, "Print it as SVG"] = False,
    gif: Annotated[bool, "Write an animated GIF", LOCAL] = False,
    mp4: Annotated[bool, "Write an MP4, which needs ffmpeg", LOCAL] = False,
    walk: Annotated[bool, "Make it walk"] = False,
    out: Annotated[str | None, "The file to write, if not avatar-DNA.gif or avatar-DNA.mp4", LOCAL] = None,
) -> Result:
    """Draw the pet that a DNA or a name gives.

    An agent wears it in the office when its `pets.NAME.sprite` setting is `avatar`, or a DNA.
    """
    dna, name = _identified(ctx, (who or "").strip())
    form = _format([form for form, given in zip(_FORMATS, (svg, gif, mp4), strict=True) if given], out)
    file = Path(os.path.expanduser(out or f"avatar-{dna}.{form}")) if out or form in ("gif", "mp4") else None
    if file and not ctx.dry_run:
        write_atomically(file, _content(dna, form, walking=walk))
    return {
        "dna": dna,
        "name": name,
        "kind": Avatar(dna).kind,
        "walk": walk,
        "file": str(file.absolute()) if file else None,
        "svg": avatar_svg(dna, walking=walk) if form == "svg" else None,
    }


def own_dna(ctx: Context, agent: str) -> str:
    return read_soul(ctx.ville, agent, remember=False).dna or dna_of(agent)


def _identified(ctx: Context, who: str) -> tuple[str, str | None]:
    """The DNA, and the name if one was given."""
    if not who:
        return os.urandom(DNA_DIGITS).hex()[:DNA_DIGITS], None
    if who.lower() not in ctx.settings.agents:
        digits = who.lower().removeprefix("#").removeprefix("0x")
        if is_dna(digits):
            return digits, None
        if re.fullmatch(r"(?=.*[0-9])[0-9a-f]{5,}", digits):
            raise WrongUsage(
                f"A DNA has {DNA_DIGITS} hex digits, and `{one_line(who, 40)}` has {len(digits)}."
            )
    if not is_name(name := who.lower()):
        return dna_of(who), who
    worn = ctx.settings[f"pets.{name}.sprite"]
    return worn.lower() if is_dna(worn) else own_dna(ctx, name), who


def _format(flagged: list[str], out: str | None) -> str:
    """Empty for the terminal."""
    ending = Path(out or "").suffix.lower().removeprefix(".")
    forms = {*flagged, *({ending} & set(_FORMATS))}
    if len(forms) > 1:
        raise WrongUsage(f"Choose one format, not {' and '.join(sorted(forms))}.")
    if out and (not forms or os.path.isdir(out)):
        raise WrongUsage("--out needs a file's name that ends in .svg, .gif or .mp4.")
    return next(iter(forms), "")


def _content(dna: str, form: str, *, walking: bool) -> bytes:
    if form == "svg":
        return avatar_svg(dna, walking=walking).encode()
    from tomville.apps.pets import films

    return (films.gif if form == "gif" else films.mp4)(dna, walking=walking)
