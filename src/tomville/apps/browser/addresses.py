"""Which addresses the browser opens, and how much of one is kept."""

import re
from urllib.parse import urlsplit

from tomville.apps.browser.chromium import BLANK
from tomville.base.errors import WrongUsage
from tomville.base.urls import without_login

_HOST_FIRST = re.compile(r"(\w[\w.-]*|\[[0-9a-fA-F:]+\])(:\d+)?([/?#].*)?")
_WITHOUT_TLS = re.compile(r"(localhost|[\d.]+|\[.*\])")


def checked(typed: str) -> str:
    """A web address, with the scheme that people leave out."""
    url = typed.strip()
    if url == BLANK:
        return url
    if bare := _HOST_FIRST.fullmatch(url):
        url = f"{'http' if _WITHOUT_TLS.fullmatch(bare[1]) else 'https'}://{url}"
    try:
        parts = urlsplit(url)
    except ValueError as error:
        raise WrongUsage(f"That is no web address: {error}.") from None
    if parts.scheme not in ("http", "https") or not parts.hostname:
        raise WrongUsage(
            "The browser opens only http:// and https:// addresses. Serve a local file to see it."
        )
    if parts.password:
        raise WrongUsage(
            "Leave the password out of the address. `tmv browser request-help` asks for a login."
        )
    return parts.geturl()


def without_secrets(url: str) -> str:
    """A form sent by GET puts its fields in the query, and a login puts its token in the fragment."""
    return without_login(re.split(r"[?#]", url)[0])[:300]
