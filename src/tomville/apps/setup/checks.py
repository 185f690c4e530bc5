"""What the doctor says of the team rules and the hooks."""

import shlex
import shutil
from collections.abc import Iterator
from pathlib import Path

from tomville.actions.context import Context
from tomville.actions.providers import Finding
from tomville.apps.agents import roster
from tomville.apps.setup import hooks
from tomville.apps.setup.claude_settings import ClaudeSettings
from tomville.apps.team import rule_files
from tomville.apps.team.rules import team_rules
from tomville.base import clock
from tomville.base.errors import Problem
from tomville.base.text import counted, one_line
from tomville.runtimes import by_hand
from tomville.runtimes.kinds import HOOKED_KINDS

_HOOKS = "Hooks"
_DAY_SECONDS = 86400


def check(ctx: Context) -> Iterator[Finding]:
    yield _rules(ctx)
    yield from _hooks_by_hand(ctx)
    yield _hook_log(ctx)


def _rules(ctx: Context) -> Finding:
    try:
        ruled = rule_files.without_rules(ctx.ville)
        lacking = rule_files.with_rules(ctx.ville, team_rules(ctx))
    except Problem as problem:
        return Finding("Ville", "warning", problem.message, "then: tmv setup rules")
    if stale := [path.name for path in lacking if path in ruled]:
        text = f"the team rules in {' and '.join(stale)} are out of date"
        return Finding("Ville", "warning", text, "tmv setup rules")
    readers = [name for name in ctx.settings.agents if roster.configured_kind(ctx, name) not in HOOKED_KINDS]
    if readers and (ctx.ville.root / "AGENTS.md").resolve() not in ruled:
        text = f"AGENTS.md has no team rules, and {', '.join(readers)} can learn them nowhere else"
        return Finding("Ville", "warning", text, "tmv setup rules")
    if ruled:
        return Finding(
            "Ville", "ok", f"the team rules in {' and '.join(path.name for path in ruled)} are current"
        )
    return Finding("Ville", "ok", "the team rules are in no file; agents are given them at launch")


def _hooks_by_hand(ctx: Context) -> Iterator[Finding]:
    found = [
        finding for path in hooks.files_that_claude_reads(ctx) for finding in _claude_settings(ctx, path)
    ]
    yield from found or [
        Finding(_HOOKS, "ok", "none for a Claude Code that you start by hand (optional: tmv setup hooks)")
    ]
    if any(finding.level == "ok" for finding in found) and not shutil.which("tmv"):
        text = "tmv is not on PATH, so a Claude Code that you start by hand cannot run it"
        link = (
            f"mkdir -p ~/.local/bin && ln -s {shlex.quote(str(by_hand.folder() / 'bin/tmv'))} ~/.local/bin/"
        )
        yield Finding(_HOOKS, "warning", text, f"{link}, and have that folder on PATH")


def _claude_settings(ctx: Context, path: Path) -> Iterator[Finding]:
    try:
        settings = ClaudeSettings(path)
    except Problem as problem:
        yield Finding(_HOOKS, "warning", problem.message, f"${{EDITOR:-vi}} {shlex.quote(str(path))}")
        return
    if settings.document.get("disableAllHooks") is True:
        text = f"{path} turns every hook of Claude Code off, so no request reaches you"
        yield Finding(_HOOKS, "warning", text, 'delete its "disableAllHooks"')
    if settings.ours == by_hand.hooks() and by_hand.is_furnished():
        yield Finding(_HOOKS, "ok", f"a Claude Code that you start by hand joins through {path}")
    elif settings.ours:
        text = f"the hooks in {path} are out of date, or run another copy of Tomville"
        yield Finding(_HOOKS, "warning", text, hooks.command_for(ctx, path))


def _hook_log(ctx: Context) -> Finding:
    log, since = ctx.ville.private / "hook.log", clock.stamp(clock.now() - _DAY_SECONDS)
    lines = log.read_text("utf-8", "replace").splitlines() if log.exists() else []
    # Each entry starts with its time. The lines that do not are the rest of a long one.
    recent = [line for line in lines if since <= line[: len(since)] <= clock.stamp()]
    if not recent:
        return Finding(_HOOKS, "ok", "no hook has failed in the last day")
    text = f"{counted(len(recent), 'hook')} failed in the last day; the latest: {one_line(recent[-1], 200)}"
    return Finding(_HOOKS, "warning", text, f"mend that, then: rm {shlex.quote(str(log))}")
