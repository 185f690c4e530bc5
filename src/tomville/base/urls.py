"""What an address on the network tells, and what it must not."""

import ipaddress
import re


def is_loopback(host: str) -> bool:
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"


def without_login(url: str) -> str:
    """Fit to be shown or kept: a user's name there may be a token."""
    return re.sub(r"(?<=://)[^/]*@", "", url, count=1)
