"""The link, and what is said with it."""

import io
import os
from typing import Any

import segno

from tomville.actions.context import Context
from tomville.actions.declare import Art
from tomville.actions.dialogue import Dialogue
from tomville.apps.web.links import LIFETIME_DAYS, Links
from tomville.base import clock
from tomville.web.address import Address

_WHITE_ON_BLACK, _PLAIN = "\x1b[97;40m", "\x1b[0m"


def new_link(ctx: Context, address: Address, *, read_only: bool) -> dict[str, Any]:
    token, link = Links(ctx.ville).issue(read_only=read_only)
    return {
        "url": f"{address.origin}/?token={token}",
        "token": token,
        "host": address.host,
        "port": address.port,
        "read_only": read_only,
        "expires": clock.stamp(link.expires),
    }


def before_link(dialogue: Dialogue, address: Address, started: dict[str, Any], *, demo: bool) -> None:
    if address.is_reachable and not dialogue.as_json:
        dialogue.tell(Art(_qr_code(started["url"])))
    if address.can_be_overheard:
        dialogue.warn(
            "Warning: plain HTTP can be overheard, and anyone on the network could take the link from it. "
            "Use --tls-cert and --tls-key, or a tunnel with --public-url."
        )
    if demo:
        dialogue.tell("The demo is playing; Ctrl-C ends it. Pets that are saved in it join your own.")
    else:
        power = "watch" if started["read_only"] else "act as you"
        dialogue.tell(
            f"The office is open; Ctrl-C closes it. Whoever has this link can {power}, "
            f"for {LIFETIME_DAYS} days or until `tmv web --revoke`."
        )


def _qr_code(url: str) -> str:
    drawn = io.StringIO()
    segno.make(url, error="l", micro=False).terminal(drawn, compact=True, border=2)
    lines = drawn.getvalue().splitlines()
    if os.isatty(2) and not os.environ.get("NO_COLOR"):
        # Its blocks are the light squares, and not every camera reads a light terminal's negative.
        lines = [f"{_WHITE_ON_BLACK}{line}{_PLAIN}" for line in lines]
    return "\n".join(lines)
