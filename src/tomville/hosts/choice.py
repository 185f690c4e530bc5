"""Picks the host for a new pane, and finds the host of one that exists."""

import os
import re
import shutil
from typing import Literal, NamedTuple

from tomville.base.errors import Problem
from tomville.hosts import herdr, tmux
from tomville.hosts.herdr_socket import default_socket
from tomville.hosts.host import Host
from tomville.hosts.panes import Pane, surrounding_host

_WITHOUT = "Without a host, `tmv run NAME` runs one agent in this terminal."


class HostFact(NamedTuple):
    level: Literal["ok", "warning"]
    text: str
    fix: str = ""


def host_of(pane: Pane) -> Host:
    return herdr.Herdr(pane.server) if pane.host == "herdr" else tmux.Tmux(pane.server)


def host_name(setting: str) -> str:
    return (surrounding_host() or "tmux") if setting == "auto" else setting


def default_host(setting: str) -> Host:
    name = host_name(setting)
    if name == "none":
        raise Problem("no_host", f'The setting `host` is "none", so no pane can be opened. {_WITHOUT}')
    fact = _herdr_fact(strict=False) if name == "herdr" else _tmux_fact()
    if fact.level != "ok":
        raise Problem("no_host", f"{fact.text}. Fix: {fact.fix}. {_WITHOUT}")
    return herdr.Herdr(default_socket()) if name == "herdr" else tmux.Tmux()


def examine(setting: str) -> list[HostFact]:
    """What the doctor says of the host that `tmv up` would use here, and of herdr if it runs unused."""
    name = host_name(setting)
    if name == "none":
        return [HostFact("ok", "no host, as the setting `host` says: `tmv run NAME` runs each agent")]
    if name == "herdr":
        return [_herdr_fact(strict=True)]
    facts = [_tmux_fact()]
    if setting == "auto" and (shutil.which("herdr") or os.path.exists(default_socket())):
        facts.append(HostFact("ok", "herdr is here too, and is used when `tmv up` is run inside it"))
    return facts


def hosts_to_search(setting: str, in_use: set[tuple[str, str]]) -> list[Host]:
    """Where an agent may have been started by hand. `in_use` is the host and server of the team's panes."""
    servers = set(in_use)
    if setting in ("auto", "herdr") and os.path.exists(default_socket()):
        servers.add(("herdr", default_socket()))
    if setting in ("auto", "tmux"):
        servers.add(("tmux", ""))
    return [host_of(Pane(host, server, "", "")) for host, server in sorted(servers)]


def _tmux_fact() -> HostFact:
    install = "install tmux {}.{} or newer (`apt install tmux`, `brew install tmux`)".format(
        *tmux.TESTED_VERSION
    )
    if not shutil.which("tmux"):
        return HostFact("warning", "tmux is not installed, and this is not a herdr pane", install)
    version = tmux.installed_version()
    # A build from source may have no number.
    if (numbers := _numbers(version)) and numbers < tmux.TESTED_VERSION:
        return HostFact("warning", f"{version} is too old", install)
    return HostFact("ok", version)


def _herdr_fact(*, strict: bool) -> HostFact:
    """With `strict`, a version outside the tested range is a warning. It is never refused."""
    server = default_socket()
    try:
        version = herdr.Herdr(server).version()
    except Problem as problem:
        return HostFact("warning", problem.message.removesuffix("."), "start it with `herdr`")
    oldest, newest = herdr.TESTED_VERSIONS
    tested = "Tomville is checked against {}.{}.{} to {}.{}.{}".format(*oldest, *newest)
    if strict and _numbers(version) < oldest:
        return HostFact("warning", f"herdr {version} is old: {tested}", "herdr update")
    if strict and _numbers(version) > newest:
        return HostFact("warning", f"herdr {version} is new: {tested}", "if panes misbehave, update Tomville")
    return HostFact("ok", f"herdr {version} at {server}")


def _numbers(version: str) -> tuple[int, ...]:
    found = re.search(r"\d+(\.\d+)+", version)
    return tuple(map(int, found[0].split("."))) if found else ()
