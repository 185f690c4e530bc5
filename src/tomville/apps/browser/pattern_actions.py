"""Saves, shows and runs patterns."""

import os
from pathlib import Path
from typing import Annotated, Any

from tomville.actions.context import Context
from tomville.actions.declare import action
from tomville.actions.perform import perform_action
from tomville.apps.browser import patterns, text
from tomville.apps.browser.patterns import Pattern
from tomville.apps.browser.places import Places
from tomville.apps.browser.step_actions import Tab
from tomville.base.errors import Conflict, Problem, WrongUsage
from tomville.base.files import write_atomically
from tomville.base.names import check_name
from tomville.base.text import one_line, suggestion
from tomville.config.reading import read_text
from tomville.store import journal

Record = dict[str, Any]
Name = Annotated[str, "The pattern's name"]


@action("browser patterns list", text=text.patterns, examples=("tmv browser patterns list",))
def list_patterns(ctx: Context) -> list[Record]:
    """List the saved patterns, with their parameters."""
    listed = []
    for name in _names(ctx):
        try:
            listed.append(_described(name, _load(ctx, name)) | {"problem": ""})
        except Problem as problem:
            listed.append(_described(name, Pattern("", [])) | {"problem": problem.message})
    return listed


@action("browser patterns show", text=text.pattern, examples=("tmv browser patterns show search",))
def show_pattern(ctx: Context, name: Name) -> Record:
    """Show a pattern's steps."""
    return _described(name, _load(ctx, name))


@action(
    "browser patterns save",
    text=text.pattern,
    writes="outside",
    examples=(
        "tmv browser patterns save search 'navigate example.com' 'type {query} --into #q --enter' extract",
        "tmv browser patterns save login --file login.txt --force",
    ),
)
def save_pattern(
    ctx: Context,
    name: Name,
    steps: Annotated[list[str] | None, "Each written as its command, with {name} for a parameter"] = None,
    *,
    file: Annotated[str | None, "A file with a step on each line"] = None,
    about: Annotated[str | None, "What it is for"] = None,
    force: Annotated[bool, "Replace a pattern of that name"] = False,
) -> Record:
    """Save steps to run again with one command."""
    if bool(steps) == bool(file):
        raise WrongUsage("Give either the steps or --file.")
    path = _path(ctx, name)
    pattern = patterns.parse(_text_of(file) if file else "\n".join(steps or []))
    pattern = pattern._replace(about=one_line(about or pattern.about, 200))
    if path.exists() and not force:
        raise Conflict("exists", f"There is a pattern `{name}` already. --force replaces it.")
    if not ctx.dry_run:
        Places(ctx.ville).check_reach()
        with ctx.store.transaction():
            journal.record(ctx.store, "browser.pattern_saved", {"by": ctx.caller, "name": name})
            write_atomically(path, pattern.as_file().encode(), 0o600)
    return _described(name, pattern)


@action(
    "browser patterns delete",
    text=lambda deleted: f"{deleted['name']} is deleted.",
    writes="outside",
    examples=("tmv browser patterns delete search",),
)
def delete_pattern(ctx: Context, name: Name) -> Record:
    """Delete a pattern."""
    path = _existing(ctx, name)
    if not ctx.dry_run:
        Places(ctx.ville).check_reach()
        with ctx.store.transaction():
            journal.record(ctx.store, "browser.pattern_deleted", {"by": ctx.caller, "name": name})
            path.unlink()
    return {"name": name}


@action(
    "browser patterns run",
    text=text.steps,
    writes="outside",
    informs=True,
    examples=('tmv browser patterns run search "query=pixel pets"',),
)
def run_pattern(
    ctx: Context,
    name: Name,
    values: Annotated[list[str] | None, "NAME=VALUE, for each parameter"] = None,
    *,
    tab: Tab = None,
) -> list[Record]:
    """Take a pattern's steps, up to the first that fails."""
    pattern = _load(ctx, name)
    pairs = [each.partition("=") for each in values or []]
    given = {key: value for key, sign, value in pairs if sign}
    if len(given) != len(pairs) or set(given) != set(pattern.parameters):
        wanted = " ".join(f"{each}=VALUE" for each in pattern.parameters) or "no values"
        raise WrongUsage(f"The pattern `{name}` takes {wanted}.")
    results = []
    for number, line in enumerate(pattern.lines, 1):
        try:
            results.append(perform_action(ctx, line.action, line.filled(given) | {"tab": tab}))
        except Problem as problem:
            raise Problem(problem.code, f"Step {number} (`{line.text}`) failed: {problem.message}") from None
        tab = results[-1]["tab"]
    return results


def _text_of(file: str) -> str:
    path = Path(os.path.expanduser(file))
    if not path.exists():
        raise Problem("no_file", f"There is no file {path}.")
    return read_text(path)


def _names(ctx: Context) -> list[str]:
    ctx.require_ville()
    return sorted(path.stem for path in Places(ctx.ville).patterns.glob("*.txt"))


def _path(ctx: Context, name: str) -> Path:
    ctx.require_ville()
    check_name(name, "a pattern")
    return Places(ctx.ville).patterns / f"{name}.txt"


def _existing(ctx: Context, name: str) -> Path:
    if (path := _path(ctx, name)).exists():
        return path
    raise Problem("no_pattern", f"There is no pattern `{name}`.{suggestion(name, _names(ctx))}")


def _load(ctx: Context, name: str) -> Pattern:
    return patterns.parse(read_text(_existing(ctx, name)))


def _described(name: str, pattern: Pattern) -> Record:
    steps = [line.text for line in pattern.lines]
    return {"name": name, "about": pattern.about, "parameters": pattern.parameters, "steps": steps}
