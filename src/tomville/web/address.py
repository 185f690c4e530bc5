"""Where the server listens, and the names by which it may be reached."""

import errno
import os
import re
import socket
import ssl
from contextlib import suppress

from tomville.base.errors import Problem, WrongUsage, describe
from tomville.base.text import one_line
from tomville.base.urls import is_loopback

_LOOPBACK = ("localhost", "127.0.0.1", "::1")
_EVERYWHERE = ("0.0.0.0", "::")
_USUAL_PORTS = {"http": 80, "https": 443}
_LAST_PORT = 65535
_PUBLIC_URL = re.compile(r"(https?)://(?:([a-z0-9_.-]+)|\[([0-9a-f:.]+)\])(?::([0-9]{1,5}))?/?")
# Reserved for documentation. Nothing is sent to it.
_ELSEWHERE = ("192.0.2.1", 9)


class Address:
    def __init__(
        self, host: str, port: int, certificate: str | None, key: str | None, public_url: str | None
    ) -> None:
        if port > _LAST_PORT:
            raise WrongUsage(f"--port must be from 0 to {_LAST_PORT}.")
        if not host.strip():
            raise WrongUsage("--host is empty. Give an address, such as 127.0.0.1 or 0.0.0.0.")
        if key is not None and certificate is None:
            raise WrongUsage("--tls-key needs --tls-cert.")
        self.host, self.port = host.strip().lower().strip("[]"), port
        self.tls = None if certificate is None else _tls(certificate, key)
        self._scheme = "https" if self.tls else "http"
        self._public = None if public_url is None else _public(public_url)
        self._bound = self.host
        # Its name in the link.
        self._name = self.host

    @property
    def origin(self) -> str:
        """As the link has it."""
        return _origin(*self._linked)

    @property
    def is_reachable(self) -> bool:
        """Whether the link can work on another device."""
        return not is_loopback(self._linked[1])

    @property
    def can_be_overheard(self) -> bool:
        is_open = not self.tls and not is_loopback(self._bound)
        return is_open or (self.is_reachable and self._linked[0] == "http")

    @property
    def _linked(self) -> tuple[str, str, int]:
        return self._public or (self._scheme, self._name, self.port)

    def origins(self, reached_at: str) -> dict[str, str]:
        """The origin for each Host header that is ours. `reached_at` is the address that a client reached."""
        names = {*_LOOPBACK, self.host, self._name, reached_at.removeprefix("::ffff:")}
        if not is_loopback(self._bound):
            machine = socket.gethostname().lower()
            names |= {machine, f"{machine.partition('.')[0]}.local"}
        places = [(self._scheme, name, self.port) for name in names] + [self._linked]
        return {
            header: _origin(scheme, name, port)
            for scheme, name, port in places
            for header in (f"{_bracketed(name)}:{port}", _origin(scheme, name, port).partition("://")[2])
        }

    def listen(self) -> socket.socket:
        try:
            # IPv4 first, which every browser and tunnel tries.
            family, kind, protocol, _, place = min(
                socket.getaddrinfo(self.host, self.port, type=socket.SOCK_STREAM), key=lambda each: each[0]
            )
        except (OSError, UnicodeError):
            raise WrongUsage(f"--host: no address is called `{one_line(self.host, 60)}`.") from None
        # With its protocol named, or asyncio would leave each small event to wait for the last one's receipt.
        listener = socket.socket(family, kind, protocol)
        try:
            listener.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
            listener.bind(place)
            listener.listen()
        except OSError as error:
            listener.close()
            raise self._explained(error) from None
        self._bound, self.port = listener.getsockname()[:2]
        if self._bound in _EVERYWHERE:
            self._name = _outward_address()
        return listener

    def _explained(self, error: OSError) -> Problem:
        if error.errno == errno.EADDRINUSE:
            return Problem(
                "port_taken",
                f"Port {self.port} is taken, perhaps by another `tmv web`. Choose another with --port, "
                "or any free one with --port 0.",
            )
        fix = (
            "Choose a --port above 1023." if error.errno == errno.EACCES else "Is it this machine's address?"
        )
        return Problem("no_address", f"Cannot listen on {self.host}:{self.port}: {describe(error)}. {fix}")


def _tls(certificate: str, key: str | None) -> ssl.SSLContext:
    files = [os.path.expanduser(file) for file in (certificate, key) if file is not None]
    for option, file in zip(("--tls-cert", "--tls-key"), files, strict=False):
        if not os.path.isfile(file) or not os.access(file, os.R_OK):
            raise Problem("bad_certificate", f"{option}: there is no file `{file}` that you may read.")

    def refuse_passphrase() -> str:
        raise Problem("bad_certificate", f"{files[-1]} has a passphrase. Remove it with `openssl pkey`.")

    context = ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
    try:
        context.load_cert_chain(files[0], files[-1], refuse_passphrase)
    except ssl.SSLError as error:
        if "MISMATCH" in (error.reason or ""):
            cause = f"{files[-1]} does not hold the key of the certificate in {files[0]}."
        else:
            cause = (
                f"No certificate with its private key was found in {' and '.join(files)}. "
                "--tls-cert takes the certificate and --tls-key the key, both as PEM."
            )
        raise Problem("bad_certificate", cause) from None
    return context


def _public(url: str) -> tuple[str, str, int]:
    found = _PUBLIC_URL.fullmatch(url.strip().lower())
    if not found or int(found[4] or 0) > _LAST_PORT:
        raise WrongUsage(
            "--public-url takes an address with no path, such as https://office.example.com "
            "or http://localhost:9000."
        )
    return found[1], found[2] or found[3], int(found[4] or _USUAL_PORTS[found[1]])


def _origin(scheme: str, name: str, port: int) -> str:
    return f"{scheme}://{_bracketed(name)}" + ("" if port == _USUAL_PORTS[scheme] else f":{port}")


def _bracketed(name: str) -> str:
    return f"[{name}]" if ":" in name else name


def _outward_address() -> str:
    """This machine's address on its network: the one that the routing table picks for elsewhere."""
    with suppress(OSError), socket.socket(type=socket.SOCK_DGRAM) as probe:
        probe.connect(_ELSEWHERE)
        return str(probe.getsockname()[0])
    return "127.0.0.1"
