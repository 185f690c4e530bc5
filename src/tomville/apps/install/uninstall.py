"""Remove Tomville."""

from collections.abc import Iterable
from typing import Annotated, Any

from tomville.actions.context import Context
from tomville.actions.declare import action
from tomville.apps.install import installation, keepers, traces
from tomville.apps.install.traces import Trace
from tomville.base.errors import WrongUsage
from tomville.base.text import aligned

Report = dict[str, Any]

_PROJECTS_STAY = "Each project keeps its .tomville/, its notes/ and the team rules in its files."


def _report_text(report: Report) -> str:
    if report["state"] == "declined":
        return "Nothing was removed."
    headings = ("Removed:", "Kept:") if report["state"] == "removed" else ("To be removed:", "To be kept:")
    lines = []
    for heading, entries in zip(headings, (report["removed"], report["kept"]), strict=True):
        if entries:
            lines += [heading, *aligned([[each["what"], each["where"]] for each in entries], "  ")]
    return "\n".join([*lines, _PROJECTS_STAY])


@action(
    "uninstall",
    who="owner",
    writes="outside",
    text=_report_text,
    examples=("tmv uninstall", "tmv uninstall --purge", "tmv uninstall --dry-run"),
)
def uninstall(
    ctx: Context,
    *,
    purge: Annotated[
        bool, "Also delete your settings, pets and secrets, and each ville's private folder"
    ] = False,
    yes: Annotated[bool, "Do not ask"] = False,
) -> Report:
    """Remove Tomville, its hooks and its launcher, and stop its keepers.

    It first lists what it will delete. Your projects and the agents' worktrees always stay.
    """
    if ctx.dry_run:
        return _report("planned", _find(ctx, purge))
    if not yes:
        ctx.dialogue.warn(_report_text(_report("planned", _find(ctx, purge))))
        if not ctx.dialogue.can_ask:
            raise WrongUsage("There is no terminal to ask in, so add --yes.")
        if not ctx.dialogue.confirm("Remove these?", default=False):
            return _report("declined", [])
    # Found again, because Claude Code may have changed its settings while the question stood.
    found = _find(ctx, purge)
    for trace in found:
        if trace.remove:
            trace.remove()
    return _report("removed", found)


def _find(ctx: Context, purge: bool) -> list[Trace]:
    """The program comes last, so that whatever fails before it can be tried again."""
    return [
        *traces.in_agent_clis(ctx),
        *traces.at_work(keepers.known_villes()),
        *traces.of_owner(purge=purge),
        *traces.of_program(installation.running()),
    ]


def _report(state: str, found: list[Trace]) -> Report:
    return {
        "state": state,
        "removed": _entries(trace for trace in found if trace.remove),
        "kept": _entries(trace for trace in found if not trace.remove),
    }


def _entries(found: Iterable[Trace]) -> list[dict[str, str]]:
    return [{"what": trace.what, "where": trace.where} for trace in found]
