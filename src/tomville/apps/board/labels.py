"""The board's labels in the repository."""

from urllib.parse import quote

from tomville.actions.context import Context
from tomville.apps.board import tags
from tomville.base.errors import Problem
from tomville.boards.github import holders, issues
from tomville.boards.github.api import PAGE, GitHub, Refused
from tomville.boards.github.issues import Item

_EXISTS = 422


def listed(github: GitHub) -> list[Item]:
    return list(github.every_again(f"/labels?per_page={PAGE}"))


def missing(ctx: Context, github: GitHub) -> list[str]:
    present = listed(github)
    signatures = holders.Signatures(tags.own_tag(ctx), holders.signers_of(present))
    wanted = [*issues.COLOURS, *(f"agent:{signatures.label_of(name)}" for name in ctx.settings.agents)]
    names = {label["name"].lower() for label in present}
    return [name for name in wanted if name not in names]


def make_missing(ctx: Context, github: GitHub) -> list[str]:
    try:
        wanted = missing(ctx, github)
        for name in [] if ctx.dry_run else wanted:
            is_an_agents = issues.agent_in(name)
            _make(github, name, holders.signature(tags.own_tag(ctx)) if is_an_agents else "Tomville's board")
    except Refused as refusal:
        raise Problem(
            refusal.code,
            f"GitHub refused labels in {github.repo}: {refusal.message}. They need write access.",
        ) from None
    return wanted


def sign(github: GitHub, tag: str, name: str) -> dict[str, str]:
    """Sees that one of this ville's agents has a label of its own. Returns every label's signer."""
    # Another ville may take the plain name in between, which takes one more turn.
    for _ in range(2):
        present = listed(github)
        signatures = holders.Signatures(tag, holders.signers_of(present))
        label = signatures.label_of(name)
        if label in signatures.signers:
            return signatures.signers
        found = next((each for each in present if issues.agent_in(each["name"]) == label), None)
        try:
            if found:
                path = f"/labels/{quote(found['name'], safe='')}"
                github.send("PATCH", path, {"description": holders.signature(tag)})
            else:
                _make(github, f"agent:{label}", holders.signature(tag))
        except Refused as refusal:
            if refusal.status != _EXISTS:
                # It has no write access, which is reported when the issue's labels are dropped too.
                return signatures.signers
    return holders.signers_of(listed(github))


def _make(github: GitHub, name: str, description: str) -> None:
    colour = issues.COLOURS.get(name, issues.AGENT_COLOUR)
    github.send("POST", "/labels", {"name": name, "color": colour, "description": description})
