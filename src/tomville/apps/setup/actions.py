"""Redo or undo parts of the set-up."""

from typing import Annotated, Any

from tomville.actions.context import Context
from tomville.actions.declare import action
from tomville.apps.setup import calibration, hooks, labels, launcher, rules
from tomville.apps.setup.changes import Part, Wishes
from tomville.base.errors import WrongUsage
from tomville.base.text import aligned, suggestion

Report = dict[str, Any]

# One that asks comes first, so that no file is read and then left waiting for an answer.
PARTS = {
    "calibration": Part(calibration.install, calibration.remove),
    "rules": Part(rules.install, rules.remove),
    "hooks": Part(hooks.install, hooks.remove),
    "labels": Part(labels.install, labels.remove),
    "launcher": Part(launcher.install, launcher.remove, is_standard=False),
}
# The part that each of these wishes is meant for.
_PART_OF = {"kind": "launcher", "style": "calibration", "theme": "calibration", "claude_settings": "hooks"}


def _report_text(report: Report) -> str:
    rows = [[change["part"], change["state"], change["detail"]] for change in report["changes"]]
    return "\n".join([*aligned(rows, "  "), *report["advice"]])


@action(
    "setup",
    who="owner",
    writes="outside",
    text=_report_text,
    examples=(
        "tmv setup",
        "tmv setup --yes --style ascii",
        "tmv setup hooks --claude-settings ~/.claude/settings.json",
        "tmv setup hooks --remove",
        "tmv setup launcher codex",
    ),
)
def setup(
    ctx: Context,
    part: Annotated[str | None, f"Only this one: {', '.join(PARTS)}"] = None,
    kind: Annotated[str | None, "The agent CLI that `launcher` is for"] = None,
    *,
    remove: Annotated[bool, "Undo it"] = False,
    yes: Annotated[bool, "Ask nothing, and so skip the emoji check"] = False,
    style: Annotated[str | None, "Save this style of pets instead of checking emoji"] = None,
    theme: Annotated[str | None, "Save this theme"] = None,
    claude_settings: Annotated[str | None, "The hooks' file, if not .claude/settings.local.json"] = None,
) -> Report:
    """Redo or undo the emoji check, the team rules, hooks for a hand-started Claude Code, and labels.

    It is safe to run again, and changes nothing if it must refuse a file. `tmv setup launcher codex` writes
    ~/.local/bin/codex, which runs npm Codex's native binary so that herdr can detect it.
    """
    wishes = Wishes(yes, kind or "", style or "", theme or "", claude_settings or "")
    planned = [
        (name, change)
        for name in _chosen(ctx, part, wishes)
        for change in (PARTS[name].remove if remove else PARTS[name].install)(ctx, wishes)
    ]
    if not ctx.dry_run:
        for _, change in planned:
            change.apply()
        ctx.refresh_settings()
    return {
        "changes": [{"part": name, "state": each.state, "detail": each.detail} for name, each in planned],
        "advice": [change.advice for _, change in planned if change.advice],
    }


def _chosen(ctx: Context, part: str | None, wishes: Wishes) -> list[str]:
    if not part:
        ctx.require_ville()
    elif part not in PARTS:
        raise WrongUsage(
            f"There is no part `{part}`.{suggestion(part, list(PARTS))} The parts: {', '.join(PARTS)}."
        )
    names = [part] if part else [name for name, each in PARTS.items() if each.is_standard]
    for wish, name in _PART_OF.items():
        if (value := getattr(wishes, wish)) and name not in names:
            raise WrongUsage(f"`{value}` means something only to `tmv setup {name}`.")
    return names
