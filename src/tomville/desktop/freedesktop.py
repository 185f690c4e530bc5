"""Notifications over D-Bus, as Linux desktops take them."""

from collections.abc import Iterator
from contextlib import contextmanager
from html import escape
from typing import Any

from jeepney import DBusAddress, DBusErrorResponse, HeaderFields, new_method_call
from jeepney.io.blocking import DBusConnection, open_dbus_connection
from jeepney.wrappers import unwrap_msg

from tomville.base.errors import Problem

_SERVICE = DBusAddress(
    "/org/freedesktop/Notifications", "org.freedesktop.Notifications", "org.freedesktop.Notifications"
)
_TIMEOUT = 5
_NEVER_EXPIRES = 0


def show(title: str, body: str, handle: str) -> str:
    with _session() as bus:
        server, (capabilities,) = _call(bus, "GetCapabilities")
        text = escape(body, quote=False) if "body-markup" in capabilities else body
        content: tuple[Any, ...] = (
            "Tomville",
            _number(handle, server),
            "",
            title,
            text,
            [],
            {},
            _NEVER_EXPIRES,
        )
        server, (number,) = _call(bus, "Notify", "susssasa{sv}i", content)
        return f"{server} {number}"


def close(handle: str) -> None:
    with _session() as bus:
        if number := _number(handle, _call(bus, "GetCapabilities")[0]):
            _call(bus, "CloseNotification", "u", (number,))


def _number(handle: str, server: str) -> int:
    """0, for none, if the server was restarted: it may have given the number to another program since."""
    shown_by, _, number = handle.rpartition(" ")
    return int(number) if shown_by == server else 0


@contextmanager
def _session() -> Iterator[DBusConnection]:
    try:
        with open_dbus_connection("SESSION") as bus:
            yield bus
    except (OSError, ValueError, RuntimeError, DBusErrorResponse) as error:
        raise Problem("no_notifications", f"The notification service did not answer: {error}") from error


def _call(
    bus: DBusConnection, method: str, signature: str | None = None, body: tuple[Any, ...] = ()
) -> tuple[str, Any]:
    """The name of the process that answered, and its answer."""
    reply = bus.send_and_get_reply(new_method_call(_SERVICE, method, signature, body), timeout=_TIMEOUT)
    return reply.header.fields[HeaderFields.sender], unwrap_msg(reply)
