"""Making a ville."""

from typing import Annotated, Any

from tomville.actions import callers, registry
from tomville.actions.context import Context
from tomville.actions.declare import Bare, action
from tomville.actions.perform import perform, perform_action
from tomville.apps.agents import shapes
from tomville.apps.team import (
    board_interview,
    calibration,
    interview,
    looks,
    plan,
    rule_files,
    rules,
    secretary,
    soul_files,
    templates,
)
from tomville.apps.team.plan import Member
from tomville.base import excluding
from tomville.base.errors import Problem, WrongUsage, describe
from tomville.base.text import aligned, one_line
from tomville.config import writing
from tomville.config.declared import SHAPES
from tomville.config.editing import without_tables
from tomville.config.reading import read_text
from tomville.config.settings import Settings, typed_value

_HEADING = "# How each agent of this ville runs. Fit to commit; `tmv config show` lists every setting.\n"
_NAME_CHARACTERS = 100


def _created_text(ville: dict[str, Any]) -> str:
    rows = [[each["name"], each["kind"], each["role"], each["place"]] for each in ville["agents"]]
    next_step = [] if ville["started"] else ["Start the team with `tmv up`."]
    heading = f"{ville['name']} is in {ville['file']}, and its board is {ville['board']}"
    return "\n".join([heading, *aligned(rows, "  "), *next_step])


