"""A network namespace that has only loopback, with listening sockets that this process can serve.

The caller stays outside: a small holder process makes the namespace and hands sockets out of it. So nothing
has to be re-executed, threads do no harm, and one process can have several namespaces. Run as a script, this
file is that holder.
"""

import fcntl
import functools
import os
import shlex
import socket
import struct
import subprocess
import sys
from collections.abc import Mapping

# With mounts, a network and processes of its own, a program fills no real disk and kills nobody else.
UNSHARE_ALL = ["unshare", "--map-root-user", "--mount", "--net", "--pid", "--kill-child", "--mount-proc"]

_SIOCSIFFLAGS = 0x8914
_IFF_UP = 0x1


class LoopbackNetwork:
    def __init__(self, env: Mapping[str, str]) -> None:
        self._channel, holders_end = socket.socketpair()
        with holders_end:
            self._holder = subprocess.Popen(
                [*_unshare_command(), sys.executable, "-I", __file__], stdin=holders_end, env=env, cwd="/"
            )
        self.identity = self._channel.recv(64).decode()
        if self.identity in ("", os.readlink("/proc/self/ns/net")):
            self.close()
            raise OSError("Could not make a loopback-only network namespace")

    def listen(self) -> socket.socket:
        """A socket that listens on a free port of the namespace's 127.0.0.1."""
        self._channel.sendall(b"?")
        _, (descriptor,), _, _ = socket.recv_fds(self._channel, 1, 1)
        os.set_inheritable(descriptor, False)
        return socket.socket(fileno=descriptor)

    def confine(self, script: str) -> str:
        """A shell script that runs `script` inside the namespace, or not at all. It keeps its pid."""
        holder = self._holder.pid
        as_user = "" if os.geteuid() == 0 else " --user --preserve-credentials"
        identity = shlex.quote(self.identity)
        return f"""\
if [ "$(readlink /proc/self/ns/net)" != {identity} ]; then
    if [ "$(readlink /proc/{holder}/ns/net)" != {identity} ]; then
        echo "$0 runs only in its test's network namespace, which is gone" >&2
        exit 126
    fi
    exec nsenter --target {holder} --net{as_user} "$0" "$@"
fi
{script}"""

    def close(self) -> None:
        self._channel.close()
        self._holder.wait()


@functools.cache
def can_make_namespace() -> bool:
    try:
        LoopbackNetwork({"PATH": os.environ["PATH"]}).close()
    except OSError:
        return False
    return True


def _unshare_command() -> list[str]:
    as_user = [] if os.geteuid() == 0 else ["--user", "--map-current-user", "--keep-caps"]
    return ["unshare", "--net", *as_user]


def bring_up_loopback() -> None:
    with socket.socket() as control:
        fcntl.ioctl(control, _SIOCSIFFLAGS, struct.pack("16sH22x", b"lo", _IFF_UP))


def _hold_namespace() -> None:
    bring_up_loopback()
    with socket.socket(fileno=0) as channel:
        channel.sendall(os.readlink("/proc/self/ns/net").encode())
        while channel.recv(1):
            with socket.create_server(("127.0.0.1", 0)) as listener:
                socket.send_fds(channel, [b"!"], [listener.fileno()])


if __name__ == "__main__":
    _hold_namespace()
