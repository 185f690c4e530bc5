"""Making a ville."""

from pathlib import Path
from typing import Annotated, Any, Literal

from tomville.actions import callers
from tomville.actions.context import Context
from tomville.actions.declare import action
from tomville.actions.perform import perform_action
from tomville.apps.team import interview, plan, rule_files, rules, worktrees
from tomville.apps.team.up import up
from tomville.base.errors import Problem, WrongUsage
from tomville.base.files import write_atomically
from tomville.base.text import aligned, one_line
from tomville.config import writing
from tomville.config.reading import read_text
from tomville.runtimes.commands import is_installed

_HEADING = "# How each agent of this ville runs. Fit to commit; `tmv config show` lists every setting.\n"


def _created_text(ville: dict[str, Any]) -> str:
    rows = [[each["name"], each["kind"], each["role"], each["place"]] for each in ville["agents"]]
    next_step = [] if ville["started"] else ["Start the team with `tmv up`."]
    return "\n".join([f"{ville['name']} is in {ville['file']}", *aligned(rows, "  "), *next_step])


@action(
    "new",
    who="lead_or_newcomer",
    writes="outside",
    text=_created_text,
    examples=("tmv new", "tmv new --yes", "tmv new --yes --agent boss=claude --agent dev=codex:worktree"),
)
def new(
    ctx: Context,
    name: Annotated[str | None, "The ville's name"] = None,
    *,
    yes: Annotated[bool, "Ask nothing, and start no agent"] = False,
    agent: Annotated[list[str] | None, "NAME=KIND[:PLACE]; repeat it for each agent, the lead first"] = None,
    board: Annotated[Literal["local"], "Where the board is kept"] = "local",
    no_rules: Annotated[bool, "Leave AGENTS.md and CLAUDE.md alone"] = False,
    no_start: Annotated[bool, "Do not offer to start the team"] = False,
    force: Annotated[bool, "Replace the team of a ville that exists; its board and messages stay"] = False,
) -> dict[str, Any]:
    """Make a ville for this project.

    It writes .tomville/ville.toml, and puts the team rules between markers in AGENTS.md and CLAUDE.md.
    """
    ville = ctx.ville
    _check_site(ctx, force)
    asks = not yes and not ctx.dry_run
    if asks and not ctx.dialogue.can_ask:
        raise WrongUsage("There is no terminal to ask questions in. Add --yes to take the defaults.")
    rule_contents = {} if no_rules else rule_files.planned(ville, rules.team_rules(ctx))
    team = plan.named_team(ctx, agent) if agent else plan.default_team(ctx)
    values: dict[str, Any] = {"name": one_line(name or f"{ville.root.name} ville", 100)}
    if asks:
        values["name"] = name or ctx.dialogue.ask("The ville's name:", values["name"])
        team = team if agent else interview.ask_team(ctx, team)
        style = interview.ask_style(ctx)
        # The font is this machine's, so the answer goes into the user's own file.
        if (style == "emoji") != (ctx.settings["style"] == "emoji"):
            writing.save(ville, ctx.settings_file, {"style": style})
    values |= {"board.source": board} | plan.settings_of(team)
    for kind in sorted({member.kind for member in team}):
        if not is_installed(kind):
            ctx.dialogue.tell(f"{kind} is not installed yet; `tmv doctor` says how to get it.")
    if not ctx.dry_run:
        _write(ctx, values, rule_contents)
    starts = asks and not no_start and ctx.dialogue.confirm("Start the team now?", default=True)
    if starts:
        ctx.dialogue.tell(up.text(perform_action(ctx, up, {})))
    agents = [
        {
            "name": each.name,
            "kind": each.kind,
            "model": each.model,
            "place": each.place,
            "role": each.role or ("worker" if at else "lead"),
        }
        for at, each in enumerate(team)
    ]
    return {
        "name": values["name"],
        "project": str(ville.root),
        "file": str(ville.settings_file),
        "agents": agents,
        "started": starts,
    }


def _check_site(ctx: Context, force: bool) -> None:
    ville = ctx.ville
    if ville.exists():
        callers.check_allowed(ctx, "owner", "replace a ville's team")
        if not force:
            raise Problem(
                "ville_exists",
                f"There is a ville already: {ville.settings_file}. Edit that file, "
                "or replace its team with --force.",
            )
    elif not ville.root.is_dir():
        raise Problem("no_folder", f"{ville.root} is not in the main checkout. Run `tmv new` there.")


def _write(ctx: Context, values: dict[str, Any], rule_contents: dict[Path, bytes]) -> None:
    ville = ctx.ville
    kept = (
        writing.without_tables(read_text(ville.settings_file), ("agents", "pets"))
        if ville.exists()
        else _HEADING
    )
    writing.save(ville, ville.settings_file, values, start_from=kept)
    for path, content in rule_contents.items():
        write_atomically(path, content)
    ctx.refresh_settings()
    ctx.store.changed()
    worktrees.exclude_locally(ville, ("/notes/", "/.claude/settings.local.json"))