@action(
    "new",
    who="lead_or_newcomer",
    writes="outside",
    text=_created_text,
    examples=(
        "tmv new",
        "tmv new --template startup",
        "tmv new --yes --team pipeline",
        "tmv new --yes --agent boss=claude --agent dev=codex:worktree",
    ),
)
def new(
    ctx: Context,
    name: Annotated[str | None, "The ville's name"] = None,
    *,
    yes: Annotated[bool, "Ask nothing, and start no agent"] = False,
    template: Annotated[
        str | None, "A ready-made team with souls: developers or startup", Bare(templates.ASK)
    ] = None,
    team: Annotated[str | None, f"Its shape: {', '.join(SHAPES)}"] = None,
    agent: Annotated[list[str] | None, "NAME=KIND[:PLACE]; repeat it for each agent, the lead first"] = None,
    board: Annotated[str | None, "github, tasks-md, local or a .md file; else what suits the project"] = None,
    claude_settings: Annotated[
        str | None, "Put the hooks for a hand-started Claude Code in this file"
    ] = None,
    no_rules: Annotated[bool, "Leave AGENTS.md and CLAUDE.md alone"] = False,
    no_start: Annotated[bool, "Do not offer to start the team"] = False,
    force: Annotated[bool, "Replace the team of a ville that exists; its board and messages stay"] = False,
) -> dict[str, Any]:
    """Make a ville for this project.

    It writes .tomville/ville.toml, and puts the team rules between markers in AGENTS.md and CLAUDE.md.
    """
    _check_site(ctx, force)
    asks = not yes and not ctx.dry_run
    if asks and not ctx.dialogue.can_ask:
        raise WrongUsage("There is no terminal to ask questions in. Add --yes to take the defaults.")
    _check_files(ctx, no_rules, claude_settings)
    if template and (team or agent):
        raise WrongUsage("A template is a whole team, so leave out --team and --agent.")
    ready = templates.chosen(ctx, template, may_ask=asks) if template else templates.Template([], {}, {})
    shape = typed_value("team.shape", team or ("lead" if template else ctx.settings["team.shape"]))
    members = plan.named_team(ctx, shape, agent) if agent else ready.members or plan.default_team(ctx, shape)
    title = one_line(name or "") or ctx.settings["name"] or f"{ctx.ville.root.name} ville"
    if board:
        # Only to refuse a wrong one before the first question.
        typed_value("board.source", board)
    if asks:
        title = title if name else ctx.dialogue.ask("The ville's name:", title)
        if not agent and not template:
            shape = shape if team else interview.ask_shape(ctx, shape)
            members = looks.ask_pets(ctx, interview.ask_team(ctx, shape))
        members = interview.ask_about_sandboxes(ctx, members) if ctx.by_owner else members
    of_board = board_interview.settings_of_board(ctx, board, asks=asks)
    chosen_looks = looks.ask_looks(ctx) if asks else {}
    values = {"name": one_line(title, _NAME_CHARACTERS)} | plan.settings_of(ctx, shape, members)
    values |= ready.settings
    if not ctx.dry_run:
        secretaries = {each.name: secretary.SOUL for each in members if each.role == "secretary"}
        for member, soul in (secretaries | ready.souls).items():
            soul_files.write(ctx.ville, member, soul)
        _write(ctx, values | of_board, no_rules)
        board_interview.prepare_board(ctx, asks=asks)
    for key, value in chosen_looks.items():
        writing.save(ctx.ville, calibration.file_for(ctx, key), {key: value})
    if claude_settings:
        perform(ctx, "setup", part="hooks", claude_settings=claude_settings)
    if asks and ctx.dialogue.confirm("Connect a Telegram chat to this ville?", default=False):
        _follow_with(ctx, "telegram setup")
    obstacles = plan.obstacles(ctx, members)
    for obstacle in obstacles:
        ctx.dialogue.tell(obstacle)
    starts = asks and not no_start and ctx.dialogue.confirm("Start the team now?", default=not obstacles)
    return {
        "name": values["name"],
        "shape": shape,
        "board": of_board.get("board.source") or ctx.settings["board.source"],
        "project": str(ctx.ville.root),
        "file": str(ctx.ville.settings_file),
        "agents": _entries(ctx, values, members),
        "started": starts and _follow_with(ctx, "up"),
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


def _check_files(ctx: Context, no_rules: bool, claude_settings: str | None) -> None:
    """Whatever would be refused is refused before the first question."""
    try:
        if not no_rules:
            rule_files.with_rules(ctx.ville, "")
    except Problem as problem:
        raise Problem(problem.code, f"{problem.message} With --no-rules it is not needed.") from None
    if claude_settings:
        trial = ctx.reopened()
        trial.dry_run = True
        perform(trial, "setup", part="hooks", claude_settings=claude_settings)


def _write(ctx: Context, values: dict[str, Any], no_rules: bool) -> None:
    ville = ctx.ville
    kept = without_tables(read_text(ville.settings_file), ("agents", "pets")) if ville.exists() else _HEADING
    stale: dict[str, Any] = {"team.stages": []} if ctx.settings["team.stages"] else {}
    writing.save(ville, ville.settings_file, stale | values, start_from=kept)
    ctx.refresh_settings()
    if not no_rules:
        rule_files.write(ville, rule_files.with_rules(ville, rules.team_rules(ctx)))
    excluding.exclude_locally(ville, (excluding.NOTES, "/.claude/settings.local.json"))
    ctx.require_store()


def _follow_with(ctx: Context, command: str) -> bool:
    """Whether it worked. The ville is saved by now, so a failure or Ctrl-C ends this step only."""
    try:
        step = registry.find(command)
        result = perform_action(ctx, step, {})
    except Problem as problem:
        cause = problem.message
    except OSError as error:
        cause = f"{describe(error)}."
    except KeyboardInterrupt:
        cause = "\nStopped."
    else:
        ctx.dialogue.tell(step.text(result))
        return not (step.failed and step.failed(result))
    ctx.dialogue.tell(f"{cause}\nThe ville is saved. `tmv {command}` tries this step again.")
    return False


def _entries(ctx: Context, values: dict[str, Any], members: list[Member]) -> list[dict[str, str]]:
    # A dry run has saved nothing, so the roles are worked out from what it would have saved.
    planned = ctx.reopened()
    planned.settings = Settings(ctx.ville, ctx.settings_file, {"team.stages": []} | values)
    planned.settings.agents = [member.name for member in members]
    return [
        {
            "name": member.name,
            "kind": member.kind,
            "model": member.model,
            "place": member.place,
            "role": shapes.role_of(planned, member.name),
        }
        for member in members
    ]
