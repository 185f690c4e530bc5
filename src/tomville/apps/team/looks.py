"""The questions of `tmv new` about pets and colours, each after a preview of its choices."""

from collections.abc import Callable, Sequence

from tomville.actions.context import Context
from tomville.actions.declare import Art
from tomville.apps.pets import playing, shelf
from tomville.apps.pets.avatar import own_dna
from tomville.apps.team import calibration, interview
from tomville.apps.team.plan import Member, own_choice
from tomville.art.frames import Sprite
from tomville.art.pets import AVATAR, PETS, default_pet, is_dna
from tomville.art.previews import pet_preview, theme_preview
from tomville.art.sprites import STYLES
from tomville.art.terminal import terminal_depth
from tomville.art.themes import fault_of, load_theme, theme_names, theme_or_default
from tomville.base.errors import WrongUsage


def ask_pets(ctx: Context, team: list[Member]) -> list[Member]:
    wardrobe = shelf.wardrobe()
    _show_pets(ctx, {pet: wardrobe.sprite(pet, "blocks") for pet in wardrobe.names()})
    ctx.dialogue.tell(f"Or `{AVATAR}`, for a pet of its own that grows from the agent's name.")
    pets: list[str] = []
    choices = [*wardrobe.names(), AVATAR]
    for member in team:
        free = next((pet for pet in PETS if pet not in pets), default_pet(len(pets)))
        own = own_choice(ctx, f"pets.{member.name}.sprite") or ""
        default = own if own in choices or is_dna(own) else free
        pets.append(_choose(ctx, f"  {member.name}'s pet:", default, choices, is_dna))
    team = [member._replace(pet=pet) for member, pet in zip(team, pets, strict=True)]
    worn = {each.name: own_dna(ctx, each.name) if each.pet == AVATAR else each.pet for each in team}
    _show_pets(ctx, {name: wardrobe.sprite(pet, "blocks") for name, pet in worn.items()})
    return team


def ask_looks(ctx: Context) -> dict[str, str]:
    """The settings to save. A style is always among them, since that marks the font as checked."""
    wardrobe, emoji_fit = shelf.wardrobe(), calibration.ask_whether_emoji_fit(ctx)
    styles = [style for style in STYLES if emoji_fit or style != "emoji"]
    suited = ctx.settings["style"] if ctx.settings["style"] in styles else "ascii"
    _show_pets(ctx, {style: wardrobe.sprite(default_pet(0), style) for style in styles})
    style = _choose(ctx, "The pets' style:", suited, styles)
    themes = {name: load_theme(name) for name in theme_names() if not fault_of(name)}
    if (depth := terminal_depth()) != "none":
        _show(ctx, theme_preview(list(themes.values()), wardrobe, style, depth, playing.columns()))
    present = ctx.settings["theme"]
    question = f"The theme ({', '.join(themes)}):"
    theme = _choose(ctx, question, present if present in themes else next(iter(themes)), list(themes))
    return {"style": style} | ({} if theme == present else {"theme": theme})


def _choose(
    ctx: Context,
    question: str,
    default: str,
    choices: Sequence[str],
    also: Callable[[str], bool] | None = None,
) -> str:
    by_lower_case = {choice.lower(): choice for choice in choices}

    def check(answer: str) -> None:
        if answer not in by_lower_case and not (also and also(answer)):
            raise WrongUsage(f"Choose one of: {', '.join(choices)}.")

    answer = interview.ask_word(ctx, question, default, check)
    return by_lower_case.get(answer, answer)


def _show_pets(ctx: Context, sprites: dict[str, Sprite]) -> None:
    theme = theme_or_default(ctx.settings["theme"])
    _show(ctx, pet_preview(sprites, theme, terminal_depth(), playing.columns()))


def _show(ctx: Context, lines: list[str]) -> None:
    ctx.dialogue.tell(Art("\n".join(lines)))
