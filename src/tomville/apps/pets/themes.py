"""Look at the office's colour themes."""

from collections.abc import Iterator
from typing import Annotated, Any

from tomville.actions.context import Context
from tomville.actions.declare import action
from tomville.apps.pets import gallery, playing, shelf
from tomville.art.previews import theme_preview
from tomville.art.terminal import Depth, terminal_depth
from tomville.art.themes import fault_of, load_theme, own_themes, theme_names
from tomville.base.text import aligned, one_line

Result = dict[str, Any]


def _list_text(themes: list[Result]) -> str:
    rows = [
        ["*" * each["current"], each["name"], one_line(each["error"] or each["file"] or "built in")]
        for each in themes
    ]
    return "\n".join(aligned(rows))


def _list_art(themes: list[Result]) -> Iterator[str]:
    if (depth := terminal_depth()) != "none":
        sound = [load_theme(each["name"]) for each in themes if not each["error"]]
        yield playing.still([*theme_preview(sound, shelf.wardrobe(), "blocks", depth, playing.columns()), ""])
    yield _list_text(themes) + "\n"


@action("theme list", text=_list_text, art=_list_art, remote=True, examples=("tmv theme list",))
def list_themes(ctx: Context) -> list[Result]:
    """Preview every theme, built in and your own."""
    own = own_themes()
    return [
        {
            "name": name,
            "current": name == ctx.settings["theme"],
            "file": str(own[name]) if name in own else None,
            "error": fault_of(name),
        }
        for name in theme_names()
    ]


def _colour_lines(theme: Result, depth: Depth, columns: int) -> list[str]:
    agents = {f"agent {number}": colour for number, colour in enumerate(theme["agents"], 1)}
    return gallery.swatches(theme["colours"] | agents, depth, columns)


@action(
    "theme show",
    text=lambda theme: "\n".join(_colour_lines(theme, "none", gallery.PLAIN_COLUMNS)),
    art=lambda theme: iter([playing.still(_colour_lines(theme, terminal_depth(), playing.columns()))]),
    remote=True,
    examples=("tmv theme show night",),
)
def show(ctx: Context, name: Annotated[str | None, "A theme, if not the present one"] = None) -> Result:
    """Show a theme's colours, by the names that a theme file uses."""
    theme = load_theme(name or ctx.settings["theme"])
    return {"name": theme.name, "colours": theme.colours, "agents": theme.agents, "shades": theme.shades}
