"""List and install skills."""

import os
import re
from pathlib import Path
from typing import Annotated, Any

from tomville.actions import callers
from tomville.actions.context import Context
from tomville.actions.declare import Short, action
from tomville.apps.skills import finding, own
from tomville.base.errors import Problem, WrongUsage
from tomville.base.text import aligned, one_line, suggestion
from tomville.base.urls import without_login
from tomville.store import journal

Record = dict[str, Any]
InHome = Annotated[bool, "In your home folder, for every project. Only the owner", Short("-g")]


def _list_text(skills: list[Record]) -> str:
    rows = [
        [
            skill["name"],
            skill["scope"],
            " ".join(skill["folders"]),
            f"✖ {skill['problem']}" if skill["problem"] else one_line(skill["description"], 100),
        ]
        for skill in skills
    ]
    return "\n".join(aligned(rows)) or "No skills yet. `tmv skills install tomville` installs Tomville's own."


def _change_text(change: Record) -> str:
    return "\n".join([*(f"Wrote {file}" for file in change["written"]), change["output"]]).strip()


def _check_text(found: Record) -> str:
    names = ", ".join(found["outdated"])
    return f"Out of date: {names}. `tmv skills update` updates." if names else "No updates were found."


@action("skills list", remote=True, private=True, text=_list_text, examples=("tmv skills list",))
def list_skills(ctx: Context) -> list[Record]:
    """List the skills in .agents and .claude, in the project and in your home folder."""
    return finding.found(ctx)


@action(
    "skills install",
    text=_change_text,
    writes="outside",
    examples=(
        "tmv skills install tomville",
        "tmv skills install vercel-labs/agent-skills --skill web-design-guidelines",
        "tmv skills install ./my-skills -- --copy",
    ),
)
def install(
    ctx: Context,
    source: Annotated[str, "`tomville` for Tomville's own, OWNER/REPO, a git address or a folder"],
    options: Annotated[list[str] | None, "After --, more options for `npx skills add`"] = None,
    *,
    skill: Annotated[list[str] | None, "Only this skill of the source. Default: all", Short("-s")] = None,
    agent: Annotated[
        list[str] | None, "For this agent CLI. Default: claude-code and codex", Short("-a")
    ] = None,
    global_: InHome = False,
) -> Record:
    """Install skills, with `npx skills add`.

    A skill is instructions and scripts that your agents will follow, so install only what you trust.
    """
    _check_scope(ctx, global_ or bool({"-g", "--global"} & set(options or [])))
    if source == own.NAME:
        if options or skill or agent:
            raise WrongUsage("Tomville's own skill takes no option but --global.")
        return _recorded(ctx, "skills.installed", source, own.install(ctx, in_home=global_), "")
    _check_no_options(source, *skill or [], *agent or [])
    arguments = ["add", _located(source), *(options or []), "--yes"]
    agents = agent or ["claude-code", "codex"]
    arguments += ["--agent", *agents, *(["--skill", *skill] if skill else [])]
    if "claude-code" in agents and not (global_ or ctx.dry_run):
        # Without this folder it leaves Claude Code out, even when asked for it.
        (finding.project_folder(ctx) / ".claude").mkdir(exist_ok=True)
    output = _run(ctx, *arguments, *["--global"] * global_)
    # An address may hold a token.
    return _recorded(ctx, "skills.installed", without_login(source), [], output)


@action("skills check", text=_check_text, examples=("tmv skills check",))
def check(ctx: Context) -> Record:
    """Say which of the project's skills have updates, with `npx skills check`. It changes nothing."""
    from tomville.apps.skills import program

    names = [own.NAME] * bool(own.stale(ctx, in_home=False)) + program.outdated(finding.project_folder(ctx))
    return {"outdated": [one_line(name, 64) for name in names]}


@action(
    "skills update",
    text=_change_text,
    writes="outside",
    examples=("tmv skills update", "tmv skills update --global"),
)
def update(
    ctx: Context, names: Annotated[list[str] | None, "Default: all"] = None, *, global_: InHome = False
) -> Record:
    """Update the project's skills, with `npx skills update`."""
    _check_scope(ctx, global_)
    _check_no_options(*names or [])
    scope = "home" if global_ else "project"
    installed = [each["name"] for each in finding.found(ctx) if each["scope"] == scope]
    if unknown := [name for name in names or [] if name.lower() not in map(str.lower, installed)]:
        name = one_line(unknown[0], 64)
        raise Problem("no_skill", f"The {scope} folder has no skill `{name}`.{suggestion(name, installed)}")
    written = own.refresh(ctx, in_home=global_) if own.NAME in (names or [own.NAME]) else []
    output = "" if written else "Nothing needed an update."
    if set(names or installed) - {own.NAME}:
        output = _run(ctx, "update", *names or [], "--global" if global_ else "--project", "--yes")
    return _recorded(ctx, "skills.updated", " ".join(names or ["all"]), written, output)


def _located(source: str) -> str:
    """The program runs in the project's folder, which need not be the caller's."""
    path = os.path.expanduser(source)
    if not os.path.isdir(path):
        return os.path.abspath(path) if path.startswith(".") else source
    # A cloned project could hold a folder with the name of a well-known source.
    if re.match(r"\w[^/]*/+[^/]", source):
        raise WrongUsage(
            f"`{source}` is also a folder here. Write ./{source} for that, or https://github.com/OWNER/REPO."
        )
    return os.path.realpath(path)


def _check_scope(ctx: Context, in_home: bool) -> None:
    if in_home:
        callers.check_allowed(ctx, "owner", "change the skills of every project")


def _check_no_options(*words: str) -> None:
    if any(word.startswith("-") or not word for word in words):
        raise WrongUsage("The name of a source, a skill or an agent cannot be empty or start with a dash.")


def _run(ctx: Context, *arguments: str) -> str:
    from tomville.apps.skills import program

    if ctx.dry_run:
        return " ".join(["npx skills", *arguments])
    return program.run(finding.project_folder(ctx), *arguments)


def _recorded(ctx: Context, event: str, what: str, written: list[Path], output: str) -> Record:
    if ctx.ville.exists() and not ctx.dry_run:
        with ctx.store.transaction():
            journal.record(ctx.store, event, {"by": ctx.caller, "what": one_line(what, 200)})
    return {"written": list(map(str, written)), "output": output}
