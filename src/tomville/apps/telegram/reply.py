"""Writing to the owner's phone. It needs only the store, so it works from a sandbox."""

import re
from pathlib import Path
from typing import Annotated

from tomville.actions.context import Context
from tomville.actions.declare import WORDS, action
from tomville.apps.messages import addresses, mailbox
from tomville.apps.messages.mailbox import Message
from tomville.apps.telegram import routing, switches
from tomville.base import limits
from tomville.base.errors import Problem, WrongUsage
from tomville.base.text import clean

_GIT_FILE = re.compile(r"^(?=diff --git )", re.MULTILINE)
_PLAIN_FILE = re.compile(r"^(?=--- .*\n\+\+\+ .*\n@@ )", re.MULTILINE)
_FILE_NAME = re.compile(r"^(?:diff --git .* \"?b/|\+\+\+ (?:b/)?)([^\t\n\"]+)", re.MULTILINE)


@action(
    "reply",
    writes="store",
    text=lambda message: f"{message['id']} to {message['to']}: {message['state']} ({message['reason']})",
    examples=(
        'tmv reply "T7 is merged"',
        'tmv reply "Please review" --diff 12',
        'tmv reply "The fix" --diff-file fix.diff',
    ),
)
def reply(
    ctx: Context,
    text: Annotated[str, "The message, in Markdown", WORDS] = "",
    *,
    diff: Annotated[str | None, "Add the diff of this pull request, by its number"] = None,
    diff_file: Annotated[str | None, "Add the diff in this file"] = None,
) -> Message:
    """Write to the owner's Telegram chat.

    It is for the agents in `telegram.from`. A diff is shown file by file.
    """
    ctx.require_ville()
    if not ctx.settings["telegram.enabled"]:
        raise Problem("telegram_off", 'This ville has no Telegram chat. Use: tmv send human:default "TEXT"')
    if not routing.may_post(ctx, ctx.caller):
        allowed = ", ".join(ctx.settings["telegram.from"]) or "nobody"
        raise Problem(
            "not_allowed", f"Only those in `telegram.from` ({allowed}) may reply, and this is {ctx.caller}."
        )
    parts = [text.strip()]
    if diff is not None:
        parts += _by_file(_of_pull_request(diff), f"Pull request {diff}")
    if diff_file is not None:
        parts += _by_file(_of_file(diff_file), diff_file)
    if not (whole := "\n\n".join(filter(None, parts))):
        raise WrongUsage("The message is empty.")
    limits.check_text(whole, "message")
    is_paused = switches.current(ctx)["paused"]
    message = mailbox.post(ctx, addresses.own_address(ctx), addresses.OWNER, whole, "reply")
    if ctx.by_owner:
        ctx.start_keeper()
    return message | {"reason": "Telegram is paused" if is_paused else "it is on its way to the phone"}


def _of_pull_request(number: str) -> str:
    from tomville.base import programs

    if not (found := re.fullmatch(r"#?([0-9]+)|(https://\S+/pull/[0-9]+)\S*", number.strip())):
        raise WrongUsage(
            f"--diff takes a pull request's number, not `{number}`. For a file, use --diff-file."
        )
    return programs.run(["gh", "pr", "diff", found[1] or found[2], "--color", "never"])


def _of_file(name: str) -> str:
    """Read here, with the caller's own rights. The keeper opens no file that a message names."""
    with Path(name).expanduser().open("rb") as file:
        return file.read(limits.TEXT_BYTES + 1).decode("utf-8-sig", "replace")


def _by_file(diff: str, source: str) -> list[str]:
    limits.check_text(diff, "diff")
    diff = clean(re.sub(r"\x1b\[[0-9;]*m", "", diff))
    files = (_GIT_FILE if _GIT_FILE.search(diff) else _PLAIN_FILE).split(diff)[1:]
    if not files:
        raise Problem("no_diff", f"{source} holds no unified diff in UTF-8, as `git diff` writes one.")
    return list(map(_block, files))


def _block(diff: str) -> str:
    name = found[1] if (found := _FILE_NAME.search(diff)) else "A file"
    fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", diff))])
    return f"`{name.replace('`', '')}`\n{fence}diff\n{diff.rstrip()}\n{fence}"
