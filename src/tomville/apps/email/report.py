"""Report on the work."""

from typing import Annotated, Any, Literal

from tomville.actions.context import Context
from tomville.actions.declare import action
from tomville.apps.agents import shapes
from tomville.apps.email import drafts, outbox, recipients, report_facts, report_text, text
from tomville.apps.messages import addresses, mailbox
from tomville.base.errors import WrongUsage
from tomville.store import journal


def _report_text(report: dict[str, Any]) -> str:
    outcomes = [text.outcome(report["mail"])] if report["mail"] else []
    if report["message"]:
        outcomes.append(
            f"{report['message']} takes it to the owner's {'phone' if report['phone'] else 'inbox'}."
        )
    return "\n\n".join(filter(None, [report["subject"], report["text"], "\n".join(outcomes)]))


@action(
    "report",
    writes="outside",
    text=_report_text,
    failed=lambda report: bool(report["mail"] and report["mail"]["problem"]),
    examples=(
        'tmv report opened T7 --text "Search now ignores accents."',
        "tmv report merged 12 --pr 15",
        "tmv report blocked T7",
        'tmv report milestone --title "Version 1.0" --range v0.9..main',
    ),
)
def report(
    ctx: Context,
    event: Annotated[
        Literal["opened", "merged", "blocked", "milestone"], "opened, merged, blocked or milestone"
    ],
    card: Annotated[str | None, "The card that it is about"] = None,
    *,
    text: Annotated[str, "What changed, in plain words"] = "",
    title: Annotated[str, "For the subject, in place of the card's"] = "",
    pr: Annotated[int | None, "A pull request's number, to read the changes from GitHub"] = None,
    range: Annotated[str | None, "The commits, as FROM..TO. Default: those of the card's worker"] = None,
) -> dict[str, Any]:
    """Tell the owner of work that is ready, merged or blocked, or of a milestone.

    It holds the commits, each file with its lines added and removed, the worker's last note and the doc
    changes. It is mailed to the secretary's address and, with Telegram on, goes to the phone; with neither,
    to the owner's inbox. With --dry-run it is only shown.
    """
    ctx.require_ville()
    if event != "milestone" and not (card or pr or range):
        raise WrongUsage(f"Say what it is about: tmv report {event} T7, or --pr NUMBER.")
    facts = report_facts.gather(ctx, event, card, pr, range)
    subject = report_text.subject(ctx.settings["name"] or ctx.ville.root.name, facts, title)
    letter = drafts.letter_of(_address(ctx), "", subject, report_text.body(facts, text.strip()))
    is_for_phone, message = bool(ctx.settings["telegram.enabled"]), None
    # The message first, so that a slow mail server does not hold up the phone.
    with ctx.store.transaction(keep=not ctx.dry_run):
        if is_for_phone or not letter.to:
            whole = f"**{subject}**\n\n{letter.body}"
            message = mailbox.post(ctx, addresses.own_address(ctx), addresses.OWNER, whole, "report")["id"]
        made = {"event": event, "by": ctx.caller, "subject": subject, "head": facts["head"]}
        journal.record(ctx.store, report_facts.MADE, made)
    if message and is_for_phone and ctx.by_owner:
        ctx.start_keeper()
    mail = outbox.send_new(ctx, letter).as_data() if letter.to else None
    return facts | {
        "subject": subject,
        "text": letter.body,
        "mail": mail,
        "message": message,
        "phone": is_for_phone,
    }


def _address(ctx: Context) -> str:
    """The caller's own, or for the owner the secretary's."""
    name = shapes.secretary_of(ctx) if ctx.by_owner else ctx.caller
    if not recipients.has_email(ctx, name):
        return ""
    return recipients.confirmed(ctx, f"agents.{name}.email") or ""
