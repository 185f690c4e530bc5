"""What can be asked of a mailbox."""

import re
from typing import NamedTuple

from tomville.base.errors import WrongUsage
from tomville.base.text import one_line

INBOX = "INBOX"


class Query(NamedTuple):
    """Numbers only, so that one from the store can put nothing else into an IMAP command."""

    # One mail; or, with 0, a list of the newest.
    uid: int = 0
    attachment: int = 0
    marks_read: int = False
    most: int = 1
    unread: int = False


def number_in(typed: str) -> int:
    if not re.fullmatch(r"[1-9][0-9]{0,9}", typed.strip()):
        raise WrongUsage(
            f"`{one_line(typed, 40)}` is no number of a mail or of an attachment. See `tmv email inbox`."
        )
    return int(typed)
