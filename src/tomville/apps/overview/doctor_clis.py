"""What the doctor says of the agent CLIs: whether they run, their versions, and what stands in front."""

import shlex
from collections.abc import Iterator
from pathlib import Path

from tomville.actions.context import Context
from tomville.actions.providers import Finding
from tomville.apps.agents import roster
from tomville.apps.setup.launcher import PATH_FIX
from tomville.base.errors import Problem, describe
from tomville.hosts.choice import host_name
from tomville.runtimes import commands, launchers, versions
from tomville.runtimes.kinds import HOOKED_KINDS, KINDS

_SECTION = "Agent CLIs"


def check(ctx: Context) -> Iterator[Finding]:
    configured = {roster.configured_kind(ctx, name) for name in ctx.settings.agents}
    installed = [kind for kind in HOOKED_KINDS if commands.is_installed(kind)]
    for kind in [kind for kind in KINDS if kind in configured or kind in installed] or HOOKED_KINDS:
        if not commands.is_installed(kind):
            yield Finding(_SECTION, "warning", f"{kind} is not installed, or not on PATH", _installing(kind))
            continue
        program = commands.program_of(kind)
        yield _version(kind, program) if kind in versions.TESTED else Finding(_SECTION, "ok", program)
        is_hidden = launchers.is_script(Path(program)) and not launchers.is_ours(Path(program))
        if is_hidden and host_name(ctx.settings["host"]) == "herdr":
            yield from _script_in_front(kind, program)


def _installing(kind: str) -> str:
    release = versions.TESTED.get(kind)
    return f"npm install -g {release.package}" if release else "install it, or put its folder on PATH"


def _version(kind: str, program: str) -> Finding:
    title, package, tested = versions.TESTED[kind]
    try:
        version = versions.installed(program)
    except (Problem, OSError) as error:
        cause = error.message if isinstance(error, Problem) else describe(error)
        fix = "tmv setup launcher codex" if launchers.is_ours(Path(program)) else _installing(kind)
        return Finding(_SECTION, "warning", f"{program} does not run: {cause}", fix)
    if not version:
        text = f"{program} gives no version, so it may not be {title}"
        return Finding(_SECTION, "warning", text, _installing(kind))
    found = f"{title} {versions.shown(version)}"
    span = f"{versions.shown(tested)} to {versions.shown(tested[:2])}.x"
    if version < tested:
        text = f"{found} is older than the tested range, {span}"
        return Finding(_SECTION, "warning", text, _installing(kind))
    if version[:2] > tested[:2]:
        fix = f"if it misbehaves: npm install -g {package}@{versions.shown(tested)}"
        return Finding(_SECTION, "warning", f"{found} is newer than the tested range, {span}", fix)
    return Finding(_SECTION, "ok", f"{found} at {program} (tested: {span})")


def _script_in_front(kind: str, program: str) -> Iterator[Finding]:
    text = f"{program} is a script in front of the real {kind}, so herdr may not detect it"
    if kind == "codex":
        is_shadowed = launchers.is_ours(launchers.wrapper_file())
        yield Finding(_SECTION, "warning", text, PATH_FIX if is_shadowed else "tmv setup launcher codex")
    elif kind == "claude":
        # Many other kinds are scripts by nature, and herdr knows them as such.
        fix = f"end {shlex.quote(program)} with `exec`, or put the native claude before it on PATH"
        yield Finding(_SECTION, "warning", text, fix)
