"""A real sshd on loopback that logs in to a sandbox, behind a wire that a test can cut or stall.

ssh finds ~/.ssh by the passwd entry, not by HOME. So each sandbox that connects gets an `ssh` of its own
first on its PATH, which names a config file that in turn names every other file that ssh would look for.
"""

import getpass
import os
import shlex
import socket
import subprocess
import threading
from contextlib import suppress
from pathlib import Path
from typing import Any, Self

from tests.support.counterparts import require
from tests.support.sandbox import Sandbox
from tests.support.system import find_program
from tests.support.ville import Ville
from tests.support.waiting import wait_for

SSHD = find_program("sshd") or "/usr/sbin/sshd"

_SERVER = """\
HostKey {folder}/host
AuthorizedKeysFile {folder}/authorized
ForceCommand /bin/sh {folder}/login
StrictModes no
UsePAM no
PasswordAuthentication no
KbdInteractiveAuthentication no
PermitUserRC no
PrintMotd no
PrintLastLog no
LogLevel ERROR
SetEnv HOME={home} ZDOTDIR={home}
"""
# The quick key exchange: the default one costs a tenth of a second each time.
_CLIENT = """\
Host *
    User {user}
    IdentityFile {folder}/key
    IdentitiesOnly yes
    IdentityAgent none
    UserKnownHostsFile {folder}/known_hosts
    GlobalKnownHostsFile /dev/null
    KexAlgorithms curve25519-sha256
"""


class Sshd:
    """Logs whoever it trusts in to `sandbox`, with that one's home, PATH and tmux server."""

    def __init__(self, sandbox: Sandbox) -> None:
        require("ssh", "ssh-keygen", SSHD)
        self.sandbox = sandbox
        self.folder = sandbox.root / "sshd"
        self.folder.mkdir()
        self.change_host_key()
        (self.folder / "config").write_text(_SERVER.format(folder=self.folder, home=sandbox.home))
        self.log_in_with("/bin/sh")
        if os.geteuid() == 0:
            Path("/run/sshd").mkdir(exist_ok=True)
        self.connections = 0
        self._is_cut = False
        self._flowing = threading.Event()
        self._flowing.set()
        self._ends: list[socket.socket] = []
        self._listener = socket.create_server(("127.0.0.1", 0))
        self.port = self._listener.getsockname()[1]
        threading.Thread(target=self._accept, daemon=True).start()

    def log_in_with(self, shell: str, path: str | None = None) -> None:
        """The login shell, and the PATH that its profile sets. The system's profile would set another."""
        env = self.sandbox.env | {"SHELL": shell, "PATH": path or self.sandbox.env["PATH"]}
        home = self.sandbox.home
        for profile in (".profile", ".zprofile", ".config/fish/config.fish"):
            (home / profile).parent.mkdir(parents=True, exist_ok=True)
            (home / profile).write_text(f"export PATH={env['PATH']}\n")
        start = shlex.join(["env", "-i", *(f"{name}={value}" for name, value in env.items()), shell, "-c"])
        (self.folder / "login").write_text(f'cd {home}\nexec {start} "$SSH_ORIGINAL_COMMAND"\n')

    def trust(self, client: Sandbox, alias: str, *, host_key: bool = True, login: bool = True) -> None:
        """Makes `ssh ALIAS` in that sandbox lead here."""
        folder = client_folder(client)
        config = folder / "config"
        config.write_text(f"Host {alias}\n    HostName 127.0.0.1\n    Port {self.port}\n{config.read_text()}")
        if host_key:
            with (folder / "known_hosts").open("a") as known:
                known.write(f"[127.0.0.1]:{self.port} {(self.folder / 'host.pub').read_text()}")
        if login:
            with (self.folder / "authorized").open("a") as authorized:
                authorized.write((folder / "key.pub").read_text())

    def change_host_key(self) -> None:
        _make_key(self.sandbox, self.folder / "host")

    def cut(self) -> None:
        """Ends every connection, and each new one at once."""
        self._is_cut = True
        while self._ends:
            with suppress(OSError):
                self._ends.pop().shutdown(socket.SHUT_RDWR)
        self._flowing.set()

    def stall(self) -> None:
        """Connections stay open, and nothing passes."""
        self._flowing.clear()

    def restore(self) -> None:
        self._is_cut = False
        self._flowing.set()

    def close(self) -> None:
        self.cut()
        with suppress(OSError):
            self._listener.shutdown(socket.SHUT_RDWR)
        self._listener.close()

    def _accept(self) -> None:
        with suppress(OSError):
            while True:
                threading.Thread(target=self._serve, args=(self._listener.accept()[0],), daemon=True).start()

    def _serve(self, client: socket.socket) -> None:
        """One sshd for each connection, as under inetd."""
        ours, theirs = socket.socketpair()
        with client, ours, theirs:
            client.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
            self._ends += [client, ours]
            if self._is_cut:
                return
            self.connections += 1
            argv = [SSHD, "-i", "-f", self.folder / "config", "-E", self.folder / "log"]
            with subprocess.Popen(argv, stdin=theirs, stdout=theirs, env=self.sandbox.env, cwd="/"):
                theirs.close()
                back = threading.Thread(target=self._carry, args=(ours, client), daemon=True)
                back.start()
                self._carry(client, ours)
                back.join()

    def _carry(self, source: socket.socket, target: socket.socket) -> None:
        with suppress(OSError):
            while (piece := source.recv(65536)) and self._flowing.wait():
                target.sendall(piece)
        self._flowing.wait()
        with suppress(OSError):
            target.shutdown(socket.SHUT_RDWR)


def client_folder(sandbox: Sandbox) -> Path:
    """Gives the sandbox its own `ssh`, key and known hosts, unless it has them."""
    folder = sandbox.root / "ssh"
    if not folder.exists():
        folder.mkdir()
        _make_key(sandbox, folder / "key")
        (folder / "config").write_text(_CLIENT.format(user=getpass.getuser(), folder=folder))
        (folder / "known_hosts").touch()
        sandbox.install("ssh", f'exec {find_program("ssh")} -F {folder}/config "$@"')
    return folder


def _make_key(sandbox: Sandbox, file: Path) -> None:
    file.unlink(missing_ok=True)
    sandbox.run("ssh-keygen", "-q", "-t", "ed25519", "-N", "", "-C", "test", "-f", file)


class Far:
    """Another machine: a sandbox with a ville and an sshd. Use as `with Far() as far`."""

    def __init__(self, *agents: str, scripts: Path | None = None) -> None:
        """Each agent is NAME=KIND[:PLACE]."""
        self.sandbox = Sandbox(scripts)
        try:
            self.sshd = Sshd(self.sandbox)
            self.ville = Ville(self.sandbox, *agents)
        except BaseException:
            self.sandbox.close()
            raise

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.sshd.close()
        self.sandbox.close()

    def link_from(self, home: Sandbox, name: str = "server") -> str:
        """Adds it to that sandbox's ville, waits for the link, and returns what that ville is called here."""
        self.sshd.trust(home, name)
        home.tmv("machine", "add", name, name, self.sandbox.project)
        return str(wait_for_link(home, "linked", name)["known_as"])


def wait_for_link(home: Sandbox, state: str, name: str = "server", timeout: float = 60) -> dict[str, Any]:
    """The machine as `status` lists it, once its link is in that state."""
    __tracebackhide__ = True
    return wait_for(
        lambda: next(each for each in home.json("machine", "list") if each["name"] == name),
        timeout,
        f"the link to {name} to be {state}",
        until=lambda machine: machine["state"] == state,
    )
