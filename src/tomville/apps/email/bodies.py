"""The words of a mail, from all of its parts."""

from email.message import Message
from typing import Any

from imap_tools.utils import decode_value

from tomville.apps.email import html_text


def text_of(part: Message) -> str:
    kind = part.get_content_type()
    if part.get_filename():
        return ""
    content: Any = part.get_payload() if part.is_multipart() else part.get_payload(decode=True)
    if part.is_multipart():
        texts = list(filter(None, map(text_of, content)))
        # The plainest of several forms comes first.
        chosen = texts[:1] if kind == "multipart/alternative" else texts
        return "\n\n".join([*["(An enclosed mail:)"] * (kind == "message/rfc822"), *chosen])
    if kind not in ("text/plain", "text/html"):
        return ""
    text = decode_value(content, part.get_content_charset())
    return html_text.text_of(text) if kind == "text/html" else text.strip()
