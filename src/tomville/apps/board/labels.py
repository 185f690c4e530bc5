"""The board's labels in the repository."""

from tomville.actions.context import Context
from tomville.base.errors import Problem
from tomville.boards.github import issues
from tomville.boards.github.api import PAGE, GitHub, Refused


def missing(ctx: Context, github: GitHub) -> dict[str, str]:
    """By name, with their colours."""
    present = {label["name"].lower() for label in github.every(f"/labels?per_page={PAGE}")}
    return {
        name: colour for name, colour in issues.labels_for(ctx.settings.agents).items() if name not in present
    }


def make_missing(ctx: Context, github: GitHub) -> list[str]:
    try:
        wanted = missing(ctx, github)
        for name, colour in {} if ctx.dry_run else wanted.items():
            github.send("POST", "/labels", {"name": name, "color": colour, "description": "Tomville's board"})
    except Refused as refusal:
        raise Problem(
            refusal.code,
            f"GitHub refused labels in {github.repo}: {refusal.message}. They need write access.",
        ) from None
    return list(wanted)
