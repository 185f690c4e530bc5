"""The ladder: how much of what agents ask Tomville takes on. Every surface words it from here."""

from pathlib import Path
from typing import Literal, NamedTuple

from tomville.actions.context import Context
from tomville.base.errors import Problem
from tomville.base.files import read_record, write_record
from tomville.base.paths import Ville

Mode = Literal["off", "notify", "full", "all"]


class Rung(NamedTuple):
    name: Mode
    meaning: str
    holds: bool


RUNGS = (
    Rung("off", "Requests are neither announced nor held. Status and messages go on.", False),
    Rung("notify", "Requests are announced, and you answer them at the agent's terminal.", False),
    Rung("full", "Claude's requests can also be answered from here. The first answer wins.", True),
    Rung(
        "all", "Sub-agents' and Codex's can too, but their terminal dialog waits while they are held.", True
    ),
)
DEFAULT: Mode = "notify"


def current(ville: Ville) -> Mode:
    """Read afresh at every decision, from where no sandboxed agent can write."""
    saved = read_record(_file(ville)).get("mode")
    return next((rung.name for rung in RUNGS if rung.name == saved), DEFAULT)


def of_machine(ctx: Context, machine: str | None) -> str:
    """As it was last heard; with no machine, this ville's own."""
    if not machine:
        return current(ctx.ville)
    from tomville.apps.agents import elsewhere

    return str(elsewhere.link(ctx, machine)["seen"]["mode"])


def announces(ctx: Context, machine: str | None) -> bool:
    """Whether a request or a blocked agent may ring. `off` here quiets every machine's too."""
    return "off" not in (current(ctx.ville), of_machine(ctx, machine))


def choose(ville: Ville, mode: Mode) -> None:
    ville.private.mkdir(mode=0o700, parents=True, exist_ok=True)
    write_record(_file(ville), {"mode": mode})


def holds(mode: Mode, *, hides_dialog: bool) -> bool:
    return mode == "all" or (mode == "full" and not hides_dialog)


def holds_any(mode: Mode) -> bool:
    return holds(mode, hides_dialog=False)


def may_answer(ctx: Context, surface: str) -> bool:
    """A phone can be lost or lent, so it answers requests only once the owner has said that it may."""
    return surface != "telegram" or bool(ctx.settings["telegram.approvals"])


def check_may_answer(ctx: Context) -> None:
    if not may_answer(ctx, ctx.dialogue.surface):
        raise Problem(
            "approvals_off",
            "Approvals from the phone are off, so it can neither answer requests nor hold them. "
            "At the computer: tmv config set telegram.approvals true",
        )


def _file(ville: Ville) -> Path:
    return ville.private / "mode.json"
