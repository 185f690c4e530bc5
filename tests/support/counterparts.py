"""The real programs that tests run against, and what happens when one is missing."""

import subprocess

import pytest

from tests.support.agent_clis import INSTALL_COMMAND, PINNED_VERSIONS, is_installed
from tests.support.network import UNSHARE_ALL, can_make_namespace
from tests.support.system import find_program


def require(*names: str) -> None:
    """Skip the test, naming what is missing. With `TOMVILLE_NO_SKIPS=1` a skip fails the run.

    A name is `claude`, `codex`, `network namespace`, `private mounts`, or any program on the user's PATH.
    """
    __tracebackhide__ = True
    for name in names:
        if reason := _why_missing(name):
            pytest.skip(f"needs {name}: {reason}")


def _why_missing(name: str) -> str | None:
    if name in PINNED_VERSIONS:
        return None if is_installed(name) else f"run {INSTALL_COMMAND}"
    if name == "network namespace":
        return None if can_make_namespace() else "that takes Linux, as root or with user namespaces allowed"
    if name == "private mounts":
        trial = subprocess.run([*UNSHARE_ALL, "true"], capture_output=True, check=False)
        return trial.stderr.decode() if trial.returncode else None
    return None if find_program(name) else "not on PATH"
